/* Small changes to the original's code, of the sort that a slip in a port amounts to. */
#ifndef EEP_BISECT_EDITS_H
#define EEP_BISECT_EDITS_H

#include "run/observer.h"

typedef enum {
    EEP_EDIT_WORD,    /* the instruction `with` runs in its place */
    EEP_EDIT_OPERAND, /* it reads `slot` with the change `with` */
    EEP_EDIT_RESULT,  /* it writes `slot` with the change `with` */
    EEP_EDIT_FLOOR,   /* a division is signed, and rounds down */
    /* The float model is `with`: */
    EEP_EDIT_MODEL,          /* from `pc` to `end` */
    EEP_EDIT_MODEL_OF_CALLS, /* there, and in whatever that calls */
    EEP_EDIT_MODEL_OF_ALL,
    /* Of a call to `end`, or of every one if `pc` is the same: */
    EEP_EDIT_SKIP,     /* it is not made, and gives `with` */
    EEP_EDIT_SWAP,     /* the arguments in the registers `slot` and `with` change places */
    EEP_EDIT_RETURNED, /* it returns `slot` with the change `with` */
    EEP_EDIT_REWIND,   /* the RNG is put back afterwards; with 1, its count of draws too */
    /* Of a call to the RNG's function. A bound `with` of 0 is that call's own. */
    EEP_EDIT_BOUND,
    EEP_EDIT_DRAW_BEFORE,
    EEP_EDIT_DRAW_AFTER,
    EEP_EDIT_DRAW_LATE, /* the next draw, whose bound is `with`, is made first */
} eep_edit_kind;

typedef enum {
    EEP_PLUS_ONE,
    EEP_MINUS_ONE,
    EEP_ZERO,
    EEP_ONE,
    EEP_NEGATED,
    EEP_ABSOLUTE,
    EEP_NOT_NEGATIVE,
    EEP_DOUBLED,
    EEP_HALVED,
    EEP_AS_S8, /* these four for integers */
    EEP_AS_U8,
    EEP_AS_S16,
    EEP_AS_U16,
    EEP_ROUNDED, /* and these for floats */
    EEP_ROUNDED_DOWN,
    EEP_ROUNDED_UP,
    EEP_TRUNCATED,
} eep_change;

/* How far-fetched an edit is. Lighter ones are tried and listed first. */
enum {
    EEP_LIKELY = 1,
    EEP_POSSIBLE = 3,
    EEP_FAR_FETCHED = 9,
};

typedef struct {
    eep_edit_kind kind;
    uint32_t pc, word, end, with;
    uint8_t slot;
    uint8_t weight;
    uint8_t only_if; /* a register, which must hold `equals`; 0 for always */
    int32_t equals;
} eep_edit;

typedef struct {
    eep_edit *items;
    size_t count, capacity;
} eep_edits;

/* Listing (edit_list.c) */

/* What the mismatch itself suggests. */
typedef struct {
    int64_t value_gap, bound_gap; /* the port's less the original's, where they first differ; or 0 */
    uint32_t port_bound;
    eep_fpu_model model;
    eep_rng_place rng;
} eep_clues;

void eep_edits_add(eep_edits *list, eep_edit edit);

/* Adds the edits of the instruction at `pc` that hold at every visit. */
void eep_list_instruction_edits(eep_machine *m, uint32_t pc, const eep_clues *clues, eep_edits *out);

/* Adds the edits of the call that `call` gives the pc, word and end of. `next_bound` is that of the draw
 * that came after it. */
void eep_list_call_edits(eep_edit call, bool draws, uint32_t next_bound, const eep_clues *clues,
                         eep_edits *out);

/* The branch that always or never goes where the conditional branch `word` may. */
uint32_t eep_forced_branch(uint32_t word, bool taken);

/* Whether the instruction's result depends on the float model. */
bool eep_rounds(uint32_t word);

/* Making (edit_apply.c) */

enum {
    EEP_MOST_EDITS = 3 /* at a time */
};

typedef struct {
    eep_edit edits[EEP_MOST_EDITS];
    size_t count;
} eep_edit_set;

typedef struct eep_edited eep_edited;

/* Until it is undone, the machine runs with the edits. Its memory is not changed. */
eep_edited *eep_edits_make(eep_machine *m, const eep_edit_set *set, eep_rng_place rng);
void eep_edits_undo(eep_edited *edited);

/* Runs the instruction at the machine's pc as the edit has it. For kinds up to EEP_EDIT_MODEL. */
void eep_edit_perform(eep_machine *m, const eep_edit *edit);

/* Wording (edit_text.c) */

/* Appends what the edit does to its place: "were never taken". */
void eep_edit_predicate(const eep_edit *edit, const eep_program *program, eep_buffer *out);

/* Appends what completes "the port behaves as if". */
void eep_edits_phrase(const eep_edit_set *set, const eep_program *program, eep_rng_place rng,
                      eep_buffer *out);

#endif
