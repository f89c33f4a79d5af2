/* The rest of VU0's macro mode: moves, control and integer registers, data memory and the random generator.
 */
#include "emu/core.h"

#include "fpu/flags.h"

/* The control registers from 16 up; below that are the integer registers. */
enum {
    CONTROL_STATUS = 16,
    CONTROL_MAC = 17,
    CONTROL_CLIP = 18,
    CONTROL_REVISION = 19,
    CONTROL_R = 20,
    CONTROL_I = 21,
    CONTROL_Q = 22,
    CONTROL_ENABLES = 24,
    CONTROL_CMSAR0 = 27,
    CONTROL_FBRST = 28,
    CONTROL_CMSAR1 = 31,
};

/* The manual calls registers 19 and 24 reserved. What a console reads from them, and from FBRST after a
 * reset, is in ps2autotests (vu0_macro/transfer); that 24 shares FBRST's bits is a guess. */
enum {
    REVISION = 0x2E30,
    FBRST_ENABLES = 0x0C0C, /* each unit's two kinds of debug break */
    FBRST_RESETS = 0x0202,
};

static const uint32_t ONE = 0x3F800000;

static uint16_t vi(const eep_machine *m, unsigned index)
{
    return m->r.vu0.vi[index % 16];
}

static void set_vi(eep_machine *m, unsigned index, uint32_t value)
{
    if (index % 16 != 0) {
        m->r.vu0.vi[index % 16] = (uint16_t)value;
    }
}

static void set_vt(eep_machine *m, uint32_t w, eep_quad value)
{
    eep_vu0_write(&m->r.vu0, field_ft(w), w, value);
}

static void exec_micro(eep_machine *m, uint32_t w)
{
    (void)w;
    eep_meet_unemulated(m,
                        &(eep_unemulated){.kind = EEP_UNEMULATED_INSTRUCTION, .what = "a VU micro program"});
}

static void exec_qmfc2(eep_machine *m, uint32_t w)
{
    set_quad(m, field_rt(w), vs(m, w));
}

static void exec_qmtc2(eep_machine *m, uint32_t w)
{
    if (field_fs(w) != 0) {
        m->r.vu0.vf[field_fs(w)] = rt128(m, w);
    }
}

uint32_t eep_vu0_control(eep_machine *m, unsigned index)
{
    eep_vu0 *vu = &m->r.vu0;
    eep_vu0_settle_flags(vu);
    switch (index) {
    case CONTROL_STATUS:
        return vu->status;
    case CONTROL_MAC:
        return vu->mac;
    case CONTROL_CLIP:
        return vu->clip;
    case CONTROL_R:
        return vu->r;
    case CONTROL_I:
        return vu->vf[VF_SCALARS].u32[LANE_I];
    case CONTROL_Q:
        return vu->vf[VF_SCALARS].u32[LANE_Q];
    case CONTROL_CMSAR0:
        return vu->cmsar0;
    case CONTROL_CMSAR1:
        return vu->cmsar1;
    case CONTROL_REVISION:
        return REVISION;
    case CONTROL_ENABLES:
    case CONTROL_FBRST:
        return vu->fbrst;
    default:
        return index < 16 ? vu->vi[index] : 0;
    }
}

static void exec_cfc2(eep_machine *m, uint32_t w)
{
    set_rt32(m, w, eep_vu0_control(m, field_fs(w)));
}

void eep_vu0_set_control(eep_machine *m, unsigned index, uint32_t value)
{
    eep_vu0 *vu = &m->r.vu0;
    eep_vu0_settle_flags(vu);
    switch (index) {
    case CONTROL_STATUS:
        vu->status = (vu->status & ~EEP_VU_STATUS_STICKY) | (value & EEP_VU_STATUS_STICKY);
        break;
    case CONTROL_CLIP:
        vu->clip = value & 0xFFFFFF;
        break;
    case CONTROL_R:
        vu->r = value & EEP_FPU_FRACTION;
        break;
    case CONTROL_I:
        vu->vf[VF_SCALARS].u32[LANE_I] = value;
        break;
    case CONTROL_Q:
        vu->vf[VF_SCALARS].u32[LANE_Q] = value;
        break;
    case CONTROL_CMSAR0:
        vu->cmsar0 = value & 0xFFFF;
        break;
    case CONTROL_CMSAR1:
        vu->cmsar1 = value & 0xFFFF;
        break;
    case CONTROL_ENABLES:
        vu->fbrst = value & FBRST_ENABLES;
        break;
    case CONTROL_FBRST:
        vu->fbrst = value & FBRST_ENABLES & ~((value & FBRST_RESETS) << 1 | (value & FBRST_RESETS) << 2);
        break;
    default:
        if (index < 16) {
            set_vi(m, index, value);
        }
    }
}

static void exec_ctc2(eep_machine *m, uint32_t w)
{
    eep_vu0_set_control(m, field_fs(w), rt32(m, w));
}

static void exec_control(eep_machine *m, uint32_t w)
{
    exec_ctc2(m, w);
    if (field_fs(w) == CONTROL_CMSAR1) {
        exec_micro(m, w);
    }
}

