/* Field rules that the stand-in's vectors do not reach: hangs, odd tables, and the ground between corners. */
#include "port/hack/field.h"
#include "tests/port/hack/hack_tally.h"
#include "tests/support/testing.h"

#include <inttypes.h>

static eep_hack_field field;

/* Every field type gets the same tables: this entrance, and `rows` for everything else. */
static const eep_hack_tables *tables_with(const eep_hack_object_row *entrance,
                                          const eep_hack_object_row *rows, size_t count)
{
    static const char *const meshes[] = {"cover"};
    static eep_hack_tables tables = {.volume = 1};
    const eep_hack_object_table table = {rows, count};
    for (int type = 0; type < EEP_HACK_FIELD_TYPES; type++) {
        tables.field_types[type] =
            (eep_hack_field_type){{entrance, 1}, table, table, table, table, table, meshes, 1};
    }
    return &tables;
}

static const eep_hack_object_row small = {.width = 1, .height = 1};

static eep_hack_status generate(const eep_hack_tables *tables, eep_hack_field_input input)
{
    return eep_hack_generate_field(tables, &input, EEP_FPU_MANUAL, NULL, &field);
}

/* The words come from the game's formula worked in exact fractions, truncating each step. */
static void ground_height_between_corners(void **state)
{
    static const struct {
        const char *rule;
        float x, y;
        uint32_t want;
    } rows[] = {
        {"a corner is a little off its 100", 1200, 2400, 0x42C80080},
        {"first triangle, 235", 1350, 2850, 0x436B0040},
        {"second triangle, 145", 1650, 2550, 0x43110020},
        {"the diagonal belongs to the first", 1500, 2700, 0x437A0040},
        {"just past the diagonal", 1500.5F, 2700, 0x4379F340},
        {"the far edges wrap", 47850, 47550, 0x43110020},
        {"a hidden chip is -500", 13199, 12000, 0xC3FA0000},
        {"ground above the ray is -1", 24100, 24200, 0xBF800000},
        {"ground below the ray is -1", 30200, 30100, 0xBF800000},
        {"before the field is -1", -1, 0, 0xBF800000},
        {"beyond the field is -1", 0, 48000, 0xBF800000},
    };
    static const struct {
        int x, y;
        float corners[2][2];
    } cells[] = {
        {2, 4, {{100, 220}, {40, 400}}},
        {79, 79, {{100, 220}, {40, 400}}},
        {40, 40, {{2600, 2600}, {2600, 2600}}},
        {50, 50, {{-1300, -1300}, {-1300, -1300}}},
    };
    (void)state;
    memset(&field, 0, sizeof field);
    field.check3[10][10] = 1;
    for (size_t c = 0; c < EEP_COUNT(cells); c++) {
        for (int i = 0; i < 4; i++) {
            field.heights[(cells[c].x + i / 2) % 80][(cells[c].y + i % 2) % 80] =
                f32(cells[c].corners[i / 2][i % 2]);
        }
    }
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        uint32_t got = eep_hack_ground_height(&field, EEP_FPU_MANUAL, f32(rows[i].x), f32(rows[i].y)).bits;
        if (got != rows[i].want) {
            fail_msg("%s: got %08" PRIx32 ", want %08" PRIx32, rows[i].rule, got, rows[i].want);
        }
    }
}

static void volumes_3_and_4_take_roots_with_the_fpu(void **state)
{
    (void)state;
    for (int32_t volume = 1; volume <= 4; volume++) {
        const field_builder b = {.executable_volume = volume, .model = EEP_FPU_MANUAL};
        eep_f32 root_of_5 = eep_hack_distance(&b, (vector){f32(1), f32(2), f32(0)}, (vector){0});
        assert_int_equal(root_of_5.bits, volume <= 2 ? 0x400F1BBD : 0x400F1BBC);
    }
}

static void the_model_decides_how_many_objects(void **state)
{
    (void)state;
    const eep_hack_tables *tables = tables_with(&small, &small, 1);
    const eep_hack_field_input input = {.seed = 1420855, .type = 10, .ground = 1, .object = 1, .event = 14};
    eep_hack_generate_field(tables, &input, EEP_FPU_MANUAL, NULL, &field);
    assert_int_equal(field.object_count + field.scenery_count, 107);
    eep_hack_generate_field(tables, &input, EEP_FPU_IEEE, NULL, &field);
    assert_int_equal(field.object_count + field.scenery_count, 109);
}

static uint32_t plain_step(uint32_t *seed)
{
    *seed = (uint32_t)(109 * *seed + 1021) % 0xFFFFFFFE;
    return *seed;
}

/* Carries on the stuck search for a square entrance as the game would, and fails if it ends. Returns whether
 * there was a site to be found. */
