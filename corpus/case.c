/* A case's text: words, quotes and pairs. What the keys mean is in keys.c. */
#include <eeparity/case.h>

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static const char *skip_space(const char *at)
{
    for (;;) {
        if (isspace((unsigned char)*at)) {
            at++;
        } else if (strncmp(at, "\xC2\xA0", 2) == 0) { /* a no-break space, as pasted from a web page */
            at += 2;
        } else {
            return at;
        }
    }
}

/* Reads one word as a shell would, and moves *at past it. */
static bool read_word(const char **at, char *word, size_t size, eep_error *err)
{
    const char *c = *at;
    size_t length = 0;
    char quote = 0;
    for (; *c && (quote || skip_space(c) == c); c++) {
        if (quote ? *c == quote : *c == '"' || *c == '\'') {
            quote = (char)(quote ? 0 : *c);
            continue;
        }
        c += *c == '\\' && c[1] && (!quote || (quote == '"' && strchr("\"\\", c[1])));
        if (length + 1 == size) {
            return eep_fail(err, EEP_TOO_LARGE, "\"%.40s...\" is longer than the limit of %zu bytes", *at,
                            size - 1);
        }
        word[length++] = *c;
    }
    word[length] = '\0';
    if (quote) {
        return eep_fail(err, EEP_BAD_INPUT, "the quote %c in %.80s is never closed", quote, *at);
    }
    *at = skip_space(c);
    return true;
}

static void lower(char *text)
{
    for (; *text; text++) {
        *text = (char)tolower((unsigned char)*text);
    }
}

static size_t key_length(const char *at)
{
    size_t length = 0;
    while (at[length] && at[length] != '=' && skip_space(at + length) == at + length) {
        length++;
    }
    return length;
}

/* Reads `key=value`, with any space around the sign. */
static bool read_pair(const char **at, eep_case *c, eep_error *err)
{
    size_t length = key_length(*at);
    const char *sign = skip_space(*at + length);
    if (*sign != '=' || length == 0) {
        return eep_fail(err, EEP_BAD_INPUT, "\"%.*s\" is not key=value (a value with spaces needs quotes)",
                        (int)EEP_MIN(EEP_MAX(length, 1), 80), *at);
    }
    if (length >= EEP_CASE_NAME || c->count == EEP_CASE_PAIRS) {
        return eep_fail(err, EEP_TOO_LARGE, "\"%.40s\": a case has at most %d keys, each of at most %d bytes",
                        *at, EEP_CASE_PAIRS, EEP_CASE_NAME - 1);
    }
    char *key = c->pairs[c->count].key;
    snprintf(key, EEP_CASE_NAME, "%.*s", (int)length, *at);
    lower(key);
    if (eep_case_get(c, key)) {
        return eep_fail(err, EEP_BAD_INPUT, "%s is given twice", key);
    }
    /* In `a= b=1` the value of a is empty; in `a= 1` it is 1. */
    const char *next = skip_space(sign + 1);
    *at = next[key_length(next)] == '=' ? sign + 1 : next;
    return read_word(at, c->pairs[c->count++].value, EEP_CASE_VALUE, err);
}

bool eep_case_parse(const char *line, eep_case *c, eep_error *err)
{
    c->count = 0;
    const char *at = skip_space(line);
    if (!read_word(&at, c->kind, sizeof c->kind, err)) {
        return false;
    }
    if (!*c->kind) {
        return eep_fail(err, EEP_BAD_INPUT, "the case is empty");
    }
    lower(c->kind);
    while (*at) {
        if (!read_pair(&at, c, err)) {
            return false;
        }
    }
    return true;
}

static void put(char *text, size_t *length, const char *part, size_t size)
{
    size = EEP_MIN(size, EEP_CASE_TEXT - 1 - *length);
    memcpy(text + *length, part, size);
    *length += size;
}

const char *eep_case_print(const eep_case *c, char text[EEP_CASE_TEXT])
{
    size_t length = 0;
    put(text, &length, c->kind, strlen(c->kind));
    for (size_t i = 0; i < c->count; i++) {
        const char *value = c->pairs[i].value;
        bool quoted = !*value || strpbrk(value, " \t\n\v\f\r\"'\\#\xA0");
        put(text, &length, " ", 1);
        put(text, &length, c->pairs[i].key, strlen(c->pairs[i].key));
        put(text, &length, "=\"", 1 + quoted);
        for (; *value; value++) {
            put(text, &length, "\\", *value == '"' || *value == '\\');
            put(text, &length, value, 1);
        }
        put(text, &length, "\"", quoted);
    }
    text[length] = '\0';
    return text;
}

static size_t position_of(const eep_case *c, const char *key)
{
    size_t i = 0;
    while (i < c->count && strcmp(c->pairs[i].key, key) != 0) {
        i++;
    }
    return i;
}

bool eep_case_set(eep_case *c, const char *key, const char *format, ...)
{
    char value[EEP_CASE_VALUE];
    va_list args;
    va_start(args, format);
    int length = vsnprintf(value, sizeof value, format, args);
    va_end(args);
    size_t i = position_of(c, key);
    if (length < 0 || length >= EEP_CASE_VALUE || strlen(key) >= EEP_CASE_NAME || i == EEP_CASE_PAIRS) {
        return false;
    }
    memmove(c->pairs[i].key, key, strlen(key) + 1);
    memcpy(c->pairs[i].value, value, (size_t)length + 1);
    c->count += i == c->count;
    return true;
}

bool eep_case_set_int(eep_case *c, const char *key, int64_t value)
{
    return eep_case_set(c, key, "%" PRId64, value);
}

const char *eep_case_get(const eep_case *c, const char *key)
{
    size_t i = position_of(c, key);
    return i < c->count ? c->pairs[i].value : NULL;
}

size_t eep_case_ints(const eep_case *c, const char *key, int64_t *values, size_t capacity)
{
    const char *value = eep_case_get(c, key);
    char list[EEP_CASE_VALUE] = "";
    if (value) {
        memcpy(list, value, strlen(value) + 1);
    }
    size_t count = 0;
    for (char *rest = list; rest && count < capacity; count++) {
        const char *item = strsep(&rest, ",");
        uint64_t wide = 0;
        if (eep_parse_uint(item, &wide)) {
            values[count] = (int64_t)wide;
        } else if (!eep_parse_int(item, &values[count])) {
            break;
        }
    }
    return count;
}

int64_t eep_case_int(const eep_case *c, const char *key)
{
    int64_t value = 0;
    return eep_case_ints(c, key, &value, 1) ? value : 0;
}
