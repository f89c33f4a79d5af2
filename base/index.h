/* A set of 64-bit keys, numbered from 0 in the order they were first added. A zeroed one is empty and ready.
 */
#ifndef EEP_BASE_INDEX_H
#define EEP_BASE_INDEX_H

#include <eeparity/api.h>

typedef struct {
    size_t count;
    uint64_t *keys;  /* by number */
    uint32_t *slots; /* a hash table of number + 1 */
    size_t key_capacity, slot_count;
} eep_index;

/* Returns the key's number, which is the earlier `count` if it is new. */
uint32_t eep_index_add(eep_index *index, uint64_t key);
bool eep_index_find(const eep_index *index, uint64_t key, uint32_t *number);
void eep_index_free(eep_index *index);

#endif
