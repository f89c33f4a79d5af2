/* Reads a tables file, one row a line, into the JSON of `eeparity tables`. docs/psz.md has the format. */
#include "targets/psz/game.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_LIMIT = 1000,
    ROW_LIMIT = 100000,
    ROOM_LIMIT = 4096,
    LIST_LIMIT = 1000, /* the records of a group, or the templates of a room */
    NAME_LIMIT = 63,
    WEIGHT_LIMIT = 1000000,
    POSITION_LIMIT = 1000000,
    GROUPS = 6,
    MOST_WAVES = 3,
    MOST_WORDS = 8,
};

typedef struct {
    char text[LINE_LIMIT + 1];
    char *words[MOST_WORDS];
    size_t count; /* may be more than were kept */
    bool has_semicolon;
} row;

/* A spreadsheet that writes decimal commas separates with semicolons or tabs. */
static void split(row *r)
{
    r->text[strcspn(r->text, "#")] = '\0';
    r->has_semicolon = strchr(r->text, ';') != NULL;
    const char *separators = strpbrk(r->text, ";\t") ? " \t;\"" : " ,\"";
    for (char *c = r->text; *c; c++) {
        if (strncmp(c, "\xC2\xA0", 2) == 0) { /* a no-break space */
            c[0] = c[1] = ' ';
        }
        *c = (char)tolower((unsigned char)*c);
    }
    char *rest = NULL;
    r->count = 0;
    for (char *word = strtok_r(r->text, separators, &rest); word; word = strtok_r(NULL, separators, &rest)) {
        r->words[r->count < MOST_WORDS ? r->count : MOST_WORDS - 1] = word;
        r->count++;
    }
}

static bool read_number(char *word, double *value)
{
    char *comma = strchr(word, ',');
    if (comma) {
        *comma = '.';
    }
    char *end = NULL;
    *value = strtod(word, &end);
    if (comma) {
        *comma = ',';
    }
    return end != word && !*end && isfinite(*value);
}

/* "1,000" and "1.000" may mean one or a thousand, so a whole number has digits only. */
static bool read_whole(const char *word, const char *what, int min, int max, int *value, eep_error *err)
{
    char *end = NULL;
    long number = strtol(word, &end, 10);
    *value = (int)number;
    return (!*end && number >= min && number <= max) ||
           eep_fail(err, EEP_BAD_INPUT, "%s is \"%.40s\"; expected a whole number from %d to %d", what, word,
                    min, max);
}

static bool check_name(const char *word, const char *what, eep_error *err)
{
    size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789_-+./:");
    return (!word[length] && length <= NAME_LIMIT) ||
           eep_fail(err, EEP_BAD_INPUT,
                    "%s is \"%.80s\"; expected at most %d ASCII letters, digits and _-+./:", what, word,
                    NAME_LIMIT);
}

static bool append(json_t *list, json_t *item, const char *what, eep_error *err)
{
    json_array_append_new(list, item);
    return json_array_size(list) <= LIST_LIMIT ||
           eep_fail(err, EEP_TOO_LARGE, "more than the limit of %d %s", LIST_LIMIT, what);
}

static bool set_once(json_t *room, const char *key, json_t *value, eep_error *err)
{
    const json_t *earlier = json_object_get(room, key);
    bool agrees = !earlier || json_equal(earlier, value);
    json_object_set_new(room, key, value);
    return agrees || eep_fail(err, EEP_BAD_INPUT, "an earlier line gives this room other %s", key);
}

static bool read_object(json_t *room, char **values, eep_error *err)
{
    int group = 0;
    if (!read_whole(values[0], "the group", 0, GROUPS - 1, &group, err) ||
        !check_name(values[1], "the kind", err)) {
        return false;
    }
    double at[3];
    for (int i = 0; i < 3; i++) {
        if (!read_number(values[2 + i], &at[i]) || fabs(at[i]) > POSITION_LIMIT) {
            return eep_fail(err, EEP_BAD_INPUT, "%c is \"%.40s\"; expected a number from -%d to %d", "xyz"[i],
                            values[2 + i], POSITION_LIMIT, POSITION_LIMIT);
        }
    }
    return append(json_array_get(json_object_get(room, "groups"), (size_t)group),
                  json_pack("{ss sf sf sf}", "kind", values[1], "x", at[0], "y", at[1], "z", at[2]),
                  "objects in a group", err);
}

static bool read_waves(json_t *room, char **values, eep_error *err)
{
    int min = 0;
    int max = 0;
    return read_whole(values[0], "the least number of waves", 1, MOST_WAVES, &min, err) &&
           read_whole(values[1], "the greatest number of waves", min, MOST_WAVES, &max, err) &&
           set_once(room, "waves", json_pack("[ii]", min, max), err);
}

static bool read_template(json_t *room, char **values, eep_error *err)
{
    int weight = 0;
    return check_name(values[0], "the name", err) &&
           read_whole(values[1], "the weight", 1, WEIGHT_LIMIT, &weight, err) &&
           append(json_object_get(room, "templates"),
                  json_pack("{ss si}", "name", values[0], "weight", weight), "templates for a room", err);
}

static bool read_doors(json_t *room, char **values, eep_error *err)
{
    json_t *doors = json_array();
    for (int side = 0; side < 4; side++) {
        if (strchr(values[0], "nesw"[side])) {
            json_array_append_new(doors, json_integer(side));
        }
    }
    if (json_array_size(doors) != strlen(values[0])) {
        json_decref(doors);
        return eep_fail(err, EEP_BAD_INPUT,
                        "the doors are \"%.40s\"; expected some of the letters NESW, once each", values[0]);
    }
    return set_once(room, "doors", doors, err);
}

