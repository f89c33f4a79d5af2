/* Start-up, the table of system calls, and the one interrupt that there is. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "emu/core.h"
#include "emu/kernel/state.h"

enum {
    CALL_NUMBER_REGISTER = 3,
    RETURN_FROM_INTERRUPT = 5,
    EXIT_THREAD = 35,
    /* The first megabyte of RAM is the kernel's. */
    INTERRUPT_RETURN_CODE = 0x1000,
    THREAD_RETURN_CODE = 0x1010,
    INTERRUPT_STACK = 0x20000,
    DEFAULT_STACK_SIZE = 0x20000,
    ARGUMENT_LIMIT = 16,
    ARGUMENT_BYTES = 256,
    WARNING_LIMIT = 100,
    OUTPUT_LIMIT = 1 << 20,
    FIRST_TIMER_INTERRUPT = 9,
    LAST_TIMER_INTERRUPT = 12,
    COP0_WIRED = 6,
    COP0_COUNT = 9,
    COP0_STATUS = 12,
    STATUS_AT_START = 0x70030C11, /* coprocessors usable, interrupts on */
    STATUS_INTERRUPTS = 0x10000,
    EI = 0x42000038,
    DI = 0x42000039,
    TIMERS = 0x10000000,
    TIMERS_END = 0x10002000,
    FROM_IOP_CONTROL = 0x1000C000,
    DMA_STATUS = 0x1000E010,
    SERIAL_STATUS = 0x1000F130,
    SERIAL_OUTPUT = 0x1000F180,
};

void eep_kernel_out_of_scope(eep_kernel *k, const char *format, ...)
{
    char what[128];
    va_list args;
    va_start(args, format);
    vsnprintf(what, sizeof what, format, args);
    va_end(args);
    size_t known = k->warned.count;
    if (!k->options) {
        eep_machine_fail(k->m, "%s is out of scope", what);
    } else if (known < WARNING_LIMIT && eep_names_add(&k->warned, what) == known) {
        uint32_t pc = 0;
        eep_machine_stack(k->m, &pc, 1);
        char *message = eep_format("%s is out of scope; going on without it (first at pc 0x%08x)", what, pc);
        k->options->warn(message);
        free(message);
    }
}

void eep_kernel_write(eep_kernel *k, unsigned stream, const void *bytes, size_t size)
{
    eep_buffer *output = &k->m->output;
    if (k->options) {
        k->options->write(stream, bytes, size);
    } else {
        eep_buffer_add(output, bytes, EEP_MIN(size, OUTPUT_LIMIT - output->size));
    }
}

/* Only when it is needed, since a program may have been linked there; and only once, since a write to code
 * drops all that has been translated. */
static uint32_t write_call(eep_kernel *k, uint32_t address, uint32_t number)
{
    uint64_t code = UINT64_C(0x0000000C24030000) | number; /* li $v1, number; syscall */
    if (eep_machine_load64(k->m, address) != code) {
        eep_machine_store64(k->m, address, code);
    }
    return address;
}

uint32_t eep_kernel_thread_return(eep_kernel *k)
{
    return write_call(k, THREAD_RETURN_CODE, EXIT_THREAD);
}

static eep_kernel *kernel_of(eep_machine *m)
{
    if (!m->kernel) {
        eep_kernel *k = m->kernel = eep_alloc(1, sizeof *k);
        k->m = m;
        k->cop0_status = STATUS_AT_START;
        k->running = &k->threads[EEP_MAIN_THREAD];
        *k->running = (eep_thread){.state = EEP_THREAD_READY,
                                   .entry = m->program ? eep_program_entry(m->program) : 0,
                                   .gp = m->program ? eep_program_gp(m->program) : 0,
                                   .stack = m->layout.stack.start,
                                   .stack_size = m->layout.stack.end - m->layout.stack.start};
    }
    return m->kernel;
}

void eep_kernel_copy(eep_kernel **copy, const eep_kernel *kernel)
{
    if (!kernel) {
        free(*copy);
        *copy = NULL;
        return;
    }
    eep_kernel *k = *copy = *copy ? *copy : eep_alloc(1, sizeof *k);
    *k = *kernel;
    k->running = k->threads + (kernel->running - kernel->threads);
}

