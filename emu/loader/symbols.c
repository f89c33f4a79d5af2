#include "emu/loader/symbols.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "emu/loader/demangle.h"
#include "emu/loader/program_private.h"

enum {
    NAME_BYTES_LIMIT = 64 << 20,
};

uint32_t eep_symbols_owner(eep_symbols *symbols, const char *name)
{
    for (const char *separator; (separator = strpbrk(name, "/\\:"));) {
        name = separator + 1;
    }
    name += *name == '.';
    char stem[64];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(name, ".;"), name);
    for (char *c = stem; *c; c++) {
        *c = isprint((unsigned char)*c) ? (char)tolower((unsigned char)*c) : '?';
    }
    return (uint32_t)eep_names_add(&symbols->owners, stem);
}

bool eep_symbols_add(eep_symbols *symbols, const eep_symbol *symbol, uint32_t owner, eep_error *err)
{
    size_t length = strnlen(symbol->name, EEP_NAME_LIMIT + 1);
    if (length > EEP_NAME_LIMIT) {
        return eep_fail(err, EEP_TOO_LARGE, "a symbol's name is longer than the limit of %d bytes",
                        EEP_NAME_LIMIT);
    }
    if (symbols->count >= EEP_SYMBOL_LIMIT || symbols->name_bytes + length > NAME_BYTES_LIMIT) {
        return eep_fail(err, EEP_TOO_LARGE, "more than the limit of %u symbols or %d MB of names",
                        EEP_SYMBOL_LIMIT, NAME_BYTES_LIMIT >> 20);
    }
    symbols->name_bytes += length;
    eep_symbol_entry entry = {
        .address = symbol->address, .size = symbol->size, .owner = owner, .type = symbol->type};
    entry.name = entry.readable = (uint32_t)eep_names_add(&symbols->names, symbol->name);
    if (eep_demangle(symbol->name, &symbols->scratch) != EEP_NOT_MANGLED) {
        symbols->name_bytes += symbols->scratch.size;
        entry.readable = (uint32_t)eep_names_add(&symbols->names, eep_buffer_text(&symbols->scratch));
    }
    symbols->entries = eep_grow(symbols->entries, &symbols->capacity, symbols->count + 1, sizeof entry);
    symbols->entries[symbols->count++] = entry;
    symbols->unsorted = true;
    return true;
}

static int by_address(const void *left, const void *right)
{
    const eep_symbol_entry *a = left;
    const eep_symbol_entry *b = right;
    if (a->address != b->address) {
        return a->address < b->address ? -1 : 1;
    }
    if (a->type != b->type) {
        return a->type < b->type ? -1 : 1;
    }
    if (a->name != b->name) {
        return a->name < b->name ? -1 : 1;
    }
    return (a->size < b->size) - (a->size > b->size);
}

static void free_index(eep_symbols *symbols)
{
    free(symbols->visible);
    free(symbols->meanings);
    free(symbols->ranges[EEP_SYMBOL_FUNCTION]);
    free(symbols->ranges[EEP_SYMBOL_OBJECT]);
}

/* Symbols arrive by address, so of two of one type the first stays. */
static void add_visible(eep_symbols *symbols, const eep_symbol_entry *entry)
{
    eep_symbol *symbol = &symbols->visible[symbols->visible_count];
    *symbol = (eep_symbol){eep_names_at(&symbols->names, entry->name),
                           eep_names_at(&symbols->names, entry->readable), entry->address, entry->size,
                           entry->type};
    eep_symbol_meaning *named = &symbols->meanings[entry->name];
    if (named->last && named->last->address == symbol->address) {
        return; /* a symbol file repeats the executable */
    }
    symbols->visible_count++;
    named->repeated = named->last != NULL;
    named->last = symbol;
    if (!named->linked || symbol->type < named->linked->type) {
        named->linked = symbol;
    }
    eep_symbol_meaning *meaning = &symbols->meanings[entry->readable];
    const eep_symbol *other = meaning->function;
    if (symbol->type == EEP_SYMBOL_OBJECT || (other && other->type < symbol->type)) {
        return;
    }
    if (!other || symbol->type < other->type) {
        meaning->function = symbol;
        meaning->ambiguous = false;
    } else if (other->name != symbol->name && other->address != symbol->address) {
        meaning->ambiguous = true;
    }
}

