/* The search, on small functions written here, which report their own comparisons. */
#include "tests/support/testing.h"

#include <eeparity/fpu.h>

#include "explore/search.h"

enum {
    RUNS = 600
};

static const eep_variable WORD = {.size = 4};

static eep_search *search_of(uint64_t seed, eep_variable first, eep_variable second)
{
    eep_search *s = eep_search_create(seed);
    second.cell = 1;
    eep_search_add_variable(s, first);
    eep_search_add_variable(s, second);
    return s;
}

static bool equal(eep_search *s, uint32_t site, eep_comparison_kind kind, uint64_t a, uint64_t b)
{
    eep_search_compare(s, &(eep_comparison){.site = site, .kind = kind, .operands = {a, b}});
    eep_search_branch(s, site + 1, a == b);
    return a == b;
}

static int32_t word(eep_search *s, unsigned variable)
{
    return (int32_t)eep_search_value(s, variable);
}

/* Runs a search in which the second comparison lies behind the first. Returns how often both were equal. */
static unsigned pass_two_locks(uint64_t seed, int32_t inputs[RUNS][2])
{
    eep_search *s = search_of(seed, WORD, WORD);
    unsigned passed = 0;
    for (unsigned run = 0; run < RUNS; run++) {
        eep_search_next(s);
        int64_t a = inputs[run][0] = word(s, 1);
        int64_t b = inputs[run][1] = word(s, 2);
        passed += equal(s, 10, EEP_COMPARE_INTEGERS, a, 0x5EED1234) &&
                  equal(s, 20, EEP_COMPARE_INTEGERS, 3 * b + 7, -3 * 123456789 + 7);
        eep_search_done(s, true);
    }
    eep_search_destroy(s);
    return passed;
}

static void the_seed_decides_the_inputs(void **state)
{
    (void)state;
    int32_t first[RUNS][2], second[RUNS][2];
    pass_two_locks(1, first);
    pass_two_locks(1, second);
    assert_memory_equal(first, second, sizeof first);
    pass_two_locks(2, second);
    assert_memory_not_equal(first, second, sizeof first);
}

static void it_finds_32_bit_constants(void **state)
{
    (void)state;
    int32_t inputs[RUNS][2];
    for (uint64_t seed = 0; seed < 10; seed++) {
        assert_true(pass_two_locks(seed, inputs));
    }
}

static void it_finds_a_float_boundary_and_both_neighbours(void **state)
{
    (void)state;
    const eep_variable number = {.size = 4, .type = EEP_VARIABLE_FLOAT};
    const uint32_t limit = eep_f32_from_float(1234.567F).bits;
    for (uint64_t seed = 0; seed < 10; seed++) {
        eep_search *s = search_of(seed, number, number);
        unsigned met = 0;
        for (unsigned run = 0; run < RUNS; run++) {
            eep_search_next(s);
            uint32_t x = (uint32_t)word(s, 1);
            equal(s, 10, EEP_COMPARE_FLOATS, x, limit);
            met |= (x == limit - 1) | (x == limit) << 1 | (x == limit + 1) << 2;
            eep_search_done(s, true);
        }
        assert_int_equal(met, 7);
        eep_search_destroy(s);
    }
}

static void a_comparison_does_not_draw_a_value_out_of_bounds(void **state)
{
    (void)state;
    eep_search *s = search_of(
        3, (eep_variable){.size = 4, .bounded = true, .least = -50, .most = 7000},
        (eep_variable){.size = 4, .type = EEP_VARIABLE_FLOAT, .bounded = true, .min = 0.5, .max = 8});
    unsigned ends = 0;
    for (unsigned run = 0; run < RUNS; run++) {
        eep_search_next(s);
        int64_t n = word(s, 1);
        eep_f32 x = {(uint32_t)word(s, 2)};
        assert_true(n >= -50 && n <= 7000);
        assert_true(eep_f32_to_float(x) >= 0.5 && eep_f32_to_float(x) <= 8);
        ends |= (n == -50) | (n == 7000) << 1;
        equal(s, 10, EEP_COMPARE_INTEGERS, n, 7001);
        equal(s, 20, EEP_COMPARE_FLOATS, x.bits, eep_f32_from_float(9).bits);
        eep_search_done(s, true);
    }
    assert_int_equal(ends, 3);
    eep_search_destroy(s);
}

static bool first_is_large(void *search)
{
    eep_search_restart(search);
    word(search, 2);
    return word(search, 1) > 1000;
}

static void shrinking_ends_at_the_plainest_input(void **state)
{
    (void)state;
    eep_search *s = search_of(0, WORD, WORD);
    eep_search_next(s);
    eep_search_set(s, 1, 987654321);
    eep_search_set(s, 2, 55555);
    eep_search_shrink(s, first_is_large, s);
    assert_int_equal(word(s, 1), 1001);
    assert_int_equal(word(s, 2), 0);
    eep_search_destroy(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_seed_decides_the_inputs),
        cmocka_unit_test(it_finds_32_bit_constants),
        cmocka_unit_test(it_finds_a_float_boundary_and_both_neighbours),
        cmocka_unit_test(a_comparison_does_not_draw_a_value_out_of_bounds),
        cmocka_unit_test(shrinking_ends_at_the_plainest_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
