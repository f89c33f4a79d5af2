#include "run/observer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/index.h"
#include "base/memory.h"
#include "corpus/sample.h"
#include "diff/align.h"
#include "emu/system.h"

enum {
    STACK_DEPTH = 16,
    MOST_STEPS_A_STORE = 1 << 16, /* a larger rise of the counter sets it, and is no run of draws */
};

/* A store to the RNG's state outside its function, which may belong to the draw before or the one after. */
typedef struct {
    uint32_t pc; /* 0 for none */
    uint64_t value;
} state_store;

struct eep_observer {
    eep_worker *worker;
    eep_machine *m;
    const eep_program *program;
    char blindness[256];

    uint32_t state_address, state_size, counter_address; /* an address of 0 is one that the target lacks */
    const eep_symbol *function;
    unsigned bound_register;
    bool has_states; /* beside a counter */

    eep_names sites, functions;
    eep_index stacks;
    struct eep_draw_place *places; /* for each of those */
    size_t place_capacity;

    const eep_trace *expected;
    size_t expected_count;

    /* Of the run in progress */
    eep_recording recording;
    uint64_t start; /* the machine's count of instructions */
    uint64_t bound;
    bool has_drawn;   /* in this call of the RNG's function */
    uint32_t draw_pc; /* of the last draw, if that was inlined */
    state_store unclaimed;
};

void eep_function_name(const eep_program *program, uint32_t pc, char name[EEP_TRACE_NAME_LIMIT + 1])
{
    const eep_symbol *symbol = eep_program_symbol_at(program, pc);
    if (symbol) {
        snprintf(name, EEP_TRACE_NAME_LIMIT + 1, "%s", symbol->readable);
    } else {
        snprintf(name, EEP_TRACE_NAME_LIMIT + 1, "0x%08" PRIx32, pc);
    }
}

void eep_stack_text(const eep_program *program, const uint32_t *pcs, size_t count, eep_buffer *out)
{
    for (size_t i = 0; i < count; i++) {
        const eep_symbol *symbol = eep_program_symbol_at(program, pcs[i]);
        eep_buffer_printf(out, "%s%s%s0x%" PRIx32, i ? " <= " : "", symbol ? symbol->readable : "",
                          symbol ? "+" : "", pcs[i] - (symbol ? symbol->address : 0));
    }
}

/* Draws */

static uint64_t read_state(const eep_observer *o)
{
    uint64_t state = 0;
    const uint8_t *bytes = eep_machine_view(o->m, o->state_address, o->state_size);
    if (bytes) {
        memcpy(&state, bytes, o->state_size);
    }
    return state;
}

/* Where a store was made. The frames of the RNG's function, and of whatever that calls, are left out. */
typedef struct {
    uint32_t pcs[STACK_DEPTH];
    size_t depth;
    bool in_function;
} frames;

static frames frames_now(const eep_observer *o)
{
    frames f = {0};
    f.depth = eep_machine_stack(o->m, f.pcs, STACK_DEPTH);
    for (size_t i = f.depth; o->function && i-- > 0 && !f.in_function;) {
        const eep_symbol *symbol = o->function->size ? NULL : eep_program_symbol_at(o->program, f.pcs[i]);
        f.in_function = symbol ? symbol->address == o->function->address
                               : f.pcs[i] - o->function->address < o->function->size;
        if (f.in_function && i + 1 < f.depth) {
            f.depth -= i + 1;
            memmove(f.pcs, f.pcs + i + 1, f.depth * sizeof *f.pcs);
        }
    }
    return f;
}

/* Naming a stack is slow, and a few stacks make all the draws. */
static struct eep_draw_place place_of(eep_observer *o, const frames *f)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < f->depth; i++) {
        hash = eep_mix(hash, f->pcs[i]);
    }
    size_t known = o->stacks.count;
    size_t number = eep_index_add(&o->stacks, hash);
    if (number == known) {
        char name[EEP_TRACE_NAME_LIMIT + 1];
        eep_buffer stack = {0};
        eep_function_name(o->program, f->pcs[0], name);
        eep_stack_text(o->program, f->pcs, f->depth, &stack);
        o->places = eep_grow(o->places, &o->place_capacity, known + 1, sizeof *o->places);
        o->places[number].site = (uint32_t)eep_names_add(&o->sites, eep_buffer_text(&stack));
        o->places[number].function = (uint32_t)eep_names_add(&o->functions, name);
        eep_buffer_free(&stack);
    }
    return o->places[number];
}

static void record_draws(eep_observer *o, const frames *f, uint32_t count)
{
    eep_recording *r = &o->recording;
    struct eep_draw_place place = place_of(o, f);
    place.pc = f->pcs[0];
    place.moment = eep_observer_moment(o);
    for (uint32_t i = 0; i < count && !r->trace->overflowed; i++) {
        eep_trace_draw(r->trace, f->in_function ? o->bound : 0, eep_names_at(&o->functions, place.function));
        r->places = eep_grow(r->places, &r->capacity, r->trace->count, sizeof *r->places);
        size_t n = r->trace->count - 1;
        r->places[n] = place;
        if (n < o->expected_count &&
            (n >= o->expected->count ||
             !eep_tokens_agree(r->trace->draws[n].bound, o->expected->draws[n].bound))) {
            eep_machine_fail(o->m, "an unexpected draw");
        }
    }
    o->has_drawn = f->in_function;
    o->draw_pc = f->in_function ? 0 : f->pcs[0];
}

