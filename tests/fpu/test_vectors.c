/* The library against console captures, a public soft-float's results, and published totals. */
#include "fpu/flags.h"
#include "tests/support/testing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char name[16];
    uint32_t acc, a, b;
    char columns[2][16]; /* manual and console, or result and flags */
} vector_row;

static uint32_t hex(const char *text)
{
    return (uint32_t)strtoul(text, NULL, 16);
}

static bool read_row(FILE *file, vector_row *row)
{
    char line[256], acc[16], a[16], b[16];
    if (!fgets(line, sizeof line, file)) {
        return false;
    }
    assert_int_equal(
        sscanf(line, "%15s %15s %15s %15s %15s %15s", row->name, acc, a, b, row->columns[0], row->columns[1]),
        6);
    row->acc = hex(acc);
    row->a = hex(a);
    row->b = hex(b);
    return true;
}

static bool is_one_of(const char *name, const char *spaced_names)
{
    char word[24];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(spaced_names, word) != NULL;
}

/* Through the public functions. A VU0 lane has the FPU's values, and so have the accumulator forms. */
static uint32_t value_of(const vector_row *row, eep_fpu_model model)
{
    static const struct {
        const char *names;
        eep_f32 (*function)(eep_fpu_model, eep_f32, eep_f32);
    } arithmetic[] = {
        {" add adda vadd ", eep_f32_add}, {" sub suba vsub ", eep_f32_sub},  {" mul mula vmul ", eep_f32_mul},
        {" div vdiv ", eep_f32_div},      {" rsqrt vrsqrt ", eep_f32_rsqrt},
    };
    eep_f32 acc = {row->acc}, a = {row->a}, b = {row->b};
    for (size_t i = 0; i < EEP_COUNT(arithmetic); i++) {
        if (is_one_of(row->name, arithmetic[i].names)) {
            return arithmetic[i].function(model, a, b).bits;
        }
    }
    const struct {
        const char *names;
        uint32_t value;
    } others[] = {
        {" sqrt vsqrt ", eep_f32_sqrt(model, a).bits},
        {" madd madda vmadd ", eep_f32_madd(model, acc, a, b).bits},
        {" msub msuba vmsub ", eep_f32_msub(model, acc, a, b).bits},
        {" max vmax ", eep_f32_max(a, b).bits},
        {" min vmin ", eep_f32_min(a, b).bits},
        {" abs ", eep_f32_abs(a).bits},
        {" neg ", eep_f32_neg(a).bits},
        {" mov ", eep_f32_from_float(eep_f32_to_float(a)).bits},
        {" c.f ", false},
        {" c.eq ", eep_f32_eq(model, a, b)},
        {" c.lt ", eep_f32_lt(model, a, b)},
        {" c.le ", eep_f32_le(model, a, b)},
        {" cvt.s.w ", eep_f32_from_int(model, (int32_t)a.bits).bits},
        {" cvt.w.s ", (uint32_t)eep_f32_to_int(a)},
        {" vclip ", eep_vu_clip(0, (const uint32_t[3]){a.bits}, b.bits)},
    };
    for (size_t i = 0; i < EEP_COUNT(others); i++) {
        if (is_one_of(row->name, others[i].names)) {
            return others[i].value;
        }
    }
    fail_msg("no operation is called %s", row->name);
    return 0;
}

/* What the hardware file's flags column holds: FCR31, or for VU0 the status register or MAC. */
static uint32_t flags_of(const vector_row *row)
{
    const eep_fpu_model model = EEP_FPU_CONSOLE;
    const eep_fpu_accumulator acc = {.bits = row->acc};
    const struct {
        const char *names;
        bool divides;
        eep_fpu_result result;
    } operations[] = {
        {" add adda vadd ", false, eep_fpu_add(model, row->a, row->b)},
        {" sub suba vsub ", false, eep_fpu_sub(model, row->a, row->b)},
        {" mul mula vmul ", false, eep_fpu_mul(model, row->a, row->b)},
        {" madd madda vmadd ", false, eep_fpu_madd(model, acc, row->a, row->b)},
        {" msub msuba vmsub ", false, eep_fpu_msub(model, acc, row->a, row->b)},
        {" max min ", false, {0, 0}},
        {" div vdiv ", true, eep_fpu_div(model, row->a, row->b)},
        {" sqrt vsqrt ", true, eep_fpu_sqrt(model, row->a)},
        {" rsqrt vrsqrt ", true, eep_fpu_rsqrt(model, row->a, row->b)},
    };
    for (size_t i = 0; i < EEP_COUNT(operations); i++) {
        if (!is_one_of(row->name, operations[i].names)) {
            continue;
        }
        eep_fpu_result result = operations[i].result;
        if (row->name[0] != 'v') {
            return operations[i].divides ? eep_fcr31_after_divide(0, result.events)
                                         : eep_fcr31_after_arithmetic(0, result.events);
        }
        return operations[i].divides ? eep_vu_status_after_divide(0, result.events)
                                     : eep_vu_mac_lane(result, 0) | eep_vu_mac_lane(result, 1) |
                                           eep_vu_mac_lane(result, 2) | eep_vu_mac_lane(result, 3);
    }
    fail_msg("no flags are known for %s", row->name);
    return 0;
}

