/* How a run's failures differ from those of an earlier run. A failure is a mismatch or an error. */
#ifndef EEP_REPORTS_SINCE_H
#define EEP_REPORTS_SINCE_H

#include "reports/run.h"

typedef enum {
    EEP_CHANGE_NEW,       /* it fails now, and did not fail in that way before */
    EEP_CHANGE_FIXED,     /* it failed, and has now matched */
    EEP_CHANGE_UNCHANGED, /* it fails in both */
    EEP_CHANGE_NOT_RERUN, /* it failed, and the later run skipped it or never came to it */
    EEP_CHANGES,
} eep_change;

typedef struct {
    const eep_run *earlier;
    int64_t counts[EEP_CHANGES];
} eep_since;

/* `before` and `after` are names of verdicts, or "not run". */
typedef struct {
    const char *text, *before, *after;
} eep_changed_case;

typedef void eep_change_visitor(const eep_changed_case *c, void *data);

/* Sorts the cases in a temporary table on disk, so that memory does not grow with the runs. */
void eep_since_compute(eep_store *store, const eep_run *earlier, const eep_run *later, eep_since *since);

/* Visits, in text order, at most `limit` cases of the last computation; all for a negative limit. */
void eep_since_visit(eep_store *store, eep_change change, int64_t limit, eep_change_visitor *visit,
                     void *data);

/* "new", "fixed", "unchanged" or "not re-run". */
const char *eep_change_name(eep_change change);

/* Appends what the earlier run was, and the counts. */
void eep_since_summary(const eep_since *since, const eep_run *later, eep_buffer *out);

#endif
