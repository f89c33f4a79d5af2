/* How a run's failures differ from those of an earlier run of the same command. */
#ifndef EEP_REPORTS_SINCE_H
#define EEP_REPORTS_SINCE_H

#include "reports/equiv_run.h"
#include "reports/run.h"

typedef enum {
    EEP_CHANGE_NEW,          /* it fails now, and did not fail in that way before */
    EEP_CHANGE_INCONCLUSIVE, /* the same for a function that is now inconclusive or an error */
    EEP_CHANGE_FIXED,        /* it failed, and has now passed */
    EEP_CHANGE_UNCHANGED,    /* it fails in both */
    EEP_CHANGE_NOT_RERUN,    /* it failed, and the later run skipped it or never came to it */
    EEP_CHANGES,
} eep_change;

/* A case, or with `unit` a result of equiv. `before` and `after` are names of verdicts, or "not run". */
typedef struct {
    const char *text, *before, *after;
    const char *unit, *name;
} eep_changed_case;

typedef void eep_change_visitor(const eep_changed_case *c, void *data);

/* A change's name in text and its key in JSON; NULL for a change that the command does not have. */
typedef struct {
    const char *name, *key;
} eep_change_label;

typedef struct {
    int64_t earlier;
    json_t *earlier_json;
    const eep_change_label *labels;
    int64_t counts[EEP_CHANGES];
    eep_buffer summary; /* the counts, and the settings that differ */
    /* Visits, in text order, at most `limit` cases of the last computation; all for a negative limit. */
    void (*visit)(eep_store *store, eep_change change, int64_t limit, eep_change_visitor *visit, void *data);
} eep_since;

/* Both sort in a temporary table on disk, so that memory does not grow with the runs. */
void eep_since_compute(eep_store *store, const eep_run *earlier, const eep_run *later, eep_since *since);
void eep_equiv_since_compute(eep_store *store, const eep_equiv_run *earlier, const eep_equiv_run *later,
                             eep_since *since);
void eep_since_free(eep_since *since);

/* For those two: starts the summary, and adds a setting to it if that has changed. */
void eep_since_summarise(eep_since *since, bool earlier_complete);
void eep_since_note(eep_since *since, const char *what, const char *before, const char *now);

#endif
