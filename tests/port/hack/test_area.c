/* Area rules that the stand-in's vectors do not reach: later volumes, odd tables, and what an observer sees.
 */
#include "tests/support/testing.h"

#include <eeparity/hack.h>

#include <string.h>

#define UNSET EEP_HACK_UNSET

static const eep_hack_keyword firsts[] = {
    {"First", 1, 5, {5, 11, 8, 0, UNSET, UNSET, UNSET, UNSET, UNSET}},
    {"Broken", 4, 5, {UNSET, -1, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET}},
};
static const eep_hack_keyword seconds[] = {
    {"Second", 2, 5, {UNSET, 0, UNSET, 1, 1, UNSET, UNSET, UNSET, UNSET}}};
static const eep_hack_keyword thirds[] = {{"Third", 3, 4, {UNSET, 0, UNSET, 2, 2, 9, UNSET, UNSET, UNSET}}};

static const eep_hack_story_area stories[] = {
    {0, {NULL, NULL, NULL}, 0, UNSET, UNSET, UNSET, UNSET, UNSET, 3, 1},
    {9, {"First", "Second", "Third "}, 0, UNSET, UNSET, UNSET, UNSET, UNSET, 3, 0},
    {71, {"First", "Second", "Third"}, 1, UNSET, 10, 11, UNSET, UNSET, 2, 0},
    {47, {"First", "Second", "Third"}, 2, UNSET, 20, 21, UNSET, UNSET, 2, 0},
    {8, {"First", "Second", "Third"}, 2, UNSET, 30, 31, UNSET, UNSET, 2, 0},
};

static const eep_hack_tables *tables_of_volume(int32_t volume)
{
    static eep_hack_tables tables = {
        .keywords = {{firsts, EEP_COUNT(firsts)}, {seconds, 1}, {thirds, 1}},
        .dungeon_sizes = {[1] = {2, 5}},
        .story_areas = stories,
        .story_area_count = EEP_COUNT(stories),
    };
    tables.volume = volume;
    return &tables;
}

static void later_visits_follow_the_executable(void **state)
{
    static const struct {
        const char *rule;
        int32_t executable, volume, server;
        bool flag71;
        int32_t enemy, item;
    } rows[] = {
        {"71 without its flag", 1, 1, 1, false, 10, 11},
        {"71 with its flag", 1, 1, 1, true, 119, 119},
        {"71's copy in a sequel", 2, 2, 1, true, 119, 119},
        {"47 before volume 3", 2, 2, 2, true, 20, 21},
        {"47 in Infection told that it is volume 3", 1, 3, 2, false, 78, 122},
        {"47's copy keeps its enemies", 3, 3, 2, false, 20, 122},
        {"47 in Quarantine told that it is volume 1", 4, 1, 2, false, 20, 21},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        const eep_hack_area_input input = {{1, 2, 3}, rows[i].server, rows[i].volume, false, rows[i].flag71};
        eep_hack_area area;
        assert_int_equal(
            eep_hack_generate_area(tables_of_volume(rows[i].executable), &input, NULL, &area).outcome,
            EEP_HACK_OK);
        if (area.attributes.enemy_offset != rows[i].enemy || area.attributes.item_offset != rows[i].item) {
            fail_msg("%s: got %d and %d", rows[i].rule, area.attributes.enemy_offset,
                     area.attributes.item_offset);
        }
    }
}

