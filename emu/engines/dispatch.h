/* How control passes from op to op: each runner ends by tail-calling the next. */
#ifndef EEP_EMU_ENGINES_DISPATCH_H
#define EEP_EMU_ENGINES_DISPATCH_H

#include "emu/engines/vector_ops.h"

/* The slow ways on from an op. They are out of line, so that no runner needs a stack frame. */
eep_op_runner eep_op_leave, eep_op_hand_over, eep_op_general, eep_op_memory, eep_op_link, eep_op_return,
    eep_op_native;

FAST eep_leave run_op(eep_machine *m, eep_op *op, int64_t budget)
{
    return op->run(m, op, budget);
}

FAST eep_leave leave_at(eep_machine *m, uint32_t pc, int64_t budget, eep_leave why)
{
    m->pc = pc;
    m->budget = budget;
    return why;
}

FAST eep_leave take_branch(eep_machine *m, eep_op *op, int64_t budget)
{
    budget -= op->done;
    if (RARELY(budget < 0) || RARELY(!op->target)) {
        return eep_op_link(m, op, budget);
    }
    return run_op(m, op->target, budget);
}

FAST eep_leave go_to(eep_machine *m, const eep_op *op, uint32_t pc, int64_t budget)
{
    eep_op *block = find_block(m, pc);
    if (RARELY(budget < 0) || RARELY(!block)) {
        m->came_from = op->pc;
        return leave_at(m, pc, budget, LEAVE_TO_CONTINUE);
    }
    return run_op(m, block, budget);
}

/* The code that a call returns to is translated right after it. */
FAST void enter_function(eep_machine *m, eep_op *op, uint32_t function)
{
    put32(m, op, op->pc + 8);
    push_frame(m, op->pc + 8, function, op + 1);
}

FAST eep_leave call(eep_machine *m, eep_op *op, int64_t budget)
{
    enter_function(m, op, (uint32_t)op->imm);
    return take_branch(m, op, budget);
}

FAST eep_leave jump_register(eep_machine *m, eep_op *op, int64_t budget)
{
    return go_to(m, op, s32(m, op), budget - op->done);
}

FAST eep_leave call_register(eep_machine *m, eep_op *op, int64_t budget)
{
    uint32_t target = s32(m, op);
    enter_function(m, op, target);
    return go_to(m, op, target, budget - op->done);
}

FAST eep_leave return_from_call(eep_machine *m, eep_op *op, int64_t budget)
{
    const eep_frame *frame = &m->frames[(m->depth - 1) % CALL_CAPACITY];
    budget -= op->done;
    if (RARELY(budget < 0) || RARELY(m->depth == 0) || RARELY(frame->return_address != s32(m, op)) ||
        RARELY(!frame->resume)) {
        return eep_op_return(m, op, budget);
    }
    m->depth--;
    return run_op(m, frame->resume, budget);
}

FAST bool op_probe(eep_machine *m, const eep_op *op)
{
    *marks_at(m, op->pc) |= op->coverage;
    m->probes_spent = true;
    return true;
}

FAST bool op_interpreted(eep_machine *m, const eep_op *op)
{
    (void)op;
    return !m->may_go_native;
}

#endif
