/* The fast forms of VU0's arithmetic, on the same terms as those of COP1. */
#ifndef EEP_EMU_ENGINES_VECTOR_OPS_H
#define EEP_EMU_ENGINES_VECTOR_OPS_H

#include "emu/engines/float_ops.h"

typedef enum {
    VECTOR_ADD,
    VECTOR_SUB,
    VECTOR_MUL,
    VECTOR_MADD,
    VECTOR_MSUB,
} vector_operation;

typedef enum {
    FORM_LANEWISE,
    FORM_BROADCAST,
    FORM_CROSS,
} vector_form;

enum {
    STICKY_ZERO = EEP_FPU_PRODUCT_ZERO,
    STICKY_SIGN = EEP_FPU_PRODUCT_NEGATIVE
};

FAST void *vector_at(eep_machine *m, size_t slot)
{
    return __builtin_assume_aligned((uint8_t *)m->r.vu0.vf + 8 * slot, 16);
}

FAST host_floats vector_in(eep_machine *m, size_t slot)
{
    host_floats value;
    memcpy(&value, vector_at(m, slot), sizeof value);
    UNKNOWN(value);
    return value;
}

FAST float lane_in(eep_machine *m, size_t slot)
{
    float value = eep_fpu_to_host(m->r.vu0.vf[slot / 4].u32[slot % 4]);
    UNKNOWN(value);
    return value;
}

FAST bool put_vector(eep_machine *m, size_t slot, host_floats value)
{
    memcpy(vector_at(m, slot), &value, sizeof value);
    return true;
}

FAST bool op_lqc2(eep_machine *m, const operands *op)
{
    host_floats value;
    return read_ram(m, op, quad_address(m, op), &value, 16) && put_vector(m, op->d, value);
}

FAST bool op_sqc2(eep_machine *m, const operands *op)
{
    host_floats value = vector_in(m, op->t);
    return write_ram(m, op, quad_address(m, op), &value, 16);
}

FAST bool put_lanes(eep_machine *m, const operands *op, size_t lanes, host_floats value)
{
    static const host_ints masks[16] = {
        {0, 0, 0, 0},   {-1, 0, 0, 0},   {0, -1, 0, 0},   {-1, -1, 0, 0},   {0, 0, -1, 0},  {-1, 0, -1, 0},
        {0, -1, -1, 0}, {-1, -1, -1, 0}, {0, 0, 0, -1},   {-1, 0, 0, -1},   {0, -1, 0, -1}, {-1, -1, 0, -1},
        {0, 0, -1, -1}, {-1, 0, -1, -1}, {0, -1, -1, -1}, {-1, -1, -1, -1},
    };
    /* Writing all four need not wait for the register's old value. */
    if (lanes != (LANES_PRESENT | 15)) {
        host_ints mask = masks[lanes - LANES_PRESENT];
        value = (host_floats)(((host_ints)value & mask) | ((host_ints)vector_in(m, op->d) & ~mask));
    }
    return put_vector(m, op->d, value);
}

/* A result that raises no event can set only two sticky flags, and real code soon has both. */
FAST void record_flags(eep_vu0 *vu, unsigned lanes, host_floats product, host_floats result)
{
    if (RARELY(!vu->sticky_flags_full)) {
        vu->status |= sign_bits((product == 0) | (result == 0)) & lanes ? STICKY_ZERO : 0;
        vu->status |= sign_bits((host_ints)product | (host_ints)result) & lanes ? STICKY_SIGN : 0;
        vu->sticky_flags_full = (~vu->status & (STICKY_ZERO | STICKY_SIGN)) == 0;
    }
    memcpy(&vu->pending, &result, sizeof result);
    vu->pending_lanes = lanes;
}

FAST bool vector(eep_machine *m, const operands *op, eep_fpu_model model, vector_operation operation,
                 vector_form form)
{
    host_floats a = vector_in(m, op->s);
    host_floats b;
    if (form == FORM_BROADCAST) {
        float lane = lane_in(m, op->t);
        b = (host_floats){lane, lane, lane, lane};
    } else {
        b = vector_in(m, op->t);
    }
    if (form == FORM_CROSS) {
        a = (host_floats){a[1], a[2], a[0], a[3]};
        b = (host_floats){b[2], b[0], b[1], b[3]};
    }

    host_ints doubt = {0};
    bool subtract = operation == VECTOR_SUB || operation == VECTOR_MSUB;
    host_floats first =
        operation < VECTOR_MUL ? host_add(model, a, b, subtract, &doubt) : host_mul(model, a, b, &doubt);
    host_floats result = first;
    if (operation > VECTOR_MUL) {
        result = host_add(model, vector_in(m, vector_slot(VF_ACC)), first, subtract, &doubt);
    }
    unsigned lanes = (unsigned)op->imm;
    if (RARELY(sign_bits(doubt) & lanes)) {
        return false;
    }
    record_flags(&m->r.vu0, lanes, first, result);
    return put_lanes(m, op, lanes, result);
}

#define BOTH_MODELS(name, operation, form)                                                                   \
    FAST bool name(eep_machine *m, const operands *op)                                                       \
    {                                                                                                        \
        return vector(m, op, EEP_FPU_MANUAL, operation, form);                                               \
    }                                                                                                        \
    FAST bool name##_console(eep_machine *m, const operands *op)                                             \
    {                                                                                                        \
        return vector(m, op, EEP_FPU_CONSOLE, operation, form);                                              \
    }
#define BOTH_FORMS(name, operation)                                                                          \
    BOTH_MODELS(name, operation, FORM_LANEWISE) BOTH_MODELS(name##_lane, operation, FORM_BROADCAST)
BOTH_FORMS(op_vadd, VECTOR_ADD)
BOTH_FORMS(op_vsub, VECTOR_SUB)
BOTH_FORMS(op_vmul, VECTOR_MUL)
BOTH_FORMS(op_vmadd, VECTOR_MADD)
BOTH_FORMS(op_vmsub, VECTOR_MSUB)
BOTH_MODELS(op_vopmula, VECTOR_MUL, FORM_CROSS)
BOTH_MODELS(op_vopmsub, VECTOR_MSUB, FORM_CROSS)
#undef BOTH_FORMS
#undef BOTH_MODELS

FAST bool put_q(eep_machine *m, float value)
{
    memcpy(&m->r.vu0.vf[VF_SCALARS].u32[LANE_Q], &value, sizeof value);
    m->r.vu0.status = eep_vu_status_after_divide(m->r.vu0.status, 0);
    return true;
}

FAST bool op_vdiv(eep_machine *m, const operands *op)
{
    float quotient;
    return scalar_div(lane_in(m, op->s), lane_in(m, op->t), &quotient) && put_q(m, quotient);
}

FAST bool op_vsqrt(eep_machine *m, const operands *op)
{
    float root = host_sqrt(lane_in(m, op->s));
    return is_ordinary(root) && put_q(m, root);
}

FAST bool op_vmove(eep_machine *m, const operands *op)
{
    return put_lanes(m, op, (unsigned)op->imm, vector_in(m, op->s));
}

#endif
