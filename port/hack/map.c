#include "port/hack/map.h"

#include <string.h>

void eep_hack_clear_map(eep_hack_map *map)
{
    memset(map->door, 0, sizeof map->door);
    memset(map->next, EEP_HACK_NO_ROOM, sizeof map->next);
    memset(map->room, EEP_HACK_NO_ROOM, sizeof map->room);
}

/* A doorway is the middle two cells of the room's own outermost row or column. */
static void paint_doorway(eep_hack_map *map, square room, side s, int32_t next)
{
    int across = s == NORTH || s == WEST ? 0 : room.width - 1;
    for (int along = room.width / 2 - 1; along <= room.width / 2; along++) {
        int x = room.x + (s == NORTH || s == SOUTH ? along : across);
        int y = room.y + (s == NORTH || s == SOUTH ? across : along);
        map->door[x][y] = (uint8_t)side_bit(s);
        map->next[x][y] = (uint8_t)next;
    }
}

void eep_hack_paint_room(eep_hack_map *map, square room, int32_t number, unsigned doors,
                         const int32_t next[SIDES])
{
    for (int x = room.x; x < room.x + room.width; x++) {
        memset(&map->room[x][room.y], (uint8_t)number, (size_t)room.width);
    }
    for (side s = NORTH; s < SIDES; s++) {
        if (doors & side_bit(s)) {
            paint_doorway(map, room, s, next[s]);
        }
    }
}
