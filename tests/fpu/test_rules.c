/* What single rows of the vectors cannot show: the ieee model, and flags that depend on what came before. */
#include "fpu/flags.h"
#include "tests/support/testing.h"

#include <inttypes.h>

#define ONE UINT32_C(0x3F800000)
#define HALF UINT32_C(0x3F000000)
#define SMALLEST UINT32_C(0x00800000)
#define HUGE_WORD UINT32_C(0x7F000000)

typedef struct {
    const char *rule;
    uint32_t got, want;
} rule_row;

static void expect_rows(const rule_row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (rows[i].got != rows[i].want) {
            fail_msg("%s: got %08" PRIx32 ", want %08" PRIx32, rows[i].rule, rows[i].got, rows[i].want);
        }
    }
}

static void ieee_model_is_ieee_754(void **state)
{
    (void)state;
    const eep_fpu_model m = EEP_FPU_IEEE;
    const uint32_t infinity = 0x7F800000, nan = 0x7FC00000;
    const eep_fpu_accumulator minus_one = {0xBF800000, false}, marked = {ONE, true};
    const rule_row rows[] = {
        {"a sum rounds to nearest", eep_fpu_add(m, ONE, 0x33C00000).bits, 0x3F800001},
        {"a tie goes to even", eep_fpu_add(m, ONE, 0x33800000).bits, ONE},
        {"20 x 0.9 is 18", eep_fpu_mul(m, 0x41A00000, 0x3F666666).bits, 0x41900000},
        {"1 / 3 rounds up", eep_fpu_div(m, ONE, 0x40400000).bits, 0x3EAAAAAB},
        {"the root of 5 rounds up", eep_fpu_sqrt(m, 0x40A00000).bits, 0x400F1BBD},
        {"1 over the root of 4", eep_fpu_rsqrt(m, ONE, 0x40800000).bits, HALF},
        {"a denormal is a result", eep_fpu_mul(m, SMALLEST, HALF).bits, 0x00400000},
        {"a denormal is above zero", eep_fpu_lt(m, 0, 1), true},
        {"overflow gives infinity", eep_fpu_mul(m, HUGE_WORD, HUGE_WORD).bits, infinity},
        {"overflow is an event", eep_fpu_add(m, HUGE_WORD, HUGE_WORD).events, EEP_FPU_OVERFLOW},
        {"1 / 0 is an event", eep_fpu_div(m, ONE, 0).events, EEP_FPU_DIVIDE_BY_ZERO},
        {"0 / 0 is the one NaN", eep_fpu_div(m, 0, 0).bits, nan},
        {"a negative root is invalid", eep_fpu_sqrt(m, 0xBF800000).events, EEP_FPU_INVALID},
        {"a NaN is not equal to itself", eep_fpu_eq(m, nan, nan), false},
        {"a NaN is not at most 1", eep_fpu_le(m, nan, ONE), false},
        {"a multiply-add is not fused", eep_fpu_madd(m, minus_one, 0x3EAAAAAB, 0x40400000).bits, 0},
        {"the accumulator has no mark", eep_fpu_msub(m, marked, HALF, ONE).bits, HALF},
        {"an integer rounds to nearest", eep_fpu_from_int(m, INT32_MAX, 0), 0x4F000000},
        {"a fixed-point number is scaled", eep_fpu_from_int(m, -24, 4), 0xBFC00000},
    };
    expect_rows(rows, EEP_COUNT(rows));
}

static void flags_outlast_an_operation_as_they_should(void **state)
{
    (void)state;
    const eep_fpu_model m = EEP_FPU_CONSOLE;
    const eep_fpu_accumulator one = {ONE, false};
    const eep_fpu_accumulator marked = eep_fpu_accumulate(eep_fpu_mul(m, HUGE_WORD, HUGE_WORD));
    const eep_fpu_accumulator unmarked = eep_fpu_accumulate(eep_fpu_mul(m, EEP_FPU_MAX, ONE));
    const eep_fpu_result tiny_product = eep_fpu_msub(m, one, SMALLEST | EEP_FPU_SIGN, HALF);
    const rule_row rows[] = {
        {"an overflowed accumulator stays", eep_fpu_msub(m, marked, HUGE_WORD, ONE).bits, EEP_FPU_MAX},
        {"the same word unmarked is a number", eep_fpu_msub(m, unmarked, HUGE_WORD, ONE).bits, 0x7FBFFFFF},
        {"ctc1 writes flags only", eep_fcr31_written(UINT32_MAX), 0x0183C079},
        {"an add clears O and U only", eep_fcr31_after_arithmetic(0x0183C079, 0), 0x01830079},
        {"a division clears I and D only", eep_fcr31_after_divide(0x0183C079, 0), 0x0180C079},
        {"a product's underflow is only sticky", eep_fcr31_after_arithmetic(0, tiny_product.events), 0x8},
        {"x is the top bit of a MAC group", eep_vu_mac_lane((eep_fpu_result){EEP_FPU_SIGN, 0}, 0), 0x0088},
        {"w is the bottom bit", eep_vu_mac_lane((eep_fpu_result){EEP_FPU_MAX, EEP_FPU_OVERFLOW}, 3), 0x1000},
        {"status sums up MAC", eep_vu_status_after_arithmetic(0, 0x2010, 0), 0x28A},
        {"status keeps I, D and sticky flags", eep_vu_status_after_arithmetic(0xFFF, 0, 0), 0xFF0},
        {"a product sets sticky Z, S and U", eep_vu_status_after_arithmetic(0, 0, tiny_product.events),
         0x1C0},
        {"vdiv replaces I and D", eep_vu_status_after_divide(0x41F, EEP_FPU_DIVIDE_BY_ZERO), 0xC2F},
        {"vclip keeps the last four judgements",
         eep_vu_clip(0xFC0001, (const uint32_t[]){HALF, 0xC0000000, 0x40000000}, ONE), 0x000058},
    };
    expect_rows(rows, EEP_COUNT(rows));
}

static void models_are_named(void **state)
{
    (void)state;
    eep_fpu_model model = EEP_FPU_MANUAL;
    assert_true(eep_fpu_parse("Console", &model));
    assert_int_equal(model, EEP_FPU_CONSOLE);
    assert_false(eep_fpu_parse("ieee754", &model));
    assert_string_equal(eep_fpu_name(EEP_FPU_IEEE), "ieee");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ieee_model_is_ieee_754),
        cmocka_unit_test(flags_outlast_an_operation_as_they_should),
        cmocka_unit_test(models_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
