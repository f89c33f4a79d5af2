#include "reports/merge_rows.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

#include "base/memory.h"
#include "reports/coverage.h"
#include "reports/recorder.h"

static int64_t noted(const eep_transfer *t, const char *name)
{
    return json_integer_value(json_object_get(t->taken, name));
}

/* Writes down `total`, and returns how much of it is new. */
static int64_t take(const eep_transfer *t, const char *name, int64_t total)
{
    int64_t increase = total - noted(t, name);
    json_object_set_new(t->taken, name, json_integer(total));
    return increase;
}

/* The same for a column of a row, named by the first `keys` columns. */
static int64_t take_column(const eep_transfer *t, sqlite3_stmt *row, int keys, int column)
{
    eep_buffer name = {0};
    eep_buffer_puts(&name, sqlite3_column_name(row, column));
    for (int i = 0; i < keys; i++) {
        const char *key = eep_column_text(row, i);
        eep_buffer_puts(&name, "\n");
        eep_buffer_printable(&name, key, strlen(key));
    }
    int64_t increase = take(t, name.data, sqlite3_column_int64(row, column));
    eep_buffer_free(&name);
    return increase;
}

static double take_seconds(const eep_transfer *t, const char *name, double seconds)
{
    return (double)take(t, name, llround(seconds * 1e6)) / 1e6;
}

static void add_counts(const eep_transfer *t)
{
    const eep_run_counts *n = &t->run->counts;
    eep_run_counts increase = {
        .batches_done = take(t, "items_done", n->batches_done),
        .cases = take(t, "cases", n->cases),
        .matched = take(t, "matched", n->matched),
        .held = take(t, "held", n->held),
        .mismatched = take(t, "mismatched", n->mismatched),
        .errors = take(t, "errors", n->errors),
        .skipped = take(t, "skipped", n->skipped),
        .covered = take(t, "covered", n->covered),
        .warnings = take(t, "warnings", n->warnings),
        .instructions = take(t, "instructions", n->instructions),
        .native_instructions = take(t, "native_instructions", n->native_instructions),
        .seconds = take_seconds(t, "microseconds", n->seconds),
        .cpu_seconds = take_seconds(t, "cpu_microseconds", n->cpu_seconds),
        .interpreter_seconds = take_seconds(t, "interpreter_microseconds", n->interpreter_seconds),
    };
    eep_run_add_counts(t->to, t->merged, &increase);
}

typedef struct {
    int64_t left;
    uLong crc;
} checksum;

static bool add_to_checksum(eep_verdict verdict, const char *text, void *data)
{
    checksum *sum = data;
    Bytef letter = (Bytef)verdict;
    sum->crc = crc32_z(crc32(sum->crc, &letter, 1), (const Bytef *)text, strlen(text) + 1);
    return --sum->left > 0;
}

static int64_t checksum_of_first(const eep_transfer *t, int64_t cases)
{
    checksum sum = {.left = cases};
    eep_error unused;
    if (cases > 0) {
        eep_run_visit(t->from, t->run->id, add_to_checksum, &sum, &unused);
    }
    return (int64_t)sum.crc;
}

bool eep_transfer_continues(const eep_transfer *t)
{
    return checksum_of_first(t, noted(t, "cases")) == noted(t, "checksum");
}

/* Stores what a batch holds past its first *skip lines, and lowers *skip by those passed over. */
static void add_batch_tail(const eep_transfer *t, sqlite3_stmt *row, int64_t *skip)
{
    eep_buffer lines = {0}, tail = {0};
    eep_store_unpack(t->from, row, 0, &lines);
    const char *rest = eep_buffer_text(&lines);
    for (const char *end; *skip > 0 && (end = strchr(rest, '\n')); --*skip) {
        rest = end + 1;
    }
    eep_buffer_puts(&tail, rest);
    if (tail.size) {
        eep_store_pack(&tail, &lines);
        eep_store_do(t->to, "INSERT INTO batches (run, lines, size) VALUES (?, ?, ?)", "ibi", t->merged,
                     &lines, (int64_t)tail.size);
    }
    eep_buffer_free(&lines);
    eep_buffer_free(&tail);
}

