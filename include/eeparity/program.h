/* A PlayStation 2 program: an executable, its overlays, and their symbols.
 *
 * Load the executable, then add any overlays, symbol files and saved state, in that order. After that a
 * program is only read, so machines on several threads can share it. It must outlive them. Adding to a
 * program moves its symbols and segments; an addition that fails leaves it as it was. */
#ifndef EEPARITY_PROGRAM_H
#define EEPARITY_PROGRAM_H

#include <eeparity/error.h>

typedef struct eep_program eep_program;

typedef enum {
    EEP_SYMBOL_FUNCTION,
    EEP_SYMBOL_OBJECT,
    EEP_SYMBOL_OTHER,
} eep_symbol_type;

/* How functions take their arguments. */
typedef enum {
    EEP_ABI_EABI, /* retail games, and older homebrew */
    EEP_ABI_N32,  /* today's ps2sdk */
} eep_abi;

typedef struct {
    const char *name;     /* as the linker has it: Update__5ActorFv */
    const char *readable; /* demangled, without parameters: Actor::Update */
    uint32_t address;
    uint32_t size; /* 0 when unknown */
    eep_symbol_type type;
} eep_symbol;

/* `size` bytes to copy to `address`, followed by zeros up to `memory_size`. */
typedef struct {
    uint32_t address;
    uint32_t size;
    uint32_t memory_size;
    const uint8_t *bytes;
} eep_segment;

/* Limits. The largest real files known have 19 MB and 35,000 symbols. */
#define EEP_PROGRAM_FILE_LIMIT (256U << 20) /* bytes of any file that it reads */
#define EEP_SYMBOL_LIMIT 1000000U

/* Each loader copies what it needs of `bytes`; `name` is the file's name in messages. */
EEP_API eep_program *eep_program_load(const char *name, const void *bytes, size_t size, eep_error *err);
EEP_API eep_program *eep_program_open(const char *path, eep_error *err);
EEP_API void eep_program_destroy(eep_program *program);

/* Opens an executable, then each overlay and symbol file as the functions below do. Each list ends with NULL,
 * or is NULL. If no symbol file is given and PATH.syms exists, that is read. */
EEP_API eep_program *eep_program_open_with(const char *path, const char *const *overlays,
                                           const char *const *symbol_files, eep_error *err);

/* Adds a Metrowerks overlay (MWo3). Its symbols become visible; those of overlays that are not added never
 * are. Overlays must not overlap. */
EEP_API bool eep_program_add_overlay(eep_program *program, const char *name, const void *bytes, size_t size,
                                     eep_error *err);

/* Adds a file that has no header: all its bytes go to `address`. The overlay is named after the file. */
EEP_API bool eep_program_add_raw_overlay(eep_program *program, const char *name, uint32_t address,
                                         const void *bytes, size_t size, eep_error *err);

/* `spec` is FILE for a Metrowerks overlay, or FILE@ADDRESS for a raw one. */
EEP_API bool eep_program_open_overlay(eep_program *program, const char *spec, eep_error *err);

/* The last overlay's name, from its header or its file, in lower case and without an ending: "menu". NULL if
 * there is none. */
EEP_API const char *eep_program_overlay(const eep_program *program);

/* Adds the symbols of a .syms file, splat's symbol_addrs.txt or PCSX2's .sym. It may be empty. A symbol that
 * has no type becomes a function if its bytes are code. */
EEP_API bool eep_program_add_symbols(eep_program *program, const char *name, const char *text, size_t size,
                                     eep_error *err);
EEP_API bool eep_program_open_symbols(eep_program *program, const char *path, eep_error *err);

/* Adds a PCSX2 savestate (.p2s) or a dump of RAM. The program's machines then start with that memory, and
 * keep their heap and stack off its data. Fails if the code in it is not the program's. */
EEP_API bool eep_program_add_state(eep_program *program, const char *name, const void *bytes, size_t size,
                                   eep_error *err);
EEP_API bool eep_program_open_state(eep_program *program, const char *path, eep_error *err);

/* By linker name, else by readable name if only one function has it; NULL if there is none. Of several with
 * one linker name, a function wins, then an object, then the lower address. */
EEP_API const eep_symbol *eep_program_find(const eep_program *program, const char *name);

/* The same, but says why there is none: the name is ambiguous, it belongs to an overlay that is not loaded,
 * or the executable is stripped or cut short. A name that several static functions share is ambiguous. */
EEP_API const eep_symbol *eep_program_require(const eep_program *program, const char *name, eep_error *err);

/* What a stub of `name` covers: each function or untyped symbol with that linker name, by address. A readable
 * name counts only if it stands for one linker name. Stores up to `capacity`, and returns how many there are.
 */
EEP_API size_t eep_program_find_all(const eep_program *program, const char *name, const eep_symbol **found,
                                    size_t capacity);

/* Reads a number (decimal, 0x, or eight hexadecimal digits that start with 0), SYMBOL, SYMBOL+N or SYMBOL-N.
 * A name that several functions or several objects share is refused. With a NULL program, reads only numbers.
 */
EEP_API bool eep_program_address(const eep_program *program, const char *text, uint32_t *address,
                                 eep_error *err);

/* The function, or else the object, that holds `address`; NULL if there is none. A symbol of unknown size
 * reaches to the next function or object, or to the end of its segment. */
EEP_API const eep_symbol *eep_program_symbol_at(const eep_program *program, uint32_t address);

/* The visible symbols, by address. */
EEP_API const eep_symbol *eep_program_symbols(const eep_program *program, size_t *count);

/* In the order to load them; the overlays are last. */
EEP_API const eep_segment *eep_program_segments(const eep_program *program, size_t *count);

EEP_API uint32_t eep_program_entry(const eep_program *program);
EEP_API eep_abi eep_program_abi(const eep_program *program);

/* From MIPS_REGINFO, else the symbol _gp, else what the start-up code puts in $gp; 0 if none of them says. */
EEP_API uint32_t eep_program_gp(const eep_program *program);

#endif
