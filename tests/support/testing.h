/* CMocka with the headers that it expects first. EEP_SOURCE_DIR and EEP_BUILD_DIR come from the build. */
#ifndef EEP_TESTS_TESTING_H
#define EEP_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* Captured data is not part of the project. A test that needs it skips where it is absent. */
#define EEP_SHARED_DIR EEP_SOURCE_DIR "/../shared"

/* The exit status with which a test program tells ctest that it left something unchecked. */
#define EEP_TEST_SKIPPED 77

/* In place of cmocka_unit_test, makes a test that ctest runs and lists by itself. */
#define alone(test) cmocka_unit_test(test)

/* CMocka's own versions of these two let a program pass although a test in it skipped. */
#undef skip
#undef cmocka_run_group_tests
#define skip() skip_test(__FILE__, __LINE__)
#define cmocka_run_group_tests(tests, set_up, tear_down)                                                     \
    run_chosen_tests(tests, sizeof(tests) / sizeof *(tests), set_up, tear_down)

void skip_test(const char *file, int line);

/* Runs the tests that ctest chose (see tests/CMakeLists.txt), and returns the program's exit status. */
int run_chosen_tests(const struct CMUnitTest *tests, size_t count, CMFixtureFunction set_up,
                     CMFixtureFunction tear_down);

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        if (!strstr(text, part)) {                                                                           \
            fail_msg("\"%s\" lacks \"%s\"", text, part);                                                     \
        }                                                                                                    \
    } while (0)

#endif
