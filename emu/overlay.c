/* Metrowerks overlays. The whole file, header included, is copied to its address; nothing is relocated. */
#include <string.h>

#include "base/memory.h"
#include "emu/program_state.h"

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

static bool read_header(const void *bytes, size_t size, overlay_header *header, eep_segment *segment,
                        eep_error *err)
{
    if (size < sizeof header->magic || memcmp(bytes, "MWo3", sizeof header->magic) != 0) {
        return eep_fail(err, EEP_BAD_INPUT, "not an overlay: %s",
                        size ? "it does not start with MWo3" : "the file is empty");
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

static bool check_clear_of_executable(const eep_program *program, const eep_segment *overlay, eep_error *err)
{
    for (size_t i = 0; i < program->segment_count; i++) {
        const eep_segment *segment = &program->segments[i];
        if (overlay->address < (uint64_t)segment->address + segment->size &&
            segment->address < (uint64_t)overlay->address + overlay->size) {
            return eep_fail(err, EEP_BAD_INPUT, "at 0x%08x it would overwrite the executable",
                            overlay->address);
        }
    }
    return true;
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

static bool add_overlay(eep_program *program, const char *name, const void *bytes, size_t size,
                        eep_error *err)
{
    overlay_header header = {0};
    eep_segment segment = {0};
    if (program->overlay != EEP_RESIDENT) {
        return eep_fail(err, EEP_BAD_INPUT, "the overlay %s is loaded already", eep_program_overlay(program));
    }
    if (!eep_program_check_size(size, err) || !read_header(bytes, size, &header, &segment, err)) {
        return false;
    }
    eep_symbols *symbols = &program->symbols;
    uint32_t owner = eep_symbols_owner(symbols, *header.name ? header.name : name);
    const eep_overlay_slot *slot = NULL;
    if (!find_slot(program, &header, owner, &slot, err) ||
        !(slot ? check_holds_its_functions(symbols, slot->owner, &segment, err)
               : check_clear_of_executable(program, &segment, err))) {
        return eep_fail_within(err, "not an overlay of %s", program->name);
    }
    if (!eep_program_add_segment(program, segment, err)) {
        return false;
    }
    for (size_t i = 0; slot && i < symbols->count; i++) {
        if (symbols->entries[i].owner == slot->owner) {
            symbols->entries[i].owner = owner; /* a nameless slot has just learnt its name */
        }
    }
    program->overlay = owner;
    eep_program_index(program);
    return true;
}

bool eep_program_add_overlay(eep_program *program, const char *name, const void *bytes, size_t size,
                             eep_error *err)
{
    return add_overlay(program, name, bytes, size, err) || eep_fail_within(err, "%s", name);
}

bool eep_program_add_raw_overlay(eep_program *program, const char *name, uint32_t address, const void *bytes,
                                 size_t size, eep_error *err)
{
    eep_segment segment = {address, (uint32_t)size, (uint32_t)size, bytes};
    if (program->overlay != EEP_RESIDENT) {
        return eep_fail(err, EEP_BAD_INPUT, "the overlay %s is loaded already", eep_program_overlay(program));
    }
    if (!size) {
        return eep_fail(err, EEP_BAD_INPUT, "%s: not an overlay: the file is empty", name);
    }
    if (!eep_program_check_size(size, err) || !check_clear_of_executable(program, &segment, err) ||
        !eep_program_add_segment(program, segment, err)) {
        return eep_fail_within(err, "%s", name);
    }
    program->overlay = eep_symbols_owner(&program->symbols, name);
    eep_program_index(program);
    return true;
}

const char *eep_program_overlay(const eep_program *program)
{
    return program->overlay == EEP_RESIDENT ? NULL : eep_names_at(&program->symbols.owners, program->overlay);
}
