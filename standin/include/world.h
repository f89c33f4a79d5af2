/* A field: its terrain (FIELD) and what stands on it (WORLD). */
#ifndef STANDIN_WORLD_H
#define STANDIN_WORLD_H

#include "engine.h"
#include "maths.h"
#include "world_man.h"

enum {
    CELLS = 80, /* along a side, each of 600 units */
    CHIPS = 40, /* along a side, each of 2 x 2 cells */
    ALL_CHIPS = CHIPS * CHIPS,
    LARGEST_HILL = 29,
};

#define CELL_SIZE 600.0f
#define CHIP_SIZE 1200.0f

/* A rectangle of chips. */
typedef struct {
    int x, y, width, height;
} Site;

/* One cell as it is drawn. Corner 2j + i is that of cell (x + i, y + j). */
typedef struct {
    Vector corners[4];
    Vector normals[2];
    Vector colour;
} Quad;

typedef struct {
    uint8_t unused0[0x20];
    Quad quads[CELLS][CELLS];
    uint8_t unused1[0x0c];
    float heights[CELLS][CELLS];
    uint8_t unused2[0x19004];
    /* `check` and `check2` are one array here because the start scan reads from one into the other. */
    uint8_t occupied[2 * ALL_CHIPS];
    uint8_t hidden[ALL_CHIPS];
    uint8_t hilly[ALL_CHIPS];
    uint8_t unused3[0x0c];
    int left_by_init;
} Field;
AT(Field, heights, 0xaf02c);
AT(Field, occupied, 0xce430);
AT(Field, hidden, 0xcf0b0);
AT(Field, hilly, 0xcf6f0);
_Static_assert(sizeof(Field) == 0xcfd40, "FIELD");

typedef enum {
    KIND_ENTRANCE = 0,
    KIND_KEY = 1,
    KIND_SUB = 2,
    KIND_BASE = 3,
    KIND_TREE = 4,
    KIND_LAKE = 7,
} ObjectKind;

typedef struct {
    int kind, row, cell_x, cell_y;
} Placement;

/* Something that the player can bump into (FOBJECT2). */
typedef struct {
    Placement placement;
    Anm *anm;
    uint8_t clump[0x2c];
    Vector position;
    Matrix matrix;
} Object;
AT(Object, position.z, 72);

typedef struct {
    Placement placement;
    uint8_t clump[0x20];
    Vector position;
} Scenery;
AT(Scenery, position.z, 56);

typedef struct {
    uint8_t unused[0x20];
} Cover;

typedef struct {
    Vector colour;
    int particles;
} Sky;

typedef struct {
    Stream *stream;
    int unused0[2];
    int left_by_init;
    int type;
    int weather;
    int object_count;
    uint8_t unused1[0x1e74];
    Scenery *scenery[ALL_CHIPS];
    Cover *covers[ALL_CHIPS];
    Object *objects[1024];
    Vector entrance;
    uint8_t unused2[0xa8];
    Sky *sky;
    uint8_t unused3[0x1c];
    Field *field;
    uint8_t unused4[0x74];
} World;
AT(World, type, 0x10);
AT(World, object_count, 0x18);
AT(World, scenery, 0x1e90);
AT(World, objects, 0x5090);
AT(World, sky, 0x6148);
AT(World, field, 0x6168);
_Static_assert(sizeof(World) == 0x61e0, "WORLD");

enum {
    LEVELS_GROUND = 2,
    LAKE_PIECE = 4,
    NEEDS_EVEN_GROUND = 8,
};

typedef struct {
    const char *animation, *clump;
    int unused0, width, height, unused1, flags;
} ObjectRow;

typedef struct {
    const ObjectRow *rows;
    int count;
} ObjectTable;

typedef struct {
    const char *const *names;
    int count;
} NameList;

extern const ObjectTable EnterObjTABLE[FIELD_TYPES], LakeObjTABLE[FIELD_TYPES], KeyObjTABLE[FIELD_TYPES],
    SubObjTABLE[FIELD_TYPES], BaseObjTABLE[FIELD_TYPES], TreeObjTABLE[FIELD_TYPES];
extern const NameList SmallMeshName[FIELD_TYPES];

/* The shape of one hill (FRACTAL2). */
typedef struct {
    float heights[LARGEST_HILL][LARGEST_HILL];
} Fractal;

void Field_MakeField(Field *field) NAMED("MakeField__5FIELDFv");
void Field_InitQuad(Field *field) NAMED("InitQuad__5FIELDFv");
/* Zeroes a rectangle of cells whose corner is that of chip (x, y), wrapping at the field's edge. */
void Field_Level(Field *field, int x, int y, int width, int height) NAMED("Level__5FIELDFiiii");
bool Field_IsUneven(const Field *field, const Site *site) NAMED("IsUneven__5FIELDFP4SITE");
void Field_CalcQuadVertexNormal(Field *field) NAMED("CalcQuadVertexNormal__5FIELDFv");
void Field_CalcVertexColor(Field *field, const Vector *ambient, Coord *light)
    NAMED("CalcVertexColor__5FIELDFPfP14ccDistantLight");

bool AnyChipSet(const uint8_t *grid, const Site *site) NAMED("AnyChipSet__FPUcP4SITE");
void SetChips(uint8_t *grid, const Site *site) NAMED("SetChips__FPUcP4SITE");

void Fractal_Generate(Fractal *fractal, int size) NAMED("Generate__8FRACTAL2Fi");

void World_Init(World *world) NAMED("Init__5WORLDFv");
void World_Generate(World *world) NAMED("Generate__5WORLDFv");
/* Returns whether the hill found a place. */
bool World_MakeHill(World *world, int size) NAMED("MakeHill__5WORLDFi");
void World_SetDungeonEnter(World *world) NAMED("SetDungeonEnter__5WORLDFv");
void World_SetLake(World *world) NAMED("SetLake__5WORLDFv");
void World_SetKeyObject(World *world, int count) NAMED("SetKeyObject__5WORLDFi");
void World_SetSubObject(World *world, int count) NAMED("SetSubObject__5WORLDFi");
void World_SetBaseObject(World *world, int count) NAMED("SetBaseObject__5WORLDFi");
void World_SetTreeObject(World *world, int count) NAMED("SetTreeObject__5WORLDFi");
void World_SetCover(World *world) NAMED("SetCover__5WORLDFv");
float World_GetHeight(const World *world, float x, float y) NAMED("GetHeight__5WORLDFff");

void Object_HitEnable(Object *object) NAMED("HitEnable__8FOBJECT2Fv");
void Cover_SetPosition(Cover *cover, int x, int y, int quadrant, Field *field, Stream *stream,
                       const char *mesh, float lift) NAMED("SetPosition__6FCOVERFiiiP5FIELDP8ccStreamPcf");

INLINE int next_cell(int cell)
{
    return cell + 1 == CELLS ? 0 : cell + 1;
}

INLINE Vector chip_middle(int x, int y)
{
    return (Vector){CELL_SIZE + mul(CHIP_SIZE, x), CELL_SIZE + mul(CHIP_SIZE, y), 0, 1};
}

INLINE Vector story_start(void)
{
    return chip_middle(20, 20);
}

#endif
