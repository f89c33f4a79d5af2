/* The sections, symbols and relocations of an object file or an executable, checked against each other. */
#ifndef EEP_EMU_LOADER_OBJECT_H
#define EEP_EMU_LOADER_OBJECT_H

#include <eeparity/error.h>

#include <libelf.h>

#define EEP_RELOCATION_LIMIT 1000000U

typedef struct {
    const char *name;
    uint32_t flags;
    uint32_t address, size, alignment, entry_size;
    bool loaded;          /* it is code or data that a program has in memory */
    const uint8_t *bytes; /* NULL if it is all zeros, or not loaded */
} eep_object_section;

typedef struct {
    const char *name;
    const char *file; /* the source file of a local symbol, or NULL */
    uint32_t value, size;
    uint32_t section; /* a section's number, SHN_UNDEF, SHN_ABS or SHN_COMMON */
    uint8_t type, binding;
} eep_object_symbol;

typedef struct {
    uint32_t section, offset; /* of a whole word in a loaded section that has bytes */
    uint32_t type, symbol;
    int32_t addend;
    bool has_addend; /* otherwise the word holds it */
} eep_object_relocation;

/* It points into the file's bytes, which must outlive it. */
typedef struct {
    bool linked;
    uint32_t flags; /* e_flags */
    uint32_t gp;    /* from .reginfo */
    eep_object_section *sections;
    eep_object_symbol *symbols;
    eep_object_relocation *relocations; /* in the file's order; none if it is linked */
    size_t section_count, symbol_count, relocation_count;
    Elf *elf;
} eep_object;

/* Messages do not name the file. Free the object even after a failure. */
bool eep_object_read(eep_object *object, const void *bytes, size_t size, eep_error *err);
void eep_object_free(eep_object *object);

/* Whether a section holds only constants. Small literals lie in sections that are marked writable. */
bool eep_section_is_constant(const eep_object_section *section);

#endif
