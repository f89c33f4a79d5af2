/* The fast forms of integer instructions. Each returns true, or returns false having changed nothing. */
#ifndef EEP_EMU_ENGINES_OPS_H
#define EEP_EMU_ENGINES_OPS_H

#include "emu/core.h"

#define FAST static inline __attribute__((always_inline))
#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* What a body gets. In native code these are constants, and the registers' values come from variables. */
#ifdef EEP_NATIVE
typedef struct {
    uint8_t d, s, t;
    int32_t imm;
    uint64_t d_value, s_value, t_value;
    bool is_checked; /* an access that is known to be of the usual kind */
} operands;
#define IS_CHECKED(op) ((op)->is_checked)
#define SLOT(m, op, which) ((op)->which##_value)
#else
typedef eep_op operands;
#define IS_CHECKED(op) ((void)(op), false)
#define SLOT(m, op, which) ((m)->r.low[(op)->which])
#endif

FAST uint64_t s64(const eep_machine *m, const operands *op)
{
    return SLOT(m, op, s);
}
FAST uint64_t t64(const eep_machine *m, const operands *op)
{
    return SLOT(m, op, t);
}
FAST uint32_t s32(const eep_machine *m, const operands *op)
{
    return (uint32_t)s64(m, op);
}
FAST uint32_t t32(const eep_machine *m, const operands *op)
{
    return (uint32_t)t64(m, op);
}
FAST uint64_t imm64(const operands *op)
{
    return (uint64_t)(int64_t)op->imm;
}

/* An instruction has one or the other, and what it lacks is zero. So one op serves for both. */
FAST uint64_t t_or_imm(const eep_machine *m, const operands *op)
{
    return t64(m, op) | imm64(op);
}

FAST bool put64(eep_machine *m, const operands *op, uint64_t value)
{
    m->r.low[op->d] = value;
    return true;
}

FAST bool put32(eep_machine *m, const operands *op, uint32_t value)
{
    return put64(m, op, extend32(value));
}

/* clang-format off */
FAST bool op_addiu(eep_machine *m, const operands *op)  { return put32(m, op, s32(m, op) + (uint32_t)op->imm); }
FAST bool op_move(eep_machine *m, const operands *op)   { return put64(m, op, s64(m, op)); }
FAST bool op_addu(eep_machine *m, const operands *op)   { return put32(m, op, s32(m, op) + t32(m, op)); }
FAST bool op_subu(eep_machine *m, const operands *op)   { return put32(m, op, s32(m, op) - t32(m, op)); }
FAST bool op_daddu(eep_machine *m, const operands *op)  { return put64(m, op, s64(m, op) + t_or_imm(m, op)); }
FAST bool op_dsubu(eep_machine *m, const operands *op)  { return put64(m, op, s64(m, op) - t64(m, op)); }
FAST bool op_and(eep_machine *m, const operands *op)    { return put64(m, op, s64(m, op) & t_or_imm(m, op)); }
FAST bool op_or(eep_machine *m, const operands *op)     { return put64(m, op, s64(m, op) | t_or_imm(m, op)); }
FAST bool op_xor(eep_machine *m, const operands *op)    { return put64(m, op, s64(m, op) ^ t_or_imm(m, op)); }
FAST bool op_nor(eep_machine *m, const operands *op)    { return put64(m, op, ~(s64(m, op) | t64(m, op))); }
FAST bool op_slt(eep_machine *m, const operands *op)    { return put64(m, op, (int64_t)s64(m, op) < (int64_t)t_or_imm(m, op)); }
FAST bool op_sltu(eep_machine *m, const operands *op)   { return put64(m, op, s64(m, op) < t_or_imm(m, op)); }
FAST bool op_sll(eep_machine *m, const operands *op)    { return put32(m, op, s32(m, op) << op->imm); }
FAST bool op_srl(eep_machine *m, const operands *op)    { return put32(m, op, s32(m, op) >> op->imm); }
FAST bool op_sra(eep_machine *m, const operands *op)    { return put32(m, op, (int32_t)s32(m, op) >> op->imm); }
FAST bool op_sllv(eep_machine *m, const operands *op)   { return put32(m, op, s32(m, op) << t32(m, op) % 32); }
FAST bool op_srlv(eep_machine *m, const operands *op)   { return put32(m, op, s32(m, op) >> t32(m, op) % 32); }
FAST bool op_srav(eep_machine *m, const operands *op)   { return put32(m, op, (int32_t)s32(m, op) >> t32(m, op) % 32); }
FAST bool op_dsll(eep_machine *m, const operands *op)   { return put64(m, op, s64(m, op) << op->imm); }
FAST bool op_dsrl(eep_machine *m, const operands *op)   { return put64(m, op, s64(m, op) >> op->imm); }
FAST bool op_dsra(eep_machine *m, const operands *op)   { return put64(m, op, (int64_t)s64(m, op) >> op->imm); }

