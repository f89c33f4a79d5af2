/* The inside of a candidate, shared by the files that load one.
 *
 * Either kind of file is cut into items (functions, variables and literals) with references between them. An
 * object's references are its relocations; an executable's are recovered from its code and data. */
#ifndef EEP_EQUIV_CANDIDATE_STATE_H
#define EEP_EQUIV_CANDIDATE_STATE_H

#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "emu/loader/object.h"
#include "emu/loader/saved_state.h"
#include "equiv/candidate.h"
#include "equiv/mentions.h"

enum {
    R_MIPS15_S3 = 119,     /* the address in a vcallms */
    EEP_STUB_SIZE = 8,     /* a jump and its delay slot */
    EEP_BIAS_REACH = 1024, /* how far below a table a compiler may fold an index into its address */
};

/* A byte of the file. In an executable it is an address. In an object it is an offset, below 32 bits that
 * number the section; a symbol that is in no section has a number of its own. */
typedef uint64_t eep_place;

typedef struct eep_item eep_item;

typedef struct {
    eep_place at;
    eep_place anchor;  /* a byte of the target */
    uint32_t type;     /* of relocation */
    eep_place partner; /* the other half of a HI16 or LO16 */
    eep_item *target;  /* NULL if no item is there */
    uint32_t offset;   /* from the anchor, and then from the target's start; it may wrap round */
    bool direct;       /* as in eep_mention */
    bool inexact;      /* no symbol says which item was meant: table - 4 lies in the one before */
    bool internal;     /* it leads to the candidate's own code, although the original has the function */
} eep_reference;

struct eep_item {
    eep_part part;
    eep_place place;
    const eep_object_section *section; /* NULL for a common, absolute or undefined symbol */
    const eep_object_symbol *symbol;   /* NULL for a literal or a gap */
    const uint8_t *bytes;              /* before relocation; NULL if it is all zeros */
    const eep_symbol *counterpart;     /* NULL unless the original has a symbol for it */
    uint32_t original_size;
    eep_reference *references; /* those that lie in it, in order */
    size_t reference_count;
    const char *problem;   /* why whatever reaches it cannot be run */
    uint32_t first_choice; /* if its name is ambiguous, the first address that it could stand for */
    bool is_assembly;
    bool is_fixed;    /* a variable that the original may have folded into its code */
    bool is_absolute; /* part.address is its value on both sides */
    bool is_opaque;   /* it may have more references than are known */
};

typedef struct {
    uint32_t address, size;
    uint8_t *bytes;
} eep_patch;

/* A section of the original that says more about its bytes than its symbols do. */
typedef struct {
    uint32_t address, size;
    enum {
        EEP_AREA_CONSTANT,
        EEP_AREA_MIXED, /* writable, but literals may lie between its variables */
        EEP_AREA_VARIABLE,
    } kind;
} eep_area;

typedef struct {
    eep_part *items;
    size_t count;
} eep_parts;

struct eep_candidate {
    const eep_program *original;
    eep_program *linked; /* NULL for an object */
    uint32_t private_gp;
    uint32_t free_address, free_size;
    eep_patch *patches; /* what an object writes over the original's memory */
    size_t patch_count, patch_capacity;
    eep_parts parts;     /* by address */
    eep_parts stand_ins; /* by the original's address: what eep_candidate_part_for finds */
    eep_parts data;      /* likewise: the original's data that the candidate defines or names */
    eep_area *areas;     /* by address */
    size_t area_count;
    eep_pair *pairs;
    size_t pair_count;
    eep_data_difference *differences;
    size_t difference_count, difference_capacity;
    char **texts; /* every string that the above point to */
    size_t text_count, text_capacity;
};

/* What is needed only while a candidate is opened. */
typedef struct {
    eep_candidate *candidate;
    const eep_renaming *renamings;
    eep_object file;
    eep_object original_file; /* empty if its sections cannot be read */
    eep_item *items;          /* by place */
    size_t item_count, item_capacity;
    eep_reference *references; /* by place */
    size_t reference_count, reference_capacity;
    eep_mentions mentions; /* of the original's function at `mentions_of` */
    uint32_t mentions_of;
} eep_loader;

/* Whether references to it lead to the original's memory, and not to a copy of the candidate's own. */
static inline bool eep_is_bound(const eep_item *item)
{
    return item->part.original && item->part.kind != EEP_PART_CONSTANT;
}

/* The memory that an object keeps for an item without bytes. */
static inline uint32_t eep_room_for(const eep_item *item)
{
    bool is_private = item->part.kind == EEP_PART_VARIABLE && !item->part.original && !item->problem;
    return is_private ? item->part.size : EEP_STUB_SIZE;
}

/* candidate.c */

/* Takes over an allocated string until the candidate is closed. */
const char *eep_keep(eep_loader *loader, char *text);

/* Gives an item its problem, unless it has one. */
#define eep_set_problem(loader, item, ...)                                                                   \
    ((item)->problem = (item)->problem ? (item)->problem : eep_keep(loader, eep_format(__VA_ARGS__)))

/* candidate_items.c */

eep_place eep_place_of(const eep_loader *loader, const eep_object_symbol *symbol);
eep_item *eep_item_at(const eep_loader *loader, eep_place place);
void eep_add_reference(eep_loader *loader, eep_reference reference);

/* The reference that lies at `place` in `item`, or NULL. */
eep_reference *eep_reference_at(const eep_item *item, eep_place place);

/* Makes an item of each function and variable. */
void eep_find_named_items(eep_loader *loader);

/* Makes items of all that lies between those, cut where references lead. */
void eep_find_literals(eep_loader *loader);

/* Gives each item its references, and each reference its target. */
void eep_connect_items(eep_loader *loader);

/* Finds the statics that are constants although their section is writable. Names must be bound. */
void eep_find_constant_statics(eep_loader *loader);

/* The length of the printable text at the start of `bytes`. */
uint32_t eep_text_length(const uint8_t *bytes, uint32_t size);

/* candidate_names.c */

/* Whether the compiler made the name up, as for a literal or a function's clone. */
bool eep_is_made_up(const char *name);

/* The address in a name such as D_00211E10, or 0. */
uint32_t eep_address_in_name(const char *name);

/* Finds where the original has each item. */
void eep_bind_names(eep_loader *loader);

/* candidate_original.c */

/* NULL unless all of them are in the original's files. */
const uint8_t *eep_original_bytes(const eep_program *original, uint32_t address, uint32_t size);

/* The size of what the original has at `address`: its symbol's, or else the room up to the next one. */
uint32_t eep_original_size(const eep_program *original, const eep_symbol *symbol, uint32_t address);

/* What the original's version of a function mentions. Valid until the next call. */
const eep_mentions *eep_original_mentions(eep_loader *loader, const eep_item *function);

void eep_find_areas(eep_loader *loader);

/* Chooses the free memory, and `size` bytes more for an object. */
bool eep_find_room(eep_loader *loader, uint64_t size, uint32_t *address, eep_error *err);

/* The last part whose address, or original's address, is not above `address`, if it reaches that far. */
const eep_part *eep_search_parts(eep_parts parts, bool by_original, uint32_t address);

/* candidate_object.c, candidate_executable.c */

bool eep_load_object(eep_loader *loader, eep_error *err);
bool eep_load_executable(eep_loader *loader, eep_error *err);

/* The bits of a word that a relocation fills in; 0 if the type is unknown. */
uint32_t eep_relocation_mask(uint32_t type);

/* candidate_compare.c */

bool eep_is_identical(const eep_loader *loader, const eep_item *function);
void eep_find_data_differences(eep_loader *loader);

#endif
