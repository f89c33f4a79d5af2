#include "equiv/flow.h"

#include <string.h>

#include "base/memory.h"

/* Liveness is worked out several times over, for several ideas of a use. */
enum {
    CERTAIN_USES,
    POSSIBLE_USES, /* with what a callee may read */
    RESULT_USES,   /* and the results, at a return */
    /* What is needed for anything but $v0, or $f0: a sum that only goes into itself is not. */
    NEEDS_BUT_V0,
    NEEDS_BUT_F0,
    LANES_OF_USE
};

typedef struct {
    eep_register_set in[LANES_OF_USE];
} liveness;

typedef enum {
    GOES_ON,
    ENDS, /* a trap, or no instruction */
    JUMPS,
    SWITCHES,
    CALLS,
    CALLS_AND_RETURNS,
    RETURNS,
} flow_kind;

typedef struct {
    eep_effects effects;
    flow_kind kind;
    uint32_t target; /* an instruction's number, or for a call an address or 0 */
    const eep_routine *callee;
    bool reached, is_slot, is_case;
    liveness before, after;
} node;

typedef struct {
    eep_routine *routine;
    node *nodes; /* followed by two that end */
    size_t count;
    eep_register_set caller_saved;
    liveness at_cases;
} graph;

static bool is_break(uint32_t word)
{
    return (word & 0xFC00003F) == 0xD || (word & 0xFFFF003F) == 0x34; /* or teq $zero, $zero */
}

static void classify(graph *g, size_t i, eep_callee_finder *find, void *data)
{
    node *n = &g->nodes[i];
    const eep_effects *e = &n->effects;
    uint32_t pc = g->routine->address + 4 * (uint32_t)i;
    if (!e->row || !(e->row->traits & BRANCH)) {
        n->kind = !e->row || is_break(e->word) ? ENDS : GOES_ON;
    } else if (e->word >> 26 == 0) {
        unsigned through = field_rs(e->word);
        n->kind = e->is_call          ? CALLS
                  : through == REG_RA ? RETURNS
                  : through == REG_T9 ? CALLS_AND_RETURNS
                                      : SWITCHES;
    } else {
        uint32_t target = e->word >> 27 == 1 ? far_target(pc, e->word) : near_target(pc, e->word);
        uint32_t offset = target - g->routine->address;
        n->kind = e->is_call ? CALLS : offset < g->routine->size ? JUMPS : CALLS_AND_RETURNS;
        n->target = n->kind == JUMPS ? offset / 4 : target;
        n->callee = n->kind == JUMPS ? NULL : find(data, target);
    }
}

static bool is_branch(const node *n)
{
    return n->kind >= JUMPS;
}

static bool comes_back(const node *n)
{
    return n->kind == CALLS && (!n->callee || n->callee->returns);
}

static void reach(graph *g, size_t first)
{
    size_t *pending = eep_alloc(g->count + 1, sizeof *pending);
    size_t count = 0;
    for (pending[count++] = first; count;) {
        for (size_t i = pending[--count]; i < g->count && !g->nodes[i].reached;) {
            node *n = &g->nodes[i];
            n->reached = true;
            n[1].is_slot |= is_branch(n);
            if (n->kind == JUMPS) {
                pending[count++] = n->target;
            }
            i = n->kind == GOES_ON ? i + 1 : comes_back(n) || n->effects.is_conditional ? i + 2 : g->count;
        }
    }
    free(pending);
}

/* The table of a switch is not read: its cases are the code that nothing else leads to. */
static void find_cases(graph *g)
{
    bool switches = false;
    bool has_cases = false;
    for (size_t i = 0; i < g->count; i++) {
        switches |= g->nodes[i].reached && g->nodes[i].kind == SWITCHES;
    }
    for (size_t i = 1; i < g->count && switches; i++) {
        node *n = &g->nodes[i];
        /* An instruction that was moved into a delay slot is often left behind, just before the target. */
        bool left_behind = false;
        for (size_t k = 0; k < g->count && !n->reached && n[1].reached; k++) {
            const node *b = &g->nodes[k];
            left_behind |= b->kind == JUMPS && b->target == i + 1 && b[1].effects.word == n->effects.word;
        }
        if (!n->reached && !n->is_slot && n->effects.word && n->kind != ENDS) {
            has_cases = n->is_case = true;
            g->routine->marks[i] |= left_behind ? 0 : EEP_WANT_ENTERED;
            reach(g, i);
        }
    }
    for (size_t i = 0; i < g->count && !has_cases; i++) {
        g->nodes[i].kind = g->nodes[i].kind == SWITCHES ? CALLS_AND_RETURNS : g->nodes[i].kind;
    }
}