static bool confirm_hang(int side)
{
    int bound = CHIPS - side, good_sites = 0;
    bool good[CHIPS][CHIPS] = {0};
    for (int i = 0; i < bound * bound; i++) {
        good[i / bound][i % bound] = !is_hilly(&field, (site){i / bound, i % bound, side, side});
        good_sites += good[i / bound][i % bound];
    }
    uint32_t seed = field.rng.seed;
    for (int tries = 0; good_sites > 0 && tries < 50000; tries++) {
        uint32_t x = plain_step(&seed) % (uint32_t)bound, y = plain_step(&seed) % (uint32_t)bound;
        if (good[x][y]) {
            fail_msg("a false hang: the %d x %d site at (%u, %u) is drawn", side, side, x, y);
        }
    }
    return good_sites > 0;
}

static void hangs_are_real_and_found_early(void **state)
{
    (void)state;
    int no_site = 0, never_drawn = 0, fine = 0;
    for (uint32_t seed = 0; seed < 900; seed++) {
        int side = 13 + (int)(seed % 4); /* bounds 27 to 24: odd, and even in different degrees */
        const eep_hack_object_row entrance = {.width = side, .height = side};
        eep_hack_status status =
            generate(tables_with(&entrance, &small, 1), (eep_hack_field_input){.seed = seed, .ground = 2});
        if (status.outcome == EEP_HACK_OK) {
            fine++;
            continue;
        }
        assert_int_equal(status.outcome, EEP_HACK_HANG);
        assert_contains(status.reason, "entrance");
        *(confirm_hang(side) ? &never_drawn : &no_site) += 1;
        assert_in_range(field.rng.count, 0, 20000);
    }
    assert_true(no_site > 0 && never_drawn > 0 && fine > 0);
}

static uint32_t steps_before(uint32_t state, uint32_t steps)
{
    const uint32_t inverse_of_109 = 0xDA6C0965;
    for (uint32_t i = 0; i < steps; i++) {
        state = (state - 1021) * inverse_of_109;
    }
    return state;
}

static void the_two_highest_states_fold(void **state)
{
    (void)state;
    assert_int_equal(eep_hack_init_field(steps_before(0xFFFFFFFE, 21), 2, 0, NULL).seed, 0);
    assert_int_equal(eep_hack_init_field(steps_before(0xFFFFFFFF, 21), 2, 0, NULL).seed, 1);
    assert_int_equal(eep_hack_init_field(steps_before(0xFFFFFFFD, 21), 2, 0, NULL).seed, 0xFFFFFFFD);
}

static void keep_last_entrance_state(void *data, uint32_t bound, uint32_t state, const char *function)
{
    (void)bound;
    if (strcmp(function, "WORLD::SetDungeonEnter") == 0) {
        *(uint32_t *)data = state;
    }
}

/* This field's only good sites are ones that the low bits rule out, until thousands of tries later a y draw
 * folded onto 0 hits one. */
static void a_fold_can_end_a_stuck_search(void **state)
{
    (void)state;
    const eep_hack_object_row entrance = {.width = 12, .height = 12};
    const eep_hack_field_input input = {.seed = steps_before(0xFFFFFFFE, 16730), .ground = 2};
    uint32_t last = UINT32_MAX;
    eep_hack_status status =
        eep_hack_generate_field(tables_with(&entrance, &small, 1), &input, EEP_FPU_MANUAL,
                                &(eep_hack_observer){keep_last_entrance_state, &last}, &field);
    assert_int_equal(status.outcome, EEP_HACK_OK);
    assert_int_equal(last, 0);
}

/* A huge lake near the first column leaves no free square of four chips. */
static void a_field_with_no_free_chips_hangs(void **state)
{
    (void)state;
    const eep_hack_object_row lake = {.width = 39, .height = 39};
    eep_hack_tables tables = *tables_with(&small, &small, 1);
    tables.field_types[2].lake.rows = &lake;
    int hung = 0;
    for (uint32_t seed = 0; seed < 300; seed++) {
        eep_hack_status status = generate(&tables, (eep_hack_field_input){.seed = seed, .type = 2});
        uint8_t flat[3200];
        memcpy(flat, field.check, 1600);
        memcpy(flat + 1600, field.check2, 1600);
        bool any_free = false;
        for (int i = 0; i < 1600; i++) {
            any_free |= !(flat[i] | flat[i + 1] | flat[i + 40] | flat[i + 41]);
        }
        assert_int_equal(status.outcome, any_free ? EEP_HACK_OK : EEP_HACK_HANG);
        hung += !any_free;
    }
    assert_true(hung > 0);
}

static void the_start_scan_runs_into_check2(void **state)
{
    (void)state;
    const eep_hack_object_row nothing = {0}, everything = {.width = 39, .height = 39};
    assert_int_equal(generate(tables_with(&nothing, &everything, 1), (eep_hack_field_input){0}).outcome,
                     EEP_HACK_OK);
    assert_int_equal(field.object_count, 2); /* after the first key object, each kind fails 300 times */
    assert_int_equal(field.start[0].bits, f32(47400).bits);
}

