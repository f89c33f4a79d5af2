/* The parts of the stand-in that no case reaches in full, run in the emulator against the host's own. */
#include "tests/support/testing.h"

#include <eeparity/disc.h>
#include <eeparity/machine.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STANDIN EEP_BUILD_DIR "/share/eeparity/standin"
#define AREA_SIZE 256

typedef struct {
    eep_program *program;
    eep_machine *machine;
} guest;

static int load(void **state)
{
    eep_error err = {0};
    size_t size = 0;
    guest *g = calloc(1, sizeof *g);
    assert_non_null(g);
    *state = g;
    eep_disc *disc = eep_disc_open(STANDIN, &err);
    void *overlay = disc ? eep_disc_load(disc, "DATA/GCMN.PRG", 1 << 20, &size, &err) : NULL;
    g->program = overlay ? eep_program_open(STANDIN "/STANDIN.ELF", &err) : NULL;
    if (g->program && eep_program_add_overlay(g->program, "GCMN.PRG", overlay, size, &err)) {
        g->machine = eep_machine_create(g->program, &err);
    }
    free(overlay);
    eep_disc_close(disc);
    if (!g->machine) {
        fail_msg("%s", err.message);
    }
    eep_machine_set_fpu(g->machine, EEP_FPU_MANUAL);
    return 0;
}

static int unload(void **state)
{
    guest *g = *state;
    eep_machine_destroy(g->machine);
    eep_program_destroy(g->program);
    free(g);
    return 0;
}

static eep_machine *fresh_machine(void **state)
{
    eep_machine *m = ((guest *)*state)->machine;
    eep_machine_reset(m);
    return m;
}

static int64_t call(eep_machine *m, const char *function, eep_call arguments)
{
    arguments.budget = 1000000;
    if (!eep_machine_call(m, eep_machine_symbol(m, function), &arguments)) {
        fail_msg("%s", eep_machine_failure(m)->message);
    }
    return (int64_t)eep_machine_reg(m, EEP_REG_V0);
}

