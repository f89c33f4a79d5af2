#include "run/resume.h"

#include <inttypes.h>
#include <libgen.h>
#include <string.h>

#include "base/memory.h"
#include "base/names.h"
#include "bridge/command_files.h"
#include "run/worker.h"

enum {
    MOST_PROBES = 16 /* of each kind */
};

/* Every `stride`th case. The stride doubles whenever they become too many. */
typedef struct {
    char *texts[MOST_PROBES];
    size_t count, seen, stride;
} spread;

/* A spread of the passed cases of each kind, and one of those that mismatched. */
typedef struct {
    eep_names kinds;
    spread *passed, mismatched;
    size_t capacity;
} probes;

static bool is_pass(eep_verdict verdict)
{
    return verdict == EEP_MATCHED || verdict == EEP_HELD;
}

static void offer(spread *s, const char *text)
{
    if (s->seen++ % s->stride) {
        return;
    }
    if (s->count == MOST_PROBES) {
        for (size_t i = 0; i < MOST_PROBES / 2; i++) {
            free(s->texts[2 * i + 1]);
            s->texts[i] = s->texts[2 * i];
        }
        s->count /= 2;
        s->stride *= 2;
    }
    s->texts[s->count++] = eep_strdup(text);
}

static bool choose_probe(eep_verdict verdict, const char *text, void *data)
{
    probes *p = data;
    if (is_pass(verdict)) {
        char *kind = eep_format("%.*s", (int)strcspn(text, " "), text);
        size_t known = p->kinds.count, number = eep_names_add(&p->kinds, kind);
        if (number == known) {
            p->passed = eep_grow(p->passed, &p->capacity, known + 1, sizeof *p->passed);
            p->passed[number] = (spread){.stride = 1};
        }
        offer(&p->passed[number], text);
        free(kind);
    } else if (verdict == EEP_MISMATCHED) {
        offer(&p->mismatched, text);
    }
    return true;
}

bool eep_resume_other_version(const eep_run *run, const char *before, const char *now, eep_error *err)
{
    return eep_fail(err, EEP_BAD_INPUT,
                    "the port's version has changed from \"%.200s\" to \"%.200s\", and run %" PRId64
                    " does not mix the two; start a new run",
                    before, now, run->id);
}

/* Says in *change if the port gives another version or verdict. Sets *answered if it gave a proper reply. */
static bool probe(eep_worker *worker, const eep_run *run, const char *text, bool passed, bool *answered,
                  eep_buffer *change, eep_error *err)
{
    eep_resolved_case resolved;
    if (!eep_worker_prepare(worker, text, &resolved, err)) {
        return false;
    }
    eep_snapshot *original = eep_snapshot_create();
    eep_snapshot *port = eep_snapshot_create();
    eep_result result = {0};
    eep_check_case(worker, &resolved, original, port, &result);
    const char *version = eep_worker_port_version(worker);
    const char *why = result.differences.count ? result.differences.items[0].text : result.message;
    *answered = *version || (port->outcome == EEP_OK && port->count);
    if (*answered && strcmp(version, run->is.port_version) != 0) {
        eep_buffer_printf(change, "the port's version has changed from \"%.200s\" to \"%.200s\"",
                          run->is.port_version, version);
    } else if (passed && !is_pass(result.verdict)) {
        eep_buffer_printf(change,
                          "the port has changed, or cannot run. It passed \"%s\" before, and now: %.300s",
                          text, why ? why : eep_verdict_name(result.verdict));
    } else if (!passed && is_pass(result.verdict) && eep_run_complete(run)) {
        eep_buffer_printf(change, "the port has changed: it now passes \"%s\"", text);
    }
    eep_result_free(&result);
    eep_snapshot_destroy(original);
    eep_snapshot_destroy(port);
    return eep_worker_ok(worker, err);
}

/* Runs stored cases again: the port may have been edited where no file shows it, or not start at all. A
 * failed case may cost a time limit, so those are tried only until one is answered. */
static bool probe_port(const eep_sides *sides, eep_store *store, const eep_run *run, eep_buffer *change,
                       eep_error *err)
{
    probes p = {.mismatched.stride = 1};
    eep_worker *worker = eep_worker_create(sides);
    bool ok = eep_run_visit(store, run->id, choose_probe, &p, err);
    bool answered = false;
    for (size_t k = 0; k <= p.kinds.count; k++) {
        bool passed = k < p.kinds.count;
        spread *s = passed ? &p.passed[k] : &p.mismatched;
        for (size_t i = 0; i < s->count; i++) {
            if (ok && !change->size && (passed || !answered || (i == 0 && eep_run_complete(run)))) {
                ok = probe(worker, run, s->texts[i], passed, &answered, change, err);
            }
            free(s->texts[i]);
        }
    }
    eep_worker_destroy(worker);
    eep_names_free(&p.kinds);
    free(p.passed);
    return ok;
}

static const char *change_of(const eep_run *run, const eep_run_identity *is)
{
    const char *change = eep_run_conflict(&run->is, is);
    return change || strcmp(run->is.selection_hash, is->selection_hash) == 0 ? change : "list of cases";
}

/* `report` and `merge` go by the latest run, so an earlier one cannot be tonight's result. */
static int64_t superseding(eep_store *store, const eep_run *run)
{
    return eep_store_do(
        store,
        "SELECT max(id) FROM runs WHERE id > ?1 AND shard > 0 AND (shard = ?2 OR shards != ?3)"
        " AND (selection_hash = ?4 OR (shards > 1 AND ?3 > 1))",
        "iiis", run->id, run->is.shard, run->is.shards, run->is.selection_hash);
}

