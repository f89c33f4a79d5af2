/* Runs both sides of one case, and says what differs first. */
#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "bisect/diagnose.h"

typedef struct {
    const eep_sides *sides;
    const eep_resolved_case *resolved;
    const eep_field_def *defs;
    const eep_snapshot *original, *port;
    eep_trace *port_trace;
    eep_observer *observer; /* NULL where the original cannot be run */
    eep_timeline timeline;
    const eep_differences *differences;
    eep_bisection *out;
} inquiry;

/* Tracing */

static const char *stack_of(const void *data, size_t index)
{
    const inquiry *q = data;
    return eep_observer_site(q->observer, q->timeline.recording.places[index].site);
}

static void trace_original(inquiry *q)
{
    eep_bisection *out = q->out;
    if (!q->observer) {
        eep_buffer_printf(&out->notes, "%s, so there are no draws to compare and no instruction to name.\n",
                          q->sides->digests ? "Recorded results stand for the original"
                                            : "This target has no original to run");
        return;
    }
    eep_observer_add_states(q->observer);
    q->timeline =
        eep_timeline_of(q->observer, q->resolved, q->original, q->port, q->differences, q->port_trace);
    out->result.earliest = q->timeline.difference;
    out->rng = eep_observer_rng(q->observer);
    const char *blindness = eep_observer_blindness(q->observer);
    out->original_traced = !blindness && q->timeline.recording.finished;
    if (out->original_traced) {
        eep_rnglog_of_trace(&out->original_log, q->timeline.recording.trace, stack_of, q);
    } else {
        eep_buffer_printf(&out->notes, "The original's draws cannot be traced: %s.\n",
                          blindness ? blindness : "there are too many");
    }
    if (q->timeline.resolving_draws) {
        eep_buffer_printf(
            &out->notes,
            "The port's first %zu draws were taken to be those that resolve the case, and left out.\n",
            q->timeline.resolving_draws);
    }
}

/* A field that holds the original's number of draws holds the port's too. */
static void note_draw_count(inquiry *q)
{
    int64_t draws = (int64_t)q->out->original_log.count;
    for (size_t i = 0; i < q->differences->count; i++) {
        const eep_field *original = eep_snapshot_find(q->original, q->differences->items[i].field);
        const eep_field *port = eep_snapshot_find(q->port, q->differences->items[i].field);
        if (draws && eep_field_count(original) == 1 && eep_field_count(port) == 1 &&
            eep_field_int(original, 0) == draws) {
            eep_buffer_printf(&q->out->notes,
                              "Going by %s, the port made %" PRId64 " draws and the original %" PRId64 ".\n",
                              original->name, eep_field_int(port, 0), draws);
        }
    }
}

static void take_port_trace(inquiry *q)
{
    eep_bisection *out = q->out;
    /* Only a port that answers in JSON can say that it made no draws; others then show none. */
    out->port_traced = q->port_trace->given || (out->original_traced && out->original_log.count == 0);
    if (out->port_traced) {
        eep_rnglog_of_trace(&out->port_log, q->port_trace, NULL, NULL);
    } else if (out->original_traced) {
        note_draw_count(q);
        eep_buffer_puts(&out->notes,
                        "The port gave no trace. With its draws, bisect would name the first that "
                        "differs, and any that is missing, extra or changed.\n");
    }
    if (q->port_trace->overflowed) {
        eep_buffer_printf(&out->notes, "Only the port's first %d draws were kept.\n", EEP_TRACE_LIMIT);
    }
}

/* Values */

/* Whether the port has this value somewhere else, as it would if it only put it in the wrong place. */
static bool is_misplaced(const eep_field *port, int64_t value)
{
    for (size_t i = 0; i < port->count; i++) {
        if (eep_field_int(port, i) == value) {
            return true;
        }
    }
    return false;
}

