#include "equiv/hints_list.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "emu/loader/demangle.h"
#include "equiv/assumption.h"
#include "equiv/signature.h"

/* What became of an assumption. Its `used` points to the start of this. */
typedef struct {
    bool used;
    bool applied; /* to a function that was run */
    bool reused;  /* to one whose result came from an earlier run */
} usage;

static char *trimmed(const char *text, size_t length)
{
    while (length && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    while (length && isspace((unsigned char)*text)) {
        text++;
        length--;
    }
    return eep_format("%.*s", (int)length, text);
}

/* The colon after FUNCTION, which is not half of a "::". */
static const char *find_colon(const char *text)
{
    for (const char *at = text; (at = strchr(at, ':')); at += strspn(at, ":")) {
        if (at[1] != ':') {
            return at;
        }
    }
    return NULL;
}

static bool parse_hint(const eep_program *program, const char *text, eep_hint *hint, eep_error *err)
{
    eep_buffer word = {0};
    bool ok = false;
    if (hint->is_signature) {
        ok = eep_signature_parse(text, eep_program_abi(program), &word, &hint->signature, err);
        hint->function = word.data;
        return ok;
    }
    const char *colon = find_colon(text);
    ok = eep_assumption_parse(colon ? colon + 1 : text, program, &word, &hint->assumption, err);
    hint->function = colon ? trimmed(text, (size_t)(colon - text)) : NULL;
    hint->assumption.path = word.data;
    hint->assumption.used = eep_alloc(1, sizeof(usage));
    return ok;
}

static void free_hint(eep_hint *hint)
{
    free(hint->origin);
    free(hint->function);
    free((char *)hint->assumption.path);
    free(hint->assumption.used);
}

bool eep_hints_add(eep_hint_list *list, const char *where, const char *text, bool is_signature,
                   eep_error *err)
{
    if (list->count == EEP_HINT_LIMIT || strlen(text) > EEP_HINT_LENGTH_LIMIT) {
        return eep_fail(err, EEP_TOO_LARGE,
                        "%s: the limit is %d assumptions and signatures, of %d bytes each", where,
                        EEP_HINT_LIMIT, EEP_HINT_LENGTH_LIMIT);
    }
    eep_hint hint = {.origin = eep_format("%s \"%.*s\"", where, (int)eep_cut_length(text, 200), text),
                     .is_signature = is_signature};
    if (!parse_hint(list->program, text, &hint, err)) {
        eep_fail_within(err, "%s", hint.origin);
        free_hint(&hint);
        return false;
    }
    list->items = eep_grow(list->items, &list->capacity, list->count + 1, sizeof hint);
    list->items[list->count++] = hint;
    return true;
}

/* A # within a word is no comment: "rand()#2" is the second call. */
static bool starts_comment(const eep_lines *lines, const char *at)
{
    bool has_next = at + 1 < lines->line + lines->length;
    bool is_count =
        at > lines->line && !isspace((unsigned char)at[-1]) && has_next && isdigit((unsigned char)at[1]);
    return *at == '#' ? !is_count : *at == '/' && has_next && at[1] == '/';
}

/* An = that follows the brackets is an assumption's: "rand()=0..9". */
static bool is_prototype(const char *line)
{
    const char *bracket = strrchr(line, ')');
    return bracket ? !strchr(bracket, '=') : strchr(line, '(') && !strchr(line, '=');
}

/* *in_comment says whether a C comment goes on from line to line. */
static char *without_comments(const eep_lines *lines, bool *in_comment)
{
    eep_buffer kept = {0};
    const char *end = lines->line + lines->length;
    for (const char *at = lines->line; at < end; at++) {
        const char *marker = *in_comment ? "*/" : "/*";
        if (at + 1 < end && memcmp(at, marker, 2) == 0) {
            *in_comment = !*in_comment;
            eep_buffer_puts(&kept, " ");
            at++;
        } else if (!*in_comment && starts_comment(lines, at)) {
            break;
        } else if (!*in_comment) {
            eep_buffer_add(&kept, at, 1);
        }
    }
    char *text = trimmed(eep_buffer_text(&kept), kept.size);
    eep_buffer_free(&kept);
    return text;
}

bool eep_hints_load(eep_hint_list *list, const char *name, const char *text, size_t size, eep_error *err)
{
    if (memchr(text, '\0', size)) {
        return eep_fail(err, EEP_BAD_INPUT, "%s is not UTF-8 text; save it as UTF-8", name);
    }
    bool ok = true;
    bool in_comment = false;
    for (eep_lines lines = eep_lines_of(text, size); ok && eep_lines_next(&lines);) {
        char *line = without_comments(&lines, &in_comment);
        char *where = eep_format("%s:%zu:", name, lines.number);
        ok = !*line || eep_hints_add(list, where, line, is_prototype(line), err);
        free(where);
        free(line);
    }
    return ok && (!in_comment || eep_fail(err, EEP_BAD_INPUT, "%s: a comment has no closing */", name));
}

bool eep_hints_open(eep_hint_list *list, const char *path, eep_error *err)
{
    eep_buffer text = {0};
    bool ok = eep_file_read(path, EEP_HINTS_FILE_LIMIT, &text, err) &&
              eep_hints_load(list, eep_file_name(path), eep_buffer_text(&text), text.size, err);
    eep_buffer_free(&text);
    return ok;
}

void eep_hints_free(eep_hint_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free_hint(&list->items[i]);
    }
    free(list->items);
}

