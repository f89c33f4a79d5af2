/* What a look at one case can tell, without experiments. */
#ifndef EEP_BISECT_DIAGNOSE_H
#define EEP_BISECT_DIAGNOSE_H

#include "bisect/bisect.h"
#include "run/timeline.h"

/* Fills a zeroed bisection with all but `shrunk` and `experiment` (look.c). worker->port gets the answer. */
void eep_look_at_case(eep_worker *worker, const eep_resolved_case *resolved, eep_bisection *out);

/* Sets the cause and its explanation, and returns true. */
bool eep_diagnose(eep_diagnosis *diagnosis, eep_cause cause, const char *format, ...) EEP_PRINTF(3);

/* `function` may be NULL. */
void eep_blame(eep_diagnosis *diagnosis, const char *function);

/* Draws (draws.c) */

/* From draw `at`, so many of each side's differ. Then they agree to the end. */
typedef struct {
    size_t at, original, port;
} eep_draw_gap;

/* For logs that differ from draw `at`. `same_values` if only single numbers, such as the RNG's, differ. With
 * an unknown cause, the gap is empty. */
eep_draw_gap eep_diagnose_draws(const eep_rnglog *a, const eep_rnglog *b, size_t at, bool same_values,
                                eep_diagnosis *diagnosis);

/* For a port whose RNG is in another state after draw `at`, though the bounds agree. */
void eep_diagnose_state(const eep_rnglog *original, const eep_trace *port, size_t at,
                        eep_diagnosis *diagnosis);

/* Values (shapes.c) */

/* Whether the port's field is the original's, transposed or shifted. */
bool eep_diagnose_shape(const eep_field_def *defs, const char *field, const eep_snapshot *original,
                        const eep_snapshot *port, eep_diagnosis *diagnosis);

/* Writers (writers.c) */

/* Runs the original once more, to see the store that it makes to an element at `moment`. */
void eep_describe_writer(eep_observer *observer, const eep_resolved_case *resolved, const eep_field *field,
                         size_t index, uint64_t moment, eep_writer *out);

/* Runs the original once more, to find the moment of a place (place.c). */
void eep_find_place(eep_worker *worker, const eep_resolved_case *resolved, eep_place *place);

/* Floats' origins (origins.c): follows each float from the arithmetic that made it, through plain copies. */

typedef struct eep_origins eep_origins;

/* Traces the machine until it is destroyed. */
eep_origins *eep_origins_create(eep_machine *m);
void eep_origins_destroy(eep_origins *origins);

/* The pc of the instruction that computed the word at `address`, or 0. */
uint32_t eep_origin_of(const eep_origins *origins, uint32_t address);

#endif
