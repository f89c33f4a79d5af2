/* Which edits are worth trying at an instruction. */
#include "bisect/edits.h"

#include "base/memory.h"
#include "emu/core.h"
#include "emu/instructions/disasm.h"

enum {
    SWAPPED_ARGUMENTS = 6, /* each with the next: five of integers, and the first of floats */
    NEARBY = 10, /* instructions on either side, whose registers a port may have taken for this one's */
};

/* Instructions with the same operands, of which a port may have the wrong one. */
static const char *const look_alikes[][6] = {
    {"slt", "sltu"},
    {"slti", "sltiu"},
    {"addu", "subu"},
    {"daddu", "dsubu"},
    {"and", "or", "xor"},
    {"andi", "ori", "xori"},
    {"sra", "srl", "sll"},
    {"srav", "srlv", "sllv"},
    {"dsra", "dsrl"},
    {"dsra32", "dsrl32"},
    {"div", "divu"},
    {"div1", "divu1"},
    {"mult", "multu"},
    {"mfhi", "mflo"},
    {"movz", "movn"},
    {"sb", "sh", "sw"},
    {"beq", "bne"},
    {"lb", "lbu", "lh", "lhu", "lw"},
    {"beql", "bnel"},
    {"blez", "bltz", "bgtz"},
    {"bgtz", "bgez"},
    {"bltz", "bgez"},
    {"blezl", "bltzl", "bgtzl"},
    {"bgtzl", "bgezl"},
    {"bltzl", "bgezl"},
    {"bc1t", "bc1f"},
    {"bc1tl", "bc1fl"},
    {"add.s", "sub.s"},
    {"adda.s", "suba.s"},
    {"madd.s", "msub.s", "mul.s"},
    {"madda.s", "msuba.s"},
    {"mul.s", "div.s"},
    {"c.lt.s", "c.le.s"},
    {"max.s", "min.s"},
    {"abs.s", "neg.s", "mov.s"},
};

typedef struct {
    eep_machine *m;
    const eep_clues *clues;
    const eep_instruction *row;
    uint32_t pc, word;
    eep_edits *out;
    size_t first; /* of this instruction's in `out` */
} site;

void eep_edits_add(eep_edits *list, eep_edit edit)
{
    list->items = eep_grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = edit;
}

static void add(const site *s, eep_edit_kind kind, unsigned slot, uint32_t with, uint8_t weight)
{
    bool is_new = kind != EEP_EDIT_WORD || (with != s->word && eep_decode(with));
    for (size_t i = s->first; is_new && i < s->out->count; i++) {
        const eep_edit *known = &s->out->items[i];
        is_new = known->kind != kind || known->slot != slot || known->with != with;
    }
    if (is_new) {
        eep_edits_add(s->out, (eep_edit){kind, s->pc, s->word, s->pc + 4, with, (uint8_t)slot, weight, 0, 0});
    }
}

static void add_word(const site *s, uint32_t word, uint8_t weight)
{
    add(s, EEP_EDIT_WORD, 0, word, weight);
}

static bool has(const eep_instruction *row, eep_operand operand)
{
    return memchr(row->operands, (int)operand, sizeof row->operands) != NULL;
}

/* Where in a word an operand's register is, as a shift; 0 if it is no general or float register. */
static unsigned field_of(eep_operand operand)
{
    static const uint8_t shifts[] = {[RS] = 21, [RT] = 16,    [SET_RD] = 11, [SET_RT] = 16, [FS] = 11,
                                     [FT] = 16, [SET_FD] = 6, [SET_FS] = 11, [SET_FT] = 16};
    return operand < EEP_COUNT(shifts) ? shifts[operand] : 0;
}

static bool is_source(eep_operand operand)
{
    return operand == RS || operand == RT || operand == FS || operand == FT;
}

static unsigned slot_of(eep_operand operand, uint32_t word)
{
    return (operand >= FS ? SLOT_FPR : 0) + (word >> field_of(operand) & 31);
}

