/* The steps of a bisection: look at the case, rule out left-over state, shrink it, and experiment. */
#include "bisect/bisect.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "bisect/diagnose.h"
#include "bisect/variants.h"
#include "run/cases.h"
#include "run/left_over.h"

enum {
    PROBES = 8 /* batches of other cases, after each of which a port must still pass this one */
};

static const double shrinking_share = 0.1; /* of the time */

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
        [EEP_CAUSE_CHANGED_INSTRUCTION] = "changed instruction",
        [EEP_CAUSE_MISSING_CALL] = "missing call",
        [EEP_CAUSE_LEFT_OVER] = "state left over",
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

/* State left over */

static bool blame_left_over(eep_worker *worker, const eep_resolved_case *resolved, eep_bisection *out)
{
    if (!worker->process || !eep_blame_left_over(worker, resolved, true, &out->result)) {
        eep_buffer_puts(&out->notes,
                        out->result.summary
                            ? "Asked again, the port answered otherwise: it may depend on chance or time.\n"
                            : "");
        return false;
    }
    eep_blame(&out->diagnosis, NULL);
    return eep_diagnose(&out->diagnosis, EEP_CAUSE_LEFT_OVER, "The result depends on an earlier case: %s",
                        out->result.summary);
}

/* For a case that a fresh port passes. */
static void probe_for_left_over(eep_worker *worker, const eep_resolved_case *resolved, double deadline,
                                eep_bisection *out)
{
    eep_snapshot *fresh = eep_snapshot_create();
    eep_snapshot_copy(fresh, worker->port);
    bool agrees = true;
    for (uint64_t n = 0; agrees && n < PROBES && eep_seconds(CLOCK_MONOTONIC) < deadline; n++) {
        eep_cases cases = {.sides = worker->sides};
        eep_error unused;
        eep_cases_add_pick(&cases, worker, 1, n, &unused);
        for (const char *text = NULL; (text = eep_cases_next(&cases, text));) {
            eep_worker_feed_port(worker, text, &unused);
        }
        eep_cases_free(&cases);
        eep_worker_run_port(worker, resolved, NULL, worker->port);
        agrees = eep_answers_agree(worker->sides, fresh, worker->port);
    }
    eep_snapshot_destroy(fresh);
    if (!agrees) {
        blame_left_over(worker, resolved, out);
    }
}

/* Experiments */

static bool repeats_its_draws(eep_worker *worker, const eep_resolved_case *resolved, eep_bisection *out)
{
    size_t counts[2];
    for (size_t i = 0; i < EEP_COUNT(counts); i++) {
        eep_trace *trace = eep_trace_create();
        eep_worker_run_port(worker, resolved, trace, worker->port);
        counts[i] = trace->count;
        eep_trace_destroy(trace);
    }
    if (counts[0] != counts[1]) {
        eep_buffer_puts(&out->notes,
                        "Asked again, the port reports more or fewer draws: is its list cleared for each "
                        "case? The experiments went by its values alone.\n");
    }
    return counts[0] == counts[1];
}

/* Whether the function draws in the original, and never in the port. */
static bool is_absent(const eep_bisection *b, const eep_program *program, uint32_t function)
{
    char name[EEP_TRACE_NAME_LIMIT + 1];
    eep_function_name(program, function, name);
    for (size_t i = 0; b->port_traced && i < b->draws.function_count; i++) {
        if (strcmp(b->draws.functions[i].name, name) == 0) {
            return b->draws.functions[i].b == 0;
        }
    }
    return false;
}

static eep_cause cause_of(const eep_edit *edit, const eep_bisection *b, const eep_program *program)
{
    static const eep_cause causes[] = {
        [EEP_EDIT_MODEL] = EEP_CAUSE_FLOAT_ROUNDING,
        [EEP_EDIT_MODEL_OF_CALLS] = EEP_CAUSE_FLOAT_ROUNDING,
        [EEP_EDIT_MODEL_OF_ALL] = EEP_CAUSE_FLOAT_ROUNDING,
        [EEP_EDIT_REWIND] = EEP_CAUSE_REWOUND_RNG,
        [EEP_EDIT_BOUND] = EEP_CAUSE_CHANGED_DRAW,
        [EEP_EDIT_DRAW_BEFORE] = EEP_CAUSE_EXTRA_DRAW,
        [EEP_EDIT_DRAW_AFTER] = EEP_CAUSE_EXTRA_DRAW,
        [EEP_EDIT_DRAW_LATE] = EEP_CAUSE_REORDERED_DRAWS,
    };
    if (edit->kind == EEP_EDIT_SKIP) {
        return edit->end == b->rng.function                         ? EEP_CAUSE_MISSING_DRAW
               : !edit->only_if && is_absent(b, program, edit->end) ? EEP_CAUSE_MISSING_STAGE
                                                                    : EEP_CAUSE_MISSING_CALL;
    }
    return causes[edit->kind];
}

