/* One run of DUNGEON::Generate, for the code that reads it back and the code that learns from it. */
#ifndef EEP_REF_HACK_DUNGEON_H
#define EEP_REF_HACK_DUNGEON_H

#include "ref/hack/game.h"

/* Where a DUNGEON's arrays are. Infection has them inside it, the later volumes mostly behind pointers. */
typedef struct {
    uint32_t dungeon, gimmicks;
    uint32_t map, anms, rotations, positions, choices, minimap, story_rooms, up_rooms, down_rooms;
    uint32_t up_stairs, down_stairs, stairs_stride;
    uint32_t floors; /* that the arrays have room for */
} eep_hack_arrays;

/* Begin one zeroed. The stubs find it through the machine's user pointer. */
typedef struct {
    eep_hack_arrays at;
    uint32_t manager;
    const eep_hack_scene *scene;
    const struct eep_hack_chunk *chunks; /* the models that the game has asked for, newest first */
    eep_hack_pool pool;                  /* the caller frees it */
} eep_hack_dungeon_run;

/* False if the machine failed. */
bool eep_hack_call_dungeon(const eep_hack_game *game, eep_machine *m, const eep_hack_dungeon_input *input,
                           eep_hack_dungeon_run *run);

/* The model of the statue room, or NULL if the dungeon has none. Valid as long as the run's pool. */
const char *eep_hack_statue_model(const eep_hack_dungeon_run *run, eep_machine *m);

#endif
