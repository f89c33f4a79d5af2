/* Lines, numbers and characters of the text that users type. */
#ifndef EEP_BASE_TEXT_H
#define EEP_BASE_TEXT_H

#include <eeparity/api.h>

/* Walks over the lines of `size` bytes. Initialise with eep_lines_of. */
typedef struct {
    const char *rest;
    const char *end;
    const char *line; /* not NUL-terminated */
    size_t length;    /* without the line ending */
    size_t number;    /* from 1 */
    bool ended;       /* false for a last line that has no line ending */
} eep_lines;

/* Skips a UTF-8 byte-order mark. Lines end in LF, CRLF or CR. */
eep_lines eep_lines_of(const char *text, size_t size);
bool eep_lines_next(eep_lines *lines);

/* The whole of `text` as a decimal or 0x number; a leading zero does not mean octal. */
bool eep_parse_uint(const char *text, uint64_t *value);
bool eep_parse_int(const char *text, int64_t *value);

/* How many bytes must be added, dropped or changed to turn one into the other, whatever their letter case.
 * Only the first 255 of `b` count. */
size_t eep_edit_distance(const char *a, size_t a_length, const char *b, size_t b_length);

/* How many bytes of `text` to keep so that there are at most `most` and no UTF-8 character is split. */
size_t eep_cut_length(const char *text, size_t most);

/* The length of the UTF-8 character at `text`, or 0 if it is invalid or a control other than newline and tab.
 */
size_t eep_printable_length(const char *text, size_t size);

/* The ending of a noun that follows `count`. */
static inline const char *eep_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
