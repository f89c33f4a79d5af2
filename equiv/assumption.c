#include "equiv/assumption.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

#define DIGITS "0123456789"

static bool add_offset(const char *text, const char *joiner, bool even_zero, eep_buffer *path, eep_error *err)
{
    int64_t offset = 0;
    if (!eep_parse_int(text, &offset) || offset < -INT32_MAX || offset > INT32_MAX) {
        return eep_fail(err, EEP_BAD_INPUT, "\"%.80s\" is not an offset in bytes, such as 0x10", text);
    }
    if (offset || even_zero) {
        eep_buffer_printf(path, "%s%s0x%x", joiner, offset < 0 ? "-" : "", (unsigned)llabs(offset));
    }
    return true;
}

/* False if `name` is not a register that holds an argument. */
static bool add_register(const char *name, eep_buffer *path)
{
    name += *name == '$';
    int bank = tolower((unsigned char)*name);
    uint64_t number = 0;
    if (!bank || !eep_parse_uint(name + 1, &number) || name[1 + strspn(name + 1, DIGITS)]) {
        return false;
    }
    if ((bank == 'a' && number < 8) || (bank == 'f' && number >= 12 && number < 20)) {
        eep_buffer_printf(path, "%c%" PRIu64, bank, number);
    } else if (bank == 't' && number < 4) {
        eep_buffer_printf(path, "a%" PRIu64, number + 4);
    }
    return path->size;
}

static bool add_root(char *root, const eep_program *program, eep_buffer *path, eep_error *err)
{
    if (add_register(root, path)) {
        return true;
    }
    char *offset = root;
    strsep(&offset, "+");
    if (strcasecmp(root, "stack") == 0) {
        eep_buffer_puts(path, "stack");
        return add_offset(offset ? offset : "0", "+", true, path, err);
    }
    const eep_symbol *symbol = eep_program_find(program, root);
    uint64_t address = 0;
    if (symbol) {
        eep_buffer_puts(path, symbol->readable);
    } else if (eep_parse_uint(root, &address) && address <= UINT32_MAX) {
        eep_buffer_printf(path, "0x%08" PRIx64, address);
    } else if (*root && !strpbrk(root, "[]*<>!=,")) {
        /* A name that only the candidate has, or a misspelt one, which no input will use. */
        eep_buffer_puts(path, root);
    } else {
        return eep_fail(err, EEP_BAD_INPUT,
                        "\"%.80s\" is not an input, such as a1, f12, stack+0x8, a0->0x10 or a global's name",
                        root);
    }
    return !offset || add_offset(offset, "+", false, path, err);
}

/* Ends `text` at the first `separator`, and returns what follows it, or NULL. */
static char *cut(char *text, const char *separator)
{
    char *at = strstr(text, separator);
    if (at) {
        *at = '\0';
    }
    return at ? at + strlen(separator) : NULL;
}

static bool parse_path(char *text, const eep_program *program, eep_buffer *path, eep_error *err)
{
    bool ok = true;
    for (char *step = text, *rest = NULL; ok && step; step = rest) {
        rest = cut(step, "->");
        /* What a call answers or writes: rand(), rand()#2, Read().a1 */
        char *mark = step + strcspn(step, "(#");
        char *call = eep_strdup(mark);
        *mark = '\0';
        ok = step == text ? add_root(step, program, path, err) : add_offset(step, "->", true, path, err);
        eep_buffer_puts(path, call);
        free(call);
    }
    return ok;
}

/* `inwards` rounds a fraction to the whole number that is still inside the range. */
static bool parse_end(const char *text, double (*inwards)(double), double *real, int64_t *whole,
                      eep_error *err)
{
    text += *text == '+';
    text = strcasecmp(text, "null") == 0 ? "0" : text;
    uint64_t large = 0;
    if (eep_parse_int(text, whole)) {
        *real = (double)*whole;
        return true;
    }
    if (eep_parse_uint(text, &large)) {
        *whole = (int64_t)large;
        *real = (double)large;
        return true;
    }
    char *end = NULL;
    *real = strtod(text, &end);
    if (end == text || (*end && strcasecmp(end, "f") != 0) || !isfinite(*real) || strpbrk(text, "xX")) {
        return eep_fail(err, EEP_BAD_INPUT, "\"%.80s\" is not a number, such as 7, -1, 0x80 or 2.5", text);
    }
    *whole = *real >= 0x1p63 ? INT64_MAX : *real < -0x1p63 ? INT64_MIN : (int64_t)inwards(*real);
    return true;
}

static bool parse_range(char *text, eep_assumption *a, eep_error *err)
{
    const char *last = cut(text, "..");
    if (last && *last == '.') {
        return eep_fail(err, EEP_BAD_INPUT, "a range has two dots, as in 0..7 or 0.5..1.0");
    }
    last = last ? last : text;
    if (!parse_end(text, ceil, &a->min, &a->least, err) || !parse_end(last, floor, &a->max, &a->most, err)) {
        return false;
    }
    if (a->min > a->max) {
        return eep_fail(err, EEP_BAD_INPUT, "the range is empty; put the lower end first");
    }
    if (a->least > a->most && a->max >= 0x1p63) {
        return eep_fail(err, EEP_BAD_INPUT, "a range cannot cross 0x8000000000000000; write it as signed");
    }
    a->most = EEP_MAX(a->most, a->least); /* 0.25..0.75 holds no whole number */
    return true;
}

/* Drops the spaces around signs. One between two words stays, so that "1 0" is not read as 10. */
static char *without_spaces(const char *text)
{
    char *tight = eep_alloc(strlen(text) + 1, 1);
    for (size_t length = 0; *text; text++) {
        bool parts_words =
            length && isalnum((unsigned char)tight[length - 1]) && isalnum((unsigned char)text[1]);
        if (!isspace((unsigned char)*text) || parts_words) {
            tight[length++] = *text;
        }
    }
    return tight;
}

bool eep_assumption_parse(const char *text, const eep_program *program, eep_buffer *path,
                          eep_assumption *assumption, eep_error *err)
{
    eep_buffer_clear(path);
    char *tight = without_spaces(text);
    char *values = cut(tight, "=");
    bool ok = values ? parse_path(tight, program, path, err)
                     : eep_fail(err, EEP_BAD_INPUT, "expected INPUT=VALUE or INPUT=LOW..HIGH, as in a1=0..7");
    eep_buffer name = {0};
    if (ok && values && add_register(path->data, &name) && name.data[0] == 'f' && strpbrk(values, "xX")) {
        ok = eep_fail(err, EEP_BAD_INPUT, "%s holds a float; write its value, such as 1.0, not its bits",
                      name.data);
    }
    ok = ok && values && parse_range(values, assumption, err);
    eep_buffer_free(&name);
    free(tight);
    return ok;
}
