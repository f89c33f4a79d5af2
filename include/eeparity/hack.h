/* The area, field and dungeon generators of .hack//Infection, Mutation, Outbreak and Quarantine.
 *
 * Each generator is a pure function from the game's tables and an input to a result that the caller owns.
 * Nothing is allocated and no state is kept, so any number of threads may share one set of tables. Text in a
 * result points into the tables. Grids are indexed [x][y], which is the game's order in memory.
 *
 *     eep_hack_area area;
 *     eep_hack_generate_area(tables, &(eep_hack_area_input){.words = {0, 13, 26}, .volume = 1}, NULL, &area);
 *     eep_hack_field_input input = eep_hack_area_field(tables, &area);
 *     eep_hack_generate_field(tables, &input, EEP_FPU_MANUAL, NULL, field);
 *
 * "Volume" means two things. The tables' `volume` says which executable they came from, and selects the rules
 * that were rewritten between releases. An input's `volume` is only the value of the game's variable
 * `volumeNum`, which every executable tests here and there. In an unmodified game the two are equal. */
#ifndef EEPARITY_HACK_H
#define EEPARITY_HACK_H

#include <eeparity/fpu.h>

enum {
    EEP_HACK_SLOTS = 3, /* keywords in an address */
    EEP_HACK_SERVERS = 5,
    EEP_HACK_FIELD_TYPES = 11,
    EEP_HACK_DUNGEON_SIZES = 11,
    EEP_HACK_DUNGEON_TYPES = 10,
    EEP_HACK_UNSET = 255, /* an attribute that a keyword or a story area leaves alone */

    EEP_HACK_FIELD_CELLS = 80, /* along a side; a cell is 600 units */
    EEP_HACK_FIELD_CHIPS = 40, /* along a side; a chip is 2 x 2 cells */
    EEP_HACK_MAX_OBJECTS = 52,
    EEP_HACK_MAX_SCENERY = 70,

    EEP_HACK_MAP_CELLS = 80, /* along a side of a dungeon floor */
    EEP_HACK_MAX_FLOORS = 10,
    EEP_HACK_MAX_STORY_FLOORS = 15,
    EEP_HACK_MAX_ROOMS = 15, /* slots on a floor */
    EEP_HACK_NO_ROOM = 15,
    EEP_HACK_MAX_GIMMICKS = 750,
};

/* ---- Tables ---- */

typedef struct {
    int32_t field_type, dungeon_size, weather, ground, object, area_level;
    int32_t enemy_offset, item_offset, circle_offset;
} eep_hack_attributes;

typedef struct {
    const char *text;
    int32_t id, priority;
    eep_hack_attributes attributes; /* EEP_HACK_UNSET where unset, but 0 for the dungeon size */
} eep_hack_keyword;

typedef struct {
    const eep_hack_keyword *rows;
    size_t count;
} eep_hack_keyword_table;

typedef struct {
    int32_t levels, rooms;
} eep_hack_dungeon_size;

typedef struct {
    int32_t code;
    const char *words[EEP_HACK_SLOTS]; /* NULL when the area has no address */
    int32_t server;
    int32_t circle_offset, enemy_offset, item_offset, field_type, weather; /* or EEP_HACK_UNSET */
    int32_t flag, protect;
} eep_hack_story_area;

/* The game's own numbers. */
typedef enum {
    EEP_HACK_ENTRANCE = 0,
    EEP_HACK_KEY = 1,
    EEP_HACK_SUB = 2,
    EEP_HACK_BASE = 3,
    EEP_HACK_TREE = 4,
    EEP_HACK_LAKE = 7,
} eep_hack_object_kind;

typedef struct {
    const char *animation, *clump; /* may be NULL; the generator does not read them */
    int32_t width, height;         /* in chips */
    uint32_t flags;
} eep_hack_object_row;

typedef struct {
    const eep_hack_object_row *rows;
    size_t count;
} eep_hack_object_table;

