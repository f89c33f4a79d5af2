/* Files of digests. Each is checked whole at first and then kept as text, a line being read again when its
 * case runs: that takes a fraction of the memory, and threads share nothing that changes. */
#include "bridge/digests.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/text.h"
#include "bridge/digest_line.h"

enum {
    FILE_LIMIT = 1 << 30,
    LINE_LIMIT = 16 << 20,
};

#define NONE SIZE_MAX

typedef struct {
    size_t start, size, file, number;
    size_t next; /* another line for the same case, which may name other fields */
} line;

struct eep_digests {
    const eep_target *target;
    eep_buffer text; /* of all the files */
    eep_names files, adjustments;
    size_t file; /* the one being read */
    eep_buffer name, hashes;
    eep_digests_origin origin;
    line *lines;
    size_t line_count, line_capacity;
    eep_names fields; /* of the kinds that declare none */
    eep_names names;  /* the cases in order, and then their aliases */
    size_t count;     /* of cases */
    struct {
        size_t index;      /* the case of this name */
        size_t first_line; /* if it is not an alias */
    } * named;
    size_t named_capacity;
};

/* The line was accepted once, so this cannot fail. */
static void read_again(const eep_digests *e, size_t at, eep_digest *digest)
{
    eep_error err;
    eep_digest_parse(e->target, e->text.data + e->lines[at].start, e->lines[at].size, digest, &err);
}

static bool merge_text(char *known, const char *stated, const char *what, eep_error *err)
{
    if (!*known) {
        memcpy(known, stated, strlen(stated) + 1);
    }
    return !*stated || strcmp(known, stated) == 0 ||
           eep_fail(err, EEP_BAD_INPUT, "%s is \"%s\", and on an earlier line \"%s\"; a check has one disc",
                    what, stated, known);
}

static bool merge_origin(eep_digests_origin *all, const eep_digest *digest, eep_error *err)
{
    const eep_digests_origin *one = &digest->origin;
    if (one->has_fpu && all->has_fpu && one->fpu != all->fpu) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "the float model is %s, and on an earlier line %s; a check has one",
                        eep_fpu_name(one->fpu), eep_fpu_name(all->fpu));
    }
    if (one->has_fpu) {
        all->has_fpu = true;
        all->fpu = one->fpu;
    }
    all->is_game &= one->is_game;
    all->has_params &= one->has_params;
    return merge_text(all->disc_hash, one->disc_hash, "the disc's hash", err) &&
           merge_text(all->disc, one->disc, "the disc", err);
}

static size_t add_name(eep_digests *e, const char *text, size_t index)
{
    size_t number = eep_names_add(&e->names, text);
    e->named = eep_grow(e->named, &e->named_capacity, number + 1, sizeof *e->named);
    e->named[number].index = index;
    return number;
}

static bool check_repeat(const eep_digests *e, size_t earlier, const eep_digest *digest, eep_error *err)
{
    eep_digest first;
    read_again(e, earlier, &first);
    const char *conflict = eep_digest_conflict(&first, digest);
    const char *file =
        e->lines[earlier].file == e->file ? "" : eep_names_at(&e->files, e->lines[earlier].file);
    bool ok =
        !conflict || eep_fail(err, EEP_BAD_INPUT, "line %zu%s%s has the same case, %s, and disagrees on %s",
                              e->lines[earlier].number, *file ? " of " : "", file, digest->text, conflict);
    eep_digest_free(&first);
    return ok;
}

static bool add_line(eep_digests *e, const eep_lines *lines, const eep_digest *digest, eep_error *err)
{
    for (size_t i = 0; digest->named && i < digest->named->count; i++) {
        eep_names_add(&e->fields, digest->defs[i].name);
    }
    size_t at = e->line_count++;
    e->lines = eep_grow(e->lines, &e->line_capacity, e->line_count, sizeof *e->lines);
    e->lines[at] = (line){(size_t)(lines->line - e->text.data), lines->length, e->file, lines->number, NONE};
    if (digest->adjustments.size) {
        eep_names_add(&e->adjustments, digest->adjustments.data);
    }
    size_t index = eep_digests_find(e, digest->text);
    if (index == NONE) {
        index = add_name(e, digest->text, e->count++);
        e->named[index].first_line = at;
        return true;
    }
    size_t first = e->named[index].first_line;
    e->lines[at].next = e->lines[first].next;
    e->lines[first].next = at;
    return check_repeat(e, first, digest, err);
}

static bool read_line(eep_digests *e, const eep_lines *lines, eep_error *err)
{
    if (lines->length > LINE_LIMIT) {
        return eep_fail(err, EEP_TOO_LARGE, "longer than the limit of %d MB", LINE_LIMIT >> 20);
    }
    /* Files that were joined have a byte-order mark in the middle. */
    eep_lines unmarked = eep_lines_of(lines->line, lines->length);
    if (!eep_lines_next(&unmarked) || strspn(unmarked.line, " \t") >= unmarked.length) {
        return true;
    }
    unmarked.number = lines->number;
    eep_digest digest;
    bool ok = eep_digest_parse(e->target, unmarked.line, unmarked.length, &digest, err) &&
              merge_origin(&e->origin, &digest, err) && add_line(e, &unmarked, &digest, err);
    eep_digest_free(&digest);
    return ok;
}

static bool import(const eep_target *target, eep_buffer *text, eep_error *err)
{
    eep_error refusal = {0};
    char *lines = target->import ? target->import(eep_buffer_text(text), text->size, &refusal) : NULL;
    if (lines) {
        eep_buffer_clear(text);
        eep_buffer_puts(text, lines);
        free(lines);
    } else if (refusal.status != EEP_NO_ERROR) {
        *err = refusal;
        return false;
    }
    return true;
}

