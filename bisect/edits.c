/* Which edit turns the original's draws into the port's. A real fault repeats whenever its code runs, and
 * once the numbers have shifted the two sides soon take different branches. So edits are scored where the
 * draws diverge: by how long the draws go on agreeing when that edit is made as often as it fits. */
#include "base/memory.h"
#include "bisect/diagnose.h"

enum {
    SHORT_EDIT = 8, /* up to here, every length is tried */
    VISITS_TRIED = 12,
};

static bool names_conflict(const eep_divergence *p, size_t i, size_t j)
{
    return p->names_hold &&
           eep_callers_conflict(&p->callers, p->a->calls[i].function, p->b->calls[j].function);
}

static bool same(const eep_divergence *p, size_t i, size_t j)
{
    return i < p->a->count && j < p->b->count && eep_tokens_agree(p->a->tokens[i], p->b->tokens[j]) &&
           !names_conflict(p, i, j);
}

bool eep_could_be(const eep_divergence *divergence, size_t i, size_t j)
{
    if (i >= divergence->a->count || j >= divergence->b->count) {
        return i == divergence->a->count && j == divergence->b->count;
    }
    return eep_site_draws(divergence->stats, divergence->stats->runs->places[i].site,
                          divergence->b->tokens[j]) &&
           !names_conflict(divergence, i, j);
}

typedef struct {
    eep_edit edit;
    size_t agreed, repeats;
    bool reaches_ends;
} trial;

/* Whether the draws at i and j begin as those did that the edit first skipped. */
static bool fits(const eep_divergence *p, const eep_edit *edit, size_t i, size_t j)
{
    return i + edit->skip_a <= p->a->count && j + edit->skip_b <= p->b->count &&
           (!edit->skip_a || p->a->tokens[i] == p->a->tokens[p->at]) &&
           (!edit->skip_b || p->b->tokens[j] == p->b->tokens[p->at]);
}

static trial try_edit(const eep_divergence *p, eep_edit edit)
{
    trial t = {.edit = edit};
    size_t i = p->at;
    size_t j = p->at;
    for (;;) {
        if (t.repeats && same(p, i, j)) {
            t.agreed++;
            i++;
            j++;
        } else if (fits(p, &edit, i, j)) {
            t.agreed += edit.cause == EEP_CAUSE_REORDERED_DRAWS ? edit.skip_a : 0;
            t.repeats++;
            i += edit.skip_a;
            j += edit.skip_b;
        } else {
            t.reaches_ends = i == p->a->count && j == p->b->count;
            t.edit.agreed = t.agreed;
            t.edit.is_whole = t.reaches_ends && t.repeats == 1;
            return t;
        }
    }
}

/* The best trial so far, the best of any other cause, and the best once what each skips counts against it. */
typedef struct {
    const eep_divergence *p;
    trial best, rival, thriftiest;
} contest;

static size_t merit(const trial *t)
{
    return t->agreed + (t->reaches_ends ? EEP_TRACE_LIMIT + 1 : 0);
}

static size_t skipped(const trial *t)
{
    return EEP_MAX(t->edit.skip_a, t->edit.skip_b);
}

static bool beats(const trial *a, const trial *b)
{
    return merit(a) > merit(b) || (merit(a) == merit(b) && a->repeats < b->repeats);
}

static void enter_trial(contest *c, trial t)
{
    if (merit(&t) + skipped(&c->thriftiest) > merit(&c->thriftiest) + skipped(&t)) {
        c->thriftiest = t;
    }
    if (beats(&t, &c->best)) {
        c->rival = t.edit.cause == c->best.edit.cause ? c->rival : c->best;
        c->best = t;
    } else if (t.edit.cause != c->best.edit.cause && beats(&t, &c->rival)) {
        c->rival = t;
    }
}

static void enter_gap(contest *c, const eep_rnglog *side, size_t length)
{
    bool missing = side == c->p->a;
    eep_edit edit = {.cause = missing ? EEP_CAUSE_MISSING_DRAW : EEP_CAUSE_EXTRA_DRAW,
                     .at = c->p->at,
                     .skip_a = missing ? length : 0,
                     .skip_b = missing ? 0 : length};
    if (length > 0) {
        enter_trial(c, try_edit(c->p, edit));
    }
}

