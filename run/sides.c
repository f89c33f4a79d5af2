#include "run/sides.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/memory.h"
#include "bridge/digests.h"
#include "bridge/process.h"
#include "corpus/keys.h"
#include "run/field_names.h"
#include "run/target_load.h"
#include "targets/builtin.h"

static void use_folder_of(eep_rig *rig, const char *file)
{
    char *path = eep_strdup(file);
    rig->setup.data_folder = rig->library_folder = eep_strdup(dirname(path));
    free(path);
}

static bool take_supplied(eep_rig *rig, eep_error *err)
{
    const eep_supplied_target *supplied = rig->supplied;
    if (rig->target_name && !(supplied->file && strcmp(rig->target_name, supplied->file) == 0)) {
        eep_fail(err, EEP_BAD_INPUT, "--target %s: the caller has chosen the target", rig->target_name);
        return false;
    }
    if (!eep_target_check(supplied->target, err)) {
        if (supplied->file) {
            eep_fail_within(err, "%s", supplied->file);
        }
        return false;
    }
    rig->target = supplied->target;
    use_folder_of(rig, supplied->file ? supplied->file : ".");
    if (!eep_rig_has_outside_port(rig)) {
        rig->port.command = supplied->port_command;
    }
    return true;
}

static bool load_target(eep_rig *rig, eep_error *err)
{
    const char *name = rig->target_name;
    rig->target = eep_builtin_target(name);
    if (rig->target) {
        return true;
    }
    if (!strpbrk(name, "/.") && access(name, F_OK) != 0) {
        return eep_fail(err, EEP_NOT_FOUND,
                        "there is no target \"%s\"; give " EEP_BUILTIN_TARGETS
                        ", a Python file or a target library",
                        name);
    }
    if (!eep_target_load(name, &rig->target, &rig->library, err)) {
        return false;
    }
    use_folder_of(rig, name);
    return true;
}

bool eep_rig_find_target(eep_rig *rig, eep_error *err)
{
    if (!rig->target && !(rig->supplied ? take_supplied(rig, err) : load_target(rig, err))) {
        return false;
    }
    if (!rig->fpu_given) {
        rig->setup.fpu = rig->target->fpu;
    }
    return true;
}

static size_t append_all(const char **to, const char *const *from)
{
    size_t count = 0;
    for (; from && from[count]; count++) {
        if (to) {
            to[count] = from[count];
        }
    }
    return count;
}

static eep_program *open_files(const eep_rig *rig, const char *path, eep_error *err)
{
    const eep_supplied_target *own = rig->supplied ? rig->supplied : &(eep_supplied_target){0};
    const char *const *given = rig->setup.symbol_files;
    const char **symbols =
        eep_alloc(append_all(NULL, own->symbol_files) + append_all(NULL, given) + 1, sizeof *symbols);
    append_all(symbols + append_all(symbols, own->symbol_files), given);
    const char *const *overlays =
        rig->overlays && *rig->overlays ? rig->overlays : (const char *[]){own->overlay, NULL};
    eep_program *program = eep_program_open_with(path, overlays, symbols, err);
    free(symbols);
    return program;
}

/* The disc of a target that has no `open` is one executable. */
static bool open_program(eep_rig *rig, eep_error *err)
{
    const eep_setup *setup = &rig->setup;
    eep_opened *opened = &rig->opened;
    if (!setup->disc && !rig->target->program) {
        for (const eep_kind *kind = rig->target->kinds; kind->name; kind++) {
            if (kind->original) {
                return eep_fail(err, EEP_BAD_INPUT, "target %s needs its executable: give it with --disc",
                                rig->target->name);
            }
        }
        snprintf(opened->name, sizeof opened->name, "none");
        return true;
    }
    const char *named = setup->disc ? setup->disc : rig->target->program;
    char *path =
        setup->disc || *named == '/' ? eep_strdup(named) : eep_format("%s/%s", setup->data_folder, named);
    opened->program = rig->own_program = open_files(rig, path, err);
    snprintf(opened->name, sizeof opened->name, "%s", basename(path));
    free(path);
    if (!opened->program) {
        return false;
    }
    eep_buffer image = {0};
    size_t count = 0;
    const eep_segment *segments = eep_program_segments(opened->program, &count);
    for (size_t i = 0; i < count; i++) {
        eep_buffer_printf(&image, "%u %u ", segments[i].address, segments[i].size);
        eep_buffer_add(&image, segments[i].bytes, segments[i].size);
    }
    eep_hash(image.data, image.size, opened->hash);
    eep_buffer_free(&image);
    return true;
}

static bool open_disc(eep_rig *rig, eep_error *err)
{
    eep_fail(err, EEP_BAD_INPUT, "target %s could not open its disc", rig->target->name);
    rig->has_disc =
        rig->target->open ? rig->target->open(&rig->setup, &rig->opened, err) : open_program(rig, err);
    return rig->has_disc;
}

