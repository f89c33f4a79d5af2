/* The next input: a new one, a kept one changed at random, or one steered toward a comparison's boundary. */
#include "explore/state.h"

#include <math.h>

#include "base/memory.h"

enum {
    FIRST_NEW_INPUTS = 24,
    SECANT_STEPS = 5,
};

static bool one_in(eep_search *s, unsigned count)
{
    return eep_random_below(s, count) == 0;
}

static void put(eep_search *s, unsigned variable, uint64_t value)
{
    const eep_variable *v = &s->variables[variable];
    eep_search_set(s, variable, eep_is_within_bounds(v, value) ? value : eep_new_value(s, v));
}

/* Arguments come first and matter most, however much memory a run reads. */
static unsigned pick_variable(eep_search *s, const eep_kept_input *input)
{
    return input->used[eep_random_below(s, one_in(s, 3) ? EEP_MIN(input->used_count, 6) : input->used_count)];
}

static void change_at_random(eep_search *s, const eep_kept_input *input)
{
    unsigned variable = pick_variable(s, input);
    const eep_variable *v = &s->variables[variable];
    uint64_t old = eep_peek_variable(s, variable);
    unsigned bits = 8 * v->size;
    switch (eep_random_below(s, v->type == EEP_VARIABLE_POINTER ? 5 : 11)) {
    case 0:
        put(s, variable, old + eep_random_below(s, 9) - 4);
        break;
    case 5:
    case 6:
        put(s, variable, old ^ UINT64_C(1) << eep_random_below(s, bits));
        break;
    case 7:
        put(s, variable, one_in(s, 2) ? -old : old ^ UINT64_C(1) << (bits - 1));
        break;
    case 8: /* equal to another, or nearly */
        put(s, variable,
            eep_peek_variable(s, pick_variable(s, input)) + (one_in(s, 2) ? 0 : eep_random_below(s, 3) - 1));
        break;
    case 9: { /* a rounder number, or the one just below that */
        unsigned low = (unsigned)eep_random_below(s, bits);
        put(s, variable, (old >> low << low) - one_in(s, 4));
        break;
    }
    case 10: {
        unsigned byte = 8 * (unsigned)eep_random_below(s, v->size);
        uint64_t value = eep_new_value(s, &(eep_variable){.size = 1}) & 0xFF;
        put(s, variable, (old & ~(UINT64_C(0xFF) << byte)) | value << byte);
        break;
    }
    default:
        put(s, variable, eep_new_value(s, v));
    }
}

static uint64_t unshifted(int64_t value, int shift)
{
    return shift >= 0 ? (uint64_t)value << shift % 64 : (uint64_t)(value >> -shift % 64);
}

/* With no hint, a variable that holds the operand is the best guess. */
static eep_source_hint pick_source(eep_search *s, const eep_kept_input *input, const eep_comparison *c,
                                   unsigned *side)
{
    for (unsigned tries = 0, first = (unsigned)eep_random_below(s, 4); tries < 4; tries++) {
        unsigned which = first ^ tries;
        *side = which / 2;
        if (c->sources[*side][which % 2].variable) {
            return c->sources[*side][which % 2];
        }
    }
    for (unsigned tries = 0;; tries++) {
        unsigned variable = pick_variable(s, input);
        *side = (unsigned)eep_random_below(s, 2);
        if (tries == 12 || eep_signed_value(&s->variables[variable], eep_peek_variable(s, variable)) ==
                               (int64_t)c->operands[*side]) {
            return (eep_source_hint){(uint16_t)variable, 0};
        }
    }
}

static double position(const eep_search *s, const eep_pursuit *p)
{
    const eep_variable *v = &s->variables[p->variable];
    uint64_t bits = eep_peek_variable(s, p->variable);
    return p->as_float ? eep_number_of(v->size, bits) : (double)eep_signed_value(v, bits);
}

static bool move_to(eep_search *s, const eep_pursuit *p, double x)
{
    if (!isfinite(x) || (!p->as_float && fabs(x) > 9e18)) {
        return false;
    }
    put(s, p->variable, p->as_float ? eep_bits_of(s->variables[p->variable].size, x) : (uint64_t)llround(x));
    return true;
}

