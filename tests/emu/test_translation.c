/* Translated code against the stepper, on seeded random programs: every register, flag, byte, count, coverage
 * bit and failure has to be the same. Under the sanitizers this also shows that no word harms the host. */
#include "emu/core.h"
#include "tests/emu/guest.h"

enum {
    LENGTH = 24,
    WINDOW = 256,
    SCALARS = 6,
    BASE = 7,
    CODE_BASE = 8,
    TARGET = 9,
    MAX_ROWS = 1024
};

typedef struct {
    uint64_t seed;
    const eep_instruction *rows[MAX_ROWS];
    size_t row_count;
    eep_machine *fast, *slow;
} trial;

static unsigned below(trial *t, size_t bound)
{
    return (unsigned)(guest_random(&t->seed) % bound);
}

static void start(trial *t, uint64_t seed, bool (*wanted)(const eep_instruction *))
{
    size_t count;
    const eep_instruction_group *const *groups = eep_instruction_groups(&count);
    *t = (trial){.seed = seed, .fast = guest_machine(false), .slow = guest_machine(true)};
    for (size_t g = 0; g < count; g++) {
        for (size_t i = 0; i < groups[g]->count; i++) {
            if (wanted(&groups[g]->rows[i])) {
                assert_true(t->row_count < MAX_ROWS);
                t->rows[t->row_count++] = &groups[g]->rows[i];
            }
        }
    }
}

static void finish(trial *t)
{
    eep_machine_destroy(t->fast);
    eep_machine_destroy(t->slow);
}

static uint32_t with_field(uint32_t word, unsigned shift, uint32_t mask, uint32_t value)
{
    return (word & ~(mask << shift)) | (value & mask) << shift;
}

/* Few registers, so that instructions depend on each other; addresses and targets that mostly lead somewhere.
 */
static uint32_t random_instruction(trial *t, unsigned index)
{
    const eep_instruction *row = t->rows[below(t, t->row_count)];
    uint32_t word = (uint32_t)guest_random(&t->seed);
    uint32_t size = row->traits >> BYTES_SHIFT;
    for (unsigned i = 0; i < EEP_MAX_OPERANDS; i++) {
        unsigned reg = below(t, 40) ? below(t, SCALARS) : EEP_REG_RA;
        switch (row->operands[i]) {
        case RS:
            word =
                with_field(word, 21, 31,
                           (row->mask & 0x3F) && (row->traits & BRANCH) ? (below(t, 2) ? TARGET : RA) : reg);
            break;
        case RT:
        case SET_RT:
        case MERGE_RT:
        case FT:
        case SET_FT:
        case VT:
        case SET_VT:
        case VT_LANE:
        case VT_SCALAR:
            word = with_field(word, 16, 31, reg);
            break;
        case SET_RD:
        case FS:
        case SET_FS:
        case VS:
        case SET_VS:
        case VS_SCALAR:
            word = with_field(word, 11, 31, reg);
            break;
        case SET_FD:
        case SET_VD:
            word = with_field(word, 6, 31, reg);
            break;
        case MEMORY:
            word = with_field(word, 21, 31, below(t, 30) ? BASE : CODE_BASE);
            word =
                with_field(word, 0, 0xFFFF,
                           below(t, WINDOW - 32) & ((row->traits & PARTIAL) || !below(t, 30) ? ~0U : -size));
            break;
        case NEAR:
            word = with_field(word, 0, 0xFFFF, below(t, LENGTH) - index - 1);
            break;
        case FAR:
            word = with_field(word, 0, 0x3FFFFFF, PC(below(t, LENGTH)) / 4);
            break;
        default:
            break;
        }
    }
    return (word & ~row->mask) | row->match;
}

static eep_quad random_floats(trial *t)
{
    eep_quad value;
    for (unsigned lane = 0; lane < 4; lane++) {
        value.u32[lane] = guest_random_float(&t->seed);
    }
    return value;
}

