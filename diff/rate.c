#include "diff/rate.h"

#include <eeparity/target.h>

#include <math.h>

static const double MILLION = 1e6;

/* A correct port misses one rate by chance in fewer than one run in a million: a nightly job with dozens of
 * rates stays quiet for decades. */
static const double FALSE_ALARM = 1e-6;

/* A game's RNG gives related draws from evenly spaced seeds, which is what a sweep or a shard runs. So the
 * margin is as wide as if the trials came in identical groups of this size. */
static const double GROUP = 2;

void eep_tally_add(eep_tally *tally, bool hit, double probability)
{
    double p = probability > 0 ? fmin(probability, 1) : 0;
    tally->trials++;
    tally->hits += hit;
    tally->expected += llround(p * MILLION);
    tally->variance += llround(p * (1 - p) * MILLION);
}

/* The margin is that of Bernstein's inequality, which unlike the normal approximation holds for few trials,
 * for rare events and for trials of unequal probability. It also covers the tally's rounding. */
eep_rate_estimate eep_tally_estimate(const struct eep_tally *tally)
{
    double trials = (double)tally->trials;
    double variance = (double)tally->variance / MILLION;
    double level = GROUP * log(2 / FALSE_ALARM);
    double margin = (level / 3 + sqrt(level * level / 9 + 2 * level * variance)) / trials + 0.5 / MILLION;
    eep_rate_estimate estimate = {.observed = (double)tally->hits / trials,
                                  .expected = (double)tally->expected / MILLION / trials};
    estimate.low = fmax(estimate.observed - margin, 0);
    estimate.high = fmin(estimate.observed + margin, 1);
    estimate.missed = estimate.expected < estimate.low || estimate.expected > estimate.high;
    return estimate;
}
