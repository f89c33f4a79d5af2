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
        uint32_t pc;       /* in that */
        uint64_t moment;
    } * places;
    size_t capacity;
    bool finished; /* it ended well, and all its draws are here */
} eep_recording;

/* Has a machine of its own, so that its hooks slow no other run. NULL if that cannot be made. */
eep_observer *eep_observer_create(const eep_sides *sides, const eep_kind *kind, eep_error *err);
void eep_observer_destroy(eep_observer *observer);
eep_machine *eep_observer_machine(const eep_observer *observer);

/* Makes it record the RNG's state after each draw, even where that slows it. */
void eep_observer_add_states(eep_observer *observer);

/* Why the observer sees no draws, or NULL if it does. */
const char *eep_observer_blindness(const eep_observer *observer);

/* Addresses; 0 for what the target does not name. */
typedef struct {
    uint32_t state, state_size, counter, function;
    unsigned bound_register;
} eep_rng_place;
eep_rng_place eep_observer_rng(const eep_observer *observer);

/* From now on, a run fails at a draw that is not as in `expected`, if it is among the first `count`. */
void eep_observer_expect(eep_observer *observer, const eep_trace *expected, size_t count);

/* Whether the RNG keeps its state or its count at this address. */
bool eep_observer_is_rng(const eep_observer *observer, uint32_t address);

eep_recording eep_observer_run(eep_observer *observer, const eep_resolved_case *resolved, eep_snapshot *out);
void eep_recording_free(eep_recording *recording);

/* The draws that the original makes to resolve a case, for the caller to destroy. */
eep_trace *eep_observer_resolve(eep_observer *observer, const char *text);

/* During a run: the draws so far, and the moment, which is the count of instructions so far. */
size_t eep_observer_draws(const eep_observer *observer);
uint64_t eep_observer_moment(const eep_observer *observer);

const char *eep_observer_site(const eep_observer *observer, uint32_t site);

/* Appends "f+0x10 <= g+0x2c", the innermost frame first. */
void eep_stack_text(const eep_program *program, const uint32_t *pcs, size_t count, eep_buffer *out);

/* The readable name of the function at `pc`, or else its address. */
void eep_function_name(const eep_program *program, uint32_t pc, char name[EEP_TRACE_NAME_LIMIT + 1]);

#endif
