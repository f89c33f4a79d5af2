/* The run loop, and the stepper: the slow and complete way to run one instruction. */
#include "emu/core.h"

#include "base/memory.h"

#include <inttypes.h>
#include <time.h>

enum {
    /* Probes that have fired stay in place for this many instructions, so that retranslating costs little. */
    PROBE_LIFETIME = 1 << 24,
    /* How many calls a return may skip, as longjmp does, and still be recognised. */
    UNWIND_LIMIT = 64,
};

/* Ops pass control on by tail calls. Where the compiler does not turn those into jumps, this bounds the depth
 * of the host's stack. */
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
enum {
    SLICE = 32768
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
        push_frame(m, branch->return_address, branch->target, NULL);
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

static void go_on(eep_machine *m, const eep_branch *earlier)
{
    finish_branch(m, earlier);
    m->came_from = earlier->flow != FLOW_NONE ? earlier->return_address - 8 : m->pc;
    m->pc = m->next_pc;
    m->now.phase = PHASE_START;
    m->now.touch_count = 0;
}

static bool is_debugged(const eep_machine *m)
{
    return m->debugger && m->instructions >= m->debugged_from;
}

static void step(eep_machine *m, uint32_t offset)
{
    uint32_t pc = m->pc;
    if (m->tracer) {
        m->tracer(m, pc, word_at(m, offset), m->tracer_data);
    }
    if (is_debugged(m) && !m->failed && m->pc == pc) {
        m->debugger(m, m->debugger_data);
    }
    if (m->failed || m->pc != pc) {
        return;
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
    if (m->marks[offset / 4] & MARK_SUBSTITUTED) {
        m->substitute(m, word, m->substitute_data);
    } else {
        instruction->execute(m, word);
    }
    if (m->failed) {
        m->branch = earlier;
        m->now.touch_count = 0;
        return;
    }
    m->instructions++;
    m->now.phase = PHASE_START;

    if (m->now.touch_count) {
        m->now.phase = PHASE_WATCHES;
        m->now.earlier = earlier;
        m->now.newest = m->last_handle;
        m->now.last = m->now.touch = 0;
        return;
    }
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
    go_on(m, &earlier);
}

static void run_translated(eep_machine *m, uint32_t offset, uint64_t budget)
{
    if (m->probes_spent && m->instructions - m->translated_since > PROBE_LIFETIME) {
        eep_drop_ops(m);
    }
    if (m->instructions >= m->next_sample) {
        eep_sample(m);
    }
    uint64_t slice = EEP_MIN(EEP_MIN(budget, SLICE), m->next_sample - m->instructions);
    /* Native code looks at its budget only in loops and at calls. */
    const uint64_t overrun = 2 * MOST_NATIVE_STEPS;
    m->may_go_native = budget > overrun;
    slice = m->may_go_native ? EEP_MIN(slice, budget - overrun) : slice;
    eep_op *block = find_block(m, m->pc);
    if (!block) {
        if (m->engine == EEP_ENGINE_NATIVE) {
            eep_demand_native(m);
        }
        block = eep_translate(m, m->pc);
    }
    if (m->marks[offset / 4] & MARK_HOOKED) {
        block++;
    }
    m->now.phase = PHASE_START;
    if (eep_execute_block(m, block, (int64_t)slice) == LEAVE_TO_STEP) {
        eep_locate_code(m->pc, &offset);
        step(m, offset);
    }
}

/* Runs from pc, whose hooks are done, for at most `left` instructions. */
static void advance(eep_machine *m, uint32_t offset, uint64_t left)
{
    /* Translated code looks at its budget only between blocks, so the last of it is for the stepper. */
    const uint64_t overrun = BLOCK_LIMIT + 2;
    if (m->debugger) {
        left = is_debugged(m) ? 0 : EEP_MIN(left, m->debugged_from - m->instructions);
    }
    if (left <= overrun || m->tracer || m->branch.flow != FLOW_NONE) {
        step(m, offset);
    } else {
        run_translated(m, offset, left - overrun);
    }
}

/* `pause` is the count of instructions at which to pause. */
static eep_stop run(eep_machine *m, uint64_t pause)
{
    const eep_activity *activity = &m->activity;
    while (!m->failed) {
        uint32_t offset;
        if (m->now.phase == PHASE_WATCHES) {
            if (!eep_call_watches(m)) {
                return EEP_STOP_WATCHPOINT;
            }
            if (m->now.phase == PHASE_WATCHES && !m->failed) {
                go_on(m, &m->now.earlier);
            }
        } else if (activity->finished || (activity->level && m->pc == return_to_host(m))) {
            return EEP_STOP_FINISHED;
        } else if (m->instructions >= pause) {
            return EEP_STOP_STEPPED;
        } else if (m->interrupted) {
            m->interrupted = false;
            return EEP_STOP_INTERRUPTED;
        } else if (!eep_locate_code(m->pc, &offset) ||
                   (m->branch.flow == FLOW_NONE && eep_is_vacant(m, offset))) {
            eep_fail_for_lack_of_code(m);
        } else {
            if (m->marks[offset / 4] & MARK_HOOKED) {
                if (!eep_call_hooks(m, offset)) {
                    return EEP_STOP_BREAKPOINT;
                }
                if (m->now.phase != PHASE_HOOKS || m->failed || activity->finished) {
                    continue;
                }
            }
            uint64_t limit = activity->budget ? EEP_MIN(activity->deadline, pause) : pause;
            if (activity->budget && m->instructions >= activity->deadline) {
                eep_hang(m, activity->budget);
            } else if (m->instructions < limit) { /* a call from a hook may have taken the steps */
                advance(m, offset, limit - m->instructions);
            }
        }
    }
    return EEP_STOP_FAILED;
}

static uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

eep_stop eep_machine_resume(eep_machine *m, uint64_t steps, eep_hit *hit)
{
    if (m->activity.running) {
        eep_machine_fail(m, "a hook tried to resume the call that it is in");
        return EEP_STOP_FAILED;
    }
    uint64_t start = now();
    uint64_t spent = m->nanoseconds; /* a call from a hook adds to it too */
    m->activity.active = m->activity.running = true;
    eep_stop stop = run(m, m->instructions + EEP_MIN(steps, UINT64_MAX - m->instructions));
    if (stop == EEP_STOP_FAILED ? m->debugger != NULL : stop == EEP_STOP_FINISHED && is_debugged(m)) {
        m->debugger(m, m->debugger_data);
    }
    m->activity.running = false;
    if (m->activity.level == 0 && (stop == EEP_STOP_FINISHED || stop == EEP_STOP_FAILED)) {
        m->activity = (eep_activity){0};
        m->now.phase = PHASE_START;
    }
    m->nanoseconds = spent + (now() - start);
    if (hit) {
        *hit = m->hit;
    }
    return stop;
}

void eep_machine_interrupt(eep_machine *m)
{
    m->interrupted = true;
}

bool eep_execute_to_end(eep_machine *m)
{
    for (eep_stop stop; (stop = eep_machine_resume(m, UINT64_MAX, NULL)) != EEP_STOP_FINISHED;) {
        if (stop == EEP_STOP_FAILED || stop == EEP_STOP_INTERRUPTED) {
            return eep_machine_fail(m, "interrupted");
        }
    }
    return true;
}

bool eep_machine_run(eep_machine *m, uint64_t budget)
{
    m->activity.budget = budget;
    m->activity.deadline = m->instructions + EEP_MIN(budget, UINT64_MAX - m->instructions);
    m->came_from = m->first_function = m->pc;
    return eep_execute_to_end(m);
}
