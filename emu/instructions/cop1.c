/* The float unit's instructions. The arithmetic itself is in fpu/. */
#include "emu/core.h"

#include "fpu/flags.h"

enum {
    RANGE_FLAGS = (EEP_FPU_OVERFLOW | EEP_FPU_UNDERFLOW) << 14,
    FPU_REVISION = 0x2E30, /* of the console behind ps2autotests; a later one has 0x2e40 */
};

uint32_t eep_get_fcr31(const eep_machine *m)
{
    return EEP_FCR31_RESET | m->r.cop1.other_flags | m->r.cop1.range_flags |
           (m->r.low[SLOT_CC] ? EEP_FCR31_CONDITION : 0);
}

void eep_set_fcr31(eep_machine *m, uint32_t value)
{
    m->r.cop1.range_flags = value & RANGE_FLAGS;
    m->r.cop1.other_flags = value & EEP_FCR31_WRITABLE & ~(RANGE_FLAGS | EEP_FCR31_CONDITION);
    m->r.low[SLOT_CC] = (value & EEP_FCR31_CONDITION) != 0;
}

static uint32_t fs(const eep_machine *m, uint32_t w)
{
    return get_fpr(m, field_fs(w));
}
static uint32_t ft(const eep_machine *m, uint32_t w)
{
    return get_fpr(m, field_ft(w));
}
static void set_fd(eep_machine *m, uint32_t w, uint32_t bits)
{
    set_fpr(m, field_fd(w), bits);
}

static void record_arithmetic(eep_machine *m, uint32_t events)
{
    uint32_t flags = eep_fcr31_after_arithmetic(m->r.cop1.other_flags, events);
    m->r.cop1.range_flags = flags & RANGE_FLAGS;
    m->r.cop1.other_flags = flags & ~RANGE_FLAGS;
}

static void to_fd(eep_machine *m, uint32_t w, eep_fpu_result result)
{
    record_arithmetic(m, result.events);
    set_fd(m, w, result.bits);
}

static void to_acc(eep_machine *m, eep_fpu_result result)
{
    eep_fpu_accumulator acc = eep_fpu_accumulate(result);
    record_arithmetic(m, result.events);
    set_acc(m, acc);
}

static void exact_to_fd(eep_machine *m, uint32_t w, uint32_t bits)
{
    to_fd(m, w, (eep_fpu_result){bits, 0});
}

static void quotient_to_fd(eep_machine *m, uint32_t w, eep_fpu_result result)
{
    m->r.cop1.other_flags = eep_fcr31_after_divide(m->r.cop1.other_flags, result.events);
    set_fd(m, w, result.bits);
}

static eep_fpu_result sum(const eep_machine *m, uint32_t w, uint32_t negate)
{
    return eep_fpu_add(m->model, fs(m, w), ft(m, w) ^ negate);
}

static eep_fpu_result product(const eep_machine *m, uint32_t w)
{
    return eep_fpu_mul(m->model, fs(m, w), ft(m, w));
}

static eep_fpu_result accumulated(const eep_machine *m, uint32_t w, uint32_t negate)
{
    return eep_fpu_multiply_add(m->model, get_acc(m), fs(m, w), ft(m, w), negate);
}

