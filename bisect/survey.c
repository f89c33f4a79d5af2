#include "bisect/survey.h"

#include "base/clock.h"
#include "base/index.h"
#include "base/memory.h"
#include "corpus/sample.h"
#include "emu/core.h"
#include "emu/instructions/disasm.h"

enum {
    MOST_VALUES = 16, /* of one register at one place, that an edit may depend on */
    SMALL = 4096,     /* larger values are addresses or random numbers */
    WINDOW = 64,      /* bytes around an address, within which its edits store */
    NEARNESS = 20,    /* so many places before the difference are all about as likely */
    FIRST_ARGUMENTS = 0x30,
    CONDITION_REGISTERS = 0x40FF0FF0, /* those of arguments, and those that calls preserve */
};

typedef struct {
    uint32_t pc;
    uint64_t last;      /* its latest visit before the difference; 0 for none */
    eep_edits idle;     /* edits that have made no difference yet */
    uint32_t varies;    /* the registers that have not always held the same */
    uint8_t values[32]; /* how many of each register's have been used */
    uint64_t first_values[32];
    bool draws;      /* the call did, the first time */
    uint32_t callee; /* of a call, once it has been listed */
} place;

typedef struct {
    eep_edit edit;
    uint64_t moment; /* of its first effect */
    uint32_t place;
    uint64_t priority;
} candidate;

typedef struct {
    eep_observer *observer;
    const eep_timeline *timeline;
    const eep_clues *clues;
    uint64_t difference; /* its moment */
    double deadline;
    eep_index pcs, conditions, functions;
    place *places;
    size_t place_capacity;
    candidate *found;
    size_t count, capacity;
    uint32_t last;
    uint32_t call, call_place; /* the pc of a call that has not arrived yet, or 0 */
} survey;

static void add(survey *s, eep_edit edit, uint32_t place_number)
{
    s->found = eep_grow(s->found, &s->capacity, s->count + 1, sizeof *s->found);
    s->found[s->count++] = (candidate){edit, eep_observer_moment(s->observer), place_number, 0};
}

/* Trying an instruction without running it */

/* All that an edit of one instruction can change, but for the float flags. */
typedef struct {
    uint64_t slots[9];
    uint32_t next_pc, target, flow, failed;
    uint8_t memory[WINDOW];
} effect;

static effect effect_of(eep_machine *m, const eep_edit *edit)
{
    const uint32_t word = edit->word;
    const eep_instruction *row = eep_decode_cached(m, word);
    const unsigned slots[] = {field_rd(word),
                              field_rt(word),
                              SLOT_FPR + field_fd(word),
                              SLOT_FPR + field_fs(word),
                              SLOT_FPR + field_ft(word),
                              SLOT_HI,
                              SLOT_LO,
                              SLOT_CC,
                              SLOT_ACC};
    effect before = {0};
    effect after = {0};
    uint32_t offset = 0;
    bool stores = row->traits & STORE;
    if (stores && !eep_locate(rs32(m, word) + (uint32_t)field_signed(word) - WINDOW / 2, WINDOW, &offset)) {
        return after;
    }
    memcpy(before.memory, &m->memory[offset], stores ? WINDOW : 0);
    for (size_t i = 0; i < EEP_COUNT(slots); i++) {
        before.slots[i] = m->r.low[slots[i]];
    }
    const eep_branch branch = m->branch;
    const eep_cop1 flags = m->r.cop1;
    m->branch = (eep_branch){0};
    m->next_pc = 0;

    eep_edit_perform(m, edit);

    after = (effect){
        .next_pc = m->next_pc, .target = m->branch.target, .flow = m->branch.flow, .failed = m->failed};
    for (size_t i = 0; i < EEP_COUNT(slots); i++) {
        after.slots[i] = slots[i] >= SLOT_ACC ? (uint32_t)m->r.low[slots[i]] : m->r.low[slots[i]];
    }
    for (size_t i = 0; i < EEP_COUNT(slots); i++) {
        m->r.low[slots[i]] = before.slots[i];
    }
    memcpy(after.memory, &m->memory[offset], stores ? WINDOW : 0);
    memcpy(&m->memory[offset], before.memory, stores ? WINDOW : 0);
    m->branch = branch;
    m->r.cop1 = flags;
    m->now.touch_count = 0;
    m->failed = false;
    return after;
}

