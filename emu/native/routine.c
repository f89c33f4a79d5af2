/* Follows a function's branches to find its instructions. It needs no symbols, and finds the same ones every
 * time, so that the cache can be looked up without a profile. */
#include "emu/native/native.h"

#include "base/index.h"
#include "base/memory.h"

enum {
    MOST_COPIED = 48 /* steps of a function that calls nothing, for it to be copied into its callers */
};

typedef struct {
    eep_machine *m;
    uint32_t site;
    size_t limit;
    eep_index pcs;
    eep_native_step *steps;
    size_t capacity;
    bool has_table; /* a jump through a register */
    bool is_leaf;   /* it has been found whole, and only ever returns to its caller */
} walk;

/* Returns NULL if the routine is to leave here. */
static eep_native_step *reach(walk *w, uint32_t pc)
{
    uint32_t number = 0;
    if (!eep_index_find(&w->pcs, pc, &number)) {
        if (pc % 4 || pc >= EEP_RAM_SIZE - 8 || w->pcs.count >= w->limit ||
            (*marks_at(w->m, pc) & MARK_HOOKED) || eep_is_vacant(w->m, pc)) {
            w->is_leaf = false;
            return NULL;
        }
        number = eep_index_add(&w->pcs, pc);
        w->steps = eep_grow(w->steps, &w->capacity, number + 1, sizeof *w->steps);
        w->steps[number] = (eep_native_step){.pc = pc, .site = w->site};
    }
    return &w->steps[number];
}

static void reach_label(walk *w, uint32_t pc, bool is_entry)
{
    eep_native_step *step = reach(w, pc);
    if (step) {
        step->is_label = true;
        step->is_entry |= is_entry && !w->site;
    }
}

static void visit(walk *w, size_t number)
{
    eep_native_step *step = &w->steps[number];
    const uint32_t pc = step->pc;
    eep_decoded first = eep_decode_at(w->m, pc);
    bool is_branch = first.instruction && (first.instruction->traits & BRANCH);
    eep_decoded slot = is_branch ? eep_decode_at(w->m, pc + 4) : first;
    eep_op_kind kind = is_branch ? eep_kind_of_branch(w->m, &first, &slot) : first.kind;
    step->word = word_at(w->m, pc);
    step->slot = is_branch ? word_at(w->m, pc + 4) : 0;
    step->is_stuck = kind == OP_STEP;
    w->is_leaf &= first.op.d != EEP_REG_RA && slot.op.d != EEP_REG_RA && kind != OP_CALL_REGISTER &&
                  kind != OP_JUMP_REGISTER;
    w->has_table |= kind == OP_JUMP_REGISTER;
    if (kind == OP_STEP && first.instruction) {
        reach_label(w, pc + (is_branch ? 8 : 4), true);
    } else if (kind == OP_CALL || kind == OP_CALL_REGISTER) {
        reach(w, pc + 8);
    } else if (kind >= OP_BEQ && kind <= OP_JUMP) {
        reach_label(w, (uint32_t)first.op.imm, (uint32_t)first.op.imm <= pc);
    }
    if (kind != OP_STEP && (!is_branch || (kind >= OP_BEQ && kind < OP_JUMP))) {
        reach(w, pc + (is_branch ? 8 : 4));
    }
}

/* Where a delay slot also runs by itself, there are two ways to what follows it. */
static void label_joins(walk *w)
{
    uint32_t slot = 0;
    uint32_t after = 0;
    for (size_t i = 0; i < w->pcs.count; i++) {
        const eep_instruction *row = eep_decode_cached(w->m, w->steps[i].word);
        if (row && (row->traits & BRANCH) && eep_index_find(&w->pcs, w->steps[i].pc + 4, &slot) &&
            eep_index_find(&w->pcs, w->steps[i].pc + 8, &after)) {
            w->steps[after].is_label = true;
        }
    }
}