static uint32_t with_field(uint32_t word, unsigned shift, unsigned number)
{
    return (word & ~(31U << shift)) | (number & 31) << shift;
}

static const eep_instruction *row_named(const char *mnemonic)
{
    size_t count = 0;
    const eep_instruction_group *const *groups = eep_instruction_groups(&count);
    for (size_t g = 0; g < count; g++) {
        for (size_t i = 0; i < groups[g]->count; i++) {
            if (strcmp(groups[g]->rows[i].mnemonic, mnemonic) == 0) {
                return &groups[g]->rows[i];
            }
        }
    }
    return NULL;
}

static void list_look_alikes(const site *s)
{
    for (size_t g = 0; g < EEP_COUNT(look_alikes); g++) {
        bool is_member = false;
        for (const char *const *name = look_alikes[g]; *name; name++) {
            is_member |= strcmp(*name, s->row->mnemonic) == 0;
        }
        for (const char *const *name = look_alikes[g]; is_member && *name; name++) {
            add_word(s, (s->word & ~s->row->mask) | row_named(*name)->match, EEP_LIKELY);
        }
    }
}

static void add_constant(const site *s, int64_t value, uint8_t weight)
{
    if (value >= INT16_MIN && value <= UINT16_MAX) {
        add_word(s, (s->word & 0xFFFF0000) | (uint16_t)value, weight);
    }
}

static void list_constants(const site *s)
{
    const int64_t value = field_signed(s->word);
    if (has(s->row, SIGNED) || has(s->row, UNSIGNED)) {
        const int64_t likely[] = {1, -1, s->clues->value_gap, -s->clues->value_gap, s->clues->bound_gap};
        const int64_t possible[] = {2, -2, -value, value, -value / 2, -2 * value};
        const int64_t far_fetched[] = {3, -3, 4, -4, 5, -5, 8, -8, 10, -10, value + 1, -(value + 1) / 2};
        for (size_t i = 0; i < EEP_COUNT(likely); i++) {
            add_constant(s, value + likely[i], EEP_LIKELY);
        }
        for (size_t i = 0; i < EEP_COUNT(possible); i++) {
            add_constant(s, value + possible[i], EEP_POSSIBLE);
        }
        for (size_t i = 0; i < EEP_COUNT(far_fetched); i++) {
            add_constant(s, value + far_fetched[i], EEP_FAR_FETCHED);
        }
    }
    for (int step = -1; step <= 1; step += 2) {
        if (has(s->row, UPPER)) { /* a float, doubled or halved */
            add_constant(s, value + (int64_t)step * 0x80, EEP_POSSIBLE);
        } else if (has(s->row, SHIFT) || has(s->row, SHIFT32)) {
            add_word(s, with_field(s->word, 6, field_shift(s->word) + (unsigned)step), EEP_LIKELY);
        } else if (has(s->row, MEMORY)) { /* the next element or member, or the one after */
            int64_t size = s->row->traits >> BYTES_SHIFT;
            add_constant(s, value + step * size, EEP_POSSIBLE);
            add_constant(s, value + step * size * 2, EEP_FAR_FETCHED);
        }
    }
}

static void list_other_registers(const site *s, eep_operand operand)
{
    for (uint32_t pc = s->pc - 4 * NEARBY; pc != s->pc + 4 * NEARBY; pc += 4) {
        uint32_t word = word_at(s->m, pc % EEP_RAM_SIZE);
        const eep_instruction *row = eep_decode_cached(s->m, word);
        for (size_t i = 0; row && i < EEP_MAX_OPERANDS; i++) {
            eep_operand other = row->operands[i];
            unsigned slot = is_source(other) ? slot_of(other, word) : 0;
            if (slot && slot != EEP_REG_SP && slot != EEP_REG_RA && (other >= FS) == (operand >= FS)) {
                add_word(s, with_field(s->word, field_of(operand), word >> field_of(other)), EEP_FAR_FETCHED);
            }
        }
    }
}

