/* The library against the slow model, on seeded operands that crowd the edges, in every host rounding mode.
 */
#include "tests/fpu/slow.h"
#include "tests/support/testing.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>

enum {
    ROUNDS = 40000, /* for each model and rounding mode */
};

typedef struct {
    eep_fpu_model model;
    uint32_t acc, a, b;
} operands;

static uint32_t random_below(uint64_t *seed, uint64_t bound)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*seed >> 32) * bound >> 32);
}

/* Runs of ones and zeros make the carries, ties and exact results that random bits rarely do. */
static uint32_t random_fraction(uint64_t *seed, uint32_t other)
{
    uint32_t bits = random_below(seed, 1 << 23), run = (1U << random_below(seed, 24)) - 1;
    uint32_t single = 1U << random_below(seed, 23), nudge = random_below(seed, 5) - 2;
    const uint32_t shapes[] = {bits, bits,  bits & ~run,   bits | run,    run ^ single,
                               ~run, nudge, other + nudge, other ^ single};
    return shapes[random_below(seed, EEP_COUNT(shapes))] & EEP_FPU_FRACTION;
}

/* Near the ends of the range, near the other operand, or such that a product or quotient lands near an end.
 */
static uint32_t random_word(uint64_t *seed, uint32_t other)
{
    uint32_t e = eep_fpu_exponent(other), nudge = random_below(seed, 5) - 2;
    uint32_t any = random_below(seed, 256), gap = random_below(seed, 71) - 35;
    const uint32_t exponents[] = {any,     nudge,           127 + nudge,     e + nudge,      e + gap,
                                  e + gap, 127 - e + nudge, 382 - e + nudge, e + 127 + nudge};
    uint32_t exponent = exponents[random_below(seed, EEP_COUNT(exponents))] & 0xFF;
    uint32_t sign = random_below(seed, 2) << 31;
    return sign | exponent << 23 | random_fraction(seed, other);
}

static void expect(const char *name, const operands *in, eep_fpu_result got, eep_fpu_result want)
{
    if (got.bits != want.bits || got.events != want.events) {
        fail_msg("%s %s, acc %08" PRIx32 " a %08" PRIx32 " b %08" PRIx32 ": got %08" PRIx32 " events %" PRIx32
                 ", want %08" PRIx32 " events %" PRIx32,
                 eep_fpu_name(in->model), name, in->acc, in->a, in->b, got.bits, got.events, want.bits,
                 want.events);
    }
}

static void expect_bits(const char *name, const operands *in, uint32_t got, uint32_t want)
{
    expect(name, in, (eep_fpu_result){got, 0}, (eep_fpu_result){want, 0});
}

static void for_random_operands(void (*check)(const operands *in))
{
    static const int modes[] = {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD, FE_TONEAREST};
    uint64_t seed = 5900;
    for (size_t mode = 0; mode < EEP_COUNT(modes); mode++) {
        assert_int_equal(fesetround(modes[mode]), 0);
        for (int i = 0; i < 2 * ROUNDS; i++) {
            operands in = {.model = i % 2 ? EEP_FPU_CONSOLE : EEP_FPU_MANUAL};
            in.a = random_word(&seed, random_below(&seed, UINT64_C(1) << 32));
            in.b = random_word(&seed, in.a);
            in.acc = random_word(&seed, eep_fpu_mul(EEP_FPU_MANUAL, in.a, in.b).bits);
            check(&in);
        }
    }
}

static void check_sums_and_products(const operands *in)
{
    eep_fpu_model m = in->model;
    expect("add", in, eep_fpu_add(m, in->a, in->b), slow_add(m, in->a, in->b));
    expect("sub", in, eep_fpu_sub(m, in->a, in->b), slow_add(m, in->a, in->b ^ 0x80000000));
    expect("mul", in, eep_fpu_mul(m, in->a, in->b), slow_mul(m, in->a, in->b));
    eep_fpu_accumulator acc = {in->acc, in->acc % 7 == 0};
    expect("madd", in, eep_fpu_madd(m, acc, in->a, in->b), slow_multiply_add(m, acc, in->a, in->b, false));
    expect("msub", in, eep_fpu_msub(m, acc, in->a, in->b), slow_multiply_add(m, acc, in->a, in->b, true));
}

static void check_quotients_and_roots(const operands *in)
{
    eep_fpu_model m = in->model;
    expect("div", in, eep_fpu_div(m, in->a, in->b), slow_div(m, in->a, in->b));
    expect("sqrt", in, eep_fpu_sqrt(m, in->a), slow_sqrt(m, in->a));
    expect("rsqrt", in, eep_fpu_rsqrt(m, in->a, in->b), slow_rsqrt(m, in->a, in->b));
}

static void check_comparisons_and_conversions(const operands *in)
{
    eep_f32 a = {in->a}, b = {in->b};
    double x = slow_value(in->a), y = slow_value(in->b);
    expect_bits("c.eq", in, eep_f32_eq(in->model, a, b), x == y);
    expect_bits("c.lt", in, eep_f32_lt(in->model, a, b), x < y);
    expect_bits("c.le", in, eep_f32_le(in->model, a, b), x <= y);
    if (x != y) {
        expect_bits("max", in, eep_f32_max(a, b).bits, x > y ? in->a : in->b);
        expect_bits("min", in, eep_f32_min(a, b).bits, x < y ? in->a : in->b);
    }
    static const int points[] = {0, 4, 12, 15, 31};
    for (size_t i = 0; i < EEP_COUNT(points); i++) {
        int32_t n = (int32_t)in->a >> in->b % 32;
        expect_bits("from fixed", in, eep_f32_from_fixed(in->model, n, points[i]).bits,
                    slow_from_int(n, points[i]));
        expect_bits("to fixed", in, (uint32_t)eep_f32_to_fixed(a, points[i]),
                    (uint32_t)(int32_t)fmax(INT32_MIN, fmin(INT32_MAX, ldexp(x, points[i]))));
    }
}

static void sums_and_products_agree(void **state)
{
    (void)state;
    for_random_operands(check_sums_and_products);
}

static void quotients_and_roots_agree(void **state)
{
    (void)state;
    for_random_operands(check_quotients_and_roots);
}

static void comparisons_and_conversions_agree(void **state)
{
    (void)state;
    for_random_operands(check_comparisons_and_conversions);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_and_products_agree),
        cmocka_unit_test(quotients_and_roots_agree),
        cmocka_unit_test(comparisons_and_conversions_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
