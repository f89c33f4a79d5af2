/* What the original's code can do, learnt from running the case with other random numbers too. A port that
 * does at some point what the original does elsewhere has taken another branch. Only a port that does what
 * the original never does is shown to draw wrongly. */
#ifndef EEP_BISECT_HABITS_H
#define EEP_BISECT_HABITS_H

#include "bisect/observer.h"

enum {
    EEP_HABIT_RUNS = 7
};

typedef struct {
    eep_recording runs[EEP_HABIT_RUNS]; /* the first is the case's own, and is borrowed */
    size_t site_count;
    struct eep_site_bounds *bounds;
} eep_habits;

eep_habits eep_habits_learn(eep_observer *observer, const eep_recording *own);
void eep_habits_free(eep_habits *habits);

/* Whether the call at this site ever has this bound. */
bool eep_habits_site_draws(const eep_habits *habits, uint32_t site, uint64_t bound);

/* Whether its bounds depend on the numbers drawn before. */
bool eep_habits_site_varies(const eep_habits *habits, uint32_t site);

/* What follows some draw of the original's. */
typedef struct {
    bool ends;            /* nothing does */
    uint32_t site;        /* otherwise */
    const char *function; /* valid as long as the habits */
    size_t times;
} eep_sequel;

/* Everything that ever follows a draw like the one before `index` in the case's own run. The caller frees it.
 */
eep_sequel *eep_habits_sequels(const eep_habits *habits, size_t index, size_t *count);

#endif
