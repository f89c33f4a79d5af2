/* The kinds `field` and `init`. */
#include "targets/hack/kinds.h"

#include <inttypes.h>

#include "ref/hack/recipe.h"

enum {
    LAST_WEATHER = 9
};

const eep_key eep_hack_field_keys[] = {
    {.name = "seed", .max = UINT32_MAX},
    {.name = "type", .max = EEP_HACK_FIELD_TYPES - 1},
    {.name = "weather", .max = LAST_WEATHER},
    {.name = "ground", .max = 2},
    {.name = "object", .max = 2},
    {.name = "event", .max = INT32_MAX, .flags = EEP_KEY_SHOWN},
    {.name = "protect", .min = INT32_MIN, .max = INT32_MAX, .flags = EEP_KEY_DERIVED},
    {0},
};

const eep_key eep_hack_field_address_keys[] = {
    {EEP_HACK_WORDS_KEY},
    {EEP_HACK_SERVER_KEY},
    {0},
};

const eep_field_def eep_hack_field_fields[] = {
    {.name = "init_draws", .type = EEP_U32, .scalar = true},
    {.name = "heights", .type = EEP_F32, .inner = {EEP_HACK_FIELD_CELLS}},
    {.name = "check", .type = EEP_U8, .inner = {EEP_HACK_FIELD_CHIPS}},
    {.name = "check2", .type = EEP_U8, .inner = {EEP_HACK_FIELD_CHIPS}},
    {.name = "check3", .type = EEP_U8, .inner = {EEP_HACK_FIELD_CHIPS}},
    {.name = "mnt", .type = EEP_U8, .inner = {EEP_HACK_FIELD_CHIPS}},
    {.name = "objects.kind", .type = EEP_I32},
    {.name = "objects.row", .type = EEP_I32},
    {.name = "objects.cell_x", .type = EEP_I32},
    {.name = "objects.cell_y", .type = EEP_I32},
    {.name = "objects.z", .type = EEP_F32},
    {.name = "scenery.chip_x", .type = EEP_I32},
    {.name = "scenery.chip_y", .type = EEP_I32},
    {.name = "scenery.kind", .type = EEP_I32},
    {.name = "scenery.row", .type = EEP_I32},
    {.name = "scenery.cell_x", .type = EEP_I32},
    {.name = "scenery.cell_y", .type = EEP_I32},
    {.name = "scenery.z", .type = EEP_F32},
    {.name = "covers.chip_x", .type = EEP_U8},
    {.name = "covers.chip_y", .type = EEP_U8},
    {.name = "covers.quadrant", .type = EEP_U8},
    {.name = "covers.mesh", .type = EEP_TEXT},
    {.name = "start", .type = EEP_F32},
    {.name = "rng.seed", .type = EEP_U32, .scalar = true},
    {.name = "rng.count", .type = EEP_U32, .scalar = true},
    {0},
};

bool eep_hack_field_validate(const void *context, const eep_case *c, eep_error *err)
{
    (void)context;
    int64_t type = eep_case_int(c, "type");
    int64_t weather = eep_case_int(c, "weather");
    if (type == EEP_HACK_FIELDLESS_TYPE) {
        return eep_fail(
            err, EEP_BAD_INPUT,
            "type=4 is out of range: field type 4 has no field, only dungeons; expected 0 to 3 or 5 to 10");
    }
    /* With any other weather, the real WORLD::Init reads past the end of a table. */
    return weather <= eep_hack_last_weather(type) ||
           eep_fail(err, EEP_BAD_INPUT,
                    "weather=%" PRId64 " is out of range: field type %" PRId64 " has weather 0 to %" PRId64,
                    weather, type, eep_hack_last_weather(type));
}

static bool resolve_address(eep_worker *worker, const eep_case *c, eep_case *params, eep_error *err)
{
    static const struct {
        const char *key, *field;
    } inputs[] = {
        {"seed", "field_seed"}, {"type", "field_type"}, {"weather", "weather"},
        {"ground", "ground"},   {"object", "object"},   {"event", "event"},
    };
    const eep_snapshot *area = eep_hack_ask_area(worker, c, err);
    if (!area) {
        return false;
    }
    int64_t type = eep_hack_value(area, "field_type", 0);
    if (!eep_hack_has_field(type)) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "this area has field type %" PRId64 ", which has no field, only dungeons", type);
    }
    for (size_t i = 0; i < EEP_COUNT(inputs); i++) {
        eep_case_set_int(params, inputs[i].key, eep_hack_value(area, inputs[i].field, 0));
    }
    return true;
}

bool eep_hack_field_resolve(const void *context, eep_worker *worker, const eep_case *c, eep_case *params,
                            eep_error *err)
{
    if (eep_case_get(c, "words") && !resolve_address(worker, c, params, err)) {
        return false;
    }
    const eep_hack_story_area *story =
        eep_hack_find_story_area(eep_hack_tables_of(context), eep_case_int(params, "event"));
    eep_case_set_int(params, "protect", story ? story->protect : 0);
    return true;
}

