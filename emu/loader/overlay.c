/* Overlays, Metrowerks' and raw. The whole file, with any header, is copied to its address; nothing is
 * relocated. */
#include <string.h>

#include "base/memory.h"
#include "emu/loader/program_private.h"

enum {
    MIRROR_MASK = 0x1FFFFFFF
};

typedef struct {
    char magic[4];
    uint32_t id; /* its place among the executable's overlays, from 1 */
    uint32_t address;
    uint32_t text_size;
    uint32_t data_size;
    uint32_t bss_size;
    uint32_t constructors[2];
    char name[32];
} overlay_header;

static bool has_magic(const void *bytes, size_t size)
{
    return size >= 4 && memcmp(bytes, "MWo3", 4) == 0;
}

static bool read_header(const void *bytes, size_t size, overlay_header *header, eep_segment *segment,
                        eep_error *err)
{
    if (!has_magic(bytes, size)) {
        return eep_fail(err, EEP_BAD_INPUT, "not an overlay: %s",
                        size ? "it does not start with MWo3; give a raw one as FILE@ADDRESS"
                             : "the file is empty");
    }
    if (size < sizeof *header) {
        return eep_fail(err, EEP_BAD_INPUT, "cut short: %zu bytes are less than an overlay's header", size);
    }
    memcpy(header, bytes, sizeof *header);
    header->name[sizeof header->name - 1] = 0;
    uint64_t stated = (uint64_t)sizeof *header + header->text_size + header->data_size;
    if (stated > size) {
        return eep_fail(err, EEP_BAD_INPUT, "cut short: its header promises %llu bytes and it has %zu",
                        (unsigned long long)stated, size);
    }
    /* What follows the stated size is padding to a sector, and must not land in the bss. */
    *segment = (eep_segment){header->address, (uint32_t)stated,
                             (uint32_t)EEP_MIN(stated + header->bss_size, UINT32_MAX), bytes};
    return true;
}

/* The overlay's slot: the one with its name, or where slots have no names, the one at its address. */
static bool find_slot(const eep_program *program, const overlay_header *header, uint32_t owner,
                      const eep_overlay_slot **found, eep_error *err)
{
    const eep_overlay_slot *elsewhere = program->slots;
    for (size_t i = 0; i < program->slot_count; i++) {
        const eep_overlay_slot *slot = &program->slots[i];
        bool candidate = slot->named ? slot->owner == owner : !*found || i + 1 == header->id;
        if (candidate && slot->address == header->address) {
            *found = slot;
        } else if (slot->owner == owner) {
            elsewhere = slot;
        }
    }
    for (size_t i = 0; !*found && i < program->empty_section_count; i++) {
        const eep_overlay_slot *section = &program->empty_sections[i];
        if (section->owner == owner) {
            *found = section->address == header->address ? section : NULL;
            elsewhere = elsewhere ? section : NULL;
        }
    }
    if (*found || !elsewhere) {
        return true;
    }
    if (elsewhere->named && elsewhere->owner != owner) {
        return eep_fail(err, EEP_BAD_INPUT, "that has no overlay named %s",
                        eep_names_at(&program->symbols.owners, owner));
    }
    return eep_fail(err, EEP_BAD_INPUT, "it loads at 0x%08x, where 0x%08x was expected", header->address,
                    elsewhere->address);
}

/* Some executables fill the place of an overlay with zeros. */
static bool check_clear_of_executable(const eep_program *program, const eep_segment *overlay, eep_error *err)
{
    for (size_t i = 0; i < program->segment_count - program->overlay_count; i++) {
        const eep_segment *segment = &program->segments[i];
        uint64_t start = segment->address & MIRROR_MASK;
        uint64_t from = overlay->address & MIRROR_MASK;
        for (uint64_t at = EEP_MAX(start, from); at < EEP_MIN(start + segment->size, from + overlay->size);
             at++) {
            if (segment->bytes[at - start]) {
                return eep_fail(err, EEP_BAD_INPUT, "at 0x%08x it would overwrite the executable",
                                overlay->address);
            }
        }
    }
    return true;
}

static bool check_clear_of_overlays(const eep_program *program, const eep_segment *overlay, eep_error *err)
{
    const eep_segment *loaded = program->segments + program->segment_count - program->overlay_count;
    uint64_t from = overlay->address & MIRROR_MASK;
    for (size_t i = 0; i < program->overlay_count; i++) {
        uint64_t start = loaded[i].address & MIRROR_MASK;
        if (from < start + loaded[i].memory_size && start < from + overlay->memory_size) {
            return eep_fail(
                err, EEP_BAD_INPUT, "the overlay %s is loaded already at 0x%08x, and they overlap",
                eep_names_at(&program->symbols.owners, program->overlays[i].owner), loaded[i].address);
        }
    }
    return program->overlay_count < EEP_OVERLAY_LIMIT ||
           eep_fail(err, EEP_TOO_LARGE, "more than the limit of %d overlays", EEP_OVERLAY_LIMIT);
}

