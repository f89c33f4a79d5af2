/* Behaviour that no manual gives and that a real console showed. Each expected value is from the capture of
 * ps2autotests that its test names. */
#include "tests/emu/guest.h"

#define BC1T(distance) I_TYPE(0x11, 8, 1, distance)
#define BC1TL(distance) I_TYPE(0x11, 8, 3, distance)
#define C_EQ_S COP1(0x32, 0, 0, 0)
#define RETURN_VALUE(n) JR(RA), ADDIU(V0, ZERO, n)

/* cpu/ee/branchdelay and cpu/ee_fpu/branchdelay: four taken branches in a row, to four places. */
static void a_run_of_branches_ends_where_a_console_does(void **state)
{
    static const struct {
        const char *rule;
        uint32_t branch;
        uint64_t place;
    } rows[] = {
        {"beq in a delay slot wins, and has no slot", BEQ(ZERO, ZERO, 0), 2},
        {"bc1tl does the same", BC1TL(0), 2},
        {"bc1t keeps its slot, so the last wins", BC1T(0), 4},
    };
    (void)state;
    for (size_t i = 0; i < 2 * EEP_COUNT(rows); i++) {
        eep_machine *m = guest_machine(i % 2);
        uint32_t branch = rows[i / 2].branch;
        guest_write(m, C_EQ_S, branch | 4, branch | 5, branch | 6, branch | 7, NOP, RETURN_VALUE(1),
                    RETURN_VALUE(2), RETURN_VALUE(3), RETURN_VALUE(4));
        if (!guest_call(m, 0) || eep_machine_reg(m, V0) != rows[i / 2].place) {
            fail_msg("%s: place %" PRIu64 " %s", rows[i / 2].rule, eep_machine_reg(m, V0), guest_failure(m));
        }
        eep_machine_destroy(m);
    }
}

static bool go_on(eep_machine *m, eep_unemulated *access, void *data)
{
    (void)m, (void)access;
    ++*(int *)data;
    return true;
}

/* cpu/vu0_macro/transfer: what each control register holds after all ones were written to it. */
static void control_registers_keep_what_a_console_keeps(void **state)
{
    static const struct {
        const char *rule;
        uint32_t index;
        uint32_t kept;
        int micro_programs;
    } rows[] = {
        {"19 is a constant", 19, 0x2E30, 0},
        {"23 is nothing", 23, 0, 0},
        {"24 keeps four bits", 24, 0x0C0C, 0},
        {"FBRST's reset clears its own bits", 28, 0, 0},
        {"CMSAR1 keeps 16 bits, and starts VU1", 31, 0xFFFF, 1},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        int started = 0;
        eep_machine *m = guest_machine(false);
        eep_machine_on_unemulated(m, go_on, &started);
        guest_write(m, CTC2(A0, rows[i].index), CFC2(V0, rows[i].index), RETURN);
        if (!guest_call(m, -1) || eep_machine_reg(m, V0) != rows[i].kept ||
            started != rows[i].micro_programs) {
            fail_msg("%s: 0x%" PRIx64 " %s", rows[i].rule, eep_machine_reg(m, V0), guest_failure(m));
        }
        eep_machine_destroy(m);
    }
}

/* vu/lower/random, which ran these as a micro program: R after vrinit and four of vrnext. */
static void the_random_generator_steps_as_a_console_does(void **state)
{
    static const uint32_t rows[][2] = {{0x01234567, 0x3FB45677},
                                       {0x89ABCDEF, 0x3FBCDEF2},
                                       {0xFEDCBA98, 0x3FCBA987},
                                       {0x76543210, 0x3FC32102}};
    const uint32_t vrinit = VU(0x3E, 0, 16, 1, 0);
    const uint32_t vrnext = VU(0x3C, 8, 16, 0, 2);
    (void)state;
    eep_machine *m = guest_machine(false);
    guest_write(m, QMTC2(A0, 1), vrinit, vrnext, vrnext, vrnext, vrnext, QMFC2(V0, 2), RETURN);
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        assert_true(guest_call(m, rows[i][0]));
        assert_int_equal(eep_machine_reg(m, V0), rows[i][1]);
    }
    eep_machine_destroy(m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_of_branches_ends_where_a_console_does),
        cmocka_unit_test(control_registers_keep_what_a_console_keeps),
        cmocka_unit_test(the_random_generator_steps_as_a_console_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
