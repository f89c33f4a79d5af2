/* The world manager, which turns three keywords into an area, and the tables that it reads. */
#ifndef STANDIN_WORLD_MAN_H
#define STANDIN_WORLD_MAN_H

#include "game.h"

enum {
    FIELD_TYPES = 11,
    LAKE_FIELD_TYPE = 4,
    TIME_KEYWORD = 131,
    UNSET = 255,
};

typedef enum {
    FIELD_TYPE,
    DUNGEON_SIZE,
    WEATHER,
    GROUND,
    OBJECT,
    AREA_LEVEL,
    ENEMY_OFFSET,
    ITEM_OFFSET,
    CIRCLE_OFFSET,
    ATTRIBUTES,
} Attribute;

typedef struct {
    const char *text;
    int id;
    int priority;
    int attributes[ATTRIBUTES];
} Keyword;
_Static_assert(sizeof(Keyword) == 0x30, "a row of word_a1");

typedef struct {
    const Keyword *rows;
    int count;
} KeywordGroup;

typedef struct {
    int code;
    const char *texts[3];
    int server, circle, enemy, item, model, flag, field_type, weather, dungeons;
    int unused0;
    int protect;
    int unused1[6];
} StoryArea;
_Static_assert(sizeof(StoryArea) == 0x54, "a row of eventAreaInfo");

typedef struct {
    int levels, rooms;
} DungeonSize;

typedef struct {
    int unused0;
    int left_by_init;
    int outdoors;
    int weather;
    int field_type;
    int unused1[8];
    int dungeon_types[4];
    uint32_t field_seed;
    uint32_t dungeon_seeds[3];
    float start[3];
    uint8_t unused2[0xc0];
    int event;
    int unused3[4];
    int time_symbol;
    int levels;
    int rooms;
    int unused4[3];
    int ids[3];
    Keyword *area;
} WorldMan;
AT(WorldMan, outdoors, 0x08);
AT(WorldMan, field_type, 0x10);
AT(WorldMan, dungeon_types, 0x34);
AT(WorldMan, field_seed, 0x44);
AT(WorldMan, event, 0x120);
AT(WorldMan, time_symbol, 0x134);
AT(WorldMan, ids, 0x14c);
AT(WorldMan, area, 0x158);

extern WorldMan *worldman;

extern const KeywordGroup wordGroups[3][4];
extern const StoryArea eventAreaInfo[];
extern const int eventAreaInfoNum;
/* The later form's copies of the rows of events 71 and 47. The disc has no symbol for them. */
extern const StoryArea substituteAreas[2];

void WorldMan_SimGenerateCode(WorldMan *man, int first, int second, int third)
    NAMED("SimGenerateCode__9WORLD_MANFiii");
void WorldMan_SetDungeonTypeFromField(WorldMan *man) NAMED("SetDungeonTypeFromField__9WORLD_MANFv");
void WorldMan_SetStartPos(WorldMan *man, const Vector *start) NAMED("SetStartPos__9WORLD_MANFPf");
void WorldMan_SetLightDirection(WorldMan *man, void *light)
    NAMED("SetLightDirection__9WORLD_MANFP14ccDistantLight");

/* The story area with this code, or NULL. Code 0 means none, though a row has it. */
const StoryArea *GetEventAreaInfo(int code) NAMED("GetEventAreaInfo__Fi");

#endif
