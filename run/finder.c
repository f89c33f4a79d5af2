#include "run/finder.h"

#include <string.h>

#include "base/memory.h"

struct eep_finder {
    const eep_property *property;
    eep_worker *worker;
    eep_where_tester *tester; /* or NULL */
    bool *reached;            /* for each place */
    bool *is_hooked;          /* by kind */
    eep_cases cases;
};

eep_finder *eep_finder_create(const eep_property *property)
{
    eep_finder *f = eep_alloc(1, sizeof *f);
    f->property = property;
    f->worker = eep_worker_create(property->plan->sides);
    f->tester = property->where ? eep_where_tester_create(property->where) : NULL;
    f->reached = eep_alloc(property->place_count, sizeof *f->reached);
    f->is_hooked = eep_alloc(f->worker->kind_count, sizeof *f->is_hooked);
    return f;
}

void eep_finder_destroy(eep_finder *f)
{
    eep_where_tester_destroy(f->tester);
    eep_worker_destroy(f->worker);
    eep_cases_free(&f->cases);
    free(f->reached);
    free(f->is_hooked);
    free(f);
}

/* Whether cases of this kind can have the property at all. */
static bool applies(const eep_property *property, const eep_kind *kind)
{
    return (!property->where || eep_where_applies(property->where, kind)) &&
           (!property->place_count || eep_sides_has_original(property->plan->sides, kind));
}

static eep_hook_action note_reached(eep_machine *m, void *reached)
{
    (void)m;
    *(bool *)reached = true;
    return EEP_HOOK_CONTINUE;
}

/* Returns whether it ran every place. */
static bool run_original(eep_finder *f, const eep_resolved_case *resolved)
{
    const eep_property *p = f->property;
    eep_error unused; /* the worker keeps it */
    bool *is_hooked = &f->is_hooked[resolved->kind - p->plan->sides->target->kinds];
    eep_machine *m = eep_worker_machine(f->worker, resolved->kind, &unused);
    for (size_t i = 0; i < p->place_count; i++) {
        f->reached[i] = false;
        if (m && !*is_hooked) {
            eep_machine_hook(m, p->places[i], note_reached, &f->reached[i]);
        }
    }
    *is_hooked = m != NULL;
    eep_worker_run_original(f->worker, resolved, f->worker->original);
    return !memchr(f->reached, false, p->place_count);
}

static bool add(eep_found_batch *batch, eep_case_finding finding, const char *text, const char *note)
{
    batch->cases = eep_grow(batch->cases, &batch->capacity, batch->count + 1, sizeof *batch->cases);
    batch->cases[batch->count++] =
        (eep_found_case){finding, eep_strdup(text), note ? eep_strdup(note) : NULL, NULL, batch->searched};
    return true;
}

static bool add_found(const eep_finder *f, eep_case_finding finding, const char *text, eep_found_batch *batch)
{
    char title[EEP_CASE_TEXT];
    add(batch, finding, text, eep_sides_title(f->worker->sides, text, title));
    batch->cases[batch->count - 1].values = f->tester ? eep_where_values(f->tester) : json_object();
    return true;
}

static bool search_case(eep_finder *f, const eep_resolved_case *resolved, eep_found_batch *batch,
                        eep_error *err)
{
    const eep_property *p = f->property;
    eep_worker *worker = f->worker;
    bool has_original = eep_sides_has_original(worker->sides, resolved->kind);
    bool needs_result = p->where && eep_where_needs_result(p->where, resolved->kind);
    bool is_built_in = resolved->kind->port && !worker->process;
    bool asks_port = needs_result && (!has_original || (is_built_in && !p->skips_port));
    bool holds = true;
    if (asks_port) {
        eep_worker_run_port(worker, resolved, NULL, worker->port);
    }
    bool port_answered = asks_port && worker->port->outcome == EEP_OK;
    if (p->where && (port_answered || !needs_result) &&
        !eep_where_test(f->tester, resolved, port_answered ? worker->port : NULL, &holds, err)) {
        return false;
    }
    if (!holds) {
        return true;
    }
    if (!needs_result && !p->place_count) {
        return add_found(f, EEP_CASE_FOUND, resolved->text, batch);
    }
    if (!has_original) {
        return port_answered
                   ? add_found(f, EEP_CASE_UNCONFIRMED, resolved->text, batch)
                   : add(batch, EEP_CASE_FAILED, resolved->text, eep_snapshot_message(worker->port));
    }
    bool reaches = run_original(f, resolved);
    if (worker->original->outcome != EEP_OK && (needs_result || !reaches)) {
        return add(batch, EEP_CASE_FAILED, resolved->text, eep_snapshot_message(worker->original));
    }
    if (needs_result && !eep_where_test(f->tester, resolved, worker->original, &holds, err)) {
        return false;
    }
    if (!holds) {
        return !port_answered || add(batch, EEP_CASE_DISPUTED, resolved->text, NULL);
    }
    return !reaches || add_found(f, EEP_CASE_FOUND, resolved->text, batch);
}

static bool is_wanted(const eep_finder *f, const char *text)
{
    char name[EEP_CASE_NAME] = "";
    memcpy(name, text, EEP_MIN(strcspn(text, " "), sizeof name - 1));
    return applies(f->property, eep_sides_kind(f->worker->sides, name, NULL));
}

/* The cases that a batch lacks because the original failed to list them may be of any kind. */
static void add_failed_asks(const eep_finder *f, eep_found_batch *batch)
{
    const eep_cases failed = {.texts = f->worker->failed_asks};
    for (const char *text = NULL; (text = eep_cases_next(&failed, text));) {
        add(batch, EEP_CASE_FAILED, text, "the original fails, so the cases that depend on it are unknown");
    }
}

eep_found_batch *eep_find_in_batch(eep_finder *f, uint64_t number)
{
    eep_found_batch *batch = eep_alloc(1, sizeof *batch);
    eep_error why;
    eep_buffer_clear(&f->worker->failed_asks);
    bool ok = eep_plan_batch(f->property->plan, f->worker, number, &f->cases, &why);
    add_failed_asks(f, batch);
    for (const char *text = NULL; ok && (text = eep_cases_next(&f->cases, text));) {
        eep_resolved_case resolved;
        if (is_wanted(f, text)) {
            batch->searched++;
            ok = (eep_worker_prepare(f->worker, text, &resolved, &why)
                      ? search_case(f, &resolved, batch, &why)
                      : add(batch, EEP_CASE_FAILED, text, why.message)) &&
                 eep_worker_ok(f->worker, &why);
        }
    }
    batch->failure = ok ? NULL : memcpy(eep_alloc(1, sizeof why), &why, sizeof why);
    return batch;
}

void eep_found_batch_destroy(eep_found_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        free(batch->cases[i].text);
        free(batch->cases[i].note);
        json_decref(batch->cases[i].values);
    }
    free(batch->cases);
    free(batch->failure);
    free(batch);
}
