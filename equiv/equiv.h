/* Whether a recompiled function behaves as the original's does. */
#ifndef EEP_EQUIV_EQUIV_H
#define EEP_EQUIV_EQUIV_H

#include <stdatomic.h>

#include "base/buffer.h"
#include "emu/debugger/debugger.h"
#include "equiv/candidate.h"
#include "equiv/hints.h"

typedef enum {
    EEP_EQUIV_IDENTICAL,
    EEP_EQUIV_AGREES,
    EEP_EQUIV_DIFFERS,
    EEP_EQUIV_INCONCLUSIVE,
    EEP_EQUIV_ERROR,
} eep_equiv_verdict;

/* After a replay, one side runs again under the debugger. */
typedef struct {
    eep_debugger *debugger; /* NULL for none */
    bool of_candidate;
    uint64_t first_stop; /* after so many instructions; UINT64_MAX for where the difference arises */
} eep_equiv_debugging;

typedef struct {
    eep_fpu_model fpu;
    uint64_t seed;
    double min_coverage;        /* the share of each side's branch directions that `agrees` needs */
    unsigned effort;            /* times the usual length of the search; at least 1 */
    const char *input;          /* an earlier result's `input`, to run in place of a search; or NULL */
    const atomic_bool *abandon; /* once set, the result means nothing; may be NULL */
    eep_equiv_debugging debugging;
} eep_equiv_options;

typedef struct {
    eep_equiv_verdict verdict;
    eep_buffer reason;  /* one line: "a0->0x10: original 5, candidate 6" */
    eep_buffer details; /* lines: the shrunk input and each side's instruction, or the code not reached */
    eep_buffer input;   /* one word that replays the difference; empty if there is none */
    uint64_t runs;      /* the inputs on which both sides were compared */
    unsigned reached[2], directions[2]; /* branch directions of the original and of the candidate */
} eep_equiv_result;

/* One thread's machines for one candidate. */
typedef struct eep_equiv_worker eep_equiv_worker;

eep_equiv_worker *eep_equiv_worker_create(const eep_program *original, const eep_candidate *candidate,
                                          eep_error *err);
void eep_equiv_worker_destroy(eep_equiv_worker *worker);

/* The result depends only on the arguments, and not on what the worker did before. Free it afterwards. */
void eep_equiv_check(eep_equiv_worker *worker, const eep_pair *pair, const eep_hints *hints,
                     const eep_equiv_options *options, eep_equiv_result *result);
void eep_equiv_result_free(eep_equiv_result *result);

#endif