static void dungeon_types_follow_the_executable(void **state)
{
    static const struct {
        const char *rule;
        int32_t executable, field_type, event;
        bool save_bit;
        int32_t want[2];
    } rows[] = {
        {"event 0 is no story area, whatever row 0 says", 1, 0, 0, true, {2, 0}},
        {"a lake has a second dungeon", 1, 4, 0, false, {8, 2}},
        {"flag 3 asks for the variant", 1, 4, 9, false, {9, 6}},
        {"so does Infection's crisis", 1, 7, 71, true, {4, 0}},
        {"an unknown field type", 1, 11, 0, false, {0, 0}},
        {"an unknown field type in a story area", 1, -1, 71, false, {4, 0}},
        {"event -1", 1, 0, -1, true, {0, 0}},
        {"a fixed type ignores the crisis and the lake", 1, 4, 66, true, {5, 0}},
        {"a sequel keeps flag 3", 2, 4, 9, false, {9, 6}},
        {"a sequel keeps the fixed types", 3, 0, 91, false, {7, 0}},
        {"a sequel's bit undoes flag 3", 2, 4, 9, true, {8, 2}},
        {"a sequel's bit, unknown field type", 4, 11, 71, true, {0, 0}},
        {"a sequel's bit, event 120", 2, 4, 120, true, {3, 0}},
        {"a sequel's bit, event 66", 2, 4, 66, true, {1, 0}},
        {"a sequel's bit, event 91", 3, 4, 91, true, {3, 0}},
        {"a sequel's bit, event 16", 3, 4, 16, true, {3, 0}},
        {"a sequel's bit, event 18", 4, 4, 18, true, {0, 0}},
        {"a sequel's bit, event 21", 4, 4, 21, true, {2, 0}},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        int32_t got[2];
        eep_hack_choose_dungeon_types(tables_of_volume(rows[i].executable), rows[i].field_type, rows[i].event,
                                      rows[i].save_bit, got);
        if (got[0] != rows[i].want[0] || got[1] != rows[i].want[1]) {
            fail_msg("%s: got (%d, %d)", rows[i].rule, got[0], got[1]);
        }
    }
}

static void keywords_apply_by_priority_then_by_place(void **state)
{
    (void)state;
    eep_hack_area area;
    eep_hack_generate_area(tables_of_volume(1), &(eep_hack_area_input){.words = {1, 2, 3}}, NULL, &area);
    assert_int_equal(area.code, 1002003);
    assert_int_equal(area.event, 0); /* area 9's address ends in a space */
    assert_int_equal(area.attributes.ground, 1);
    assert_int_equal(area.attributes.object, 1);
    assert_int_equal(area.attributes.area_level, 9);
    assert_int_equal(area.attributes.weather, 4);
    assert_int_equal(area.attributes.dungeon_size, 1);
    assert_int_equal(area.rooms, 5);
    assert_int_equal(eep_hack_area_field(tables_of_volume(1), &area).protect, 0);
}

static void bad_addresses_are_invalid(void **state)
{
    static const eep_hack_area_input inputs[] = {
        {.words = {2, 1, 3}}, {.words = {1, 2, -1}}, {.words = {4, 2, 3}}};
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(inputs); i++) {
        eep_hack_area area;
        eep_hack_status status = eep_hack_generate_area(tables_of_volume(1), &inputs[i], NULL, &area);
        assert_int_equal(status.outcome, EEP_HACK_INVALID);
        assert_contains(status.reason, "keyword");
    }
}

static void expect_next_draw(void *data, uint32_t bound, uint32_t state, const char *function)
{
    static const uint32_t bounds[] = {0, 0, 0, 0, 11, 10, 10, 3, 3, 5, 20, 20, 3};
    eep_hack_rng *seen = data;
    assert_in_range(seen->count, 0, EEP_COUNT(bounds) - 1);
    assert_int_equal(bound, bounds[seen->count++]);
    assert_int_equal(state, (uint32_t)(109 * seen->seed + 1021));
    assert_string_equal(function, "WORLD_MAN::SimGenerateCode");
    seen->seed = state;
}

static void observer_sees_every_step(void **state)
{
    (void)state;
    eep_hack_rng seen = {1002003, 0};
    eep_hack_area area;
    eep_hack_generate_area(tables_of_volume(1), &(eep_hack_area_input){.words = {1, 2, 3}},
                           &(eep_hack_observer){expect_next_draw, &seen}, &area);
    assert_int_equal(seen.count, 13);
    assert_int_equal(seen.seed, area.rng.seed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_visits_follow_the_executable),
        cmocka_unit_test(dungeon_types_follow_the_executable),
        cmocka_unit_test(keywords_apply_by_priority_then_by_place),
        cmocka_unit_test(bad_addresses_are_invalid),
        cmocka_unit_test(observer_sees_every_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
