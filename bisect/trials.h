/* Runs the original under many edits, and compares each result with the port's. */
#ifndef EEP_BISECT_TRIALS_H
#define EEP_BISECT_TRIALS_H

#include "bisect/experiment.h"

enum {
    EEP_TELLING_CASES = 8 /* an edit that explains so many is no accident, whatever else is wrong */
};

/* A case, with the port's answer. */
typedef struct {
    eep_resolved_case resolved;
    eep_snapshot *port;
    eep_trace *trace; /* NULL if the draws are not compared */
    uint64_t cost;
    uint32_t number;      /* from 1 */
    bool fails, is_alike; /* the second: it first differs in the same thing as the case being explained */
} eep_witness;

/* How near a run came to the port's. */
typedef struct {
    size_t draws;     /* that agree; SIZE_MAX for all */
    size_t differing; /* elements; SIZE_MAX if the run did not end well */
} eep_nearness;

typedef struct {
    bool is_done;
    eep_nearness nearness; /* on the first witness */
    bool is_refuted;       /* it spoils a case that passes, or comes no nearer than an earlier edit */
    uint32_t explained;    /* failing cases on which it gives the port's whole result */
    uint32_t unexplained;  /* the number of one that is alike, on which it does not; or 0 */
} eep_trial;

typedef struct {
    eep_worker *worker;
    eep_observer *observer;
    eep_witness *witnesses; /* the first is the case being explained */
    size_t count;
    const eep_bisect_options *options;
    double start;
    uint64_t tried; /* so far */
} eep_lab;

bool eep_is_whole(eep_nearness nearness);
bool eep_is_nearer(eep_nearness a, eep_nearness b);

/* Runs one case under the edits. Gives up at a wrong draw among the first `firm`. */
eep_nearness eep_lab_run(const eep_lab *lab, const eep_witness *witness, const eep_edit_set *set,
                         size_t firm);

/* Tries `base` with each edit in turn, until `deadline` or until well past one that explains everything.
 * Returns a trial for each edit, which the caller frees. */
eep_trial *eep_lab_try(eep_lab *lab, const eep_edit_set *base, const eep_edits *edits, double deadline);

#endif
