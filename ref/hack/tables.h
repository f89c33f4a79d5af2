/* The game's tables, copied out of its memory into the port's types. */
#ifndef EEP_REF_HACK_TABLES_H
#define EEP_REF_HACK_TABLES_H

#include "ref/hack/game.h"

enum {
    EEP_HACK_STORY_ROOM_SIZE = 76
};

/* Fills in all of game->tables but the dungeon types. `m` holds the game's program. */
void eep_hack_read_tables(eep_hack_game *game, eep_machine *m, eep_hack_problems *problems);

/* A room table, with the dummies of its models as `scene` has them. A bad one fails the machine. */
eep_hack_room_table eep_hack_read_room_table(eep_hack_pool *pool, eep_machine *m, uint32_t address,
                                             uint32_t count, const eep_hack_scene *scene);

/* A model of this name, which is copied. */
eep_hack_model eep_hack_model_named(eep_hack_pool *pool, const eep_hack_scene *scene, const char *name);

#endif
