/* A run of one side from its start to its end, and the tracer. */
#include "equiv/side.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <eeparity/debug.h>

#include "explore/observe.h"

enum {
    STEPS_FOR_A_RUN = 20 /* what starting and ending cost */
};

uint64_t eep_side_rubbish(const eep_side *s, uint32_t place)
{
    uint32_t bits = (place + 1) * 0x9E3779B1U;
    bits ^= bits >> 15;
    return (uint64_t)(int64_t)(int32_t)(s->conditions->other_rubbish ? ~bits : bits);
}

uint64_t eep_side_register(const eep_side *s, unsigned index)
{
    return index < REG_F0 ? eep_machine_reg(s->machine, index)
                          : eep_machine_freg(s->machine, index - REG_F0).bits;
}

void eep_side_set_register(eep_side *s, unsigned index, uint64_t value)
{
    if (index < REG_F0) {
        eep_machine_set_reg(s->machine, index, value);
    } else if (index < REG_PRODUCT) {
        eep_machine_set_freg(s->machine, index - REG_F0, (eep_f32){(uint32_t)value});
    }
}

void eep_side_jump(eep_side *s, uint32_t pc)
{
    eep_machine_set_register(s->machine, EEP_REG_PC, &(eep_quad){.u32 = {pc}});
}

void eep_side_end(eep_side *s, eep_ending ending)
{
    if (!s->has_ended) {
        s->has_ended = true;
        s->outcome->ending = ending;
        eep_side_jump(s, s->host_return);
    }
}

/* Failing the machine would cost a message with a call stack, and most inputs end here. */
void eep_side_fault(eep_side *s, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!s->has_ended && (s->which == EEP_CANDIDATE || s->debugger)) {
        vsnprintf(s->outcome->cause, sizeof s->outcome->cause, format, args);
    }
    va_end(args);
    if (!s->has_ended && s->debugger) {
        eep_debugger_show_fault(s->debugger, s->outcome->cause);
    }
    eep_side_end(s, EEP_ENDING_FAULT);
}

static uint64_t mapped(const eep_side *s, uint64_t value)
{
    bool to_candidate = s->which == EEP_CANDIDATE;
    if (s->conditions->mapping != (to_candidate ? EEP_VALUES_OF_ORIGINAL : EEP_VALUES_OF_CANDIDATE) ||
        value >> 32) {
        return value;
    }
    const eep_part *part =
        (to_candidate ? eep_candidate_part_for : eep_candidate_part_at)(s->candidate, (uint32_t)value);
    return !part || !part->original ? value
           : to_candidate           ? value - part->original + part->address
                                    : value - part->address + part->original;
}

uint64_t eep_side_input(eep_side *s, unsigned variable, eep_shadow *shadow)
{
    if (!variable) {
        eep_side_end(s, EEP_ENDING_VOID);
        *shadow = (eep_shadow){0};
        return 0;
    }
    uint64_t value = eep_search_value(s->inputs->search, variable);
    const eep_variable *v = eep_search_variable(s->inputs->search, variable);
    *shadow = (eep_shadow){.sources = {{(uint16_t)variable, 0, true}},
                           .origin = v->type == EEP_VARIABLE_POINTER ? EEP_ORIGIN_POOL : EEP_ORIGIN_NONE,
                           .flags = EEP_IS_EXACT | (v->fills_cell ? EEP_IS_FRESH : 0)};
    if (v->fills_cell && v->size == 4 && eep_is_usual(v, value)) {
        shadow->origin = eep_origin_of_constant(eep_unmirrored((uint32_t)value));
    }
    value = v->size == 4 ? mapped(s, value) : value;
    return v->fills_cell && v->size == 4 ? (uint64_t)(int64_t)(int32_t)value : value;
}

void eep_side_read(eep_side *s, unsigned index)
{
    eep_register_state *r = &s->registers[index];
    if (!(r->shadow.flags & EEP_IS_PENDING)) {
        return;
    }
    if (r->pending.bits) {
        uint16_t is_answer = r->shadow.flags & EEP_IS_ANSWER;
        eep_side_set_register(s, index,
                              eep_side_input(s, eep_register_input(s->inputs, r->pending), &r->shadow));
        r->shadow.flags |= is_answer;
    } else {
        eep_side_set_register(s, index, eep_side_rubbish(s, index));
        r->shadow.flags = EEP_IS_RUBBISH;
    }
}

