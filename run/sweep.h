/* Checks the batches of a plan in parallel, and stores what comes of them about once a second. */
#ifndef EEP_RUN_SWEEP_H
#define EEP_RUN_SWEEP_H

#include "reports/run.h"
#include "run/plan.h"

/* Of the whole run, with what it held before it was resumed; `seconds` and `batches_now` are of this sweep.
 */
typedef struct {
    int64_t batches, batches_done, batches_now, cases_now, cases, mismatched, errors;
    double seconds;
} eep_progress;

typedef struct {
    const eep_plan *plan;
    eep_store *store;
    const eep_run *run; /* as it is stored when the sweep begins */
    unsigned threads;
    bool coverage;           /* with the disassembly; the branches that were reached are always stored */
    uint64_t max_mismatches; /* in this sweep; 0 for no limit, as below */
    double time_limit;

    /* Both are called in the calling thread. `on_tick` returns false to stop the sweep. */
    void (*on_result)(const eep_result *result, void *data);
    bool (*on_tick)(const eep_progress *progress, void *data);
    void (*on_stop)(void *data); /* once all is stored, before the threads are waited for */
    void *data;

    /* Set by the sweep: a kind on whose every case an outside port faulted, or NULL. */
    const eep_kind *hopeless_kind;
} eep_sweep;

/* Stopping early is no failure. After a failure, what was stored before is whole, and can be resumed. */
bool eep_sweep_cases(eep_sweep *sweep, eep_error *err);

#endif
