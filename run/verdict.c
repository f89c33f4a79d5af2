/* From two snapshots to a verdict. Only two sides that both ended well, and agree, are a match. */
#include "run/worker.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "bridge/digests.h"
#include "corpus/keys.h"
#include "run/timeline.h"

enum {
    FEW_VALUES = 256,
    CAUSE_BYTES = 200,
};

static char *first_line(const char *text)
{
    return eep_format("%.*s", (int)eep_cut_length(text, EEP_MIN(strcspn(text, "\n"), CAUSE_BYTES)), text);
}

static void decide(eep_result *result, eep_verdict verdict, const char *message)
{
    result->verdict = verdict;
    result->cause = first_line(message);
    result->message = eep_strdup(message);
}

static void describe_case(const eep_resolved_case *resolved, eep_result *result)
{
    char text[EEP_CASE_TEXT];
    *result = (eep_result){.text = eep_strdup(resolved->text),
                           .params = eep_strdup(eep_case_print(&resolved->params, text))};
    eep_buffer inputs = {0};
    eep_buffer_puts(&inputs, resolved->kind->name);
    for (size_t i = 0; i < resolved->params.count; i++) {
        const eep_key *key = eep_key_find(resolved->kind->keys, resolved->params.pairs[i].key);
        if (key && !key->length && !(key->flags & EEP_KEY_WIDE) &&
            (key->choices || (key->max > key->min && (uint64_t)key->max - (uint64_t)key->min < FEW_VALUES))) {
            eep_buffer_printf(&inputs, " %s=%s", key->name, resolved->params.pairs[i].value);
        }
    }
    result->inputs = inputs.data;
}

void eep_unresolved_result(const char *text, const eep_error *why, eep_result *result)
{
    *result = (eep_result){.text = eep_strdup(text)};
    decide(result, EEP_ERROR, why->message);
}

static bool any_admitted(const eep_sides *sides, const eep_kind *kind)
{
    for (const eep_field_def *def = kind->fields; def->name; def++) {
        if (eep_filter_admits(&sides->filter, def->name)) {
            return true;
        }
    }
    return !kind->fields->name;
}

static bool reads_field(const char *reads, const char *field)
{
    for (const char *at = reads; at && *at; at += strspn(at, " ")) {
        char pattern[96];
        size_t length = strcspn(at, " ");
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, at);
        if (eep_filter_names(pattern, field)) {
            return true;
        }
        at += length;
    }
    return !reads;
}

/* The listed fields that a rule cannot rely on: the ignored ones, and those that the port left out. */
typedef struct {
    const char **names;
    size_t count, capacity;
} gaps;

static gaps find_gaps(const eep_sides *sides, const eep_kind *kind, const eep_snapshot *port)
{
    gaps found = {0};
    for (const eep_field_def *def = eep_field_defs(kind->fields, port); def->name; def++) {
        if (!eep_filter_admits(&sides->filter, def->name) || !eep_snapshot_find(port, def->name)) {
            found.names = eep_grow(found.names, &found.capacity, found.count + 1, sizeof(char *));
            found.names[found.count++] = def->name;
        }
    }
    return found;
}

static bool can_read(const char *reads, const gaps *missing)
{
    for (size_t i = 0; i < missing->count; i++) {
        if (reads_field(reads, missing->names[i])) {
            return false;
        }
    }
    return true;
}

/* Checks the invariants and counts the rates. Returns how many of either applied. */
static size_t apply_rules(const eep_sides *sides, const eep_resolved_case *resolved, const eep_snapshot *port,
                          eep_result *result)
{
    const eep_kind *kind = resolved->kind;
    if ((!sides->has_disc && sides->target->open) || (!kind->invariants && !kind->rates)) {
        return 0;
    }
    const eep_case *params = eep_sides_alters_cases(sides) ? &resolved->altered : &resolved->params;
    void *studied = kind->study ? kind->study(sides->opened.game, params, port) : NULL;
    if (kind->study && !studied) {
        eep_out_of_memory();
    }
    const void *game = studied ? studied : sides->opened.game;
    gaps missing = find_gaps(sides, kind, port);
    size_t applied = 0;
    for (const eep_invariant *rule = kind->invariants; rule && rule->name; rule++) {
        eep_error why;
        why.message[0] = '\0';
        bool applies = can_read(rule->reads, &missing);
        applied += applies;
        if (applies && !rule->holds(game, params, port, &why)) {
            char name[96];
            snprintf(name, sizeof name, "invariant %s", rule->name);
            eep_differences_add(&result->differences, name, "%s: %s", name,
                                *why.message ? why.message : "broken");
        }
    }
    size_t capacity = 0;
    for (const eep_rate *rate = kind->rates; rate && rate->name; rate++) {
        if (can_read(rate->reads, &missing)) {
            result->rates = eep_grow(result->rates, &capacity, result->rate_count + 1, sizeof *result->rates);
            eep_rate_count *count = &result->rates[result->rate_count++];
            count->name = rate->name;
            rate->count(game, params, port, &count->tally);
            applied++;
        }
    }
    free(missing.names);
    free(studied);
    return applied;
}