eep_seen_register eep_side_see(eep_side *s, unsigned index)
{
    const eep_register_state *r = &s->registers[index];
    eep_seen_register seen = {
        .pc = r->pc, .flags = r->shadow.flags, .is_early = !(s->set_since_branch & REG_BIT(index))};
    if (!(seen.flags & EEP_IS_PENDING)) {
        seen.value = eep_side_register(s, index);
    } else if (r->pending.bits) {
        seen.pending = r->pending;
    } else {
        seen.value = eep_side_rubbish(s, index);
        seen.flags = EEP_IS_RUBBISH | EEP_IS_PENDING;
    }
    return seen;
}

void eep_side_report(eep_side *s, eep_comparison *comparison, const unsigned registers[2])
{
    bool has_source = false;
    for (unsigned i = 0; i < 2; i++) {
        const eep_shadow *shadow = &s->registers[registers[i]].shadow;
        for (unsigned k = 0; k < 2; k++) {
            comparison->sources[i][k] =
                (eep_source_hint){shadow->sources[k].variable, shadow->sources[k].shift};
        }
        has_source |= shadow->sources[0].variable != 0;
        if (s->which == EEP_ORIGINAL && shadow->sources[0].variable) {
            s->inputs->list[shadow->sources[0].variable].tested_in = s->conditions->number;
        }
    }
    const eep_shadow *a = &s->registers[registers[0]].shadow, *b = &s->registers[registers[1]].shadow;
    if (a->origin == EEP_ORIGIN_POOL && b->origin == EEP_ORIGIN_POOL) {
        eep_add_pair(&s->outcome->compared, a->sources[0].variable, b->sources[0].variable);
    }
    if (has_source && !s->conditions->is_quiet) {
        comparison->site = s->pc + s->which;
        eep_search_compare(s->inputs->search, comparison);
    }
}

static void note_direction(eep_side *s, uint32_t pc, unsigned direction)
{
    if (pc - s->function->address < s->function->size) {
        s->reached[(pc - s->function->address) / 4] |= direction;
    }
    if (!s->conditions->is_quiet) {
        eep_search_branch(s->inputs->search, pc + s->which + (direction == EEP_WANT_ENTERED ? 2 : 0),
                          direction == EEP_WANT_TAKEN);
    }
}

/* The first instruction after a branch and its delay slot, or outside the running function. */
static void arrive(eep_side *s, uint32_t pc)
{
    uint32_t from = s->branch.pc ? s->branch.pc : s->pc;
    bool taken = s->branch.pc && (!s->branch.is_conditional ||
                                  (s->branch.is_likely ? s->branch.is_past_slot : pc != from + 8));
    if (s->branch.pc && s->branch.is_conditional) {
        s->set_since_branch = s->branch.is_likely && taken ? s->set_in_slot : 0;
        note_direction(s, from, taken ? EEP_WANT_TAKEN : EEP_WANT_NOT_TAKEN);
    }
    s->branch.pc = 0;
    if (taken && s->branch.is_call) {
        eep_side_call(s, from, pc, false);
    } else if (s->depth && pc == s->activations[s->depth].return_address && s->branch.is_by_register) {
        eep_side_return(s);
    } else if (pc - eep_running(s)->address >= eep_running(s)->size) {
        eep_side_call(s, from, pc, true);
    } else if (taken && s->branch.is_by_register) {
        note_direction(s, pc, EEP_WANT_ENTERED);
    }
}

static void begin_branch(eep_side *s, const eep_effects *e)
{
    s->branch.pc = s->pc;
    s->branch.is_conditional = e->is_conditional;
    s->branch.is_likely = e->row->traits & LIKELY;
    s->branch.is_call = e->is_call;
    s->branch.is_by_register = e->word >> 26 == 0;
    s->branch.is_past_slot = false;
    for (unsigned i = 0; i < e->read_count; i++) {
        s->outcome->branched_on_rubbish |= s->registers[e->reads[i]].shadow.flags & EEP_IS_RUBBISH;
    }
    uint32_t target = (uint32_t)eep_machine_reg(s->machine, field_rs(e->word));
    if (s->branch.is_by_register && (field_rs(e->word) != REG_RA || e->is_call)) {
        eep_side_check_address(s, &s->registers[field_rs(e->word)].shadow, target, true);
    }
}

