/* A .hack disc, opened: its program, the addresses that the recipes use, and its tables. */
#ifndef EEP_REF_HACK_GAME_H
#define EEP_REF_HACK_GAME_H

#include <eeparity/hack.h>
#include <eeparity/target.h>

#include "ref/hack/pool.h"
#include "ref/hack/release.h"
#include "ref/hack/scene.h"

#define EEP_HACK_OVERLAY "DATA/GCMN.PRG"
#define EEP_HACK_ARCHIVE "DATA/DATA.BIN"

/* Loading goes on past a problem where it can, so that `doctor` can list them all. */
typedef struct {
    eep_findings *findings; /* is told of each, unless NULL */
    eep_error first;
    size_t count;
} eep_hack_problems;

/* Both return false. */
bool eep_hack_report(eep_hack_problems *problems, const eep_error *err);
bool eep_hack_problem(eep_hack_problems *problems, eep_status status, const char *format, ...) EEP_PRINTF(3);

/* How a missing symbol is reported. Returns NULL if it is. */
const eep_symbol *eep_hack_need(const eep_program *program, const char *name, eep_hack_problems *problems);

typedef struct {
    uint32_t seed, randcnt, volume_num, worldman, game, save_data, cc_sys, cc_3d;
    uint32_t sim_generate_code, set_dungeon_type, world_init, world_generate, set_start_pos;
    uint32_t dungeon_generate, make_real_map, make_room;
    uint32_t last_start_call; /* the jal in WORLD::Generate at which a field is complete */
} eep_hack_addresses;

typedef struct eep_hack_game {
    eep_hack_identity identity;
    char hash[65];
    uint64_t archive_size;
    eep_program *program;
    bool is_stripped; /* so its symbols are a file's */
    uint32_t own_gp;  /* as the executable gives it, before any symbol file */
    eep_hack_addresses at;
    eep_hack_tables tables;         /* its dungeon_types are empty until eep_hack_learn_rooms has run */
    const uint32_t *story_rooms_at; /* where the rooms of each of tables.story_dungeons lie */
    eep_hack_scene scenes[EEP_HACK_DUNGEON_TYPES];
    eep_hack_pool pool; /* owns what `tables` and `scenes` point to */
} eep_hack_game;

/* Fills in a zeroed *game from the disc at `path`, with the files `symbols`, which end with NULL.
 * Returns false if there was any problem. Release the game either way. */
bool eep_hack_game_load(eep_hack_game *game, const char *path, const char *const *symbols,
                        eep_hack_problems *problems);
void eep_hack_game_release(eep_hack_game *game);

/* Mutation, Outbreak and Quarantine share a layout and rules that Infection does not have. */
static inline bool eep_hack_is_later(const eep_hack_game *game)
{
    return game->tables.volume > 1;
}

#endif
