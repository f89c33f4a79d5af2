/* Most of a project is the same from one night to the next. So a result is stored once, and a run adds only a
 * few bytes that point to it. */
#include "reports/equiv_store.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"

enum {
    DIGEST_SIZE = 16
};

#define RESULT_COLUMNS                                                                                       \
    "kind, unit, name, verdict, reason, details, runs, original_reached, original_directions,"               \
    " candidate_reached, candidate_directions, input, replay"

static const char *const kind_names[] = {
    [EEP_ROW_FUNCTION] = "function",
    [EEP_ROW_ASSEMBLY] = "assembly",
    [EEP_ROW_DATA] = "data",
    [EEP_ROW_UNIT] = "unit",
};

static const char *const verdict_names[] = {
    [EEP_ROW_IDENTICAL] = "identical",       [EEP_ROW_AGREES] = "agrees", [EEP_ROW_DIFFERS] = "differs",
    [EEP_ROW_INCONCLUSIVE] = "inconclusive", [EEP_ROW_ERROR] = "error",
};

const char *eep_row_kind_name(eep_row_kind kind)
{
    return kind_names[kind];
}

const char *eep_row_verdict_name(eep_row_verdict verdict)
{
    return verdict_names[verdict];
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

int64_t eep_equiv_run_begin(eep_store *store, const eep_equiv_identity *is, eep_error *err)
{
    eep_store_begin(store, true);
    int64_t id = eep_store_latest_run(store) + 1;
    eep_store_do(
        store,
        "INSERT INTO equiv_runs (id, started, version, original, original_hash, candidate, fpu, adjustments,"
        " allow_inconclusive) VALUES (?, strftime('%Y-%m-%dT%H:%M:%fZ'), ?, ?, ?, ?, ?, ?, ?)",
        "issssssi", id, or_empty(is->version), or_empty(is->original), or_empty(is->original_hash),
        or_empty(is->candidate), or_empty(is->fpu), or_empty(is->adjustments),
        (int64_t)is->allow_inconclusive);
    return eep_store_end(store, err) ? id : 0;
}

bool eep_equiv_run_finish(eep_store *store, int64_t run, double seconds, bool interrupted, eep_error *err)
{
    eep_store_begin(store, true);
    eep_store_do(store, "UPDATE equiv_runs SET complete = ?, seconds = ? WHERE id = ?", "idi",
                 (int64_t)!interrupted, seconds, run);
    return eep_store_end(store, err);
}

static eep_buffer digest_of(const char *bytes, size_t size)
{
    char hex[65];
    eep_hash(bytes, size, hex);
    eep_buffer digest = {0};
    for (size_t i = 0; i < DIGEST_SIZE; i++) {
        uint8_t byte = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
        eep_buffer_add(&digest, &byte, 1);
    }
    return digest;
}

static void add_with_nul(eep_buffer *out, const char *text)
{
    eep_buffer_add(out, or_empty(text), strlen(or_empty(text)) + 1);
}

static eep_buffer result_digest(const eep_equiv_row *row, const eep_buffer *replay)
{
    eep_buffer all = {0};
    eep_buffer_printf(&all, "%" PRIu64 " %u %u %u %u ", row->runs, row->reached[0], row->directions[0],
                      row->reached[1], row->directions[1]);
    const char *const texts[] = {kind_names[row->kind], row->unit,    row->name, verdict_names[row->verdict],
                                 row->reason,           row->details, row->input};
    for (size_t i = 0; i < EEP_COUNT(texts); i++) {
        add_with_nul(&all, texts[i]);
    }
    eep_buffer_add(&all, eep_buffer_text(replay), replay->size);
    eep_buffer digest = digest_of(all.data, all.size);
    eep_buffer_free(&all);
    return digest;
}

static int64_t find_or_add_result(eep_store *store, const eep_equiv_row *row)
{
    eep_buffer replay = {0};
    for (const char *const *word = row->replay; word && *word; word++) {
        add_with_nul(&replay, *word);
    }
    eep_buffer digest = result_digest(row, &replay);
    int64_t id = eep_store_do(store, "SELECT id FROM equiv_results WHERE digest = ?", "b", &digest);
    if (!id) {
        id = eep_store_do(store,
                          "INSERT INTO equiv_results (digest, " RESULT_COLUMNS ")"
                          " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                          "bssssssiiiiisb", &digest, kind_names[row->kind], or_empty(row->unit),
                          or_empty(row->name), verdict_names[row->verdict], or_empty(row->reason),
                          or_empty(row->details), (int64_t)row->runs, (int64_t)row->reached[0],
                          (int64_t)row->directions[0], (int64_t)row->reached[1], (int64_t)row->directions[1],
                          or_empty(row->input), &replay);
    }
    eep_buffer_free(&digest);
    eep_buffer_free(&replay);
    return id;
}

bool eep_equiv_run_add(eep_store *store, int64_t run, const eep_equiv_row *rows, size_t count, eep_error *err)
{
    eep_store_begin(store, true);
    int64_t position =
        eep_store_do(store, "SELECT max(position) + 1 FROM equiv_rows WHERE run = ?", "i", run);
    for (size_t i = 0; i < count; i++) {
        const eep_equiv_row *row = &rows[i];
        int64_t result = find_or_add_result(store, row);
        eep_store_do(
            store,
            "INSERT INTO equiv_rows (run, position, result, cached, milliseconds) VALUES (?, ?, ?, ?, ?)",
            "iiiii", run, position++, result, (int64_t)row->cached, (int64_t)llround(1000 * row->seconds));
        if (*or_empty(row->key)) {
            eep_buffer key = digest_of(row->key, strlen(row->key));
            eep_store_do(
                store,
                "INSERT INTO equiv_cache (key, result) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET result = ?2",
                "bi", &key, result);
            eep_buffer_free(&key);
        }
    }
    return eep_store_end(store, err);
}

static size_t index_of(eep_store *store, const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, names[i]) == 0) {
            return i;
        }
    }
    eep_store_fail(store, "a result of equiv is damaged: \"%s\" is no kind or verdict", name);
    return count - 1;
}

