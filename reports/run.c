/* A run's row, in and out of the database. */
#include "reports/run.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "diff/rate.h"
#include "reports/coverage.h"

void eep_port_files_add(eep_port_files *files, const char *path, const char *hash)
{
    files->items = eep_grow(files->items, &files->capacity, files->count + 1, sizeof *files->items);
    eep_port_file *file = &files->items[files->count++];
    *file = (eep_port_file){.path = eep_strdup(path), .title = eep_format("port's file %s", path)};
    snprintf(file->hash, sizeof file->hash, "%s", hash);
}

const eep_port_file *eep_port_files_find(const eep_port_files *files, const char *path)
{
    for (size_t i = 0; i < files->count; i++) {
        if (strcmp(files->items[i].path, path) == 0) {
            return &files->items[i];
        }
    }
    return NULL;
}

void eep_port_files_free(eep_port_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].title);
    }
    free(files->items);
    *files = (eep_port_files){0};
}

void eep_port_files_store(const eep_port_files *files, eep_store *store, int64_t id)
{
    for (size_t i = 0; i < files->count; i++) {
        eep_store_do(store, "INSERT OR IGNORE INTO port_files (run, path, hash) VALUES (?, ?, ?)", "iss", id,
                     files->items[i].path, files->items[i].hash);
    }
}

static const char *keep(eep_run *run, const char *text)
{
    run->strings = eep_grow(run->strings, &run->string_capacity, run->string_count + 1, sizeof(char *));
    return run->strings[run->string_count++] = eep_strdup(text);
}

static void read_row(eep_run *run, sqlite3_stmt *row)
{
    eep_run_identity *is = &run->is;
    eep_run_counts *n = &run->counts;
    const char **texts[] = {&run->uid,        &run->started,  &is->version,      &is->target,
                            &is->disc,        &is->disc_hash, &is->symbols_hash, &is->reference,
                            &is->fpu,         &is->port,      &is->port_id,      &is->port_version,
                            &is->adjustments, &is->sides,     &is->selection,    &is->selection_hash};
    int64_t *numbers[] = {&run->id,    &is->shard,  &is->shards,  &is->batches,    &n->batches_done,
                          &n->cases,   &n->matched, &n->held,     &n->mismatched,  &n->errors,
                          &n->skipped, &n->covered, &n->warnings, &n->instructions};
    int column = 0;
    for (size_t i = 0; i < EEP_COUNT(texts); i++) {
        *texts[i] = keep(run, eep_column_text(row, column++));
    }
    for (size_t i = 0; i < EEP_COUNT(numbers); i++) {
        *numbers[i] = sqlite3_column_int64(row, column++);
    }
    n->seconds = sqlite3_column_double(row, column++);
    n->cpu_seconds = sqlite3_column_double(row, column++);
    n->interpreter_seconds = sqlite3_column_double(row, column++);
    is->is_game = sqlite3_column_int(row, column);
}

static void read_rates(eep_store *store, eep_run *run)
{
    size_t capacity = 0;
    sqlite3_stmt *row = eep_store_query(store,
                                        "SELECT kind, name, trials, hits, expected, variance FROM rates "
                                        "WHERE run = ? AND trials > 0 ORDER BY kind, name",
                                        "i", run->id);
    while (eep_store_next(store, row)) {
        struct eep_tally tally = {sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3),
                                  sqlite3_column_int64(row, 4), sqlite3_column_int64(row, 5)};
        eep_rate_estimate estimate = eep_tally_estimate(&tally);
        run->rates = eep_grow(run->rates, &capacity, run->rate_count + 1, sizeof *run->rates);
        run->rates[run->rate_count++] = (eep_run_rate){
            .kind = keep(run, eep_column_text(row, 0)),
            .name = keep(run, eep_column_text(row, 1)),
            .trials = tally.trials,
            .hits = tally.hits,
            .observed = estimate.observed,
            .expected = estimate.expected,
            .low = estimate.low,
            .high = estimate.high,
            .missed = estimate.missed,
        };
        run->rates_missed += estimate.missed;
    }
}

