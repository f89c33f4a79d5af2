#include "bisect/experiment.h"

#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "bisect/survey.h"
#include "bisect/trials.h"
#include "bisect/variants.h"

enum {
    MOST_WITNESSES = 64,
    MOST_NEIGHBOURS = 3 * MOST_WITNESSES, /* that are looked at; some are invalid, and some repeat */
};

/* Shares of the time that is left */
static const double witness_share = 0.2;
static const double round_share = 0.7;

/* Witnesses */

static void free_witness(eep_witness *w)
{
    eep_snapshot_destroy(w->port);
    eep_trace_destroy(w->trace);
}

/* Runs the original, with whatever edits it has, against the witness's answer. */
static eep_timeline follow(const eep_lab *lab, const eep_witness *w, eep_trace *trace,
                           eep_differences *differences)
{
    const eep_sides *sides = lab->worker->sides;
    eep_snapshot *original = lab->worker->original;
    eep_recording run = eep_observer_run(lab->observer, &w->resolved, original);
    eep_recording_free(&run);
    eep_compare(w->resolved.kind->fields, &sides->filter, !eep_sides_has_outside_port(sides), original,
                w->port, differences);
    return eep_timeline_of(lab->observer, &w->resolved, original, w->port, differences, trace);
}

/* Returns what the case first differs in, for the caller to free; or NULL if it passes, or is of no use. */
static char *add_witness(eep_lab *lab, const eep_resolved_case *resolved)
{
    for (size_t i = 0; i < lab->count; i++) {
        if (strcmp(lab->witnesses[i].resolved.text, resolved->text) == 0) {
            return NULL;
        }
    }
    eep_worker *worker = lab->worker;
    eep_witness w = {*resolved, eep_snapshot_create(), eep_trace_create(),
                     .number = (uint32_t)lab->count + 1};
    eep_result result;
    eep_check_case_traced(worker, resolved, w.trace, worker->original, w.port, &result);
    char *first = NULL;
    if ((result.verdict == EEP_MATCHED || result.verdict == EEP_MISMATCHED) && w.port->outcome == EEP_OK) {
        eep_timeline t =
            eep_timeline_of(lab->observer, resolved, worker->original, w.port, &result.differences, w.trace);
        /* A port that is checked only in part may stop drawing. */
        if (!t.traced || lab->options->ignores_draws || eep_filter_is_set(&worker->sides->filter)) {
            eep_trace_destroy(w.trace);
            w.trace = NULL;
        }
        t.draws_first &= w.trace != NULL;
        w.cost = result.cost;
        w.fails = result.verdict == EEP_MISMATCHED || (w.trace && t.draw != EEP_NOWHERE);
        first = w.fails ? eep_timeline_name(&t, &result.differences) : NULL;
        eep_recording_free(&t.recording);
        lab->witnesses[lab->count++] = w;
    } else {
        free_witness(&w);
    }
    eep_result_free(&result);
    return first;
}

static bool gather_witnesses(eep_lab *lab, const eep_resolved_case *resolved, const eep_resolved_case *asked,
                             double deadline)
{
    char *own = add_witness(lab, resolved);
    lab->witnesses->is_alike = true;
    for (uint64_t n = 0; own && n <= MOST_NEIGHBOURS && lab->count < MOST_WITNESSES &&
                         (n == 0 || eep_seconds(CLOCK_MONOTONIC) < deadline);
         n++) {
        eep_resolved_case neighbour = *asked;
        char *first = n == 0 || eep_neighbour(lab->worker, n % 2 ? asked : resolved, n - 1, &neighbour)
                          ? add_witness(lab, &neighbour)
                          : NULL;
        if (first) {
            lab->witnesses[lab->count - 1].is_alike = n == 0 || strcmp(first, own) == 0;
        }
        free(first);
    }
    bool fails = own != NULL;
    free(own);
    return fails;
}

/* One round */

static eep_clues find_clues(const eep_lab *lab, const eep_timeline *t, const eep_differences *differences)
{
    const eep_witness *w = lab->witnesses;
    eep_clues clues = {.model = lab->worker->sides->setup.fpu, .rng = eep_observer_rng(lab->observer)};
    if (t->element != EEP_NOWHERE) {
        const char *name = differences->items[t->difference].field;
        const eep_field *original = eep_snapshot_find(lab->worker->original, name);
        clues.value_gap = (int32_t)((uint64_t)eep_field_int(eep_snapshot_find(w->port, name), t->element) -
                                    (uint64_t)eep_field_int(original, t->element));
    }
    if (w->trace && t->draw < w->trace->count) {
        clues.port_bound = (uint32_t)w->trace->draws[t->draw].bound;
        if (t->draw < t->recording.trace->count) {
            clues.bound_gap = (int64_t)clues.port_bound - (uint32_t)t->recording.trace->draws[t->draw].bound;
        }
    }
    return clues;
}

