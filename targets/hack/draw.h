/* Pictures of .hack snapshots, for the `draw` and `mark` of its kinds. */
#ifndef EEP_TARGETS_HACK_DRAW_H
#define EEP_TARGETS_HACK_DRAW_H

#include <eeparity/target.h>

void eep_hack_draw_field(const eep_case *params, const eep_snapshot *snapshot, eep_picture *picture);
void eep_hack_mark_field(const eep_snapshot *original, const eep_snapshot *port, eep_picture *picture);

/* For generated and story dungeons alike. */
void eep_hack_draw_dungeon(const eep_case *params, const eep_snapshot *snapshot, eep_picture *picture);
void eep_hack_mark_dungeon(const eep_snapshot *original, const eep_snapshot *port, eep_picture *picture);

#endif