/* The conditions on which a branch is not taken. */
FAST bool op_equal(eep_machine *m, const operands *op)        { return s64(m, op) == t64(m, op); }
FAST bool op_unequal(eep_machine *m, const operands *op)      { return s64(m, op) != t64(m, op); }
FAST bool op_negative(eep_machine *m, const operands *op)     { return (int64_t)s64(m, op) < 0; }
FAST bool op_not_negative(eep_machine *m, const operands *op) { return (int64_t)s64(m, op) >= 0; }
FAST bool op_positive(eep_machine *m, const operands *op)     { return (int64_t)s64(m, op) > 0; }
FAST bool op_not_positive(eep_machine *m, const operands *op) { return (int64_t)s64(m, op) <= 0; }
/* clang-format on */

FAST bool op_never(eep_machine *m, const operands *op)
{
    (void)m;
    (void)op;
    return false;
}

/* With a mask, since a compiler makes a conditional move of what it finds hard to predict. */
FAST bool move_if(eep_machine *m, const operands *op, bool condition)
{
    uint64_t old = SLOT(m, op, d);
    return put64(m, op, old ^ ((old ^ s64(m, op)) & -(uint64_t)condition));
}

FAST bool op_movz(eep_machine *m, const operands *op)
{
    return move_if(m, op, t64(m, op) == 0);
}
FAST bool op_movn(eep_machine *m, const operands *op)
{
    return move_if(m, op, t64(m, op) != 0);
}

FAST bool put_unless_overflowed(eep_machine *m, const operands *op, uint64_t exact)
{
    return USUALLY(exact == extend32((uint32_t)exact)) && put64(m, op, exact);
}

FAST bool op_add(eep_machine *m, const operands *op)
{
    return put_unless_overflowed(m, op, extend32(s32(m, op)) + extend32(t32(m, op)));
}

FAST bool op_sub(eep_machine *m, const operands *op)
{
    return put_unless_overflowed(m, op, extend32(s32(m, op)) - extend32(t32(m, op)));
}

FAST bool op_addi(eep_machine *m, const operands *op)
{
    return put_unless_overflowed(m, op, extend32(s32(m, op)) + imm64(op));
}

FAST bool put_product(eep_machine *m, const operands *op, uint64_t product)
{
    set_hi_lo(m, 0, (uint32_t)(product >> 32), (uint32_t)product);
    return put32(m, op, (uint32_t)product);
}

FAST bool op_mult(eep_machine *m, const operands *op)
{
    return put_product(m, op, extend32(s32(m, op)) * extend32(t32(m, op)));
}

FAST bool op_multu(eep_machine *m, const operands *op)
{
    return put_product(m, op, (uint64_t)s32(m, op) * t32(m, op));
}

FAST bool op_div(eep_machine *m, const operands *op)
{
    int32_t dividend = (int32_t)s32(m, op);
    int32_t divisor = (int32_t)t32(m, op);
    if (RARELY(divisor == 0 || divisor == -1)) {
        return false;
    }
    set_hi_lo(m, 0, (uint32_t)(dividend % divisor), (uint32_t)(dividend / divisor));
    return true;
}

FAST bool op_divu(eep_machine *m, const operands *op)
{
    uint32_t dividend = s32(m, op);
    uint32_t divisor = t32(m, op);
    if (RARELY(divisor == 0)) {
        return false;
    }
    set_hi_lo(m, 0, dividend % divisor, dividend / divisor);
    return true;
}

/* Memory: only plain RAM, and for a store only a page that is already dirty and holds nothing special. */

FAST size_t op_address(const eep_machine *m, const operands *op)
{
    return IS_CHECKED(op) ? extend32(s32(m, op)) + imm64(op) : s32(m, op) + (uint32_t)op->imm;
}

FAST size_t quad_address(const eep_machine *m, const operands *op)
{
    return op_address(m, op) & (IS_CHECKED(op) ? SIZE_MAX : ~(size_t)15);
}

FAST bool is_aligned_ram(const operands *op, size_t address, uint32_t size)
{
    return IS_CHECKED(op) || USUALLY(!(address & ~(EEP_RAM_SIZE - size)));
}

FAST bool is_writable(const eep_machine *m, size_t address)
{
    return USUALLY(m->pages[address / PAGE_BYTES] == PAGE_DIRTY);
}

FAST bool read_ram(const eep_machine *m, const operands *op, size_t address, void *value, uint32_t size)
{
    if (!is_aligned_ram(op, address, size)) {
        return false;
    }
    memcpy(value, &m->memory[address], size);
    return true;
}

FAST bool write_ram(eep_machine *m, const operands *op, size_t address, const void *value, uint32_t size)
{
    if (!is_aligned_ram(op, address, size) || (!IS_CHECKED(op) && !is_writable(m, address))) {
        return false;
    }
    memcpy(&m->memory[address], value, size);
    return true;
}

