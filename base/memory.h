/* Allocation that does not fail: the process ends when the host has no memory left. A size that comes from
 * input is checked against that input's limit first, so no file can cause that. Release with free(). */
#ifndef EEP_BASE_MEMORY_H
#define EEP_BASE_MEMORY_H

#include <eeparity/api.h>

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define EEP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define EEP_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Calls the handler, and aborts if there is none. The handler is the process's, and must not return. */
_Noreturn void eep_out_of_memory(void);
void eep_on_out_of_memory(void (*handler)(void));

/* `count` zeroed elements. */
void *eep_alloc(size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns `items`, moved if need be so that *capacity is at least `count`. New elements are zeroed. */
void *eep_grow(void *items, size_t *capacity, size_t count, size_t size) __attribute__((returns_nonnull));

char *eep_strdup(const char *text) __attribute__((returns_nonnull));
char *eep_format(const char *format, ...) EEP_PRINTF(1) __attribute__((returns_nonnull));

/* The 32-bit word there, which need not be aligned. */
static inline uint32_t eep_word_at(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

#endif
