/* Loads and stores, as the stepper runs them. */
#include "emu/core.h"

static uint32_t address_of(const eep_machine *m, uint32_t w)
{
    return rs32(m, w) + (uint32_t)field_signed(w);
}

/* The EE drops the low four bits of a quadword's address instead of raising an address error (EE Core
 * Instruction Set Manual, LQ). */
static uint32_t quad_address_of(const eep_machine *m, uint32_t w)
{
    return address_of(m, w) & ~UINT32_C(15);
}

static void load_unsigned(eep_machine *m, uint32_t w, uint32_t size)
{
    eep_quad value;
    if (eep_guest_load(m, address_of(m, w), size, &value)) {
        set_rt64(m, w, value.u64[0]);
    }
}

static void load_signed(eep_machine *m, uint32_t w, uint32_t size)
{
    eep_quad value;
    uint64_t sign = UINT64_C(1) << (8 * size - 1);
    if (eep_guest_load(m, address_of(m, w), size, &value)) {
        set_rt64(m, w, (value.u64[0] ^ sign) - sign);
    }
}

static void store(eep_machine *m, uint32_t w, uint32_t size)
{
    eep_guest_store(m, address_of(m, w), size, rt128(m, w));
}

static void exec_lb(eep_machine *m, uint32_t w)
{
    load_signed(m, w, 1);
}
static void exec_lh(eep_machine *m, uint32_t w)
{
    load_signed(m, w, 2);
}
static void exec_lw(eep_machine *m, uint32_t w)
{
    load_signed(m, w, 4);
}
static void exec_lbu(eep_machine *m, uint32_t w)
{
    load_unsigned(m, w, 1);
}
static void exec_lhu(eep_machine *m, uint32_t w)
{
    load_unsigned(m, w, 2);
}
static void exec_lwu(eep_machine *m, uint32_t w)
{
    load_unsigned(m, w, 4);
}
static void exec_ld(eep_machine *m, uint32_t w)
{
    load_unsigned(m, w, 8);
}
static void exec_sb(eep_machine *m, uint32_t w)
{
    store(m, w, 1);
}
static void exec_sh(eep_machine *m, uint32_t w)
{
    store(m, w, 2);
}
static void exec_sw(eep_machine *m, uint32_t w)
{
    store(m, w, 4);
}
static void exec_sd(eep_machine *m, uint32_t w)
{
    store(m, w, 8);
}
static void exec_sq(eep_machine *m, uint32_t w)
{
    eep_guest_store(m, quad_address_of(m, w), 16, rt128(m, w));
}

static void exec_lq(eep_machine *m, uint32_t w)
{
    eep_quad value;
    if (eep_guest_load(m, quad_address_of(m, w), 16, &value)) {
        set_quad(m, field_rt(w), value);
    }
}

/* "Left" moves the bytes from the start of an aligned unit up to the address, to or from the register's top.
 * "Right" moves those from the address to the unit's end, to or from its bottom. */

static void load_left(eep_machine *m, uint32_t w, uint32_t size)
{
    uint32_t within = address_of(m, w) % size;
    eep_quad part;
    eep_quad merged = rt128(m, w);
    if (eep_guest_load_part(m, address_of(m, w) - within, within + 1, &part)) {
        memcpy(&merged.u8[size - 1 - within], part.u8, within + 1);
        set_rt64(m, w, size == 4 ? extend32(merged.u32[0]) : merged.u64[0]);
    }
}

/* lwr extends the sign only when it loads the sign bit (ps2autotests, ee/lsu). */
static void load_right(eep_machine *m, uint32_t w, uint32_t size)
{
    uint32_t within = address_of(m, w) % size;
    eep_quad part;
    eep_quad merged = rt128(m, w);
    if (eep_guest_load_part(m, address_of(m, w), size - within, &part)) {
        memcpy(merged.u8, part.u8, size - within);
        set_rt64(m, w, size == 4 && within == 0 ? extend32(merged.u32[0]) : merged.u64[0]);
    }
}

static void store_left(eep_machine *m, uint32_t w, uint32_t size)
{
    uint32_t within = address_of(m, w) % size;
    eep_quad top = {.u64 = {rt64(m, w) >> 8 * (size - 1 - within)}};
    eep_guest_store_part(m, address_of(m, w) - within, within + 1, top);
}

static void store_right(eep_machine *m, uint32_t w, uint32_t size)
{
    eep_guest_store_part(m, address_of(m, w), size - address_of(m, w) % size, rt128(m, w));
}

static void exec_lwl(eep_machine *m, uint32_t w)
{
    load_left(m, w, 4);
}
static void exec_ldl(eep_machine *m, uint32_t w)
{
    load_left(m, w, 8);
}
static void exec_lwr(eep_machine *m, uint32_t w)
{
    load_right(m, w, 4);
}
static void exec_ldr(eep_machine *m, uint32_t w)
{
    load_right(m, w, 8);
}
static void exec_swl(eep_machine *m, uint32_t w)
{
    store_left(m, w, 4);
}
static void exec_sdl(eep_machine *m, uint32_t w)
{
    store_left(m, w, 8);
}
static void exec_swr(eep_machine *m, uint32_t w)
{
    store_right(m, w, 4);
}
static void exec_sdr(eep_machine *m, uint32_t w)
{
    store_right(m, w, 8);
}

