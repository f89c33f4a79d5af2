/* The free fields of Phantasy Star Zero: trees of rooms with gates and keys. docs/psz.md says which rules
 * replay captures of the game, which were only read from its code, and which are our own choices.
 *
 * Each generator is a pure function from tables and an input to a result that the caller owns. Nothing is
 * allocated and no state is kept. A result points into the tables.
 *
 *     eep_psz_input input = eep_psz_area_input(1, 0x2748);
 *     eep_psz_section section;
 *     eep_psz_generate_section(NULL, &input, 'a', NULL, &section);
 *
 * Directions are 0 north (y - 1), 1 east (x + 1), 2 south and 3 west. */
#ifndef EEPARITY_PSZ_H
#define EEPARITY_PSZ_H

#include <eeparity/api.h>

enum {
    EEP_PSZ_AREAS = 7,
    EEP_PSZ_SECTIONS = 4, /* of a field: a, e, b and z */
    EEP_PSZ_MAX_ROOMS = 19,
    EEP_PSZ_NO_ROOM = -1,
    EEP_PSZ_GROUPS = 6, /* of objects in a room */
    EEP_PSZ_TRAP_GROUP = 5,
    EEP_PSZ_MAX_OBJECTS = 20, /* in a room, traps included */
    EEP_PSZ_MAX_WAVES = 3,
    EEP_PSZ_MAX_START_ROW = 8, /* any higher, and no row is left for the second room */
};

/* ---- Tables ---- */

typedef struct {
    const char *kind;
    float x, y, z;
} eep_psz_record;

typedef struct {
    const char *name;
    uint32_t weight;
} eep_psz_template;

/* What was authored for one room code. */
typedef struct {
    const char *name; /* "s01a_tb3"; or "tb3", for each area and section that has no tile of its own */
    unsigned doors;   /* bit d is a door in direction d; 0 if unknown */
    struct {
        const eep_psz_record *records;
        size_t count;
    } groups[EEP_PSZ_GROUPS];
    int min_waves, max_waves; /* within 1 to 3; both 0 if unknown */
    const eep_psz_template *templates;
    size_t template_count; /* their weights add up to less than 2^32 */
} eep_psz_tile;

typedef struct {
    const eep_psz_tile *tiles; /* sorted by name, as by strcmp */
    size_t count;
} eep_psz_tables;

/* ---- Input ---- */

/* The game's parameters p0 to p10. */
enum {
    EEP_PSZ_ROOMS_FROM,
    EEP_PSZ_ROOMS_BELOW,
    EEP_PSZ_BRANCHES_FROM,
    EEP_PSZ_BRANCHES_BELOW,
    EEP_PSZ_LEAF_GATE_PERCENT,
    EEP_PSZ_BUDGET_PERCENT,
    EEP_PSZ_LEAF_TWO_KEY_PERCENT, /* the game never uses it */
    EEP_PSZ_TWO_KEY_PERCENT,
    EEP_PSZ_ENEMY_GATE_PERCENT,
    EEP_PSZ_START_ROW, /* counted from the south edge */
    EEP_PSZ_GOAL_MODE, /* 0: any deep dead end; else the northernmost */
    EEP_PSZ_PARAMS,
};

typedef enum {
    EEP_PSZ_NORMAL,
    EEP_PSZ_HARD,
    EEP_PSZ_VERY_HARD,
} eep_psz_difficulty;

typedef struct {
    uint64_t state; /* of the RNG; a field of the game starts with its 16-bit seed */
    int area;       /* from 1 */
    int16_t params[EEP_PSZ_PARAMS];
    uint16_t rare[3];     /* chances in 10,000 of a dead end being the area's rare room, na1 or nc2 */
    bool dead_ends_first; /* keys go to dead ends where they can; not the game's behaviour */
    eep_psz_difficulty difficulty;
} eep_psz_input;

/* The input with which the game makes an area's free field. */
EEP_API eep_psz_input eep_psz_area_input(int area, uint64_t state);

/* Replaces p5 to p8 by the published figures, which most captures contradict. */
EEP_API void eep_psz_use_documented(eep_psz_input *input);

/* Is told of every draw, with the state after it. The stages "traps" and "waves" come last, and draw from
 * streams that belong to one room each. */
typedef struct {
    void (*on_draw)(void *data, uint32_t bound, uint64_t state, const char *stage);
    void *data;
} eep_psz_observer;

/* ---- Result ---- */

enum {
    EEP_PSZ_OPEN = 0,
    EEP_PSZ_ONE_KEY = 1,
    EEP_PSZ_TWO_KEYS = 2,
    EEP_PSZ_ENEMY_GATE = 4,
};

typedef struct {
    char code[4];         /* shape and tile: "tb3" */
    char name[9];         /* "s01a_tb3" */
    char cell[4];         /* "B4" */
    int8_t x, y;          /* within the section's bounding box */
    int8_t neighbours[4]; /* by direction */
    int8_t parent;
    uint8_t depth;
    uint8_t doors[4]; /* a gate is on the parent's side */
    uint8_t keys;
    uint8_t rotation; /* the game's orientation code */
    uint8_t turns;    /* quarter turns from the tile as authored */
    uint8_t layout;
    bool bonus_wave;
    uint32_t seed;

    uint8_t mask; /* bit g: group g is built */
    uint8_t object_count, wave_count;
    struct {
        uint8_t group, index;
        const eep_psz_record *record;
    } objects[EEP_PSZ_MAX_OBJECTS];       /* traps last */
    const char *waves[EEP_PSZ_MAX_WAVES]; /* each one's template; "" where the tables have none */
} eep_psz_room;

typedef struct {
    char letter;
    int room_count;
    eep_psz_room rooms[EEP_PSZ_MAX_ROOMS]; /* as placed; room 0 is the start */
    int8_t order[EEP_PSZ_MAX_ROOMS];       /* in which the rooms were finished */
    int rooms_wanted;                      /* more than room_count if the tree boxed itself in */
    uint64_t end_state;
} eep_psz_section;

typedef struct {
    eep_psz_section sections[EEP_PSZ_SECTIONS];
} eep_psz_field;

/* Makes one tree; `letter`, 'a' or 'b', only chooses its tiles in the tables. `tables` and `observer` may be
 * NULL. Returns false if the area, the start row or the difficulty is out of range. */
EEP_API bool eep_psz_generate_section(const eep_psz_tables *tables, const eep_psz_input *input, char letter,
                                      const eep_psz_observer *observer, eep_psz_section *section);

/* Makes all four sections from one stream. The game draws more between them, so only the first is its own. */
EEP_API bool eep_psz_generate_field(const eep_psz_tables *tables, const eep_psz_input *input,
                                    const eep_psz_observer *observer, eep_psz_field *field);

/* ---- Traps ---- */

typedef struct {
    const char *effect; /* "burn", "freeze", "confuse" or "heal" */
    int heal_percent;   /* of HP */
    int fuse_frames;
    float arming_radius; /* our choice: the game's was not measured */
} eep_psz_trap;

/* Describes a trap of the kind "heat", "ice", "light" or "heal". Returns false for any other. */
EEP_API bool eep_psz_describe_trap(const char *kind, eep_psz_difficulty difficulty, bool set_by_player,
                                   eep_psz_trap *trap);

#endif
