/* What a kernel needs to run a whole program on a machine: system calls, thread contexts, and a say in what
 * happens when the program touches hardware that is not emulated. */
#ifndef EEP_EMU_SYSTEM_H
#define EEP_EMU_SYSTEM_H

#include <eeparity/debug.h>

#define EEP_SCRATCHPAD 0x70000000U
#define EEP_SCRATCHPAD_SIZE 0x4000U
#define EEP_VU0_DATA 0x11004000U
#define EEP_VU0_DATA_SIZE 0x1000U

/* Whether any hook, such as a stub, is or has been set at `address`. A target may set its own for each case.
 */
bool eep_machine_was_hooked(const eep_machine *m, uint32_t address);

/* eep_machine_hook for the user's --stub: breakpoints at `address` are passed over, so that it also wins over
 * the stubs that a binding sets later. */
void eep_machine_override(eep_machine *m, uint32_t address, eep_hook *hook, void *data);

/* Runs in place of the instruction `word` at the machine's pc. */
typedef void eep_substitute(eep_machine *m, uint32_t word, void *data);

/* A machine has one substitute at a time, for any number of addresses. NULL puts the instruction back. */
void eep_machine_substitute(eep_machine *m, uint32_t address, eep_substitute *substitute, void *data);

/* The engine of the machines that are made from now on. With -1, it is that of EEPARITY_ENGINE again. */
void eep_choose_engine(int engine);
bool eep_engine_parse(const char *name, eep_engine *engine);

/* In a watch of a store: the bytes that were there before. */
eep_quad eep_machine_overwritten(const eep_machine *m);

/* From now on no call has a larger budget than this, whatever it asks for. 0 ends that. */
void eep_machine_limit_budget(eep_machine *m, uint64_t most);

/* All that a thread owns. VU0 is shared between threads, as on a console. All zeros is a valid context. */
typedef struct {
    eep_quad gpr[32];
    eep_quad hi, lo; /* the upper halves belong to the second multiply pipeline */
    uint32_t sa;
    uint32_t pc; /* the next instruction to run */
    uint32_t fpr[32];
    uint32_t fcr31;
    uint32_t acc;
    bool acc_overflowed;
} eep_context;

/* For use between runs and in a system call's handler, where pc is already past the `syscall`. */
void eep_machine_get_context(const eep_machine *m, eep_context *context);
void eep_machine_set_context(eep_machine *m, const eep_context *context);

/* Handles a `syscall`, whose number is in register 3. It may switch contexts. It returns false to end the run
 * successfully, and calls eep_machine_fail to end it as a fault. A new machine has the kernel's. */
typedef bool eep_syscall_handler(eep_machine *m, void *data);
void eep_machine_on_syscall(eep_machine *m, eep_syscall_handler *handler, void *data);

/* Runs from the current context until the handler or a hook ends the run; after that it may be called again
 * to go on. `budget` is in instructions, 0 for no limit. Returns false if the machine has failed. */
bool eep_machine_run(eep_machine *m, uint64_t budget);

typedef enum {
    EEP_UNEMULATED_LOAD,        /* from a device: timers, DMA, the GS, the IOP, the BIOS ROM */
    EEP_UNEMULATED_STORE,       /* to one */
    EEP_UNEMULATED_COP0_READ,   /* mfc0 and its kin; `address` is the register's number */
    EEP_UNEMULATED_COP0_WRITE,  /* mtc0 and its kin */
    EEP_UNEMULATED_INSTRUCTION, /* another privileged instruction, or the start of a VU micro program */
} eep_unemulated_kind;

typedef struct {
    eep_unemulated_kind kind;
    const char *what; /* a fixed text that completes "... is out of scope": "DMA", "a VU micro program" */
    uint32_t pc;
    uint32_t address;
    uint32_t size;  /* of a load or store, in bytes */
    eep_quad value; /* what is written; for a read, zero until the handler fills it in */
} eep_unemulated;

/* Returns true to go on as if the access had been made, or the instruction had done nothing. On false, the
 * run stops with a message that says what is out of scope. */
typedef bool eep_unemulated_handler(eep_machine *m, eep_unemulated *access, void *data);
void eep_machine_on_unemulated(eep_machine *m, eep_unemulated_handler *handler, void *data);

#endif
