/* The multimedia instructions that use HI and LO. */
#include "emu/core.h"

#include "base/memory.h"

static eep_quad get_hi(eep_machine *m)
{
    return (eep_quad){.u64 = {*hi_of(m, 0), *hi_of(m, 1)}};
}
static eep_quad get_lo(eep_machine *m)
{
    return (eep_quad){.u64 = {*lo_of(m, 0), *lo_of(m, 1)}};
}

static void set_hi(eep_machine *m, eep_quad value)
{
    *hi_of(m, 0) = value.u64[0];
    *hi_of(m, 1) = value.u64[1];
}

static void set_lo(eep_machine *m, eep_quad value)
{
    *lo_of(m, 0) = value.u64[0];
    *lo_of(m, 1) = value.u64[1];
}

/* The halfword instructions see HI and LO as eight words: two of LO, two of HI, and the same again. */
typedef struct {
    uint32_t word[8];
} accumulators;

static accumulators get_accumulators(eep_machine *m)
{
    const uint64_t pairs[4] = {*lo_of(m, 0), *hi_of(m, 0), *lo_of(m, 1), *hi_of(m, 1)};
    accumulators all;
    memcpy(&all, pairs, sizeof all);
    return all;
}

static void set_accumulators(eep_machine *m, accumulators all)
{
    uint64_t pairs[4];
    memcpy(pairs, &all, sizeof all);
    set_lo(m, (eep_quad){.u64 = {pairs[0], pairs[2]}});
    set_hi(m, (eep_quad){.u64 = {pairs[1], pairs[3]}});
}

static void read_alternate_words(eep_machine *m, uint32_t w, unsigned first)
{
    accumulators all = get_accumulators(m);
    eep_quad d;
    for (unsigned i = 0; i < 4; i++) {
        d.u32[i] = all.word[2 * i + first];
    }
    set_rd128(m, w, d);
}

static uint64_t get_doubleword(eep_machine *m, unsigned pipeline)
{
    return *hi_of(m, pipeline) << 32 | (uint32_t)*lo_of(m, pipeline);
}

static void exec_pmfhi(eep_machine *m, uint32_t w)
{
    set_rd128(m, w, get_hi(m));
}
static void exec_pmflo(eep_machine *m, uint32_t w)
{
    set_rd128(m, w, get_lo(m));
}
static void exec_pmthi(eep_machine *m, uint32_t w)
{
    set_hi(m, rs128(m, w));
}
static void exec_pmtlo(eep_machine *m, uint32_t w)
{
    set_lo(m, rs128(m, w));
}
static void exec_pmfhl_lw(eep_machine *m, uint32_t w)
{
    read_alternate_words(m, w, 0);
}
static void exec_pmfhl_uw(eep_machine *m, uint32_t w)
{
    read_alternate_words(m, w, 1);
}

static void exec_pmfhl_slw(eep_machine *m, uint32_t w)
{
    eep_quad d;
    for (unsigned i = 0; i < 2; i++) {
        int64_t value = (int64_t)get_doubleword(m, i);
        d.s64[i] = EEP_MIN(EEP_MAX(value, INT32_MIN), INT32_MAX);
    }
    set_rd128(m, w, d);
}

static void read_halfwords(eep_machine *m, uint32_t w, bool saturate)
{
    accumulators all = get_accumulators(m);
    eep_quad d;
    for (unsigned i = 0; i < 8; i++) {
        int32_t value = (int32_t)all.word[i];
        d.u16[i] = (uint16_t)(saturate ? EEP_MIN(EEP_MAX(value, INT16_MIN), INT16_MAX) : value);
    }
    set_rd128(m, w, d);
}

static void exec_pmfhl_lh(eep_machine *m, uint32_t w)
{
    read_halfwords(m, w, false);
}
static void exec_pmfhl_sh(eep_machine *m, uint32_t w)
{
    read_halfwords(m, w, true);
}

