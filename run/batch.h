/* Checks the cases of one batch of a plan, in a working thread. */
#ifndef EEP_RUN_BATCH_H
#define EEP_RUN_BATCH_H

#include "run/plan.h"

typedef struct {
    eep_result *results;
    size_t count;
    double port_faulted_at; /* when the port last faulted, by the monotonic clock; or 0 */
    eep_effort effort;
    eep_buffer versions; /* each that the port gave, unless it gave the same before; a NUL follows each */
    eep_error *failure;  /* set unless each of the batch's cases has a verdict */
} eep_batch;

/* Gives up once *abandon is set. */
eep_batch *eep_batch_check(eep_worker *worker, const eep_plan *plan, uint64_t number,
                           const _Atomic bool *abandon);
void eep_batch_destroy(eep_batch *batch);

#endif