static void note_lack_of_writer(const inquiry *q, const eep_field *field, const char *element)
{
    uint32_t address = 0;
    uint32_t size = 0;
    bool was_read = eep_field_source(field, q->timeline.element, &address, &size);
    eep_buffer_printf(&q->out->notes, "No store can be named: %s %s.\n", element,
                      q->timeline.element >= field->count ? "is an element that only the port has"
                      : !was_read ? "is worked out by the target, and not copied from the original's memory"
                      : eep_observer_is_rng(q->observer, address)
                          ? "is the RNG's own"
                          : "is never written by the original, and keeps the value that it had at the start");
}

/* Describes the writer of the earliest element and blames it, or for a miscalculated float whatever computed
 * that. Returns whether only the element's last bits differ. */
static bool blame_writer(const inquiry *q, eep_buffer *element)
{
    const char *name = q->differences->items[q->timeline.difference].field;
    size_t index = q->timeline.element;
    if (index == EEP_NOWHERE) {
        eep_buffer_puts(element, name);
        return false;
    }
    const eep_field *original = eep_snapshot_find(q->original, name);
    const eep_field *port = eep_snapshot_find(q->port, name);
    const eep_field_def *def = eep_field_def_find(q->defs, name);
    eep_element_name(def ? def : &(eep_field_def){.name = name}, index, element);
    bool is_near = eep_elements_are_near(original, port, index);
    eep_writer *writer = &q->out->writer;
    if (q->timeline.stored) {
        snprintf(writer->element, sizeof writer->element, "%s", element->data);
        eep_describe_writer(q->observer, q->resolved, original, index, q->timeline.stored, writer);
        bool miscalculated =
            writer->computed.pc && (is_near || !is_misplaced(port, eep_field_int(original, index)));
        eep_blame(&q->out->diagnosis, miscalculated ? writer->computed.function : writer->author);
    } else {
        note_lack_of_writer(q, original, element->data);
    }
    return is_near;
}

static void explain_by_values(const inquiry *q)
{
    eep_diagnosis *d = &q->out->diagnosis;
    const char *name = q->differences->items[q->timeline.difference].field;
    eep_buffer element = {0};
    bool is_near = blame_writer(q, &element);
    if (!eep_snapshot_find(q->port, name) && eep_field_def_find(q->defs, name)) {
        eep_diagnose(d, EEP_CAUSE_UNKNOWN, "The port leaves out %s; --ignore would allow that.", name);
    } else if (!eep_diagnose_shape(q->defs, name, q->original, q->port, d)) {
        eep_diagnose(d, EEP_CAUSE_UNKNOWN, "The first difference is in %s%s.%s", eep_buffer_text(&element),
                     !q->timeline.traced               ? ""
                     : q->timeline.draw == EEP_NOWHERE ? ", and all draws agree"
                                                       : ", before the draws diverge",
                     is_near
                         ? " Only its last bits differ: compare the order of the operations, and look for "
                           "host arithmetic among them."
                         : "");
    }
    eep_buffer_free(&element);
}

/* Draws */

static bool only_scalars_differ(const inquiry *q)
{
    for (size_t i = 0; i < q->differences->count; i++) {
        const eep_field_def *def = eep_field_def_find(q->defs, q->differences->items[i].field);
        if (!def || !def->scalar) {
            return false;
        }
    }
    return true;
}

/* Fills in how the draws compare. The cause is none if they agree. */
static eep_diagnosis compare_draws(const inquiry *q)
{
    eep_bisection *out = q->out;
    const eep_rnglog *a = &out->original_log;
    const eep_rnglog *b = &out->port_log;
    eep_diagnosis d = {0};
    bool traced = out->original_traced && out->port_traced;
    eep_draw_gap gap = {.at = traced ? eep_logs_diverge(a, b) : EEP_NOWHERE};
    size_t state_at = traced && q->differences->count ? eep_logs_states_part(a, b, gap.at) : EEP_NOWHERE;
    if (state_at != EEP_NOWHERE) {
        gap.at = state_at;
        eep_diagnose_state(a, q->port_trace, state_at, &d);
    } else if (gap.at != EEP_NOWHERE) {
        gap = eep_diagnose_draws(a, b, gap.at, only_scalars_differ(q), &d);
    }
    out->draws = eep_logs_compare_from(a, b, gap.at, gap.original, gap.port);
    out->draws.states_differ = state_at != EEP_NOWHERE;
    return d;
}

