/* Call-site statistics: what the original can do, learnt by running the case with other random numbers.
 * A port that does at some point what the original does elsewhere has taken another branch. Only a port that
 * does what the original never does is shown to draw wrongly. */
#ifndef EEP_BISECT_SITE_STATS_H
#define EEP_BISECT_SITE_STATS_H

#include "run/observer.h"

enum {
    EEP_SITE_STATS_RUNS = 7
};

typedef struct {
    eep_recording runs[EEP_SITE_STATS_RUNS]; /* the first is the case's own, and is borrowed */
    size_t site_count;
    struct eep_site_bounds *bounds;
} eep_site_stats;

eep_site_stats eep_site_stats_learn(eep_observer *observer, const eep_recording *own);
void eep_site_stats_free(eep_site_stats *stats);

/* Whether the call at this site ever has this bound. */
bool eep_site_draws(const eep_site_stats *stats, uint32_t site, uint64_t bound);

/* Whether its bounds depend on the numbers drawn before. */
bool eep_site_varies(const eep_site_stats *stats, uint32_t site);

/* What follows some draw of the original's. */
typedef struct {
    bool ends;            /* nothing does */
    uint32_t site;        /* otherwise */
    const char *function; /* valid as long as the statistics */
    size_t times;
} eep_successor;

/* Everything that ever follows a draw like the one before `index` in the case's own run. The caller frees it.
 */
eep_successor *eep_site_successors(const eep_site_stats *stats, size_t index, size_t *count);

#endif
