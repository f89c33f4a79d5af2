/* Runs translated code. Each op's runner ends by tail-calling the next op's. */
#include "emu/float_ops.h"

#define SLOW static __attribute__((noinline))

FAST eep_leave run_op(eep_machine *m, eep_op *op, int64_t fuel)
{
    return op->run(m, op, fuel);
}

FAST eep_leave leave_at(eep_machine *m, uint32_t pc, int64_t fuel, eep_leave why)
{
    m->pc = pc;
    m->fuel = fuel;
    return why;
}

SLOW eep_leave leave(eep_machine *m, eep_op *op, int64_t fuel)
{
    return leave_at(m, op->pc, fuel - op->done, LEAVE_TO_CONTINUE);
}

SLOW eep_leave hand_over(eep_machine *m, eep_op *op, int64_t fuel)
{
    return leave_at(m, op->pc, fuel - op->done, LEAVE_TO_STEP);
}

SLOW eep_leave run_general(eep_machine *m, eep_op *op, int64_t fuel)
{
    op->instruction->execute(m, op->word);
    return run_op(m, op + 1, fuel);
}

SLOW eep_leave run_memory(eep_machine *m, eep_op *op, int64_t fuel)
{
    return eep_is_uneventful(m, op->instruction, op_address(m, op)) ? run_general(m, op, fuel)
                                                                    : hand_over(m, op, fuel);
}

/* A branch comes here until it is linked, so recording its coverage costs nothing afterwards. */
SLOW eep_leave link_branch(eep_machine *m, eep_op *op, int64_t fuel)
{
    if (!op->target) {
        *marks_at(m, op->pc) |= op->coverage;
        op->target = find_block(m, (uint32_t)op->imm);
    }
    return leave_at(m, (uint32_t)op->imm, fuel, LEAVE_TO_CONTINUE);
}

FAST eep_leave take_branch(eep_machine *m, eep_op *op, int64_t fuel)
{
    fuel -= op->done;
    if (RARELY(fuel < 0) || RARELY(!op->target)) {
        return link_branch(m, op, fuel);
    }
    return run_op(m, op->target, fuel);
}

FAST eep_leave go_to(eep_machine *m, uint32_t pc, int64_t fuel)
{
    eep_op *block = find_block(m, pc);
    if (RARELY(fuel < 0) || RARELY(!block)) {
        return leave_at(m, pc, fuel, LEAVE_TO_CONTINUE);
    }
    return run_op(m, block, fuel);
}

/* The code that a call returns to is translated right after it. */
FAST void enter_function(eep_machine *m, eep_op *op)
{
    put32(m, op, op->pc + 8);
    push_frame(m, op->pc + 8, op + 1);
}

FAST eep_leave call(eep_machine *m, eep_op *op, int64_t fuel)
{
    enter_function(m, op);
    return take_branch(m, op, fuel);
}

FAST eep_leave jump_register(eep_machine *m, eep_op *op, int64_t fuel)
{
    return go_to(m, s32(m, op), fuel - op->done);
}

FAST eep_leave call_register(eep_machine *m, eep_op *op, int64_t fuel)
{
    uint32_t target = s32(m, op);
    enter_function(m, op);
    return go_to(m, target, fuel - op->done);
}

SLOW eep_leave return_by_address(eep_machine *m, eep_op *op, int64_t fuel)
{
    eep_pop_frames(m, s32(m, op));
    return go_to(m, s32(m, op), fuel);
}

FAST eep_leave return_from_call(eep_machine *m, eep_op *op, int64_t fuel)
{
    const eep_frame *frame = &m->frames[(m->depth - 1) % CALL_CAPACITY];
    fuel -= op->done;
    if (RARELY(fuel < 0) || RARELY(m->depth == 0) || RARELY(frame->return_address != s32(m, op)) ||
        RARELY(!frame->resume)) {
        return return_by_address(m, op, fuel);
    }
    m->depth--;
    return run_op(m, frame->resume, fuel);
}

#define OP(name, body, otherwise)                                                                            \
    static eep_leave run_##name(eep_machine *m, eep_op *op, int64_t fuel)                                    \
    {                                                                                                        \
        return body(m, op) ? run_op(m, op + 1, fuel) : otherwise(m, op, fuel);                               \
    }
#include "emu/ops.def"
#undef OP

static eep_op_runner *const runners[OP_COUNT] = {
    [OP_STEP] = hand_over,
    [OP_GENERAL] = run_general,
#define OP(name, body, otherwise) [OP_##name] = run_##name,
#include "emu/ops.def"
#undef OP
};

void eep_bind_runners(eep_op *ops, const uint8_t *kinds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ops[i].run = runners[kinds[i]];
    }
}

eep_leave eep_run_block(eep_machine *m, eep_op *block, int64_t fuel)
{
    unsigned host_mode = host_float_enter(m->model);
    eep_leave why = run_op(m, block, fuel);
    host_float_leave(host_mode);
    m->instructions += (uint64_t)(fuel - m->fuel);
    return why;
}
