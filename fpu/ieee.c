/* The host's own arithmetic, to show what a port written with plain floats would get. It reports IEEE's
 * invalid, divide-by-zero and overflow exceptions as events, but no underflow: a denormal is a result here.
 */
#include "fpu/unit.h"

#include <math.h>

/* Hosts differ in the NaN that they produce, and a result must not depend on the host. */
#define QUIET_NAN UINT32_C(0x7FC00000)

static eep_fpu_result finish(float result, float a, float b, uint32_t event_if_infinite)
{
    if (isnan(result)) {
        return (eep_fpu_result){QUIET_NAN, isnan(a) || isnan(b) ? 0 : EEP_FPU_INVALID};
    }
    bool became_infinite = isinf(result) && isfinite(a) && isfinite(b);
    return (eep_fpu_result){eep_fpu_from_host(result), became_infinite ? event_if_infinite : 0};
}

eep_fpu_result eep_fpu_ieee_add(uint32_t a, uint32_t b)
{
    float x = eep_fpu_to_host(a), y = eep_fpu_to_host(b);
    return finish(x + y, x, y, EEP_FPU_OVERFLOW);
}

eep_fpu_result eep_fpu_ieee_mul(uint32_t a, uint32_t b)
{
    float x = eep_fpu_to_host(a), y = eep_fpu_to_host(b);
    return finish(x * y, x, y, EEP_FPU_OVERFLOW);
}

/* As in the other models, the divider has no overflow event. */
eep_fpu_result eep_fpu_ieee_div(uint32_t a, uint32_t b)
{
    float x = eep_fpu_to_host(a), y = eep_fpu_to_host(b);
    return finish(x / y, x, y, y == 0 ? EEP_FPU_DIVIDE_BY_ZERO : 0);
}

eep_fpu_result eep_fpu_ieee_sqrt(uint32_t a)
{
    float x = eep_fpu_to_host(a);
    return finish(sqrtf(x), x, x, 0);
}
