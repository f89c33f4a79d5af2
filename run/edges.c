#include "run/edges.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "corpus/sample.h"
#include "emu/system.h"
#include "run/edge_search.h"

/* The end of a range often makes a loop run for minutes. */
enum {
    FIRST_BUDGET = 20000000, /* of a call; each hang halves it */
    LEAST_BUDGET = 500000,
    TIMES_THE_EXAMPLE = 16, /* it is never less */
};

typedef struct {
    eep_cases *out;
    eep_worker *worker;
    eep_key_space space;
    eep_cases latest;              /* the case that was tried last, if it was accepted */
    uint64_t budget, least_budget; /* both 0, for no limit, while the target's own cases run */
} finder;

static bool gives_result(finder *f, const char *text)
{
    eep_worker *worker = f->worker;
    eep_resolved_case resolved;
    eep_error ignored;
    if (!eep_worker_ok(worker, &ignored) || !eep_worker_prepare(worker, text, &resolved, &ignored)) {
        return false;
    }
    if (!eep_sides_has_original(worker->sides, resolved.kind)) {
        return true;
    }
    eep_machine *m = eep_worker_machine(worker, resolved.kind, &ignored);
    if (!m) {
        return false;
    }
    eep_machine_limit_budget(m, EEP_MAX(f->budget, f->least_budget));
    eep_worker_run_original(worker, &resolved, worker->original);
    eep_machine_limit_budget(m, 0);
    f->budget >>= worker->original->outcome == EEP_HANG;
    return worker->original->outcome == EEP_OK;
}

static void add_text(eep_cases *cases, const char *text)
{
    eep_buffer_add(&cases->texts, text, strlen(text) + 1);
    cases->count++;
}

static bool run_point(const uint64_t *point, void *data)
{
    finder *f = data;
    char text[EEP_CASE_TEXT];
    eep_error ignored;
    eep_cases_clear(&f->latest);
    return eep_key_space_print(&f->space, point, text) && eep_cases_add(&f->latest, &ignored, "%s", text) &&
           f->latest.count && gives_result(f, f->latest.texts.data);
}

static void keep_latest(void *data)
{
    finder *f = data;
    add_text(f->out, f->latest.texts.data);
}

static bool take_point(const uint64_t *point, void *data)
{
    finder *f = data;
    bool taken = run_point(point, f);
    if (taken) {
        keep_latest(f);
    }
    return taken;
}

/* Returns the example's params, having set the budgets by what they take. */
static eep_case try_example(finder *f, const eep_kind *kind, eep_machine *m)
{
    eep_worker *worker = f->worker;
    eep_resolved_case example;
    eep_error ignored;
    uint64_t cost = 0;
    if (!kind->example || !eep_worker_prepare(worker, kind->example, &example, &ignored)) {
        example.params.count = 0;
        snprintf(example.params.kind, sizeof example.params.kind, "%s", kind->name);
    } else if (m) {
        uint64_t before = eep_machine_instructions(m);
        eep_worker_run_original(worker, &example, worker->original);
        cost = worker->original->outcome == EEP_OK ? eep_machine_instructions(m) - before : 0;
    }
    f->budget = FIRST_BUDGET;
    f->least_budget = EEP_MAX(TIMES_THE_EXAMPLE * cost, LEAST_BUDGET);
    return example.params;
}

static bool add_kind(finder *f, const eep_kind *kind, uint64_t seed, eep_error *err)
{
    eep_machine *m = NULL;
    if (eep_sides_has_original(f->worker->sides, kind) && !(m = eep_worker_machine(f->worker, kind, err))) {
        return false;
    }
    eep_case example = try_example(f, kind, m);
    f->space = eep_key_space_of(kind->keys, &example);
    eep_key_space_edges(&f->space, seed, take_point, f);
    if (m) {
        eep_search_edges(&(eep_edge_search){&f->space, m, seed, run_point, keep_latest, f});
    }
    free(f->space.axes);
    return true;
}

static bool add_listed(finder *f, eep_error *err)
{
    const eep_sides *sides = f->worker->sides;
    if (sides->target->version < 2 || !sides->target->edges) {
        return true;
    }
    if (!sides->target->edges(sides->opened.game, f->worker, &f->latest, err)) {
        return eep_fail_within(err, "the edge cases of target %s", sides->target->name);
    }
    for (const char *text = NULL; (text = eep_cases_next(&f->latest, text));) {
        if (gives_result(f, text)) {
            add_text(f->out, text);
        }
    }
    return true;
}

bool eep_cases_add_edges(eep_cases *cases, eep_worker *worker, uint64_t seed, eep_error *err)
{
    finder f = {.out = cases, .worker = worker, .latest = {.sides = cases->sides, .kinds = cases->kinds}};
    const eep_kind *kinds = cases->sides->target->kinds;
    bool ok = add_listed(&f, err);
    for (size_t i = 0; ok && kinds[i].name; i++) {
        ok = !eep_cases_want(cases, &kinds[i]) || add_kind(&f, &kinds[i], eep_mix(seed, i), err);
    }
    eep_cases_free(&f.latest);
    return ok && eep_worker_ok(worker, err);
}