static uint32_t distance(uint32_t a, uint32_t b)
{
    return a > b ? a - b : b - a;
}

/* Inlined code may store the state before the count or after it. A store goes to the draw whose code is
 * nearer, and in a loop, where both are the same, to the one that comes before it in the loop's body. */
static bool belongs_to_last_draw(const eep_observer *o, uint32_t next_draw_pc)
{
    uint32_t pc = o->unclaimed.pc;
    if (!o->draw_pc || !next_draw_pc) {
        return o->draw_pc != 0;
    }
    return o->draw_pc == next_draw_pc ? pc > o->draw_pc
                                      : distance(pc, o->draw_pc) < distance(pc, next_draw_pc);
}

static void settle_state(eep_observer *o, uint32_t next_draw_pc)
{
    if (o->unclaimed.pc && belongs_to_last_draw(o, next_draw_pc)) {
        eep_trace_state(o->recording.trace, o->unclaimed.value);
        o->unclaimed.pc = 0;
    }
}

static void on_counter(eep_machine *m, uint32_t address, uint32_t size, void *data)
{
    eep_observer *o = data;
    uint32_t now = eep_machine_load32(m, o->counter_address);
    uint32_t before = now;
    eep_quad overwritten = eep_machine_overwritten(m);
    for (uint32_t i = 0; i < sizeof before; i++) {
        uint32_t at = (o->counter_address + i - address) % EEP_RAM_SIZE;
        if (at < size) {
            ((uint8_t *)&before)[i] = overwritten.u8[at];
        }
    }
    uint32_t rise = now - before;
    if (rise == 0 || rise > MOST_STEPS_A_STORE) {
        return;
    }
    frames f = frames_now(o);
    settle_state(o, f.in_function ? 0 : f.pcs[0]);
    record_draws(o, &f, rise);
    if (o->has_states && (f.in_function || o->unclaimed.pc)) {
        eep_trace_state(o->recording.trace, read_state(o));
    }
    o->unclaimed.pc = 0;
}

static void on_state(eep_machine *m, uint32_t address, uint32_t size, void *data)
{
    (void)m;
    eep_observer *o = data;
    frames f = frames_now(o);
    if (!o->counter_address) {
        /* A wide state may be stored in halves; the one with the first byte counts as the draw. */
        if (((o->state_address - address) & (EEP_RAM_SIZE - 1)) < size) {
            record_draws(o, &f, 1);
        }
        eep_trace_state(o->recording.trace, read_state(o));
    } else if (!f.in_function) {
        if (o->unclaimed.pc && distance(o->unclaimed.pc, o->draw_pc) < distance(f.pcs[0], o->draw_pc)) {
            settle_state(o, f.pcs[0]);
        }
        o->unclaimed = (state_store){f.pcs[0], read_state(o)};
    } else if (o->has_drawn) {
        eep_trace_state(o->recording.trace, read_state(o));
    }
}

/* A state that is stored in another function belongs to no draw of this one. */
static eep_hook_action on_entry(eep_machine *m, void *data)
{
    (void)m;
    eep_observer *o = data;
    settle_state(o, 0);
    o->draw_pc = o->unclaimed.pc = 0;
    return EEP_HOOK_CONTINUE;
}

static eep_hook_action on_rng_entry(eep_machine *m, void *data)
{
    eep_observer *o = data;
    uint64_t bound = o->bound_register == EEP_RNG_NO_BOUND ? 0 : eep_machine_reg(m, o->bound_register);
    /* The ABI sign-extends a 32-bit argument, even an unsigned one. */
    o->bound = bound == (uint64_t)(int32_t)bound ? (uint32_t)bound : bound;
    o->has_drawn = false;
    return EEP_HOOK_CONTINUE;
}

/* Setting up */

static const eep_symbol *rng_symbol(eep_observer *o, const char *name)
{
    const eep_symbol *symbol = name ? eep_program_find(o->program, name) : NULL;
    if (name && !symbol) {
        snprintf(o->blindness, sizeof o->blindness, "the program has no symbol %s", name);
    }
    return symbol;
}

