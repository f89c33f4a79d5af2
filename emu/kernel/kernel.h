/* Runs a homebrew program from its entry point, with just enough of the console's kernel and IOP for it to
 * print what it prints. Nothing of the host is reachable from the program but its output. */
#ifndef EEP_EMU_KERNEL_KERNEL_H
#define EEP_EMU_KERNEL_KERNEL_H

#include <eeparity/machine.h>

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
