/* The kinds `dungeon` and `story`. */
#include "targets/hack/kinds.h"

#include <inttypes.h>

#include "ref/hack/recipe.h"

enum {
    LAST_KEYWORD_ID = 999, /* an area's code has three digits for each */
};

const eep_key eep_hack_dungeon_keys[] = {
    {.name = "seed", .max = UINT32_MAX, .flags = EEP_KEY_SHOWN},
    {.name = "type", .max = EEP_HACK_DUNGEON_TYPES - 1, .flags = EEP_KEY_SHOWN},
    {.name = "levels", .min = 1, .max = EEP_HACK_MAX_FLOORS},
    {.name = "rooms", .min = 1, .max = EEP_HACK_MAX_ROOMS},
    {EEP_HACK_SERVER_KEY},
    {.name = "volume", .min = 1, .max = 4, .flags = EEP_KEY_SHOWN, .fallback_of = eep_hack_default_volume},
    {.name = "word_a", .max = LAST_KEYWORD_ID, .flags = EEP_KEY_OPTIONAL},
    {.name = "field_type", .max = EEP_HACK_FIELD_TYPES - 1, .flags = EEP_KEY_OPTIONAL},
    {.name = "index", .max = 1, .flags = EEP_KEY_OPTIONAL},
    {0},
};

const eep_key eep_hack_dungeon_address_keys[] = {
    {EEP_HACK_WORDS_KEY},
    {EEP_HACK_SERVER_KEY},
    {.name = "index", .max = 1, .flags = EEP_KEY_OPTIONAL},
    {0},
};

const eep_field_def eep_hack_dungeon_fields[] = {
    {.name = "floors", .type = EEP_I32, .scalar = true},
    {.name = "map.door", .type = EEP_U8, .inner = {EEP_HACK_MAP_CELLS, EEP_HACK_MAP_CELLS}},
    {.name = "map.next", .type = EEP_U8, .inner = {EEP_HACK_MAP_CELLS, EEP_HACK_MAP_CELLS}},
    {.name = "map.room", .type = EEP_U8, .inner = {EEP_HACK_MAP_CELLS, EEP_HACK_MAP_CELLS}},
    {.name = "stairs.up", .type = EEP_I32},
    {.name = "stairs.down", .type = EEP_I32},
    {.name = "stairs.up_facing", .type = EEP_F32},
    {.name = "stairs.down_facing", .type = EEP_F32},
    {.name = "rooms.row", .type = EEP_I32, .inner = {EEP_HACK_MAX_ROOMS}},
    {.name = "rooms.variant", .type = EEP_I32, .inner = {EEP_HACK_MAX_ROOMS}},
    {.name = "rooms.size", .type = EEP_I32, .inner = {EEP_HACK_MAX_ROOMS}},
    {.name = "rooms.rotation", .type = EEP_F32, .inner = {EEP_HACK_MAX_ROOMS}},
    {.name = "rooms.x", .type = EEP_F32, .inner = {EEP_HACK_MAX_ROOMS}},
    {.name = "rooms.y", .type = EEP_F32, .inner = {EEP_HACK_MAX_ROOMS}},
    {.name = "rooms.minimap_size", .type = EEP_I32, .inner = {EEP_HACK_MAX_ROOMS}},
    {.name = "rooms.minimap_code", .type = EEP_I32, .inner = {EEP_HACK_MAX_ROOMS}},
    {.name = "rooms.model", .type = EEP_TEXT, .inner = {EEP_HACK_MAX_ROOMS}},
    {.name = "gimmicks.floor", .type = EEP_U8},
    {.name = "gimmicks.room", .type = EEP_U8},
    {.name = "gimmicks.kind", .type = EEP_U8},
    {.name = "statue.flag", .type = EEP_I32, .scalar = true},
    {.name = "statue.floor", .type = EEP_I32, .scalar = true},
    {.name = "statue.room", .type = EEP_I32, .scalar = true},
    {.name = "statue.lake_flag", .type = EEP_I32, .scalar = true},
    {.name = "last_floor_rooms", .type = EEP_I32, .scalar = true},
    {.name = "rng.seed", .type = EEP_U32, .scalar = true},
    {.name = "rng.count", .type = EEP_U32, .scalar = true},
    {0},
};

static bool check_generated(const eep_hack_tables *tables, const eep_snapshot *area, int32_t index,
                            eep_error *err)
{
    int32_t event = eep_hack_value(area, "event", 0);
    int32_t field_type = eep_hack_value(area, "field_type", 0);
    bool generated = eep_hack_is_generated(event, field_type, index);
    if (!generated && eep_hack_find_story_dungeon(tables, event, index)) {
        return eep_fail(
            err, EEP_BAD_INPUT,
            "this is a story area, whose dungeon is laid out by hand; its case is: story event=%d index=%d",
            event, index);
    }
    if (index > 0 && field_type != EEP_HACK_FIELDLESS_TYPE) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "index=%d exists on field type 4 only, and this area has field type %d", index,
                        field_type);
    }
    return generated ||
           eep_fail(err, EEP_BAD_INPUT,
                    "this is a story area, so its dungeon would be the case story event=%d index=%d, "
                    "but the disc has no such dungeon",
                    event, index);
}

