/* Collects what a sweep's machines have run of the original. It is not for two threads at once.
 *
 * It covers the functions that ran, and those that they can reach by direct calls without passing a stub, so
 * a function that was never entered shows as 0%. */
#ifndef EEP_RUN_COVERAGE_H
#define EEP_RUN_COVERAGE_H

#include "reports/store.h"
#include "run/sides.h"

typedef struct eep_coverage eep_coverage;

/* The sides must outlive it. Destroying accepts NULL. */
eep_coverage *eep_coverage_create(const eep_sides *sides);
void eep_coverage_destroy(eep_coverage *coverage);

/* Adds all that a machine has seen since eep_machine_cover. */
void eep_coverage_gather(eep_coverage *coverage, eep_machine *m);

/* Adds it to what the run already has, within the caller's transaction. The disassembly is the game's code,
 * so it goes into a database only on request. */
void eep_coverage_store(const eep_coverage *coverage, eep_store *store, int64_t run, bool disassembly);

#endif
