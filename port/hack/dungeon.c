/* DUNGEON::Generate: how many floors and rooms there are, and where the stairs go. */
#include "port/hack/dungeon.h"
#include "port/hack/rules.h"

/* Room 15 would mean "no room", so a floor that large is cut back. */
static int draw_room_target(dungeon_builder *b)
{
    int64_t target = (int64_t)draw(&b->rng, 5, "DUNGEON::Generate") + b->input->rooms;
    return target >= EEP_HACK_MAX_ROOMS ? 12 : (int)target;
}

/* Every dead end has a 9% chance in each round. Room 0 draws too but cannot win; the room added last is
 * always a dead end, so there is always one that can. */
static bool choose_down_room(dungeon_builder *b)
{
    eep_hack_floor *floor = b->floor;
    while (floor->down == EEP_HACK_NO_ROOM) {
        if (rng_is_spent(&b->rng)) {
            return hangs(&b->status, "no room is ever picked for the stairs");
        }
        for (int i = 0; i < floor->room_count; i++) {
            if (count_sides(b->rooms[i].connections) == 1 && draw(&b->rng, 100, "DUNGEON::MakeFloor") >= 91 &&
                i != floor->up) {
                floor->down = i;
            }
        }
    }
    return true;
}

static bool build_floor(dungeon_builder *b)
{
    eep_hack_floor *floor = b->floor;
    floor->up = 0;
    floor->down = EEP_HACK_NO_ROOM;
    floor->up_facing = floor->down_facing = (eep_f32){0};
    for (int i = 0; i < EEP_HACK_MAX_ROOMS; i++) {
        floor->rooms[i] = (eep_hack_room){.model = ""};
    }

    b->dungeon->last_floor_rooms = draw_room_target(b);
    if (!eep_hack_grow_floor(b, b->dungeon->last_floor_rooms) ||
        (!b->is_last_floor && !choose_down_room(b))) {
        return false;
    }
    for (int i = 0; i < floor->room_count; i++) {
        if (!eep_hack_furnish_room(b, i)) {
            return false;
        }
    }
    return true;
}

static bool generate(dungeon_builder *b, const eep_hack_tables *tables)
{
    const eep_hack_dungeon_input *input = b->input;
    if (input->type < 0 || input->type >= EEP_HACK_DUNGEON_TYPES) {
        return is_invalid(&b->status, "the dungeon type is outside 0 to 9");
    }
    int32_t levels = input->word_a == TIME_SYMBOL_KEYWORD && !is_lake(input) ? 4 : input->levels;
    if (levels < 1 || levels > EEP_HACK_MAX_FLOORS) {
        return is_invalid(&b->status, "the number of levels is outside 1 to 10");
    }
    b->tables = &tables->dungeon_types[input->type];

    /* A lake has one floor but still counts its levels, so that floor usually has stairs down. */
    int floors = is_lake(input) ? 1 : levels;
    for (b->floor_number = 0; b->floor_number < floors; b->floor_number++) {
        b->floor = &b->dungeon->floors[b->floor_number];
        b->is_last_floor = b->floor_number == levels - 1;
        if (!build_floor(b)) {
            return false;
        }
        b->dungeon->floor_count++;
    }
    return true;
}

eep_hack_status eep_hack_generate_dungeon(const eep_hack_tables *tables, const eep_hack_dungeon_input *input,
                                          const eep_hack_observer *observer, eep_hack_dungeon *dungeon)
{
    dungeon_builder b = {
        .input = input, .rng = rng_start(input->seed, observer), .dungeon = dungeon, .status = HACK_SUCCESS};
    dungeon->floor_count = dungeon->gimmick_count = 0;
    dungeon->statue.flag = dungeon->statue.lake_flag = dungeon->statue.floor = dungeon->statue.room = 0;
    dungeon->last_floor_rooms = 0;
    generate(&b, tables);
    dungeon->rng = b.rng.state;
    return b.status;
}
