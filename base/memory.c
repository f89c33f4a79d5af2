#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void (*_Atomic last_resort)(void);

void eep_on_out_of_memory(void (*handler)(void))
{
    last_resort = handler;
}

void eep_out_of_memory(void)
{
    void (*handler)(void) = last_resort;
    if (handler) {
        handler();
    }
    abort();
}

static void *must_have(void *block)
{
    if (!block) {
        eep_out_of_memory();
    }
    return block;
}

void *eep_alloc(size_t count, size_t size)
{
    return must_have(calloc(count ? count : 1, size ? size : 1));
}

void *eep_grow(void *items, size_t *capacity, size_t count, size_t size)
{
    if (items && count <= *capacity) {
        return items;
    }
    size_t grown = EEP_MAX(count, *capacity + *capacity / 2 + 8);
    char *moved = must_have(reallocarray(items, grown, size));
    memset(moved + *capacity * size, 0, (grown - *capacity) * size);
    *capacity = grown;
    return moved;
}

char *eep_strdup(const char *text)
{
    return must_have(strdup(text));
}

char *eep_format(const char *format, ...)
{
    char *text = NULL;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return must_have(length < 0 ? NULL : text);
}
