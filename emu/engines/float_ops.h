/* The fast forms of COP1 arithmetic. They cover results that raise no event, and return false for the
 * rest, having changed nothing. */
#ifndef EEP_EMU_ENGINES_FLOAT_OPS_H
#define EEP_EMU_ENGINES_FLOAT_OPS_H

#include "emu/engines/host_float.h"
#include "fpu/flags.h"

/* One lane is checked faster in an integer register than host_add and host_mul check four. */

FAST float as_float(uint64_t slot)
{
    float value = eep_fpu_to_host((uint32_t)slot);
    UNKNOWN(value);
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

/* trim_for_console, for adding `a` to a number whose exponent is larger by `gap`. */
FAST float trim_scalar(float a, int gap)
{
#define FOUR(n) ~0U << (n), ~0U << ((n) + 1), ~0U << ((n) + 2), ~0U << ((n) + 3)
    static const uint32_t masks[512] = {[0 ... 255] = ~0U, FOUR(0),  FOUR(4), FOUR(8),
                                        FOUR(12),          FOUR(16), FOUR(20)};
#undef FOUR
    return as_float(eep_fpu_from_host(a) & masks[255 + gap]);
}

FAST bool scalar_add(eep_fpu_model model, float a, float b, float *sum)
{
    if (model == EEP_FPU_CONSOLE) {
        int gap = (int)eep_fpu_exponent(eep_fpu_from_host(b)) - (int)eep_fpu_exponent(eep_fpu_from_host(a));
        *sum = trim_scalar(a, gap) + trim_scalar(b, -gap);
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

FAST bool put_float(eep_machine *m, const operands *op, float value)
{
    return put64(m, op, eep_fpu_from_host(value));
}

FAST bool put_in_range(eep_machine *m, const operands *op, float value)
{
    m->r.cop1.range_flags = 0;
    return put_float(m, op, value);
}

FAST bool put_quotient(eep_machine *m, const operands *op, float value)
{
    m->r.cop1.other_flags = eep_fcr31_after_divide(m->r.cop1.other_flags, 0);
    return put_float(m, op, value);
}

/* The immediate of a subtraction is the sign bit. */
FAST float signed_for(const operands *op, float term)
{
#ifdef EEP_NATIVE
    return op->imm ? -term : term;
#else
    return ((host_floats)((host_ints)(host_floats){term} ^ (host_ints){op->imm}))[0];
#endif
}

FAST bool cop1_add(eep_machine *m, const operands *op, eep_fpu_model model)
{
    float sum;
    return scalar_add(model, as_float(s64(m, op)), signed_for(op, as_float(t64(m, op))), &sum) &&
           put_in_range(m, op, sum);
}

FAST bool cop1_mul(eep_machine *m, const operands *op, eep_fpu_model model)
{
    float product;
    return scalar_mul(model, as_float(s64(m, op)), as_float(t64(m, op)), &product) &&
           put_in_range(m, op, product);
}

/* An accumulator that has overflowed is a NaN to the host, so its mark needs no test. */
FAST bool cop1_madd(eep_machine *m, const operands *op, eep_fpu_model model)
{
    float product;
    float sum;
    return scalar_mul(model, as_float(s64(m, op)), as_float(t64(m, op)), &product) &&
           scalar_add(model, as_float(m->r.low[SLOT_ACC]), signed_for(op, product), &sum) &&
           put_in_range(m, op, sum);
}

FAST bool op_fdiv(eep_machine *m, const operands *op)
{
    float quotient;
    return scalar_div(as_float(s64(m, op)), as_float(t64(m, op)), &quotient) && put_quotient(m, op, quotient);
}

FAST bool op_fsqrt(eep_machine *m, const operands *op)
{
    float root = host_sqrt(as_float(s64(m, op)));
    return is_ordinary(root) && put_quotient(m, op, root);
}

FAST bool put_sign_changed(eep_machine *m, const operands *op, uint32_t bits)
{
    m->r.cop1.range_flags = 0;
    return put64(m, op, bits);
}

/* The host's infinities are in the right order; only its NaNs are not. */
FAST bool put_comparison(eep_machine *m, const operands *op, bool holds)
{
    return USUALLY(!__builtin_isunordered(as_float(s64(m, op)), as_float(t64(m, op)))) && put64(m, op, holds);
}

FAST bool op_to_int(eep_machine *m, const operands *op)
{
    int32_t value = host_truncate(as_float(s64(m, op)));
    return USUALLY(value != INT32_MIN) && put64(m, op, (uint32_t)value);
}

FAST bool op_from_int(eep_machine *m, const operands *op)
{
    int32_t value = (int32_t)s32(m, op);
    __asm__("" : "+r"(value)); /* as UNKNOWN */
    return put_float(m, op, (float)value);
}

/* clang-format off */
FAST bool op_fabs(eep_machine *m, const operands *op)     { return put_sign_changed(m, op, eep_fpu_abs(s32(m, op))); }
FAST bool op_fneg(eep_machine *m, const operands *op)     { return put_sign_changed(m, op, eep_fpu_neg(s32(m, op))); }
FAST bool op_feq(eep_machine *m, const operands *op)      { return put_comparison(m, op, as_float(s64(m, op)) == as_float(t64(m, op))); }
FAST bool op_flt(eep_machine *m, const operands *op)      { return put_comparison(m, op, as_float(s64(m, op)) < as_float(t64(m, op))); }
FAST bool op_fle(eep_machine *m, const operands *op)      { return put_comparison(m, op, as_float(s64(m, op)) <= as_float(t64(m, op))); }

FAST bool op_fadd(eep_machine *m, const operands *op)  { return cop1_add(m, op, EEP_FPU_MANUAL); }
FAST bool op_fmul(eep_machine *m, const operands *op)  { return cop1_mul(m, op, EEP_FPU_MANUAL); }
FAST bool op_fmadd(eep_machine *m, const operands *op) { return cop1_madd(m, op, EEP_FPU_MANUAL); }

FAST bool op_fadd_console(eep_machine *m, const operands *op)  { return cop1_add(m, op, EEP_FPU_CONSOLE); }
FAST bool op_fmul_console(eep_machine *m, const operands *op)  { return cop1_mul(m, op, EEP_FPU_CONSOLE); }
FAST bool op_fmadd_console(eep_machine *m, const operands *op) { return cop1_madd(m, op, EEP_FPU_CONSOLE); }
/* clang-format on */

#endif