/* Library code leaves matrices in these for the next function. */
static eep_quad first_vector(const eep_side *s, unsigned index)
{
    if (s->conditions->from_state && s->inputs->entry_state) {
        return s->inputs->entry_state->registers[EEP_REG_VF0 + index];
    }
    eep_quad vector;
    for (unsigned lane = 0; lane < 4; lane++) {
        vector.u32[lane] = 0x3F000000 + ((4 * index + lane) * 0x9E3779B1U >> 8 & 0xFFF000);
    }
    return vector;
}

static void fill_vectors(eep_side *s)
{
    s->has_vectors = true;
    for (unsigned i = 1; i < 32; i++) {
        eep_quad vector = first_vector(s, i);
        eep_machine_set_register(s->machine, EEP_REG_VF0 + i, &vector);
    }
}

static uint64_t hash_vectors(const eep_side *s)
{
    uint64_t hash = 0;
    for (unsigned i = 1; i < 32 && s->has_vectors; i++) {
        eep_quad vector;
        eep_machine_get_register(s->machine, EEP_REG_VF0 + i, &vector);
        for (unsigned half = 0; half < 2; half++) {
            hash = hash * 0x9E3779B97F4A7C15U + (vector.u64[half] ^ first_vector(s, i).u64[half]);
            hash ^= hash >> 32;
        }
    }
    return hash;
}

static void follow(eep_side *s, const eep_effects *e)
{
    eep_shadow result = e->row->traits >> BYTES_SHIFT ? eep_side_access(s, e) : eep_shadow_of_result(s, e);
    const eep_routine *running = eep_running(s);
    uint32_t offset = s->pc - running->address;
    result.flags &= ~(EEP_IS_INTENDED | EEP_IS_ANSWER);
    result.flags |=
        offset < running->size && (running->marks[offset / 4] & EEP_UNUSED_HERE) ? EEP_IS_INTENDED : 0;
    for (unsigned i = 0; i < e->write_count; i++) {
        s->registers[e->writes[i]].shadow = result;
        s->registers[e->writes[i]].pc = s->pc;
    }
    s->set_since_branch |= s->set_in_slot = e->write_set;
    if (e->write_set == REG_BIT(REG_SP) && e->row->operands[2] == SIGNED && field_signed(e->word) < 0) {
        uint32_t sp = (uint32_t)eep_machine_reg(s->machine, REG_SP);
        eep_side_forget_frame(s, sp + (uint32_t)field_signed(e->word), sp);
    }
}

void eep_side_trace(eep_machine *m, uint32_t pc, uint32_t word, void *data)
{
    eep_side *s = data;
    if (s->branch.pc && !s->branch.is_past_slot && pc == s->branch.pc + 4) {
        s->branch.is_past_slot = true;
    } else if (s->branch.pc || pc - eep_running(s)->address >= eep_running(s)->size) {
        arrive(s, pc);
        if (s->has_ended || pc - eep_running(s)->address >= eep_running(s)->size || s->has_jumped) {
            s->has_jumped = false;
            return;
        }
    }
    s->pc = pc;
    if (pc == s->sought.pc && s->outcome->event_count <= s->sought.event) {
        s->sought.found_at = eep_machine_instructions(m);
    }
    if (++s->outcome->steps > s->budget) {
        eep_side_end(s, EEP_ENDING_HANG);
        return;
    }
    const eep_effects *e = word ? eep_effects_of(&s->code.effects, word) : NULL;
    if (!e || !e->row) {
        return;
    }
    for (unsigned i = 0; i < e->read_count; i++) {
        if (s->registers[e->reads[i]].shadow.flags & EEP_IS_PENDING) {
            eep_side_read(s, e->reads[i]);
        }
    }
    eep_comparison comparison;
    unsigned compared[2];
    if (eep_read_comparison(m, word, &comparison, compared)) {
        eep_side_report(s, &comparison, compared);
    }
    if (s->which == EEP_CANDIDATE && e->read_count == 2) {
        eep_side_note_operands(s, e);
    }
    if (e->row->traits & BRANCH) {
        begin_branch(s, e);
    } else if (e->is_system && word >> 26 == 0) {
        eep_side_system_call(s);
    } else if (e->is_vector && !s->has_vectors) {
        fill_vectors(s);
    }
    if (!s->has_ended) {
        follow(s, e);
    }
}

static eep_register_set preserved_registers(const eep_side *s)
{
    const eep_register_set not_the_compilers = 1 | REG_BIT(REG_K1 - 1) | REG_BIT(REG_K1) | REG_BIT(REG_RA);
    return ~eep_caller_saved(eep_program_abi(s->code.original)) & ~not_the_compilers;
}

