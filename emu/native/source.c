/* Writes a routine as C. Only numbers come from the guest: every name here is one of ours. */
#include "emu/native/native.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"
#include "base/memory.h"
#include "prelude.inc"

static const char *const bodies[OP_COUNT] = {
#define OP(name, body, otherwise) [OP_##name] = #body,
#include "emu/engines/ops.def"
#undef OP
};

typedef struct {
    const eep_native_routine *routine;
    const eep_native_step *step;
    eep_buffer text;
    unsigned done; /* instructions that have run since the budget was last reduced */
    bool used[SLOT_COUNT];
    eep_access_group *groups;
} writer;

typedef struct {
    char text[24];
} name;

/* The bodies reach HI, LO and the accumulator through the machine, so those have no variable. */
static bool has_variable(unsigned slot)
{
    return slot < SLOT_DISCARD || slot == SLOT_CC || (slot >= SLOT_FPR && slot < SLOT_COUNT);
}

static name variable(writer *w, unsigned slot)
{
    name n = {"unused"};
    if (has_variable(slot)) {
        w->used[slot] = slot != 0;
        snprintf(n.text, sizeof n.text, "r%u", slot);
    } else if (slot != SLOT_DISCARD && slot < SLOT_COUNT) {
        snprintf(n.text, sizeof n.text, "m->r.low[%u]", slot);
    }
    return n;
}

static name label(uint32_t site, uint32_t pc)
{
    name n;
    snprintf(n.text, sizeof n.text, "at_%" PRIx32 "_%" PRIx32, site, pc);
    return n;
}

static name way_out(uint32_t site)
{
    name n = {"out"};
    if (site) {
        snprintf(n.text, sizeof n.text, "out_%" PRIx32, site);
    }
    return n;
}

static void write_stuck(writer *w)
{
    eep_buffer_printf(&w->text, "STUCK(%" PRIu32 "u, %u, %s)\n", w->step->pc, w->done,
                      way_out(w->step->site).text);
}

static void write_body(writer *w, eep_op_kind kind, const eep_op *op, bool is_checked)
{
    eep_buffer_printf(&w->text, "%s(m, OPERANDS(%u, %u, %u, %" PRId32 ", %s, %s, %s, %d))", bodies[kind],
                      op->d, op->s, op->t, op->imm, variable(w, op->d).text, variable(w, op->s).text,
                      variable(w, op->t).text, is_checked);
}

static eep_op_kind prepare(const writer *w, uint32_t word, eep_op *op)
{
    *op = (eep_op){.pc = w->step->pc};
    return eep_prepare_op(op, eep_decode(word), word, w->routine->model);
}

/* Whether the next step is that at `pc`, and is reached in no other way. */
static bool runs_into_next(const writer *w, const eep_native_step *step, uint32_t pc)
{
    const eep_native_step *next = step + 1;
    return next < w->routine->steps + w->routine->count && next->site == step->site && next->pc == pc &&
           !next->is_label;
}

static void write_general(writer *w, const eep_op *op)
{
    size_t count = 0;
    const eep_instruction_group *const *groups = eep_instruction_groups(&count);
    for (size_t g = 0; g < count; g++) {
        for (size_t row = 0; row < groups[g]->count; row++) {
            if (&groups[g]->rows[row] == op->instruction) {
                eep_buffer_printf(&w->text, "GENERAL(%zu, %zu, %" PRIu32 "u);\n", g, row, op->word);
            }
        }
    }
}

static void write_check(writer *w, const eep_access_group *g)
{
    name pointer = variable(w, g->base);
    eep_buffer_printf(&w->text, "if (!spans_ram(%s, %" PRId32 ", %" PRId32 ", %u)", pointer.text, g->all.low,
                      g->all.high, g->alignment);
    if (g->stores.low <= g->stores.high) {
        eep_buffer_printf(&w->text,
                          " || !is_writable(m, %s + %" PRId32 ") || !is_writable(m, %s + %" PRId32 ")",
                          pointer.text, g->stores.low, pointer.text, g->stores.high);
    }
    eep_buffer_puts(&w->text, ") ");
    write_stuck(w);
}

static void write_instruction(writer *w, bool is_slot)
{
    eep_op op;
    eep_op_kind kind = prepare(w, is_slot ? w->step->slot : w->step->word, &op);
    const eep_access_group *group = &w->groups[2 * (w->step - w->routine->steps) + is_slot];
    if (group->is_leader) {
        write_check(w, group);
    }
    if (kind == OP_GENERAL) {
        write_general(w, &op);
    } else if (kind != OP_NOTHING) {
        eep_buffer_puts(&w->text, "if (RARELY(!");
        write_body(w, kind, &op, group->is_member);
        eep_buffer_puts(&w->text, ")) ");
        /* The console's products are in doubt too often to leave for each. */
        if (kind >= OP_FABS && w->routine->model == EEP_FPU_CONSOLE) {
            write_general(w, &op);
        } else {
            write_stuck(w);
        }
    }
    if (has_variable(op.d) && !eep_writes_vector(&op)) {
        eep_buffer_printf(&w->text, "%s = m->r.low[%u];\n", variable(w, op.d).text, op.d);
    }
}

