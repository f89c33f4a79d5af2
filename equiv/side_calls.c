/* Calls, system calls and hardware: each is run, or is logged as an event and given a made-up answer. */
#include "equiv/side.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "emu/system.h"

enum {
    ARITHMETIC_BUDGET = 100000,
    STEPS_FOR_ARITHMETIC = 12,
    STEPS_FOR_AN_EVENT = 10,
    /* The candidate may make more calls than the original before that counts as a hang. */
    ORIGINAL_EVENTS = EEP_MOST_EVENTS / 2,
};

static eep_event *add_event(eep_side *s, eep_event_kind kind, uint32_t target, uint32_t pc)
{
    eep_outcome *o = s->outcome;
    if (o->event_count == (s->which == EEP_ORIGINAL ? ORIGINAL_EVENTS : EEP_MOST_EVENTS)) {
        eep_side_end(s, s->which == EEP_ORIGINAL ? EEP_ENDING_HANG : EEP_ENDING_EXIT);
        return NULL;
    }
    eep_side_log_stores(s);
    o->steps += STEPS_FOR_AN_EVENT;
    eep_event *event = &o->events[o->event_count++];
    *event = (eep_event){.kind = kind,
                         .target = target,
                         .pc = pc,
                         .from_unoptimized = eep_running(s)->is_unoptimized,
                         .store_count = (uint32_t)o->store_count};
    return event;
}

/* One call of a run may change all memory, which shows a value that one side keeps across it. */
static void maybe_change_memory(eep_side *s)
{
    unsigned variable = eep_register_input(s->inputs, (eep_input_key){.kind = EEP_INPUT_CHANGER});
    if (variable && eep_search_value(s->inputs->search, variable) == s->outcome->event_count &&
        !s->conditions->calls_change_nothing) {
        s->outcome->changer = (uint32_t)s->outcome->event_count;
    }
}

/* Logs the arguments, and leaves answers and rubbish in the registers. */
static void answer(eep_side *s, eep_event *event, eep_register_set spoils)
{
    eep_input_key key = {.kind = EEP_INPUT_OUTPUT, .address = event->target};
    for (const eep_event *earlier = s->outcome->events; earlier < event; earlier++) {
        key.nth += earlier->target == event->target;
    }
    /* Downward, since all before an intended argument are arguments too. */
    bool is_intended = false;
    for (unsigned i = EEP_ARGUMENT_COUNT; i-- > 0;) {
        unsigned r = eep_argument_register(i);
        eep_seen_register seen = event->arguments[i] = eep_side_see(s, r);
        is_intended = (is_intended && i != 7) || (seen.flags & EEP_IS_INTENDED);
        bool is_passed =
            event->callee ? (event->callee->reads | (is_intended ? event->callee->may_read : 0)) & REG_BIT(r)
                          : is_intended;
        if (i < 8 && !(seen.flags & EEP_IS_PENDING) && eep_is_in_stack(s, (uint32_t)seen.value)) {
            event->captures[i] = eep_side_capture(s, (uint32_t)seen.value, 4);
            key.detail = (uint16_t)(256 * i);
            if (is_passed) {
                s->escapes[s->escape_count++ % EEP_COUNT(s->escapes)] =
                    (eep_escape){(uint32_t)seen.value, key};
            }
        }
        if (i % 8 == 7 && is_passed) {
            event->captures[8] = eep_side_capture(s, (uint32_t)eep_machine_reg(s->machine, REG_SP), 8);
        }
    }
    key.kind = EEP_INPUT_ANSWER;
    for (EACH_REGISTER(r, spoils)) {
        key.detail = (uint16_t)r;
        s->registers[r] =
            (eep_register_state){.shadow.flags = EEP_IS_PENDING | EEP_IS_ANSWER,
                                 .pc = event->pc,
                                 .pending = RESULTS & REG_BIT(r) ? key : (eep_input_key){.bits = 0}};
        if (s->debugger && (RESULTS & REG_BIT(r))) {
            eep_side_read(s, r);
        }
    }
}

void eep_side_return(eep_side *s)
{
    const eep_activation *left = &s->activations[s->depth--];
    for (EACH_REGISTER(r, left->kept)) {
        eep_side_set_register(s, r, left->values[r]);
        s->registers[r] = left->states[r];
    }
    for (EACH_REGISTER(r, left->routine->spoils & ~left->kept)) {
        s->registers[r].shadow.flags = (s->registers[r].shadow.flags & ~EEP_IS_INTENDED) | EEP_IS_ANSWER;
    }
}

