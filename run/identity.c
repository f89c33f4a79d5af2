#include "run/identity.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "run/digest/expect.h"

enum {
    MOST_FILE_BYTES = 1 << 30,
    SHORT_HASH = 16,
};

static bool add_file_hash(const char *label, const char *path, eep_buffer *out, eep_error *err)
{
    eep_buffer content = {0};
    bool ok = eep_file_read(path, MOST_FILE_BYTES, &content, err);
    char hex[65];
    eep_hash(content.data, content.size, hex);
    eep_buffer_printf(out, "%s%.*s", label, SHORT_HASH, hex);
    eep_buffer_free(&content);
    return ok;
}

static void add_options(eep_buffer *out, const char *option, const char *const *values)
{
    for (; values && *values; values++) {
        eep_buffer_printf(out, " %s ", option);
        eep_buffer_quote(out, *values);
    }
}

static bool list_adjustments(const eep_rig *rig, const char *port_id, eep_buffer *out, eep_error *err)
{
    add_options(out, "--only", rig->filter.only);
    add_options(out, "--ignore", rig->filter.ignore);
    add_options(out, "--with", rig->with);
    add_options(out, "--stub", rig->setup.stubs);
    add_options(out, "--no-stub", rig->setup.dropped_stubs);
    eep_buffer_puts(out, rig->setup.host_libc ? " --host-libc" : "");
    eep_buffer_puts(out, rig->fail_on_skip ? " --fail-on-skip" : "");
    if (rig->expectations) {
        eep_buffer_printf(out, " --expect sha256:%.*s", SHORT_HASH,
                          eep_expectations_origin_of(rig->expectations)->file_hash);
    }
    if (rig->supplied && rig->supplied->id && strcmp(rig->supplied->id, port_id) != 0) {
        eep_buffer_printf(out, " --target %s", rig->supplied->id);
    }
    /* A built-in target has its tables in the disc's hash; another may have left them out. */
    return (!rig->library || add_file_hash(" --target sha256:", rig->target_name, out, err)) &&
           (!eep_rig_is_users(rig) || !rig->setup.tables ||
            add_file_hash(" --tables sha256:", rig->setup.tables, out, err));
}

/* Symbols decide what is called, stubbed and read, and those from a file are no part of the disc's hash. */
static void hash_symbols(const eep_program *program, char hex[65])
{
    eep_buffer list = {0};
    size_t count = 0;
    const eep_symbol *symbols = eep_program_symbols(program, &count);
    for (size_t i = 0; i < count; i++) {
        const eep_symbol *s = &symbols[i];
        eep_buffer_printf(&list, "%" PRIu32 " %" PRIu32 " %d %s\n", s->address, s->size, (int)s->type,
                          s->name);
    }
    eep_hash(list.data, list.size, hex);
    eep_buffer_free(&list);
}

static const char *reference_of(const eep_rig *rig)
{
    for (const eep_kind *kind = rig->target->kinds; kind->name && !rig->expectations; kind++) {
        if (eep_rig_has_original(rig, kind)) {
            return "original";
        }
    }
    return rig->expectations ? "digests" : "none";
}

/* A supplied port's command has paths of this computer, and shards from another must still merge. */
static const char *port_of(const eep_rig *rig)
{
    if (eep_rig_has_supplied_port(rig)) {
        return rig->supplied->file ? basename(rig->supplied->file) : "built-in";
    }
    return rig->port.command ? rig->port.command : rig->port.library ? rig->port.library : "built-in";
}

bool eep_identity_make(const eep_plan *plan, const char *port_id, eep_identity *identity, eep_error *err)
{
    const eep_rig *rig = plan->rig;
    *identity = (eep_identity){0};
    eep_plan_hash(plan, identity->selection_hash);
    if (rig->opened.program) {
        hash_symbols(rig->opened.program, identity->symbols_hash);
    }
    if (port_id) {
        eep_buffer_puts(&identity->port_id, port_id);
    } else if (eep_rig_has_supplied_port(rig) && rig->supplied->id) {
        eep_buffer_puts(&identity->port_id, rig->supplied->id);
    } else if (!eep_rig_has_outside_port(rig) && !eep_rig_is_users(rig)) {
        eep_buffer_add(&identity->port_id, EEP_PORT_HASH, SHORT_HASH);
    } else if (rig->port.library && !add_file_hash("", rig->port.library, &identity->port_id, err)) {
        return false;
    }
    if (!list_adjustments(rig, eep_buffer_text(&identity->port_id), &identity->adjustments, err)) {
        return false;
    }
    identity->is = (eep_run_identity){
        .version = EEP_VERSION,
        .target = rig->target->name,
        .disc = rig->opened.name,
        .disc_hash = rig->opened.hash,
        .symbols_hash = identity->symbols_hash,
        .is_game = rig->opened.is_game,
        .reference = reference_of(rig),
        .fpu = eep_fpu_name(rig->setup.fpu),
        .port = port_of(rig),
        .port_id = eep_buffer_text(&identity->port_id),
        .port_version = "",
        .adjustments = eep_buffer_text(&identity->adjustments),
        .selection_hash = identity->selection_hash,
        .shard = (int64_t)plan->shard,
        .shards = (int64_t)plan->shards,
        .items = (int64_t)eep_plan_items(plan),
    };
    return true;
}

void eep_identity_free(eep_identity *identity)
{
    eep_buffer_free(&identity->port_id);
    eep_buffer_free(&identity->adjustments);
}

static void refuse(const eep_run *run, const char *change, eep_error *err)
{
    eep_fail(err, EEP_BAD_INPUT,
             "cannot resume run %" PRId64 ": the %s has changed. It was of %s, with disc %s, port %s and "
             "float model %s. Leave out --resume to start a new run",
             run->id, change, run->is.selection, run->is.disc, run->is.port, run->is.fpu);
}

/* Newest first. An unfinished run of this very command is the one. A finished one is too, unless a newer
 * run of these cases waits to be finished: then that is meant, and something was changed. */
bool eep_identity_find(eep_store *store, const eep_run_identity *is, int64_t *id, eep_error *err)
{
    bool refused = false;
    bool same_cases_wait = false;
    *id = 0;
    sqlite3_stmt *row =
        eep_store_query(store, "SELECT id FROM runs WHERE shard = ? AND shards = ? ORDER BY id DESC", "ii",
                        is->shard, is->shards);
    for (bool newest = true; !*id && eep_store_next(store, row); newest = false) {
        eep_run run;
        if (eep_run_load(store, sqlite3_column_int64(row, 0), &run, err)) {
            bool same_cases = strcmp(run.is.selection_hash, is->selection_hash) == 0;
            bool unfinished = !eep_run_complete(&run);
            const char *change = eep_run_conflict(&run.is, is);
            change = change || same_cases ? change : "list of cases";
            if (!change && (unfinished || !same_cases_wait)) {
                *id = run.id;
            } else if (change && !refused &&
                       (same_cases || strcmp(run.is.selection, is->selection) == 0 ||
                        (newest && unfinished))) {
                refuse(&run, change, err);
                refused = true;
                same_cases_wait = same_cases && unfinished;
            }
        }
        eep_run_free(&run);
    }
    sqlite3_reset(row);
    return eep_store_ok(store, err) && (*id || !refused);
}
