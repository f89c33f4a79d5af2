/* Differences, inputs and unreached code in the reader's terms. */
#include "equiv/trial.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "emu/instructions/disasm.h"

enum {
    MOST_UNREACHED_LINES = 12,
    LONGEST_TEXT = 60,
};

static const char *const side_names[] = {"original", "candidate"};

static void name_event(const eep_trial *t, unsigned side, uint32_t number, eep_buffer *out)
{
    const eep_inputs *in = t->conditions.inputs;
    const eep_event *event = &t->outcomes[side].events[number];
    if (event->kind == EEP_EVENT_HARDWARE) {
        eep_buffer_printf(out, "write to hardware at 0x%08" PRIx32, event->target);
    } else if (event->kind == EEP_EVENT_SYSTEM_CALL) {
        eep_buffer_printf(out, "system call %" PRId32, (int32_t)event->target);
    } else {
        eep_buffer_puts(out, "call to ");
        if (eep_block_owner(in, event->target)) {
            eep_name_input(in, &in->list[eep_block_owner(in, event->target)], out);
        } else {
            eep_name_memory(in, event->target, out);
        }
    }
}

static bool show_text(const eep_side *s, uint32_t address, eep_buffer *out)
{
    const char *text = (const char *)eep_machine_view(s->machine, address, LONGEST_TEXT);
    size_t length = 0;
    while (text && length < LONGEST_TEXT && (isprint((unsigned char)text[length]) || text[length] == '\n')) {
        length++;
    }
    if (!length || (length < LONGEST_TEXT && text[length])) {
        return false;
    }
    eep_buffer_puts(out, "\"");
    for (size_t i = 0; i < length; i++) {
        eep_buffer_add(out, text[i] == '\n' ? "\\n" : &text[i], text[i] == '\n' ? 2 : 1);
    }
    eep_buffer_puts(out, length < LONGEST_TEXT ? "\"" : "\"...");
    return true;
}

static void show_side_value(const eep_trial *t, unsigned side, uint64_t value, unsigned size, bool is_float,
                            eep_buffer *out)
{
    const eep_side *s = &t->sides[side];
    bool may_be_address = size >= 4 && !is_float && value < EEP_RAM_SIZE - LONGEST_TEXT &&
                          eep_origin_of_constant((uint32_t)value) &&
                          !eep_is_in_pool(s->inputs, (uint32_t)value);
    const eep_part *part =
        may_be_address && side == EEP_CANDIDATE ? eep_candidate_part_at(s->candidate, (uint32_t)value) : NULL;
    bool is_constant = part ? part->kind == EEP_PART_CONSTANT
                            : may_be_address && !eep_candidate_may_vary(s->candidate, (uint32_t)value);
    if (may_be_address && eep_is_in_stack(s, (uint32_t)value)) {
        eep_buffer_puts(out, "an address in its frame");
    } else if (is_constant && show_text(s, (uint32_t)value, out)) {
        return;
    } else if (part) {
        eep_buffer_printf(out, "0x%08" PRIx64 " (&%s+0x%" PRIx64 ")", value, part->name,
                          value - part->address);
    } else {
        eep_show_value(s->inputs, value, size, is_float, out);
    }
}

static void show_values(const eep_trial *t, const eep_behaviour_difference *d, unsigned offset, unsigned size,
                        bool is_float, eep_buffer *out)
{
    for (unsigned side = 0; side < 2; side++) {
        eep_buffer_printf(out, "%s %s ", side ? "," : ":", side_names[side]);
        if ((d->flags[side] & EEP_IS_RUBBISH) && d->is_weak) {
            eep_buffer_puts(out, "not set");
        } else {
            show_side_value(t, side, d->values[side] >> 8 * offset & UINT64_MAX >> (64 - 8 * size), size,
                            is_float, out);
        }
    }
}

/* The size of the stores says how much of the word is one value. */
static void show_memory(const eep_trial *t, const eep_behaviour_difference *d, eep_buffer *out)
{
    unsigned size = 1;
    for (unsigned side = 0; side < 2; side++) {
        const eep_instruction *store =
            d->pcs[side] ? eep_decode(eep_machine_load32(t->sides[side].machine, d->pcs[side])) : NULL;
        size = EEP_MAX(size, store ? EEP_MIN(store->traits >> BYTES_SHIFT, 4) : 1);
    }
    unsigned offset = (unsigned)__builtin_ctz(d->bytes) / size * size;
    eep_name_memory(t->conditions.inputs, d->place + offset, out);
    if (d->kind == EEP_DIFFERENCE_MEMORY_AT_CALL) {
        eep_buffer_puts(out, " at the ");
        name_event(t, EEP_ORIGINAL, d->event, out);
    }
    show_values(t, d, offset, size, size == 4 && ((d->flags[0] | d->flags[1]) & EEP_IS_FLOAT), out);
}

