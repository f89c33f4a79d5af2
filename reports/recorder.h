/* Gathers a run's results, and writes them a batch at a time. However wrong a port is, the counts are exact
 * and the detail is bounded. */
#ifndef EEP_REPORTS_RECORDER_H
#define EEP_REPORTS_RECORDER_H

#include "reports/run.h"

enum {
    EEP_KEPT_FAILURES = 200, /* in each group, with their differences */
    EEP_KEPT_SAMPLES = 3,    /* of those, with their snapshots and picture */
    EEP_KEPT_GROUPS = 250,   /* after which new causes share one group for each kind and verdict */
};

typedef struct eep_recorder eep_recorder;

/* Goes on from what the run already holds. */
eep_recorder *eep_recorder_create(eep_store *store, const eep_run *run);
void eep_recorder_destroy(eep_recorder *recorder);

/* What has not been written yet. The recorder counts the cases; the caller adds the rest. */
eep_run_counts *eep_recorder_pending(eep_recorder *recorder);

/* Takes over what it keeps of the result, which the caller still frees. */
void eep_recorder_add(eep_recorder *recorder, eep_result *result);

/* Writes what is pending, within the caller's transaction. Fails the store if another process has written
 * to the run meanwhile. */
void eep_recorder_write(eep_recorder *recorder, const char *port_version);

#endif
