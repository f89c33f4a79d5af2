/* DUNGEON::MakeFloor: a floor grows as a tree of square rooms from the middle of its map. */
#include "port/hack/dungeon.h"

static eep_hack_room_size roll_size(dungeon_builder *b)
{
    int roll = draw(&b->rng, 100, "ChooseRoomSize");
    if (roll < 20) {
        return EEP_HACK_SMALL;
    }
    return roll < (is_early_server(b->input) ? 50 : 40) ? EEP_HACK_LARGE : EEP_HACK_MEDIUM;
}

static void place_first_room(dungeon_builder *b)
{
    draw(&b->rng, 1000, "DUNGEON::MakeFloor"); /* never used */
    eep_hack_room_size size = roll_size(b);
    if (size == EEP_HACK_LARGE && b->input->volume != 1 && b->input->server >= 2 &&
        draw(&b->rng, 100, "DUNGEON::MakeFloor") >= 31) {
        size = EEP_HACK_MEDIUM;
    }
    int width = room_width(size), corner = (EEP_HACK_MAP_CELLS - width) / 2;
    room_plan *room = &b->rooms[0];
    *room = (room_plan){.cells = {corner, corner, width}, .size = size, .planned_sides = side_bit(SOUTH)};
    room->planned_sizes[SOUTH] = roll_size(b);
    b->floor->room_count = 1;
}

/* The game's FOOT::FOOT. An exit toward the parent is drawn like any other and then dropped. A side is found
 * by waiting for a draw of 0 to 3 out of 100, which is where most of a dungeon's draws go. */
static void plan_exits(dungeon_builder *b, room_plan *room, side to_parent)
{
    while (room->planned_sides == 0) {
        int count = draw(&b->rng, 4000, "FOOT::FOOT") / 1000;
        for (int left = count ? count : 1; left > 0;) {
            int s = draw(&b->rng, 400, "FOOT::FOOT") / 4;
            if (s < SIDES && !(room->planned_sides & side_bit((side)s))) {
                room->planned_sides |= side_bit((side)s);
                eep_hack_room_size size = roll_size(b);
                room->planned_sizes[s] = b->is_last_floor ? EEP_HACK_MEDIUM : size;
                left--;
            }
        }
        room->planned_sides &= ~side_bit(to_parent);
    }
}

/* Touching that side of the room, and centred on it. */
static square square_behind(square room, side s, int width)
{
    int along = (room.width - width) / 2;
    int across = s == NORTH || s == WEST ? -width : room.width;
    return s == NORTH || s == SOUTH ? (square){room.x + along, room.y + across, width}
                                    : (square){room.x + across, room.y + along, width};
}

static bool overlap(square a, square b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.width && b.y < a.y + a.width;
}

static bool is_on_map(square room)
{
    return room.x >= 0 && room.y >= 0 && room.x <= EEP_HACK_MAP_CELLS - room.width &&
           room.y <= EEP_HACK_MAP_CELLS - room.width;
}

static bool fits(const dungeon_builder *b, square cells)
{
    for (int i = 0; i < b->floor->room_count; i++) {
        if (overlap(cells, b->rooms[i].cells)) {
            return false;
        }
    }
    return is_on_map(cells);
}

/* The game finds a room's connections later, by looking for doorways that face each other on the map.
 * Doorways are only ever made in such pairs, so it finds exactly these. */
static void connect_side(room_plan *room, side s, int neighbour)
{
    room->connections |= side_bit(s);
    room->neighbours[s] = neighbour;
}

static void add_room_if_it_fits(dungeon_builder *b, room_plan *parent, side s)
{
    eep_hack_room_size size = parent->planned_sizes[s];
    square cells = square_behind(parent->cells, s, room_width(size));
    if (fits(b, cells)) {
        int number = b->floor->room_count++;
        room_plan *room = &b->rooms[number];
        *room = (room_plan){.cells = cells, .size = size};
        connect_side(parent, s, number);
        connect_side(room, opposite(s), (int)(parent - b->rooms));
        plan_exits(b, room, opposite(s));
    }
}

/* The game makes up to 2 x target passes over the rooms. The first one visits the rooms that it adds as well
 * and uses or drops every plan, so the others find nothing to do. */
static bool reaches_target(dungeon_builder *b, int target)
{
    for (int i = 0; i < b->floor->room_count; i++) {
        for (side s = NORTH; s < SIDES; s++) {
            if (b->rooms[i].planned_sides & side_bit(s)) {
                add_room_if_it_fits(b, &b->rooms[i], s);
            }
            if (b->floor->room_count == target) {
                return true;
            }
        }
    }
    return false;
}

/* Meant to ensure a dead end for the stairs, but it counts the exits that were planned, not those built. */
static bool has_two_single_exit_rooms(const dungeon_builder *b)
{
    int count = 0;
    for (int i = 0; i < b->floor->room_count; i++) {
        count += count_sides(b->rooms[i].planned_sides) == 1;
    }
    return count >= 2;
}

/* The game paints as it grows and wipes the map to start over; here only the attempt that is kept is painted.
 */
static void paint_floor(dungeon_builder *b)
{
    eep_hack_map *map = &b->floor->map;
    eep_hack_clear_map(map);
    for (int i = 0; i < b->floor->room_count; i++) {
        const room_plan *room = &b->rooms[i];
        eep_hack_paint_room(map, room->cells, i, room->connections, room->neighbours);
    }
}

bool eep_hack_grow_floor(dungeon_builder *b, int target)
{
    if (target < 2) {
        return hangs(&b->status, "a floor of fewer than two rooms is started over for ever");
    }
    while (!rng_is_spent(&b->rng)) {
        place_first_room(b);
        if (reaches_target(b, target) && has_two_single_exit_rooms(b)) {
            paint_floor(b);
            return true;
        }
    }
    return hangs(&b->status, "a floor never reaches its number of rooms");
}
