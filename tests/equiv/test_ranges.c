/* Ranges against plain arithmetic: statements that some numbers satisfy must never be called contradictory.
 */

#include "tests/support/testing.h"

#include "equiv/ranges.h"

enum {
    TERMS = 14
};

static uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 24;
}

static int64_t some_number(uint64_t *state)
{
    static const int64_t edges[] = {
        0, 0, 0, 8, 255, INT32_MAX, INT32_MIN, UINT32_MAX, INT64_MAX - 4, INT64_MIN + 4};
    return edges[next_random(state) % EEP_COUNT(edges)] + ((int64_t)(next_random(state) % 9) - 4);
}

static int64_t evaluate(eep_term_kind kind, int64_t a, int64_t b, int64_t number)
{
    switch (kind) {
    case EEP_TERM_ADD:
        return (int32_t)((uint32_t)a + (uint32_t)b);
    case EEP_TERM_SHIFT_LEFT:
        return (int32_t)((uint32_t)a << number);
    case EEP_TERM_SHIFT_RIGHT:
        return (int32_t)a >> number;
    case EEP_TERM_SHIFT_UNSIGNED:
        return (int32_t)((uint32_t)a >> number);
    case EEP_TERM_AND:
        return a & b;
    case EEP_TERM_OR:
        return a | b;
    case EEP_TERM_XOR:
        return a ^ b;
    case EEP_TERM_EQUAL:
        return a == b;
    case EEP_TERM_LESS:
        return a < b;
    default:
        return (uint64_t)a < (uint64_t)b;
    }
}

static void test_what_numbers_satisfy_is_never_a_contradiction(void **unused)
{
    (void)unused;
    static eep_terms t;
    uint64_t state = 1;
    for (unsigned trial = 0; trial < 100000; trial++) {
        int64_t values[TERMS];
        t.count = 0;
        t.is_impossible = false;
        while (t.count < TERMS) {
            eep_term_kind kind = t.count < 4 ? t.count % 2 : EEP_TERM_ADD + next_random(&state) % 10;
            unsigned a = t.count < 4 ? 0 : next_random(&state) % t.count;
            unsigned b = t.count < 4 ? 0 : next_random(&state) % t.count;
            int64_t number = t.count < 4 ? some_number(&state) : (int64_t)(next_random(&state) % 32);
            int64_t value = t.count < 4 ? number : evaluate(kind, values[a], values[b], number);
            unsigned term = eep_term_of(&t, kind, a, b, number);
            int64_t slack = next_random(&state) % 2 ? 0 : INT64_C(1) << next_random(&state) % 33;
            values[term] = value;
            if (next_random(&state) % 2) {
                eep_limit_term(&t, term, value < INT64_MIN + slack ? INT64_MIN : value - slack,
                               value > INT64_MAX - slack ? INT64_MAX : value + slack);
            }
        }
        assert_false(eep_terms_contradict(&t));
    }
}

static void test_two_bits_have_no_fifth_value(void **unused)
{
    (void)unused;
    static eep_terms t;
    unsigned n = eep_term_of(&t, EEP_TERM_UNKNOWN, 0, 0, 0);
    unsigned bits = eep_term_of(&t, EEP_TERM_AND, n, eep_term_of(&t, EEP_TERM_CONSTANT, 0, 0, 3), 0);
    for (int64_t value = 0; value < 4; value++) {
        assert_false(eep_terms_contradict(&t));
        unsigned constant = eep_term_of(&t, EEP_TERM_CONSTANT, 0, 0, value);
        eep_limit_term(&t, eep_term_of(&t, EEP_TERM_EQUAL, bits, constant, 0), 0, 0);
    }
    assert_true(eep_terms_contradict(&t));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_what_numbers_satisfy_is_never_a_contradiction),
        cmocka_unit_test(test_two_bits_have_no_fifth_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
