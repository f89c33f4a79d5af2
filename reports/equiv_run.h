/* One stored run of `equiv`: what it counted, its verdict, and its results in words. */
#ifndef EEP_REPORTS_EQUIV_RUN_H
#define EEP_REPORTS_EQUIV_RUN_H

#include "base/json.h"
#include "reports/equiv_store.h"

typedef struct {
    int64_t id;
    const char *started;
    eep_equiv_identity is;
    bool complete;
    double seconds;
    int64_t functions, verdicts[EEP_ROW_VERDICTS], cached; /* without included assembly */
    int64_t assembly, data_differences, unit_errors;
    char *strings[7]; /* owns the texts above */
} eep_equiv_run;

/* Free it even on failure. */
bool eep_equiv_run_load(eep_store *store, int64_t id, eep_equiv_run *run, eep_error *err);
void eep_equiv_run_free(eep_equiv_run *run);

/* 1 if anything differs; else 2 if the run is unfinished, checked nothing, or has an inconclusive result or
 * an error that it does not allow; else 0. */
int eep_equiv_run_status(const eep_equiv_run *run);

/* Whether it is finished and every function is identical or agrees, whatever it allows. */
bool eep_equiv_run_agrees(const eep_equiv_run *run);

/* The run's settings and counts, without its results. */
json_t *eep_equiv_run_json(const eep_equiv_run *run);
json_t *eep_equiv_row_json(const eep_equiv_row *row);

/* Each of these appends one line with no newline. The texts are not yet made printable. */
void eep_equiv_settings_text(const eep_equiv_run *run, eep_buffer *out);
void eep_equiv_counts_text(const eep_equiv_run *run, eep_buffer *out);
void eep_equiv_headline(const eep_equiv_run *run, eep_buffer *out);

/* "name (unit)", or the unit alone for a row that has no name. */
void eep_equiv_title(const char *unit, const char *name, eep_buffer *out);

/* Appends the lines that follow a row's reason, with no final newline: details, coverage and the command
 * that replays it. */
void eep_equiv_row_details(const eep_equiv_row *row, eep_buffer *out);

#endif
