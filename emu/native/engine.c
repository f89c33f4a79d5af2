/* One machine's use of native code. */
#include "emu/native/native.h"

#include <strings.h>

#include "base/index.h"
#include "base/memory.h"

enum {
    FIRST_SAMPLE = 1 << 22, /* instructions; a shorter job never touches the cache */
    SAMPLE_GAP = 1 << 15,
    WARM_SAMPLES = 4,       /* before a function is even looked up */
    SAMPLES_A_TENDING = 64, /* of the library */
    MOST_DEMANDED_STEPS = 2000,
    LONGEST_RUN = 2 * MOST_NATIVE_STEPS,
};

typedef struct {
    uint32_t samples;
    eep_unit *unit;
} candidate;

struct eep_native_state {
    eep_index starts;
    candidate *candidates;
    size_t capacity;
    uint32_t samples;
};

static const char *const engine_names[] = {"auto", "interpreter", "native"};
static _Atomic int chosen_engine = -1;

bool eep_engine_parse(const char *name, eep_engine *engine)
{
    for (size_t i = 0; i < EEP_COUNT(engine_names); i++) {
        if (strcasecmp(name, engine_names[i]) == 0) {
            *engine = (eep_engine)i;
            return true;
        }
    }
    return false;
}

void eep_choose_engine(int engine)
{
    chosen_engine = engine;
}

void eep_machine_set_engine(eep_machine *m, eep_engine engine)
{
    eep_drop_translations(m);
    m->engine = engine;
    m->next_sample = engine == EEP_ENGINE_AUTO ? m->instructions + FIRST_SAMPLE : UINT64_MAX;
}

bool eep_start_native(eep_machine *m, eep_error *err)
{
    size_t count = 0;
    m->groups = eep_instruction_groups(&count);
    const char *name = getenv("EEPARITY_ENGINE");
    int chosen = chosen_engine;
    eep_engine engine = chosen < 0 ? EEP_ENGINE_AUTO : (eep_engine)chosen;
    if (chosen < 0 && name && *name && !eep_engine_parse(name, &engine)) {
        return eep_fail(err, EEP_BAD_INPUT, "EEPARITY_ENGINE is \"%s\"; expected auto, interpreter or native",
                        name);
    }
    eep_machine_set_engine(m, engine);
    return true;
}

uint64_t eep_machine_native_instructions(const eep_machine *m)
{
    return m->native_instructions;
}

void eep_forget_native(eep_machine *m)
{
    if (m->native) {
        eep_index_free(&m->native->starts);
        free(m->native->candidates);
        free(m->native);
        m->native = NULL;
    }
    m->native_count = 0;
}

/* Installing */

static candidate *candidate_at(eep_machine *m, uint32_t start)
{
    struct eep_native_state *state = m->native = m->native ? m->native : eep_alloc(1, sizeof *m->native);
    uint32_t number = eep_index_add(&state->starts, start);
    state->candidates = eep_grow(state->candidates, &state->capacity, number + 1, sizeof *state->candidates);
    return &state->candidates[number];
}

static eep_unit *unit_at(eep_machine *m, uint32_t start)
{
    candidate *c = candidate_at(m, start);
    if (c->samples <= WARM_SAMPLES) {
        c->samples = WARM_SAMPLES + 1;
        c->unit = eep_library_add(eep_native_routine_at(m, start));
    }
    return c->unit;
}

static void install(eep_machine *m, const eep_unit *unit)
{
    const eep_native_routine *r = unit->routine;
    if (!unit->code || m->native_count + 1 == NATIVE_CAPACITY || native_code_at(m, r->start) == unit->code) {
        return;
    }
    m->native_code[++m->native_count] = unit->code;
    for (const eep_native_step *step = r->steps; step < r->steps + r->count; step++) {
        m->settled[step->pc / 4] = 0;
        m->marks[step->pc / 4] |= step->site ? 0 : MARK_NATIVE;
        if (step->is_entry && (!m->native_at[step->pc / 4] || step->pc == r->start)) {
            m->native_at[step->pc / 4] = (uint16_t)m->native_count;
        }
    }
    eep_drop_ops(m);
}

static bool wants_native(const eep_machine *m)
{
    return m->pc < EEP_RAM_SIZE && !(m->marks[m->pc / 4] & (MARK_NATIVE | MARK_HOOKED)) &&
           !m->read_watch_count;
}

/* Of the function that was called last, if that leads to the pc; and else of what follows the pc. */
static eep_unit *unit_for_pc(eep_machine *m, uint32_t function)
{
    eep_unit *unit = unit_at(m, function);
    return unit && eep_native_routine_find(unit->routine, 0, m->pc) ? unit : unit_at(m, m->pc);
}

static uint32_t present_function(const eep_machine *m)
{
    return m->depth ? m->frames[(m->depth - 1) % CALL_CAPACITY].function : m->first_function;
}

