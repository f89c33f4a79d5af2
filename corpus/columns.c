#include "corpus/columns.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "corpus/list.h"

/* What a column holds. Of a heading's words, the one with the last role decides. */
typedef enum {
    FILLER,
    WHOLE,
    NEXT_PART,
    PART, /* the first of them */
    KEY = PART + EEP_MOST_PARTS,
    UNNAMED,
    NOTE,
    UNKNOWN,
    REPEATED, /* it has the very heading of a column that is read, as in two lists side by side */
    ROLES
} role;

static const char *const common_words[UNKNOWN] = {
    [FILLER] = "id ids name names text no nr number of st nd rd th 0 4",
    [WHOLE] = "case cases",
    [UNNAMED] = "column col",
    [NOTE] = "note notes comment comments remark remarks description title row status result date",
};

/* The role after that of the last part. */
static role parts_end(const eep_headings *headings)
{
    role end = PART;
    while (end < KEY && headings->parts[end - PART]) {
        end++;
    }
    return end;
}

/* Lists the roles that are read, in the order in which a line is typed, and returns how many there are. */
static size_t typed_order(const eep_headings *headings, role order[ROLES])
{
    size_t count = 0;
    order[count++] = KEY;
    for (role r = PART; r < parts_end(headings); r++) {
        order[count++] = r;
    }
    order[count++] = WHOLE;
    return count;
}

/* A cell as it is written, with any quotes. */
typedef struct {
    const char *text;
    size_t length;
    bool unclosed;
} cell;

/* *rest becomes NULL after the last. */
static cell next_cell(const char **rest, char separator)
{
    const char *start = *rest;
    const char *end = start;
    bool may_quote = start[strspn(start, " ")] == '"';
    bool quoted = false;
    for (; *end && (quoted || *end != separator); end++) {
        quoted ^= may_quote && *end == '"';
    }
    *rest = *end ? end + 1 : NULL;
    return (cell){start, (size_t)(end - start), quoted};
}

static bool is_empty(cell c)
{
    return strspn(c.text, " \t\"\xC2\xA0") >= c.length;
}

/* True if there was one. */
static bool cut_comment(cell *c, const char *mark)
{
    const char *comment = memmem(c->text, c->length, mark, strlen(mark));
    c->length = comment ? (size_t)(comment - c->text) : c->length;
    return comment != NULL;
}

/* ---- The header row ---- */

static bool has_word(const char *words, const char *word, size_t length)
{
    for (; words && *words; words += strspn(words, " ")) {
        size_t size = strcspn(words, " ");
        if (size == length && !strncasecmp(words, word, length)) {
            return true;
        }
        words += size;
    }
    return false;
}

static role role_of_word(const eep_headings *headings, const char *word, size_t length)
{
    const char *own[UNKNOWN] = {[WHOLE] = headings->whole,
                                [NEXT_PART] = headings->next_part,
                                [KEY] = headings->key,
                                [NOTE] = headings->notes};
    memcpy(&own[PART], headings->parts, sizeof headings->parts);
    for (role r = FILLER; r < UNKNOWN; r++) {
        if (has_word(own[r], word, length)) {
            return r;
        }
    }
    role r = FILLER;
    while (r < UNKNOWN && !has_word(common_words[r], word, length)) {
        r++;
    }
    return r;
}

static int class_of(char c)
{
    return isdigit((unsigned char)c) ? 1 : isalpha((unsigned char)c) || (unsigned char)c >= 0x80 ? 2 : 0;
}

static role role_of_heading(const eep_headings *headings, cell c)
{
    role decided = FILLER;
    bool has_letters = false;
    for (size_t at = 0, end = 0; at < c.length; at = end) {
        while (end < c.length && class_of(c.text[end]) == class_of(c.text[at])) {
            end++;
        }
        if (class_of(c.text[at])) {
            role r = role_of_word(headings, c.text + at, end - at);
            decided = EEP_MAX(decided, r);
            has_letters |= class_of(c.text[at]) == 2;
        }
    }
    if (!has_letters) {
        return memchr(c.text, '#', c.length) ? NOTE : UNKNOWN;
    }
    return decided == FILLER ? NOTE : decided;
}

