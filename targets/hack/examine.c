/* The .hack part of `eeparity doctor`. It prints counts, addresses and published figures, never a table. */
#include <inttypes.h>

#include "targets/hack/kinds.h"

typedef eep_hack_figure figure;

typedef enum {
    DECIMAL,
    HEX
} notation;

/* Gives each figure that differs a finding of its own, and says so if none does. */
static void compare(const char *subject, const figure *figures, size_t count, notation as, eep_finding level,
                    eep_findings *findings)
{
    bool agree = true;
    for (const figure *f = figures; f < figures + count; f++) {
        if (f->found != f->known) {
            eep_findings_add(findings, level,
                             as == HEX ? "%s: %s is 0x%08" PRIx64 ", not 0x%08" PRIx64
                                       : "%s: %s is %" PRId64 ", not %" PRId64,
                             subject, f->what, f->found, f->known);
            agree = false;
        }
    }
    if (agree) {
        eep_findings_add(findings, EEP_FINDING_FINE, "%s: all %zu agree", subject, count);
    }
}

static void compare_release(const eep_hack_game *game, eep_findings *findings)
{
    const eep_hack_release *release = game->identity.release;
    figure addresses[EEP_HACK_KNOWN_ADDRESSES];
    compare("addresses known for this volume", addresses, eep_hack_known_addresses(game, addresses), HEX,
            EEP_FINDING_PROBLEM, findings);
    const eep_hack_tables *tables = &game->tables;
    const figure sizes[] = {
        {"the size of " EEP_HACK_ARCHIVE, game->archive_size, release->archive_size},
        {"the count of first keywords", tables->keywords[0].count, 100},
        {"the count of second keywords", tables->keywords[1].count, 103},
        {"the count of third keywords", tables->keywords[2].count, 102},
        {"the count of story areas", tables->story_area_count, release->volume == 1 ? 126 : 127},
    };
    compare("sizes known for this volume", sizes, EEP_COUNT(sizes), DECIMAL, EEP_FINDING_PROBLEM, findings);
}

static void describe_disc(const eep_hack_game *game, eep_findings *findings)
{
    int volume = game->tables.volume;
    const eep_hack_release *release = game->identity.release;
    if (release) {
        eep_findings_add(findings, game->identity.is_game ? EEP_FINDING_FINE : EEP_FINDING_NOTE,
                         "volume %d: the executable has the name and size of .hack//%s (USA)",
                         release->volume, release->title);
    } else if (volume != 0) {
        eep_findings_add(findings, EEP_FINDING_NOTE,
                         "not the game, so the addresses and sizes known for it are not compared; read as "
                         "volume %d (%s), as its volumeNum says",
                         volume, eep_hack_volume_title(volume));
    }
    if (*game->identity.doubt && !release) { /* else each address that differs gets a line */
        eep_findings_add(findings, EEP_FINDING_NOTE, "%s", game->identity.doubt);
    }
}

static void describe_contents(const eep_hack_game *game, eep_findings *findings)
{
    const eep_hack_tables *tables = &game->tables;
    eep_findings_add(findings, EEP_FINDING_FINE,
                     "tables: %zu + %zu + %zu keywords, %zu story areas, %zu story dungeons",
                     tables->keywords[0].count, tables->keywords[1].count, tables->keywords[2].count,
                     tables->story_area_count, tables->story_dungeon_count);
    size_t animations = 0;
    for (int type = 0; type < EEP_HACK_DUNGEON_TYPES; type++) {
        animations += game->scenes[type].count;
    }
    eep_findings_add(findings, EEP_FINDING_FINE, "scene files: all %d read, with %zu animations",
                     EEP_HACK_DUNGEON_TYPES, animations);
    eep_findings_add(findings, EEP_FINDING_FINE,
                     "room tables and statue models: learnt for all %d dungeon types",
                     EEP_HACK_DUNGEON_TYPES);
}

/* Both sides would agree on dummies that were misread, so this is the only place where that can show. */
static void check_models(const eep_hack_game *game, int type, eep_findings *findings)
{
    const eep_hack_dungeon_type *t = &game->tables.dungeon_types[type];
    const eep_hack_room_table tables[] = {t->rooms[0], t->rooms[1], t->rooms[2], t->second_large};
    size_t uses = 0;
    size_t unknown = 0;
    for (size_t i = 0; i < EEP_COUNT(tables); i++) {
        for (const eep_hack_room_row *row = tables[i].rows; row < tables[i].rows + tables[i].count; row++) {
            for (size_t model = 0; model < row->model_count; model++, uses++) {
                unknown += !eep_hack_scene_find(&game->scenes[type], row->models[model].name);
            }
        }
    }
    if (game->scenes[type].doubtful > 0) {
        eep_findings_add(findings, EEP_FINDING_PROBLEM,
                         "dungeon type %d: %zu animations of its scene file are malformed, so their dummies "
                         "may be miscounted",
                         type, game->scenes[type].doubtful);
    }
    if (unknown > 0) {
        eep_findings_add(
            findings, unknown == uses ? EEP_FINDING_PROBLEM : EEP_FINDING_NOTE,
            "dungeon type %d: %zu of the %zu models in its room tables are not in its scene file, "
            "and so have no gimmicks",
            type, unknown, uses);
    }
}

