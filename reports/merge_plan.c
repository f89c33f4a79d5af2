/* Which runs of the given databases a merge takes. */
#include "reports/merge.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

const char *eep_sweep_conflict(const eep_run_identity *a, const eep_run_identity *b)
{
    if (a->shards != b->shards) {
        return "number of shards";
    }
    return strcmp(a->selection_hash, b->selection_hash) != 0 ? "list of cases" : eep_run_conflict(a, b);
}

static void describe(const eep_piece *piece, eep_buffer *out)
{
    const eep_run_identity *is = &piece->run.is;
    eep_buffer_printf(out, "\n  %s: %s; in %" PRId64 " shard%s; disc: %s, hash %.12s; floats: %s; port: %s",
                      piece->path, is->selection, is->shards, is->shards == 1 ? "" : "s", is->disc,
                      is->disc_hash, is->fpu, is->port);
    eep_buffer_printf(out, "%s%.24s%s%s%s", *is->port_id ? ", build " : "", is->port_id,
                      *is->port_version ? ", version " : "", is->port_version, is->adjustments);
}

bool eep_refuse_pair(const eep_piece *a, const eep_piece *b, eep_error *err)
{
    eep_buffer both = {0};
    describe(a, &both);
    describe(b, &both);
    eep_fail(err, EEP_BAD_INPUT,
             "run %" PRId64 " of %s and run %" PRId64 " of %s are not shards of one sweep: the %s differs%s",
             a->run.id, a->path, b->run.id, b->path, eep_sweep_conflict(&a->run.is, &b->run.is), both.data);
    eep_buffer_free(&both);
    return false;
}

/* A run that is not sharded counts only in a database that has nothing else, as a sweep of one shard. */
static bool survey(const char *path, eep_candidates *found, eep_error *err)
{
    eep_store *store = eep_store_open(path, false, err);
    if (!store) {
        return false;
    }
    bool ok = true;
    eep_store_begin(store, false);
    sqlite3_stmt *row = eep_store_query(store, "SELECT id FROM runs ORDER BY shards > 1 DESC, id DESC", "");
    while (ok && eep_store_next(store, row)) {
        found->items = eep_grow(found->items, &found->capacity, found->count + 1, sizeof(eep_piece));
        eep_piece *piece = &found->items[found->count++];
        piece->path = path;
        ok = eep_run_load(store, sqlite3_column_int64(row, 0), &piece->run, err);
    }
    ok = ok && (found->count || eep_run_not_found(store, 0, err)) && eep_store_end(store, err);
    eep_store_close(store);
    return ok;
}

/* Falling back on an older sweep that they all have would pass off last night's verdict as tonight's. */
static const eep_piece *choose_sweep(const eep_candidates *databases, size_t count, eep_error *err)
{
    const eep_piece *model = databases[0].items;
    for (size_t i = 1; i < count; i++) {
        if (eep_sweep_conflict(&model->run.is, &databases[i].items->run.is)) {
            eep_refuse_pair(model, databases[i].items, err);
            return NULL;
        }
    }
    return model;
}

/* Of two that began in the same millisecond, the one with more failures counts as the later. */
static bool is_later(const eep_piece *a, const eep_piece *b)
{
    bool same_run = strcmp(a->run.uid, b->run.uid) == 0;
    if (!same_run && strcmp(a->path, b->path) == 0) {
        return a->run.id > b->run.id;
    }
    int order = strcmp(a->run.started, b->run.started);
    const eep_run_counts *x = &a->run.counts, *y = &b->run.counts;
    int64_t worse = (x->mismatched + x->errors) - (y->mismatched + y->errors);
    return order ? order > 0 : worse ? worse > 0 : x->batches_done > y->batches_done;
}

static eep_piece *find_rival(const eep_merge_plan *plan, const eep_run *run)
{
    for (size_t i = 0; i < plan->count; i++) {
        const eep_run *other = &plan->pieces[i].run;
        if (other->is.shard == run->is.shard && (run->is.shard || strcmp(other->uid, run->uid) == 0)) {
            return &plan->pieces[i];
        }
    }
    return NULL;
}

static void offer(eep_merge_plan *plan, const eep_piece *piece)
{
    eep_piece *rival = find_rival(plan, &piece->run);
    if (!rival) {
        plan->pieces = eep_grow(plan->pieces, &plan->capacity, plan->count + 1, sizeof(eep_piece));
        plan->pieces[plan->count++] = *piece;
        return;
    }
    eep_piece loser = is_later(piece, rival) ? *rival : *piece;
    *rival = is_later(piece, rival) ? *piece : *rival;
    if (strcmp(loser.run.uid, rival->run.uid) != 0) {
        eep_buffer_printf(&plan->warnings,
                          "shard %" PRId64 " was run more than once; run %" PRId64
                          " of %s is left out, with %" PRId64 " failed cases\n",
                          loser.run.is.shard, loser.run.id, loser.path,
                          loser.run.counts.mismatched + loser.run.counts.errors);
    }
}

