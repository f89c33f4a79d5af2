/* One floor's map: rooms painted on it, and the doorways between them. */
#include "dungeon.h"

/* The two middle cells of a room's outermost row or column on one side. */
typedef struct {
    Cell *first, *second;
} Doorway;

/* A story room may cross the map's edge: past the end of a column comes the next column. */
INLINE Cell *cell_at(Map *map, int x, int y)
{
    return (Cell *)map + MAP_SIZE * x + y;
}

INLINE Doorway doorway(Map *map, const Foot *room, Side side)
{
    int middle = room->width / 2, edge = side == SOUTH || side == EAST ? room->width - 1 : 0;
    if (side == NORTH || side == SOUTH) {
        return (Doorway){cell_at(map, room->x + middle - 1, room->y + edge),
                         cell_at(map, room->x + middle, room->y + edge)};
    }
    return (Doorway){cell_at(map, room->x + edge, room->y + middle - 1),
                     cell_at(map, room->x + edge, room->y + middle)};
}

void Map_Clear(Map *map)
{
    for (int y = 0; y < MAP_SIZE; y++) {
        map->cells[0][y] = (Cell){0, NO_ROOM, NO_ROOM};
    }
    for (int x = 1; x < MAP_SIZE; x++) {
        memcpy(map->cells[x], map->cells[0], sizeof map->cells[0]);
    }
}

bool Map_Fits(const Map *map, const Foot *room)
{
    int end_x = room->x + room->width, end_y = room->y + room->width;
    if (room->x < 0 || room->y < 0 || end_x > MAP_SIZE || end_y > MAP_SIZE) {
        return false;
    }
    for (int x = room->x; x < end_x; x++) {
        for (int y = room->y; y < end_y; y++) {
            if (map->cells[x][y].room != NO_ROOM) {
                return false;
            }
        }
    }
    return true;
}

void Map_Paint(Map *map, const Foot *room)
{
    const Foot copy = *room;
    for (int x = copy.x; x < copy.x + copy.width; x++) {
        for (int y = copy.y; y < copy.y + copy.width; y++) {
            cell_at(map, x, y)->room = copy.number;
        }
    }
}

void Map_Mark(Map *map, const Foot *room, Side side)
{
    Doorway way = doorway(map, room, side);
    way.first->door = way.second->door = 1 << side;
}

void Map_Link(Map *map, const Foot *room, Side side, int neighbour)
{
    Doorway way = doorway(map, room, side);
    way.first->next = way.second->next = neighbour;
}

int Map_Connect(Map *map, const Foot *room)
{
    static const int outwards[SIDES] = {-1, 1, -MAP_SIZE, MAP_SIZE};
    /* Row and column 0 do not count as being on the map here. */
    const bool has_outside[SIDES] = {room->y - 1 > 0, room->y + room->width<MAP_SIZE, room->x - 1> 0,
                                     room->x + room->width < MAP_SIZE};
    int mask = 0;
    for (Side side = NORTH; side < SIDES; side++) {
        Doorway way = doorway(map, room, side);
        int step = outwards[side];
        if (has_outside[side] && way.first->door && way.first[step].door && way.second[step].door) {
            Map_Link(map, room, side, way.first[step].room);
            mask |= 1 << side;
        }
    }
    return mask;
}
