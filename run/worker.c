#include "run/worker.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "bridge/digests.h"
#include "bridge/process.h"
#include "corpus/keys.h"
#include "run/observer.h"

enum {
    HISTORY_BYTES = 1 << 18
};

eep_worker *eep_worker_create(const eep_sides *sides)
{
    eep_worker *worker = eep_alloc(1, sizeof *worker);
    worker->sides = sides;
    while (sides->target->kinds[worker->kind_count].name) {
        worker->kind_count++;
    }
    worker->machines = eep_alloc(worker->kind_count, sizeof(void *));
    worker->observers = eep_alloc(worker->kind_count, sizeof(void *));
    eep_port_spec port = eep_sides_port(sides);
    worker->process = eep_sides_has_outside_port(sides) ? eep_process_create(&port) : NULL;
    worker->original = eep_snapshot_create();
    worker->port = eep_snapshot_create();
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
        eep_observer_destroy(worker->observers[i]);
    }
    eep_process_destroy(worker->process);
    eep_snapshot_destroy(worker->original);
    eep_snapshot_destroy(worker->port);
    eep_snapshot_destroy(worker->answer);
    eep_names_free(&worker->groups);
    free(worker->notes);
    eep_buffer_free(&worker->history);
    free(worker->observers);
    eep_buffer_free(&worker->failed_asks);
    free(worker->machines);
    free(worker);
}

eep_effort eep_worker_effort(const eep_worker *worker)
{
    eep_effort now = {0};
    for (size_t i = 0; i < worker->kind_count; i++) {
        if (worker->machines[i]) {
            now.instructions += eep_machine_instructions(worker->machines[i]);
            now.native_instructions += eep_machine_native_instructions(worker->machines[i]);
            now.warnings += eep_machine_warnings(worker->machines[i]);
            now.nanoseconds += eep_machine_nanoseconds(worker->machines[i]);
        }
    }
    return now;
}

