/* An R5900 with 32 MB of RAM, for calling one function at a time.
 *
 *     eep_machine *m = eep_machine_create(program, &err);
 *     eep_machine_stub(m, "printf", eep_stub_return_zero, NULL);
 *     eep_machine_checkpoint(m);
 *     for (each case) {
 *         eep_machine_reset(m);
 *         uint32_t out = eep_machine_alloc(m, 64);
 *         eep_machine_call(m, eep_machine_symbol(m, "generate"), &(eep_call){.ints = {out, 7}});
 *         uint32_t first = eep_machine_load32(m, out);
 *         if (eep_machine_failure(m)) { ... }
 *     }
 *
 * Failures stick, as a stream's do: a fault in the guest, a spent budget, a missing symbol or a host access
 * outside the guest's memory is kept until the next reset. Meanwhile calls do nothing, so it is enough to
 * ask once at the end. A machine belongs to one thread at a time.
 *
 * call.h has calls with any arguments, and debug.h has every register, stepping and breakpoints. */
#ifndef EEPARITY_MACHINE_H
#define EEPARITY_MACHINE_H

#include <eeparity/fpu.h>
#include <eeparity/program.h>

typedef struct eep_machine eep_machine;

#define EEP_RAM_SIZE 0x02000000U

/* Returns a machine with `program` loaded and checkpointed; with NULL, its RAM is all zero. */
EEP_API eep_machine *eep_machine_create(const eep_program *program, eep_error *err);
EEP_API void eep_machine_destroy(eep_machine *m);
EEP_API const eep_program *eep_machine_program(const eep_machine *m);

/* The default is EEP_FPU_CONSOLE. */
EEP_API void eep_machine_set_fpu(eep_machine *m, eep_fpu_model model);

/* By default a misaligned access or an overflowing add is a fault, as on a console. A lenient machine
 * carries it out and counts a warning. */
EEP_API void eep_machine_set_lenient(eep_machine *m, bool lenient);

/* How code is run. The results are the same. A new machine has that of EEPARITY_ENGINE, or else the first. */
typedef enum {
    EEP_ENGINE_AUTO,        /* hot functions are compiled in the background */
    EEP_ENGINE_INTERPRETER, /* nothing is */
    EEP_ENGINE_NATIVE,      /* every function is, before it first runs */
} eep_engine;
EEP_API void eep_machine_set_engine(eep_machine *m, eep_engine engine);

/* Makes the present memory, heap and kernel the state that a reset returns to. */
EEP_API void eep_machine_checkpoint(eep_machine *m);

/* Undoes every write since the checkpoint, at a cost that grows only with what was written, and clears the
 * registers and any failure. A state that was saved at a function's first instruction gives its registers
 * instead. Settings, hooks, watches, coverage and counters stay. */
EEP_API void eep_machine_reset(eep_machine *m);

/* Failures */

typedef struct {
    bool hang;          /* the budget was spent; otherwise a fault */
    uint32_t pc;        /* 0 if no guest code was running */
    char cause[160];    /* one line: "load from 0x04000000, beyond RAM" */
    char function[96];  /* the readable name of the function at pc, or "" */
    char message[1024]; /* the cause, pc, function, instruction and call stack */
} eep_failure;

/* The first failure since the last reset, or NULL. */
EEP_API const eep_failure *eep_machine_failure(const eep_machine *m);

/* Records a fault that the host has found, and returns false. From a hook, this ends the call. */
EEP_API bool eep_machine_fail(eep_machine *m, const char *format, ...) EEP_PRINTF(2);

/* Memory. Outside the guest's memory these fail the machine, and reads give zeros. Watches do not see them.
 */

EEP_API uint8_t eep_machine_load8(eep_machine *m, uint32_t address);
EEP_API uint16_t eep_machine_load16(eep_machine *m, uint32_t address);
EEP_API uint32_t eep_machine_load32(eep_machine *m, uint32_t address);
EEP_API uint64_t eep_machine_load64(eep_machine *m, uint32_t address);
EEP_API void eep_machine_store8(eep_machine *m, uint32_t address, uint8_t value);
EEP_API void eep_machine_store16(eep_machine *m, uint32_t address, uint16_t value);
EEP_API void eep_machine_store32(eep_machine *m, uint32_t address, uint32_t value);
EEP_API void eep_machine_store64(eep_machine *m, uint32_t address, uint64_t value);
EEP_API bool eep_machine_write(eep_machine *m, uint32_t address, const void *bytes, size_t size);
EEP_API bool eep_machine_fill(eep_machine *m, uint32_t address, uint8_t value, size_t size);

/* The guest's bytes in place, to read until the machine next runs or is written; NULL outside its memory. */
EEP_API const uint8_t *eep_machine_view(eep_machine *m, uint32_t address, size_t size);

/* The same for a NUL-terminated string; "" if it is outside the guest's memory or runs out of it. */
EEP_API const char *eep_machine_text(eep_machine *m, uint32_t address);