static void watch_rng(eep_observer *o, const eep_rng *rng)
{
    const eep_symbol *state = rng_symbol(o, rng->state);
    const eep_symbol *counter = rng_symbol(o, rng->counter);
    o->function = rng_symbol(o, rng->function);
    if (!rng->state && !rng->counter) {
        snprintf(o->blindness, sizeof o->blindness, "the target does not say where its RNG is");
    }
    if (*o->blindness) {
        return;
    }
    o->bound_register = rng->bound_register ? rng->bound_register : EEP_REG_A0;
    if (state) {
        o->state_address = state->address;
        o->state_size = rng->state_size ? rng->state_size : 4;
    }
    if (state && !counter) {
        eep_machine_watch(o->m, o->state_address, o->state_size, on_state, o);
    }
    if (counter) {
        o->counter_address = counter->address;
        eep_machine_watch(o->m, o->counter_address, 4, on_counter, o);
    }
    if (o->function) {
        eep_machine_hook(o->m, o->function->address, on_rng_entry, o);
    }
}

void eep_observer_add_states(eep_observer *observer)
{
    eep_observer *o = observer;
    if (!o->state_address || !o->counter_address) {
        return;
    }
    eep_machine_watch(o->m, o->state_address, o->state_size, on_state, o);
    o->has_states = true;
    size_t count = 0;
    const eep_symbol *symbols = eep_program_symbols(o->program, &count);
    for (size_t i = 0; i < count; i++) {
        if (symbols[i].type == EEP_SYMBOL_FUNCTION) {
            eep_machine_hook(o->m, symbols[i].address, on_entry, o);
        }
    }
}

eep_observer *eep_observer_create(const eep_sides *sides, const eep_kind *kind, eep_error *err)
{
    eep_observer *o = eep_alloc(1, sizeof *o);
    o->worker = eep_worker_create(sides);
    o->m = eep_worker_machine(o->worker, kind, err);
    if (!o->m) {
        eep_observer_destroy(o);
        return NULL;
    }
    o->program = eep_machine_program(o->m);
    watch_rng(o, &sides->target->rng);
    return o;
}

void eep_observer_destroy(eep_observer *observer)
{
    if (observer) {
        eep_worker_destroy(observer->worker);
        eep_names_free(&observer->sites);
        eep_names_free(&observer->functions);
        eep_index_free(&observer->stacks);
        free(observer->places);
        free(observer);
    }
}

eep_recording eep_observer_run(eep_observer *observer, const eep_resolved_case *resolved, eep_snapshot *out)
{
    observer->recording = (eep_recording){.trace = eep_trace_create()};
    observer->start = eep_machine_instructions(observer->m);
    observer->draw_pc = observer->unclaimed.pc = 0;
    eep_worker_run_original(observer->worker, resolved, out);
    settle_state(observer, 0);
    observer->recording.finished = out->outcome == EEP_OK && !observer->recording.trace->overflowed;
    return observer->recording;
}

eep_trace *eep_observer_resolve(eep_observer *observer, const char *text)
{
    eep_worker *worker = observer->worker;
    eep_buffer asks = {0};
    eep_resolved_case resolved;
    eep_error unused;
    /* Resolving may run on this very machine, whose draws must then go somewhere. */
    observer->recording = (eep_recording){.trace = eep_trace_create()};
    eep_worker_forget(worker);
    worker->asks = &asks;
    eep_worker_prepare(worker, text, &resolved, &unused);
    worker->asks = NULL;
    eep_trace *all = eep_trace_create();
    for (size_t at = 0; at < asks.size; at += strlen(asks.data + at) + 1) {
        eep_observer *other = eep_worker_prepare(worker, asks.data + at, &resolved, &unused)
                                  ? eep_worker_observer(worker, resolved.kind)
                                  : NULL;
        eep_recording run = other ? eep_observer_run(other, &resolved, worker->original) : (eep_recording){0};
        for (size_t i = 0; run.trace && i < run.trace->count; i++) {
            eep_trace_draw(all, run.trace->draws[i].bound, NULL);
        }
        eep_recording_free(&run);
    }
    eep_recording_free(&observer->recording);
    eep_buffer_free(&asks);
    return all;
}

void eep_recording_free(eep_recording *recording)
{
    eep_trace_destroy(recording->trace);
    free(recording->places);
    *recording = (eep_recording){0};
}

eep_machine *eep_observer_machine(const eep_observer *observer)
{
    return observer->m;
}

const char *eep_observer_blindness(const eep_observer *observer)
{
    return *observer->blindness ? observer->blindness : NULL;
}

eep_rng_place eep_observer_rng(const eep_observer *observer)
{
    return (eep_rng_place){observer->state_address, observer->state_size, observer->counter_address,
                           observer->function ? observer->function->address : 0, observer->bound_register};
}

void eep_observer_expect(eep_observer *observer, const eep_trace *expected, size_t count)
{
    observer->expected = expected;
    observer->expected_count = count;
}

bool eep_observer_is_rng(const eep_observer *observer, uint32_t address)
{
    return address && (address == observer->state_address || address == observer->counter_address);
}

size_t eep_observer_draws(const eep_observer *observer)
{
    return observer->recording.trace->count;
}

uint64_t eep_observer_moment(const eep_observer *observer)
{
    return eep_machine_instructions(observer->m) - observer->start;
}

const char *eep_observer_site(const eep_observer *observer, uint32_t site)
{
    return eep_names_at(&observer->sites, site);
}
