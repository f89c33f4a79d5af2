/* The search of explore/, with a kind's keys as its variables. */
#ifndef EEP_RUN_EDGE_SEARCH_H
#define EEP_RUN_EDGE_SEARCH_H

#include <eeparity/machine.h>

#include "corpus/edges.h"

typedef struct {
    const eep_key_space *space;
    eep_machine *machine;
    uint64_t seed;
    eep_point_taker *run;     /* runs the original on `machine`, and returns whether it gave a result */
    void (*keep)(void *data); /* the point that has just run is worth checking */
    void *data;
} eep_edge_search;

/* Its effort is counted in instructions and runs, never in time, so it always finds the same. */
void eep_search_edges(const eep_edge_search *task);

#endif
