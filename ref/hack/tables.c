#include "ref/hack/tables.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

enum {
    FIRST_ADDRESS = 0x00100000, /* of any executable */
    KEYWORD_SIZE = 0x30,
    KEYWORD_GROUPS = 4,
    STORY_AREA_SIZE = 0x54,
    OBJECT_ROW_SIZE = 28,
    ROOM_ROW_SIZE = 16,
    STORY_DUNGEON_SIZE = 24,
    INFECTION_STORY_DUNGEONS = 88,
    LATER_STORY_DUNGEONS = 90,

    MAX_ROWS = 1024, /* of any one table; the longest real one has 127 */
    MAX_MODELS = 64, /* of a room table's row */
    MAX_TEXT = 255,
};

/* A wild pointer or count fails the machine. Reads then give zeros, so each table is checked at its end. */
typedef struct {
    eep_hack_game *game;
    eep_machine *m;
    eep_hack_problems *problems;
} reader;

static int32_t word(eep_machine *m, uint32_t row, unsigned index)
{
    return (int32_t)eep_machine_load32(m, row + 4 * index);
}

static uint32_t limited(eep_machine *m, uint32_t count, uint32_t limit)
{
    if (count > limit) {
        eep_machine_fail(m, "it lists %u rows, and the limit is %u", count, limit);
    }
    return eep_machine_failure(m) ? 0 : count;
}

/* NULL for a null pointer. */
static const char *text(const reader *r, uint32_t pointer)
{
    return pointer ? eep_hack_take_text(&r->game->pool, eep_machine_text(r->m, pointer), MAX_TEXT) : NULL;
}

static const eep_symbol *begin(const reader *r, const char *name)
{
    eep_machine_reset(r->m);
    return eep_hack_need(r->game->program, name, r->problems);
}

static void end(const reader *r, const eep_symbol *table)
{
    const eep_failure *failure = eep_machine_failure(r->m);
    if (failure) {
        eep_hack_problem(r->problems, EEP_BAD_INPUT,
                         "the table %s at 0x%08x cannot be read: %s; do the executable, %s and the symbols "
                         "belong together?",
                         table->name, table->address, failure->cause, EEP_HACK_OVERLAY);
    }
}

static void read_volume(const reader *r)
{
    const eep_symbol *symbol = begin(r, "volumeNum");
    if (!symbol) {
        return;
    }
    r->game->at.volume_num = symbol->address;
    const eep_hack_identity *identity = &r->game->identity;
    int32_t volume = identity->is_game ? identity->release->volume : word(r->m, symbol->address, 0);
    if (volume < 1 || volume > 4) {
        eep_machine_fail(r->m, "it holds %d, not a volume from 1 to 4", volume);
    } else {
        r->game->tables.volume = volume;
    }
    end(r, symbol);
}

static bool is_at_most_or_unset(int32_t value, int32_t most)
{
    return (value >= 0 && value <= most) || value == EEP_HACK_UNSET;
}

static bool looks_like_keyword(eep_machine *m, uint32_t row)
{
    uint32_t pointer = word(m, row, 0);
    return pointer >= FIRST_ADDRESS && pointer < EEP_RAM_SIZE && *eep_machine_text(m, pointer) &&
           is_at_most_or_unset(word(m, row, 1), 999) &&
           is_at_most_or_unset(word(m, row, 3), EEP_HACK_FIELD_TYPES - 1) &&
           is_at_most_or_unset(word(m, row, 6), 2) && is_at_most_or_unset(word(m, row, 7), 2);
}

/* Any other symbol may be a label within the table. */
static uint32_t next_keyword_table(const reader *r, const eep_symbol *table)
{
    size_t count = 0;
    const eep_symbol *all = eep_program_symbols(r->game->program, &count);
    for (const eep_symbol *next = table; next < all + count; next++) {
        if (next->address > table->address && fnmatch("word_[abc][1-4]", next->name, 0) == 0) {
            return next->address;
        }
    }
    return UINT32_MAX;
}

/* A symbol file gives Infection's size, which may be out of date, or none. There a table goes on for as long
 * as its rows make sense. */
static uint32_t count_keywords(const reader *r, const eep_symbol *table)
{
    uint32_t count = table->size / KEYWORD_SIZE;
    if (r->game->is_stripped) {
        uint32_t most = (next_keyword_table(r, table) - table->address) / KEYWORD_SIZE;
        count = count < most ? count : most;
        while (count < most && looks_like_keyword(r->m, table->address + count * KEYWORD_SIZE)) {
            count++;
        }
    }
    return limited(r->m, count, MAX_ROWS);
}

