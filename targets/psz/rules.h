/* The rules that each tree keeps. invariants.c names them and says which columns each needs. */
#ifndef EEP_TARGETS_PSZ_RULES_H
#define EEP_TARGETS_PSZ_RULES_H

#include "targets/psz/survey.h"

typedef bool psz_rule(const survey *s, eep_error *why);

psz_rule eep_psz_check_start, eep_psz_check_tree, eep_psz_check_goal, eep_psz_check_shapes,
    eep_psz_check_tiles, eep_psz_check_size;

psz_rule eep_psz_check_doors, eep_psz_check_budget, eep_psz_check_spacing, eep_psz_check_enemy_gates,
    eep_psz_check_key_cap, eep_psz_check_key_balance, eep_psz_check_key_distance, eep_psz_check_solvable;

psz_rule eep_psz_check_layouts, eep_psz_check_seeds, eep_psz_check_objects, eep_psz_check_traps,
    eep_psz_check_positions, eep_psz_check_waves;

/* Says what is wrong with a room, by its number in the snapshot, and returns false. */
bool eep_psz_blame(const survey *s, int room, eep_error *why, const char *format, ...) EEP_PRINTF(4);

static inline const char *side_name(int side)
{
    static const char *const names[SIDES] = {"north", "east", "south", "west"};
    return names[side];
}

#endif