void eep_hack_examine(const eep_setup *setup, eep_findings *findings)
{
    eep_hack_context context = {0};
    eep_opened opened;
    eep_hack_problems problems = {.findings = findings};
    bool loaded = eep_hack_context_load(&context, setup, &opened, &problems);
    const eep_hack_game *game = &context.game;
    describe_disc(game, findings);
    if (game->identity.release && game->program) {
        compare_release(game, findings);
    }
    if (!loaded && game->program && game->is_stripped) {
        eep_findings_add(
            findings, EEP_FINDING_NOTE,
            "the symbols are from a file; one made for another volume or revision would give such "
            "problems");
    }
    if (loaded) {
        describe_contents(game, findings);
        for (int type = 0; type < EEP_HACK_DUNGEON_TYPES; type++) {
            check_models(game, type, findings);
        }
        if (opened.caveat) {
            eep_findings_add(findings, EEP_FINDING_NOTE,
                             "--story makes up a field case for each story area that has no address. Nobody "
                             "has run those on a real disc, so a failure there may not be the port's");
        }
        eep_findings_add(
            findings, EEP_FINDING_NOTE,
            "both sides get tables, statue models and dummy counts from the same readers: a match "
            "proves how they are used, not that they were read rightly");
    }
    eep_hack_context_release(&context);
}

/* ---- The published figures ---- */

static const char first_area[] = "published figures of the first story area";
static const char first_field[] = "published figures of its field";

static const eep_snapshot *ask(eep_worker *worker, const char *line, const char *subject, eep_finding level,
                               eep_findings *findings)
{
    eep_case c;
    eep_error err;
    const eep_snapshot *snapshot = eep_case_parse(line, &c, &err) ? eep_worker_ask(worker, &c, &err) : NULL;
    if (!snapshot) {
        eep_findings_add(findings, level, "%s: %s", subject, err.message);
    }
    return snapshot;
}

static void confirm_area(eep_worker *worker, eep_finding level, eep_findings *findings)
{
    const eep_snapshot *area = ask(worker, "area words=0,13,26 server=0", first_area, level, findings);
    if (!area) {
        return;
    }
    const figure figures[] = {
        {"the event", eep_hack_value(area, "event", 0), 14},
        {"the field seed", eep_hack_value(area, "field_seed", 0), 1420855},
        {"the field type", eep_hack_value(area, "field_type", 0), 10},
        {"the ground", eep_hack_value(area, "ground", 0), 1},
        {"the object density", eep_hack_value(area, "object", 0), 1},
    };
    compare(first_area, figures, EEP_COUNT(figures), DECIMAL, level, findings);
}

static void confirm_field(eep_worker *worker, bool is_game, eep_finding level, eep_findings *findings)
{
    const eep_snapshot *field = ask(worker, "field words=0,13,26 server=0", first_field, level, findings);
    if (!field) {
        return;
    }
    const eep_field *heights = eep_snapshot_find(field, "heights");
    int32_t lowest = INT32_MAX;
    int32_t highest = INT32_MIN;
    for (size_t i = 0; i < eep_field_count(heights); i++) {
        int32_t height = eep_f32_to_int((eep_f32){(uint32_t)eep_field_int(heights, i)});
        lowest = height < lowest ? height : lowest;
        highest = height > highest ? height : highest;
    }
    const eep_field *kinds = eep_snapshot_find(field, "objects.kind");
    int lakes = 0;
    for (size_t i = 0; i < eep_field_count(kinds); i++) {
        lakes += eep_field_int(kinds, i) == EEP_HACK_LAKE;
    }
    size_t objects = eep_field_count(kinds) + eep_field_count(eep_snapshot_find(field, "scenery.kind"));
    const figure figures[] = {
        {"the lowest height", lowest, 0},
        {"the greatest height", highest, 766},
        {"the count of lakes", lakes, 1},
        {"the count of objects", objects, 107},
        {"the count of covers", eep_field_count(eep_snapshot_find(field, "covers.mesh")), 1550},
    };
    /* The covers depend on the sizes of objects, which only the game's own tables have. */
    compare(first_field, figures, EEP_COUNT(figures) - !is_game, DECIMAL, level, findings);
}

void eep_hack_confirm(const void *context, eep_worker *worker, eep_findings *findings)
{
    const eep_hack_context *hack = context;
    /* The figures are Infection's, and a later volume's tables may rightly give others. */
    eep_finding level = eep_hack_is_later(&hack->game) ? EEP_FINDING_NOTE : EEP_FINDING_PROBLEM;
    confirm_area(worker, level, findings);
    if (hack->fpu == EEP_FPU_MANUAL) {
        confirm_field(worker, hack->game.identity.is_game, level, findings);
    } else {
        eep_findings_add(findings, EEP_FINDING_NOTE, "%s: not compared, as they are for --fpu manual",
                         first_field);
    }
}
