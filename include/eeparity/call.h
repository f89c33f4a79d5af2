/* Calls by the program's own convention (EABI or n32), and the memory that they use.
 *
 *     uint32_t text = eep_machine_temporary(m, "-0x1f", 6);
 *     eep_value arguments[] = {eep_value_i32(text), eep_value_i32(0), eep_value_i32(16)};
 *     eep_returned result;
 *     if (eep_machine_invoke(m, eep_machine_symbol(m, "strtol"), arguments, 3, 0, 0, &result)) { ... }
 *
 * A call can be made from a hook or a watch, or while another is paused. It then starts from the present
 * registers, uses the stack below the present one, and puts the registers back when it ends. */
#ifndef EEPARITY_CALL_H
#define EEPARITY_CALL_H

#include <eeparity/machine.h>

/* A 128-bit register, by lanes of each width. Lane 0 is the lowest. */
typedef union {
    uint64_t u64[2];
    int64_t s64[2];
    uint32_t u32[4];
    int32_t s32[4];
    uint16_t u16[8];
    int16_t s16[8];
    uint8_t u8[16];
    int8_t s8[16];
} eep_quad;

/* An argument. On the stack it takes 8 bytes, so one with upper bits has to fit in a register. */
typedef struct {
    eep_quad bits;
    bool is_float; /* a single float, in the lowest 32 bits */
} eep_value;

/* A pointer or any 32-bit integer, which is sign-extended even if it is unsigned. */
EEP_API eep_value eep_value_i32(uint32_t value);
EEP_API eep_value eep_value_i64(uint64_t value);
EEP_API eep_value eep_value_f32(eep_f32 value);
/* The EE does doubles in software, and passes them as 64-bit integers. */
EEP_API eep_value eep_value_f64(double value);

/* The registers that can hold a result. */
typedef struct {
    eep_quad v0;
    eep_f32 f0;
} eep_returned;

enum {
    EEP_ARGUMENT_LIMIT = 256,
    EEP_NESTING_LIMIT = 200, /* calls from hooks, one within another */
};

enum {
    /* Start from the present registers and not from zeros. $sp and $ra are still set, and $gp if it is 0. */
    EEP_CALL_KEEP_REGISTERS = 1,
    /* If the program's saved state is at this function's first instruction, start from its registers and its
     * stack. Any arguments that are given replace its own, from the first on. */
    EEP_CALL_FROM_STATE = 2,
};

/* Runs the function at `address` until it returns or a hook ends it. After `budget` instructions it is a
 * hang; 0 sets no limit but that of an outer call. `result` may be NULL. False if the machine has failed. */
EEP_API bool eep_machine_invoke(eep_machine *m, uint32_t address, const eep_value *arguments, size_t count,
                                uint64_t budget, unsigned flags, eep_returned *result);

/* The same in parts, with eep_machine_resume (debug.h) between them. Each begin that succeeds needs an end,
 * which may come before the function has returned. A failed machine keeps the registers of its failure. */
EEP_API bool eep_machine_begin(eep_machine *m, uint32_t address, const eep_value *arguments, size_t count,
                               uint64_t budget, unsigned flags);
EEP_API bool eep_machine_end(eep_machine *m, eep_returned *result);

/* How many calls have begun and not ended. */
EEP_API unsigned eep_machine_call_depth(const eep_machine *m);

/* What the guest wrote to standard output and error since the outermost call began, up to 1 MB. */
EEP_API const char *eep_machine_output(const eep_machine *m, size_t *size);

/* The heap and the stack lie where the program has no segment, overlay, symbol or saved data. A reset undoes
 * what the functions below did since the checkpoint. Each of them fails the machine if it cannot do its job.
 */

/* Copies an argument's bytes to the heap. The block is reused once such blocks fill half of the free heap
 * and no call is in progress, so any number of calls can be made without a reset. To pass several, copy them
 * as one block. */
EEP_API uint32_t eep_machine_temporary(eep_machine *m, const void *bytes, size_t size);

/* Move the heap of eep_machine_alloc, and the stack, to the `size` bytes from `address`. */
EEP_API bool eep_machine_place_heap(eep_machine *m, uint32_t address, uint32_t size);
EEP_API bool eep_machine_place_stack(eep_machine *m, uint32_t address, uint32_t size);

/* Keeps both away from data that the host puts at an address of its own choice. Does nothing during a call,
 * when the stack is the guest's to hand out. */
EEP_API void eep_machine_reserve(eep_machine *m, uint32_t address, uint32_t size);

#endif
