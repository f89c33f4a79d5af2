/* Division and square root. The console finds both one digit (-1, 0 or +1) at a time from a glance at an
 * unsummed remainder, and corrects nothing at the end, so its result is the truncated one or one step above.
 * Where the true remainder rules the step out, the digits are skipped. */
#include "fpu/carry_save.h"
#include "fpu/unit.h"

#include <math.h>

/* The digit is held as two masks, since a branch on it would be mispredicted half the time. */
typedef struct {
    carry_save remainder;
    uint32_t plus, minus; /* all ones when the digit is +1, or -1 */
} recurrence;

static inline recurrence recurrence_start(uint32_t remainder)
{
    return (recurrence){.remainder = {remainder, 0}, .plus = UINT32_MAX};
}

static inline uint32_t digit_times(recurrence r, uint32_t weight)
{
    return (r.minus - r.plus) * weight;
}

/* Takes digit x term from the remainder and chooses the next digit. */
static inline recurrence recurrence_step(recurrence r, uint32_t term)
{
    carry_save before = r.remainder;
    carry_save after = carry_save_add(before.sum, before.carry - r.plus, (~term & r.plus) | (term & r.minus));

    /* After a digit of 0 the hardware looks at the remainder as it was. */
    uint32_t stale = ~(r.plus | r.minus);
    uint32_t sum = (after.sum & ~stale) | (before.sum & stale);
    uint32_t carry = (after.carry & ~stale) | (before.carry & stale);
    int32_t estimate = (int32_t)((sum & 0xFF000000) + (carry & 0xFF000000) + ((sum | carry) & 0x800000));

    return (recurrence){.remainder = {after.sum << 1, after.carry << 1},
                        .plus = -(uint32_t)(estimate > 0),
                        .minus = -(uint32_t)(estimate < -0x1000000)};
}

/* About 2^24 a / b. */
static uint32_t console_quotient(uint32_t a, uint32_t b)
{
    recurrence r = recurrence_start(4 * a);
    uint32_t quotient = 1;
    for (int step = 0; step < 24; step++) {
        r = recurrence_step(r, 4 * b);
        quotient = 2 * quotient + digit_times(r, 1);
    }
    return quotient;
}

/* About the root of 2^24 x. */
static uint32_t console_root(uint32_t x)
{
    recurrence r = recurrence_start(x);
    uint32_t root = 0;
    for (uint32_t weight = UINT32_C(1) << 24; weight > 1; weight /= 2) {
        uint32_t change = digit_times(r, weight);
        r = recurrence_step(r, 2 * root + change);
        root += change;
    }
    return root + digit_times(r, 1);
}

/* `digits` is in units of 2^-24 and from 1/2 to 2. The divider saturates and flushes without an event. */
static uint32_t pack_digits(uint32_t sign, int32_t exponent, uint32_t digits)
{
    int excess = 8 - __builtin_clz(digits);
    return eep_fpu_pack(sign, exponent - 1 + excess, digits >> excess).bits;
}

static uint32_t quotient_digits(eep_fpu_model model, uint32_t a, uint32_t b)
{
    uint32_t dropped = a >= b; /* a quotient of 1 or more has a digit too many */
    uint64_t dividend = (uint64_t)a << (24 - dropped);
    uint32_t truncated = (uint32_t)(dividend / b), remainder = (uint32_t)(dividend % b);
    if (model == EEP_FPU_CONSOLE) {
        bool settled = dropped ? b - remainder > 1U << 22 : remainder < 1U << 22 && b - remainder > 1U << 23;
        if (!settled) {
            return console_quotient(a, b);
        }
    }
    return truncated << dropped;
}

static uint32_t root_digits(eep_fpu_model model, uint32_t x)
{
    /* Exact in any rounding mode: below 2^48, a root that is not whole is many ulps from a whole number. */
    int64_t square = (int64_t)x << 22;
    int64_t truncated = (int64_t)sqrt((double)square);
    if (model == EEP_FPU_CONSOLE && (truncated + 1) * (truncated + 1) - square <= 1 << 23) {
        return console_root(x);
    }
    return (uint32_t)truncated << 1;
}

eep_fpu_result eep_fpu_div(eep_fpu_model model, uint32_t a, uint32_t b)
{
    if (model == EEP_FPU_IEEE) {
        return eep_fpu_ieee_div(a, b);
    }
    uint32_t sign = (a ^ b) & EEP_FPU_SIGN;
    int32_t a_exponent = (int32_t)eep_fpu_exponent(a), b_exponent = (int32_t)eep_fpu_exponent(b);
    if (b_exponent == 0) {
        return (eep_fpu_result){sign | EEP_FPU_MAX, a_exponent ? EEP_FPU_DIVIDE_BY_ZERO : EEP_FPU_INVALID};
    }
    if (a_exponent == 0) {
        return (eep_fpu_result){sign, 0};
    }
    uint32_t digits = quotient_digits(model, eep_fpu_significand(a), eep_fpu_significand(b));
    return (eep_fpu_result){pack_digits(sign, a_exponent - b_exponent + 127, digits), 0};
}

eep_fpu_result eep_fpu_sqrt(eep_fpu_model model, uint32_t a)
{
    if (model == EEP_FPU_IEEE) {
        return eep_fpu_ieee_sqrt(a);
    }
    uint32_t events = a & EEP_FPU_SIGN ? EEP_FPU_INVALID : 0, exponent = eep_fpu_exponent(a);
    if (exponent == 0) {
        return (eep_fpu_result){0, events};
    }
    uint32_t digits = root_digits(model, eep_fpu_significand(a) << (2 - exponent % 2));
    return (eep_fpu_result){pack_digits(0, (int32_t)(exponent + 127) / 2, digits), events};
}

eep_fpu_result eep_fpu_rsqrt(eep_fpu_model model, uint32_t a, uint32_t b)
{
    eep_fpu_result root = eep_fpu_sqrt(model, b), result = eep_fpu_div(model, a, root.bits);
    result.events |= root.events;
    return result;
}
