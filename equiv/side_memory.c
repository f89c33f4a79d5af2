/* Loads and stores: memory gets its values as it is first read, and what is written is logged. */
#include "equiv/side.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "emu/system.h"

enum {
    ORIGINAL_WORDS = EEP_WORD_SLOTS / 8,
    CANDIDATE_WORDS = EEP_WORD_SLOTS / 2,
    OUTPUT_BYTES = 248,
};

static bool is_memory(uint32_t address)
{
    return (address < EEP_RAM_SIZE && eep_origin_of_constant(address)) ||
           address - EEP_SCRATCHPAD < EEP_SCRATCHPAD_SIZE || address - EEP_VU0_DATA < EEP_VU0_DATA_SIZE;
}

static eep_word *slot_of(eep_side *s, uint32_t address)
{
    for (uint32_t i = address * 0x9E3779B1U >> 17;; i = (i + 1) % EEP_WORD_SLOTS) {
        if (s->words[i].stamp != s->stamp || s->words[i].address == address) {
            return &s->words[i];
        }
    }
}

/* Jump tables may lie among variables. */
static bool points_into_function(const eep_side *s, uint32_t value)
{
    const eep_symbol *symbol =
        eep_origin_of_constant(value) ? eep_program_symbol_at(s->code.original, value) : NULL;
    return symbol && symbol->type == EEP_SYMBOL_FUNCTION && symbol->address != value && value % 4 == 0;
}

static uint32_t first_value(eep_side *original, uint32_t address)
{
    const eep_word *w = slot_of(original, address);
    return w->stamp == original->stamp ? w->initial : eep_machine_load32(original->machine, address);
}

static void place_word(eep_side *s, eep_word *w)
{
    if (eep_is_in_stack(s, w->address)) {
        s->lowest_touched = EEP_MIN(s->lowest_touched, w->address);
        return;
    }
    w->original = w->address;
    w->may_vary = true;
    if (eep_is_in_pool(s->inputs, w->address)) {
        return;
    }
    w->initial = eep_machine_load32(s->machine, w->address);
    const eep_part *part = s->which == EEP_CANDIDATE ? eep_candidate_part_at(s->candidate, w->address) : NULL;
    /* The word may begin with the end of something smaller, or with padding. */
    for (unsigned i = 1; i < 4 && part && !part->original; i++) {
        const eep_part *next = eep_candidate_part_at(s->candidate, w->address + i);
        part = next && next->original ? next : part;
    }
    if (part) {
        w->original = part->original ? w->address - part->address + part->original : 0;
        s->outcome->private_variable =
            !part->original && part->kind == EEP_PART_VARIABLE ? w->address : s->outcome->private_variable;
    }
    w->may_vary = w->original && eep_candidate_may_vary(s->candidate, w->original);
}

eep_word *eep_side_word(eep_side *s, uint32_t address)
{
    eep_word *w = slot_of(s, address & ~3U);
    if (w->stamp != s->stamp) {
        *w = (eep_word){.stamp = s->stamp, .address = address & ~3U};
        place_word(s, w);
        if (++s->word_count > (s->which == EEP_ORIGINAL ? ORIGINAL_WORDS : CANDIDATE_WORDS - 8)) {
            eep_side_end(s, EEP_ENDING_HANG);
        }
    }
    if (s->outcome->changer && w->may_vary && !w->is_after_change) {
        if (w->present) {
            eep_machine_store32(s->machine, w->address, w->initial);
        }
        *w = (eep_word){.stamp = s->stamp,
                        .address = w->address,
                        .original = w->original,
                        .initial = w->initial,
                        .may_vary = true,
                        .is_after_change = true};
    }
    return w;
}

/* ---- Loads ---- */

/* The bytes of the word at `word` that lie within an access. */
static uint8_t bytes_within(uint32_t word, uint32_t address, unsigned size)
{
    unsigned from = address > word ? address - word : 0;
    unsigned to = EEP_MIN(address + size - word, 4);
    return (uint8_t)((1U << to) - (1U << from));
}

