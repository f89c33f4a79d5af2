/* A stored run as text, JSON, JUnit XML or a page of HTML. All four stream, so memory does not grow with the
 * run. Call them within one reading transaction, and they show one moment of a sweep that is running. */
#ifndef EEP_REPORTS_REPORT_H
#define EEP_REPORTS_REPORT_H

#include <stdio.h>

#include "reports/groups.h"
#include "reports/since.h"

typedef struct {
    eep_store *store;
    const eep_run *run;         /* for the formats of `check` */
    const eep_equiv_run *equiv; /* for those of `equiv` */
    const eep_since *since;     /* NULL for none */
    bool every_case;            /* list each with its verdict, and cut no list short */
    bool disassembly;           /* in text too, show the code that was not covered */
    FILE *file;
    eep_buffer out; /* on its way to `file` */
} eep_report;

typedef void eep_report_format(eep_report *report);
eep_report_format eep_report_text, eep_report_json, eep_report_junit, eep_report_html;
eep_report_format eep_report_equiv_text, eep_report_equiv_json, eep_report_equiv_junit, eep_report_equiv_html;

/* Runs a format and writes all of it. Errors stay in the store and in the file. */
void eep_report_write(eep_report *report, eep_report_format *format);

/* eep_run_json, with a merged run's `missing_shards` and `unfinished_shards`. */
json_t *eep_report_run_json(eep_store *store, const eep_run *run);

/* For the formats */

/* Passes on what `out` holds, once that is much. */
void eep_report_drain(eep_report *report);

/* Adds markup to `out`. In `format`, %s is anyone's text, which is made printable and escaped for an element
 * or an attribute; %d is an int64_t; %p is a percentage, as a double. */
void eep_report_markup(eep_report *report, const char *format, ...);

/* How many cases a list of changes shows; negative for all. */
int64_t eep_report_list_limit(const eep_report *report);

void eep_report_visit_cases(eep_report *report, eep_case_visitor *visit);

/* A case of which the database kept details. Its texts are "" where it has none. */
typedef struct {
    const eep_group *group;
    int64_t id;
    const char *text, *params, *message, *port_errors, *title;
} eep_kept_failure;

typedef void eep_failure_visitor(eep_report *report, const eep_kept_failure *failure);

/* Visits at most `limit` of a group's kept failures (all, if negative), and returns how many that was. */
int64_t eep_report_visit_failures(eep_report *report, const eep_group *group, int64_t limit,
                                  eep_failure_visitor *visit);

/* Appends all that is known of a failure as lines of plain text, with no final newline. */
void eep_failure_details(eep_store *store, int64_t failure, eep_buffer *out);

/* Appends the verdict's closing line to *headline, and those before it to *facts. */
void eep_report_verdict(const eep_run *run, eep_buffer *facts, eep_buffer *headline);

/* Parts that the reports of both commands have */

eep_report_format eep_text_since, eep_json_since, eep_html_since;

/* Writes an element of a list, with a comma unless it is the first, and releases it. */
void eep_json_element(eep_report *report, json_t *value);

/* Takes back the closing brace of the object just written, so that more members can follow. */
void eep_json_reopen(eep_report *report, const char *members);

typedef struct {
    int64_t tests, failures, errors, skipped;
} eep_junit_counts;

/* Ends the opening tag of a suite with its counts. */
void eep_junit_end_tag(eep_report *report, eep_junit_counts n, double seconds);

/* Releases `facts`. */
void eep_junit_properties(eep_report *report, json_t *facts);

/* `element` is "failure", "error", "skipped", or NULL for a test that passed. */
void eep_junit_test(eep_report *report, const char *class, const char *name, const char *element,
                    const char *message, const char *body);

/* All up to and with <body>. */
void eep_html_head(eep_report *report, int64_t run, const char *headline);

/* A table's cell with a bar; an empty cell if `whole` is 0. */
void eep_html_share(eep_report *report, int64_t part, int64_t whole);

#endif
