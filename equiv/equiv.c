/* From a pair of functions to a verdict: the search, and what it concludes. */
#include "equiv/function_check.h"

#include <eeparity/call.h>

#include "base/memory.h"
#include "equiv/impossible.h"

static eep_hook_action go_on(eep_machine *m, void *data)
{
    (void)m;
    (void)data;
    return EEP_HOOK_CONTINUE;
}

eep_equiv_worker *eep_equiv_worker_create(const eep_program *original, const eep_candidate *candidate,
                                          eep_error *err)
{
    eep_equiv_worker *w = eep_alloc(1, sizeof *w);
    eep_candidate_free_memory(candidate, &w->pool, &w->pool_size);
    w->pool_size = EEP_MIN(w->pool_size, EEP_MOST_BLOCKS * EEP_BLOCK_SIZE) - EEP_STACK_SIZE;
    for (unsigned i = 0; i < 2; i++) {
        eep_side *s = w->trial.comparer.sides[i] = &w->trial.sides[i];
        s->machine = i ? eep_candidate_machine(candidate, err) : eep_machine_create(original, err);
        if (!s->machine) {
            eep_equiv_worker_destroy(w);
            return NULL;
        }
        s->which = i;
        s->original = w->trial.sides;
        s->candidate = candidate;
        s->is_linked = eep_candidate_is_linked(candidate);
        s->code.machine = s->machine;
        s->code.original = original;
        s->code.candidate = i ? candidate : NULL;
        s->stack = w->pool + w->pool_size;
        s->stack_top = s->stack + EEP_STACK_SIZE - 0x1000;
        eep_machine_place_stack(s->machine, s->stack, EEP_STACK_SIZE);
        /* A made-up pointer to a function leads to its block, where a machine must take there to be code. */
        for (unsigned block = 0; block < w->pool_size / EEP_BLOCK_SIZE; block++) {
            eep_machine_hook(s->machine, eep_block_address(w->pool, block), go_on, NULL);
        }
        eep_machine_checkpoint(s->machine);
        eep_machine_trace(s->machine, eep_side_trace, s);
        eep_side_catch_hardware(s);
    }
    return w;
}

void eep_equiv_worker_destroy(eep_equiv_worker *w)
{
    for (unsigned i = 0; w && i < 2; i++) {
        eep_machine_destroy(w->trial.sides[i].machine);
        eep_code_free(&w->trial.sides[i].code);
        free(w->trial.outcomes[i].stores);
        free(w->trial.outcomes[i].captured);
        free(w->trial.others[i].stores);
        free(w->trial.others[i].captured);
    }
    if (w) {
        eep_inputs_free(&w->inputs);
        free(w->trial.comparer.found);
        free(w);
    }
}

void eep_equiv_result_free(eep_equiv_result *result)
{
    eep_buffer_free(&result->reason);
    eep_buffer_free(&result->details);
    eep_buffer_free(&result->input);
}

void eep_use_fpu(eep_function_check *c, eep_fpu_model model)
{
    eep_machine_set_fpu(c->trial->sides[0].machine, model);
    eep_machine_set_fpu(c->trial->sides[1].machine, model);
}

void eep_start_afresh(eep_function_check *c)
{
    eep_equiv_worker *w = c->worker;
    eep_inputs_free(&w->inputs);
    w->inputs = (eep_inputs){.search = eep_search_create(c->options->seed),
                             .program = c->trial->sides[0].code.original,
                             .hints = c->hints,
                             .pool = w->pool,
                             .pool_size = w->pool_size};
    w->inputs.entry_state = eep_program_state_at(w->inputs.program, c->trial->sides[0].function->address);
    c->trial->conditions = (eep_conditions){.inputs = &w->inputs};
    c->trial->comparer.results = c->results;
    c->trial->patience = PATIENCE;
    c->trial->witness = NULL;
    c->trial->is_searching = false;
}

/* ---- Whether there is a result ---- */

