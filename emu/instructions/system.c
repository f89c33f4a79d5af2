/* Instructions that leave the program: traps, system calls and the privileged ones. */
#include "emu/core.h"

#include <inttypes.h>

static void exec_syscall(eep_machine *m, uint32_t w)
{
    (void)w;
    m->in_syscall = true;
    if (!m->syscall(m, m->syscall_data)) {
        m->activity.finished = true;
    }
    m->in_syscall = false;
}

/* Compilers guard a division with a break or trap of code 7. */
static const char *meaning(uint32_t code)
{
    return code == 7 ? " (division by zero)" : "";
}

/* Assemblers put the code in either half of the field. */
static void exec_break(eep_machine *m, uint32_t w)
{
    uint32_t upper = w >> 16 & 0x3FF;
    eep_machine_fail(m, "break instruction%s", meaning(upper ? upper : w >> 6));
}

/* Both forms of trap number their conditions alike. */
static bool traps(unsigned condition, uint64_t a, uint64_t b)
{
    const bool holds[8] = {
        (int64_t)a >= (int64_t)b, a >= b, (int64_t)a < (int64_t)b, a < b, a == b, false, a != b};
    return holds[condition % 8];
}

static void exec_trap(eep_machine *m, uint32_t w)
{
    if (traps(w, rs64(m, w), rt64(m, w))) {
        eep_machine_fail(m, "trap%s", meaning(w >> 6 & 0x3FF));
    }
}

static void exec_trapi(eep_machine *m, uint32_t w)
{
    if (traps(field_rt(w), rs64(m, w), extend32(field_signed(w)))) {
        eep_machine_fail(m, "trap");
    }
}

void eep_no_effect(eep_machine *m, uint32_t w)
{
    (void)m;
    (void)w;
}

static void exec_mfc0(eep_machine *m, uint32_t w)
{
    eep_unemulated access = {
        .kind = EEP_UNEMULATED_COP0_READ, .what = "COP0", .address = field_rd(w), .size = 4};
    if (eep_meet_unemulated(m, &access)) {
        set_rt32(m, w, access.value.u32[0]);
    }
}

static void exec_mtc0(eep_machine *m, uint32_t w)
{
    eep_unemulated access = {
        .kind = EEP_UNEMULATED_COP0_WRITE, .what = "COP0", .address = field_rd(w), .size = 4};
    access.value.u32[0] = rt32(m, w);
    eep_meet_unemulated(m, &access);
}

static void exec_privileged(eep_machine *m, uint32_t w)
{
    (void)w;
    eep_meet_unemulated(
        m, &(eep_unemulated){.kind = EEP_UNEMULATED_INSTRUCTION, .what = "a privileged instruction"});
}