static void note_failed_port(const eep_snapshot *port, bool has_reference, eep_result *result)
{
    const char *outcome = eep_outcome_name(port->outcome);
    char *why = first_line(eep_snapshot_message(port));
    eep_difference *d =
        eep_differences_add(&result->differences, "outcome", "outcome: %sport %s%s%s",
                            has_reference ? "original ok, " : "", outcome, *why ? ": " : "", why);
    snprintf(d->original, sizeof d->original, "%s", has_reference ? "ok" : "");
    snprintf(d->port, sizeof d->port, "%s", outcome);
    d->differing = d->original_length = d->port_length = 1;
    result->cause = eep_format("outcome: port %s%s%s", outcome, *why ? ": " : "", why);
    result->message = eep_strdup(eep_snapshot_message(port));
    result->port_faulted = port->outcome == EEP_FAULT;
    free(why);
}

/* Where there is nothing to compare with, a port still owes every listed field. */
static void note_missing_fields(const eep_sides *sides, const eep_kind *kind, const eep_snapshot *port,
                                eep_differences *out)
{
    for (const eep_field_def *def = kind->fields; def->name; def++) {
        if (eep_filter_admits(&sides->filter, def->name) && !eep_snapshot_find(port, def->name)) {
            eep_differences_add(out, def->name, "%s: missing from the port", def->name);
        }
    }
}

static uint64_t element_count(const eep_snapshot *snapshot)
{
    uint64_t count = 0;
    for (size_t i = 0; i < snapshot->count; i++) {
        count += snapshot->fields[i]->count;
    }
    return count;
}

/* Fills `original` from the digests or by running it, and returns the digest's index or SIZE_MAX. */
static size_t get_reference(eep_worker *worker, const eep_resolved_case *resolved, eep_snapshot *original,
                            eep_result *result)
{
    const eep_sides *sides = worker->sides;
    size_t index = sides->digests ? eep_digests_find(sides->digests, resolved->text) : SIZE_MAX;
    if (index != SIZE_MAX) {
        eep_digests_snapshot(sides->digests, index, original);
    } else if (sides->digests) {
        eep_snapshot_fail(original, EEP_FAULT, "the file of --expect has no such case");
    } else if (eep_sides_has_original(sides, resolved->kind)) {
        const eep_machine *m = eep_worker_peek(worker, resolved->kind);
        uint64_t before = m ? eep_machine_instructions(m) : 0;
        eep_worker_run_original(worker, resolved, original);
        m = eep_worker_peek(worker, resolved->kind);
        result->cost = m ? eep_machine_instructions(m) - before : 0;
    }
    return index;
}