static const sqlite3_value *value(sqlite3_stmt *row, int column)
{
    return sqlite3_column_value(row, column);
}

static void add_batches(const eep_transfer *t)
{
    int64_t skip = noted(t, "cases");
    sqlite3_stmt *row = eep_store_query(t->from, "SELECT lines, size FROM batches WHERE run = ? ORDER BY id",
                                        "i", t->run->id);
    while (eep_store_next(t->from, row)) {
        if (skip > 0) {
            add_batch_tail(t, row, &skip);
        } else {
            eep_store_do(t->to, "INSERT INTO batches (run, lines, size) VALUES (?, ?, ?)", "ivv", t->merged,
                         value(row, 0), value(row, 1));
        }
    }
    if (t->run->counts.batches_done < t->run->is.batches) {
        take(t, "checksum", checksum_of_first(t, t->run->counts.cases));
    }
}

static void copy_differences(const eep_transfer *t, int64_t source, int64_t copy)
{
    sqlite3_stmt *row =
        eep_store_query(t->from,
                        "SELECT position, field, first_index, original, port, differing,"
                        " original_length, port_length, summary FROM differences WHERE failure = ?",
                        "i", source);
    while (eep_store_next(t->from, row)) {
        eep_store_do(
            t->to,
            "INSERT INTO differences (failure, position, field, first_index, original, port, differing,"
            " original_length, port_length, summary) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            "ivvvvvvvvv", copy, value(row, 0), value(row, 1), value(row, 2), value(row, 3), value(row, 4),
            value(row, 5), value(row, 6), value(row, 7), value(row, 8));
    }
}

static void copy_sample(const eep_transfer *t, int64_t source, int64_t copy, int64_t group)
{
    sqlite3_stmt *row = eep_store_query(
        t->from, "SELECT picture, original, original_size, port, port_size FROM samples WHERE failure = ?",
        "i", source);
    while (eep_store_next(t->from, row)) {
        eep_store_do(
            t->to,
            "INSERT INTO samples (failure, picture, original, original_size, port, port_size)"
            " SELECT ?, ?, ?, ?, ?, ?"
            " WHERE (SELECT count(*) FROM failures JOIN samples ON failure = id WHERE group_id = ?) < ?",
            "ivvvvvii", copy, value(row, 0), value(row, 1), value(row, 2), value(row, 3), value(row, 4),
            group, (int64_t)EEP_KEPT_SAMPLES);
    }
}

/* `seen` of the source group's cases were merged before, with whatever details there was room for. */
static void add_failures(const eep_transfer *t, int64_t source, int64_t group, int64_t seen)
{
    int64_t kept = eep_store_do(t->to, "SELECT count(*) FROM failures WHERE group_id = ?", "i", group);
    sqlite3_stmt *row = eep_store_query(t->from,
                                        "SELECT id, case_text, params, message, port_errors FROM failures"
                                        " WHERE group_id = ? ORDER BY id LIMIT ? OFFSET ?",
                                        "iii", source, EEP_MAX(EEP_KEPT_FAILURES - kept, 0), seen);
    while (eep_store_next(t->from, row)) {
        int64_t copy =
            eep_store_do(t->to,
                         "INSERT INTO failures (group_id, case_text, params, message, port_errors)"
                         " VALUES (?, ?, ?, ?, ?) RETURNING id",
                         "ivvvv", group, value(row, 1), value(row, 2), value(row, 3), value(row, 4));
        copy_differences(t, sqlite3_column_int64(row, 0), copy);
        copy_sample(t, sqlite3_column_int64(row, 0), copy, group);
    }
}

