/* The ways of explaining a mismatch, which bisect.c tries in turn. */
#ifndef EEP_BISECT_DIAGNOSE_H
#define EEP_BISECT_DIAGNOSE_H

#include "bisect/bisect.h"
#include "bisect/site_stats.h"

/* Sets the cause and its explanation, and returns true. */
bool eep_diagnose(eep_diagnosis *diagnosis, eep_cause cause, const char *format, ...) EEP_PRINTF(3);

/* `function` may be NULL. */
void eep_blame(eep_diagnosis *diagnosis, const char *function);

/* Draws (draws.c, edits.c, stages.c) */

/* How far the two sides' values agree. The more they do, the less the draws can have drifted. */
typedef enum {
    EEP_VALUES_DIFFER,
    EEP_ONLY_SCALARS_DIFFER,
    EEP_VALUES_AGREE,
} eep_agreement;

typedef struct {
    const eep_rnglog *a, *b; /* the original's draws and the port's */
    const eep_site_stats *stats;
    eep_agreement values;
    bool port_failed; /* so that its draws may stop anywhere */

    /* Filled in by eep_diagnose_draws */
    eep_callers callers;
    bool names_hold; /* the callers have not conflicted before `at` */
    size_t at;
} eep_divergence;

/* Turns the original's draws into the port's by skipping some of each, from draw `at`. */
typedef struct {
    eep_cause cause;
    size_t at, skip_a, skip_b;
    bool by_state;   /* the bounds agree there */
    size_t agreed;   /* draws after it */
    bool is_whole;   /* nothing else differs, to the end of both */
    bool in_a_run;   /* of draws that look the same, so the gap may lie earlier */
    bool may_follow; /* from values that already differed, which would then be the cause */
} eep_edit;

/* For logs that differ. */
eep_edit eep_diagnose_draws(eep_divergence *divergence, eep_diagnosis *diagnosis);

/* Whether the port's draw j could be the original's draw i, if that had come from other numbers. */
bool eep_could_be(const eep_divergence *divergence, size_t i, size_t j);

/* The edit after which the draws agree longest. Its cause is unknown if that does not single one out. */
eep_edit eep_best_edit(const eep_divergence *divergence);

/* The original's draws from `at` to `end`, which the port passes over. */
typedef struct {
    size_t at, end;
    bool is_stages; /* they are several, and of whole functions that have not run before */
    size_t absent;  /* the first draw of such a function that the port never runs, or EEP_NOWHERE */
    bool is_named;  /* the port's names, and not just its bounds, show where it has gone */
} eep_skip;

eep_skip eep_skip_of(const eep_divergence *divergence, size_t at, size_t end);

/* Looks for the later function to which the port has gone straight. */
eep_skip eep_find_skip(const eep_divergence *divergence);

/* If the port's draws, where they diverge, go through an earlier stretch again: how long before, else 0. */
size_t eep_find_repeat(const eep_divergence *divergence, size_t *start);

/* Values (shapes.c) */

/* Whether the port's field is the original's, transposed or shifted. */
bool eep_diagnose_shape(const eep_field_def *defs, const char *field, const eep_snapshot *original,
                        const eep_snapshot *port, eep_diagnosis *diagnosis);

bool eep_elements_differ(const eep_field *a, const eep_field *b, size_t index);

/* Whether a float element differs, by no more than rounding does. */
bool eep_elements_are_near(const eep_field *original, const eep_field *port, size_t index);

/* Writers (writers.c) */

typedef struct eep_writes eep_writes;

/* One element of a field of the original's; `field` is NULL for none. */
typedef struct {
    const eep_field *field;
    size_t index;
} eep_element;

/* Notes, in the observer's next run, which instruction last writes each element of the fields that differ.
 * Everything passed must outlive the result, and that must outlive the observer's last run. */
eep_writes *eep_writes_watch(eep_observer *observer, const eep_field_def *defs,
                             const eep_differences *differences, const eep_snapshot *original,
                             const eep_snapshot *port);
void eep_writes_stop(eep_writes *writes);
void eep_writes_destroy(eep_writes *writes);

/* The first element that differs and that an instruction wrote. With `filled`, the first that was written
 * later than another that differs, if there is one. */
eep_element eep_writes_first(const eep_writes *writes, bool filled);

/* The earliest-written element that the port can be shown to have had wrong before draw `before`. */
eep_element eep_writes_earliest(const eep_writes *writes, size_t before);

/* Runs the original once more, to see the element written. */
void eep_writes_describe(eep_writes *writes, eep_element element, eep_writer *out);

/* Floats' origins (origins.c): follows each float from the arithmetic that made it, through plain copies. */

typedef struct eep_origins eep_origins;

/* Traces the machine until it is destroyed. */
eep_origins *eep_origins_create(eep_machine *m);
void eep_origins_destroy(eep_origins *origins);

/* The pc of the instruction that computed the word at `address`, or 0. */
uint32_t eep_origin_of(const eep_origins *origins, uint32_t address);

#endif