static void random_registers(trial *t, eep_registers *r)
{
    static const uint32_t bases[] = {
        DATA, DATA, DATA, DATA + 0x380, DATA + 0x20000000, EEP_SCRATCHPAD, EEP_RAM_SIZE - 128};
    for (unsigned i = 1; i < SCALARS; i++) {
        r->low[i] = guest_random_integer(&t->seed);
        r->high[i] = guest_random_integer(&t->seed);
        r->low[SLOT_FPR + i] = guest_random_float(&t->seed);
        r->vu0.vf[i] = random_floats(t);
    }
    /* Near neighbours, for sums that cancel. */
    r->low[SLOT_FPR] = r->low[SLOT_FPR + 1] ^ below(t, 4) ^ below(t, 2) << 31;
    r->vu0.vf[2].u32[0] = r->vu0.vf[1].u32[0] ^ below(t, 4) ^ below(t, 2) << 31;
    r->low[SLOT_ACC] = guest_random_float(&t->seed);
    r->vu0.vf[VF_ACC] = random_floats(t);
    r->vu0.vf[VF_SCALARS] = random_floats(t);
    r->low[BASE] = bases[below(t, EEP_COUNT(bases))];
    r->low[CODE_BASE] = CODE;
    r->low[TARGET] = PC(below(t, LENGTH));
    r->low[RA] = PC(below(t, LENGTH));
}

/* Clears what no guest can see. */
static const eep_registers *visible_registers(eep_machine *m)
{
    eep_registers *r = &m->r;
    eep_vu0_settle_flags(&r->vu0);
    r->low[SLOT_DISCARD] = r->low[SLOT_SAVED] = r->high[SLOT_DISCARD] = 0;
    r->vu0.vf[VF_DISCARD] = r->vu0.pending = (eep_quad){0};
    set_acc(m, get_acc(m));
    for (unsigned lane = 0; lane < 4; lane++) {
        if (!marked_accumulator(r->vu0.vf[VF_ACC].u32[lane], true).overflowed) {
            r->vu0.acc_overflowed &= ~(1U << lane);
        }
    }
    for (unsigned i = 0; i < 32; i++) {
        set_fpr(m, i, get_fpr(m, i));
    }
    return r;
}

static const char *first_difference(eep_machine *a, eep_machine *b)
{
    if (a->failed != b->failed || (a->failed && strcmp(a->failure.message, b->failure.message) != 0)) {
        return "the failure";
    }
    if (a->instructions != b->instructions || a->warnings != b->warnings) {
        return "a counter";
    }
    if (memcmp((const uint8_t *)visible_registers(a), (const uint8_t *)visible_registers(b), sizeof a->r) !=
        0) {
        return "a register";
    }
    if (a->dirty_count != b->dirty_count) {
        return "the pages written";
    }
    for (uint32_t i = 0; i < a->dirty_count; i++) {
        size_t offset = (size_t)a->dirty_pages[i] * PAGE_BYTES;
        if (memcmp(&a->memory[offset], &b->memory[offset], PAGE_BYTES) != 0) {
            return "memory";
        }
    }
    for (unsigned i = 0; i < LENGTH; i++) {
        if (eep_machine_coverage(a, PC(i)) != eep_machine_coverage(b, PC(i))) {
            return "coverage";
        }
    }
    return NULL;
}

static bool stop(eep_machine *m, void *data)
{
    (void)m;
    (void)data;
    return false;
}

/* Leaves a trace of when it ran. */
static eep_hook_action note_count(eep_machine *m, void *data)
{
    (void)data;
    eep_machine_set_reg(m, 20, eep_machine_reg(m, 20) * 31 + eep_machine_instructions(m));
    return EEP_HOOK_CONTINUE;
}

