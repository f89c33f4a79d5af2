/* The runs that come first when there is a saved state: its own input, and then each number of that changed a
 * little. Every callee is run, so nothing in them is made up. */
#include "equiv/function_check.h"

#include "base/memory.h"
#include "emu/loader/program_private.h"

static uint64_t value_of(const eep_inputs *in, unsigned variable)
{
    return eep_search_value(in->search, variable);
}

/* A dump of RAM has no scratchpad. */
static bool is_in_state(const eep_inputs *in, uint32_t address)
{
    const eep_segment *memories = eep_program_saved_state(in->program)->memories;
    return eep_segment_at(memories, EEP_SAVED_MEMORIES, address) != NULL;
}

/* How many of the last trial's inputs are not the state's; SIZE_MAX if one is not even in it. *changed gets
 * one of them. */
static size_t count_changed(const eep_trial *t, unsigned *changed)
{
    const eep_inputs *in = t->conditions.inputs;
    bool knows_vectors = in->entry_state && in->entry_state->registers[EEP_REG_VF0].u32[3];
    if (t->sides[EEP_ORIGINAL].has_vectors && !knows_vectors) {
        return SIZE_MAX;
    }
    size_t count = 0;
    size_t others = 0;
    const uint16_t *used = eep_search_used(in->search, &count);
    for (size_t i = 0; i < count; i++) {
        const eep_variable *v = eep_search_variable(in->search, used[i]);
        eep_input_key key = in->list[used[i]].key;
        if (key.kind == EEP_INPUT_CHANGER) {
            continue;
        }
        if (!v->has_usual || (key.kind == EEP_INPUT_MEMORY && !is_in_state(in, key.address))) {
            return SIZE_MAX;
        }
        if (!eep_is_usual(v, value_of(in, used[i]))) {
            *changed = used[i];
            others++;
        }
    }
    return others;
}

/* Returns whether the run counts: it has a meaning, and at most `most_changed` inputs are not the state's. */
static bool try_near(eep_function_check *c, size_t most_changed)
{
    unsigned changed = 0;
    eep_finding finding = eep_try_input(c->trial);
    if (finding == EEP_FINDING_NONE || finding == EEP_FINDING_UNRUNNABLE ||
        count_changed(c->trial, &changed) > most_changed) {
        return false;
    }
    /* The candidate may only have been given too little time. */
    if (c->trial->outcomes[EEP_CANDIDATE].ending == EEP_ENDING_HANG && c->trial->budget < REPLAY_BUDGET) {
        return false;
    }
    eep_count_run(c);
    if (finding != EEP_FINDING_SAME && !c->inputs[finding].size) {
        eep_write_input(c->trial, 0, false, &c->inputs[finding]);
    }
    return true;
}

/* A number that could be an address is left as it is, since no game has a pointer a little off. */
static bool may_nudge(const eep_variable *v)
{
    return v->has_usual && !(v->size == 4 && eep_origin_of_constant(eep_unmirrored((uint32_t)v->usual)));
}

/* Many functions wait for ever on what is made up, so only a run that stays within the state gets long. */
static bool try_state(eep_function_check *c)
{
    eep_trial *t = c->trial;
    unsigned changed = 0;
    for (t->budget = LARGEST_BUDGET;; t->budget = REPLAY_BUDGET) {
        if (try_near(c, 0)) {
            return true;
        }
        eep_ending ending = t->outcomes[EEP_ORIGINAL].ending;
        if (count_changed(t, &changed) > 0) {
            return false;
        }
        if (ending == EEP_ENDING_FAULT) {
            c->state_trouble =
                c->worker->inputs.entry_state ? "the original faults on the saved state" : NULL;
            return false;
        }
        if (ending != EEP_ENDING_HANG && t->outcomes[EEP_CANDIDATE].ending != EEP_ENDING_HANG) {
            return false;
        }
        if (t->budget == REPLAY_BUDGET) {
            c->state_trouble = "the saved state's own run is too long to follow";
            return false;
        }
    }
}

void eep_try_saved_state(eep_function_check *c)
{
    static const int64_t nudges[] = {1, -1, 2, -2};
    eep_trial *t = c->trial;
    const eep_inputs *in = &c->worker->inputs;
    if (!eep_program_saved_state(t->sides[EEP_ORIGINAL].code.original)) {
        return;
    }
    eep_start_afresh(c);
    eep_search_be_plain(in->search, true);
    t->conditions.from_state = true;
    if (!try_state(c)) {
        return;
    }
    t->budget = 2 * EEP_MAX(t->outcomes[EEP_ORIGINAL].steps, t->outcomes[EEP_CANDIDATE].steps) + USUAL_BUDGET;
    uint64_t deadline = t->steps + (uint64_t)c->options->effort * USUAL_STEPS;
    size_t count = in->numbers.count;
    for (size_t i = 0;
         i < count * EEP_COUNT(nudges) && !c->inputs[EEP_FINDING_DIFFERENCE].size && t->steps < deadline;
         i++) {
        unsigned variable = 1 + (unsigned)(i % count);
        const eep_variable v = *eep_search_variable(in->search, variable);
        if (may_nudge(&v)) {
            eep_search_set(in->search, variable, v.usual + (uint64_t)nudges[i / count]);
            try_near(c, 1);
            eep_search_set(in->search, variable, v.usual);
        }
    }
}

void eep_explain_reach(const eep_trial *t, eep_buffer *out)
{
    const eep_inputs *in = t->conditions.inputs;
    unsigned changed = 0;
    size_t count = count_changed(t, &changed);
    if (count == 0) {
        eep_buffer_puts(out, " (the game can reach this: it is the saved state)");
    } else if (count == 1) {
        const eep_variable *v = eep_search_variable(in->search, changed);
        eep_buffer_puts(out, " (near the saved state: the game can reach this if ");
        eep_name_input(in, &in->list[changed], out);
        eep_buffer_puts(out, " can be ");
        eep_show_value(in, value_of(in, changed), v->size, v->type == EEP_VARIABLE_FLOAT && v->size >= 4,
                       out);
        eep_buffer_puts(out, ")");
    }
}
