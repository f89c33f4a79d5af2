/* Whether the outside port of a run that is being resumed is still the one that began it. */
#ifndef EEP_RUN_RESUME_H
#define EEP_RUN_RESUME_H

#include "reports/run.h"
#include "run/rig.h"

/* Runs a case that the run has stored, even if nothing is left to do. Fails if the port gives another
 * version, or no longer passes what it passed: it may have been edited, or not start at all. */
bool eep_resume_probe(const eep_rig *rig, eep_store *store, const eep_run *run, eep_error *err);

/* Returns false, with the message for a run whose port gave `before` and now gives `now`. */
bool eep_resume_other_version(const eep_run *run, const char *before, const char *now, eep_error *err);

#endif