/* Newest first: an unfinished run of this very command, or else the latest that seems meant. */
static int64_t find_meant(eep_store *store, const eep_run_identity *is, bool restart)
{
    int64_t meant = 0;
    bool sure = false;
    eep_error sticks;
    sqlite3_stmt *row =
        eep_store_query(store, "SELECT id FROM runs WHERE shard = ? AND shards = ? ORDER BY id DESC", "ii",
                        is->shard, is->shards);
    for (bool newest = true, by_cases = false; !sure && eep_store_next(store, row); newest = false) {
        eep_run run;
        if (eep_run_load(store, sqlite3_column_int64(row, 0), &run, &sticks)) {
            bool unfinished = !eep_run_complete(&run), same = !change_of(&run, is);
            bool same_cases = strcmp(run.is.selection_hash, is->selection_hash) == 0;
            bool alike = same_cases || strcmp(run.is.selection, is->selection) == 0 || (newest && unfinished);
            sure = same && (unfinished || !by_cases);
            if (sure && restart && is->shards > 1 && superseding(store, &run)) {
                meant = meant ? meant : run.id;
            } else if (sure || (alike && !meant)) {
                meant = run.id;
            }
            by_cases |= same_cases;
        }
        eep_run_free(&run);
    }
    sqlite3_reset(row);
    return meant;
}

/* A stored verdict is printed with next to nothing run, so its port must be shown to be this one. */
static void doubt_port(const eep_run *run, const eep_identity *identity, eep_buffer *change)
{
    const eep_port_files *then = &run->is.files, *now = &identity->is.files;
    for (size_t i = 0; i < then->count; i++) {
        if (!eep_port_files_find(now, then->items[i].path)) {
            eep_buffer_printf(change, "the %s is no longer there", then->items[i].title);
            return;
        }
    }
    bool labelled = *run->is.port_id || *run->is.port_version;
    if (!identity->hashed && !then->count && (now->count || !labelled)) {
        eep_buffer_puts(change, "nothing shows that its port was the same");
    }
}

/* A script can load code by a name that no reading of it finds, so any code near it counts as a doubt. */
static void doubt_neighbours(eep_store *store, const eep_run *run, eep_buffer *doubt)
{
    double started =
        (double)eep_store_do(store, "SELECT (julianday(?) - 2440587.5) * 86400000", "s", run->started) / 1000;
    eep_buffer found = {0};
    eep_names folders = {0};
    eep_names_add(&folders, ".");
    for (size_t i = 0; i < run->is.files.count; i++) {
        char *file = realpath(run->is.files.items[i].path, NULL);
        if (file) {
            eep_names_add(&folders, dirname(file));
        }
        free(file);
    }
    for (size_t i = 0; i < folders.count && !found.size; i++) {
        if (eep_code_changed_since(eep_names_at(&folders, i), started, &found)) {
            eep_buffer_printf(doubt, "%s has changed, and may be part of the port", found.data);
        }
    }
    eep_names_free(&folders);
    eep_buffer_free(&found);
}

static bool find_change(const eep_sides *sides, eep_store *store, const eep_run *run,
                        const eep_identity *identity, bool restart, eep_buffer *change, eep_error *err)
{
    const char *part = change_of(run, &identity->is);
    int64_t later = superseding(store, run);
    if (part) {
        eep_buffer_printf(change,
                          "the %s has changed. It was of %s, with disc %s, port %s and float model %s", part,
                          run->is.selection, run->is.disc, run->is.port, run->is.fpu);
    } else if (later && (eep_run_complete(run) || (restart && run->is.shards > 1))) {
        eep_buffer_printf(change, "run %" PRId64 " has taken its place", later);
    } else if (eep_run_complete(run)) {
        doubt_port(run, identity, change);
    }
    return change->size || !eep_sides_has_outside_port(sides) || probe_port(sides, store, run, change, err);
}

bool eep_resume_find(const eep_sides *sides, eep_store *store, const eep_identity *identity, bool restart,
                     int64_t *id, eep_buffer *note, eep_error *err)
{
    *id = find_meant(store, &identity->is, restart);
    if (!*id) {
        return eep_store_ok(store, err);
    }
    eep_run run;
    eep_buffer change = {0};
    bool ok = eep_run_load(store, *id, &run, err) &&
              find_change(sides, store, &run, identity, restart, &change, err);
    if (ok && !change.size && sides->port.command && !eep_sides_has_supplied_port(sides)) {
        /* Refusing would throw away nights of work for an edit of any script. */
        doubt_neighbours(store, &run, restart || eep_run_complete(&run) ? &change : note);
    }
    if (ok && change.size) {
        ok =
            restart || eep_run_complete(&run) ||
            eep_fail(err, EEP_BAD_INPUT,
                     "cannot resume run %" PRId64 ": %s. Leave out --resume, or give --resume-or-restart, to "
                     "start a new run",
                     run.id, change.data);
        eep_buffer_printf(note, "starting a new run, and not resuming run %" PRId64 ": %s", run.id,
                          change.data);
        *id = 0;
    }
    eep_buffer_free(&change);
    eep_run_free(&run);
    return ok;
}
