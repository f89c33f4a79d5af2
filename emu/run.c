/* The run loop, and the stepper: the slow and complete way to run one instruction. */
#include "emu/core.h"

#include "base/memory.h"

#include <inttypes.h>
#include <time.h>

enum {
    /* Where the outermost function of a call returns to: no memory, and no likely value for a wild pointer.
     */
    RETURN_TO_HOST = 0x0FEEDBAC,
    /* Probes that have fired stay in place for this many instructions, so that retranslating costs little. */
    PROBE_LIFETIME = 1 << 24,
    /* How many calls a return may skip, as longjmp does, and still be recognised. */
    UNWIND_LIMIT = 64,
};

/* Ops pass control on by tail calls. Where the compiler does not turn those into jumps, this bounds the depth
 * of the host's stack. */
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
enum {
    SLICE = 8192
};
#else
enum {
    SLICE = 512
};
#endif

const eep_instruction *eep_decode_cached(eep_machine *m, uint32_t word)
{
    /* No word matches two rows, so any row that matches is the right one. */
    const eep_instruction **row = &m->decoded[word * 0x9E3779B1U >> (32 - DECODE_CACHE_BITS)];
    if (!*row || (word & (*row)->mask) != (*row)->match) {
        *row = eep_decode(word);
    }
    return *row;
}

void eep_pop_frames(eep_machine *m, uint32_t return_address)
{
    for (uint32_t skipped = 1; skipped <= EEP_MIN(m->depth, UNWIND_LIMIT); skipped++) {
        if (m->frames[(m->depth - skipped) % CALL_CAPACITY].return_address == return_address) {
            m->depth -= skipped;
            return;
        }
    }
}

/* The call stack changes only now, so that a delay slot belongs to the function that it is in. */
static void finish_branch(eep_machine *m, const eep_branch *branch)
{
    if (branch->flow == FLOW_CALL) {
        push_frame(m, branch->return_address, NULL);
    } else if (branch->flow == FLOW_RETURN) {
        eep_pop_frames(m, branch->target);
    }
}

/* Unlike other branches in a delay slot, a taken bc1t has a slot of its own, so that the last of a run of
 * them wins (ps2autotests, ee_fpu/branchdelay). That bc1f does the same is assumed. */
static bool keeps_its_slot(const eep_machine *m, const eep_instruction *instruction, uint32_t word)
{
    const uint32_t cop1 = 0x11;
    return m->branch.flow == FLOW_JUMP && word >> 26 == cop1 && !(instruction->traits & LIKELY);
}

/* ldc1, sdc1, arithmetic in format D, and cvt.d from any format. */
static bool is_double_precision(uint32_t word)
{
    return (word & 0xDC000000) == 0xD4000000 || word >> 21 == 0x231 || (word & 0xFE00003F) == 0x46000021;
}

static void step(eep_machine *m, uint32_t offset)
{
    if (m->tracer) {
        m->tracer(m, m->pc, word_at(m, offset), m->tracer_data);
        if (m->failed) {
            return;
        }
    }
    uint32_t word = word_at(m, offset);
    const eep_instruction *instruction = eep_decode_cached(m, word);
    if (!instruction) {
        eep_machine_fail(m, "unknown instruction 0x%08" PRIx32 "%s", word,
                         is_double_precision(word) ? ": the EE has no double-precision floats" : "");
        return;
    }
    if (m->covering) {
        m->marks[offset / 4] |= EEP_COVER_RAN;
    }

    eep_branch earlier = m->branch;
    bool in_slot = earlier.flow != FLOW_NONE;
    m->branch.flow = FLOW_NONE;
    m->next_pc = in_slot ? earlier.target : m->pc + 4;
    instruction->execute(m, word);
    if (m->failed) {
        return;
    }
    m->instructions++;

    if (in_slot && keeps_its_slot(m, instruction, word)) {
        m->pc += 4;
        return;
    }
    if (in_slot && (instruction->traits & BRANCH)) {
        /* A taken branch in a delay slot wins, and has no slot of its own (ps2autotests, ee/branchdelay).
         * That an untaken one does nothing is assumed. */
        if (m->branch.flow != FLOW_NONE && m->branch.flow != FLOW_ONWARD) {
            earlier = m->branch;
        }
        m->branch.flow = FLOW_NONE;
        m->next_pc = earlier.target;
    }
    finish_branch(m, &earlier);
    m->came_from = in_slot ? earlier.return_address - 8 : m->pc;
    m->pc = m->next_pc;
}