/* clang-format off */
static void exec_add(eep_machine *m, uint32_t w)   { to_fd(m, w, sum(m, w, 0)); }
static void exec_sub(eep_machine *m, uint32_t w)   { to_fd(m, w, sum(m, w, EEP_FPU_SIGN)); }
static void exec_mul(eep_machine *m, uint32_t w)   { to_fd(m, w, product(m, w)); }
static void exec_madd(eep_machine *m, uint32_t w)  { to_fd(m, w, accumulated(m, w, 0)); }
static void exec_msub(eep_machine *m, uint32_t w)  { to_fd(m, w, accumulated(m, w, EEP_FPU_SIGN)); }
static void exec_adda(eep_machine *m, uint32_t w)  { to_acc(m, sum(m, w, 0)); }
static void exec_suba(eep_machine *m, uint32_t w)  { to_acc(m, sum(m, w, EEP_FPU_SIGN)); }
static void exec_mula(eep_machine *m, uint32_t w)  { to_acc(m, product(m, w)); }
static void exec_madda(eep_machine *m, uint32_t w) { to_acc(m, accumulated(m, w, 0)); }
static void exec_msuba(eep_machine *m, uint32_t w) { to_acc(m, accumulated(m, w, EEP_FPU_SIGN)); }
static void exec_div(eep_machine *m, uint32_t w)   { quotient_to_fd(m, w, eep_fpu_div(m->model, fs(m, w), ft(m, w))); }
static void exec_sqrt(eep_machine *m, uint32_t w)  { quotient_to_fd(m, w, eep_fpu_sqrt(m->model, ft(m, w))); }
static void exec_rsqrt(eep_machine *m, uint32_t w) { quotient_to_fd(m, w, eep_fpu_rsqrt(m->model, fs(m, w), ft(m, w))); }
static void exec_abs(eep_machine *m, uint32_t w)   { exact_to_fd(m, w, eep_fpu_abs(fs(m, w))); }
static void exec_neg(eep_machine *m, uint32_t w)   { exact_to_fd(m, w, eep_fpu_neg(fs(m, w))); }
static void exec_max(eep_machine *m, uint32_t w)   { exact_to_fd(m, w, eep_fpu_max(fs(m, w), ft(m, w))); }
static void exec_min(eep_machine *m, uint32_t w)   { exact_to_fd(m, w, eep_fpu_min(fs(m, w), ft(m, w))); }
static void exec_mov(eep_machine *m, uint32_t w)   { set_fd(m, w, fs(m, w)); }
static void exec_cvt_w(eep_machine *m, uint32_t w) { set_fd(m, w, eep_fpu_to_int(fs(m, w), 0)); }
static void exec_cvt_s(eep_machine *m, uint32_t w) { set_fd(m, w, eep_fpu_from_int(m->model, fs(m, w), 0)); }
static void exec_eq(eep_machine *m, uint32_t w)    { m->r.low[SLOT_CC] = eep_fpu_eq(m->model, fs(m, w), ft(m, w)); }
static void exec_lt(eep_machine *m, uint32_t w)    { m->r.low[SLOT_CC] = eep_fpu_lt(m->model, fs(m, w), ft(m, w)); }
static void exec_le(eep_machine *m, uint32_t w)    { m->r.low[SLOT_CC] = eep_fpu_le(m->model, fs(m, w), ft(m, w)); }
static void exec_mfc1(eep_machine *m, uint32_t w)  { set_rt32(m, w, fs(m, w)); }
static void exec_mtc1(eep_machine *m, uint32_t w)  { set_fpr(m, field_fs(w), rt32(m, w)); }
static void exec_cfc1(eep_machine *m, uint32_t w)  { set_rt32(m, w, field_fs(w) < 16 ? FPU_REVISION : eep_get_fcr31(m)); }
/* clang-format on */

static void exec_false(eep_machine *m, uint32_t w)
{
    (void)w;
    m->r.low[SLOT_CC] = 0;
}

static void exec_ctc1(eep_machine *m, uint32_t w)
{
    if (field_fs(w) == 31) {
        eep_set_fcr31(m, rt32(m, w));
    }
}

