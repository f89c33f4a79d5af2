#include "equiv/trial.h"

#include "base/memory.h"

enum {
    MOST_RESTARTS = 64, /* each after learning that a variable is a pointer */
    MOST_ROUNDS = 10,
    STEPS_TO_SPARE = 1000,
};

static bool run_side(eep_trial *t, unsigned side, uint64_t budget, eep_outcome *outcome)
{
    eep_side_run(&t->sides[side], &t->conditions, budget, outcome);
    t->steps += outcome->steps;
    return outcome->ending <= EEP_ENDING_EXIT;
}

static uint64_t candidate_budget(const eep_trial *t)
{
    uint64_t budget = t->patience * (t->outcomes[EEP_ORIGINAL].steps + STEPS_TO_SPARE);
    return t->conditions.from_state ? EEP_MAX(budget, t->budget) : budget;
}

static bool run_both(eep_trial *t, uint64_t budget)
{
    eep_inputs *in = t->conditions.inputs;
    for (unsigned i = 0; i < MOST_RESTARTS && !in->exhausted; i++) {
        eep_search_restart(in->search);
        t->conditions.number++;
        if (run_side(t, EEP_ORIGINAL, budget, &t->outcomes[EEP_ORIGINAL])) {
            run_side(t, EEP_CANDIDATE, candidate_budget(t), &t->outcomes[EEP_CANDIDATE]);
            if (t->outcomes[EEP_CANDIDATE].ending != EEP_ENDING_VOID) {
                return eep_search_within_bounds(in->search);
            }
        } else if (t->outcomes[EEP_ORIGINAL].ending != EEP_ENDING_VOID) {
            break;
        }
    }
    return false;
}

/* A compiler may move or drop a load through a pointer that the source takes to be good. Such an input means
 * something only if the original tests the pointer, and then only as null or as misaligned. */
static bool is_fault_of_input(const eep_trial *t)
{
    const eep_inputs *in = t->conditions.inputs;
    unsigned pointer = t->outcomes[EEP_CANDIDATE].faulty_pointer;
    if (!pointer) {
        return false;
    }
    uint32_t value = (uint32_t)eep_search_value(in->search, pointer);
    bool is_good = eep_is_in_pool(in, value) && value % 16 == 0;
    return !is_good && (value != 0 || in->list[pointer].tested_in != t->conditions.number);
}

/* A compiler may take two pointers of different types never to lead to the same memory. Types are not known
 * here, so what counts is how likely the game is to do that. */
typedef enum {
    OVERLAP_NONE,
    OVERLAP_LIKELY,   /* one thing passed as two arguments, or pointers that the original compares */
    OVERLAP_DOUBTFUL, /* other equal pointers, or arguments that overlap in part */
    OVERLAP_ABSURD,   /* with what a callee returned, or in part */
} overlap;

static overlap overlap_of(const eep_trial *t, uint32_t pair)
{
    const eep_inputs *in = t->conditions.inputs;
    unsigned a = pair >> 16, b = pair & 0xFFFF;
    bool are_equal = eep_search_value(in->search, a) == eep_search_value(in->search, b);
    bool are_arguments = in->list[a].key.kind <= EEP_INPUT_STACK && in->list[b].key.kind <= EEP_INPUT_STACK;
    bool has_answer = in->list[a].key.kind == EEP_INPUT_ANSWER || in->list[b].key.kind == EEP_INPUT_ANSWER;
    if ((are_equal && are_arguments) || eep_has_pair(&t->outcomes[EEP_ORIGINAL].compared, pair)) {
        return OVERLAP_LIKELY;
    }
    return are_arguments || (are_equal && !has_answer) ? OVERLAP_DOUBTFUL : OVERLAP_ABSURD;
}

static overlap worst_overlap(const eep_trial *t)
{
    overlap worst = OVERLAP_NONE;
    for (unsigned side = 0; side < 2; side++) {
        for (size_t i = 0; i < t->outcomes[side].overlapping.count; i++) {
            worst = EEP_MAX(worst, overlap_of(t, t->outcomes[side].overlapping.pairs[i]));
        }
    }
    return worst;
}

static bool is_structural(const eep_behaviour_difference *d)
{
    return d->kind == EEP_DIFFERENCE_CALLS || d->kind == EEP_DIFFERENCE_ENDING;
}

/* The bytes of `d` that differ in those found from `first` on. */
static uint8_t unstable_bytes(const eep_comparer *c, size_t first, const eep_behaviour_difference *d)
{
    uint8_t bytes = 0;
    for (size_t i = first; i < c->count; i++) {
        const eep_behaviour_difference *u = &c->found[i];
        bytes |= is_structural(u)                                                     ? 0xFF
                 : u->kind == d->kind && u->event == d->event && u->place == d->place ? u->bytes
                                                                                      : 0;
    }
    return bytes;
}

/* What changes with the rubbish is undefined. In the original it is left out, and in the candidate alone it
 * is of unknown meaning. */
