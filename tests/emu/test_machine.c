/* The contract of machine.h and system.h. Each test runs on a machine that translates and on one that steps.
 */
#include "tests/emu/guest.h"

#include <fenv.h>

/* Returns 3 * $a0 after 4 * $a0 + 2 instructions. */
#define COUNTING_LOOP ADDIU(A0, A0, -1), ADDIU(V0, V0, 1), BNE(A0, ZERO, -3), ADDIU(V0, V0, 2), RETURN

/* PC(0) calls PC(5), which calls PC(10), which stores $a0 at $a1 in the delay slot of its return. */
#define NESTED_CALLS                                                                                         \
    MOVE(T0, RA), JAL(5), NOP, JR(T0), NOP, MOVE(T1, RA), JAL(10), NOP, MOVE(RA, T1), JR(RA),                \
        ADDIU(V0, V0, 1), JR(RA), SW(A0, 0, A1)

typedef struct {
    unsigned count;
    uint32_t address, size, value;
    uint32_t stack[8];
    size_t depth;
    uint64_t instructions;
} sighting;

static eep_hook_action look(eep_machine *m, void *data)
{
    sighting *seen = data;
    seen->count++;
    seen->depth = eep_machine_stack(m, seen->stack, EEP_COUNT(seen->stack));
    seen->instructions = eep_machine_instructions(m);
    return EEP_HOOK_CONTINUE;
}

static void watch(eep_machine *m, uint32_t address, uint32_t size, void *data)
{
    sighting *seen = data;
    look(m, seen);
    seen->address = address;
    seen->size = size;
    seen->value = eep_machine_load32(m, address & ~3U);
}

static void budgets_and_counts_are_exact(void **state)
{
    eep_machine *m = *state;
    const uint64_t needed = 4 * 5000 + 2;
    guest_write(m, COUNTING_LOOP);
    eep_machine_checkpoint(m);
    const uint64_t budgets[] = {1, 2, 3, 121, 122, 123, 124, 8191, 8400, needed - 1, needed, needed + 1, 0};
    for (size_t i = 0; i < EEP_COUNT(budgets); i++) {
        bool enough = budgets[i] == 0 || budgets[i] >= needed;
        uint64_t before = eep_machine_instructions(m);
        eep_machine_reset(m);
        assert_int_equal(eep_machine_call(m, CODE, &(eep_call){.ints = {5000}, .budget = budgets[i]}),
                         enough);
        assert_int_equal(eep_machine_instructions(m) - before, enough ? needed : budgets[i]);
        assert_true(enough ? eep_machine_reg(m, V0) == 15000 : eep_machine_failure(m)->hang);
    }
}

static void a_skipped_delay_slot_is_not_counted(void **state)
{
    eep_machine *m = *state;
    guest_write(m, BEQL(A0, ZERO, 1), NOP, RETURN);
    assert_true(guest_call(m, 1));
    assert_int_equal(eep_machine_instructions(m), 3);
}

static void a_fault_names_its_instruction_and_callers(void **state)
{
    eep_machine *m = *state;
    uint32_t stack[8];
    guest_write(m, NESTED_CALLS);
    assert_true(guest_call(m, 0, DATA));
    assert_int_equal(eep_machine_stack(m, stack, 8), 0);
    assert_false(guest_call(m, 0, 0x04000000));
    assert_false(eep_machine_failure(m)->hang);
    assert_int_equal(eep_machine_failure(m)->pc, PC(12));
    assert_string_equal(eep_machine_failure(m)->message, "store to 0x04000000, beyond RAM\n"
                                                         "  at pc 0x00100030: sw $a0, ($a1)\n"
                                                         "  called from 0x00100018\n"
                                                         "  called from 0x00100004");
    assert_int_equal(eep_machine_stack(m, stack, 2), 2);
    assert_int_equal(stack[1], PC(6));
}

static void a_wild_jump_is_blamed_on_the_jump(void **state)
{
    static const struct {
        uint32_t target;
        const char *cause;
    } rows[] = {
        {0x04000000, "jump to 0x04000000, beyond RAM"},
        {0, "jump to 0x00000000, a null pointer"},
        {DATA, "jump to 0x00200000, where there is no code"},
        {0x20000000 + DATA, "jump to 0x20200000, where there is no code"},
    };
    eep_machine *m = *state;
    guest_write(m, JAL(3), NOP, NOP, SPECIAL(0x09, RA, A0, 0), NOP);
    eep_machine_checkpoint(m);
    for (size_t i = 0; i < 2 * EEP_COUNT(rows); i++) {
        eep_machine_reset(m);
        assert_false(guest_call(m, rows[i / 2].target));
        assert_string_equal(guest_failure(m), rows[i / 2].cause);
        assert_string_equal(strchr(eep_machine_failure(m)->message, '\n'),
                            "\n  at pc 0x0010000c: jalr $a0\n  called from 0x00100000");
    }
}

