/* The cases of a run that did not match, grouped by what went wrong first. */
#ifndef EEP_REPORTS_GROUPS_H
#define EEP_REPORTS_GROUPS_H

#include "reports/run.h"

/* Its texts last as long as the visit. */
typedef struct {
    int64_t id, cases;
    eep_verdict verdict;
    const char *kind, *cause, *simplest, *summary;
    const char *title;  /* what players call the simplest, or "" */
    const char *common; /* what its inputs have in common, or "" */
    const char *bisect; /* the command for its simplest case, or "" where there is nothing to bisect */
} eep_group;

typedef void eep_group_visitor(const eep_group *group, void *data);

/* Visits the `limit` largest groups of one verdict, largest first; all of them for a negative limit. */
void eep_groups_visit(eep_store *store, const eep_run *run, eep_verdict verdict, int64_t limit,
                      eep_group_visitor *visit, void *data);

/* The verdicts that have groups, in the order in which reports show them. A zeroed row ends the list. */
typedef struct {
    eep_verdict verdict;
    const char *title;
} eep_group_section;
extern const eep_group_section eep_group_sections[];

/* The run's count of cases with one verdict. */
int64_t eep_run_count_of(const eep_run *run, eep_verdict verdict);

/* False where there was nothing to compare the port with. */
bool eep_run_can_bisect(const eep_run *run);

/* Appends "only field type 7 (12 of 12 such cases)" for each input that sets a group's cases apart. */
void eep_group_common(eep_store *store, int64_t run, const eep_group *group, eep_buffer *out);

/* Appends a group's lines: its count and cause, what its inputs share, its simplest case and how to bisect
 * it. */
void eep_group_text(const eep_group *group, eep_buffer *out);

/* Appends `label`, then anyone's text made printable, with its later lines indented under its first. */
void eep_labelled_text(eep_buffer *out, const char *label, const char *text);

/* What `check` prints before its verdict: the largest groups of each verdict, and the total of any coverage.
 */
bool eep_report_groups_text(eep_store *store, const eep_run *run, eep_buffer *out, eep_error *err);

#endif
