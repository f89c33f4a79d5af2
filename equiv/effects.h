/* Which registers an instruction reads and writes, from its row of the instruction table. */
#ifndef EEP_EQUIV_EFFECTS_H
#define EEP_EQUIV_EFFECTS_H

#include "emu/instructions/table.h"

/* Registers from 0 are the general ones, and from 32 the floats. Only those fit in a set. */
enum {
    REG_V0 = 2,
    REG_V1 = 3,
    REG_A0 = 4,
    REG_A7 = 11,
    REG_T9 = 25,
    REG_K1 = 27,
    REG_GP = 28,
    REG_SP = 29,
    REG_FP = 30,
    REG_RA = 31,
    REG_F0 = 32,
    REG_F12 = 44,
    REG_PRODUCT = 64, /* HI and LO, of both pipelines */
    REG_FLAG,         /* the float condition */
    REG_ACCUMULATOR,
    REG_COUNT,
};

typedef uint64_t eep_register_set;

#define REG_BIT(index) (UINT64_C(1) << (index))
#define INTEGER_ARGUMENTS UINT64_C(0xFF0)
#define FLOAT_ARGUMENTS (UINT64_C(0xFF) << REG_F12)
#define ARGUMENTS (INTEGER_ARGUMENTS | FLOAT_ARGUMENTS)
#define RESULTS (REG_BIT(REG_V0) | REG_BIT(REG_V1) | UINT64_C(7) << REG_F0)

/* for (EACH_REGISTER(r, set)) { ... } goes up. */
#define EACH_REGISTER(r, set)                                                                                \
    uint64_t r##_left = (set), (r);                                                                          \
    r##_left && ((r) = (uint64_t)__builtin_ctzll(r##_left), true);                                           \
    r##_left &= r##_left - 1

typedef struct {
    const eep_instruction *row; /* NULL for a word that is no instruction */
    uint32_t word;
    uint8_t reads[3], read_count; /* a store's value comes first, and a base last */
    uint8_t writes[2], write_count;
    eep_register_set read_set, write_set;
    bool is_conditional, is_call, is_vector, is_system;
} eep_effects;

/* A zeroed one is ready. */
typedef struct {
    eep_effects recent[4096];
} eep_effects_cache;

/* The result lasts until the next call. */
const eep_effects *eep_effects_of(eep_effects_cache *cache, uint32_t word);

/* The registers that a call may spoil. */
eep_register_set eep_caller_saved(eep_abi abi);

#endif
