#include "emu/loader/free_memory.h"

#include <string.h>

#include "base/memory.h"
#include "emu/loader/program_private.h"

/* A state does not say what is live. These are the signs that a grain is, from the weakest. */
enum {
    UNUSED,
    POINTED_TO,  /* all zeros, but a word or a register could be a pointer into it */
    BELOW_GAMES, /* not zeros, but in the first megabyte, which games leave to the system */
    FILLED,
};

enum {
    FIRST_MEGABYTE = 0x100000
};

/* RAM is seen again at 0x20000000 and 0x30000000. */
static bool is_ram(uint32_t address)
{
    return address % 0x10000000 < EEP_RAM_SIZE && (address >> 28 == 0 || address >> 29 == 1);
}

void eep_mark_used(eep_ram_map *map, uint32_t address, uint32_t size)
{
    uint32_t start = address % EEP_RAM_SIZE;
    if (size && is_ram(address)) {
        uint32_t last = start + EEP_MIN(size, EEP_RAM_SIZE - start) - 1;
        memset(&map->used[start / EEP_GRAIN], true, last / EEP_GRAIN - start / EEP_GRAIN + 1);
    }
}

eep_gap eep_largest_gap(const eep_ram_map *map)
{
    eep_gap best = {0};
    for (uint32_t grain = EEP_KERNEL_END / EEP_GRAIN, size = 0; grain < EEP_GRAINS; grain++) {
        size = map->used[grain] ? 0 : size + EEP_GRAIN;
        best = size > best.size ? (eep_gap){(grain + 1) * EEP_GRAIN - size, size} : best;
    }
    return best;
}

static void note(uint8_t *signs, uint32_t address, uint8_t sign)
{
    uint8_t *grain = &signs[address % EEP_RAM_SIZE / EEP_GRAIN];
    *grain = is_ram(address) ? EEP_MAX(*grain, sign) : *grain;
}

uint8_t *eep_signs_of_use(const eep_saved_state *state)
{
    uint8_t *signs = eep_alloc(EEP_GRAINS, 1);
    for (uint32_t at = EEP_KERNEL_END; at < EEP_RAM_SIZE; at += 4) {
        uint32_t word = eep_word_at(state->memories->bytes + at);
        if (word) {
            note(signs, at, at < FIRST_MEGABYTE ? BELOW_GAMES : FILLED);
            note(signs, word, word % 4 ? UNUSED : POINTED_TO);
        }
    }
    for (unsigned i = 0; i < 32; i++) {
        note(signs, state->registers[i].u32[0], POINTED_TO);
    }
    return signs;
}

/* Many numbers look like pointers, and a game may fill all its RAM. So a sign is heeded only if that leaves
 * room enough. */
static void mark_state(eep_ram_map *map, const uint8_t *signs)
{
    static const uint32_t enough[] = {[POINTED_TO] = 2 << 20, [BELOW_GAMES] = 512 << 10, [FILLED] = 0};
    for (unsigned weakest = POINTED_TO;; weakest++) {
        eep_ram_map marked = *map;
        for (uint32_t grain = EEP_KERNEL_END / EEP_GRAIN; grain < EEP_GRAINS; grain++) {
            marked.used[grain] |= signs[grain] >= weakest;
        }
        if (weakest == FILLED || eep_largest_gap(&marked).size >= enough[weakest]) {
            *map = marked;
            return;
        }
    }
}

/* A symbol file may know of data that no segment covers. A bare name, such as _heap_end, marks none. */
void eep_mark_program(eep_ram_map *map, const eep_program *program)
{
    for (size_t i = 0; i < program->segment_count; i++) {
        const eep_segment *segment = &program->segments[i];
        eep_mark_used(map, segment->address, EEP_MAX(segment->size, segment->memory_size));
    }
    for (size_t i = 0; i < program->slot_count; i++) {
        eep_mark_used(map, program->slots[i].address, program->slots[i].size);
    }
    for (size_t i = 0; i < program->symbols.visible_count; i++) {
        const eep_symbol *symbol = &program->symbols.visible[i];
        eep_mark_used(map, symbol->address, EEP_MAX(symbol->size, symbol->type != EEP_SYMBOL_OTHER));
    }
    if (program->state) {
        mark_state(map, program->state->signs_of_use);
    }
}
