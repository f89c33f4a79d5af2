/* Joins the shards of one sweep into one run. */
#ifndef EEP_REPORTS_MERGE_H
#define EEP_REPORTS_MERGE_H

#include "reports/run.h"

/* A run that goes into a merge: one shard, or the result of an earlier merge. */
typedef struct {
    const char *path;
    eep_run run;
} eep_piece;

/* The runs of one database, latest first; those that are not sharded come last. */
typedef struct {
    eep_piece *items;
    size_t count, capacity;
} eep_candidates;

/* A zeroed plan is empty and ready. */
typedef struct {
    eep_candidates *databases;
    size_t database_count;
    eep_piece *pieces; /* borrowed from `databases`; by shard, earlier merges first */
    size_t count, capacity;
    eep_buffer warnings; /* a line for each run that might have been meant, and is left out */
} eep_merge_plan;

/* Finds the latest run of each shard of the databases' latest sweep, which must be the same in all.
 * `paths` must outlive the plan. Free it even on failure. */
bool eep_merge_plan_make(const char *const *paths, size_t count, eep_merge_plan *plan, eep_error *err);
void eep_merge_plan_free(eep_merge_plan *plan);

/* In one transaction, adds to the sweep's merged run in `out` whatever it lacks, or makes that run. Returns
 * its id, or 0. */
int64_t eep_merge(const eep_merge_plan *plan, eep_store *out, eep_error *err);

/* Names what keeps two runs from being shards of one sweep, or returns NULL. */
const char *eep_sweep_conflict(const eep_run_identity *a, const eep_run_identity *b);

/* Fails with a message that says which two runs differ, and in what. */
bool eep_refuse_pair(const eep_piece *a, const eep_piece *b, eep_error *err);

#endif