static void find_results(eep_function_check *c)
{
    const eep_register_set usual = REG_BIT(REG_V0) | REG_BIT(REG_F0);
    eep_side *sides = c->trial->sides;
    eep_c_type declared = c->hints->signature.result;
    if (declared.class != EEP_C_UNKNOWN) {
        bool is_single = declared.class == EEP_C_FLOAT && declared.size == 4;
        c->results.certain = declared.class == EEP_C_VOID ? 0 : REG_BIT(is_single ? REG_F0 : REG_V0);
        c->results.size = declared.size;
        return;
    }
    const eep_routine *original = sides[EEP_ORIGINAL].function, *candidate = sides[EEP_CANDIDATE].function;
    eep_register_set used = 0;
    bool has_callers = eep_results_used_by_callers(&sides[EEP_ORIGINAL].code, original->address, &used);
    eep_register_set certain = (used & original->spoils) | (original->leaves & candidate->leaves);
    if (!certain) {
        certain =
            usual & (original->leaves | (candidate->is_unoptimized && !has_callers ? candidate->leaves : 0));
    }
    c->results.certain = certain;
    c->results.possible =
        certain || has_callers ? 0 : usual & ~original->lacks & (~candidate->lacks | candidate->leaves);
    c->likely_results = c->results.possible & candidate->leaves;
}

/* A function that has a result always sets it, and without optimization does so itself unless a callee has.
 */
static void rule_out_results(eep_function_check *c)
{
    eep_result_registers *results = &c->trial->comparer.results;
    for (unsigned side = 0; side < 2 && results->possible; side++) {
        const eep_outcome *o = &c->trial->outcomes[side];
        for (unsigned i = 0; i < EEP_COUNT(o->results) && o->ending == EEP_ENDING_RETURN; i++) {
            uint16_t flags = o->results[i].flags;
            bool is_unset = ((flags & EEP_IS_PENDING) && (flags & EEP_IS_RUBBISH)) || (flags & EEP_IS_UPPER);
            bool is_left_over = c->trial->sides[side].function->is_unoptimized && !(flags & EEP_IS_ANSWER);
            results->possible &=
                is_unset || is_left_over ? ~REG_BIT(eep_result_register(i)) | c->likely_results : RESULTS;
        }
    }
}

/* ---- The search ---- */

static void add_constants(eep_function_check *c, const eep_side *s)
{
    uint32_t upper[32] = {0};
    for (uint32_t pc = s->function->address; pc - s->function->address < s->function->size; pc += 4) {
        uint32_t word = eep_machine_load32(s->machine, pc);
        unsigned opcode = word >> 26;
        uint32_t value = opcode == 0xF   ? word << 16
                         : opcode >= 0xC ? field_unsigned(word)
                                         : (uint32_t)field_signed(word);
        if (opcode >= 8 && opcode <= 0xF && field_rs(word) != REG_SP && field_rs(word) != REG_GP) {
            value |= opcode == 0xD ? upper[field_rs(word)] : 0;
            upper[field_rt(word)] = opcode == 0xF ? value : 0;
            if (value >= EEP_RAM_SIZE || !eep_origin_of_constant(value)) {
                eep_search_add_constant(c->worker->inputs.search, (uint64_t)(int64_t)(int32_t)value);
            }
        }
    }
}

void eep_count_run(eep_function_check *c)
{
    eep_equiv_result *r = c->result;
    r->runs++;
    for (unsigned side = 0; side < 2; side++) {
        const eep_side *s = &c->trial->sides[side];
        for (uint32_t i = 0; i < s->function->size / 4 && r->reached[side] < r->directions[side]; i++) {
            unsigned new = s->reached[i] & s->function->marks[i] & ~c->reached[side][i];
            if (new) {
                c->reached[side][i] |= new;
                r->reached[side] += (unsigned)__builtin_popcount(new);
            }
        }
    }
    rule_out_results(c);
}

/* A direction that no input can take does not count. */
static void leave_out_impossible(eep_function_check *c)
{
    for (unsigned side = 0; side < 2; side++) {
        eep_side *s = &c->trial->sides[side];
        for (uint32_t i = 0, tried = 0; i < s->function->size / 4 && tried < MOST_PROOFS; i++) {
            for (unsigned direction = EEP_WANT_TAKEN; direction <= EEP_WANT_NOT_TAKEN; direction++) {
                if ((s->function->marks[i] & direction & ~c->reached[side][i]) && ++tried &&
                    eep_is_impossible(&s->code, s->function, i, direction == EEP_WANT_TAKEN)) {
                    c->reached[side][i] |= direction;
                    c->result->directions[side]--;
                }
            }
        }
    }
}

static bool is_runnable(const eep_function_check *c, uint32_t callee)
{
    uint32_t number = 0;
    return eep_index_find(&c->runnable, callee, &number);
}

