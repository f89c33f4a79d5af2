/* Rooms and doorways on a dungeon floor's map. */
#ifndef EEP_PORT_HACK_MAP_H
#define EEP_PORT_HACK_MAP_H

#include <eeparity/hack.h>

/* North is toward lower y. */
typedef enum {
    NORTH,
    SOUTH,
    WEST,
    EAST,
    SIDES,
} side;

/* The cells of a room. */
typedef struct {
    int x, y, width;
} square;

static inline unsigned side_bit(side s)
{
    return 1U << s;
}

static inline side opposite(side s)
{
    return (side)(s ^ 1);
}

static inline int room_width(eep_hack_room_size size)
{
    return 4 << size;
}

void eep_hack_clear_map(eep_hack_map *map);

/* Whether 80x + y is an index into the map for every cell. The room may cross the north or south edge. */
bool eep_hack_can_paint_room(square room);

/* Paints a room that passes that test, and for each side whose bit is in `doors`, a doorway to room
 * `next[side]`. */
void eep_hack_paint_room(eep_hack_map *map, square room, int32_t number, unsigned doors,
                         const int32_t next[SIDES]);

#endif
