#include "diff/trace.h"

#include <string.h>

#include "base/memory.h"

eep_trace *eep_trace_create(void)
{
    return eep_alloc(1, sizeof(eep_trace));
}

void eep_trace_destroy(eep_trace *trace)
{
    if (trace) {
        eep_names_free(&trace->functions);
        free(trace->draws);
        free(trace);
    }
}

const char *eep_trace_function(const eep_trace *trace, size_t index)
{
    uint32_t function = trace->draws[index].function;
    return function ? eep_names_at(&trace->functions, function - 1) : NULL;
}

static uint32_t function_number(eep_trace *trace, const char *function)
{
    if (!function || !*function) {
        return 0;
    }
    char name[EEP_TRACE_NAME_LIMIT + 1];
    size_t length = strnlen(function, EEP_TRACE_NAME_LIMIT);
    memcpy(name, function, length);
    name[length] = '\0';
    size_t number = trace->functions.count < EEP_TRACE_FUNCTION_LIMIT
                        ? eep_names_add(&trace->functions, name)
                        : eep_names_find(&trace->functions, name);
    return number == EEP_NO_NAME ? 0 : (uint32_t)number + 1;
}

void eep_trace_draw(eep_trace *trace, uint64_t bound, const char *function)
{
    if (!trace) {
        return;
    }
    trace->given = true;
    if (trace->count == EEP_TRACE_LIMIT) {
        trace->overflowed = true;
        return;
    }
    trace->draws = eep_grow(trace->draws, &trace->capacity, trace->count + 1, sizeof *trace->draws);
    trace->draws[trace->count++] = (eep_draw){.bound = bound, .function = function_number(trace, function)};
}

void eep_trace_state(eep_trace *trace, uint64_t state)
{
    if (trace && trace->count > 0 && !trace->overflowed) {
        trace->draws[trace->count - 1].state = state;
        trace->draws[trace->count - 1].has_state = true;
    }
}