bool eep_function_matches(const char *pattern, const eep_function_names *names)
{
    const char *all[] = {names->shown, names->linker, names->source};
    bool is_pattern = strpbrk(pattern, "*?[\\");
    for (size_t i = 0; i < EEP_COUNT(all); i++) {
        if (strcmp(pattern, all[i]) == 0 || (is_pattern && fnmatch(pattern, all[i], 0) == 0)) {
            return true;
        }
    }
    return false;
}

static void assume(const eep_assumption *assumption, eep_assumption *all, size_t *count)
{
    size_t i = 0;
    while (i < *count && strcmp(all[i].path, assumption->path) != 0) {
        i++;
    }
    all[i] = *assumption;
    *count += i == *count;
}

void eep_hints_for(const eep_hint_list *list, const eep_pair *pair, eep_hints *hints)
{
    eep_buffer source = {0};
    eep_demangle(pair->linker_name, &source);
    eep_function_names names = {pair->name, pair->linker_name, eep_buffer_text(&source)};
    eep_assumption *all = eep_alloc(list->count, sizeof *all);
    *hints = (eep_hints){0};
    eep_signature_of(list->program, pair, &hints->signature);
    for (size_t i = 0; i < list->count; i++) {
        if (!list->items[i].function) {
            assume(&list->items[i].assumption, all, &hints->assumption_count);
        }
    }
    for (size_t i = 0; i < list->count; i++) {
        const eep_hint *hint = &list->items[i];
        if (!hint->function || !eep_function_matches(hint->function, &names)) {
            continue;
        }
        if (hint->is_signature) {
            /* "void Foo()" gives only the result. */
            hints->signature = hint->signature.count ? hint->signature : hints->signature;
            hints->signature.result = hint->signature.result;
        } else {
            assume(&hint->assumption, all, &hints->assumption_count);
        }
    }
    hints->assumptions =
        memcpy(eep_alloc(hints->assumption_count, sizeof *all), all, hints->assumption_count * sizeof *all);
    free(all);
    eep_buffer_free(&source);
}

void eep_hints_note(const eep_hints *hints, bool reused)
{
    for (size_t i = 0; i < hints->assumption_count; i++) {
        usage *use = (usage *)hints->assumptions[i].used;
        *(reused ? &use->reused : &use->applied) = true;
    }
}

static bool names_a_function(const eep_program *program, const char *pattern)
{
    if (eep_program_find(program, pattern)) {
        return true;
    }
    size_t count = 0;
    const eep_symbol *symbols = eep_program_symbols(program, &count);
    for (size_t i = 0; i < count; i++) {
        eep_function_names names = {symbols[i].readable, symbols[i].name, symbols[i].readable};
        if (eep_function_matches(pattern, &names)) {
            return true;
        }
    }
    return false;
}

const char *eep_hint_unused(const eep_hint_list *list, const eep_hint *hint)
{
    const usage *use = (const usage *)hint->assumption.used;
    if (use && (use->applied || use->reused)) {
        return use->reused || use->used ? NULL : "no function read this input";
    }
    return !hint->function || names_a_function(list->program, hint->function)
               ? NULL
               : "the original has no such function";
}