/* A zeroed block, 16-aligned and at least 16 bytes long, from a heap that starts at 0x01000000 unless the
 * program is in the way. Only a reset frees it. Fails the machine when the heap is full. */
EEP_API uint32_t eep_machine_alloc(eep_machine *m, uint32_t size);

/* The address of a symbol of the program. If there is none, fails the machine, naming it. */
EEP_API uint32_t eep_machine_symbol(eep_machine *m, const char *name);

/* Calls */

enum {
    EEP_REG_V0 = 2, /* the integer result */
    EEP_REG_A0 = 4, /* the first of eight integer arguments */
    EEP_REG_GP = 28,
    EEP_REG_SP = 29,
    EEP_REG_RA = 31,
};

typedef struct {
    int64_t ints[8];   /* registers 4 to 11, as given: sign-extend a 32-bit value, as the ABI does */
    eep_f32 floats[8]; /* $f12 to $f19 */
    uint64_t budget;   /* instructions, after which the call is a hang; 0 for no limit */
} eep_call;

/* Runs the function at `address` from zeroed registers, with $gp set and the stack near the top of RAM,
 * until it returns or a hook ends it. Returns false if the machine has failed. In a hook, use
 * eep_machine_invoke. */
EEP_API bool eep_machine_call(eep_machine *m, uint32_t address, const eep_call *call);

/* The low 64 bits of a general register, and a float register. */
EEP_API uint64_t eep_machine_reg(const eep_machine *m, unsigned index);
EEP_API void eep_machine_set_reg(eep_machine *m, unsigned index, uint64_t value);
EEP_API eep_f32 eep_machine_freg(const eep_machine *m, unsigned index);
EEP_API void eep_machine_set_freg(eep_machine *m, unsigned index, eep_f32 value);

/* Totals since the machine was created: instructions run, what leniency allowed, and time in calls. */
EEP_API uint64_t eep_machine_instructions(const eep_machine *m);
EEP_API uint64_t eep_machine_native_instructions(const eep_machine *m);
EEP_API uint64_t eep_machine_warnings(const eep_machine *m);
EEP_API uint64_t eep_machine_nanoseconds(const eep_machine *m);

/* In a hook, a watch or a tracer, or after a failure: fills `pcs` with the address of the current
 * instruction and then of each call that led to it, and returns how many it filled. */
EEP_API size_t eep_machine_stack(const eep_machine *m, uint32_t *pcs, size_t capacity);

/* Hooks and watches. Code and memory that have none run at full speed. */

typedef enum {
    EEP_HOOK_CONTINUE, /* run the instruction */
    EEP_HOOK_RETURN,   /* return to $ra instead: the hook was the function */
    EEP_HOOK_FINISH,   /* end the whole call here, successfully */
} eep_hook_action;

typedef eep_hook_action eep_hook(eep_machine *m, void *data);

/* Calls `hook` before the instruction at `address`. Of several there the newest goes first, and the first
 * that does not continue decides. */
EEP_API void eep_machine_hook(eep_machine *m, uint32_t address, eep_hook *hook, void *data);

/* Removes every hook at `address`; false if there was none. */
EEP_API bool eep_machine_unhook(eep_machine *m, uint32_t address);

/* eep_machine_hook at every function of this name. Fails the machine if there is no such symbol. */
EEP_API void eep_machine_stub(eep_machine *m, const char *function, eep_hook *hook, void *data);

/* Ready-made hooks: return 0; return eep_machine_alloc of the first argument, as operator new does. */
EEP_API eep_hook_action eep_stub_return_zero(eep_machine *m, void *data);
EEP_API eep_hook_action eep_stub_new(eep_machine *m, void *data);

/* One pointer for hooks to find the state of the case that is running. */
EEP_API void eep_machine_set_user(eep_machine *m, void *user);
EEP_API void *eep_machine_user(const eep_machine *m);

/* Is called after each store of the guest that touches the watched bytes, with that store's range. */
typedef void eep_watch(eep_machine *m, uint32_t address, uint32_t size, void *data);
EEP_API void eep_machine_watch(eep_machine *m, uint32_t address, uint32_t size, eep_watch *watch, void *data);

/* Is called before every instruction, delay slots included, which is slow. NULL ends the tracing. */
typedef void eep_tracer(eep_machine *m, uint32_t pc, uint32_t word, void *data);
EEP_API void eep_machine_trace(eep_machine *m, eep_tracer *tracer, void *data);

/* Coverage */

enum {
    EEP_COVER_RAN = 1,
    EEP_COVER_TAKEN = 2,     /* a conditional branch went to its target */
    EEP_COVER_NOT_TAKEN = 4, /* and fell through */
};

/* Starts recording what runs. eep_machine_coverage gives the EEP_COVER_ bits of one instruction. */
EEP_API void eep_machine_cover(eep_machine *m);
EEP_API unsigned eep_machine_coverage(const eep_machine *m, uint32_t address);

#endif
