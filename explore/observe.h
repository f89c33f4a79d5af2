/* The comparisons that R5900 instructions make, for the search. */
#ifndef EEP_EXPLORE_OBSERVE_H
#define EEP_EXPLORE_OBSERVE_H

#include <eeparity/machine.h>

#include "explore/search.h"

/* If the instruction that is about to run compares something, fills in the kind and operands and returns
 * true. `registers` gets the operands' registers, with floats from 32, and 0 for a constant. */
bool eep_read_comparison(const eep_machine *m, uint32_t word, eep_comparison *comparison,
                         unsigned registers[2]);

#endif