void eep_kernel_begin_call(eep_kernel *k)
{
    if (k) {
        k->running = &k->threads[EEP_MAIN_THREAD];
        k->running->state = EEP_THREAD_READY;
        k->in_interrupt = k->exited = false;
    }
}

static int32_t sys_exit(eep_kernel *k, const uint32_t *args)
{
    k->exited = true;
    k->status = (int32_t)args[0];
    if (!k->options) {
        eep_machine_fail(k->m, "the program exits with status %d", k->status);
    }
    return 0;
}

/* The block is a count, 16 pointers, and the text that they point to. */
static void pass_arguments(eep_kernel *k, uint32_t block)
{
    uint32_t text = block + 4 + 4 * ARGUMENT_LIMIT;
    uint32_t end = text + ARGUMENT_BYTES;
    eep_machine_store32(k->m, block, (uint32_t)k->options->argument_count);
    for (uint32_t i = 0; i < k->options->argument_count; i++) {
        size_t size = strlen(k->options->arguments[i]) + 1;
        if (i == ARGUMENT_LIMIT || size > end - text) {
            eep_machine_fail(k->m, "a program takes at most %d arguments of %d bytes in all, with its name",
                             ARGUMENT_LIMIT, ARGUMENT_BYTES);
            return;
        }
        eep_machine_store32(k->m, block + 4 + 4 * i, text);
        eep_machine_write(k->m, text, k->options->arguments[i], size);
        text += size;
    }
}

/* Takes $gp, the stack or -1 for the top of RAM, its size, the block for arguments and a return address. */
static int32_t sys_setup_thread(eep_kernel *k, const uint32_t *args)
{
    eep_thread *thread = k->running;
    thread->gp = args[0];
    thread->stack = args[1] == UINT32_MAX ? EEP_RAM_SIZE - args[2] : args[1];
    thread->stack_size = args[2];
    if (args[3] && k->options) {
        pass_arguments(k, args[3]);
    }
    return (int32_t)eep_thread_stack_pointer(thread);
}

/* Takes the heap's start, and its size or -1 to reach the stack. */
static int32_t sys_setup_heap(eep_kernel *k, const uint32_t *args)
{
    k->heap_end = (int32_t)args[1] < 0 ? k->running->stack : args[0] + args[1];
    return (int32_t)k->heap_end;
}

static int32_t sys_end_of_heap(eep_kernel *k, const uint32_t *args)
{
    (void)args;
    return (int32_t)(k->heap_end ? k->heap_end : eep_guest_heap_end(k->m));
}

/* No handler is ever called. Start-up code adds one for the timer behind clock(), which is not worth a
 * warning. */
static int32_t sys_add_interrupt_handler(eep_kernel *k, const uint32_t *args)
{
    if (args[0] < FIRST_TIMER_INTERRUPT || args[0] > LAST_TIMER_INTERRUPT) {
        eep_kernel_out_of_scope(k, "interrupt %u", args[0]);
    }
    return 1;
}

static int32_t sys_set_settings(eep_kernel *k, const uint32_t *args)
{
    k->settings = eep_machine_load32(k->m, args[0]);
    return 0;
}

static int32_t sys_get_settings(eep_kernel *k, const uint32_t *args)
{
    eep_machine_store32(k->m, args[0], k->settings);
    return 0;
}

/* A call with no function has nothing to do here, and only gives its result. Where a call has a second
 * number, for use in an interrupt, programs negate it. */
