/* Which stored run a resumed command means, and whether its port is still the one that began it. */
#ifndef EEP_RUN_RESUME_H
#define EEP_RUN_RESUME_H

#include "run/identity.h"

/* Sets *id to the run to go on with, or to 0 for a new one; *note then says why, if there was a run that
 * seemed meant. It may also hold a doubt about the run that goes on. Fails, naming the change, if that run is
 * unfinished and `restart` is not set. */
bool eep_resume_find(const eep_sides *sides, eep_store *store, const eep_identity *identity, bool restart,
                     int64_t *id, eep_buffer *note, eep_error *err);

/* Returns false, with the message for a run whose port gave `before` and now gives `now`. */
bool eep_resume_other_version(const eep_run *run, const char *before, const char *now, eep_error *err);

#endif
