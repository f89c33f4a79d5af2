/* Scalar arithmetic, logic and shifts, both multiply pipelines, and the shift-amount register. */
#include "emu/core.h"

static uint64_t signed64(uint32_t word)
{
    return (uint64_t)(int64_t)field_signed(word);
}

/* Returns whether the result is to be written. */
static bool tolerate(eep_machine *m, bool overflowed)
{
    if (overflowed && !m->lenient) {
        return eep_machine_fail(m, "integer overflow");
    }
    m->warnings += overflowed;
    return true;
}

static void add32_checked(eep_machine *m, unsigned destination, uint32_t a, uint32_t b)
{
    int32_t sum;
    if (tolerate(m, __builtin_add_overflow((int32_t)a, (int32_t)b, &sum))) {
        set_gpr(m, destination, extend32((uint32_t)sum));
    }
}

static void add64_checked(eep_machine *m, unsigned destination, uint64_t a, uint64_t b)
{
    int64_t sum;
    if (tolerate(m, __builtin_add_overflow((int64_t)a, (int64_t)b, &sum))) {
        set_gpr(m, destination, (uint64_t)sum);
    }
}

static void exec_sub(eep_machine *m, uint32_t w)
{
    int32_t difference;
    if (tolerate(m, __builtin_sub_overflow((int32_t)rs32(m, w), (int32_t)rt32(m, w), &difference))) {
        set_rd32(m, w, (uint32_t)difference);
    }
}

static void exec_dsub(eep_machine *m, uint32_t w)
{
    int64_t difference;
    if (tolerate(m, __builtin_sub_overflow((int64_t)rs64(m, w), (int64_t)rt64(m, w), &difference))) {
        set_rd64(m, w, (uint64_t)difference);
    }
}

static void exec_add(eep_machine *m, uint32_t w)
{
    add32_checked(m, field_rd(w), rs32(m, w), rt32(m, w));
}
static void exec_addi(eep_machine *m, uint32_t w)
{
    add32_checked(m, field_rt(w), rs32(m, w), signed64(w));
}
static void exec_dadd(eep_machine *m, uint32_t w)
{
    add64_checked(m, field_rd(w), rs64(m, w), rt64(m, w));
}
static void exec_daddi(eep_machine *m, uint32_t w)
{
    add64_checked(m, field_rt(w), rs64(m, w), signed64(w));
}
static void exec_addu(eep_machine *m, uint32_t w)
{
    set_rd32(m, w, rs32(m, w) + rt32(m, w));
}
static void exec_subu(eep_machine *m, uint32_t w)
{
    set_rd32(m, w, rs32(m, w) - rt32(m, w));
}
static void exec_daddu(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, rs64(m, w) + rt64(m, w));
}
static void exec_dsubu(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, rs64(m, w) - rt64(m, w));
}
static void exec_addiu(eep_machine *m, uint32_t w)
{
    set_rt32(m, w, rs64(m, w) + signed64(w));
}
static void exec_daddiu(eep_machine *m, uint32_t w)
{
    set_rt64(m, w, rs64(m, w) + signed64(w));
}
static void exec_and(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, rs64(m, w) & rt64(m, w));
}
static void exec_or(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, rs64(m, w) | rt64(m, w));
}
static void exec_xor(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, rs64(m, w) ^ rt64(m, w));
}
static void exec_nor(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, ~(rs64(m, w) | rt64(m, w)));
}
static void exec_andi(eep_machine *m, uint32_t w)
{
    set_rt64(m, w, rs64(m, w) & field_unsigned(w));
}
static void exec_ori(eep_machine *m, uint32_t w)
{
    set_rt64(m, w, rs64(m, w) | field_unsigned(w));
}
static void exec_xori(eep_machine *m, uint32_t w)
{
    set_rt64(m, w, rs64(m, w) ^ field_unsigned(w));
}
static void exec_lui(eep_machine *m, uint32_t w)
{
    set_rt32(m, w, w << 16);
}
static void exec_slt(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, (int64_t)rs64(m, w) < (int64_t)rt64(m, w));
}
static void exec_sltu(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, rs64(m, w) < rt64(m, w));
}
static void exec_slti(eep_machine *m, uint32_t w)
{
    set_rt64(m, w, (int64_t)rs64(m, w) < field_signed(w));
}
static void exec_sltiu(eep_machine *m, uint32_t w)
{
    set_rt64(m, w, rs64(m, w) < signed64(w));
}

static void exec_movz(eep_machine *m, uint32_t w)
{
    if (rt64(m, w) == 0) {
        set_rd64(m, w, rs64(m, w));
    }
}