/* sqrt.s reads ft. Some assemblers put its operand in fs, which the EE ignores, so any fs is accepted. */
/* clang-format off */
static const eep_instruction rows[] = {
    {0xFFE007FF, 0x44000000, "mfc1",    exec_mfc1,  OP_ADDIU,    MIPS,          {SET_RT, FS}},
    {0xFFE007FF, 0x44400000, "cfc1",    exec_cfc1,  OP_GENERAL,  0,             {SET_RT, NUMBERED}},
    {0xFFE007FF, 0x44800000, "mtc1",    exec_mtc1,  OP_ADDIU,    MIPS,          {RT, SET_FS}},
    {0xFFE007FF, 0x44C00000, "ctc1",    exec_ctc1,  OP_GENERAL,  0,             {RT, NUMBERED, SET_CC}},
    {0xFFE0003F, 0x46000000, "add.s",   exec_add,   OP_FADD,     MIPS,          {SET_FD, FS, FT}},
    {0xFFE0003F, 0x46000001, "sub.s",   exec_sub,   OP_FADD,     MIPS | NEGATE, {SET_FD, FS, FT}},
    {0xFFE0003F, 0x46000002, "mul.s",   exec_mul,   OP_FMUL,     MIPS,          {SET_FD, FS, FT}},
    {0xFFE0003F, 0x46000003, "div.s",   exec_div,   OP_FDIV,     MIPS,          {SET_FD, FS, FT}},
    {0xFFE0003F, 0x46000004, "sqrt.s",  exec_sqrt,  OP_FSQRT,    0,             {SET_FD, FT}},
    {0xFFFF003F, 0x46000005, "abs.s",   exec_abs,   OP_FABS,     MIPS,          {SET_FD, FS}},
    {0xFFFF003F, 0x46000006, "mov.s",   exec_mov,   OP_ADDIU,    MIPS,          {SET_FD, FS}},
    {0xFFFF003F, 0x46000007, "neg.s",   exec_neg,   OP_FNEG,     MIPS,          {SET_FD, FS}},
    {0xFFE0003F, 0x46000016, "rsqrt.s", exec_rsqrt, OP_GENERAL,  0,             {SET_FD, FS, FT}},
    {0xFFE007FF, 0x46000018, "adda.s",  exec_adda,  OP_FADD,     0,             {FS, FT, SET_ACC}},
    {0xFFE007FF, 0x46000019, "suba.s",  exec_suba,  OP_FADD,     NEGATE,        {FS, FT, SET_ACC}},
    {0xFFE007FF, 0x4600001A, "mula.s",  exec_mula,  OP_FMUL,     0,             {FS, FT, SET_ACC}},
    {0xFFE0003F, 0x4600001C, "madd.s",  exec_madd,  OP_FMADD,    0,             {SET_FD, FS, FT, ACC}},
    {0xFFE0003F, 0x4600001D, "msub.s",  exec_msub,  OP_FMADD,    NEGATE,        {SET_FD, FS, FT, ACC}},
    {0xFFE007FF, 0x4600001E, "madda.s", exec_madda, OP_FMADD,    0,             {FS, FT, ACC, SET_ACC}},
    {0xFFE007FF, 0x4600001F, "msuba.s", exec_msuba, OP_FMADD,    NEGATE,        {FS, FT, ACC, SET_ACC}},
    {0xFFFF003F, 0x46000024, "cvt.w.s", exec_cvt_w, OP_TO_INT,   MIPS,          {SET_FD, FS}},
    {0xFFE0003F, 0x46000028, "max.s",   exec_max,   OP_GENERAL,  0,             {SET_FD, FS, FT}},
    {0xFFE0003F, 0x46000029, "min.s",   exec_min,   OP_GENERAL,  0,             {SET_FD, FS, FT}},
    {0xFFE007FF, 0x46000030, "c.f.s",   exec_false, OP_GENERAL,  0,             {FS, FT, SET_CC}},
    {0xFFE007FF, 0x46000032, "c.eq.s",  exec_eq,    OP_FEQ,      0,             {FS, FT, SET_CC}},
    {0xFFE007FF, 0x46000034, "c.lt.s",  exec_lt,    OP_FLT,      0,             {FS, FT, SET_CC}},
    {0xFFE007FF, 0x46000036, "c.le.s",  exec_le,    OP_FLE,      0,             {FS, FT, SET_CC}},
    {0xFFFF003F, 0x46800020, "cvt.s.w", exec_cvt_s, OP_FROM_INT, MIPS,          {SET_FD, FS}},
};
/* clang-format on */

const eep_instruction_group eep_cop1_instructions = {rows, EEP_COUNT(rows)};
