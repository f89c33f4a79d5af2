/* What every area and every field must be like, whatever the disc's tables and whichever port made it. */
#include <inttypes.h>

#include "targets/hack/kinds.h"

enum {
    SIDE = EEP_HACK_FIELD_CHIPS,
    CHIPS = SIDE * SIDE,
    CELLS = EEP_HACK_FIELD_CELLS * EEP_HACK_FIELD_CELLS,
    CHIP_UNITS = 1200,
    STORY_START_CHIP = 20,
};

#define MINUS_ZERO INT64_C(0x80000000)

static bool code_spells_the_ids(const void *context, const eep_case *params, const eep_snapshot *area,
                                eep_error *why)
{
    (void)context;
    int64_t ids[EEP_HACK_SLOTS] = {0};
    eep_case_ints(params, "words", ids, EEP_HACK_SLOTS);
    int64_t code = eep_hack_value(area, "code", 0);
    return code == (uint32_t)((uint64_t)ids[0] * 1000000 + (uint64_t)ids[1] * 1000 + (uint64_t)ids[2]) ||
           eep_fail(why, EEP_BAD_INPUT, "the code is %" PRId64, code);
}

static bool weather_suits_the_type(const void *context, const eep_case *params, const eep_snapshot *area,
                                   eep_error *why)
{
    (void)context;
    (void)params;
    int64_t type = eep_hack_value(area, "field_type", 0);
    int64_t weather = eep_hack_value(area, "weather", 0);
    return (weather >= 0 && weather <= eep_hack_last_weather(type)) ||
           eep_fail(why, EEP_BAD_INPUT, "field type %" PRId64 " has weather %" PRId64, type, weather);
}

const eep_invariant eep_hack_area_invariants[] = {
    {"the code spells the keywords' ids", code_spells_the_ids, "code"},
    {"the weather suits the field type", weather_suits_the_type, "field_type weather"},
    {0},
};

static bool no_height_is_negative(const void *context, const eep_case *params, const eep_snapshot *field,
                                  eep_error *why)
{
    (void)context;
    (void)params;
    const eep_field *heights = eep_snapshot_find(field, "heights");
    for (int i = 0; i < CELLS; i++) {
        int64_t bits = eep_field_int(heights, i);
        if (bits < 0 || bits > MINUS_ZERO) {
            return eep_fail(why, EEP_BAD_INPUT, "heights[%d][%d] is 0x%08" PRIx32, i / EEP_HACK_FIELD_CELLS,
                            i % EEP_HACK_FIELD_CELLS, (uint32_t)bits);
        }
    }
    return true;
}

static bool is_on_field(int64_t x, int64_t y, int side)
{
    return x >= 0 && x < side && y >= 0 && y < side;
}

/* A table's row without width or height would occupy nothing. No known one is like that, but none is
 * forbidden. */
static bool every_row_has_a_site(const eep_hack_tables *tables, int64_t type)
{
    if (type < 0 || type >= EEP_HACK_FIELD_TYPES) {
        return false;
    }
    const eep_hack_field_type *f = &tables->field_types[type];
    const eep_hack_object_table all[] = {f->entrance, f->lake, f->key, f->sub, f->base, f->tree};
    for (size_t i = 0; i < EEP_COUNT(all); i++) {
        for (size_t row = 0; row < all[i].count; row++) {
            if (all[i].rows[row].width < 1 || all[i].rows[row].height < 1) {
                return false;
            }
        }
    }
    return true;
}