static const struct {
    uint32_t number, interrupt_number;
    eep_syscall *function;
    int32_t result;
} calls[] = {
    {4, 0, sys_exit, 0},
    {16, 0, sys_add_interrupt_handler, 0},
    {17, 0, NULL, 0}, /* RemoveIntcHandler */
    {18, 0, eep_sys_add_dma_handler, 0},
    {19, 0, NULL, 0},  /* RemoveDmacHandler */
    {20, 26, NULL, 1}, /* EnableIntc */
    {21, 27, NULL, 1}, /* DisableIntc */
    {22, 28, NULL, 1}, /* EnableDmac */
    {23, 29, NULL, 1}, /* DisableDmac */
    {32, 0, eep_sys_create_thread, 0},
    {33, 0, eep_sys_delete_thread, 0},
    {34, 0, eep_sys_start_thread, 0},
    {EXIT_THREAD, 0, eep_sys_exit_thread, 0},
    {36, 0, eep_sys_exit_delete_thread, 0},
    {37, 38, eep_sys_terminate_thread, 0},
    {41, 42, eep_sys_change_priority, 0},
    {43, 44, eep_sys_rotate_queue, 0},
    {47, 47, eep_sys_thread_id, 0},
    {48, 49, eep_sys_thread_status, 0},
    {50, 0, eep_sys_sleep_thread, 0},
    {51, 52, eep_sys_wake_thread, 0},
    {55, 56, eep_sys_suspend_thread, 0},
    {57, 58, eep_sys_resume_thread, 0},
    {60, 0, sys_setup_thread, 0},
    {61, 0, sys_setup_heap, 0},
    {62, 0, sys_end_of_heap, 0},
    {64, 0, eep_sys_create_semaphore, 0},
    {65, 73, eep_sys_delete_semaphore, 0},
    {66, 67, eep_sys_signal_semaphore, 0},
    {68, 0, eep_sys_wait_semaphore, 0},
    {69, 70, eep_sys_poll_semaphore, 0},
    {71, 72, eep_sys_semaphore_status, 0},
    {74, 0, sys_set_settings, 0},
    {75, 0, sys_get_settings, 0},
    {86, 86, NULL, 0}, /* SetTLBEntry */
    {90, 0, NULL, 0},  /* Copy, GetEntryAddress and SetSyscall: how ps2sdk patches the console's kernel */
    {91, 0, NULL, 0},
    {116, 0, NULL, 0},
    {100, 104, NULL, 0},  /* FlushCache */
    {118, 118, NULL, -1}, /* SifDmaStat: finished */
    {119, 119, eep_sys_sif_send, 0},
    {120, 120, NULL, 0}, /* SifSetDChain */
    {121, 0, eep_sys_sif_set_register, 0},
    {122, 0, eep_sys_sif_get_register, 0},
    {127, 0, NULL, EEP_RAM_SIZE}, /* GetMemorySize */
    {130, 0, NULL, 0},            /* InitTLB */
};

static int32_t dispatch(eep_kernel *k, uint32_t number)
{
    uint32_t args[5];
    for (unsigned i = 0; i < EEP_COUNT(args); i++) {
        args[i] = (uint32_t)eep_machine_reg(k->m, EEP_REG_A0 + i);
    }
    for (size_t i = 0; number && i < EEP_COUNT(calls); i++) {
        if (calls[i].number == number || calls[i].interrupt_number == number) {
            return calls[i].function ? calls[i].function(k, args) : calls[i].result;
        }
    }
    eep_kernel_out_of_scope(k, "system call %u", number);
    return 0;
}

static void enter_interrupt(eep_kernel *k)
{
    eep_context handler = {.pc = k->sif.handler};
    eep_context_set(&handler, EEP_REG_GP, k->sif.handler_gp);
    eep_context_set(&handler, EEP_REG_SP, INTERRUPT_STACK);
    eep_context_set(&handler, EEP_REG_RA, write_call(k, INTERRUPT_RETURN_CODE, RETURN_FROM_INTERRUPT));
    eep_machine_get_context(k->m, &k->interrupted);
    eep_machine_set_context(k->m, &handler);
    k->in_interrupt = true;
    k->running->suspended = false;
}

