/* A program's symbols: every one that was read, and an index of those that are visible. */
#ifndef EEP_EMU_LOADER_SYMBOLS_H
#define EEP_EMU_LOADER_SYMBOLS_H

#include <eeparity/program.h>

#include "base/names.h"

/* The owner of a symbol that is in no overlay. Any other owner comes from eep_symbols_owner. */
#define EEP_RESIDENT UINT32_MAX

#define EEP_NAME_LIMIT 16384

typedef struct {
    uint32_t name; /* numbers in eep_symbols.names */
    uint32_t readable;
    uint32_t address;
    uint32_t size;
    uint32_t owner;
    eep_symbol_type type;
    bool untyped;       /* its file gave no type, so its bytes decide */
    bool in_executable; /* its owner may be a part of the executable, which has this address */
} eep_symbol_entry;

typedef struct {
    const eep_symbol *symbol;
    uint64_t end;
    uint64_t reach; /* the highest end of this range and those before it, which bounds a search backwards */
} eep_symbol_range;

typedef struct {
    const eep_symbol *linked;   /* the best symbol with this linker name */
    const eep_symbol *last;     /* the one with the highest address */
    const eep_symbol *function; /* a function or untyped symbol with this readable name */
    bool repeated;              /* several symbols have this linker name */
    bool ambiguous;             /* and another has it too, by another linker name and address */
} eep_symbol_meaning;

/* A zeroed table is empty and ready. */
typedef struct {
    eep_names names;
    eep_names owners;
    eep_symbol_entry *entries;
    size_t count;
    size_t capacity;
    bool unsorted;
    size_t name_bytes;
    eep_buffer scratch;

    eep_symbol *visible;
    size_t visible_count;
    eep_symbol_meaning *meanings; /* by name number */
    eep_symbol_range *ranges[2];  /* functions, objects */
    size_t range_count[2];
} eep_symbols;

/* The number of an overlay, the same for "menu", "menu.prg" and "DATA/MENU.PRG;1". */
uint32_t eep_symbols_owner(eep_symbols *symbols, const char *name);

/* Fails only past a limit. Ignores `readable`. The index is stale until eep_program_index is called. */
bool eep_symbols_add(eep_symbols *symbols, const eep_symbol *symbol, uint32_t owner, eep_error *err);

void eep_symbols_free(eep_symbols *symbols);

#endif