void eep_worker_forget(eep_worker *worker)
{
    worker->asked[0] = '\0';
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

void eep_worker_heed(eep_worker *worker, const _Atomic bool *abandon)
{
    if (worker->process) {
        eep_process_heed(worker->process, abandon);
    }
}

eep_machine *eep_worker_peek(const eep_worker *worker, const eep_kind *kind)
{
    return worker->machines[kind - worker->sides->target->kinds];
}

eep_machine *eep_worker_machine(eep_worker *worker, const eep_kind *kind, eep_error *err)
{
    const eep_sides *sides = worker->sides;
    if (!eep_sides_has_original(sides, kind)) {
        eep_fail(err, EEP_BAD_INPUT, "target %s has no original to run for %s cases", sides->target->name,
                 kind->name);
        return NULL;
    }
    eep_machine **m = &worker->machines[kind - sides->target->kinds];
    if (!*m) {
        *m = eep_kind_machine(sides->target, kind, &sides->setup, &sides->opened, err);
        if (!*m) {
            worker->halt = *err;
        } else if (worker->covering) {
            eep_machine_cover(*m);
        }
    }
    return *m;
}

eep_observer *eep_worker_observer(eep_worker *worker, const eep_kind *kind)
{
    eep_observer **observer = &worker->observers[kind - worker->sides->target->kinds];
    eep_error unused;
    if (!*observer && !worker->sides->digests && eep_sides_has_original(worker->sides, kind)) {
        *observer = eep_observer_create(worker->sides, kind, &unused);
    }
    return *observer;
}

static bool is_other_form(const eep_kind *kind, const eep_case *c)
{
    return kind->other_keys && eep_case_get(c, kind->other_keys->name);
}

static bool resolve(eep_worker *worker, const eep_case *full, eep_resolved_case *resolved, eep_error *err)
{
    const eep_kind *kind = resolved->kind;
    resolved->params = *full;
    if (!kind->resolve) {
        return true;
    }
    if (is_other_form(kind, full)) {
        resolved->params.count = 0;
    }
    err->status = EEP_BAD_INPUT;
    eep_case params = resolved->params;
    eep_case canonical;
    const void *game = worker->sides->opened.game;
    if (kind->resolve(game, worker, full, &params, err)) {
        return eep_keys_apply(kind->keys, game, &params, true, &resolved->params, &canonical, err);
    }
    if (err->status == EEP_SYSTEM) {
        worker->halt = *err;
    }
    return false;
}

static bool prepare(eep_worker *worker, const char *line, eep_resolved_case *resolved, eep_error *err)
{
    const eep_sides *sides = worker->sides;
    eep_case full;
    resolved->kind = eep_sides_read_case(sides, line, &full, resolved->text, err);
    if (!resolved->kind) {
        return false;
    }
    if (sides->has_disc) {
        return resolve(worker, &full, resolved, err);
    }
    size_t index = eep_digests_find(sides->digests, resolved->text);
    return (index != SIZE_MAX && eep_digests_params(sides->digests, index, &resolved->params)) ||
           eep_fail(err, EEP_NOT_FOUND, "%s has no such case, and there is no disc to resolve it with",
                    sides->expect);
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
    eep_resolved_case resolved;
    if (!eep_sides_alter_case(worker->sides, keys, &typed, err) ||
        !prepare(worker, eep_case_print(&typed, text), &resolved, err)) {
        return eep_fail_within(err, "--with");
    }
    *c = resolved.params;
    return true;
}

bool eep_worker_prepare(eep_worker *worker, const char *line, eep_resolved_case *resolved, eep_error *err)
{
    eep_buffer_clear(&worker->failed_asks);
    if (!prepare(worker, line, resolved, err)) {
        return false;
    }
    if (!eep_sides_alters_cases(worker->sides)) {
        return true;
    }
    /* An address takes its own keys before it is params, and the raw form's after. */
    const eep_kind *kind = resolved->kind;
    eep_case *c = &resolved->altered;
    return eep_case_parse(resolved->text, c, err) &&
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

void eep_worker_run_original(eep_worker *worker, const eep_resolved_case *resolved, eep_snapshot *out)
{
    eep_snapshot_clear(out);
    eep_error err;
    eep_machine *m = eep_worker_machine(worker, resolved->kind, &err);
    if (!m) {
        eep_snapshot_fail(out, EEP_FAULT, "%s", err.message);
        return;
    }
    eep_machine_reset(m);
    resolved->kind->original(worker->sides->opened.game, m, &resolved->params, out);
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
    require_fields(resolved->kind, out);
}

static void add_to_history(eep_worker *worker, const char *text)
{
    eep_buffer *history = &worker->history;
    if (!eep_process_is_used(worker->process)) {
        eep_buffer_clear(history);
    } else if (history->size > HISTORY_BYTES) {
        const char *kept = strchr(history->data + HISTORY_BYTES / 2, '\0') + 1;
        history->size -= (size_t)(kept - history->data);
        memmove(history->data, kept, history->size);
    }
    eep_buffer_add(history, text, strlen(text) + 1);
}

void eep_worker_run_port(eep_worker *worker, const eep_resolved_case *resolved, eep_trace *trace,
                         eep_snapshot *out)
{
    const eep_sides *sides = worker->sides;
    eep_resolved_case altered;
    if (eep_sides_alters_cases(sides)) {
        altered = *resolved;
        altered.params = resolved->altered;
        resolved = &altered;
    }
    eep_snapshot_clear(out);
    if (worker->process) {
        add_to_history(worker, resolved->text);
        eep_process_run(worker->process, resolved, trace, out);
    } else if (resolved->kind->port) {
        resolved->kind->port(sides->opened.game, &resolved->params, sides->setup.fpu, trace, out);
    } else {
        eep_snapshot_fail(out, EEP_UNSUPPORTED,
                          "there is no built-in port; give one with --port or --port-cmd");
    }
    note_halt(worker, out);
}

const char *eep_worker_port_errors(const eep_worker *worker)
{
    return worker->process ? eep_process_errors(worker->process) : "";
}

const char *eep_worker_port_version(const eep_worker *worker)
{
    return worker->process ? eep_process_version(worker->process) : "";
}

const eep_snapshot *eep_worker_ask(eep_worker *worker, const eep_case *c, eep_error *err)
{
    char line[EEP_CASE_TEXT];
    if (strcmp(eep_case_print(c, line), worker->asked) == 0) {
        return worker->answer;
    }
    eep_resolved_case resolved;
    if (!prepare(worker, line, &resolved, err) || !eep_worker_machine(worker, resolved.kind, err)) {
        return NULL;
    }
    eep_worker_run_original(worker, &resolved, worker->answer);
    bool ok = worker->answer->outcome == EEP_OK;
    if (worker->asks) {
        eep_buffer_add(worker->asks, resolved.text, strlen(resolved.text) + 1);
    }
    snprintf(worker->asked, sizeof worker->asked, "%s", ok ? line : "");
    if (!ok) {
        eep_buffer_add(&worker->failed_asks, resolved.text, strlen(resolved.text) + 1);
        eep_fail(err, EEP_BAD_INPUT, "%s", eep_snapshot_message(worker->answer));
    }
    return ok ? worker->answer : NULL;
}