typedef struct {
    eep_hack_object_table entrance, lake, key, sub, base, tree;
    const char *const *cover_meshes;
    size_t cover_mesh_count;
} eep_hack_field_type;

/* The dummy objects of a room model that become gimmicks, in the order that the game looks for them. */
typedef enum {
    EEP_HACK_DUMMY_PPI,      /* OBJ_0ppi* */
    EEP_HACK_DUMMY_PPM,      /* OBJ_0ppm* */
    EEP_HACK_DUMMY_PPG,      /* OBJ_0ppg */
    EEP_HACK_DUMMY_FOUNTAIN, /* OBJ_o_fountain_l0_ */
    EEP_HACK_DUMMY_PS0,      /* OBJ_0ps0* */
    EEP_HACK_DUMMY_PS1,
    EEP_HACK_DUMMY_PS2,
    EEP_HACK_DUMMY_PS3,
    EEP_HACK_DUMMY_NAMES,
} eep_hack_dummy;

/* Dummies are counted in the dungeon type's own scene file, so two types that share a room table on the disc
 * each need their own copy of it here. A model that the scene file lacks has none. */
typedef struct {
    const char *name;
    uint16_t dummies[EEP_HACK_DUMMY_NAMES];
} eep_hack_model;

typedef struct {
    const eep_hack_model *models;
    size_t model_count;
    uint8_t exits; /* 1 north, 2 south, 4 west, 8 east, 0x10 stairs up, 0x20 stairs down */
    eep_f32 rotation;
} eep_hack_room_row;

typedef struct {
    const eep_hack_room_row *rows;
    size_t count;
} eep_hack_room_table;

typedef enum {
    EEP_HACK_SMALL,
    EEP_HACK_MEDIUM,
    EEP_HACK_LARGE,
    EEP_HACK_ROOM_SIZES,
} eep_hack_room_size;

typedef struct {
    eep_hack_room_table rooms[EEP_HACK_ROOM_SIZES];
    eep_hack_room_table second_large; /* a type without one repeats rooms[EEP_HACK_LARGE] */
    eep_hack_model statue;
} eep_hack_dungeon_type;

typedef struct {
    int32_t floor, number, x, y, size;
    uint32_t doors;  /* bits as in a room row's exits */
    int32_t next[4]; /* north, south, west, east */
} eep_hack_story_room;

typedef struct {
    int32_t event, index;
    const eep_hack_story_room *rooms;
    size_t room_count;
} eep_hack_story_dungeon;

/* Everything is in the disc's order. A generator reads only its own part, so the rest may be left zero. */
typedef struct {
    int32_t volume; /* of the executable, 1 to 4 */
    eep_hack_keyword_table keywords[EEP_HACK_SLOTS];
    eep_hack_dungeon_size dungeon_sizes[EEP_HACK_DUNGEON_SIZES];
    const eep_hack_story_area *story_areas;
    size_t story_area_count;
    eep_hack_field_type field_types[EEP_HACK_FIELD_TYPES];
    eep_hack_dungeon_type dungeon_types[EEP_HACK_DUNGEON_TYPES];
    const eep_hack_story_dungeon *story_dungeons;
    size_t story_dungeon_count;
} eep_hack_tables;

/* Each returns the first row that fits, or NULL. Event 0 means "no story area", whatever the table holds. */
EEP_API const eep_hack_keyword *eep_hack_find_keyword(const eep_hack_tables *tables, int slot, int32_t id);
EEP_API const eep_hack_story_area *eep_hack_find_story_area(const eep_hack_tables *tables, int32_t event);
EEP_API const eep_hack_story_dungeon *eep_hack_find_story_dungeon(const eep_hack_tables *tables,
                                                                  int32_t event, int32_t index);

/* ---- What every generator shares ---- */

typedef enum {
    EEP_HACK_OK,
    EEP_HACK_HANG,    /* the original would never return, or not within 2^27 draws */
    EEP_HACK_INVALID, /* with this input or table it would divide by zero or leave an array */
} eep_hack_outcome;