/* The cases of a table are the gaps in what has been reached. */
static bool reach_a_case(walk *w, uint32_t start)
{
    const eep_symbol *symbol = w->m->program ? eep_program_symbol_at(w->m->program, start) : NULL;
    uint32_t size = symbol && symbol->address == start ? symbol->size : 0;
    uint32_t end = start + size;
    for (size_t i = 0; !size && i < w->pcs.count; i++) {
        end = w->steps[i].pc - start < 4 * w->limit ? EEP_MAX(end, w->steps[i].pc) : end;
    }
    size_t before = w->pcs.count;
    uint32_t number = 0;
    for (uint32_t pc = start; pc < end && w->pcs.count == before; pc += 4) {
        if (!eep_index_find(&w->pcs, pc, &number)) {
            reach_label(w, pc, true);
            continue;
        }
        const eep_instruction *row = eep_decode_cached(w->m, w->steps[number].word);
        pc += row && (row->traits & BRANCH) ? 4 : 0;
    }
    return w->pcs.count > before;
}

static int compare_steps(const void *a, const void *b)
{
    const eep_native_step *left = a;
    const eep_native_step *right = b;
    uint64_t x = left->site ? (uint64_t)left->site << 32 | left->pc : (uint64_t)left->pc << 32;
    uint64_t y = right->site ? (uint64_t)right->site << 32 | right->pc : (uint64_t)right->pc << 32;
    return (x > y) - (x < y);
}

static bool is_call(uint32_t word)
{
    const eep_instruction *row = eep_decode(word);
    return row->kind == OP_CALL_REGISTER || memchr(row->operands, SET_RA, sizeof row->operands);
}

static walk walk_from(eep_machine *m, uint32_t start, uint32_t site, size_t limit)
{
    walk w = {m, site, limit, .is_leaf = true};
    if (site) {
        reach(&w, start);
    } else {
        reach_label(&w, start, true);
    }
    for (size_t i = 0; i < w.pcs.count || (w.has_table && !site && reach_a_case(&w, start)); i++) {
        visit(&w, i);
    }
    label_joins(&w);
    return w;
}

eep_native_routine *eep_native_routine_at(eep_machine *m, uint32_t start)
{
    eep_native_routine *r = eep_alloc(1, sizeof *r + MOST_NATIVE_STEPS * sizeof *r->steps);
    *r = (eep_native_routine){start, m->model, m->covering, 0};
    walk own = walk_from(m, start, 0, MOST_NATIVE_STEPS);
    size_t spare = MOST_NATIVE_STEPS - own.pcs.count;
    for (eep_native_step *step = own.steps; own.steps && step < own.steps + own.pcs.count; step++) {
        const uint32_t jal = 3;
        bool is_straight = false;
        if (step->word >> 26 == jal && !step->is_stuck && step->pc) {
            walk copy = walk_from(m, far_target(step->pc, step->word), step->pc, EEP_MIN(spare, MOST_COPIED));
            step->has_copy = copy.is_leaf;
            is_straight = copy.is_leaf;
            for (size_t i = 0; copy.is_leaf && i < copy.pcs.count; i++, spare--) {
                r->steps[r->count++] = copy.steps[i];
                is_straight &= !copy.steps[i].is_label;
            }
            eep_index_free(&copy.pcs);
            free(copy.steps);
        }
        uint32_t after = 0;
        if (!step->is_stuck && is_call(step->word) && eep_index_find(&own.pcs, step->pc + 8, &after)) {
            own.steps[after].is_label |= !is_straight;
            own.steps[after].is_entry |= !step->has_copy;
        }
    }
    for (size_t i = 0; i < own.pcs.count; i++) {
        r->steps[r->count++] = own.steps[i];
    }
    eep_index_free(&own.pcs);
    free(own.steps);
    qsort(r->steps, r->count, sizeof *r->steps, compare_steps);
    eep_native_routine *fitted = realloc(r, sizeof *r + r->count * sizeof *r->steps);
    return fitted ? fitted : r;
}

const eep_native_step *eep_native_routine_find(const eep_native_routine *routine, uint32_t site, uint32_t pc)
{
    return bsearch(&(eep_native_step){.pc = pc, .site = site}, routine->steps, routine->count,
                   sizeof *routine->steps, compare_steps);
}