/* "tb3" or "s01a_tb3". */
static bool is_room_name(const char *name)
{
    const unsigned char *c = (const unsigned char *)name;
    if (strlen(name) == 8 && c[0] == 's' && isdigit(c[1]) && isdigit(c[2]) && strchr("aebz", c[3]) &&
        c[4] == '_') {
        c += 5;
    }
    return c[0] && strchr("sgniltx", c[0]) && islower(c[1]) && isdigit(c[2]) && !c[3];
}

static json_t *find_room(json_t *rooms, const char *name, eep_error *err)
{
    if (!is_room_name(name)) {
        eep_fail(err, EEP_BAD_INPUT,
                 "the room is \"%.40s\"; expected a code like tb3 or a name like s01a_tb3", name);
        return NULL;
    }
    if (!json_object_get(rooms, name)) {
        json_object_set_new(rooms, name, json_pack("{s[[][][][][][]] s[]}", "groups", "templates"));
    }
    if (json_object_size(rooms) > ROOM_LIMIT) {
        eep_fail(err, EEP_TOO_LARGE, "more than the limit of %d rooms", ROOM_LIMIT);
        return NULL;
    }
    return json_object_get(rooms, name);
}

/* Between tabs, "1,250" is what a spreadsheet writes for 1250 in one country and for 1.25 in another. */
static bool check_commas(const row *r, eep_error *err)
{
    for (size_t i = 0; i < r->count && !r->has_semicolon; i++) {
        const char *digits = r->words[i] + strspn(r->words[i], "+-");
        size_t whole = strspn(digits, "0123456789");
        if (whole >= 1 && whole <= 3 && *digits != '0' && digits[whole] == ',' &&
            strlen(digits + whole) == 4) {
            return eep_fail(err, EEP_BAD_INPUT,
                            "the comma in \"%.40s\" may mark thousands or decimals; drop it or write a point",
                            r->words[i]);
        }
    }
    return true;
}

static bool read_row(json_t *rooms, row *r, eep_error *err)
{
    static const struct {
        const char *name, *values;
        size_t count;
        bool (*read)(json_t *room, char **values, eep_error *err);
    } forms[] = {
        {"object", "GROUP KIND X Y Z", 5, read_object},
        {"waves", "MIN MAX", 2, read_waves},
        {"template", "NAME WEIGHT", 2, read_template},
        {"doors", "SIDES", 1, read_doors},
    };
    for (size_t i = 0; i < EEP_COUNT(forms); i++) {
        if (strcmp(r->words[0], forms[i].name) != 0) {
            continue;
        }
        if (r->count != forms[i].count + 2) {
            return eep_fail(err, EEP_BAD_INPUT, "the row has %zu words; expected the %zu of \"%s ROOM %s\"%s",
                            r->count, forms[i].count + 2, forms[i].name, forms[i].values,
                            r->count > forms[i].count + 2 ? "; a space or a comma splits a name or a number"
                                                          : "");
        }
        json_t *room = find_room(rooms, r->words[1], err);
        return room && check_commas(r, err) && forms[i].read(room, r->words + 2, err);
    }
    return eep_fail(
        err, EEP_BAD_INPUT,
        "the row begins with \"%.40s\"; expected object, waves, template or doors, or # before a title "
        "or a comment",
        r->words[0]);
}

/* Copies the line at *text, less any byte-order mark, and steps over its LF, CRLF or CR. */
static bool take_line(const char **text, const char *end, row *r, eep_error *err)
{
    const char *at = *text;
    at += end - at >= 3 && memcmp(at, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    size_t length = 0;
    for (; at < end && *at != '\n' && *at != '\r'; at++) {
        if (*at == '\0') {
            return eep_fail(err, EEP_BAD_INPUT,
                            "the file is UTF-16, or is not text; save it as text in UTF-8");
        }
        if (length == LINE_LIMIT) {
            return eep_fail(err, EEP_TOO_LARGE, "longer than the limit of %d bytes", LINE_LIMIT);
        }
        r->text[length++] = *at;
    }
    r->text[length] = '\0';
    *text = at + (end - at >= 2 && memcmp(at, "\r\n", 2) == 0 ? 2 : at < end);
    return true;
}

static bool read_rows(json_t *rooms, const char *name, const char *text, size_t size, eep_error *err)
{
    const char *end = text + size;
    size_t rows = 0;
    for (size_t line = 1; text < end; line++) {
        row r;
        if (!take_line(&text, end, &r, err)) {
            return eep_fail_within(err, "%s, line %zu", name, line);
        }
        split(&r);
        if (r.count && ++rows > ROW_LIMIT) {
            return eep_fail(err, EEP_TOO_LARGE, "%s: more than the limit of %d rows", name, ROW_LIMIT);
        }
        if (r.count && !read_row(rooms, &r, err)) {
            return eep_fail_within(err, "%s, line %zu", name, line);
        }
    }
    return rows > 0 || eep_fail(err, EEP_BAD_INPUT, "%s: has no rows", name);
}

json_t *eep_psz_tables_parse(const char *name, const char *text, size_t size, eep_error *err)
{
    if (size > PSZ_TABLES_LIMIT) {
        eep_fail(err, EEP_TOO_LARGE, "%s: larger than the limit of %d MB", name, PSZ_TABLES_LIMIT >> 20);
        return NULL;
    }
    json_t *tables = json_pack("{s{}}", "rooms");
    if (!read_rows(json_object_get(tables, "rooms"), name, text, size, err)) {
        json_decref(tables);
        return NULL;
    }
    return tables;
}
