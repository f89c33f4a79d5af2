#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static char *room_for(eep_buffer *buffer, size_t size)
{
    buffer->data = eep_grow(buffer->data, &buffer->capacity, buffer->size + size + 1, 1);
    return buffer->data + buffer->size;
}

void eep_buffer_add(eep_buffer *buffer, const void *bytes, size_t size)
{
    char *end = room_for(buffer, size);
    if (size) {
        memcpy(end, bytes, size);
    }
    end[size] = '\0';
    buffer->size += size;
}

void eep_buffer_puts(eep_buffer *buffer, const char *text)
{
    eep_buffer_add(buffer, text, strlen(text));
}

void eep_buffer_printf(eep_buffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (length >= 0) {
        va_start(args, format);
        vsnprintf(room_for(buffer, (size_t)length), (size_t)length + 1, format, args);
        va_end(args);
        buffer->size += (size_t)length;
    }
}

void eep_buffer_int(eep_buffer *buffer, int64_t value)
{
    char digits[20];
    size_t first = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        digits[--first] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0) {
        digits[--first] = '-';
    }
    eep_buffer_add(buffer, digits + first, sizeof digits - first);
}

void eep_buffer_quote(eep_buffer *buffer, const char *text)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=,./:@%";
    if (*text && !text[strspn(text, plain)]) {
        eep_buffer_puts(buffer, text);
        return;
    }
    eep_buffer_puts(buffer, "'");
    for (; *text; text++) {
        if (*text == '\'') {
            eep_buffer_puts(buffer, "'\\''");
        } else {
            eep_buffer_add(buffer, text, 1);
        }
    }
    eep_buffer_puts(buffer, "'");
}

void eep_buffer_gdb_command(eep_buffer *buffer, const char *command)
{
    char *order = eep_format("target remote | %s", command);
    eep_buffer_puts(buffer, "gdb-multiarch -q -l 60 -ex ");
    if (strpbrk(order, "\"$`\\!")) {
        eep_buffer_quote(buffer, order);
    } else {
        eep_buffer_printf(buffer, "\"%s\"", order);
    }
    free(order);
}

void eep_buffer_printable(eep_buffer *buffer, const char *text, size_t size)
{
    for (size_t at = 0; at < size;) {
        size_t length = eep_printable_length(text + at, size - at);
        if (length) {
            eep_buffer_add(buffer, text + at, length);
            at += length;
        } else {
            eep_buffer_printf(buffer, "\\x%02x", (unsigned char)text[at++]);
        }
    }
}

const char *eep_buffer_text(const eep_buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

void eep_buffer_clear(eep_buffer *buffer)
{
    buffer->size = 0;
    if (buffer->data) {
        buffer->data[0] = '\0';
    }
}

void eep_buffer_free(eep_buffer *buffer)
{
    free(buffer->data);
    *buffer = (eep_buffer){0};
}