static void exec_move(eep_machine *m, uint32_t w)
{
    set_vt(m, w, vs(m, w));
}

static void exec_mr32(eep_machine *m, uint32_t w)
{
    eep_quad a = vs(m, w);
    set_vt(m, w, (eep_quad){.u32 = {a.u32[1], a.u32[2], a.u32[3], a.u32[0]}});
}

static void exec_mtir(eep_machine *m, uint32_t w)
{
    set_vi(m, field_ft(w), scalar_s(m, w));
}
static void exec_mfir(eep_machine *m, uint32_t w)
{
    set_vt(m, w, spread((int16_t)vi(m, field_fs(w))));
}

static uint16_t vis(const eep_machine *m, uint32_t w)
{
    return vi(m, field_fs(w));
}
static uint16_t vit(const eep_machine *m, uint32_t w)
{
    return vi(m, field_ft(w));
}
static void exec_iadd(eep_machine *m, uint32_t w)
{
    set_vi(m, field_fd(w), vis(m, w) + vit(m, w));
}
static void exec_isub(eep_machine *m, uint32_t w)
{
    set_vi(m, field_fd(w), vis(m, w) - vit(m, w));
}
static void exec_iand(eep_machine *m, uint32_t w)
{
    set_vi(m, field_fd(w), vis(m, w) & vit(m, w));
}
static void exec_ior(eep_machine *m, uint32_t w)
{
    set_vi(m, field_fd(w), vis(m, w) | vit(m, w));
}
static void exec_iaddi(eep_machine *m, uint32_t w)
{
    set_vi(m, field_ft(w), vis(m, w) + (field_fd(w) ^ 16) - 16);
}

/* Data memory is addressed in quadwords, and wraps round. With this bit set, an address means VU1's
 * registers. */
enum {
    VU1_REGISTERS = 0x400
};

static bool locate_data(eep_machine *m, uint32_t address, uint32_t *offset)
{
    *offset = VU0_DATA_OFFSET + address * 16 % EEP_VU0_DATA_SIZE;
    if (address & VU1_REGISTERS) {
        eep_meet_unemulated(m, &(eep_unemulated){.kind = EEP_UNEMULATED_INSTRUCTION, .what = "VU1"});
        return false;
    }
    return true;
}

static eep_quad load_data(eep_machine *m, uint32_t address)
{
    eep_quad value = {0};
    uint32_t offset;
    if (locate_data(m, address, &offset)) {
        eep_guest_load_part(m, EEP_VU0_DATA + offset - VU0_DATA_OFFSET, sizeof value, &value);
    }
    return value;
}

static void store_data(eep_machine *m, uint32_t w, uint32_t address, eep_quad value)
{
    uint32_t offset;
    if (!locate_data(m, address, &offset)) {
        return;
    }
    for (unsigned lane = 0; lane < 4; lane++) {
        if (has_lane(w, lane)) {
            eep_guest_store_part(m, EEP_VU0_DATA + offset - VU0_DATA_OFFSET + 4 * lane, 4,
                                 spread(value.u32[lane]));
        }
    }
}

static void exec_lqi(eep_machine *m, uint32_t w)
{
    set_vt(m, w, load_data(m, vis(m, w)));
    set_vi(m, field_fs(w), vis(m, w) + 1);
}

static void exec_lqd(eep_machine *m, uint32_t w)
{
    set_vi(m, field_fs(w), vis(m, w) - 1);
    set_vt(m, w, load_data(m, vis(m, w)));
}

static void exec_sqi(eep_machine *m, uint32_t w)
{
    store_data(m, w, vit(m, w), vs(m, w));
    set_vi(m, field_ft(w), vit(m, w) + 1);
}

static void exec_sqd(eep_machine *m, uint32_t w)
{
    set_vi(m, field_ft(w), vit(m, w) - 1);
    store_data(m, w, vit(m, w), vs(m, w));
}

/* The manual allows one lane only. That the last of several counts is a guess. */
static void exec_ilwr(eep_machine *m, uint32_t w)
{
    eep_quad value = load_data(m, vis(m, w));
    for (unsigned lane = 0; lane < 4; lane++) {
        if (has_lane(w, lane)) {
            set_vi(m, field_ft(w), value.u32[lane]);
        }
    }
}

static void exec_iswr(eep_machine *m, uint32_t w)
{
    store_data(m, w, vis(m, w), spread(vit(m, w)));
}

static void exec_rinit(eep_machine *m, uint32_t w)
{
    m->r.vu0.r = scalar_s(m, w) & EEP_FPU_FRACTION;
}
static void exec_rxor(eep_machine *m, uint32_t w)
{
    m->r.vu0.r ^= scalar_s(m, w) & EEP_FPU_FRACTION;
}
static void exec_rget(eep_machine *m, uint32_t w)
{
    set_vt(m, w, spread(ONE | m->r.vu0.r));
}