/* Writes those of the bytes that have no value yet. */
static void supply(eep_side *s, uint32_t address, unsigned size, uint64_t value, bool is_there_already)
{
    for (uint32_t at = address & ~3U; at < address + size; at += 4) {
        eep_word *w = eep_side_word(s, at);
        uint8_t lacking = bytes_within(at, address, size) & ~w->present;
        w->present |= lacking;
        if (lacking == 0xF && !is_there_already) {
            eep_machine_store32(s->machine, at, (uint32_t)(value >> 8 * (at - address)));
            continue;
        }
        for (unsigned i = 0; i < 4 && !is_there_already; i++) {
            if (lacking >> i & 1) {
                eep_machine_store8(s->machine, at + i, (uint8_t)(value >> 8 * (at + i - address)));
            }
        }
    }
}

/* Returns 0 for a constant. */
static unsigned memory_variable(eep_side *s, eep_input input, bool is_float)
{
    eep_inputs *in = s->inputs;
    unsigned variable = eep_find_input(in, input.key);
    uint32_t address = input.key.address;
    if (variable) {
        return variable;
    }
    eep_variable shape = {.type = is_float ? EEP_VARIABLE_FLOAT : EEP_VARIABLE_INTEGER};
    if (!eep_is_in_pool(in, address)) {
        uint64_t high = input.key.size == 8 ? first_value(s->original, address + 4) : 0;
        uint32_t low = first_value(s->original, address & ~3U);
        if (points_into_function(s, low)) {
            return 0;
        }
        shape.has_usual = true;
        shape.usual = (high << 32 | low >> 8 * (address % 4)) & UINT64_MAX >> (64 - 8 * input.key.size);
        input.parent = 0;
    } else if (!input.parent || eep_search_value(in->search, input.parent) -
                                        eep_search_variable(in->search, input.parent)->target >=
                                    16) {
        input.parent = 0;
    }
    return eep_add_input(in, input, shape);
}

static eep_shadow load_from_outside(eep_side *s, const eep_shadow *base, uint32_t address, unsigned size,
                                    bool is_float)
{
    const eep_word *w = eep_side_word(s, address);
    uint32_t original = w->original + address % 4;
    /* A small variable of a linked candidate may share its word with one that has moved by another amount. */
    const eep_part *part =
        size < 4 && s->which == EEP_CANDIDATE ? eep_candidate_part_at(s->candidate, address) : NULL;
    original = part && part->original ? address - part->address + part->original : original;
    eep_input input = {.key = {.kind = EEP_INPUT_MEMORY,
                               .address = original,
                               .nth = s->outcome->changer != 0,
                               .size = size & 15},
                       .site = s->pc + s->which,
                       .parent = eep_is_pointer(s, base->sources[0]) ? base->sources[0].variable : 0};
    unsigned variable = w->may_vary && original % size == 0 ? memory_variable(s, input, is_float) : 0;
    eep_shadow shadow = eep_shadow_of_both(base, &s->registers[0].shadow);
    bool is_usual = true;
    if (variable) {
        uint64_t value = eep_side_input(s, variable, &shadow);
        const eep_variable *v = eep_search_variable(s->inputs->search, variable);
        /* Each side keeps its own initial value, which may be an address of its own. */
        is_usual = eep_is_usual(v, eep_search_value(s->inputs->search, variable));
        supply(s, address, size, value, is_usual);
    }
    if (is_usual && size == 4 && eep_origin_of_constant(eep_unmirrored(w->initial))) {
        shadow.origin = eep_unmirrored(w->initial);
    }
    return shadow;
}

static const eep_escape *escape_below(const eep_side *s, uint32_t address)
{
    const eep_escape *nearest = NULL;
    for (unsigned i = 0; i < EEP_MIN(s->escape_count, EEP_COUNT(s->escapes)); i++) {
        const eep_escape *e = &s->escapes[(s->escape_count - 1 - i) % EEP_COUNT(s->escapes)];
        if (address - e->address < OUTPUT_BYTES && (!nearest || e->address > nearest->address)) {
            nearest = e;
        }
    }
    return nearest;
}

