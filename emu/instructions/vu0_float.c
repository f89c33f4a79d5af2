/* VU0's float instructions in macro mode. The arithmetic itself is in fpu/. Every result is there at once:
 * the delay of Q and of the flags is not modelled, so code has to wait for Q as it does on a console. */
#include "emu/core.h"

#include "fpu/flags.h"

typedef enum {
    ADD,
    SUB,
    MUL,
    MADD,
    MSUB,
} operation;

void eep_vu0_settle_flags(eep_vu0 *vu)
{
    if (vu->pending_lanes) {
        vu->mac = 0;
        for (unsigned lane = 0; lane < 4; lane++) {
            if (vu->pending_lanes >> lane & 1) {
                vu->mac |= eep_vu_mac_lane((eep_fpu_result){vu->pending.u32[lane], 0}, lane);
            }
        }
        vu->status = eep_vu_status_after_arithmetic(vu->status, vu->mac, 0);
    }
    vu->pending_lanes = 0;
    vu->sticky_flags_full = false;
}

void eep_vu0_write(eep_vu0 *vu, unsigned index, uint32_t word, eep_quad value)
{
    for (unsigned lane = 0; lane < 4 && index != 0; lane++) {
        if (has_lane(word, lane)) {
            vu->vf[index].u32[lane] = value.u32[lane];
        }
    }
}

static eep_quad vt(const eep_machine *m, uint32_t w)
{
    return m->r.vu0.vf[field_ft(w)];
}

/* The instruction's row says where its second operand comes from. */
static eep_quad second_operand(eep_machine *m, uint32_t w, const eep_instruction *instruction)
{
    switch (instruction->operands[2]) {
    case VT_LANE:
        return spread(vt(m, w).u32[w % 4]);
    case VU_I:
        return spread(m->r.vu0.vf[VF_SCALARS].u32[LANE_I]);
    case VU_Q:
        return spread(m->r.vu0.vf[VF_SCALARS].u32[LANE_Q]);
    default:
        return vt(m, w);
    }
}

static eep_fpu_result compute_lane(const eep_machine *m, operation kind, unsigned lane, uint32_t a,
                                   uint32_t b)
{
    eep_fpu_accumulator acc =
        marked_accumulator(m->r.vu0.vf[VF_ACC].u32[lane], m->r.vu0.acc_overflowed >> lane & 1);
    uint32_t negate = kind == SUB || kind == MSUB ? EEP_FPU_SIGN : 0;
    switch (kind) {
    case ADD:
    case SUB:
        return eep_fpu_add(m->model, a, b ^ negate);
    case MUL:
        return eep_fpu_mul(m->model, a, b);
    default:
        return eep_fpu_multiply_add(m->model, acc, a, b, negate);
    }
}

static void arithmetic(eep_machine *m, uint32_t w, operation kind)
{
    const eep_instruction *instruction = eep_decode_cached(m, w);
    bool to_acc = instruction->operands[0] == SET_VU_ACC;
    eep_vu0 *vu = &m->r.vu0;
    eep_quad a = vs(m, w);
    eep_quad b = second_operand(m, w, instruction);
    if (instruction->traits & CROSS) {
        a = (eep_quad){.u32 = {a.u32[1], a.u32[2], a.u32[0]}};
        b = (eep_quad){.u32 = {b.u32[2], b.u32[0], b.u32[1]}};
    }

    eep_quad value = {0};
    uint32_t events = 0;
    eep_vu0_settle_flags(vu);
    vu->mac = 0;
    for (unsigned lane = 0; lane < 4; lane++) {
        if (!has_lane(w, lane)) {
            continue;
        }
        eep_fpu_result result = compute_lane(m, kind, lane, a.u32[lane], b.u32[lane]);
        value.u32[lane] = result.bits;
        events |= result.events;
        vu->mac |= eep_vu_mac_lane(result, lane);
        if (to_acc) {
            vu->acc_overflowed &= ~(1U << lane);
            vu->acc_overflowed |= (uint32_t)eep_fpu_accumulate(result).overflowed << lane;
        }
    }
    vu->status = eep_vu_status_after_arithmetic(vu->status, vu->mac, events);
    eep_vu0_write(vu, to_acc ? VF_ACC : field_fd(w), w, value);
}

