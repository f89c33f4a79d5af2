/* What the first draws that differ show, and whose fault they are. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "bisect/diagnose.h"

enum {
    TELLING_DRAWS = 8,    /* that agree after an edit */
    TELLING_CHANGES = 8,  /* of bound, after which agreement is no accident */
    TELLING_ABSENCES = 8, /* of a draw that was due */
};

static const char *function_at(const eep_rnglog *log, size_t index)
{
    return index < log->count ? eep_rnglog_function(log, index) : NULL;
}

static uint32_t site_at(const eep_divergence *p, size_t index)
{
    return p->stats->runs->places[index].site;
}

typedef struct {
    char text[EEP_TRACE_NAME_LIMIT + 40];
} phrase;

static phrase draw_phrase(const eep_rnglog *log, size_t index)
{
    phrase said = {"nothing more"};
    if (index < log->count) {
        const char *function = eep_rnglog_function(log, index);
        int length = log->tokens[index]
                         ? snprintf(said.text, sizeof said.text, "draw(%" PRIu64 ")", log->tokens[index])
                         : snprintf(said.text, sizeof said.text, "a step");
        if (function) {
            snprintf(said.text + length, sizeof said.text - (size_t)length, " in %s", function);
        }
    }
    return said;
}

/* Branches */

static bool names_differ(const eep_divergence *p, const char *function, size_t j)
{
    size_t number = function ? eep_names_find(&p->a->functions, function) : EEP_NO_NAME;
    uint32_t namesake = p->callers.namesake[p->b->calls[j].function];
    if (number == EEP_NO_NAME) {
        return p->names_hold && namesake;
    }
    return p->names_hold && eep_callers_conflict(&p->callers, (uint32_t)number + 1, p->b->calls[j].function);
}

/* Whether a successor is what the original does here, perhaps from a copy of the same call. */
static bool is_originals_move(const eep_divergence *p, const eep_successor *successor)
{
    if (successor->ends || p->at == p->a->count) {
        return successor->ends && p->at == p->a->count;
    }
    const char *function = function_at(p->a, p->at);
    return successor->site == site_at(p, p->at) ||
           (function && successor->function && strcmp(successor->function, function) == 0 &&
            eep_site_draws(p->stats, successor->site, p->a->tokens[p->at]));
}

static bool is_ports_move(const eep_divergence *p, const eep_successor *successor)
{
    if (successor->ends || p->at == p->b->count) {
        return successor->ends && p->at == p->b->count;
    }
    return eep_site_draws(p->stats, successor->site, p->b->tokens[p->at]) &&
           !names_differ(p, successor->function, p->at);
}

/* Whether the port never makes the original's move, though at the original's rate it often would have. */
static bool port_lacks_move(const eep_divergence *p, double rate)
{
    size_t chances = 0;
    for (size_t j = 0; p->at > 0 && j < p->b->count; j++) {
        if (p->b->tokens[j] == p->b->tokens[p->at - 1] &&
            p->b->calls[j].function == p->b->calls[p->at - 1].function) {
            if (eep_could_be(p, p->at, j + 1)) {
                return false;
            }
            chances++;
        }
    }
    return (double)chances * rate >= TELLING_ABSENCES;
}

/* Whether the port never has the bound of the original's draw, though the original often does. */
static bool port_lacks_bound(const eep_divergence *p)
{
    if (p->at == p->a->count) {
        return false;
    }
    uint64_t bound = p->a->tokens[p->at];
    size_t uses = 0;
    for (size_t i = 0; i < EEP_MAX(p->a->count, p->b->count); i++) {
        if (i < p->b->count && eep_tokens_agree(p->b->tokens[i], bound)) {
            return false;
        }
        uses += i < p->a->count && p->a->tokens[i] == bound;
    }
    return uses >= TELLING_ABSENCES;
}

static bool is_other_branch(const eep_divergence *p)
{
    size_t count = 0;
    eep_successor *successors = eep_site_successors(p->stats, p->at, &count);
    size_t all = 0;
    size_t originals = 0;
    bool ports = false;
    for (size_t i = 0; i < count; i++) {
        bool is_originals = is_originals_move(p, &successors[i]);
        all += successors[i].times;
        originals += is_originals ? successors[i].times : 0;
        ports |= !is_originals && is_ports_move(p, &successors[i]);
    }
    free(successors);
    return ports && !port_lacks_bound(p) && !port_lacks_move(p, (double)originals / (double)all);
}

/* Judging */

static size_t bound_changes(const eep_rnglog *log, size_t from)
{
    size_t changes = 0;
    for (size_t i = from + 1; i < log->count; i++) {
        changes += log->tokens[i] != log->tokens[i - 1];
    }
    return changes;
}

