/* Why a machine stopped, and where. */
#include "emu/core.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "emu/instructions/disasm.h"
#include "emu/loader/program_private.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    FRAMES_SHOWN = 12
};

size_t eep_machine_stack(const eep_machine *m, uint32_t *pcs, size_t capacity)
{
    bool failed_in_guest = m->failed && (m->failure.pc != 0 || m->depth > 0);
    if (!m->activity.active && !failed_in_guest) {
        return 0;
    }
    size_t count = EEP_MIN(capacity, EEP_MIN((size_t)m->depth, CALL_CAPACITY) + 1);
    for (uint32_t i = 0; i < count; i++) {
        pcs[i] = i == 0 ? m->pc : m->frames[(m->depth - i) % CALL_CAPACITY].return_address - 8;
    }
    return count;
}

static const eep_symbol *symbol_at(const eep_machine *m, uint32_t address)
{
    return m->program ? eep_program_symbol_at(m->program, address) : NULL;
}

static void describe_address(eep_buffer *out, const eep_machine *m, uint32_t address)
{
    const eep_symbol *symbol = symbol_at(m, address);
    eep_buffer_printf(out, "0x%08" PRIx32, address);
    if (symbol) {
        eep_buffer_printf(out, " in %s+0x%" PRIx32, symbol->readable, address - symbol->address);
    }
}

static void describe_place(eep_buffer *out, const eep_machine *m)
{
    uint32_t pcs[FRAMES_SHOWN];
    size_t count = eep_machine_stack(m, pcs, FRAMES_SHOWN);
    uint32_t offset;

    uint32_t sp = (uint32_t)m->r.low[EEP_REG_SP];
    if (eep_stack_is_spent(m) ||
        (m->activity.level && m->depth >= FRAMES_SHOWN && (int32_t)sp < (int32_t)m->layout.stack.start)) {
        eep_buffer_printf(out, "\n  after the stack overflowed: $sp is 0x%08" PRIx32, sp);
    }
    eep_buffer_puts(out, "\n  at pc ");
    describe_address(out, m, m->pc);
    if (eep_locate_code(m->pc, &offset)) {
        eep_buffer_puts(out, ": ");
        eep_disassemble(out, m->program, m->pc, word_at(m, offset));
    }
    for (size_t i = 1; i < count; i++) {
        eep_buffer_puts(out, "\n  called from ");
        describe_address(out, m, pcs[i]);
    }
    if (m->depth >= FRAMES_SHOWN) {
        eep_buffer_printf(out, "\n  and %" PRIu32 " more calls", m->depth - FRAMES_SHOWN + 1);
    }
}

bool eep_machine_fail(eep_machine *m, const char *format, ...)
{
    if (m->failed) {
        return false;
    }
    eep_failure *failure = &m->failure;
    *failure = (eep_failure){0};
    m->failed = true;

    va_list args;
    va_start(args, format);
    vsnprintf(failure->message, sizeof failure->message, format, args);
    va_end(args);
    snprintf(failure->cause, sizeof failure->cause, "%.*s", (int)strcspn(failure->message, "\n"),
             failure->message);
    if (!m->activity.active) {
        m->depth = 0;
        return false;
    }

    const eep_symbol *function = symbol_at(m, m->pc);
    failure->pc = m->pc;
    snprintf(failure->function, sizeof failure->function, "%s", function ? function->readable : "");

    eep_buffer message = {0};
    eep_buffer_puts(&message, failure->message);
    describe_place(&message, m);
    snprintf(failure->message, sizeof failure->message, "%s", eep_buffer_text(&message));
    eep_buffer_free(&message);
    return false;
}

void eep_hang(eep_machine *m, uint64_t budget)
{
    eep_machine_fail(m, "the budget of %" PRIu64 " instructions is spent", budget);
    m->failure.hang = true;
}

/* Whether there is an instruction just before, or a branch that had an empty delay slot. */
static bool follows_code(const eep_machine *m, uint32_t offset)
{
    return offset >= 8 && (word_at(m, offset - 8) || word_at(m, offset - 4) || eep_is_loaded(m, offset - 4));
}

static const char *lack_of_code(const eep_machine *m, uint32_t target)
{
    uint32_t offset;
    if (!eep_locate_code(target, &offset)) {
        return target % 4 ? "which is misaligned" : "beyond RAM";
    }
    if (target == 0) {
        return "a null pointer";
    }
    bool lacks_overlay = m->program && m->program->slot_count > 0 && !eep_program_overlay(m->program);
    return lacks_overlay ? "where there is no code; if it is in an overlay, load that"
                         : "where there is no code";
}

void eep_fail_for_lack_of_code(eep_machine *m)
{
    uint32_t target = m->pc;
    uint32_t offset;
    if (eep_locate_code(target, &offset) && follows_code(m, offset)) {
        eep_machine_fail(m, "the code ends at 0x%08" PRIx32 ", and only zeros follow", target);
        return;
    }
    /* The jump is at fault, and if it was a call, that never began. */
    m->pc = m->came_from;
    if (m->depth > 0 && m->frames[(m->depth - 1) % CALL_CAPACITY].return_address == m->pc + 8) {
        m->depth--;
    }
    eep_machine_fail(m, "jump to 0x%08" PRIx32 ", %s", target, lack_of_code(m, target));
}

const eep_failure *eep_machine_failure(const eep_machine *m)
{
    return m->failed ? &m->failure : NULL;
}

void eep_machine_clear_failure(eep_machine *m)
{
    m->failed = false;
}
