/* Makes a machine run with edits. */
#include "bisect/edits.h"

#include <math.h>

#include "base/memory.h"
#include "emu/core.h"

typedef struct {
    const eep_edit *edit;
    const eep_rng_place *rng;
    eep_handle hooks[2];
    bool is_pending; /* there is a draw to hand out, or a state to put back */
    uint64_t kept;
    uint32_t kept_count;
} edited_call;

struct eep_edited {
    eep_machine *m;
    eep_edit_set set;
    eep_rng_place rng;
    eep_fpu_model model;
    edited_call calls[EEP_MOST_EDITS];
    uint32_t *places; /* that have a substitute */
    size_t place_count, place_capacity;
};

/* Instructions */

static uint64_t changed_integer(uint64_t bits, eep_change change)
{
    int32_t value = (int32_t)bits;
    uint64_t result = change == EEP_PLUS_ONE       ? bits + 1
                      : change == EEP_MINUS_ONE    ? bits - 1
                      : change == EEP_ONE          ? 1
                      : change == EEP_NEGATED      ? -bits
                      : change == EEP_ABSOLUTE     ? ((int64_t)bits < 0 ? -bits : bits)
                      : change == EEP_NOT_NEGATIVE ? ((int64_t)bits < 0 ? 0 : bits)
                      : change == EEP_DOUBLED      ? 2 * bits
                      : change == EEP_HALVED       ? (uint64_t)((int64_t)bits / 2)
                      : change == EEP_AS_S8        ? (uint64_t)(int8_t)value
                      : change == EEP_AS_U8        ? (uint8_t)value
                      : change == EEP_AS_S16       ? (uint64_t)(int16_t)value
                      : change == EEP_AS_U16       ? (uint16_t)value
                                                   : 0;
    return bits == extend32((uint32_t)bits) ? extend32((uint32_t)result) : result;
}