/* What nothing has written is an argument, or a callee's output, or rubbish. */
static eep_shadow load_from_frame(eep_side *s, uint32_t address, unsigned size)
{
    eep_shadow shadow = {.flags = EEP_IS_RUBBISH};
    const eep_escape *escape = escape_below(s, address);
    if (address >= s->stack_top) {
        eep_input_key key = {.kind = EEP_INPUT_STACK, .detail = (address - s->stack_top) & ~7U};
        unsigned variable = eep_register_input(s->inputs, key);
        if (variable && (address % 8 >= 4 || (size == 8 && s->inputs->entry_state))) {
            eep_learn_wide(s->inputs, variable);
        }
        supply(s, address, size, eep_side_input(s, variable, &shadow) >> 8 * (address % 8), false);
        return address % 8 ? eep_shadow_of_both(&shadow, &shadow) : shadow;
    }
    if (!escape) {
        supply(s, address, size,
               eep_side_rubbish(s, address) ^ eep_side_rubbish(s, address + 4) << 32 ^
                   (s->conditions->other_rubbish ? UINT64_MAX << 32 : 0),
               false);
        return shadow;
    }
    unsigned offset = address - escape->address;
    unsigned piece = offset % size == 0 ? size : 1;
    for (unsigned done = size; done > 0;) {
        done -= piece;
        eep_input input = {.key = escape->key, .site = s->pc + s->which};
        input.key.detail += offset + done;
        input.key.size = piece & 15;
        unsigned variable = eep_find_input(s->inputs, input.key);
        variable = variable ? variable : eep_add_input(s->inputs, input, (eep_variable){0});
        supply(s, address + done, piece, eep_side_input(s, variable, &shadow), false);
    }
    return piece == size ? shadow : eep_shadow_of_both(&shadow, &shadow);
}

static eep_shadow reload(eep_side *s, const eep_word *w, unsigned size)
{
    eep_shadow shadow = w->shadow;
    if ((shadow.flags & EEP_IS_EXACT) && (shadow.flags & EEP_IS_HIGH_WORD)) {
        eep_learn_wide(s->inputs, shadow.sources[0].variable);
        shadow.sources[0].shift = 32;
    }
    if ((shadow.flags & EEP_IS_HIGH_WORD) || size < 4) {
        shadow.flags &= EEP_IS_RUBBISH;
        shadow.origin = EEP_ORIGIN_NONE;
    }
    return shadow;
}

static eep_shadow load(eep_side *s, const eep_effects *e, const eep_shadow *base, uint32_t address,
                       unsigned size)
{
    const eep_word *w = eep_side_word(s, address);
    uint8_t bytes = bytes_within(w->address, address, size);
    bool is_written =
        (w->written & bytes) == bytes && (size < 8 || eep_side_word(s, address + 4)->written == 0xF);
    if (is_written) {
        return reload(s, w, size);
    }
    bool is_float = e->word >> 26 == 0x31 || e->is_vector;
    eep_shadow shadow = eep_is_in_stack(s, address) ? load_from_frame(s, address, size)
                                                    : load_from_outside(s, base, address, size, is_float);
    return w->written & bytes ? eep_shadow_of_both(&w->shadow, &shadow) : shadow;
}

void eep_side_supply_inputs(eep_side *s)
{
    for (unsigned i = 1; i <= s->inputs->numbers.count; i++) {
        eep_input_key key = s->inputs->list[i].key;
        const eep_part *moved = s->which == EEP_CANDIDATE && s->is_linked
                                    ? eep_candidate_part_for(s->candidate, key.address)
                                    : NULL;
        if (key.kind == EEP_INPUT_REGISTER) {
            eep_side_read(s, key.detail);
        } else if (key.kind == EEP_INPUT_STACK) {
            load_from_frame(s, s->stack_top + key.detail, 4);
        } else if (key.kind == EEP_INPUT_MEMORY && !key.nth) {
            load_from_outside(s, &(eep_shadow){0},
                              key.address + (moved ? moved->address - moved->original : 0), key.size, false);
        }
    }
}

/* ---- Stores ---- */

static bool is_code(const eep_side *s, const eep_word *w)
{
    const eep_symbol *symbol =
        w->original && !w->may_vary ? eep_program_symbol_at(s->code.original, w->original) : NULL;
    return (symbol && symbol->type == EEP_SYMBOL_FUNCTION && symbol->size) ||
           w->address - s->function->address < s->function->size;
}

/* Unoptimized code puts each argument in its frame at the size that the source gives it, and loads a small
 * one by its sign. */