static size_t equal_bounds(const eep_rnglog *log, size_t from, uint64_t bound)
{
    size_t end = from;
    while (end < log->count && log->tokens[end] == bound) {
        end++;
    }
    return end - from;
}

static void enter_gaps(contest *c, const eep_rnglog *side, const eep_rnglog *other)
{
    size_t at = c->p->at;
    if (at == side->count) {
        return;
    }
    for (size_t length = 1; length <= SHORT_EDIT; length++) {
        enter_gap(c, side, length);
    }
    enter_gap(c, side, equal_bounds(side, at, side->tokens[at]));
    enter_gap(c, side, side->count - EEP_MIN(side->count, other->count));
    for (size_t i = at + 1, visits = 0; i < side->count && visits < VISITS_TRIED; i++) {
        if (side->calls[i].function != side->calls[i - 1].function) {
            enter_gap(c, side, i - at);
            visits++;
        }
    }
}

static bool is_permutation(const eep_divergence *p, size_t length)
{
    bool used[SHORT_EDIT] = {false};
    for (size_t i = 0; i < length; i++) {
        size_t j = 0;
        while (j < length && (used[j] || !same(p, p->at + i, p->at + j))) {
            j++;
        }
        if (j == length) {
            return false;
        }
        used[j] = true;
    }
    return true;
}

/* Whether the call that makes the original's draw is mostly followed by itself. */
static bool is_in_loop(const eep_divergence *p, size_t index)
{
    const struct eep_draw_place *places = p->stats->runs->places;
    size_t draws = 0;
    size_t repeated = 0;
    for (size_t i = 0; index < p->a->count && i + 1 < p->a->count; i++) {
        draws += places[i].site == places[index].site;
        repeated += places[i].site == places[index].site && places[i + 1].site == places[i].site;
    }
    return 4 * repeated > 3 * draws;
}

/* A loop that draws until it likes the number ends at the same place whether or not a draw before it took one
 * of its numbers. A draw that is added to such a loop or dropped before it thus looks like one changed. */
static bool borders_on_loop(const eep_divergence *p)
{
    return (same(p, p->at, p->at + 1) && is_in_loop(p, p->at)) ||
           (same(p, p->at + 1, p->at) && is_in_loop(p, p->at + 1));
}

static void enter_replacements(contest *c)
{
    const eep_divergence *p = c->p;
    if (p->at == p->a->count || p->at == p->b->count) {
        return;
    }
    trial changed =
        try_edit(p, (eep_edit){.cause = EEP_CAUSE_CHANGED_DRAW, .at = p->at, .skip_a = 1, .skip_b = 1});
    if (changed.edit.is_whole || !borders_on_loop(p)) {
        enter_trial(c, changed);
    }
    for (size_t length = 2; length <= SHORT_EDIT; length++) {
        if (is_permutation(p, length)) {
            eep_edit edit = {
                .cause = EEP_CAUSE_REORDERED_DRAWS, .at = p->at, .skip_a = length, .skip_b = length};
            enter_trial(c, try_edit(p, edit));
            return;
        }
    }
}

eep_edit eep_best_edit(const eep_divergence *divergence)
{
    contest c = {.p = divergence};
    enter_replacements(&c);
    enter_gaps(&c, divergence->a, divergence->b);
    enter_gaps(&c, divergence->b, divergence->a);
    bool clear = merit(&c.best) > merit(&c.rival) || (c.best.edit.is_whole && !c.rival.edit.is_whole);
    /* In a loop, one draw too few looks like a whole round less one too many. */
    clear &= !c.thriftiest.edit.cause || c.thriftiest.edit.cause == c.best.edit.cause || c.best.edit.is_whole;
    return clear ? c.best.edit : (eep_edit){.cause = EEP_CAUSE_UNKNOWN, .at = divergence->at};
}
