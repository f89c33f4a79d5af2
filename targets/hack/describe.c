/* What players would say of a case: its keywords, and the things in it that no field states outright. */
#include <stdio.h>
#include <string.h>

#include "targets/hack/kinds.h"

static const char *word_of(const eep_hack_keyword_table *table, int64_t id)
{
    for (size_t i = 0; i < table->count; i++) {
        if (table->rows[i].id == id) {
            return table->rows[i].text;
        }
    }
    return NULL;
}

bool eep_hack_title(const void *context, const eep_case *c, char title[EEP_CASE_TEXT])
{
    const eep_hack_tables *tables = eep_hack_tables_of(context);
    const eep_hack_story_area *story =
        strcmp(c->kind, "story") == 0 ? eep_hack_find_story_area(tables, eep_case_int(c, "event")) : NULL;
    int64_t ids[EEP_HACK_SLOTS];
    int64_t server = story ? story->server : eep_case_int(c, "server");
    if ((!story && !eep_case_ints(c, "words", ids, EEP_HACK_SLOTS)) || server < 0 ||
        server >= EEP_HACK_SERVERS) {
        return false;
    }
    const char *words[EEP_HACK_SLOTS];
    for (int slot = 0; slot < EEP_HACK_SLOTS; slot++) {
        words[slot] = story ? story->words[slot] : word_of(&tables->keywords[slot], ids[slot]);
        if (!words[slot]) {
            return false;
        }
    }
    snprintf(title, EEP_CASE_TEXT, "%s %s %s %s", eep_hack_servers[server].text, words[0], words[1],
             words[2]);
    return true;
}

static void add_value(eep_snapshot *out, const char *name, int64_t value)
{
    eep_field_set_scalar(eep_snapshot_add(out, name, EEP_I64, &value, 1, 0));
}

/* The game places one large hill, and then tries until so many small ones fit. */
static void derive_field(const eep_case *params, const eep_snapshot *field, eep_snapshot *out)
{
    static const int small_hills[] = {3, 5, 8};
    const eep_field *kinds = eep_snapshot_find(field, "objects.kind");
    bool has_lake = false;
    for (size_t i = 0; i < eep_field_count(kinds); i++) {
        has_lake |= eep_field_int(kinds, i) == EEP_HACK_LAKE;
    }
    add_value(out, "hills",
              1 + small_hills[(uint64_t)eep_case_int(params, "ground") % EEP_COUNT(small_hills)]);
    add_value(out, "has_lake", has_lake);
}

static void derive_dungeon(const eep_snapshot *dungeon, eep_snapshot *out)
{
    const eep_field *models = eep_snapshot_find(dungeon, "rooms.model");
    int64_t rooms = 0;
    for (size_t i = 0; i < eep_field_count(models); i++) {
        rooms += *eep_field_text(models, i) != '\0';
    }
    add_value(out, "room_count", rooms);
    add_value(out, "has_statue",
              eep_hack_value(dungeon, "statue.flag", 0) || eep_hack_value(dungeon, "statue.lake_flag", 0));
}

void eep_hack_derive(const void *context, const eep_case *params, const eep_snapshot *snapshot,
                     eep_snapshot *out)
{
    (void)context;
    if (strcmp(params->kind, "field") == 0) {
        derive_field(params, snapshot, out);
    } else if (strcmp(params->kind, "dungeon") == 0) {
        derive_dungeon(snapshot, out);
    }
}
