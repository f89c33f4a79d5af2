/* The objects that the game's globals point to, which every recipe needs. */
#ifndef EEP_REF_HACK_SCRATCH_H
#define EEP_REF_HACK_SCRATCH_H

#include "ref/hack/game.h"

/* They lie in one block that is made before the checkpoint, so that a case pays only for what it writes.
 * Each has more room than Infection needs. */
typedef struct {
    uint32_t manager, game, keyword, save;
    uint32_t rest; /* the recipe's own objects */
} eep_hack_scratch;

enum {
    MANAGER_IN_FIELD = 0x08,
    MANAGER_WEATHER = 0x0c,
    MANAGER_FIELD_TYPE = 0x10,
    MANAGER_DUNGEON_TYPES = 0x34,
    MANAGER_FIELD_SEED = 0x44,
    MANAGER_DUNGEON_SEEDS = 0x48,
    MANAGER_EVENT = 0x120,
    MANAGER_TIME_SYMBOL = 0x134,
    MANAGER_LEVELS = 0x138,
    MANAGER_ROOMS = 0x13c,
    MANAGER_WORD_A = 0x14c,
    MANAGER_KEYWORD = 0x158,

    GAME_SERVER = 0x1c,
    GAME_EVENT = 0x24,
    GAME_DUNGEON_INDEX = 0x28,

    /* The row into which an area's three keywords are merged. */
    KEYWORD_ID = 0x04,
    KEYWORD_FIELD_TYPE = 0x0c,
    KEYWORD_DUNGEON_SIZE = 0x10,
    KEYWORD_WEATHER = 0x14,
    KEYWORD_GROUND = 0x18,
    KEYWORD_OBJECT = 0x1c,
    KEYWORD_AREA_LEVEL = 0x20,
    KEYWORD_ENEMY_OFFSET = 0x24,
    KEYWORD_ITEM_OFFSET = 0x28,
    KEYWORD_CIRCLE_OFFSET = 0x2c,
};

/* Makes them, zeroed, with `rest_size` more bytes, and points the globals to them. */
eep_hack_scratch eep_hack_scratch_make(const eep_hack_game *game, eep_machine *m, uint32_t rest_size);

/* Where they are in a machine that has just been reset. */
eep_hack_scratch eep_hack_scratch_find(const eep_hack_game *game, eep_machine *m);

void eep_hack_set_rng(const eep_hack_game *game, eep_machine *m, eep_hack_rng rng);
void eep_hack_capture_rng(const eep_hack_game *game, eep_machine *m, eep_snapshot *out);

/* Stubs that return a zeroed block in place of a piece of a scene, and of an object in one. */
eep_hook_action eep_hack_stub_chunk(eep_machine *m, void *data);
eep_hook_action eep_hack_stub_object(eep_machine *m, void *data);

enum {
    EEP_HACK_OBJECT_BLOCK = 0x90
};

static inline uint32_t eep_hack_argument(const eep_machine *m, unsigned index)
{
    return (uint32_t)eep_machine_reg(m, EEP_REG_A0 + index);
}

#endif
