/* The contract of call.h and debug.h, where only C can reach it; tests/python has the rest. */
#include "tests/emu/guest.h"

#include <pthread.h>

/* Adds 1 to v0 a0 times. Instruction 2 is a delay slot. */
#define LOOP ADDIU(A0, A0, -1), BNE(A0, ZERO, -2), ADDIU(V0, V0, 1), RETURN
/* At instruction 5: spoils a0, and returns 7 more than it. */
#define HELPER ADDIU(V0, A0, 7), JR(RA), ADDIU(A0, ZERO, 1)

static bool invoke(eep_machine *m, uint32_t address, uint32_t argument, unsigned flags, eep_returned *result)
{
    return eep_machine_invoke(m, address, (eep_value[]){eep_value_i32(argument)}, 1, 0, flags, result);
}

static eep_hook_action call_helper(eep_machine *m, void *sum)
{
    eep_returned result;
    assert_true(invoke(m, PC(5), 100, 0, &result));
    *(uint32_t *)sum += result.v0.u32[0];
    return EEP_HOOK_CONTINUE;
}

static void a_hook_in_a_delay_slot_can_call_the_guest(void **state)
{
    eep_machine *m = *state;
    eep_returned result;
    uint32_t sums[2] = {0};
    guest_write(m, LOOP, HELPER);
    eep_handle first = eep_machine_add_hook(m, PC(2), call_helper, &sums[0]);
    eep_machine_add_hook(m, PC(2), call_helper, &sums[1]);
    assert_true(invoke(m, CODE, 3, 0, &result) && result.v0.u32[0] == 3);
    assert_true(eep_machine_remove(m, first));
    assert_false(eep_machine_remove(m, first));
    assert_true(invoke(m, CODE, 2, EEP_CALL_KEEP_REGISTERS, &result) && result.v0.u32[0] == 3 + 2);
    assert_true(sums[0] == 3 * 107 && sums[1] == 5 * 107);
}

static eep_hook_action skip_loop(eep_machine *m, void *data)
{
    (void)data;
    eep_machine_set_register(m, EEP_REG_PC, &(eep_quad){.u32 = {PC(5)}});
    return EEP_HOOK_CONTINUE;
}

static void a_hook_can_move_the_pc(void **state)
{
    eep_machine *m = *state;
    eep_returned result;
    guest_write(m, LOOP, HELPER);
    eep_machine_hook(m, PC(2), skip_loop, NULL);
    assert_true(invoke(m, CODE, 10, 0, &result));
    assert_int_equal(result.v0.u32[0], 9 + 7);
}

static void steps_are_exact_and_breakpoints_pause(void **state)
{
    eep_machine *m = *state;
    eep_hit hit;
    guest_write(m, LOOP);
    eep_handle breakpoint = eep_machine_add_hook(m, PC(3), NULL, NULL);
    assert_true(eep_machine_begin(m, CODE, (eep_value[]){eep_value_i32(1000)}, 1, 0, 0));
    assert_int_equal(eep_machine_resume(m, 3 * 500 + 2, NULL), EEP_STOP_STEPPED);
    assert_true(eep_machine_reg(m, V0) == 500 && eep_machine_reg(m, A0) == 499);
    assert_int_equal(eep_machine_resume(m, UINT64_MAX, &hit), EEP_STOP_BREAKPOINT);
    assert_true(hit.handle == breakpoint && eep_machine_reg(m, V0) == 1000);
    assert_int_equal(eep_machine_resume(m, 2, NULL), EEP_STOP_FINISHED);
    assert_true(eep_machine_end(m, NULL) && guest_call(m, 4) && eep_machine_reg(m, V0) == 4);
}

static void a_read_watchpoint_sees_only_the_bytes_that_are_loaded(void **state)
{
    eep_machine *m = *state;
    eep_hit hit;
    /* lwl at byte 1 loads bytes 0 and 1; lwr there loads bytes 1 to 3. */
    guest_write(m, I_TYPE(0x22, A0, V0, 1), SW(V0, 0, A0), JR(RA), I_TYPE(0x26, A0, V0, 1));
    assert_true(guest_call(m, DATA));
    eep_machine_add_watch(m, DATA + 3, 1, EEP_ACCESS_READ, NULL, NULL);
    assert_true(eep_machine_begin(m, CODE, (eep_value[]){eep_value_i32(DATA)}, 1, 0, 0));
    assert_int_equal(eep_machine_resume(m, UINT64_MAX, &hit), EEP_STOP_WATCHPOINT);
    assert_true(hit.address == DATA + 1 && hit.size == 3 && hit.access == EEP_ACCESS_READ);
    assert_int_equal(eep_machine_resume(m, UINT64_MAX, &hit), EEP_STOP_FINISHED);
}

static void *interrupt(void *m)
{
    eep_machine_interrupt(m);
    return NULL;
}

static void another_thread_can_interrupt(void **state)
{
    eep_machine *m = *state;
    pthread_t thread;
    guest_write(m, BEQ(ZERO, ZERO, -1), NOP);
    assert_true(eep_machine_begin(m, CODE, NULL, 0, 0, 0));
    assert_int_equal(pthread_create(&thread, NULL, interrupt, m), 0);
    assert_int_equal(eep_machine_resume(m, UINT64_MAX, NULL), EEP_STOP_INTERRUPTED);
    pthread_join(thread, NULL);
    assert_int_equal(eep_machine_resume(m, 10, NULL), EEP_STOP_STEPPED);
    assert_true(eep_machine_end(m, NULL));
    eep_machine_interrupt(m);
    assert_false(guest_call(m, 0));
    assert_string_equal(guest_failure(m), "interrupted");
}

static void the_guest_sees_the_registers_that_the_host_sets(void **state)
{
    static const struct {
        const char *name;
        uint32_t to_v0, value;
    } rows[] = {
        {"a7", MOVE(V0, 11), 5},
        {"hi", SPECIAL(0x10, V0, 0, 0), 6},
        {"LO", SPECIAL(0x12, V0, 0, 0), 7},
        {"f31", R_TYPE(0x11, 0, V0, 31, 0, 0), 8},
        {"fcr31", CFC1(V0), 0x01800001},
        {"vf31", QMFC2(V0, 31), 9},
        {"vi15", CFC2(V0, 15), 10},
        {"vu_mac", CFC2(V0, 17), 11},
        {"vu_q", CFC2(V0, 22), 12},
    };
    eep_machine *m = *state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_quad value = {.u32 = {rows[i].value}};
        eep_returned result;
        guest_write(m, rows[i].to_v0, RETURN);
        eep_machine_set_register(m, (unsigned)eep_register_find(rows[i].name), &value);
        assert_true(invoke(m, CODE, 0, EEP_CALL_KEEP_REGISTERS, &result));
        eep_machine_get_register(m, (unsigned)eep_register_find(rows[i].name), &value);
        assert_int_equal(result.v0.u32[0], rows[i].value);
        assert_int_equal(value.u32[0], rows[i].value);
    }
    assert_int_equal(eep_register_find("f32"), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(a_hook_in_a_delay_slot_can_call_the_guest),
        BOTH_WAYS(a_hook_can_move_the_pc),
        BOTH_WAYS(steps_are_exact_and_breakpoints_pause),
        BOTH_WAYS(a_read_watchpoint_sees_only_the_bytes_that_are_loaded),
        BOTH_WAYS(another_thread_can_interrupt),
        BOTH_WAYS(the_guest_sees_the_registers_that_the_host_sets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
