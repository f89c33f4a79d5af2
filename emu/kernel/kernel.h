/* Just enough of the console's kernel and IOP for library code to run, and for a homebrew program to print
 * what it prints. Nothing of the host is reachable from the program but its output.
 *
 * What is out of scope stops a call, whose result would otherwise rest on made-up answers. A whole program
 * gets a warning and goes on. */
#ifndef EEP_EMU_KERNEL_KERNEL_H
#define EEP_EMU_KERNEL_KERNEL_H

#include "emu/system.h"

typedef struct eep_kernel eep_kernel;

/* A machine's handlers. They make its kernel when it is first needed. */
eep_syscall_handler eep_kernel_syscall;
eep_unemulated_handler eep_kernel_unemulated;

/* Makes *copy a copy of `kernel`. Either may be NULL. */
void eep_kernel_copy(eep_kernel **copy, const eep_kernel *kernel);

/* A call runs on the main thread, whatever became of the one before. Accepts NULL. */
void eep_kernel_begin_call(eep_kernel *k);

typedef struct {
    const char *const *arguments; /* the program's argv, its own name first */
    size_t argument_count;
    uint64_t budget; /* instructions; 0 for no limit */
    /* `stream` is 1 for standard output and 2 for standard error. */
    void (*write)(unsigned stream, const void *bytes, size_t size);
    /* Is told, once for each kind, of what the program used that is out of scope. */
    void (*warn)(const char *message);
} eep_kernel_options;

/* Runs the machine's program until it exits, giving *status, or until its main thread has ended or gone to
 * sleep and no other can run, giving 0. Returns false if the machine has failed. */
bool eep_kernel_exec(eep_machine *m, const eep_kernel_options *options, int *status);

#endif
