/* Dungeon rules that the stand-in's vectors do not reach: hangs, odd tables, and the sequels' long dungeon.
 */
#include "tests/port/hack/hack_tally.h"
#include "tests/support/testing.h"

#include <string.h>

static eep_hack_dungeon dungeon;
static eep_hack_story_maps maps;

enum {
    MASKS = 64,
};

/* Every room table has `copies` rows for each mask, all with the same models. */
static const eep_hack_tables *tables_with(const eep_hack_model *models, size_t model_count, size_t copies)
{
    static eep_hack_room_row rows[2 * MASKS];
    static eep_hack_tables tables = {.volume = 1};
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        rows[i] = (eep_hack_room_row){.models = models, .model_count = model_count, .exits = i % MASKS};
    }
    const eep_hack_room_table table = {rows, copies * MASKS};
    for (int type = 0; type < EEP_HACK_DUNGEON_TYPES; type++) {
        tables.dungeon_types[type] =
            (eep_hack_dungeon_type){{table, table, table}, table, {.name = "statue"}};
    }
    return &tables;
}

static const eep_hack_model plain = {"plain", {[EEP_HACK_DUMMY_PPI] = 1}};

static eep_hack_status generate(const eep_hack_tables *tables, eep_hack_dungeon_input input)
{
    return eep_hack_generate_dungeon(tables, &input, NULL, &dungeon);
}

static void a_floor_of_one_room_hangs(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 10; seed++) {
        uint32_t target = (109 * seed + 1021) % 5;
        eep_hack_status status =
            generate(tables_with(&plain, 1, 1), (eep_hack_dungeon_input){seed, .levels = 1});
        assert_int_equal(status.outcome, target < 2 ? EEP_HACK_HANG : EEP_HACK_OK);
        assert_int_equal(dungeon.last_floor_rooms, target);
    }
}

static void a_floor_of_15_rooms_or_more_has_12(void **state)
{
    (void)state;
    generate(tables_with(&plain, 1, 1), (eep_hack_dungeon_input){.levels = 10, .rooms = INT32_MAX});
    assert_int_equal(dungeon.floor_count, 10);
    assert_int_equal(dungeon.floors[9].room_count, 12);
}

static void odd_inputs_and_tables_are_invalid(void **state)
{
    static const struct {
        eep_hack_dungeon_input input;
        size_t model_count;
        const char *reason;
    } rows[] = {
        {{.type = 10, .levels = 2, .rooms = 5}, 1, "type"},
        {{.type = -1, .levels = 2, .rooms = 5}, 1, "type"},
        {{.levels = 0, .rooms = 5}, 1, "levels"},
        {{.levels = 11, .rooms = 5}, 1, "levels"},
        {{.levels = 2, .rooms = 5}, 0, "no models"},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_hack_status status = generate(tables_with(&plain, rows[i].model_count, 1), rows[i].input);
        assert_int_equal(status.outcome, EEP_HACK_INVALID);
        assert_contains(status.reason, rows[i].reason);
    }
}

static void a_room_without_a_row_stays_bare(void **state)
{
    (void)state;
    const eep_hack_dungeon_input input = {.seed = 7, .levels = 1, .rooms = 7};
    generate(tables_with(&plain, 1, 1), input);
    const eep_hack_map furnished = dungeon.floors[0].map;
    assert_int_equal(generate(tables_with(NULL, 0, 0), input).outcome, EEP_HACK_OK);
    assert_memory_equal(&dungeon.floors[0].map, &furnished, sizeof furnished);
    assert_string_equal(dungeon.floors[0].rooms[0].model, "");
    assert_int_equal(dungeon.floors[0].rooms[0].x.bits, 0);
    assert_int_equal(dungeon.gimmick_count, 0);
    assert_int_equal(dungeon.statue.flag, 0);
}

