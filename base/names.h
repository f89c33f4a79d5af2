/* A set of strings, numbered from 0 in the order they were first added. A zeroed set is empty and ready. */
#ifndef EEP_BASE_NAMES_H
#define EEP_BASE_NAMES_H

#include "base/buffer.h"

typedef struct {
    size_t count;
    eep_buffer text; /* the names, each followed by a NUL */
    size_t *starts;
    size_t starts_capacity;
    uint32_t *slots; /* a hash table of number + 1 */
    size_t slot_count;
} eep_names;

#define EEP_NO_NAME SIZE_MAX

/* Returns the name's number, which is the earlier `count` if it is new. */
size_t eep_names_add(eep_names *names, const char *name);

/* Returns the name's number, or EEP_NO_NAME. */
size_t eep_names_find(const eep_names *names, const char *name);

/* Valid until the next name is added. */
const char *eep_names_at(const eep_names *names, size_t number);

void eep_names_free(eep_names *names);

#endif
