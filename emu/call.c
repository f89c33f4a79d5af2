/* Calls: the two conventions, and what a call from a hook has to put back. */
#include "emu/core.h"

#include "base/memory.h"
#include "emu/kernel/kernel.h"
#include "emu/loader/saved_state.h"

enum {
    ARGUMENT_REGISTERS = 8,
    FIRST_FLOAT_ARGUMENT = 12,
    SLOT_BYTES = 8,
    /* Compilers keep nothing below $sp, but hand-written code may. */
    NESTED_STACK_GAP = 256,
};

struct eep_outer_call {
    eep_registers r;
    uint32_t depth, pc, next_pc, came_from;
    eep_branch branch;
    eep_instruction_state now;
    eep_activity activity;
    eep_outer_call *outer;
};

eep_value eep_value_i32(uint32_t value)
{
    return eep_value_i64(extend32(value));
}

eep_value eep_value_i64(uint64_t value)
{
    return (eep_value){.bits.u64 = {value}};
}

eep_value eep_value_f32(eep_f32 value)
{
    return (eep_value){.bits.u64 = {value.bits}, .is_float = true};
}

eep_value eep_value_f64(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return eep_value_i64(bits);
}

/* In EABI, integers and floats each fill their own registers. In n32 an argument's position chooses its
 * register. Both put the rest in slots from $sp up. */
static void pass_arguments(eep_machine *m, const eep_value *arguments, size_t count, uint32_t sp)
{
    bool by_position = m->program && eep_program_abi(m->program) == EEP_ABI_N32;
    uint64_t slots[EEP_ARGUMENT_LIMIT];
    size_t slot_count = 0;
    size_t used[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const eep_value *argument = &arguments[i];
        size_t index = by_position ? i : used[argument->is_float]++;
        if (index >= ARGUMENT_REGISTERS && argument->bits.u64[1]) {
            eep_machine_fail(m, "argument %zu has 128 bits, and no register is left for it", i + 1);
        } else if (index >= ARGUMENT_REGISTERS) {
            slots[slot_count++] = argument->bits.u64[0];
        } else if (argument->is_float) {
            set_fpr(m, FIRST_FLOAT_ARGUMENT + index, argument->bits.u32[0]);
        } else {
            set_quad(m, EEP_REG_A0 + index, argument->bits);
        }
    }
    sp = (sp - slot_count * SLOT_BYTES) & ~15U;
    if (slot_count) {
        eep_machine_write(m, sp, slots, slot_count * SLOT_BYTES);
    }
    set_gpr(m, EEP_REG_SP, extend32(sp));
}

static void suspend(eep_machine *m)
{
    eep_outer_call *saved = eep_alloc(1, sizeof *saved);
    *saved = (eep_outer_call){m->r,      m->depth, m->pc,       m->next_pc, m->came_from,
                              m->branch, m->now,   m->activity, m->outer};
    m->outer = saved;
}

static void put_back(eep_machine *m, const eep_outer_call *saved)
{
    /* Frames that the inner call dropped were not told if their translations went. */
    for (uint32_t depth = m->depth; depth < saved->depth; depth++) {
        m->frames[depth % CALL_CAPACITY].resume = NULL;
    }
    m->r = saved->r;
    m->depth = saved->depth;
    m->pc = saved->pc;
    m->next_pc = saved->next_pc;
    m->came_from = saved->came_from;
    m->branch = saved->branch;
    m->now = saved->now;
}

void eep_machine_limit_budget(eep_machine *m, uint64_t most)
{
    m->most_budget = most;
}

/* The tighter of the new budget and that of an outer call counts. */
static void enter(eep_machine *m, uint64_t budget)
{
    eep_activity outer = m->activity;
    budget = m->most_budget && (!budget || budget > m->most_budget) ? m->most_budget : budget;
    uint64_t deadline = m->instructions + EEP_MIN(budget, UINT64_MAX - m->instructions);
    bool inherits = !budget || (outer.budget && outer.deadline < deadline);
    m->activity = (eep_activity){.active = true,
                                 .level = outer.level + 1,
                                 .budget = inherits ? outer.budget : budget,
                                 .deadline = inherits ? outer.deadline : deadline};
}

/* Returns whether the state is at `address`. While the machine still is where the state was saved, registers
 * that the caller has changed are kept; the rest are no arguments for another function. */