static effect plain_effect(eep_machine *m, uint32_t word)
{
    return effect_of(m, &(eep_edit){.kind = EEP_EDIT_WORD, .word = word, .with = word});
}

/* `effect` does not cover the upper halves, the second pipeline or VU0. */
static bool can_try(eep_machine *m, uint32_t word)
{
    const uint32_t mmi = 0x1C;
    const uint32_t cop2 = 0x12;
    const eep_instruction *row = eep_decode_cached(m, word);
    bool is_partial = row->traits & PARTIAL;
    return word >> 26 != mmi && word >> 26 != cop2 && !is_partial &&
           (row->kind != OP_GENERAL || (row->traits & MIPS));
}

static void try_idle_edits(survey *s, eep_machine *m, uint32_t number)
{
    eep_edits *idle = &s->places[number].idle;
    bool tried = can_try(m, idle->items->word);
    effect plain = tried ? plain_effect(m, idle->items->word) : (effect){0};
    size_t kept = 0;
    for (size_t i = 0; i < idle->count; i++) {
        effect edited = tried ? effect_of(m, &idle->items[i]) : plain;
        if (tried && memcmp(&plain, &edited, sizeof plain) == 0) {
            idle->items[kept++] = idle->items[i];
        } else if (!edited.failed) {
            add(s, idle->items[i], number);
        }
    }
    idle->count = kept;
}

/* Edits that hold only for one value of a register */

static void add_conditional(survey *s, const eep_machine *m, eep_edit edit, uint32_t registers,
                            uint32_t number)
{
    place *p = &s->places[number];
    for (uint8_t r = 1; r < 32; r++) {
        int64_t value = (int64_t)m->r.low[r];
        p->varies |= (uint32_t)(p->first_values[r] != m->r.low[r]) << r;
        if (!(registers >> r & 1) || value < -SMALL || value > SMALL || p->values[r] == MOST_VALUES) {
            continue;
        }
        size_t known = s->conditions.count;
        uint64_t key = eep_mix((uint64_t)edit.pc << 32 | edit.with, (uint64_t)value << 8 | r);
        if (eep_index_add(&s->conditions, key) == known) {
            edit.only_if = r;
            edit.equals = (int32_t)value;
            p->values[r]++;
            add(s, edit, number);
        }
    }
}

static void visit_branch(survey *s, eep_machine *m, uint32_t pc, uint32_t word, uint32_t number)
{
    bool taken = plain_effect(m, word).flow == FLOW_JUMP;
    eep_edit other_way = {
        EEP_EDIT_WORD, pc, word, pc + 4, eep_forced_branch(word, !taken), .weight = 2 * EEP_FAR_FETCHED};
    add_conditional(s, m, other_way, CONDITION_REGISTERS, number);
}

/* Calls */

/* Whether the call that begins now draws before it returns. */
static bool will_draw(const survey *s, uint32_t call)
{
    const eep_recording *r = &s->timeline->recording;
    size_t next = eep_observer_draws(s->observer);
    if (next >= r->trace->count) {
        return false;
    }
    eep_buffer name = {0};
    eep_stack_text(eep_machine_program(eep_observer_machine(s->observer)), &call, 1, &name);
    bool found = strstr(eep_observer_site(s->observer, r->places[next].site), name.data) != NULL;
    eep_buffer_free(&name);
    return found;
}

