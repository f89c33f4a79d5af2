/* What a run is of, and which stored run a resumed command means. */
#ifndef EEP_RUN_IDENTITY_H
#define EEP_RUN_IDENTITY_H

#include "reports/run.h"
#include "run/plan.h"

/* `is` points into the plan's rig and into this. */
typedef struct {
    eep_run_identity is;
    char symbols_hash[65], selection_hash[65];
    eep_buffer port_id, adjustments;
} eep_identity;

/* Leaves `sides` and `selection`, which are the user's words, to the caller. `port_id` may be NULL. Free the
 * identity even on failure. */
bool eep_identity_make(const eep_plan *plan, const char *port_id, eep_identity *identity, eep_error *err);
void eep_identity_free(eep_identity *identity);

/* Sets *id to the run that --resume goes on with, or to 0 if there is none yet. Fails, naming the change, if
 * the run that seems meant had another disc, port, float model or list of cases. */
bool eep_identity_find(eep_store *store, const eep_run_identity *is, int64_t *id, eep_error *err);

#endif