/* The IOP answers at once, so its interrupt comes as the call that asked returns. */
bool eep_kernel_syscall(eep_machine *m, void *data)
{
    (void)data;
    eep_kernel *k = kernel_of(m);
    uint32_t number = (uint32_t)eep_machine_reg(m, CALL_NUMBER_REGISTER);
    if (number == RETURN_FROM_INTERRUPT && k->in_interrupt) {
        eep_machine_set_context(m, &k->interrupted);
        k->in_interrupt = false;
    } else {
        int64_t result = dispatch(k, (int32_t)number < 0 ? -number : number);
        eep_machine_set_reg(m, EEP_REG_V0, (uint64_t)result);
    }
    if (k->exited || k->in_interrupt) {
        return !k->exited;
    }
    if (eep_sif_deliver(k)) {
        enter_interrupt(k);
        return true;
    }
    if (eep_kernel_schedule(k)) {
        return true;
    }
    const eep_thread *first = &k->threads[EEP_MAIN_THREAD];
    if (first->state == EEP_THREAD_WAITING && first->semaphore >= 0) {
        eep_machine_fail(m, "the main thread waits for semaphore %d, and no thread is left to signal it",
                         first->semaphore);
    } else if (!k->options) {
        eep_machine_fail(m, "the function's thread has ended or gone to sleep, and no other can run");
    }
    return false;
}

/* What every program's start-up code does is not worth a warning: it starts the timer behind clock(), looks
 * at the SIF's DMA channel and resets the TLB. The serial port is a second way to print. */
static bool use_device(eep_kernel *k, const eep_unemulated *access)
{
    uint32_t physical = access->address & 0x1FFFFFFF;
    if (access->kind == EEP_UNEMULATED_STORE && physical == SERIAL_OUTPUT) {
        eep_kernel_write(k, 1, access->value.u8, 1);
        return true;
    }
    if (access->kind == EEP_UNEMULATED_STORE) {
        return physical >= TIMERS && physical < TIMERS_END;
    }
    if (access->kind == EEP_UNEMULATED_COP0_WRITE) {
        return access->address == COP0_WIRED;
    }
    return access->kind == EEP_UNEMULATED_LOAD &&
           (physical == FROM_IOP_CONTROL || physical == DMA_STATUS || physical == SERIAL_STATUS);
}

/* Libraries switch interrupts off and wait until Status says so. Nothing else depends on the bit. */
static bool switch_interrupts(eep_kernel *k, const eep_unemulated *access)
{
    uint32_t word = access->kind == EEP_UNEMULATED_INSTRUCTION ? eep_machine_load32(k->m, access->pc) : 0;
    if (word != EI && word != DI) {
        return false;
    }
    k->cop0_status = (k->cop0_status & ~STATUS_INTERRUPTS) | (word == EI ? STATUS_INTERRUPTS : 0);
    return true;
}

bool eep_kernel_unemulated(eep_machine *m, eep_unemulated *access, void *data)
{
    (void)data;
    eep_kernel *k = kernel_of(m);
    if (access->kind == EEP_UNEMULATED_COP0_READ && access->address == COP0_STATUS) {
        access->value.u32[0] = k->cop0_status;
    } else if (access->kind == EEP_UNEMULATED_COP0_WRITE && access->address == COP0_STATUS) {
        k->cop0_status = access->value.u32[0];
    } else if (use_device(k, access) || switch_interrupts(k, access)) {
        return true;
    } else if (!k->options) {
        return false;
    } else if (access->kind == EEP_UNEMULATED_COP0_READ && access->address == COP0_COUNT) {
        access->value.u32[0] = (uint32_t)eep_machine_instructions(m);
    } else {
        eep_kernel_out_of_scope(k, "%s", access->what);
    }
    return true;
}

bool eep_kernel_exec(eep_machine *m, const eep_kernel_options *options, int *status)
{
    eep_kernel *k = kernel_of(m);
    k->options = options;
    k->running->state = EEP_THREAD_DORMANT;
    k->heap_end = k->running->stack = EEP_RAM_SIZE - DEFAULT_STACK_SIZE;
    k->running->stack_size = DEFAULT_STACK_SIZE;
    eep_sys_start_thread(k, (const uint32_t[]){EEP_MAIN_THREAD, 0});
    eep_machine_set_context(m, &k->running->context);

    bool ok = eep_machine_run(m, options->budget);
    *status = k->status;
    eep_names_free(&k->warned);
    eep_kernel_copy(&m->kernel, NULL);
    return ok;
}