/* Whether the edit accounts for so much that no branch need be feared: after one, the sides would drift. */
static bool is_conclusive(const eep_divergence *p, const eep_edit *edit)
{
    size_t changes_left = bound_changes(p->a, p->at + edit->skip_a);
    bool is_single = edit->skip_a + edit->skip_b == 1;
    return edit->cause != EEP_CAUSE_UNKNOWN &&
           (p->values == EEP_VALUES_AGREE || (p->values == EEP_ONLY_SCALARS_DIFFER && changes_left > 0) ||
            (edit->is_whole && (is_single || changes_left >= TELLING_CHANGES)));
}

static bool is_named_alike(const eep_divergence *p)
{
    return p->at < p->a->count && p->at < p->b->count &&
           p->callers.namesake[p->b->calls[p->at].function] == p->a->calls[p->at].function;
}

/* With no agreement to go by: the same function makes a draw that is neither neighbour of the original's. */
static bool is_plainly_changed(const eep_divergence *p)
{
    return is_named_alike(p) && !eep_could_be(p, p->at + 1, p->at) && !eep_could_be(p, p->at, p->at + 1);
}

/* The original's name for the function of the port's draw j, as far as it can be told. */
static const char *ports_function(const eep_divergence *p, size_t j, size_t next_a, size_t next_b)
{
    uint32_t own = p->b->calls[j].function;
    if (p->callers.namesake[own]) {
        return eep_names_at(&p->a->functions, p->callers.namesake[own] - 1);
    }
    for (size_t i = j; i-- > 0;) {
        if (p->b->calls[i].function == own) {
            return function_at(p->a, i);
        }
    }
    bool goes_on = next_a < p->a->count && next_b < p->b->count && p->b->calls[next_b].function == own;
    return goes_on ? function_at(p->a, next_a) : function_at(p->b, j);
}

static void explain_gap(const eep_divergence *p, eep_edit *edit, eep_diagnosis *d)
{
    bool missing = edit->skip_a > 0;
    size_t length = edit->skip_a + edit->skip_b;
    size_t at = edit->at = eep_callers_place_gap(&p->callers, p->at, edit->skip_a, edit->skip_b);
    const eep_rnglog *side = missing ? p->a : p->b;
    char more[48] = "";
    if (length > 1) {
        snprintf(more, sizeof more, ", and %zu more after it,", length - 1);
    }
    edit->in_a_run = at > 0 && side->tokens[at - 1] == side->tokens[at + length - 1] &&
                     side->calls[at - 1].function == side->calls[at + length - 1].function;
    eep_diagnose(d, edit->cause, "The %s makes %s%s that the %s does not.%s", missing ? "original" : "port",
                 draw_phrase(side, at).text, more, missing ? "port" : "original",
                 edit->in_a_run ? " The draws before it look the same, so it may be one of those." : "");
    eep_blame(d, missing ? function_at(p->a, at) : ports_function(p, at, at, at + length));
}

static void explain_edit(const eep_divergence *p, eep_edit *edit, eep_diagnosis *d)
{
    phrase of_a = draw_phrase(p->a, p->at);
    phrase of_b = draw_phrase(p->b, p->at);
    eep_blame(d, function_at(p->a, p->at == p->a->count ? p->at - 1 : p->at));
    if (edit->cause == EEP_CAUSE_CHANGED_DRAW) {
        edit->may_follow = p->values == EEP_VALUES_DIFFER && eep_site_varies(p->stats, site_at(p, p->at));
        eep_diagnose(d, edit->may_follow ? EEP_CAUSE_UNKNOWN : edit->cause,
                     "Where the original makes %s, the port makes %s.%s", of_a.text, of_b.text,
                     edit->may_follow ? " That bound is computed from earlier draws: either its formula is "
                                        "wrong, or a value that goes into it."
                                      : "");
    } else if (edit->cause == EEP_CAUSE_REORDERED_DRAWS) {
        eep_diagnose(d, edit->cause,
                     "Both make the same draws here, but the original begins with %s and the port with %s.",
                     of_a.text, of_b.text);
    } else if (edit->cause == EEP_CAUSE_UNKNOWN) {
        edit->may_follow = true;
        eep_diagnose(d, edit->cause,
                     "The original makes %s and the port %s, and no one change explains that.", of_a.text,
                     of_b.text);
    } else {
        explain_gap(p, edit, d);
    }
}

static eep_edit explain_branch(const eep_divergence *p, eep_diagnosis *d)
{
    eep_blame(d, function_at(p->a, p->at ? p->at - 1 : 0));
    eep_diagnose(d, EEP_CAUSE_UNKNOWN,
                 "The sides take different branches: the original goes on to %s and the port to %s, as the "
                 "original also can. Look at the test that decides this, and at the values that it reads.",
                 draw_phrase(p->a, p->at).text, draw_phrase(p->b, p->at).text);
    return (eep_edit){.cause = EEP_CAUSE_UNKNOWN, .at = p->at, .may_follow = true};
}

