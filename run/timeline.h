/* What the original did first of all that the port did otherwise: a draw, or the writing of a value. */
#ifndef EEP_RUN_TIMELINE_H
#define EEP_RUN_TIMELINE_H

#include "diff/align_logs.h"
#include "run/observer.h"

typedef struct {
    eep_recording recording; /* for the caller to free */
    bool traced;             /* both sides' draws are known */
    size_t resolving_draws;  /* those that were taken off the front of the port's trace */
    size_t draw;             /* the first that differs, or EEP_NOWHERE */
    uint64_t
        draw_moment; /* by which the sides have certainly diverged; UINT64_MAX if there is no such draw */
    bool draws_first;

    size_t difference; /* the earliest field, by its place in the list */
    size_t element;    /* its earliest element, or EEP_NOWHERE */
    uint64_t moment;   /* when that had its value */
    uint64_t stored;   /* the moment of the store that gave it that value; 0 if no instruction did */
} eep_timeline;

/* Runs the original once more, and watches it. `trace` is the port's. If the case had to be resolved, the
 * draws with which the port may have done that are taken off it. */
eep_timeline eep_timeline_of(eep_observer *observer, const eep_resolved_case *resolved,
                             const eep_snapshot *original, const eep_snapshot *port,
                             const eep_differences *differences, eep_trace *trace);

/* How many of a's first draws agree with b's after the first `skipped`. */
size_t eep_draws_agreeing(const eep_trace *a, const eep_trace *b, size_t skipped);

/* The function that the original was in when the draws diverged; NULL if it made none. */
const char *eep_timeline_function(const eep_timeline *timeline);

/* What differs first, for the caller to free: a field's name, or "draws in FUNCTION". */
char *eep_timeline_name(const eep_timeline *timeline, const eep_differences *differences);

#endif