bool eep_hack_dungeon_resolve(const void *context, eep_worker *worker, const eep_case *c, eep_case *params,
                              eep_error *err)
{
    if (!eep_case_get(c, "words")) {
        return true;
    }
    int64_t index = eep_case_int(c, "index");
    const eep_snapshot *area = eep_hack_ask_area(worker, c, err);
    if (!area || !check_generated(eep_hack_tables_of(context), area, index, err)) {
        return false;
    }
    int64_t word_a = 0;
    eep_case_ints(c, "words", &word_a, 1);
    eep_case_set_int(params, "seed", eep_hack_value(area, "dungeon_seeds", index));
    eep_case_set_int(params, "type", eep_hack_value(area, "dungeon_types", index));
    eep_case_set_int(params, "levels", eep_hack_value(area, "levels", 0));
    eep_case_set_int(params, "rooms", eep_hack_value(area, "rooms", 0));
    eep_case_set_int(params, "server", eep_case_int(c, "server"));
    eep_case_set_int(params, "volume", eep_hack_default_volume(context));
    eep_case_set_int(params, "word_a", word_a);
    eep_case_set_int(params, "field_type", eep_hack_value(area, "field_type", 0));
    eep_case_set_int(params, "index", index);
    return true;
}

static eep_hack_dungeon_input dungeon_input(const eep_case *params)
{
    return (eep_hack_dungeon_input){
        .seed = eep_case_int(params, "seed"),
        .type = eep_case_int(params, "type"),
        .levels = eep_case_int(params, "levels"),
        .rooms = eep_case_int(params, "rooms"),
        .server = eep_case_int(params, "server"),
        .volume = eep_case_int(params, "volume"),
        .word_a = eep_case_int(params, "word_a"),
        .field_type = eep_case_int(params, "field_type"),
        .index = eep_case_int(params, "index"),
    };
}

void eep_hack_dungeon_original(const void *context, eep_machine *m, const eep_case *params, eep_snapshot *out)
{
    eep_hack_dungeon_input input = dungeon_input(params);
    eep_hack_run_dungeon(eep_hack_game_of(context), m, &input, out);
}

static void add_map(const eep_hack_map *map, eep_snapshot *out)
{
    eep_snapshot_add(out, "map.door", EEP_U8, map->door, sizeof map->door, 0);
    eep_snapshot_add(out, "map.next", EEP_U8, map->next, sizeof map->next, 0);
    eep_snapshot_add(out, "map.room", EEP_U8, map->room, sizeof map->room, 0);
}

static void add_rooms(const eep_hack_room *rooms, eep_snapshot *out)
{
    EEP_HACK_ADD_COLUMN(out, "rooms.row", EEP_I32, rooms, EEP_HACK_MAX_ROOMS, row);
    EEP_HACK_ADD_COLUMN(out, "rooms.variant", EEP_I32, rooms, EEP_HACK_MAX_ROOMS, variant);
    EEP_HACK_ADD_COLUMN(out, "rooms.size", EEP_I32, rooms, EEP_HACK_MAX_ROOMS, size);
    EEP_HACK_ADD_COLUMN(out, "rooms.rotation", EEP_F32, rooms, EEP_HACK_MAX_ROOMS, rotation);
    EEP_HACK_ADD_COLUMN(out, "rooms.x", EEP_F32, rooms, EEP_HACK_MAX_ROOMS, x);
    EEP_HACK_ADD_COLUMN(out, "rooms.y", EEP_F32, rooms, EEP_HACK_MAX_ROOMS, y);
    EEP_HACK_ADD_COLUMN(out, "rooms.minimap_size", EEP_I32, rooms, EEP_HACK_MAX_ROOMS, minimap_size);
    EEP_HACK_ADD_COLUMN(out, "rooms.minimap_code", EEP_I32, rooms, EEP_HACK_MAX_ROOMS, minimap_code);
    EEP_HACK_ADD_COLUMN(out, "rooms.model", EEP_TEXT, rooms, EEP_HACK_MAX_ROOMS, model);
}

