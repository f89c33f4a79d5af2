/* The float operations on raw words, with the events that the flag registers record (see flags.h).
 *
 * This is the inside of the library, for the interpreter and the built-in ports. The common cases are inline
 * and fold well when `model` is a constant. Only the ieee model depends on the host's rounding mode.
 *
 * The Emotion Engine has no denormals, infinities or NaNs: an exponent field of 0 is zero whatever the
 * fraction holds, and 255 is an exponent like any other. Operand `a` is fs and `b` is ft; the console's
 * multiplier can tell them apart. */
#ifndef EEP_FPU_UNIT_H
#define EEP_FPU_UNIT_H

#include <eeparity/fpu.h>

#include <string.h>

#define EEP_FPU_SIGN UINT32_C(0x80000000)
#define EEP_FPU_MAX UINT32_C(0x7FFFFFFF)
#define EEP_FPU_FRACTION UINT32_C(0x007FFFFF)

#define EEP_FPU_INLINE static inline __attribute__((always_inline))
#define EEP_FPU_RARELY(condition) __builtin_expect(!!(condition), 0)

enum {
    /* In the order of FCR31's flags. */
    EEP_FPU_UNDERFLOW = 1 << 0,
    EEP_FPU_OVERFLOW = 1 << 1,
    EEP_FPU_DIVIDE_BY_ZERO = 1 << 2,
    EEP_FPU_INVALID = 1 << 3,
    /* Of the product inside a multiply-add. In the order of VU0's sticky flags, and at their place. */
    EEP_FPU_PRODUCT_ZERO = 1 << 6,
    EEP_FPU_PRODUCT_NEGATIVE = 1 << 7,
    EEP_FPU_PRODUCT_UNDERFLOW = 1 << 8,
    EEP_FPU_PRODUCT_OVERFLOW = 1 << 9,
};

typedef struct {
    uint32_t bits, events;
} eep_fpu_result;

typedef struct {
    uint32_t bits;
    bool overflowed; /* a hidden mark: while it is set, a multiply-add gives `bits` and overflows again */
} eep_fpu_accumulator;

eep_fpu_result eep_fpu_div(eep_fpu_model model, uint32_t a, uint32_t b);
eep_fpu_result eep_fpu_sqrt(eep_fpu_model model, uint32_t a);
/* a / sqrt(b) */
eep_fpu_result eep_fpu_rsqrt(eep_fpu_model model, uint32_t a, uint32_t b);

/* The rare or slow parts of the inline functions below. */
eep_fpu_result eep_fpu_ieee_add(uint32_t a, uint32_t b);
eep_fpu_result eep_fpu_ieee_mul(uint32_t a, uint32_t b);
eep_fpu_result eep_fpu_ieee_div(uint32_t a, uint32_t b);
eep_fpu_result eep_fpu_ieee_sqrt(uint32_t a);
bool eep_fpu_product_loses_carry(uint32_t a_significand, uint32_t b_significand);

EEP_FPU_INLINE uint32_t eep_fpu_exponent(uint32_t a)
{
    return a >> 23 & 0xFF;
}

EEP_FPU_INLINE uint32_t eep_fpu_significand(uint32_t a)
{
    return (a & EEP_FPU_FRACTION) | UINT32_C(1) << 23;
}

