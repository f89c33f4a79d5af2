/* The generator alone. The sweeps' counts are those of an independent model that replays every capture. */
#include "tests/support/testing.h"

#include <eeparity/psz.h>

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DRAWS = 1000
};

typedef struct {
    size_t count;
    struct {
        uint32_t bound;
        uint64_t state;
        const char *stage;
    } draws[MOST_DRAWS];
} draw_log;

static void log_draw(void *data, uint32_t bound, uint64_t state, const char *stage)
{
    draw_log *log = data;
    assert_true(log->count < MOST_DRAWS);
    log->draws[log->count].bound = bound;
    log->draws[log->count].state = state;
    log->draws[log->count++].stage = stage;
}

static size_t first_draw_of(const draw_log *log, const char *stage)
{
    size_t i = 0;
    while (i < log->count && strcmp(log->draws[i].stage, stage) != 0) {
        i++;
    }
    return i;
}

static void the_rng_is_the_games(void **state)
{
    (void)state;
    static const uint64_t percents[] = {74, 32, 37};
    draw_log log = {0};
    eep_psz_input input = eep_psz_area_input(1, 0x2748);
    eep_psz_section section;
    assert_true(eep_psz_generate_section(NULL, &input, 'a', &(eep_psz_observer){log_draw, &log}, &section));
    for (size_t i = 0; i < EEP_COUNT(percents); i++) {
        assert_int_equal((log.draws[i].state >> 32) * 100 >> 32, percents[i]);
    }
    assert_string_equal(log.draws[0].stage, "size");
    assert_int_equal(log.draws[0].bound, 2);
}

static int64_t item(const json_t *object, const char *list, size_t index)
{
    return json_integer_value(json_array_get(json_object_get(object, list), index));
}

/* The rooms themselves are compared through --expect, in test_cases.py. */
static void captures_are_finished_in_their_order(void **state)
{
    (void)state;
    json_t *file = json_load_file(EEP_SHARED_DIR "/vectors/gated-fields-observed.json", 0, NULL);
    if (!file) {
        skip();
    }
    const json_t *captures = json_object_get(file, "fields");
    assert_int_equal(json_array_size(captures), 14);
    for (size_t c = 0; c < json_array_size(captures); c++) {
        const json_t *capture = json_array_get(captures, c);
        eep_psz_input input = {.state =
                                   strtoull(json_string_value(json_object_get(capture, "state")), NULL, 16),
                               .area = (int)json_integer_value(json_object_get(capture, "area"))};
        for (size_t i = 0; i < EEP_COUNT(input.params); i++) {
            input.params[i] = (int16_t)item(capture, "params", i);
        }
        for (size_t i = 0; i < EEP_COUNT(input.rare); i++) {
            input.rare[i] = (uint16_t)item(capture, "rare", i);
        }
        draw_log log = {0};
        eep_psz_section section;
        assert_true(
            eep_psz_generate_section(NULL, &input, 'a', &(eep_psz_observer){log_draw, &log}, &section));
        assert_int_equal(section.room_count, json_array_size(json_object_get(capture, "order")));
        for (int i = 0; i < section.room_count; i++) {
            assert_int_equal(section.order[i], item(capture, "order", (size_t)i));
        }
        assert_int_equal(first_draw_of(&log, "order"), item(capture, "model_draws", 1));
        assert_int_equal(first_draw_of(&log, "dead_ends"), item(capture, "model_draws", 2));
        assert_int_equal(first_draw_of(&log, "waves"), item(capture, "model_draws", 4));
    }
    json_decref(file);
}

enum {
    ROOMS,
    KEY_GATES,
    TWO_KEY,
    UNGATED,
    KEYS,
    KEYS_IN_LEAVES,
    ENEMY_GATED,
    ELIGIBLE,
    COUNTS
};