static void exec_lwc1(eep_machine *m, uint32_t w)
{
    eep_quad value;
    if (eep_guest_load(m, address_of(m, w), 4, &value)) {
        set_fpr(m, field_ft(w), value.u32[0]);
    }
}

static void exec_swc1(eep_machine *m, uint32_t w)
{
    eep_guest_store(m, address_of(m, w), 4, (eep_quad){.u32 = {get_fpr(m, field_ft(w))}});
}

static void exec_lqc2(eep_machine *m, uint32_t w)
{
    eep_quad value;
    if (eep_guest_load(m, quad_address_of(m, w), 16, &value) && field_ft(w) != 0) {
        m->r.vu0.vf[field_ft(w)] = value;
    }
}

static void exec_sqc2(eep_machine *m, uint32_t w)
{
    eep_guest_store(m, quad_address_of(m, w), 16, m->r.vu0.vf[field_ft(w)]);
}

/* clang-format off */
static const eep_instruction rows[] = {
    {0xFC000000, 0x80000000, "lb",   exec_lb,   OP_LB,   BYTES(1) | MIPS,                   {SET_RT, MEMORY}},
    {0xFC000000, 0x84000000, "lh",   exec_lh,   OP_LH,   BYTES(2) | MIPS,                   {SET_RT, MEMORY}},
    {0xFC000000, 0x8C000000, "lw",   exec_lw,   OP_LW,   BYTES(4) | MIPS,                   {SET_RT, MEMORY}},
    {0xFC000000, 0x90000000, "lbu",  exec_lbu,  OP_LBU,  BYTES(1) | MIPS,                   {SET_RT, MEMORY}},
    {0xFC000000, 0x94000000, "lhu",  exec_lhu,  OP_LHU,  BYTES(2) | MIPS,                   {SET_RT, MEMORY}},
    {0xFC000000, 0x9C000000, "lwu",  exec_lwu,  OP_LWU,  BYTES(4) | MIPS,                   {SET_RT, MEMORY}},
    {0xFC000000, 0xDC000000, "ld",   exec_ld,   OP_LD,   BYTES(8) | MIPS,                   {SET_RT, MEMORY}},
    {0xFC000000, 0x78000000, "lq",   exec_lq,   OP_LQ,   BYTES(16) | PARTIAL,               {SET_RT, MEMORY}},
    {0xFC000000, 0x88000000, "lwl",  exec_lwl,  OP_LWL,  BYTES(4) | PARTIAL | MIPS,         {MERGE_RT, MEMORY}},
    {0xFC000000, 0x98000000, "lwr",  exec_lwr,  OP_LWR,  BYTES(4) | PARTIAL | MIPS,         {MERGE_RT, MEMORY}},
    {0xFC000000, 0x68000000, "ldl",  exec_ldl,  OP_LDL,  BYTES(8) | PARTIAL | MIPS,         {MERGE_RT, MEMORY}},
    {0xFC000000, 0x6C000000, "ldr",  exec_ldr,  OP_LDR,  BYTES(8) | PARTIAL | MIPS,         {MERGE_RT, MEMORY}},
    {0xFC000000, 0xC4000000, "lwc1", exec_lwc1, OP_LW,   BYTES(4) | MIPS,                   {SET_FT, MEMORY}},
    {0xFC000000, 0xD8000000, "lqc2", exec_lqc2, OP_LQC2, BYTES(16) | PARTIAL,               {SET_VT, MEMORY}},
    {0xFC000000, 0xA0000000, "sb",   exec_sb,   OP_SB,   BYTES(1) | STORE | MIPS,           {RT, MEMORY}},
    {0xFC000000, 0xA4000000, "sh",   exec_sh,   OP_SH,   BYTES(2) | STORE | MIPS,           {RT, MEMORY}},
    {0xFC000000, 0xAC000000, "sw",   exec_sw,   OP_SW,   BYTES(4) | STORE | MIPS,           {RT, MEMORY}},
    {0xFC000000, 0xFC000000, "sd",   exec_sd,   OP_SD,   BYTES(8) | STORE | MIPS,           {RT, MEMORY}},
    {0xFC000000, 0x7C000000, "sq",   exec_sq,   OP_SQ,   BYTES(16) | STORE | PARTIAL,       {RT, MEMORY}},
    {0xFC000000, 0xA8000000, "swl",  exec_swl,  OP_SWL,  BYTES(4) | STORE | PARTIAL | MIPS, {RT, MEMORY}},
    {0xFC000000, 0xB8000000, "swr",  exec_swr,  OP_SWR,  BYTES(4) | STORE | PARTIAL | MIPS, {RT, MEMORY}},
    {0xFC000000, 0xB0000000, "sdl",  exec_sdl,  OP_SDL,  BYTES(8) | STORE | PARTIAL | MIPS, {RT, MEMORY}},
    {0xFC000000, 0xB4000000, "sdr",  exec_sdr,  OP_SDR,  BYTES(8) | STORE | PARTIAL | MIPS, {RT, MEMORY}},
    {0xFC000000, 0xE4000000, "swc1", exec_swc1, OP_SW,   BYTES(4) | STORE | MIPS,           {FT, MEMORY}},
    {0xFC000000, 0xF8000000, "sqc2", exec_sqc2, OP_SQC2, BYTES(16) | STORE | PARTIAL,       {VT, MEMORY}},
};
/* clang-format on */

const eep_instruction_group eep_memory_instructions = {rows, EEP_COUNT(rows)};
