/* The float vectors, executed as instructions: stepped and translated, on COP1 and in VU0's lanes. */
#include "tests/emu/guest.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum {
    IN_FD,
    IN_ACC,
    IN_CONDITION,
    IN_VECTOR,
    IN_Q,
    IN_CLIP,
} result_place;

/* The operands are registers 1 and 2, and the result goes to 3. */
static const struct {
    const char *name;
    uint32_t word;
    result_place place;
} operations[] = {
    {"add", COP1(0x00, 3, 1, 2), IN_FD},         {"sub", COP1(0x01, 3, 1, 2), IN_FD},
    {"mul", COP1(0x02, 3, 1, 2), IN_FD},         {"div", COP1(0x03, 3, 1, 2), IN_FD},
    {"sqrt", COP1(0x04, 3, 0, 1), IN_FD},        {"abs", COP1(0x05, 3, 1, 0), IN_FD},
    {"mov", COP1(0x06, 3, 1, 0), IN_FD},         {"neg", COP1(0x07, 3, 1, 0), IN_FD},
    {"rsqrt", COP1(0x16, 3, 1, 2), IN_FD},       {"adda", COP1(0x18, 0, 1, 2), IN_ACC},
    {"suba", COP1(0x19, 0, 1, 2), IN_ACC},       {"mula", COP1(0x1A, 0, 1, 2), IN_ACC},
    {"madd", COP1(0x1C, 3, 1, 2), IN_FD},        {"msub", COP1(0x1D, 3, 1, 2), IN_FD},
    {"madda", COP1(0x1E, 0, 1, 2), IN_ACC},      {"msuba", COP1(0x1F, 0, 1, 2), IN_ACC},
    {"cvt.w.s", COP1(0x24, 3, 1, 0), IN_FD},     {"max", COP1(0x28, 3, 1, 2), IN_FD},
    {"min", COP1(0x29, 3, 1, 2), IN_FD},         {"c.f", COP1(0x30, 0, 1, 2), IN_CONDITION},
    {"c.eq", COP1(0x32, 0, 1, 2), IN_CONDITION}, {"c.lt", COP1(0x34, 0, 1, 2), IN_CONDITION},
    {"c.le", COP1(0x36, 0, 1, 2), IN_CONDITION}, {"cvt.s.w", R_TYPE(0x11, 20, 0, 1, 3, 0x20), IN_FD},
    {"vadd", VU(0x28, 15, 3, 1, 2), IN_VECTOR},  {"vmadd", VU(0x29, 15, 3, 1, 2), IN_VECTOR},
    {"vmul", VU(0x2A, 15, 3, 1, 2), IN_VECTOR},  {"vmax", VU(0x2B, 15, 3, 1, 2), IN_VECTOR},
    {"vsub", VU(0x2C, 15, 3, 1, 2), IN_VECTOR},  {"vmsub", VU(0x2D, 15, 3, 1, 2), IN_VECTOR},
    {"vmin", VU(0x2F, 15, 3, 1, 2), IN_VECTOR},  {"vdiv", VU(0x3C, 9, 14, 1, 2), IN_Q},
    {"vsqrt", VU(0x3D, 4, 14, 0, 1), IN_Q},      {"vrsqrt", VU(0x3E, 6, 14, 1, 2), IN_Q},
    {"vclip", VU(0x3F, 14, 7, 1, 2), IN_CLIP},
};

enum {
    VI_STATUS = 16,
    VI_MAC = 17,
    VI_CLIP = 18,
    VI_Q = 22,
    FCR31_FLAGS = 0x0003C078
};

typedef struct {
    char name[16];
    uint32_t acc, a, b;
    char first[16];  /* the result or "-"; in the computed file, the manual model's */
    char second[16]; /* the flags or "-"; in the computed file, the console model's result */
} row;

typedef struct {
    uint32_t result, flags;
} outcome;

static eep_quad spread(uint32_t lane)
{
    return (eep_quad){.u32 = {lane, lane, lane, lane}};
}

static bool stop(eep_machine *m, void *data)
{
    (void)m;
    (void)data;
    return false;
}