static void add_counts(const eep_psz_section *section, int counts[COUNTS])
{
    int gates_before = counts[KEY_GATES];
    for (int i = 0; i < section->room_count; i++) {
        const eep_psz_room *room = &section->rooms[i];
        int by_attribute[EEP_PSZ_ENEMY_GATE + 1] = {0};
        int children = 0;
        for (int side = 0; side < 4; side++) {
            children += room->neighbours[side] > i;
            by_attribute[room->doors[side]] += room->neighbours[side] > i;
        }
        counts[KEY_GATES] += by_attribute[EEP_PSZ_ONE_KEY] + by_attribute[EEP_PSZ_TWO_KEYS];
        counts[TWO_KEY] += by_attribute[EEP_PSZ_TWO_KEYS];
        counts[KEYS] += room->keys;
        counts[KEYS_IN_LEAVES] += children ? 0 : room->keys;
        counts[ENEMY_GATED] += by_attribute[EEP_PSZ_ENEMY_GATE] > 0;
        counts[ELIGIBLE] += i > 0 && by_attribute[EEP_PSZ_ENEMY_GATE] + by_attribute[EEP_PSZ_OPEN] > 0;
    }
    counts[ROOMS] += section->room_count;
    counts[UNGATED] += counts[KEY_GATES] == gates_before;
}

static void sweeps_give_the_exact_counts(void **state)
{
    (void)state;
    static const struct {
        int area;
        bool dead_ends_first;
        int counts[COUNTS];
    } sweeps[] = {
        {1, false, {557055, 64455, 19268, 1081, 83723, 11828, 235039, 276549}},
        {1, true, {557055, 64455, 19268, 1081, 83723, 42347, 235057, 276549}},
        {5, false, {622591, 90321, 27027, 543, 117348, 10304, 272471, 320513}},
        {6, false, {688127, 118100, 35357, 0, 153457, 10047, 308545, 363127}},
    };
    for (size_t row = 0; row < EEP_COUNT(sweeps); row++) {
        int counts[COUNTS] = {0};
        for (uint64_t seed = 0; seed <= UINT16_MAX; seed++) {
            eep_psz_input input = eep_psz_area_input(sweeps[row].area, seed);
            input.dead_ends_first = sweeps[row].dead_ends_first;
            eep_psz_section section;
            assert_true(eep_psz_generate_section(NULL, &input, 'a', NULL, &section));
            add_counts(&section, counts);
        }
        for (int i = 0; i < COUNTS; i++) {
            if (counts[i] != sweeps[row].counts[i]) {
                fail_msg("sweep %zu, count %d: got %d, want %d", row, i, counts[i], sweeps[row].counts[i]);
            }
        }
    }
}

static void check_rooms_of_tile(const eep_psz_tables *tables, const uint8_t masks[4], const int objects[4],
                                int most_traps)
{
    unsigned layouts_seen = 0;
    int most_seen = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        eep_psz_input input = eep_psz_area_input(1, seed);
        eep_psz_section section;
        assert_true(eep_psz_generate_section(tables, &input, 'a', NULL, &section));
        const eep_psz_room *room = &section.rooms[0];
        int traps = 0;
        for (int i = 0; i < room->object_count; i++) {
            traps += room->objects[i].group == EEP_PSZ_TRAP_GROUP;
            assert_true(room->objects[i].index < EEP_PSZ_MAX_OBJECTS);
        }
        assert_int_equal(room->mask, masks[room->layout]);
        assert_int_equal(room->object_count - traps, objects[room->layout]);
        assert_int_equal(room->turns, 3); /* from a door to the east to one to the north */
        layouts_seen |= 1U << room->layout;
        most_seen = traps > most_seen ? traps : most_seen;
    }
    assert_int_equal(layouts_seen, 0xF);
    assert_int_equal(most_seen, most_traps);
}

static void layouts_choose_their_groups(void **state)
{
    (void)state;
    static const struct {
        const char *rule;
        size_t sizes[EEP_PSZ_GROUPS];
        uint8_t masks[4];
        int objects[4], most_traps;
    } rows[] = {
        {"s01a_ga1: group 4 is never built", {4, 0, 0, 0, 3, 0}, {0x21, 0x21, 0x21, 0x21}, {4, 4, 4, 4}, 0},
        {"s01a_ib1: every mask is eligible", {6, 2, 2, 10, 0, 0}, {0x21, 0x23, 0x25, 0x28}, {6, 8, 8, 10}, 0},
        {"s01a_ic1: up to three traps", {6, 3, 3, 11, 0, 6}, {0x21, 0x23, 0x25, 0x28}, {6, 9, 9, 11}, 3},
        {"s01a_lb1: the highest eligible mask",
         {6, 1, 0, 6, 0, 9},
         {0x21, 0x23, 0x28, 0x28},
         {6, 7, 6, 6},
         3},
        {"no eligible mask means 0; one trap at most", {0, 5, 0, 0, 0, 1}, {0x21, 0x21, 0x21, 0x21}, {0}, 1},
        {"a room stops at 20", {19, 5, 1, 30, 0, 30}, {0x21, 0x23, 0x25, 0x28}, {19, 20, 20, 20}, 1},
    };
    static const eep_psz_record records[30] = {0};
    for (size_t r = 0; r < EEP_COUNT(rows); r++) {
        eep_psz_tile tiles[] = {{.name = "s01a_sa1", .doors = 0x2}, {.name = "sa1"}};
        for (int group = 0; group < EEP_PSZ_GROUPS; group++) {
            tiles[0].groups[group].records = records;
            tiles[0].groups[group].count = rows[r].sizes[group];
        }
        print_message("%s\n", rows[r].rule);
        check_rooms_of_tile(&(eep_psz_tables){tiles, EEP_COUNT(tiles)}, rows[r].masks, rows[r].objects,
                            rows[r].most_traps);
    }
}