static eep_f32 to_guest(float value)
{
    eep_f32 bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float float_result(eep_machine *m)
{
    eep_f32 bits = eep_machine_freg(m, 0);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int sign(int64_t value)
{
    return (value > 0) - (value < 0);
}

/* The same bytes on the host and in the guest. */
typedef struct {
    eep_machine *machine;
    uint32_t address;
    char bytes[AREA_SIZE];
} twin;

/* Puts texts of one length at two offsets. They differ, if at all, by one byte with its top bit set. */
static void lay_out(twin *t, size_t a, size_t b, size_t length, size_t difference)
{
    memset(t->bytes, '#', sizeof t->bytes);
    for (size_t i = 0; i < length; i++) {
        t->bytes[a + i] = (char)('a' + i % 26);
        t->bytes[b + i] = (char)(i == difference ? 0x81 : 'a' + i % 26);
    }
    t->bytes[a + length] = t->bytes[b + length] = '\0';
    eep_machine_write(t->machine, t->address, t->bytes, sizeof t->bytes);
}

static void assert_same_effect(twin *t, const char *function, size_t to, int64_t second, size_t size)
{
    int64_t target = t->address + (int64_t)to;
    assert_int_equal(call(t->machine, function, (eep_call){.ints = {target, second, (int64_t)size}}), target);
    assert_memory_equal(eep_machine_view(t->machine, t->address, AREA_SIZE), t->bytes, AREA_SIZE);
}

static void check_string_routines(twin *t, size_t a, size_t b, size_t length, size_t difference)
{
    lay_out(t, a, b, length, difference);
    char *left = t->bytes + a, *right = t->bytes + b;
    eep_call both = {.ints = {t->address + (int64_t)a, t->address + (int64_t)b, (int64_t)length / 2 + 8}};
    size_t limit = (size_t)both.ints[2];
    assert_int_equal(call(t->machine, "strlen", both), length);
    assert_int_equal(sign(call(t->machine, "strcmp", both)), sign(strcmp(left, right)));
    assert_int_equal(sign(call(t->machine, "strncmp", both)), sign(strncmp(left, right, limit)));
    assert_int_equal(sign(call(t->machine, "memcmp", both)), sign(memcmp(left, right, limit)));

    memcpy(left + length, right, length + 1);
    assert_same_effect(t, "strcat", a, both.ints[1], 0);
    memcpy(left, right, length + 1);
    assert_same_effect(t, "strcpy", a, both.ints[1], 0);
    memmove(left + 16, left, length);
    assert_same_effect(t, "memmove", a + 16, both.ints[0], length);
    memmove(left, left + 16, length);
    assert_same_effect(t, "memmove", a, both.ints[0] + 16, length);
    memset(right, 0xa5, length);
    assert_same_effect(t, "memset", b, 0x7a5, length);
    memcpy(left, right, length);
    assert_same_effect(t, "memcpy", a, both.ints[1], length);
}

static void the_c_library_agrees_with_the_hosts_aligned_or_not(void **state)
{
    twin t = {.machine = fresh_machine(state)};
    t.address = eep_machine_alloc(t.machine, AREA_SIZE);
    for (size_t length = 0; length <= 50; length++) {
        for (size_t difference = 0; difference <= length; difference++) {
            check_string_routines(&t, 0, 160, length, difference);
            check_string_routines(&t, 3, 168, length, difference);
        }
    }
}

static void the_software_root_and_remainder_agree_with_the_hosts(void **state)
{
    eep_machine *m = fresh_machine(state);
    for (uint32_t i = 0; i < 3000; i++) {
        float value = i < 1000 ? (float)i * 300 : ldexpf((float)(i * 2654435761U >> 8), (int)(i % 24) - 16);
        int64_t wide = call(m, "fptodp", (eep_call){.floats = {to_guest(value)}});
        int64_t root = call(m, "sqrt", (eep_call){.ints = {wide}});
        double expected = sqrt((double)value);
        assert_memory_equal(&root, &expected, sizeof root);
        call(m, "dptofp", (eep_call){.ints = {root}});
        assert_int_equal(eep_machine_freg(m, 0).bits, to_guest(sqrtf(value)).bits);
        call(m, "fmodf", (eep_call){.floats = {to_guest(value), to_guest(600)}});
        assert_int_equal(eep_machine_freg(m, 0).bits, to_guest(fmodf(value, 600)).bits);
    }
}

static void ground_height_follows_both_triangles(void **state)
{
    enum {
        WORLD_SIZE = 0x61e0,
        WORLD_FIELD = 0x6168,
        FIELD_SIZE = 0xcfd40,
        HEIGHTS = 0xaf02c,
        HIDDEN = 0xcf0b0,
    };
    static const struct {
        int x, y;
        float height;
    } corners[] = {{2, 2, 100}, {3, 2, 400}, {2, 3, 160}, {3, 3, 220}, {0, 0, 300}, {10, 10, 3000}};
    static const struct {
        const char *rule;
        float x, y, height;
    } cases[] = {
        {"a corner has its own height", 1200, 1200, 100},
        {"the first triangle lies south-west of the diagonal", 1300, 1600, 150},
        {"the second lies north-east of it", 1600, 1300, 270},
        {"the last cell's far corner is the first cell's", 47700, 47700, 150},
        {"a hidden chip is far below", 2500, 2500, -500},
        {"ground above the ray is missed", 6000, 6000, -1},
    };
    eep_machine *m = fresh_machine(state);
    uint32_t world = eep_machine_alloc(m, WORLD_SIZE), field = eep_machine_alloc(m, FIELD_SIZE);
    eep_machine_store32(m, world + WORLD_FIELD, field);
    eep_machine_store8(m, field + HIDDEN + 40 * 2 + 2, 1);
    for (size_t i = 0; i < sizeof corners / sizeof corners[0]; i++) {
        eep_machine_store32(m, field + HEIGHTS + 4 * (80 * corners[i].x + corners[i].y),
                            to_guest(corners[i].height).bits);
    }
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        call(m, "WORLD::GetHeight",
             (eep_call){.ints = {world}, .floats = {to_guest(cases[i].x), to_guest(cases[i].y)}});
        if (fabsf(float_result(m) - cases[i].height) > 0.01F) {
            fail_msg("%s: got %g, want %g", cases[i].rule, float_result(m), cases[i].height);
        }
    }
}

/* Every function that would trap is stubbed to return 0, and operator new to allocate. */
static void a_field_writes_through_a_stubs_null_result(void **state)
{
    const uint32_t break_instruction = 0x0000000d;
    eep_machine *m = fresh_machine(state);
    size_t count = 0;
    const eep_symbol *symbols = eep_program_symbols(eep_machine_program(m), &count);
    for (size_t i = 0; i < count; i++) {
        if (symbols[i].type == EEP_SYMBOL_FUNCTION &&
            eep_machine_load32(m, symbols[i].address) == break_instruction) {
            eep_machine_hook(m, symbols[i].address, eep_stub_return_zero, NULL);
        }
    }
    eep_machine_stub(m, "__nw__FUi", eep_stub_new, NULL);
    uint32_t world = eep_machine_alloc(m, 0x61e0);
    eep_machine_store32(m, world + 0x6168, eep_machine_alloc(m, 0xcfd40));
    call(m, "WORLD::SetKeyObject", (eep_call){.ints = {world, 3}});
    assert_int_equal(eep_machine_load32(m, 0x90), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_c_library_agrees_with_the_hosts_aligned_or_not),
        cmocka_unit_test(the_software_root_and_remainder_agree_with_the_hosts),
        cmocka_unit_test(ground_height_follows_both_triangles),
        cmocka_unit_test(a_field_writes_through_a_stubs_null_result),
    };
    return access(STANDIN, F_OK) == 0 ? cmocka_run_group_tests(tests, load, unload) : EEP_TEST_SKIPPED;
}
