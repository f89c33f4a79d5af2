/* Growing one floor's rooms outwards from its middle, and choosing its stairs. */
#include "dungeon.h"

typedef struct {
    Map *map;
    Foot rooms[ROOMS];
    int count, target;
    bool last;
} Layout;

int ChooseRoomSize(void)
{
    int roll = fieldrand(100);
    if (roll < 20) {
        return SMALL;
    }
    return roll < (on_early_server() ? 50 : 40) ? LARGE : MEDIUM;
}

static void forget_plans(Foot *room)
{
    for (Side side = NORTH; side < SIDES; side++) {
        room->plans[side] = NO_PLAN;
    }
}

/* A side is open exactly while it has a plan: a round is repeated only when it left no side open. */
void Foot_Construct(Foot *room, Side to_parent, bool last_floor)
{
    forget_plans(room);
    int exits = 0;
    while (exits == 0) {
        int wanted = fieldrand(4000) / 1000;
        while (exits == 0 || exits < wanted) {
            int side = fieldrand(400) / 4;
            if (side < SIDES && room->plans[side] == NO_PLAN) {
                room->plans[side] = ChooseRoomSize();
                exits++;
            }
        }
        if (room->plans[to_parent] != NO_PLAN) {
            room->plans[to_parent] = NO_PLAN;
            exits--;
        }
    }
    for (Side side = NORTH; last_floor && side < SIDES; side++) {
        if (room->plans[side] != NO_PLAN) {
            room->plans[side] = MEDIUM;
        }
    }
    room->exits = exits;
    room->live = true;
}

/* Works out where the room planned behind a side would lie, and returns whether it fits there. */
static bool plan_fits(const Layout *layout, const Foot *room, Side side, Foot *child)
{
    child->size = room->plans[side];
    child->width = room_width(child->size);
    int centred = (room->width - child->width) / 2;
    int beyond = side == NORTH || side == WEST ? -child->width : room->width;
    bool vertical = side == NORTH || side == SOUTH;
    child->x = room->x + (vertical ? centred : beyond);
    child->y = room->y + (vertical ? beyond : centred);
    return Map_Fits(layout->map, child);
}

static void branch_out(Layout *layout, Foot *room)
{
    for (Side side = NORTH; side < SIDES; side++) {
        Foot trial;
        if (room->plans[side] != NO_PLAN && !plan_fits(layout, room, side, &trial)) {
            room->plans[side] = NO_PLAN;
        }
    }
    for (Side side = NORTH; side < SIDES && layout->count < layout->target; side++) {
        Foot *child = &layout->rooms[layout->count];
        if (room->plans[side] != NO_PLAN && plan_fits(layout, room, side, child)) {
            Map_Mark(layout->map, room, side);
            room->live = false;
            child->number = layout->count++;
            Map_Paint(layout->map, child);
            Foot_Construct(child, side ^ 1, layout->last);
            Map_Mark(layout->map, child, side ^ 1);
        }
    }
}

INLINE bool grow(Layout *layout)
{
    for (int pass = 0; pass < 2 * layout->target; pass++) {
        for (int i = 0; i < layout->count; i++) {
            if (layout->rooms[i].live) {
                branch_out(layout, &layout->rooms[i]);
            }
            if (layout->count >= layout->target) {
                return true;
            }
        }
    }
    return false;
}

INLINE void start_layout(Layout *layout)
{
    Map_Clear(layout->map);
    fieldrand(1000);
    int size = ChooseRoomSize();
    if (size == LARGE && volumeNum != 1 && game->server >= 2 && fieldrand(100) >= 31) {
        size = MEDIUM;
    }
    int width = room_width(size), corner = (MAP_SIZE - width) / 2;
    Foot *first = &layout->rooms[0];
    *first = (Foot){.x = corner, .y = corner, .width = width, .size = size, .exits = 1, .live = true};
    forget_plans(first);
    first->plans[SOUTH] = ChooseRoomSize();
    Map_Paint(layout->map, first);
    Map_Mark(layout->map, first, SOUTH);
    layout->count = 1;
}

static int rooms_with_one_exit(const Layout *layout)
{
    int found = 0;
    for (int i = 0; i < layout->count; i++) {
        found += layout->rooms[i].exits == 1;
    }
    return found;
}

INLINE int choose_down_room(const Layout *layout)
{
    int down = NO_ROOM;
    while (down == NO_ROOM) {
        for (int i = 0; i < layout->count; i++) {
            bool dead_end = count_sides(Map_Connect(layout->map, &layout->rooms[i])) == 1;
            if (dead_end && fieldrand(100) >= 91 && i != 0) {
                down = i;
            }
        }
    }
    return down;
}

void Dungeon_MakeFloor(Dungeon *dungeon, int floor)
{
    Layout layout = {.map = &dungeon->maps[floor], .target = dungeon->target, .last = is_last_floor(floor)};
    do {
        start_layout(&layout);
    } while (!grow(&layout) || rooms_with_one_exit(&layout) < 2);

    /* The last floor's down room keeps the value that the caller gave it. */
    dungeon->up_room[floor] = 0;
    if (!layout.last) {
        dungeon->down_room[floor] = choose_down_room(&layout);
    }
    for (const Foot *room = layout.rooms; room < layout.rooms + layout.count; room++) {
        bool second_table = room->size == LARGE && !on_early_server();
        const RoomTable *table = &roomTables[dungeon->type][room->size + second_table];
        Dungeon_MakeRoom(dungeon, floor, room, table->rows, table->count);
    }
}
