#include "run/batch.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "diff/snapshot_json.h"
#include "reports/recorder.h"
#include "run/left_over.h"
#include "run/picture.h"

/* Once there are too many groups, the rest share their notes. */
static struct eep_group_notes *notes_of(eep_worker *worker, const eep_kind *kind, const char *cause)
{
    char key[512];
    snprintf(key, sizeof key, "%s %s", kind->name, cause);
    bool fits = worker->groups.count < 2 * (size_t)EEP_KEPT_GROUPS ||
                eep_names_find(&worker->groups, key) != EEP_NO_NAME;
    size_t group = eep_names_add(&worker->groups, fits ? key : "");
    worker->notes = eep_grow(worker->notes, &worker->notes_capacity, group + 1, sizeof *worker->notes);
    return &worker->notes[group];
}

/* Starting a port takes time. So only a group's 1st, 2nd, 4th, 8th... mismatch is tried in a fresh one, until
 * one of them proves to be left over. */
static void recheck(eep_worker *worker, const eep_resolved_case *resolved, eep_result *result)
{
    struct eep_group_notes *notes = notes_of(worker, resolved->kind, result->cause);
    uint64_t due = ++notes->rechecks_due;
    if (notes->left_over || (due & (due - 1)) == 0) {
        notes->left_over +=
            eep_blame_left_over(worker, resolved, notes->left_over < EEP_KEPT_SAMPLES, result);
    }
}

static void add_sample(const eep_worker *worker, const eep_resolved_case *resolved, eep_result *result)
{
    const eep_sides *sides = worker->sides;
    bool ran = !sides->digests && eep_sides_has_original(sides, resolved->kind);
    eep_snapshot_json(worker->original, resolved->kind->fields, &(eep_filter){0}, &result->original_json);
    eep_snapshot_json(worker->port, resolved->kind->fields, &(eep_filter){0}, &result->port_json);
    eep_picture_of_case(sides, resolved, ran ? worker->original : NULL, worker->port, &result->picture);
}

/* Several cases may resolve to the same inputs. If an earlier case of the batch had these very inputs and
 * passed, so does this one. A failure is run again, which gives it its own details. */
static bool copy_earlier_pass(const eep_worker *worker, const eep_batch *batch,
                              const eep_resolved_case *resolved, eep_result *result)
{
    char params[EEP_CASE_TEXT];
    eep_case_print(&resolved->params, params);
    const eep_sides *sides = worker->sides;
    for (size_t i = 0; i < batch->count && !sides->digests && !eep_sides_alters_cases(sides); i++) {
        const eep_result *earlier = &batch->results[i];
        if ((earlier->verdict == EEP_MATCHED || earlier->verdict == EEP_HELD) &&
            !strcmp(earlier->params, params)) {
            *result = (eep_result){.text = eep_strdup(resolved->text),
                                   .params = eep_strdup(params),
                                   .inputs = eep_strdup(earlier->inputs),
                                   .verdict = earlier->verdict};
            return true;
        }
    }
    return false;
}

static void note_version(eep_batch *batch, const char *version)
{
    if (*version && strcmp(version, eep_buffer_text(&batch->versions)) != 0) {
        eep_buffer_add(&batch->versions, version, strlen(version) + 1);
    }
}

static void check_case(eep_worker *worker, const char *text, eep_batch *batch)
{
    eep_result *result = &batch->results[batch->count];
    eep_resolved_case resolved;
    eep_error why;
    if (!eep_worker_prepare(worker, text, &resolved, &why)) {
        eep_unresolved_result(text, &why, result);
    } else if (!copy_earlier_pass(worker, batch, &resolved, result)) {
        eep_check_case(worker, &resolved, worker->original, worker->port, result);
        note_version(batch, eep_worker_port_version(worker));
        if (result->port_faulted) {
            batch->port_faulted_at = eep_seconds(CLOCK_MONOTONIC);
        }
        if (result->verdict == EEP_MISMATCHED && worker->process && !result->port_faulted) {
            recheck(worker, &resolved, result);
        }
        /* A thread takes its batches in order, so a group's first few in the run are among each thread's. */
        if (result->verdict == EEP_MISMATCHED &&
            notes_of(worker, resolved.kind, result->cause)->samples++ < EEP_KEPT_SAMPLES) {
            add_sample(worker, &resolved, result);
        }
    }
    char title[EEP_CASE_TEXT];
    if ((result->verdict == EEP_MISMATCHED || result->verdict == EEP_ERROR) &&
        eep_sides_title(worker->sides, text, title)) {
        result->title = eep_strdup(title);
    }
    batch->count++;
}

eep_batch *eep_batch_check(eep_worker *worker, const eep_plan *plan, uint64_t number,
                           const _Atomic bool *abandon)
{
    eep_batch *batch = eep_alloc(1, sizeof *batch);
    eep_cases cases = {0};
    /* What one batch remembers must not spare the next any work, or the counts would depend on -j. */
    eep_worker_forget(worker);
    eep_effort before = eep_worker_effort(worker);
    eep_error why;
    bool whole = eep_plan_batch(plan, worker, number, &cases, &why);
    eep_worker_heed(worker, abandon);
    batch->results = eep_alloc(cases.count, sizeof *batch->results);
    for (const char *text = NULL; whole && (text = eep_cases_next(&cases, text));) {
        check_case(worker, text, batch);
        whole = eep_worker_ok(worker, &why) && (!*abandon || eep_fail(&why, EEP_SYSTEM, "stopped"));
    }
    /* Edge cases are chosen for what happens in them, so they are no fair trials of a rate. */
    for (size_t i = 0; i < batch->count && eep_plan_is_edge(plan, number); i++) {
        batch->results[i].rate_count = 0;
    }
    if (!whole) {
        batch->failure = memcpy(eep_alloc(1, sizeof why), &why, sizeof why);
    }
    eep_effort after = eep_worker_effort(worker);
    batch->effort = (eep_effort){after.instructions - before.instructions, after.warnings - before.warnings,
                                 after.nanoseconds - before.nanoseconds,
                                 after.native_instructions - before.native_instructions};
    eep_cases_free(&cases);
    return batch;
}

void eep_batch_destroy(eep_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        eep_result_free(&batch->results[i]);
    }
    eep_buffer_free(&batch->versions);
    free(batch->results);
    free(batch->failure);
    free(batch);
}