/* Returns the copy, and moves *space past it. */
static const char *copy_text(char **space, const char *text)
{
    char *copy = *space;
    *space = stpcpy(copy, text) + 1;
    return copy;
}

/* Makes one block of a row's RESULT_COLUMNS, `cached` and `milliseconds`. */
static eep_equiv_row *read_row(eep_store *store, sqlite3_stmt *found, const char *key)
{
    enum {
        KIND,
        UNIT,
        NAME,
        VERDICT,
        REASON,
        DETAILS,
        RUNS,
        COVERAGE,
        INPUT = COVERAGE + 4,
        REPLAY,
        CACHED,
        MILLISECONDS
    };
    size_t size = strlen(key) + 1, words = 0;
    for (int column = 0; column <= REPLAY; column++) {
        size += (size_t)sqlite3_column_bytes(found, column) + 1;
    }
    const char *replay = eep_column_text(found, REPLAY);
    const char *end = replay + sqlite3_column_bytes(found, REPLAY);
    for (const char *word = replay; word < end; word += strlen(word) + 1) {
        words++;
    }
    struct {
        eep_equiv_row row;
        const char *replay[];
    } *block = eep_alloc(1, sizeof *block + (words + 1) * sizeof *block->replay + size);
    char *space = (char *)&block->replay[words + 1];
    for (size_t i = 0; i < words; i++, replay += strlen(replay) + 1) {
        block->replay[i] = copy_text(&space, replay);
    }
    eep_equiv_row *row = &block->row;
    row->replay = words ? block->replay : NULL;
    row->kind =
        (eep_row_kind)index_of(store, eep_column_text(found, KIND), kind_names, EEP_COUNT(kind_names));
    row->verdict = (eep_row_verdict)index_of(store, eep_column_text(found, VERDICT), verdict_names,
                                             EEP_COUNT(verdict_names));
    row->unit = copy_text(&space, eep_column_text(found, UNIT));
    row->name = copy_text(&space, eep_column_text(found, NAME));
    row->reason = copy_text(&space, eep_column_text(found, REASON));
    row->details = copy_text(&space, eep_column_text(found, DETAILS));
    row->input = copy_text(&space, eep_column_text(found, INPUT));
    row->key = copy_text(&space, key);
    row->runs = (uint64_t)sqlite3_column_int64(found, RUNS);
    for (int side = 0; side < 2; side++) {
        row->reached[side] = (unsigned)sqlite3_column_int64(found, COVERAGE + 2 * side);
        row->directions[side] = (unsigned)sqlite3_column_int64(found, COVERAGE + 2 * side + 1);
    }
    row->cached = sqlite3_column_int(found, CACHED);
    row->seconds = sqlite3_column_double(found, MILLISECONDS) / 1000;
    return row;
}

eep_equiv_row *eep_equiv_lookup(eep_store *store, const char *key)
{
    eep_buffer digest = digest_of(key, strlen(key));
    sqlite3_stmt *found = eep_store_query(
        store,
        "SELECT " RESULT_COLUMNS ", 1, 0 FROM equiv_cache JOIN equiv_results ON id = result WHERE key = ?",
        "b", &digest);
    eep_equiv_row *row = eep_store_next(store, found) ? read_row(store, found, key) : NULL;
    sqlite3_reset(found); /* else it would hold a reading transaction open, and a later write could fail */
    eep_buffer_free(&digest);
    return row;
}

void eep_equiv_rows_visit(eep_store *store, int64_t run, eep_equiv_row_visitor *visit, void *data)
{
    sqlite3_stmt *found =
        eep_store_query(store,
                        "SELECT " RESULT_COLUMNS ", cached, milliseconds FROM equiv_rows"
                        " JOIN equiv_results ON id = result WHERE run = ? ORDER BY position",
                        "i", run);
    while (eep_store_next(store, found)) {
        eep_equiv_row *row = read_row(store, found, "");
        visit(row, data);
        free(row);
    }
}