/* A name that a look at the case has proven stays, unless an edit has a more exact one. */
static void adopt_experiment(const eep_program *program, eep_bisection *out)
{
    const eep_experiment *e = &out->experiment;
    eep_diagnosis *d = &out->diagnosis;
    bool was_unknown = d->cause == EEP_CAUSE_UNKNOWN;
    if (e->is_shown) {
        const eep_edit *edit = e->fits->edits;
        eep_cause cause = cause_of(edit, out, program);
        eep_buffer text = {0};
        eep_edits_phrase(e->fits, program, out->rng, &text);
        eep_diagnose(d,
                     cause         ? cause
                     : was_unknown ? EEP_CAUSE_CHANGED_INSTRUCTION
                                   : d->cause,
                     "The port behaves as if %s.", text.data);
        eep_buffer_free(&text);
        if (edit->kind != EEP_EDIT_MODEL_OF_ALL) {
            eep_function_name(program, cause == EEP_CAUSE_MISSING_STAGE ? edit->end : edit->pc, d->function);
        }
    } else if (was_unknown && (e->fit_count || e->lead || (e->last && !*d->function))) {
        eep_function_name(program,
                          e->fit_count ? e->fits->edits->pc
                          : e->lead    ? e->lead
                                       : e->last,
                          d->function);
    }
    if (!e->fit_count && e->tried) {
        eep_buffer_printf(&out->notes,
                          "None of %" PRIu64 " edits of the original gives the port's result.%s\n", e->tried,
                          e->ran_out ? " A longer --time-limit tries more." : "");
    }
}

static void find_cause(eep_worker *worker, const eep_resolved_case *resolved,
                       const eep_bisect_options *options, eep_bisection *out)
{
    eep_look_at_case(worker, resolved, out);
    bool answered = worker->port->outcome == EEP_OK;
    double start = eep_seconds(CLOCK_MONOTONIC);
    if ((out->diagnosis.cause && blame_left_over(worker, resolved, out)) || options->seconds <= 0 ||
        !worker->sides->has_disc) {
        return;
    }
    if (!out->diagnosis.cause) {
        if (worker->process && out->result.verdict == EEP_MATCHED) {
            probe_for_left_over(worker, resolved, start + shrinking_share * options->seconds, out);
        }
        return;
    }
    eep_bisect_options how = *options;
    how.ignores_draws = answered && !repeats_its_draws(worker, resolved, out);
    eep_resolved_case smaller;
    if (options->shrink && !how.ignores_draws && !out->result.summary &&
        eep_shrink(worker, resolved, start + shrinking_share * options->seconds, &smaller)) {
        out->shrunk = eep_alloc(1, sizeof *out->shrunk);
        eep_look_at_case(worker, &smaller, out->shrunk);
    }
    if (answered && eep_worker_observer(worker, resolved->kind)) {
        out->experiment =
            eep_run_experiment(worker, out->shrunk ? &smaller : resolved, resolved, &how, start);
        adopt_experiment(worker->sides->opened.program, out);
    }
}

void eep_bisect(eep_worker *worker, const eep_resolved_case *resolved, const eep_bisect_options *options,
                eep_bisection *out)
{
    find_cause(worker, resolved, options, out);
    const eep_edit *edit = out->experiment.fits->edits;
    if (out->experiment.is_shown && edit->kind != EEP_EDIT_MODEL_OF_ALL) {
        out->place.pc = edit->pc;
    }
    if (out->diagnosis.cause != EEP_CAUSE_LEFT_OVER) {
        eep_find_place(worker, resolved, &out->place);
    }
}

static void free_look(eep_bisection *bisection)
{
    eep_result_free(&bisection->result);
    eep_log_diff_free(&bisection->draws);
    eep_rnglog_free(&bisection->original_log);
    eep_rnglog_free(&bisection->port_log);
    eep_buffer_free(&bisection->notes);
}

void eep_bisection_free(eep_bisection *bisection)
{
    if (bisection->shrunk) {
        free_look(bisection->shrunk);
        free(bisection->shrunk);
    }
    free_look(bisection);
}