static uint32_t changed_float(eep_fpu_model model, uint32_t bits, eep_change change)
{
    const uint32_t one = 0x3F800000;
    if (change == EEP_PLUS_ONE || change == EEP_MINUS_ONE) {
        return eep_f32_add(model, (eep_f32){bits}, (eep_f32){change == EEP_PLUS_ONE ? one : one | 0x80000000})
            .bits;
    }
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    value = change == EEP_NEGATED        ? -value
            : change == EEP_ONE          ? 1
            : change == EEP_ABSOLUTE     ? fabsf(value)
            : change == EEP_NOT_NEGATIVE ? fmaxf(value, 0)
            : change == EEP_DOUBLED      ? value * 2
            : change == EEP_HALVED       ? value / 2
            : change == EEP_ROUNDED      ? roundf(value)
            : change == EEP_ROUNDED_DOWN ? floorf(value)
            : change == EEP_ROUNDED_UP   ? ceilf(value)
            : change == EEP_TRUNCATED    ? truncf(value)
                                         : 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void change_slot(eep_machine *m, const eep_edit *edit)
{
    uint64_t *slot = &m->r.low[edit->slot];
    *slot = edit->slot >= SLOT_FPR ? changed_float(m->model, (uint32_t)*slot, edit->with)
                                   : changed_integer(*slot, edit->with);
}

static void execute(eep_machine *m, uint32_t word)
{
    eep_decode_cached(m, word)->execute(m, word);
}

static void execute_in_model(eep_machine *m, uint32_t word, eep_fpu_model model)
{
    eep_fpu_model own = m->model;
    m->model = model;
    execute(m, word);
    m->model = own;
}

static bool writes_slot(eep_machine *m, uint32_t word, unsigned slot)
{
    eep_operand first = eep_decode_cached(m, word)->operands[0];
    return (first == SET_RD && slot && slot == field_rd(word)) ||
           (first == SET_RT && slot == field_rt(word)) ||
           (first == SET_FD && slot == SLOT_FPR + field_fd(word));
}

void eep_edit_perform(eep_machine *m, const eep_edit *edit)
{
    uint64_t before = m->r.low[edit->slot];
    switch (edit->kind) {
    case EEP_EDIT_WORD:
        execute(m, edit->with);
        break;
    case EEP_EDIT_OPERAND:
        change_slot(m, edit);
        execute(m, edit->word);
        if (!writes_slot(m, edit->word, edit->slot)) {
            m->r.low[edit->slot] = before;
        }
        break;
    case EEP_EDIT_RESULT:
        execute(m, edit->word);
        change_slot(m, edit);
        break;
    case EEP_EDIT_FLOOR:
        eep_divide(m, 0, (int32_t)rs32(m, edit->word), (int32_t)rt32(m, edit->word));
        uint32_t rest = (uint32_t)*hi_of(m, 0);
        if (rest && (int32_t)(rest ^ rt32(m, edit->word)) < 0) {
            set_hi_lo(m, 0, rest + rt32(m, edit->word), (uint32_t)*lo_of(m, 0) - 1);
        }
        break;
    default:
        execute_in_model(m, edit->word, edit->with);
    }
}

static bool holds_now(const eep_machine *m, const eep_edit *edit)
{
    return !edit->only_if || (int64_t)m->r.low[edit->only_if] == edit->equals;
}

static bool is_within(const eep_machine *m, const eep_edit *edit)
{
    bool within = m->pc - edit->pc < edit->end - edit->pc;
    for (uint32_t i = 0; edit->kind == EEP_EDIT_MODEL_OF_CALLS && i < EEP_MIN(m->depth, CALL_CAPACITY); i++) {
        within |= m->frames[i].return_address - edit->pc < edit->end - edit->pc;
    }
    return within;
}

static void substitute(eep_machine *m, uint32_t word, void *data)
{
    const eep_edit_set *set = data;
    for (const eep_edit *edit = set->edits; edit < set->edits + set->count; edit++) {
        if (edit->kind < EEP_EDIT_MODEL && edit->pc == m->pc && edit->word == word && holds_now(m, edit)) {
            eep_edit_perform(m, edit);
            return;
        }
        if ((edit->kind == EEP_EDIT_MODEL || edit->kind == EEP_EDIT_MODEL_OF_CALLS) && is_within(m, edit)) {
            execute_in_model(m, word, edit->with);
            return;
        }
    }
    execute(m, word);
}

static void put_substitute(eep_edited *e, uint32_t pc)
{
    e->places = eep_grow(e->places, &e->place_capacity, e->place_count + 1, sizeof *e->places);
    e->places[e->place_count++] = pc;
    eep_machine_substitute(e->m, pc, substitute, &e->set);
}

static void put_on_floats(eep_edited *e, uint32_t start, uint32_t end)
{
    for (uint32_t pc = start; pc < end; pc += 4) {
        if (eep_rounds(word_at(e->m, pc % EEP_RAM_SIZE))) {
            put_substitute(e, pc);
        }
    }
}

/* Calls. Their arguments are only complete after the delay slot, so they are caught where they arrive. */

static uint64_t draw(eep_machine *m, const eep_rng_place *rng, uint32_t bound)
{
    eep_value arguments[8];
    for (unsigned i = 0; i < EEP_COUNT(arguments); i++) {
        bool is_bound = bound && EEP_REG_A0 + i == rng->bound_register;
        arguments[i] = (eep_value){.bits.u64 = {is_bound ? extend32(bound) : m->r.low[EEP_REG_A0 + i]}};
    }
    eep_returned result = {0};
    eep_machine_invoke(m, rng->function, arguments, EEP_COUNT(arguments), 0, 0, &result);
    return result.v0.u64[0];
}

static eep_hook_action give(eep_machine *m, uint64_t result)
{
    eep_machine_set_reg(m, EEP_REG_V0, result);
    eep_machine_set_freg(m, 0, (eep_f32){0});
    return EEP_HOOK_RETURN;
}

static eep_hook_action on_call(eep_machine *m, void *data)
{
    edited_call *c = data;
    const eep_edit *edit = c->edit;
    if (edit->kind == EEP_EDIT_DRAW_LATE && c->is_pending) {
        c->is_pending = false;
        return give(m, c->kept);
    }
    if ((edit->pc != edit->end && (uint32_t)m->r.low[EEP_REG_RA] != edit->pc + 8) || !holds_now(m, edit)) {
        return EEP_HOOK_CONTINUE;
    }
    if (edit->kind == EEP_EDIT_SKIP) {
        return give(m, extend32(edit->with));
    }
    if (edit->kind == EEP_EDIT_DRAW_AFTER) {
        uint64_t result = draw(m, c->rng, 0);
        draw(m, c->rng, edit->with);
        return give(m, result);
    }
    if (edit->kind == EEP_EDIT_SWAP) {
        uint64_t first = m->r.low[edit->slot];
        m->r.low[edit->slot] = m->r.low[edit->with];
        m->r.low[edit->with] = first;
    } else if (edit->kind == EEP_EDIT_BOUND) {
        eep_machine_set_reg(m, c->rng->bound_register, extend32(edit->with));
    } else if (edit->kind == EEP_EDIT_REWIND) {
        memcpy(&c->kept, eep_machine_view(m, c->rng->state, c->rng->state_size), c->rng->state_size);
        c->kept_count = edit->with ? eep_machine_load32(m, c->rng->counter) : 0;
    } else if (edit->kind != EEP_EDIT_RETURNED) {
        c->kept = draw(m, c->rng, edit->with);
    }
    c->is_pending = true;
    return EEP_HOOK_CONTINUE;
}

static eep_hook_action on_return(eep_machine *m, void *data)
{
    edited_call *c = data;
    if (c->is_pending && c->edit->kind == EEP_EDIT_RETURNED) {
        change_slot(m, c->edit);
    } else if (c->is_pending) {
        eep_machine_write(m, c->rng->state, &c->kept, c->rng->state_size);
        eep_machine_write(m, c->rng->counter, &c->kept_count, c->edit->with ? sizeof c->kept_count : 0);
    }
    c->is_pending = false;
    return EEP_HOOK_CONTINUE;
}

static void make(eep_edited *e, const eep_edit *edit, edited_call *call)
{
    if (edit->kind < EEP_EDIT_MODEL) {
        put_substitute(e, edit->pc);
    } else if (edit->kind == EEP_EDIT_MODEL) {
        put_on_floats(e, edit->pc, edit->end);
    } else if (edit->kind == EEP_EDIT_MODEL_OF_CALLS) {
        size_t count = 0;
        const eep_symbol *symbols = eep_program_symbols(e->m->program, &count);
        for (const eep_symbol *s = symbols; s < symbols + count; s++) {
            put_on_floats(e, s->address, s->address + (s->type == EEP_SYMBOL_FUNCTION ? s->size : 0));
        }
    } else if (edit->kind == EEP_EDIT_MODEL_OF_ALL) {
        eep_machine_set_fpu(e->m, edit->with);
    } else {
        *call = (edited_call){edit, &e->rng, .hooks = {eep_machine_add_hook(e->m, edit->end, on_call, call)}};
        if (edit->kind == EEP_EDIT_REWIND || edit->kind == EEP_EDIT_RETURNED) {
            call->hooks[1] = eep_machine_add_hook(e->m, edit->pc + 8, on_return, call);
        }
    }
}

eep_edited *eep_edits_make(eep_machine *m, const eep_edit_set *set, eep_rng_place rng)
{
    eep_edited *e = eep_alloc(1, sizeof *e);
    *e = (eep_edited){.m = m, .set = *set, .rng = rng, .model = m->model};
    eep_machine_clear_failure(m);
    if (m->engine != EEP_ENGINE_INTERPRETER) { /* no edit lasts long enough to be worth compiling */
        eep_machine_set_engine(m, EEP_ENGINE_INTERPRETER);
    }
    for (size_t i = 0; i < set->count; i++) {
        make(e, &e->set.edits[i], &e->calls[i]);
    }
    return e;
}

void eep_edits_undo(eep_edited *edited)
{
    eep_machine *m = edited->m;
    for (size_t i = 0; i < edited->place_count; i++) {
        eep_machine_substitute(m, edited->places[i], NULL, NULL);
    }
    for (size_t i = 0; i < edited->set.count; i++) {
        eep_machine_remove(m, edited->calls[i].hooks[0]);
        eep_machine_remove(m, edited->calls[i].hooks[1]);
    }
    if (m->model != edited->model) {
        eep_machine_set_fpu(m, edited->model);
    }
    free(edited->places);
    free(edited);
}
