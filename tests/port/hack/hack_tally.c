#include "tests/port/hack/hack_tally.h"
#include "tests/support/testing.h"

#include <string.h>

void hack_tally_draw(void *tally, uint32_t bound, uint32_t state, const char *function)
{
    (void)state;
    hack_tally *t = tally;
    size_t i = 0;
    while (i < t->function_count && strcmp(t->functions[i].name, function) != 0) {
        i++;
    }
    if (i == t->function_count) {
        assert_true(i < EEP_COUNT(t->functions));
        t->functions[i].name = function;
        t->functions[i].first_bound = bound;
        t->function_count++;
    }
    t->functions[i].draws++;
    t->draws++;
}

void hack_tally_expect(const hack_tally *tally, const hack_drawer *want, size_t count)
{
    assert_int_equal(tally->function_count, count);
    for (size_t i = 0; i < count; i++) {
        assert_string_equal(tally->functions[i].name, want[i].name);
        assert_int_equal(tally->functions[i].first_bound, want[i].first_bound);
    }
}