static void exec_add(eep_machine *m, uint32_t w)
{
    arithmetic(m, w, ADD);
}
static void exec_sub(eep_machine *m, uint32_t w)
{
    arithmetic(m, w, SUB);
}
static void exec_mul(eep_machine *m, uint32_t w)
{
    arithmetic(m, w, MUL);
}
static void exec_madd(eep_machine *m, uint32_t w)
{
    arithmetic(m, w, MADD);
}
static void exec_msub(eep_machine *m, uint32_t w)
{
    arithmetic(m, w, MSUB);
}

static void pick(eep_machine *m, uint32_t w, bool greater)
{
    eep_quad a = vs(m, w);
    eep_quad b = second_operand(m, w, eep_decode_cached(m, w));
    for (unsigned lane = 0; lane < 4; lane++) {
        a.u32[lane] = greater ? eep_fpu_max(a.u32[lane], b.u32[lane]) : eep_fpu_min(a.u32[lane], b.u32[lane]);
    }
    eep_vu0_write(&m->r.vu0, field_fd(w), w, a);
}

static void exec_max(eep_machine *m, uint32_t w)
{
    pick(m, w, true);
}
static void exec_min(eep_machine *m, uint32_t w)
{
    pick(m, w, false);
}

static void exec_abs(eep_machine *m, uint32_t w)
{
    eep_quad value = vs(m, w);
    for (unsigned lane = 0; lane < 4; lane++) {
        value.u32[lane] = eep_fpu_abs(value.u32[lane]);
    }
    eep_vu0_write(&m->r.vu0, field_ft(w), w, value);
}

static unsigned binary_point(uint32_t w)
{
    static const uint8_t points[] = {0, 4, 12, 15};
    return points[w % 4];
}

static void exec_ftoi(eep_machine *m, uint32_t w)
{
    eep_quad value = vs(m, w);
    for (unsigned lane = 0; lane < 4; lane++) {
        value.s32[lane] = eep_fpu_to_int(value.u32[lane], binary_point(w));
    }
    eep_vu0_write(&m->r.vu0, field_ft(w), w, value);
}

static void exec_itof(eep_machine *m, uint32_t w)
{
    eep_quad value = vs(m, w);
    for (unsigned lane = 0; lane < 4; lane++) {
        value.u32[lane] = eep_fpu_from_int(m->model, value.s32[lane], binary_point(w));
    }
    eep_vu0_write(&m->r.vu0, field_ft(w), w, value);
}

static void exec_clip(eep_machine *m, uint32_t w)
{
    m->r.vu0.clip = eep_vu_clip(m->r.vu0.clip, m->r.vu0.vf[field_fs(w)].u32, vt(m, w).u32[3]);
}

static uint32_t scalar_t(const eep_machine *m, uint32_t w)
{
    return m->r.vu0.vf[field_ft(w)].u32[field_ft_lane(w)];
}

/* Pending flags can stay pending: they are none of the bits that this changes. */
static void to_q(eep_machine *m, eep_fpu_result result)
{
    m->r.vu0.vf[VF_SCALARS].u32[LANE_Q] = result.bits;
    m->r.vu0.status = eep_vu_status_after_divide(m->r.vu0.status, result.events);
}

static void exec_div(eep_machine *m, uint32_t w)
{
    to_q(m, eep_fpu_div(m->model, scalar_s(m, w), scalar_t(m, w)));
}
static void exec_sqrt(eep_machine *m, uint32_t w)
{
    to_q(m, eep_fpu_sqrt(m->model, scalar_t(m, w)));
}
static void exec_rsqrt(eep_machine *m, uint32_t w)
{
    to_q(m, eep_fpu_rsqrt(m->model, scalar_s(m, w), scalar_t(m, w)));
}

