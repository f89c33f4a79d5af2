/* What a candidate needs to know of the original: its bytes, which of them are variables, and its free RAM.
 */
#include "equiv/candidate_state.h"

#include "emu/loader/free_memory.h"
#include "emu/loader/program_private.h"

enum {
    KERNEL_SPARE = 0x20000,
    LEAST_FREE = 512 << 10,
    MOST_FREE = 8 << 20,
    MACHINE_STACK = 1 << 20,
    LONGEST_UNSIZED = 256 << 10,
};

static const eep_segment *segment_at(const eep_program *program, uint32_t address)
{
    return eep_segment_at(program->segments, program->segment_count, address);
}

const uint8_t *eep_original_bytes(const eep_program *original, uint32_t address, uint32_t size)
{
    const eep_segment *segment = segment_at(original, address);
    return segment && (uint64_t)address - segment->address + size <= segment->size
               ? segment->bytes + (address - segment->address)
               : NULL;
}

/* How many symbols lie at or below `address`. */
static size_t symbols_up_to(const eep_symbol *symbols, size_t count, uint32_t address)
{
    size_t after = 0;
    while (after < count) {
        size_t middle = after + (count - after) / 2;
        if (symbols[middle].address <= address) {
            after = middle + 1;
        } else {
            count = middle;
        }
    }
    return after;
}

uint32_t eep_original_size(const eep_program *original, const eep_symbol *symbol, uint32_t address)
{
    const eep_segment *segment = segment_at(original, address);
    if ((symbol && symbol->size) || !segment) {
        return symbol ? symbol->size : 0;
    }
    uint32_t offset = address - segment->address;
    uint32_t size = (offset < segment->size ? segment->size : segment->memory_size) - offset;
    size_t count = 0;
    const eep_symbol *symbols = eep_program_symbols(original, &count);
    bool is_function = symbol && symbol->type == EEP_SYMBOL_FUNCTION;
    size_t next = symbols_up_to(symbols, count, address);
    while (is_function && next < count && symbols[next].type == EEP_SYMBOL_OTHER) {
        next++;
    }
    size = next < count ? EEP_MIN(size, symbols[next].address - address) : size;
    return is_function ? EEP_MIN(size, LONGEST_UNSIZED) : size;
}

const eep_mentions *eep_original_mentions(eep_loader *loader, const eep_item *function)
{
    const eep_program *original = loader->candidate->original;
    if (loader->mentions_of != function->part.original) {
        uint32_t size = EEP_MIN(function->original_size, LONGEST_UNSIZED);
        const uint8_t *bytes = eep_original_bytes(original, function->part.original, size);
        eep_code code = {bytes,       function->part.original, bytes ? size : 0, eep_program_gp(original), 0,
                         EEP_RAM_SIZE};
        eep_find_mentions(&code, &loader->mentions);
        loader->mentions_of = function->part.original;
    }
    return &loader->mentions;
}