static eep_edit explain_skip(const eep_divergence *p, const eep_skip *skip, eep_diagnosis *d)
{
    eep_edit edit = {.cause = EEP_CAUSE_MISSING_STAGE, .at = skip->at, .skip_a = skip->end - skip->at};
    phrase of_b = draw_phrase(p->b, skip->at);
    if (skip->absent != EEP_NOWHERE) {
        eep_blame(d, function_at(p->a, skip->absent));
        eep_diagnose(d, edit.cause,
                     "The port never runs %s: it passes over %zu of the original's draws, to %s.",
                     d->function, edit.skip_a, of_b.text);
        return edit;
    }
    edit.cause = skip->is_named ? EEP_CAUSE_REORDERED_DRAWS : EEP_CAUSE_UNKNOWN;
    eep_blame(d, function_at(p->a, skip->at));
    eep_diagnose(d, edit.cause, "The port goes on to %s, where the original first runs %s.", of_b.text,
                 d->function);
    return edit;
}

/* A port that has a function only where the original comes back to it has not put it off, but lost draws. */
static bool is_missing_or_put_off(const eep_divergence *p, const eep_skip *skip)
{
    if (!skip->is_stages || skip->absent != EEP_NOWHERE) {
        return skip->is_stages;
    }
    for (size_t i = skip->end; i < p->a->count; i++) {
        if (p->a->calls[i].function == p->a->calls[skip->at].function) {
            return false;
        }
    }
    return true;
}

/* Where the port's bound is one that the same call can have, another edit easily fits by chance, and so does
 * a long gap anywhere. */
static bool is_flimsy(const eep_divergence *p, const eep_edit *edit)
{
    bool is_brief = edit->agreed < TELLING_DRAWS && !edit->is_whole;
    bool same_call_fits = eep_could_be(p, p->at, p->at);
    if (edit->cause == EEP_CAUSE_CHANGED_DRAW) {
        return same_call_fits && is_brief && !is_named_alike(p);
    }
    return (same_call_fits && edit->agreed < 2 * (size_t)TELLING_DRAWS) ||
           (is_brief && edit->skip_a != edit->skip_b && edit->skip_a + edit->skip_b > 1);
}

static eep_edit diagnose(const eep_divergence *p, eep_diagnosis *d)
{
    if (p->port_failed && p->at == p->b->count) {
        eep_blame(d, function_at(p->a, p->at));
        eep_diagnose(d, EEP_CAUSE_UNKNOWN, "The port fails after %zu draws that agree.", p->at);
        return (eep_edit){.cause = EEP_CAUSE_UNKNOWN, .at = p->at};
    }
    eep_edit edit = eep_best_edit(p);
    bool conclusive = is_conclusive(p, &edit);
    eep_skip skip = eep_find_skip(p);
    bool named_stage = skip.is_stages && skip.is_named && skip.absent == skip.at;
    if (!conclusive && !named_stage && is_other_branch(p)) {
        return explain_branch(p, d);
    }
    if (conclusive || (!skip.is_named && edit.agreed >= TELLING_DRAWS)) {
        skip = eep_skip_of(p, p->at, p->at + (edit.cause == EEP_CAUSE_MISSING_DRAW ? edit.skip_a : 0));
    }
    if (is_missing_or_put_off(p, &skip)) {
        return explain_skip(p, &skip, d);
    }
    if (!conclusive && is_flimsy(p, &edit)) {
        edit = (eep_edit){.cause = EEP_CAUSE_UNKNOWN, .at = p->at};
    }
    if (edit.cause == EEP_CAUSE_UNKNOWN && is_plainly_changed(p)) {
        edit = (eep_edit){.cause = EEP_CAUSE_CHANGED_DRAW, .at = p->at, .skip_a = 1, .skip_b = 1};
    }
    explain_edit(p, &edit, d);
    edit.may_follow &= !conclusive;
    return edit;
}

static void explain_repeat(const eep_divergence *p, eep_edit *edit, eep_diagnosis *d)
{
    size_t start = 0;
    size_t period = eep_find_repeat(p, &start);
    if (period) {
        *edit = (eep_edit){.cause = EEP_CAUSE_REWOUND_RNG, .at = p->at};
        eep_blame(d, function_at(p->a, start));
        eep_diagnose(
            d, edit->cause,
            "From draw %zu the port retraces its own steps from draw %zu, so it has the same numbers again.",
            start, start - period);
    }
}

eep_edit eep_diagnose_draws(eep_divergence *divergence, eep_diagnosis *diagnosis)
{
    divergence->callers = eep_callers_of(divergence->a, divergence->b);
    divergence->at =
        eep_callers_diverge(&divergence->callers, eep_logs_diverge(divergence->a, divergence->b));
    divergence->names_hold = true;
    for (size_t i = 0; i < divergence->at; i++) {
        divergence->names_hold &= !eep_callers_conflict(
            &divergence->callers, divergence->a->calls[i].function, divergence->b->calls[i].function);
    }
    eep_edit edit = diagnose(divergence, diagnosis);
    if (edit.cause == EEP_CAUSE_UNKNOWN) {
        explain_repeat(divergence, &edit, diagnosis);
    }
    eep_callers_free(&divergence->callers);
    return edit;
}
