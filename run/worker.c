#include "run/worker.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "bridge/digests.h"
#include "bridge/process.h"
#include "corpus/keys.h"

struct eep_worker {
    const eep_rig *rig;
    eep_machine **machines; /* by kind */
    size_t kind_count;
    bool covering;
    eep_outside *outside;
    eep_effort reported;
    char asked[EEP_CASE_TEXT]; /* the case that `answer` is of */
    eep_snapshot *answer;
    eep_buffer failed_asks;
    eep_error halt;
};

eep_worker *eep_worker_create(const eep_rig *rig)
{
    eep_worker *worker = eep_alloc(1, sizeof *worker);
    worker->rig = rig;
    while (rig->target->kinds[worker->kind_count].name) {
        worker->kind_count++;
    }
    worker->machines = eep_alloc(worker->kind_count, sizeof(void *));
    worker->outside = eep_rig_has_outside_port(rig) ? eep_outside_create(rig) : NULL;
    worker->answer = eep_snapshot_create();
    return worker;
}

void eep_worker_destroy(eep_worker *worker)
{
    if (!worker) {
        return;
    }
    for (size_t i = 0; i < worker->kind_count; i++) {
        eep_machine_destroy(worker->machines[i]);
    }
    eep_outside_destroy(worker->outside);
    eep_snapshot_destroy(worker->answer);
    eep_buffer_free(&worker->failed_asks);
    free(worker->machines);
    free(worker);
}

const eep_rig *eep_worker_rig(const eep_worker *worker)
{
    return worker->rig;
}

eep_effort eep_worker_effort(eep_worker *worker)
{
    eep_effort before = worker->reported;
    eep_effort now = {0};
    for (size_t i = 0; i < worker->kind_count; i++) {
        if (worker->machines[i]) {
            now.instructions += eep_machine_instructions(worker->machines[i]);
            now.warnings += eep_machine_warnings(worker->machines[i]);
            now.nanoseconds += eep_machine_nanoseconds(worker->machines[i]);
        }
    }
    worker->reported = now;
    /* What one item remembers must not spare the next any work, or the counts would depend on -j. */
    worker->asked[0] = '\0';
    return (eep_effort){now.instructions - before.instructions, now.warnings - before.warnings,
                        now.nanoseconds - before.nanoseconds};
}

static void note_halt(eep_worker *worker, const eep_snapshot *snapshot)
{
    if (snapshot->halted && !worker->halt.status) {
        eep_fail(&worker->halt, EEP_SYSTEM, "%s", eep_snapshot_message(snapshot));
    }
}

bool eep_worker_ok(const eep_worker *worker, eep_error *err)
{
    if (worker->halt.status) {
        *err = worker->halt;
    }
    return !worker->halt.status;
}

eep_buffer *eep_worker_failed_asks(eep_worker *worker)
{
    return &worker->failed_asks;
}

void eep_worker_cover(eep_worker *worker)
{
    worker->covering = true;
}

void eep_worker_heed(eep_worker *worker, const _Atomic bool *abandon)
{
    if (worker->outside) {
        eep_outside_heed(worker->outside, abandon);
    }
}

eep_machine *eep_worker_peek(const eep_worker *worker, const eep_kind *kind)
{
    return worker->machines[kind - worker->rig->target->kinds];
}

eep_machine *eep_worker_machine(eep_worker *worker, const eep_kind *kind, eep_error *err)
{
    const eep_rig *rig = worker->rig;
    if (!eep_rig_has_original(rig, kind)) {
        eep_fail(err, EEP_BAD_INPUT, "target %s has no original to run for %s cases", rig->target->name,
                 kind->name);
        return NULL;
    }
    eep_machine **m = &worker->machines[kind - rig->target->kinds];
    if (!*m) {
        *m = eep_kind_machine(rig->target, kind, &rig->setup, &rig->opened, err);
        if (!*m) {
            worker->halt = *err;
        } else if (worker->covering) {
            eep_machine_cover(*m);
        }
    }
    return *m;
}

static bool is_other_form(const eep_kind *kind, const eep_case *c)
{
    return kind->other_keys && eep_case_get(c, kind->other_keys->name);
}

static bool resolve(eep_worker *worker, const eep_case *full, eep_job *job, eep_error *err)
{
    const eep_kind *kind = job->kind;
    job->params = *full;
    if (!kind->resolve) {
        return true;
    }
    if (is_other_form(kind, full)) {
        job->params.count = 0;
    }
    err->status = EEP_BAD_INPUT;
    eep_case resolved = job->params;
    eep_case canonical;
    const void *game = worker->rig->opened.game;
    if (kind->resolve(game, worker, full, &resolved, err)) {
        return eep_keys_apply(kind->keys, game, &resolved, true, &job->params, &canonical, err);
    }
    if (err->status == EEP_SYSTEM) {
        worker->halt = *err;
    }
    return false;
}

static bool prepare(eep_worker *worker, const char *line, eep_job *job, eep_error *err)
{
    const eep_rig *rig = worker->rig;
    eep_case full;
    job->kind = eep_rig_read_case(rig, line, &full, job->text, err);
    if (!job->kind) {
        return false;
    }
    if (rig->has_disc) {
        return resolve(worker, &full, job, err);
    }
    size_t index = eep_expectations_find(rig->expectations, job->text);
    return (index != SIZE_MAX && eep_expectations_params(rig->expectations, index, &job->params)) ||
           eep_fail(err, EEP_NOT_FOUND, "%s has no such case, and there is no disc to resolve it with",
                    rig->expect);
}

