#include "base/names.h"

#include <string.h>

#include "base/memory.h"

/* The slot that holds `name`, or the empty one where it belongs. */
static uint32_t *slot_of(const eep_names *names, const char *name)
{
    uint64_t hash = 0xCBF29CE484222325; /* FNV-1a */
    for (const char *c = name; *c; c++) {
        hash = (hash ^ (unsigned char)*c) * 0x100000001B3;
    }
    for (size_t at = hash ^ hash >> 32;; at++) {
        uint32_t *slot = &names->slots[at & (names->slot_count - 1)];
        if (!*slot || strcmp(eep_names_at(names, *slot - 1), name) == 0) {
            return slot;
        }
    }
}

size_t eep_names_add(eep_names *names, const char *name)
{
    if (2 * names->count >= names->slot_count) {
        free(names->slots);
        names->slot_count = EEP_MAX(2 * names->slot_count, 64);
        names->slots = eep_alloc(names->slot_count, sizeof *names->slots);
        for (size_t i = 0; i < names->count; i++) {
            *slot_of(names, eep_names_at(names, i)) = (uint32_t)i + 1;
        }
    }
    uint32_t *slot = slot_of(names, name);
    if (!*slot) {
        names->starts = eep_grow(names->starts, &names->starts_capacity, names->count + 1, sizeof(size_t));
        names->starts[names->count] = names->text.size;
        eep_buffer_add(&names->text, name, strlen(name) + 1);
        *slot = (uint32_t)++names->count;
    }
    return *slot - 1;
}

size_t eep_names_find(const eep_names *names, const char *name)
{
    return names->count ? (size_t)*slot_of(names, name) - 1 : EEP_NO_NAME;
}

const char *eep_names_at(const eep_names *names, size_t number)
{
    return names->text.data + names->starts[number];
}

void eep_names_free(eep_names *names)
{
    eep_buffer_free(&names->text);
    free(names->starts);
    free(names->slots);
    *names = (eep_names){0};
}