static void compare_program(trial *t, const uint32_t *code, unsigned length, eep_fpu_model model,
                            unsigned runs)
{
    eep_machine *machines[] = {t->fast, t->slow};
    bool lenient = below(t, 2);
    bool covering = below(t, 3) == 0;
    uint32_t hooked = PC(below(t, 4 * LENGTH));
    uint32_t data[WINDOW / 4];
    for (size_t i = 0; i < EEP_COUNT(data); i++) {
        data[i] = guest_random_float(&t->seed);
    }
    for (size_t i = 0; i < 2; i++) {
        eep_machine *m = machines[i];
        eep_machine_reset(m);
        eep_machine_set_fpu(m, model);
        eep_machine_set_lenient(m, lenient);
        eep_machine_on_syscall(m, stop, NULL);
        eep_machine_write(m, CODE, code, 4 * length);
        eep_machine_store32(m, PC(length), SYSCALL);
        eep_machine_store32(m, PC(length + 1), BREAK);
        eep_machine_write(m, DATA, data, sizeof data);
        eep_machine_checkpoint(m);
        eep_drop_translations(m);
        memset(marks_at(m, CODE), 0, LENGTH);
        m->covering = covering;
        eep_machine_hook(m, hooked, note_count, NULL);
    }
    for (unsigned run = 0; run < runs; run++) {
        uint64_t budget = 100 + below(t, 400);
        eep_machine_reset(t->fast);
        eep_machine_reset(t->slow);
        random_registers(t, &t->fast->r);
        memcpy(&t->slow->r, &t->fast->r, sizeof t->fast->r);
        for (size_t i = 0; i < 2; i++) {
            if (run % 2) {
                eep_machine_store32(machines[i], DATA, data[0]); /* a first store takes the slow path */
            }
            machines[i]->pc = CODE;
            eep_machine_run(machines[i], budget);
        }
        const char *difference = first_difference(t->fast, t->slow);
        if (difference) {
            for (unsigned i = 0; i < length; i++) {
                print_error("%08" PRIx32 " ", code[i]);
            }
            fail_msg("%s differs under %s\ntranslated: %s\nstepped: %s", difference, eep_fpu_name(model),
                     t->fast->failure.message, t->slow->failure.message);
        }
    }
    eep_machine_unhook(t->fast, hooked);
    eep_machine_unhook(t->slow, hooked);
}

static eep_fpu_model random_model(trial *t)
{
    return below(t, 8) ? below(t, 2) : EEP_FPU_IEEE;
}

static void compare_programs(uint64_t seed, bool (*wanted)(const eep_instruction *), unsigned programs,
                             unsigned length, unsigned runs)
{
    trial t;
    start(&t, seed, wanted);
    for (unsigned program = 0; program < programs; program++) {
        uint32_t code[LENGTH];
        for (unsigned i = 0; i < length; i++) {
            code[i] = random_instruction(&t, i);
        }
        compare_program(&t, code, length, random_model(&t), runs);
    }
    assert_true(eep_machine_instructions(t.fast) > (uint64_t)programs * runs * length / 3);
    finish(&t);
}

static bool any(const eep_instruction *row)
{
    return row != NULL;
}
static bool has_fast_form(const eep_instruction *row)
{
    return row->kind > OP_GENERAL;
}
static bool has_fast_float_form(const eep_instruction *row)
{
    return row->kind >= OP_FABS;
}
static bool is_fast_cop1(const eep_instruction *row)
{
    return has_fast_float_form(row) && !(row->traits & LANES);
}
static bool is_fast_scalar(const eep_instruction *row)
{
    return has_fast_form(row) && !(row->traits & LANES);
}
static void float_instructions_agree_alone(void **state)
{
    (void)state;
    compare_programs(1, is_fast_cop1, 600, 1, 500);
    compare_programs(2, has_fast_float_form, 3000, 1, 60);
}

static void float_flags_agree_over_sequences(void **state)
{
    (void)state;
    compare_programs(3, is_fast_cop1, 1500, 4, 20);
    compare_programs(4, has_fast_float_form, 1500, 4, 20);
}

enum {
    SAMPLES = 64
};

/* Random words for each kind of op. A kind that this host does not use has none. */
typedef struct {
    uint32_t words[OP_COUNT][SAMPLES];
    unsigned counts[OP_COUNT];
} samples;

