/* Runs both sides, then tries the explanations in order of how much each proves. */
#include "bisect/bisect.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "bisect/diagnose.h"

enum {
    FEWEST_ROUNDINGS = 16
};

typedef struct {
    const eep_sides *sides;
    const eep_resolved_case *resolved;
    const eep_field_def *defs;
    eep_snapshot *original, *port;
    eep_trace *port_trace;
    eep_observer *observer; /* NULL where the original cannot be run */
    eep_recording recording;
    eep_writes *writes;
    const eep_differences *differences;
    eep_bisection *out;
} inquiry;

const char *eep_cause_name(eep_cause cause)
{
    static const char *const names[] = {
        [EEP_CAUSE_UNKNOWN] = "unknown",
        [EEP_CAUSE_MISSING_DRAW] = "missing draw",
        [EEP_CAUSE_EXTRA_DRAW] = "extra draw",
        [EEP_CAUSE_CHANGED_DRAW] = "changed draw",
        [EEP_CAUSE_REORDERED_DRAWS] = "reordered draws",
        [EEP_CAUSE_MISSING_STAGE] = "missing stage",
        [EEP_CAUSE_REWOUND_RNG] = "rewound RNG",
        [EEP_CAUSE_WRONG_STATE] = "wrong state",
        [EEP_CAUSE_FLOAT_ROUNDING] = "float rounding",
        [EEP_CAUSE_TRANSPOSED] = "transposed",
        [EEP_CAUSE_SHIFTED] = "shifted",
    };
    return names[cause];
}

bool eep_diagnose(eep_diagnosis *diagnosis, eep_cause cause, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(diagnosis->explanation, sizeof diagnosis->explanation, format, args);
    va_end(args);
    diagnosis->cause = cause;
    return true;
}

void eep_blame(eep_diagnosis *diagnosis, const char *function)
{
    snprintf(diagnosis->function, sizeof diagnosis->function, "%s", function ? function : "");
}

/* Tracing */

static const char *stack_of(const void *data, size_t index)
{
    const inquiry *q = data;
    return eep_observer_site(q->observer, q->recording.places[index].site);
}