static void add_changes(const site *s, eep_edit_kind kind, unsigned slot, eep_change first, eep_change last,
                        uint8_t weight)
{
    for (eep_change change = first; change <= last; change++) {
        add(s, kind, slot, change, weight);
    }
}

static void list_operand(const site *s, eep_operand operand, unsigned result)
{
    unsigned slot = slot_of(operand, s->word);
    eep_op_kind kind = s->row->kind;
    if (kind == OP_TO_INT) {
        add_changes(s, EEP_EDIT_OPERAND, slot, EEP_ROUNDED, EEP_ROUNDED_UP, EEP_LIKELY);
    } else if (s->row->traits & STORE) {
        add_changes(s, EEP_EDIT_OPERAND, slot, EEP_PLUS_ONE, EEP_NOT_NEGATIVE, EEP_POSSIBLE);
    } else if (slot && !has(s->row, SIGNED) &&
               (!result || kind == OP_SLT || kind == OP_SLTU || kind == OP_MULT)) {
        add_changes(s, EEP_EDIT_OPERAND, slot, EEP_PLUS_ONE, EEP_MINUS_ONE, EEP_LIKELY);
    }
    if (slot && result && (result >= SLOT_FPR) == (slot >= SLOT_FPR)) { /* a move: the term is left out */
        uint32_t move = slot >= SLOT_FPR
                            ? with_field(with_field(0x46000006, 11, slot - SLOT_FPR), 6, result - SLOT_FPR)
                            : with_field(with_field(0x0000002D, 21, slot), 11, result);
        add_word(s, move, EEP_POSSIBLE);
    }
    list_other_registers(s, operand);
}

static void list_result(const site *s, unsigned slot)
{
    if (has(s->row, UPPER) || (has(s->row, SIGNED) && field_rs(s->word) == 0)) {
        return; /* the edits of its constant do the same */
    }
    add_changes(s, EEP_EDIT_RESULT, slot, EEP_PLUS_ONE, EEP_ZERO, EEP_POSSIBLE);
    add_changes(s, EEP_EDIT_RESULT, slot, EEP_ABSOLUTE, EEP_NOT_NEGATIVE, EEP_POSSIBLE);
    add_changes(s, EEP_EDIT_RESULT, slot, EEP_NEGATED, EEP_HALVED, EEP_FAR_FETCHED);
    if (slot >= SLOT_FPR) {
        add(s, EEP_EDIT_RESULT, slot, EEP_TRUNCATED, EEP_POSSIBLE);
    } else {
        add_changes(s, EEP_EDIT_RESULT, slot, EEP_AS_S8, EEP_AS_U16, EEP_POSSIBLE);
    }
}

static void list_swap(const site *s)
{
    unsigned shift = has(s->row, RS) && has(s->row, RT) ? 21 : has(s->row, FS) && has(s->row, FT) ? 11 : 0;
    if (shift) {
        add_word(s, with_field(with_field(s->word, shift, s->word >> 16), 16, s->word >> shift), EEP_LIKELY);
    }
}

uint32_t eep_forced_branch(uint32_t word, bool taken)
{
    const uint32_t beq = 0x10000000;
    const uint32_t bne = 0x14000000;
    const uint32_t bnel = 0x54000000;
    return (taken ? beq : eep_decode(word)->traits & LIKELY ? bnel : bne) | (word & 0xFFFF);
}

bool eep_rounds(uint32_t word)
{
    const uint32_t cop1_arithmetic = 0x23;
    const uint32_t cop2_arithmetic = 0x25;
    return word >> 25 == cop1_arithmetic || word >> 25 == cop2_arithmetic;
}

/* No port has a stack frame to get wrong. */
static bool keeps_the_frame(const site *s, unsigned result)
{
    bool saves = has(s->row, MEMORY) && field_rs(s->word) == EEP_REG_SP && s->row->traits >> BYTES_SHIFT >= 8;
    return result == EEP_REG_SP || result == EEP_REG_RA || (saves && field_rt(s->word) >= 16);
}

