/* One side of a replay, under a debugger. */
#include "equiv/function_check.h"

static void run_side(eep_function_check *c, unsigned side)
{
    eep_trial *t = c->trial;
    uint64_t budget =
        side == EEP_ORIGINAL ? 4 * t->budget : t->patience * (t->outcomes[0].steps + USUAL_BUDGET);
    eep_side_run(&t->sides[side], &c->told_conditions, budget, &t->outcomes[side]);
}

void eep_debug_replay(eep_function_check *c)
{
    const eep_equiv_debugging *how = &c->options->debugging;
    const eep_behaviour_difference *d = &c->told;
    unsigned side = how->of_candidate ? EEP_CANDIDATE : EEP_ORIGINAL;
    eep_side *s = &c->trial->sides[side];
    if (!c->told_conditions.inputs) {
        c->told_conditions = c->trial->conditions;
    }
    if (how->of_candidate) {
        run_side(c, EEP_ORIGINAL);
    }
    size_t count = 0;
    const eep_pair *pairs = eep_candidate_pairs(s->candidate, &count);
    for (size_t i = 0; how->of_candidate && !s->is_linked && i < count; i++) {
        eep_debugger_add_function(how->debugger, pairs[i].name, pairs[i].address, pairs[i].size);
    }
    /* A first go finds where to stop. */
    uint64_t start = eep_machine_instructions(s->machine);
    s->sought = (eep_sought){d->pcs[side], eep_is_about_calls(d) ? d->event : UINT32_MAX, start};
    run_side(c, side);
    uint64_t first_stop = how->first_stop == UINT64_MAX ? s->sought.found_at - start : how->first_stop;
    s->sought.pc = 0;

    s->debugger = how->debugger;
    eep_debugger_attach(s->debugger, s->machine, first_stop);
    run_side(c, side);
    eep_debugger_leave(s->debugger);
    s->debugger = NULL;
}
