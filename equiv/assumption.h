/* Reads "a0->0x10=0..7". */
#ifndef EEP_EQUIV_ASSUMPTION_H
#define EEP_EQUIV_ASSUMPTION_H

#include "base/buffer.h"
#include "equiv/hints.h"

/* Fills in the values of *assumption, and puts the path in *path as reports spell it. */
bool eep_assumption_parse(const char *text, const eep_program *program, eep_buffer *path,
                          eep_assumption *assumption, eep_error *err);

#endif