/* Applies --with to a case whose form has these keys, and leaves in *c the params that it then has. */
static bool alter(eep_worker *worker, const eep_key *keys, eep_case *c, eep_error *err)
{
    eep_case typed = {.count = 0};
    memcpy(typed.kind, c->kind, sizeof typed.kind);
    for (size_t i = 0; i < c->count; i++) {
        const eep_key *key = eep_key_find(keys, c->pairs[i].key);
        if (key && !(key->flags & EEP_KEY_DERIVED)) {
            typed.pairs[typed.count++] = c->pairs[i];
        }
    }
    char text[EEP_CASE_TEXT];
    eep_job job;
    if (!eep_rig_alter_case(worker->rig, keys, &typed, err) ||
        !prepare(worker, eep_case_print(&typed, text), &job, err)) {
        return eep_fail_within(err, "--with");
    }
    *c = job.params;
    return true;
}

bool eep_worker_prepare(eep_worker *worker, const char *line, eep_job *job, eep_error *err)
{
    eep_buffer_clear(&worker->failed_asks);
    if (!prepare(worker, line, job, err)) {
        return false;
    }
    if (!eep_rig_alters_cases(worker->rig)) {
        return true;
    }
    /* An address takes its own keys before it is resolved, and the raw form's after. */
    const eep_kind *kind = job->kind;
    eep_case *c = &job->altered;
    return eep_case_parse(job->text, c, err) &&
           (!is_other_form(kind, c) || alter(worker, kind->other_keys, c, err)) &&
           alter(worker, kind->keys, c, err);
}

/* A snapshot that lacks a field must not pass for the truth: a port that lacks it too would match. */
static void require_fields(const eep_kind *kind, eep_snapshot *out)
{
    out->states_floats = !kind->fields->name;
    if (!kind->fields->name && !out->count) {
        eep_snapshot_fail(out, EEP_FAULT, "the target read no field from the original");
    }
    for (const eep_field_def *def = kind->fields; def->name && out->outcome == EEP_OK; def++) {
        if (!eep_snapshot_find(out, def->name)) {
            eep_snapshot_fail(out, EEP_FAULT, "the target did not read field %s from the original",
                              def->name);
        }
    }
}

void eep_worker_run_original(eep_worker *worker, const eep_job *job, eep_snapshot *out)
{
    eep_snapshot_clear(out);
    eep_error err;
    eep_machine *m = eep_worker_machine(worker, job->kind, &err);
    if (!m) {
        eep_snapshot_fail(out, EEP_FAULT, "%s", err.message);
        return;
    }
    eep_machine_reset(m);
    job->kind->original(worker->rig->opened.game, m, &job->params, out);
    note_halt(worker, out);
    const eep_failure *failure = eep_machine_failure(m);
    if (failure) {
        eep_snapshot_clear(out);
        /* Where in its loop a hang was stopped is chance, so the first line, which groups it, does not say.
         */
        const char *function = failure->hang ? "" : failure->function;
        eep_snapshot_fail(out, failure->hang ? EEP_HANG : EEP_FAULT, "the original %s%s%s\n%s",
                          failure->hang ? "hangs" : "faults", *function ? " in " : "", function,
                          failure->message);
    }
    require_fields(job->kind, out);
}

void eep_worker_run_port(eep_worker *worker, const eep_job *job, eep_trace *trace, eep_snapshot *out)
{
    const eep_rig *rig = worker->rig;
    eep_job altered;
    if (eep_rig_alters_cases(rig)) {
        altered = *job;
        altered.params = job->altered;
        job = &altered;
    }
    eep_snapshot_clear(out);
    if (worker->outside) {
        eep_outside_run(worker->outside, job, trace, out);
    } else if (job->kind->port) {
        job->kind->port(rig->opened.game, &job->params, rig->setup.fpu, trace, out);
    } else {
        eep_snapshot_fail(out, EEP_UNSUPPORTED,
                          "there is no built-in port; give one with --port or --port-cmd");
    }
    note_halt(worker, out);
}

const char *eep_worker_port_errors(const eep_worker *worker)
{
    return worker->outside ? eep_outside_errors(worker->outside) : "";
}

const char *eep_worker_port_version(const eep_worker *worker)
{
    return worker->outside ? eep_outside_version(worker->outside) : "";
}

const eep_snapshot *eep_worker_ask(eep_worker *worker, const eep_case *c, eep_error *err)
{
    char line[EEP_CASE_TEXT];
    if (strcmp(eep_case_print(c, line), worker->asked) == 0) {
        return worker->answer;
    }
    eep_job job;
    if (!prepare(worker, line, &job, err) || !eep_worker_machine(worker, job.kind, err)) {
        return NULL;
    }
    eep_worker_run_original(worker, &job, worker->answer);
    bool ok = worker->answer->outcome == EEP_OK;
    snprintf(worker->asked, sizeof worker->asked, "%s", ok ? line : "");
    if (!ok) {
        eep_buffer_add(&worker->failed_asks, job.text, strlen(job.text) + 1);
        eep_fail(err, EEP_BAD_INPUT, "%s", eep_snapshot_message(worker->answer));
    }
    return ok ? worker->answer : NULL;
}
