/* A dungeon, in Infection's layout or the later one. Both index their arrays alike: [floor][room]. */
#ifndef STANDIN_DUNGEON_H
#define STANDIN_DUNGEON_H

#include "engine.h"
#include "maths.h"
#include "world_man.h"

enum {
    MAP_SIZE = 80,
    ROOMS = 15,
    NO_ROOM = 15,
    DUNGEON_TYPES = 10,
    GIMMICK_SLOTS = 750,
    FREE_SLOT = 0xff, /* as a gimmick's kind */
    MOST_FLOORS = LATER_FORM ? 15 : 10,
};

/* A side's bit is 1 << side, and its opposite is side ^ 1. */
typedef enum {
    NORTH,
    SOUTH,
    WEST,
    EAST,
    SIDES,
} Side;

enum {
    ALL_SIDES = 0x0f,
    UP_STAIRS = 0x10,
    DOWN_STAIRS = 0x20,
};

enum {
    SMALL,
    MEDIUM,
    LARGE,
    NO_PLAN = -1,
};

typedef struct {
    uint8_t door, next, room;
} Cell;

typedef struct {
    Cell cells[MAP_SIZE][MAP_SIZE];
} Map;

/* A room while its floor grows. */
typedef struct {
    int x, y, width, number;
    uint8_t size;
    uint8_t exits;
    bool live;
    signed char plans[SIDES];
} Foot;
AT(Foot, size, 0x10);

typedef struct {
    const char *const *models;
    int count;
    uint8_t mask;
    float rotation;
} RoomInfo;

typedef struct {
    const RoomInfo *rows;
    int count;
} RoomTable;

typedef struct {
    int8_t row, variant;
    uint8_t size;
    const RoomInfo *table;
} Choice;

typedef struct {
    uint8_t size, code, visited;
} Minimap;

typedef struct {
    int floor, number, x, y, type, size;
    int unused0[3];
    int doors;
    int unused1[4];
    int next[SIDES];
    int unused2;
} StoryRoom;
_Static_assert(sizeof(StoryRoom) == 76, "a story room");

typedef struct {
    Vector position, rotation;
    uint8_t floor, room, kind;
} Gimmick;
AT(Gimmick, floor, 0x20);
_Static_assert(sizeof(Gimmick) == 0x30, "a gimmick slot");

typedef struct {
    int index;
    int floor;
    Stream *stream;
    int gimmick_count;
    int type;
    int unused0;
    int target;
    int unused1[5];
    int statue_flag, statue_floor, statue_room;
    int unused2[2];
    int lake_flag;
    int unused3;
    int wants_gimmicks;
    uint8_t unused4[0x3d4];
    Gimmick *gimmicks;
    int unused5[2];
#if LATER_FORM
    int floor_count;
    Map *maps;
    Anm *anms[MOST_FLOORS][ROOMS];
    Choice (*choices)[ROOMS];
    Minimap (*minimaps)[ROOMS];
    StoryRoom *story_rooms;
    uint8_t (*small_maps)[256][256];
    float (*rotations)[ROOMS];
    Vector (*positions)[ROOMS];
    uint8_t unused6[0xe4];
    int up_room[MOST_FLOORS], down_room[MOST_FLOORS];
    Vector (*stairs)[2];
    uint8_t unused7[0x3ac];
#else
    Map maps[MOST_FLOORS];
    Anm *anms[MOST_FLOORS][ROOMS];
    float rotations[MOST_FLOORS][ROOMS];
    Vector positions[MOST_FLOORS][ROOMS];
    Choice choices[MOST_FLOORS][ROOMS];
    uint8_t unused6[0xa0];
    Vector stairs[2][MOST_FLOORS];
    Minimap minimaps[MOST_FLOORS][ROOMS];
    StoryRoom story_rooms[MOST_FLOORS * ROOMS];
    uint8_t small_maps[MOST_FLOORS][256][256];
    uint8_t unused7[0x1c];
    int up_room[MOST_FLOORS], down_room[MOST_FLOORS];
    uint8_t unused8[0x388];
#endif
} Dungeon;
AT(Dungeon, type, 0x10);
AT(Dungeon, target, 0x18);
AT(Dungeon, statue_flag, 0x30);
AT(Dungeon, lake_flag, 0x44);
AT(Dungeon, wants_gimmicks, 0x4c);
AT(Dungeon, gimmicks, 0x424);
AT(Dungeon, maps, LATER_FORM ? 0x434 : 0x430);
AT(Dungeon, anms, LATER_FORM ? 0x438 : 0x2f230);
AT(Dungeon, rotations, LATER_FORM ? 0x7cc : 0x2f488);
AT(Dungeon, positions, LATER_FORM ? 0x7d0 : 0x2f6e0);
AT(Dungeon, choices, LATER_FORM ? 0x7bc : 0x30040);
AT(Dungeon, minimaps, LATER_FORM ? 0x7c0 : 0x306d0);
AT(Dungeon, stairs, LATER_FORM ? 0x930 : 0x30590);
AT(Dungeon, story_rooms, LATER_FORM ? 0x7c4 : 0x30894);
AT(Dungeon, up_room, LATER_FORM ? 0x8b8 : 0xd3538);
AT(Dungeon, down_room, LATER_FORM ? 0x8f4 : 0xd3560);
_Static_assert(sizeof(Dungeon) == (LATER_FORM ? 0xce0 : 0xd3910), "DUNGEON");