static eep_hack_keyword read_keyword(const reader *r, uint32_t row)
{
    eep_machine *m = r->m;
    const char *name = text(r, word(m, row, 0));
    return (eep_hack_keyword){
        .text = name ? name : "",
        .id = word(m, row, 1),
        .priority = word(m, row, 2),
        .attributes = {word(m, row, 3), word(m, row, 4), word(m, row, 5), word(m, row, 6), word(m, row, 7),
                       word(m, row, 8), word(m, row, 9), word(m, row, 10), word(m, row, 11)},
    };
}

static void read_keywords(const reader *r, int slot)
{
    eep_hack_keyword *rows = eep_hack_take(&r->game->pool, KEYWORD_GROUPS * MAX_ROWS, sizeof *rows);
    size_t total = 0;
    size_t problems_before = r->problems->count;
    for (int group = 1; group <= KEYWORD_GROUPS; group++) {
        char name[32];
        snprintf(name, sizeof name, "word_%c%d", 'a' + slot, group);
        const eep_symbol *table = begin(r, name);
        if (table) {
            uint32_t count = count_keywords(r, table);
            for (uint32_t i = 0; i < count; i++) {
                rows[total++] = read_keyword(r, table->address + i * KEYWORD_SIZE);
            }
            end(r, table);
        }
    }
    if (total == 0 && r->problems->count == problems_before) {
        eep_hack_problem(r->problems, EEP_BAD_INPUT, "the tables word_%c1 to word_%c4 hold no keyword",
                         'a' + slot, 'a' + slot);
    }
    r->game->tables.keywords[slot] = (eep_hack_keyword_table){rows, total};
}

static void read_dungeon_sizes(const reader *r)
{
    const eep_symbol *table = begin(r, "dungeonData");
    if (!table) {
        return;
    }
    for (unsigned i = 0; i < EEP_HACK_DUNGEON_SIZES; i++) {
        r->game->tables.dungeon_sizes[i] =
            (eep_hack_dungeon_size){word(r->m, table->address, 2 * i), word(r->m, table->address, 2 * i + 1)};
    }
    end(r, table);
}

static void read_story_areas(const reader *r)
{
    eep_machine *m = r->m;
    const eep_symbol *table = begin(r, "eventAreaInfo");
    const eep_symbol *length = begin(r, "eventAreaInfoNum");
    if (!table || !length) {
        return;
    }
    uint32_t count = limited(m, word(m, length->address, 0), MAX_ROWS);
    eep_hack_story_area *areas = eep_hack_take(&r->game->pool, count, sizeof *areas);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = table->address + i * STORY_AREA_SIZE;
        areas[i] = (eep_hack_story_area){
            .code = word(m, row, 0),
            .words = {text(r, word(m, row, 1)), text(r, word(m, row, 2)), text(r, word(m, row, 3))},
            .server = word(m, row, 4),
            .circle_offset = word(m, row, 5),
            .enemy_offset = word(m, row, 6),
            .item_offset = word(m, row, 7),
            .flag = word(m, row, 9),
            .field_type = word(m, row, 10),
            .weather = word(m, row, 11),
            .protect = word(m, row, 14),
        };
    }
    r->game->tables.story_areas = areas;
    r->game->tables.story_area_count = count;
    end(r, table);
}

static eep_hack_object_table read_object_rows(const reader *r, uint32_t entry)
{
    eep_machine *m = r->m;
    uint32_t count = limited(m, word(m, entry, 1), MAX_ROWS);
    eep_hack_object_row *rows = eep_hack_take(&r->game->pool, count, sizeof *rows);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = word(m, entry, 0) + i * OBJECT_ROW_SIZE;
        rows[i] = (eep_hack_object_row){text(r, word(m, row, 0)), text(r, word(m, row, 1)), word(m, row, 3),
                                        word(m, row, 4), word(m, row, 6)};
    }
    return (eep_hack_object_table){rows, count};
}

static void read_objects(const reader *r)
{
    static const char *const names[] = {"EnterObjTABLE", "LakeObjTABLE", "KeyObjTABLE",
                                        "SubObjTABLE",   "BaseObjTABLE", "TreeObjTABLE"};
    for (size_t i = 0; i < EEP_COUNT(names); i++) {
        const eep_symbol *table = begin(r, names[i]);
        if (!table) {
            continue;
        }
        for (unsigned type = 0; type < EEP_HACK_FIELD_TYPES; type++) {
            eep_hack_field_type *f = &r->game->tables.field_types[type];
            eep_hack_object_table *const into[] = {&f->entrance, &f->lake, &f->key,
                                                   &f->sub,      &f->base, &f->tree};
            *into[i] = read_object_rows(r, table->address + 8 * type);
        }
        end(r, table);
    }
}

