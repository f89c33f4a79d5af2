/* The multimedia instructions that work lane by lane or move lanes about. */
#include "emu/core.h"

#include "base/memory.h"

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    return EEP_MIN(EEP_MAX(value, low), high);
}

/* Defines exec_NAME: each lane of rd is `expression` of the lanes a of rs and b of rt, seen as `lanes`. */
#define LANEWISE(name, lanes, expression)                                                                    \
    static void exec_##name(eep_machine *m, uint32_t w)                                                      \
    {                                                                                                        \
        eep_quad s = rs128(m, w);                                                                            \
        eep_quad t = rt128(m, w);                                                                            \
        for (size_t i = 0; i < EEP_COUNT(s.lanes); i++) {                                                    \
            int64_t a = (int64_t)s.lanes[i];                                                                 \
            int64_t b = (int64_t)t.lanes[i];                                                                 \
            (void)a;                                                                                         \
            s.lanes[i] = (expression);                                                                       \
        }                                                                                                    \
        set_rd128(m, w, s);                                                                                  \
    }

LANEWISE(paddb, u8, a + b)
LANEWISE(paddh, u16, a + b)
LANEWISE(paddw, u32, a + b)
LANEWISE(psubb, u8, a - b)
LANEWISE(psubh, u16, a - b)
LANEWISE(psubw, u32, a - b)
LANEWISE(padsbh, u16, i < 4 ? a - b : a + b)
LANEWISE(paddsb, s8, clamp(a + b, INT8_MIN, INT8_MAX))
LANEWISE(paddsh, s16, clamp(a + b, INT16_MIN, INT16_MAX))
LANEWISE(paddsw, s32, clamp(a + b, INT32_MIN, INT32_MAX))
LANEWISE(psubsb, s8, clamp(a - b, INT8_MIN, INT8_MAX))
LANEWISE(psubsh, s16, clamp(a - b, INT16_MIN, INT16_MAX))
LANEWISE(psubsw, s32, clamp(a - b, INT32_MIN, INT32_MAX))
LANEWISE(paddub, u8, clamp(a + b, 0, UINT8_MAX))
LANEWISE(padduh, u16, clamp(a + b, 0, UINT16_MAX))
LANEWISE(padduw, u32, clamp(a + b, 0, UINT32_MAX))
LANEWISE(psubub, u8, clamp(a - b, 0, UINT8_MAX))
LANEWISE(psubuh, u16, clamp(a - b, 0, UINT16_MAX))
LANEWISE(psubuw, u32, clamp(a - b, 0, UINT32_MAX))
LANEWISE(pabsh, s16, clamp(llabs(b), 0, INT16_MAX))
LANEWISE(pabsw, s32, clamp(llabs(b), 0, INT32_MAX))
LANEWISE(pmaxh, s16, EEP_MAX(a, b))
LANEWISE(pmaxw, s32, EEP_MAX(a, b))
LANEWISE(pminh, s16, EEP_MIN(a, b))
LANEWISE(pminw, s32, EEP_MIN(a, b))
LANEWISE(pceqb, u8, -(a == b))
LANEWISE(pceqh, u16, -(a == b))
LANEWISE(pceqw, u32, -(a == b))
LANEWISE(pcgtb, s8, -(a > b))
LANEWISE(pcgth, s16, -(a > b))
LANEWISE(pcgtw, s32, -(a > b))
LANEWISE(pand, s64, (a & b))
LANEWISE(por, s64, a | b)
LANEWISE(pxor, s64, a ^ b)
LANEWISE(pnor, s64, ~(a | b))
LANEWISE(psllh, u16, b << field_shift(w) % 16)
LANEWISE(psrlh, u16, b >> field_shift(w) % 16)
LANEWISE(psrah, s16, b >> field_shift(w) % 16)
LANEWISE(psllw, u32, b << field_shift(w))
LANEWISE(psrlw, u32, b >> field_shift(w))
LANEWISE(psraw, s32, b >> field_shift(w))
LANEWISE(psllvw, s64, (int32_t)((uint32_t)b << (a & 31)))
LANEWISE(psrlvw, s64, (int32_t)((uint32_t)b >> (a & 31)))
LANEWISE(psravw, s64, (int32_t)b >> (a & 31))
LANEWISE(pext5, u32, (b & 0x1F) << 3 | (b & 0x3E0) << 6 | (b & 0x7C00) << 9 | (b & 0x8000) << 16)
LANEWISE(ppac5, u32, (b >> 3 & 0x1F) | (b >> 6 & 0x3E0) | (b >> 9 & 0x7C00) | (b >> 16 & 0x8000))