/* The first step supposes that the operand follows the variable one for one. Later ones use the slope. */
static void steer(eep_search *s, const eep_kept_input *input, size_t index)
{
    const eep_comparison *c = &input->comparisons[index];
    unsigned side = 0;
    eep_source_hint source = pick_source(s, input, c, &side);
    const eep_variable *v = &s->variables[source.variable];
    uint64_t old = eep_peek_variable(s, source.variable);
    uint64_t own = c->operands[side];
    uint64_t other = c->operands[!side];
    if (c->kind == EEP_COMPARE_BITS) {
        uint64_t mask = unshifted((int64_t)other, source.shift);
        uint64_t some = mask & eep_random(s) & eep_random(s);
        put(s, source.variable,
            one_in(s, 2)   ? old & ~mask
            : one_in(s, 2) ? old | mask
                           : old ^ (some ? some & -some : mask));
        return;
    }
    int64_t miss = one_in(s, 2) ? 0 : one_in(s, 2) ? 1 : -1;
    bool floats = c->kind != EEP_COMPARE_INTEGERS;
    eep_pursuit *p = &s->pursuit;
    *p = (eep_pursuit){.steps_left = SECANT_STEPS,
                       .site = c->site,
                       .variable = source.variable,
                       .as_float = v->type == EEP_VARIABLE_FLOAT || (floats && v->size == 8),
                       .distance = eep_distance(c),
                       .goal = (double)miss * (floats ? fabs(eep_distance(c)) / 16 : 1)};
    p->x = position(s, p);
    for (size_t i = 0; i < index; i++) {
        p->occurrence += input->comparisons[i].site == c->site;
    }
    uint64_t sign = UINT64_C(1) << (8 * v->size - 1);
    if (floats && ((old ^ own) & ~sign) == 0) {
        put(s, source.variable, (other ^ old ^ own) + (uint64_t)miss);
    } else if (floats) {
        move_to(s, p,
                p->as_float ? p->x + (side ? p->distance : -p->distance)
                            : p->x + 1 + (double)eep_random_below(s, 64));
    } else {
        uint64_t step = unshifted((int64_t)(other - own + (uint64_t)miss), source.shift);
        uint64_t value = one_in(s, 5) ? old - step : old + step;
        uint64_t below = source.shift > 0 ? (UINT64_C(1) << source.shift % 64) - 1 : 0;
        put(s, source.variable, one_in(s, 2) ? value : one_in(s, 4) ? value | below : value & ~below);
    }
}

/* Goes on from the run that has just ended, if the comparison moved in it. */
static bool pursue(eep_search *s)
{
    eep_pursuit *p = &s->pursuit;
    uint32_t skipped = 0;
    for (size_t i = 0; i < s->comparison_count && p->steps_left; i++) {
        const eep_comparison *c = &s->comparisons[i];
        if (c->site == p->site && skipped++ == p->occurrence) {
            double x = position(s, p);
            double distance = eep_distance(c);
            double next = x + (p->goal - distance) * (x - p->x) / (distance - p->distance);
            p->steps_left--;
            p->x = x;
            p->distance = distance;
            return distance != p->goal && move_to(s, p, next) && position(s, p) != x;
        }
    }
    return false;
}

/* The least tried of a few sites that have not shown everything. */
static eep_site *pick_goal(eep_search *s)
{
    eep_site *goal = NULL;
    for (unsigned tries = 0; tries < 6 && s->site_numbers.count; tries++) {
        eep_site *site = &s->sites[eep_random_below(s, s->site_numbers.count)];
        if (site->input && (site->seen[1] & EEP_SEEN_ALL) != EEP_SEEN_ALL &&
            (!goal || site->attempts < goal->attempts)) {
            goal = site;
        }
    }
    return goal;
}

/* Later inputs reach further, and valid ones lead to valid ones. */
static const eep_kept_input *pick_input(eep_search *s)
{
    size_t a = eep_random_below(s, s->kept_count);
    size_t b = eep_random_below(s, s->kept_count);
    return &s->kept[s->kept[a].valid != s->kept[b].valid ? (s->kept[a].valid ? a : b) : EEP_MAX(a, b)];
}

/* One of the input's comparisons: at the goal if it has any there. */
static size_t pick_comparison(eep_search *s, const eep_kept_input *input, const eep_site *goal)
{
    size_t chosen = eep_random_below(s, input->comparison_count);
    for (size_t i = 0, found = 0; goal && i < input->comparison_count; i++) {
        chosen = input->comparisons[i].site == goal->id && one_in(s, (unsigned)++found) ? i : chosen;
    }
    return chosen;
}

static void change_kept_input(eep_search *s)
{
    eep_site *goal = one_in(s, 2) ? pick_goal(s) : NULL;
    const eep_kept_input *input = goal && !one_in(s, 4) ? &s->kept[goal->input - 1] : pick_input(s);
    if (goal) {
        goal->attempts++;
    }
    /* Sometimes what was read last is forgotten, and so made anew. */
    size_t count = input->cell_count;
    eep_load_cells(s, input->cells, count && one_in(s, 12) ? eep_random_below(s, count) : count);
    if (!input->used_count) {
        return;
    }
    bool steers = input->comparison_count && (goal ? !one_in(s, 4) : one_in(s, 3));
    for (unsigned changes = steers ? one_in(s, 6) : 1U << eep_random_below(s, 3); changes > 0; changes--) {
        change_at_random(s, input);
    }
    if (steers) {
        steer(s, input, pick_comparison(s, input, goal));
    }
}

void eep_search_next(eep_search *s)
{
    if (!pursue(s)) {
        s->pursuit.steps_left = 0;
        s->style = (unsigned)eep_random(s);
        if (!s->kept_count || s->run < FIRST_NEW_INPUTS || one_in(s, 8)) {
            eep_load_cells(s, NULL, 0);
        } else {
            change_kept_input(s);
        }
    }
    eep_search_restart(s);
}
