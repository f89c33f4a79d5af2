/* What the stages of the dungeon generator share. Each floor is grown, given stairs and furnished before the
 * next one starts, all from one run of the RNG. */
#ifndef EEP_PORT_HACK_DUNGEON_H
#define EEP_PORT_HACK_DUNGEON_H

#include "port/hack/map.h"
#include "port/hack/rng.h"
#include "port/hack/status.h"

/* The game's FOOT. */
typedef struct {
    square cells;
    eep_hack_room_size size;
    unsigned planned_sides; /* where it would like a neighbour */
    eep_hack_room_size planned_sizes[SIDES];
    unsigned connections; /* where it has one */
    int32_t neighbours[SIDES];
} room_plan;

typedef struct {
    const eep_hack_dungeon_input *input;
    const eep_hack_dungeon_type *tables;
    hack_rng rng;
    eep_hack_dungeon *dungeon;
    eep_hack_status status;

    /* The floor being built. */
    int floor_number;
    bool is_last_floor;
    eep_hack_floor *floor;
    room_plan rooms[EEP_HACK_MAX_ROOMS];
} dungeon_builder;

/* Each returns false once it has set the builder's status. */
bool eep_hack_grow_floor(dungeon_builder *b, int target);
bool eep_hack_furnish_room(dungeon_builder *b, int number);

static inline bool is_lake(const eep_hack_dungeon_input *input)
{
    return input->type == 8 || input->type == 9;
}

/* Infection's own two servers have more large rooms than the others, and their own models for them. */
static inline bool is_early_server(const eep_hack_dungeon_input *input)
{
    return input->volume == 1 && (input->server == 0 || input->server == 1);
}

static inline int count_sides(unsigned sides)
{
    return (int)((sides & 1) + (sides >> 1 & 1) + (sides >> 2 & 1) + (sides >> 3 & 1));
}

#endif
