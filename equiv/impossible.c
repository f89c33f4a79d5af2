/* Paths are followed backward from the branch until each contradicts itself. A path starts from registers and
 * memory of which nothing is known, so what it shows holds whatever came before it, loops included. */
#include "equiv/impossible.h"

#include "base/memory.h"
#include "equiv/ranges.h"

enum {
    LONGEST_PATH = 160,
    MOST_PATHS = 600,
    TERMS_FOR_A_STEP = 24,
    NO_TERM = 0xFFFF,
    WORD = 4,
};

/* An instruction, or a branch with its delay slot. */
typedef struct {
    uint32_t index;
    bool taken;
} step;

typedef struct {
    unsigned base, value;
    int32_t offset;
    unsigned opcode, size; /* of the load that gives the value */
    bool is_in_frame;
} cell;

typedef struct {
    const eep_routine *routine;
    eep_effects *code;
    uint32_t count;
    eep_register_set caller_saved;
    bool frame_is_private;
    step path[LONGEST_PATH]; /* the last comes first */
    unsigned paths_left;

    eep_terms terms;
    unsigned registers[REG_COUNT];
    cell cells[2 * LONGEST_PATH];
    unsigned cell_count;
} prover;

static unsigned constant(prover *p, int64_t value)
{
    return eep_term_of(&p->terms, EEP_TERM_CONSTANT, 0, 0, value);
}

static unsigned unknown(prover *p, int64_t least, int64_t most)
{
    unsigned term = eep_term_of(&p->terms, EEP_TERM_UNKNOWN, 0, 0, 0);
    eep_limit_term(&p->terms, term, least, most);
    return term;
}

static unsigned value_in(prover *p, unsigned r)
{
    if (p->registers[r] == NO_TERM) {
        p->registers[r] = r ? unknown(p, INT64_MIN, INT64_MAX) : constant(p, 0);
    }
    return p->registers[r];
}

/* The operands of 32-bit arithmetic are sign-extended, or its result would be undefined. */
static unsigned as_word(prover *p, unsigned term)
{
    eep_limit_term(&p->terms, term, INT32_MIN, INT32_MAX);
    return term;
}

static unsigned low_word(prover *p, unsigned term)
{
    const eep_term *x = &p->terms.terms[term];
    return x->least >= INT32_MIN && x->most <= INT32_MAX
               ? term
               : eep_term_of(&p->terms, EEP_TERM_SHIFT_LEFT, term, 0, 0);
}

static bool is_frame_register(const prover *p, unsigned r)
{
    return r == REG_SP || (r == REG_FP && p->routine->is_unoptimized);
}

/* Forgets what a store may change; with NULL, what a call may. */
static void overwrite(prover *p, const cell *store)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < p->cell_count; i++) {
        const cell *c = &p->cells[i];
        bool is_apart =
            store && c->base == store->base
                ? c->offset >= store->offset + (int)store->size || store->offset >= c->offset + (int)c->size
                : p->frame_is_private && c->is_in_frame != (store && store->is_in_frame);
        if (is_apart) {
            p->cells[kept++] = *c;
        }
    }
    p->cell_count = kept;
}

static unsigned access_memory(prover *p, const eep_effects *e)
{
    enum {
        LW = 0x23,
        LD = 0x37,
        LWC1 = 0x31
    };
    cell c = {.base = value_in(p, field_rs(e->word)),
              .offset = field_signed(e->word),
              .opcode = e->word >> 26 == LWC1 ? LW : e->word >> 26,
              .size = e->row->traits >> BYTES_SHIFT,
              .is_in_frame = is_frame_register(p, field_rs(e->word))};
    if (e->row->traits & PARTIAL) {
        p->cell_count = e->row->traits & STORE ? 0 : p->cell_count;
        return NO_TERM;
    }
    if (e->row->traits & STORE) {
        overwrite(p, &c);
        if (c.size >= WORD) {
            c.value = c.size == WORD ? low_word(p, value_in(p, e->reads[0])) : value_in(p, e->reads[0]);
            c.opcode = c.size == WORD ? LW : LD;
            p->cells[p->cell_count++] = c;
        }
        return NO_TERM;
    }
    for (unsigned i = 0; i < p->cell_count; i++) {
        if (p->cells[i].base == c.base && p->cells[i].offset == c.offset && p->cells[i].opcode == c.opcode) {
            return p->cells[i].value;
        }
    }
    bool is_signed = e->row->kind != OP_LBU && e->row->kind != OP_LHU && e->row->kind != OP_LWU;
    int64_t most = INT64_MAX >> (64 - 8 * c.size);
    c.value = is_signed ? unknown(p, -most - 1, most) : unknown(p, 0, 2 * most + 1);
    p->cells[p->cell_count++] = c;
    return c.value;
}

