/* What every generated dungeon must be like, whatever the disc's tables and whichever port made it.
 *
 * To stay cheap in a sweep, the rules look at a map only where the rooms' own positions point. A room that no
 * table row fits has no position, so a floor that has one is checked only as far as that allows. */
#include <inttypes.h>

#include "targets/hack/kinds.h"

enum {
    SIDE = EEP_HACK_MAP_CELLS,
    ROOMS = EEP_HACK_MAX_ROOMS,
    CELL_UNITS = 750,
    SIDES = 4, /* north, south, west, east: a side's bit is 1 << side, and side ^ 1 is opposite */
    FIRST_LAKE_TYPE = 8,
    TIME_KEYWORD = 131,
};

typedef struct {
    int64_t x, y;
} cell;

typedef struct {
    bool placed;
    cell corner;
    int64_t width;
} square;

typedef struct {
    const eep_snapshot *snapshot;
    const eep_case *params;
    const eep_field *door, *next, *room;
    int number;
    square rooms[ROOMS];
} floor_plan;

typedef bool floor_rule(const floor_plan *floor, eep_error *why);

static bool is_lake(const eep_case *params)
{
    return eep_case_int(params, "type") >= FIRST_LAKE_TYPE;
}

static int64_t levels_of(const eep_case *params)
{
    return !is_lake(params) && eep_case_int(params, "word_a") == TIME_KEYWORD
               ? 4
               : eep_case_int(params, "levels");
}

static int64_t floors_of(const eep_case *params)
{
    return is_lake(params) ? 1 : levels_of(params);
}

static int64_t middle_cell(int64_t bits)
{
    return eep_f32_to_int((eep_f32){(uint32_t)bits}) / CELL_UNITS;
}

static bool on_every_floor(const eep_case *params, const eep_snapshot *dungeon, floor_rule *rule,
                           eep_error *why)
{
    const eep_field *xs = eep_snapshot_find(dungeon, "rooms.x");
    const eep_field *ys = eep_snapshot_find(dungeon, "rooms.y");
    const eep_field *sizes = eep_snapshot_find(dungeon, "rooms.size");
    floor_plan floor = {
        .snapshot = dungeon,
        .params = params,
        .door = eep_snapshot_find(dungeon, "map.door"),
        .next = eep_snapshot_find(dungeon, "map.next"),
        .room = eep_snapshot_find(dungeon, "map.room"),
    };
    for (int64_t count = floors_of(params); floor.number < count && floor.number < EEP_HACK_MAX_FLOORS;
         floor.number++) {
        for (int room = 0; room < ROOMS; room++) {
            size_t slot = floor.number * ROOMS + room;
            int64_t x = eep_field_int(xs, slot);
            int64_t width = 4 << (eep_field_int(sizes, slot) & 3);
            cell corner = {middle_cell(x) - width / 2, middle_cell(eep_field_int(ys, slot)) - width / 2};
            floor.rooms[room] = (square){x != 0, corner, width};
        }
        if (!rule(&floor, why)) {
            return eep_fail_within(why, "floor %d", floor.number);
        }
    }
    return true;
}

/* -1 off the map. */
static int64_t at(const floor_plan *floor, const eep_field *layer, cell c)
{
    bool inside = c.x >= 0 && c.x < SIDE && c.y >= 0 && c.y < SIDE;
    return inside ? eep_field_int(layer, (floor->number * SIDE + c.x) * SIDE + c.y) : -1;
}

/* Cell 0 or 1 of a side's doorway, or the cell that is `out` steps outside it. */
static cell doorway(const square *room, int side, int which, int out)
{
    int64_t along = room->width / 2 - 1 + which;
    int64_t across = side % 2 ? room->width - 1 + out : -out;
    return side < 2 ? (cell){room->corner.x + along, room->corner.y + across}
                    : (cell){room->corner.x + across, room->corner.y + along};
}

static bool has_door(const floor_plan *floor, int room, int side)
{
    return at(floor, floor->door, doorway(&floor->rooms[room], side, 0, 0)) > 0;
}

static int count_doors(const floor_plan *floor, int room)
{
    int count = 0;
    for (int side = 0; side < SIDES; side++) {
        count += has_door(floor, room, side);
    }
    return count;
}

static bool rooms_lie_on_map(const floor_plan *floor, eep_error *why)
{
    for (int room = 0; room < ROOMS; room++) {
        const square *s = &floor->rooms[room];
        for (int i = 0; i < 4 && s->placed; i++) {
            cell c = {s->corner.x + i / 2 * (s->width - 1), s->corner.y + i % 2 * (s->width - 1)};
            if (at(floor, floor->room, c) != room) {
                return eep_fail(why, EEP_BAD_INPUT,
                                "cell %" PRId64 ", %" PRId64 " should be a corner of room %d", c.x, c.y,
                                room);
            }
        }
    }
    return true;
}

static bool door_has_twin(const floor_plan *floor, int room, int side, int which)
{
    cell inside = doorway(&floor->rooms[room], side, which, 0);
    cell outside = doorway(&floor->rooms[room], side, which, 1);
    return at(floor, floor->door, inside) == 1 << side &&
           at(floor, floor->door, outside) == 1 << (side ^ 1) &&
           at(floor, floor->next, inside) == at(floor, floor->room, outside) &&
           at(floor, floor->next, outside) == room;
}