static void learn_from_spill(eep_side *s, uint32_t store, unsigned variable, unsigned size)
{
    const eep_routine *r = eep_running(s);
    const uint32_t all_but_rt = 0xFFE0FFFF, from_store_to_load = 0x20000000;
    if (size == 8) {
        eep_learn_wide(s->inputs, variable);
    } else if (!eep_search_variable(s->inputs->search, variable)->bounded) {
        bool is_signed = false;
        for (uint32_t pc = r->address; pc - r->address < r->size && size < 4; pc += 4) {
            is_signed |=
                ((eep_machine_load32(s->machine, pc) ^ (store - from_store_to_load)) & all_but_rt) == 0;
        }
        if (eep_learn_narrow(s->inputs, variable, size, is_signed)) {
            eep_side_end(s, EEP_ENDING_VOID);
        }
    }
}

static void store(eep_side *s, const eep_effects *e, const eep_shadow *base, uint32_t address, unsigned size)
{
    eep_shadow shadow = e->is_vector ? (eep_shadow){.flags = EEP_IS_FLOAT} : s->registers[e->reads[0]].shadow;
    if ((shadow.flags & EEP_IS_FRESH) && eep_running(s)->is_unoptimized && field_rs(e->word) == REG_FP &&
        !(e->row->traits & PARTIAL)) {
        learn_from_spill(s, e->word, shadow.sources[0].variable, size);
    }
    if ((shadow.flags & EEP_IS_EXACT) && size == 8 && !eep_is_in_stack(s, address)) {
        eep_learn_wide(s->inputs, shadow.sources[0].variable);
    }
    shadow.flags &= ~(EEP_IS_FRESH | (size < 4 ? EEP_IS_EXACT : 0));
    shadow.flags |= (e->word >> 26 == 0x39 ? EEP_IS_FLOAT : 0) | (base->flags & EEP_IS_RUBBISH);

    for (uint32_t at = address & ~3U; at < address + size; at += 4) {
        eep_word *w = eep_side_word(s, at);
        if (!w->written && is_code(s, w)) {
            eep_side_fault(s, "overwrites code");
            return;
        }
        uint8_t bytes = bytes_within(at, address, size);
        uint16_t remaining = w->written & ~bytes ? w->shadow.flags & EEP_IS_RUBBISH : 0;
        w->written |= bytes;
        w->present |= bytes;
        w->store_pc = s->pc;
        w->shadow = shadow;
        w->shadow.flags |= remaining | (at > address ? EEP_IS_HIGH_WORD : 0);
        if (w->original && !w->is_unlogged) {
            w->is_unlogged = true;
            s->unlogged[s->unlogged_count++] = w;
        }
    }
}

eep_shadow eep_side_access(eep_side *s, const eep_effects *e)
{
    const eep_shadow *base = &s->registers[field_rs(e->word)].shadow;
    uint32_t address =
        (uint32_t)eep_machine_reg(s->machine, field_rs(e->word)) + (uint32_t)field_signed(e->word);
    unsigned size = e->row->traits >> BYTES_SHIFT;
    eep_shadow loaded = {0};
    if (e->row->operands[1] != MEMORY || !eep_side_check_address(s, base, address, false)) {
        return loaded;
    }
    address = eep_unmirrored(address);
    if (address % size && !(e->row->traits & PARTIAL) && size < 16) {
        s->outcome->faulty_pointer = eep_is_pointer(s, base->sources[0]) ? base->sources[0].variable : 0;
        eep_side_fault(s, "uses the misaligned address 0x%08" PRIx32, address);
    }
    if (s->has_ended || !is_memory(address)) {
        return loaded;
    }
    eep_side_note_access(s, e, address);
    uint32_t start = address & ~(size - 1);
    if (e->row->traits & STORE) {
        bool is_left = e->row->kind == OP_SWL || e->row->kind == OP_SDL;
        bool is_right = e->row->kind == OP_SWR || e->row->kind == OP_SDR;
        uint32_t from = is_right ? address : start;
        store(s, e, base, from, (is_left ? address + 1 : start + size) - from);
        return loaded;
    }
    for (unsigned piece = size == 16 ? 4 : size, left = size; left > 0; left -= piece) {
        uint16_t rubbish = loaded.flags & EEP_IS_RUBBISH;
        loaded = load(s, e, base, start + left - piece, piece);
        loaded.flags |= rubbish;
    }
    loaded.flags |= (size == 16 ? EEP_IS_QUAD : 0) | (base->flags & EEP_IS_RUBBISH);
    if (size < 16 && (e->row->traits & PARTIAL)) {
        s->registers[field_rt(e->word)].shadow.flags &= ~EEP_IS_PENDING;
        loaded.flags &= start == address || start + size - 1 == address ? UINT16_MAX : EEP_IS_RUBBISH;
    }
    return loaded;
}