/* May take over what `text` holds. */
static bool add_file(eep_digests *e, const char *name, eep_buffer *text, eep_error *err)
{
    e->file = eep_names_add(&e->files, name);
    eep_hash(text->data, text->size, e->origin.file_hash);
    eep_buffer_puts(&e->hashes, e->origin.file_hash);
    if (e->name.size) {
        eep_hash(e->hashes.data, e->hashes.size, e->origin.file_hash);
    }
    eep_buffer_printf(&e->name, "%s%s", e->name.size ? " + " : "", name);
    if (strncmp(eep_buffer_text(text), "\xFF\xFE", 2) == 0 ||
        strncmp(eep_buffer_text(text), "\xFE\xFF", 2) == 0) {
        return eep_fail(err, EEP_BAD_INPUT, "%s: the file is UTF-16; save it as UTF-8", name);
    }
    if (!import(e->target, text, err)) {
        return eep_fail_within(err, "%s", name);
    }
    size_t start = e->text.size, known = e->line_count;
    if (start) {
        eep_buffer_add(&e->text, eep_buffer_text(text), text->size);
    } else {
        e->text = *text;
        *text = (eep_buffer){0};
    }
    for (eep_lines lines = eep_lines_of(eep_buffer_text(&e->text) + start, e->text.size - start);
         eep_lines_next(&lines);) {
        if (!read_line(e, &lines, err)) {
            return eep_fail_within(err, "%s, line %zu", name, lines.number);
        }
    }
    return e->line_count > known ||
           eep_fail(err, EEP_BAD_INPUT, "%s: nothing to compare: the file has no digests", name);
}

static eep_digests *create(const eep_target *target)
{
    eep_digests *e = eep_alloc(1, sizeof *e);
    e->target = target;
    e->origin = (eep_digests_origin){.is_game = true, .has_params = true};
    return e;
}

eep_digests *eep_digests_parse(const eep_target *target, const char *name, const char *text, size_t size,
                               eep_error *err)
{
    eep_digests *e = create(target);
    eep_buffer copy = {0};
    eep_buffer_add(&copy, text, size);
    if (!add_file(e, name, &copy, err)) {
        eep_digests_free(e);
        e = NULL;
    }
    eep_buffer_free(&copy);
    return e;
}

eep_digests *eep_digests_read(const eep_target *target, const char *const *paths, eep_error *err)
{
    eep_digests *e = create(target);
    for (; e && *paths; paths++) {
        eep_buffer text = {0};
        if (!eep_file_read(*paths, FILE_LIMIT, &text, err) ||
            !add_file(e, eep_file_name(*paths), &text, err)) {
            eep_digests_free(e);
            e = NULL;
        }
        eep_buffer_free(&text);
    }
    return e;
}

const char *eep_digests_name(const eep_digests *digests)
{
    return digests->name.data;
}

const char *eep_digests_file(const eep_digests *digests, size_t index)
{
    return eep_names_at(&digests->files, digests->lines[digests->named[index].first_line].file);
}

void eep_digests_adjustments(const eep_digests *digests, eep_buffer *out)
{
    for (size_t i = 0; i < digests->adjustments.count; i++) {
        const char *options = eep_names_at(&digests->adjustments, i);
        eep_buffer_puts(out, " (recorded with ");
        eep_buffer_printable(out, options, strlen(options));
        eep_buffer_puts(out, ")");
    }
}

void eep_digests_free(eep_digests *digests)
{
    if (digests) {
        eep_buffer_free(&digests->text);
        eep_buffer_free(&digests->name);
        eep_buffer_free(&digests->hashes);
        eep_names_free(&digests->files);
        eep_names_free(&digests->adjustments);
        eep_names_free(&digests->names);
        eep_names_free(&digests->fields);
        free(digests->lines);
        free(digests->named);
        free(digests);
    }
}

const eep_digests_origin *eep_digests_origin_of(const eep_digests *digests)
{
    return &digests->origin;
}

const eep_names *eep_digests_fields(const eep_digests *digests)
{
    return &digests->fields;
}

size_t eep_digests_count(const eep_digests *digests)
{
    return digests->count;
}

const char *eep_digests_case(const eep_digests *digests, size_t index)
{
    return eep_names_at(&digests->names, index);
}

void eep_digests_alias(eep_digests *digests, size_t index, const char *text)
{
    if (eep_digests_find(digests, text) == NONE) {
        add_name(digests, text, index);
    }
}

size_t eep_digests_find(const eep_digests *digests, const char *text)
{
    size_t number = eep_names_find(&digests->names, text);
    return number == EEP_NO_NAME ? NONE : digests->named[number].index;
}

bool eep_digests_params(const eep_digests *digests, size_t index, eep_case *params)
{
    eep_digest digest;
    read_again(digests, digests->named[index].first_line, &digest);
    if (digest.origin.has_params) {
        *params = digest.params;
    }
    eep_digest_free(&digest);
    return digest.origin.has_params;
}

void eep_digests_snapshot(const eep_digests *digests, size_t index, eep_snapshot *out)
{
    eep_digest digest;
    read_again(digests, digests->named[index].first_line, &digest);
    eep_snapshot_copy(out, digest.values);
    eep_digest_free(&digest);
}

size_t eep_digests_compare(const eep_digests *digests, size_t index, const eep_filter *filter,
                           const eep_snapshot *port, eep_differences *out)
{
    size_t most = 0;
    size_t known = out->count;
    for (size_t at = digests->named[index].first_line; at != NONE && out->count == known;
         at = digests->lines[at].next) {
        eep_digest digest;
        read_again(digests, at, &digest);
        size_t compared = eep_digest_compare(&digest, filter, port, out);
        most = EEP_MAX(most, compared);
        eep_digest_free(&digest);
    }
    return most;
}
