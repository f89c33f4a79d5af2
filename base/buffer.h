/* Growing text or bytes. A zeroed buffer is empty and ready. */
#ifndef EEP_BASE_BUFFER_H
#define EEP_BASE_BUFFER_H

#include <eeparity/api.h>

typedef struct {
    char *data; /* followed by a NUL, once anything was added */
    size_t size;
    size_t capacity;
} eep_buffer;

void eep_buffer_add(eep_buffer *buffer, const void *bytes, size_t size);
void eep_buffer_puts(eep_buffer *buffer, const char *text);
void eep_buffer_printf(eep_buffer *buffer, const char *format, ...) EEP_PRINTF(2);

/* Adds `value` in decimal; several times faster than eep_buffer_printf. */
void eep_buffer_int(eep_buffer *buffer, int64_t value);

/* Adds `text` as one word that a POSIX shell reads back unchanged. */
void eep_buffer_quote(eep_buffer *buffer, const char *text);

/* Adds the command that starts GDB on the shell's `command`, which has --gdb -. */
void eep_buffer_gdb_command(eep_buffer *buffer, const char *command);

/* Adds `size` bytes of anyone's text as valid UTF-8 with no control character but newline and tab: any
 * other byte becomes the four characters \xNN. */
void eep_buffer_printable(eep_buffer *buffer, const char *text, size_t size);

/* The content as a string, "" when empty. */
const char *eep_buffer_text(const eep_buffer *buffer);

void eep_buffer_clear(eep_buffer *buffer);
void eep_buffer_free(eep_buffer *buffer);

#endif