static unsigned compute_float(prover *p, const eep_effects *e, unsigned a, unsigned b)
{
    const unsigned mfc1 = 0, mtc1 = 4, single = 16;
    unsigned format = field_rs(e->word);
    if (format == mfc1 || format == mtc1 || (format == single && e->word % 64 == 6)) {
        return low_word(p, a);
    }
    bool is_pure =
        format >= single && e->read_count < 3 && e->write_count == 1 && e->writes[0] != REG_ACCUMULATOR;
    return is_pure ? eep_term_of(&p->terms, EEP_TERM_OPAQUE, a, b, e->word & 0xFFE0003F) : NO_TERM;
}

/* NO_TERM if nothing is known of the result. */
static unsigned compute(prover *p, const eep_effects *e)
{
    eep_terms *t = &p->terms;
    eep_operand third = e->row->operands[2];
    unsigned a = value_in(p, e->read_count ? e->reads[0] : 0);
    unsigned b = third == SIGNED     ? constant(p, field_signed(e->word))
                 : third == UNSIGNED ? constant(p, field_unsigned(e->word))
                                     : value_in(p, e->read_count > 1 ? e->reads[1] : 0);
    unsigned zero = constant(p, 0);
    if (e->word >> 26 == 0x11) {
        return compute_float(p, e, a, b);
    }
    if (e->row->operands[1] == UPPER) {
        return constant(p, (int32_t)(e->word << 16));
    }
    switch (third == NO_OPERAND ? OP_GENERAL : e->row->kind) {
    case OP_ADDIU:
    case OP_ADDU:
        return a == zero || b == zero ? low_word(p, a == zero ? b : a)
                                      : eep_term_of(t, EEP_TERM_ADD, as_word(p, a), as_word(p, b), 0);
    case OP_DADDU:
        return a == zero ? b : b == zero ? a : NO_TERM;
    case OP_OR:
        return a == zero ? b : b == zero ? a : eep_term_of(t, EEP_TERM_OR, a, b, 0);
    case OP_AND:
        return eep_term_of(t, EEP_TERM_AND, a, b, 0);
    case OP_XOR:
        return eep_term_of(t, EEP_TERM_XOR, a, b, 0);
    case OP_SLT:
        return eep_term_of(t, EEP_TERM_LESS, a, b, 0);
    case OP_SLTU:
        return eep_term_of(t, EEP_TERM_BELOW, a, b, 0);
    case OP_SLL:
        return field_shift(e->word) ? eep_term_of(t, EEP_TERM_SHIFT_LEFT, a, 0, field_shift(e->word))
                                    : low_word(p, a);
    case OP_SRA:
        return eep_term_of(t, EEP_TERM_SHIFT_RIGHT, as_word(p, a), 0, field_shift(e->word));
    case OP_SRL:
        return eep_term_of(t, EEP_TERM_SHIFT_UNSIGNED, as_word(p, a), 0, field_shift(e->word));
    case OP_SUBU:
        return as_word(p, eep_term_of(t, EEP_TERM_OPAQUE, a, b, OP_SUBU));
    case OP_DSRA:
        a = eep_term_of(t, EEP_TERM_OPAQUE, a, 0, e->word & 0x7FF);
        return third == SHIFT32 ? as_word(p, a) : a;
    default:
        return NO_TERM;
    }
}

static void forget_after_call(prover *p)
{
    for (unsigned r = 1; r < REG_COUNT; r++) {
        p->registers[r] =
            r >= REG_PRODUCT || r == REG_RA || (p->caller_saved & REG_BIT(r)) ? NO_TERM : p->registers[r];
    }
    overwrite(p, NULL);
}

static void run_instruction(prover *p, const eep_effects *e)
{
    bool is_control = e->word >> 21 == 0x226; /* ctc1, which sets the condition */
    if (!e->row || e->is_system || is_control || (e->row->traits & BRANCH)) {
        for (unsigned r = 0; r < REG_COUNT; r++) {
            p->registers[r] = NO_TERM;
        }
        p->cell_count = 0;
        return;
    }
    bool is_access = e->row->traits >> BYTES_SHIFT && e->row->operands[1] == MEMORY;
    unsigned result = is_access ? access_memory(p, e) : e->write_count == 1 ? compute(p, e) : NO_TERM;
    for (unsigned i = 0; i < e->write_count; i++) {
        p->registers[e->writes[i]] = result;
    }
}

static void state_condition(prover *p, const eep_effects *e, bool taken)
{
    if (!e->read_count) {
        return;
    }
    unsigned a = value_in(p, e->reads[0]), b = value_in(p, e->read_count > 1 ? e->reads[1] : 0);
    eep_op_kind kind = e->row->kind;
    bool is_order = kind == OP_BLTZ || kind == OP_BGEZ, is_reversed = kind == OP_BGTZ || kind == OP_BLEZ;
    if (is_order || is_reversed || kind == OP_BEQ || kind == OP_BNE) {
        unsigned term = is_order ? eep_term_of(&p->terms, EEP_TERM_LESS, a, b, 0)
                        : is_reversed
                            ? eep_term_of(&p->terms, EEP_TERM_LESS, b, a, 0)
                            : eep_term_of(&p->terms, EEP_TERM_EQUAL, EEP_MIN(a, b), EEP_MAX(a, b), 0);
        bool holds = taken == (kind == OP_BEQ || kind == OP_BLTZ || kind == OP_BGTZ);
        eep_limit_term(&p->terms, term, holds, holds);
    }
}

