/* What the code of a function says about it without being run: its arguments, its result and its branches. */
#ifndef EEP_EQUIV_ROUTINE_H
#define EEP_EQUIV_ROUTINE_H

#include "base/index.h"
#include "equiv/candidate.h"
#include "equiv/effects.h"

/* What is known of one instruction. */
enum {
    EEP_WANT_TAKEN = 1, /* a direction that counts toward coverage */
    EEP_WANT_NOT_TAKEN = 2,
    EEP_WANT_ENTERED = 4, /* a case of a switch */
    EEP_WANTS = 7,
    EEP_UNUSED_HERE = 8,  /* the function never reads what it writes: that is for a callee or the caller */
    EEP_CALLS_AGAIN = 16, /* a call after which there is more to run */
};

typedef enum {
    EEP_ROUTINE_ORDINARY,
    EEP_ROUTINE_SMALL,      /* a short leaf, or memcpy and its kin: cheaper to run than to describe */
    EEP_ROUTINE_ARITHMETIC, /* the compiler's, and a function of its registers alone */
    EEP_ROUTINE_DOUBLES,    /* the same, taking doubles */
    EEP_ROUTINE_COMPARISON, /* the same, comparing two doubles */
} eep_routine_class;

typedef struct {
    const char *name; /* NULL if it has none */
    uint32_t address, size;
    uint32_t original; /* where the original has it, or 0 */
    eep_routine_class class;
    eep_register_set reads, may_read; /* arguments: the second has those too that it may only pass on */
    eep_register_set spoils;
    eep_register_set leaves; /* results that it computes and has no use for itself */
    eep_register_set lacks;  /* results that it leaves unset on some path */
    bool returns, is_unoptimized;
    uint8_t *marks;    /* for each instruction */
    uint32_t *callees; /* called by name, as addresses of this side */
    size_t callee_count;
    eep_register_set *results_used; /* for each callee, after that call */
} eep_routine;

/* The functions of one side. Set the first three, and leave the rest zero. */
typedef struct {
    eep_machine *machine;
    const eep_program *original;
    const eep_candidate *candidate; /* NULL on the original's side */
    eep_effects_cache effects;
    eep_index known;
    eep_routine **routines;
    size_t capacity;
    uint64_t *calls; /* every jal of the original, as its target and then its address; in order */
    size_t call_count, call_capacity;
} eep_code;

void eep_code_free(eep_code *code);

/* The function that starts at `address`, or NULL if there is no code. It lasts as long as `code`. */
const eep_routine *eep_routine_at(eep_code *code, uint32_t address);

/* The result registers that the original's callers read after calling `address`. Returns whether it has any
 * callers that could. */
bool eep_results_used_by_callers(eep_code *code, uint32_t address, eep_register_set *used);

#endif
