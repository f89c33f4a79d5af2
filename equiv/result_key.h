/* Hashes of all that a result depends on, by which a later run finds it again. */
#ifndef EEP_EQUIV_RESULT_KEY_H
#define EEP_EQUIV_RESULT_KEY_H

#include "equiv/equiv.h"

/* Of what the program loads, its overlays included. */
void eep_original_hash(const eep_program *original, char hex[65]);

/* What all the functions of a run share: the original and its symbols, the options, and eeparity itself. */
void eep_run_key(const eep_program *original, const eep_equiv_options *options, char hex[65]);

void eep_result_key(const char *run_key, const eep_pair *pair, const eep_hints *hints, char hex[65]);

#endif