static void discount_rubbish(eep_trial *t, unsigned side, uint64_t budget)
{
    eep_comparer *c = &t->comparer;
    size_t count = c->count;
    bool may_matter = t->outcomes[side].branched_on_rubbish;
    for (size_t i = 0; i < count; i++) {
        may_matter |= c->found[i].flags[side] & EEP_IS_RUBBISH;
    }
    if (!may_matter) {
        return;
    }
    t->conditions.other_rubbish = t->conditions.is_quiet = true;
    run_side(t, side, budget, &t->others[side]);
    eep_compare_runs(c, &t->outcomes[side], &t->others[side]);
    t->conditions.other_rubbish = t->conditions.is_quiet = false;
    for (size_t i = 0; i < count; i++) {
        eep_behaviour_difference *d = &c->found[i];
        uint8_t stable = d->bytes & ~unstable_bytes(c, count, d);
        d->is_weak |= !stable;
        d->bytes = side == EEP_ORIGINAL ? stable : d->bytes;
    }
    c->count = count;
}

static unsigned rank(const eep_behaviour_difference *d)
{
    return d->kind + (!d->is_weak ? 0 : eep_is_about_calls(d) ? 16 : 32);
}

/* Runs both sides once, and returns NONE, SAME or DIFFERENCE. */
static eep_finding try_once(eep_trial *t, uint64_t budget, eep_behaviour_difference *first)
{
    eep_comparer *c = &t->comparer;
    const eep_outcome *original = &t->outcomes[EEP_ORIGINAL], *candidate = &t->outcomes[EEP_CANDIDATE];
    if (!run_both(t, budget) || is_fault_of_input(t)) {
        return EEP_FINDING_NONE;
    }
    c->count = 0;
    eep_compare_sides(c, original, candidate);
    overlap worst = c->count ? worst_overlap(t) : OVERLAP_NONE;
    if (c->count && (worst == OVERLAP_ABSURD || original->branched_on_rubbish ||
                     eep_has_strayed(&t->sides[EEP_ORIGINAL], original))) {
        return EEP_FINDING_NONE;
    }
    if (c->count) {
        discount_rubbish(t, EEP_ORIGINAL, budget);
        discount_rubbish(t, EEP_CANDIDATE, candidate_budget(t));
    }
    const eep_behaviour_difference *best = NULL;
    for (size_t i = 0; i < c->count; i++) {
        best = c->found[i].bytes && (!best || rank(&c->found[i]) < rank(best)) ? &c->found[i] : best;
    }
    if (best) {
        *first = *best;
        first->needs_overlap = worst != OVERLAP_NONE;
        /* A state's input is not shrunk, which is what tells a slow candidate from one that never ends. */
        first->is_weak |=
            candidate->mixed_copies || (t->conditions.from_state && candidate->ending == EEP_ENDING_HANG);
        first->is_weak |= worst == OVERLAP_DOUBTFUL || candidate->fault_is_doubtful ||
                          candidate->private_variable ||
                          (original->may_have_overrun != candidate->may_have_overrun) ||
                          (!original->reach_count && eep_has_strayed(&t->sides[EEP_CANDIDATE], candidate));
    }
    return t->conditions.inputs->exhausted ? EEP_FINDING_NONE
           : best                          ? EEP_FINDING_DIFFERENCE
                                           : EEP_FINDING_SAME;
}

/* Finds out whether a difference comes only of the call that changes memory. */
static eep_finding try_with_changer(eep_trial *t, uint64_t budget, eep_behaviour_difference *d)
{
    eep_finding finding = try_once(t, budget, d);
    uint32_t changer = t->outcomes[EEP_ORIGINAL].changer;
    if (finding != EEP_FINDING_DIFFERENCE || !changer) {
        return finding;
    }
    eep_behaviour_difference with_change = *d;
    t->conditions.calls_change_nothing = true;
    finding = try_once(t, budget, d);
    t->conditions.calls_change_nothing = false;
    /* A register that may be no result differs with or without it. */
    bool is_another = finding == EEP_FINDING_DIFFERENCE && d->is_weak && !with_change.is_weak;
    if (finding == EEP_FINDING_DIFFERENCE && !is_another) {
        return finding;
    }
    if (with_change.is_weak || try_once(t, budget, d) != EEP_FINDING_DIFFERENCE) {
        return EEP_FINDING_NONE;
    }
    d->changer = changer;
    d->is_weak = true;
    return EEP_FINDING_DIFFERENCE;
}

static bool calls(const eep_routine *caller, const eep_routine *callee)
{
    for (size_t i = 0; caller && callee && i < caller->callee_count; i++) {
        if (caller->callees[i] == callee->address) {
            return true;
        }
    }
    return false;
}

static unsigned times_called(const eep_outcome *o, const eep_routine *callee)
{
    unsigned times = 0;
    for (size_t i = 0; i < o->event_count; i++) {
        times += o->events[i].callee == callee;
    }
    return times;
}

/* Where the sides call different functions, one of them is likely inlined on the other side: that which calls
 * the other, or else that which the other side calls less. Returns whether there was any to add. */