static void exec_pmthl_lw(eep_machine *m, uint32_t w)
{
    accumulators all = get_accumulators(m);
    for (unsigned i = 0; i < 4; i++) {
        all.word[2 * i] = rs128(m, w).u32[i];
    }
    set_accumulators(m, all);
}

/* Each pipeline's HI and LO become `keep` times themselves plus `sign` times its product. */
static void multiply_words(eep_machine *m, uint32_t w, bool is_signed, uint64_t keep, int sign)
{
    eep_quad s = rs128(m, w);
    eep_quad t = rt128(m, w);
    eep_quad d;
    for (unsigned i = 0; i < 2; i++) {
        uint32_t a = s.u32[2 * i];
        uint32_t b = t.u32[2 * i];
        uint64_t product = is_signed ? extend32(a) * extend32(b) : (uint64_t)a * b;
        d.u64[i] = keep * get_doubleword(m, i) + (uint64_t)sign * product;
        set_hi_lo(m, i, d.u32[2 * i + 1], d.u32[2 * i]);
    }
    set_rd128(m, w, d);
}

static void exec_pmultw(eep_machine *m, uint32_t w)
{
    multiply_words(m, w, true, 0, 1);
}
static void exec_pmultuw(eep_machine *m, uint32_t w)
{
    multiply_words(m, w, false, 0, 1);
}
static void exec_pmaddw(eep_machine *m, uint32_t w)
{
    multiply_words(m, w, true, 1, 1);
}
static void exec_pmadduw(eep_machine *m, uint32_t w)
{
    multiply_words(m, w, false, 1, 1);
}
static void exec_pmsubw(eep_machine *m, uint32_t w)
{
    multiply_words(m, w, true, 1, -1);
}

static uint32_t halfword_product(const eep_machine *m, uint32_t w, unsigned lane)
{
    return (uint32_t)(rs128(m, w).s16[lane] * rt128(m, w).s16[lane]);
}

static void multiply_halfwords(eep_machine *m, uint32_t w, uint32_t keep, int sign)
{
    accumulators all = get_accumulators(m);
    for (unsigned i = 0; i < 8; i++) {
        all.word[i] = keep * all.word[i] + (uint32_t)sign * halfword_product(m, w, i);
    }
    set_accumulators(m, all);
    read_alternate_words(m, w, 0);
}

static void exec_pmulth(eep_machine *m, uint32_t w)
{
    multiply_halfwords(m, w, 0, 1);
}
static void exec_pmaddh(eep_machine *m, uint32_t w)
{
    multiply_halfwords(m, w, 1, 1);
}
static void exec_pmsubh(eep_machine *m, uint32_t w)
{
    multiply_halfwords(m, w, 1, -1);
}

/* The manual leaves the odd words undefined. A console has the upper product there, inverted by phmsbh
 * (ps2autotests, ee_simd/muldiv). */
static void multiply_pairs(eep_machine *m, uint32_t w, bool subtract)
{
    accumulators all;
    for (unsigned i = 0; i < 8; i += 2) {
        uint32_t lower = halfword_product(m, w, i);
        uint32_t upper = halfword_product(m, w, i + 1);
        all.word[i] = subtract ? upper - lower : upper + lower;
        all.word[i + 1] = subtract ? ~upper : upper;
    }
    set_accumulators(m, all);
    read_alternate_words(m, w, 0);
}

static void exec_phmadh(eep_machine *m, uint32_t w)
{
    multiply_pairs(m, w, false);
}
static void exec_phmsbh(eep_machine *m, uint32_t w)
{
    multiply_pairs(m, w, true);
}

static void exec_pdivw(eep_machine *m, uint32_t w)
{
    for (unsigned i = 0; i < 2; i++) {
        eep_divide(m, i, rs128(m, w).s32[2 * i], rt128(m, w).s32[2 * i]);
    }
}

static void exec_pdivuw(eep_machine *m, uint32_t w)
{
    for (unsigned i = 0; i < 2; i++) {
        eep_divide_unsigned(m, i, rs128(m, w).u32[2 * i], rt128(m, w).u32[2 * i]);
    }
}

