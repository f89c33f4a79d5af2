/* Refuses a name in --only or --ignore that is no field's: misspelt, it would leave a field unchecked. */
#ifndef EEP_RUN_FIELD_NAMES_H
#define EEP_RUN_FIELD_NAMES_H

#include "run/cases.h"

/* Needs only the target. Passes every name if a kind declares no fields. */
bool eep_check_declared_names(const eep_sides *sides, eep_error *err);

/* For such a kind, runs cases until every name has been seen: first `texts`, which are cases that each end
 * with a NUL, and then a sample of the target's. */
bool eep_check_returned_names(eep_worker *worker, const char *texts, size_t size, eep_error *err);

#endif