/* Calls that differ by inlining are expected, so one that cannot be checked counts only if none ever can. */
static void remember(eep_function_check *c, eep_finding finding)
{
    const eep_trial *t = c->trial;
    if (finding == EEP_FINDING_UNRUNNABLE) {
        bool is_of_argument = t->difference.kind == EEP_DIFFERENCE_ARGUMENT && !t->difference.is_weak;
        if (!is_runnable(c, t->callee) && (!c->unrunnable || is_runnable(c, c->unrunnable))) {
            c->unrunnable = t->callee;
            c->unrunnable_is_weak =
                t->difference.is_weak || t->difference.kind == EEP_DIFFERENCE_MEMORY_AT_CALL;
            eep_buffer_clear(&c->inputs[finding]);
            eep_write_input(t, 0, false, &c->inputs[finding]);
        }
        if (!is_of_argument) {
            return;
        }
        finding = EEP_FINDING_IDLE_ARGUMENT;
    }
    if (!c->inputs[finding].size) {
        eep_write_input(t, 0, false, &c->inputs[finding]);
    }
}

static bool has_coverage(const eep_equiv_result *r, double share)
{
    return r->reached[0] >= share * r->directions[0] - 1e-9 &&
           r->reached[1] >= share * r->directions[1] - 1e-9 && r->runs >= FEWEST_RUNS;
}

static bool goes_on(const eep_function_check *c, uint64_t steps)
{
    const eep_equiv_result *r = c->result;
    uint64_t effort = c->options->effort;
    bool is_complete = has_coverage(r, 1) && !c->inputs[EEP_FINDING_IDLE_ARGUMENT].size;
    uint64_t runs = effort * (RUNS_FOR_A_FUNCTION + RUNS_FOR_A_DIRECTION * (uint64_t)r->directions[0]);
    return !c->inputs[EEP_FINDING_DIFFERENCE].size && !c->worker->inputs.exhausted &&
           !(c->options->abandon && *c->options->abandon) &&
           (is_complete ? steps < effort * USUAL_STEPS && r->runs < runs
                        : steps < effort * STEPS_WHILE_INCOMPLETE);
}

static void search(eep_function_check *c)
{
    eep_trial *t = c->trial;
    eep_try_saved_state(c);
    eep_start_afresh(c);
    eep_search *search = c->worker->inputs.search;
    add_constants(c, &t->sides[0]);
    add_constants(c, &t->sides[1]);
    t->is_searching = true;
    /* Most inputs that run long would never end, so the budget is what inputs that showed a new branch
     * needed. */
    uint64_t budget = USUAL_BUDGET;
    bool has_proved = false;
    for (uint64_t start = t->steps, number = 1; goes_on(c, t->steps - start); number++) {
        t->budget = EEP_MIN(budget * (number % 512 == 64 ? 128 : number % 32 ? 1 : 8), LARGEST_BUDGET);
        eep_search_next(search);
        eep_finding finding = eep_try_input(t);
        bool is_valid = finding != EEP_FINDING_NONE && finding != EEP_FINDING_UNRUNNABLE;
        unsigned reached = c->result->reached[0] + (c->result->runs > 0);
        if (t->callees_ran) {
            eep_index_add(&c->runnable, t->callee);
        }
        if (finding > EEP_FINDING_SAME) {
            remember(c, finding);
            eep_search_branch(search, t->difference.pcs[0] | 3, is_valid);
        }
        if (is_valid) {
            eep_count_run(c);
            c->agreeing_results += finding == EEP_FINDING_SAME;
        }
        if (c->result->reached[0] + (c->result->runs > 0) > reached) {
            budget = EEP_MAX(budget, t->outcomes[0].steps + t->outcomes[0].steps / 4);
        }
        eep_search_done(search, is_valid);
        if (!has_proved && t->steps - start >= USUAL_STEPS / 2) {
            has_proved = true;
            leave_out_impossible(c);
        }
    }
    c->results.possible = t->comparer.results.possible;
}

/* Draws what conclusions many inputs allow, and tells of the first finding that is left. */
static bool tell_findings(eep_function_check *c)
{
    for (eep_finding f = EEP_FINDING_DIFFERENCE; f < EEP_FINDING_COUNT; f++) {
        eep_buffer *word = &c->inputs[f];
        eep_register_set result = f == EEP_FINDING_POSSIBLE_V0   ? REG_BIT(REG_V0)
                                  : f == EEP_FINDING_POSSIBLE_F0 ? REG_BIT(REG_F0)
                                                                 : 0;
        if (!word->size || (result & ~c->results.possible) ||
            (f == EEP_FINDING_UNRUNNABLE && is_runnable(c, c->unrunnable))) {
            continue;
        }
        word->data[0] += f == EEP_FINDING_UNRUNNABLE && !c->unrunnable_is_weak ? EEP_CONCLUDED_UNRUNNABLE
                         : (result & c->likely_results) && c->agreeing_results >= FEWEST_RUNS
                             ? EEP_CONCLUDED_RESULT
                             : 0;
        char *found = eep_strdup(word->data);
        eep_shrink_input(c, word);
        if (!eep_tell_finding(c, word->data) && !eep_tell_finding(c, found)) {
            c->result->verdict = EEP_EQUIV_INCONCLUSIVE;
            eep_buffer_puts(&c->result->reason,
                            "a difference showed once, but not when its input was run again");
        }
        free(found);
        return true;
    }
    return false;
}

