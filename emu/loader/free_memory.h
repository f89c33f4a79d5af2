/* Which parts of RAM a program leaves alone. */
#ifndef EEP_EMU_LOADER_FREE_MEMORY_H
#define EEP_EMU_LOADER_FREE_MEMORY_H

#include "emu/loader/saved_state.h"

enum {
    EEP_GRAIN = 0x1000,
    EEP_GRAINS = EEP_RAM_SIZE / EEP_GRAIN,
    EEP_KERNEL_END = 0x80000,
};

/* A zeroed one is all free. */
typedef struct {
    bool used[EEP_GRAINS];
} eep_ram_map;

typedef struct {
    uint32_t start, size;
} eep_gap;

/* Through any mirror. What is not RAM is passed over. */
void eep_mark_used(eep_ram_map *map, uint32_t address, uint32_t size);

/* Its segments, overlays and symbols, and the live data of its saved state. */
void eep_mark_program(eep_ram_map *map, const eep_program *program);

/* Above the kernel. */
eep_gap eep_largest_gap(const eep_ram_map *map);

/* For a state's `signs_of_use`. The caller frees them. */
uint8_t *eep_signs_of_use(const eep_saved_state *state);

#endif
