/* What the target does with a snapshot, whoever made it. Nothing behind this header includes the generator's
 * headers or calls it: a mistake there must not be able to hide itself here. */
#ifndef EEP_TARGETS_PSZ_CHECKER_H
#define EEP_TARGETS_PSZ_CHECKER_H

#include <eeparity/target.h>

/* Reads the sections once, for all the invariants and rates. */
void *eep_psz_study(const void *game, const eep_case *params, const eep_snapshot *snapshot);

/* A field's. A section's are the same without the first, which is about the sections between the trees. */
extern const eep_invariant eep_psz_invariants[];
extern const eep_rate eep_psz_rates[];

void eep_psz_draw(const eep_case *params, const eep_snapshot *snapshot, eep_picture *picture);

#endif
