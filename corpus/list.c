#include "corpus/list.h"

#include <string.h>

#include <unistr.h>

#include "base/text.h"
#include "corpus/row.h"

enum {
    TITLE_LINES = 3
};

static const char padding[] = " \t,;";

static void cut_comment(char *line)
{
    bool quoted = false;
    for (char *c = line; *c; c++) {
        if (*c == '#' && (c == line + (*line == '"') || (!quoted && strchr(padding, c[-1])))) {
            *(quoted ? line : c) = '\0';
            return;
        }
        quoted ^= *c == '"';
    }
}

/* Cuts spaces, no-break spaces and empty cells from the end. */
static void cut_padding(char *line)
{
    for (size_t length = strlen(line);;) {
        const char *end = line + length;
        bool empty_cell =
            length >= 2 && !strcmp(end - 2, "\"\"") && (length == 2 || strchr(padding, end[-3]));
        if (empty_cell || (length >= 2 && !strcmp(end - 2, "\xC2\xA0"))) {
            length -= 2;
        } else if (length && strchr(padding, end[-1])) {
            length--;
        } else {
            return;
        }
        line[length] = '\0';
    }
}

/* A spreadsheet quotes a cell that has commas, and doubles the quotes within. Undoes that for a line that
 * is one such cell. */
static void unquote_cell(char *line)
{
    size_t length = strlen(line);
    if (length < 2 || line[0] != '"' || line[length - 1] != '"') {
        return;
    }
    char cell[EEP_LIST_LINE + 1];
    size_t kept = 0;
    for (size_t i = 1; i < length - 1; i++) {
        if (line[i] == '"' && line[++i] != '"') {
            return;
        }
        cell[kept++] = line[i];
    }
    cell[kept] = '\0';
    memcpy(line, cell, kept + 1);
}

/* Returns what is left of the line to read, which may be nothing. */
static const char *clean(char *line)
{
    char *start = line + strspn(line, padding);
    cut_comment(start);
    cut_padding(start);
    unquote_cell(start);
    cut_padding(start);
    bool separator_hint = strcasecmp(start, "sep=") == 0; /* Excel's first line, less its padding */
    return separator_hint ? "" : start;
}

typedef enum {
    BLANK,
    HEADER,
    READ,
    PERHAPS_TITLE, /* these two fill in *err */
    BAD,
} line_kind;

typedef struct {
    eep_line_reader *read;
    void *data;
    bool begun;
    eep_columns columns;
    eep_buffer row, whole, picked;
} list;

static line_kind refuse_encoding(eep_error *err)
{
    eep_fail(err, EEP_BAD_INPUT, "this is not UTF-8 text; save the file as UTF-8");
    return BAD;
}

static line_kind read_cells(list *l, const char *whole, eep_error *err)
{
    if (!eep_columns_pick(&l->columns, l->row.data, &l->picked, err)) {
        return BAD;
    }
    const char *line = l->picked.size ? l->picked.data : whole;
    if (u8_check((const uint8_t *)line, strlen(line))) {
        return refuse_encoding(err);
    }
    bool header = false;
    if (l->read(line, &header, l->data, err)) {
        return header ? HEADER : READ;
    }
    return strchr(line, '=') || err->status == EEP_NOT_FOUND || err->status == EEP_TOO_LARGE ? BAD
                                                                                             : PERHAPS_TITLE;
}

/* A row whose first filled cell is a note such as "#1" looks just like a row that was commented out. */
static line_kind read_comment(list *l, eep_error *err)
{
    const char *mark = strchr(l->row.data, '#');
    if (!mark || mark[1] == ' ' || !eep_columns_pick(&l->columns, l->row.data, &l->picked, err) ||
        !l->picked.size || strchr(l->picked.data, '#')) {
        return BLANK;
    }
    eep_fail(err, EEP_BAD_INPUT,
             "a note begins with #, so this may be a row or a comment; take the # away, or put a space after "
             "it for a comment");
    return BAD;
}

static line_kind read_line(list *l, eep_lines *lines, eep_error *err)
{
    if (!eep_row_read(lines, &l->columns, &l->row, err)) {
        return BAD;
    }
    const char *row = eep_buffer_text(&l->row);
    if (strlen(row) < l->row.size) {
        return refuse_encoding(err);
    }
    eep_buffer_clear(&l->whole);
    eep_buffer_puts(&l->whole, row);
    const char *whole = clean(l->whole.data);
    if (row[*row == '"'] == '#' && eep_columns_read_marked_header(&l->columns, row, !l->begun)) {
        return HEADER;
    }
    line_kind kind = *whole ? read_cells(l, whole, err) : read_comment(l, err);
    bool at_top = !l->begun && kind == PERHAPS_TITLE;
    return kind > READ && eep_columns_read_header(&l->columns, row, at_top) ? HEADER : kind;
}

static bool read_lines(list *l, const char *name, eep_lines lines, eep_error *err)
{
    size_t title_lines = 0; /* bad lines, which are a title if a header follows; *err is the first's */
    while (eep_lines_next(&lines)) {
        eep_error why;
        size_t number = lines.number;
        line_kind kind = read_line(l, &lines, &why);
        if (kind > READ && title_lines++ == 0) {
            *err = why;
            eep_fail_within(err, "%s:%zu", name, number);
        }
        title_lines = kind == HEADER ? 0 : title_lines;
        l->begun |= kind == HEADER || kind == READ;
        if (kind == BAD || (title_lines && l->begun) || title_lines > TITLE_LINES) {
            return false;
        }
    }
    return title_lines == 0;
}

bool eep_list_read(const char *name, const char *text, size_t size, const eep_headings *headings,
                   eep_line_reader *read, void *data, eep_error *err)
{
    list l = {.read = read, .data = data, .columns.headings = headings};
    bool ok = read_lines(&l, name, eep_lines_of(text, size), err);
    eep_buffer_free(&l.row);
    eep_buffer_free(&l.whole);
    eep_buffer_free(&l.picked);
    return ok;
}