static bool run_callees(eep_trial *t, uint32_t event)
{
    eep_conditions *conditions = &t->conditions;
    const eep_routine *callees[2];
    unsigned likelihood[2];
    for (unsigned i = 0; i < 2; i++) {
        callees[i] = event < t->outcomes[i].event_count ? t->outcomes[i].events[event].callee : NULL;
    }
    for (unsigned i = 0; i < 2; i++) {
        bool is_surplus =
            times_called(&t->outcomes[i], callees[i]) > times_called(&t->outcomes[!i], callees[i]);
        likelihood[i] = !callees[i] ? 0 : 1 + is_surplus + 2 * calls(callees[i], callees[!i]);
    }
    size_t before = conditions->real_count;
    for (unsigned i = 0; i < (callees[0] == callees[1] ? 1U : 2U); i++) {
        if (callees[i] && callees[i]->returns && likelihood[i] >= likelihood[!i] &&
            conditions->real_count < EEP_MOST_REAL) {
            conditions->real[conditions->real_count++] = callees[i]->address;
        }
    }
    return conditions->real_count > before;
}

static eep_finding finding_of(const eep_behaviour_difference *d, const eep_result_registers *results)
{
    bool is_possible =
        !d->changer && d->kind == EEP_DIFFERENCE_RESULT && !(results->certain & REG_BIT(d->place));
    return !d->is_weak   ? EEP_FINDING_DIFFERENCE
           : is_possible ? (d->place == REG_V0 ? EEP_FINDING_POSSIBLE_V0 : EEP_FINDING_POSSIBLE_F0)
                         : EEP_FINDING_WEAK;
}

/* A difference in the calls stands only if it survives running the callees. */
static eep_finding try_with_callees(eep_trial *t)
{
    eep_conditions *conditions = &t->conditions;
    size_t usual = conditions->real_count;
    bool candidate_ended = false;
    eep_finding finding = EEP_FINDING_NONE;
    t->callee = 0;
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        eep_behaviour_difference d;
        finding = try_with_changer(t, round ? 4 * t->budget : t->budget, &d);
        if (finding != EEP_FINDING_DIFFERENCE) {
            break;
        }
        if (!round) {
            t->difference = d;
            candidate_ended = t->outcomes[EEP_CANDIDATE].ending <= EEP_ENDING_EXIT;
        }
        if (t->witness) {
            t->witness(t, &d, round, t->witness_data);
        }
        finding = finding_of(&d, &t->comparer.results);
        if (d.changer ? !run_callees(t, d.changer - 1)
                      : !eep_is_about_calls(&d) || !run_callees(t, d.event)) {
            finding = d.changer && round ? EEP_FINDING_NONE : finding;
            break;
        }
        t->callee = conditions->real[usual];
        finding = EEP_FINDING_NONE;
    }
    t->callees_ran = t->callee && finding != EEP_FINDING_NONE;
    bool is_of_argument =
        t->callee && t->difference.kind == EEP_DIFFERENCE_ARGUMENT && !t->difference.is_weak;
    if (!(t->is_searching && t->callees_ran && finding != EEP_FINDING_DIFFERENCE &&
          finding != EEP_FINDING_WEAK && !is_of_argument && !t->difference.changer &&
          conditions->real_count < EEP_MOST_REAL / 2)) {
        conditions->real_count = usual;
    }
    return t->callee && finding == EEP_FINDING_NONE && candidate_ended ? EEP_FINDING_UNRUNNABLE
           : is_of_argument && finding == EEP_FINDING_SAME             ? EEP_FINDING_IDLE_ARGUMENT
                                                                       : finding;
}

/* Whether the search has given a variable a value that is an address on one side only. */
static bool has_address_of_one_side(const eep_trial *t)
{
    eep_search *search = t->conditions.inputs->search;
    const eep_side *s = &t->sides[EEP_CANDIDATE];
    size_t count = 0;
    const uint16_t *used = eep_search_used(search, &count);
    for (size_t i = 0; i < count; i++) {
        const eep_variable *v = eep_search_variable(search, used[i]);
        uint64_t value = eep_search_value(search, used[i]);
        if (v->size == 4 && !eep_is_usual(v, value) &&
            (eep_candidate_part_at(s->candidate, (uint32_t)value) ||
             (s->is_linked && eep_candidate_part_for(s->candidate, (uint32_t)value)) ||
             eep_is_in_stack(s, (uint32_t)value))) {
            return true;
        }
    }
    return false;
}

/* Such a value may be a number or either side's address, so a difference must hold as each of those. */
eep_finding eep_try_input(eep_trial *t)
{
    eep_finding finding = try_with_callees(t);
    if (finding <= EEP_FINDING_SAME || !has_address_of_one_side(t)) {
        return finding;
    }
    eep_finding other = t->sides[0].is_linked ? finding : EEP_FINDING_NONE;
    for (unsigned i = EEP_VALUES_OF_CANDIDATE; i > EEP_VALUES_AS_THEY_ARE && other == finding; i--) {
        t->conditions.mapping = i;
        other = try_with_callees(t);
    }
    t->conditions.mapping = EEP_VALUES_AS_THEY_ARE;
    return other == finding || other == EEP_FINDING_SAME ? other : EEP_FINDING_NONE;
}
