/* Answers of a port that depend on the cases that it had before. */
#ifndef EEP_RUN_LEFT_OVER_H
#define EEP_RUN_LEFT_OVER_H

#include "run/worker.h"

/* Whether two answers of a port are the same in all that is compared. */
bool eep_answers_agree(const eep_sides *sides, const eep_snapshot *a, const eep_snapshot *b);

/* Gives the port a case, and ignores its answer. */
bool eep_worker_feed_port(eep_worker *worker, const char *line, eep_error *err);

/* For a mismatch that an outside port has just had, with worker->port its answer: starts the port again, and
 * if it then answers otherwise makes that the result's cause. With `search`, it must also find the earlier
 * case, which takes more starts. */
bool eep_blame_left_over(eep_worker *worker, const eep_resolved_case *resolved, bool search,
                         eep_result *result);

#endif