/* The group 0 stands for all the run's cases. */
static void add_inputs(const eep_transfer *t, int64_t source, int64_t group)
{
    sqlite3_stmt *row = eep_store_query(t->from,
                                        "SELECT g.verdict, g.cause, i.kind, key, value, i.cases AS input"
                                        " FROM inputs i LEFT JOIN groups g ON g.id = group_id"
                                        " WHERE i.run = ? AND group_id = ?",
                                        "ii", t->run->id, source);
    while (eep_store_next(t->from, row)) {
        eep_store_do(t->to,
                     "INSERT INTO inputs (run, group_id, kind, key, value, cases) VALUES (?, ?, ?, ?, ?, ?)"
                     " ON CONFLICT DO UPDATE SET cases = cases + excluded.cases",
                     "iivvvi", t->merged, group, value(row, 2), value(row, 3), value(row, 4),
                     take_column(t, row, 5, 5));
    }
}

static void add_groups(const eep_transfer *t)
{
    sqlite3_stmt *row = eep_store_query(t->from,
                                        "SELECT verdict, kind, cause, cases, simplest, simplest_cost,"
                                        " simplest_summary, id FROM groups WHERE run = ? ORDER BY id",
                                        "i", t->run->id);
    while (eep_store_next(t->from, row)) {
        int64_t increase = take_column(t, row, 3, 3);
        int64_t group = eep_store_do(
            t->to,
            "INSERT INTO groups (run, verdict, kind, cause, cases, simplest, simplest_cost, simplest_summary)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET cases = cases + excluded.cases "
            "RETURNING id",
            "ivvvivvv", t->merged, value(row, 0), value(row, 1), value(row, 2), increase, value(row, 4),
            value(row, 5), value(row, 6));
        eep_store_do(t->to,
                     "UPDATE groups SET simplest = ?1, simplest_cost = ?2, simplest_summary = ?3"
                     " WHERE id = ?4 AND (?2, ?1) < (simplest_cost, simplest)",
                     "vvvi", value(row, 4), value(row, 5), value(row, 6), group);
        add_failures(t, sqlite3_column_int64(row, 7), group, sqlite3_column_int64(row, 3) - increase);
        add_inputs(t, sqlite3_column_int64(row, 7), group);
    }
    row = eep_store_query(t->from, "SELECT case_text, title FROM titles WHERE run = ?", "i", t->run->id);
    while (eep_store_next(t->from, row)) {
        eep_store_do(t->to, "INSERT OR IGNORE INTO titles VALUES (?, ?, ?)", "ivv", t->merged, value(row, 0),
                     value(row, 1));
    }
}

static void add_rates(const eep_transfer *t)
{
    sqlite3_stmt *row = eep_store_query(
        t->from, "SELECT kind, name, trials, hits, expected, variance FROM rates WHERE run = ?", "i",
        t->run->id);
    while (eep_store_next(t->from, row)) {
        eep_store_do(t->to,
                     "INSERT INTO rates (run, kind, name, trials, hits, expected, variance)"
                     " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET trials = trials + ?4,"
                     " hits = hits + ?5, expected = expected + ?6, variance = variance + ?7",
                     "ivviiii", t->merged, value(row, 0), value(row, 1), take_column(t, row, 2, 2),
                     take_column(t, row, 2, 3), take_column(t, row, 2, 4), take_column(t, row, 2, 5));
    }
}

static void add_function(const eep_covered_function *function, void *data)
{
    const eep_transfer *t = data;
    if (!eep_coverage_update(t->to, t->merged, function->address, function->flags, function->length,
                             function->listing->size)) {
        eep_coverage_insert(t->to, t->merged, function);
    }
}

void eep_transfer_coverage(const eep_transfer *t)
{
    eep_transfer copy = *t;
    eep_coverage_visit(t->from, t->run->id, add_function, &copy);
}

void eep_transfer_rows(const eep_transfer *t)
{
    add_batches(t); /* first, while "cases" is still the count of those merged before */
    add_counts(t);
    add_groups(t);
    add_inputs(t, 0, 0);
    add_rates(t);
    eep_transfer_coverage(t);
}
