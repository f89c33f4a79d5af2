/* Where and why a port and the original diverge, on one case. docs/bisect.md describes what it can show. */
#ifndef EEP_BISECT_BISECT_H
#define EEP_BISECT_BISECT_H

#include "bisect/experiment.h"
#include "diff/align_logs.h"

typedef enum {
    EEP_CAUSE_NONE,
    EEP_CAUSE_UNKNOWN,
    EEP_CAUSE_MISSING_DRAW,
    EEP_CAUSE_EXTRA_DRAW,
    EEP_CAUSE_CHANGED_DRAW,
    EEP_CAUSE_REORDERED_DRAWS,
    EEP_CAUSE_MISSING_STAGE,
    EEP_CAUSE_REWOUND_RNG,
    EEP_CAUSE_WRONG_STATE,
    EEP_CAUSE_FLOAT_ROUNDING,
    EEP_CAUSE_TRANSPOSED,
    EEP_CAUSE_SHIFTED,
    EEP_CAUSE_CHANGED_INSTRUCTION,
    EEP_CAUSE_MISSING_CALL,
    EEP_CAUSE_LEFT_OVER,
} eep_cause;

/* Its fixed phrase; NULL for none. */
const char *eep_cause_name(eep_cause cause);

typedef struct {
    eep_cause cause;
    char function[EEP_TRACE_NAME_LIMIT + 1]; /* the one to look at, or "" */
    char explanation[2048];
} eep_diagnosis;

/* One instruction of the original, as it ran. */
typedef struct {
    uint32_t pc; /* 0 for none */
    char function[EEP_TRACE_NAME_LIMIT + 1];
    char text[128];
    char operands[256];
} eep_instruction;

/* How the original came by one value. */
typedef struct {
    char element[128]; /* "heights[12][40]"; "" if no instruction is known to have written any that differs */
    size_t draws;      /* that it had made by then */
    eep_instruction store;
    char stack[1024];
    char author[EEP_TRACE_NAME_LIMIT + 1]; /* the store's function, or for memset and the like their caller */
    eep_instruction computed;              /* for a float, the arithmetic whose result was copied there */
} eep_writer;

/* An instruction of the original, at one of the times that it runs. */
typedef struct {
    uint32_t pc;     /* 0 for none */
    uint64_t moment; /* how many instructions of the case come before it */
    bool is_found;   /* until then, the moment is that at which the sides have diverged */
} eep_place;

typedef struct eep_bisection {
    eep_result result; /* as `check` has it */
    bool original_traced, port_traced;
    eep_rnglog original_log, port_log;
    eep_log_diff draws; /* `first` is EEP_NOWHERE unless both are traced */
    eep_writer writer;
    eep_diagnosis diagnosis;
    struct eep_bisection *shrunk; /* the first look at a smaller case, or NULL */
    eep_experiment experiment;    /* on that, if there is one */
    eep_place place;              /* to debug */
    eep_rng_place rng;
    eep_buffer notes; /* one a line */
} eep_bisection;

/* Fills a zeroed bisection, which must then stay where it is until it is freed. */
void eep_bisect(eep_worker *worker, const eep_resolved_case *resolved, const eep_bisect_options *options,
                eep_bisection *out);
void eep_bisection_free(eep_bisection *bisection);

/* `context` draws are shown on either side of the first that differs. `options` are those that give another
 * command the same original, each after a space. */
void eep_bisection_print(const eep_bisection *bisection, const eep_sides *sides, const char *options,
                         size_t context, eep_buffer *out);
json_t *eep_bisection_json(const eep_bisection *bisection, const eep_sides *sides, const char *options,
                           size_t context);

#endif