static void exec_movn(eep_machine *m, uint32_t w)
{
    if (rt64(m, w) != 0) {
        set_rd64(m, w, rs64(m, w));
    }
}

/* Bit 2 of the function field makes a shift variable, or for the constant 64-bit shifts adds 32. */
static unsigned amount32(const eep_machine *m, uint32_t w)
{
    return w & 4 ? rs32(m, w) % 32 : field_shift(w);
}

static unsigned amount64(const eep_machine *m, uint32_t w)
{
    return w & 0x20 ? field_shift(w) + (w & 4) * 8 : rs32(m, w) % 64;
}

static void exec_sll(eep_machine *m, uint32_t w)
{
    set_rd32(m, w, rt32(m, w) << amount32(m, w));
}
static void exec_srl(eep_machine *m, uint32_t w)
{
    set_rd32(m, w, rt32(m, w) >> amount32(m, w));
}
static void exec_sra(eep_machine *m, uint32_t w)
{
    set_rd32(m, w, (int32_t)rt32(m, w) >> amount32(m, w));
}
static void exec_dsll(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, rt64(m, w) << amount64(m, w));
}
static void exec_dsrl(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, rt64(m, w) >> amount64(m, w));
}
static void exec_dsra(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, (int64_t)rt64(m, w) >> amount64(m, w));
}

/* The second pipeline's instructions are the first's, moved from opcode 0 to opcode 0x1c. */
static unsigned pipeline_of(uint32_t w)
{
    return w >> 30;
}

/* Bit 0 of the function field means unsigned. */
static uint64_t product(const eep_machine *m, uint32_t w)
{
    return w & 1 ? (uint64_t)rs32(m, w) * rt32(m, w) : extend32(rs32(m, w)) * extend32(rt32(m, w));
}

static void set_product(eep_machine *m, uint32_t w, unsigned pipeline, uint64_t value)
{
    set_hi_lo(m, pipeline, (uint32_t)(value >> 32), (uint32_t)value);
    set_rd32(m, w, (uint32_t)value);
}

static void exec_mult(eep_machine *m, uint32_t w)
{
    set_product(m, w, pipeline_of(w), product(m, w));
}

static void exec_madd(eep_machine *m, uint32_t w)
{
    unsigned pipeline = w >> 5 & 1;
    set_product(m, w, pipeline, (*hi_of(m, pipeline) << 32 | (uint32_t)*lo_of(m, pipeline)) + product(m, w));
}

/* The results for a zero divisor are those of ps2autotests, ee/muldiv. */
void eep_divide(eep_machine *m, unsigned pipeline, int32_t dividend, int32_t divisor)
{
    if (divisor == 0) {
        set_hi_lo(m, pipeline, (uint32_t)dividend, dividend < 0 ? 1 : UINT32_MAX);
    } else if (divisor == -1) {
        set_hi_lo(m, pipeline, 0, -(uint32_t)dividend);
    } else {
        set_hi_lo(m, pipeline, (uint32_t)(dividend % divisor), (uint32_t)(dividend / divisor));
    }
}

void eep_divide_unsigned(eep_machine *m, unsigned pipeline, uint32_t dividend, uint32_t divisor)
{
    if (divisor == 0) {
        set_hi_lo(m, pipeline, dividend, UINT32_MAX);
    } else {
        set_hi_lo(m, pipeline, dividend % divisor, dividend / divisor);
    }
}

static void exec_div(eep_machine *m, uint32_t w)
{
    eep_divide(m, pipeline_of(w), rs32(m, w), rt32(m, w));
}
static void exec_divu(eep_machine *m, uint32_t w)
{
    eep_divide_unsigned(m, pipeline_of(w), rs32(m, w), rt32(m, w));
}
static void exec_mfhi(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, *hi_of(m, pipeline_of(w)));
}
static void exec_mflo(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, *lo_of(m, pipeline_of(w)));
}
static void exec_mthi(eep_machine *m, uint32_t w)
{
    *hi_of(m, pipeline_of(w)) = rs64(m, w);
}
static void exec_mtlo(eep_machine *m, uint32_t w)
{
    *lo_of(m, pipeline_of(w)) = rs64(m, w);
}

static void exec_mfsa(eep_machine *m, uint32_t w)
{
    set_rd64(m, w, m->r.sa);
}
static void exec_mtsa(eep_machine *m, uint32_t w)
{
    m->r.sa = rs32(m, w) % 16;
}
static void exec_mtsab(eep_machine *m, uint32_t w)
{
    m->r.sa = (rs32(m, w) ^ w) % 16;
}
static void exec_mtsah(eep_machine *m, uint32_t w)
{
    m->r.sa = (rs32(m, w) ^ w) % 8 * 2;
}

