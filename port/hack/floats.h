/* Short names for EE arithmetic, so that a formula reads as one. Every operation rounds on its own, and under
 * the console model a product depends on its operands' order: formulas must not be regrouped. */
#ifndef EEP_PORT_HACK_FLOATS_H
#define EEP_PORT_HACK_FLOATS_H

#include <eeparity/fpu.h>

/* A constant, as the game's compiler stored it. */
static inline eep_f32 f32(float constant)
{
    return eep_f32_from_float(constant);
}

/* For integers below 2^24, which every model converts exactly. */
static inline eep_f32 whole(int n)
{
    return f32((float)n);
}

static inline int truncated(eep_f32 a)
{
    return eep_f32_to_int(a);
}

static inline eep_f32 add(eep_fpu_model m, eep_f32 a, eep_f32 b)
{
    return eep_f32_add(m, a, b);
}

static inline eep_f32 sub(eep_fpu_model m, eep_f32 a, eep_f32 b)
{
    return eep_f32_sub(m, a, b);
}

static inline eep_f32 mul(eep_fpu_model m, eep_f32 a, eep_f32 b)
{
    return eep_f32_mul(m, a, b);
}

static inline eep_f32 over(eep_fpu_model m, eep_f32 a, eep_f32 b)
{
    return eep_f32_div(m, a, b);
}

static inline bool below(eep_fpu_model m, eep_f32 a, eep_f32 b)
{
    return eep_f32_lt(m, a, b);
}

typedef struct {
    eep_f32 x, y, z;
} vector;

static inline vector difference(eep_fpu_model m, vector p, vector q)
{
    return (vector){sub(m, p.x, q.x), sub(m, p.y, q.y), sub(m, p.z, q.z)};
}

static inline eep_f32 dot(eep_fpu_model m, vector p, vector q)
{
    return add(m, add(m, mul(m, p.x, q.x), mul(m, p.y, q.y)), mul(m, p.z, q.z));
}

#endif
