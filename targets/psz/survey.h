/* One section of an untrusted snapshot, read into a form that is safe to walk. */
#ifndef EEP_TARGETS_PSZ_SURVEY_H
#define EEP_TARGETS_PSZ_SURVEY_H

#include "targets/psz/game.h"

enum {
    SURVEY_ROOMS = 64, /* so that a set of rooms is one word */
    SIDES = 4,
    PARAMS = 11,
    NOWHERE = -1,
    ENEMY_GATE = 4,
    ROOM_CAPACITY = 20, /* objects and traps */
    TRAP_GROUP = 5,
};

/* The columns of `rooms` to read, besides rooms.neighbours. */
enum {
    WITH_CODES = 1,
    WITH_CELLS = 2,
    WITH_ROTATIONS = 4,
    WITH_DOORS = 8,
    WITH_KEYS = 16,
    WITH_LAYOUTS = 32,
    WITH_ALL = 63,
};

/* How the `reads` of every rule that surveys begins. */
#define READS_LINKS "rooms.section rooms.neighbours"

/* Numbers far out of range are brought nearer, but stay out of it. */
typedef struct {
    const char *code;
    int x, y, rotation, keys, layout;
    int next[SIDES]; /* a room of this section, or NOWHERE */
    int door[SIDES];
    int links;
    int parent, depth;         /* by the shortest way from room 0; both NOWHERE if there is none */
    int objects, traps, waves; /* its rows in those tables */
    /* What the tables say of its code; each may be NULL. */
    const json_t *groups, *wave_range, *templates;
} surveyed_room;

typedef struct {
    const psz_game *game;
    const eep_case *params;
    const eep_snapshot *snapshot;
    int p[PARAMS]; /* p0 to p10 */
    char letter;
    int first; /* the snapshot's number for room 0 */
    int count;
    int stray; /* a room with a neighbour that is not in the section, or NOWHERE */
    surveyed_room rooms[SURVEY_ROOMS];
} survey;

bool eep_psz_is_field(const eep_case *params);

/* The letters of the case's trees: both of a field's, or a section's own. */
const char *eep_psz_trees(const eep_case *params);

/* Fails if the section is not there, is absurdly large, or a column is of the wrong length. Without a
 * `game`, no room is in the tables. */
bool eep_psz_survey(const void *game, const eep_case *params, const eep_snapshot *snapshot, char letter,
                    unsigned columns, survey *s, eep_error *why);

/* The same, from what eep_psz_study made. That has every column; where one is at fault, a rule that does not
 * need it still gets its section, in *spare. */
const survey *eep_psz_studied(const void *study, char letter, unsigned columns, survey *spare,
                              eep_error *why);

/* The most key gates that the section may have. */
int eep_psz_budget(const survey *s);

/* The code of the area's rare room. */
const char *eep_psz_rare_room(const survey *s);

static inline bool is_key_gate(int door)
{
    return door == 1 || door == 2;
}

static inline bool is_forward(const surveyed_room *room, int side)
{
    return room->next[side] != NOWHERE && room->next[side] != room->parent;
}

static inline uint64_t room_bit(int room)
{
    return UINT64_C(1) << room;
}

#endif