void eep_list_instruction_edits(eep_machine *m, uint32_t pc, const eep_clues *clues, eep_edits *out)
{
    uint32_t word = word_at(m, pc % EEP_RAM_SIZE);
    site s = {m, clues, eep_decode(word), pc, word, out, out->count};
    if (!word || !s.row || s.row->kind == OP_STEP || has(s.row, SET_RA) || eep_always_taken(s.row, word)) {
        return;
    }
    unsigned result = 0;
    for (size_t i = 0; i < EEP_MAX_OPERANDS; i++) {
        eep_operand operand = s.row->operands[i];
        result = field_of(operand) && !is_source(operand) ? slot_of(operand, word) : result;
    }
    if (keeps_the_frame(&s, result)) {
        return;
    }
    if (s.row->traits & BRANCH) {
        add_word(&s, eep_forced_branch(word, true), EEP_LIKELY);
        add_word(&s, eep_forced_branch(word, false), EEP_LIKELY);
    } else {
        add_word(&s, 0, s.row->traits & STORE ? EEP_LIKELY : EEP_POSSIBLE);
    }
    list_look_alikes(&s);
    list_constants(&s);
    list_swap(&s);
    if (s.row->kind == OP_DIV || s.row->kind == OP_DIVU) {
        add(&s, EEP_EDIT_FLOOR, 0, 0, EEP_LIKELY);
    }
    for (eep_fpu_model model = 0; eep_rounds(word) && model <= EEP_FPU_IEEE; model++) {
        if (model != clues->model) {
            add(&s, EEP_EDIT_MODEL, 0, model, EEP_LIKELY);
        }
    }
    for (size_t i = 0; i < EEP_MAX_OPERANDS; i++) {
        if (is_source(s.row->operands[i])) {
            list_operand(&s, s.row->operands[i], result);
        }
    }
    if (result) {
        list_result(&s, result);
    }
}

static void add_call(eep_edit call, eep_edit_kind kind, uint32_t with, uint8_t weight, eep_edits *out)
{
    call.kind = kind;
    call.with = with;
    call.weight = weight;
    eep_edits_add(out, call);
}

void eep_list_call_edits(eep_edit call, bool draws, uint32_t next_bound, const eep_clues *clues,
                         eep_edits *out)
{
    add_call(call, EEP_EDIT_SKIP, 0, EEP_LIKELY, out);
    add_call(call, EEP_EDIT_SKIP, 1, EEP_POSSIBLE, out);
    for (unsigned i = 0; call.end != clues->rng.function && i < SWAPPED_ARGUMENTS; i++) {
        call.slot = (uint8_t)(i < SWAPPED_ARGUMENTS - 1 ? EEP_REG_A0 + i : SLOT_FPR + 12);
        add_call(call, EEP_EDIT_SWAP, call.slot + 1U, EEP_POSSIBLE, out);
    }
    call.slot = EEP_REG_V0;
    for (eep_change change = EEP_PLUS_ONE; change <= EEP_ONE; change++) {
        add_call(call, EEP_EDIT_RETURNED, change, call.end == clues->rng.function ? EEP_LIKELY : EEP_POSSIBLE,
                 out);
    }
    for (uint32_t both = 0; draws && clues->rng.state && both <= (clues->rng.counter != 0); both++) {
        add_call(call, EEP_EDIT_REWIND, both, EEP_POSSIBLE, out);
    }
    if (call.end != clues->rng.function) {
        return;
    }
    add_call(call, EEP_EDIT_DRAW_LATE, next_bound, EEP_LIKELY, out);
    add_call(call, EEP_EDIT_DRAW_BEFORE, 0, EEP_LIKELY, out);
    add_call(call, EEP_EDIT_DRAW_AFTER, 0, EEP_LIKELY, out);
    bool has_bound = clues->port_bound && clues->rng.bound_register != EEP_RNG_NO_BOUND;
    for (eep_edit_kind kind = EEP_EDIT_BOUND; has_bound && kind <= EEP_EDIT_DRAW_AFTER; kind++) {
        add_call(call, kind, clues->port_bound, EEP_LIKELY, out);
    }
}
