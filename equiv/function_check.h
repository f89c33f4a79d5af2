/* The state of one function's check. */
#ifndef EEP_EQUIV_FUNCTION_CHECK_H
#define EEP_EQUIV_FUNCTION_CHECK_H

#include "equiv/equiv.h"
#include "equiv/trial.h"

/* Effort is counted in instructions and not in time, so that the same seed gives the same verdict. */
enum {
    USUAL_STEPS = 2000000,
    STEPS_WHILE_INCOMPLETE = 4 * USUAL_STEPS,
    RUNS_FOR_A_FUNCTION = 10000,
    RUNS_FOR_A_DIRECTION = 200,
    FEWEST_RUNS = 16,
    USUAL_BUDGET = 1500,
    LARGEST_BUDGET = 400000,
    REPLAY_BUDGET = 16 * LARGEST_BUDGET,
    SHRINKING_STEPS = 4 * USUAL_STEPS,
    PATIENCE = 30,
    MOST_PROOFS = 40,
};

struct eep_equiv_worker {
    eep_trial trial;
    eep_inputs inputs;
    uint32_t pool, pool_size;
};

typedef struct {
    eep_equiv_worker *worker;
    eep_trial *trial;
    const eep_hints *hints;
    const eep_equiv_options *options;
    eep_equiv_result *result;
    eep_result_registers results;
    eep_register_set likely_results; /* of the possible ones, those that the candidate alone shows */
    uint64_t agreeing_results;       /* the runs in which they were the same */
    uint8_t *reached[2];
    eep_buffer inputs[EEP_FINDING_COUNT]; /* the first of each finding */
    uint32_t unrunnable;                  /* the callee of that finding */
    bool unrunnable_is_weak;
    eep_index runnable;
    const char *state_trouble;     /* why the saved state's own run was of no use, if that matters */
    eep_behaviour_difference told; /* the one in the result, and the conditions of its run */
    eep_conditions told_conditions;
} eep_function_check;

/* equiv.c */
void eep_use_fpu(eep_function_check *c, eep_fpu_model model);

/* Forgets all inputs, and all that was learned of them. */
void eep_start_afresh(eep_function_check *c);

/* Counts the last trial, and the branch directions that it took. */
void eep_count_run(eep_function_check *c);

/* from_state.c */

/* If there is a saved state, tries its input and those near it. Their findings come before all others. */
void eep_try_saved_state(eep_function_check *c);

/* Adds to a reason whether the game can reach the last trial's input. */
void eep_explain_reach(const eep_trial *t, eep_buffer *out);

/* debugging.c: runs a side of the input that was just replayed. */
void eep_debug_replay(eep_function_check *c);

/* finding.c */

/* Starts afresh from an input's word. Returns false if it is none. */
bool eep_load_input(eep_function_check *c, const char *word, unsigned *conclusions);

/* Replaces the word with that of a plainer input which gives the same finding. */
void eep_shrink_input(eep_function_check *c, eep_buffer *word);

/* Runs the input from its word alone, as a user's replay does, and fills in the result from that. Returns
 * false if it shows nothing. */
bool eep_tell_finding(eep_function_check *c, const char *word);

#endif
