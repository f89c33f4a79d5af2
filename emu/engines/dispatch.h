/* How control passes from op to op: each runner ends by tail-calling the next. */
#ifndef EEP_EMU_ENGINES_DISPATCH_H
#define EEP_EMU_ENGINES_DISPATCH_H

#include "emu/engines/vector_ops.h"

/* The slow ways on from an op. They are out of line, so that no runner needs a stack frame. */
eep_op_runner eep_op_leave, eep_op_hand_over, eep_op_general, eep_op_memory, eep_op_link, eep_op_return;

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
FAST void enter_function(eep_machine *m, eep_op *op)
{
    put32(m, op, op->pc + 8);
    push_frame(m, op->pc + 8, op + 1);
}

FAST eep_leave call(eep_machine *m, eep_op *op, int64_t budget)
{
    enter_function(m, op);
    return take_branch(m, op, budget);
}

FAST eep_leave jump_register(eep_machine *m, eep_op *op, int64_t budget)
{
    return go_to(m, op, s32(m, op), budget - op->done);
}

FAST eep_leave call_register(eep_machine *m, eep_op *op, int64_t budget)
{
    uint32_t target = s32(m, op);
    enter_function(m, op);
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

/* Each op's two halves, by the name of its kind. */
#define HALVES(name, attempt, otherwise)                                                                     \
    FAST bool try_##name(eep_machine *m, const eep_op *op, recent_vectors *recent)                           \
    {                                                                                                        \
        (void)recent;                                                                                        \
        return attempt;                                                                                      \
    }                                                                                                        \
    FAST eep_leave else_##name(eep_machine *m, eep_op *op, int64_t budget)                                   \
    {                                                                                                        \
        return otherwise(m, op, budget);                                                                     \
    }
#define OP(name, body, otherwise) HALVES(name, body(m, op), otherwise)
#define VECTOR_OP(name, body, otherwise) HALVES(name, body(m, op, recent), otherwise)
#include "emu/engines/ops.def"
#undef OP

/* In a runner: runs op[index], which is of kind `name`, and returns if that does not go on to the next. */
#define RUN(name, index)                                                                                     \
    if (!try_##name(m, op + (index), &recent)) {                                                             \
        return else_##name(m, op + (index), budget);                                                         \
    }

/* Defines a runner of `count` ops from a RUN for each. */
#define RUNNER(name, count, ...)                                                                             \
    static __attribute__((noinline)) eep_leave name(eep_machine *m, eep_op *op, int64_t budget)              \
    {                                                                                                        \
        recent_vectors recent = {0};                                                                         \
        __VA_ARGS__ return run_op(m, op + (count), budget);                                                  \
    }

enum {
    MAX_FUSED = 4
};

/* The runner for `count` ops of these kinds in a row, or NULL. */
eep_op_runner *eep_fused_runner(const uint8_t *kinds, size_t count);

#endif
