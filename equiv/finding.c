/* An input that shows something: shrunk, run again from its word, and put into a result. */
#include "equiv/function_check.h"

#include "base/memory.h"

bool eep_load_input(eep_function_check *c, const char *word, unsigned *conclusions)
{
    eep_start_afresh(c);
    eep_search_be_plain(c->worker->inputs.search, true);
    bool ok = eep_read_input(c->trial, word, conclusions);
    c->trial->comparer.results.certain |= *conclusions & EEP_CONCLUDED_RESULT ? c->likely_results : 0;
    c->trial->budget = *conclusions & EEP_CONCLUDED_UNRUNNABLE ? LARGEST_BUDGET / 16 : REPLAY_BUDGET;
    return ok;
}

typedef struct {
    eep_function_check *c;
    eep_finding finding;
    uint64_t deadline;
} shrinking;

static bool still_holds(void *data)
{
    const shrinking *s = data;
    return s->c->trial->steps < s->deadline && eep_try_input(s->c->trial) == s->finding;
}

void eep_shrink_input(eep_function_check *c, eep_buffer *word)
{
    eep_trial *t = c->trial;
    unsigned conclusions = 0;
    eep_load_input(c, word->data, &conclusions);
    uint64_t before = t->steps;
    shrinking s = {c, eep_try_input(t), 0};
    s.deadline = t->steps + SHRINKING_STEPS;
    t->budget = EEP_MIN(t->budget, t->steps - before + USUAL_BUDGET);
    /* To tell a slow candidate from one that hangs, a count must shrink even from its usual value. */
    const eep_inputs *in = &c->worker->inputs;
    for (unsigned i = 1; t->outcomes[EEP_CANDIDATE].ending == EEP_ENDING_HANG && i <= in->numbers.count;
         i++) {
        eep_variable *v = eep_search_variable(in->search, i);
        v->is_shrunk_to_zero = v->has_usual;
    }
    if (s.finding > EEP_FINDING_SAME && !t->conditions.from_state) {
        eep_search_shrink(c->worker->inputs.search, still_holds, &s);
        eep_buffer_clear(word);
        eep_write_input(t, conclusions, false, word);
    }
}

/* The reason is the first difference, unless running callees has turned that into another. */
static void take_down(const eep_trial *t, const eep_behaviour_difference *d, unsigned round, void *data)
{
    eep_function_check *c = data;
    eep_equiv_result *r = c->result;
    bool keeps_first = round && t->difference.kind <= EEP_DIFFERENCE_ARGUMENT && !t->difference.is_weak;
    eep_buffer_clear(&r->input);
    if (keeps_first) {
        eep_buffer_puts(&r->input, "then:      ");
        eep_explain_difference(t, d, &r->input);
        eep_buffer_puts(&r->input, "\n");
        return;
    }
    c->told = *d;
    c->told_conditions = t->conditions;
    eep_buffer_clear(&r->reason);
    eep_buffer_clear(&r->details);
    eep_explain_difference(t, d, &r->reason);
    eep_explain_instructions(t, d, &r->details);
}

static void add_remark(eep_function_check *c, eep_finding finding, bool differs)
{
    static const char *const remarks[EEP_FINDING_COUNT] = {
        [EEP_FINDING_UNRUNNABLE] = " (the callee could not be run to see whether that matters)",
        [EEP_FINDING_IDLE_ARGUMENT] = " (running the callee showed no effect of that)",
        [EEP_FINDING_POSSIBLE_V0] = " (it may be no result: --signature would say)",
        [EEP_FINDING_POSSIBLE_F0] = " (it may be no result: --signature would say)",
        [EEP_FINDING_WEAK] = " (which may mean nothing)",
    };
    eep_buffer_puts(&c->result->reason, remarks[finding] ? remarks[finding] : "");
    if (differs && c->options->fpu == EEP_FPU_CONSOLE) {
        eep_use_fpu(c, EEP_FPU_MANUAL);
        if (eep_try_input(c->trial) == EEP_FINDING_SAME) {
            eep_buffer_puts(&c->result->reason,
                            " (only under --fpu console, where the order of a product's operands matters)");
        }
        eep_use_fpu(c, EEP_FPU_CONSOLE);
    }
}

bool eep_tell_finding(eep_function_check *c, const char *word)
{
    eep_trial *t = c->trial;
    eep_equiv_result *r = c->result;
    unsigned conclusions = 0;
    eep_load_input(c, word, &conclusions);
    t->witness = take_down;
    t->witness_data = c;
    eep_finding finding = eep_try_input(t);
    t->witness = NULL;
    if (finding <= EEP_FINDING_SAME) {
        eep_equiv_result_free(r);
        return false;
    }
    eep_buffer_puts(&r->details, eep_buffer_text(&r->input));
    eep_buffer_clear(&r->input);
    eep_explain_input(t, &r->details);
    eep_write_input(t, conclusions, true, &r->input);
    bool differs = finding == EEP_FINDING_DIFFERENCE ||
                   (finding == EEP_FINDING_UNRUNNABLE && (conclusions & EEP_CONCLUDED_UNRUNNABLE));
    /* A shrunk input lies at the edge of what counts as a hang, if the candidate is merely slow on it. */
    if (differs && t->outcomes[EEP_CANDIDATE].ending == EEP_ENDING_HANG) {
        t->patience *= 16;
        differs = eep_try_input(t) == finding;
        eep_buffer_puts(&r->reason, differs ? "" : " (it ends if given longer)");
    }
    if (differs && t->conditions.from_state) {
        eep_explain_reach(t, &r->reason);
    }
    add_remark(c, finding, differs);
    r->verdict = differs ? EEP_EQUIV_DIFFERS : EEP_EQUIV_INCONCLUSIVE;
    return true;
}