/* Unless the outcome is EEP_HACK_OK, the result is not to be used and `reason`, a constant text, says why. */
typedef struct {
    eep_hack_outcome outcome;
    const char *reason;
} eep_hack_status;

/* The game's `seed` and `randcnt`. */
typedef struct {
    uint32_t seed, count;
} eep_hack_rng;

/* Is told of every step of the RNG: the draw's bound (0 if it has none), the new state, and the name of the
 * game's function that draws there, a constant text. Generators accept NULL for an observer. */
typedef struct {
    void (*on_draw)(void *data, uint32_t bound, uint32_t state, const char *function);
    void *data;
} eep_hack_observer;

/* ---- Areas: WORLD_MAN::SimGenerateCode ---- */

typedef struct {
    int32_t words[EEP_HACK_SLOTS]; /* keyword ids */
    int32_t server, volume;
    bool crisis; /* in volumes 2 to 4, the save bit that took its place */
    bool flag71;
} eep_hack_area_input;

typedef struct {
    uint32_t code, field_seed, dungeon_seeds[3];
    eep_hack_attributes attributes;
    int32_t event, time_symbol, levels, rooms, dungeon_types[2];
    eep_hack_rng rng;
} eep_hack_area;

EEP_API eep_hack_status eep_hack_generate_area(const eep_hack_tables *tables,
                                               const eep_hack_area_input *input,
                                               const eep_hack_observer *observer, eep_hack_area *area);

/* WORLD_MAN::SetDungeonTypeFromField, which is defined for any field type and event. */
EEP_API void eep_hack_choose_dungeon_types(const eep_hack_tables *tables, int32_t field_type, int32_t event,
                                           bool crisis, int32_t types[2]);

/* ---- Fields: WORLD::Init and WORLD::Generate ---- */

typedef struct {
    uint32_t seed;
    int32_t type, weather, ground, object, event, protect;
} eep_hack_field_input;

typedef struct {
    int32_t kind, row;      /* an eep_hack_object_kind, and a row of that kind's table */
    int32_t chip_x, chip_y; /* the corner of its site */
    int32_t cell_x, cell_y; /* its centre */
    eep_f32 z;
} eep_hack_object;

typedef struct {
    uint8_t chip_x, chip_y, quadrant;
    const char *mesh;
} eep_hack_cover;

/* About 60 KB. */
typedef struct {
    uint32_t init_draws;
    eep_f32 heights[EEP_HACK_FIELD_CELLS][EEP_HACK_FIELD_CELLS];
    uint8_t check[EEP_HACK_FIELD_CHIPS][EEP_HACK_FIELD_CHIPS];  /* occupied */
    uint8_t check2[EEP_HACK_FIELD_CHIPS][EEP_HACK_FIELD_CHIPS]; /* read by the generator, never written */
    uint8_t check3[EEP_HACK_FIELD_CHIPS][EEP_HACK_FIELD_CHIPS]; /* hidden: an object replaces the ground */
    uint8_t mnt[EEP_HACK_FIELD_CHIPS][EEP_HACK_FIELD_CHIPS];    /* part of a hill */
    size_t object_count, scenery_count, cover_count;
    eep_hack_object objects[EEP_HACK_MAX_OBJECTS]; /* entrance, lake, key and sub objects, as placed */
    eep_hack_object scenery[EEP_HACK_MAX_SCENERY]; /* base objects and trees, by their corner chip */
    eep_hack_cover covers[EEP_HACK_FIELD_CHIPS * EEP_HACK_FIELD_CHIPS];
    eep_f32 start[2];
    eep_hack_rng rng;
} eep_hack_field;

/* WORLD::Init: the RNG after the weather has been set up. Its count does not depend on the seed. */
EEP_API eep_hack_rng eep_hack_init_field(uint32_t seed, int32_t type, int32_t weather,
                                         const eep_hack_observer *observer);