static void a_room_with_two_rows_is_furnished_twice(void **state)
{
    static const eep_hack_model one_kept = {"model", {[EEP_HACK_DUMMY_PPM] = 1}};
    (void)state;
    generate(tables_with(&one_kept, 1, 2), (eep_hack_dungeon_input){.seed = 7, .levels = 1, .rooms = 7});
    assert_int_equal(dungeon.floors[0].rooms[0].row, MASKS + 0x12);
    assert_int_equal(dungeon.gimmick_count, 2 * dungeon.floors[0].room_count - dungeon.statue.flag);
}

static void gimmicks_stop_at_the_last_slot(void **state)
{
    static const eep_hack_model crowded = {NULL, {[EEP_HACK_DUMMY_PPM] = UINT16_MAX}};
    (void)state;
    generate(tables_with(&crowded, 1, 1), (eep_hack_dungeon_input){.levels = 2, .rooms = 5});
    assert_int_equal(dungeon.gimmick_count, 750);
    assert_string_equal(dungeon.floors[0].rooms[0].model, "");
}

static void a_result_does_not_depend_on_what_it_held(void **state)
{
    static eep_hack_dungeon first;
    (void)state;
    const eep_hack_dungeon_input input = {.seed = 3, .levels = 2, .rooms = 5};
    eep_hack_generate_dungeon(tables_with(&plain, 1, 1), &input, NULL, &first);
    memset(&dungeon, 0xA5, sizeof dungeon);
    generate(tables_with(&plain, 1, 1), input);
    const size_t without_padding = offsetof(eep_hack_floor, down_facing) + sizeof(eep_f32);
    assert_memory_equal(&dungeon.floors[0], &first.floors[0], without_padding);
    assert_memory_equal(&dungeon.floors[1], &first.floors[1], without_padding);
    assert_memory_equal(&dungeon.statue, &first.statue, sizeof first.statue);
    assert_int_equal(dungeon.gimmick_count, first.gimmick_count);
}

static void each_draw_names_its_function(void **state)
{
    static const hack_drawer want[] = {
        {"DUNGEON::Generate", 5}, {"DUNGEON::MakeFloor", 1000}, {"ChooseRoomSize", 100},
        {"FOOT::FOOT", 4000},     {"DUNGEON::MakeRoom", 1},     {"DUNGEON::SetAllGim", 100},
    };
    (void)state;
    hack_tally tally = {0};
    eep_hack_generate_dungeon(tables_with(&plain, 1, 1), &(eep_hack_dungeon_input){.levels = 3, .rooms = 5},
                              &(eep_hack_observer){hack_tally_draw, &tally}, &dungeon);
    hack_tally_expect(&tally, want, EEP_COUNT(want));
    assert_int_equal(tally.draws, dungeon.rng.count);
    assert_int_equal(tally.functions[0].draws, 3);
}

static eep_hack_status generate_story(int32_t volume, int32_t event, eep_hack_story_room room)
{
    const eep_hack_story_dungeon story = {event, 0, &room, 1};
    const eep_hack_tables tables = {.volume = volume, .story_dungeons = &story, .story_dungeon_count = 1};
    return eep_hack_generate_story(&tables, event, 0, &maps);
}

static void event_125_has_15_floors_in_the_sequels(void **state)
{
    (void)state;
    const eep_hack_story_room corner = {
        .floor = 14, .number = 3, .x = 76, .y = 76, .doors = 0x28, .next = {1, 1, 1, 9}};
    assert_int_equal(generate_story(1, 125, corner).outcome, EEP_HACK_OK);
    assert_int_equal(maps.floor_count, 10);
    generate_story(4, 124, corner);
    assert_int_equal(maps.floor_count, 10);
    generate_story(2, 125, corner);
    assert_int_equal(maps.floor_count, 15);
    assert_int_equal(maps.floors[14].room[79][79], 3);
    assert_int_equal(maps.floors[14].door[79][77], 8);
    assert_int_equal(maps.floors[14].next[79][78], 9);
    assert_int_equal(maps.floors[14].next[77][76], EEP_HACK_NO_ROOM);
}