static eep_register_set spoiled_by(const graph *g, const node *n)
{
    return n->callee ? n->callee->spoils : g->caller_saved;
}

static eep_register_set live_at_target(const graph *g, const node *n, unsigned lane)
{
    static const eep_register_set at_returns[LANES_OF_USE] = {
        [RESULT_USES] = RESULTS, [NEEDS_BUT_V0] = REG_BIT(REG_F0), [NEEDS_BUT_F0] = REG_BIT(REG_V0)};
    eep_register_set at_return = at_returns[lane];
    if (n->kind == CALLS || n->kind == CALLS_AND_RETURNS) {
        eep_register_set after = n->kind != CALLS ? at_return : comes_back(n) ? n[2].before.in[lane] : 0;
        eep_register_set used = lane == CERTAIN_USES
                                    ? (n->callee ? n->callee->reads : 0)
                                    : (n->callee && lane < NEEDS_BUT_V0 ? n->callee->may_read : ARGUMENTS);
        return used | (after & ~spoiled_by(g, n));
    }
    return n->kind == JUMPS      ? g->nodes[n->target].before.in[lane]
           : n->kind == SWITCHES ? g->at_cases.in[lane]
                                 : at_return;
}

static eep_register_set live_before(node *n, unsigned lane, eep_register_set after)
{
    n->after.in[lane] |= after;
    if (lane >= NEEDS_BUT_V0 && n->kind == GOES_ON && n->effects.write_count == 1 && n->effects.write_set &&
        !(n->effects.write_set & after)) {
        return after;
    }
    bool may_take_arguments = n->effects.is_system && n->effects.word >> 26 == 0 && lane != CERTAIN_USES;
    return n->effects.read_set | (may_take_arguments ? INTEGER_ARGUMENTS : 0) |
           (after & ~n->effects.write_set);
}

static bool update(graph *g, node *n, unsigned lane)
{
    eep_register_set after = n->kind == GOES_ON ? n[1].before.in[lane] : 0;
    if (is_branch(n)) {
        eep_register_set onward = n->effects.is_conditional ? n[2].before.in[lane] : 0;
        bool likely = n->effects.row->traits & LIKELY;
        after = live_before(&n[1], lane, live_at_target(g, n, lane) | (likely ? 0 : onward)) |
                (likely ? onward : 0);
    }
    eep_register_set before = live_before(n, lane, after);
    bool changed = before != n->before.in[lane];
    n->before.in[lane] = before;
    g->at_cases.in[lane] |= n->is_case ? before : 0;
    return changed;
}

static void find_liveness(graph *g)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = g->count; i-- > 0;) {
            for (unsigned lane = 0; lane < LANES_OF_USE && g->nodes[i].reached; lane++) {
                changed |= update(g, &g->nodes[i], lane);
            }
        }
    }
}

static bool is_trap(const graph *g, size_t i)
{
    while (i < g->count && g->nodes[i].effects.word == 0) {
        i++;
    }
    return i < g->count && is_break(g->nodes[i].effects.word);
}

static unsigned directions_wanted(const graph *g, size_t i)
{
    const node *n = &g->nodes[i];
    if (!n->effects.is_conditional) {
        return 0;
    }
    bool taken_traps = is_break(n[1].effects.word) || (n->kind == JUMPS && is_trap(g, n->target));
    bool is_plain = n->kind == JUMPS && n->target == i + 2 && !(n->effects.row->traits & LIKELY);
    return taken_traps || is_trap(g, i + 2) || is_plain ? 0 : EEP_WANT_TAKEN | EEP_WANT_NOT_TAKEN;
}

/* A function with variable arguments saves the last argument register, whether or not there is one in it. */
static bool saves_last_argument(const node *n)
{
    return n->effects.row && n->effects.row->kind == OP_SD && field_rt(n->effects.word) == REG_A7;
}

