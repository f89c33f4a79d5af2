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

#define OP(name, body, otherwise) RUNNER(run_##name, 1, RUN(name, 0))
#include "emu/engines/ops.def"
#undef OP

static eep_op_runner *const runners[OP_COUNT] = {
    [OP_STEP] = eep_op_hand_over,
    [OP_GENERAL] = eep_op_general,
#define OP(name, body, otherwise) [OP_##name] = run_##name,
#include "emu/engines/ops.def"
#undef OP
};

/* Works back from the block's end to find the fewest runners that cover it. An op in the middle of a fused
 * runner still gets one of its own, as a slow path may go on from there. */
void eep_bind_runners(eep_op *ops, const uint8_t *kinds, size_t count)
{
    unsigned needed[MAX_BLOCK_OPS + 1];
    needed[count] = 0;
    for (size_t i = count; i-- > 0;) {
        ops[i].run = runners[kinds[i]];
        needed[i] = needed[i + 1] + 1;
        for (size_t length = 2; length <= MAX_FUSED && i + length <= count; length++) {
            eep_op_runner *fused = eep_fused_runner(&kinds[i], length);
            if (fused && needed[i + length] < needed[i]) {
                ops[i].run = fused;
                needed[i] = needed[i + length] + 1;
            }
        }
    }
}

eep_leave eep_execute_block(eep_machine *m, eep_op *block, int64_t budget)
{
    unsigned host_mode = host_float_enter(m->model);
    eep_leave why = run_op(m, block, budget);
    host_float_leave(host_mode);
    m->instructions += (uint64_t)(budget - m->budget);
    return why;
}