static bool start_from_state(eep_machine *m, uint32_t address)
{
    const eep_saved_state *untouched = eep_program_state_at(m->program, m->pc);
    for (unsigned i = 0; untouched && m->pc != address && i < EEP_REG_VI0; i++) {
        eep_quad value;
        eep_machine_get_register(m, i, &value);
        if (memcmp(&value, &untouched->registers[i], sizeof value) == 0) {
            eep_machine_set_register(m, i, &(eep_quad){0});
        }
    }
    return untouched ? m->pc == address : eep_take_saved_registers(m, address);
}

bool eep_machine_begin(eep_machine *m, uint32_t address, const eep_value *arguments, size_t count,
                       uint64_t budget, unsigned flags)
{
    if (count > EEP_ARGUMENT_LIMIT) {
        eep_machine_fail(m, "a call takes at most %d arguments", EEP_ARGUMENT_LIMIT);
    }
    if (m->activity.level > EEP_NESTING_LIMIT) {
        eep_machine_fail(m, "calls from hooks are nested more than %d deep", EEP_NESTING_LIMIT);
    }
    if (m->failed) {
        return false;
    }
    uint32_t sp = m->layout.stack.end;
    if (m->activity.active) {
        suspend(m);
        sp = m->r.low[EEP_REG_SP] ? (uint32_t)m->r.low[EEP_REG_SP] - NESTED_STACK_GAP : sp;
    } else {
        if (!(flags & EEP_CALL_KEEP_REGISTERS)) {
            eep_clear_registers(m);
        }
        if ((flags & EEP_CALL_FROM_STATE) && start_from_state(m, address)) {
            sp = (uint32_t)m->r.low[EEP_REG_SP];
        }
        m->depth = 0;
        m->first_function = address;
        eep_buffer_clear(&m->output);
        eep_kernel_begin_call(m->kernel);
    }
    enter(m, budget);
    eep_jump(m, address);
    m->came_from = address;
    if (!m->r.low[EEP_REG_GP] && m->program) {
        set_gpr(m, EEP_REG_GP, extend32(eep_program_gp(m->program)));
    }
    set_gpr(m, EEP_REG_RA, return_to_host(m));
    pass_arguments(m, arguments, count, sp);
    return !m->failed || eep_machine_end(m, NULL);
}

bool eep_machine_end(eep_machine *m, eep_returned *result)
{
    if (result) {
        *result = (eep_returned){get_quad(m, EEP_REG_V0), {get_fpr(m, 0)}};
    }
    if (m->activity.running) {
        return eep_machine_fail(m, "a hook tried to end the call that it is in");
    }
    eep_outer_call *saved = m->outer;
    m->activity = saved ? saved->activity : (eep_activity){0};
    m->pc = m->now.phase == PHASE_WATCHES ? m->next_pc : m->pc;
    m->now.phase = PHASE_START;
    m->now.touch_count = 0;
    if (saved) {
        if (!m->failed) {
            put_back(m, saved);
        }
        m->outer = saved->outer;
        free(saved);
    }
    return !m->failed;
}

void eep_abandon_calls(eep_machine *m)
{
    for (eep_outer_call *saved; (saved = m->outer); free(saved)) {
        m->outer = saved->outer;
    }
    m->activity = (eep_activity){0};
}

bool eep_machine_invoke(eep_machine *m, uint32_t address, const eep_value *arguments, size_t count,
                        uint64_t budget, unsigned flags, eep_returned *result)
{
    if (!eep_machine_begin(m, address, arguments, count, budget, flags)) {
        return false;
    }
    eep_execute_to_end(m);
    return eep_machine_end(m, result);
}

bool eep_machine_call(eep_machine *m, uint32_t address, const eep_call *call)
{
    if (m->activity.active) {
        return eep_machine_fail(m, "a hook tried to start a call while one was running");
    }
    if (!eep_machine_begin(m, address, NULL, 0, call->budget, 0)) {
        return false;
    }
    for (unsigned i = 0; i < ARGUMENT_REGISTERS; i++) {
        set_gpr(m, EEP_REG_A0 + i, (uint64_t)call->ints[i]);
        set_fpr(m, FIRST_FLOAT_ARGUMENT + i, call->floats[i].bits);
    }
    eep_execute_to_end(m);
    return eep_machine_end(m, NULL);
}

unsigned eep_machine_call_depth(const eep_machine *m)
{
    return m->activity.level;
}

const char *eep_machine_output(const eep_machine *m, size_t *size)
{
    *size = m->output.size;
    return eep_buffer_text(&m->output);
}
