/* Traces the original, by watching its RNG's words in memory. */
#ifndef EEP_RUN_OBSERVER_H
#define EEP_RUN_OBSERVER_H

#include "diff/trace.h"
#include "run/worker.h"

/* One run of the original. Runs by the same observer number their functions and sites alike. */
typedef struct {
    eep_trace *trace;
    struct eep_draw_place {
        uint32_t site;     /* the whole call stack */
        uint32_t function; /* the nearest caller outside the RNG's function */
    } * places;
    size_t capacity;
    bool finished; /* it ended well, and all its draws are here */
} eep_recording;

typedef struct eep_observer eep_observer;

/* Has a machine of its own, as hooks cannot be taken off again. NULL if that cannot be made. */
eep_observer *eep_observer_create(const eep_sides *sides, const eep_resolved_case *resolved, eep_error *err);
void eep_observer_destroy(eep_observer *observer);
eep_machine *eep_observer_machine(const eep_observer *observer);

/* Why the observer sees no draws, or NULL if it does. */
const char *eep_observer_blindness(const eep_observer *observer);

/* Whether the RNG keeps its state or its count at this address. */
bool eep_observer_is_rng(const eep_observer *observer, uint32_t address);

/* Runs the case. A `nudge` other than 0 is added to the RNG's state as the guest starts, which shows what the
 * same code does with other numbers; such a run is abandoned once it has made `most` draws. */
eep_recording eep_observer_run(eep_observer *observer, uint32_t nudge, size_t most);
void eep_recording_free(eep_recording *recording);

/* During a run: the draws so far. */
size_t eep_observer_draws(const eep_observer *observer);

size_t eep_observer_site_count(const eep_observer *observer);
const char *eep_observer_site(const eep_observer *observer, uint32_t site);

/* Appends "f+0x10 <= g+0x2c", the innermost frame first. */
void eep_stack_text(const eep_program *program, const uint32_t *pcs, size_t count, eep_buffer *out);

/* The readable name of the function at `pc`, or else its address. */
void eep_function_name(const eep_program *program, uint32_t pc, char name[EEP_TRACE_NAME_LIMIT + 1]);

#endif
