/* Checks the cases of one item of a plan, in a working thread. */
#ifndef EEP_RUN_BATCH_H
#define EEP_RUN_BATCH_H

#include "run/plan.h"

typedef struct {
    eep_result *results;
    size_t count;
    double port_faulted_at; /* when the port last faulted, by the monotonic clock; or 0 */
    eep_effort effort;
    eep_buffer versions; /* each that the port gave, unless it gave the same before; a NUL follows each */
    eep_error *failure;  /* set unless each of the item's cases has a verdict */
} eep_item;

typedef struct eep_item_checker eep_item_checker;

eep_item_checker *eep_item_checker_create(const eep_plan *plan);
void eep_item_checker_destroy(eep_item_checker *checker);
eep_worker *eep_item_checker_worker(const eep_item_checker *checker);

/* Gives up once *abandon is set. */
eep_item *eep_item_check(eep_item_checker *checker, uint64_t number, const _Atomic bool *abandon);
void eep_item_destroy(eep_item *item);

#endif