/* clang-format off */
static const eep_instruction rows[] = {
    {0xFE00003F, 0x4A000028, "vadd",    exec_add,   OP_VADD,    LANES, {SET_VD, VS, VT}},
    {0xFE00003F, 0x4A000000, "vaddx",   exec_add,   OP_VADD,    LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A000001, "vaddy",   exec_add,   OP_VADD,    LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A000002, "vaddz",   exec_add,   OP_VADD,    LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A000003, "vaddw",   exec_add,   OP_VADD,    LANES, {SET_VD, VS, VT_LANE}},
    {0xFE1F003F, 0x4A000022, "vaddi",   exec_add,   OP_VADD,    LANES, {SET_VD, VS, VU_I}},
    {0xFE1F003F, 0x4A000020, "vaddq",   exec_add,   OP_VADD,    LANES, {SET_VD, VS, VU_Q}},
    {0xFE0007FF, 0x4A0002BC, "vadda",   exec_add,   OP_VADD,    LANES, {SET_VU_ACC, VS, VT}},
    {0xFE0007FF, 0x4A00003C, "vaddax",  exec_add,   OP_VADD,    LANES, {SET_VU_ACC, VS, VT_LANE}},
    {0xFE0007FF, 0x4A00003D, "vadday",  exec_add,   OP_VADD,    LANES, {SET_VU_ACC, VS, VT_LANE}},
    {0xFE0007FF, 0x4A00003E, "vaddaz",  exec_add,   OP_VADD,    LANES, {SET_VU_ACC, VS, VT_LANE}},
    {0xFE0007FF, 0x4A00003F, "vaddaw",  exec_add,   OP_VADD,    LANES, {SET_VU_ACC, VS, VT_LANE}},
    {0xFE1F07FF, 0x4A00023E, "vaddai",  exec_add,   OP_VADD,    LANES, {SET_VU_ACC, VS, VU_I}},
    {0xFE1F07FF, 0x4A00023C, "vaddaq",  exec_add,   OP_VADD,    LANES, {SET_VU_ACC, VS, VU_Q}},
    {0xFE00003F, 0x4A00002C, "vsub",    exec_sub,   OP_VSUB,    LANES, {SET_VD, VS, VT}},
    {0xFE00003F, 0x4A000004, "vsubx",   exec_sub,   OP_VSUB,    LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A000005, "vsuby",   exec_sub,   OP_VSUB,    LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A000006, "vsubz",   exec_sub,   OP_VSUB,    LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A000007, "vsubw",   exec_sub,   OP_VSUB,    LANES, {SET_VD, VS, VT_LANE}},
    {0xFE1F003F, 0x4A000026, "vsubi",   exec_sub,   OP_VSUB,    LANES, {SET_VD, VS, VU_I}},
    {0xFE1F003F, 0x4A000024, "vsubq",   exec_sub,   OP_VSUB,    LANES, {SET_VD, VS, VU_Q}},
    {0xFE0007FF, 0x4A0002FC, "vsuba",   exec_sub,   OP_VSUB,    LANES, {SET_VU_ACC, VS, VT}},
    {0xFE0007FF, 0x4A00007C, "vsubax",  exec_sub,   OP_VSUB,    LANES, {SET_VU_ACC, VS, VT_LANE}},
    {0xFE0007FF, 0x4A00007D, "vsubay",  exec_sub,   OP_VSUB,    LANES, {SET_VU_ACC, VS, VT_LANE}},
    {0xFE0007FF, 0x4A00007E, "vsubaz",  exec_sub,   OP_VSUB,    LANES, {SET_VU_ACC, VS, VT_LANE}},
    {0xFE0007FF, 0x4A00007F, "vsubaw",  exec_sub,   OP_VSUB,    LANES, {SET_VU_ACC, VS, VT_LANE}},
    {0xFE1F07FF, 0x4A00027E, "vsubai",  exec_sub,   OP_VSUB,    LANES, {SET_VU_ACC, VS, VU_I}},
    {0xFE1F07FF, 0x4A00027C, "vsubaq",  exec_sub,   OP_VSUB,    LANES, {SET_VU_ACC, VS, VU_Q}},
    {0xFE00003F, 0x4A00002A, "vmul",    exec_mul,   OP_VMUL,    LANES, {SET_VD, VS, VT}},
    {0xFE00003F, 0x4A000018, "vmulx",   exec_mul,   OP_VMUL,    LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A000019, "vmuly",   exec_mul,   OP_VMUL,    LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A00001A, "vmulz",   exec_mul,   OP_VMUL,    LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A00001B, "vmulw",   exec_mul,   OP_VMUL,    LANES, {SET_VD, VS, VT_LANE}},
    {0xFE1F003F, 0x4A00001E, "vmuli",   exec_mul,   OP_VMUL,    LANES, {SET_VD, VS, VU_I}},
    {0xFE1F003F, 0x4A00001C, "vmulq",   exec_mul,   OP_VMUL,    LANES, {SET_VD, VS, VU_Q}},
    {0xFE0007FF, 0x4A0002BE, "vmula",   exec_mul,   OP_VMUL,    LANES, {SET_VU_ACC, VS, VT}},
    {0xFE0007FF, 0x4A0001BC, "vmulax",  exec_mul,   OP_VMUL,    LANES, {SET_VU_ACC, VS, VT_LANE}},
    {0xFE0007FF, 0x4A0001BD, "vmulay",  exec_mul,   OP_VMUL,    LANES, {SET_VU_ACC, VS, VT_LANE}},
    {0xFE0007FF, 0x4A0001BE, "vmulaz",  exec_mul,   OP_VMUL,    LANES, {SET_VU_ACC, VS, VT_LANE}},
    {0xFE0007FF, 0x4A0001BF, "vmulaw",  exec_mul,   OP_VMUL,    LANES, {SET_VU_ACC, VS, VT_LANE}},
    {0xFE1F07FF, 0x4A0001FE, "vmulai",  exec_mul,   OP_VMUL,    LANES, {SET_VU_ACC, VS, VU_I}},
    {0xFE1F07FF, 0x4A0001FC, "vmulaq",  exec_mul,   OP_VMUL,    LANES, {SET_VU_ACC, VS, VU_Q}},
    {0xFE00003F, 0x4A000029, "vmadd",   exec_madd,  OP_VMADD,   LANES, {SET_VD, VS, VT, VU_ACC}},
    {0xFE00003F, 0x4A000008, "vmaddx",  exec_madd,  OP_VMADD,   LANES, {SET_VD, VS, VT_LANE, VU_ACC}},
    {0xFE00003F, 0x4A000009, "vmaddy",  exec_madd,  OP_VMADD,   LANES, {SET_VD, VS, VT_LANE, VU_ACC}},
    {0xFE00003F, 0x4A00000A, "vmaddz",  exec_madd,  OP_VMADD,   LANES, {SET_VD, VS, VT_LANE, VU_ACC}},
    {0xFE00003F, 0x4A00000B, "vmaddw",  exec_madd,  OP_VMADD,   LANES, {SET_VD, VS, VT_LANE, VU_ACC}},
    {0xFE1F003F, 0x4A000023, "vmaddi",  exec_madd,  OP_VMADD,   LANES, {SET_VD, VS, VU_I, VU_ACC}},
    {0xFE1F003F, 0x4A000021, "vmaddq",  exec_madd,  OP_VMADD,   LANES, {SET_VD, VS, VU_Q, VU_ACC}},
    {0xFE0007FF, 0x4A0002BD, "vmadda",  exec_madd,  OP_VMADD,   LANES, {SET_VU_ACC, VS, VT, VU_ACC}},
    {0xFE0007FF, 0x4A0000BC, "vmaddax", exec_madd,  OP_VMADD,   LANES, {SET_VU_ACC, VS, VT_LANE, VU_ACC}},
    {0xFE0007FF, 0x4A0000BD, "vmadday", exec_madd,  OP_VMADD,   LANES, {SET_VU_ACC, VS, VT_LANE, VU_ACC}},
    {0xFE0007FF, 0x4A0000BE, "vmaddaz", exec_madd,  OP_VMADD,   LANES, {SET_VU_ACC, VS, VT_LANE, VU_ACC}},
    {0xFE0007FF, 0x4A0000BF, "vmaddaw", exec_madd,  OP_VMADD,   LANES, {SET_VU_ACC, VS, VT_LANE, VU_ACC}},
    {0xFE1F07FF, 0x4A00023F, "vmaddai", exec_madd,  OP_VMADD,   LANES, {SET_VU_ACC, VS, VU_I, VU_ACC}},
    {0xFE1F07FF, 0x4A00023D, "vmaddaq", exec_madd,  OP_VMADD,   LANES, {SET_VU_ACC, VS, VU_Q, VU_ACC}},
    {0xFE00003F, 0x4A00002D, "vmsub",   exec_msub,  OP_VMSUB,   LANES, {SET_VD, VS, VT, VU_ACC}},
    {0xFE00003F, 0x4A00000C, "vmsubx",  exec_msub,  OP_VMSUB,   LANES, {SET_VD, VS, VT_LANE, VU_ACC}},
    {0xFE00003F, 0x4A00000D, "vmsuby",  exec_msub,  OP_VMSUB,   LANES, {SET_VD, VS, VT_LANE, VU_ACC}},
    {0xFE00003F, 0x4A00000E, "vmsubz",  exec_msub,  OP_VMSUB,   LANES, {SET_VD, VS, VT_LANE, VU_ACC}},
    {0xFE00003F, 0x4A00000F, "vmsubw",  exec_msub,  OP_VMSUB,   LANES, {SET_VD, VS, VT_LANE, VU_ACC}},
    {0xFE1F003F, 0x4A000027, "vmsubi",  exec_msub,  OP_VMSUB,   LANES, {SET_VD, VS, VU_I, VU_ACC}},
    {0xFE1F003F, 0x4A000025, "vmsubq",  exec_msub,  OP_VMSUB,   LANES, {SET_VD, VS, VU_Q, VU_ACC}},
    {0xFE0007FF, 0x4A0002FD, "vmsuba",  exec_msub,  OP_VMSUB,   LANES, {SET_VU_ACC, VS, VT, VU_ACC}},
    {0xFE0007FF, 0x4A0000FC, "vmsubax", exec_msub,  OP_VMSUB,   LANES, {SET_VU_ACC, VS, VT_LANE, VU_ACC}},
    {0xFE0007FF, 0x4A0000FD, "vmsubay", exec_msub,  OP_VMSUB,   LANES, {SET_VU_ACC, VS, VT_LANE, VU_ACC}},
    {0xFE0007FF, 0x4A0000FE, "vmsubaz", exec_msub,  OP_VMSUB,   LANES, {SET_VU_ACC, VS, VT_LANE, VU_ACC}},
    {0xFE0007FF, 0x4A0000FF, "vmsubaw", exec_msub,  OP_VMSUB,   LANES, {SET_VU_ACC, VS, VT_LANE, VU_ACC}},
    {0xFE1F07FF, 0x4A00027F, "vmsubai", exec_msub,  OP_VMSUB,   LANES, {SET_VU_ACC, VS, VU_I, VU_ACC}},
    {0xFE1F07FF, 0x4A00027D, "vmsubaq", exec_msub,  OP_VMSUB,   LANES, {SET_VU_ACC, VS, VU_Q, VU_ACC}},
    {0xFE00003F, 0x4A00002B, "vmax",    exec_max,   OP_GENERAL, LANES, {SET_VD, VS, VT}},
    {0xFE00003F, 0x4A000010, "vmaxx",   exec_max,   OP_GENERAL, LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A000011, "vmaxy",   exec_max,   OP_GENERAL, LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A000012, "vmaxz",   exec_max,   OP_GENERAL, LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A000013, "vmaxw",   exec_max,   OP_GENERAL, LANES, {SET_VD, VS, VT_LANE}},
    {0xFE1F003F, 0x4A00001D, "vmaxi",   exec_max,   OP_GENERAL, LANES, {SET_VD, VS, VU_I}},
    {0xFE00003F, 0x4A00002F, "vmini",   exec_min,   OP_GENERAL, LANES, {SET_VD, VS, VT}},
    {0xFE00003F, 0x4A000014, "vminix",  exec_min,   OP_GENERAL, LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A000015, "vminiy",  exec_min,   OP_GENERAL, LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A000016, "vminiz",  exec_min,   OP_GENERAL, LANES, {SET_VD, VS, VT_LANE}},
    {0xFE00003F, 0x4A000017, "vminiw",  exec_min,   OP_GENERAL, LANES, {SET_VD, VS, VT_LANE}},
    {0xFE1F003F, 0x4A00001F, "vminii",  exec_min,   OP_GENERAL, LANES, {SET_VD, VS, VU_I}},
    {0xFFE007FF, 0x4BC002FE, "vopmula", exec_mul,   OP_VOPMULA, LANES | CROSS, {SET_VU_ACC, VS, VT}},
    {0xFFE0003F, 0x4BC0002E, "vopmsub", exec_msub,  OP_VOPMSUB, LANES | CROSS, {SET_VD, VS, VT, VU_ACC}},
    {0xFE0007FF, 0x4A00013C, "vitof0",  exec_itof,  OP_GENERAL, LANES, {SET_VT, VS}},
    {0xFE0007FF, 0x4A00013D, "vitof4",  exec_itof,  OP_GENERAL, LANES, {SET_VT, VS}},
    {0xFE0007FF, 0x4A00013E, "vitof12", exec_itof,  OP_GENERAL, LANES, {SET_VT, VS}},
    {0xFE0007FF, 0x4A00013F, "vitof15", exec_itof,  OP_GENERAL, LANES, {SET_VT, VS}},
    {0xFE0007FF, 0x4A00017C, "vftoi0",  exec_ftoi,  OP_GENERAL, LANES, {SET_VT, VS}},
    {0xFE0007FF, 0x4A00017D, "vftoi4",  exec_ftoi,  OP_GENERAL, LANES, {SET_VT, VS}},
    {0xFE0007FF, 0x4A00017E, "vftoi12", exec_ftoi,  OP_GENERAL, LANES, {SET_VT, VS}},
    {0xFE0007FF, 0x4A00017F, "vftoi15", exec_ftoi,  OP_GENERAL, LANES, {SET_VT, VS}},
    {0xFE0007FF, 0x4A0001FD, "vabs",    exec_abs,   OP_GENERAL, LANES, {SET_VT, VS}},
    {0xFFE007FF, 0x4BC001FF, "vclipw",  exec_clip,  OP_GENERAL, LANES, {VS, VT_LANE}},
    {0xFE0007FF, 0x4A0003BC, "vdiv",    exec_div,   OP_VDIV,    0,     {SET_VU_Q, VS_SCALAR, VT_SCALAR}},
    {0xFE0007FF, 0x4A0003BD, "vsqrt",   exec_sqrt,  OP_VSQRT,   0,     {SET_VU_Q, VT_SCALAR}},
    {0xFE0007FF, 0x4A0003BE, "vrsqrt",  exec_rsqrt, OP_GENERAL, 0,     {SET_VU_Q, VS_SCALAR, VT_SCALAR}},
};
/* clang-format on */

const eep_instruction_group eep_vu0_float_instructions = {rows, EEP_COUNT(rows)};