static void read_covers(const reader *r)
{
    const eep_symbol *table = begin(r, "SmallMeshName");
    if (!table) {
        return;
    }
    for (unsigned type = 0; type < EEP_HACK_FIELD_TYPES; type++) {
        uint32_t list = word(r->m, table->address, 2 * type);
        uint32_t count = limited(r->m, word(r->m, table->address, 2 * type + 1), MAX_ROWS);
        const char **meshes = eep_hack_take(&r->game->pool, count, sizeof *meshes);
        for (uint32_t i = 0; i < count; i++) {
            const char *mesh = text(r, word(r->m, list, i));
            meshes[i] = mesh ? mesh : "";
        }
        r->game->tables.field_types[type].cover_meshes = meshes;
        r->game->tables.field_types[type].cover_mesh_count = count;
    }
    end(r, table);
}

/* Nothing on the disc holds this count, and a symbol file repeats Infection's size or gives none. */
static uint32_t count_story_dungeons(const reader *r, const eep_symbol *table)
{
    if (eep_hack_is_later(r->game)) {
        return LATER_STORY_DUNGEONS;
    }
    return table->size ? limited(r->m, table->size / STORY_DUNGEON_SIZE, MAX_ROWS) : INFECTION_STORY_DUNGEONS;
}

static eep_hack_story_room read_story_room(eep_machine *m, uint32_t row)
{
    return (eep_hack_story_room){
        .floor = word(m, row, 0),
        .number = word(m, row, 1),
        .x = word(m, row, 2),
        .y = word(m, row, 3),
        .size = word(m, row, 5),
        .doors = word(m, row, 9),
        .next = {word(m, row, 14), word(m, row, 15), word(m, row, 16), word(m, row, 17)},
    };
}

static void read_story_dungeons(const reader *r)
{
    eep_machine *m = r->m;
    const eep_symbol *table = begin(r, "EditDungeon");
    if (!table) {
        return;
    }
    eep_hack_tables *tables = &r->game->tables;
    uint32_t count = count_story_dungeons(r, table);
    eep_hack_story_dungeon *dungeons = eep_hack_take(&r->game->pool, count, sizeof *dungeons);
    uint32_t *addresses = eep_hack_take(&r->game->pool, count, sizeof *addresses);
    tables->story_dungeons = dungeons;
    r->game->story_rooms_at = addresses;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = table->address + i * STORY_DUNGEON_SIZE;
        uint32_t first = word(m, row, 2);
        uint32_t room_count = first ? limited(m, word(m, row, 3), MAX_ROWS) : 0;
        if (room_count == 0) {
            continue;
        }
        eep_hack_story_room *rooms = eep_hack_take(&r->game->pool, room_count, sizeof *rooms);
        for (uint32_t room = 0; room < room_count; room++) {
            rooms[room] = read_story_room(m, first + room * EEP_HACK_STORY_ROOM_SIZE);
        }
        addresses[tables->story_dungeon_count] = first;
        dungeons[tables->story_dungeon_count++] =
            (eep_hack_story_dungeon){word(m, row, 0), word(m, row, 1), rooms, room_count};
    }
    end(r, table);
}

void eep_hack_read_tables(eep_hack_game *game, eep_machine *m, eep_hack_problems *problems)
{
    const reader r = {game, m, problems};
    read_volume(&r);
    for (int slot = 0; slot < EEP_HACK_SLOTS; slot++) {
        read_keywords(&r, slot);
    }
    read_dungeon_sizes(&r);
    read_story_areas(&r);
    read_objects(&r);
    read_covers(&r);
    read_story_dungeons(&r);
}

eep_hack_model eep_hack_model_named(eep_hack_pool *pool, const eep_hack_scene *scene, const char *name)
{
    const eep_hack_model *model = eep_hack_scene_find(scene, name);
    return model ? *model : (eep_hack_model){.name = eep_hack_take_text(pool, name, MAX_TEXT)};
}

eep_hack_room_table eep_hack_read_room_table(eep_hack_pool *pool, eep_machine *m, uint32_t address,
                                             uint32_t count, const eep_hack_scene *scene)
{
    count = limited(m, count, MAX_ROWS);
    eep_hack_room_row *rows = eep_hack_take(pool, count, sizeof *rows);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = address + i * ROOM_ROW_SIZE;
        uint32_t model_count = limited(m, word(m, row, 1), MAX_MODELS);
        eep_hack_model *models = eep_hack_take(pool, model_count, sizeof *models);
        for (uint32_t model = 0; model < model_count; model++) {
            models[model] =
                eep_hack_model_named(pool, scene, eep_machine_text(m, word(m, word(m, row, 0), model)));
        }
        rows[i] = (eep_hack_room_row){models, model_count, eep_machine_load8(m, row + 8), {word(m, row, 3)}};
    }
    return (eep_hack_room_table){rows, count};
}
