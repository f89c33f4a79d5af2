#include "base/index.h"

#include "base/memory.h"

static uint32_t *slot_of(const eep_index *index, uint64_t key)
{
    size_t at = ((key ^ key >> 29) * 0x9E3779B97F4A7C15U) >> 32;
    for (;; at++) {
        uint32_t *slot = &index->slots[at & (index->slot_count - 1)];
        if (!*slot || index->keys[*slot - 1] == key) {
            return slot;
        }
    }
}

uint32_t eep_index_add(eep_index *index, uint64_t key)
{
    if (2 * index->count >= index->slot_count) {
        free(index->slots);
        index->slot_count = EEP_MAX(4 * index->slot_count, 256);
        index->slots = eep_alloc(index->slot_count, sizeof *index->slots);
        for (uint32_t i = 0; i < index->count; i++) {
            *slot_of(index, index->keys[i]) = i + 1;
        }
    }
    uint32_t *slot = slot_of(index, key);
    if (!*slot) {
        index->keys = eep_grow(index->keys, &index->key_capacity, index->count + 1, sizeof key);
        index->keys[index->count] = key;
        *slot = (uint32_t)++index->count;
    }
    return *slot - 1;
}

bool eep_index_find(const eep_index *index, uint64_t key, uint32_t *number)
{
    uint32_t slot = index->count ? *slot_of(index, key) : 0;
    *number = slot - 1;
    return slot != 0;
}

void eep_index_free(eep_index *index)
{
    free(index->keys);
    free(index->slots);
    *index = (eep_index){0};
}
