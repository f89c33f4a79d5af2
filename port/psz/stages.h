/* The stages that make a section, in their order, and what they share. */
#ifndef EEP_PORT_PSZ_STAGES_H
#define EEP_PORT_PSZ_STAGES_H

#include "port/psz/rng.h"

enum {
    PSZ_START = 0,
    PSZ_DIRECTIONS = 4,
};

typedef struct {
    const eep_psz_input *input;
    psz_rng rng;
    eep_psz_section *section;
    int goal;
} psz_builder;

void eep_psz_grow_tree(psz_builder *b);
void eep_psz_choose_goal(psz_builder *b);
void eep_psz_place_key_gates(psz_builder *b);
void eep_psz_mark_dead_ends(psz_builder *b);
void eep_psz_place_enemy_gates(psz_builder *b);
void eep_psz_finish_rooms(psz_builder *b);

/* Objects, traps and waves. They draw nothing from the section's stream. */
void eep_psz_furnish(const eep_psz_tables *tables, const eep_psz_observer *observer,
                     eep_psz_section *section);

/* Adds a room in direction `side` of `parent`, or a first one at (0, 0), and returns its number. */
int eep_psz_add_room(eep_psz_section *section, int parent, int side);

/* Moves the rooms into their bounding box, and gives each its name and its cell's. */
void eep_psz_label_rooms(int area, eep_psz_section *section);

/* The orientation code of a set of doors; the lowest, where several fit. */
int eep_psz_orientation(unsigned doors);

static inline int opposite(int side)
{
    return (side + 2) % PSZ_DIRECTIONS;
}

static inline int step_x(int side)
{
    return (side == 1) - (side == 3);
}

static inline int step_y(int side)
{
    return (side == 2) - (side == 0);
}

static inline int door_count(const eep_psz_room *room)
{
    int count = 0;
    for (int side = 0; side < PSZ_DIRECTIONS; side++) {
        count += room->neighbours[side] != EEP_PSZ_NO_ROOM;
    }
    return count;
}

static inline bool is_leaf(const eep_psz_room *room)
{
    return room->parent != EEP_PSZ_NO_ROOM && door_count(room) == 1;
}

static inline int smaller(int a, int b)
{
    return a < b ? a : b;
}

#endif