static bool is_branch(const eep_effects *e)
{
    return e->row && (e->row->traits & BRANCH);
}

static bool contradicts_itself(prover *p, unsigned length)
{
    p->terms.count = p->cell_count = 0;
    p->terms.is_impossible = false;
    for (unsigned r = 0; r < REG_COUNT; r++) {
        p->registers[r] = NO_TERM;
    }
    while (length-- > 0 && p->terms.count + TERMS_FOR_A_STEP < EEP_COUNT(p->terms.terms)) {
        step s = p->path[length];
        const eep_effects *e = &p->code[s.index];
        if (e->is_conditional) {
            state_condition(p, e, s.taken);
        }
        if (!is_branch(e) || s.taken || !(e->row->traits & LIKELY)) {
            run_instruction(p, e + is_branch(e));
        }
        if (e->is_call) {
            forget_after_call(p);
        }
    }
    return eep_terms_contradict(&p->terms);
}

/* The steps that lead to an instruction are numbered: 0 and 1 come from just before it, and the rest jump.
 * Returns the number of the first from `way` on, or UINT32_MAX. */
static uint32_t next_way_in(const prover *p, uint32_t index, uint32_t way, step *found)
{
    for (; way < p->count + 2; way++) {
        uint32_t from = way < 2 ? index - 1 - way : way - 2;
        const eep_effects *e = from < p->count ? &p->code[from] : NULL;
        uint32_t pc = p->routine->address + 4 * from;
        *found = (step){from, way >= 2 || (e && e->is_call)};
        if (e && (way == 0   ? !is_branch(e)
                  : way == 1 ? e->is_conditional || e->is_call
                             : is_branch(e) && e->word >> 26 &&
                                   (e->word >> 27 == 1 ? far_target : near_target)(pc, e->word) ==
                                       p->routine->address + 4 * index)) {
            return way;
        }
    }
    return UINT32_MAX;
}

static bool all_paths_contradict(prover *p)
{
    uint32_t ways[LONGEST_PATH + 1] = {0};
    for (unsigned length = 1; length > 0;) {
        step last = p->path[length - 1];
        step before;
        uint32_t way = next_way_in(p, last.index, ways[length], &before);
        if (!ways[length]) { /* a path is tried where it would split, and where it ends */
            step other;
            bool ends = !last.index || length == LONGEST_PATH;
            bool splits = way != UINT32_MAX && next_way_in(p, last.index, way + 1, &other) != UINT32_MAX;
            if ((ends || splits) && p->paths_left && p->paths_left-- && contradicts_itself(p, length)) {
                way = UINT32_MAX;
            } else if (ends || !p->paths_left) {
                return false;
            }
        }
        if (way == UINT32_MAX) {
            length--;
        } else {
            ways[length] = way + 1;
            p->path[length++] = before;
            ways[length] = 0;
        }
    }
    return true;
}

bool eep_is_impossible(eep_code *code, const eep_routine *r, uint32_t branch, bool taken)
{
    prover *p = eep_alloc(1, sizeof *p);
    p->routine = r;
    p->count = r->size / 4;
    p->code = eep_alloc(p->count + 1, sizeof *p->code);
    p->caller_saved = eep_caller_saved(eep_program_abi(code->original));
    p->frame_is_private = true;
    p->paths_left = MOST_PATHS;
    p->path[0] = (step){branch, taken};
    bool has_table = false; /* which may lead anywhere */
    const eep_register_set frame = REG_BIT(REG_SP) | (r->is_unoptimized ? REG_BIT(REG_FP) : 0);
    for (uint32_t i = 0; i < p->count; i++) {
        const eep_effects *e =
            eep_effects_of(&code->effects, eep_machine_load32(code->machine, r->address + 4 * i));
        p->code[i] = *e;
        has_table |= is_branch(e) && e->word >> 26 == 0 && !e->is_call && e->reads[0] != REG_RA;
        bool is_access = e->row && e->row->traits >> BYTES_SHIFT;
        bool stores_sp = is_access && (e->row->traits & STORE) && e->reads[0] == REG_SP && !e->is_vector;
        p->frame_is_private &= !stores_sp && (is_access || !(e->read_set & frame) || (e->write_set & frame));
    }
    bool is_impossible = !has_table && all_paths_contradict(p);
    free(p->code);
    free(p);
    return is_impossible;
}