static void begin(eep_side *s, uint64_t *before)
{
    eep_machine *m = s->machine;
    eep_machine_reset(m);
    eep_machine_begin(m, s->function->address, NULL, 0, 0, 0);
    s->host_return = (uint32_t)eep_machine_reg(m, REG_RA);
    s->pc = s->function->address;
    s->has_ended = s->has_vectors = s->has_jumped = false;
    s->branch.pc = s->depth = s->escape_count = s->device_reads = s->word_count = s->unlogged_count = 0;
    s->lowest_touched = s->stack_top;
    s->stamp++;
    s->activations[0].routine = s->function;
    memset(s->reached, 0, s->function->size / 4);
    for (unsigned i = 1; i < REG_COUNT; i++) {
        bool is_argument = i < REG_PRODUCT && (ARGUMENTS & REG_BIT(i));
        s->registers[i] = (eep_register_state){.shadow.flags = EEP_IS_PENDING};
        if (is_argument) {
            s->registers[i].pending = (eep_input_key){.kind = EEP_INPUT_REGISTER, .detail = (uint16_t)i};
        }
    }
    eep_machine_set_reg(m, REG_SP, s->stack_top);
    eep_machine_set_reg(m, REG_K1, s->which == EEP_CANDIDATE ? eep_candidate_private_gp(s->candidate) : 0);
    for (EACH_REGISTER(r, preserved_registers(s))) {
        if (r != REG_GP && r != REG_SP) {
            eep_side_set_register(s, r, eep_side_rubbish(s, r));
        }
        before[r] = eep_side_register(s, r);
        s->registers[r].shadow.flags = EEP_IS_RUBBISH | EEP_IS_SAVED;
    }
    s->registers[REG_RA].shadow.flags = EEP_IS_SAVED;
    s->registers[REG_SP].shadow = (eep_shadow){.origin = EEP_ORIGIN_FRAME};
    for (unsigned r = REG_K1; r <= REG_GP; r++) {
        uint32_t origin = eep_origin_of_constant((uint32_t)eep_machine_reg(m, r));
        s->registers[r].shadow = (eep_shadow){.origin = origin, .flags = EEP_IS_UPPER};
    }
}

static void observe_ending(eep_side *s, const uint64_t *before)
{
    eep_outcome *o = s->outcome;
    eep_side_log_stores(s);
    o->vectors = hash_vectors(s);
    if (o->ending != EEP_ENDING_RETURN) {
        return;
    }
    for (unsigned i = 0; i < EEP_COUNT(o->results); i++) {
        o->results[i] = eep_side_see(s, eep_result_register(i));
    }
    eep_quad v0;
    eep_machine_get_register(s->machine, REG_V0, &v0);
    o->v0_upper = v0.u64[1];
    for (EACH_REGISTER(r, preserved_registers(s))) {
        o->not_preserved |= eep_side_register(s, r) != before[r] ? REG_BIT(r) : 0;
    }
}

void eep_side_run(eep_side *s, const eep_conditions *conditions, uint64_t budget, eep_outcome *o)
{
    s->conditions = conditions;
    s->inputs = conditions->inputs;
    s->outcome = o;
    s->budget = budget + STEPS_FOR_A_RUN;
    o->ending = EEP_ENDING_RETURN;
    o->steps = STEPS_FOR_A_RUN;
    o->not_preserved = o->event_count = o->store_count = o->captured_count = o->reach_count = 0;
    o->overlapping.count = o->compared.count = 0;
    o->indexed_into_variable = o->fault_is_doubtful = false;
    o->changer = o->faulty_pointer = o->private_variable = 0;
    o->branched_on_rubbish = o->made_nan = o->may_have_overrun = o->mixed_copies = false;

    uint64_t before[REG_PRODUCT];
    begin(s, before);
    if (s->debugger) {
        eep_side_supply_inputs(s);
    }
    eep_machine_resume(s->machine, UINT64_MAX, NULL);
    const eep_failure *failure = eep_machine_failure(s->machine);
    o->pc = s->pc;
    if (failure) {
        o->ending = failure->hang ? EEP_ENDING_HANG : EEP_ENDING_FAULT;
        snprintf(o->cause, sizeof o->cause, "%s", failure->cause);
    } else if (o->ending <= EEP_ENDING_EXIT) {
        observe_ending(s, before);
    }
    eep_machine_end(s->machine, NULL);
}
