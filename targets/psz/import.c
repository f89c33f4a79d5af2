/* Turns a file of captured fields into lines as `eeparity dump` prints them. docs/psz.md has its format. */
#include "targets/psz/game.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CAPTURES_LIMIT = 16 << 20, /* bytes */
    SIDES = 4,
};

typedef enum {
    TEXT,
    NUMBER,
    FOUR_NUMBERS,
    HEX,
} cell_form;

static const struct {
    const char *name, *field;
    cell_form form;
} columns[] = {
    {"code", "rooms.code", TEXT},
    {"x", "rooms.x", NUMBER},
    {"y", "rooms.y", NUMBER},
    {"rotation", "rooms.rotation", NUMBER},
    {"neighbours", "rooms.neighbours", FOUR_NUMBERS},
    {"doors", "rooms.doors", FOUR_NUMBERS},
    {"keys", "rooms.keys", NUMBER},
    {"layout", "rooms.layout", NUMBER},
    {"room_seed", "rooms.seed", HEX},
};

static bool is_integers(const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!json_is_integer(json_array_get(list, i))) {
            return false;
        }
    }
    return json_array_size(list) > 0;
}

static bool add_hex(json_t *field, const char *text)
{
    size_t digits = strncasecmp(text, "0x", 2) == 0 ? strspn(text + 2, "0123456789abcdefABCDEF") : 0;
    return digits > 0 && digits <= 8 && !text[2 + digits] &&
           json_array_append_new(field, json_integer(strtoll(text, NULL, 16))) == 0;
}

static bool add_cell(json_t *field, cell_form form, json_t *cell)
{
    if (form == FOUR_NUMBERS) {
        return json_array_size(cell) == SIDES && is_integers(cell) && json_array_extend(field, cell) == 0;
    }
    if (form == HEX && json_is_string(cell)) {
        return add_hex(field, json_string_value(cell));
    }
    return (form == TEXT ? json_is_string(cell) : json_is_integer(cell)) &&
           json_array_append(field, cell) == 0;
}

static bool add_rooms(const json_t *rooms, json_t *fields, eep_error *err)
{
    static const char *const expected[] = {[TEXT] = "a text",
                                           [NUMBER] = "a whole number",
                                           [FOUR_NUMBERS] = "a list of four whole numbers",
                                           [HEX] = "32 bits, like \"0x1234ABCD\""};
    if (json_array_size(rooms) == 0) {
        return eep_fail(err, EEP_BAD_INPUT, "\"rooms\" is missing or empty; expected a list of rooms");
    }
    for (size_t c = 0; c < EEP_COUNT(columns); c++) {
        json_t *field = json_array();
        json_object_set_new(fields, columns[c].field, field);
        for (size_t i = 0; i < json_array_size(rooms); i++) {
            const json_t *room = json_array_get(rooms, i);
            if (json_array_size(room) != EEP_COUNT(columns)) {
                return eep_fail(err, EEP_BAD_INPUT, "room %zu has %zu values; expected %zu", i,
                                json_array_size(room), EEP_COUNT(columns));
            }
            if (!add_cell(field, columns[c].form, json_array_get(room, c))) {
                return eep_fail(err, EEP_BAD_INPUT, "room %zu: \"%s\" should be %s", i, columns[c].name,
                                expected[columns[c].form]);
            }
        }
    }
    return true;
}

/* Whether a value is in range is for the case's own reader to say. */
static bool set_key(const json_t *capture, const char *key, eep_case *c, eep_error *err)
{
    const json_t *value = json_object_get(capture, key);
    bool ok = !value;
    if (json_is_string(value)) {
        ok = eep_case_set(c, key, "%s", json_string_value(value));
    } else if (json_is_integer(value)) {
        ok = eep_case_set_int(c, key, json_integer_value(value));
    } else if (is_integers(value)) {
        char *list = json_dumps(value, JSON_COMPACT);
        ok = list && eep_case_set(c, key, "%.*s", (int)strlen(list) - 2, list + 1);
        free(list);
    }
    return ok ||
           eep_fail(err, EEP_BAD_INPUT, "\"%s\" is no whole number, short list of them or short text", key);
}

static bool write_capture(const json_t *capture, FILE *out, eep_error *err)
{
    static const char *const keys[] = {"state", "area", "params", "rare", "section"};
    eep_case c = {.kind = "section"};
    for (size_t i = 0; i < EEP_COUNT(keys); i++) {
        if (!set_key(capture, keys[i], &c, err)) {
            return false;
        }
    }
    char text[EEP_CASE_TEXT];
    json_t *line = json_pack("{ss s{}}", "case", eep_case_print(&c, text), "fields");
    bool ok = line ? add_rooms(json_object_get(capture, "rooms"), json_object_get(line, "fields"), err)
                   : eep_fail(err, EEP_BAD_INPUT, "its inputs are too long for a case");
    if (ok) {
        json_dumpf(line, out, JSON_COMPACT);
        fputc('\n', out);
    }
    json_decref(line);
    return ok;
}

static bool check_columns(const json_t *names, eep_error *err)
{
    for (size_t c = 0; names && c < EEP_COUNT(columns); c++) {
        const char *name = json_string_value(json_array_get(names, c));
        if (!name || strcmp(name, columns[c].name) != 0) {
            return eep_fail(err, EEP_BAD_INPUT,
                            "\"room_columns\" has \"%.40s\" in place %zu; expected \"%s\"", name ? name : "",
                            c + 1, columns[c].name);
        }
    }
    return true;
}

static bool write_captures(const json_t *file, FILE *out, eep_error *err)
{
    const json_t *captures = json_object_get(file, "fields");
    if (!json_is_array(captures)) {
        return eep_fail(err, EEP_BAD_INPUT, "\"fields\" is missing; expected a list of captures");
    }
    for (size_t i = 0; i < json_array_size(captures); i++) {
        if (!write_capture(json_array_get(captures, i), out, err)) {
            return eep_fail_within(err, "capture %zu", i + 1);
        }
    }
    return true;
}

static bool mentions(const char *text, size_t size, const char *word)
{
    return size > 0 && memmem(text, size, word, strlen(word));
}

char *eep_psz_import(const char *text, size_t size, eep_error *err)
{
    if (mentions(text, size, "\"case\"") || !mentions(text, size, "\"rooms\"")) {
        return NULL;
    }
    if (size > CAPTURES_LIMIT) {
        eep_fail(err, EEP_TOO_LARGE, "the captures are larger than the limit of %d MB", CAPTURES_LIMIT >> 20);
        return NULL;
    }
    size_t mark = memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t problem;
    json_t *file = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &problem);
    if (!file) {
        eep_fail(err, EEP_BAD_INPUT, "line %d: the captures are not valid JSON: %s", problem.line,
                 problem.text);
        return NULL;
    }
    char *lines = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&lines, &length);
    bool ok =
        out && check_columns(json_object_get(file, "room_columns"), err) && write_captures(file, out, err);
    if (!out || fclose(out) != 0) {
        ok = eep_fail(err, EEP_SYSTEM, "no memory is left for the captures");
    }
    json_decref(file);
    if (!ok) {
        free(lines);
    }
    return ok ? lines : NULL;
}
