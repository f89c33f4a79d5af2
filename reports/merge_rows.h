/* Adds the rows of one run to those of a merged run. */
#ifndef EEP_REPORTS_MERGE_ROWS_H
#define EEP_REPORTS_MERGE_ROWS_H

#include "reports/run.h"

/* A shard may be merged while unfinished, and again after it was resumed. So each sum that is taken from it
 * is written down by name, in a JSON object, and the next time only the increase is added.
 * The merged run cannot be rebuilt instead: the other shards' files need not be given again, and it does not
 * record which shard a row came from. */
typedef struct {
    eep_store *from;
    const eep_run *run;
    eep_store *to;
    int64_t merged;
    json_t *taken;
} eep_transfer;

/* Errors stick in the two stores. */
void eep_transfer_rows(const eep_transfer *t);
void eep_transfer_coverage(const eep_transfer *t);

/* Whether the run begins with the very cases and verdicts that `taken` was written down for. */
bool eep_transfer_continues(const eep_transfer *t);

#endif
