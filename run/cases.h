/* Lists of canonical cases: from a typed line, or from a batch of one of the target's sets. */
#ifndef EEP_RUN_CASES_H
#define EEP_RUN_CASES_H

#include "run/worker.h"

/* Begin one as {.sides = sides}, with `kinds` if only some are wanted. */
struct eep_cases {
    const eep_sides *sides;
    const char *const *kinds; /* names, then NULL; none means all */
    size_t offered;           /* how many were added, counting those that were not wanted */
    size_t count;
    eep_buffer texts; /* each followed by a NUL */
};

void eep_cases_clear(eep_cases *cases);
void eep_cases_free(eep_cases *cases);
bool eep_cases_want(const eep_cases *cases, const eep_kind *kind);

/* The first case for NULL, else the one after `text`; NULL at the end. */
const char *eep_cases_next(const eep_cases *cases, const char *text);

/* Adds a line that is a case, or the cases that the target makes of any other line. */
bool eep_cases_add_line(eep_cases *cases, eep_worker *worker, const char *line, eep_error *err);

/* How many batches a set has. For a target that lists none, it depends on the kinds that are wanted, and is
 * UINT64_MAX if they have too many cases to count. */
uint64_t eep_set_size(const eep_cases *cases, eep_set set);

bool eep_cases_add_batch(eep_cases *cases, eep_worker *worker, eep_set set, uint64_t batch, eep_error *err);

/* Adds the batch that --random picks as its `number`th. */
bool eep_cases_add_pick(eep_cases *cases, eep_worker *worker, uint64_t seed, uint64_t number, eep_error *err);

#endif
