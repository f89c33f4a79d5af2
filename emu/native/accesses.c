/* Loads and stores come in runs through one pointer, and testing each takes longer than making it. So in code
 * that is sure to run as a whole, the first of a run tests for all. If that fails, the interpreter takes
 * over, and tests each. */
#include "emu/native/native.h"

#include "base/memory.h"

/* A register holds some earlier value, its root, plus an offset. */
typedef struct {
    uint32_t root;
    int32_t offset;
} pointer;

typedef struct {
    pointer base;
    size_t leader, members;
} open_group;

typedef struct {
    eep_access_group *groups;
    pointer registers[SLOT_DISCARD];
    uint32_t roots;
    open_group *open; /* by root */
} tracker;

static void forget(tracker *t)
{
    for (size_t i = 0; i < SLOT_DISCARD; i++) {
        t->registers[i] = (pointer){(uint32_t)i, 0};
        t->open[i].members = 0;
    }
    t->roots = SLOT_DISCARD;
}

static eep_span widened(eep_span s, int32_t offset, int32_t size)
{
    return s.low > s.high ? (eep_span){offset, offset + size - 1}
                          : (eep_span){EEP_MIN(s.low, offset), EEP_MAX(s.high, offset + size - 1)};
}

static void add_access(tracker *t, size_t number, const eep_op *op)
{
    const int32_t size = (int32_t)(op->instruction->traits >> BYTES_SHIFT);
    const pointer base = t->registers[op->s];
    open_group *open = &t->open[base.root];
    if (!open->members) {
        *open = (open_group){base, number, 0};
        t->groups[number] = (eep_access_group){.base = op->s, .all = {1, 0}, .stores = {1, 0}};
    }
    eep_access_group *g = &t->groups[open->leader];
    int32_t offset = base.offset - open->base.offset + op->imm;
    eep_span stores = op->instruction->traits & STORE ? widened(g->stores, offset, size) : g->stores;
    if (offset % size == 0 && abs(offset) <= INT16_MAX && stores.high - stores.low < PAGE_BYTES) {
        g->stores = stores;
        g->all = widened(g->all, offset, size);
        g->alignment = EEP_MAX(g->alignment, (uint8_t)size);
        if (++open->members > 1) {
            g->is_leader = g->is_member = t->groups[number].is_member = true;
        }
    }
}

static void follow(tracker *t, size_t number, uint32_t word, eep_fpu_model model)
{
    eep_op op = {0};
    eep_op_kind kind = eep_prepare_op(&op, eep_decode(word), word, model);
    if ((kind >= OP_LB && kind <= OP_LQC2) || (kind >= OP_SB && kind <= OP_SQC2)) {
        add_access(t, number, &op);
    }
    if (op.d >= SLOT_DISCARD || eep_writes_vector(&op)) {
        return;
    }
    if (op.s < SLOT_DISCARD && (kind == OP_MOVE || (kind == OP_ADDIU && op.imm == (int16_t)op.imm))) {
        t->registers[op.d] = (pointer){t->registers[op.s].root, t->registers[op.s].offset + op.imm};
    } else {
        t->open[t->roots].members = 0;
        t->registers[op.d] = (pointer){t->roots++, 0};
    }
}

eep_access_group *eep_group_accesses(const eep_native_routine *routine)
{
    size_t count = 2 * (size_t)routine->count;
    tracker t = {.groups = eep_alloc(count, sizeof *t.groups),
                 .open = eep_alloc(SLOT_DISCARD + count, sizeof *t.open)};
    bool goes_on = false;
    for (size_t i = 0; i < routine->count; i++) {
        const eep_native_step *step = &routine->steps[i];
        const eep_instruction *row = step->is_stuck ? NULL : eep_decode(step->word);
        if (!goes_on || step->is_label) {
            forget(&t);
        }
        if (row) {
            follow(&t, 2 * i, step->word, routine->model);
        }
        if (row && (row->traits & BRANCH) && !(row->traits & LIKELY)) {
            follow(&t, 2 * i + 1, step->slot, routine->model);
        }
        /* A copy follows its call, and what follows that call comes next. */
        bool returns = step->site && row && row->kind == OP_JUMP_REGISTER;
        uint32_t next = step->has_copy ? far_target(step->pc, step->word)
                        : returns      ? step->site + 8
                                       : step->pc + 4;
        uint32_t site = step->has_copy ? step->pc : returns ? 0 : step->site;
        goes_on = row && (step->has_copy || returns || !(row->traits & BRANCH)) && i + 1 < routine->count &&
                  step[1].pc == next && step[1].site == site;
    }
    free(t.open);
    return t.groups;
}
