/* Two RNG logs side by side: where they diverge, where they meet again, and each function's calls. */
#ifndef EEP_DIFF_ALIGN_LOGS_H
#define EEP_DIFF_ALIGN_LOGS_H

#include "base/json.h"
#include "diff/align.h"
#include "diff/rnglog.h"

#define EEP_NOWHERE SIZE_MAX

/* Callers (align_callers.c). A port's names for functions may be missing or its own, so they never make two
 * calls differ. They only place a difference that the bounds show. */

typedef struct {
    const eep_rnglog *a, *b;
    uint32_t
        *namesake; /* for each of b's functions, and for none, the one of a's that is named alike, or 0 */
    bool *in_b;    /* for each of a's, whether it is a namesake */
} eep_callers;

/* Names are alike if they are equal, or else are equal but for class, case and underscores. */
eep_callers eep_callers_of(const eep_rnglog *a, const eep_rnglog *b);
void eep_callers_free(eep_callers *callers);

/* Whether both logs know both of these functions, and they are different ones. */
bool eep_callers_conflict(const eep_callers *callers, uint32_t a_function, uint32_t b_function);

/* The first call, not long before `divergence`, at which the callers conflict; else `divergence`. */
size_t eep_callers_diverge(const eep_callers *callers, size_t divergence);

/* A gap at `divergence` may as well lie earlier, among calls of equal bounds. Returns where the callers fit
 * it best. The gap skips that many calls of each log, of which one is 0. */
size_t eep_callers_place_gap(const eep_callers *callers, size_t divergence, size_t skip_a, size_t skip_b);

/* Comparing (align_logs.c) */

typedef struct {
    const char *name;
    size_t a, b, before;
} eep_function_calls;

typedef struct {
    const eep_rnglog *a, *b;
    const eep_rnglog *before; /* an earlier `b`, or NULL */
    eep_alignment alignment;
    size_t aligned;
    size_t first;       /* the first call that differs, or EEP_NOWHERE */
    bool states_differ; /* that call differs only in the state that it leaves */
    eep_stretch rejoin; /* where they are back in line; of no length if never */
    eep_names names;
    eep_function_calls *functions; /* the largest gap first */
    size_t function_count;
} eep_log_diff;

/* The first call at which the tokens differ or one log ends, or EEP_NOWHERE. */
size_t eep_logs_diverge(const eep_rnglog *a, const eep_rnglog *b);

/* The first call before `end` for which both logs have a state, and not the same; or EEP_NOWHERE. */
size_t eep_logs_states_part(const eep_rnglog *a, const eep_rnglog *b, size_t end);

/* The logs must outlive the result. `before` may be NULL. */
eep_log_diff eep_logs_compare(const eep_rnglog *a, const eep_rnglog *b, const eep_rnglog *before);

/* The same, for a caller who knows where they diverge, and where to look for their meeting: `skip_a` and
 * `skip_b` calls later. */
eep_log_diff eep_logs_compare_from(const eep_rnglog *a, const eep_rnglog *b, size_t first, size_t skip_a,
                                   size_t skip_b);
void eep_log_diff_free(eep_log_diff *diff);

/* Wording (align_print.c) */

typedef struct {
    const char *a, *b; /* what to call the sides: "original", "port" */
    const char *call;  /* and one entry: "draw" */
    size_t context;    /* calls shown on either side of the first that differs */
    size_t rows;       /* of the table */
    bool raw;          /* show the lines between calls too */
    bool places;       /* the logs are files, so lines and steps mean something */
} eep_log_wording;

/* Where the logs diverge, with context from both, and where they line up again. */
void eep_log_diff_print(const eep_log_diff *diff, const eep_log_wording *wording, eep_buffer *out);

/* The calls per function. A side whose name is NULL has no log. */
void eep_log_diff_print_table(const eep_log_diff *diff, const eep_log_wording *wording, eep_buffer *out);

/* Appends a sentence if one side makes many times the other's calls, in all or in one function. */
bool eep_log_diff_wrong_path(const eep_log_diff *diff, const eep_log_wording *wording, eep_buffer *out);

/* Sets "calls", "aligned", "back_in_line", "context", "wrong_path" and "functions". */
void eep_log_diff_json(const eep_log_diff *diff, const eep_log_wording *wording, json_t *object);

json_t *eep_index_json(size_t index);

#endif