/* Defines exec_NAME: rd gets the lanes listed, lowest first. Those of rt count from 0, and those of rs
 * follow. */
#define SHUFFLE(name, lanes, ...)                                                                            \
    static void exec_##name(eep_machine *m, uint32_t w)                                                      \
    {                                                                                                        \
        static const uint8_t order[] = {__VA_ARGS__};                                                        \
        const eep_quad sources[2] = {rt128(m, w), rs128(m, w)};                                              \
        eep_quad d;                                                                                          \
        for (size_t i = 0; i < EEP_COUNT(order); i++) {                                                      \
            d.lanes[i] = sources[order[i] / EEP_COUNT(order)].lanes[order[i] % EEP_COUNT(order)];            \
        }                                                                                                    \
        set_rd128(m, w, d);                                                                                  \
    }

SHUFFLE(pextlb, u8, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
SHUFFLE(pextub, u8, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
SHUFFLE(ppacb, u8, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30)
SHUFFLE(pextlh, u16, 0, 8, 1, 9, 2, 10, 3, 11)
SHUFFLE(pextuh, u16, 4, 12, 5, 13, 6, 14, 7, 15)
SHUFFLE(ppach, u16, 0, 2, 4, 6, 8, 10, 12, 14)
SHUFFLE(pinth, u16, 0, 12, 1, 13, 2, 14, 3, 15)
SHUFFLE(pinteh, u16, 0, 8, 2, 10, 4, 12, 6, 14)
SHUFFLE(pexeh, u16, 2, 1, 0, 3, 6, 5, 4, 7)
SHUFFLE(pexch, u16, 0, 2, 1, 3, 4, 6, 5, 7)
SHUFFLE(prevh, u16, 3, 2, 1, 0, 7, 6, 5, 4)
SHUFFLE(pcpyh, u16, 0, 0, 0, 0, 4, 4, 4, 4)
SHUFFLE(pextlw, u32, 0, 4, 1, 5)
SHUFFLE(pextuw, u32, 2, 6, 3, 7)
SHUFFLE(ppacw, u32, 0, 2, 4, 6)
SHUFFLE(pexew, u32, 2, 1, 0, 3)
SHUFFLE(pexcw, u32, 0, 2, 1, 3)
SHUFFLE(prot3w, u32, 1, 2, 0, 3)
SHUFFLE(pcpyld, u64, 0, 2)
SHUFFLE(pcpyud, u64, 3, 1)

static void exec_qfsrv(eep_machine *m, uint32_t w)
{
    const eep_quad sources[2] = {rt128(m, w), rs128(m, w)};
    eep_quad d;
    memcpy(&d, (const uint8_t *)sources + m->r.sa, sizeof d);
    set_rd128(m, w, d);
}

/* For each of the two low words, the bits after the sign that equal it. */
static void exec_plzcw(eep_machine *m, uint32_t w)
{
    eep_quad s = rs128(m, w);
    set_rd64(m, w, (uint64_t)__builtin_clrsb(s.s32[1]) << 32 | (uint32_t)__builtin_clrsb(s.s32[0]));
}

/* clang-format off */
static const eep_instruction rows[] = {
    {0xFC1F07FF, 0x70000004, "plzcw",  exec_plzcw,  OP_GENERAL, 0, {SET_RD, RS}},
    {0xFFE0003F, 0x70000034, "psllh",  exec_psllh,  OP_GENERAL, 0, {SET_RD, RT, SHIFT}},
    {0xFFE0003F, 0x70000036, "psrlh",  exec_psrlh,  OP_GENERAL, 0, {SET_RD, RT, SHIFT}},
    {0xFFE0003F, 0x70000037, "psrah",  exec_psrah,  OP_GENERAL, 0, {SET_RD, RT, SHIFT}},
    {0xFFE0003F, 0x7000003C, "psllw",  exec_psllw,  OP_GENERAL, 0, {SET_RD, RT, SHIFT}},
    {0xFFE0003F, 0x7000003E, "psrlw",  exec_psrlw,  OP_GENERAL, 0, {SET_RD, RT, SHIFT}},
    {0xFFE0003F, 0x7000003F, "psraw",  exec_psraw,  OP_GENERAL, 0, {SET_RD, RT, SHIFT}},

    {0xFC0007FF, 0x70000008, "paddw",  exec_paddw,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000048, "psubw",  exec_psubw,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000088, "pcgtw",  exec_pcgtw,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700000C8, "pmaxw",  exec_pmaxw,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000108, "paddh",  exec_paddh,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000148, "psubh",  exec_psubh,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000188, "pcgth",  exec_pcgth,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700001C8, "pmaxh",  exec_pmaxh,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000208, "paddb",  exec_paddb,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000248, "psubb",  exec_psubb,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000288, "pcgtb",  exec_pcgtb,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000408, "paddsw", exec_paddsw, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000448, "psubsw", exec_psubsw, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000488, "pextlw", exec_pextlw, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700004C8, "ppacw",  exec_ppacw,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000508, "paddsh", exec_paddsh, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000548, "psubsh", exec_psubsh, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000588, "pextlh", exec_pextlh, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700005C8, "ppach",  exec_ppach,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000608, "paddsb", exec_paddsb, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000648, "psubsb", exec_psubsb, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000688, "pextlb", exec_pextlb, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700006C8, "ppacb",  exec_ppacb,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFFE007FF, 0x70000788, "pext5",  exec_pext5,  OP_GENERAL, 0, {SET_RD, RT}},
    {0xFFE007FF, 0x700007C8, "ppac5",  exec_ppac5,  OP_GENERAL, 0, {SET_RD, RT}},

    {0xFFE007FF, 0x70000068, "pabsw",  exec_pabsw,  OP_GENERAL, 0, {SET_RD, RT}},
    {0xFC0007FF, 0x700000A8, "pceqw",  exec_pceqw,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700000E8, "pminw",  exec_pminw,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000128, "padsbh", exec_padsbh, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFFE007FF, 0x70000168, "pabsh",  exec_pabsh,  OP_GENERAL, 0, {SET_RD, RT}},
    {0xFC0007FF, 0x700001A8, "pceqh",  exec_pceqh,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700001E8, "pminh",  exec_pminh,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700002A8, "pceqb",  exec_pceqb,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000428, "padduw", exec_padduw, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000468, "psubuw", exec_psubuw, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700004A8, "pextuw", exec_pextuw, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000528, "padduh", exec_padduh, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000568, "psubuh", exec_psubuh, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700005A8, "pextuh", exec_pextuh, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000628, "paddub", exec_paddub, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000668, "psubub", exec_psubub, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700006A8, "pextub", exec_pextub, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700006E8, "qfsrv",  exec_qfsrv,  OP_GENERAL, 0, {SET_RD, RS, RT, SA}},

    {0xFC0007FF, 0x70000089, "psllvw", exec_psllvw, OP_GENERAL, 0, {SET_RD, RT, RS}},
    {0xFC0007FF, 0x700000C9, "psrlvw", exec_psrlvw, OP_GENERAL, 0, {SET_RD, RT, RS}},
    {0xFC0007FF, 0x70000289, "pinth",  exec_pinth,  OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000389, "pcpyld", exec_pcpyld, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x70000489, "pand",   exec_pand,   OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700004C9, "pxor",   exec_pxor,   OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFFE007FF, 0x70000689, "pexeh",  exec_pexeh,  OP_GENERAL, 0, {SET_RD, RT}},
    {0xFFE007FF, 0x700006C9, "prevh",  exec_prevh,  OP_GENERAL, 0, {SET_RD, RT}},
    {0xFFE007FF, 0x70000789, "pexew",  exec_pexew,  OP_GENERAL, 0, {SET_RD, RT}},
    {0xFFE007FF, 0x700007C9, "prot3w", exec_prot3w, OP_GENERAL, 0, {SET_RD, RT}},

    {0xFC0007FF, 0x700000E9, "psravw", exec_psravw, OP_GENERAL, 0, {SET_RD, RT, RS}},
    {0xFC0007FF, 0x700002A9, "pinteh", exec_pinteh, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700003A9, "pcpyud", exec_pcpyud, OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700004A9, "por",    exec_por,    OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFC0007FF, 0x700004E9, "pnor",   exec_pnor,   OP_GENERAL, 0, {SET_RD, RS, RT}},
    {0xFFE007FF, 0x700006A9, "pexch",  exec_pexch,  OP_GENERAL, 0, {SET_RD, RT}},
    {0xFFE007FF, 0x700006E9, "pcpyh",  exec_pcpyh,  OP_GENERAL, 0, {SET_RD, RT}},
    {0xFFE007FF, 0x700007A9, "pexcw",  exec_pexcw,  OP_GENERAL, 0, {SET_RD, RT}},
};
/* clang-format on */

const eep_instruction_group eep_mmi_instructions = {rows, EEP_COUNT(rows)};
