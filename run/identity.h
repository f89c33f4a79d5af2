/* What a run is of. */
#ifndef EEP_RUN_IDENTITY_H
#define EEP_RUN_IDENTITY_H

#include "reports/run.h"
#include "run/plan.h"

/* `is` points into the plan's sides and into this. */
typedef struct {
    eep_run_identity is;
    char symbols_hash[65], selection_hash[65];
    eep_buffer port_id, adjustments;
    bool hashed; /* the port's id or the adjustments have a hash of the port itself */
} eep_identity;

/* Leaves `sides` and `selection`, which are the user's words, to the caller. `port_id` may be NULL.
 * `database` is no part of a port, even if its command names it. Free the identity even on failure. */
bool eep_identity_make(const eep_plan *plan, const char *port_id, const char *database,
                       eep_identity *identity, eep_error *err);
void eep_identity_free(eep_identity *identity);

/* For a new run whose port has begun to work: a file that has changed by now is its output, such as a log. */
void eep_identity_forget_outputs(const eep_sides *sides, eep_store *store, const eep_run *run);

#endif