static void visit_callee(survey *s, eep_machine *m, uint32_t callee, uint32_t entry)
{
    place *p = &s->places[s->call_place];
    eep_edit call = {EEP_EDIT_SKIP, s->call, word_at(m, s->call % EEP_RAM_SIZE), callee,
                     .weight = EEP_POSSIBLE};
    if (!p->callee) {
        const eep_trace *trace = s->timeline->recording.trace;
        size_t now = eep_observer_draws(s->observer);
        bool differs = now + 1 < trace->count && trace->draws[now + 1].bound != trace->draws[now].bound;
        eep_edits edits = {0};
        p->draws = will_draw(s, s->call);
        eep_list_call_edits(call, p->draws, differs ? (uint32_t)trace->draws[now + 1].bound : 0, s->clues,
                            &edits);
        for (size_t i = 0; i < edits.count; i++) {
            add(s, edits.items[i], s->call_place);
        }
        free(edits.items);
        p->callee = callee;
        memcpy(p->first_values, m->r.low, sizeof p->first_values);
    }
    eep_edit every_call = {EEP_EDIT_SKIP, callee, .end = callee,
                           .weight = p->draws ? EEP_POSSIBLE : EEP_FAR_FETCHED};
    add_conditional(s, m, every_call, FIRST_ARGUMENTS, entry);
    call.weight = p->draws ? EEP_POSSIBLE : EEP_FAR_FETCHED;
    for (call.with = 0; call.with <= (callee != s->clues->rng.function); call.with++) {
        add_conditional(s, m, call, CONDITION_REGISTERS, s->call_place);
    }
    if (callee == s->clues->rng.function && s->clues->rng.bound_register != EEP_RNG_NO_BOUND) {
        /* A draw that is not made may count as the highest. */
        call.with = (uint32_t)m->r.low[s->clues->rng.bound_register] - 1;
        add_conditional(s, m, call, CONDITION_REGISTERS, s->call_place);
    }
}

/* The whole function in another float model, and with it all that it calls. */
static void add_function_models(survey *s, eep_machine *m, uint32_t number)
{
    uint32_t pcs[8];
    size_t depth = eep_machine_stack(m, pcs, EEP_COUNT(pcs));
    for (size_t i = 0; i <= depth + 1; i++) {
        eep_edit_kind kind = i == depth + 1 ? EEP_EDIT_MODEL_OF_ALL
                             : i == depth   ? EEP_EDIT_MODEL
                                            : EEP_EDIT_MODEL_OF_CALLS;
        const eep_symbol *f = eep_program_symbol_at(m->program, pcs[i < depth ? i : 0]);
        eep_edit edit = {kind, f ? f->address : pcs[0], .end = f ? f->address + f->size : 0};
        edit.weight = kind == EEP_EDIT_MODEL_OF_ALL ? 0 : kind == EEP_EDIT_MODEL ? EEP_LIKELY : EEP_POSSIBLE;
        size_t known = s->functions.count;
        if (eep_index_add(&s->functions, edit.weight ? (uint64_t)edit.pc << 8 | kind : 0) == known &&
            (f || !edit.weight)) {
            for (edit.with = 0; edit.with <= EEP_FPU_IEEE; edit.with++) {
                if (edit.with != s->clues->model) {
                    add(s, edit, number);
                }
            }
        }
    }
}

static uint32_t place_at(survey *s, eep_machine *m, uint32_t pc, uint32_t word)
{
    size_t known = s->pcs.count;
    uint32_t number = eep_index_add(&s->pcs, (uint64_t)word << 32 | pc);
    if (number == known) {
        s->places = eep_grow(s->places, &s->place_capacity, known + 1, sizeof *s->places);
        s->places[number].pc = pc;
        memcpy(s->places[number].first_values, m->r.low, sizeof s->places->first_values);
        eep_list_instruction_edits(m, pc, s->clues, &s->places[number].idle);
        if (eep_rounds(word)) {
            add_function_models(s, m, number);
        }
    }
    return number;
}

