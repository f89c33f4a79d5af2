#ifndef EEP_BRIDGE_PARAMS_H
#define EEP_BRIDGE_PARAMS_H

#include "base/json.h"
#include "diff/resolved_case.h"

/* A case's params as the JSON object that a port gets, and back. */
json_t *eep_params_json(const eep_resolved_case *resolved);
bool eep_params_from_json(const eep_kind *kind, const json_t *object, eep_case *params, eep_error *err);

#endif
