/* Other cases that are like a failing one: smaller ones, and ones on which to test an explanation. */
#ifndef EEP_BISECT_VARIANTS_H
#define EEP_BISECT_VARIANTS_H

#include "run/worker.h"

/* Looks, until `deadline`, for a case that costs no more and has simpler values, and whose first difference
 * is the same. False if it finds none. */
bool eep_shrink(eep_worker *worker, const eep_resolved_case *resolved, double deadline,
                eep_resolved_case *out);

/* The `number`th of an endless series: by turns the case with one key changed, with about half of them, and
 * an unrelated one of its kind. False if that is no valid case. */
bool eep_neighbour(eep_worker *worker, const eep_resolved_case *resolved, uint64_t number,
                   eep_resolved_case *out);

#endif
