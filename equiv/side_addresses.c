/* Which addresses a side may use, and what they tell of its pointers. */
#include "equiv/side.h"

#include <inttypes.h>

#include "base/memory.h"

enum {
    STACK_ARGUMENT_BYTES = 512,
    /* The candidate may go a little further than the original before that counts against it. */
    POOL_MARGIN = 256,
};

uint32_t eep_unmirrored(uint32_t address)
{
    return address >> 29 == 1 && address % 0x10000000 < EEP_RAM_SIZE ? address % EEP_RAM_SIZE : address;
}

bool eep_is_pointer(const eep_side *s, eep_source source)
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
    if (eep_is_pointer(s, sources[0]) && eep_is_pointer(s, sources[1])) {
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
    if (base->origin > EEP_ORIGIN_ANY || eep_is_pointer(s, sources[0]) || eep_is_pointer(s, sources[1])) {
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
    bool has_one_pointer = eep_is_pointer(s, base->sources[0]) && !base->sources[1].adds;
    if (is_allowed(s, base, eep_unmirrored(address), is_code)) {
        if (has_one_pointer) {
            s->inputs->list[base->sources[0].variable].is_surely_pointer = true;
        }
        return true;
    }
    if (learn_from_bad_address(s, base)) {
        eep_side_end(s, EEP_ENDING_VOID);
    } else {
        s->outcome->faulty_pointer = eep_is_pointer(s, base->sources[0]) ? base->sources[0].variable : 0;
        s->outcome->fault_is_doubtful = base->flags & EEP_IS_RUBBISH;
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

/* The frame's layout is not known. A word that is used as a variable of its own, and is also reached by an
 * index or a loop, may well be the neighbour of an array. */
static void note_frame_access(eep_side *s, const eep_effects *e, const eep_shadow *base, uint32_t address)
{
    eep_word *w = eep_side_word(s, address);
    bool is_by_name =
        field_rs(e->word) == REG_SP || (field_rs(e->word) == REG_FP && !(base->flags & EEP_IS_STEPPED));
    w->is_used_by_name |= is_by_name;
    w->is_indexed |= !is_by_name && (base->flags & EEP_IS_STEPPED);
    s->outcome->may_have_overrun |= w->is_used_by_name && w->is_indexed;
    if (!is_by_name && w->written && (w->shadow.flags & EEP_IS_SAVED) && !(e->row->traits & PARTIAL)) {
        s->outcome->fault_is_doubtful = true;
        eep_side_fault(s, "runs past the end of a local variable");
    }
}

static void note_overlap(eep_side *s, const eep_shadow *base, uint32_t address, bool is_store)
{
    eep_word *w = eep_side_word(s, address);
    eep_outcome *o = s->outcome;
    if (base->origin > EEP_ORIGIN_FRAME) {
        *(base->sources[0].variable ? &w->is_indexed : &w->is_used_by_name) = true;
        o->indexed_into_variable |= w->is_indexed && w->is_used_by_name && (is_store || w->written);
    } else if (base->origin == EEP_ORIGIN_POOL && eep_is_pointer(s, base->sources[0])) {
        uint16_t pointer = base->sources[0].variable;
        w->pointers[w->pointers[0] && w->pointers[0] != pointer] = pointer;
        if (w->pointers[1] && (is_store || w->written)) {
            eep_add_pair(&o->overlapping, w->pointers[0], w->pointers[1]);
        }
    }
}

void eep_side_note_access(eep_side *s, const eep_effects *e, uint32_t address)
{
    const eep_shadow *base = &s->registers[field_rs(e->word)].shadow;
    unsigned size = e->row->traits >> BYTES_SHIFT;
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
}

/* Or that ends there. */
static const eep_part *constant_at(const eep_side *s, uint32_t address)
{
    for (unsigned back = 0; back < 2; back++) {
        const eep_part *part = eep_candidate_part_at(s->candidate, address - back);
        if (part && part->kind == EEP_PART_CONSTANT) {
            return part;
        }
    }
    return NULL;
}

/* A pointer that comes from memory or from a caller leads into the original's constants, and not into the
 * candidate's copies. Loads through it are right, but its distance from a copy is not. */
void eep_side_note_operands(eep_side *s, const eep_effects *e)
{
    eep_op_kind kind = e->row->kind;
    bool subtracts = kind == OP_SUBU || kind == OP_DSUBU || kind == OP_SUB;
    if (!subtracts && kind != OP_BEQ && kind != OP_BNE && kind != OP_SLT && kind != OP_SLTU &&
        kind != OP_XOR) {
        return;
    }
    for (unsigned own = subtracts; own < 2; own++) {
        uint32_t origin = s->registers[e->reads[own]].shadow.origin;
        const eep_part *part = origin > EEP_ORIGIN_FRAME ? constant_at(s, origin) : NULL;
        if (part) {
            uint32_t other = (uint32_t)eep_side_register(s, e->reads[!own]);
            s->outcome->mixed_copies |= (subtracts || eep_origin_of_constant(other)) &&
                                        other - part->address > part->size &&
                                        !eep_candidate_part_at(s->candidate, other);
        }
    }
}