static bool table_stands_on_occupied_chips(const eep_snapshot *field, const char *const names[3],
                                           eep_error *why)
{
    const eep_field *check = eep_snapshot_find(field, "check");
    const eep_field *kinds = eep_snapshot_find(field, names[0]);
    const eep_field *xs = eep_snapshot_find(field, names[1]);
    const eep_field *ys = eep_snapshot_find(field, names[2]);
    for (size_t i = 0; i < eep_field_count(kinds); i++) {
        int64_t kind = eep_field_int(kinds, i);
        int64_t x = eep_field_int(xs, i);
        int64_t y = eep_field_int(ys, i);
        /* A lake and a row of trees are placed before their size is looked up, so they can jut out. */
        bool fine = is_on_field(x, y, EEP_HACK_FIELD_CELLS) ? eep_field_int(check, x / 2 * SIDE + y / 2) != 0
                                                            : kind == EEP_HACK_LAKE || kind == EEP_HACK_TREE;
        if (!fine) {
            return eep_fail(why, EEP_BAD_INPUT, "the object of %s[%zu] is at cell %" PRId64 ", %" PRId64,
                            names[0], i, x, y);
        }
    }
    return true;
}

static bool objects_stand_on_occupied_chips(const void *context, const eep_case *params,
                                            const eep_snapshot *field, eep_error *why)
{
    static const char *const objects[] = {"objects.kind", "objects.cell_x", "objects.cell_y"};
    static const char *const scenery[] = {"scenery.kind", "scenery.cell_x", "scenery.cell_y"};
    if (!every_row_has_a_site(eep_hack_tables_of(context), eep_case_int(params, "type"))) {
        return true;
    }
    return table_stands_on_occupied_chips(field, objects, why) &&
           table_stands_on_occupied_chips(field, scenery, why);
}

static bool visible_chips_are_covered(const void *context, const eep_case *params, const eep_snapshot *field,
                                      eep_error *why)
{
    (void)context;
    (void)params;
    const eep_field *barred = eep_snapshot_find(field, "check2");
    const eep_field *hidden = eep_snapshot_find(field, "check3");
    const eep_field *xs = eep_snapshot_find(field, "covers.chip_x");
    const eep_field *ys = eep_snapshot_find(field, "covers.chip_y");
    size_t count = eep_field_count(xs);
    size_t cover = 0;
    for (int chip = 0; chip < CHIPS; chip++) {
        if (eep_field_int(hidden, chip) != 0 || eep_field_int(barred, chip) == 1) {
            continue;
        }
        if (cover == count || eep_field_int(xs, cover) != chip / SIDE ||
            eep_field_int(ys, cover) != chip % SIDE) {
            return eep_fail(why, EEP_BAD_INPUT, "cover %zu is not on chip %d, %d", cover, chip / SIDE,
                            chip % SIDE);
        }
        cover++;
    }
    return cover == count ||
           eep_fail(why, EEP_BAD_INPUT, "there are %zu covers for %zu visible chips", count, cover);
}

/* The chip in whose very middle a coordinate lies, or -1. */
static int chip_of_middle(int64_t bits)
{
    int32_t units = eep_f32_to_int((eep_f32){(uint32_t)bits});
    bool is_middle =
        units % CHIP_UNITS == CHIP_UNITS / 2 && eep_f32_from_int(EEP_FPU_MANUAL, units).bits == bits;
    return is_middle ? units / CHIP_UNITS : -1;
}

static bool start_is_on_a_free_chip(const void *context, const eep_case *params, const eep_snapshot *field,
                                    eep_error *why)
{
    (void)context;
    int x = chip_of_middle(eep_hack_value(field, "start", 0));
    int y = chip_of_middle(eep_hack_value(field, "start", 1));
    if (!is_on_field(x, y, SIDE)) {
        return eep_fail(why, EEP_BAD_INPUT, "it is not the middle of a chip");
    }
    bool fine = eep_case_int(params, "event") != 0 ? x == STORY_START_CHIP && y == STORY_START_CHIP
                                                   : eep_hack_value(field, "check", x * SIDE + y) == 0;
    return fine || eep_fail(why, EEP_BAD_INPUT, "it is on chip %d, %d", x, y);
}

const eep_invariant eep_hack_field_invariants[] = {
    {"no height is negative", no_height_is_negative, "heights"},
    {"objects stand on occupied chips", objects_stand_on_occupied_chips, "check objects scenery"},
    {"each visible chip has one cover", visible_chips_are_covered, "check2 check3 covers"},
    {"the start is on a free chip, or the story's", start_is_on_a_free_chip, "check start"},
    {0},
};
