/* The fast forms of COP1 and VU0 arithmetic. They cover results that raise no event, and return false for the
 * rest, having changed nothing. */
#ifndef EEP_EMU_FLOAT_OPS_H
#define EEP_EMU_FLOAT_OPS_H

#include "emu/host_float.h"
#include "fpu/flags.h"

/* COP1. One lane is checked faster in an integer register than host_add and host_mul check four. */

FAST float float_in(const eep_machine *m, unsigned slot)
{
    float value;
    memcpy(&value, &m->r.low[slot], sizeof value);
    return value;
}

FAST bool is_ordinary(float result)
{
    return USUALLY(eep_fpu_from_host(result) * 2 - (1U << 24) < HOST_MAX * 2U - (1U << 24));
}

FAST bool is_zero(float a)
{
    return (eep_fpu_from_host(a) & EXPONENT_MASK) == 0;
}

FAST bool scalar_add(eep_fpu_model model, float a, float b, float *sum)
{
    if (model == EEP_FPU_CONSOLE) {
        host_floats trimmed = trim_for_console((host_floats){a, b}, (host_floats){b, a});
        *sum = trimmed[0] + trimmed[1];
    } else {
        *sum = a + b;
    }
    return is_ordinary(*sum) || (is_zero(*sum) && a == -b);
}

FAST bool scalar_mul(eep_fpu_model model, float a, float b, float *product)
{
    uint32_t a_bits = eep_fpu_from_host(a);
    uint32_t b_bits = eep_fpu_from_host(b);
    *product = a * b;
    if (is_ordinary(*product)) {
        return model != EEP_FPU_CONSOLE ||
               USUALLY(((a_bits * b_bits & 0x7F8000) != 0) | ((b_bits & 0xFFFF) == 0));
    }
    return is_zero(*product) && (is_zero(a) || is_zero(b));
}

FAST bool scalar_div(float a, float b, float *quotient)
{
    *quotient = a / b;
    return is_ordinary(*quotient) || (is_zero(*quotient) && is_zero(a));
}

/* All 64 bits are written, which for the accumulator clears its overflow mark. */
FAST bool put_float(eep_machine *m, const eep_op *op, float value)
{
    return put64(m, op, eep_fpu_from_host(value));
}

FAST bool put_in_range(eep_machine *m, const eep_op *op, float value)
{
    m->r.cop1.range_flags = 0;
    return put_float(m, op, value);
}

FAST bool put_quotient(eep_machine *m, const eep_op *op, float value)
{
    m->r.cop1.other_flags = eep_fcr31_after_divide(m->r.cop1.other_flags, 0);
    return put_float(m, op, value);
}

/* The immediate of a subtraction is the sign bit. */
FAST float signed_for(const eep_op *op, float term)
{
    return ((host_floats)((host_ints)(host_floats){term} ^ (host_ints){op->imm}))[0];
}

FAST bool cop1_add(eep_machine *m, const eep_op *op, eep_fpu_model model)
{
    float sum;
    return scalar_add(model, float_in(m, op->s), signed_for(op, float_in(m, op->t)), &sum) &&
           put_in_range(m, op, sum);
}

FAST bool cop1_mul(eep_machine *m, const eep_op *op, eep_fpu_model model)
{
    float product;
    return scalar_mul(model, float_in(m, op->s), float_in(m, op->t), &product) &&
           put_in_range(m, op, product);
}

FAST bool cop1_madd(eep_machine *m, const eep_op *op, eep_fpu_model model)
{
    float product;
    float sum;
    return USUALLY(m->r.low[SLOT_ACC] >> 32 == 0) &&
           scalar_mul(model, float_in(m, op->s), float_in(m, op->t), &product) &&
           scalar_add(model, float_in(m, SLOT_ACC), signed_for(op, product), &sum) &&
           put_in_range(m, op, sum);
}

FAST bool op_fdiv(eep_machine *m, const eep_op *op)
{
    float quotient;
    return scalar_div(float_in(m, op->s), float_in(m, op->t), &quotient) && put_quotient(m, op, quotient);
}

FAST bool op_fsqrt(eep_machine *m, const eep_op *op)
{
    float root = host_sqrt(float_in(m, op->s));
    return is_ordinary(root) && put_quotient(m, op, root);
}

FAST bool put_sign_changed(eep_machine *m, const eep_op *op, uint32_t bits)
{
    m->r.cop1.range_flags = 0;
    return put64(m, op, bits);
}