/* The field of an area. An area of field type 4 has none: its input is refused as invalid. */
EEP_API eep_hack_field_input eep_hack_area_field(const eep_hack_tables *tables, const eep_hack_area *area);

/* Runs both functions. */
EEP_API eep_hack_status eep_hack_generate_field(const eep_hack_tables *tables,
                                                const eep_hack_field_input *input, eep_fpu_model model,
                                                const eep_hack_observer *observer, eep_hack_field *field);

/* The height of the ground at a point from 0 up to 48,000 on each axis: -500 over a hidden chip, and -1 where
 * the game's ray misses the ground or the point is off the field. */
EEP_API eep_f32 eep_hack_ground_height(const eep_hack_field *field, eep_fpu_model model, eep_f32 x,
                                       eep_f32 y);

/* ---- Dungeons: DUNGEON::Generate and DUNGEON::MakeRealMap ---- */

typedef struct {
    uint32_t seed;
    int32_t type, levels, rooms, server, volume;
    int32_t word_a; /* the id of the address's first keyword */
    int32_t field_type, index;
} eep_hack_dungeon_input;

typedef struct {
    uint8_t door[EEP_HACK_MAP_CELLS][EEP_HACK_MAP_CELLS]; /* on a doorway, its side's bit */
    uint8_t next[EEP_HACK_MAP_CELLS][EEP_HACK_MAP_CELLS]; /* on a doorway, the room behind it */
    uint8_t room[EEP_HACK_MAP_CELLS][EEP_HACK_MAP_CELLS]; /* or EEP_HACK_NO_ROOM */
} eep_hack_map;

/* All zero, with the model "", when the slot is unused or no table row fits the room. */
typedef struct {
    int32_t row, variant, size, minimap_size, minimap_code;
    eep_f32 rotation, x, y;
    const char *model;
} eep_hack_room;

typedef struct {
    eep_hack_map map;
    eep_hack_room rooms[EEP_HACK_MAX_ROOMS];
    int32_t room_count;
    int32_t up, down; /* the rooms with the stairs, or EEP_HACK_NO_ROOM */
    eep_f32 up_facing, down_facing;
} eep_hack_floor;

typedef struct {
    uint8_t floor, room, kind;
} eep_hack_gimmick;

/* About 200 KB. Floors from `floor_count` on are not written. */
typedef struct {
    size_t floor_count, gimmick_count;
    eep_hack_floor floors[EEP_HACK_MAX_FLOORS];
    eep_hack_gimmick gimmicks[EEP_HACK_MAX_GIMMICKS];
    struct {
        int32_t flag, floor, room, lake_flag;
    } statue;
    int32_t last_floor_rooms;
    eep_hack_rng rng;
} eep_hack_dungeon;

/* About 290 KB. Floors from `floor_count` on are not written. */
typedef struct {
    size_t floor_count;
    eep_hack_map floors[EEP_HACK_MAX_STORY_FLOORS];
} eep_hack_story_maps;

/* Dungeon `index` (0, or 1 on field type 4) of the area that `address` gave. */
EEP_API eep_hack_dungeon_input eep_hack_area_dungeon(const eep_hack_area_input *address,
                                                     const eep_hack_area *area, int32_t index);

/* Takes no float model: a dungeon's floats are whole numbers or copies, the same under all three. */
EEP_API eep_hack_status eep_hack_generate_dungeon(const eep_hack_tables *tables,
                                                  const eep_hack_dungeon_input *input,
                                                  const eep_hack_observer *observer,
                                                  eep_hack_dungeon *dungeon);

/* Draws the maps of a story area's hand-made dungeon. No RNG is used. As in the game, cell (x, y) is number
 * 80x + y, so a room that crosses the north or south edge goes on in the neighbouring column. A room with a
 * cell outside 0 to 6399 is invalid. */
EEP_API eep_hack_status eep_hack_generate_story(const eep_hack_tables *tables, int32_t event, int32_t index,
                                                eep_hack_story_maps *maps);

#endif