void eep_side_forget_frame(eep_side *s, uint32_t from, uint32_t to)
{
    for (uint32_t at = EEP_MAX(from, s->lowest_touched) & ~3U; at < to && eep_is_in_stack(s, at); at += 4) {
        eep_word *w = slot_of(s, at);
        w->present = w->written = 0;
        w->is_used_by_name = w->is_indexed = false;
    }
    for (size_t i = 0; i < EEP_COUNT(s->escapes) && i < s->escape_count; i++) {
        s->escapes[i].address = s->escapes[i].address < to ? 0 : s->escapes[i].address;
    }
}

/* ---- What the outside sees ---- */

static void log_word(eep_outcome *o, eep_seen_word word)
{
    o->stores = eep_grow(o->stores, &o->store_capacity, o->store_count + 1, sizeof word);
    o->stores[o->store_count++] = word;
}

void eep_side_log_stores(eep_side *s)
{
    for (unsigned i = 0; i < s->unlogged_count; i++) {
        eep_word *w = s->unlogged[i];
        eep_seen_word word = {w->original, eep_machine_load32(s->machine, w->address), w->store_pc,
                              w->shadow.flags, w->written};
        w->is_unlogged = false;
        const eep_part *part = s->which == EEP_CANDIDATE && s->is_linked
                                   ? eep_candidate_part_at(s->candidate, w->address)
                                   : NULL;
        if (!part ||
            (part->original && word.address % 4 == 0 && w->address + 4 <= part->address + part->size)) {
            log_word(s->outcome, word);
            continue;
        }
        for (unsigned k = 0; k < 4; k++) { /* small variables, each with its own place in the original */
            part = eep_candidate_part_at(s->candidate, w->address + k);
            if ((w->written >> k & 1) && part && part->original) {
                uint32_t at = w->address + k - part->address + part->original;
                log_word(s->outcome, (eep_seen_word){at & ~3U, (word.value >> 8 * k & 0xFF) << 8 * (at % 4),
                                                     word.pc, word.flags, (uint8_t)(1U << at % 4)});
            }
        }
    }
    s->unlogged_count = 0;
}

uint32_t eep_side_capture(eep_side *s, uint32_t address, unsigned stride)
{
    eep_outcome *o = s->outcome;
    size_t first = o->captured_count;
    o->captured_count += EEP_CAPTURED_WORDS;
    o->captured = eep_grow(o->captured, &o->captured_capacity, o->captured_count, sizeof *o->captured);
    memset(&o->captured[first], 0, EEP_CAPTURED_WORDS * sizeof *o->captured);
    for (unsigned i = 0; i < 4 * EEP_CAPTURED_WORDS; i++) {
        uint32_t at = address + i / 4 * stride + i % 4;
        const eep_word *w = slot_of(s, at & ~3U);
        eep_seen_word *seen = &o->captured[first + i / 4];
        if (w->stamp != s->stamp || !(w->written >> at % 4 & 1) || (w->shadow.flags & EEP_IS_SAVED)) {
            break;
        }
        seen->value |= (uint32_t)eep_machine_load8(s->machine, at) << 8 * (i % 4);
        seen->bytes |= 1U << i % 4;
        seen->flags |= w->shadow.flags;
        seen->pc = w->store_pc;
    }
    return (uint32_t)first + 1;
}

uint32_t eep_side_initial_word(eep_side *s, uint32_t address, bool is_after_change)
{
    eep_input input = {
        .key = {.kind = EEP_INPUT_MEMORY, .address = address, .nth = is_after_change, .size = 4}};
    bool may_vary = eep_is_in_pool(s->inputs, address) || eep_candidate_may_vary(s->candidate, address);
    unsigned variable = may_vary ? memory_variable(s, input, false) : 0;
    return variable ? (uint32_t)eep_search_value(s->inputs->search, variable) : first_value(s, address);
}