static void on_instruction(eep_machine *m, uint32_t pc, uint32_t word, void *data)
{
    survey *s = data;
    uint64_t moment = eep_observer_moment(s->observer);
    if (moment > s->timeline->draw_moment ||
        (moment % 4096 == 0 && eep_seconds(CLOCK_MONOTONIC) > s->deadline)) {
        eep_machine_fail(m, "surveyed");
        return;
    }
    const eep_instruction *row = eep_decode_cached(m, word);
    if (!row) {
        return;
    }
    uint32_t number = place_at(s, m, pc, word);
    if (moment < s->difference) {
        s->places[number].last = moment + 1;
        s->last = pc;
    }
    if (s->call && pc != s->call + 4) {
        if (pc != s->call + 8) { /* else it was stubbed */
            visit_callee(s, m, pc, number);
        }
        s->call = 0;
    }
    if (s->places[number].idle.count) {
        try_idle_edits(s, m, number);
    }
    if (row->kind == OP_CALL || row->kind == OP_CALL_REGISTER) {
        s->call = pc;
        s->call_place = number;
    } else if ((row->traits & BRANCH) && row->kind != OP_STEP && !eep_always_taken(row, word)) {
        visit_branch(s, m, pc, word, number);
    }
}

/* Ordering */

static int compare_moments(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* How many places the original was still to visit between `moment` and the difference. This measures a
 * distance better than time does, since a long loop is only a few places. */
static size_t places_after(const uint64_t *lasts, size_t count, uint64_t moment)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        *(lasts[middle] <= moment ? &low : &high) = middle + (lasts[middle] <= moment);
    }
    return count - low;
}

static int compare_priorities(const void *a, const void *b)
{
    return compare_moments(&((const candidate *)a)->priority, &((const candidate *)b)->priority);
}

static eep_edits order(survey *s)
{
    size_t count = s->pcs.count;
    uint64_t *lasts = eep_alloc(count, sizeof *lasts);
    for (size_t i = 0; i < count; i++) {
        lasts[i] = s->places[i].last;
    }
    qsort(lasts, count, sizeof *lasts, compare_moments);
    for (size_t i = 0; i < s->count; i++) {
        candidate *c = &s->found[i];
        size_t distance = c->moment > s->difference ? count
                                                    : (places_after(lasts, count, c->moment) +
                                                       places_after(lasts, count, s->places[c->place].last)) /
                                                          2;
        c->priority = (uint64_t)c->edit.weight * (NEARNESS + distance) << 32 | i;
    }
    free(lasts);
    eep_edits edits = {0};
    if (s->count) {
        qsort(s->found, s->count, sizeof *s->found, compare_priorities);
    }
    for (const candidate *c = s->found; c < s->found + s->count; c++) {
        if (!c->edit.only_if || s->places[c->place].varies >> c->edit.only_if & 1) {
            eep_edits_add(&edits, c->edit);
        }
    }
    return edits;
}

eep_edits eep_survey(eep_observer *observer, const eep_resolved_case *resolved, const eep_timeline *timeline,
                     const eep_clues *clues, double deadline, uint32_t *last)
{
    survey s = {.observer = observer,
                .timeline = timeline,
                .clues = clues,
                .difference = EEP_MIN(timeline->moment, timeline->draw_moment),
                .deadline = deadline};
    eep_machine *m = eep_observer_machine(observer);
    eep_snapshot *unused = eep_snapshot_create();
    eep_machine_trace(m, on_instruction, &s);
    eep_recording recording = eep_observer_run(observer, resolved, unused);
    eep_machine_trace(m, NULL, NULL);
    eep_recording_free(&recording);
    eep_snapshot_destroy(unused);

    eep_edits edits = order(&s);
    *last = s.last;
    for (size_t i = 0; i < s.pcs.count; i++) {
        free(s.places[i].idle.items);
    }
    free(s.places);
    free(s.found);
    eep_index_free(&s.pcs);
    eep_index_free(&s.conditions);
    eep_index_free(&s.functions);
    return edits;
}