void eep_sample(eep_machine *m)
{
    m->next_sample = m->instructions + SAMPLE_GAP;
    if (!wants_native(m)) {
        return;
    }
    candidate *c = candidate_at(m, present_function(m));
    if (c->samples < WARM_SAMPLES) {
        c->samples++;
        return;
    }
    eep_unit *unit = unit_for_pc(m, present_function(m));
    if (unit) {
        unit->heat += SAMPLE_GAP;
        if (++m->native->samples % SAMPLES_A_TENDING == 0) {
            eep_library_tend();
        }
        install(m, unit);
    }
}

void eep_compile_functions(eep_machine *m, const uint32_t *starts, size_t count)
{
    eep_index all = {0};
    for (size_t i = 0; i < count; i++) {
        eep_index_add(&all, starts[i]);
    }
    eep_unit **units = NULL;
    size_t found = 0;
    size_t capacity = 0;
    /* What they call goes along, since the compiler is slow to start. */
    for (size_t i = 0, steps = 0; i < count || (i < all.count && steps < MOST_DEMANDED_STEPS); i++) {
        eep_unit *unit = unit_at(m, (uint32_t)all.keys[i]);
        if (!unit) {
            continue;
        }
        units = eep_grow(units, &capacity, found + 1, sizeof(eep_unit *));
        units[found++] = unit;
        steps += unit->routine->count;
        for (const eep_native_step *s = unit->routine->steps; s < unit->routine->steps + unit->routine->count;
             s++) {
            const uint32_t jal = 3;
            if (s->word >> 26 == jal && !s->has_copy && !native_code_at(m, far_target(s->pc, s->word))) {
                eep_index_add(&all, far_target(s->pc, s->word));
            }
        }
    }
    eep_library_compile(units, found, &m->interrupted);
    for (size_t i = 0; i < found; i++) {
        install(m, units[i]);
    }
    free(units);
    eep_index_free(&all);
}

void eep_demand_native(eep_machine *m)
{
    const eep_unit *unit = wants_native(m) ? unit_for_pc(m, present_function(m)) : NULL;
    if (unit) {
        eep_compile_functions(m, &unit->routine->start, 1);
    }
}

/* Coverage */

/* Whether all that must run from `pc` on has run before: up to the next choice, return or hook. */
static bool has_run_from(eep_machine *m, uint32_t pc)
{
    for (size_t i = 0;
         i < LONGEST_RUN && pc % 4 == 0 && pc < EEP_RAM_SIZE - 8 && !(m->marks[pc / 4] & MARK_HOOKED); i++) {
        uint32_t word = word_at(m, pc);
        const eep_instruction *row = eep_decode_cached(m, word);
        bool jumps = row && eep_always_taken(row, word);
        if (!(m->marks[pc / 4] & m->marks[pc / 4 + jumps] & EEP_COVER_RAN)) {
            return false;
        }
        if (!row || row->kind == OP_STEP || row->kind == OP_JUMP_REGISTER || row->kind == OP_CALL_REGISTER ||
            ((row->traits & BRANCH) && !jumps)) {
            break;
        }
        pc = !jumps ? pc + 4 : row->operands[0] == FAR ? far_target(pc, word) : near_target(pc, word);
    }
    return true;
}

static void settle(eep_machine *m, uint32_t pc)
{
    uint32_t word = word_at(m, pc);
    const eep_instruction *row = eep_decode_cached(m, word);
    unsigned marks = m->marks[pc / 4];
    uint8_t *settled = &m->settled[pc / 4];
    bool slot_ran = m->marks[pc / 4 + 1] & EEP_COVER_RAN;
    if (!(*settled & SETTLED_ONWARD) && has_run_from(m, pc)) {
        *settled |= SETTLED_ONWARD;
    }
    if (!(*settled & SETTLED_TAKEN) && (marks & EEP_COVER_TAKEN) && slot_ran &&
        has_run_from(m, near_target(pc, word))) {
        *settled |= SETTLED_TAKEN;
    }
    if (!(*settled & SETTLED_NOT_TAKEN) && (marks & EEP_COVER_NOT_TAKEN) &&
        (slot_ran || (row && (row->traits & LIKELY))) && has_run_from(m, pc + 8)) {
        *settled |= SETTLED_NOT_TAKEN;
    }
}

/* Running */

bool eep_run_native(eep_machine *m)
{
    eep_native_exit exit = {m->pc, m->budget};
    for (eep_native_code *code;
         exit.budget >= 0 && exit.pc < NATIVE_STUCK && (code = native_code_at(m, (uint32_t)exit.pc));) {
        exit = code(m, (uint32_t)exit.pc, exit.budget);
    }
    m->native_instructions += (uint64_t)(m->budget - exit.budget);
    m->budget = exit.budget;
    m->pc = (uint32_t)exit.pc;
    if (exit.pc >= NATIVE_STUCK && m->covering) {
        settle(m, m->pc);
    }
    return exit.pc >= NATIVE_STUCK;
}
