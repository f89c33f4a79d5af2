#include "corpus/columns.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "corpus/list.h"

/* What a column holds. Of a heading's words, the one with the last role decides. */
typedef enum {
    FILLER,
    ADDRESS,
    KEYWORD, /* of the next slot, whichever that is */
    FIRST,
    SECOND,
    THIRD,
    SERVER,
    UNNAMED,
    NOTE,
    UNKNOWN,
    REPEATED, /* it has the very heading of a column that is read, as in two lists side by side */
    ROLES
} role;

static const char *const vocabulary[UNKNOWN] = {
    [FILLER] = " id ids name names text no nr number of st nd rd th 0 4 ",
    [ADDRESS] = " address addresses area areas case cases keywords words location ",
    [KEYWORD] = " keyword key kw word part slot ",
    [FIRST] = " 1 a first one prefix worda keyworda ",
    [SECOND] = " 2 b second two middle wordb keywordb ",
    [THIRD] = " 3 c third three last suffix wordc keywordc ",
    [SERVER] = " server servers ",
    [UNNAMED] = " column col ",
    [NOTE] = " note notes comment comments remark remarks description title level lv row status result date ",
};

/* In the order in which an address is typed. */
static const role picked[] = {SERVER, FIRST, SECOND, THIRD, ADDRESS};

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

static role role_of_word(const char *word, size_t length)
{
    char key[32];
    snprintf(key, sizeof key, " %.*s ", (int)length, word);
    role r = FILLER;
    while (r < UNKNOWN && !strcasestr(vocabulary[r], key)) {
        r++;
    }
    return r;
}

static int class_of(char c)
{
    return isdigit((unsigned char)c) ? 1 : isalpha((unsigned char)c) || (unsigned char)c >= 0x80 ? 2 : 0;
}

static role role_of_heading(cell c)
{
    role decided = FILLER;
    bool has_letters = false;
    for (size_t at = 0, end = 0; at < c.length; at = end) {
        while (end < c.length && class_of(c.text[end]) == class_of(c.text[at])) {
            end++;
        }
        if (class_of(c.text[at])) {
            role r = role_of_word(c.text + at, end - at);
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
        columns->roles[i] = role_of_heading(c);
        count = is_empty(c) ? count : i + 1;
    }
    for (size_t i = 0; i < count; i++) {
        role r = columns->roles[i];
        if (r == KEYWORD) {
            r = !counts[FIRST] ? FIRST : !counts[SECOND] ? SECOND : THIRD;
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
 * server beside a case has to move. */
static bool is_as_typed(const eep_columns *columns, size_t count)
{
    size_t next = 0;
    for (size_t i = 0; i < EEP_COUNT(picked); i++) {
        next += columns->roles[next] == picked[i];
    }
    return next == count && !(columns->roles[0] == SERVER && columns->roles[1] == ADDRESS);
}

static bool read_header(eep_columns *columns, const char *row, bool at_top)
{
    size_t counts[ROLES] = {0};
    size_t count = read_headings(columns, row, counts);
    if (counts[FIRST] && counts[SECOND] && counts[THIRD]) {
        change_role(columns, ADDRESS, NOTE);
    } else if (counts[ADDRESS] && (at_top || !counts[UNKNOWN])) {
        for (role slot = FIRST; slot <= THIRD; slot++) {
            change_role(columns, slot, NOTE);
        }
    } else {
        /* "Column1,Column2,Column3" or "server first second third" say nothing that a row does not. */
        columns->separator = 0;
        return count > 0 && !counts[NOTE] && !counts[UNKNOWN] && strlen(row) > 1;
    }
    change_role(columns, UNNAMED, UNKNOWN);
    if (counts[SERVER]) {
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
    eep_columns found = {.separator = separator_of(row)};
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
    eep_columns found = {0};
    bool moves_keywords = at_top && eep_columns_read_header(&found, row, false) && found.separator &&
                          memchr(found.roles, THIRD, sizeof found.roles);
    *columns = moves_keywords ? found : *columns;
    return moves_keywords;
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

/* A case, unlike an address, has its server as a key. */
static bool join_case(cell server, cell text, eep_buffer *line, eep_error *err)
{
    add_unquoted(line, text);
    if (strcasestr(line->data, "server=")) {
        return eep_fail(err, EEP_BAD_INPUT, "the server is given twice: in its column and in the case");
    }
    eep_buffer_puts(line, " server=");
    size_t spaces = strspn(server.text, " ");
    add_unquoted(line, (cell){server.text + spaces, server.length - spaces, false});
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
    if (doubtful) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "column %zu might hold the server; head it Server if it does, or else Note",
                        doubtful);
    }
    if (cells[SERVER].text && cells[ADDRESS].text &&
        memchr(cells[ADDRESS].text, '=', cells[ADDRESS].length)) {
        return join_case(cells[SERVER], cells[ADDRESS], line, err);
    }
    for (size_t i = 0; i < EEP_COUNT(picked); i++) {
        const uint8_t *column = memchr(columns->roles, (int)picked[i], sizeof columns->roles);
        if (cells[picked[i]].text) {
            eep_buffer_add(line, ",", line->size > 0);
            add_unquoted(line, cells[picked[i]]);
        } else if (column && picked[i] != SERVER) {
            return eep_fail(err, EEP_BAD_INPUT, "column %td is empty", column - columns->roles + 1);
        }
    }
    return true;
}
