#ifndef EEP_BASE_CLOCK_H
#define EEP_BASE_CLOCK_H

#include <time.h>

/* CLOCK_MONOTONIC or CLOCK_PROCESS_CPUTIME_ID, in seconds. */
static inline double eep_seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
