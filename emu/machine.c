/* A machine's life, settings and registers. */
#include "emu/core.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

eep_machine *eep_machine_create(const eep_program *program, eep_error *err)
{
    eep_machine *m =
        mmap(NULL, sizeof *m, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (m == MAP_FAILED) {
        eep_fail(err, EEP_SYSTEM, "cannot reserve %zu MB of address space for a machine: %s", sizeof *m >> 20,
                 strerror(errno));
        return NULL;
    }
#ifdef MADV_NOHUGEPAGE
    madvise(m, sizeof *m, MADV_NOHUGEPAGE); /* or every byte touched could cost 2 MB */
#endif
    m->program = program;
    m->model = EEP_FPU_CONSOLE;
    eep_load_image(m);
    if (m->failed) {
        eep_fail(err, EEP_BAD_INPUT, "the program does not fit in memory: %s", m->failure.cause);
        eep_machine_destroy(m);
        return NULL;
    }
    eep_clear_registers(m);
    eep_machine_checkpoint(m);
    return m;
}

void eep_machine_destroy(eep_machine *m)
{
    if (m) {
        free(m->hooks);
        free(m->watches);
        munmap(m, sizeof *m);
    }
}

void eep_clear_registers(eep_machine *m)
{
    memset(&m->r, 0, sizeof m->r);
    m->r.vu0.vf[0].u32[3] = 0x3F800000;
    m->pc = 0;
    m->depth = 0;
    m->branch.flow = FLOW_NONE;
}

void eep_machine_reset(eep_machine *m)
{
    eep_restore_memory(m);
    eep_clear_registers(m);
    m->failed = false;
}

void eep_machine_set_fpu(eep_machine *m, eep_fpu_model model)
{
    if (model != m->model) {
        m->model = model;
        eep_drop_translations(m);
    }
}

void eep_machine_set_lenient(eep_machine *m, bool lenient)
{
    m->lenient = lenient;
}
void eep_machine_set_user(eep_machine *m, void *user)
{
    m->user = user;
}
void *eep_machine_user(const eep_machine *m)
{
    return m->user;
}
const eep_program *eep_machine_program(const eep_machine *m)
{
    return m->program;
}
uint64_t eep_machine_instructions(const eep_machine *m)
{
    return m->instructions;
}
uint64_t eep_machine_warnings(const eep_machine *m)
{
    return m->warnings;
}
uint64_t eep_machine_nanoseconds(const eep_machine *m)
{
    return m->nanoseconds;
}

uint64_t eep_machine_reg(const eep_machine *m, unsigned index)
{
    return m->r.low[index % 32];
}
void eep_machine_set_reg(eep_machine *m, unsigned index, uint64_t value)
{
    set_gpr(m, index % 32, value);
}
eep_f32 eep_machine_freg(const eep_machine *m, unsigned index)
{
    return (eep_f32){get_fpr(m, index % 32)};
}
void eep_machine_set_freg(eep_machine *m, unsigned index, eep_f32 value)
{
    set_fpr(m, index % 32, value.bits);
}
eep_quad eep_machine_quad(const eep_machine *m, unsigned index)
{
    return get_quad(m, index % 32);
}
void eep_machine_set_quad(eep_machine *m, unsigned index, eep_quad value)
{
    set_quad(m, index % 32, value);
}

void eep_machine_get_context(const eep_machine *m, eep_context *context)
{
    memset(context, 0, sizeof *context);
    for (unsigned i = 0; i < 32; i++) {
        context->gpr[i] = get_quad(m, i);
        context->fpr[i] = get_fpr(m, i);
    }
    context->hi = (eep_quad){.u64 = {m->r.low[SLOT_HI], m->r.low[SLOT_HI1]}};
    context->lo = (eep_quad){.u64 = {m->r.low[SLOT_LO], m->r.low[SLOT_LO1]}};
    context->sa = m->r.sa;
    context->pc = m->in_syscall ? m->next_pc : m->pc;
    context->fcr31 = eep_get_fcr31(m);
    context->acc = get_acc(m).bits;
    context->acc_overflowed = get_acc(m).overflowed;
}

void eep_machine_set_context(eep_machine *m, const eep_context *context)
{
    uint32_t *pc = m->in_syscall ? &m->next_pc : &m->pc;
    if (*pc != context->pc || m->r.low[EEP_REG_SP] != context->gpr[EEP_REG_SP].u64[0]) {
        /* Another thread, whose calls are not on record. */
        m->depth = 0;
        m->branch.flow = FLOW_NONE;
        *pc = context->pc;
    }
    for (unsigned i = 0; i < 32; i++) {
        set_quad(m, i, context->gpr[i]);
        set_fpr(m, i, context->fpr[i]);
    }
    for (unsigned pipeline = 0; pipeline < 2; pipeline++) {
        *hi_of(m, pipeline) = context->hi.u64[pipeline];
        *lo_of(m, pipeline) = context->lo.u64[pipeline];
    }
    m->r.sa = context->sa % 16;
    eep_set_fcr31(m, context->fcr31);
    set_acc(m, (eep_fpu_accumulator){context->acc, context->acc_overflowed});
}