static int by_address(const void *left, const void *right)
{
    const eep_area *a = left;
    const eep_area *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

/* Every compiler puts short literals among the small data, and CodeWarrior puts them all among the data. */
void eep_find_areas(eep_loader *loader)
{
    bool literals_in_data = false;
    for (size_t i = 0; i < loader->reference_count; i++) {
        const eep_item *target = loader->references[i].target;
        literals_in_data |= target && target->part.kind == EEP_PART_CONSTANT &&
                            strncmp(target->section->name, ".data", 5) == 0;
    }
    eep_candidate *candidate = loader->candidate;
    const eep_object *file = &loader->original_file;
    candidate->areas = eep_alloc(file->section_count, sizeof *candidate->areas);
    for (size_t i = 0; i < file->section_count; i++) {
        const eep_object_section *section = &file->sections[i];
        eep_area area = {section->address, section->size, EEP_AREA_MIXED};
        if (!section->loaded || !section->size ||
            (section->flags & SHF_EXECINSTR && section->flags & SHF_WRITE)) {
            continue;
        }
        if (section->bytes && eep_section_is_constant(section)) {
            area.kind = EEP_AREA_CONSTANT;
        } else if (!section->bytes || (strcmp(section->name, ".data") == 0 && !literals_in_data)) {
            area.kind = EEP_AREA_VARIABLE;
        }
        candidate->areas[candidate->area_count++] = area;
    }
    qsort(candidate->areas, candidate->area_count, sizeof *candidate->areas, by_address);
}

static int within_area(const void *key, const void *element)
{
    uint32_t address = *(const uint32_t *)key;
    const eep_area *area = element;
    return address < area->address ? -1 : address - area->address >= area->size;
}

const eep_part *eep_search_parts(eep_parts parts, bool by_original, uint32_t address)
{
    size_t after = 0;
    for (size_t high = parts.count; after < high;) {
        size_t middle = after + (high - after) / 2;
        if ((by_original ? parts.items[middle].original : parts.items[middle].address) <= address) {
            after = middle + 1;
        } else {
            high = middle;
        }
    }
    const eep_part *part = after ? &parts.items[after - 1] : NULL;
    return part && address - (by_original ? part->original : part->address) < part->size ? part : NULL;
}

bool eep_candidate_may_vary(const eep_candidate *candidate, uint32_t original)
{
    const eep_part *named = eep_search_parts(candidate->data, true, original);
    const eep_area *area =
        bsearch(&original, candidate->areas, candidate->area_count, sizeof *area, within_area);
    if ((named && named->kind == EEP_PART_CONSTANT) || (area && area->kind == EEP_AREA_CONSTANT)) {
        return false;
    }
    if (!eep_original_bytes(candidate->original, original, 1)) {
        return true;
    }
    size_t count = 0;
    const eep_symbol *symbols = eep_program_symbols(candidate->original, &count);
    const eep_symbol *symbol = NULL;
    /* A symbol without a size may be followed by anything. */
    size_t after = symbols_up_to(symbols, count, original);
    for (size_t i = after; i-- > 0 && symbols[i].address == symbols[after - 1].address;) {
        symbol =
            original - symbols[i].address < (symbols[i].size ? symbols[i].size : 4) ? &symbols[i] : symbol;
    }
    if (symbol && (symbol->type == EEP_SYMBOL_FUNCTION || eep_is_made_up(symbol->name))) {
        return false;
    }
    /* splat names literals as it names variables. */
    return named || (area && area->kind == EEP_AREA_VARIABLE) ||
           (symbol && symbol->type == EEP_SYMBOL_OBJECT && !eep_address_in_name(symbol->name));
}

/* The free memory is at the top of the largest gap, below a machine's own stack. An object lies halfway to
 * the bottom, where a stray index from either end is least likely to reach it. */
bool eep_find_room(eep_loader *loader, uint64_t size, uint32_t *address, eep_error *err)
{
    eep_candidate *candidate = loader->candidate;
    eep_ram_map map = {0};
    eep_mark_program(&map, candidate->original);
    if (candidate->linked) {
        eep_mark_program(&map, candidate->linked);
    }
    for (size_t i = 0; i < loader->item_count; i++) {
        const eep_part *part = &loader->items[i].part;
        eep_mark_used(&map, part->original,
                      part->original && loader->items[i].counterpart == NULL ? EEP_MAX(part->size, 1) : 0);
    }
    eep_gap gap = eep_largest_gap(&map);
    uint32_t start = gap.start;
    uint32_t room = gap.size;
    size = (size + EEP_GRAIN - 1) / EEP_GRAIN * EEP_GRAIN;
    bool in_kernel = room < size + LEAST_FREE && size <= EEP_KERNEL_END - KERNEL_SPARE &&
                     !memchr(&map.used[KERNEL_SPARE / EEP_GRAIN], true, size / EEP_GRAIN);
    size = in_kernel ? 0 : size;
    if (room < size + LEAST_FREE) {
        return eep_fail(err, EEP_TOO_LARGE, "it needs %llu KB of free RAM, and the original leaves %u KB",
                        (unsigned long long)(size + LEAST_FREE) >> 10, room >> 10);
    }
    room -= room >= size + LEAST_FREE + MACHINE_STACK ? MACHINE_STACK : 0;
    candidate->free_size = EEP_MIN(room - (uint32_t)size, MOST_FREE);
    candidate->free_address = start + room - candidate->free_size;
    uint32_t spare = candidate->free_address - start - (uint32_t)size;
    *address = in_kernel ? KERNEL_SPARE : start + spare / 2 / EEP_GRAIN * EEP_GRAIN;
    return true;
}