/* Each row is a small room with all four doorways. Its cells are worked out from the index 80x + y. */
static void story_rooms_are_indexed_flat(void **state)
{
    static const struct {
        const char *rule;
        int32_t x, y;
        int columns[4];     /* where each run of four cells starts */
        int doorways[4][2]; /* north, south, west, east */
    } rows[] = {
        {"south of a column is the next one",
         10,
         78,
         {878, 958, 1038, 1118},
         {{958, 1038}, {961, 1041}, {879, 880}, {1119, 1120}}},
        {"north of a column is the one before",
         1,
         -2,
         {78, 158, 238, 318},
         {{158, 238}, {161, 241}, {79, 80}, {319, 320}}},
        {"the first cell is reached from column -1",
         -1,
         80,
         {0, 80, 160, 240},
         {{80, 160}, {83, 163}, {1, 2}, {241, 242}}},
        {"the last cell is reached from column 80",
         77,
         -4,
         {6156, 6236, 6316, 6396},
         {{6236, 6316}, {6239, 6319}, {6157, 6158}, {6397, 6398}}},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        const eep_hack_story_room room = {
            .number = 3, .x = rows[i].x, .y = rows[i].y, .doors = 15, .next = {4, 5, 6, 7}};
        uint8_t door[6400] = {0}, next[6400], number[6400];
        memset(next, 15, sizeof next);
        memset(number, 15, sizeof number);
        for (int j = 0; j < 4; j++) {
            memset(&number[rows[i].columns[j]], 3, 4);
            for (int cell = 0; cell < 2; cell++) {
                door[rows[i].doorways[j][cell]] = (uint8_t)(1 << j);
                next[rows[i].doorways[j][cell]] = (uint8_t)room.next[j];
            }
        }
        eep_hack_status status = generate_story(1, 14, room);
        if (status.outcome != EEP_HACK_OK) {
            fail_msg("%s: %s", rows[i].rule, status.reason);
        }
        assert_memory_equal(maps.floors[0].door, door, sizeof door);
        assert_memory_equal(maps.floors[0].next, next, sizeof next);
        assert_memory_equal(maps.floors[0].room, number, sizeof number);
    }
}

static void odd_story_rooms_are_invalid(void **state)
{
    static const eep_hack_story_room rooms[] = {{.size = 3},
                                                {.size = -1},
                                                {.x = 77},
                                                {.y = -1},
                                                {.x = 76, .y = 77},
                                                {.x = -1, .y = 79},
                                                {.x = 64, .y = 65, .size = 2},
                                                {.x = INT32_MAX},
                                                {.y = INT32_MAX},
                                                {.x = INT32_MIN},
                                                {.y = INT32_MIN}};
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rooms); i++) {
        assert_int_equal(generate_story(1, 14, rooms[i]).outcome, EEP_HACK_INVALID);
    }
    assert_int_equal(eep_hack_generate_story(&(eep_hack_tables){0}, 14, 0, &maps).outcome, EEP_HACK_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_floor_of_one_room_hangs),
        cmocka_unit_test(a_floor_of_15_rooms_or_more_has_12),
        cmocka_unit_test(odd_inputs_and_tables_are_invalid),
        cmocka_unit_test(a_room_without_a_row_stays_bare),
        cmocka_unit_test(a_room_with_two_rows_is_furnished_twice),
        cmocka_unit_test(gimmicks_stop_at_the_last_slot),
        cmocka_unit_test(a_result_does_not_depend_on_what_it_held),
        cmocka_unit_test(each_draw_names_its_function),
        cmocka_unit_test(event_125_has_15_floors_in_the_sequels),
        cmocka_unit_test(story_rooms_are_indexed_flat),
        cmocka_unit_test(odd_story_rooms_are_invalid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
