/* A trace: the RNG draws of one side, in order, for `eeparity bisect`. */
#ifndef EEPARITY_TRACE_H
#define EEPARITY_TRACE_H

#include <eeparity/api.h>

typedef struct eep_trace eep_trace;

/* Records a draw. 0 is for a draw with no bound, which matches any; `function` may be NULL. Both functions
 * do nothing when `trace` is NULL, as it is whenever nobody is looking. */
EEP_API void eep_trace_draw(eep_trace *trace, uint64_t bound, const char *function);

/* Notes the RNG's state after the draw last recorded. */
EEP_API void eep_trace_state(eep_trace *trace, uint64_t state);

#endif
