/* The kernel's tables. Its calls, their numbers and their structures are those that ps2sdk declares. */
#ifndef EEP_EMU_KERNEL_STATE_H
#define EEP_EMU_KERNEL_STATE_H

#include "base/names.h"
#include "emu/kernel/kernel.h"
#include "emu/system.h"

enum {
    EEP_THREADS = 256,
    EEP_SEMAPHORES = 256,
    EEP_MAIN_THREAD = 1,
    EEP_SIF_REPLIES = 64,
    EEP_SIF_PACKET_WORDS = 16,
};

/* The values are those that a program reads back. */
typedef enum {
    EEP_THREAD_FREE = 0,
    EEP_THREAD_READY = 2,
    EEP_THREAD_WAITING = 4,
    EEP_THREAD_DORMANT = 16,
} eep_thread_state;

typedef struct {
    eep_thread_state state;
    uint32_t entry, stack, stack_size, gp, initial_priority;
    uint32_t priority; /* the lowest number runs */
    uint64_t turn;     /* its place in the queue that it is in */
    int32_t semaphore; /* that it waits for, or -1 when it sleeps */
    uint32_t wakeups;
    bool suspended;
    eep_context context;
} eep_thread;

typedef struct {
    bool used;
    int32_t count, max_count, initial_count;
    uint32_t attributes, option;
} eep_semaphore;

typedef struct {
    uint32_t registers[8];
    uint32_t receive_buffer; /* where the program wants the IOP's packets */
    uint32_t handler;        /* of the interrupt that announces one */
    uint32_t handler_gp;
    uint32_t replies[EEP_SIF_REPLIES][EEP_SIF_PACKET_WORDS];
    uint32_t replies_made, replies_delivered;
    uint32_t request[8]; /* the start of the data last sent to a server */
} eep_sif;

struct eep_kernel {
    eep_machine *m;
    const eep_kernel_options *options; /* NULL under calls */
    eep_names warned;
    bool exited;
    int status;
    uint32_t heap_end; /* 0 until start-up code has set it */
    uint32_t settings; /* the system menu's language, screen and so on */
    uint32_t cop0_status;
    bool in_interrupt;
    eep_context interrupted;

    eep_thread threads[EEP_THREADS];
    eep_thread *running;
    uint64_t turns;
    eep_semaphore semaphores[EEP_SEMAPHORES];
    eep_sif sif;
};

/* A system call takes registers 4 to 8 and gives register 2. */
typedef int32_t eep_syscall(eep_kernel *k, const uint32_t *args);

eep_syscall eep_sys_create_thread, eep_sys_delete_thread, eep_sys_start_thread, eep_sys_exit_thread,
    eep_sys_exit_delete_thread, eep_sys_terminate_thread, eep_sys_change_priority, eep_sys_rotate_queue,
    eep_sys_thread_id, eep_sys_thread_status, eep_sys_sleep_thread, eep_sys_wake_thread,
    eep_sys_suspend_thread, eep_sys_resume_thread;
eep_syscall eep_sys_create_semaphore, eep_sys_delete_semaphore, eep_sys_signal_semaphore,
    eep_sys_wait_semaphore, eep_sys_poll_semaphore, eep_sys_semaphore_status;
eep_syscall eep_sys_add_dma_handler, eep_sys_sif_send, eep_sys_sif_get_register, eep_sys_sif_set_register;

/* Switches to the thread that should run now; false if none can. */
bool eep_kernel_schedule(eep_kernel *k);

/* Puts the IOP's next reply in the program's buffer; false if there is none, or nobody to take it. */
bool eep_sif_deliver(eep_kernel *k);

/* Writes the code that a thread's function returns to, and returns its address. */
uint32_t eep_kernel_thread_return(eep_kernel *k);

/* `stream` is 1 for standard output and 2 for standard error. */
void eep_kernel_write(eep_kernel *k, unsigned stream, const void *bytes, size_t size);

/* Fails a call because something "is out of scope", or warns of it once. */
void eep_kernel_out_of_scope(eep_kernel *k, const char *format, ...) EEP_PRINTF(2);

/* An address or other 32-bit value as a register holds it. */
static inline void eep_context_set(eep_context *context, unsigned index, uint32_t value)
{
    context->gpr[index].s64[0] = (int32_t)value;
}

/* The kernel keeps a thread's registers at the top of its stack. */
static inline uint32_t eep_thread_stack_pointer(const eep_thread *thread)
{
    return thread->stack + thread->stack_size - 0x2A0;
}

#endif