static void odd_inputs_and_tables_are_invalid(void **state)
{
    static const eep_hack_object_row wide = {.width = 40}, negative = {.height = -1};
    static const struct {
        eep_hack_field_input input;
        const eep_hack_object_row *entrance, *row;
        size_t count;
        const char *reason;
    } rows[] = {
        {{.type = 4}, &small, &small, 1, "field type"},
        {{.type = 11}, &small, &small, 1, "field type"},
        {{.type = -1}, &small, &small, 1, "field type"},
        {{.ground = 3}, &small, &small, 1, "ground"},
        {{.object = -1}, &small, &small, 1, "object"},
        {{.type = 0}, &wide, &small, 1, "width or height"},
        {{.type = 0}, &small, &negative, 1, "width or height"},
        {{.type = 0}, &small, NULL, 0, "scatter is empty"},
        {{.type = 2}, &small, NULL, 0, "lake table is empty"},
        {{.type = 1}, &small, &small, 1, "lacks a row"},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_hack_status status =
            generate(tables_with(rows[i].entrance, rows[i].row, rows[i].count), rows[i].input);
        assert_int_equal(status.outcome, EEP_HACK_INVALID);
        assert_contains(status.reason, rows[i].reason);
    }
    eep_hack_tables bare = *tables_with(&small, &small, 1);
    bare.field_types[0].cover_mesh_count = 0;
    assert_contains(generate(&bare, (eep_hack_field_input){0}).reason, "cover");
    assert_contains(generate(&(eep_hack_tables){0}, (eep_hack_field_input){0}).reason, "lacks a row");
}

/* Above all a run for the sanitizers: objects of no size, and lakes and tree pieces that reach over the edge.
 */
static void any_object_sizes_stay_inside_the_field(void **state)
{
    static const int32_t sizes[] = {0, 0, 1, 2, 5, 20, 39};
    (void)state;
    uint32_t seed = 1;
    int spills = 0;
    for (int round = 0; round < 400; round++) {
        eep_hack_object_row rows[5];
        for (size_t i = 0; i < EEP_COUNT(rows); i++) {
            rows[i] = (eep_hack_object_row){.width = sizes[plain_step(&seed) % 7]};
            rows[i].height = sizes[plain_step(&seed) % 7];
            rows[i].flags = plain_step(&seed) >> 28;
        }
        const eep_hack_field_input input = {.seed = seed, .type = round % 4, .object = 2};
        assert_int_not_equal(generate(tables_with(&small, rows, 5), input).outcome, EEP_HACK_INVALID);
        assert_in_range(field.object_count, 0, EEP_HACK_MAX_OBJECTS);
        assert_in_range(field.scenery_count, 0, EEP_HACK_MAX_SCENERY);
        for (size_t i = 1; i < field.scenery_count; i++) {
            const eep_hack_object *a = &field.scenery[i - 1], *b = &field.scenery[i];
            assert_true(40 * a->chip_x + a->chip_y < 40 * b->chip_x + b->chip_y);
        }
        spills += memchr(field.check2, 1, sizeof field.check2) != NULL;
    }
    assert_true(spills > 0);
}

static void each_draw_names_its_function(void **state)
{
    static const hack_drawer want[] = {
        {"WORLD::Init", 0},          {"FIELD::MakeField", 64},    {"WORLD::Generate", 10},
        {"FRACTAL2::Generate", 128}, {"WORLD::MakeHill", 53},     {"WORLD::SetDungeonEnter", 39},
        {"WORLD::SetLake", 1},       {"WORLD::SetKeyObject", 1},  {"WORLD::SetSubObject", 1},
        {"WORLD::SetBaseObject", 1}, {"WORLD::SetTreeObject", 1}, {"WORLD::SetCover", 4},
    };
    (void)state;
    /* The first hill's size is draw 6,422, here made 7 so that the hill is 27 cells wide. */
    const eep_hack_field_input input = {.seed = steps_before(7, 6422), .type = 2};
    hack_tally tally = {0};
    eep_hack_generate_field(tables_with(&small, &small, 1), &input, EEP_FPU_MANUAL,
                            &(eep_hack_observer){hack_tally_draw, &tally}, &field);
    hack_tally_expect(&tally, want, EEP_COUNT(want));
    assert_int_equal(tally.draws, field.rng.count);
    assert_int_equal(tally.functions[0].draws, 21);
    assert_int_equal(tally.functions[1].draws, 6400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ground_height_between_corners),
        cmocka_unit_test(volumes_3_and_4_take_roots_with_the_fpu),
        cmocka_unit_test(the_model_decides_how_many_objects),
        cmocka_unit_test(hangs_are_real_and_found_early),
        cmocka_unit_test(the_two_highest_states_fold),
        cmocka_unit_test(a_fold_can_end_a_stuck_search),
        cmocka_unit_test(a_field_with_no_free_chips_hangs),
        cmocka_unit_test(the_start_scan_runs_into_check2),
        cmocka_unit_test(odd_inputs_and_tables_are_invalid),
        cmocka_unit_test(any_object_sizes_stay_inside_the_field),
        cmocka_unit_test(each_draw_names_its_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