static eep_edits list_edits(const eep_lab *lab, const eep_edit_set *base, double deadline, uint32_t *last)
{
    const eep_witness *w = lab->witnesses;
    eep_edited *edited =
        eep_edits_make(eep_observer_machine(lab->observer), base, eep_observer_rng(lab->observer));
    eep_differences differences = {0};
    eep_timeline timeline = follow(lab, w, w->trace ? w->trace : &(eep_trace){0}, &differences);
    eep_clues clues = find_clues(lab, &timeline, &differences);
    eep_edits edits = eep_survey(lab->observer, &w->resolved, &timeline, &clues, deadline, last);
    eep_edits_undo(edited);
    eep_recording_free(&timeline.recording);
    eep_differences_free(&differences);
    return edits;
}

typedef struct {
    const eep_edit *edit;
    const eep_trial *trial;
    const eep_symbol *function;
    unsigned support; /* that all fits give to that function */
} fit;

/* The function with the most support comes first, and within it the lightest edit. Among equals, "a draw is
 * skipped" says more than the instruction that skips it. */
static int compare_fits(const void *a, const void *b)
{
    int64_t ranks[2];
    for (size_t i = 0; i < 2; i++) {
        const fit *f = i ? b : a;
        bool says_less = f->edit->kind < EEP_EDIT_MODEL || f->edit->kind == EEP_EDIT_RETURNED;
        ranks[i] = f->edit->weight ? 2 * f->edit->weight + says_less - 64 * (int64_t)f->support : INT32_MIN;
    }
    return ranks[0] != ranks[1] ? (ranks[0] > ranks[1]) - (ranks[0] < ranks[1])
                                : (int)(((const fit *)a)->edit - ((const fit *)b)->edit);
}

/* The edits that explain `explained` cases, the likeliest first. */
static fit *list_fits(const eep_lab *lab, const eep_edits *edits, const eep_trial *trials, size_t explained,
                      size_t *count)
{
    fit *fits = eep_alloc(edits->count, sizeof *fits);
    for (size_t i = 0; i < edits->count; i++) {
        if (trials[i].is_done && trials[i].explained == explained) {
            fits[(*count)++] =
                (fit){&edits->items[i], &trials[i],
                      eep_program_symbol_at(lab->worker->sides->opened.program, edits->items[i].pc), 0};
        }
    }
    for (fit *f = fits; f < fits + *count; f++) {
        for (const fit *other = fits; other < fits + *count; other++) {
            unsigned weight = EEP_MAX(other->edit->weight, 1);
            f->support += other->function == f->function
                              ? 4 * EEP_FAR_FETCHED * EEP_FAR_FETCHED / (weight * weight)
                              : 0;
        }
    }
    qsort(fits, *count, sizeof *fits, compare_fits);
    return fits;
}

/* Keeps the edits that explain the most, if that is more than was explained before. Returns the trial of the
 * likeliest, or else NULL. */
static const eep_trial *keep_fits(const eep_lab *lab, const eep_edit_set *base, const eep_edits *edits,
                                  const eep_trial *trials, eep_experiment *out)
{
    size_t most = 0;
    for (size_t i = 0; i < edits->count; i++) {
        most = EEP_MAX(most, trials[i].is_done ? trials[i].explained : 0);
    }
    if (most <= out->explained) {
        return NULL;
    }
    out->explained = most;
    out->fits_found = 0;
    fit *fits = list_fits(lab, edits, trials, most, &out->fits_found);
    out->fit_count = EEP_MIN(out->fits_found, EEP_MOST_FITS);
    for (size_t i = 0; i < out->fit_count; i++) {
        out->fits[i] = *base;
        out->fits[i].edits[out->fits[i].count++] = *fits[i].edit;
    }
    const fit first = *fits;
    free(fits);
    /* Enough freedom fits any one case. A float model has next to none. */
    bool is_plain = first.edit->weight <= EEP_POSSIBLE && !base->count && !first.edit->only_if;
    out->is_shown = (most >= EEP_TELLING_CASES && !first.edit->only_if) ||
                    (is_plain && first.edit->kind == EEP_EDIT_MODEL_OF_ALL) ||
                    (!first.trial->unexplained && (is_plain || most > 2));
    return first.trial;
}