/* Gives each column its role, counts them in `counts`, and returns how many there are up to the last heading.
 */
static size_t read_headings(eep_columns *columns, const char *row, size_t counts[ROLES])
{
    size_t count = 0;
    cell headings[EEP_MOST_COLUMNS];
    memset(columns->roles, UNKNOWN, sizeof columns->roles);
    for (size_t i = 0; row && i < EEP_MOST_COLUMNS; i++) {
        cell c = next_cell(&row, columns->separator);
        row = cut_comment(&c, " # ") ? NULL : row;
        headings[i] = c;
        columns->roles[i] = role_of_heading(columns->headings, c);
        count = is_empty(c) ? count : i + 1;
    }
    for (size_t i = 0; i < count; i++) {
        role r = columns->roles[i];
        if (r == NEXT_PART) {
            for (r = PART; counts[r] && r + 1 < parts_end(columns->headings); r++) {
            }
        }
        const uint8_t *first = r < UNNAMED ? memchr(columns->roles, (int)r, i) : NULL;
        const cell *earlier = first ? &headings[first - columns->roles] : NULL;
        bool same = earlier && earlier->length == headings[i].length &&
                    !strncasecmp(earlier->text, headings[i].text, earlier->length);
        columns->roles[i] = same ? REPEATED : first ? NOTE : r;
        counts[columns->roles[i]]++;
    }
    return count;
}

static void change_role(eep_columns *columns, role from, role to)
{
    for (size_t i = 0; i < sizeof columns->roles; i++) {
        columns->roles[i] = columns->roles[i] == from ? to : columns->roles[i];
    }
}

/* With nothing to leave out or to move, rows stay whole, so that cases with commas may be among them. A
 * key beside a case has to move. */
static bool is_as_typed(const eep_columns *columns, size_t count)
{
    role order[ROLES];
    size_t next = 0;
    for (size_t i = 0, roles = typed_order(columns->headings, order); i < roles; i++) {
        next += columns->roles[next] == order[i];
    }
    return next == count && !(columns->roles[0] == KEY && columns->roles[1] == WHOLE);
}

static bool read_header(eep_columns *columns, const char *row, bool at_top)
{
    size_t counts[ROLES] = {0};
    size_t count = read_headings(columns, row, counts);
    bool has_parts = columns->headings->parts[0] != NULL;
    for (role r = PART; r < parts_end(columns->headings); r++) {
        has_parts &= counts[r] > 0;
    }
    if (has_parts) {
        change_role(columns, WHOLE, NOTE);
    } else if (counts[WHOLE] && (at_top || !counts[UNKNOWN])) {
        for (role r = PART; r < KEY; r++) {
            change_role(columns, r, NOTE);
        }
    } else {
        /* "Column1,Column2,Column3", or all headings in one cell, say nothing that a row does not. */
        columns->separator = 0;
        return count > 0 && !counts[NOTE] && !counts[UNKNOWN] && strlen(row) > 1;
    }
    change_role(columns, UNNAMED, UNKNOWN);
    if (counts[KEY]) {
        change_role(columns, UNKNOWN, NOTE);
    }
    columns->separator = (char)(is_as_typed(columns, count) ? 0 : columns->separator);
    return true;
}

/* The one that ends the first cell. */
static char separator_of(const char *row)
{
    bool quoted = false;
    for (; *row && (quoted || !strchr("\t,;", *row)); row++) {
        quoted ^= *row == '"';
    }
    return *row;
}

bool eep_columns_read_header(eep_columns *columns, const char *row, bool at_top)
{
    eep_columns found = {.headings = columns->headings, .separator = separator_of(row)};
    if (memchr(row, '=', strcspn(row, "\t,;")) || !read_header(&found, row, at_top)) {
        return false;
    }
    *columns = found;
    return true;
}