static void nops_run_but_empty_memory_does_not(void **state)
{
    eep_machine *m = *state;
    guest_write(m, ADDIU(V0, ZERO, 1));
    eep_machine_store32(m, PC(64), JR(RA));
    assert_true(guest_call(m, 0));
    eep_machine_store64(m, PC(64), (uint64_t)JR(RA) << 32);
    assert_false(guest_call(m, 0));
    assert_string_equal(guest_failure(m), "the code ends at 0x00100004, and only zeros follow");
}

static void a_stub_needs_no_code_under_it(void **state)
{
    eep_machine *m = *state;
    guest_write(m, JR(A0), NOP);
    eep_machine_hook(m, DATA, eep_stub_return_zero, NULL);
    assert_true(guest_call(m, DATA));
}

static void endless_recursion_is_named(void **state)
{
    eep_machine *m = *state;
    guest_write(m, ADDIU(SP, SP, -0x4000), JAL(0), SW(ZERO, 0x100, SP));
    assert_false(guest_call(m, 0));
    assert_contains(eep_machine_failure(m)->message, "after the stack overflowed");
}

static void the_first_failure_sticks_until_a_reset(void **state)
{
    eep_machine *m = *state;
    guest_write(m, COUNTING_LOOP);
    eep_machine_checkpoint(m);
    assert_int_equal(eep_machine_symbol(m, "absent"), 0);
    assert_false(eep_machine_fail(m, "another"));
    assert_false(guest_call(m, 1));
    assert_contains(guest_failure(m), "absent");
    assert_int_equal(eep_machine_failure(m)->pc, 0);
    assert_int_equal(eep_machine_instructions(m), 0);
    eep_machine_reset(m);
    assert_true(guest_call(m, 1));
}

static void host_access_beyond_memory_fails(void **state)
{
    eep_machine *m = *state;
    assert_int_equal(eep_machine_load64(m, EEP_RAM_SIZE - 4), 0);
    assert_contains(guest_failure(m), "read 8 bytes at 0x01fffffc");
    eep_machine_reset(m);
    assert_false(eep_machine_fill(m, 16, 1, SIZE_MAX));
    assert_null(eep_machine_view(m, UINT32_MAX, 2));
    eep_machine_reset(m);
    eep_machine_store8(m, EEP_RAM_SIZE - 1, 'a');
    assert_string_equal(eep_machine_text(m, EEP_RAM_SIZE - 2), "");
    assert_null(eep_machine_failure(m));
    assert_string_equal(eep_machine_text(m, EEP_RAM_SIZE - 1), "");
    assert_contains(guest_failure(m), "runs on beyond RAM");
}

static void a_reset_returns_to_the_checkpoint(void **state)
{
    eep_machine *m = *state;
    const uint32_t places[] = {0, DATA, DATA + 0x400, EEP_SCRATCHPAD, 0x20000000 + DATA + 4, 0x11004000};
    guest_write(m, JR(RA), SW(A0, 0, A1));
    for (uint32_t kept = 1; kept < 3; kept++) {
        eep_machine_store32(m, DATA, kept);
        eep_machine_checkpoint(m);
        for (size_t i = 0; i < 2 * EEP_COUNT(places); i++) {
            assert_true(guest_call(m, 77, places[i / 2]));
            assert_int_equal(eep_machine_load32(m, places[i / 2]), 77);
            eep_machine_reset(m);
            assert_int_equal(eep_machine_load32(m, places[i / 2]), places[i / 2] == DATA ? kept : 0);
            assert_int_equal(eep_machine_reg(m, A0), 0);
        }
    }
}

static void the_heap_gives_zeroed_blocks_until_it_is_full(void **state)
{
    eep_machine *m = *state;
    assert_int_equal(eep_machine_alloc(m, 0), 0x01000000);
    eep_machine_store32(m, 0x01000020, 5);
    eep_machine_checkpoint(m);
    for (int round = 0; round < 2; round++) {
        assert_int_equal(eep_machine_alloc(m, 17), 0x01000010);
        assert_int_equal(eep_machine_load32(m, 0x01000020), 0);
        assert_int_equal(eep_machine_alloc(m, 8 << 20), 0x01000030);
        assert_int_equal(eep_machine_alloc(m, round ? UINT32_MAX : 8 << 20), 0);
        assert_contains(guest_failure(m), "the heap is full");
        eep_machine_reset(m);
    }
}