/* Native code records no coverage. It is stuck wherever there is any still to record. */
static void write_guard(writer *w, unsigned way)
{
    if (w->routine->covering) {
        eep_buffer_printf(&w->text, "if (!IS_SETTLED(%" PRIu32 "u, %u)) ", w->step->pc, way);
        write_stuck(w);
    }
}

static void write_count(writer *w, unsigned more)
{
    eep_buffer_printf(&w->text, "budget -= %u;\n", w->done + more);
}

/* Every loop has a branch backward, so only those look at the budget. */
static void write_jump(writer *w, uint32_t site, uint32_t pc, bool may_loop)
{
    bool is_here = eep_native_routine_find(w->routine, site, pc) != NULL;
    if (is_here) {
        eep_buffer_printf(&w->text, "%sgoto %s;\n", may_loop ? "if (USUALLY(budget >= 0)) " : "",
                          label(site, pc).text);
    }
    if (!is_here || may_loop) {
        eep_buffer_printf(&w->text, "JUMP_OUT(%" PRIu32 "u, %" PRIu32 "u, %s)\n", w->step->pc, pc,
                          way_out(site).text);
    }
}

static void write_onward(writer *w, unsigned done, uint32_t pc)
{
    w->done += done;
    if (!runs_into_next(w, w->step, pc)) {
        write_count(w, 0);
        write_jump(w, w->step->site, pc, false);
        w->done = 0;
    }
}

static void write_conditional(writer *w, eep_op_kind kind, const eep_op *op)
{
    const eep_native_step *step = w->step;
    bool is_likely = op->instruction->traits & LIKELY;
    eep_buffer_puts(&w->text, "if (!");
    write_body(w, kind, op, false);
    eep_buffer_puts(&w->text, ") {\n");
    write_guard(w, SETTLED_TAKEN);
    write_instruction(w, true);
    write_count(w, 2);
    write_jump(w, step->site, (uint32_t)op->imm, (uint32_t)op->imm <= step->pc);
    eep_buffer_puts(&w->text, "}\n");
    write_guard(w, SETTLED_NOT_TAKEN);
    if (!is_likely) {
        write_instruction(w, true);
    }
    write_onward(w, is_likely ? 1 : 2, step->pc + 8);
}

static void write_call(writer *w, const eep_op *op, const char *target)
{
    const eep_native_step *step = w->step;
    eep_buffer_printf(&w->text, "LINK(%u, %s, %" PRIu32 "u);\n", op->d, variable(w, op->d).text,
                      step->pc + 8);
    if (step->has_copy) {
        write_jump(w, step->pc, (uint32_t)op->imm, false);
        eep_buffer_printf(&w->text, "%s: push_frame(m, %" PRIu32 "u, %s, NULL); goto out;\n",
                          way_out(step->pc).text, step->pc + 8, target);
        return;
    }
    eep_buffer_printf(&w->text, "CALL(%" PRIu32 "u, %s)\n", step->pc, target);
    if (eep_native_routine_find(w->routine, 0, step->pc + 8)) {
        eep_buffer_printf(&w->text, "READ_REGISTERS goto %s;\n", label(0, step->pc + 8).text);
    } else {
        eep_buffer_puts(&w->text, "return returned;\n");
    }
}

static void write_unconditional(writer *w, eep_op_kind kind, const eep_op *op)
{
    const eep_native_step *step = w->step;
    name target = {"(uint32_t)next"};
    if (kind == OP_JUMP || kind == OP_CALL) {
        snprintf(target.text, sizeof target.text, "%" PRIu32 "u", (uint32_t)op->imm);
    } else {
        eep_buffer_printf(&w->text, "next = (uint32_t)%s;\n", variable(w, op->s).text);
    }
    if (kind == OP_RETURN && !step->site) {
        eep_buffer_puts(&w->text, "if (!RETURNS_TO(next)) ");
        write_stuck(w);
    }
    write_instruction(w, true);
    write_count(w, 2);
    if (kind == OP_JUMP) {
        write_jump(w, step->site, (uint32_t)op->imm, (uint32_t)op->imm <= step->pc);
    } else if (kind == OP_CALL || kind == OP_CALL_REGISTER) {
        write_call(w, op, target.text);
    } else if (step->site) {
        write_jump(w, 0, step->site + 8, false);
    } else {
        eep_buffer_printf(&w->text, "m->came_from = %" PRIu32 "u; %s\n", step->pc,
                          kind == OP_RETURN ? "m->depth--; goto out;"
                                            : "if (budget >= 0) goto enter; goto out;");
    }
}

