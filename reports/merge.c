/* Where a merge's pieces go, so that no shard is ever counted twice. */
#include "reports/merge.h"

#include <inttypes.h>
#include <string.h>

#include "reports/merge_rows.h"

/* How a piece stands to a merged run. */
typedef enum {
    ABSENT,   /* the merged run has none of its shards */
    PRESENT,  /* it has all that the piece has */
    EXTENDED, /* it has the beginning of this shard */
    CLASHING, /* it has another run of one of the piece's shards */
} standing;

/* A piece with its database open. Only one is at a time, so any number of shards can be merged. */
typedef struct {
    eep_run run; /* read again, as a sweep may be writing to it */
    eep_transfer transfer;
} open_piece;

static bool open_for(const eep_piece *piece, eep_store *out, int64_t merged, open_piece *open, eep_error *err)
{
    eep_store *store = eep_store_open(piece->path, false, err);
    *open = (open_piece){.transfer = {store, &open->run, out, merged, json_object()}};
    if (store) {
        eep_store_begin(store, false);
    }
    return store && eep_run_load(store, piece->run.id, &open->run, err);
}

/* Returns `ok`, unless reading failed. */
static bool close_piece(open_piece *open, bool ok, eep_error *err)
{
    ok = ok && eep_store_end(open->transfer.from, err);
    eep_store_close(open->transfer.from);
    json_decref(open->transfer.taken);
    eep_run_free(&open->run);
    return ok;
}

static sqlite3_stmt *held_part(const eep_transfer *t, int64_t shard)
{
    sqlite3_stmt *row =
        eep_store_query(t->to, "SELECT uid, items_done, taken FROM parts WHERE run = ? AND shard = ?", "ii",
                        t->merged, shard);
    return eep_store_next(t->to, row) ? row : NULL;
}

/* A finished shard never gives way to another run of it: that one belongs to a later sweep, whose missing
 * shards the old ones would hide. */
static standing shard_standing(const eep_transfer *t)
{
    sqlite3_stmt *held = held_part(t, t->run->is.shard);
    if (!held) {
        return ABSENT;
    }
    json_t *taken = json_loads(eep_column_text(held, 2), 0, NULL);
    standing if_no_longer = strcmp(eep_column_text(held, 0), t->run->uid) == 0 ? PRESENT : CLASHING;
    if (!taken) {
        return if_no_longer;
    }
    json_object_update_new(t->taken, taken);
    if (t->run->counts.batches_done <= sqlite3_column_int64(held, 1)) {
        return if_no_longer;
    }
    return eep_transfer_continues(t) ? EXTENDED : CLASHING;
}

/* An earlier merge cannot be taken apart, so it goes in whole or not at all. */
static standing merge_standing(const eep_transfer *t)
{
    int64_t parts = 0, absent = 0, present = 0;
    sqlite3_stmt *row =
        eep_store_query(t->from, "SELECT shard, uid, items_done FROM parts WHERE run = ?", "i", t->run->id);
    for (; eep_store_next(t->from, row); parts++) {
        sqlite3_stmt *held = held_part(t, sqlite3_column_int64(row, 0));
        absent += !held;
        present += held && strcmp(eep_column_text(held, 0), eep_column_text(row, 1)) == 0 &&
                   sqlite3_column_int64(held, 1) >= sqlite3_column_int64(row, 2);
    }
    return present == parts ? PRESENT : absent == parts ? ABSENT : CLASHING;
}

static standing standing_of(const eep_transfer *t)
{
    return t->run->is.shard ? shard_standing(t) : merge_standing(t);
}

static void record_shard(const eep_transfer *t)
{
    const eep_run *run = t->run;
    eep_buffer taken = {0};
    if (run->counts.batches_done < run->is.batches) {
        eep_json_append(&taken, json_incref(t->taken));
    }
    eep_store_do(
        t->to, "REPLACE INTO parts (run, shard, uid, items, items_done, taken) VALUES (?, ?, ?, ?, ?, ?)",
        "iisiis", t->merged, run->is.shard, run->uid, run->is.batches, run->counts.batches_done, taken.data);
    eep_buffer_free(&taken);
}

static void copy_parts(const eep_transfer *t)
{
    sqlite3_stmt *row = eep_store_query(
        t->from, "SELECT shard, uid, items, items_done, taken FROM parts WHERE run = ?", "i", t->run->id);
    while (eep_store_next(t->from, row)) {
        eep_store_do(
            t->to, "INSERT INTO parts (run, shard, uid, items, items_done, taken) VALUES (?, ?, ?, ?, ?, ?)",
            "ivvvvv", t->merged, sqlite3_column_value(row, 0), sqlite3_column_value(row, 1),
            sqlite3_column_value(row, 2), sqlite3_column_value(row, 3), sqlite3_column_value(row, 4));
    }
}