/* Returns whether the instruction makes the function more than a leaf. */
static bool summarize(graph *g, size_t i)
{
    eep_routine *r = g->routine;
    const node *n = &g->nodes[i];
    eep_register_set written = n->effects.write_set;
    r->spoils |= written | (n->effects.is_system ? g->caller_saved : 0);
    r->marks[i] |= written & ~n->after.in[CERTAIN_USES] ? EEP_UNUSED_HERE : 0;
    eep_register_set needless = ~n->after.in[POSSIBLE_USES] | (REG_BIT(REG_V0) & ~n->after.in[NEEDS_BUT_V0]) |
                                (REG_BIT(REG_F0) & ~n->after.in[NEEDS_BUT_F0]);
    r->leaves |= written & RESULTS & n->after.in[RESULT_USES] & needless;
    if (saves_last_argument(n) && (r->reads & REG_BIT(REG_A7))) {
        r->reads &= REG_BIT(REG_A0);
    }
    if (!n->reached) {
        return n->effects.is_system;
    }
    r->marks[i] |= directions_wanted(g, i) | (comes_back(n) && i + 2 < g->count ? EEP_CALLS_AGAIN : 0);
    bool falls_out = n->kind == GOES_ON && i + 1 == g->count;
    r->returns |= n->kind == RETURNS || falls_out ||
                  (n->kind == CALLS_AND_RETURNS && (!n->callee || n->callee->returns));
    if (n->kind != CALLS && n->kind != CALLS_AND_RETURNS) {
        return n->effects.is_system;
    }
    r->spoils |= spoiled_by(g, n);
    r->lacks |= !n->callee ? 0
                           : n->callee->lacks & n->callee->spoils &
                                 (n->kind != CALLS ? RESULTS
                                  : comes_back(n)  ? n[2].before.in[RESULT_USES]
                                                   : 0);
    if (n->callee && n->callee->class >= EEP_ROUTINE_ARITHMETIC) { /* nothing calls those for an effect */
        eep_register_set unused =
            n->kind != CALLS ? RESULTS : n[2].before.in[RESULT_USES] & ~n[2].before.in[POSSIBLE_USES];
        r->leaves |= n->callee->leaves & unused;
    }
    r->results_used[r->callee_count] = n->kind == CALLS ? n[2].before.in[CERTAIN_USES] & RESULTS : 0;
    r->callees[r->callee_count++] = n->target;
    return true;
}

/* Without optimization GCC keeps a frame pointer, and leaves the delay slot of its return empty. */
static bool is_unoptimized(const graph *g)
{
    bool has_frame_pointer = false;
    for (size_t i = 0; i < g->count; i++) {
        const node *n = &g->nodes[i];
        has_frame_pointer |= n->effects.write_set == REG_BIT(REG_FP) && n->effects.word >> 16 == REG_SP << 5;
        if (n->kind == RETURNS) {
            return has_frame_pointer && n[1].effects.word == 0;
        }
    }
    return false;
}

bool eep_analyze_flow(eep_code *code, eep_routine *r, eep_callee_finder *find, void *data)
{
    graph g = {.routine = r,
               .count = r->size / 4,
               .caller_saved = eep_caller_saved(eep_program_abi(code->original))};
    g.nodes = eep_alloc(g.count + 2, sizeof *g.nodes);
    r->marks = eep_alloc(g.count, 1);
    size_t branches = 0;
    for (size_t i = 0; i < g.count; i++) {
        uint32_t word = eep_machine_load32(code->machine, r->address + 4 * (uint32_t)i);
        g.nodes[i].effects = *eep_effects_of(&code->effects, word);
        classify(&g, i, find, data);
        branches += is_branch(&g.nodes[i]);
    }
    r->callees = eep_alloc(branches, sizeof *r->callees);
    r->results_used = eep_alloc(branches, sizeof *r->results_used);
    reach(&g, 0);
    find_cases(&g);
    find_liveness(&g);
    r->reads = g.nodes[0].before.in[CERTAIN_USES] & ARGUMENTS;
    r->may_read = g.nodes[0].before.in[POSSIBLE_USES] & ARGUMENTS;
    r->lacks = g.nodes[0].before.in[RESULT_USES] & RESULTS;
    bool is_leaf = true;
    for (size_t i = 0; i < g.count; i++) {
        is_leaf &= !((g.nodes[i].reached || g.nodes[i].is_slot) && summarize(&g, i));
    }
    r->spoils &= g.caller_saved;
    r->is_unoptimized = is_unoptimized(&g);
    free(g.nodes);
    return is_leaf;
}