static void read_missing_shards(eep_store *store, eep_run *run)
{
    eep_buffer list = {0};
    for (int64_t shard = 1; run->is.shard == 0 && shard <= run->is.shards && list.size < 1000; shard++) {
        if (!eep_store_do(store, "SELECT 1 FROM parts WHERE run = ? AND shard = ?", "ii", run->id, shard)) {
            eep_buffer_printf(&list, "%s%" PRId64, list.size ? ", " : "", shard);
            eep_buffer_puts(&list, list.size < 1000 ? "" : ", ...");
        }
    }
    run->missing_shards = keep(run, eep_buffer_text(&list));
    eep_buffer_free(&list);
}

bool eep_run_not_found(eep_store *store, int64_t id, eep_error *err)
{
    const char *path = eep_store_path(store);
    bool is_equiv = eep_store_is_equiv_run(store, id ? id : eep_store_latest_run(store));
    if (!eep_store_ok(store, err)) {
        return false;
    }
    if (id) {
        return is_equiv ? eep_fail(err, EEP_BAD_INPUT,
                                   "%s: run %" PRId64
                                   " is a run of equiv, and this needs a run of check (see: eeparity runs)",
                                   path, id)
                        : eep_fail(err, EEP_NOT_FOUND, "%s: has no run %" PRId64 " (see: eeparity runs)",
                                   path, id);
    }
    if (is_equiv) {
        return eep_fail(err, EEP_NOT_FOUND, "%s: holds only runs of equiv, and this needs a run of check",
                        path);
    }
    return eep_fail(err, EEP_NOT_FOUND,
                    "%s: holds no runs. If it is a copy from a sweep that was killed or is still running, "
                    "copy its -wal file too",
                    path);
}

bool eep_run_load(eep_store *store, int64_t id, eep_run *run, eep_error *err)
{
    *run = (eep_run){0};
    sqlite3_stmt *row = eep_store_query(
        store,
        "SELECT uid, started, version, target, disc, disc_hash, symbols_hash, reference, fpu, port, port_id,"
        " port_version, adjustments, sides, selection, selection_hash, id, shard, shards, items, items_done,"
        " cases, matched, held, mismatched, errors, skipped, covered, warnings, instructions, seconds,"
        " cpu_seconds, interpreter_seconds, is_game"
        " FROM runs WHERE id = iif(?1, ?1, (SELECT max(id) FROM runs))",
        "i", id);
    if (!eep_store_next(store, row)) {
        return eep_run_not_found(store, id, err);
    }
    read_row(run, row);
    sqlite3_reset(row);
    if (strstr(run->is.adjustments, " --fail-on-skip")) {
        run->failing_skips = eep_store_do(
            store,
            "SELECT sum(cases) FROM groups WHERE run = ? AND verdict = 'skipped' AND cause NOT IN (?, ?)",
            "iss", run->id, EEP_SKIP_EXCUSED, EEP_SKIP_NO_RULE);
    }
    row = eep_store_query(store, "SELECT path, hash FROM port_files WHERE run = ?", "i", run->id);
    while (eep_store_next(store, row)) {
        eep_port_files_add(&run->is.files, eep_column_text(row, 0), eep_column_text(row, 1));
    }
    run->counts.native_instructions =
        eep_store_do(store, "SELECT native_instructions FROM engines WHERE run = ?", "i", run->id);
    read_rates(store, run);
    eep_coverage_read_branches(store, run);
    read_missing_shards(store, run);
    return eep_store_ok(store, err);
}

void eep_run_free(eep_run *run)
{
    for (size_t i = 0; i < run->string_count; i++) {
        free(run->strings[i]);
    }
    free(run->strings);
    free(run->rates);
    eep_port_files_free(&run->is.files);
    *run = (eep_run){0};
}