static void show_ending(const eep_outcome *candidate, eep_buffer *out)
{
    if (candidate->ending == EEP_ENDING_FAULT) {
        eep_buffer_printf(out, "only the candidate faults: %s", candidate->cause);
    } else if (candidate->ending == EEP_ENDING_HANG) {
        eep_buffer_printf(out, "only the candidate does not end, after %" PRIu64 " instructions",
                          candidate->steps);
    } else {
        eep_buffer_printf(out, "only the %s returns", side_names[candidate->ending == EEP_ENDING_RETURN]);
    }
}

static void show_calls(const eep_trial *t, uint32_t event, eep_buffer *out)
{
    const eep_outcome *candidate = &t->outcomes[EEP_CANDIDATE];
    if (event == candidate->event_count && candidate->ending > EEP_ENDING_EXIT) {
        show_ending(candidate, out);
        return;
    }
    eep_buffer_printf(out, "call %" PRIu32, event + 1);
    for (unsigned side = 0; side < 2; side++) {
        eep_buffer_printf(out, "%s %s ", side ? "," : ":", side_names[side]);
        if (event < t->outcomes[side].event_count) {
            name_event(t, side, event, out);
        } else {
            eep_buffer_puts(out, "none");
        }
    }
}

static void show_argument(const eep_trial *t, const eep_behaviour_difference *d, eep_buffer *out)
{
    bool is_pointed = d->kind == EEP_DIFFERENCE_POINTED;
    if (t->outcomes[EEP_ORIGINAL].events[d->event].kind == EEP_EVENT_HARDWARE) {
        eep_buffer_puts(out, d->place == 2 ? "size" : d->place ? "upper half" : "value");
    } else if (is_pointed && d->place / 256 == 8) {
        eep_buffer_printf(out, "stack+0x%" PRIx32, d->place % 256);
    } else if (is_pointed) {
        eep_buffer_printf(out, "a%" PRIu32 "->0x%" PRIx32, d->place / 256, d->place % 256);
    } else {
        eep_name_register(eep_argument_register(d->place), out);
    }
    eep_buffer_puts(out, " of the ");
    name_event(t, EEP_ORIGINAL, d->event, out);
    bool is_float = is_pointed ? (d->flags[0] | d->flags[1]) & EEP_IS_FLOAT : d->place >= 8;
    show_values(t, d, 0, is_pointed || is_float ? 4 : 8, is_float, out);
}

void eep_explain_difference(const eep_trial *t, const eep_behaviour_difference *d, eep_buffer *out)
{
    switch (d->kind) {
    case EEP_DIFFERENCE_CALLS:
        show_calls(t, d->event, out);
        break;
    case EEP_DIFFERENCE_ARGUMENT:
    case EEP_DIFFERENCE_POINTED:
        show_argument(t, d, out);
        break;
    case EEP_DIFFERENCE_ENDING:
        show_ending(&t->outcomes[EEP_CANDIDATE], out);
        break;
    case EEP_DIFFERENCE_RESULT:
        eep_buffer_puts(out, d->event ? "upper half of the result in " : "result in ");
        eep_name_register(d->place, out);
        show_values(t, d, 0, d->place >= REG_F0 ? 4 : 8, d->place >= REG_F0, out);
        break;
    case EEP_DIFFERENCE_MEMORY:
    case EEP_DIFFERENCE_MEMORY_AT_CALL:
        show_memory(t, d, out);
        break;
    case EEP_DIFFERENCE_PRESERVED:
        eep_buffer_printf(out, "only the %s preserves ", side_names[d->values[0]]);
        eep_name_register(d->place, out);
        break;
    case EEP_DIFFERENCE_VECTORS:
        eep_buffer_puts(out, "VU0's registers are left with other values");
        break;
    }
    eep_buffer_puts(out, d->needs_overlap ? ", when two pointers lead to the same memory" : "");
    if (d->changer) {
        eep_buffer_puts(out, ", if the ");
        name_event(t, EEP_ORIGINAL, d->changer - 1, out);
        eep_buffer_puts(out, " changes memory");
    }
    eep_buffer_puts(out, t->outcomes[EEP_CANDIDATE].mixed_copies
                             ? "; the candidate compares a pointer with its own copy of a constant"
                             : "");
    uint32_t private_variable = t->outcomes[EEP_CANDIDATE].private_variable;
    if (private_variable) {
        eep_buffer_printf(out, "; the candidate uses %s, for which the original has no name",
                          eep_candidate_part_at(t->sides[0].candidate, private_variable)->name);
    }
}

