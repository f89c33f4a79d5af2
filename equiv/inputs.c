#include "equiv/inputs.h"

#include <string.h>

#include "base/memory.h"

enum {
    MOST_CHANGER = 24
};

void eep_inputs_free(eep_inputs *in)
{
    eep_search_destroy(in->search);
    eep_index_free(&in->numbers);
    eep_index_free(&in->cells);
    eep_index_free(&in->sites);
    free(in->presets);
    free(in->list);
    free(in->site_loads_pointers);
}

unsigned eep_find_input(const eep_inputs *in, eep_input_key key)
{
    uint32_t number = 0;
    return eep_index_find(&in->numbers, key.bits, &number) ? number + 1 : 0;
}

static bool *loads_pointers(eep_inputs *in, uint32_t site)
{
    uint32_t number = eep_index_add(&in->sites, site);
    in->site_loads_pointers = eep_grow(in->site_loads_pointers, &in->site_capacity, (size_t)number + 1, 1);
    return &in->site_loads_pointers[number];
}

static void bound(eep_variable *v, unsigned size, bool is_signed)
{
    int64_t half = INT64_C(1) << (8 * size - 1);
    v->bounded = true;
    v->least = is_signed ? -half : 0;
    v->most = is_signed ? half - 1 : 2 * half - 1;
}

/* See the two conventions in emu/call.c. */
static const eep_c_type *declared_type(const eep_inputs *in, eep_input_key key)
{
    const eep_signature *signature = &in->hints->signature;
    unsigned used[2] = {0, 0};
    for (unsigned i = 0, slots = 0; i < signature->count; i++) {
        const eep_c_type *type = &signature->parameters[i];
        bool is_float = type->class == EEP_C_FLOAT && type->size == 4;
        unsigned index = eep_program_abi(in->program) == EEP_ABI_N32 ? i : used[is_float]++;
        eep_input_kind kind = index < 8 ? EEP_INPUT_REGISTER : EEP_INPUT_STACK;
        unsigned detail = index < 8 ? (is_float ? REG_F12 : REG_A0) + index : 8 * slots++;
        if (key.kind == kind && key.detail == detail && type->class != EEP_C_UNKNOWN) {
            return type;
        }
    }
    return NULL;
}

static void declare(const eep_c_type *type, eep_input *input, eep_variable *v)
{
    input->is_declared = input->has_known_width = true;
    input->is_surely_pointer = type->class == EEP_C_POINTER;
    v->size = type->size == 8 ? 8 : 4;
    v->type = type->class == EEP_C_FLOAT     ? EEP_VARIABLE_FLOAT
              : type->class == EEP_C_POINTER ? EEP_VARIABLE_POINTER
                                             : EEP_VARIABLE_INTEGER;
    if (type->size == 1 || type->size == 2) {
        bound(v, type->size, type->class == EEP_C_SIGNED);
    }
    v->most = type->class == EEP_C_BOOL ? 1 : v->most;
}

static void assume(const eep_inputs *in, const eep_input *input, eep_variable *v)
{
    eep_buffer path = {0};
    eep_name_input(in, input, &path);
    for (size_t i = 0; i < in->hints->assumption_count; i++) {
        const eep_assumption *a = &in->hints->assumptions[i];
        if (strcmp(a->path, eep_buffer_text(&path)) == 0) {
            v->bounded = true;
            v->min = a->min;
            v->max = a->max;
            v->least = a->least;
            v->most = a->most;
            v->size = v->fills_cell && v->type != EEP_VARIABLE_FLOAT &&
                              (a->least < INT32_MIN || a->most > UINT32_MAX)
                          ? 8
                          : v->size;
            __atomic_store_n(a->used, true, __ATOMIC_RELAXED);
        }
    }
    eep_buffer_free(&path);
}

/* What is assumed of `a0->0x8` holds only while a0 points to the start of its block. */
static bool has_assumed_field(const eep_inputs *in, const eep_input *input)
{
    eep_buffer path = {0};
    bool found = false;
    for (size_t i = 0; i < in->hints->assumption_count && !found; i++) {
        if (!i) {
            eep_name_input(in, input, &path);
            eep_buffer_puts(&path, "->");
        }
        found = strncmp(in->hints->assumptions[i].path, path.data, path.size) == 0;
    }
    eep_buffer_free(&path);
    return found;
}

static const eep_preset *preset_for(const eep_inputs *in, eep_input_key key)
{
    for (size_t i = 0; i < in->preset_count; i++) {
        if (in->presets[i].key.bits == key.bits) {
            return &in->presets[i];
        }
    }
    return NULL;
}

/* Once they run out, the later half of the blocks is shared. */
static void give_block(eep_inputs *in, unsigned variable)
{
    eep_variable *v = eep_search_variable(in->search, variable);
    unsigned count = in->pool_size / EEP_BLOCK_SIZE - 1;
    if (!v->target) {
        unsigned taken = in->blocks_taken++;
        v->target = eep_block_address(in->pool, taken < count ? taken : count - 1 - taken % (count / 2));
    }
    uint16_t *owner = &in->owners[(v->target - in->pool) / EEP_BLOCK_SIZE];
    *owner = *owner ? *owner : (uint16_t)variable;
    unsigned parent = eep_parent_of(in, &in->list[variable]);
    v->depth = parent ? eep_search_variable(in->search, parent)->depth + 1 : 0;
    v->type = EEP_VARIABLE_POINTER;
    v->stays = has_assumed_field(in, &in->list[variable]);
}