static bool doors_have_twins(const floor_plan *floor, eep_error *why)
{
    static const char *const side_names[SIDES] = {"north", "south", "west", "east"};
    for (int room = 0; room < ROOMS; room++) {
        for (int side = 0; side < SIDES && floor->rooms[room].placed; side++) {
            if (has_door(floor, room, side) &&
                !(door_has_twin(floor, room, side, 0) && door_has_twin(floor, room, side, 1))) {
                return eep_fail(why, EEP_BAD_INPUT, "the %s door of room %d does not lead there and back",
                                side_names[side], room);
            }
        }
    }
    return true;
}

static bool rooms_are_reachable(const floor_plan *floor, eep_error *why)
{
    bool reached[ROOMS] = {true};
    int queue[ROOMS] = {0};
    for (int head = 0, tail = 1; head < tail; head++) {
        int room = queue[head];
        if (!floor->rooms[room].placed) {
            return true;
        }
        for (int side = 0; side < SIDES; side++) {
            int64_t beyond = has_door(floor, room, side)
                                 ? at(floor, floor->room, doorway(&floor->rooms[room], side, 0, 1))
                                 : -1;
            if (beyond >= 0 && beyond < ROOMS && !reached[beyond]) {
                reached[beyond] = true;
                queue[tail++] = (int)beyond;
            }
        }
    }
    for (int room = 0; room < ROOMS; room++) {
        if (floor->rooms[room].placed && !reached[room]) {
            return eep_fail(why, EEP_BAD_INPUT, "no doors lead from room 0 to room %d", room);
        }
    }
    return true;
}

static bool stairs_are_right(const floor_plan *floor, eep_error *why)
{
    int64_t up = eep_hack_value(floor->snapshot, "stairs.up", floor->number);
    int64_t down = eep_hack_value(floor->snapshot, "stairs.down", floor->number);
    if (up != 0) {
        return eep_fail(why, EEP_BAD_INPUT, "the stairs up are in room %" PRId64, up);
    }
    if (floor->number == levels_of(floor->params) - 1) {
        return down == EEP_HACK_NO_ROOM || eep_fail(why, EEP_BAD_INPUT, "the last floor has stairs down");
    }
    return (down > 0 && down < ROOMS && (!floor->rooms[down].placed || count_doors(floor, (int)down) == 1)) ||
           eep_fail(why, EEP_BAD_INPUT, "the stairs down are in room %" PRId64, down);
}

static bool floors_are_as_asked(const void *context, const eep_case *params, const eep_snapshot *dungeon,
                                eep_error *why)
{
    (void)context;
    int64_t floors = eep_hack_value(dungeon, "floors", 0);
    return floors == floors_of(params) ||
           eep_fail(why, EEP_BAD_INPUT, "there are %" PRId64 " floors, not %" PRId64, floors,
                    floors_of(params));
}

static bool check_squares(const void *context, const eep_case *params, const eep_snapshot *dungeon,
                          eep_error *why)
{
    (void)context;
    return on_every_floor(params, dungeon, rooms_lie_on_map, why);
}

static bool check_doors(const void *context, const eep_case *params, const eep_snapshot *dungeon,
                        eep_error *why)
{
    (void)context;
    return on_every_floor(params, dungeon, doors_have_twins, why);
}

static bool check_reach(const void *context, const eep_case *params, const eep_snapshot *dungeon,
                        eep_error *why)
{
    (void)context;
    return on_every_floor(params, dungeon, rooms_are_reachable, why);
}

static bool check_stairs(const void *context, const eep_case *params, const eep_snapshot *dungeon,
                         eep_error *why)
{
    (void)context;
    return on_every_floor(params, dungeon, stairs_are_right, why);
}

static bool gimmicks_are_in_rooms(const void *context, const eep_case *params, const eep_snapshot *dungeon,
                                  eep_error *why)
{
    (void)context;
    (void)params;
    const eep_field *floors = eep_snapshot_find(dungeon, "gimmicks.floor");
    const eep_field *rooms = eep_snapshot_find(dungeon, "gimmicks.room");
    const eep_field *xs = eep_snapshot_find(dungeon, "rooms.x");
    for (size_t i = 0; i < eep_field_count(floors); i++) {
        uint64_t floor = eep_field_int(floors, i);
        uint64_t room = eep_field_int(rooms, i);
        if (floor >= EEP_HACK_MAX_FLOORS || room >= ROOMS || eep_field_int(xs, floor * ROOMS + room) == 0) {
            return eep_fail(why, EEP_BAD_INPUT, "gimmick %zu is in room %" PRIu64 " of floor %" PRIu64, i,
                            room, floor);
        }
    }
    return true;
}

#define PLAN "map rooms.x rooms.y rooms.size"

const eep_invariant eep_hack_dungeon_invariants[] = {
    {"there are as many floors as asked for", floors_are_as_asked, "floors"},
    {"rooms lie on the map where their positions say", check_squares, PLAN},
    {"doors are symmetric", check_doors, PLAN},
    {"every room is reachable", check_reach, PLAN},
    {"stairs lead up from room 0 and down from a dead end", check_stairs, PLAN " stairs.up stairs.down"},
    {"gimmicks are in furnished rooms", gimmicks_are_in_rooms, "gimmicks rooms.x"},
    {0},
};