/* A draw that is missing or extra among others that look the same may be any of them. */
static bool may_be_first(const inquiry *q, eep_cause cause)
{
    const eep_rnglog *a = &q->out->original_log;
    const eep_rnglog *longer = cause == EEP_CAUSE_EXTRA_DRAW ? &q->out->port_log : a;
    size_t at = q->out->draws.first;
    while ((cause == EEP_CAUSE_MISSING_DRAW || cause == EEP_CAUSE_EXTRA_DRAW) && at > 0 &&
           eep_tokens_agree(longer->tokens[at - 1], longer->tokens[at])) {
        at--;
    }
    return at < a->count && q->timeline.recording.places[at].moment < q->timeline.moment;
}

static void investigate(inquiry *q)
{
    eep_bisection *out = q->out;
    bool is_filtered = eep_filter_is_set(&q->sides->filter);
    if (is_filtered) {
        eep_buffer_puts(&out->notes, "Fields left out by --only or --ignore were not compared.\n");
    }
    trace_original(q);
    take_port_trace(q);
    eep_diagnosis by_draws = compare_draws(q);
    bool draws_first = by_draws.cause &&
                       (q->timeline.draws_first || !q->differences->count || may_be_first(q, by_draws.cause));
    if (q->port->outcome != EEP_OK) {
        eep_blame(&out->diagnosis, by_draws.function);
        eep_diagnose(&out->diagnosis, EEP_CAUSE_UNKNOWN, "The port gave no result.");
    } else if (by_draws.cause && !q->differences->count && is_filtered) {
        eep_buffer_puts(&out->notes, "The draws diverge, but no field that was compared depends on that.\n");
    } else if (draws_first) {
        if (q->differences->count && !q->timeline.draws_first) {
            explain_by_values(q); /* for the writer, which narrows it down */
        }
        out->diagnosis = by_draws;
        if (by_draws.cause != EEP_CAUSE_UNKNOWN && out->writer.draws) {
            eep_diagnose(&out->diagnosis, by_draws.cause,
                         "%s %s is already wrong after draw %zu, so look there or just before.",
                         by_draws.explanation, out->writer.element, out->writer.draws - 1);
        }
    } else if (q->differences->count) {
        eep_blame(&out->diagnosis, by_draws.function);
        explain_by_values(q);
    }
    const eep_timeline *t = &q->timeline;
    if (out->diagnosis.cause && (draws_first || !out->writer.store.pc) && t->recording.places &&
        out->draws.first < out->original_log.count) {
        out->place = (eep_place){t->recording.places[out->draws.first].pc,
                                 t->recording.places[out->draws.first].moment, false};
    } else if (out->diagnosis.cause) {
        out->place = (eep_place){out->writer.store.pc, t->stored, false};
    }
}

void eep_look_at_case(eep_worker *worker, const eep_resolved_case *resolved, eep_bisection *out)
{
    inquiry q = {.sides = worker->sides,
                 .resolved = resolved,
                 .original = worker->original,
                 .port = worker->port,
                 .port_trace = eep_trace_create(),
                 .timeline = {.draw = EEP_NOWHERE, .element = EEP_NOWHERE},
                 .differences = &out->result.differences,
                 .out = out};
    eep_check_case_traced(worker, resolved, q.port_trace, worker->original, worker->port, &out->result);
    if (out->result.verdict == EEP_ERROR || out->result.verdict == EEP_SKIPPED) {
        out->draws = eep_logs_compare_from(&out->original_log, &out->port_log, EEP_NOWHERE, 0, 0);
    } else {
        q.defs = eep_field_defs(resolved->kind->fields, q.original);
        eep_error unused;
        q.observer = q.sides->digests ? NULL : eep_observer_create(q.sides, resolved->kind, &unused);
        investigate(&q);
    }
    eep_recording_free(&q.timeline.recording);
    eep_observer_destroy(q.observer);
    eep_trace_destroy(q.port_trace);
}
