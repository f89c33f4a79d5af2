/* A plan: the numbered batches of a run. First come the listed cases, one a batch; then the batches of
 * --random or --all, which are worked out only when their turn comes. A shard takes every Nth batch. */
#ifndef EEP_RUN_PLAN_H
#define EEP_RUN_PLAN_H

#include "base/names.h"
#include "run/cases.h"

enum {
    EEP_PLAN_MOST_LISTED = 2000000
};

/* Begin one as {.sides, .kinds, .shard = 1, .shards = 1}. Once made it is only read. */
typedef struct {
    const eep_sides *sides;
    const char *const *kinds;
    uint64_t shard, shards; /* from 1 */
    bool keep_repeats;      /* else a case that is listed twice runs once */

    eep_names listed;
    uint32_t *order; /* numbers in `listed` */
    size_t order_count, order_capacity;
    size_t edge_count; /* the last of `order` */
    eep_set set;
    uint64_t set_size, set_batches, seed;
} eep_plan;

void eep_plan_free(eep_plan *plan);

/* These check each case, and resolve it, so that a bad one is named before anything runs. */
bool eep_plan_add_line(eep_plan *plan, eep_worker *worker, const char *line, eep_error *err);
bool eep_plan_add_list(eep_plan *plan, eep_worker *worker, const char *name, const char *text, size_t size,
                       eep_error *err);
bool eep_plan_add_story(eep_plan *plan, eep_worker *worker, eep_error *err);
bool eep_plan_add_expected(eep_plan *plan, eep_worker *worker, eep_error *err);

/* After all the other listed cases. */
bool eep_plan_add_edges(eep_plan *plan, eep_worker *worker, uint64_t seed, eep_error *err);

/* At most one of these. With `or_fewer`, a target that has fewer than `count` batches gives all it has. */
bool eep_plan_add_random(eep_plan *plan, uint64_t count, bool or_fewer, uint64_t seed, eep_error *err);
bool eep_plan_add_all(eep_plan *plan, eep_error *err);

/* Sets up the original for each kind that will run, which finds a missing symbol. */
bool eep_plan_check_machines(const eep_plan *plan, eep_worker *worker, eep_error *err);

/* The batches of this shard, and the cases of one of them, which replace those in *out. */
uint64_t eep_plan_batches(const eep_plan *plan);
bool eep_plan_batch(const eep_plan *plan, eep_worker *worker, uint64_t batch, eep_cases *out, eep_error *err);

bool eep_plan_is_edge(const eep_plan *plan, uint64_t batch);

/* Equal for plans that have the same cases, whichever shard they are. */
void eep_plan_hash(const eep_plan *plan, char hex[65]);

#endif
