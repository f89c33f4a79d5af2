/* Results of equiv on their way into the database and out of its cache. */
#include "tests/support/testing.h"

#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "reports/equiv_run.h"
#include "reports/run.h"

static char path[] = EEP_BUILD_DIR "/equiv_store.XXXXXX";
static eep_error err;

static int open_store(void **state)
{
    memset(strrchr(path, '.') + 1, 'X', 6);
    close(mkstemp(path));
    *state = eep_store_open(path, true, &err);
    return !*state;
}

static int remove_store(void **state)
{
    eep_store_close(*state);
    return unlink(path);
}

static int64_t add_run(eep_store *store, const eep_equiv_row *rows, size_t count)
{
    int64_t run = eep_equiv_run_begin(store, &(eep_equiv_identity){.original = "game.elf"}, &err);
    assert_true(run && eep_equiv_run_add(store, run, rows, count, &err));
    return run;
}

static void the_cache_gives_back_every_byte(void **state)
{
    const char *const replay[] = {"equiv", "", "a b\n\xff.o", NULL};
    eep_equiv_row put = {EEP_ROW_FUNCTION,
                         EEP_ROW_DIFFERS,
                         "it's.o",
                         "A<B&>::f\xfe'); --",
                         "why",
                         "one\ntwo\n",
                         5000000000,
                         {1, 3},
                         {2, 4},
                         "a0=1",
                         replay,
                         1.5,
                         "key",
                         false};
    add_run(*state, &put, 1);
    eep_equiv_row *got = eep_equiv_lookup(*state, "key");
    assert_non_null(got);
    const char *const texts[][2] = {
        {got->unit, put.unit},       {got->name, put.name},       {got->reason, put.reason},
        {got->details, put.details}, {got->input, put.input},     {got->key, put.key},
        {got->replay[0], replay[0]}, {got->replay[1], replay[1]}, {got->replay[2], replay[2]},
    };
    for (size_t i = 0; i < EEP_COUNT(texts); i++) {
        assert_string_equal(texts[i][0], texts[i][1]);
    }
    assert_null(got->replay[3]);
    assert_int_equal(got->verdict, EEP_ROW_DIFFERS);
    assert_int_equal(got->runs, put.runs);
    assert_memory_equal(got->reached, put.reached, sizeof put.reached);
    assert_memory_equal(got->directions, put.directions, sizeof put.directions);
    assert_true(got->cached && got->seconds == 0);
    free(got);
}

static void a_key_finds_its_latest_result_and_no_other(void **state)
{
    add_run(*state,
            (eep_equiv_row[]){{.name = "f", .verdict = EEP_ROW_AGREES, .key = "old"},
                              {.name = "g", .verdict = EEP_ROW_AGREES, .key = "both"},
                              {.name = "h", .key = ""}},
            3);
    add_run(*state, &(eep_equiv_row){.name = "g", .verdict = EEP_ROW_DIFFERS, .key = "both"}, 1);
    eep_equiv_row *old = eep_equiv_lookup(*state, "old"), *both = eep_equiv_lookup(*state, "both");
    assert_true(old && old->verdict == EEP_ROW_AGREES && !old->replay);
    assert_true(both && both->verdict == EEP_ROW_DIFFERS);
    assert_null(eep_equiv_lookup(*state, ""));
    assert_null(eep_equiv_lookup(*state, "ol"));
    free(old);
    free(both);
}

static void results_that_differ_in_anything_are_kept_apart(void **state)
{
    const eep_equiv_row rows[] = {
        {0},
        {.kind = EEP_ROW_ASSEMBLY},
        {.unit = "x"},
        {.name = "x"},
        {.verdict = EEP_ROW_AGREES},
        {.reason = "x"},
        {.details = "x"},
        {.runs = 1},
        {.reached = {1, 0}},
        {.reached = {0, 1}},
        {.directions = {1, 0}},
        {.directions = {0, 1}},
        {.input = "x"},
        {.replay = (const char *[]){"x", NULL}},
    };
    add_run(*state, rows, EEP_COUNT(rows));
    add_run(*state, rows, EEP_COUNT(rows));
    assert_int_equal(eep_store_do(*state, "SELECT count(*) FROM equiv_results", ""), EEP_COUNT(rows));
}