static void index_ranges(eep_symbols *symbols, eep_symbol_type type, const eep_segment *segments,
                         size_t segment_count)
{
    const eep_symbol *end = symbols->visible + symbols->visible_count;
    const eep_symbol *next = symbols->visible;
    eep_symbol_range *ranges = eep_alloc(symbols->visible_count, sizeof *ranges);
    size_t count = 0;
    uint64_t reach = 0;
    for (const eep_symbol *symbol = symbols->visible; symbol < end; symbol++) {
        if (symbol->type != type) {
            continue;
        }
        uint64_t stop = (uint64_t)symbol->address + symbol->size;
        if (!symbol->size) {
            while (next < end && (next->address <= symbol->address || next->type == EEP_SYMBOL_OTHER)) {
                next++;
            }
            const eep_segment *segment = eep_segment_at(segments, segment_count, symbol->address);
            stop = segment ? (uint64_t)segment->address + segment->memory_size : stop + 1;
            stop = next < end ? EEP_MIN(stop, next->address) : stop;
        }
        reach = EEP_MAX(reach, stop);
        ranges[count++] = (eep_symbol_range){symbol, stop, reach};
    }
    symbols->ranges[type] = ranges;
    symbols->range_count[type] = count;
}

bool eep_program_shows(const eep_program *program, const eep_symbol_entry *entry)
{
    bool covered = false;
    for (size_t i = 0; i < program->overlay_count; i++) {
        const eep_loaded_overlay *overlay = &program->overlays[i];
        if (entry->owner == overlay->owner) {
            return true;
        }
        covered |= entry->address - overlay->address < overlay->size;
    }
    return entry->owner == EEP_RESIDENT || (entry->in_executable && !covered);
}

void eep_program_index(eep_program *program)
{
    eep_symbols *symbols = &program->symbols;
    free_index(symbols);
    if (symbols->unsorted) {
        qsort(symbols->entries, symbols->count, sizeof *symbols->entries, by_address);
        symbols->unsorted = false;
    }
    if (symbols->count && eep_program_type_symbols(program)) {
        qsort(symbols->entries, symbols->count, sizeof *symbols->entries, by_address);
    }
    symbols->visible = eep_alloc(symbols->count, sizeof *symbols->visible);
    symbols->visible_count = 0;
    symbols->meanings = eep_alloc(symbols->names.count, sizeof *symbols->meanings);
    for (size_t i = 0; i < symbols->count; i++) {
        if (eep_program_shows(program, &symbols->entries[i])) {
            add_visible(symbols, &symbols->entries[i]);
        }
    }
    index_ranges(symbols, EEP_SYMBOL_FUNCTION, program->segments, program->segment_count);
    index_ranges(symbols, EEP_SYMBOL_OBJECT, program->segments, program->segment_count);
}

void eep_symbols_free(eep_symbols *symbols)
{
    free_index(symbols);
    free(symbols->entries);
    eep_names_free(&symbols->names);
    eep_names_free(&symbols->owners);
    eep_buffer_free(&symbols->scratch);
}

const eep_symbol *eep_program_symbols(const eep_program *program, size_t *count)
{
    *count = program->symbols.visible_count;
    return program->symbols.visible;
}

/* The innermost range that holds `address`; of aliases, the first. */
static const eep_symbol *range_at(const eep_symbol_range *ranges, size_t count, uint32_t address)
{
    size_t after = 0;
    for (size_t high = count; after < high;) {
        size_t middle = after + (high - after) / 2;
        if (ranges[middle].symbol->address <= address) {
            after = middle + 1;
        } else {
            high = middle;
        }
    }
    const eep_symbol *found = NULL;
    while (after-- > 0 && ranges[after].reach > address) {
        if (found && ranges[after].symbol->address != found->address) {
            break;
        }
        found = ranges[after].end > address ? ranges[after].symbol : found;
    }
    return found;
}

const eep_symbol *eep_program_symbol_at(const eep_program *program, uint32_t address)
{
    const eep_symbol *found = NULL;
    for (size_t type = EEP_SYMBOL_FUNCTION; !found && type <= EEP_SYMBOL_OBJECT; type++) {
        found = range_at(program->symbols.ranges[type], program->symbols.range_count[type], address);
    }
    return found;
}
