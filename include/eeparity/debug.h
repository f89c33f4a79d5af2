/* What a debugger or a binding needs: every register, running by steps, breakpoints and watchpoints.
 *
 *     eep_handle breakpoint = eep_machine_add_hook(m, address, NULL, NULL);
 *     eep_machine_begin(m, function, arguments, count, 0, 0);
 *     while (eep_machine_resume(m, UINT64_MAX, &hit) == EEP_STOP_BREAKPOINT) { ... }
 *     eep_machine_end(m, &result);
 *
 * While it is paused, a machine can do all that it can in a hook. So a binding needs no callbacks. */
#ifndef EEPARITY_DEBUG_H
#define EEPARITY_DEBUG_H

#include <eeparity/call.h>

/* Registers. 0 to 31 are the general ones. */

enum {
    EEP_REG_F0 = 32,  /* 32 float registers */
    EEP_REG_VF0 = 64, /* VU0's 32 vector registers */
    EEP_REG_VI0 = 96, /* its 16 integer registers, then its control registers as cfc2 numbers them */
    EEP_REG_VU_STATUS = EEP_REG_VI0 + 16,
    EEP_REG_VU_MAC = EEP_REG_VI0 + 17,
    EEP_REG_VU_CLIP = EEP_REG_VI0 + 18,
    EEP_REG_VU_R = EEP_REG_VI0 + 20,
    EEP_REG_VU_I = EEP_REG_VI0 + 21,
    EEP_REG_VU_Q = EEP_REG_VI0 + 22,
    EEP_REG_VU_ACC = 128,
    EEP_REG_HI, /* the upper halves of HI and LO belong to the second multiply pipeline */
    EEP_REG_LO,
    EEP_REG_SA, /* in bytes */
    EEP_REG_PC,
    EEP_REG_FCR31,
    EEP_REG_ACC,
    EEP_REG_COUNT,
};

/* The number of "a0", "r4", "f12", "vf1", "vi1", "vu_q", "hi", "pc", "fcr31" and so on, or -1. Registers 8
 * to 11 are "a4" to "a7", and also "t0" to "t3" as in the disassembly. */
EEP_API int eep_register_find(const char *name);

/* Bits that a register lacks read as zero. Writing them, or a constant register, does nothing. Changing the
 * pc abandons the rest of the present instruction, and any branch whose delay slot that is. */
EEP_API void eep_machine_get_register(eep_machine *m, unsigned index, eep_quad *value);
EEP_API void eep_machine_set_register(eep_machine *m, unsigned index, const eep_quad *value);

/* Hooks and watches that can be removed one by one */

typedef uint64_t eep_handle; /* never used twice; 0 if the machine has failed instead */

typedef enum {
    EEP_ACCESS_READ = 1,
    EEP_ACCESS_WRITE = 2,
} eep_access;

/* As eep_machine_hook. With no `hook` it is a breakpoint, which pauses eep_machine_resume. */
EEP_API eep_handle eep_machine_add_hook(eep_machine *m, uint32_t address, eep_hook *hook, void *data);

/* As eep_machine_watch, for either or both kinds of `access`. With no `watch` it is a watchpoint, which
 * pauses after the access, with the pc still at its instruction. Watching reads makes every load slower. */
EEP_API eep_handle eep_machine_add_watch(eep_machine *m, uint32_t address, uint32_t size, unsigned access,
                                         eep_watch *watch, void *data);

/* False if it was removed already. */
EEP_API bool eep_machine_remove(eep_machine *m, eep_handle handle);

/* Running */

typedef enum {
    EEP_STOP_FINISHED, /* the call returned, or a hook ended it */
    EEP_STOP_STEPPED,
    EEP_STOP_BREAKPOINT,
    EEP_STOP_WATCHPOINT,
    EEP_STOP_INTERRUPTED,
    EEP_STOP_FAILED,
} eep_stop;

/* The breakpoint or watchpoint, and for the second the access. */
typedef struct {
    eep_handle handle;
    uint32_t address, size;
    eep_access access;
} eep_hit;

/* Goes on from the pc, for at most `steps` instructions; with 0 it only finishes the watches of the last. A
 * delay slot is a step of its own. `hit` may be NULL. In a hook it can only run a call that the hook has
 * begun. */
EEP_API eep_stop eep_machine_resume(eep_machine *m, uint64_t steps, eep_hit *hit);

/* Pauses the present or next eep_machine_resume within microseconds; eep_machine_call and eep_machine_invoke
 * fail instead. This alone may be called from another thread or a signal handler. */
EEP_API void eep_machine_interrupt(eep_machine *m);

/* At a breakpoint on a function's first instruction, returns to $ra as EEP_HOOK_RETURN does. */
EEP_API bool eep_machine_return(eep_machine *m);

/* Forgets the failure, and keeps memory and registers. */
EEP_API void eep_machine_clear_failure(eep_machine *m);

/* Writes the text of an instruction as snprintf does: "jal 0x0019c460 <rand>". `program` may be NULL. */
EEP_API size_t eep_instruction_text(const eep_program *program, uint32_t pc, uint32_t word, char *text,
                                    size_t size);

#endif
