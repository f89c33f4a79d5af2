/* Tests a rate: hits against what their probabilities promised. */
#ifndef EEP_DIFF_RATE_H
#define EEP_DIFF_RATE_H

#include "diff/result.h"

/* Shares of the trials. The rate is missed exactly when `expected` lies outside `low` to `high`. */
typedef struct {
    double observed, expected, low, high;
    bool missed;
} eep_rate_estimate;

/* The tally has at least one trial. */
eep_rate_estimate eep_tally_estimate(const struct eep_tally *tally);

#endif