/* An earlier merge stands for its shards unless the database has run any since. */
static void gather(eep_merge_plan *plan, const eep_candidates *database, const eep_piece *model)
{
    const eep_piece *latest = database->items;
    for (const eep_piece *piece = database->items; piece < database->items + database->count; piece++) {
        if (!eep_sweep_conflict(&piece->run.is, &model->run.is) && (piece->run.is.shard || piece == latest)) {
            offer(plan, piece);
        }
    }
}

/* Says why a shard that seems to be there is missing. */
static void warn_of_conflicts(eep_merge_plan *plan, const eep_candidates *database, const eep_piece *model)
{
    for (const eep_piece *piece = database->items; piece < database->items + database->count; piece++) {
        const eep_run_identity *is = &piece->run.is;
        const char *conflict = eep_sweep_conflict(is, &model->run.is);
        if (conflict && is->shard && is->shards == model->run.is.shards && !find_rival(plan, &piece->run)) {
            eep_buffer_printf(&plan->warnings,
                              "run %" PRId64 " of %s, a shard %" PRId64 ", is left out: the %s differs\n",
                              piece->run.id, piece->path, is->shard, conflict);
        }
    }
}

/* Each piece agrees with the model, but a model that lacks a version or a file agrees with any two. */
static bool check_pairs(const eep_merge_plan *plan, eep_error *err)
{
    for (size_t i = 0; i < plan->count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (eep_sweep_conflict(&plan->pieces[j].run.is, &plan->pieces[i].run.is)) {
                return eep_refuse_pair(&plan->pieces[j], &plan->pieces[i], err);
            }
        }
    }
    return true;
}

/* Whether `other` ran cases of the piece again, and not as a part of its sweep. */
static bool outdates(const eep_piece *other, const eep_piece *piece)
{
    const eep_run_identity *a = &other->run.is, *b = &piece->run.is;
    return a->shard && strcmp(a->selection_hash, b->selection_hash) == 0 &&
           (a->shards != b->shards || a->shard == b->shard || !b->shard) && eep_sweep_conflict(a, b) &&
           (b->shard ? is_later(other, piece) : strcmp(other->run.started, piece->run.started) > 0);
}

static bool check_latest(const eep_merge_plan *plan, const eep_candidates *database, eep_error *err)
{
    for (const eep_piece *other = database->items; other < database->items + database->count; other++) {
        for (const eep_piece *piece = plan->pieces; piece < plan->pieces + plan->count; piece++) {
            if (outdates(other, piece)) {
                return eep_fail(
                    err, EEP_BAD_INPUT,
                    "run %" PRId64 " of %s is out of date: run %" PRId64 " of %s checked its cases later, "
                    "and the %s differs. See that run with `eeparity report`, or run the shards again",
                    piece->run.id, piece->path, other->run.id, other->path,
                    eep_sweep_conflict(&other->run.is, &piece->run.is));
            }
        }
    }
    return true;
}

static int by_shard(const void *a, const void *b)
{
    int64_t x = ((const eep_piece *)a)->run.is.shard, y = ((const eep_piece *)b)->run.is.shard;
    return (x > y) - (x < y);
}

bool eep_merge_plan_make(const char *const *paths, size_t count, eep_merge_plan *plan, eep_error *err)
{
    eep_candidates *databases = plan->databases = eep_alloc(count, sizeof *databases);
    plan->database_count = count;
    bool ok = count || eep_fail(err, EEP_BAD_INPUT, "no database to merge");
    for (size_t i = 0; ok && i < count; i++) {
        ok = survey(paths[i], &databases[i], err);
    }
    const eep_piece *model = ok ? choose_sweep(databases, count, err) : NULL;
    for (size_t i = 0; model && i < count; i++) {
        gather(plan, &databases[i], model);
    }
    for (size_t i = 0; model && i < count; i++) {
        warn_of_conflicts(plan, &databases[i], model);
    }
    ok = model && check_pairs(plan, err);
    for (size_t i = 0; ok && i < count; i++) {
        ok = check_latest(plan, &databases[i], err);
    }
    if (plan->count) {
        qsort(plan->pieces, plan->count, sizeof(eep_piece), by_shard);
    }
    return ok;
}

void eep_merge_plan_free(eep_merge_plan *plan)
{
    for (size_t i = 0; i < plan->database_count; i++) {
        for (size_t j = 0; j < plan->databases[i].count; j++) {
            eep_run_free(&plan->databases[i].items[j].run);
        }
        free(plan->databases[i].items);
    }
    free(plan->databases);
    free(plan->pieces);
    eep_buffer_free(&plan->warnings);
    *plan = (eep_merge_plan){0};
}
