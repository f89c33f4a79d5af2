#include "tests/fpu/slow.h"

#include <math.h>

__extension__ typedef __int128 wide;

typedef struct {
    uint32_t sign;
    int exponent; /* 0 for a zero */
    uint32_t significand;
} number;

typedef struct {
    uint32_t u, v;
} pair;

static number unpack(uint32_t word)
{
    return (number){word >> 31, (int)(word >> 23 & 255), 0x800000 + (word & 0x7FFFFF)};
}

static uint32_t bit(uint64_t word, int i)
{
    return i < 0 ? 0 : word >> i & 1;
}

static uint32_t zero(uint32_t sign)
{
    return sign << 31;
}

static uint32_t largest(uint32_t sign)
{
    return sign << 31 | 0x7FFFFFFF;
}

/* Truncates n x 2^(scale - 150), for a positive n, to 24 bits. */
static number normalise(uint32_t sign, wide n, int scale)
{
    for (; n >= 0x1000000; scale++) {
        n /= 2;
    }
    for (; n < 0x800000; scale--) {
        n *= 2;
    }
    return (number){sign, scale, (uint32_t)n};
}

static eep_fpu_result pack(uint32_t sign, wide n, int scale)
{
    number x = normalise(sign, n, scale);
    if (x.exponent > 255) {
        return (eep_fpu_result){largest(sign), EEP_FPU_OVERFLOW};
    }
    if (x.exponent < 1) {
        return (eep_fpu_result){zero(sign), EEP_FPU_UNDERFLOW};
    }
    return (eep_fpu_result){zero(sign) | (uint32_t)x.exponent << 23 | (x.significand - 0x800000), 0};
}

static pair split(uint32_t x, uint32_t y, uint32_t z)
{
    pair out = {0, 0};
    for (int i = 0; i < 32; i++) {
        uint32_t column = bit(x, i) + bit(y, i) + bit(z, i);
        out.u |= column % 2 << i;
        out.v |= column / 2 << i << 1;
    }
    return out;
}

eep_fpu_result slow_add(eep_fpu_model model, uint32_t a, uint32_t b)
{
    number x = unpack(a), y = unpack(b);
    if (x.exponent == 0 && y.exponent == 0) {
        return (eep_fpu_result){zero(x.sign & y.sign), 0};
    }
    if (x.exponent == 0 || y.exponent == 0) {
        return (eep_fpu_result){x.exponent ? a : b, 0};
    }
    if (x.exponent < y.exponent) {
        x = unpack(b);
        y = unpack(a);
    }
    /* 100 extra bits stand for "all of them"; the console has one. */
    int extra = model == EEP_FPU_CONSOLE ? 1 : 100, distance = x.exponent - y.exponent;
    wide first = (wide)x.significand << extra;
    wide second = (wide)y.significand << extra >> (distance < 100 ? distance : 100);
    wide sum = (x.sign ? -first : first) + (y.sign ? -second : second);
    if (sum == 0) {
        return (eep_fpu_result){0, 0};
    }
    wide magnitude = sum < 0 ? -sum : sum;
    eep_fpu_result result = pack(sum < 0, magnitude, x.exponent - extra);
    if (model == EEP_FPU_CONSOLE && result.events == EEP_FPU_UNDERFLOW) {
        result.bits |= normalise(0, magnitude, 0).significand - 0x800000;
    }
    return result;
}

static uint32_t lost_carry(uint32_t a, uint32_t b)
{
    uint32_t r[8], n[8];
    for (int i = 0; i < 8; i++) {
        int64_t digit = (int64_t)bit(b, 2 * i - 1) + bit(b, 2 * i) - 2 * (int64_t)bit(b, 2 * i + 1);
        n[i] = digit < 0;
        r[i] = (uint16_t)((digit * a - n[i]) * (1 << 2 * i));
    }
    pair p1 = split(r[1], r[2], r[3]);
    pair p2 = split(r[0], p1.u, p1.v);
    pair p3 = split(r[4] / 2048 * 2048, r[5] / 4096 * 4096, r[6]);
    pair p4 = split(p3.u, p3.v + 2048 * bit(r[5], 11) + 4096 * n[6], r[7] + 1024 * (bit(r[5], 10) + n[5]));
    pair p5 = split(p2.v, p4.u, p4.v);
    pair p6 = split(p2.u, p5.u, p5.v);
    return bit((uint64_t)a * b, 15) ^ bit(p6.u, 15) ^ bit(p6.v + 16384 * n[7], 15);
}

eep_fpu_result slow_mul(eep_fpu_model model, uint32_t a, uint32_t b)
{
    number x = unpack(a), y = unpack(b);
    if (x.exponent == 0 || y.exponent == 0) {
        return (eep_fpu_result){zero(x.sign ^ y.sign), 0};
    }
    wide product = (wide)x.significand * y.significand;
    if (model == EEP_FPU_CONSOLE) {
        product -= 32768 * (wide)lost_carry(x.significand, y.significand);
    }
    return pack(x.sign ^ y.sign, product, x.exponent + y.exponent - 150);
}

