/* Loads and stores: memory gets its values as it is first read, and what is written is logged. */
#include "equiv/side.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "emu/system.h"

enum {
    STACK_ARGUMENT_BYTES = 512,
    /* The candidate may go a little further than the original before that counts against it. */
    POOL_MARGIN = 256,
    ORIGINAL_WORDS = EEP_WORD_SLOTS / 8,
    CANDIDATE_WORDS = EEP_WORD_SLOTS / 2,
    OUTPUT_BYTES = 248,
};

static uint32_t unmirrored(uint32_t address)
{
    return address >> 29 == 1 && address % 0x10000000 < EEP_RAM_SIZE ? address % EEP_RAM_SIZE : address;
}

static bool is_memory(uint32_t address)
{
    return (address < EEP_RAM_SIZE && eep_origin_of_constant(address)) ||
           address - EEP_SCRATCHPAD < EEP_SCRATCHPAD_SIZE || address - 0x11004000 < 0x1000;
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

static eep_word *word_at(eep_side *s, uint32_t address)
{
    eep_word *w = slot_of(s, address & ~3U);
    if (w->stamp != s->stamp) {
        *w = (eep_word){.stamp = s->stamp, .address = address & ~3U};
        place_word(s, w);
        if (++s->word_count > (s->which == EEP_ORIGINAL ? ORIGINAL_WORDS : CANDIDATE_WORDS - 8)) {
            eep_side_end(s, EEP_ENDING_HANG);
        }
    }
    return w;
}

/* ---- Addresses ---- */

static bool is_pointer(const eep_side *s, eep_source source)
{
    return source.variable && source.adds && !source.shift &&
           eep_search_variable(s->inputs->search, source.variable)->type == EEP_VARIABLE_POINTER;
}

/* Of two numbers that make an address, the one that came first is tried as the pointer. If that was wrong,
 * the sum of two pointers shows it later. */
static bool learn_from_bad_address(eep_side *s, const eep_shadow *base)
{
    eep_inputs *in = s->inputs;
    const eep_source *sources = base->sources;
    if (is_pointer(s, sources[0]) && is_pointer(s, sources[1])) {
        unsigned wrong = sources[in->list[sources[0].variable].is_surely_pointer].variable;
        if (in->list[wrong].is_surely_pointer) {
            return false;
        }
        in->list[wrong].is_never_pointer = true;
        eep_variable *v = eep_search_variable(in->search, wrong);
        v->type = EEP_VARIABLE_INTEGER;
        v->target = 0;
        v->stays = false;
        eep_search_set(in->search, wrong, 1);
        return true;
    }
    if (base->origin > EEP_ORIGIN_ANY || is_pointer(s, sources[0]) || is_pointer(s, sources[1])) {
        return false;
    }
    for (unsigned i = 0; i < 2; i++) {
        eep_source source = sources[i ^ (sources[1].variable && sources[1].variable < sources[0].variable)];
        if (source.variable && source.adds && !source.shift && eep_learn_pointer(in, source.variable)) {
            return true;
        }
    }
    return false;
}

static bool is_allowed(const eep_side *s, const eep_shadow *base, uint32_t address, bool is_code)
{
    uint32_t margin = s->which == EEP_ORIGINAL ? POOL_MARGIN : 0;
    bool is_in_pool =
        eep_is_in_pool(s->inputs, address - margin) && eep_is_in_pool(s->inputs, address + margin);
    uint32_t sp = (uint32_t)eep_machine_reg(s->machine, REG_SP);
    bool is_in_frame = !is_code && eep_is_in_stack(s, address) && address + 64 >= sp &&
                       address < s->stack_top + STACK_ARGUMENT_BYTES;
    bool has_addend = (base->sources[0].adds && !base->sources[0].shift) ||
                      (base->sources[1].adds && !base->sources[1].shift);
    bool is_elsewhere =
        !eep_is_in_pool(s->inputs, address) && !eep_is_in_stack(s, address) &&
        (eep_origin_of_constant(address) || (address >> 30 == 2 && !base->sources[0].variable));
    switch (base->origin) {
    case EEP_ORIGIN_POOL:
        return is_in_pool;
    case EEP_ORIGIN_FRAME:
        return is_in_frame;
    case EEP_ORIGIN_NONE:
        return is_in_pool || is_in_frame || (is_elsewhere && !has_addend && !(base->flags & EEP_IS_RUBBISH));
    case EEP_ORIGIN_ANY:
        return is_in_pool || is_in_frame || is_elsewhere;
    default:
        return is_elsewhere;
    }
}

bool eep_side_check_address(eep_side *s, const eep_shadow *base, uint32_t address, bool is_code)
{
    bool has_one_pointer = is_pointer(s, base->sources[0]) && !base->sources[1].adds;
    if (is_allowed(s, base, unmirrored(address), is_code)) {
        if (has_one_pointer) {
            s->inputs->list[base->sources[0].variable].is_surely_pointer = true;
        }
        return true;
    }
    if (learn_from_bad_address(s, base)) {
        eep_side_end(s, EEP_ENDING_VOID);
    } else {
        s->outcome->faulty_pointer = is_pointer(s, base->sources[0]) ? base->sources[0].variable : 0;
        s->outcome->faulted_on_rubbish = base->flags & EEP_IS_RUBBISH;
        eep_side_fault(s, "%s 0x%08" PRIx32, is_code ? "jumps to" : "uses the address", address);
    }
    return false;
}

static void note_reach(eep_side *s, uint32_t anchor, uint32_t address, bool is_indexed)
{
    eep_outcome *o = s->outcome;
    size_t i = 0;
    while (i < o->reach_count && o->reaches[i].anchor != anchor) {
        i++;
    }
    if (i == o->reach_count && i < EEP_MOST_ANCHORS) {
        o->reaches[o->reach_count++] = (eep_reach){anchor, address, address, false};
    }
    if (i < EEP_MOST_ANCHORS) {
        o->reaches[i].lowest = EEP_MIN(o->reaches[i].lowest, address);
        o->reaches[i].highest = EEP_MAX(o->reaches[i].highest, address);
        o->reaches[i].is_indexed |= is_indexed;
    }
}

/* The frame's layout is not known. A word that is read as a variable of its own, and is also reached by an
 * index or a loop, may well be the neighbour of an array. */
static void note_frame_access(eep_side *s, const eep_effects *e, const eep_shadow *base, uint32_t address)
{
    eep_word *w = word_at(s, address);
    bool is_by_name =
        field_rs(e->word) == REG_SP || (field_rs(e->word) == REG_FP && !(base->flags & EEP_IS_STEPPED));
    w->is_used_by_name |= is_by_name && !(e->row->traits & STORE);
    w->is_indexed |= !is_by_name && (base->flags & EEP_IS_STEPPED);
    s->outcome->may_have_overrun |= w->is_used_by_name && w->is_indexed;
}

static void note_overlap(eep_side *s, const eep_shadow *base, uint32_t address, bool is_store)
{
    eep_word *w = word_at(s, address);
    eep_outcome *o = s->outcome;
    if (base->origin > EEP_ORIGIN_FRAME) {
        *(base->sources[0].variable ? &w->is_indexed : &w->is_used_by_name) = true;
        o->indexed_into_variable |= w->is_indexed && w->is_used_by_name && (is_store || w->written);
    } else if (base->origin == EEP_ORIGIN_POOL && is_pointer(s, base->sources[0])) {
        uint16_t pointer = base->sources[0].variable;
        w->pointers[w->pointers[0] && w->pointers[0] != pointer] = pointer;
        if (w->pointers[1] && (is_store || w->written)) {
            eep_add_pair(&o->overlapping, w->pointers[0], w->pointers[1]);
        }
    }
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
        eep_word *w = word_at(s, at);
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
    const eep_word *w = word_at(s, address);
    uint32_t original = w->original + address % 4;
    /* A small variable of a linked candidate may share its word with one that has moved by another amount. */
    const eep_part *part =
        size < 4 && s->which == EEP_CANDIDATE ? eep_candidate_part_at(s->candidate, address) : NULL;
    original = part && part->original ? address - part->address + part->original : original;
    eep_input input = {.key = {.kind = EEP_INPUT_MEMORY, .address = original, .size = size & 15},
                       .site = s->pc + s->which,
                       .parent = is_pointer(s, base->sources[0]) ? base->sources[0].variable : 0};
    unsigned variable = w->may_vary && original % size == 0 ? memory_variable(s, input, is_float) : 0;
    eep_shadow shadow = eep_shadow_of_both(base, &s->registers[0].shadow);
    bool is_usual = true;
    if (variable) {
        uint64_t value = eep_side_input(s, variable, &shadow);
        const eep_variable *v = eep_search_variable(s->inputs->search, variable);
        /* Each side keeps its own initial value, which may be an address of its own. */
        is_usual = v->has_usual && eep_search_value(s->inputs->search, variable) == v->usual;
        supply(s, address, size, value, is_usual);
    }
    if (is_usual && size == 4 && eep_origin_of_constant(w->initial)) {
        shadow.origin = w->initial;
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
        if (variable && address % 8 >= 4) {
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
    const eep_word *w = word_at(s, address);
    uint8_t bytes = bytes_within(w->address, address, size);
    bool is_written = (w->written & bytes) == bytes && (size < 8 || word_at(s, address + 4)->written == 0xF);
    if (is_written) {
        return reload(s, w, size);
    }
    bool is_float = e->word >> 26 == 0x31 || e->is_vector;
    eep_shadow shadow = eep_is_in_stack(s, address) ? load_from_frame(s, address, size)
                                                    : load_from_outside(s, base, address, size, is_float);
    return w->written & bytes ? eep_shadow_of_both(&w->shadow, &shadow) : shadow;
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
        eep_learn_narrow(s->inputs, variable, size, is_signed);
    }
}

static void store(eep_side *s, const eep_effects *e, const eep_shadow *base, uint32_t address, unsigned size)
{
    eep_shadow shadow = e->is_vector ? (eep_shadow){.flags = EEP_IS_FLOAT} : s->registers[e->reads[0]].shadow;
    if ((shadow.flags & EEP_IS_FRESH) && eep_running(s)->is_unoptimized && field_rs(e->word) == REG_FP &&
        !(e->row->traits & PARTIAL)) {
        learn_from_spill(s, e->word, shadow.sources[0].variable, size);
    }
    shadow.flags &= ~(EEP_IS_FRESH | (size < 4 ? EEP_IS_EXACT : 0));
    shadow.flags |= (e->word >> 26 == 0x39 ? EEP_IS_FLOAT : 0) | (base->flags & EEP_IS_RUBBISH);
    bool is_computed = e->reads[e->read_count - 1] != REG_SP && e->reads[e->read_count - 1] != REG_FP;
    for (uint32_t at = address & ~3U; at < address + size; at += 4) {
        eep_word *w = word_at(s, at);
        bool is_saved = w->written && (w->shadow.flags & EEP_IS_SAVED) && !w->original;
        if ((is_saved && is_computed) || (!w->written && is_code(s, w))) {
            eep_side_fault(s, "overwrites %s", is_saved ? "a saved register" : "code");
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
    address = unmirrored(address);
    if (address % size && !(e->row->traits & PARTIAL) && size < 16) {
        s->outcome->faulty_pointer = is_pointer(s, base->sources[0]) ? base->sources[0].variable : 0;
        eep_side_fault(s, "uses the misaligned address 0x%08" PRIx32, address);
    }
    if (s->has_ended || !is_memory(address)) {
        return loaded;
    }
    if (base->origin > EEP_ORIGIN_FRAME) {
        uint32_t anchor = base->origin + (base->flags & EEP_IS_UPPER ? (uint32_t)field_signed(e->word) : 0);
        if (anchor != address || base->sources[0].variable) {
            note_reach(s, anchor, address, base->sources[0].variable != 0);
        }
    }
    uint32_t start = address & ~(size - 1);
    for (uint32_t at = start; at < start + size; at += 4) {
        if (base->origin == EEP_ORIGIN_FRAME) {
            note_frame_access(s, e, base, at);
        } else {
            note_overlap(s, base, at, e->row->traits & STORE);
        }
    }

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

uint32_t eep_side_initial_word(eep_side *s, uint32_t address)
{
    eep_input input = {.key = {.kind = EEP_INPUT_MEMORY, .address = address, .size = 4}};
    bool may_vary = eep_is_in_pool(s->inputs, address) || eep_candidate_may_vary(s->candidate, address);
    unsigned variable = may_vary ? memory_variable(s, input, false) : 0;
    return variable ? (uint32_t)eep_search_value(s->inputs->search, variable) : first_value(s, address);
}
