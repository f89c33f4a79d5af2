/* Looks for the edits under which the original gives the port's whole result. */
#ifndef EEP_BISECT_EXPERIMENT_H
#define EEP_BISECT_EXPERIMENT_H

#include "bisect/edits.h"

typedef struct {
    double seconds; /* for all but the first look at the case; 0 for no more than that */
    unsigned processes;
    bool shrink, ignores_draws;
    void (*progress)(void *data, uint64_t tried, double seconds); /* may be NULL */
    void *data;
} eep_bisect_options;

enum {
    EEP_MOST_FITS = 16
};

typedef struct {
    uint64_t tried;
    bool ran_out; /* of time */
    /* Those that give the port's result, spoil no case that passes, and explain the most that fail; the
     * likeliest first. */
    eep_edit_set fits[EEP_MOST_FITS];
    size_t fit_count, fits_found;
    size_t passing, failing, explained; /* cases, with the one being explained */
    bool is_shown;                      /* otherwise the fits may be accidents */
    /* Instructions to look at, or 0: */
    uint32_t lead; /* an edit of it takes the original most of the way to the port's result */
    uint32_t last; /* it ran just before the first difference */
} eep_experiment;

/* Explains the mismatch of `resolved`. If `asked` is another case, the edits must explain that too. */
eep_experiment eep_run_experiment(eep_worker *worker, const eep_resolved_case *resolved,
                                  const eep_resolved_case *asked, const eep_bisect_options *options,
                                  double start);

#endif
