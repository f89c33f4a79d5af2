/* CMocka with the headers that it expects first. EEP_SOURCE_DIR and EEP_BUILD_DIR come from the build. */
#ifndef EEP_TESTS_TESTING_H
#define EEP_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>
#include <stdint.h>

#include <cmocka.h>

/* Captured data is not part of the project. A test that needs it skips where it is absent. */
#define EEP_SHARED_DIR EEP_SOURCE_DIR "/../shared"

/* The exit status with which a whole test program tells ctest that it was skipped. */
#define EEP_TEST_SKIPPED 77

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        if (!strstr(text, part)) {                                                                           \
            fail_msg("\"%s\" lacks \"%s\"", text, part);                                                     \
        }                                                                                                    \
    } while (0)

#endif
