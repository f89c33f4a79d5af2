/* Works on numbered items in several threads, and hands the results to the calling thread in order. So what
 * comes of a run does not depend on the number of threads, and what is done is always a prefix. */
#ifndef EEP_BASE_PARALLEL_H
#define EEP_BASE_PARALLEL_H

#include <eeparity/error.h>

typedef struct {
    uint64_t first, end;
    unsigned threads;
    size_t window; /* at most this many results wait, which bounds memory */
    void *data;

    /* In a working thread. `begin` returns that thread's own state, and `work` a result that is not NULL. */
    void *(*begin)(void *data);
    void *(*work)(void *data, void *state, uint64_t item);
    void (*finish)(void *data, void *state);

    /* In the calling thread; false stops the work. `tick`, if set, is called at least ten times a second. */
    bool (*deliver)(void *data, void *result);
    bool (*tick)(void *data);
    /* If set, is called once no more will be delivered, before waiting for the items that are under way. */
    void (*stopping)(void *data);
    /* Gets every result, delivered or not. */
    void (*release)(void *result);
} eep_parallel_work;

/* Fails only if not even one thread could be started. */
bool eep_in_parallel(const eep_parallel_work *task, eep_error *err);

#endif