static void skip_callee(eep_side *s, bool is_jump)
{
    eep_side_jump(s, (uint32_t)eep_machine_reg(s->machine, REG_RA));
    s->has_jumped = true;
    if (is_jump && s->depth) {
        eep_side_return(s);
    }
}

static bool is_nan(uint64_t bits)
{
    return bits << 1 > UINT64_C(0xFFE) << 52;
}

/* Software doubles are most of what maths code runs, so they run at full speed, without the tracer. */
static void compute(eep_side *s, const eep_routine *callee, eep_routine_class class, eep_register_set spoils)
{
    unsigned operands[2] = {0, 0};
    unsigned count = 0;
    for (EACH_REGISTER(r, callee->reads & (REG_BIT(REG_A0) | REG_BIT(REG_A0 + 1) | REG_BIT(REG_F12)))) {
        eep_side_read(s, r);
        const eep_shadow *shadow = &s->registers[r].shadow;
        if ((shadow->flags & EEP_IS_EXACT) && class >= EEP_ROUTINE_DOUBLES) {
            eep_learn_wide(s->inputs, shadow->sources[0].variable);
            eep_learn_type(s->inputs, shadow->sources[0].variable, EEP_VARIABLE_FLOAT);
        }
        operands[count++ % 2] = r;
    }
    eep_shadow result =
        eep_shadow_of_both(&s->registers[operands[0]].shadow, &s->registers[operands[1]].shadow);
    if (class == EEP_ROUTINE_COMPARISON) {
        eep_comparison comparison = {
            .kind = EEP_COMPARE_DOUBLES,
            .operands = {eep_side_register(s, operands[0]), eep_side_register(s, operands[1])}};
        eep_side_report(s, &comparison, operands);
        result = (eep_shadow){.flags = result.flags};
    }
    eep_returned returned = {0};
    eep_machine_trace(s->machine, NULL, NULL);
    eep_machine_invoke(s->machine, callee->address, NULL, 0, ARITHMETIC_BUDGET, 0, &returned);
    eep_machine_trace(s->machine, eep_side_trace, s);
    s->outcome->steps += STEPS_FOR_ARITHMETIC;
    s->outcome->made_nan |= class == EEP_ROUTINE_DOUBLES && is_nan(returned.v0.u64[0]);
    for (EACH_REGISTER(r, spoils)) {
        s->registers[r] = (eep_register_state){.shadow.flags = EEP_IS_PENDING};
    }
    result.flags |= EEP_IS_ANSWER;
    s->registers[REG_V0] = (eep_register_state){.shadow = result, .pc = s->pc};
    eep_side_set_register(s, REG_V0, returned.v0.u64[0]);
    if (callee->spoils & REG_BIT(REG_F0)) {
        s->registers[REG_F0] = s->registers[REG_V0];
        eep_side_set_register(s, REG_F0, returned.f0.bits);
    }
}

static void enter(eep_side *s, const eep_routine *callee, eep_register_set spoils, bool is_jump)
{
    if (!is_jump && s->depth + 1 == EEP_MOST_DEPTH) {
        eep_side_end(s, s->which == EEP_ORIGINAL ? EEP_ENDING_HANG : EEP_ENDING_VOID);
        return;
    }
    s->depth += !is_jump;
    eep_activation *a = &s->activations[s->depth];
    a->routine = callee;
    if (!is_jump) {
        a->return_address = (uint32_t)eep_machine_reg(s->machine, REG_RA);
        a->kept = callee->spoils & ~spoils;
        for (EACH_REGISTER(r, a->kept)) {
            a->values[r] = eep_side_register(s, r);
            a->states[r] = s->registers[r];
        }
    }
}

static bool is_to_run(const eep_side *s, const eep_routine *original)
{
    for (size_t i = 0; i < s->conditions->real_count; i++) {
        if (s->conditions->real[i] == original->address) {
            return true;
        }
    }
    /* A function that calls itself may have had itself inlined, with which no made-up answer would agree. */
    return s->conditions->from_state || original->class == EEP_ROUTINE_SMALL ||
           original->address == s->function->original;
}

