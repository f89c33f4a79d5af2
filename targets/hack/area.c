/* The kinds `area` and `types`. */
#include "targets/hack/kinds.h"

#include <inttypes.h>

#include "ref/hack/recipe.h"

const eep_key eep_hack_area_keys[] = {
    {EEP_HACK_WORDS_KEY},
    {EEP_HACK_SERVER_KEY},
    {.name = "volume", .min = 1, .max = 4, .flags = EEP_KEY_OPTIONAL, .fallback_of = eep_hack_default_volume},
    {.name = "crisis", .max = 1, .flags = EEP_KEY_OPTIONAL},
    {.name = "flag71", .max = 1, .flags = EEP_KEY_OPTIONAL},
    {0},
};

const eep_field_def eep_hack_area_fields[] = {
    {.name = "code", .type = EEP_U32, .scalar = true},
    {.name = "field_seed", .type = EEP_U32, .scalar = true},
    {.name = "dungeon_seeds", .type = EEP_U32},
    {.name = "field_type", .type = EEP_I32, .scalar = true},
    {.name = "dungeon_size", .type = EEP_I32, .scalar = true},
    {.name = "weather", .type = EEP_I32, .scalar = true},
    {.name = "ground", .type = EEP_I32, .scalar = true},
    {.name = "object", .type = EEP_I32, .scalar = true},
    {.name = "area_level", .type = EEP_I32, .scalar = true},
    {.name = "enemy_offset", .type = EEP_I32, .scalar = true},
    {.name = "item_offset", .type = EEP_I32, .scalar = true},
    {.name = "circle_offset", .type = EEP_I32, .scalar = true},
    {.name = "event", .type = EEP_I32, .scalar = true},
    {.name = "time_symbol", .type = EEP_I32, .scalar = true},
    {.name = "levels", .type = EEP_I32, .scalar = true},
    {.name = "rooms", .type = EEP_I32, .scalar = true},
    {.name = "dungeon_types", .type = EEP_I32},
    {.name = "rng.seed", .type = EEP_U32, .scalar = true},
    {.name = "rng.count", .type = EEP_U32, .scalar = true},
    {0},
};

static eep_hack_area_input area_input(const eep_case *params)
{
    int64_t words[EEP_HACK_SLOTS] = {0};
    eep_case_ints(params, "words", words, EEP_HACK_SLOTS);
    return (eep_hack_area_input){
        .words = {words[0], words[1], words[2]},
        .server = eep_case_int(params, "server"),
        .volume = eep_case_int(params, "volume"),
        .crisis = eep_case_int(params, "crisis"),
        .flag71 = eep_case_int(params, "flag71"),
    };
}

void eep_hack_area_original(const void *context, eep_machine *m, const eep_case *params, eep_snapshot *out)
{
    eep_hack_area_input input = area_input(params);
    eep_hack_run_area(eep_hack_game_of(context), m, &input, out);
}

void eep_hack_area_port(const void *context, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                        eep_snapshot *out)
{
    (void)fpu;
    eep_hack_area_input input = area_input(params);
    eep_hack_observer observer;
    eep_hack_area area;
    eep_hack_status status = eep_hack_generate_area(eep_hack_tables_of(context), &input,
                                                    eep_hack_observe(trace, &observer), &area);
    if (!eep_hack_port_succeeded(status, out)) {
        return;
    }
    eep_snapshot_add(out, "code", EEP_U32, &area.code, 1, 0);
    eep_snapshot_add(out, "field_seed", EEP_U32, &area.field_seed, 1, 0);
    eep_snapshot_add(out, "dungeon_seeds", EEP_U32, area.dungeon_seeds, 3, 0);
    eep_snapshot_add(out, "field_type", EEP_I32, &area.attributes.field_type, 1, 0);
    eep_snapshot_add(out, "dungeon_size", EEP_I32, &area.attributes.dungeon_size, 1, 0);
    eep_snapshot_add(out, "weather", EEP_I32, &area.attributes.weather, 1, 0);
    eep_snapshot_add(out, "ground", EEP_I32, &area.attributes.ground, 1, 0);
    eep_snapshot_add(out, "object", EEP_I32, &area.attributes.object, 1, 0);
    eep_snapshot_add(out, "area_level", EEP_I32, &area.attributes.area_level, 1, 0);
    eep_snapshot_add(out, "enemy_offset", EEP_I32, &area.attributes.enemy_offset, 1, 0);
    eep_snapshot_add(out, "item_offset", EEP_I32, &area.attributes.item_offset, 1, 0);
    eep_snapshot_add(out, "circle_offset", EEP_I32, &area.attributes.circle_offset, 1, 0);
    eep_snapshot_add(out, "event", EEP_I32, &area.event, 1, 0);
    eep_snapshot_add(out, "time_symbol", EEP_I32, &area.time_symbol, 1, 0);
    eep_snapshot_add(out, "levels", EEP_I32, &area.levels, 1, 0);
    eep_snapshot_add(out, "rooms", EEP_I32, &area.rooms, 1, 0);
    eep_snapshot_add(out, "dungeon_types", EEP_I32, area.dungeon_types, 2, 0);
    eep_hack_add_rng(out, &area.rng);
}

/* The game has rules for the field type just past its table, and for event -1. */
const eep_key eep_hack_types_keys[] = {
    {.name = "field_type", .max = EEP_HACK_FIELD_TYPES},
    {.name = "event", .min = -1, .max = INT32_MAX},
    {.name = "crisis", .max = 1, .flags = EEP_KEY_OPTIONAL},
    {0},
};

const eep_field_def eep_hack_types_fields[] = {
    {.name = "dungeon_types", .type = EEP_I32},
    {0},
};

bool eep_hack_types_validate(const void *context, const eep_case *c, eep_error *err)
{
    int64_t event = eep_case_int(c, "event");
    return event <= 0 || eep_hack_find_story_area(eep_hack_tables_of(context), event) ||
           eep_fail(err, EEP_BAD_INPUT,
                    "event=%" PRId64 " is no story area of this disc; expected one's code, or 0", event);
}

void eep_hack_types_original(const void *context, eep_machine *m, const eep_case *params, eep_snapshot *out)
{
    eep_hack_run_types(eep_hack_game_of(context), m, eep_case_int(params, "field_type"),
                       eep_case_int(params, "event"), eep_case_int(params, "crisis"), out);
}

void eep_hack_types_port(const void *context, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                         eep_snapshot *out)
{
    (void)fpu;
    (void)trace;
    int32_t types[2];
    eep_hack_choose_dungeon_types(eep_hack_tables_of(context), eep_case_int(params, "field_type"),
                                  eep_case_int(params, "event"), eep_case_int(params, "crisis"), types);
    eep_snapshot_add(out, "dungeon_types", EEP_I32, types, 2, 0);
}
