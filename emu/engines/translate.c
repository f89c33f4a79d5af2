/* Turns a run of guest instructions into a block of ops, once.
 *
 * A block goes on through untaken branches and returning calls, and ends at a jump. Its ops are in the
 * guest's order, except that a delay slot comes before its branch. So when an op cannot go on, the registers
 * and memory are as they were before the instruction at its `pc`, and the stepper can take over there.
 *
 * Where the fast path gets its speed:
 * - Each op's runner tail-calls the next. Branches link to their targets, and returns follow a record
 *   of calls.
 * - No delay slot needs state, and a nop is left out.
 * - Instructions are counted at taken branches. The stepper runs the end of a budget, so counts stay
 *   exact.
 * - The commonest pairs of ops have one runner (dispatch.c).
 * - A load tests range and alignment at once. A store also tests one byte for its page, which is set
 *   once the page is saved for the next reset and holds no code or watch (ops.h). A reset restores only
 *   those written.
 * - Floats are the host's (host_float.h; -DEEP_PLAIN_FLOATS turns that off). VU0's lanes are one host
 *   vector, and its flags are worked out when they are read (vector_ops.h).
 * - A hook ends a block. Coverage comes from linking a branch, and from probes that go at the next
 *   translation. So neither costs anything elsewhere. */
#include "emu/core.h"

#include "base/memory.h"

typedef struct {
    eep_machine *m;
    eep_op *ops;
    uint8_t kinds[MAX_BLOCK_OPS];
    size_t count;
    uint32_t pc;  /* of the next instruction */
    uint8_t done; /* instructions from the block's start, or the last call, up to that one */
} translation;

void eep_drop_ops(eep_machine *m)
{
    for (uint32_t i = 0; i < EEP_MIN(m->depth, CALL_CAPACITY); i++) {
        m->frames[i].resume = NULL;
    }
    memset(m->blocks, 0, sizeof m->blocks);
    m->op_count = 0;
    m->probes_spent = false;
    m->translated_since = m->instructions;
}

void eep_drop_translations(eep_machine *m)
{
    if (m->code_page_count == 0) {
        return;
    }
    for (uint32_t i = 0; i < m->code_page_count; i++) {
        size_t first = m->code_pages[i] * (size_t)(PAGE_BYTES / 4);
        for (size_t word = first; word < first + PAGE_BYTES / 4; word++) {
            m->marks[word] &= ~(MARK_TRANSLATED | MARK_NATIVE);
        }
        if (m->native_count) {
            memset(&m->native_at[first], 0, PAGE_BYTES / 4 * sizeof *m->native_at);
        }
        m->pages[m->code_pages[i]] &= ~PAGE_CODE;
    }
    m->code_page_count = 0;
    eep_forget_native(m);
    eep_drop_ops(m);
}

static bool is_hooked(eep_machine *m, uint32_t pc)
{
    return *marks_at(m, pc) & MARK_HOOKED;
}

static void depend_on(eep_machine *m, uint32_t pc)
{
    uint32_t page = pc % EEP_RAM_SIZE / PAGE_BYTES;
    *marks_at(m, pc) |= MARK_TRANSLATED;
    if (!(m->pages[page] & PAGE_CODE)) {
        m->pages[page] |= PAGE_CODE;
        m->code_pages[m->code_page_count++] = (uint16_t)page;
    }
}

eep_decoded eep_decode_at(eep_machine *m, uint32_t pc)
{
    eep_decoded result = {.op = {.pc = pc}, .kind = OP_STEP};
    uint32_t offset;
    if (eep_locate_code(pc, &offset)) {
        depend_on(m, pc);
        result.instruction = eep_decode_cached(m, word_at(m, offset));
    }
    if (result.instruction && !(*marks_at(m, pc) & MARK_SUBSTITUTED)) {
        result.kind = eep_prepare_op(&result.op, result.instruction, word_at(m, offset), m->model);
        if (m->read_watch_count && result.instruction->traits >> BYTES_SHIFT) {
            result.kind = OP_ACCESS;
        }
    }
    return result;
}

/* The op belongs to the translation's present instruction, even if `pc` is that of its delay slot. */
static eep_decoded decode(translation *t, uint32_t pc)
{
    eep_decoded result = eep_decode_at(t->m, pc);
    result.op.pc = t->pc;
    result.op.done = t->done;
    return result;
}

static void emit(translation *t, eep_op_kind kind, eep_op op)
{
    if (kind != OP_NOTHING) {
        t->kinds[t->count] = kind;
        t->ops[t->count++] = op;
    }
}

static void emit_here(translation *t, eep_op_kind kind)
{
    emit(t, kind, (eep_op){.pc = t->pc, .done = t->done});
}

static void emit_probe(translation *t, uint32_t pc, unsigned coverage)
{
    if (t->m->covering && (coverage & ~*marks_at(t->m, pc))) {
        emit(t, OP_PROBE, (eep_op){.pc = pc, .coverage = coverage});
    }
}

static void emit_instruction(translation *t, uint32_t pc, const eep_decoded *instruction)
{
    emit_probe(t, pc, EEP_COVER_RAN);
    emit(t, instruction->kind, instruction->op);
}

/* `length` is how many instructions, from the present one on, have run when the exit is taken. */
static void emit_exit(translation *t, eep_op_kind kind, eep_op op, unsigned length, unsigned coverage)
{
    op.target = NULL;
    op.pc = t->pc;
    op.done = t->done + length;
    op.coverage = t->m->covering ? coverage : 0;
    emit(t, kind, op);
}