static void changed_code_is_what_runs(void **state)
{
    eep_machine *m = *state;
    guest_write(m, SW(A0, 8, A1), NOP, ADDIU(V0, ZERO, 1), RETURN);
    eep_machine_checkpoint(m);
    assert_true(guest_call(m, 0, DATA) && eep_machine_reg(m, V0) == 1);
    assert_true(guest_call(m, ADDIU(V0, ZERO, 2), 0x20000000 + CODE) && eep_machine_reg(m, V0) == 2);
    assert_true(guest_call(m, 0, DATA) && eep_machine_reg(m, V0) == 2);
    eep_machine_reset(m);
    assert_true(guest_call(m, 0, DATA) && eep_machine_reg(m, V0) == 1);
    eep_machine_store8(m, PC(2), 3);
    assert_true(guest_call(m, 0, DATA) && eep_machine_reg(m, V0) == 3);
}

static void a_callee_may_change_the_code_that_it_returns_to(void **state)
{
    eep_machine *m = *state;
    guest_write(m, MOVE(T0, RA), JAL(6), NOP, ADDIU(V0, ZERO, 1), JR(T0), NOP, SW(A0, 0, RA), RETURN);
    assert_true(guest_call(m, ADDIU(V0, ZERO, 2)));
    assert_int_equal(eep_machine_reg(m, V0), 2);
}

static void more_code_than_can_stay_translated_runs(void **state)
{
    eep_machine *m = *state;
    const uint32_t length = 300000;
    for (uint32_t i = 0; i < length; i++) {
        eep_machine_store32(m, PC(i), ADDIU(V0, V0, 1));
    }
    eep_machine_store32(m, PC(length), JR(RA));
    assert_true(guest_call(m, 0));
    assert_int_equal(eep_machine_reg(m, V0), length);
}

static void hooks_see_every_pass_even_in_a_delay_slot(void **state)
{
    eep_machine *m = *state;
    guest_write(m, COUNTING_LOOP);
    for (unsigned index = 0; index < 4; index++) {
        sighting seen = {0};
        assert_true(guest_call(m, 9));
        uint64_t before = eep_machine_instructions(m);
        eep_machine_hook(m, PC(index), look, &seen);
        assert_true(guest_call(m, 9) && eep_machine_reg(m, V0) == 27);
        assert_int_equal(seen.instructions - before, 4 * 8 + index);
        assert_int_equal(seen.stack[0], PC(index));
        assert_true(eep_machine_unhook(m, PC(index)));
        assert_false(eep_machine_unhook(m, PC(index)));
        assert_true(guest_call(m, 9));
        assert_int_equal(seen.count, 9);
    }
}

static eep_hook_action finish(eep_machine *m, void *data)
{
    (void)m;
    (void)data;
    return EEP_HOOK_FINISH;
}

static void the_newest_hook_goes_first_and_decides(void **state)
{
    eep_machine *m = *state;
    sighting older = {0};
    sighting newer = {0};
    guest_write(m, NESTED_CALLS);
    eep_machine_hook(m, PC(11), look, &older);
    eep_machine_hook(m, PC(11), finish, NULL);
    eep_machine_hook(m, PC(11), look, &newer);
    assert_true(guest_call(m, 0, 0x04000000));
    assert_int_equal(older.count, 0);
    assert_int_equal(newer.depth, 3);
    assert_memory_equal(newer.stack, ((uint32_t[]){PC(11), PC(6), PC(1)}), 12);
}

static void a_stub_stands_for_its_function(void **state)
{
    eep_machine *m = *state;
    sighting after = {0};
    guest_write(m, MOVE(T0, RA), JAL(5), NOP, JR(T0), NOP, BREAK);
    eep_machine_hook(m, PC(5), eep_stub_new, NULL);
    eep_machine_hook(m, PC(3), look, &after);
    assert_true(guest_call(m, 40) && eep_machine_reg(m, V0) == 0x01000000);
    assert_true(guest_call(m, 40) && eep_machine_reg(m, V0) == 0x01000030);
    assert_int_equal(after.depth, 1);
    assert_int_equal(eep_machine_instructions(m), 10);
    eep_machine_hook(m, PC(3), eep_stub_return_zero, NULL);
    assert_false(guest_call(m, 40));
    assert_string_equal(guest_failure(m), "a stub returns to itself");
}