/* The host's infinities are in the right order; only its NaNs are not. */
FAST bool put_comparison(eep_machine *m, const eep_op *op, bool holds)
{
    return USUALLY(!__builtin_isunordered(float_in(m, op->s), float_in(m, op->t))) && put64(m, op, holds);
}

FAST bool op_to_int(eep_machine *m, const eep_op *op)
{
    int32_t value = host_truncate(float_in(m, op->s));
    return USUALLY(value != INT32_MIN) && put64(m, op, (uint32_t)value);
}

/* VU0 */

typedef enum {
    VECTOR_ADD,
    VECTOR_SUB,
    VECTOR_MUL,
    VECTOR_MADD,
    VECTOR_MSUB,
} vector_operation;

FAST host_floats vector_in(const eep_vu0 *vu, unsigned index)
{
    host_floats value;
    memcpy(&value, &vu->vf[index], sizeof value);
    return value;
}

FAST void vector_operands(const eep_vu0 *vu, const eep_op *op, host_floats *a, host_floats *b)
{
    *a = vector_in(vu, op->s);
    if (op->vector.form == FORM_BROADCAST) {
        float lane = eep_fpu_to_host(vu->vf[op->t].u32[op->vector.lane]);
        *b = (host_floats){lane, lane, lane, lane};
        return;
    }
    *b = vector_in(vu, op->t);
    if (op->vector.form == FORM_CROSS) {
        *a = __builtin_shufflevector(*a, *a, 1, 2, 0, 3);
        *b = __builtin_shufflevector(*b, *b, 2, 0, 1, 3);
    }
}

FAST unsigned zero_and_sign_flags(host_floats value)
{
    return sign_bits(value == 0) | sign_bits((host_ints)value) << 4;
}

FAST void put_lanes(eep_vu0 *vu, const eep_op *op, host_floats value)
{
    static const host_ints masks[16] = {
        {0, 0, 0, 0},   {-1, 0, 0, 0},   {0, -1, 0, 0},   {-1, -1, 0, 0},   {0, 0, -1, 0},  {-1, 0, -1, 0},
        {0, -1, -1, 0}, {-1, -1, -1, 0}, {0, 0, 0, -1},   {-1, 0, 0, -1},   {0, -1, 0, -1}, {-1, -1, 0, -1},
        {0, 0, -1, -1}, {-1, 0, -1, -1}, {0, -1, -1, -1}, {-1, -1, -1, -1},
    };
    host_ints mask = masks[op->vector.lanes];
    host_ints merged = ((host_ints)value & mask) | ((host_ints)vector_in(vu, op->d) & ~mask);
    memcpy(&vu->vf[op->d], &merged, sizeof merged);
}

FAST bool vector(eep_machine *m, const eep_op *op, eep_fpu_model model, vector_operation operation)
{
    eep_vu0 *vu = &m->r.vu0;
    host_floats a;
    host_floats b;
    host_floats result;
    host_ints doubt = {0};
    unsigned product_flags = 0;

    vector_operands(vu, op, &a, &b);
    if (operation == VECTOR_ADD || operation == VECTOR_SUB) {
        result = host_add(model, a, operation == VECTOR_SUB ? -b : b, &doubt);
    } else {
        result = host_mul(model, a, b, &doubt);
    }
    if (operation == VECTOR_MADD || operation == VECTOR_MSUB) {
        product_flags = zero_and_sign_flags(result);
        result = host_add(model, vector_in(vu, VF_ACC), operation == VECTOR_MSUB ? -result : result, &doubt);
    }
    unsigned lanes = op->vector.lanes;
    if (RARELY((sign_bits(doubt) | vu->acc_overflowed) & lanes)) {
        return false;
    }
    unsigned flags = zero_and_sign_flags(result) & lanes * 0x11;
    vu->last_flags = flags | VU_FLAGS_PENDING;
    vu->all_flags |= flags | (product_flags & lanes * 0x11);
    put_lanes(vu, op, result);
    return true;
}

FAST float lane_in(const eep_machine *m, unsigned index, unsigned lane)
{
    return eep_fpu_to_host(m->r.vu0.vf[index].u32[lane]);
}