/* There are no caches, and nothing is ever in flight. */
/* clang-format off */
static const eep_instruction rows[] = {
    {0xFC00003F, 0x0000000C, "syscall", exec_syscall,    OP_STEP,    MIPS, {NO_OPERAND}},
    {0xFC00003F, 0x0000000D, "break",   exec_break,      OP_STEP,    MIPS, {NO_OPERAND}},
    {0xFFFFFC3F, 0x0000000F, "sync",    eep_no_effect,   OP_NOTHING, 0,    {NO_OPERAND}},
    {0xFFFFFC3F, 0x0000040F, "sync.p",  eep_no_effect,   OP_NOTHING, 0,    {NO_OPERAND}},
    {0xFC000000, 0xCC000000, "pref",    eep_no_effect,   OP_NOTHING, 0,    {HINT, MEMORY}},
    {0xFC000000, 0xBC000000, "cache",   eep_no_effect,   OP_NOTHING, 0,    {HINT, MEMORY}},

    {0xFC00003F, 0x00000030, "tge",     exec_trap,       OP_STEP,    MIPS, {RS, RT}},
    {0xFC00003F, 0x00000031, "tgeu",    exec_trap,       OP_STEP,    MIPS, {RS, RT}},
    {0xFC00003F, 0x00000032, "tlt",     exec_trap,       OP_STEP,    MIPS, {RS, RT}},
    {0xFC00003F, 0x00000033, "tltu",    exec_trap,       OP_STEP,    MIPS, {RS, RT}},
    {0xFC00003F, 0x00000034, "teq",     exec_trap,       OP_TEQ,     MIPS, {RS, RT}},
    {0xFC00003F, 0x00000036, "tne",     exec_trap,       OP_STEP,    MIPS, {RS, RT}},
    {0xFC1F0000, 0x04080000, "tgei",    exec_trapi,      OP_STEP,    0,    {RS, SIGNED}},
    {0xFC1F0000, 0x04090000, "tgeiu",   exec_trapi,      OP_STEP,    0,    {RS, SIGNED}},
    {0xFC1F0000, 0x040A0000, "tlti",    exec_trapi,      OP_STEP,    0,    {RS, SIGNED}},
    {0xFC1F0000, 0x040B0000, "tltiu",   exec_trapi,      OP_STEP,    0,    {RS, SIGNED}},
    {0xFC1F0000, 0x040C0000, "teqi",    exec_trapi,      OP_STEP,    0,    {RS, SIGNED}},
    {0xFC1F0000, 0x040E0000, "tnei",    exec_trapi,      OP_STEP,    0,    {RS, SIGNED}},

    {0xFFE087FF, 0x40000000, "mfc0",    exec_mfc0,       OP_STEP,    0,    {SET_RT, NUMBERED}},
    {0xFFE0C7FF, 0x40008000, "mfc0",    exec_mfc0,       OP_STEP,    0,    {SET_RT, NUMBERED}},
    {0xFFE0E7FF, 0x4000E000, "mfc0",    exec_mfc0,       OP_STEP,    0,    {SET_RT, NUMBERED}},
    {0xFFE0F7FF, 0x4000D000, "mfc0",    exec_mfc0,       OP_STEP,    0,    {SET_RT, NUMBERED}},
    {0xFFE0FFFF, 0x4000C000, "mfbpc",   exec_mfc0,       OP_STEP,    0,    {SET_RT}},
    {0xFFE0FFFF, 0x4000C002, "mfiab",   exec_mfc0,       OP_STEP,    0,    {SET_RT}},
    {0xFFE0FFFF, 0x4000C003, "mfiabm",  exec_mfc0,       OP_STEP,    0,    {SET_RT}},
    {0xFFE0FFFF, 0x4000C004, "mfdab",   exec_mfc0,       OP_STEP,    0,    {SET_RT}},
    {0xFFE0FFFF, 0x4000C005, "mfdabm",  exec_mfc0,       OP_STEP,    0,    {SET_RT}},
    {0xFFE0FFFF, 0x4000C006, "mfdvb",   exec_mfc0,       OP_STEP,    0,    {SET_RT}},
    {0xFFE0FFFF, 0x4000C007, "mfdvbm",  exec_mfc0,       OP_STEP,    0,    {SET_RT}},
    {0xFFE0FFC1, 0x4000C800, "mfps",    exec_mfc0,       OP_STEP,    0,    {SET_RT, COUNTER}},
    {0xFFE0FFC1, 0x4000C801, "mfpc",    exec_mfc0,       OP_STEP,    0,    {SET_RT, COUNTER}},
    {0xFFE087FF, 0x40800000, "mtc0",    exec_mtc0,       OP_STEP,    0,    {RT, NUMBERED}},
    {0xFFE0C7FF, 0x40808000, "mtc0",    exec_mtc0,       OP_STEP,    0,    {RT, NUMBERED}},
    {0xFFE0E7FF, 0x4080E000, "mtc0",    exec_mtc0,       OP_STEP,    0,    {RT, NUMBERED}},
    {0xFFE0F7FF, 0x4080D000, "mtc0",    exec_mtc0,       OP_STEP,    0,    {RT, NUMBERED}},
    {0xFFE0FFFF, 0x4080C000, "mtbpc",   exec_mtc0,       OP_STEP,    0,    {RT}},
    {0xFFE0FFFF, 0x4080C002, "mtiab",   exec_mtc0,       OP_STEP,    0,    {RT}},
    {0xFFE0FFFF, 0x4080C003, "mtiabm",  exec_mtc0,       OP_STEP,    0,    {RT}},
    {0xFFE0FFFF, 0x4080C004, "mtdab",   exec_mtc0,       OP_STEP,    0,    {RT}},
    {0xFFE0FFFF, 0x4080C005, "mtdabm",  exec_mtc0,       OP_STEP,    0,    {RT}},
    {0xFFE0FFFF, 0x4080C006, "mtdvb",   exec_mtc0,       OP_STEP,    0,    {RT}},
    {0xFFE0FFFF, 0x4080C007, "mtdvbm",  exec_mtc0,       OP_STEP,    0,    {RT}},
    {0xFFE0FFC1, 0x4080C800, "mtps",    exec_mtc0,       OP_STEP,    0,    {RT, COUNTER}},
    {0xFFE0FFC1, 0x4080C801, "mtpc",    exec_mtc0,       OP_STEP,    0,    {RT, COUNTER}},
    {0xFFFFFFFF, 0x42000001, "tlbr",    exec_privileged, OP_STEP,    0,    {NO_OPERAND}},
    {0xFFFFFFFF, 0x42000002, "tlbwi",   exec_privileged, OP_STEP,    0,    {NO_OPERAND}},
    {0xFFFFFFFF, 0x42000006, "tlbwr",   exec_privileged, OP_STEP,    0,    {NO_OPERAND}},
    {0xFFFFFFFF, 0x42000008, "tlbp",    exec_privileged, OP_STEP,    0,    {NO_OPERAND}},
    {0xFFFFFFFF, 0x42000018, "eret",    exec_privileged, OP_STEP,    0,    {NO_OPERAND}},
    {0xFFFFFFFF, 0x42000038, "ei",      exec_privileged, OP_STEP,    0,    {NO_OPERAND}},
    {0xFFFFFFFF, 0x42000039, "di",      exec_privileged, OP_STEP,    0,    {NO_OPERAND}},
};
/* clang-format on */

const eep_instruction_group eep_system_instructions = {rows, EEP_COUNT(rows)};
