/* The trial of one input: both sides run on it, and again until a difference is explained away or stands. */
#ifndef EEP_EQUIV_TRIAL_H
#define EEP_EQUIV_TRIAL_H

#include "equiv/compare.h"

typedef enum {
    EEP_FINDING_NONE, /* the original gives the input no meaning */
    EEP_FINDING_SAME,
    EEP_FINDING_DIFFERENCE,
    /* The rest are doubts. */
    EEP_FINDING_UNRUNNABLE,    /* the calls differ, and the callees cannot be run on this input */
    EEP_FINDING_IDLE_ARGUMENT, /* an argument differs, but running the callee shows nothing of that */
    EEP_FINDING_POSSIBLE_V0,   /* a register differs that may be no result */
    EEP_FINDING_POSSIBLE_F0,
    EEP_FINDING_WEAK, /* something else of unknown meaning differs */
    EEP_FINDING_COUNT,
} eep_finding;

typedef struct eep_trial eep_trial;

/* Is called with each difference that decides a round, while the outcomes are still those that have it. */
typedef void eep_witness(const eep_trial *t, const eep_behaviour_difference *difference, unsigned round,
                         void *data);

struct eep_trial {
    eep_side sides[2];
    eep_comparer comparer;
    eep_outcome outcomes[2], others[2]; /* the second pair with other rubbish */
    eep_conditions conditions;
    uint64_t budget;   /* of the original */
    unsigned patience; /* how many times as long the candidate may take */
    bool is_searching; /* callees that explain a difference are then run from there on */
    eep_witness *witness;
    void *witness_data;

    /* Of the last trial: */
    eep_behaviour_difference difference; /* its first */
    uint32_t callee;                     /* the first that was run to explain that, or 0 */
    bool callees_ran;
    uint64_t steps; /* of all trials */
};

/* Tries the search's current input. */
eep_finding eep_try_input(eep_trial *t);

/* replay.c */

/* What the search concluded from many inputs, which one alone cannot show. */
enum {
    EEP_CONCLUDED_RESULT = 1,     /* the possible result is one */
    EEP_CONCLUDED_UNRUNNABLE = 2, /* the callee can never be run */
    EEP_RUN_FROM_STATE = 4,       /* no conclusion, but it is kept with them */
};

/* Adds the current input as one word. With `is_brief`, values that a replay would choose anyway are left out.
 */
void eep_write_input(const eep_trial *t, unsigned conclusions, bool is_brief, eep_buffer *out);

/* Reads such a word into new inputs. Returns false if it is none. */
bool eep_read_input(eep_trial *t, const char *word, unsigned *conclusions);

/* explain.c */

/* Adds one line, with no ending. */
void eep_explain_difference(const eep_trial *t, const eep_behaviour_difference *d, eep_buffer *out);

/* These add whole lines. */
void eep_explain_instructions(const eep_trial *t, const eep_behaviour_difference *d, eep_buffer *out);
void eep_explain_input(const eep_trial *t, eep_buffer *out);
void eep_explain_unreached(const eep_side *s, const uint8_t *reached, eep_buffer *out);

#endif