static eep_op_kind opposite(eep_op_kind branch)
{
    switch (branch) {
    case OP_BEQ:
        return OP_BNE;
    case OP_BNE:
        return OP_BEQ;
    case OP_BLTZ:
        return OP_BGEZ;
    case OP_BGEZ:
        return OP_BLTZ;
    case OP_BLEZ:
        return OP_BGTZ;
    default:
        return OP_BLEZ;
    }
}

static void translate_likely(translation *t, const eep_decoded *branch, const eep_decoded *slot)
{
    eep_op skip = branch->op;
    skip.imm = (int32_t)(t->pc + 8);
    emit_exit(t, opposite(branch->kind), skip, 1, EEP_COVER_NOT_TAKEN);
    emit_instruction(t, t->pc + 4, slot);
    emit_exit(t, OP_JUMP, branch->op, 2, EEP_COVER_TAKEN);
}

/* Makes the branch test a copy of any register that its delay slot is about to overwrite. */
static void save_tested_register(translation *t, eep_op *branch, const eep_op *slot)
{
    if (slot->d == branch->s || slot->d == branch->t) {
        emit(t, OP_MOVE, (eep_op){.d = SLOT_SAVED, .s = slot->d});
        branch->s = branch->s == slot->d ? SLOT_SAVED : branch->s;
        branch->t = branch->t == slot->d ? SLOT_SAVED : branch->t;
    }
}

eep_op_kind eep_plain_kind_of_branch(eep_op_kind kind, const eep_op *branch)
{
    bool links = branch->d != SLOT_DISCARD;
    if (kind == OP_JUMP_REGISTER) {
        return branch->s == EEP_REG_RA ? OP_RETURN : OP_JUMP_REGISTER;
    }
    if (kind == OP_CALL_REGISTER || kind == OP_STEP) {
        return kind;
    }
    if (eep_always_taken(branch->instruction, branch->word)) {
        return links ? OP_CALL : OP_JUMP;
    }
    return links ? OP_STEP : kind;
}

eep_op_kind eep_kind_of_branch(eep_machine *m, const eep_decoded *branch, const eep_decoded *slot)
{
    if (slot->kind == OP_STEP || (slot->instruction->traits & BRANCH) || is_hooked(m, branch->op.pc + 4)) {
        return OP_STEP;
    }
    /* The slot of a call sees the new return address. */
    uint8_t link = branch->op.d;
    bool can_go_first =
        link == SLOT_DISCARD || (slot->op.d != link && slot->op.s != link && slot->op.t != link);
    return can_go_first ? eep_plain_kind_of_branch(branch->kind, &branch->op) : OP_STEP;
}

/* Returns whether the block goes on. */
static bool translate_branch(translation *t, eep_decoded *branch)
{
    eep_decoded slot = decode(t, t->pc + 4);
    eep_op_kind kind = eep_kind_of_branch(t->m, branch, &slot);
    bool conditional = !eep_always_taken(branch->instruction, branch->op.word);
    if (kind == OP_STEP) {
        emit_here(t, OP_STEP);
        return false;
    }
    emit_probe(t, t->pc, EEP_COVER_RAN);
    if (conditional && (branch->instruction->traits & LIKELY)) {
        translate_likely(t, branch, &slot);
        return false;
    }
    save_tested_register(t, &branch->op, &slot.op);
    emit_instruction(t, t->pc + 4, &slot);
    emit_exit(t, kind, branch->op, 2, conditional ? EEP_COVER_TAKEN : 0);
    if (conditional) {
        emit_probe(t, t->pc, EEP_COVER_NOT_TAKEN);
    }
    t->pc += 8;
    t->done = conditional ? t->done + 2 : 0;
    return conditional || kind == OP_CALL || kind == OP_CALL_REGISTER;
}

/* Returns whether the block goes on. */
static bool translate_instruction(translation *t)
{
    eep_decoded instruction = decode(t, t->pc);
    if (instruction.kind == OP_STEP) {
        emit_here(t, OP_STEP);
        return false;
    }
    if (instruction.instruction->traits & BRANCH) {
        return translate_branch(t, &instruction);
    }
    emit_instruction(t, t->pc, &instruction);
    t->pc += 4;
    t->done++;
    return true;
}

eep_op *eep_translate(eep_machine *m, uint32_t pc)
{
    if (m->op_count + MAX_BLOCK_OPS > OP_CAPACITY) {
        eep_drop_ops(m);
    }
    eep_op *header = &m->ops[m->op_count];
    translation t = {.m = m, .ops = header + 1, .pc = pc};
    if (is_hooked(m, pc)) {
        emit_here(&t, OP_LEAVE);
    } else if (native_code_at(m, pc)) {
        emit_here(&t, OP_NATIVE);
    }
    while (translate_instruction(&t)) {
        uint32_t offset;
        if (t.pc - pc >= 4 * BLOCK_LIMIT || !eep_locate_code(t.pc, &offset) || is_hooked(m, t.pc) ||
            eep_is_vacant(m, offset) || native_code_at(m, t.pc)) {
            emit(&t, OP_JUMP, (eep_op){.done = t.done, .imm = (int32_t)t.pc, .pc = t.pc - 4});
            break;
        }
    }
    eep_bind_runners(t.ops, t.kinds, t.count);
    m->op_count += 1 + t.count;
    *header = (eep_op){.target = *block_bucket(m, pc), .pc = pc};
    *block_bucket(m, pc) = header;
    return t.ops;
}
