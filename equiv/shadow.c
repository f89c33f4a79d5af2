/* How arithmetic carries shadows along, and what it tells of the types of inputs. */
#include "equiv/side.h"

#include "emu/system.h"

enum {
    KERNEL_END = 0x80000,
    COPIED_FLAGS = EEP_IS_EXACT | EEP_IS_FRESH | EEP_IS_RUBBISH | EEP_IS_UPPER | EEP_IS_SAVED | EEP_IS_FLOAT |
                   EEP_IS_COMPUTED | EEP_IS_STEPPED,
};

uint32_t eep_origin_of_constant(uint32_t value)
{
    bool is_in_ram = value >= KERNEL_END && value < EEP_RAM_SIZE;
    bool is_device = value >= 0x10000000 && value <= 0x12010000;
    return is_in_ram || is_device || value - EEP_SCRATCHPAD < EEP_SCRATCHPAD_SIZE ? value : EEP_ORIGIN_NONE;
}

static eep_shadow merged(const eep_shadow *a, const eep_shadow *b, bool a_adds, bool b_adds)
{
    eep_shadow result = {.flags = (a->flags | b->flags) & EEP_IS_RUBBISH};
    for (unsigned i = 0, count = 0; i < 4 && count < 2; i++) {
        eep_source source = (i % 2 ? b : a)->sources[i / 2];
        source.adds &= i % 2 ? b_adds : a_adds;
        if (source.variable && source.variable != result.sources[0].variable) {
            result.sources[count++] = source;
        }
    }
    return result;
}

eep_shadow eep_shadow_of_both(const eep_shadow *a, const eep_shadow *b)
{
    return merged(a, b, false, false);
}

static eep_shadow copy_of(const eep_shadow *a)
{
    eep_shadow result = *a;
    result.flags &= COPIED_FLAGS;
    return result;
}

/* A pointer with a number added, or with some of its bits changed, points into the same thing. */
static eep_shadow offset_from(const eep_shadow *a, const eep_shadow *b)
{
    bool b_points =
        a->origin == EEP_ORIGIN_NONE ||
        (a->origin > EEP_ORIGIN_FRAME && b->origin >= EEP_ORIGIN_POOL && b->origin <= EEP_ORIGIN_FRAME);
    const eep_shadow *pointer = b_points && b->origin ? b : a;
    eep_shadow result = merged(pointer, pointer == a ? b : a, true, true);
    result.origin =
        a->origin == EEP_ORIGIN_ANY || b->origin == EEP_ORIGIN_ANY ? EEP_ORIGIN_ANY : pointer->origin;
    result.flags |= pointer->flags & EEP_IS_UPPER;
    return result;
}

static eep_shadow with_constant(const eep_shadow *a, int32_t constant)
{
    eep_shadow result = *a;
    result.flags &= EEP_IS_RUBBISH;
    if ((a->flags & EEP_IS_UPPER) && a->origin > EEP_ORIGIN_FRAME) {
        result.origin += (uint32_t)constant;
    }
    return result;
}

static eep_shadow shifted_right(const eep_shadow *a, int amount)
{
    eep_shadow result = {.sources = {a->sources[0], a->sources[1]}, .flags = a->flags & EEP_IS_RUBBISH};
    for (unsigned i = 0; i < 2; i++) {
        result.sources[i].shift = (int8_t)((result.sources[i].shift + amount) % 64);
    }
    return result;
}

static void learn_wide(eep_side *s, const eep_shadow *a)
{
    if (a->flags & EEP_IS_EXACT) {
        eep_learn_wide(s->inputs, a->sources[0].variable);
    }
}

/* 32-bit arithmetic is undefined on an operand that is not sign-extended. */
static void learn_from_arithmetic(eep_side *s, const eep_effects *e)
{
    const uint64_t functions =
        0x0000000F0F0000CC; /* srl, sra, their variable forms, mult, div, add and sub */
    bool is_of_words =
        e->word >> 26 ? e->word >> 26 == 9 && field_signed(e->word) : functions >> e->word % 64 & 1;
    bool is_move = e->read_count == 2 && (!e->reads[0] || !e->reads[1]);
    bool is_long_sum = e->word >> 26 == 0 && e->word % 64 >= 0x2C && e->word % 64 <= 0x2F;
    for (unsigned i = 0; i < e->read_count && is_long_sum && !is_move; i++) {
        learn_wide(s, &s->registers[e->reads[i]].shadow);
    }
    for (unsigned i = 0; i < e->read_count && is_of_words && !is_move; i++) {
        const eep_shadow *operand = &s->registers[e->reads[i]].shadow;
        if ((operand->flags & EEP_IS_FRESH) &&
            eep_learn_narrow(s->inputs, operand->sources[0].variable, 4, true)) {
            eep_side_end(s, EEP_ENDING_VOID);
        }
    }
}

/* Only a 64-bit value meets a mask that has bits of its own in the upper word. */
static void learn_from_masks(eep_side *s, const eep_effects *e)
{
    for (unsigned i = 0; i < e->read_count && e->read_count == 2; i++) {
        uint64_t mask = eep_machine_reg(s->machine, e->reads[i]);
        if (mask >> 32 && (int64_t)mask != (int32_t)mask &&
            !s->registers[e->reads[i]].shadow.sources[0].variable) {
            learn_wide(s, &s->registers[e->reads[!i]].shadow);
        }
    }
}