static void expect(const vector_row *row, const char *what, uint32_t got, const char *want)
{
    if (got != hex(want)) {
        fail_msg("%s %08" PRIx32 " %08" PRIx32 " %08" PRIx32 ": %s is %08" PRIx32 ", want %s", row->name,
                 row->acc, row->a, row->b, what, got, want);
    }
}

static void computed_vectors_hold_in_both_models(void **state)
{
    (void)state;
    FILE *file = fopen(EEP_SOURCE_DIR "/tests/vectors/float-console.tsv", "r");
    assert_non_null(file);
    vector_row row;
    int rows = 0;
    for (assert_true(read_row(file, &row)); read_row(file, &row); rows++) {
        expect(&row, "manual", value_of(&row, EEP_FPU_MANUAL), row.columns[0]);
        expect(&row, "console", value_of(&row, EEP_FPU_CONSOLE), row.columns[1]);
    }
    fclose(file);
    assert_int_equal(rows, 6000);
}

static void console_model_gives_every_capture(void **state)
{
    (void)state;
    FILE *file = fopen(EEP_SHARED_DIR "/vectors/float-hardware.tsv", "r");
    if (!file) {
        skip();
        return;
    }
    vector_row row;
    int rows = 0, missed_by_manual = 0;
    for (assert_true(read_row(file, &row)); read_row(file, &row); rows++) {
        if (row.columns[0][0] != '-') {
            expect(&row, "the result", value_of(&row, EEP_FPU_CONSOLE), row.columns[0]);
            missed_by_manual += value_of(&row, EEP_FPU_MANUAL) != hex(row.columns[0]);
        }
        if (row.columns[1][0] != '-') {
            expect(&row, "the flag register", flags_of(&row), row.columns[1]);
        }
    }
    fclose(file);
    assert_int_equal(rows, 1555);
    assert_int_equal(missed_by_manual, 248);
}

/* The totals of exhaustive sweeps on a console, published with ARMSX2's tests. */
static void roots_above_truncation_total_as_on_a_console(void **state)
{
    (void)state;
    uint32_t above = 0, otherwise = 0;
    for (uint32_t a = 0x3F800000; a < 0x40800000; a++) {
        uint32_t step = eep_fpu_sqrt(EEP_FPU_CONSOLE, a).bits - eep_fpu_sqrt(EEP_FPU_MANUAL, a).bits;
        above += step == 1;
        otherwise += step > 1;
    }
    assert_int_equal(above, 3994228);
    assert_int_equal(otherwise, 0);
}

static void low_products_of_one_total_as_on_a_console(void **state)
{
    (void)state;
    const uint32_t one = 0x3F800000;
    uint32_t low = 0, otherwise = 0;
    for (uint32_t x = one; x < 0x40000000; x++) {
        uint32_t step = x - eep_fpu_mul(EEP_FPU_CONSOLE, one, x).bits;
        low += step == 1;
        otherwise += step > 1 || eep_fpu_mul(EEP_FPU_CONSOLE, x, one).bits != x;
    }
    assert_int_equal(low, 8257536);
    assert_int_equal(otherwise, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(computed_vectors_hold_in_both_models),
        alone(console_model_gives_every_capture),
        cmocka_unit_test(roots_above_truncation_total_as_on_a_console),
        cmocka_unit_test(low_products_of_one_total_as_on_a_console),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
