/* An outside port: a process that gets one case at a time, and is started again after it fails. */
#ifndef EEP_BRIDGE_PROCESS_H
#define EEP_BRIDGE_PROCESS_H

#include "run/worker.h"

typedef struct eep_outside eep_outside;

/* Finds before a run what would fail its every case: a library that is missing or of another version. */
bool eep_outside_verify(const eep_rig *rig, eep_error *err);

/* The process starts with the first case. Destroying ends it and all that it started; NULL is accepted. */
eep_outside *eep_outside_create(const eep_rig *rig);
void eep_outside_destroy(eep_outside *port);

/* Fills the cleared `out`, and `trace` unless that is NULL. A crash, a time-out or a bad reply is EEP_FAULT.
 */
void eep_outside_run(eep_outside *port, const eep_job *job, eep_trace *trace, eep_snapshot *out);

/* Once *abandon is set, a case fails at once and does not wait for its reply. */
void eep_outside_heed(eep_outside *port, const _Atomic bool *abandon);

const char *eep_outside_errors(const eep_outside *port);
const char *eep_outside_version(const eep_outside *port);

#endif