static void conclude(eep_function_check *c)
{
    eep_equiv_result *r = c->result;
    if (tell_findings(c)) {
        return;
    }
    r->verdict = has_coverage(r, c->options->min_coverage) ? EEP_EQUIV_AGREES : EEP_EQUIV_INCONCLUSIVE;
    if (c->state_trouble) {
        r->verdict = EEP_EQUIV_INCONCLUSIVE;
        eep_buffer_printf(&r->reason, "%s; otherwise ", c->state_trouble);
    }
    if (r->runs < FEWEST_RUNS) {
        eep_buffer_printf(&r->reason, "the original returned on %s of the inputs",
                          r->runs ? "too few" : "none");
        return;
    }
    eep_buffer_printf(&r->reason,
                      "no difference in %llu runs, which took %u of the original's %u branch directions and "
                      "%u of the candidate's %u",
                      (unsigned long long)r->runs, r->reached[0], r->directions[0], r->reached[1],
                      r->directions[1]);
    eep_explain_unreached(&c->trial->sides[0], c->reached[0], &r->details);
    eep_explain_unreached(&c->trial->sides[1], c->reached[1], &r->details);
}

static void replay(eep_function_check *c)
{
    unsigned conclusions = 0;
    eep_equiv_result *r = c->result;

    if (!eep_load_input(c, c->options->input, &conclusions)) {
        r->verdict = EEP_EQUIV_ERROR;
        eep_buffer_puts(&r->reason, "--input takes the word that a replay command gives it");
    } else if (!eep_tell_finding(c, c->options->input)) {
        r->verdict = EEP_EQUIV_INCONCLUSIVE;
        eep_buffer_puts(&r->reason, "this input shows no difference");
    }
    if (r->verdict != EEP_EQUIV_ERROR) {
        eep_count_run(c);
    }
    if (r->verdict != EEP_EQUIV_ERROR && c->options->debugging.debugger) {
        eep_debug_replay(c);
    }
}

void eep_equiv_check(eep_equiv_worker *w, const eep_pair *pair, const eep_hints *hints,
                     const eep_equiv_options *options, eep_equiv_result *result)
{
    eep_function_check c = {
        .worker = w, .trial = &w->trial, .hints = hints, .options = options, .result = result};
    eep_side *sides = w->trial.sides;
    *result = (eep_equiv_result){.verdict = pair->problem ? EEP_EQUIV_ERROR : EEP_EQUIV_IDENTICAL};
    if (pair->problem || pair->identical) {
        eep_buffer_puts(&result->reason,
                        pair->problem ? pair->problem : "the same instructions and constants");
        return;
    }
    for (unsigned i = 0; i < 2; i++) {
        eep_machine_reset(sides[i].machine);
        sides[i].function = eep_routine_at(&sides[i].code, i ? pair->address : pair->original);
        if (!sides[i].function) {
            result->verdict = EEP_EQUIV_ERROR;
            eep_buffer_printf(&result->reason, "the %s has no code there", i ? "candidate" : "original");
            return;
        }
    }
    for (unsigned i = 0; i < 2; i++) {
        uint32_t count = sides[i].function->size / 4;
        sides[i].reached = eep_alloc(count, 1);
        c.reached[i] = eep_alloc(count, 1);
        for (uint32_t k = 0; k < count; k++) {
            result->directions[i] += (unsigned)__builtin_popcount(sides[i].function->marks[k] & EEP_WANTS);
        }
    }
    eep_use_fpu(&c, options->fpu);
    find_results(&c);
    if (options->input) {
        replay(&c);
    } else {
        search(&c);
        conclude(&c);
    }
    for (unsigned i = 0; i < 2; i++) {
        free(sides[i].reached);
        free(c.reached[i]);
    }
    for (size_t i = 0; i < EEP_COUNT(c.inputs); i++) {
        eep_buffer_free(&c.inputs[i]);
    }
    eep_index_free(&c.runnable);
}
