/* Translated and native code against the stepper, on seeded random programs: every register, flag, byte,
 * count, coverage bit and failure has to be the same. Under the sanitizers this also shows that no word harms
 * the host. */
#include "base/memory.h"
#include "emu/native/native.h"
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

/* The compiler is slow to start, so a first pass only collects the programs, to compile them all at once. */
static enum {
    INTERPRETING,
    COLLECTING,
    NATIVE
} pass;
static eep_unit **collected;
static size_t collected_count, collected_capacity;

static void collect(eep_machine *m, uint32_t start)
{
    collected = eep_grow(collected, &collected_capacity, collected_count + 1, sizeof(eep_unit *));
    collected[collected_count] = eep_library_add(eep_native_routine_at(m, start));
    collected_count += collected[collected_count] != NULL;
}

static unsigned below(trial *t, size_t bound)
{
    return (unsigned)(guest_random(&t->seed) % bound);
}

static void start(trial *t, uint64_t seed, bool (*wanted)(const eep_instruction *))
{
    size_t count;
    const eep_instruction_group *const *groups = eep_instruction_groups(&count);
    *t = (trial){.seed = seed, .fast = guest_machine(false), .slow = guest_machine(true)};
    eep_machine_set_engine(t->fast, EEP_ENGINE_INTERPRETER);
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
        memset(marks_at(m, CODE), 0, LENGTH + 2);
        m->covering = covering;
        eep_machine_hook(m, hooked, note_count, NULL);
    }
    for (unsigned i = 0; pass == COLLECTING && i <= length; i++) {
        if (i == length || code[i] >> 26 == JAL(0) >> 26) {
            collect(t->fast, i == length ? CODE : far_target(CODE, code[i]));
        }
    }
    for (unsigned run = 0; run < runs; run++) {
        uint64_t budget = 100 + below(t, 400) + (pass == INTERPRETING ? 0 : 2 * MOST_NATIVE_STEPS + 200);
        eep_machine_reset(t->fast);
        if (pass == NATIVE) {
            eep_compile_functions(t->fast, (const uint32_t[]){CODE}, 1);
        }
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
    assert_true(pass != NATIVE ||
                eep_machine_native_instructions(t.fast) > (uint64_t)programs * runs * length / 10);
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

static bool is_access(const eep_instruction *row)
{
    return row->traits >> BYTES_SHIFT || row->kind == OP_ADDIU;
}

static void native_code_agrees(void **state)
{
    (void)state;
    const char *scale = getenv("EEP_NATIVE_SCALE"); /* for a longer search by hand */
    unsigned times = scale ? (unsigned)strtoul(scale, NULL, 10) : 1;
    for (pass = COLLECTING; pass <= NATIVE; pass++) {
        compare_programs(9, is_fast_scalar, 150 * times, LENGTH, 10);
        compare_programs(10, has_fast_float_form, 150 * times, 3, 60);
        compare_programs(11, is_access, 60 * times, 8, 10);
        compare_programs(12, any, 80 * times, 8, 6);
        static const atomic_bool never_interrupted;
        eep_library_compile(collected, collected_count, &never_interrupted);
    }
    pass = INTERPRETING;
    free(collected);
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
        cmocka_unit_test(branches_loops_and_calls_agree),
        cmocka_unit_test(every_kind_of_instruction_agrees),
        cmocka_unit_test(arbitrary_words_agree),
        alone(native_code_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