int64_t eep_run_create(eep_store *store, const eep_run_identity *is)
{
    int64_t id = eep_store_do(
        store,
        "INSERT INTO runs (uid, started, version, target, disc, disc_hash, symbols_hash, reference, fpu,"
        " port, port_id, port_version, adjustments, sides, selection, selection_hash, is_game, shard, shards,"
        " items, id) VALUES (lower(hex(randomblob(16))), strftime('%Y-%m-%dT%H:%M:%fZ'),"
        " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        "ssssssssssssssiiiii", is->version, is->target, is->disc, is->disc_hash, is->symbols_hash,
        is->reference, is->fpu, is->port, is->port_id, is->port_version, is->adjustments, is->sides,
        is->selection, is->selection_hash, (int64_t)is->is_game, is->shard, is->shards, is->batches,
        eep_store_latest_run(store) + 1);
    eep_port_files_store(&is->files, store, id);
    return id;
}

void eep_run_add_counts(eep_store *store, int64_t id, const eep_run_counts *n)
{
    eep_store_do(store,
                 "UPDATE runs SET items_done = items_done + ?, cases = cases + ?, matched = matched + ?, "
                 "held = held + ?, mismatched = mismatched + ?, errors = errors + ?, skipped = skipped + ?, "
                 "covered = covered + ?, warnings = warnings + ?, instructions = instructions + ?, "
                 "seconds = seconds + ?, cpu_seconds = cpu_seconds + ?, "
                 "interpreter_seconds = interpreter_seconds + ? WHERE id = ?",
                 "iiiiiiiiiidddi", n->batches_done, n->cases, n->matched, n->held, n->mismatched, n->errors,
                 n->skipped, n->covered, n->warnings, n->instructions, n->seconds, n->cpu_seconds,
                 n->interpreter_seconds, id);
    if (n->native_instructions) {
        eep_store_do(store,
                     "INSERT INTO engines VALUES (?1, ?2) ON CONFLICT DO UPDATE SET "
                     "native_instructions = native_instructions + ?2",
                     "ii", id, n->native_instructions);
    }
}

const char *eep_run_conflict(const eep_run_identity *a, const eep_run_identity *b)
{
    bool both_versioned = *a->port_version && *b->port_version;
    const struct {
        const char *what, *a, *b;
    } parts[] = {
        {"version of eeparity", a->version, b->version},
        {"target", a->target, b->target},
        {"disc", a->disc_hash, b->disc_hash},
        {"reference (--expect)", a->reference, b->reference},
        {"symbol table", a->symbols_hash, b->symbols_hash},
        {"float model", a->fpu, b->fpu},
        {"port", a->port, b->port},
        {"port's build", a->port_id, b->port_id},
        {"port's version", both_versioned ? a->port_version : "", both_versioned ? b->port_version : ""},
        {"choice of fields or stubs, or a file of --expect, --target or --tables", a->adjustments,
         b->adjustments},
    };
    for (size_t i = 0; i < EEP_COUNT(parts); i++) {
        if (strcmp(parts[i].a, parts[i].b) != 0) {
            return parts[i].what;
        }
    }
    for (size_t i = 0; i < a->files.count; i++) {
        const eep_port_file *other = eep_port_files_find(&b->files, a->files.items[i].path);
        if (other && strcmp(other->hash, a->files.items[i].hash) != 0) {
            return other->title;
        }
    }
    return NULL;
}

bool eep_run_visit(eep_store *store, int64_t id, eep_case_visitor *visit, void *data, eep_error *err)
{
    eep_buffer text = {0};
    bool wanted = true;
    sqlite3_stmt *row =
        eep_store_query(store, "SELECT lines, size FROM batches WHERE run = ? ORDER BY id", "i", id);
    while (wanted && eep_store_next(store, row) && eep_store_unpack(store, row, 0, &text)) {
        for (eep_lines lines = eep_lines_of(text.data, text.size); wanted && eep_lines_next(&lines);) {
            text.data[lines.line - text.data + lines.length] = '\0';
            wanted = lines.length < 2 || visit((eep_verdict)lines.line[0], lines.line + 2, data);
        }
    }
    sqlite3_reset(row);
    eep_buffer_free(&text);
    return eep_store_ok(store, err);
}
