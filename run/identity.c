#include "run/identity.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"
#include "bridge/command_files.h"
#include "bridge/digests.h"

enum {
    MOST_FILE_BYTES = 1 << 30,
    SHORT_HASH = 16,
};

static bool hash_file(const char *path, char hex[65], eep_error *err)
{
    eep_buffer content = {0};
    char *file = eep_format("%s%s", strcmp(path, "-") == 0 ? "./" : "", path);
    bool ok = eep_file_read(file, MOST_FILE_BYTES, &content, err);
    eep_hash(content.data, content.size, hex);
    eep_buffer_free(&content);
    free(file);
    return ok;
}

static bool add_file_hash(const char *label, const char *path, eep_buffer *out, eep_error *err)
{
    char hex[65];
    bool ok = hash_file(path, hex, err);
    eep_buffer_printf(out, "%s%.*s", label, SHORT_HASH, hex);
    return ok;
}

static bool list_adjustments(const eep_sides *sides, const char *port_id, eep_buffer *out, eep_error *err)
{
    eep_sides_adjustments(sides, out);
    eep_buffer_puts(out, sides->fail_on_skip ? " --fail-on-skip" : "");
    if (sides->digests) {
        eep_buffer_printf(out, " --expect sha256:%.*s", SHORT_HASH,
                          eep_digests_origin_of(sides->digests)->file_hash);
        eep_digests_adjustments(sides->digests, out);
    }
    if (sides->supplied && sides->supplied->id && strcmp(sides->supplied->id, port_id) != 0) {
        eep_buffer_printf(out, " --target %s", sides->supplied->id);
    }
    /* A built-in target has its tables in the disc's hash; another may have left them out. */
    return (!sides->library || add_file_hash(" --target sha256:", sides->target_name, out, err)) &&
           (!eep_sides_is_users(sides) || !sides->setup.tables ||
            add_file_hash(" --tables sha256:", sides->setup.tables, out, err));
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

static const char *reference_of(const eep_sides *sides)
{
    for (const eep_kind *kind = sides->target->kinds; kind->name && !sides->digests; kind++) {
        if (eep_sides_has_original(sides, kind)) {
            return "original";
        }
    }
    return sides->digests ? "digests" : "none";
}

/* A supplied port's command has paths of this computer, and shards from another must still merge. */
static const char *port_of(const eep_sides *sides)
{
    if (eep_sides_has_supplied_port(sides)) {
        return sides->supplied->file ? basename(sides->supplied->file) : "built-in";
    }
    return sides->port.command ? sides->port.command : sides->port.library ? sides->port.library : "built-in";
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

static bool has_own_command(const eep_sides *sides)
{
    return sides->port.command && !eep_sides_has_supplied_port(sides);
}

static void list_files(const eep_sides *sides, const char *database, eep_port_files *files)
{
    eep_names paths = {0};
    if (sides->port.library) {
        eep_names_add(&paths, sides->port.library);
    } else if (has_own_command(sides)) {
        eep_command_files(sides->port.command, &paths);
    } else if (!eep_sides_is_users(sides)) {
        eep_port_files_add(files, "(built-in)", EEP_PORT_HASH);
    }
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = eep_names_at(&paths, i);
        char hex[65];
        eep_error unreadable;
        if (!is_same_file(path, database) && hash_file(path, hex, &unreadable)) {
            eep_port_files_add(files, path, hex);
        }
    }
    eep_names_free(&paths);
}

bool eep_identity_make(const eep_plan *plan, const char *port_id, const char *database,
                       eep_identity *identity, eep_error *err)
{
    const eep_sides *sides = plan->sides;
    *identity = (eep_identity){0};
    eep_plan_hash(plan, identity->selection_hash);
    if (sides->opened.program) {
        hash_symbols(sides->opened.program, identity->symbols_hash);
    }
    if (port_id) {
        eep_buffer_puts(&identity->port_id, port_id);
    } else if (eep_sides_has_supplied_port(sides) && sides->supplied->id) {
        eep_buffer_puts(&identity->port_id, sides->supplied->id);
    } else if (!eep_sides_has_outside_port(sides) && !eep_sides_is_users(sides)) {
        eep_buffer_add(&identity->port_id, EEP_PORT_HASH, SHORT_HASH);
    } else if (sides->port.library && !add_file_hash("", sides->port.library, &identity->port_id, err)) {
        return false;
    }
    if (!list_adjustments(sides, eep_buffer_text(&identity->port_id), &identity->adjustments, err)) {
        return false;
    }
    identity->is = (eep_run_identity){
        .version = EEP_VERSION,
        .target = sides->target->name,
        .disc = sides->opened.name,
        .disc_hash = sides->opened.hash,
        .symbols_hash = identity->symbols_hash,
        .is_game = sides->opened.is_game,
        .reference = reference_of(sides),
        .fpu = eep_fpu_name(sides->setup.fpu),
        .port = port_of(sides),
        .port_id = eep_buffer_text(&identity->port_id),
        .port_version = "",
        .adjustments = eep_buffer_text(&identity->adjustments),
        .selection_hash = identity->selection_hash,
        .shard = (int64_t)plan->shard,
        .shards = (int64_t)plan->shards,
        .batches = (int64_t)eep_plan_batches(plan),
    };
    list_files(sides, database, &identity->is.files);
    bool in_target = eep_sides_is_users(sides) && !sides->port.library && !has_own_command(sides);
    identity->hashed = in_target ? sides->library || sides->supplied->id : !port_id && !sides->port.command;
    return true;
}

void eep_identity_free(eep_identity *identity)
{
    eep_buffer_free(&identity->port_id);
    eep_buffer_free(&identity->adjustments);
    eep_port_files_free(&identity->is.files);
}

void eep_identity_forget_outputs(const eep_sides *sides, eep_store *store, const eep_run *run)
{
    for (size_t i = 0; has_own_command(sides) && i < run->is.files.count; i++) {
        const eep_port_file *file = &run->is.files.items[i];
        char hex[65];
        eep_error unreadable;
        if (hash_file(file->path, hex, &unreadable) && strcmp(hex, file->hash) != 0) {
            eep_store_do(store, "DELETE FROM port_files WHERE run = ? AND path = ?", "is", run->id,
                         file->path);
        }
    }
}