static void trace_original(inquiry *q)
{
    eep_bisection *out = q->out;
    eep_error err;
    if (q->sides->digests || !eep_sides_has_original(q->sides, q->resolved->kind)) {
        eep_buffer_printf(&out->notes, "%s, so there are no draws to compare and no instruction to name.\n",
                          q->sides->digests ? "Recorded results stand for the original"
                                            : "This target has no original to run");
        return;
    }
    q->observer = eep_observer_create(q->sides, q->resolved, &err);
    if (!q->observer) {
        eep_buffer_printf(&out->notes, "The original cannot be traced: %s.\n", err.message);
        return;
    }
    q->writes = eep_writes_watch(q->observer, q->defs, q->differences, q->original, q->port);
    q->recording = eep_observer_run(q->observer, 0, 0);
    eep_writes_stop(q->writes);
    const char *blindness = eep_observer_blindness(q->observer);
    out->original_traced = !blindness && q->recording.finished;
    if (out->original_traced) {
        eep_rnglog_of_trace(&out->original_log, q->recording.trace, stack_of, q);
    } else {
        eep_buffer_printf(&out->notes, "The original's draws cannot be traced: %s.\n",
                          blindness ? blindness : "there are too many");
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

/* Whether the port has this element's value somewhere else, as it would if it only put it in the wrong place.
 */
static bool is_misplaced(const eep_field *port, eep_element element)
{
    for (size_t i = 0; i < port->count; i++) {
        if (eep_field_int(port, i) == eep_field_int(element.field, element.index)) {
            return true;
        }
    }
    return false;
}

/* Describes the element's writer and blames it, or for a miscalculated float whatever computed that. */
static bool blame_writer(inquiry *q, eep_element element)
{
    if (!element.field) {
        return false;
    }
    eep_writer *writer = &q->out->writer;
    eep_writes_describe(q->writes, element, writer);
    if (!writer->store.pc) { /* stores wrote parts of it, but none gave it the value that was read */
        *writer = (eep_writer){0};
        return false;
    }
    const eep_field *port = eep_snapshot_find(q->port, element.field->name);
    bool miscalculated = writer->computed.pc && (eep_elements_are_near(element.field, port, element.index) ||
                                                 !is_misplaced(port, element));
    eep_blame(&q->out->diagnosis, miscalculated ? writer->computed.function : writer->author);
    return true;
}

/* Where values are only misplaced, one that was never filled in would lead to whatever cleared it. */
static bool blame_first_writer(inquiry *q)
{
    eep_cause cause = q->out->diagnosis.cause;
    bool misplaced = cause == EEP_CAUSE_TRANSPOSED || cause == EEP_CAUSE_SHIFTED;
    return q->writes && blame_writer(q, eep_writes_first(q->writes, misplaced));
}

static bool blame_earliest_writer(inquiry *q, size_t before)
{
    return q->writes && blame_writer(q, eep_writes_earliest(q->writes, before));
}

static bool all_are_floats(const eep_field_def *defs, const eep_differences *differences)
{
    for (size_t i = 0; i < differences->count; i++) {
        const eep_field_def *def = eep_field_def_find(defs, differences->items[i].field);
        if (def && def->type != EEP_F32) {
            return false;
        }
    }
    return true;
}

/* Whether, in the first field that differs, `other` has nearly all the port's roundings. Two models that
 * differ from a third by one unit agree with each other by chance only half the time. */
static bool has_ports_roundings(const inquiry *q, const eep_snapshot *other)
{
    const char *name = q->differences->items[0].field;
    const eep_field *original = eep_snapshot_find(q->original, name);
    const eep_field *port = eep_snapshot_find(q->port, name);
    const eep_field *candidate = eep_snapshot_find(other, name);
    size_t near = 0;
    size_t fixed = 0;
    for (size_t i = 0; original && port && candidate && i < original->count; i++) {
        if (eep_elements_are_near(original, port, i)) {
            near++;
            fixed += !eep_elements_differ(candidate, port, i);
        }
    }
    return near >= FEWEST_ROUNDINGS && 10 * fixed >= 9 * near;
}

/* What of the port's the original gives under the model; NULL for nothing. A port may use it only in part. */
static const char *model_explains(const inquiry *q, eep_fpu_model model)
{
    const eep_field_def *defs = q->defs;
    eep_sides sides = *q->sides;
    sides.setup.fpu = model;
    eep_worker *worker = eep_worker_create(&sides);
    eep_snapshot *other = eep_snapshot_create();
    eep_differences left = {0};
    eep_worker_run_original(worker, q->resolved, other);
    bool ran = other->outcome == EEP_OK;
    eep_compare(defs, &sides.filter, false, other, q->port, &left);
    const char *what = NULL;
    if (left.count == 0) {
        what = "the port's whole result";
    } else if (has_ports_roundings(q, other)) {
        what = "the port's roundings in the first field that differs";
    } else if (all_are_floats(defs, &left) && !all_are_floats(defs, q->differences)) {
        what = "all the port's integers";
    }
    eep_differences_free(&left);
    eep_snapshot_destroy(other);
    eep_worker_destroy(worker);
    return ran ? what : NULL;
}

static bool diagnose_floats(inquiry *q)
{
    static const eep_fpu_model models[] = {EEP_FPU_IEEE, EEP_FPU_MANUAL, EEP_FPU_CONSOLE};
    eep_fpu_model own = q->sides->setup.fpu;
    bool is_field = eep_field_def_find(q->defs, q->differences->items[0].field) != NULL;
    for (size_t i = 0; q->observer && is_field && i < EEP_COUNT(models); i++) {
        const char *what = models[i] == own ? NULL : model_explains(q, models[i]);
        if (what) {
            return eep_diagnose(
                &q->out->diagnosis, EEP_CAUSE_FLOAT_ROUNDING,
                "With %s floats in place of %s, the original gives %s.%s", eep_fpu_name(models[i]),
                eep_fpu_name(own), what,
                models[i] == EEP_FPU_IEEE ? " Host floats round to nearest, and the EE toward zero." : "");
        }
    }
    return false;
}

/* Finds a cause that the values prove whatever the draws do. */
static bool diagnose_values(inquiry *q)
{
    if (q->differences->count == 0 || q->port->outcome != EEP_OK) {
        return false;
    }
    return diagnose_floats(q) || eep_diagnose_shape(q->defs, q->differences->items[0].field, q->original,
                                                    q->port, &q->out->diagnosis);
}

static bool differs_by_rounding(const inquiry *q)
{
    const eep_difference *first = q->differences->items;
    const eep_field *original = eep_snapshot_find(q->original, first->field);
    const eep_field *port = eep_snapshot_find(q->port, first->field);
    return original && port && eep_elements_are_near(original, port, first->index);
}

static const char *last_bits_hint(const inquiry *q)
{
    return differs_by_rounding(q)
               ? " Only its last bits differ, and no one float model explains them: compare "
                 "the order of the operations, and look for host arithmetic among them."
               : "";
}

/* Draws */

static eep_agreement agreement_of(const inquiry *q)
{
    for (size_t i = 0; i < q->differences->count; i++) {
        const eep_field_def *def = eep_field_def_find(q->defs, q->differences->items[i].field);
        if (!def || !def->scalar) {
            return EEP_VALUES_DIFFER;
        }
    }
    return q->differences->count ? EEP_ONLY_SCALARS_DIFFER : EEP_VALUES_AGREE;
}

/* The draw after which the port's RNG was in this state before, or EEP_NOWHERE. */
static size_t earlier_state(const eep_trace *trace, size_t index)
{
    for (size_t i = 0; i < index; i++) {
        if (trace->draws[i].has_state && trace->draws[i].state == trace->draws[index].state) {
            return i;
        }
    }
    return EEP_NOWHERE;
}

static eep_edit diagnose_state(const inquiry *q, size_t at, eep_diagnosis *d)
{
    size_t earlier = earlier_state(q->port_trace, at);
    eep_blame(d, eep_rnglog_function(&q->out->original_log, at));
    if (earlier != EEP_NOWHERE) {
        eep_diagnose(d, EEP_CAUSE_REWOUND_RNG,
                     "The port's RNG goes back: its state is that of draw %zu again.", earlier);
    } else {
        eep_diagnose(d, EEP_CAUSE_WRONG_STATE,
                     "The bounds agree, but the port's RNG is in another state: check %s.",
                     at ? "what sets it, and any step that is not traced" : "its seed and its formula");
    }
    return (eep_edit){.cause = d->cause, .at = at, .by_state = true};
}

static eep_edit diagnose_draws(const inquiry *q, eep_diagnosis *d)
{
    const eep_rnglog *a = &q->out->original_log;
    const eep_rnglog *b = &q->out->port_log;
    if (!q->out->original_traced || !q->out->port_traced) {
        return (eep_edit){.at = EEP_NOWHERE};
    }
    size_t at = eep_logs_diverge(a, b);
    size_t state_at = q->differences->count ? eep_logs_states_part(a, b, at) : EEP_NOWHERE;
    if (state_at != EEP_NOWHERE) {
        return diagnose_state(q, state_at, d);
    }
    if (at == EEP_NOWHERE) {
        return (eep_edit){.at = EEP_NOWHERE};
    }
    eep_site_stats stats = eep_site_stats_learn(q->observer, &q->recording);
    eep_divergence divergence = {.a = a,
                                 .b = b,
                                 .stats = &stats,
                                 .values = agreement_of(q),
                                 .port_failed = q->port->outcome != EEP_OK};
    eep_edit edit = eep_diagnose_draws(&divergence, d);
    eep_site_stats_free(&stats);
    return edit;
}

/* Putting it together */

static void explain_with_diverged_draws(inquiry *q, const eep_edit *edit, const eep_diagnosis *by_draws)
{
    eep_diagnosis *d = &q->out->diagnosis;
    if (diagnose_values(q)) {
        if (!blame_earliest_writer(q, edit->at) &&
            (d->cause == EEP_CAUSE_FLOAT_ROUNDING || !blame_first_writer(q))) {
            eep_blame(d, by_draws->function);
        }
    } else if (edit->may_follow && blame_earliest_writer(q, edit->at)) {
        eep_diagnose(d, EEP_CAUSE_UNKNOWN,
                     "%s is already wrong before the draws diverge, and may be why they do.%s",
                     q->out->writer.element, last_bits_hint(q));
    } else {
        bool narrowed = edit->in_a_run && blame_earliest_writer(q, edit->at + 1) && q->out->writer.draws;
        *d = *by_draws;
        if (narrowed) {
            eep_diagnose(d, d->cause, "%s %s is already wrong after draw %zu, so look there or just before.",
                         by_draws->explanation, q->out->writer.element, q->out->writer.draws - 1);
        }
    }
}

static void explain_by_values(inquiry *q)
{
    eep_bisection *out = q->out;
    bool draws_agree = out->original_traced && out->port_traced;
    if (diagnose_values(q)) {
        blame_first_writer(q);
    } else if (q->port->outcome != EEP_OK) {
        eep_diagnose(&out->diagnosis, EEP_CAUSE_UNKNOWN, "The port gave no result.");
    } else if (!eep_snapshot_find(q->port, q->differences->items[0].field) &&
               eep_field_def_find(q->defs, q->differences->items[0].field)) {
        eep_diagnose(&out->diagnosis, EEP_CAUSE_UNKNOWN, "The port leaves out %s; --ignore would allow that.",
                     q->differences->items[0].field);
    } else {
        /* Without the draws, what went wrong first is a better lead than what is listed first. */
        bool blamed = (!draws_agree && blame_earliest_writer(q, SIZE_MAX)) || blame_first_writer(q);
        if (!blamed && q->writes) {
            eep_buffer_puts(&out->notes,
                            "No instruction can be named: the values that differ are the RNG's, or are "
                            "worked out by the target and not copied from the original's memory.\n");
        }
        eep_diagnose(&out->diagnosis, EEP_CAUSE_UNKNOWN, "%s%s differs.%s",
                     draws_agree ? "The draws agree, but " : "",
                     blamed ? out->writer.element : q->differences->items[0].field, last_bits_hint(q));
    }
}

static bool is_filtered(const eep_filter *filter)
{
    return (filter->only && *filter->only) || (filter->ignore && *filter->ignore);
}

static void investigate(inquiry *q)
{
    eep_bisection *out = q->out;
    if (is_filtered(&q->sides->filter)) {
        eep_buffer_puts(&out->notes, "Fields left out by --only or --ignore were not compared.\n");
    }
    trace_original(q);
    take_port_trace(q);
    eep_diagnosis by_draws = {0};
    eep_edit edit = diagnose_draws(q, &by_draws);
    out->draws = eep_logs_compare_from(&out->original_log, &out->port_log, edit.at, edit.skip_a, edit.skip_b);
    out->draws.states_differ = edit.by_state;
    if (edit.at != EEP_NOWHERE && q->differences->count == 0 && is_filtered(&q->sides->filter)) {
        eep_buffer_puts(&out->notes, "The draws diverge, but no field that was compared depends on that.\n");
    } else if (edit.at != EEP_NOWHERE) {
        explain_with_diverged_draws(q, &edit, &by_draws);
    } else if (q->differences->count) {
        explain_by_values(q);
    }
}

void eep_bisect(eep_worker *worker, const eep_resolved_case *resolved, eep_bisection *out)
{
    inquiry q = {.sides = worker->sides,
                 .resolved = resolved,
                 .original = eep_snapshot_create(),
                 .port = eep_snapshot_create(),
                 .port_trace = eep_trace_create(),
                 .differences = &out->result.differences,
                 .out = out};
    eep_check_case_traced(worker, resolved, q.port_trace, q.original, q.port, &out->result);
    if (out->result.verdict == EEP_ERROR || out->result.verdict == EEP_SKIPPED) {
        out->draws = eep_logs_compare_from(&out->original_log, &out->port_log, EEP_NOWHERE, 0, 0);
    } else {
        q.defs = eep_field_defs(resolved->kind->fields, q.original);
        investigate(&q);
    }
    eep_recording_free(&q.recording);
    eep_observer_destroy(q.observer);
    eep_writes_destroy(q.writes);
    eep_trace_destroy(q.port_trace);
    eep_snapshot_destroy(q.port);
    eep_snapshot_destroy(q.original);
}

void eep_bisection_free(eep_bisection *bisection)
{
    eep_result_free(&bisection->result);
    eep_log_diff_free(&bisection->draws);
    eep_rnglog_free(&bisection->original_log);
    eep_rnglog_free(&bisection->port_log);
    eep_buffer_free(&bisection->notes);
}
