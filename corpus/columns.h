/* The columns of a list of cases that a spreadsheet has saved, as its header row names them. */
#ifndef EEP_CORPUS_COLUMNS_H
#define EEP_CORPUS_COLUMNS_H

#include <eeparity/target.h>

#include "base/buffer.h"

enum {
    EEP_MOST_COLUMNS = 64
};

/* With only `headings` set, as before a header row, it leaves every row whole. */
typedef struct {
    const eep_headings *headings;
    char separator;
    uint8_t roles[EEP_MOST_COLUMNS + 1]; /* the last is for all further columns */
} eep_columns;

/* Whether `row` is a header row; if so, *columns becomes what it says. One heading such as "Case" among
 * unknown ones is enough only `at_top`. Further down, it is more likely a note on a misspelt line. */
bool eep_columns_read_header(eep_columns *columns, const char *row, bool at_top);

/* The same for a row that begins with "#", which may head a column of row numbers or mark the header as a
 * comment. If it were skipped, those numbers would be read as a part of each line. */
bool eep_columns_read_marked_header(eep_columns *columns, const char *row, bool at_top);

/* Whether the column, counted from 0, is one that is not read. */
bool eep_columns_is_note(const eep_columns *columns, size_t column);

/* Puts the row's key and parts, or its case, into *line, in that order and with commas between. Leaves
 * *line empty if the row is to be read whole. */
bool eep_columns_pick(const eep_columns *columns, const char *row, eep_buffer *line, eep_error *err);

#endif
