/* Finds the cases of a plan that have a property, a batch at a time. */
#ifndef EEP_RUN_FINDER_H
#define EEP_RUN_FINDER_H

#include "run/where.h"

typedef struct {
    const eep_plan *plan;
    const eep_where *where; /* or NULL */
    const uint32_t *places; /* instructions, each of which the original must run */
    size_t place_count;
    bool skips_port; /* otherwise a built-in port picks the cases that the original is run on */
} eep_property;

typedef enum {
    EEP_CASE_FOUND,
    EEP_CASE_UNCONFIRMED, /* found on the port, of a kind that has no original */
    EEP_CASE_DISPUTED,    /* the port has the property, and the original does not */
    EEP_CASE_FAILED,
} eep_case_finding;

typedef struct {
    eep_case_finding finding;
    char *text;
    char *note;        /* its title, or why it failed; or NULL */
    json_t *values;    /* of one that was found */
    uint64_t searched; /* the batch's cases up to this one */
} eep_found_case;

typedef struct {
    eep_found_case *cases;
    size_t count, capacity;
    uint64_t searched;
    eep_error *failure; /* set if the search cannot go on */
} eep_found_batch;

/* One thread's. */
typedef struct eep_finder eep_finder;

eep_finder *eep_finder_create(const eep_property *property);
void eep_finder_destroy(eep_finder *finder);

eep_found_batch *eep_find_in_batch(eep_finder *finder, uint64_t number);
void eep_found_batch_destroy(eep_found_batch *batch);

#endif
