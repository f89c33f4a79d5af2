/* What newlib needs from the compiler and the system, apart from software doubles. Debian's libgcc.a is for
 * another processor, and the R5900 has no instruction for a 64-bit product or quotient. */
typedef unsigned long long u64;
typedef long long i64;

/* Gives a function the name that the compiler or newlib calls. */
#define NAMED(symbol, type, name, parameters)                                                                \
    type name parameters __asm__(symbol);                                                                    \
    type name parameters

NAMED("__muldi3", u64, multiply, (u64 a, u64 b))
{
    unsigned cross = (unsigned)a * (unsigned)(b >> 32) + (unsigned)(a >> 32) * (unsigned)b;
    unsigned a0 = a & 0xFFFF, a1 = (a >> 16) & 0xFFFF, b0 = b & 0xFFFF, b1 = (b >> 16) & 0xFFFF;
    return (u64)(a0 * b0) + (((u64)(a0 * b1) + (u64)(a1 * b0)) << 16) + ((u64)(a1 * b1 + cross) << 32);
}

NAMED("__clzdi2", int, leading_zeros, (u64 a))
{
    int count = 0;
    for (int step = 32; step > 0; step >>= 1) {
        if (a >> (64 - step) == 0) {
            count += step;
            a <<= step;
        }
    }
    return count;
}

NAMED("__ffsdi2", int, first_set, (u64 a))
{
    return a ? 64 - leading_zeros(a & -a) : 0;
}

NAMED("__udivdi3", u64, unsigned_quotient, (u64 a, u64 b))
{
    if (b == 0) {
        __builtin_trap();
    }
    u64 quotient = 0;
    for (int bit = leading_zeros(b) - leading_zeros(a); bit >= 0; bit--) {
        if (a >= b << bit) {
            a -= b << bit;
            quotient |= 1ULL << bit;
        }
    }
    return quotient;
}

NAMED("__umoddi3", u64, unsigned_remainder, (u64 a, u64 b))
{
    return a - multiply(unsigned_quotient(a, b), b);
}

NAMED("__divdi3", i64, signed_quotient, (i64 a, i64 b))
{
    u64 quotient = unsigned_quotient(a < 0 ? -(u64)a : (u64)a, b < 0 ? -(u64)b : (u64)b);
    return (i64)((a < 0) != (b < 0) ? -quotient : quotient);
}

NAMED("__moddi3", i64, signed_remainder, (i64 a, i64 b))
{
    return (i64)((u64)a - multiply((u64)signed_quotient(a, b), (u64)b));
}

NAMED("_sbrk_r", void *, grow_heap, (void *context, int bytes))
{
    static char heap[1 << 18] __attribute__((aligned(16)));
    static int used;
    (void)context;
    if (bytes > (int)sizeof heap - used || bytes < -used) {
        return (void *)-1; // NOLINT(performance-no-int-to-ptr): this is how sbrk fails
    }
    used += bytes;
    return heap + used - bytes;
}

NAMED("_exit", void, halt, (void))
{
    __builtin_trap();
}
