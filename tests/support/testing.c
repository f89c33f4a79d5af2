#include "tests/support/testing.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool skipped;

void skip_test(const char *file, int line)
{
    skipped = true;
    _skip(file, line);
}

static bool is_chosen(const char *name)
{
    const char *only = getenv("EEP_TEST_ONLY"), *except = getenv("EEP_TEST_EXCEPT");
    if (only) {
        return strcmp(only, name) == 0;
    }
    char listed[256];
    snprintf(listed, sizeof listed, ",%s,", name);
    return !except || !strstr(except, listed);
}

int run_chosen_tests(const struct CMUnitTest *tests, size_t count, CMFixtureFunction set_up,
                     CMFixtureFunction tear_down)
{
    struct CMUnitTest *chosen = calloc(count, sizeof *chosen);
    size_t kept = 0;
    for (size_t i = 0; chosen && i < count; i++) {
        if (is_chosen(tests[i].name)) {
            chosen[kept++] = tests[i];
        }
    }
    bool failed = kept == 0 || _cmocka_run_group_tests("tests", chosen, kept, set_up, tear_down) != 0;
    free(chosen);
    if (failed) {
        return EXIT_FAILURE;
    }
    return skipped ? EEP_TEST_SKIPPED : EXIT_SUCCESS;
}
