/* The little of a maths library that the generators need, in integers. It has no infinities, NaNs or
 * denormals, like the processor. */
#include "libc.h"
#include "maths.h"

#define FLOAT_SIGN UINT32_C(0x80000000)
#define FLOAT_ONE_BIT (UINT32_C(1) << 23)
#define DOUBLE_ONE_BIT (UINT64_C(1) << 52)
#define BIAS_GAP ((uint64_t)(1023 - 127) << 52)
#define EXTRA_BITS 29

Double fptodp(float value)
{
    uint32_t magnitude = bits_of(value) & ~FLOAT_SIGN;
    Double sign = (Double)(bits_of(value) & FLOAT_SIGN) << 32;
    return magnitude < FLOAT_ONE_BIT ? sign : sign | (((Double)magnitude << EXTRA_BITS) + BIAS_GAP);
}

float dptofp(Double value)
{
    uint32_t sign = (uint32_t)(value >> 32) & FLOAT_SIGN;
    uint64_t magnitude = value << 1 >> 1;
    if (magnitude < BIAS_GAP + DOUBLE_ONE_BIT) {
        return float_of(sign);
    }
    magnitude -= BIAS_GAP;
    uint64_t below_half = (UINT64_C(1) << (EXTRA_BITS - 1)) - 1;
    uint64_t rounded = (magnitude + below_half + (magnitude >> EXTRA_BITS & 1)) >> EXTRA_BITS;
    return float_of(sign | (rounded < FLOAT_SIGN ? (uint32_t)rounded : ~FLOAT_SIGN));
}

Double double_root(Double value)
{
    int exponent = (int)(value >> 52) & 0x7ff;
    if (exponent == 0) {
        return value;
    }
    uint64_t rest = (value & (DOUBLE_ONE_BIT - 1)) | DOUBLE_ONE_BIT;
    rest = exponent % 2 ? rest << 1 : rest << 2;

    /* One bit of the root a step, with one to spare. No root lies exactly half way, so that bit rounds it. */
    uint64_t root = 0;
    for (uint64_t bit = DOUBLE_ONE_BIT << 1; bit != 0; bit >>= 1) {
        if (2 * root + bit <= rest) {
            rest -= 2 * root + bit;
            root += bit;
        }
        rest <<= 1;
    }
    return ((Double)((exponent + 1023) / 2 - 1) << 52) + ((root + 1) >> 1);
}

float float_remainder(float value, float divisor)
{
    /* Each difference is of two numbers within a factor of 2 of each other, and so is exact. */
    uint32_t multiple = bits_of(divisor);
    while (multiple + FLOAT_ONE_BIT <= (bits_of(value) & ~FLOAT_SIGN)) {
        multiple += FLOAT_ONE_BIT;
    }
    for (; multiple >= bits_of(divisor); multiple -= FLOAT_ONE_BIT) {
        if (value >= float_of(multiple)) {
            value -= float_of(multiple);
        }
    }
    return value;
}
