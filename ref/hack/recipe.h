/* How each generator of the original is set up, called and read back. The steps, offsets and stubs are those
 * with which Toyz/piney_apples runs the real discs; docs/discs.md lists where they depart.
 *
 * A machine is first given its stubs, then prepared, then checkpointed. Each eep_hack_run_ function expects
 * it freshly reset, and leaves any failure in it. */
#ifndef EEP_REF_HACK_RECIPE_H
#define EEP_REF_HACK_RECIPE_H

#include "ref/hack/game.h"

void eep_hack_prepare_area(const eep_hack_game *game, eep_machine *m);
void eep_hack_run_area(const eep_hack_game *game, eep_machine *m, const eep_hack_area_input *input,
                       eep_snapshot *out);
void eep_hack_run_types(const eep_hack_game *game, eep_machine *m, int32_t field_type, int32_t event,
                        bool crisis, eep_snapshot *out);

extern const eep_stub eep_hack_field_stubs[];
void eep_hack_prepare_field(const eep_hack_game *game, eep_machine *m);
void eep_hack_run_init(const eep_hack_game *game, eep_machine *m, int32_t type, int32_t weather,
                       eep_snapshot *out);
void eep_hack_run_field(const eep_hack_game *game, eep_machine *m, const eep_hack_field_input *input,
                        eep_snapshot *out);

extern const eep_stub eep_hack_dungeon_stubs[];
void eep_hack_prepare_dungeon(const eep_hack_game *game, eep_machine *m);
void eep_hack_run_dungeon(const eep_hack_game *game, eep_machine *m, const eep_hack_dungeon_input *input,
                          eep_snapshot *out);
/* `dungeon` is one of the game's tables.story_dungeons. */
void eep_hack_run_story(const eep_hack_game *game, eep_machine *m, const eep_hack_story_dungeon *dungeon,
                        eep_snapshot *out);

/* Fills in game->tables.dungeon_types by watching DUNGEON::Generate on a machine prepared for dungeons, which
 * is of no other use afterwards. Only the code knows which tables and which statue a type has. */
bool eep_hack_learn_rooms(eep_hack_game *game, eep_machine *m, eep_error *err);

#endif