EEP_FPU_INLINE float eep_fpu_to_host(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

EEP_FPU_INLINE uint32_t eep_fpu_from_host(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Builds a word from a significand of exactly 24 bits, saturating or flushing an exponent out of range. */
EEP_FPU_INLINE eep_fpu_result eep_fpu_pack(uint32_t sign, int32_t exponent, uint32_t significand)
{
    if (EEP_FPU_RARELY(exponent < 1 || exponent > 255)) {
        return exponent < 1 ? (eep_fpu_result){sign, EEP_FPU_UNDERFLOW}
                            : (eep_fpu_result){sign | EEP_FPU_MAX, EEP_FPU_OVERFLOW};
    }
    return (eep_fpu_result){sign | ((((uint32_t)exponent - 1) << 23) + significand), 0};
}

EEP_FPU_INLINE eep_fpu_result eep_fpu_add(eep_fpu_model model, uint32_t a, uint32_t b)
{
    if (model == EEP_FPU_IEEE) {
        return eep_fpu_ieee_add(a, b);
    }
    uint32_t exchange = (a ^ b) & -(uint32_t)(a << 1 < b << 1); /* no branch: the order is unpredictable */
    uint32_t large = a ^ exchange, small = b ^ exchange;
    if (eep_fpu_exponent(small) == 0) {
        return (eep_fpu_result){eep_fpu_exponent(large) ? large : a & b & EEP_FPU_SIGN, 0};
    }

    /* Line both up above 32 spare bits. Further down, only the fact that the term is not zero matters. */
    uint32_t distance = eep_fpu_exponent(large) - eep_fpu_exponent(small);
    uint64_t term = (uint64_t)eep_fpu_significand(small) << (distance < 32 ? 32 - distance : 0);
    if (model == EEP_FPU_CONSOLE) {
        term &= UINT64_MAX << 31; /* the adder has one guard bit and no sticky bit */
    }
    uint64_t negate = -(uint64_t)((a ^ b) >> 31);
    uint64_t sum = ((uint64_t)eep_fpu_significand(large) << 32) + ((term ^ negate) - negate);
    if (sum == 0) {
        return (eep_fpu_result){0, 0};
    }

    int zeros = __builtin_clzll(sum);
    uint32_t significand = (uint32_t)(sum << zeros >> 40);
    int32_t exponent = (int32_t)eep_fpu_exponent(large) + 8 - zeros;
    if (EEP_FPU_RARELY(exponent < 1) && model == EEP_FPU_CONSOLE) {
        /* Only the exponent is cleared. The word counts as zero, but a store shows the fraction. */
        return (eep_fpu_result){(large & EEP_FPU_SIGN) | (significand & EEP_FPU_FRACTION), EEP_FPU_UNDERFLOW};
    }
    return eep_fpu_pack(large & EEP_FPU_SIGN, exponent, significand);
}

EEP_FPU_INLINE eep_fpu_result eep_fpu_sub(eep_fpu_model model, uint32_t a, uint32_t b)
{
    return eep_fpu_add(model, a, b ^ EEP_FPU_SIGN);
}

EEP_FPU_INLINE eep_fpu_result eep_fpu_mul(eep_fpu_model model, uint32_t a, uint32_t b)
{
    if (model == EEP_FPU_IEEE) {
        return eep_fpu_ieee_mul(a, b);
    }
    uint32_t sign = (a ^ b) & EEP_FPU_SIGN;
    if (eep_fpu_exponent(a) == 0 || eep_fpu_exponent(b) == 0) {
        return (eep_fpu_result){sign, 0};
    }
    uint64_t product = (uint64_t)eep_fpu_significand(a) * eep_fpu_significand(b);

    /* The console can miss a carry into column 15. That needs bits in b's low half, and reaches the bits
     * that are kept only by borrowing through zeros in columns 15 to 22. */
    if (model == EEP_FPU_CONSOLE && EEP_FPU_RARELY((b & 0xFFFF) != 0 && (product & 0x7F8000) == 0)) {
        product -= (uint64_t)eep_fpu_product_loses_carry(eep_fpu_significand(a), eep_fpu_significand(b))
                   << 15;
    }
    /* The borrow cannot take a product below 2^46: only 1 x 1 is near enough, and its b has no low bits. */
    uint32_t carry = (uint32_t)(product >> 47);
    int32_t exponent = (int32_t)(eep_fpu_exponent(a) + eep_fpu_exponent(b) + carry) - 127;
    return eep_fpu_pack(sign, exponent, (uint32_t)(product >> (23 + carry)));
}

/* acc + a * b, or with `negate` as EEP_FPU_SIGN, acc - a * b. The product is finished first: nothing is
 * fused. */
EEP_FPU_INLINE eep_fpu_result eep_fpu_multiply_add(eep_fpu_model model, eep_fpu_accumulator acc, uint32_t a,
                                                   uint32_t b, uint32_t negate)
{
    eep_fpu_result product = eep_fpu_mul(model, a, b), result;
    if (model != EEP_FPU_IEEE && EEP_FPU_RARELY(product.events & EEP_FPU_OVERFLOW)) {
        result = (eep_fpu_result){product.bits ^ negate, EEP_FPU_OVERFLOW};
    } else if (model != EEP_FPU_IEEE && EEP_FPU_RARELY(acc.overflowed)) {
        result = (eep_fpu_result){acc.bits, EEP_FPU_OVERFLOW};
    } else {
        result = eep_fpu_add(model, acc.bits, product.bits ^ negate);
    }
    result.events |= (product.events & (EEP_FPU_UNDERFLOW | EEP_FPU_OVERFLOW)) * EEP_FPU_PRODUCT_UNDERFLOW |
                     (eep_fpu_exponent(product.bits) == 0 ? EEP_FPU_PRODUCT_ZERO : 0) |
                     (product.bits & EEP_FPU_SIGN ? EEP_FPU_PRODUCT_NEGATIVE : 0);
    return result;
}

EEP_FPU_INLINE eep_fpu_result eep_fpu_madd(eep_fpu_model model, eep_fpu_accumulator acc, uint32_t a,
                                           uint32_t b)
{
    return eep_fpu_multiply_add(model, acc, a, b, 0);
}

EEP_FPU_INLINE eep_fpu_result eep_fpu_msub(eep_fpu_model model, eep_fpu_accumulator acc, uint32_t a,
                                           uint32_t b)
{
    return eep_fpu_multiply_add(model, acc, a, b, EEP_FPU_SIGN);
}

/* The accumulator after adda, suba, mula, madda or msuba has computed `result`. */
EEP_FPU_INLINE eep_fpu_accumulator eep_fpu_accumulate(eep_fpu_result result)
{
    return (eep_fpu_accumulator){result.bits, (result.events & EEP_FPU_OVERFLOW) != 0};
}

EEP_FPU_INLINE uint32_t eep_fpu_abs(uint32_t a)
{
    return a & ~EEP_FPU_SIGN;
}

EEP_FPU_INLINE uint32_t eep_fpu_neg(uint32_t a)
{
    return a ^ EEP_FPU_SIGN;
}

/* Orders whole words: -0 is below +0, and a zero's fraction counts. */
EEP_FPU_INLINE int32_t eep_fpu_rank(uint32_t a)
{
    return (int32_t)(a & EEP_FPU_SIGN ? a ^ EEP_FPU_MAX : a);
}

EEP_FPU_INLINE uint32_t eep_fpu_max(uint32_t a, uint32_t b)
{
    return eep_fpu_rank(a) < eep_fpu_rank(b) ? b : a;
}

EEP_FPU_INLINE uint32_t eep_fpu_min(uint32_t a, uint32_t b)
{
    return eep_fpu_rank(b) < eep_fpu_rank(a) ? b : a;
}

/* Orders values: all zeros are equal. */
EEP_FPU_INLINE int32_t eep_fpu_value_rank(uint32_t a)
{
    return eep_fpu_exponent(a) ? eep_fpu_rank(a) : 0;
}

EEP_FPU_INLINE bool eep_fpu_eq(eep_fpu_model model, uint32_t a, uint32_t b)
{
    return model == EEP_FPU_IEEE ? eep_fpu_to_host(a) == eep_fpu_to_host(b)
                                 : eep_fpu_value_rank(a) == eep_fpu_value_rank(b);
}

EEP_FPU_INLINE bool eep_fpu_lt(eep_fpu_model model, uint32_t a, uint32_t b)
{
    return model == EEP_FPU_IEEE ? eep_fpu_to_host(a) < eep_fpu_to_host(b)
                                 : eep_fpu_value_rank(a) < eep_fpu_value_rank(b);
}

EEP_FPU_INLINE bool eep_fpu_le(eep_fpu_model model, uint32_t a, uint32_t b)
{
    return model == EEP_FPU_IEEE ? eep_fpu_to_host(a) <= eep_fpu_to_host(b)
                                 : eep_fpu_value_rank(a) <= eep_fpu_value_rank(b);
}

/* n / 2^point: cvt.s.w with point 0, and vitof with 0, 4, 12 or 15. */
EEP_FPU_INLINE uint32_t eep_fpu_from_int(eep_fpu_model model, int32_t n, unsigned point)
{
    if (n == 0) {
        return 0;
    }
    if (model == EEP_FPU_IEEE) {
        return eep_fpu_from_host((float)n) - (point << 23);
    }
    uint32_t magnitude = n < 0 ? -(uint32_t)n : (uint32_t)n;
    int zeros = __builtin_clz(magnitude);
    return ((uint32_t)n & EEP_FPU_SIGN) | (((157 - zeros - point) << 23) + (magnitude << zeros >> 8));
}

/* a * 2^point, truncated and saturated in every model: cvt.w.s with point 0, and vftoi with 0, 4, 12 or 15.
 */
EEP_FPU_INLINE int32_t eep_fpu_to_int(uint32_t a, unsigned point)
{
    uint32_t exponent = eep_fpu_exponent(a) + point;
    if (exponent < 127) {
        return 0;
    }
    if (EEP_FPU_RARELY(exponent >= 158)) {
        return a & EEP_FPU_SIGN ? INT32_MIN : INT32_MAX;
    }
    int32_t magnitude = (int32_t)(eep_fpu_significand(a) << 8 >> (158 - exponent));
    return a & EEP_FPU_SIGN ? -magnitude : magnitude;
}

#endif
