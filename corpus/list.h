/* A file of cases, one a line, as editors and spreadsheets save it. */
#ifndef EEP_CORPUS_LIST_H
#define EEP_CORPUS_LIST_H

#include <eeparity/target.h>

enum {
    EEP_LIST_BYTES = 64 << 20,
    EEP_LIST_LINE = 4096,
};

/* Gets a line with no comment, no padding and no column of notes. Sets *header if it is a row of column names
 * of its own; the usual ones it need only refuse. A line refused as EEP_NOT_FOUND is never a title. */
typedef bool eep_line_reader(const char *line, bool *header, void *data, eep_error *err);

/* Stops at the first bad line, naming it by `name` and number. Up to three lines that are not cases may
 * stand above a header row, as a title. */
bool eep_list_read(const char *name, const char *text, size_t size, const eep_headings *headings,
                   eep_line_reader *read, void *data, eep_error *err);

#endif