FAST bool put_q(eep_machine *m, float value)
{
    m->r.vu0.vf[VF_SCALARS].u32[LANE_Q] = eep_fpu_from_host(value);
    m->r.vu0.status = eep_vu_status_after_divide(m->r.vu0.status, 0);
    return true;
}

FAST bool op_vdiv(eep_machine *m, const eep_op *op)
{
    float quotient;
    return scalar_div(lane_in(m, op->s, field_fs_lane(op->word)), lane_in(m, op->t, field_ft_lane(op->word)),
                      &quotient) &&
           put_q(m, quotient);
}

FAST bool op_vsqrt(eep_machine *m, const eep_op *op)
{
    float root = host_sqrt(lane_in(m, op->s, field_ft_lane(op->word)));
    return is_ordinary(root) && put_q(m, root);
}

FAST bool op_vmove(eep_machine *m, const eep_op *op)
{
    put_lanes(&m->r.vu0, op, vector_in(&m->r.vu0, op->s));
    return true;
}

/* clang-format off */
FAST bool op_fabs(eep_machine *m, const eep_op *op)     { return put_sign_changed(m, op, eep_fpu_abs(s32(m, op))); }
FAST bool op_fneg(eep_machine *m, const eep_op *op)     { return put_sign_changed(m, op, eep_fpu_neg(s32(m, op))); }
FAST bool op_feq(eep_machine *m, const eep_op *op)      { return put_comparison(m, op, float_in(m, op->s) == float_in(m, op->t)); }
FAST bool op_flt(eep_machine *m, const eep_op *op)      { return put_comparison(m, op, float_in(m, op->s) < float_in(m, op->t)); }
FAST bool op_fle(eep_machine *m, const eep_op *op)      { return put_comparison(m, op, float_in(m, op->s) <= float_in(m, op->t)); }
FAST bool op_from_int(eep_machine *m, const eep_op *op) { return put_float(m, op, (float)(int32_t)s32(m, op)); }

FAST bool op_fadd(eep_machine *m, const eep_op *op)  { return cop1_add(m, op, EEP_FPU_MANUAL); }
FAST bool op_fmul(eep_machine *m, const eep_op *op)  { return cop1_mul(m, op, EEP_FPU_MANUAL); }
FAST bool op_fmadd(eep_machine *m, const eep_op *op) { return cop1_madd(m, op, EEP_FPU_MANUAL); }
FAST bool op_vadd(eep_machine *m, const eep_op *op)  { return vector(m, op, EEP_FPU_MANUAL, VECTOR_ADD); }
FAST bool op_vsub(eep_machine *m, const eep_op *op)  { return vector(m, op, EEP_FPU_MANUAL, VECTOR_SUB); }
FAST bool op_vmul(eep_machine *m, const eep_op *op)  { return vector(m, op, EEP_FPU_MANUAL, VECTOR_MUL); }
FAST bool op_vmadd(eep_machine *m, const eep_op *op) { return vector(m, op, EEP_FPU_MANUAL, VECTOR_MADD); }
FAST bool op_vmsub(eep_machine *m, const eep_op *op) { return vector(m, op, EEP_FPU_MANUAL, VECTOR_MSUB); }

FAST bool op_fadd_console(eep_machine *m, const eep_op *op)  { return cop1_add(m, op, EEP_FPU_CONSOLE); }
FAST bool op_fmul_console(eep_machine *m, const eep_op *op)  { return cop1_mul(m, op, EEP_FPU_CONSOLE); }
FAST bool op_fmadd_console(eep_machine *m, const eep_op *op) { return cop1_madd(m, op, EEP_FPU_CONSOLE); }
FAST bool op_vadd_console(eep_machine *m, const eep_op *op)  { return vector(m, op, EEP_FPU_CONSOLE, VECTOR_ADD); }
FAST bool op_vsub_console(eep_machine *m, const eep_op *op)  { return vector(m, op, EEP_FPU_CONSOLE, VECTOR_SUB); }
FAST bool op_vmul_console(eep_machine *m, const eep_op *op)  { return vector(m, op, EEP_FPU_CONSOLE, VECTOR_MUL); }
FAST bool op_vmadd_console(eep_machine *m, const eep_op *op) { return vector(m, op, EEP_FPU_CONSOLE, VECTOR_MADD); }
FAST bool op_vmsub_console(eep_machine *m, const eep_op *op) { return vector(m, op, EEP_FPU_CONSOLE, VECTOR_MSUB); }
/* clang-format on */

#endif