#if LATER_FORM
#define FLOOR_COUNT(dungeon) ((dungeon)->floor_count)
#define STAIRS(dungeon, down) ((dungeon)->stairs[(dungeon)->floor][down])
#else
#define FLOOR_COUNT(dungeon) MOST_FLOORS
#define STAIRS(dungeon, down) ((dungeon)->stairs[down][(dungeon)->floor])
#endif

/* The disc has no symbol for either: like the game's, they can be learned only by running the code.
 * A type's tables are those for small, medium and large rooms, then the second one for large rooms. */
extern const RoomTable roomTables[DUNGEON_TYPES][4];
extern const char *const statueModels[DUNGEON_TYPES];

void Dungeon_Generate(Dungeon *dungeon) NAMED("Generate__7DUNGEONFv");
void Dungeon_MakeRealMap(Dungeon *dungeon) NAMED("MakeRealMap__7DUNGEONFv");
void Dungeon_MakeFloor(Dungeon *dungeon, int floor) NAMED("MakeFloor__7DUNGEONFi");
void Dungeon_MakeRoom(Dungeon *dungeon, int floor, const Foot *room, const RoomInfo *table, int rows)
    NAMED("MakeRoom__7DUNGEONFiP4FOOTP9ROOM_INFOi");
void Dungeon_SetAllGim(Dungeon *dungeon, int floor, int room) NAMED("SetAllGim__7DUNGEONFii");
void Dungeon_SetRoom(Dungeon *dungeon, int floor, int room) NAMED("SetRoom__7DUNGEONFii");
void Dungeon_DeleteRoom(Dungeon *dungeon, int floor, int room) NAMED("DeleteRoom__7DUNGEONFii");

/* Plans the exits of a room that has just been placed. */
void Foot_Construct(Foot *room, Side to_parent, bool last_floor) NAMED("__ct__4FOOTFib");
int ChooseRoomSize(void) NAMED("ChooseRoomSize__Fv");

void Map_Clear(Map *map) NAMED("Clear__3MAPFv");
bool Map_Fits(const Map *map, const Foot *room) NAMED("Fits__3MAPFP4FOOT");
void Map_Paint(Map *map, const Foot *room) NAMED("Paint__3MAPFP4FOOT");
void Map_Mark(Map *map, const Foot *room, Side side) NAMED("Mark__3MAPFP4FOOTi");
void Map_Link(Map *map, const Foot *room, Side side, int neighbour) NAMED("Link__3MAPFP4FOOTii");
/* Returns the bits of the room's connected sides, and links each to its neighbour. */
int Map_Connect(Map *map, const Foot *room) NAMED("Connect__3MAPFP4FOOT");

INLINE int room_width(int size)
{
    return 4 << size;
}

INLINE int count_sides(int mask)
{
    return (mask & 1) + (mask >> 1 & 1) + (mask >> 2 & 1) + (mask >> 3 & 1);
}

INLINE bool is_lake(const Dungeon *dungeon)
{
    return dungeon->type >= 8;
}

INLINE bool is_last_floor(int floor)
{
    return floor == worldman->levels - 1;
}

/* The first two servers of the first volume have more large rooms, and plainer ones. */
INLINE bool on_early_server(void)
{
    return volumeNum == 1 && game->server < 2;
}

#endif