/* Returns whether the instruction at pc is still to run. */
static bool obey_hooks(eep_machine *m, uint32_t offset)
{
    eep_hook_action action = eep_run_hooks(m, offset);
    uint32_t return_address = (uint32_t)m->r.low[EEP_REG_RA];
    if (m->failed || action == EEP_HOOK_FINISH) {
        m->stopping = true;
        return false;
    }
    if (action != EEP_HOOK_RETURN) {
        return true;
    }
    if (return_address == m->pc) {
        /* No instruction would ever run again, so no budget would end this. */
        return eep_machine_fail(m, "a stub returns to itself");
    }
    m->branch.flow = FLOW_NONE;
    eep_pop_frames(m, return_address);
    m->came_from = m->pc;
    m->pc = return_address;
    return false;
}

static void run_translated(eep_machine *m, uint32_t offset, uint64_t fuel)
{
    if (m->probes_spent && m->instructions - m->translated_since > PROBE_LIFETIME) {
        eep_drop_translations(m);
    }
    eep_op *block = find_block(m, m->pc);
    if (!block) {
        block = eep_translate(m, m->pc);
    }
    if (m->marks[offset / 4] & MARK_HOOKED) {
        block++;
    }
    if (eep_run_block(m, block, (int64_t)EEP_MIN(fuel, SLICE)) == LEAVE_TO_STEP) {
        eep_locate_code(m->pc, &offset);
        step(m, offset);
    }
}

static void run(eep_machine *m, uint64_t budget)
{
    /* Translated code looks at its fuel only between blocks, so the last of a budget is for the stepper. */
    const uint64_t overrun = BLOCK_LIMIT + 2;
    const uint64_t start = m->instructions;
    while (!m->stopping) {
        uint32_t offset;
        bool in_slot = m->branch.flow != FLOW_NONE;
        if (m->calling && m->pc == RETURN_TO_HOST) {
            return;
        }
        if (!eep_locate_code(m->pc, &offset) || (!in_slot && eep_is_vacant(m, offset))) {
            eep_fail_for_lack_of_code(m);
            return;
        }
        if ((m->marks[offset / 4] & MARK_HOOKED) && !obey_hooks(m, offset)) {
            continue;
        }
        uint64_t left = budget ? budget - (m->instructions - start) : UINT64_MAX;
        if (left == 0) {
            eep_hang(m, budget);
        } else if (left <= overrun || m->tracer || in_slot) {
            step(m, offset);
        } else {
            run_translated(m, offset, left - overrun);
        }
    }
}

static uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static bool may_start(eep_machine *m)
{
    return m->running ? eep_machine_fail(m, "a hook tried to start a call while one was running")
                      : !m->failed;
}

bool eep_machine_run(eep_machine *m, uint64_t budget)
{
    if (!may_start(m)) {
        return false;
    }
    uint64_t start = now();
    m->running = true;
    m->stopping = false;
    m->came_from = m->pc;
    run(m, budget);
    m->running = false;
    m->nanoseconds += now() - start;
    return !m->failed;
}

bool eep_machine_call(eep_machine *m, uint32_t address, const eep_call *call)
{
    if (!may_start(m)) {
        return false;
    }
    eep_clear_registers(m);
    for (unsigned i = 0; i < EEP_COUNT(call->ints); i++) {
        set_gpr(m, EEP_REG_A0 + i, (uint64_t)call->ints[i]);
    }
    for (unsigned i = 0; i < EEP_COUNT(call->floats); i++) {
        set_fpr(m, 12 + i, call->floats[i].bits);
    }
    set_gpr(m, EEP_REG_GP, m->program ? extend32(eep_program_gp(m->program)) : 0);
    set_gpr(m, EEP_REG_SP, STACK_TOP);
    set_gpr(m, EEP_REG_RA, RETURN_TO_HOST);
    m->pc = address;
    m->calling = true;
    bool ok = eep_machine_run(m, call->budget);
    m->calling = false;
    return ok;
}