static void close_disc(eep_rig *rig)
{
    if (rig->has_disc && rig->target->open && rig->target->close) {
        rig->target->close(rig->opened.game);
    }
    eep_program_destroy(rig->own_program);
    rig->own_program = NULL;
    rig->opened = (eep_opened){0};
    rig->has_disc = false;
}

static bool alias_expected_cases(eep_rig *rig, eep_error *err)
{
    for (size_t i = 0; i < eep_expectations_count(rig->expectations); i++) {
        eep_case full;
        char text[EEP_CASE_TEXT];
        if (!eep_rig_read_case(rig, eep_expectations_case(rig->expectations, i), &full, text, err)) {
            return eep_fail_within(err, "%s: %s", eep_expectations_file(rig->expectations, i),
                                   eep_expectations_case(rig->expectations, i));
        }
        size_t twin = eep_expectations_find(rig->expectations, text);
        if (twin != SIZE_MAX && twin != i) {
            return eep_fail(err, EEP_BAD_INPUT, "%s: has the case \"%s\" twice, written in two ways",
                            eep_expectations_file(rig->expectations, i), text);
        }
        eep_expectations_alias(rig->expectations, i, text);
    }
    return true;
}

static bool serves_digests(const eep_opened *opened, const eep_expectations_origin *origin)
{
    return !*origin->disc_hash || strcmp(origin->disc_hash, opened->hash) == 0 ||
           (opened->shares_tables && opened->shares_tables(opened, origin->disc, origin->disc_hash));
}

/* With digests the disc serves only the built-in port and cases that have no params. It must be theirs. */
static bool open_with_digests(eep_rig *rig, eep_error *err)
{
    rig->expectations = eep_expectations_read(rig->target, rig->expect_files, err);
    if (!rig->expectations) {
        return false;
    }
    rig->expect = eep_expectations_name(rig->expectations);
    const eep_expectations_origin *origin = eep_expectations_origin_of(rig->expectations);
    if (origin->has_fpu && rig->fpu_given && origin->fpu != rig->setup.fpu) {
        return eep_fail(err, EEP_BAD_INPUT, "%s: was recorded under the %s float model, but --fpu is %s",
                        rig->expect, eep_fpu_name(origin->fpu), eep_fpu_name(rig->setup.fpu));
    }
    rig->setup.fpu = origin->has_fpu ? origin->fpu : rig->setup.fpu;
    bool needed = rig->setup.disc || !origin->has_params || !eep_rig_has_outside_port(rig);
    bool usable = open_disc(rig, err);
    if (usable && !serves_digests(&rig->opened, origin)) {
        usable =
            eep_fail(err, EEP_BAD_INPUT,
                     "%s: was recorded from another disc, %s with hash %.12s; this one is %s with hash %.12s",
                     rig->expect, origin->disc, origin->disc_hash, rig->opened.name, rig->opened.hash);
    }
    if (!usable) {
        close_disc(rig);
    }
    /* Where the disc itself is at hand, digests cannot make it the game. */
    bool disproved = usable && *origin->disc_hash && origin->is_game && !rig->opened.is_game;
    if (*origin->disc_hash && !disproved) {
        snprintf(rig->opened.name, sizeof rig->opened.name, "%s", *origin->disc ? origin->disc : "unnamed");
        snprintf(rig->opened.hash, sizeof rig->opened.hash, "%s", origin->disc_hash);
    } else if (!usable) {
        snprintf(rig->opened.name, sizeof rig->opened.name, "not recorded");
    }
    rig->opened.is_game = origin->is_game && !disproved;
    return usable ? alias_expected_cases(rig, err) : !needed;
}

static bool split_setting(const char *setting, eep_case *c, eep_error *err)
{
    char *line = eep_format("with %s", setting);
    bool ok = eep_case_parse(line, c, err) && c->count == 1;
    free(line);
    return ok || eep_fail(err, EEP_BAD_INPUT, "--with %s: expected one KEY=VALUE", setting);
}

/* Leaves *err as it is if the form has no such key. */
static bool form_takes(const eep_rig *rig, const eep_key *keys, const eep_case *setting, eep_error *err)
{
    const eep_key *key = eep_key_find(keys, setting->pairs[0].key);
    eep_case full;
    eep_case canonical;
    return key && !(key->flags & EEP_KEY_DERIVED) &&
           eep_keys_apply((const eep_key[]){*key, {0}}, rig->opened.game, setting, false, &full, &canonical,
                          err);
}

/* A misspelt key in --with would change nothing, and a bad value would be blamed on each case. */
static bool check_settings(const eep_rig *rig, eep_error *err)
{
    for (const char *const *setting = rig->with; setting && *setting; setting++) {
        eep_case c;
        if (!split_setting(*setting, &c, err)) {
            return false;
        }
        if (!rig->has_disc) {
            return eep_fail(err, EEP_BAD_INPUT, "--with %s: needs the disc, to resolve the changed cases",
                            *setting);
        }
        eep_fail(err, EEP_BAD_INPUT, "no kind of case has such a key");
        const eep_kind *kind = rig->target->kinds;
        while (kind->name && !form_takes(rig, kind->keys, &c, err) &&
               !form_takes(rig, kind->other_keys, &c, err)) {
            kind++;
        }
        if (!kind->name) {
            return eep_fail_within(err, "--with %s", *setting);
        }
    }
    return true;
}

