/* The instruction table. One row says what a word is, how it prints, what it does and which fast form it
 * has. A fast form is a second copy of the meaning, which tests/emu/test_translation.c compares with the
 * handler. The rows are next to their handlers. */
#ifndef EEP_EMU_INSTRUCTIONS_TABLE_H
#define EEP_EMU_INSTRUCTIONS_TABLE_H

#include <eeparity/machine.h>

/* What an instruction reads and, as SET_, writes, in the order in which it prints. */
typedef enum {
    NO_OPERAND,
    RS,
    RT,
    SET_RD,
    SET_RT,
    MERGE_RT, /* read and written */
    SHIFT,
    SHIFT32, /* the field plus 32 */
    SIGNED,
    UNSIGNED,
    UPPER,  /* the immediate of lui */
    MEMORY, /* offset(base) */
    NEAR,   /* the target of a branch */
    FAR,    /* the target of a jump */
    FS,
    FT,
    SET_FD,
    SET_FS,
    SET_FT,
    NUMBERED, /* the coprocessor register in the rd field, by its number */
    HINT,     /* the rt field, as a number */
    COUNTER,  /* the performance counter in bits 5..1 */
    VS,
    VT,
    VT_LANE,   /* the lane in bits 1..0, broadcast */
    VS_SCALAR, /* the lane in bits 22..21 */
    VT_SCALAR, /* the lane in bits 24..23 */
    SET_VD,
    SET_VS,
    SET_VT,
    VIS,
    VIT,
    SET_VID,
    SET_VIS,
    SET_VIT,
    AT_VIS,
    AT_VIS_UP,
    AT_VIS_DOWN,
    AT_VIT_UP,
    AT_VIT_DOWN,
    SIGNED5,
    MICRO, /* the address of a micro program */
    VU_I,
    VU_Q,
    VU_R,
    SET_VU_ACC,
    SET_VU_Q,
    SET_VU_R,
    /* From here on they are implied, and do not print. */
    HI,
    LO,
    HI1,
    LO1,
    SA,
    CC, /* the condition bit of FCR31 */
    ACC,
    VU_ACC,
    SET_HI,
    SET_LO,
    SET_CC,
    SET_ACC,
    SET_RA,
} eep_operand;

enum {
    EEP_FIRST_IMPLIED = HI,
    EEP_MAX_OPERANDS = 5
};

/* How translated code runs an instruction. Those after OP_GENERAL have a fast form of their own in ops.h. */
typedef enum {
    OP_STEP,    /* it may fault or call the host, so only the stepper runs it */
    OP_NOTHING, /* it has no effect */
    OP_GENERAL, /* by its handler, which changes nothing but registers, and never fails */
#define OP(name, body, otherwise) OP_##name,
#include "emu/engines/ops.def"
#undef OP
    OP_COUNT
} eep_op_kind;

enum {
    MIPS = 1,     /* plain MIPS, which Capstone prints correctly */
    LANES = 2,    /* the mnemonic takes the destination lanes as a suffix */
    BRANCH = 4,   /* it has a delay slot */
    LIKELY = 8,   /* which runs only if it is taken */
    STORE = 16,   /* its access writes */
    PARTIAL = 32, /* its access stays within one aligned unit, whatever the address's low bits are */
    CROSS = 64,   /* one of the two halves of a cross product */
    NEGATE = 128, /* a subtraction, which its op does by adding */
    BYTES_SHIFT = 8,
};

/* Among the traits: the size of the instruction's access to memory. */
#define BYTES(count) ((count) << BYTES_SHIFT)

typedef void eep_handler(eep_machine *m, uint32_t word);

typedef struct {
    uint32_t mask;
    uint32_t match;
    const char *mnemonic;
    eep_handler *execute;
    eep_op_kind kind;
    unsigned traits;
    uint8_t operands[EEP_MAX_OPERANDS]; /* eep_operand */
} eep_instruction;

typedef struct {
    const eep_instruction *rows;
    size_t count;
} eep_instruction_group;

extern const eep_instruction_group eep_integer_instructions, eep_branch_instructions, eep_memory_instructions,
    eep_system_instructions, eep_cop1_instructions, eep_mmi_instructions, eep_mmi_multiply_instructions,
    eep_vu0_float_instructions, eep_vu0_transfer_instructions;

/* The groups, in the order in which they are searched. */
const eep_instruction_group *const *eep_instruction_groups(size_t *count);

/* NULL for a word that is no instruction. Fields that an instruction does not use must be zero. */
const eep_instruction *eep_decode(uint32_t word);

/* Whether a branch or jump goes to its target whatever the registers hold. */
bool eep_always_taken(const eep_instruction *instruction, uint32_t word);

static inline unsigned field_rs(uint32_t word)
{
    return word >> 21 & 31;
}
static inline unsigned field_rt(uint32_t word)
{
    return word >> 16 & 31;
}
static inline unsigned field_rd(uint32_t word)
{
    return word >> 11 & 31;
}
static inline unsigned field_shift(uint32_t word)
{
    return word >> 6 & 31;
}
static inline int32_t field_signed(uint32_t word)
{
    return (int16_t)word;
}
static inline uint32_t field_unsigned(uint32_t word)
{
    return word & 0xFFFF;
}

/* Both coprocessors name their registers in the same fields. */
static inline unsigned field_ft(uint32_t word)
{
    return field_rt(word);
}
static inline unsigned field_fs(uint32_t word)
{
    return field_rd(word);
}
static inline unsigned field_fd(uint32_t word)
{
    return field_shift(word);
}

/* VU0's destination lanes: x is 8 and w is 1. */
static inline unsigned field_lanes(uint32_t word)
{
    return word >> 21 & 15;
}
static inline bool has_lane(uint32_t word, unsigned lane)
{
    return field_lanes(word) & 8U >> lane;
}
static inline unsigned field_fs_lane(uint32_t word)
{
    return word >> 21 & 3;
}
static inline unsigned field_ft_lane(uint32_t word)
{
    return word >> 23 & 3;
}

static inline uint32_t near_target(uint32_t pc, uint32_t word)
{
    return pc + 4 + (uint32_t)field_signed(word) * 4;
}

static inline uint32_t far_target(uint32_t pc, uint32_t word)
{
    return ((pc + 4) & 0xF0000000) | (word & 0x03FFFFFF) << 2;
}

#endif
