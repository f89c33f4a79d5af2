/* eep_check and eep_command, on a target that the caller holds. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include <eeparity/check.h>

#include "tests/support/testing.h"

static void port(const void *game, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                 eep_snapshot *out)
{
    (void)game;
    (void)fpu;
    (void)trace;
    eep_snapshot_add_int(out, "n", eep_case_int(params, "n"));
    eep_field_add_text(eep_snapshot_field(out, "word", EEP_TEXT), "w");
}

/* It reads the fields by position, so it also tests their enumeration. */
static bool is_small(const void *game, const eep_case *params, const eep_snapshot *snapshot, eep_error *why)
{
    (void)game;
    (void)params;
    (void)why;
    const eep_field *word = eep_snapshot_at(snapshot, 1);
    return eep_snapshot_count(snapshot) == 2 && !eep_snapshot_at(snapshot, 2) &&
           strcmp(eep_field_name(word), "word") == 0 && eep_field_type(word) == EEP_TEXT &&
           eep_field_int(eep_snapshot_at(snapshot, 0), 0) < 30;
}

static const eep_kind kinds[] = {
    {.name = "count",
     .keys = (const eep_key[]){{.name = "n", .max = 40, .flags = EEP_KEY_STEP(10)}, {0}},
     .fields = (const eep_field_def[]){{0}},
     .port = port,
     .invariants = (const eep_invariant[]){{.name = "small", .holds = is_small}, {0}}},
    {0},
};
static const eep_target target = {.version = EEP_TARGET_VERSION, .name = "counting", .kinds = kinds};
static const eep_supplied_target supplied = {.target = &target};

static void a_check_gives_its_verdict_and_leaves_signals_alone(void **state)
{
    (void)state;
    eep_check_result result;
    eep_error err;
    const char *database = EEP_BUILD_DIR "/tests/library.db";
    remove(database);
    assert_true(eep_check(&supplied, (const char *[]){"--all", "--db", database, NULL}, &result, &err));
    assert_int_equal(result.status, 1);
    assert_non_null(strstr(result.json, "\"mismatched\":2,"));
    assert_non_null(strstr(result.json, "\"held\":3,"));
    assert_non_null(strstr(result.text, "mismatch: count n=30"));
    eep_check_result_free(&result);
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    assert_false(sigismember(&mask, SIGINT));
}

static void a_check_that_cannot_start_says_why(void **state)
{
    (void)state;
    eep_check_result result;
    eep_error err;
    assert_false(eep_check(&supplied, (const char *[]){"count n=5", NULL}, &result, &err));
    assert_non_null(strstr(err.message, "steps of 10"));
    assert_false(eep_check(&supplied, (const char *[]){"--target", "psz", NULL}, &result, &err));
    assert_non_null(strstr(err.message, "--target psz"));
    assert_false(eep_check(&(eep_supplied_target){0}, (const char *[]){NULL}, &result, &err));
    assert_non_null(strstr(err.message, "malformed target"));
}

static void a_command_gives_its_status(void **state)
{
    (void)state;
    assert_int_equal(eep_command(&supplied, (const char *[]){"dump", "--side", "port", "count n=10", NULL}),
                     0);
    assert_int_equal(eep_command(NULL, (const char *[]){"no-such-command", NULL}), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_check_gives_its_verdict_and_leaves_signals_alone),
        cmocka_unit_test(a_check_that_cannot_start_says_why),
        cmocka_unit_test(a_command_gives_its_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