static void exec_pdivbw(eep_machine *m, uint32_t w)
{
    eep_quad quotients;
    eep_quad remainders;
    for (unsigned i = 0; i < 4; i++) {
        eep_divide(m, 0, rs128(m, w).s32[i], rt128(m, w).s16[0]);
        quotients.u32[i] = (uint32_t)*lo_of(m, 0);
        remainders.u32[i] = (uint32_t)*hi_of(m, 0);
    }
    set_lo(m, quotients);
    set_hi(m, remainders);
}

/* clang-format off */
static const eep_instruction rows[] = {
    {0xFFFF07FF, 0x70000209, "pmfhi",     exec_pmfhi,     OP_GENERAL, 0, {SET_RD, HI, HI1}},
    {0xFFFF07FF, 0x70000249, "pmflo",     exec_pmflo,     OP_GENERAL, 0, {SET_RD, LO, LO1}},
    {0xFC1FFFFF, 0x70000229, "pmthi",     exec_pmthi,     OP_GENERAL, 0, {RS}},
    {0xFC1FFFFF, 0x70000269, "pmtlo",     exec_pmtlo,     OP_GENERAL, 0, {RS}},
    {0xFFFF07FF, 0x70000030, "pmfhl.lw",  exec_pmfhl_lw,  OP_GENERAL, 0, {SET_RD, HI, LO, HI1, LO1}},
    {0xFFFF07FF, 0x70000070, "pmfhl.uw",  exec_pmfhl_uw,  OP_GENERAL, 0, {SET_RD, HI, LO, HI1, LO1}},
    {0xFFFF07FF, 0x700000B0, "pmfhl.slw", exec_pmfhl_slw, OP_GENERAL, 0, {SET_RD, HI, LO, HI1, LO1}},
    {0xFFFF07FF, 0x700000F0, "pmfhl.lh",  exec_pmfhl_lh,  OP_GENERAL, 0, {SET_RD, HI, LO, HI1, LO1}},
    {0xFFFF07FF, 0x70000130, "pmfhl.sh",  exec_pmfhl_sh,  OP_GENERAL, 0, {SET_RD, HI, LO, HI1, LO1}},
    {0xFC1FFFFF, 0x70000031, "pmthl.lw",  exec_pmthl_lw,  OP_GENERAL, 0, {RS}},
    {0xFC0007FF, 0x70000309, "pmultw",    exec_pmultw,    OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000329, "pmultuw",   exec_pmultuw,   OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000009, "pmaddw",    exec_pmaddw,    OP_GENERAL, 0, {SET_RD, RS, RT, HI, LO}},
    {0xFC0007FF, 0x70000029, "pmadduw",   exec_pmadduw,   OP_GENERAL, 0, {SET_RD, RS, RT, HI, LO}},
    {0xFC0007FF, 0x70000109, "pmsubw",    exec_pmsubw,    OP_GENERAL, 0, {SET_RD, RS, RT, HI, LO}},
    {0xFC0007FF, 0x70000709, "pmulth",    exec_pmulth,    OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000409, "pmaddh",    exec_pmaddh,    OP_GENERAL, 0, {SET_RD, RS, RT, HI, LO}},
    {0xFC0007FF, 0x70000509, "pmsubh",    exec_pmsubh,    OP_GENERAL, 0, {SET_RD, RS, RT, HI, LO}},
    {0xFC0007FF, 0x70000449, "phmadh",    exec_phmadh,    OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000549, "phmsbh",    exec_phmsbh,    OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC00FFFF, 0x70000349, "pdivw",     exec_pdivw,     OP_GENERAL, 0, {RS, RT}},
    {0xFC00FFFF, 0x70000369, "pdivuw",    exec_pdivuw,    OP_GENERAL, 0, {RS, RT}},
    {0xFC00FFFF, 0x70000749, "pdivbw",    exec_pdivbw,    OP_GENERAL, 0, {RS, RT}},
};
/* clang-format on */

const eep_instruction_group eep_mmi_multiply_instructions = {rows, EEP_COUNT(rows)};
