/* The EE's arithmetic on the host's own single floats, four lanes at a time.
 *
 * Set to round toward zero and to treat denormals as zero, a host gives the manual model's bits, except at
 * the ends of the range: it reads exponent 255 as infinity or NaN, saturates one exponent early, and does not
 * say that it flushed a result. All three show in the result, so each function also returns the lanes that
 * are in doubt, and the caller leaves those instructions to fpu/.
 *
 * Only the few primitives at the top know the host. Where they are missing, HOST_FLOATS is 0, the
 * translator picks none of these ops, and fpu/ does all the work. */
#ifndef EEP_EMU_ENGINES_HOST_FLOAT_H
#define EEP_EMU_ENGINES_HOST_FLOAT_H

#include "emu/engines/ops.h"
#include "fpu/unit.h"

typedef float host_floats __attribute__((vector_size(16)));
typedef int32_t host_ints __attribute__((vector_size(16)));
typedef uint32_t host_words __attribute__((vector_size(16)));

#if defined(__x86_64__) && !defined(EEP_PLAIN_FLOATS)
#include <emmintrin.h>

enum {
    HOST_FLOATS = 1,
    MXCSR_DEFAULT = 0x1FBF,
    MXCSR_LIKE_EE = 0xFFFF
};

/* Returns what to give to host_float_leave. */
FAST unsigned host_float_enter(eep_fpu_model model)
{
    unsigned saved = _mm_getcsr();
    _mm_setcsr(model == EEP_FPU_IEEE ? MXCSR_DEFAULT : MXCSR_LIKE_EE);
    return saved;
}

FAST void host_float_leave(unsigned saved)
{
    _mm_setcsr(saved);
}

/* Hides a value from the compiler, which would work out constants in its own rounding mode. */
#define UNKNOWN(value) __asm__("" : "+x"(value))

FAST unsigned sign_bits(host_ints lanes)
{
    return (unsigned)_mm_movemask_ps((__m128)lanes);
}
FAST float host_sqrt(float a)
{
    return _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(a)));
}

/* INT32_MIN for a value out of range. */
FAST int32_t host_truncate(float a)
{
    return _mm_cvtt_ss2si(_mm_set_ss(a));
}

/* The mask that clears n low bits, from n << 23. Below 0 it clears none, and above 23 it is not defined. */
FAST host_ints clearing_mask(host_ints n)
{
    __m128i power = _mm_add_epi32(_mm_max_epi16((__m128i)n, _mm_setzero_si128()), (__m128i)_mm_set1_ps(-1));
    return (host_ints)_mm_cvttps_epi32((__m128)power);
}
#else
enum {
    HOST_FLOATS = 0
};

#define UNKNOWN(value) (void)(value)

FAST unsigned host_float_enter(eep_fpu_model model)
{
    return model;
}
FAST void host_float_leave(unsigned saved)
{
    (void)saved;
}
FAST unsigned sign_bits(host_ints lanes)
{
    return (unsigned)lanes[0] | 15;
}
FAST float host_sqrt(float a)
{
    return a;
}
FAST int32_t host_truncate(float a)
{
    return a == 0 ? 0 : INT32_MIN;
}
FAST host_ints clearing_mask(host_ints n)
{
    return n;
}
#endif

enum {
    EXPONENT_MASK = 0x7F800000,
    HOST_MAX = 0x7F7FFFFF
};

/* The console's adder sees only one bit of the smaller operand below the last of the larger. With the rest
 * cleared, the manual sum is the console's. Returns `a`, so trimmed for adding to `b`. */
FAST host_floats trim_for_console(host_floats a, host_floats b)
{
    host_ints unseen = ((host_ints)b & EXPONENT_MASK) - ((host_ints)a & EXPONENT_MASK) - (1 << 23);
    return (host_floats)((host_ints)a & clearing_mask(unseen) & (unseen < 24 << 23));
}

/* Lanes whose product the console's lost carry could change (see eep_fpu_mul). The low 23 bits of the product
 * of two significands are those of the product of their words. */
FAST host_ints may_lose_carry(host_floats a, host_floats b)
{
    return (((host_words)a * (host_words)b & 0x7F8000) == 0) & (((host_words)b & 0xFFFF) != 0);
}

FAST host_ints is_at_top(host_floats result)
{
    /* Not constants, which GCC would build anew for each use. */
    static __attribute__((used)) host_ints magnitude = {INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX};
    static __attribute__((used)) host_ints below = {HOST_MAX - 1, HOST_MAX - 1, HOST_MAX - 1, HOST_MAX - 1};
    return ((host_ints)result & magnitude) > below;
}

FAST host_floats host_add(eep_fpu_model model, host_floats a, host_floats b, bool subtract, host_ints *doubt)
{
    host_floats left = model == EEP_FPU_CONSOLE ? trim_for_console(a, b) : a;
    host_floats right = model == EEP_FPU_CONSOLE ? trim_for_console(b, a) : b;
    host_floats sum = subtract ? left - right : left + right;
    *doubt |= is_at_top(sum) | ((sum == 0) & (a != (subtract ? b : -b)));
    return sum;
}

FAST host_floats host_mul(eep_fpu_model model, host_floats a, host_floats b, host_ints *doubt)
{
    host_floats product = a * b;
    host_ints suspect = product == 0;
    if (model == EEP_FPU_CONSOLE) {
        suspect |= may_lose_carry(a, b);
    }
    *doubt |= is_at_top(product) | (suspect & (a != 0) & (b != 0));
    return product;
}

#endif