/* The trial that comes nearest without spoiling a case that passes; NULL if there is none, or it is a fit. */
static const eep_trial *best_step(const eep_edits *edits, const eep_trial *trials)
{
    const eep_trial *best = NULL;
    for (const eep_trial *t = trials; t < trials + edits->count; t++) {
        if (t->is_done && !t->is_refuted && (!best || eep_is_nearer(t->nearness, best->nearness))) {
            best = t;
        }
    }
    return best && !eep_is_whole(best->nearness) ? best : NULL;
}

/* An edit that is right for this case alone, or that mends most of it, is at least in the right place. */
static uint32_t find_lead(const eep_lab *lab, const eep_edits *edits, const eep_trial *trials)
{
    eep_nearness before = eep_lab_run(lab, lab->witnesses, &(eep_edit_set){0}, 0);
    eep_nearness best = {SIZE_MAX, before.draws == SIZE_MAX ? before.differing / 2 + 1 : SIZE_MAX};
    uint32_t lead = 0;
    for (size_t i = 0; i < edits->count; i++) {
        if (trials[i].is_done && edits->items[i].kind != EEP_EDIT_MODEL_OF_ALL &&
            eep_is_nearer(trials[i].nearness, best)) {
            best = trials[i].nearness;
            lead = edits->items[i].pc;
        }
    }
    return lead;
}

static void put_first(eep_lab *lab, uint32_t number)
{
    for (size_t i = 1; i < lab->count; i++) {
        if (lab->witnesses[i].number == number) {
            eep_witness first = lab->witnesses[0];
            lab->witnesses[0] = lab->witnesses[i];
            lab->witnesses[i] = first;
        }
    }
}

static double share_until(double deadline, double share)
{
    double now = eep_seconds(CLOCK_MONOTONIC);
    return now + (deadline - now) * share;
}

/* A compiler copies code when it inlines or unrolls, so one slip in a port can take several edits. */
static void search(eep_lab *lab, double deadline, eep_experiment *out)
{
    eep_edit_set base = {0};
    for (bool goes_on = true; goes_on;) {
        double until = base.count + 1 < EEP_MOST_EDITS ? share_until(deadline, round_share) : deadline;
        uint32_t last = 0;
        eep_edits edits = list_edits(lab, &base, share_until(until, 0.5), &last);
        eep_trial *trials = eep_lab_try(lab, &base, &edits, until);
        out->ran_out |= eep_seconds(CLOCK_MONOTONIC) >= until;
        const eep_trial *whole = keep_fits(lab, &base, &edits, trials, out);
        const eep_trial *step = whole ? whole : best_step(&edits, trials);
        if (!base.count) {
            out->lead = find_lead(lab, &edits, trials);
            out->last = last;
        }
        goes_on = step && (!whole || whole->unexplained) && base.count + 1 < EEP_MOST_EDITS;
        if (goes_on) {
            base.edits[base.count++] = edits.items[step - trials];
            put_first(lab, step->unexplained);
        }
        free(trials);
        free(edits.items);
    }
}

eep_experiment eep_run_experiment(eep_worker *worker, const eep_resolved_case *resolved,
                                  const eep_resolved_case *asked, const eep_bisect_options *options,
                                  double start)
{
    eep_experiment out = {0};
    eep_lab lab = {worker, eep_worker_observer(worker, resolved->kind),
                   eep_alloc(MOST_WITNESSES, sizeof(eep_witness)), .options = options, .start = start};
    double deadline = start + options->seconds;
    /* A case may fail by an invariant alone, which no edit bears on. */
    if (gather_witnesses(&lab, resolved, asked, share_until(deadline, witness_share)) &&
        !eep_is_whole(eep_lab_run(&lab, lab.witnesses, &(eep_edit_set){0}, 0))) {
        search(&lab, deadline, &out);
    }
    out.tried = lab.tried;
    for (size_t i = 0; i < lab.count; i++) {
        *(lab.witnesses[i].fails ? &out.failing : &out.passing) += 1;
        free_witness(&lab.witnesses[i]);
    }
    free(lab.witnesses);
    return out;
}
