#include "bridge/json_reader.h"

#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"

enum {
    DEPTH_LIMIT = 64,
    EXCERPT_SIZE = 100,
};

static char peek(const eep_json_span *rest)
{
    return rest->at < rest->end ? *rest->at : '\0';
}

static void skip_space(eep_json_span *rest)
{
    for (char c = peek(rest); c == ' ' || c == '\t' || c == '\r' || c == '\n'; c = peek(rest)) {
        rest->at++;
    }
}

static bool take(eep_json_span *rest, char c)
{
    bool found = peek(rest) == c;
    if (found) {
        rest->at++;
    }
    return found;
}

bool eep_json_accept(eep_json_span *rest, char c)
{
    skip_space(rest);
    return take(rest, c);
}

static bool skip_digits(eep_json_span *rest)
{
    const char *first = rest->at;
    while (peek(rest) >= '0' && peek(rest) <= '9') {
        rest->at++;
    }
    return rest->at != first;
}

static bool skip_number(eep_json_span *rest)
{
    take(rest, '-');
    if (!(take(rest, '0') || skip_digits(rest)) || (take(rest, '.') && !skip_digits(rest))) {
        return false;
    }
    if (take(rest, 'e') || take(rest, 'E')) {
        (void)(take(rest, '+') || take(rest, '-'));
        return skip_digits(rest);
    }
    return true;
}

/* Escapes are checked when a text is read. */
static bool skip_text(eep_json_span *rest)
{
    if (!eep_json_accept(rest, '"')) {
        return false;
    }
    while ((unsigned char)peek(rest) >= ' ' && peek(rest) != '"') {
        rest->at += peek(rest) == '\\' && rest->end - rest->at > 1 ? 2 : 1;
    }
    return take(rest, '"');
}

static bool skip_word(eep_json_span *rest, const char *word)
{
    size_t length = strlen(word);
    bool found = (size_t)(rest->end - rest->at) >= length && memcmp(rest->at, word, length) == 0;
    rest->at += found ? length : 0;
    return found;
}

static bool skip_scalar(eep_json_span *rest)
{
    switch (peek(rest)) {
    case '"':
        return skip_text(rest);
    case 't':
        return skip_word(rest, "true");
    case 'f':
        return skip_word(rest, "false");
    case 'n':
        return skip_word(rest, "null");
    default:
        return skip_number(rest);
    }
}

static bool skip_value(eep_json_span *rest)
{
    char closers[DEPTH_LIMIT];
    size_t depth = 0;
    for (;;) {
        if (depth && closers[depth - 1] == '}' && !(skip_text(rest) && eep_json_accept(rest, ':'))) {
            return false;
        }
        skip_space(rest);
        char opener = peek(rest);
        if ((opener == '[' || opener == '{') && depth < DEPTH_LIMIT) {
            rest->at++;
            char closer = opener == '[' ? ']' : '}';
            if (!eep_json_accept(rest, closer)) {
                closers[depth++] = closer;
                continue;
            }
        } else if (!skip_scalar(rest)) {
            return false;
        }
        while (depth && !eep_json_accept(rest, ',')) {
            if (!take(rest, closers[--depth])) {
                return false;
            }
        }
        if (!depth) {
            return true;
        }
    }
}

bool eep_json_next_element(eep_json_span *array, eep_json_span *value)
{
    eep_json_accept(array, ',');
    skip_space(array);
    value->at = array->at;
    bool found = skip_value(array);
    value->end = array->at;
    return found;
}

bool eep_json_next_member(eep_json_span *object, eep_buffer *name, eep_json_span *value)
{
    if (!eep_json_next_element(object, value)) {
        return false;
    }
    eep_json_read_text(*value, name);
    return eep_json_accept(object, ':') && eep_json_next_element(object, value);
}

const char *eep_json_excerpt(eep_json_span value, char shown[128])
{
    size_t size = (size_t)(value.end - value.at);
    eep_buffer text = {0};
    eep_buffer_printable(&text, value.at, EEP_MIN(size, EXCERPT_SIZE));
    size_t kept = EEP_MIN(text.size, EXCERPT_SIZE);
    while (kept < text.size && (text.data[kept] & 0xC0) == 0x80) {
        kept--;
    }
    snprintf(shown, 128, "%.*s%s", (int)kept, eep_buffer_text(&text),
             size > EXCERPT_SIZE || kept < text.size ? "..." : "");
    eep_buffer_free(&text);
    return shown;
}

static bool check_object(eep_json_span line, eep_error *err)
{
    char shown[128];
    eep_json_span rest = line;
    skip_space(&rest);
    if (peek(&rest) != '{') {
        return eep_fail(err, EEP_BAD_INPUT, "expected a JSON object, found: %s",
                        eep_json_excerpt(line, shown));
    }
    bool whole = skip_value(&rest);
    skip_space(&rest);
    if (rest.at == rest.end) {
        return whole ||
               eep_fail(err, EEP_BAD_INPUT, "the JSON is cut short: the line ends inside its object");
    }
    return eep_fail(err, EEP_BAD_INPUT, "not JSON from byte %td on: %s", rest.at - line.at + 1,
                    eep_json_excerpt(rest, shown));
}