static int next_digit(pair seen)
{
    int h = (int)((seen.u >> 24) + (seen.v >> 24) + 128) % 256 - 128;
    if (h <= -2) {
        return -1;
    }
    return h >= 1 || (h == 0 && (bit(seen.u, 23) || bit(seen.v, 23)));
}

/* The console's quotient by `divisor`, or with a divisor of 0 its root. */
static uint32_t digit_by_digit(uint32_t x, uint32_t divisor)
{
    uint32_t y = 0, result = 0;
    int digit = 1;
    for (int k = 0; k < 24; k++) {
        uint32_t change = (uint32_t)(digit * (1 << (24 - k)));
        uint32_t trial = divisor ? 4 * divisor : 2 * result + change;
        result += change;
        pair next = digit > 0 ? split(x, y + 1, ~trial) : split(x, y, digit < 0 ? trial : 0);
        digit = next_digit(digit ? next : (pair){x, y});
        x = 2 * next.u;
        y = 2 * next.v;
    }
    return result + (uint32_t)digit;
}

eep_fpu_result slow_div(eep_fpu_model model, uint32_t a, uint32_t b)
{
    number x = unpack(a), y = unpack(b);
    uint32_t sign = x.sign ^ y.sign;
    if (y.exponent == 0) {
        return (eep_fpu_result){largest(sign), x.exponent == 0 ? EEP_FPU_INVALID : EEP_FPU_DIVIDE_BY_ZERO};
    }
    if (x.exponent == 0) {
        return (eep_fpu_result){zero(sign), 0};
    }
    wide quotient = model == EEP_FPU_CONSOLE ? digit_by_digit(4 * x.significand, y.significand)
                                             : ((wide)x.significand << 24) / y.significand;
    return (eep_fpu_result){pack(sign, quotient, x.exponent - y.exponent + 126).bits, 0};
}

static uint32_t whole_root(uint64_t n)
{
    uint64_t root = 0;
    for (uint64_t step = UINT64_C(1) << 25; step > 0; step /= 2) {
        root += (root + step) * (root + step) <= n ? step : 0;
    }
    return (uint32_t)root;
}

eep_fpu_result slow_sqrt(eep_fpu_model model, uint32_t a)
{
    number x = unpack(a);
    uint32_t events = x.sign ? EEP_FPU_INVALID : 0;
    if (x.exponent == 0) {
        return (eep_fpu_result){0, events};
    }
    uint32_t radicand = (x.exponent % 2 ? 2 : 4) * x.significand;
    uint32_t root =
        model == EEP_FPU_CONSOLE ? digit_by_digit(radicand, 0) : whole_root((uint64_t)radicand << 24);
    return (eep_fpu_result){pack(0, root, (x.exponent + 127) / 2 - 1).bits, events};
}

eep_fpu_result slow_rsqrt(eep_fpu_model model, uint32_t a, uint32_t b)
{
    eep_fpu_result root = slow_sqrt(model, b), quotient = slow_div(model, a, root.bits);
    return (eep_fpu_result){quotient.bits, root.events | quotient.events};
}

eep_fpu_result slow_multiply_add(eep_fpu_model model, eep_fpu_accumulator acc, uint32_t a, uint32_t b,
                                 bool subtract)
{
    eep_fpu_result product = slow_mul(model, a, b);
    uint32_t term = product.bits ^ zero(subtract);
    eep_fpu_result result = slow_add(model, acc.bits, term);
    if (acc.overflowed) {
        result = (eep_fpu_result){acc.bits, EEP_FPU_OVERFLOW};
    }
    if (product.events == EEP_FPU_OVERFLOW) {
        result = (eep_fpu_result){term, EEP_FPU_OVERFLOW | EEP_FPU_PRODUCT_OVERFLOW};
    }
    result.events |= product.events == EEP_FPU_UNDERFLOW ? EEP_FPU_PRODUCT_UNDERFLOW : 0;
    result.events |= unpack(product.bits).exponent == 0 ? EEP_FPU_PRODUCT_ZERO : 0;
    result.events |= unpack(product.bits).sign ? EEP_FPU_PRODUCT_NEGATIVE : 0;
    return result;
}

uint32_t slow_from_int(int32_t n, int point)
{
    return n == 0 ? 0 : pack(n < 0, n < 0 ? -(wide)n : n, 150 - point).bits;
}

double slow_value(uint32_t a)
{
    number x = unpack(a);
    return x.exponent == 0 ? 0 : ldexp(x.sign ? -(double)x.significand : x.significand, x.exponent - 150);
}