#define LOAD(name, type)                                                                                     \
    FAST bool name(eep_machine *m, const operands *op)                                                       \
    {                                                                                                        \
        type value;                                                                                          \
        return read_ram(m, op, op_address(m, op), &value, sizeof value) && put64(m, op, (uint64_t)value);    \
    }
LOAD(op_lb, int8_t)
LOAD(op_lbu, uint8_t)
LOAD(op_lh, int16_t)
LOAD(op_lhu, uint16_t)
LOAD(op_lw, int32_t)
LOAD(op_lwu, uint32_t)
LOAD(op_ld, uint64_t)
#undef LOAD

FAST bool store_low(eep_machine *m, const operands *op, uint32_t size)
{
    uint64_t value = t64(m, op);
    return write_ram(m, op, op_address(m, op), &value, size);
}

FAST bool op_sb(eep_machine *m, const operands *op)
{
    return store_low(m, op, 1);
}
FAST bool op_sh(eep_machine *m, const operands *op)
{
    return store_low(m, op, 2);
}
FAST bool op_sw(eep_machine *m, const operands *op)
{
    return store_low(m, op, 4);
}
FAST bool op_sd(eep_machine *m, const operands *op)
{
    return store_low(m, op, 8);
}

FAST bool op_lq(eep_machine *m, const operands *op)
{
    size_t address = op_address(m, op);
    uint64_t low = 0;
    return is_aligned_ram(op, address, 16) && read_ram(m, op, address, &low, 8) &&
           read_ram(m, op, address + 8, &m->r.high[op->d], 8) && put64(m, op, low);
}

FAST bool op_sq(eep_machine *m, const operands *op)
{
    eep_quad value = {.u64 = {t64(m, op), m->r.high[op->t]}};
    return write_ram(m, op, quad_address(m, op), &value, 16);
}

/* Compilers copy structures with the unaligned accesses, so those are worth a fast form too. */

FAST uint64_t unit_mask(uint32_t size)
{
    return UINT64_MAX >> (64 - 8 * size);
}

FAST bool load_left(eep_machine *m, const operands *op, uint32_t size)
{
    uint32_t address = op_address(m, op);
    unsigned shift = 8 * (size - 1 - address % size);
    uint64_t unit = 0;
    if (!read_ram(m, op, address & -size, &unit, size)) {
        return false;
    }
    uint64_t merged = (SLOT(m, op, d) & ~(UINT64_MAX << shift)) | unit << shift;
    return size == 4 ? put32(m, op, (uint32_t)merged) : put64(m, op, merged);
}

FAST bool load_right(eep_machine *m, const operands *op, uint32_t size)
{
    uint32_t address = op_address(m, op);
    unsigned shift = 8 * (address % size);
    uint64_t unit = 0;
    if (!read_ram(m, op, address & -size, &unit, size)) {
        return false;
    }
    uint64_t merged = (SLOT(m, op, d) & ~(unit_mask(size) >> shift)) | unit >> shift;
    return size == 4 && shift == 0 ? put32(m, op, (uint32_t)merged) : put64(m, op, merged);
}

FAST bool store_masked(eep_machine *m, const operands *op, uint32_t address, uint32_t size, uint64_t mask,
                       uint64_t value)
{
    uint64_t unit = 0;
    if (!read_ram(m, op, address & -size, &unit, size)) {
        return false;
    }
    unit = (unit & ~mask) | (value & mask);
    return write_ram(m, op, address & -size, &unit, size);
}

FAST bool store_left(eep_machine *m, const operands *op, uint32_t size)
{
    uint32_t address = op_address(m, op);
    unsigned shift = 8 * (size - 1 - address % size);
    return store_masked(m, op, address, size, unit_mask(size) >> shift, t64(m, op) >> shift);
}

FAST bool store_right(eep_machine *m, const operands *op, uint32_t size)
{
    uint32_t address = op_address(m, op);
    unsigned shift = 8 * (address % size);
    return store_masked(m, op, address, size, UINT64_MAX << shift, t64(m, op) << shift);
}

FAST bool op_lwl(eep_machine *m, const operands *op)
{
    return load_left(m, op, 4);
}
FAST bool op_ldl(eep_machine *m, const operands *op)
{
    return load_left(m, op, 8);
}
FAST bool op_lwr(eep_machine *m, const operands *op)
{
    return load_right(m, op, 4);
}
FAST bool op_ldr(eep_machine *m, const operands *op)
{
    return load_right(m, op, 8);
}
FAST bool op_swl(eep_machine *m, const operands *op)
{
    return store_left(m, op, 4);
}
FAST bool op_sdl(eep_machine *m, const operands *op)
{
    return store_left(m, op, 8);
}
FAST bool op_swr(eep_machine *m, const operands *op)
{
    return store_right(m, op, 4);
}
FAST bool op_sdr(eep_machine *m, const operands *op)
{
    return store_right(m, op, 8);
}

#endif