static void place_in_cell(eep_inputs *in, eep_input_key key, eep_variable *v)
{
    v->fills_cell = key.kind < EEP_INPUT_MEMORY;
    v->size = v->fills_cell ? 4 : key.size;
    v->offset = v->fills_cell ? 0 : (key.kind == EEP_INPUT_MEMORY ? key.address : key.detail) % 8;
    key.size = 0;
    key.address -= key.kind == EEP_INPUT_MEMORY ? v->offset : 0;
    key.detail -= key.kind == EEP_INPUT_OUTPUT ? v->offset : 0;
    v->cell = eep_index_add(&in->cells, key.bits);
}

/* An argument is usually what it was in the saved state. */
static void recall(const eep_saved_state *state, eep_input_key key, eep_variable *v)
{
    uint64_t slot = (uint64_t)state->registers[EEP_REG_SP].u32[0] + key.detail;
    if (key.kind == EEP_INPUT_REGISTER) {
        bool is_float = key.detail >= REG_F0;
        eep_quad saved = state->registers[is_float ? EEP_REG_F0 + key.detail - REG_F0 : key.detail];
        v->has_usual = true;
        v->usual = saved.u64[0];
        v->size = is_float || saved.s64[0] == saved.s32[0] ? 4 : 8;
    } else if (key.kind == EEP_INPUT_STACK && slot + 8 <= EEP_RAM_SIZE) {
        v->has_usual = true;
        memcpy(&v->usual, state->memories->bytes + slot, 8);
    }
}

unsigned eep_add_input(eep_inputs *in, eep_input input, eep_variable v)
{
    if (in->numbers.count == EEP_MOST_VARIABLES) {
        in->exhausted = true;
        return 0;
    }
    place_in_cell(in, input.key, &v);
    if (in->entry_state) {
        recall(in->entry_state, input.key, &v);
    }
    if (input.site && v.size == 4 && *loads_pointers(in, input.site)) {
        v.type = EEP_VARIABLE_POINTER;
    }
    if (input.key.kind == EEP_INPUT_CHANGER) {
        v.bounded = true;
        v.most = MOST_CHANGER;
    }
    const eep_c_type *type = declared_type(in, input.key);
    if (type) {
        declare(type, &input, &v);
    }
    if (in->hints->assumption_count) {
        assume(in, &input, &v);
    }
    const eep_preset *preset = preset_for(in, input.key);
    if (preset) {
        v.type = preset->type;
        v.size = v.fills_cell && preset->size == 8 ? 8 : v.size;
        v.target = preset->target;
    }
    eep_index_add(&in->numbers, input.key.bits);
    unsigned variable = eep_search_add_variable(in->search, v);
    in->list = eep_grow(in->list, &in->capacity, (size_t)variable + 1, sizeof input);
    in->list[variable] = input;
    if (v.type == EEP_VARIABLE_POINTER) {
        give_block(in, variable);
    }
    if (preset) {
        eep_search_set(in->search, variable, preset->value);
    }
    return variable;
}

unsigned eep_register_input(eep_inputs *in, eep_input_key key)
{
    unsigned variable = eep_find_input(in, key);
    bool is_float = key.kind != EEP_INPUT_STACK && key.detail >= REG_F0;
    return variable
               ? variable
               : eep_add_input(in, (eep_input){.key = key, .has_known_width = is_float},
                               (eep_variable){.type = is_float ? EEP_VARIABLE_FLOAT : EEP_VARIABLE_INTEGER});
}

bool eep_learn_pointer(eep_inputs *in, unsigned variable)
{
    const eep_variable *v = eep_search_variable(in->search, variable);
    const eep_input *input = &in->list[variable];
    bool is_ruled_out = v->bounded && (v->least > in->pool || v->most < in->pool + in->pool_size);
    if (v->size < 4 || v->type == EEP_VARIABLE_POINTER || input->is_never_pointer || is_ruled_out) {
        return false;
    }
    give_block(in, variable);
    eep_search_set(in->search, variable, v->target);
    if (input->site) {
        *loads_pointers(in, input->site) = true;
    }
    return true;
}

void eep_learn_type(eep_inputs *in, unsigned variable, eep_variable_type type)
{
    eep_variable *v = eep_search_variable(in->search, variable);
    if (!in->list[variable].is_declared && v->size >= 4 && v->type != EEP_VARIABLE_POINTER) {
        v->type = type;
    }
}

void eep_learn_wide(eep_inputs *in, unsigned variable)
{
    eep_variable *v = eep_search_variable(in->search, variable);
    if (v->fills_cell && !in->list[variable].has_known_width && v->type != EEP_VARIABLE_POINTER) {
        v->size = 8;
    }
}

bool eep_learn_narrow(eep_inputs *in, unsigned variable, unsigned size, bool is_signed)
{
    eep_variable *v = eep_search_variable(in->search, variable);
    bool was_wide = v->size == 8;
    if (!v->fills_cell || in->list[variable].is_declared) {
        return false;
    }
    in->list[variable].has_known_width = true;
    v->size = 4;
    if (size < 4 && !v->bounded) {
        bound(v, size, is_signed);
    }
    return was_wide;
}
