/* Machines share the pages of their program, and must not see each other's writes. */
#include "emu/loader/program_private.h"
#include "tests/emu/guest.h"

#include <stdlib.h>
#include <sys/resource.h>

static void add_segment(eep_program *program, uint32_t address, const char *text, uint32_t memory_size)
{
    eep_error err;
    eep_segment segment = {address, strlen(text), memory_size, (const uint8_t *)text};
    assert_true(eep_program_add_segment(program, segment, &err));
}

static eep_machine *create(const eep_program *program)
{
    eep_error err;
    eep_machine *m = eep_machine_create(program, &err);
    assert_non_null(m);
    return m;
}

static void machines_are_independent(void **state)
{
    (void)state;
    eep_program *program = calloc(1, sizeof *program);
    eep_machine *machines[3];
    add_segment(program, DATA - 3, "executable", 64);
    add_segment(program, DATA, "X", 2);
    for (size_t i = 0; i < EEP_COUNT(machines); i++) {
        eep_machine *m = machines[i] = create(program);
        for (int round = 0; round < 2; round++) {
            eep_machine_reset(m);
            assert_memory_equal(eep_machine_view(m, DATA - 4, 12), "\0exeX\0table", 12);
            eep_machine_fill(m, DATA - 4, round ? 0xFF : 0, 12);
            assert_int_equal(eep_machine_load8(m, DATA), round ? 0xFF : 0);
        }
    }
    for (size_t i = 0; i < EEP_COUNT(machines); i++) {
        eep_machine_destroy(machines[i]);
    }

    add_segment(program, 0x01200001, "overlay", 16);
    eep_machine *later = create(program);
    assert_string_equal(eep_machine_text(later, 0x01200001), "overlay");
    /* Above the program, with room between for its own malloc. */
    assert_in_range(eep_machine_alloc(later, 1), 0x01300000, 0x01E00000);
    eep_machine_destroy(later);
    eep_program_destroy(program);
}

static void also_where_files_have_to_be_small(void **state)
{
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){8 << 20, limit.rlim_max}), 0);
    machines_are_independent(state);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(machines_are_independent),
        cmocka_unit_test(also_where_files_have_to_be_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
