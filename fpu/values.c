/* The public operations: the values of unit.h without its events. */
#include "fpu/unit.h"

eep_f32 eep_f32_add(eep_fpu_model model, eep_f32 a, eep_f32 b)
{
    return (eep_f32){eep_fpu_add(model, a.bits, b.bits).bits};
}

eep_f32 eep_f32_sub(eep_fpu_model model, eep_f32 a, eep_f32 b)
{
    return (eep_f32){eep_fpu_sub(model, a.bits, b.bits).bits};
}

eep_f32 eep_f32_mul(eep_fpu_model model, eep_f32 a, eep_f32 b)
{
    return (eep_f32){eep_fpu_mul(model, a.bits, b.bits).bits};
}

eep_f32 eep_f32_div(eep_fpu_model model, eep_f32 a, eep_f32 b)
{
    return (eep_f32){eep_fpu_div(model, a.bits, b.bits).bits};
}

eep_f32 eep_f32_rsqrt(eep_fpu_model model, eep_f32 a, eep_f32 b)
{
    return (eep_f32){eep_fpu_rsqrt(model, a.bits, b.bits).bits};
}

eep_f32 eep_f32_sqrt(eep_fpu_model model, eep_f32 a)
{
    return (eep_f32){eep_fpu_sqrt(model, a.bits).bits};
}

eep_f32 eep_f32_madd(eep_fpu_model model, eep_f32 acc, eep_f32 a, eep_f32 b)
{
    return (eep_f32){eep_fpu_madd(model, (eep_fpu_accumulator){.bits = acc.bits}, a.bits, b.bits).bits};
}

eep_f32 eep_f32_msub(eep_fpu_model model, eep_f32 acc, eep_f32 a, eep_f32 b)
{
    return (eep_f32){eep_fpu_msub(model, (eep_fpu_accumulator){.bits = acc.bits}, a.bits, b.bits).bits};
}

bool eep_f32_eq(eep_fpu_model model, eep_f32 a, eep_f32 b)
{
    return eep_fpu_eq(model, a.bits, b.bits);
}

bool eep_f32_lt(eep_fpu_model model, eep_f32 a, eep_f32 b)
{
    return eep_fpu_lt(model, a.bits, b.bits);
}

bool eep_f32_le(eep_fpu_model model, eep_f32 a, eep_f32 b)
{
    return eep_fpu_le(model, a.bits, b.bits);
}

eep_f32 eep_f32_abs(eep_f32 a)
{
    return (eep_f32){eep_fpu_abs(a.bits)};
}

eep_f32 eep_f32_neg(eep_f32 a)
{
    return (eep_f32){eep_fpu_neg(a.bits)};
}

eep_f32 eep_f32_min(eep_f32 a, eep_f32 b)
{
    return (eep_f32){eep_fpu_min(a.bits, b.bits)};
}

eep_f32 eep_f32_max(eep_f32 a, eep_f32 b)
{
    return (eep_f32){eep_fpu_max(a.bits, b.bits)};
}

eep_f32 eep_f32_from_int(eep_fpu_model model, int32_t n)
{
    return (eep_f32){eep_fpu_from_int(model, n, 0)};
}

int32_t eep_f32_to_int(eep_f32 a)
{
    return eep_fpu_to_int(a.bits, 0);
}

eep_f32 eep_f32_from_fixed(eep_fpu_model model, int32_t n, unsigned point)
{
    return (eep_f32){eep_fpu_from_int(model, n, point < 31 ? point : 31)};
}

int32_t eep_f32_to_fixed(eep_f32 a, unsigned point)
{
    return eep_fpu_to_int(a.bits, point < 31 ? point : 31);
}

eep_f32 eep_f32_from_float(float value)
{
    return (eep_f32){eep_fpu_from_host(value)};
}

float eep_f32_to_float(eep_f32 a)
{
    return eep_fpu_to_host(a.bits);
}

double eep_f32_to_double(eep_f32 a)
{
    bool is_top = (a.bits >> 23 & 255) == 255;
    return is_top ? 2.0 * eep_f32_to_float((eep_f32){a.bits - (1U << 23)}) : eep_f32_to_float(a);
}