/* Offsets are what a reader can find in objdiff, whatever address the candidate was given. */
static void show_instruction(const eep_side *s, uint32_t pc, eep_buffer *out)
{
    const eep_part *part = s->which == EEP_CANDIDATE ? eep_candidate_part_at(s->candidate, pc) : NULL;
    const eep_symbol *symbol = part ? NULL : eep_program_symbol_at(s->code.original, pc);
    uint32_t word = eep_machine_load32(s->machine, pc);
    eep_buffer_printf(out, "%s+0x%" PRIx32 "  ",
                      part     ? part->name
                      : symbol ? symbol->readable
                               : "",
                      pc - (part     ? part->address
                            : symbol ? symbol->address
                                     : 0));
    const eep_part *callee =
        part && word >> 27 == 1 ? eep_candidate_part_at(s->candidate, far_target(pc, word)) : NULL;
    eep_disassemble(out, part && (callee || word >> 27 != 1) ? NULL : s->code.original, pc, word);
    if (callee) {
        eep_buffer_printf(out, " <%s>", callee->name);
    }
}

void eep_explain_instructions(const eep_trial *t, const eep_behaviour_difference *d, eep_buffer *out)
{
    for (unsigned side = 0; side < 2 && (d->pcs[0] || d->pcs[1]); side++) {
        eep_buffer_printf(out, "%s: %s", side_names[side], side ? "" : " ");
        if (d->pcs[side]) {
            show_instruction(&t->sides[side], d->pcs[side], out);
        } else {
            eep_buffer_puts(out, "leaves it as it was");
        }
        eep_buffer_puts(out, "\n");
    }
}

void eep_explain_input(const eep_trial *t, eep_buffer *out)
{
    const eep_inputs *in = t->conditions.inputs;
    for (unsigned pass = 0, shown = 0; pass < 2; pass++) {
        for (unsigned i = 1; i <= in->numbers.count; i++) {
            const eep_variable *v = eep_search_variable(in->search, i);
            uint64_t value = eep_search_value(in->search, i);
            eep_input_key key = in->list[i].key;
            bool is_changed = key.kind == EEP_INPUT_MEMORY && key.nth;
            if ((key.kind > EEP_INPUT_STACK) != pass || key.kind == EEP_INPUT_CHANGER ||
                (is_changed && !t->difference.changer) ||
                (t->conditions.from_state && key.kind == EEP_INPUT_MEMORY && eep_is_usual(v, value))) {
                continue;
            }
            eep_buffer_puts(out, shown++ ? "           " : "input:     ");
            eep_name_input(in, &in->list[i], out);
            eep_buffer_puts(out, " = ");
            if (value >> 32 == 0 && eep_block_owner(in, (uint32_t)value) == i) {
                eep_buffer_printf(out, value % 16 ? "a pointer, %u past a multiple of 16" : "a pointer",
                                  (unsigned)(value % 16));
            } else {
                eep_show_value(in, value, v->size, v->type == EEP_VARIABLE_FLOAT && v->size >= 4, out);
            }
            eep_buffer_puts(out, v->size == 1 ? " (a byte)" : v->size == 2 ? " (2 bytes)" : "");
            eep_buffer_puts(out, is_changed                             ? ", after the call\n"
                                 : !eep_is_usual(v, value)              ? "\n"
                                 : eep_program_saved_state(in->program) ? ", as in the state\n"
                                                                        : ", as in the executable\n");
        }
    }
}

void eep_explain_unreached(const eep_side *s, const uint8_t *reached, eep_buffer *out)
{
    static const char *const directions[] = {"", "never taken", "always taken", "never reached"};
    unsigned lines = 0;
    for (uint32_t i = 0; i < s->function->size / 4; i++) {
        unsigned missed = s->function->marks[i] & EEP_WANTS & ~reached[i];
        if (missed && ++lines <= MOST_UNREACHED_LINES) {
            eep_buffer_printf(out, "%s: %s", side_names[s->which], s->which ? "" : " ");
            show_instruction(s, s->function->address + 4 * i, out);
            eep_buffer_printf(out, "  (%s)\n", directions[EEP_MIN(missed, 3)]);
        }
    }
    if (lines > MOST_UNREACHED_LINES) {
        eep_buffer_printf(out, "%s: %sand %u more\n", side_names[s->which], s->which ? "" : " ",
                          lines - MOST_UNREACHED_LINES);
    }
}
