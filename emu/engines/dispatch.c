/* Starts translated code, gives its ops their runners, and holds their slow paths. */
#include "emu/engines/dispatch.h"

#define OUT_OF_LINE __attribute__((noinline))

OUT_OF_LINE eep_leave eep_op_leave(eep_machine *m, eep_op *op, int64_t budget)
{
    return leave_at(m, op->pc, budget - op->done, LEAVE_TO_CONTINUE);
}

OUT_OF_LINE eep_leave eep_op_hand_over(eep_machine *m, eep_op *op, int64_t budget)
{
    return leave_at(m, op->pc, budget - op->done, LEAVE_TO_STEP);
}

OUT_OF_LINE eep_leave eep_op_general(eep_machine *m, eep_op *op, int64_t budget)
{
    op->instruction->execute(m, op->word);
    return run_op(m, op + 1, budget);
}

OUT_OF_LINE eep_leave eep_op_memory(eep_machine *m, eep_op *op, int64_t budget)
{
    return eep_takes_fast_path(m, op->instruction, op_address(m, op)) ? eep_op_general(m, op, budget)
                                                                      : eep_op_hand_over(m, op, budget);
}

/* A branch comes here until it is linked, so recording its coverage costs nothing afterwards. */
OUT_OF_LINE eep_leave eep_op_link(eep_machine *m, eep_op *op, int64_t budget)
{
    if (!op->target) {
        *marks_at(m, op->pc) |= op->coverage;
        op->target = find_block(m, (uint32_t)op->imm);
    }
    m->came_from = op->pc;
    return leave_at(m, (uint32_t)op->imm, budget, LEAVE_TO_CONTINUE);
}

OUT_OF_LINE eep_leave eep_op_return(eep_machine *m, eep_op *op, int64_t budget)
{
    eep_pop_frames(m, s32(m, op));
    return go_to(m, op, s32(m, op), budget);
}

OUT_OF_LINE eep_leave eep_op_native(eep_machine *m, eep_op *op, int64_t budget)
{
    return leave_at(m, op->pc, budget, LEAVE_TO_NATIVE);
}

/* Each op's two halves, by the name of its kind, and its runner. */
#define OP(name, body, otherwise)                                                                            \
    FAST bool try_##name(eep_machine *m, const eep_op *op)                                                   \
    {                                                                                                        \
        return body(m, op);                                                                                  \
    }                                                                                                        \
    FAST eep_leave else_##name(eep_machine *m, eep_op *op, int64_t budget)                                   \
    {                                                                                                        \
        return otherwise(m, op, budget);                                                                     \
    }                                                                                                        \
    static OUT_OF_LINE eep_leave run_##name(eep_machine *m, eep_op *op, int64_t budget)                      \
    {                                                                                                        \
        return body(m, op) ? run_op(m, op + 1, budget) : otherwise(m, op, budget);                           \
    }
#include "emu/engines/ops.def"
#undef OP

/* A host pays more for the jump between two runners than for what most ops do. So every pair of the kinds
 * that compilers emit most has a runner of its own. */
/* clang-format off */
#define FIRST_KINDS(X) X(ADDIU) X(MOVE) X(ADDU) X(LW) X(SW) X(SLL) X(AND) X(SLT) X(SLTU) X(LBU) X(LD) X(SD)
#define SECOND_KINDS(X, a) X(a, ADDIU) X(a, MOVE) X(a, ADDU) X(a, LW) X(a, SW) X(a, SLL) X(a, AND) X(a, LBU) \
    X(a, LD) X(a, SD) X(a, BEQ) X(a, BNE) X(a, CALL) X(a, RETURN)
/* clang-format on */

#define PAIR(a, b)                                                                                           \
    static OUT_OF_LINE eep_leave run_##a##_##b(eep_machine *m, eep_op *op, int64_t budget)                   \
    {                                                                                                        \
        return !try_##a(m, op)       ? else_##a(m, op, budget)                                               \
               : !try_##b(m, op + 1) ? else_##b(m, op + 1, budget)                                           \
                                     : run_op(m, op + 2, budget);                                            \
    }
#define PAIRS(a) SECOND_KINDS(PAIR, a)
FIRST_KINDS(PAIRS)
#undef PAIR

#define PAIR(a, b) [OP_##a][OP_##b] = run_##a##_##b,
static eep_op_runner *const pairs[OP_LEAVE][OP_LEAVE] = {FIRST_KINDS(PAIRS)};

static eep_op_runner *const runners[OP_COUNT] = {
    [OP_STEP] = eep_op_hand_over,
    [OP_GENERAL] = eep_op_general,
#define OP(name, body, otherwise) [OP_##name] = run_##name,
#include "emu/engines/ops.def"
#undef OP
};

/* The second op of a pair has a runner too, as a slow path may go on from there. */
void eep_bind_runners(eep_op *ops, const uint8_t *kinds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool may_pair = i + 1 < count && kinds[i] < OP_LEAVE && kinds[i + 1] < OP_LEAVE;
        ops[i].run =
            may_pair && pairs[kinds[i]][kinds[i + 1]] ? pairs[kinds[i]][kinds[i + 1]] : runners[kinds[i]];
    }
}

static eep_leave run_native(eep_machine *m)
{
    bool is_stuck = eep_run_native(m);
    eep_op *block = find_block(m, m->pc);
    if (is_stuck) {
        block = (block ? block : eep_translate(m, m->pc)) + (native_code_at(m, m->pc) != NULL);
    }
    return is_stuck || (block && m->budget >= 0) ? run_op(m, block, m->budget) : LEAVE_TO_CONTINUE;
}

eep_leave eep_execute_block(eep_machine *m, eep_op *block, int64_t budget)
{
    unsigned host_mode = host_float_enter(m->model);
    eep_leave why = run_op(m, block, budget);
    while (why == LEAVE_TO_NATIVE) {
        why = m->budget >= 0 ? run_native(m) : LEAVE_TO_CONTINUE;
    }
    host_float_leave(host_mode);
    m->instructions += (uint64_t)(budget - m->budget);
    return why;
}