/* GCC keeps values in any register that it knows its own copy of the callee to leave alone. */
static eep_register_set spoils_expected(eep_side *s, const eep_routine *callee)
{
    const eep_part *part = callee && s->which == EEP_CANDIDATE && !s->is_linked
                               ? eep_candidate_part_for(s->candidate, callee->original)
                               : NULL;
    const eep_routine *own = part ? eep_routine_at(&s->code, part->address) : NULL;
    return own ? own->spoils : callee ? callee->spoils : eep_caller_saved(eep_program_abi(s->code.original));
}

void eep_side_call(eep_side *s, uint32_t from, uint32_t address, bool is_jump)
{
    bool is_made_up = eep_is_in_pool(s->inputs, address);
    const eep_routine *callee = is_made_up ? NULL : eep_routine_at(&s->code, address);
    const eep_routine *original =
        callee && callee->original ? eep_routine_at(&s->original->code, callee->original) : NULL;
    eep_register_set spoils = spoils_expected(s, callee);
    eep_routine_class class = original ? original->class : callee ? callee->class : EEP_ROUTINE_ORDINARY;
    uint32_t offset = from - eep_running(s)->address;
    bool comes_back =
        is_jump || offset >= eep_running(s)->size || (eep_running(s)->marks[offset / 4] & EEP_CALLS_AGAIN);
    s->pc = from;
    if (!callee && !is_made_up) {
        eep_side_fault(s, "calls 0x%08" PRIx32 ", where there is no function", address);
    } else if (class >= EEP_ROUTINE_ARITHMETIC) {
        compute(s, callee, class, spoils);
        skip_callee(s, is_jump);
    } else if (callee && (!original || is_to_run(s, original))) {
        /* A function that calls itself reaches the original's, to which its name is bound. */
        callee = callee->original == s->function->original ? s->function : callee;
        enter(s, callee, spoils, is_jump);
        if (callee->address != address && !s->has_ended) {
            eep_side_jump(s, callee->address);
            s->has_jumped = true;
        }
    } else {
        eep_event *event = add_event(s, EEP_EVENT_CALL, original ? original->address : address, from);
        if (event) {
            event->callee = original;
            event->is_indirect = s->branch.is_by_register;
            answer(s, event, spoils);
            maybe_change_memory(s);
        }
        if (!comes_back || (original && !original->returns)) {
            eep_side_end(s, EEP_ENDING_EXIT);
        } else if (event) {
            skip_callee(s, is_jump);
        }
    }
}

/* A negative number is the same call, from an interrupt. */
void eep_side_system_call(eep_side *s)
{
    eep_side_read(s, REG_V1);
    eep_event *event =
        add_event(s, EEP_EVENT_SYSTEM_CALL, (uint32_t)eep_machine_reg(s->machine, REG_V1), s->pc);
    if (event) {
        answer(s, event, eep_caller_saved(eep_program_abi(s->code.original)));
        eep_side_jump(s, s->pc + 4);
    }
}

static bool meet_hardware(eep_machine *m, eep_unemulated *access, void *data)
{
    eep_side *s = data;
    eep_outcome *o = s->outcome;
    if (access->kind == EEP_UNEMULATED_LOAD || access->kind == EEP_UNEMULATED_COP0_READ) {
        /* A loop that polls gets another value each time. */
        eep_input_key key = {.kind = EEP_INPUT_DEVICE, .address = access->address};
        for (unsigned i = 0; i < EEP_MIN(s->device_reads, EEP_COUNT(s->devices)); i++) {
            key.nth += s->devices[i] == access->address;
        }
        s->devices[s->device_reads++ % EEP_COUNT(s->devices)] = access->address;
        unsigned variable = eep_register_input(s->inputs, key);
        if (variable && access->size >= 8) {
            eep_learn_wide(s->inputs, variable);
        }
        access->value.u64[0] = variable ? eep_search_value(s->inputs->search, variable) : 0;
    } else if (o->event_count >= (s->which == EEP_ORIGINAL ? ORIGINAL_EVENTS : EEP_MOST_EVENTS)) {
        s->budget = 0; /* the run cannot be ended in the middle of an instruction */
    } else {
        eep_event *event = add_event(s, EEP_EVENT_HARDWARE, access->address, s->pc);
        bool is_instruction = access->kind == EEP_UNEMULATED_INSTRUCTION;
        event->arguments[0].value = is_instruction ? eep_machine_load32(m, s->pc) : access->value.u64[0];
        event->arguments[1].value = access->value.u64[1];
        event->arguments[2].value = access->size;
    }
    return true;
}

void eep_side_catch_hardware(eep_side *s)
{
    eep_machine_on_unemulated(s->machine, meet_hardware, s);
}
