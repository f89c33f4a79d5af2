/* The inputs of one function: a variable of the search for each thing that it reads, made when it is first
 * read. Their types are learned from what the code does with them. */
#ifndef EEP_EQUIV_INPUTS_H
#define EEP_EQUIV_INPUTS_H

#include "base/buffer.h"
#include "base/index.h"
#include "emu/loader/saved_state.h"
#include "equiv/effects.h"
#include "equiv/hints.h"
#include "explore/search.h"

typedef enum {
    EEP_INPUT_REGISTER = 1, /* `detail` is its number */
    EEP_INPUT_STACK,        /* `detail` is the offset of its slot */
    EEP_INPUT_ANSWER,       /* of the `nth` call to `address`, in register `detail` */
    EEP_INPUT_DEVICE,       /* the `nth` read of `address` */
    EEP_INPUT_CHANGER,      /* which call changes all memory, from 1 */
    EEP_INPUT_MEMORY,       /* at the original's `address`; after that call, `nth` is 1 */
    EEP_INPUT_OUTPUT, /* of the `nth` call to `address`, behind argument `detail` / 256 at offset `detail` %
                         256 */
} eep_input_kind;

/* A zeroed one names nothing. */
typedef union {
    struct {
        uint32_t address;
        uint16_t detail;
        uint8_t nth;
        uint8_t size : 4; /* of memory; a register's may change */
        uint8_t kind : 4;
    };
    uint64_t bits;
} eep_input_key;

typedef struct {
    eep_input_key key;
    uint32_t site;   /* the load that first read it, or 0 */
    uint16_t parent; /* the pointer that it was first read through, or 0 */
    bool is_declared, has_known_width, is_surely_pointer, is_never_pointer;
    uint64_t tested_in; /* the last run in which the original compared it */
} eep_input;

/* A variable of an input that is being replayed. */
typedef struct {
    eep_input_key key;
    uint64_t value;
    uint32_t target;
    unsigned size;
    eep_variable_type type;
} eep_preset;

/* Each pointer has a block of the pool to itself, while they last. */
enum {
    EEP_BLOCK_SIZE = 0x8000,
    EEP_MOST_BLOCKS = 256
};

/* Set the first group, and leave the rest zero. */
typedef struct {
    eep_search *search;
    const eep_program *program;
    const eep_hints *hints;
    uint32_t pool, pool_size;
    const eep_saved_state *entry_state; /* if it was saved at the function's first instruction */

    eep_preset *presets;
    size_t preset_count, preset_capacity;
    eep_index numbers, cells, sites;
    eep_input *list; /* by variable */
    bool *site_loads_pointers;
    size_t capacity, site_capacity;
    uint16_t owners[EEP_MOST_BLOCKS];
    unsigned blocks_taken;
    bool exhausted; /* there is no room for another variable */
} eep_inputs;

void eep_inputs_free(eep_inputs *in);

/* The number of the variable, or 0 if it is not made yet. */
unsigned eep_find_input(const eep_inputs *in, eep_input_key key);

/* `v` gives its likely type and its usual value. Returns 0 if there is no room. */
unsigned eep_add_input(eep_inputs *in, eep_input input, eep_variable v);

/* Finds or adds a variable that is a whole register. */
unsigned eep_register_input(eep_inputs *in, eep_input_key key);

/* Also points it at its block. Returns false if it cannot be a pointer. */
bool eep_learn_pointer(eep_inputs *in, unsigned variable);
void eep_learn_type(eep_inputs *in, unsigned variable, eep_variable_type type);
void eep_learn_wide(eep_inputs *in, unsigned variable);

/* Returns whether it was taken to be wide, so that its value has changed. */
bool eep_learn_narrow(eep_inputs *in, unsigned variable, unsigned size, bool is_signed);

static inline uint32_t eep_block_address(uint32_t pool, unsigned block)
{
    return pool + EEP_BLOCK_SIZE / 8 + block * EEP_BLOCK_SIZE;
}

static inline bool eep_is_in_pool(const eep_inputs *in, uint32_t address)
{
    return address - in->pool < in->pool_size;
}

/* paths.c */

/* The pointer whose block holds `address`, or 0. */
unsigned eep_block_owner(const eep_inputs *in, uint32_t address);

/* The pointer through which an input is read or called, or 0. */
unsigned eep_parent_of(const eep_inputs *in, const eep_input *input);

/* These add a name as the reader knows it: a1, a0->0x10, table+0x8, malloc(). */
void eep_name_input(const eep_inputs *in, const eep_input *input, eep_buffer *out);
void eep_name_memory(const eep_inputs *in, uint32_t address, eep_buffer *out);
void eep_name_register(unsigned index, eep_buffer *out);

/* Adds a value of `size` bytes: a number, or what it points to. */
void eep_show_value(const eep_inputs *in, uint64_t value, unsigned size, bool is_float, eep_buffer *out);

#endif
