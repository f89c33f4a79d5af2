/* The engine that the generators call and the harness stubs. On the disc each of these functions traps
 * (main/engine.S); the benchmark supplies working ones. */
#ifndef STANDIN_ENGINE_H
#define STANDIN_ENGINE_H

#include "libc.h"

typedef struct Stream Stream;
typedef struct Chunk Chunk;

/* A node of a scene: a bone, a light, or a dummy that marks a place in a room. */
typedef struct {
    Matrix world;
    Vector position;
    uint8_t unused[0x40];
} Coord;
_Static_assert(sizeof(Coord) == 0x90, "the harness allocates these");

typedef struct {
    Coord root;
    int users;
    Chunk *chunk;
} Anm;
AT(Anm, chunk, 0x94);

typedef struct {
    Coord *coord;
    uint16_t type;
} SearchEntry;

typedef struct {
    SearchEntry *entries;
    uint16_t count;
} SearchResult;

/* Both are 64 KB of zeros under the harness. */
typedef struct {
    int frame;
    uint8_t environment[0x100];
} System;

typedef struct {
    Vector ambient;
    uint8_t lights[0x100];
} Renderer;

extern System *ccSys;
extern Renderer *cc3d;

void *operator_new(size_t size) NAMED("__nw__FUi");
void *operator_new_array(size_t size) NAMED("__nwa__FUi");
void operator_delete(void *block) NAMED("__dl__FPv");
void operator_delete_array(void *block) NAMED("__dla__FPv");

Stream *Stream_Find(const char *name) NAMED("GetCCSAdrs__8ccStreamFPCc");
Chunk *Stream_GetChunk(Stream *stream, const char *name, int flags) NAMED("GetChunkAdrsF__8ccStreamFPCci");

Anm *Anm_Construct(void *memory) NAMED("__ct__5ccAnmFv");
void Anm_Set(Anm *anm, Chunk *chunk, uint32_t frame) NAMED("SetAnm__5ccAnmFP10ccAnmChunkUi");
void Anm_Advance(Anm *anm, uint32_t frames) NAMED("_AnimateForward__5ccAnmFUi");
void Anm_SetFog(Anm *anm, int on) NAMED("SetFogSw__5ccAnmFi");
Coord *Anm_Find(Anm *anm, const char *name, bool deep) NAMED("GetSubstAdrsF__5ccAnmFPCcb");
/* Appends to the result every node whose name fits the pattern. */
void Anm_Search(Anm *anm, const char *pattern, SearchResult *result)
    NAMED("GetSubstAdrs__5ccAnmFPCcP19ccSubstSearchResult");

void Coord_Place(Coord *coord, const Vector *position, const Vector *rotation)
    NAMED("SetMatrix_PosRotZYX__7ccCoordFPfPf");
void Coord_Update(Coord *coord) NAMED("_SetLWMatrix__7ccCoordFv");

void Clump_Init(void *clump, Chunk *chunk) NAMED("Init__7ccClumpFP12ccClumpChunk");
void Effect_Init(void *effect, Chunk *chunk, int flags) NAMED("Init__5ccEffFP10ccEffChunki");
void Environment_SetAmbient(void *environment, const Vector *colour) NAMED("SetAmbient__9ccDrawEnvFPf");
void Lights_Add(void *lights, Coord *light) NAMED("AddGrp__10ccLightGrpFP7ccLight");

void sceVu0UnitMatrix(Matrix *matrix);
void sceVu0TransMatrix(Matrix *moved, const Matrix *matrix, const Vector *offset);
void sceVu0ApplyMatrix(Vector *result, const Matrix *matrix, const Vector *vector);
Double double_angle(Double y, Double x) NAMED("atan2");
float float_angle(float y, float x) NAMED("atan2f");

#endif