static bool follows_call(const writer *w)
{
    const eep_native_step *before =
        w->step->site ? NULL : eep_native_routine_find(w->routine, 0, w->step->pc - 8);
    eep_op op;
    if (!before || before->is_stuck) {
        return false;
    }
    eep_op_kind kind = prepare(w, before->word, &op);
    return (op.instruction->traits & BRANCH) && (op.d != SLOT_DISCARD || kind == OP_CALL_REGISTER);
}

static void write_step(writer *w)
{
    const eep_native_step *step = w->step;
    eep_buffer_printf(&w->text, "%s:\n", label(step->site, step->pc).text);
    if (follows_call(w)) {
        write_guard(w, SETTLED_ONWARD);
    }
    eep_op op;
    eep_op_kind kind = step->is_stuck ? OP_STEP : prepare(w, step->word, &op);
    if (kind == OP_STEP) {
        write_stuck(w);
    } else if (!(op.instruction->traits & BRANCH)) {
        write_instruction(w, false);
        write_onward(w, 1, step->pc + 4);
        return;
    } else if (!eep_always_taken(op.instruction, step->word)) {
        write_conditional(w, kind, &op);
        return;
    } else {
        write_unconditional(w, eep_plain_kind_of_branch(kind, &op), &op);
    }
    w->done = 0;
}

static void write_entries(const writer *w, eep_buffer *out)
{
    const eep_native_routine *r = w->routine;
    const char *is_ready = r->covering ? "IS_SETTLED(next % EEP_RAM_SIZE, SETTLED_ONWARD)" : "1";
    eep_buffer_printf(out, "if (USUALLY(next == %" PRIu32 "u) && %s) { READ_REGISTERS goto %s; }\n", r->start,
                      is_ready, label(0, r->start).text);
    eep_buffer_printf(out,
                      "if (!%s) STUCK(next, 0, out)\nREAD_REGISTERS\nif (0) { enter: if (!%s) goto out; }\n"
                      "switch (next) {\n",
                      is_ready, is_ready);
    for (const eep_native_step *step = r->steps; step < r->steps + r->count; step++) {
        if (step->is_entry) {
            eep_buffer_printf(out, "case %" PRIu32 "u: goto %s;\n", step->pc, label(0, step->pc).text);
        }
    }
    eep_buffer_puts(out, "}\nout: return (eep_native_exit){next, budget};\n");
}

void eep_write_routine(const eep_native_routine *routine, const char *key, eep_buffer *out)
{
    writer w = {.routine = routine, .groups = eep_group_accesses(routine)};
    for (w.step = routine->steps; w.step < routine->steps + routine->count; w.step++) {
        write_step(&w);
    }
    eep_buffer_puts(out, "#undef READ_REGISTERS\n#define READ_REGISTERS");
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        if (w.used[slot]) {
            eep_buffer_printf(out, " r%u = m->r.low[%u];", slot, slot);
        }
    }
    eep_buffer_printf(out, "\nROUTINE(f_%s) {\nBEGIN;\n", key);
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        if (w.used[slot]) {
            eep_buffer_printf(out, "uint64_t r%u;\n", slot);
        }
    }
    write_entries(&w, out);
    eep_buffer_printf(out, "%s}\n", w.text.data);
    eep_buffer_free(&w.text);
    free(w.groups);
}

void eep_write_prelude(eep_buffer *out)
{
    eep_buffer_printf(out, "%s_Static_assert(sizeof(eep_machine) == %zu, \"another compiler's layout\");\n",
                      prelude, sizeof(eep_machine));
}

const char *eep_host_flag(void)
{
#ifdef __x86_64__
    bool is_recent =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    return is_recent ? "-march=haswell" : NULL;
#else
    return NULL;
#endif
}

void eep_native_routine_key(const eep_native_routine *routine, char key[EEP_KEY_DIGITS + 1])
{
    static const char build[] = EEP_VERSION " " EEP_HOST;
    struct sha256_ctx hash;
    char hex[65];
    sha256_init(&hash);
    sha256_update(&hash, sizeof build, (const uint8_t *)build);
    sha256_update(&hash, 1, &(uint8_t){eep_host_flag() != NULL});
    sha256_update(&hash, sizeof version, (const uint8_t *)version);
    sha256_update(&hash, sizeof *routine + routine->count * sizeof *routine->steps, (const uint8_t *)routine);
    eep_hash_finish(&hash, hex);
    snprintf(key, EEP_KEY_DIGITS + 1, "%s", hex);
}