static eep_hook_action unhook_itself(eep_machine *m, void *data)
{
    eep_machine_unhook(m, PC(1));
    return look(m, data);
}

static eep_hook_action call_again(eep_machine *m, void *data)
{
    (void)data;
    guest_call(m, 1);
    return EEP_HOOK_CONTINUE;
}

static void a_hook_may_change_hooks_but_not_use_eep_machine_call(void **state)
{
    eep_machine *m = *state;
    sighting seen = {0};
    guest_write(m, COUNTING_LOOP);
    eep_machine_hook(m, PC(1), unhook_itself, &seen);
    assert_true(guest_call(m, 5) && eep_machine_reg(m, V0) == 15);
    assert_int_equal(seen.count, 1);
    eep_machine_hook(m, PC(1), call_again, NULL);
    assert_false(guest_call(m, 5));
    assert_int_equal(eep_machine_failure(m)->pc, PC(1));
}

static void a_watch_sees_just_the_guest_stores_that_touch_it(void **state)
{
    eep_machine *m = *state;
    sighting seen = {0};
    guest_write(m, NESTED_CALLS);
    assert_true(guest_call(m, 1, DATA + 4));
    eep_machine_watch(m, DATA + 7, 1, watch, &seen);
    assert_true(guest_call(m, 2, DATA) && guest_call(m, 3, DATA + 8));
    eep_machine_store32(m, DATA + 4, 4);
    assert_int_equal(seen.count, 0);
    assert_true(guest_call(m, 5, DATA + 4));
    assert_true(seen.count == 1 && seen.address == DATA + 4 && seen.size == 4 && seen.value == 5);
    assert_int_equal(seen.depth, 3);
    assert_memory_equal(seen.stack, ((uint32_t[]){PC(12), PC(6), PC(1)}), 12);
    assert_true(guest_call(m, 6, 0x20000000 + DATA + 4));
    assert_int_equal(seen.count, 2);
}

static void leniency_carries_on_and_counts(void **state)
{
    eep_machine *m = *state;
    guest_write(m, SW(A0, 0x3FE, A1), LW(V0, 0x3FE, A1), SPECIAL(0x20, V0, V0, V0), RETURN);
    eep_machine_checkpoint(m);
    eep_machine_set_lenient(m, true);
    assert_true(guest_call(m, 0x41020304, DATA));
    assert_int_equal(eep_machine_reg(m, V0), 0xFFFFFFFF82040608);
    assert_int_equal(eep_machine_warnings(m), 3);
    eep_machine_reset(m);
    assert_int_equal(eep_machine_load32(m, DATA + 0x3FE), 0);
    assert_false(guest_call(m, 0, EEP_RAM_SIZE - 0x400));
}

static void coverage_grows_with_what_runs(void **state)
{
    eep_machine *m = *state;
    guest_write(m, BEQL(A0, ZERO, 2), NOP, NOP, BEQ(ZERO, ZERO, 2), NOP, BREAK, RETURN);
    assert_true(guest_call(m, 1));
    eep_machine_cover(m);
    assert_true(guest_call(m, 0));
    const unsigned want[] = {EEP_COVER_RAN | EEP_COVER_TAKEN, 1, 0, 1, 1, 0, 1, 1, 0};
    for (unsigned i = 0; i < EEP_COUNT(want); i++) {
        assert_int_equal(eep_machine_coverage(m, PC(i)), want[i]);
    }
    assert_true(guest_call(m, 1));
    assert_int_equal(eep_machine_coverage(m, PC(0)), EEP_COVER_RAN | EEP_COVER_TAKEN | EEP_COVER_NOT_TAKEN);
    assert_int_equal(eep_machine_coverage(m, PC(2)), EEP_COVER_RAN);
}

static eep_hook_action expect_host_floats(eep_machine *m, void *data)
{
    volatile float tiny = 0x1p-140F;
    volatile float three = 3;
    assert_true(tiny * 2 > tiny);
    assert_true(1 / three == 0x1.555556p-2F);
    assert_int_equal(fetestexcept(FE_OVERFLOW), 0);
    return look(m, data);
}

