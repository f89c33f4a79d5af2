/* Control flow and the liveness of registers within one function. */
#ifndef EEP_EQUIV_FLOW_H
#define EEP_EQUIV_FLOW_H

#include "equiv/routine.h"

/* The function that a call leads to, or NULL if that is not known. */
typedef const eep_routine *eep_callee_finder(void *data, uint32_t address);

/* Fills in all that follows the class of `routine`, whose size is not 0. Returns whether it is a leaf. */
bool eep_analyze_flow(eep_code *code, eep_routine *routine, eep_callee_finder *find, void *data);

#endif
