#include "corpus/row.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "corpus/list.h"

/* The length of the error value at `mark`, or 0. In every language one is a word in capitals with a sign in
 * it (#REF!, #¿NOMBRE?, #Н/Д), apart from a few spellings of "not available". */
static int error_value(const char *mark)
{
    static const char others[] = " #N/A #NA #NV #ND #NB #YOK #HIÁNYZIK #NEDOSTUPNÝ #PUUTTUU #SAKNAS #ERROR ";
    int length = (int)strcspn(mark, " \t,;\"");
    bool letter = false, small = false, sign = false;
    for (int i = 1; i < length; i++) {
        unsigned char c = (unsigned char)mark[i];
        letter |= isupper(c) || c >= 0x80;
        small |= islower(c) != 0;
        sign |= strchr("!?/_", c) != NULL;
    }
    char word[32];
    snprintf(word, sizeof word, " %.*s ", length, mark);
    /* A cell too narrow for its value, unlike a rule across the page, has other cells beside it. */
    bool overflow = length > 2 && (int)strspn(mark, "#") == length && mark[length] != ' ' &&
                    mark[length + strspn(mark + length, " \t,;\"")];
    return overflow || (letter && sign && !small) || strcasestr(others, word) ? length : 0;
}

/* Returns the quote that closes the cell opened at `at`, after adding to the row the lines that this takes.
 * A stray quote must not swallow rows, so lines are added only if it closes where a cell ends. */
static size_t close_quote(eep_lines *lines, const char *separators, eep_buffer *row, size_t at)
{
    eep_lines ahead = *lines;
    size_t size = row->size;
    for (at++; row->size <= EEP_LIST_LINE; at++) {
        const char *c = row->data + at;
        if (at == row->size) {
            if (!eep_lines_next(&ahead)) {
                break;
            }
            eep_buffer_puts(row, " ");
            eep_buffer_add(row, ahead.line, ahead.length);
        } else if (c[0] == '"' && c[1] == '"') {
            at++;
        } else if (c[0] == '"') {
            if (row->size > size && !strchr(separators, c[1 + strspn(c + 1, " ")])) {
                break;
            }
            *lines = ahead;
            return at;
        }
    }
    row->data[size] = '\0';
    return row->size = size;
}

bool eep_row_read(eep_lines *lines, const eep_columns *columns, eep_buffer *row, eep_error *err)
{
    if (lines->length > EEP_LIST_LINE) {
        return eep_fail(err, EEP_TOO_LARGE, "the line is longer than the limit of %d bytes", EEP_LIST_LINE);
    }
    eep_buffer_clear(row);
    eep_buffer_add(row, lines->line, lines->length);
    const char chosen[] = {columns->separator, '\0'};
    const char *separators = *chosen ? chosen : "\t,;";
    size_t first_line = lines->number;
    size_t column = 0, cell = 0, quoted_until = 0;
    for (size_t at = 0; at < row->size; at++) {
        const char *c = row->data + at;
        if (*c == '#' && (at == 0 || strchr(" \t,;\"", c[-1]))) {
            bool at_start = at == strspn(row->data, " \t,;\"");
            bool is_note = eep_columns_is_note(columns, column);
            int length = is_note && !at_start ? 0 : error_value(c);
            if (length) {
                return eep_fail(err, EEP_BAD_INPUT,
                                "%.*s is a spreadsheet's error value; correct the cell, or put a space after "
                                "the # for a comment",
                                length, c);
            }
            if (!is_note && at < quoted_until && lines->number > first_line) {
                return eep_fail(
                    err, EEP_BAD_INPUT,
                    "a comment in a row of several lines might hide a case; put it on a line of its own");
            }
            if (!is_note || (at_start && c[1] == ' ')) {
                break;
            }
        } else if (at < quoted_until) {
            continue;
        } else if (*c == '"' && at == cell + strspn(row->data + cell, " ")) {
            quoted_until = close_quote(lines, separators, row, at) + 1;
        } else if (strchr(separators, *c)) {
            column++;
            cell = at + 1;
        }
    }
    return true;
}
