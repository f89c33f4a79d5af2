/* Checks every function of a project, on several threads. The rows come in the same order on any number. */
#ifndef EEP_EQUIV_SURVEY_H
#define EEP_EQUIV_SURVEY_H

#include "equiv/equiv.h"
#include "equiv/hints_list.h"
#include "equiv/project.h"
#include "reports/equiv_store.h"

typedef struct {
    bool listing; /* units are being read; functions come afterwards */
    size_t done, total;
} eep_survey_progress;

typedef struct {
    const eep_program *original;
    const char *original_path;
    const eep_project *project;
    const char *const *units, *const *functions; /* patterns, then NULL; none means all */
    const eep_hint_list *hints;
    eep_equiv_options options; /* with `abandon` */
    unsigned threads;

    /* In the calling thread. A row has no `replay`, and lasts as long as the survey. False stops the work. */
    bool (*on_row)(const eep_unit *unit, const eep_equiv_row *row, void *data);
    bool (*on_tick)(const eep_survey_progress *progress, void *data);
    void *data;
} eep_survey_request;

typedef struct eep_survey eep_survey;

/* Lists the functions. Fails if a pattern matches nothing, or if it was abandoned. */
eep_survey *eep_survey_create(const eep_survey_request *request, eep_error *err);
void eep_survey_destroy(eep_survey *survey);

/* Takes over the stored result of each function for which nothing has changed. */
void eep_survey_reuse(eep_survey *survey, eep_store *store);

/* Variables whose initial values differ come last, and only if no functions were chosen. */
bool eep_survey_run(eep_survey *survey, eep_error *err);

/* How many rows a whole run gives. */
size_t eep_survey_size(const eep_survey *survey);

#endif
