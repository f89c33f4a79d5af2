#include "run/batch.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "reports/recorder.h"
#include "run/picture.h"

struct eep_item_checker {
    const eep_plan *plan;
    eep_worker *worker;
    eep_cases cases;
    eep_snapshot *original, *port;
    eep_names groups;
    uint8_t samples[2 * EEP_KEPT_GROUPS]; /* made so far, by group */
};

eep_item_checker *eep_item_checker_create(const eep_plan *plan)
{
    eep_item_checker *checker = eep_alloc(1, sizeof *checker);
    checker->plan = plan;
    checker->worker = eep_worker_create(plan->rig);
    checker->original = eep_snapshot_create();
    checker->port = eep_snapshot_create();
    return checker;
}

void eep_item_checker_destroy(eep_item_checker *checker)
{
    eep_worker_destroy(checker->worker);
    eep_cases_free(&checker->cases);
    eep_snapshot_destroy(checker->original);
    eep_snapshot_destroy(checker->port);
    eep_names_free(&checker->groups);
    free(checker);
}

eep_worker *eep_item_checker_worker(const eep_item_checker *checker)
{
    return checker->worker;
}

/* A thread takes its items in order, so a group's first few in the run are among each thread's first few. */
static bool wants_sample(eep_item_checker *checker, const eep_job *job, const eep_result *result)
{
    if (result->verdict != EEP_MISMATCHED || checker->groups.count == EEP_COUNT(checker->samples)) {
        return false;
    }
    char key[512];
    snprintf(key, sizeof key, "%s %s", job->kind->name, result->cause);
    uint8_t *made = &checker->samples[eep_names_add(&checker->groups, key)];
    return *made < EEP_KEPT_SAMPLES && ++*made;
}

static void add_sample(const eep_item_checker *checker, const eep_job *job, eep_result *result)
{
    const eep_rig *rig = checker->plan->rig;
    bool ran = !rig->expectations && eep_rig_has_original(rig, job->kind);
    eep_snapshot_json(checker->original, job->kind->fields, &result->original_json);
    eep_snapshot_json(checker->port, job->kind->fields, &result->port_json);
    eep_picture_of_case(job, ran ? checker->original : NULL, checker->port, &result->picture);
}

/* An address has the same field on most servers. If an earlier case of the item had these very inputs and
 * passed, so does this one. A failure is run again, which gives it its own details. */
static bool copy_earlier_pass(const eep_item_checker *checker, const eep_item *item, const eep_job *job,
                              eep_result *result)
{
    char params[EEP_CASE_TEXT];
    eep_case_print(&job->params, params);
    const eep_rig *rig = checker->plan->rig;
    for (size_t i = 0; i < item->count && !rig->expectations && !eep_rig_alters_cases(rig); i++) {
        const eep_result *earlier = &item->results[i];
        if ((earlier->verdict == EEP_MATCHED || earlier->verdict == EEP_HELD) &&
            !strcmp(earlier->params, params)) {
            *result = (eep_result){.text = eep_strdup(job->text),
                                   .params = eep_strdup(params),
                                   .inputs = eep_strdup(earlier->inputs),
                                   .verdict = earlier->verdict};
            return true;
        }
    }
    return false;
}

static void note_version(eep_item *item, const char *version)
{
    if (*version && strcmp(version, eep_buffer_text(&item->versions)) != 0) {
        eep_buffer_add(&item->versions, version, strlen(version) + 1);
    }
}

static void check_case(eep_item_checker *checker, const char *text, eep_item *item)
{
    eep_result *result = &item->results[item->count];
    eep_job job;
    eep_error why;
    if (!eep_worker_prepare(checker->worker, text, &job, &why)) {
        eep_judge_unresolved(text, &why, result);
    } else if (!copy_earlier_pass(checker, item, &job, result)) {
        eep_judge(checker->worker, &job, checker->original, checker->port, result);
        note_version(item, eep_worker_port_version(checker->worker));
        if (result->port_faulted) {
            item->port_faulted_at = eep_seconds(CLOCK_MONOTONIC);
        }
        if (wants_sample(checker, &job, result)) {
            add_sample(checker, &job, result);
        }
    }
    item->count++;
}

eep_item *eep_item_check(eep_item_checker *checker, uint64_t number, const _Atomic bool *abandon)
{
    eep_item *item = eep_alloc(1, sizeof *item);
    eep_cases *cases = &checker->cases;
    eep_error why;
    bool whole = eep_plan_item(checker->plan, checker->worker, number, cases, &why);
    eep_worker_heed(checker->worker, abandon);
    item->results = eep_alloc(cases->count, sizeof *item->results);
    for (const char *text = NULL; whole && (text = eep_cases_next(cases, text));) {
        check_case(checker, text, item);
        whole = eep_worker_ok(checker->worker, &why) && (!*abandon || eep_fail(&why, EEP_SYSTEM, "stopped"));
    }
    if (!whole) {
        item->failure = memcpy(eep_alloc(1, sizeof why), &why, sizeof why);
    }
    item->effort = eep_worker_effort(checker->worker);
    return item;
}

void eep_item_destroy(eep_item *item)
{
    for (size_t i = 0; i < item->count; i++) {
        eep_result_free(&item->results[i]);
    }
    eep_buffer_free(&item->versions);
    free(item->results);
    free(item->failure);
    free(item);
}