/* Catches an overlay from another build of the same game. */
static bool check_holds_its_functions(const eep_symbols *symbols, uint32_t owner, const eep_segment *overlay,
                                      eep_error *err)
{
    for (size_t i = 0; i < symbols->count; i++) {
        const eep_symbol_entry *entry = &symbols->entries[i];
        if (entry->owner == owner && entry->type == EEP_SYMBOL_FUNCTION && entry->size &&
            entry->address - overlay->address >= overlay->size) {
            return eep_fail(err, EEP_BAD_INPUT, "its function %s at 0x%08x lies outside the file",
                            eep_names_at(&symbols->names, entry->name), entry->address);
        }
    }
    return true;
}

/* `slot` is the owner under which the executable has the overlay's symbols. */
static bool load(eep_program *program, const eep_segment *segment, uint32_t owner, uint32_t slot,
                 eep_error *err)
{
    if (!check_clear_of_overlays(program, segment, err) || !eep_program_add_segment(program, *segment, err)) {
        return false;
    }
    eep_loaded_overlay overlay = {owner, segment->address, segment->memory_size};
    for (size_t i = 0; i < program->segment_count; i++) {
        const eep_segment *place = &program->segments[i];
        if (!place->size && place->address == overlay.address) {
            overlay.size = EEP_MAX(overlay.size, place->memory_size);
        }
    }
    program->overlays[program->overlay_count++] = overlay;
    for (size_t i = 0; i < program->symbols.count; i++) {
        if (program->symbols.entries[i].owner == slot) {
            program->symbols.entries[i].owner = owner; /* a nameless slot has just learnt its name */
        }
    }
    eep_program_index(program);
    return true;
}

static bool add_metrowerks(eep_program *program, const char *name, const overlay_header *header,
                           const eep_segment *segment, eep_error *err)
{
    eep_symbols *symbols = &program->symbols;
    uint32_t owner = eep_symbols_owner(symbols, *header->name ? header->name : name);
    const eep_overlay_slot *slot = NULL;
    if (!find_slot(program, header, owner, &slot, err) ||
        !(slot ? check_holds_its_functions(symbols, slot->owner, segment, err)
               : check_clear_of_executable(program, segment, err))) {
        return eep_fail_within(err, "not an overlay of %s", program->name);
    }
    return load(program, segment, owner, slot ? slot->owner : owner, err);
}

bool eep_program_add_overlay(eep_program *program, const char *name, const void *bytes, size_t size,
                             eep_error *err)
{
    overlay_header header = {0};
    eep_segment segment = {0};
    return (eep_program_check_size(size, err) && read_header(bytes, size, &header, &segment, err) &&
            add_metrowerks(program, name, &header, &segment, err)) ||
           eep_fail_within(err, "%s", name);
}

static bool add_raw(eep_program *program, const char *name, eep_segment segment, eep_error *err)
{
    uint32_t address = segment.address;
    if (!segment.size) {
        return eep_fail(err, EEP_BAD_INPUT, "not an overlay: the file is empty");
    }
    if (has_magic(segment.bytes, segment.size)) {
        overlay_header header = {0};
        return read_header(segment.bytes, segment.size, &header, &segment, err) &&
               (header.address == address ||
                eep_fail(err, EEP_BAD_INPUT, "a Metrowerks overlay, which loads at 0x%08x, not at 0x%08x",
                         header.address, address)) &&
               add_metrowerks(program, name, &header, &segment, err);
    }
    uint32_t owner = eep_symbols_owner(&program->symbols, name);
    for (size_t i = 0; i < program->slot_count; i++) {
        if (program->slots[i].owner == owner && program->slots[i].address != address) {
            return eep_fail(err, EEP_BAD_INPUT, "%s has this overlay at 0x%08x, not at 0x%08x", program->name,
                            program->slots[i].address, address);
        }
    }
    return check_holds_its_functions(&program->symbols, owner, &segment, err) &&
           check_clear_of_executable(program, &segment, err) && load(program, &segment, owner, owner, err);
}

bool eep_program_add_raw_overlay(eep_program *program, const char *name, uint32_t address, const void *bytes,
                                 size_t size, eep_error *err)
{
    eep_segment segment = {address, (uint32_t)size, (uint32_t)size, bytes};
    return (eep_program_check_size(size, err) && add_raw(program, name, segment, err)) ||
           eep_fail_within(err, "%s", name);
}

const char *eep_program_overlay(const eep_program *program)
{
    size_t count = program->overlay_count;
    return count ? eep_names_at(&program->symbols.owners, program->overlays[count - 1].owner) : NULL;
}
