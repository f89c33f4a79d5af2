#include "corpus/list.h"

#include <string.h>

#include <unistr.h>

#include "base/text.h"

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

/* Returns what is left of the line to read, which may be nothing, or NULL if it is not text. */
static const char *clean(const eep_lines *lines, char line[EEP_LIST_LINE + 1], eep_error *err)
{
    if (lines->length > EEP_LIST_LINE) {
        eep_fail(err, EEP_TOO_LARGE, "the line is longer than the limit of %d bytes", EEP_LIST_LINE);
        return NULL;
    }
    memcpy(line, lines->line, lines->length);
    line[lines->length] = '\0';
    bool has_nul = strlen(line) < lines->length;
    char *start = line + strspn(line, padding);
    cut_comment(start);
    if (has_nul || u8_check((const uint8_t *)start, strlen(start))) {
        eep_fail(err, EEP_BAD_INPUT, "this is not UTF-8 text; save the file as UTF-8");
        return NULL;
    }
    cut_padding(start);
    unquote_cell(start);
    cut_padding(start);
    bool separator_hint = strcasecmp(start, "sep=") == 0; /* Excel's first line, less its padding */
    return separator_hint ? "" : start;
}

bool eep_list_read(const char *name, const char *text, size_t size, eep_line_reader *read, void *data,
                   eep_error *err)
{
    size_t title_lines = 0; /* bad lines at the top, which a header row may yet excuse; *err is the first's */
    bool begun = false;
    for (eep_lines lines = eep_lines_of(text, size); eep_lines_next(&lines);) {
        char buffer[EEP_LIST_LINE + 1];
        eep_error why;
        const char *line = clean(&lines, buffer, &why);
        if (line && !*line) {
            continue;
        }
        bool header = line && (strcasecmp(line, "case") == 0 || strcasecmp(line, "cases") == 0);
        if (header || (line && read(line, &header, data, &why))) {
            if (title_lines && !header) {
                return false;
            }
            title_lines = 0;
            begun = true;
            continue;
        }
        if (title_lines++ == 0) {
            *err = why;
            eep_fail_within(err, "%s:%zu", name, lines.number);
        }
        if (begun || !line || strchr(line, '=') || title_lines > TITLE_LINES) {
            return false;
        }
    }
    return title_lines == 0;
}
