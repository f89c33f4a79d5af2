/* The cases of --edges: what the target lists, what the keys suggest, and what a search finds. */
#ifndef EEP_RUN_EDGES_H
#define EEP_RUN_EDGES_H

#include "run/cases.h"

/* Adds only cases that the target accepts and on which the original, if there is one, soon gives a result. */
bool eep_cases_add_edges(eep_cases *cases, eep_worker *worker, uint64_t seed, eep_error *err);

#endif