static eep_hack_field_input field_input(const eep_case *params)
{
    return (eep_hack_field_input){
        .seed = eep_case_int(params, "seed"),
        .type = eep_case_int(params, "type"),
        .weather = eep_case_int(params, "weather"),
        .ground = eep_case_int(params, "ground"),
        .object = eep_case_int(params, "object"),
        .event = eep_case_int(params, "event"),
        .protect = eep_case_int(params, "protect"),
    };
}

void eep_hack_field_original(const void *context, eep_machine *m, const eep_case *params, eep_snapshot *out)
{
    eep_hack_field_input input = field_input(params);
    eep_hack_run_field(eep_hack_game_of(context), m, &input, out);
}

static void add_tables(const eep_hack_field *f, eep_snapshot *out)
{
    EEP_HACK_ADD_COLUMN(out, "objects.kind", EEP_I32, f->objects, f->object_count, kind);
    EEP_HACK_ADD_COLUMN(out, "objects.row", EEP_I32, f->objects, f->object_count, row);
    EEP_HACK_ADD_COLUMN(out, "objects.cell_x", EEP_I32, f->objects, f->object_count, cell_x);
    EEP_HACK_ADD_COLUMN(out, "objects.cell_y", EEP_I32, f->objects, f->object_count, cell_y);
    EEP_HACK_ADD_COLUMN(out, "objects.z", EEP_F32, f->objects, f->object_count, z);
    EEP_HACK_ADD_COLUMN(out, "scenery.chip_x", EEP_I32, f->scenery, f->scenery_count, chip_x);
    EEP_HACK_ADD_COLUMN(out, "scenery.chip_y", EEP_I32, f->scenery, f->scenery_count, chip_y);
    EEP_HACK_ADD_COLUMN(out, "scenery.kind", EEP_I32, f->scenery, f->scenery_count, kind);
    EEP_HACK_ADD_COLUMN(out, "scenery.row", EEP_I32, f->scenery, f->scenery_count, row);
    EEP_HACK_ADD_COLUMN(out, "scenery.cell_x", EEP_I32, f->scenery, f->scenery_count, cell_x);
    EEP_HACK_ADD_COLUMN(out, "scenery.cell_y", EEP_I32, f->scenery, f->scenery_count, cell_y);
    EEP_HACK_ADD_COLUMN(out, "scenery.z", EEP_F32, f->scenery, f->scenery_count, z);
    EEP_HACK_ADD_COLUMN(out, "covers.chip_x", EEP_U8, f->covers, f->cover_count, chip_x);
    EEP_HACK_ADD_COLUMN(out, "covers.chip_y", EEP_U8, f->covers, f->cover_count, chip_y);
    EEP_HACK_ADD_COLUMN(out, "covers.quadrant", EEP_U8, f->covers, f->cover_count, quadrant);
    EEP_HACK_ADD_COLUMN(out, "covers.mesh", EEP_TEXT, f->covers, f->cover_count, mesh);
}

void eep_hack_field_port(const void *context, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                         eep_snapshot *out)
{
    eep_hack_field_input input = field_input(params);
    eep_hack_observer observer;
    eep_hack_field field;
    eep_hack_status status = eep_hack_generate_field(eep_hack_tables_of(context), &input, fpu,
                                                     eep_hack_observe(trace, &observer), &field);
    if (!eep_hack_port_succeeded(status, out)) {
        return;
    }
    eep_snapshot_add(out, "init_draws", EEP_U32, &field.init_draws, 1, 0);
    eep_snapshot_add(out, "heights", EEP_F32, field.heights, sizeof field.heights / sizeof(eep_f32), 0);
    eep_snapshot_add(out, "check", EEP_U8, field.check, sizeof field.check, 0);
    eep_snapshot_add(out, "check2", EEP_U8, field.check2, sizeof field.check2, 0);
    eep_snapshot_add(out, "check3", EEP_U8, field.check3, sizeof field.check3, 0);
    eep_snapshot_add(out, "mnt", EEP_U8, field.mnt, sizeof field.mnt, 0);
    add_tables(&field, out);
    eep_snapshot_add(out, "start", EEP_F32, field.start, 2, 0);
    eep_hack_add_rng(out, &field.rng);
}

const eep_key eep_hack_init_keys[] = {
    {.name = "type", .max = EEP_HACK_FIELD_TYPES - 1},
    {.name = "weather", .max = LAST_WEATHER},
    {0},
};

const eep_field_def eep_hack_init_fields[] = {
    {.name = "init_draws", .type = EEP_U32, .scalar = true},
    {0},
};

void eep_hack_init_original(const void *context, eep_machine *m, const eep_case *params, eep_snapshot *out)
{
    eep_hack_run_init(eep_hack_game_of(context), m, eep_case_int(params, "type"),
                      eep_case_int(params, "weather"), out);
}

void eep_hack_init_port(const void *context, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                        eep_snapshot *out)
{
    (void)context;
    (void)fpu;
    eep_hack_observer observer;
    eep_hack_rng rng = eep_hack_init_field(0, eep_case_int(params, "type"), eep_case_int(params, "weather"),
                                           eep_hack_observe(trace, &observer));
    eep_snapshot_add_int(out, "init_draws", rng.count);
}