bool eep_columns_read_marked_header(eep_columns *columns, const char *row, bool at_top)
{
    const char *after_mark = row + (*row == '"') + 1;
    if (strspn(after_mark + strspn(after_mark, " "), "\"\t,;") > 0) {
        return eep_columns_read_header(columns, row, at_top);
    }
    eep_columns found = {.headings = columns->headings};
    bool moves_parts = at_top && eep_columns_read_header(&found, row, false) && found.separator &&
                       memchr(found.roles, PART, sizeof found.roles);
    *columns = moves_parts ? found : *columns;
    return moves_parts;
}

/* ---- The other rows ---- */

bool eep_columns_is_note(const eep_columns *columns, size_t column)
{
    return columns->separator && columns->roles[EEP_MIN(column, EEP_MOST_COLUMNS)] == NOTE;
}

static void add_unquoted(eep_buffer *line, cell c)
{
    bool quoted = c.text[strspn(c.text, " ")] == '"';
    for (size_t i = 0; i < c.length; i++) {
        bool is_mark = quoted && c.text[i] == '"';
        bool doubled = is_mark && i + 1 < c.length && c.text[i + 1] == '"';
        eep_buffer_add(line, c.text + i, !is_mark || doubled);
        i += doubled;
    }
}

/* A case takes the key's column as KEY=VALUE. */
static bool join_case(const char *key, cell value, cell text, eep_buffer *line, eep_error *err)
{
    add_unquoted(line, text);
    size_t size = line->size;
    int length = (int)strcspn(key, " ");
    eep_buffer_printf(line, " %.*s=", length, key);
    if (strcasestr(line->data, line->data + size + 1) < line->data + size) {
        return eep_fail(err, EEP_BAD_INPUT, "the %.*s is given twice: in its column and in the case", length,
                        key);
    }
    size_t spaces = strspn(value.text, " ");
    add_unquoted(line, (cell){value.text + spaces, value.length - spaces, false});
    return true;
}

bool eep_columns_pick(const eep_columns *columns, const char *row, eep_buffer *line, eep_error *err)
{
    cell cells[ROLES] = {0};
    size_t filled = 0;
    size_t doubtful = 0; /* a column's number */
    eep_buffer_clear(line);
    for (size_t i = 0; row && columns->separator; i++) {
        role r = columns->roles[EEP_MIN(i, EEP_MOST_COLUMNS)];
        cell c = next_cell(&row, columns->separator);
        if (c.unclosed) {
            return eep_fail(err, EEP_BAD_INPUT,
                            "the quote in column %zu is not closed at the end of a cell, within %d bytes",
                            i + 1, EEP_LIST_LINE);
        }
        row = r != NOTE && cut_comment(&c, " #") ? NULL : row;
        if (r == REPEATED && !is_empty(c)) {
            return eep_fail(
                err, EEP_BAD_INPUT,
                "column %zu has the heading of an earlier one; put one list below the other, or head it Note",
                i + 1);
        }
        if (!is_empty(c)) {
            filled++;
            cells[r] = c;
            doubtful = r == UNKNOWN ? i + 1 : doubtful;
        }
    }
    if (filled <= 1) {
        return true;
    }
    const char *key = columns->headings->key;
    if (doubtful && key && *key) {
        int length = (int)strcspn(key, " ");
        return eep_fail(err, EEP_BAD_INPUT,
                        "column %zu might hold the %.*s; head it %c%.*s if it does, or else Note", doubtful,
                        length, key, toupper((unsigned char)*key), length - 1, key + 1);
    }
    if (key && cells[KEY].text && cells[WHOLE].text && memchr(cells[WHOLE].text, '=', cells[WHOLE].length)) {
        return join_case(key, cells[KEY], cells[WHOLE], line, err);
    }
    role order[ROLES];
    for (size_t i = 0, roles = typed_order(columns->headings, order); i < roles; i++) {
        const uint8_t *column = memchr(columns->roles, (int)order[i], sizeof columns->roles);
        if (cells[order[i]].text) {
            eep_buffer_add(line, ",", line->size > 0);
            add_unquoted(line, cells[order[i]]);
        } else if (column && order[i] != KEY) {
            return eep_fail(err, EEP_BAD_INPUT, "column %td is empty", column - columns->roles + 1);
        }
    }
    return true;
}
