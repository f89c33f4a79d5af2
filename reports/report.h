/* A stored run as text, JSON, JUnit XML or a page of HTML. All four stream, so memory does not grow with the
 * run. Call them within one reading transaction, and they show one moment of a sweep that is running. */
#ifndef EEP_REPORTS_REPORT_H
#define EEP_REPORTS_REPORT_H

#include <stdio.h>

#include "reports/groups.h"
#include "reports/since.h"

typedef struct {
    eep_store *store;
    const eep_run *run;
    const eep_since *since; /* NULL for none */
    bool every_case;        /* list each with its verdict, and cut no list short */
    bool disassembly;       /* in text too, show the code that was not covered */
    FILE *file;
    eep_buffer out; /* on its way to `file` */
} eep_report;

typedef void eep_report_format(eep_report *report);
eep_report_format eep_report_text, eep_report_json, eep_report_junit, eep_report_html;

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
    const char *text, *params, *message, *port_errors;
} eep_kept_failure;

typedef void eep_failure_visitor(eep_report *report, const eep_kept_failure *failure);

/* Visits at most `limit` of a group's kept failures (all, if negative), and returns how many that was. */
int64_t eep_report_visit_failures(eep_report *report, const eep_group *group, int64_t limit,
                                  eep_failure_visitor *visit);

/* Appends all that is known of a failure as lines of plain text, with no final newline. */
void eep_failure_details(eep_store *store, int64_t failure, eep_buffer *out);

/* Appends the verdict's closing line to *headline, and those before it to *facts. */
void eep_report_verdict(const eep_run *run, eep_buffer *facts, eep_buffer *headline);

#endif
