/* An edit in words. */
#include "bisect/edits.h"

#include <inttypes.h>

#include "emu/core.h"
#include "emu/instructions/disasm.h"

static const char *const changes[] = {
    [EEP_PLUS_ONE] = "plus 1",
    [EEP_MINUS_ONE] = "minus 1",
    [EEP_ZERO] = "as 0",
    [EEP_ONE] = "as 1",
    [EEP_NEGATED] = "negated",
    [EEP_ABSOLUTE] = "without its sign",
    [EEP_NOT_NEGATIVE] = "raised to 0 if it is below",
    [EEP_DOUBLED] = "doubled",
    [EEP_HALVED] = "halved",
    [EEP_AS_S8] = "cut to a signed byte",
    [EEP_AS_U8] = "cut to an unsigned byte",
    [EEP_AS_S16] = "cut to a signed halfword",
    [EEP_AS_U16] = "cut to an unsigned halfword",
    [EEP_ROUNDED] = "rounded to the nearest whole number",
    [EEP_ROUNDED_DOWN] = "rounded down",
    [EEP_ROUNDED_UP] = "rounded up",
    [EEP_TRUNCATED] = "without its fraction",
};

static void add_register(unsigned slot, eep_buffer *out)
{
    if (slot >= SLOT_FPR) {
        eep_buffer_printf(out, "$f%u", slot - SLOT_FPR);
    } else {
        eep_buffer_printf(out, "$%s", eep_gpr_names[slot]);
    }
}

static void add_instruction(const eep_program *program, uint32_t pc, uint32_t word, eep_buffer *out)
{
    eep_buffer_puts(out, "`");
    eep_disassemble(out, program, pc, word);
    eep_buffer_puts(out, "`");
}

static void add_replacement(const eep_edit *edit, const eep_program *program, eep_buffer *out)
{
    const eep_instruction *row = eep_decode(edit->word);
    bool is_branch = row->traits & BRANCH;
    if (edit->with == 0) {
        eep_buffer_puts(out, "were left out");
    } else if (is_branch && edit->with == eep_forced_branch(edit->word, true)) {
        eep_buffer_puts(out, edit->only_if ? "were taken" : "were always taken");
    } else if (is_branch && edit->with == eep_forced_branch(edit->word, false)) {
        eep_buffer_puts(out, edit->only_if ? "were not taken" : "were never taken");
    } else if ((row->kind == OP_SLT || row->kind == OP_SLTU) && row->operands[2] == SIGNED &&
               (edit->with ^ edit->word) >> 16 == 0) {
        eep_buffer_printf(out, "compared with %" PRId32, field_signed(edit->with));
    } else {
        eep_buffer_puts(out, "were ");
        add_instruction(program, edit->pc, edit->with, out);
    }
}

static void add_draw(uint32_t bound, eep_buffer *out)
{
    if (bound) {
        eep_buffer_printf(out, "a draw(%" PRIu32 ")", bound);
    } else {
        eep_buffer_puts(out, "one more such draw");
    }
}

void eep_edit_predicate(const eep_edit *edit, const eep_program *program, eep_buffer *out)
{
    switch (edit->kind) {
    case EEP_EDIT_WORD:
        add_replacement(edit, program, out);
        break;
    case EEP_EDIT_OPERAND:
    case EEP_EDIT_RESULT:
    case EEP_EDIT_RETURNED:
        eep_buffer_puts(out, edit->kind == EEP_EDIT_OPERAND ? "took " : "gave ");
        add_register(edit->slot, out);
        eep_buffer_printf(out, " %s", changes[edit->with]);
        break;
    case EEP_EDIT_FLOOR:
        eep_buffer_puts(out, "were signed and rounded down");
        break;
    case EEP_EDIT_SKIP:
        eep_buffer_puts(out, "were skipped");
        if (edit->with) {
            eep_buffer_printf(out, ", giving %" PRId32 "%s", (int32_t)edit->with, edit->only_if ? "," : "");
        }
        break;
    case EEP_EDIT_SWAP:
        eep_buffer_puts(out, "had ");
        add_register(edit->slot, out);
        eep_buffer_puts(out, " and ");
        add_register(edit->with, out);
        eep_buffer_puts(out, " swapped");
        break;
    case EEP_EDIT_REWIND:
        eep_buffer_puts(out, "left the RNG as it was before");
        break;
    case EEP_EDIT_BOUND:
        eep_buffer_printf(out, "had the bound %" PRIu32, edit->with);
        break;
    case EEP_EDIT_DRAW_BEFORE:
    case EEP_EDIT_DRAW_AFTER:
        eep_buffer_puts(out, edit->kind == EEP_EDIT_DRAW_BEFORE ? "came after " : "were followed by ");
        add_draw(edit->with, out);
        break;
    case EEP_EDIT_DRAW_LATE:
        eep_buffer_puts(out, "changed places with the next draw");
        break;
    default:
        eep_buffer_printf(out, "used %s floats", eep_fpu_name(edit->with));
    }
    if (edit->only_if) {
        eep_buffer_puts(out, " when ");
        add_register(edit->only_if, out);
        eep_buffer_printf(out, " is %" PRId32, edit->equals);
    }
}

static void add_edit(const eep_edit *edit, const eep_program *program, eep_rng_place rng, eep_buffer *out)
{
    char name[EEP_TRACE_NAME_LIMIT + 1];
    eep_function_name(program, edit->kind >= EEP_EDIT_SKIP ? edit->end : edit->pc, name);
    if (edit->kind == EEP_EDIT_MODEL_OF_ALL) {
        eep_buffer_puts(out, "the whole original");
    } else if (edit->pc == edit->end) {
        eep_buffer_printf(out, "every call of %s", name);
    } else if (edit->kind < EEP_EDIT_SKIP && edit->end != edit->pc + 4) {
        eep_buffer_printf(out, "%s%s", name, edit->kind == EEP_EDIT_MODEL ? "" : " and all that it calls");
    } else {
        if (edit->kind < EEP_EDIT_SKIP) {
            add_instruction(program, edit->pc, edit->word, out);
        } else if (edit->end == rng.function) {
            eep_buffer_puts(out, "the draw");
        } else {
            eep_buffer_printf(out, "the call of %s", name);
        }
        eep_buffer_puts(out, " in ");
        eep_stack_text(program, &edit->pc, 1, out);
    }
    eep_buffer_puts(out, " ");
    eep_edit_predicate(edit, program, out);
}

void eep_edits_phrase(const eep_edit_set *set, const eep_program *program, eep_rng_place rng, eep_buffer *out)
{
    for (size_t i = 0; i < set->count; i++) {
        eep_buffer_puts(out, i ? ", and " : "");
        add_edit(&set->edits[i], program, rng, out);
    }
}
