/* Division and square root. The console finds both one digit (-1, 0 or +1) at a time from a glance at an
 * unsummed remainder, and corrects nothing at the end, so its result is the truncated one or one step above.
 * Where the true remainder rules the step out, the digits are skipped. */
#include "fpu/carry_save.h"
#include "fpu/unit.h"

#include <math.h>

/* Each step waits for the one before, and a branch on the digit would often be mispredicted. So a digit is
 * held as the term that it adds to the remainder: 0 for a digit of 0, an even number for -1, and for +1 an
 * odd one, the complement of what is to be taken away. */
typedef struct {
    carry_save
        remainder; /* bit 0 of its carry is always set: with an odd term, that completes the negation */
    uint32_t term;
} recurrence;

/* The first digit is +1. */
static inline recurrence recurrence_start(uint32_t remainder, uint32_t if_plus)
{
    return (recurrence){{remainder, 1}, ~if_plus};
}

/* Adds the term and chooses the next digit, which is to take away `if_plus` or add `if_minus`. */
static inline recurrence recurrence_step(recurrence r, uint32_t if_plus, uint32_t if_minus)
{
    carry_save after = carry_save_add(r.remainder.sum, r.remainder.carry, r.term);

    /* After a digit of 0 the hardware looks at the remainder as it was. It adds only the top 9 bits of the
     * two words to tell +1 from 0, and the top 8 to tell -1 from 0. */
    uint32_t seen_sum = r.term ? after.sum : r.remainder.sum;
    uint32_t seen_carry = r.term ? after.carry : r.remainder.carry;
    uint32_t term = (int32_t)((seen_sum & 0xFF800000) + seen_carry) >= 0x800000 ? ~if_plus : 0;
    term = (int32_t)((seen_sum & 0xFF000000) + seen_carry) < -0x1000000 ? if_minus : term;

    return (recurrence){{2 * (after.sum & ~UINT32_C(1)), 2 * after.carry + 1}, term};
}

static inline uint32_t digit(recurrence r)
{
    return 2 * (r.term & 1) - (r.term != 0);
}

/* About 2^24 a / b. */
static uint32_t console_quotient(uint32_t a, uint32_t b)
{
    recurrence r = recurrence_start(4 * a, 4 * b);
    uint32_t quotient = 1;
    for (int step = 0; step < 24; step++) {
        r = recurrence_step(r, 4 * b, 4 * b);
        quotient = 2 * quotient + digit(r);
    }
    return quotient;
}

/* About the root of 2^24 x. */
static uint32_t console_root(uint32_t x)
{
    uint32_t root = UINT32_C(1) << 24;
    recurrence r = recurrence_start(x, root);
    for (uint32_t weight = root / 2; weight > 1; weight /= 2) {
        r = recurrence_step(r, 2 * root + weight, 2 * root - weight);
        root += digit(r) * weight;
    }
    return root + digit(recurrence_step(r, 2, 2)); /* the last term is never added: any even one will do */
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
