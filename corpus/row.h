/* Where a row of a list of cases ends, and whether a spreadsheet left an error in it. */
#ifndef EEP_CORPUS_ROW_H
#define EEP_CORPUS_ROW_H

#include "base/text.h"
#include "corpus/columns.h"

/* Puts the row that starts on the current line into *row, and moves *lines to its last line. A line break in
 * a quoted cell becomes a space. Fails if the row is too long, or a cell that is read holds a value such as
 * #N/A, which would pass for a comment. */
bool eep_row_read(eep_lines *lines, const eep_columns *columns, eep_buffer *row, eep_error *err);

#endif