/* clang-format off */
static const eep_instruction rows[] = {
    {0xFC000000, 0x20000000, "addi",   exec_addi,   OP_ADDI,    MIPS, {SET_RT, RS, SIGNED}},
    {0xFC000000, 0x24000000, "addiu",  exec_addiu,  OP_ADDIU,   MIPS, {SET_RT, RS, SIGNED}},
    {0xFC000000, 0x28000000, "slti",   exec_slti,   OP_SLT,     MIPS, {SET_RT, RS, SIGNED}},
    {0xFC000000, 0x2C000000, "sltiu",  exec_sltiu,  OP_SLTU,    MIPS, {SET_RT, RS, SIGNED}},
    {0xFC000000, 0x30000000, "andi",   exec_andi,   OP_AND,     MIPS, {SET_RT, RS, UNSIGNED}},
    {0xFC000000, 0x34000000, "ori",    exec_ori,    OP_OR,      MIPS, {SET_RT, RS, UNSIGNED}},
    {0xFC000000, 0x38000000, "xori",   exec_xori,   OP_XOR,     MIPS, {SET_RT, RS, UNSIGNED}},
    {0xFFE00000, 0x3C000000, "lui",    exec_lui,    OP_ADDIU,   MIPS, {SET_RT, UPPER}},
    {0xFC000000, 0x60000000, "daddi",  exec_daddi,  OP_STEP,    MIPS, {SET_RT, RS, SIGNED}},
    {0xFC000000, 0x64000000, "daddiu", exec_daddiu, OP_DADDU,   MIPS, {SET_RT, RS, SIGNED}},

    {0xFC0007FF, 0x00000020, "add",    exec_add,    OP_ADD,     MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x00000021, "addu",   exec_addu,   OP_ADDU,    MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x00000022, "sub",    exec_sub,    OP_SUB,     MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x00000023, "subu",   exec_subu,   OP_SUBU,    MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x00000024, "and",    exec_and,    OP_AND,     MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x00000025, "or",     exec_or,     OP_OR,      MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x00000026, "xor",    exec_xor,    OP_XOR,     MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x00000027, "nor",    exec_nor,    OP_NOR,     MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x0000002A, "slt",    exec_slt,    OP_SLT,     MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x0000002B, "sltu",   exec_sltu,   OP_SLTU,    MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x0000002C, "dadd",   exec_dadd,   OP_STEP,    MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x0000002D, "daddu",  exec_daddu,  OP_DADDU,   MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x0000002E, "dsub",   exec_dsub,   OP_STEP,    MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x0000002F, "dsubu",  exec_dsubu,  OP_DSUBU,   MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x0000000A, "movz",   exec_movz,   OP_MOVZ,    MIPS, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x0000000B, "movn",   exec_movn,   OP_MOVN,    MIPS, {SET_RD, RS, RT}},

    {0xFFE0003F, 0x00000000, "sll",    exec_sll,    OP_SLL,     MIPS, {SET_RD, RT, SHIFT}},
    {0xFFE0003F, 0x00000002, "srl",    exec_srl,    OP_SRL,     MIPS, {SET_RD, RT, SHIFT}},
    {0xFFE0003F, 0x00000003, "sra",    exec_sra,    OP_SRA,     MIPS, {SET_RD, RT, SHIFT}},
    {0xFC0007FF, 0x00000004, "sllv",   exec_sll,    OP_SLLV,    MIPS, {SET_RD, RT, RS}},
    {0xFC0007FF, 0x00000006, "srlv",   exec_srl,    OP_SRLV,    MIPS, {SET_RD, RT, RS}},
    {0xFC0007FF, 0x00000007, "srav",   exec_sra,    OP_SRAV,    MIPS, {SET_RD, RT, RS}},
    {0xFC0007FF, 0x00000014, "dsllv",  exec_dsll,   OP_GENERAL, MIPS, {SET_RD, RT, RS}},
    {0xFC0007FF, 0x00000016, "dsrlv",  exec_dsrl,   OP_GENERAL, MIPS, {SET_RD, RT, RS}},
    {0xFC0007FF, 0x00000017, "dsrav",  exec_dsra,   OP_GENERAL, MIPS, {SET_RD, RT, RS}},
    {0xFFE0003F, 0x00000038, "dsll",   exec_dsll,   OP_DSLL,    MIPS, {SET_RD, RT, SHIFT}},
    {0xFFE0003F, 0x0000003A, "dsrl",   exec_dsrl,   OP_DSRL,    MIPS, {SET_RD, RT, SHIFT}},
    {0xFFE0003F, 0x0000003B, "dsra",   exec_dsra,   OP_DSRA,    MIPS, {SET_RD, RT, SHIFT}},
    {0xFFE0003F, 0x0000003C, "dsll32", exec_dsll,   OP_DSLL,    MIPS, {SET_RD, RT, SHIFT32}},
    {0xFFE0003F, 0x0000003E, "dsrl32", exec_dsrl,   OP_DSRL,    MIPS, {SET_RD, RT, SHIFT32}},
    {0xFFE0003F, 0x0000003F, "dsra32", exec_dsra,   OP_DSRA,    MIPS, {SET_RD, RT, SHIFT32}},

    {0xFFFF07FF, 0x00000010, "mfhi",   exec_mfhi,   OP_DADDU,   MIPS, {SET_RD, HI}},
    {0xFC1FFFFF, 0x00000011, "mthi",   exec_mthi,   OP_DADDU,   MIPS, {RS, SET_HI}},
    {0xFFFF07FF, 0x00000012, "mflo",   exec_mflo,   OP_DADDU,   MIPS, {SET_RD, LO}},
    {0xFC1FFFFF, 0x00000013, "mtlo",   exec_mtlo,   OP_DADDU,   MIPS, {RS, SET_LO}},
    {0xFC0007FF, 0x00000018, "mult",   exec_mult,   OP_MULT,    0,    {SET_RD, RS, RT}},
    {0xFC0007FF, 0x00000019, "multu",  exec_mult,   OP_MULTU,   0,    {SET_RD, RS, RT}},
    {0xFC00FFFF, 0x0000001A, "div",    exec_div,    OP_DIV,     MIPS, {RS, RT}},
    {0xFC00FFFF, 0x0000001B, "divu",   exec_divu,   OP_DIVU,    MIPS, {RS, RT}},
    {0xFC0007FF, 0x70000000, "madd",   exec_madd,   OP_GENERAL, 0,    {SET_RD, RS, RT, HI, LO}},
    {0xFC0007FF, 0x70000001, "maddu",  exec_madd,   OP_GENERAL, 0,    {SET_RD, RS, RT, HI, LO}},
    {0xFFFF07FF, 0x70000010, "mfhi1",  exec_mfhi,   OP_DADDU,   0,    {SET_RD, HI1}},
    {0xFC1FFFFF, 0x70000011, "mthi1",  exec_mthi,   OP_GENERAL, 0,    {RS}},
    {0xFFFF07FF, 0x70000012, "mflo1",  exec_mflo,   OP_DADDU,   0,    {SET_RD, LO1}},
    {0xFC1FFFFF, 0x70000013, "mtlo1",  exec_mtlo,   OP_GENERAL, 0,    {RS}},
    {0xFC0007FF, 0x70000018, "mult1",  exec_mult,   OP_GENERAL, 0,    {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000019, "multu1", exec_mult,   OP_GENERAL, 0,    {SET_RD, RS, RT}},
    {0xFC00FFFF, 0x7000001A, "div1",   exec_div,    OP_GENERAL, 0,    {RS, RT}},
    {0xFC00FFFF, 0x7000001B, "divu1",  exec_divu,   OP_GENERAL, 0,    {RS, RT}},
    {0xFC0007FF, 0x70000020, "madd1",  exec_madd,   OP_GENERAL, 0,    {SET_RD, RS, RT, HI1, LO1}},
    {0xFC0007FF, 0x70000021, "maddu1", exec_madd,   OP_GENERAL, 0,    {SET_RD, RS, RT, HI1, LO1}},

    {0xFFFF07FF, 0x00000028, "mfsa",   exec_mfsa,   OP_GENERAL, 0,    {SET_RD, SA}},
    {0xFC1FFFFF, 0x00000029, "mtsa",   exec_mtsa,   OP_GENERAL, 0,    {RS}},
    {0xFC1F0000, 0x04180000, "mtsab",  exec_mtsab,  OP_GENERAL, 0,    {RS, SIGNED}},
    {0xFC1F0000, 0x04190000, "mtsah",  exec_mtsah,  OP_GENERAL, 0,    {RS, SIGNED}},
};
/* clang-format on */

const eep_instruction_group eep_integer_instructions = {rows, EEP_COUNT(rows)};
