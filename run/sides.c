#include "run/sides.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "bridge/digests.h"
#include "bridge/process.h"
#include "corpus/keys.h"
#include "emu/loader/saved_state.h"
#include "run/field_names.h"
#include "run/target_load.h"

static void use_folder_of(eep_sides *sides, const char *file)
{
    char *path = eep_strdup(file);
    sides->setup.data_folder = sides->library_folder = eep_strdup(dirname(path));
    free(path);
}

static bool take_supplied(eep_sides *sides, eep_error *err)
{
    const eep_supplied_target *supplied = sides->supplied;
    if (sides->target_name && !(supplied->file && strcmp(sides->target_name, supplied->file) == 0)) {
        eep_fail(err, EEP_BAD_INPUT, "--target %s: the caller has chosen the target", sides->target_name);
        return false;
    }
    if (!eep_target_check(supplied->target, err)) {
        if (supplied->file) {
            eep_fail_within(err, "%s", supplied->file);
        }
        return false;
    }
    sides->target = supplied->target;
    use_folder_of(sides, supplied->file ? supplied->file : ".");
    if (!eep_sides_has_outside_port(sides)) {
        sides->port.command = supplied->port_command;
    }
    return true;
}

static bool load_target(eep_sides *sides, eep_error *err)
{
    const char *name = sides->target_name;
    eep_fail(err, EEP_NOT_FOUND, "there is no target \"%s\"; give", name ? name : "");
    for (const eep_target *const *target = sides->built_in; *target; target++) {
        if (!name || strcasecmp(name, (*target)->name) == 0) {
            sides->target = *target;
            return true;
        }
        eep_fail(err, EEP_NOT_FOUND, "%s %s,", err->message, (*target)->name);
    }
    if (!name || (!strpbrk(name, "/.") && access(name, F_OK) != 0)) {
        eep_fail(err, EEP_NOT_FOUND, "%s a Python file or a target library", err->message);
        return false;
    }
    if (!eep_target_load(name, &sides->target, &sides->library, err)) {
        return false;
    }
    use_folder_of(sides, name);
    return true;
}