bool eep_json_read_object(eep_json_span line, const char *const *names, size_t count, eep_json_span *values,
                          eep_error *err)
{
    memset(values, 0, count * sizeof *values);
    bool ok = check_object(line, err) && eep_json_accept(&line, '{');
    eep_buffer name = {0};
    for (eep_json_span value; ok && eep_json_next_member(&line, &name, &value);) {
        for (size_t i = 0; i < count; i++) {
            if (strcmp(names[i], eep_buffer_text(&name)) == 0) {
                ok = !values[i].end || eep_fail(err, EEP_BAD_INPUT, "\"%s\" comes twice", names[i]);
                values[i] = (eep_json_span){eep_json_is_literal(value, "null") ? NULL : value.at, value.end};
            }
        }
    }
    eep_buffer_free(&name);
    return ok;
}

bool eep_json_is_literal(eep_json_span value, const char *word)
{
    return value.at && skip_word(&value, word) && value.at == value.end;
}

bool eep_json_read_uint(eep_json_span value, uint64_t *number)
{
    uint64_t sum = 0;
    for (const char *c = value.at; c && c < value.end; c++) {
        unsigned digit = (unsigned)(*c - '0');
        if (digit > 9 || __builtin_mul_overflow(sum, 10, &sum) || __builtin_add_overflow(sum, digit, &sum)) {
            return false;
        }
    }
    *number = sum;
    return value.at != NULL;
}

/* Only a float prints as -0. */
static bool read_int(eep_json_span value, int64_t *number)
{
    bool negative = take(&value, '-');
    uint64_t magnitude = 0;
    if (!eep_json_read_uint(value, &magnitude) || magnitude - negative > INT64_MAX) {
        return false;
    }
    *number = (int64_t)(negative ? -magnitude : magnitude);
    return true;
}

bool eep_json_read_text(eep_json_span value, eep_buffer *text)
{
    eep_buffer_clear(text);
    if (!value.at || peek(&value) != '"') {
        return false;
    }
    size_t size = (size_t)(value.end - value.at);
    if (!memchr(value.at, '\\', size)) {
        eep_buffer_add(text, value.at + 1, size - 2);
        return true;
    }
    json_t *string = json_loadb(value.at, size, JSON_DECODE_ANY, NULL);
    if (!string) {
        return false;
    }
    eep_buffer_puts(text, json_string_value(string));
    json_decref(string);
    return true;
}

static const char *advice(eep_json_span value, const eep_field_def *def)
{
    if (peek(&value) == '[') {
        return def->scalar ? "expected one value, not an array" : "arrays are sent flat, not nested";
    }
    if (def->type == EEP_TEXT) {
        return "expected text, with proper escapes and no NUL";
    }
    return def->type == EEP_F32 ? "a float is sent as its 32 bits, in a whole number (1.5 is 1069547520)"
                                : "expected a whole number of at most 64 signed bits";
}

static bool add_element(eep_json_span value, const eep_field_def *def, eep_field *field, eep_buffer *text,
                        eep_error *err)
{
    int64_t number = 0;
    if (def->type == EEP_U64 ? eep_json_read_uint(value, (uint64_t *)&number)
                             : def->type != EEP_TEXT && read_int(value, &number)) {
        eep_field_add_int(field, number);
        return true;
    }
    if (def->type == EEP_TEXT && eep_json_read_text(value, text)) {
        eep_field_add_text(field, eep_buffer_text(text));
        return true;
    }
    char shown[128];
    char index[32] = "";
    if (!def->scalar) {
        snprintf(index, sizeof index, "[%zu]", field->count);
    }
    return eep_fail(err, EEP_BAD_INPUT, "%s%s is %s; %s", def->name, index, eep_json_excerpt(value, shown),
                    advice(value, def));
}

bool eep_json_array_has(eep_json_span names, const char *name)
{
    bool found = false;
    eep_buffer text = {0};
    bool is_list = names.at && take(&names, '[');
    for (eep_json_span element; is_list && !found && eep_json_next_element(&names, &element);) {
        found = eep_json_read_text(element, &text) && strcmp(eep_buffer_text(&text), name) == 0;
    }
    eep_buffer_free(&text);
    return found;
}

eep_field_def eep_json_infer_field(const char *name, eep_json_span value, eep_json_span floats)
{
    eep_field_def def = {.name = name, .type = eep_json_array_has(floats, name) ? EEP_F32 : EEP_I64};
    def.scalar = !take(&value, '[');
    for (eep_json_span element; def.type == EEP_I64 && eep_json_next_element(&value, &element);) {
        uint64_t number = 0;
        def.type = peek(&element) == '"'                                        ? EEP_TEXT
                   : eep_json_read_uint(element, &number) && number > INT64_MAX ? EEP_U64
                                                                                : EEP_I64;
    }
    return def;
}

bool eep_json_read_field(eep_json_span value, const eep_field_def *def, eep_snapshot *out, eep_error *err)
{
    char shown[128];
    if (eep_snapshot_find(out, def->name)) {
        return eep_fail(err, EEP_BAD_INPUT, "field \"%s\" comes twice", def->name);
    }
    if (!def->scalar && !take(&value, '[')) {
        return eep_fail(err, EEP_BAD_INPUT, "%s is %s; expected an array", def->name,
                        eep_json_excerpt(value, shown));
    }
    eep_field *field = eep_snapshot_field(out, def->name, def->type);
    field->scalar = def->scalar;
    eep_buffer text = {0};
    bool ok = true;
    for (eep_json_span element; ok && eep_json_next_element(&value, &element);) {
        ok = add_element(element, def, field, &text, err);
    }
    eep_buffer_free(&text);
    out->count -= !ok;
    return ok;
}