static bool absorb(const eep_transfer *t, eep_error *err)
{
    standing how = standing_of(t);
    if (how == CLASHING) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "run %" PRId64
                        " of %s overlaps an earlier merge among the inputs, which cannot be taken "
                        "apart; merge the shards' own databases instead",
                        t->run->id, eep_store_path(t->from));
    }
    if (how == PRESENT) {
        eep_transfer_coverage(t); /* a sweep stores the last of it after its last case */
        return true;
    }
    eep_transfer_rows(t);
    eep_port_files_store(&t->run->is.files, t->to, t->merged);
    (t->run->is.shard ? record_shard : copy_parts)(t);
    eep_store_do(
        t->to,
        "UPDATE runs SET items = (SELECT sum(items) FROM parts WHERE run = ?1), started = min(started, ?2),"
        " port_version = max(port_version, ?3) WHERE id = ?1",
        "iss", t->merged, t->run->started, t->run->is.port_version);
    return true;
}

/* Sets a bit in *standings for each way in which a piece stands to the merged run. */
static bool survey(const eep_merge_plan *plan, eep_store *out, int64_t merged, unsigned *standings,
                   eep_error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < plan->count; i++) {
        open_piece open;
        ok = open_for(&plan->pieces[i], out, merged, &open, err);
        *standings |= ok ? 1U << standing_of(&open.transfer) : 0;
        ok = close_piece(&open, ok, err);
    }
    return ok;
}

static const eep_piece *find_conflict(const eep_merge_plan *plan, const eep_run *merged)
{
    for (size_t i = 0; i < plan->count; i++) {
        if (eep_sweep_conflict(&plan->pieces[i].run.is, &merged->is)) {
            return &plan->pieces[i];
        }
    }
    return NULL;
}

/* Finds the latest merged run that the pieces belong to, or 0. Pieces that would only fill the gaps of a run
 * that they do not agree with were meant for it, and are refused. A whole sweep goes no further back
 * than the last run, since that is the one that `report` shows. */
static bool find_merged_run(const eep_merge_plan *plan, eep_store *out, int64_t *merged, eep_error *err)
{
    const eep_run_identity *is = &plan->pieces[0].run.is;
    bool ok = true, refused = false;
    sqlite3_stmt *row =
        eep_store_query(out,
                        "SELECT id FROM runs WHERE shard = 0 AND shards = ? AND selection_hash = ?"
                        " AND (? OR id = (SELECT max(id) FROM runs WHERE shard = 0)) ORDER BY id DESC",
                        "isi", is->shards, is->selection_hash, (int64_t)((int64_t)plan->count < is->shards));
    while (ok && !*merged && eep_store_next(out, row)) {
        eep_piece held = {.path = eep_store_path(out)};
        unsigned standings = 0;
        ok = eep_run_load(out, sqlite3_column_int64(row, 0), &held.run, err) &&
             survey(plan, out, held.run.id, &standings, err);
        const eep_piece *conflict = ok ? find_conflict(plan, &held.run) : NULL;
        if (conflict && standings == 1U << ABSENT) {
            refused = !eep_refuse_pair(&held, conflict, err);
        } else if (ok && !conflict && !(standings & 1U << CLASHING)) {
            *merged = held.run.id;
        }
        eep_run_free(&held.run);
    }
    sqlite3_reset(row);
    return ok && (*merged || !refused);
}

/* Fails only if a shard that was run again failed for other causes than it had the first time. */
static void check_sums(eep_store *out, int64_t merged)
{
    if (eep_store_do(out,
                     "SELECT mismatched + errors + skipped < (SELECT total(cases) FROM groups WHERE run = ?1)"
                     " FROM runs WHERE id = ?1",
                     "i", merged)) {
        eep_store_fail(
            out, "a shard no longer agrees with its part that was merged before; merge into a new file");
    }
}

int64_t eep_merge(const eep_merge_plan *plan, eep_store *out, eep_error *err)
{
    int64_t merged = 0;
    eep_store_begin(out, true);
    bool ok = find_merged_run(plan, out, &merged, err);
    if (ok && !merged) {
        eep_run_identity is = plan->pieces[0].run.is;
        is.shard = 0;
        merged = eep_run_create(out, &is);
    }
    for (size_t i = 0; ok && i < plan->count; i++) {
        open_piece open;
        ok = open_for(&plan->pieces[i], out, merged, &open, err) && absorb(&open.transfer, err);
        ok = close_piece(&open, ok, err);
    }
    check_sums(out, merged);
    if (!ok) {
        eep_error unused;
        eep_store_fail(out, "nothing was merged");
        eep_store_end(out, &unused);
        return 0;
    }
    return eep_store_end(out, err) ? merged : 0;
}