bool eep_rig_open(eep_rig *rig, eep_error *err)
{
    if (!eep_rig_find_target(rig, err) || !eep_check_declared_names(rig, err) ||
        !(rig->expect_files && *rig->expect_files ? open_with_digests(rig, err) : open_disc(rig, err)) ||
        !check_settings(rig, err)) {
        return false;
    }
    if (rig->require_game && !rig->opened.is_game) {
        return eep_fail(err, EEP_BAD_INPUT, "--require-game: the disc is %s; give the game's with --disc",
                        rig->opened.name);
    }
    return !eep_rig_has_outside_port(rig) || eep_outside_verify(rig, err);
}

void eep_rig_close(eep_rig *rig)
{
    close_disc(rig);
    if (rig->expectations) {
        eep_expectations_free(rig->expectations);
    }
    if (rig->library) {
        dlclose(rig->library);
    }
    free(rig->library_folder);
}

const eep_kind *eep_rig_kind(const eep_rig *rig, const char *name, eep_error *err)
{
    for (const eep_kind *kind = rig->target->kinds; kind->name; kind++) {
        if (strcasecmp(kind->name, name) == 0) {
            return kind;
        }
    }
    if (err) {
        eep_fail(err, EEP_BAD_INPUT, "\"%.80s\" is not a kind of case; the kinds are", name);
        for (const eep_kind *kind = rig->target->kinds; kind->name; kind++) {
            eep_fail(err, EEP_BAD_INPUT, "%s %s%s", err->message, kind->name, kind[1].name ? "," : "");
        }
    }
    return NULL;
}

const eep_kind *eep_rig_read_case(const eep_rig *rig, const char *line, eep_case *full,
                                  char text[EEP_CASE_TEXT], eep_error *err)
{
    eep_case typed;
    eep_case canonical;
    const eep_kind *kind = eep_case_parse(line, &typed, err) ? eep_rig_kind(rig, typed.kind, err) : NULL;
    if (!kind) {
        return NULL;
    }
    if (!rig->has_disc) {
        *full = typed;
        eep_case_print(&typed, text);
        return kind;
    }
    bool other = kind->other_keys && eep_case_get(&typed, kind->other_keys->name);
    if (!eep_keys_apply(other ? kind->other_keys : kind->keys, rig->opened.game, &typed, false, full,
                        &canonical, err)) {
        if (kind->example && typed.count == 0) {
            eep_fail(err, err->status, "%s, as in: %s", err->message, kind->example);
        }
        return NULL;
    }
    if (kind->validate && !kind->validate(rig->opened.game, full, err)) {
        return NULL;
    }
    if (strlen(eep_case_print(&canonical, text)) == EEP_CASE_TEXT - 1) {
        eep_fail(err, EEP_TOO_LARGE, "the case is longer than the limit of %d bytes", EEP_CASE_TEXT - 2);
        return NULL;
    }
    return kind;
}

bool eep_rig_alter_case(const eep_rig *rig, const eep_key *keys, eep_case *c, eep_error *err)
{
    for (const char *const *setting = rig->with; *setting; setting++) {
        eep_case one;
        if (!split_setting(*setting, &one, err)) {
            return false;
        }
        const char *key = one.pairs[0].key;
        if (eep_key_find(keys, key) && !eep_case_set(c, key, "%s", one.pairs[0].value)) {
            return eep_fail(err, EEP_TOO_LARGE, "the case has no room for %s", *setting);
        }
    }
    return true;
}

bool eep_rig_is_users(const eep_rig *rig)
{
    return rig->library || rig->supplied;
}

bool eep_rig_has_supplied_port(const eep_rig *rig)
{
    return rig->supplied && rig->port.command && rig->port.command == rig->supplied->port_command;
}

static void add_options(eep_buffer *out, const char *option, const char *const *values)
{
    for (; values && *values; values++) {
        eep_buffer_printf(out, " %s ", option);
        eep_buffer_quote(out, *values);
    }
}

void eep_rig_adjustments(const eep_rig *rig, eep_buffer *out)
{
    add_options(out, "--only", rig->filter.only);
    add_options(out, "--ignore", rig->filter.ignore);
    add_options(out, "--with", rig->with);
    add_options(out, "--stub", rig->setup.stubs);
    add_options(out, "--no-stub", rig->setup.dropped_stubs);
    eep_buffer_puts(out, rig->setup.host_libc ? " --host-libc" : "");
}

bool eep_rig_alters_cases(const eep_rig *rig)
{
    return rig->with && *rig->with;
}

bool eep_rig_has_outside_port(const eep_rig *rig)
{
    return rig->port.command || rig->port.library;
}

bool eep_rig_has_original(const eep_rig *rig, const eep_kind *kind)
{
    return rig->opened.program && kind->original;
}