static int status_of(eep_store *store, int64_t id)
{
    eep_equiv_run run;
    assert_true(eep_equiv_run_load(store, id, &run, &err));
    int status = eep_equiv_run_status(&run);
    eep_equiv_run_free(&run);
    return status;
}

static void a_run_passes_only_once_it_is_finished(void **state)
{
    int64_t run = add_run(*state, &(eep_equiv_row){.name = "f"}, 1);
    assert_int_equal(status_of(*state, run), 2);
    assert_true(eep_equiv_run_finish(*state, run, 1, true, &err));
    assert_int_equal(status_of(*state, run), 2);
    assert_true(eep_equiv_run_finish(*state, run, 1, false, &err));
    assert_int_equal(status_of(*state, run), 0);
}

static void a_lookup_does_not_get_in_another_writers_way(void **state)
{
    eep_equiv_row row = {.name = "f", .key = "key"};
    add_run(*state, &row, 1);
    free(eep_equiv_lookup(*state, "key"));
    eep_store *other = eep_store_open(path, true, &err);
    assert_int_equal(add_run(other, &row, 1), 2);
    eep_store_close(other);
    assert_int_equal(add_run(*state, &row, 1), 3);
}

static void a_database_of_format_1_takes_a_run(void **state)
{
    remove_store(state);
    sqlite3 *db = NULL;
    eep_buffer sql = {0};
    assert_true(eep_file_read(EEP_SOURCE_DIR "/tests/reports/format1.sql", 1 << 20, &sql, &err));
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql.data, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
    eep_buffer_free(&sql);

    *state = eep_store_open(path, true, &err);
    assert_int_equal(add_run(*state, &(eep_equiv_row){.name = "f", .verdict = EEP_ROW_DIFFERS}, 1), 6);
    eep_store_close(*state);

    *state = eep_store_open(path, false, &err);
    assert_int_equal(status_of(*state, 6), 1);
    eep_run latest_check;
    assert_true(eep_run_load(*state, 0, &latest_check, &err));
    assert_int_equal(latest_check.id, 5);
    assert_int_equal(latest_check.counts.cases, 12);
    eep_run_free(&latest_check);
}

/* Returns the size of the database after a run of 4,000 functions, whose keys begin with `build`. */
static int64_t size_after_a_night(eep_store *store, int build)
{
    enum {
        FUNCTIONS = 4000
    };
    static eep_equiv_row rows[FUNCTIONS];
    static char names[FUNCTIONS][40], keys[FUNCTIONS][65];
    for (int i = 0; i < FUNCTIONS; i++) {
        snprintf(names[i], sizeof names[i], "Player::update_%d(int, float)", i);
        snprintf(keys[i], sizeof keys[i], "%032d%032d", build, i);
        rows[i] = (eep_equiv_row){.unit = "build/src/player.o",
                                  .name = names[i],
                                  .verdict = EEP_ROW_AGREES,
                                  .runs = 900,
                                  .seconds = 0.3,
                                  .key = keys[i]};
    }
    add_run(store, rows, FUNCTIONS);
    return eep_store_do(store, "PRAGMA page_count", "") * eep_store_do(store, "PRAGMA page_size", "");
}

static void a_nightly_run_adds_little(void **state)
{
    int64_t first = size_after_a_night(*state, 1);
    int64_t same = size_after_a_night(*state, 1);
    int64_t rebuilt = size_after_a_night(*state, 2);
    print_message("bytes: first %ld, same keys +%ld, new keys +%ld\n", (long)first, (long)(same - first),
                  (long)(rebuilt - same));
    assert_true(same - first < 100000);
    assert_true(rebuilt - same < 250000);
}

#define with_store(test) cmocka_unit_test_setup_teardown(test, open_store, remove_store)

int main(void)
{
    const struct CMUnitTest tests[] = {
        with_store(the_cache_gives_back_every_byte),
        with_store(a_key_finds_its_latest_result_and_no_other),
        with_store(results_that_differ_in_anything_are_kept_apart),
        with_store(a_run_passes_only_once_it_is_finished),
        with_store(a_lookup_does_not_get_in_another_writers_way),
        with_store(a_database_of_format_1_takes_a_run),
        with_store(a_nightly_run_adds_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