static eep_shadow of_float_unit(eep_side *s, const eep_effects *e, const eep_shadow *a, const eep_shadow *b)
{
    const unsigned single = 16, move = 6;
    unsigned format = field_rs(e->word);
    if (format < single || (format == single && e->word % 64 == move)) {
        return copy_of(a);
    }
    for (unsigned i = 0; i < 2; i++) {
        const eep_shadow *operand = i ? b : a;
        if (operand->flags & EEP_IS_EXACT) {
            eep_learn_type(s->inputs, operand->sources[0].variable,
                           format == single ? EEP_VARIABLE_FLOAT : EEP_VARIABLE_INTEGER);
        }
    }
    eep_shadow result = eep_shadow_of_both(a, b);
    if (e->read_count == 3) {
        result = eep_shadow_of_both(&result, &s->registers[e->reads[2]].shadow);
    }
    result.flags |= e->row->kind == OP_TO_INT ? 0 : EEP_IS_FLOAT | EEP_IS_COMPUTED;
    return result;
}

static eep_shadow of_shift(eep_side *s, const eep_effects *e, const eep_shadow *a, const eep_shadow *b)
{
    unsigned function = e->word % 64;
    bool is_left = function % 4 == 0;
    int amount = e->read_count == 2 ? (int)(eep_machine_reg(s->machine, e->reads[1]) % 64)
                                    : (int)field_shift(e->word) + (function >= 0x3C ? 32 : 0);
    if ((!is_left && function > 7) || (function == 0 && !amount)) { /* the second cuts it to 32 bits */
        learn_wide(s, a);
    }
    if (!amount && e->read_count == 1) {
        return with_constant(a, 0);
    }
    eep_shadow shifted = shifted_right(a, is_left ? -amount : amount);
    return merged(&shifted, b, true, false);
}

static bool is_shift(uint32_t word)
{
    const uint64_t functions = 0xDD00000000D000DD;
    return word >> 26 == 0 && (functions >> word % 64 & 1);
}

static eep_shadow of_sum(eep_side *s, const eep_effects *e, const eep_shadow *a, const eep_shadow *b)
{
    bool has_constant = e->read_count == 1;
    int32_t constant =
        e->row->operands[2] == SIGNED ? field_signed(e->word) : (int32_t)field_unsigned(e->word);
    bool is_logic = e->row->kind == OP_AND || e->row->kind == OP_OR || e->row->kind == OP_XOR;
    if (e->row->kind != OP_AND && (has_constant ? !constant : !e->reads[0] || !e->reads[1])) {
        return copy_of(e->reads[0] ? a : b);
    }
    if (is_logic) {
        learn_from_masks(s, e);
    }
    if (has_constant && e->row->kind == OP_AND) {
        return eep_shadow_of_both(a, b);
    }
    eep_shadow result = has_constant ? with_constant(a, constant) : offset_from(a, b);
    bool is_of_variable =
        has_constant && (e->reads[0] == REG_SP || (e->reads[0] == REG_FP && eep_running(s)->is_unoptimized));
    result.flags |= result.origin == EEP_ORIGIN_FRAME && !is_of_variable ? EEP_IS_STEPPED : 0;
    return result;
}

eep_shadow eep_shadow_of_result(eep_side *s, const eep_effects *e)
{
    const eep_shadow *a = &s->registers[e->read_count > 0 ? e->reads[0] : 0].shadow;
    const eep_shadow *b = &s->registers[e->read_count > 1 ? e->reads[1] : 0].shadow;
    if (e->row->operands[1] == UPPER) {
        return (eep_shadow){.origin = eep_origin_of_constant(e->word << 16), .flags = EEP_IS_UPPER};
    }
    if (e->word >> 26 == 0x11) {
        return of_float_unit(s, e, a, b);
    }
    learn_from_arithmetic(s, e);
    if (is_shift(e->word)) {
        return of_shift(s, e, a, b);
    }
    if (e->is_call) {
        return (eep_shadow){.flags = EEP_IS_SAVED};
    }
    eep_shadow result;
    switch (e->row->kind) {
    case OP_ADDIU:
    case OP_ADDU:
    case OP_DADDU:
    case OP_ADD:
    case OP_ADDI:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return of_sum(s, e, a, b);
    case OP_SUBU:
    case OP_DSUBU:
    case OP_SUB:
        result = merged(a, b, !b->origin, false);
        result.origin = b->origin && a->origin ? EEP_ORIGIN_ANY : b->origin ? EEP_ORIGIN_NONE : a->origin;
        return result;
    case OP_MOVZ:
    case OP_MOVN:
        result = copy_of(!eep_machine_reg(s->machine, e->reads[1]) == (e->row->kind == OP_MOVZ)
                             ? a
                             : &s->registers[e->reads[2]].shadow);
        result.flags |= b->flags & EEP_IS_RUBBISH;
        return result;
    default:
        break;
    }
    /* CodeWarrior moves with the multimedia instructions, adding or joining with zero. */
    bool is_multimedia = e->word >> 26 == 0x1C && (e->word & 0x1E) == 8;
    bool is_move = is_multimedia && e->read_count == 2 && (!e->reads[0] || !e->reads[1]) &&
                   e->word % 64 >= 0x28 && (field_shift(e->word) == 0x18 || field_shift(e->word) == 0x12);
    result = is_move ? copy_of(e->reads[0] ? a : b) : eep_shadow_of_both(a, b);
    result.flags |= is_move                         ? (a->flags | b->flags) & EEP_IS_QUAD
                    : is_multimedia || e->is_vector ? EEP_IS_QUAD
                                                    : 0;
    return result;
}