static void the_host_keeps_its_float_environment(void **state)
{
    eep_machine *m = *state;
    sighting seen = {0};
    feclearexcept(FE_ALL_EXCEPT);
    guest_write(m, COP1(0x02, 1, 12, 12), COP1(0x03, 0, 13, 14), RETURN);
    eep_machine_set_fpu(m, EEP_FPU_MANUAL);
    eep_machine_hook(m, PC(2), expect_host_floats, &seen);
    assert_true(eep_machine_call(m, CODE, &(eep_call){.floats = {{0x7F000000}, {0x3F800000}, {0x40400000}}}));
    assert_int_equal(eep_machine_freg(m, 0).bits, 0x3EAAAAAA);
    expect_host_floats(m, &seen);
    assert_int_equal(seen.count, 2);
}

/* Switches between two threads, and ends the run at the third system call. */
static bool switch_threads(eep_machine *m, void *data)
{
    eep_context *other = data;
    eep_context current;
    eep_machine_get_context(m, &current);
    eep_machine_set_context(m, other);
    *other = current;
    return current.gpr[V0].u64[0] != 3;
}

static void a_kernel_can_switch_threads(void **state)
{
    eep_machine *m = *state;
    eep_context other = {.pc = CODE, .gpr[V0].u64 = {100, 7}};
    guest_write(m, ADDIU(V0, V0, 1), BEQ(ZERO, ZERO, -2), SYSCALL);
    eep_machine_on_syscall(m, switch_threads, &other);
    eep_machine_set_context(m, &(eep_context){.pc = CODE});
    assert_true(eep_machine_run(m, 1000));
    assert_int_equal(other.pc, CODE);
    eep_quad v0;
    eep_machine_get_register(m, V0, &v0);
    assert_true(v0.u64[0] == 102 && v0.u64[1] == 7);
    assert_int_equal(eep_machine_instructions(m), 15);
}

static bool answer(eep_machine *m, eep_unemulated *access, void *data)
{
    (void)m;
    *(eep_unemulated *)data = *access;
    access->value.u32[0] = 0x80000001;
    return true;
}

static void a_kernel_can_answer_for_a_device(void **state)
{
    eep_machine *m = *state;
    eep_unemulated last;
    guest_write(m, LW(V0, 0, A0), JR(RA), SB(V0, 4, A0));
    eep_machine_on_unemulated(m, answer, &last);
    assert_true(guest_call(m, 0x1000E010));
    assert_int_equal(eep_machine_reg(m, V0), 0xFFFFFFFF80000001);
    assert_true(last.kind == EEP_UNEMULATED_STORE && last.pc == PC(2) && last.address == 0x1000E014);
    assert_true(last.size == 1 && last.value.u64[0] == 1);
    assert_false(guest_call(m, 0x04000000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(budgets_and_counts_are_exact),
        BOTH_WAYS(a_skipped_delay_slot_is_not_counted),
        BOTH_WAYS(a_fault_names_its_instruction_and_callers),
        BOTH_WAYS(a_wild_jump_is_blamed_on_the_jump),
        BOTH_WAYS(nops_run_but_empty_memory_does_not),
        BOTH_WAYS(a_stub_needs_no_code_under_it),
        BOTH_WAYS(endless_recursion_is_named),
        BOTH_WAYS(the_first_failure_sticks_until_a_reset),
        BOTH_WAYS(host_access_beyond_memory_fails),
        BOTH_WAYS(a_reset_returns_to_the_checkpoint),
        BOTH_WAYS(the_heap_gives_zeroed_blocks_until_it_is_full),
        BOTH_WAYS(changed_code_is_what_runs),
        BOTH_WAYS(a_callee_may_change_the_code_that_it_returns_to),
        BOTH_WAYS(more_code_than_can_stay_translated_runs),
        BOTH_WAYS(hooks_see_every_pass_even_in_a_delay_slot),
        BOTH_WAYS(the_newest_hook_goes_first_and_decides),
        BOTH_WAYS(a_stub_stands_for_its_function),
        BOTH_WAYS(a_hook_may_change_hooks_but_not_use_eep_machine_call),
        BOTH_WAYS(a_watch_sees_just_the_guest_stores_that_touch_it),
        BOTH_WAYS(leniency_carries_on_and_counts),
        BOTH_WAYS(coverage_grows_with_what_runs),
        BOTH_WAYS(the_host_keeps_its_float_environment),
        BOTH_WAYS(a_kernel_can_switch_threads),
        BOTH_WAYS(a_kernel_can_answer_for_a_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