static int find_operation(const char *name)
{
    for (size_t i = 0; i < EEP_COUNT(operations); i++) {
        if (strcmp(operations[i].name, name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

static outcome execute(eep_machine *m, int operation, const row *r)
{
    eep_context context = {.pc = CODE, .acc = r->acc, .fpr = {0, r->a, r->b}};
    context.gpr[A0] = spread(r->a);
    context.gpr[A1] = spread(r->b);
    context.gpr[A2] = spread(r->acc);
    eep_machine_reset(m);
    /* VU0's accumulator is loaded by multiplying by vf0.w, which is 1; the flags that this sets are cleared.
     */
    guest_write(m, QMTC2(A0, 1), QMTC2(A1, 2), QMTC2(A2, 3), VU(0x3F, 15, 6, 3, 0), VU(0x28, 0, 0, 0, 0),
                CTC2(ZERO, VI_STATUS), operations[operation].word, CFC1(V0), QMFC2(V1, 3),
                CFC2(A0, VI_STATUS), CFC2(A1, VI_MAC), CFC2(A2, VI_CLIP), CFC2(A3, VI_Q), SYSCALL);
    eep_machine_set_context(m, &context);
    assert_true(eep_machine_run(m, 0));
    eep_machine_get_context(m, &context);

    uint32_t fcr31 = context.gpr[V0].u32[0];
    eep_quad lanes = context.gpr[V1];
    switch (operations[operation].place) {
    case IN_FD:
        return (outcome){context.fpr[3], fcr31 & FCR31_FLAGS};
    case IN_ACC:
        return (outcome){context.acc, fcr31 & FCR31_FLAGS};
    case IN_CONDITION:
        return (outcome){fcr31 >> 23 & 1, fcr31 & FCR31_FLAGS};
    case IN_Q:
        return (outcome){context.gpr[A3].u32[0], context.gpr[A0].u32[0]};
    case IN_CLIP:
        return (outcome){context.gpr[A2].u32[0] & 3, 0};
    default:
        assert_memory_equal(&lanes.u32[0], &lanes.u32[1], 12);
        return (outcome){lanes.u32[0], context.gpr[A1].u32[0]};
    }
}

static bool read_row(FILE *file, row *r)
{
    char line[256];
    char words[3][16];
    if (!fgets(line, sizeof line, file)) {
        return false;
    }
    assert_int_equal(sscanf(line, "%15s %15s %15s %15s %15s %15s", r->name, words[0], words[1], words[2],
                            r->first, r->second),
                     6);
    r->acc = strtoul(words[0], NULL, 16);
    r->a = strtoul(words[1], NULL, 16);
    r->b = strtoul(words[2], NULL, 16);

    return true;
}

static void expect(const row *r, const char *what, uint32_t got, const char *want)
{
    if (strcmp(want, "-") != 0 && got != strtoul(want, NULL, 16)) {
        fail_msg("%s of %s %08" PRIx32 " %08" PRIx32 " %08" PRIx32 ": got %08" PRIx32 ", want %s", what,
                 r->name, r->acc, r->a, r->b, got, want);
    }
}

static void check_captured(eep_machine *m, int operation, const row *r)
{
    outcome got = execute(m, operation, r);
    expect(r, "the result", got.result, r->first);
    expect(r, "the flags", got.flags, r->second);
}

static void check_computed(eep_machine *m, int operation, const row *r)
{
    eep_machine_set_fpu(m, EEP_FPU_MANUAL);
    expect(r, "the manual result", execute(m, operation, r).result, r->first);
    eep_machine_set_fpu(m, EEP_FPU_CONSOLE);
    expect(r, "the console result", execute(m, operation, r).result, r->second);
}

/* Each lane of VU0 computes as COP1 does. */
static void check_computed_on_both_units(eep_machine *m, int operation, const row *r)
{
    char name[20];
    snprintf(name, sizeof name, "v%s", r->name);
    check_computed(m, operation, r);
    if (find_operation(name) >= 0) {
        check_computed(m, find_operation(name), r);
    }
}

static void check_file(FILE *file, size_t rows, void (*check)(eep_machine *, int, const row *))
{
    for (int way = 0; way < 3; way++) {
        eep_machine *m = guest_machine(way == 0);
        eep_machine_set_engine(m, way == 2 ? EEP_ENGINE_NATIVE : EEP_ENGINE_INTERPRETER);
        size_t count = 0;
        row r;
        eep_machine_on_syscall(m, stop, NULL);
        assert_int_equal(fseek(file, 0, SEEK_SET), 0);
        assert_true(read_row(file, &r));
        for (; read_row(file, &r); count++) {
            assert_true(find_operation(r.name) >= 0);
            check(m, find_operation(r.name), &r);
        }
        assert_int_equal(count, rows);
        assert_int_equal(eep_machine_native_instructions(m) >= rows, way == 2);
        eep_machine_destroy(m);
    }
    fclose(file);
}

static void every_computed_row_holds(void **state)
{
    (void)state;
    FILE *file = fopen(EEP_SOURCE_DIR "/tests/vectors/float-console.tsv", "r");
    assert_non_null(file);
    check_file(file, 6000, check_computed_on_both_units);
}

static void every_captured_row_holds_with_its_flags(void **state)
{
    (void)state;
    FILE *file = fopen(EEP_SHARED_DIR "/vectors/float-hardware.tsv", "r");
    if (!file) {
        skip();
        return;
    }
    check_file(file, 1555, check_captured);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_computed_row_holds),
        alone(every_captured_row_holds_with_its_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