bool eep_sides_find_target(eep_sides *sides, eep_error *err)
{
    if (!sides->target && !(sides->supplied ? take_supplied(sides, err) : load_target(sides, err))) {
        return false;
    }
    if (!sides->fpu_given) {
        sides->setup.fpu = sides->target->fpu;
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

static eep_program *open_files(const eep_sides *sides, const char *path, eep_error *err)
{
    const eep_supplied_target *own = sides->supplied ? sides->supplied : &(eep_supplied_target){0};
    const char *const *given = sides->setup.symbol_files;
    const char **symbols =
        eep_alloc(append_all(NULL, own->symbol_files) + append_all(NULL, given) + 1, sizeof *symbols);
    append_all(symbols + append_all(symbols, own->symbol_files), given);
    const char *const *overlays =
        sides->overlays && *sides->overlays ? sides->overlays : (const char *[]){own->overlay, NULL};
    eep_program *program = eep_program_open_with(path, overlays, symbols, err);
    free(symbols);
    return program;
}

/* The disc of a target that has no `open` is one executable. */
static bool open_program(eep_sides *sides, eep_error *err)
{
    const eep_setup *setup = &sides->setup;
    eep_opened *opened = &sides->opened;
    if (!setup->disc && !sides->target->program) {
        for (const eep_kind *kind = sides->target->kinds; kind->name; kind++) {
            if (kind->original) {
                return eep_fail(err, EEP_BAD_INPUT, "target %s needs its executable: give it with --disc",
                                sides->target->name);
            }
        }
        snprintf(opened->name, sizeof opened->name, "none");
        return true;
    }
    const char *named = setup->disc ? setup->disc : sides->target->program;
    char *path =
        setup->disc || *named == '/' ? eep_strdup(named) : eep_format("%s/%s", setup->data_folder, named);
    opened->program = sides->own_program = open_files(sides, path, err);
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

static bool open_disc(eep_sides *sides, eep_error *err)
{
    eep_fail(err, EEP_BAD_INPUT, "target %s could not open its disc", sides->target->name);
    sides->has_disc = sides->target->open ? sides->target->open(&sides->setup, &sides->opened, err)
                                          : open_program(sides, err);
    /* No machine is left from `open`, so the program can still be added to. */
    return sides->has_disc &&
           (!sides->state || !sides->opened.program || sides->digests ||
            eep_program_open_state((eep_program *)sides->opened.program, sides->state, err));
}

static void close_disc(eep_sides *sides)
{
    if (sides->has_disc && sides->target->open && sides->target->close) {
        sides->target->close(sides->opened.game);
    }
    eep_program_destroy(sides->own_program);
    sides->own_program = NULL;
    sides->opened = (eep_opened){0};
    sides->has_disc = false;
}

static bool alias_expected_cases(eep_sides *sides, eep_error *err)
{
    for (size_t i = 0; i < eep_digests_count(sides->digests); i++) {
        eep_case full;
        char text[EEP_CASE_TEXT];
        if (!eep_sides_read_case(sides, eep_digests_case(sides->digests, i), &full, text, err)) {
            return eep_fail_within(err, "%s: %s", eep_digests_file(sides->digests, i),
                                   eep_digests_case(sides->digests, i));
        }
        size_t twin = eep_digests_find(sides->digests, text);
        if (twin != SIZE_MAX && twin != i) {
            return eep_fail(err, EEP_BAD_INPUT, "%s: has the case \"%s\" twice, written in two ways",
                            eep_digests_file(sides->digests, i), text);
        }
        eep_digests_alias(sides->digests, i, text);
    }
    return true;
}

static bool serves_digests(const eep_opened *opened, const eep_digests_origin *origin)
{
    return !*origin->disc_hash || strcmp(origin->disc_hash, opened->hash) == 0 ||
           (opened->shares_tables && opened->shares_tables(opened, origin->disc, origin->disc_hash));
}

/* With digests the disc serves only the built-in port and cases that have no params. It must be theirs. */
static bool open_with_digests(eep_sides *sides, eep_error *err)
{
    sides->digests = eep_digests_read(sides->target, sides->expect_files, err);
    if (!sides->digests) {
        return false;
    }
    sides->expect = eep_digests_name(sides->digests);
    const eep_digests_origin *origin = eep_digests_origin_of(sides->digests);
    if (origin->has_fpu && sides->fpu_given && origin->fpu != sides->setup.fpu) {
        return eep_fail(err, EEP_BAD_INPUT, "%s: was recorded under the %s float model, but --fpu is %s",
                        sides->expect, eep_fpu_name(origin->fpu), eep_fpu_name(sides->setup.fpu));
    }
    sides->setup.fpu = origin->has_fpu ? origin->fpu : sides->setup.fpu;
    bool needed = sides->setup.disc || !origin->has_params || !eep_sides_has_outside_port(sides);
    bool usable = open_disc(sides, err);
    if (usable && !serves_digests(&sides->opened, origin)) {
        usable =
            eep_fail(err, EEP_BAD_INPUT,
                     "%s: was recorded from another disc, %s with hash %.12s; this one is %s with hash %.12s",
                     sides->expect, origin->disc, origin->disc_hash, sides->opened.name, sides->opened.hash);
    }
    if (!usable) {
        close_disc(sides);
    }
    /* Where the disc itself is at hand, digests cannot make it the game. */
    bool disproved = usable && *origin->disc_hash && origin->is_game && !sides->opened.is_game;
    if (*origin->disc_hash && !disproved) {
        snprintf(sides->opened.name, sizeof sides->opened.name, "%s",
                 *origin->disc ? origin->disc : "unnamed");
        snprintf(sides->opened.hash, sizeof sides->opened.hash, "%s", origin->disc_hash);
    } else if (!usable) {
        snprintf(sides->opened.name, sizeof sides->opened.name, "not recorded");
    }
    sides->opened.is_game = origin->is_game && !disproved;
    return usable ? alias_expected_cases(sides, err) : !needed;
}

static bool split_setting(const char *setting, eep_case *c, eep_error *err)
{
    char *line = eep_format("with %s", setting);
    bool ok = eep_case_parse(line, c, err) && c->count == 1;
    free(line);
    return ok || eep_fail(err, EEP_BAD_INPUT, "--with %s: expected one KEY=VALUE", setting);
}

/* Leaves *err as it is if the form has no such key. */
static bool form_takes(const eep_sides *sides, const eep_key *keys, const eep_case *setting, eep_error *err)
{
    const eep_key *key = eep_key_find(keys, setting->pairs[0].key);
    eep_case full;
    eep_case canonical;
    return key && !(key->flags & EEP_KEY_DERIVED) &&
           eep_keys_apply((const eep_key[]){*key, {0}}, sides->opened.game, setting, false, &full, &canonical,
                          err);
}

/* A misspelt key in --with would change nothing, and a bad value would be blamed on each case. */
static bool check_settings(const eep_sides *sides, eep_error *err)
{
    for (const char *const *setting = sides->with; setting && *setting; setting++) {
        eep_case c;
        if (!split_setting(*setting, &c, err)) {
            return false;
        }
        if (!sides->has_disc) {
            return eep_fail(err, EEP_BAD_INPUT, "--with %s: needs the disc, to resolve the changed cases",
                            *setting);
        }
        eep_fail(err, EEP_BAD_INPUT, "no kind of case has such a key");
        const eep_kind *kind = sides->target->kinds;
        while (kind->name && !form_takes(sides, kind->keys, &c, err) &&
               !form_takes(sides, kind->other_keys, &c, err)) {
            kind++;
        }
        if (!kind->name) {
            return eep_fail_within(err, "--with %s", *setting);
        }
    }
    return true;
}

bool eep_sides_open(eep_sides *sides, eep_error *err)
{
    if (!eep_sides_find_target(sides, err) || !eep_check_declared_names(sides, err) ||
        !(sides->expect_files && *sides->expect_files ? open_with_digests(sides, err)
                                                      : open_disc(sides, err)) ||
        !check_settings(sides, err)) {
        return false;
    }
    if (sides->require_game && !sides->opened.is_game) {
        return eep_fail(err, EEP_BAD_INPUT, "--require-game: the disc is %s; give the game's with --disc",
                        sides->opened.name);
    }
    eep_port_spec port = eep_sides_port(sides);
    return !eep_sides_has_outside_port(sides) || eep_process_verify(&port, err);
}

eep_port_spec eep_sides_port(const eep_sides *sides)
{
    eep_port_spec port = sides->port;
    port.fpu = sides->setup.fpu;
    port.filter = &sides->filter;
    port.tables = sides->has_disc ? sides->target->tables : NULL;
    port.game = sides->opened.game;
    return port;
}

void eep_sides_close(eep_sides *sides)
{
    close_disc(sides);
    if (sides->digests) {
        eep_digests_free(sides->digests);
    }
    if (sides->library) {
        dlclose(sides->library);
    }
    free(sides->library_folder);
}

const eep_kind *eep_sides_kind(const eep_sides *sides, const char *name, eep_error *err)
{
    for (const eep_kind *kind = sides->target->kinds; kind->name; kind++) {
        if (strcasecmp(kind->name, name) == 0) {
            return kind;
        }
    }
    if (err) {
        eep_fail(err, EEP_BAD_INPUT, "\"%.80s\" is not a kind of case; the kinds are", name);
        for (const eep_kind *kind = sides->target->kinds; kind->name; kind++) {
            eep_fail(err, EEP_BAD_INPUT, "%s %s%s", err->message, kind->name, kind[1].name ? "," : "");
        }
    }
    return NULL;
}

const eep_kind *eep_sides_read_case(const eep_sides *sides, const char *line, eep_case *full,
                                    char text[EEP_CASE_TEXT], eep_error *err)
{
    eep_case typed;
    eep_case canonical;
    const eep_kind *kind = eep_case_parse(line, &typed, err) ? eep_sides_kind(sides, typed.kind, err) : NULL;
    if (!kind) {
        return NULL;
    }
    if (!sides->has_disc) {
        *full = typed;
        eep_case_print(&typed, text);
        return kind;
    }
    bool other = kind->other_keys && eep_case_get(&typed, kind->other_keys->name);
    if (!eep_keys_apply(other ? kind->other_keys : kind->keys, sides->opened.game, &typed, false, full,
                        &canonical, err)) {
        if (kind->example && typed.count == 0) {
            eep_fail(err, err->status, "%s, as in: %s", err->message, kind->example);
        }
        return NULL;
    }
    if (kind->validate && !kind->validate(sides->opened.game, full, err)) {
        return NULL;
    }
    if (strlen(eep_case_print(&canonical, text)) == EEP_CASE_TEXT - 1) {
        eep_fail(err, EEP_TOO_LARGE, "the case is longer than the limit of %d bytes", EEP_CASE_TEXT - 2);
        return NULL;
    }
    return kind;
}

const char *eep_sides_title(const eep_sides *sides, const char *line, char title[EEP_CASE_TEXT])
{
    eep_case full;
    eep_error unused;
    if (sides->target->version < 2 || !sides->target->title || !sides->has_disc ||
        !eep_sides_read_case(sides, line, &full, title, &unused) ||
        !sides->target->title(sides->opened.game, &full, title)) {
        return NULL;
    }
    eep_buffer printable = {0};
    eep_buffer_printable(&printable, title, strcspn(title, "\n"));
    const char *text = eep_buffer_text(&printable);
    snprintf(title, EEP_CASE_TEXT, "%.*s", (int)eep_cut_length(text, EEP_CASE_TEXT - 1), text);
    eep_buffer_free(&printable);
    return *title ? title : NULL;
}

bool eep_sides_alter_case(const eep_sides *sides, const eep_key *keys, eep_case *c, eep_error *err)
{
    for (const char *const *setting = sides->with; *setting; setting++) {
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

bool eep_sides_is_users(const eep_sides *sides)
{
    return sides->library || sides->supplied;
}

bool eep_sides_has_supplied_port(const eep_sides *sides)
{
    return sides->supplied && sides->port.command && sides->port.command == sides->supplied->port_command;
}

static void add_options(eep_buffer *out, const char *option, const char *const *values)
{
    for (; values && *values; values++) {
        eep_buffer_printf(out, " %s ", option);
        eep_buffer_quote(out, *values);
    }
}

void eep_sides_adjustments(const eep_sides *sides, eep_buffer *out)
{
    add_options(out, "--only", sides->filter.only);
    add_options(out, "--ignore", sides->filter.ignore);
    add_options(out, "--with", sides->with);
    add_options(out, "--stub", sides->setup.stubs);
    add_options(out, "--no-stub", sides->setup.dropped_stubs);
    eep_buffer_puts(out, sides->setup.host_libc ? " --host-libc" : "");
    eep_state_adjustment(sides->opened.program, out);
}

bool eep_sides_alters_cases(const eep_sides *sides)
{
    return sides->with && *sides->with;
}

bool eep_sides_has_outside_port(const eep_sides *sides)
{
    return sides->port.command || sides->port.library;
}

bool eep_sides_has_original(const eep_sides *sides, const eep_kind *kind)
{
    return sides->opened.program && kind->original;
}