static void reach_verdict(eep_worker *worker, const eep_resolved_case *resolved, eep_trace *trace,
                          eep_snapshot *original, eep_snapshot *port, eep_result *result)
{
    const eep_sides *sides = worker->sides;
    const eep_kind *kind = resolved->kind;
    describe_case(resolved, result);
    eep_snapshot_clear(original);
    eep_snapshot_clear(port);
    if (!any_admitted(sides, kind)) {
        decide(result, EEP_SKIPPED, EEP_SKIP_EXCUSED);
        return;
    }
    size_t digest = get_reference(worker, resolved, original, result);
    if (original->outcome != EEP_OK) {
        decide(result, EEP_ERROR,
               *eep_snapshot_message(original) ? eep_snapshot_message(original)
               : original->outcome == EEP_HANG ? "the original hangs"
                                               : "the original faults");
        return;
    }
    eep_worker_run_port(worker, resolved, trace, port);
    if (port->halted) {
        decide(result, EEP_ERROR, eep_snapshot_message(port));
        return;
    }
    if (port->outcome == EEP_UNSUPPORTED) {
        decide(result, EEP_SKIPPED,
               *eep_snapshot_message(port) ? eep_snapshot_message(port) : "the port does not support it");
        return;
    }

    bool has_reference = sides->digests || eep_sides_has_original(sides, kind);
    eep_differences *differences = &result->differences;
    size_t checked = 0;
    if (port->outcome != EEP_OK) {
        note_failed_port(port, has_reference, result);
    } else if (has_reference) {
        checked = sides->digests
                      ? eep_digests_compare(sides->digests, digest, &sides->filter, port, differences)
                      : eep_compare(kind->fields, &sides->filter, !eep_sides_has_outside_port(sides),
                                    original, port, differences);
        apply_rules(sides, resolved, port, result);
    } else {
        note_missing_fields(sides, kind, port, differences);
        checked = apply_rules(sides, resolved, port, result);
    }

    if (differences->count) {
        const char *errors = eep_worker_port_errors(worker);
        result->verdict = EEP_MISMATCHED;
        result->cause = result->cause ? result->cause : eep_strdup(differences->items[0].field);
        result->port_errors = *errors ? eep_strdup(errors) : NULL;
        result->cost = result->cost ? result->cost : element_count(port);
    } else if (!checked) {
        decide(result, EEP_SKIPPED, has_reference ? EEP_SKIP_EXCUSED : EEP_SKIP_NO_RULE);
    } else {
        result->verdict = has_reference ? EEP_MATCHED : EEP_HELD;
    }
}

/* In the cause too, so that such cases are a group of their own, which every report names. */
static void add_caveat(const eep_sides *sides, const eep_resolved_case *resolved, eep_result *result)
{
    bool failed = result->verdict == EEP_MISMATCHED || result->verdict == EEP_ERROR;
    const char *caveat =
        failed && sides->opened.caveat ? sides->opened.caveat(sides->opened.game, &resolved->params) : NULL;
    if (!caveat) {
        return;
    }
    char *cause = eep_format("%s; %s", result->cause, caveat);
    char *message =
        eep_format("%s\nnote: %s", result->message ? result->message : eep_result_summary(result), caveat);
    free(result->cause);
    free(result->message);
    result->cause = cause;
    result->message = message;
}

void eep_check_case_traced(eep_worker *worker, const eep_resolved_case *resolved, eep_trace *trace,
                           eep_snapshot *original, eep_snapshot *port, eep_result *result)
{
    reach_verdict(worker, resolved, trace, original, port, result);
    add_caveat(worker->sides, resolved, result);
}

/* One fault soon makes many fields differ, and which of them is listed first is chance. */
static void name_what_differs_first(eep_worker *worker, const eep_resolved_case *resolved,
                                    const eep_snapshot *original, const eep_snapshot *port,
                                    eep_result *result)
{
    eep_observer *observer = eep_worker_observer(worker, resolved->kind);
    if (!observer) {
        return;
    }
    eep_trace *trace = eep_trace_create();
    if (!eep_observer_blindness(observer)) {
        eep_snapshot *again = eep_snapshot_create();
        eep_worker_run_port(worker, resolved, trace, again);
        trace->given &= again->outcome == EEP_OK;
        eep_snapshot_destroy(again);
    }
    eep_timeline timeline = eep_timeline_of(observer, resolved, original, port, &result->differences, trace);
    result->earliest = timeline.difference;
    free(result->cause);
    result->cause = eep_timeline_name(&timeline, &result->differences);
    eep_recording_free(&timeline.recording);
    eep_trace_destroy(trace);
}

void eep_check_case(eep_worker *worker, const eep_resolved_case *resolved, eep_snapshot *original,
                    eep_snapshot *port, eep_result *result)
{
    reach_verdict(worker, resolved, NULL, original, port, result);
    if (result->verdict == EEP_MISMATCHED && port->outcome == EEP_OK) {
        name_what_differs_first(worker, resolved, original, port, result);
    }
    add_caveat(worker->sides, resolved, result);
}
