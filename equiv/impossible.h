/* Branch directions that no input can take, as when code tests again what it knows already. */
#ifndef EEP_EQUIV_IMPOSSIBLE_H
#define EEP_EQUIV_IMPOSSIBLE_H

#include "equiv/routine.h"

/* True only if every way to the function's instruction number `branch` rules the direction out. */
bool eep_is_impossible(eep_code *code, const eep_routine *r, uint32_t branch, bool taken);

#endif
