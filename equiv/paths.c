/* Inputs, addresses and values, by the names that a reader of the source knows. */
#include "equiv/inputs.h"

#include <inttypes.h>
#include <string.h>

#include <eeparity/fpu.h>

enum {
    LONGEST_PATH = 32,
    LARGEST_BARE_SYMBOL = 0x1000,
};

unsigned eep_block_owner(const eep_inputs *in, uint32_t address)
{
    return eep_is_in_pool(in, address) ? in->owners[(address - in->pool) / EEP_BLOCK_SIZE] : 0;
}

unsigned eep_parent_of(const eep_inputs *in, const eep_input *input)
{
    return input->parent ? input->parent : eep_block_owner(in, input->key.address);
}

void eep_name_register(unsigned index, eep_buffer *out)
{
    static const char *const last[] = {"gp", "sp", "fp"};
    if (index >= REG_GP && index <= REG_FP) {
        eep_buffer_puts(out, last[index - REG_GP]);
        return;
    }
    unsigned first = index >= REG_F0 ? REG_F0 : index >= 16 ? 16 : index >= REG_A0 ? REG_A0 : REG_V0;
    eep_buffer_printf(out, "%c%u",
                      first == REG_F0   ? 'f'
                      : first == 16     ? 's'
                      : first == REG_A0 ? 'a'
                                        : 'v',
                      index - first);
}

static void name_offset(const eep_inputs *in, unsigned pointer, uint32_t address, eep_buffer *out)
{
    const eep_variable *v = eep_search_variable(in->search, pointer);
    uint8_t known = 0;
    uint32_t value = (uint32_t)(eep_search_cell(in->search, v->cell, &known) >> 8 * v->offset);
    uint32_t target = !v->stays && eep_block_owner(in, value) == pointer ? value : v->target;
    eep_buffer_printf(out, "->%s0x%" PRIx32, address < target ? "-" : "",
                      address < target ? target - address : address - target);
}

/* Symbol files give most variables neither a type nor a size. */
static const eep_symbol *symbol_before(const eep_program *program, uint32_t address)
{
    size_t end = 0;
    const eep_symbol *symbols = eep_program_symbols(program, &end);
    for (size_t start = 0; start < end;) {
        size_t middle = (start + end) / 2;
        *(symbols[middle].address <= address ? &start : &end) = middle + (symbols[middle].address <= address);
    }
    const eep_symbol *last = end ? &symbols[end - 1] : NULL,
                     *holder = eep_program_symbol_at(program, address);
    bool is_bare = last && last->type == EEP_SYMBOL_OTHER &&
                   address - last->address < (last->size ? last->size : LARGEST_BARE_SYMBOL);
    return is_bare && !(holder && holder->size) ? last : holder;
}

static void name_address(const eep_inputs *in, uint32_t address, eep_buffer *out)
{
    const eep_symbol *symbol = eep_is_in_pool(in, address) ? NULL : symbol_before(in->program, address);
    if (!symbol) {
        eep_buffer_printf(out, "0x%08" PRIx32, address);
    } else if (address == symbol->address) {
        eep_buffer_puts(out, symbol->readable);
    } else {
        eep_buffer_printf(out, "%s+0x%" PRIx32, symbol->readable, address - symbol->address);
    }
}

/* Adds what follows the name of the input's parent, if it has one. */
static void name_step(const eep_inputs *in, const eep_input *input, eep_buffer *out)
{
    eep_input_key key = input->key;
    if (key.kind == EEP_INPUT_REGISTER) {
        eep_name_register(key.detail, out);
    } else if (key.kind == EEP_INPUT_STACK) {
        eep_buffer_printf(out, "stack+0x%x", key.detail);
    } else if (!eep_parent_of(in, input)) {
        name_address(in, key.address, out);
    } else if (key.kind == EEP_INPUT_MEMORY) {
        name_offset(in, eep_parent_of(in, input), key.address, out);
    }
    eep_buffer_puts(out, key.kind == EEP_INPUT_ANSWER || key.kind == EEP_INPUT_OUTPUT ? "()" : "");
    if (key.nth && key.kind != EEP_INPUT_MEMORY) {
        eep_buffer_printf(out, "#%u", key.nth + 1U);
    }
    if (key.kind == EEP_INPUT_OUTPUT) {
        eep_buffer_printf(out, ".a%u->0x%x", key.detail / 256U, key.detail % 256U);
    } else if (key.kind == EEP_INPUT_ANSWER && key.detail != REG_V0 && key.detail != REG_F0) {
        eep_buffer_puts(out, ".");
        eep_name_register(key.detail, out);
    }
}

void eep_name_input(const eep_inputs *in, const eep_input *input, eep_buffer *out)
{
    const eep_input *path[LONGEST_PATH] = {input};
    size_t count = 1;
    for (; count < LONGEST_PATH && eep_parent_of(in, path[count - 1]); count++) {
        path[count] = &in->list[eep_parent_of(in, path[count - 1])];
    }
    eep_buffer_puts(out, eep_parent_of(in, path[count - 1]) ? "..." : "");
    while (count > 0) {
        name_step(in, path[--count], out);
    }
}

void eep_name_memory(const eep_inputs *in, uint32_t address, eep_buffer *out)
{
    unsigned owner = eep_block_owner(in, address);
    if (owner) {
        eep_name_input(in, &in->list[owner], out);
        name_offset(in, owner, address, out);
    } else {
        name_address(in, address, out);
    }
}

void eep_show_value(const eep_inputs *in, uint64_t value, unsigned size, bool is_float, eep_buffer *out)
{
    bool is_word = size == 4 || (size == 8 && (int64_t)value == (int32_t)value);
    int64_t number = size == 4 ? (int32_t)value : (int64_t)value;
    double real;
    memcpy(&real, &value, sizeof real);
    value = is_word && !is_float ? (uint32_t)value : value;
    if (is_float) {
        eep_buffer_printf(out, "%.*g (0x%0*" PRIx64 ")", size == 8 ? 17 : 9,
                          size == 8 ? real : eep_f32_to_float((eep_f32){(uint32_t)value}), 2 * (int)size,
                          size == 8 ? value : (uint32_t)value);
    } else if (number > -0x10000 && number < 0x10000) {
        eep_buffer_int(out, number);
    } else if (is_word && eep_block_owner(in, (uint32_t)value)) {
        eep_buffer_puts(out, "&");
        eep_name_memory(in, (uint32_t)value, out);
    } else {
        const eep_symbol *symbol = is_word ? eep_program_symbol_at(in->program, (uint32_t)value) : NULL;
        eep_buffer_printf(out, "0x%0*" PRIx64, size == 8 && !is_word ? 16 : 8, value);
        if (symbol && (symbol->address == value || symbol->type == EEP_SYMBOL_OBJECT)) {
            eep_buffer_puts(out, " (&");
            eep_name_memory(in, (uint32_t)value, out);
            eep_buffer_puts(out, ")");
        }
    }
}