static void collect_samples(trial *t, samples *all)
{
    for (unsigned i = 0; i < 200000; i++) {
        uint32_t word = random_instruction(t, 0);
        const eep_instruction *row = eep_decode_cached(t->fast, word);
        eep_op op = {0};
        eep_op_kind kind = eep_prepare_op(&op, row, word, i % 2);
        if (kind == OP_JUMP_REGISTER && op.s == RA) {
            kind = OP_RETURN;
        }
        bool plain = !(row->traits & LIKELY) && (kind == OP_CALL || op.d != RA);
        if (plain && all->counts[kind] < SAMPLES) {
            all->words[kind][all->counts[kind]++] = word;
        }
    }
}

static void compare_sequence(trial *t, const samples *all, const uint8_t *kinds, unsigned count)
{
    uint32_t code[LENGTH];
    unsigned length = 0;
    eep_fpu_model model = EEP_FPU_MANUAL;
    for (unsigned i = 0; i < count && all->counts[kinds[i]] > 0; i++) {
        code[length++] = all->words[kinds[i]][below(t, all->counts[kinds[i]])];
        if (eep_decode(code[length - 1])->traits & BRANCH) {
            code[length++] = NOP;
        }
        if (kinds[i] >= OP_FADD && (kinds[i] - OP_FADD) % 2 == 1) {
            model = EEP_FPU_CONSOLE;
        }
    }
    compare_program(t, code, length, model, 6);
}

static void every_fused_sequence_agrees(void **state)
{
    (void)state;
    static const struct {
        unsigned count;
        uint8_t kinds[4];
    } sequences[] = {
#define RUN(name, index) OP_##name,
#define FUSED(name, count, key, steps) {count, {steps}},
#include "fused.inc"
    };
    trial t;
    samples all = {0};
    start(&t, 5, has_fast_form);
    collect_samples(&t, &all);
    for (size_t i = 0; i < EEP_COUNT(sequences); i++) {
        /* Vector ops pass results to each other when their registers happen to be the same. */
        bool vector = sequences[i].kinds[0] == OP_LQC2 || sequences[i].kinds[0] >= OP_VDIV;
        for (unsigned round = 0; round < (vector ? 40 : 4); round++) {
            compare_sequence(&t, &all, sequences[i].kinds, sequences[i].count);
        }
    }
    finish(&t);
}

static void branches_loops_and_calls_agree(void **state)
{
    (void)state;
    compare_programs(6, is_fast_scalar, 5000, LENGTH, 3);
}

static void every_kind_of_instruction_agrees(void **state)
{
    (void)state;
    compare_programs(7, any, 6000, 8, 2);
}

static void arbitrary_words_agree(void **state)
{
    (void)state;
    trial t;
    start(&t, 8, any);
    for (unsigned program = 0; program < 10000; program++) {
        uint32_t code[4];
        for (size_t i = 0; i < EEP_COUNT(code); i++) {
            const eep_instruction *row = t.rows[below(&t, t.row_count)];
            code[i] = (uint32_t)guest_random(&t.seed);
            code[i] = program % 2 ? code[i] : (code[i] & ~row->mask) | row->match;
        }
        compare_program(&t, code, EEP_COUNT(code), random_model(&t), 1);
    }
    finish(&t);
}

static void no_word_matches_two_rows(void **state)
{
    (void)state;
    trial t;
    start(&t, 0, any);
    for (size_t i = 0; i < t.row_count; i++) {
        const eep_instruction *a = t.rows[i];
        assert_int_equal(a->match & ~a->mask, 0);
        for (size_t j = 0; j < i; j++) {
            if (((a->match ^ t.rows[j]->match) & a->mask & t.rows[j]->mask) == 0) {
                fail_msg("%s overlaps %s", a->mnemonic, t.rows[j]->mnemonic);
            }
        }
    }
    finish(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_word_matches_two_rows),
        cmocka_unit_test(float_instructions_agree_alone),
        cmocka_unit_test(float_flags_agree_over_sequences),
        cmocka_unit_test(every_fused_sequence_agrees),
        cmocka_unit_test(branches_loops_and_calls_agree),
        cmocka_unit_test(every_kind_of_instruction_agrees),
        cmocka_unit_test(arbitrary_words_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
