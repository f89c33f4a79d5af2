/* A machine's life and settings. */
#include "emu/core.h"

#include "emu/kernel/kernel.h"
#include "emu/loader/saved_state.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Most states are saved inside the kernel, whose registers are of no use to a function. */
static void start_registers(eep_machine *m)
{
    const eep_symbol *function = eep_program_saved_function(m->program);
    eep_clear_registers(m);
    if (function) {
        eep_take_saved_registers(m, function->address);
    }
}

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
    m->syscall = eep_kernel_syscall;
    m->unemulated = eep_kernel_unemulated;
    eep_load_image(m);
    eep_lay_out(m);
    if (m->failed) {
        eep_fail(err, EEP_BAD_INPUT, "the program does not fit in memory: %s", m->failure.cause);
        eep_machine_destroy(m);
        return NULL;
    }
    if (!eep_start_native(m, err)) {
        eep_machine_destroy(m);
        return NULL;
    }
    start_registers(m);
    eep_machine_checkpoint(m);
    return m;
}

void eep_machine_destroy(eep_machine *m)
{
    if (m) {
        eep_abandon_calls(m);
        eep_forget_native(m);
        eep_buffer_free(&m->output);
        free(m->kernel);
        free(m->checkpoint_kernel);
        free(m->hooks);
        free(m->watches);
        munmap(m, sizeof *m);
    }
}

void eep_machine_checkpoint(eep_machine *m)
{
    eep_checkpoint_memory(m);
    eep_kernel_copy(&m->checkpoint_kernel, m->kernel);
    m->checkpoint_layout = m->layout;
}

void eep_machine_reset(eep_machine *m)
{
    eep_abandon_calls(m);
    eep_restore_memory(m);
    eep_kernel_copy(&m->kernel, m->checkpoint_kernel);
    m->layout = m->checkpoint_layout;
    start_registers(m);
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