static void a_field_runs_its_sections_back_to_back(void **state)
{
    (void)state;
    int coliseums = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        eep_psz_input input = eep_psz_area_input(3, seed);
        eep_psz_field field;
        eep_psz_section alone;
        assert_true(eep_psz_generate_field(NULL, &input, NULL, &field));
        assert_true(eep_psz_generate_section(NULL, &input, 'a', NULL, &alone));
        assert_int_equal(field.sections[0].end_state, alone.end_state);

        input.state = alone.end_state * UINT64_C(0x5D588B656C078965) + 0x269EC3;
        bool coliseum = (input.state >> 32) * 10000 >> 32 < 800;
        coliseums += coliseum;
        assert_int_equal(field.sections[1].room_count, 1 + coliseum);
        assert_string_equal(field.sections[1].rooms[coliseum].name, coliseum ? "s03e_nr2" : "s03e_ia1");

        assert_true(eep_psz_generate_section(NULL, &input, 'b', NULL, &alone));
        assert_int_equal(field.sections[2].end_state, alone.end_state);
        assert_string_equal(field.sections[2].rooms[0].name, "s03b_sa1");
        assert_string_equal(field.sections[3].rooms[0].name, "s03z_na1");
    }
    assert_true(coliseums > 0);
}

static void inputs_out_of_range_are_refused(void **state)
{
    (void)state;
    eep_psz_input inputs[] = {eep_psz_area_input(0, 1), eep_psz_area_input(8, 1), eep_psz_area_input(1, 1),
                              eep_psz_area_input(1, 1)};
    inputs[2].params[EEP_PSZ_START_ROW] = 9;
    inputs[3].params[EEP_PSZ_START_ROW] = -1;
    for (size_t i = 0; i < EEP_COUNT(inputs); i++) {
        eep_psz_field field;
        assert_false(eep_psz_generate_field(NULL, &inputs[i], NULL, &field));
        assert_false(eep_psz_generate_section(NULL, &inputs[i], 'a', NULL, field.sections));
    }
}

static void traps_have_their_data(void **state)
{
    (void)state;
    static const struct {
        const char *kind, *effect;
        eep_psz_difficulty difficulty;
        bool players;
        int fuse, heal;
    } rows[] = {
        {"heat", "burn", EEP_PSZ_NORMAL, false, 45, 0},        {"ice", "freeze", EEP_PSZ_HARD, false, 30, 0},
        {"light", "confuse", EEP_PSZ_VERY_HARD, false, 15, 0}, {"heal", "heal", EEP_PSZ_HARD, true, 150, 50},
        {"ice", "freeze", EEP_PSZ_VERY_HARD, true, 75, 0},
    };
    eep_psz_trap trap;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        assert_true(eep_psz_describe_trap(rows[i].kind, rows[i].difficulty, rows[i].players, &trap));
        assert_string_equal(trap.effect, rows[i].effect);
        assert_int_equal(trap.fuse_frames, rows[i].fuse);
        assert_int_equal(trap.heal_percent, rows[i].heal);
    }
    assert_false(eep_psz_describe_trap("crate", EEP_PSZ_NORMAL, false, &trap));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rng_is_the_games),
        alone(captures_are_finished_in_their_order),
        cmocka_unit_test(sweeps_give_the_exact_counts),
        cmocka_unit_test(layouts_choose_their_groups),
        cmocka_unit_test(a_field_runs_its_sections_back_to_back),
        cmocka_unit_test(inputs_out_of_range_are_refused),
        cmocka_unit_test(traps_have_their_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
