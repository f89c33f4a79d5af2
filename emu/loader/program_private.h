/* The inside of a program, shared by the files that load one. */
#ifndef EEP_EMU_LOADER_PROGRAM_PRIVATE_H
#define EEP_EMU_LOADER_PROGRAM_PRIVATE_H

#include "emu/loader/saved_state.h"
#include "emu/loader/symbols.h"

#include <stdatomic.h>

/* A place that the executable keeps for an overlay. */
typedef struct {
    uint32_t address;
    uint32_t size;  /* of the memory that is reserved there; 0 if the executable does not say */
    uint32_t owner; /* of the symbols that the executable has for it */
    bool named;
} eep_overlay_slot;

typedef struct {
    uint32_t owner;
    uint32_t address;
    uint32_t size; /* of its memory, or of the empty segment that it fills */
} eep_loaded_overlay;

#define EEP_OVERLAY_LIMIT 64

struct eep_program {
    char *name;
    uint32_t entry;
    uint32_t gp;
    eep_abi abi;
    bool has_mdebug;
    bool cut_short; /* its section table or symbol table lies beyond the end of the file */
    eep_segment *segments;
    size_t segment_count;
    size_t segment_capacity;
    eep_overlay_slot *slots;
    size_t slot_count;
    size_t slot_capacity;
    eep_overlay_slot *empty_sections; /* nothing marks them as slots, but an overlay may prove one to be */
    size_t empty_section_count;
    eep_loaded_overlay overlays[EEP_OVERLAY_LIMIT]; /* theirs are the last segments */
    size_t overlay_count;
    eep_symbols symbols;
    eep_saved_state *state; /* or NULL */
    atomic_int image;       /* 1 + the file that its machines share (image.c), or 0 */
};

/* Fills an empty program from an ELF file. Messages do not name the file. */
bool eep_program_read_elf(eep_program *program, const void *bytes, size_t size, eep_error *err);

/* Adds the names in a .mdebug section, once the segments are read. Fails only past a limit. */
bool eep_program_read_mdebug(eep_program *program, const uint8_t *bytes, size_t size, eep_error *err);

/* Whether the symbol is the executable's or a loaded overlay's. */
bool eep_program_shows(const eep_program *program, const eep_symbol_entry *entry);

/* Gives a type to each visible symbol that came without one, and returns whether any changed. The entries are
 * in order of address. */
bool eep_program_type_symbols(eep_program *program);

/* Copies the segment's bytes. Fails if it does not fit in the console's memory. */
bool eep_program_add_segment(eep_program *program, eep_segment segment, eep_error *err);

/* Is called when the segments change or go. */
void eep_program_drop_image(eep_program *program);

/* Makes look-ups see what was added. */
void eep_program_index(eep_program *program);

/* The segment whose memory holds `address`, or NULL. */
const eep_segment *eep_segment_at(const eep_segment *segments, size_t count, uint32_t address);

/* Refuses a file past EEP_PROGRAM_FILE_LIMIT. */
bool eep_program_check_size(size_t size, eep_error *err);

#endif
