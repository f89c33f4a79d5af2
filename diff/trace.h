/* The inside of a trace, for the code that makes and reads one. */
#ifndef EEP_DIFF_TRACE_H
#define EEP_DIFF_TRACE_H

#include <eeparity/trace.h>

#include "base/names.h"

enum {
    EEP_TRACE_LIMIT = 1 << 22,          /* draws; a side that is stuck in a loop makes them without end */
    EEP_TRACE_FUNCTION_LIMIT = 1 << 16, /* different names; any more are recorded as no name */
    EEP_TRACE_NAME_LIMIT = 255,         /* bytes of one name; the rest is cut off */
};

typedef struct {
    uint64_t bound; /* 0 for a draw with no bound */
    uint64_t state;
    uint32_t function; /* its number in `functions` plus 1, or 0 for none */
    bool has_state;
} eep_draw;

struct eep_trace {
    eep_draw *draws;
    size_t count, capacity;
    eep_names functions;
    bool given;      /* the side reports its draws, so a count of 0 means that it made none */
    bool overflowed; /* draws past EEP_TRACE_LIMIT were dropped */
};

eep_trace *eep_trace_create(void);

/* Accepts NULL. */
void eep_trace_destroy(eep_trace *trace);

/* The function that made draw `index`, or NULL. Valid until the next draw is recorded. */
const char *eep_trace_function(const eep_trace *trace, size_t index);

#endif
