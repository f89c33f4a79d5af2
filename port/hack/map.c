#include "port/hack/map.h"

#include <string.h>

void eep_hack_clear_map(eep_hack_map *map)
{
    memset(map->door, 0, sizeof map->door);
    memset(map->next, EEP_HACK_NO_ROOM, sizeof map->next);
    memset(map->room, EEP_HACK_NO_ROOM, sizeof map->room);
}

/* The game indexes the map flat, so a cell past either end of a column is in a neighbouring column. */
static int64_t cell_index(square room, int dx, int dy)
{
    return EEP_HACK_MAP_CELLS * ((int64_t)room.x + dx) + room.y + dy;
}

static void set_cell(uint8_t layer[][EEP_HACK_MAP_CELLS], int64_t index, uint8_t value)
{
    layer[index / EEP_HACK_MAP_CELLS][index % EEP_HACK_MAP_CELLS] = value;
}

bool eep_hack_can_paint_room(square room)
{
    return cell_index(room, 0, 0) >= 0 &&
           cell_index(room, room.width - 1, room.width - 1) / EEP_HACK_MAP_CELLS < EEP_HACK_MAP_CELLS;
}

/* A doorway is the middle two cells of the room's own outermost row or column. */
static void paint_doorway(eep_hack_map *map, square room, side s, int32_t next)
{
    int across = s == NORTH || s == WEST ? 0 : room.width - 1;
    for (int along = room.width / 2 - 1; along <= room.width / 2; along++) {
        int64_t index =
            s == NORTH || s == SOUTH ? cell_index(room, along, across) : cell_index(room, across, along);
        set_cell(map->door, index, (uint8_t)side_bit(s));
        set_cell(map->next, index, (uint8_t)next);
    }
}

void eep_hack_paint_room(eep_hack_map *map, square room, int32_t number, unsigned doors,
                         const int32_t next[SIDES])
{
    for (int dx = 0; dx < room.width; dx++) {
        for (int dy = 0; dy < room.width; dy++) {
            set_cell(map->room, cell_index(room, dx, dy), (uint8_t)number);
        }
    }
    for (side s = NORTH; s < SIDES; s++) {
        if (doors & side_bit(s)) {
            paint_doorway(map, room, s, next[s]);
        }
    }
}