/* R is a shift register that feeds back its bits 4 and 22 (ps2autotests, vu/lower/random). */
static void exec_rnext(eep_machine *m, uint32_t w)
{
    uint32_t r = m->r.vu0.r;
    m->r.vu0.r = (r << 1 | ((r >> 4 ^ r >> 22) & 1)) & EEP_FPU_FRACTION;
    exec_rget(m, w);
}

/* Bit 0 of a transfer only makes it wait for a micro program. Writing CMSAR1 starts one on VU1. */
/* clang-format off */
static const eep_instruction rows[] = {
    {0xFFE007FE, 0x48200000, "qmfc2",    exec_qmfc2,   OP_GENERAL, 0,     {SET_RT, VS}},
    {0xFFE007FE, 0x48400000, "cfc2",     exec_cfc2,    OP_GENERAL, 0,     {SET_RT, VIS}},
    {0xFFE007FE, 0x48A00000, "qmtc2",    exec_qmtc2,   OP_GENERAL, 0,     {RT, SET_VS}},
    {0xFFE087FE, 0x48C00000, "ctc2",     exec_ctc2,    OP_GENERAL, 0,     {RT, SET_VIS}},
    {0xFFE0C7FE, 0x48C08000, "ctc2",     exec_ctc2,    OP_GENERAL, 0,     {RT, SET_VIS}},
    {0xFFE0C7FE, 0x48C0C000, "ctc2",     exec_control, OP_STEP,    0,     {RT, SET_VIS}},
    {0xFFE0003F, 0x4A000030, "viadd",    exec_iadd,    OP_GENERAL, 0,     {SET_VID, VIS, VIT}},
    {0xFFE0003F, 0x4A000031, "visub",    exec_isub,    OP_GENERAL, 0,     {SET_VID, VIS, VIT}},
    {0xFFE0003F, 0x4A000032, "viaddi",   exec_iaddi,   OP_GENERAL, 0,     {SET_VIT, VIS, SIGNED5}},
    {0xFFE0003F, 0x4A000034, "viand",    exec_iand,    OP_GENERAL, 0,     {SET_VID, VIS, VIT}},
    {0xFFE0003F, 0x4A000035, "vior",     exec_ior,     OP_GENERAL, 0,     {SET_VID, VIS, VIT}},
    {0xFFE0003F, 0x4A000038, "vcallms",  exec_micro,   OP_STEP,    0,     {MICRO}},
    {0xFFFF07FF, 0x4A000039, "vcallmsr", exec_micro,   OP_STEP,    0,     {VIS}},
    {0xFFFFFFFF, 0x4A0002FF, "vnop",     eep_no_effect, OP_NOTHING, 0,    {NO_OPERAND}},
    {0xFE0007FF, 0x4A00033C, "vmove",    exec_move,    OP_VMOVE,   LANES, {SET_VT, VS}},
    {0xFE0007FF, 0x4A00033D, "vmr32",    exec_mr32,    OP_GENERAL, LANES, {SET_VT, VS}},
    {0xFE0007FF, 0x4A00037C, "vlqi",     exec_lqi,     OP_STEP,    LANES, {SET_VT, AT_VIS_UP}},
    {0xFE0007FF, 0x4A00037D, "vsqi",     exec_sqi,     OP_STEP,    LANES, {VS, AT_VIT_UP}},
    {0xFE0007FF, 0x4A00037E, "vlqd",     exec_lqd,     OP_STEP,    LANES, {SET_VT, AT_VIS_DOWN}},
    {0xFE0007FF, 0x4A00037F, "vsqd",     exec_sqd,     OP_STEP,    LANES, {VS, AT_VIT_DOWN}},
    {0xFFFFFFFF, 0x4A0003BF, "vwaitq",   eep_no_effect, OP_NOTHING, 0,    {NO_OPERAND}},
    {0xFF8007FF, 0x4A0003FC, "vmtir",    exec_mtir,    OP_GENERAL, 0,     {SET_VIT, VS_SCALAR}},
    {0xFE0007FF, 0x4A0003FD, "vmfir",    exec_mfir,    OP_GENERAL, LANES, {SET_VT, VIS}},
    {0xFE0007FF, 0x4A0003FE, "vilwr",    exec_ilwr,    OP_STEP,    LANES, {SET_VIT, AT_VIS}},
    {0xFE0007FF, 0x4A0003FF, "viswr",    exec_iswr,    OP_STEP,    LANES, {VIT, AT_VIS}},
    {0xFE00FFFF, 0x4A00043C, "vrnext",   exec_rnext,   OP_GENERAL, LANES, {SET_VT, VU_R}},
    {0xFE00FFFF, 0x4A00043D, "vrget",    exec_rget,    OP_GENERAL, LANES, {SET_VT, VU_R}},
    {0xFF9F07FF, 0x4A00043E, "vrinit",   exec_rinit,   OP_GENERAL, 0,     {SET_VU_R, VS_SCALAR}},
    {0xFF9F07FF, 0x4A00043F, "vrxor",    exec_rxor,    OP_GENERAL, 0,     {VU_R, VS_SCALAR}},
};
/* clang-format on */

const eep_instruction_group eep_vu0_transfer_instructions = {rows, EEP_COUNT(rows)};