static void add_dungeon(const eep_hack_dungeon *d, eep_snapshot *out)
{
    eep_snapshot_add_int(out, "floors", d->floor_count);
    for (size_t floor = 0; floor < d->floor_count; floor++) {
        add_map(&d->floors[floor].map, out);
    }
    EEP_HACK_ADD_COLUMN(out, "stairs.up", EEP_I32, d->floors, d->floor_count, up);
    EEP_HACK_ADD_COLUMN(out, "stairs.down", EEP_I32, d->floors, d->floor_count, down);
    EEP_HACK_ADD_COLUMN(out, "stairs.up_facing", EEP_F32, d->floors, d->floor_count, up_facing);
    EEP_HACK_ADD_COLUMN(out, "stairs.down_facing", EEP_F32, d->floors, d->floor_count, down_facing);
    for (size_t floor = 0; floor < d->floor_count; floor++) {
        add_rooms(d->floors[floor].rooms, out);
    }
    EEP_HACK_ADD_COLUMN(out, "gimmicks.floor", EEP_U8, d->gimmicks, d->gimmick_count, floor);
    EEP_HACK_ADD_COLUMN(out, "gimmicks.room", EEP_U8, d->gimmicks, d->gimmick_count, room);
    EEP_HACK_ADD_COLUMN(out, "gimmicks.kind", EEP_U8, d->gimmicks, d->gimmick_count, kind);
    eep_snapshot_add(out, "statue.flag", EEP_I32, &d->statue.flag, 1, 0);
    eep_snapshot_add(out, "statue.floor", EEP_I32, &d->statue.floor, 1, 0);
    eep_snapshot_add(out, "statue.room", EEP_I32, &d->statue.room, 1, 0);
    eep_snapshot_add(out, "statue.lake_flag", EEP_I32, &d->statue.lake_flag, 1, 0);
    eep_snapshot_add(out, "last_floor_rooms", EEP_I32, &d->last_floor_rooms, 1, 0);
    eep_hack_add_rng(out, &d->rng);
}

void eep_hack_dungeon_port(const void *context, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                           eep_snapshot *out)
{
    (void)fpu;
    eep_hack_dungeon_input input = dungeon_input(params);
    eep_hack_observer observer;
    eep_hack_dungeon dungeon;
    eep_hack_status status = eep_hack_generate_dungeon(eep_hack_tables_of(context), &input,
                                                       eep_hack_observe(trace, &observer), &dungeon);
    if (eep_hack_port_succeeded(status, out)) {
        add_dungeon(&dungeon, out);
    }
}

const eep_key eep_hack_story_keys[] = {
    {.name = "event", .max = INT32_MAX},
    {.name = "index", .max = INT32_MAX, .flags = EEP_KEY_SHOWN},
    {0},
};

const eep_field_def eep_hack_story_fields[] = {
    {.name = "floors", .type = EEP_I32, .scalar = true},
    {.name = "map.door", .type = EEP_U8, .inner = {EEP_HACK_MAP_CELLS, EEP_HACK_MAP_CELLS}},
    {.name = "map.next", .type = EEP_U8, .inner = {EEP_HACK_MAP_CELLS, EEP_HACK_MAP_CELLS}},
    {.name = "map.room", .type = EEP_U8, .inner = {EEP_HACK_MAP_CELLS, EEP_HACK_MAP_CELLS}},
    {0},
};

static const eep_hack_story_dungeon *story_dungeon(const void *context, const eep_case *c)
{
    return eep_hack_find_story_dungeon(eep_hack_tables_of(context), eep_case_int(c, "event"),
                                       eep_case_int(c, "index"));
}

bool eep_hack_story_validate(const void *context, const eep_case *c, eep_error *err)
{
    return story_dungeon(context, c) ||
           eep_fail(err, EEP_BAD_INPUT,
                    "the disc has no story dungeon with event=%" PRId64 " and index=%" PRId64
                    "; --story --kind story gives those that it has",
                    eep_case_int(c, "event"), eep_case_int(c, "index"));
}

void eep_hack_story_original(const void *context, eep_machine *m, const eep_case *params, eep_snapshot *out)
{
    const eep_hack_story_dungeon *dungeon = story_dungeon(context, params);
    if (dungeon) {
        eep_hack_run_story(eep_hack_game_of(context), m, dungeon, out);
    } else {
        eep_machine_fail(m, "the disc has no such story dungeon");
    }
}

void eep_hack_story_port(const void *context, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                         eep_snapshot *out)
{
    (void)fpu;
    (void)trace;
    eep_hack_story_maps maps;
    eep_hack_status status = eep_hack_generate_story(
        eep_hack_tables_of(context), eep_case_int(params, "event"), eep_case_int(params, "index"), &maps);
    if (eep_hack_port_succeeded(status, out)) {
        eep_snapshot_add_int(out, "floors", maps.floor_count);
        for (size_t floor = 0; floor < maps.floor_count; floor++) {
            add_map(&maps.floors[floor], out);
        }
    }
}
