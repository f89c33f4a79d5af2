#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <unistr.h>

#include "base/memory.h"

eep_lines eep_lines_of(const char *text, size_t size)
{
    size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return (eep_lines){.rest = text + mark, .end = text + size};
}

bool eep_lines_next(eep_lines *lines)
{
    const char *at = lines->rest;
    if (at == lines->end) {
        return false;
    }
    while (at < lines->end && *at != '\n' && *at != '\r') {
        at++;
    }
    lines->line = lines->rest;
    lines->length = (size_t)(at - lines->line);
    lines->number++;
    lines->ended = at < lines->end;
    if (lines->ended) {
        at += at[0] == '\r' && at + 1 < lines->end && at[1] == '\n' ? 2 : 1;
    }
    lines->rest = at;
    return true;
}

bool eep_parse_uint(const char *text, uint64_t *value)
{
    bool hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    const char *digits = hex ? text + 2 : text;
    if (!*digits || digits[strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789")]) {
        return false;
    }
    errno = 0;
    *value = strtoull(digits, NULL, hex ? 16 : 10);
    return errno == 0;
}

bool eep_parse_int(const char *text, int64_t *value)
{
    bool negative = *text == '-';
    uint64_t magnitude = 0;
    if (!eep_parse_uint(text + (negative || *text == '+'), &magnitude) ||
        magnitude > (uint64_t)INT64_MAX + negative) {
        return false;
    }
    *value = (int64_t)(negative ? -magnitude : magnitude);
    return true;
}

size_t eep_cut_length(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    while (length > 0 && ((unsigned char)text[length] & 0xC0) == 0x80) {
        length--;
    }
    return length;
}

size_t eep_printable_length(const char *text, size_t size)
{
    ucs4_t c = 0;
    int length = u8_mbtoucr(&c, (const uint8_t *)text, size);
    bool control = (c < 0x20 && c != '\n' && c != '\t') || (c >= 0x7F && c < 0xA0);
    bool barred_from_xml = c == 0xFFFE || c == 0xFFFF;
    return length <= 0 || control || barred_from_xml ? 0 : (size_t)length;
}

size_t eep_edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t row[256];
    b_length = EEP_MIN(b_length, EEP_COUNT(row) - 1);
    for (size_t j = 0; j <= b_length; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t changed = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = EEP_MIN(changed, 1 + EEP_MIN(row[j], row[j - 1]));
        }
    }
    return row[b_length];
}
