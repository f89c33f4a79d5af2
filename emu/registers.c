/* The host's access to the registers. */
#include "emu/core.h"

#include "emu/loader/saved_state.h"

#include <stdio.h>
#include <strings.h>

const char *const eep_gpr_names[32] = {
    "zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7",
    "s0",   "s1", "s2", "s3", "s4", "s5", "s6", "s7", "t8", "t9", "k0", "k1", "gp", "sp", "fp", "ra",
};

int eep_register_find(const char *name)
{
    /* A row with a count stands for that many: its name followed by 0, 1 and so on. */
    static const struct {
        const char *name;
        int first, count;
    } rows[] = {
        {"r", 0, 32},
        {"a", EEP_REG_A0, 8},
        {"f", EEP_REG_F0, 32},
        {"vf", EEP_REG_VF0, 32},
        {"vi", EEP_REG_VI0, 32},
        {"s8", 30, 0},
        {"hi", EEP_REG_HI, 0},
        {"lo", EEP_REG_LO, 0},
        {"sa", EEP_REG_SA, 0},
        {"pc", EEP_REG_PC, 0},
        {"fcr31", EEP_REG_FCR31, 0},
        {"acc", EEP_REG_ACC, 0},
        {"vu_acc", EEP_REG_VU_ACC, 0},
        {"vu_status", EEP_REG_VU_STATUS, 0},
        {"vu_mac", EEP_REG_VU_MAC, 0},
        {"vu_clip", EEP_REG_VU_CLIP, 0},
        {"vu_r", EEP_REG_VU_R, 0},
        {"vu_i", EEP_REG_VU_I, 0},
        {"vu_q", EEP_REG_VU_Q, 0},
    };
    for (int i = 0; i < 32; i++) {
        if (strcasecmp(name, eep_gpr_names[i]) == 0) {
            return i;
        }
    }
    for (size_t row = 0; row < EEP_COUNT(rows); row++) {
        if (rows[row].count == 0 && strcasecmp(name, rows[row].name) == 0) {
            return rows[row].first;
        }
        for (int i = 0; i < rows[row].count; i++) {
            char numbered[16];
            snprintf(numbered, sizeof numbered, "%s%d", rows[row].name, i);
            if (strcasecmp(name, numbered) == 0) {
                return rows[row].first + i;
            }
        }
    }
    return -1;
}

void eep_jump(eep_machine *m, uint32_t pc)
{
    m->came_from = m->pc;
    m->pc = pc;
    m->branch.flow = FLOW_NONE;
    m->now.phase = PHASE_START;
    m->now.touch_count = 0;
}

void eep_clear_registers(eep_machine *m)
{
    memset(&m->r, 0, sizeof m->r);
    m->r.vu0.vf[0].u32[3] = 0x3F800000;
    m->depth = 0;
    eep_jump(m, 0);
}

static eep_quad word_quad(uint32_t word)
{
    return (eep_quad){.u32 = {word}};
}

static eep_quad read_register(eep_machine *m, unsigned index)
{
    if (index < EEP_REG_F0) {
        return get_quad(m, index);
    }
    if (index < EEP_REG_VF0) {
        return word_quad(get_fpr(m, index - EEP_REG_F0));
    }
    if (index < EEP_REG_VI0) {
        return m->r.vu0.vf[index - EEP_REG_VF0];
    }
    if (index < EEP_REG_VU_ACC) {
        return word_quad(eep_vu0_control(m, index - EEP_REG_VI0));
    }
    switch (index) {
    case EEP_REG_VU_ACC:
        return m->r.vu0.vf[VF_ACC];
    case EEP_REG_HI:
        return (eep_quad){.u64 = {*hi_of(m, 0), *hi_of(m, 1)}};
    case EEP_REG_LO:
        return (eep_quad){.u64 = {*lo_of(m, 0), *lo_of(m, 1)}};
    case EEP_REG_SA:
        return word_quad(m->r.sa);
    case EEP_REG_PC:
        return word_quad(m->pc);
    case EEP_REG_FCR31:
        return word_quad(eep_get_fcr31(m));
    case EEP_REG_ACC:
        return word_quad(get_acc(m).bits);
    default:
        return word_quad(0);
    }
}

void eep_machine_get_register(eep_machine *m, unsigned index, eep_quad *value)
{
    *value = read_register(m, index);
}

void eep_machine_set_register(eep_machine *m, unsigned index, const eep_quad *value)
{
    eep_vu0 *vu = &m->r.vu0;
    uint32_t word = value->u32[0];
    if (index < EEP_REG_F0) {
        set_quad(m, index, *value);
    } else if (index < EEP_REG_VF0) {
        set_fpr(m, index - EEP_REG_F0, word);
    } else if (index < EEP_REG_VI0) {
        vu->vf[index == EEP_REG_VF0 ? VF_DISCARD : index - EEP_REG_VF0] = *value;
    } else if (index == EEP_REG_VU_STATUS || index == EEP_REG_VU_MAC) { /* ctc2 cannot write all of these */
        eep_vu0_settle_flags(vu);
        vu->status = index == EEP_REG_VU_STATUS ? word & 0xFFF : vu->status;
        vu->mac = index == EEP_REG_VU_MAC ? word & 0xFFFF : vu->mac;
    } else if (index < EEP_REG_VU_ACC) {
        eep_vu0_set_control(m, index - EEP_REG_VI0, word);
    } else if (index == EEP_REG_VU_ACC) {
        vu->vf[VF_ACC] = *value;
        vu->acc_overflowed = 0;
    } else if (index == EEP_REG_HI || index == EEP_REG_LO) {
        for (unsigned pipeline = 0; pipeline < 2; pipeline++) {
            *(index == EEP_REG_HI ? hi_of : lo_of)(m, pipeline) = value->u64[pipeline];
        }
    } else if (index == EEP_REG_SA) {
        m->r.sa = word % 16;
    } else if (index == EEP_REG_PC && word != m->pc) {
        eep_jump(m, word);
    } else if (index == EEP_REG_FCR31) {
        eep_set_fcr31(m, word);
    } else if (index == EEP_REG_ACC) {
        set_acc(m, (eep_fpu_accumulator){word, false});
    }
}

bool eep_take_saved_registers(eep_machine *m, uint32_t pc)
{
    const eep_saved_state *state = eep_program_state_at(m->program, pc);
    for (unsigned i = 0; state && i < EEP_REG_COUNT; i++) {
        bool controls_micro_programs = i > EEP_REG_VU_Q && i < EEP_REG_VU_ACC;
        if (!controls_micro_programs) {
            eep_machine_set_register(m, i, &state->registers[i]);
        }
    }
    return state != NULL;
}

uint64_t eep_machine_reg(const eep_machine *m, unsigned index)
{
    return m->r.low[index % 32];
}
void eep_machine_set_reg(eep_machine *m, unsigned index, uint64_t value)
{
    set_gpr(m, index % 32, value);
}
eep_f32 eep_machine_freg(const eep_machine *m, unsigned index)
{
    return (eep_f32){get_fpr(m, index % 32)};
}
void eep_machine_set_freg(eep_machine *m, unsigned index, eep_f32 value)
{
    set_fpr(m, index % 32, value.bits);
}

void eep_machine_get_context(const eep_machine *m, eep_context *context)
{
    memset(context, 0, sizeof *context);
    for (unsigned i = 0; i < 32; i++) {
        context->gpr[i] = get_quad(m, i);
        context->fpr[i] = get_fpr(m, i);
    }
    context->hi = (eep_quad){.u64 = {m->r.low[SLOT_HI], m->r.low[SLOT_HI1]}};
    context->lo = (eep_quad){.u64 = {m->r.low[SLOT_LO], m->r.low[SLOT_LO1]}};
    context->sa = m->r.sa;
    context->pc = m->in_syscall ? m->next_pc : m->pc;
    context->fcr31 = eep_get_fcr31(m);
    context->acc = get_acc(m).bits;
    context->acc_overflowed = get_acc(m).overflowed;
}

void eep_machine_set_context(eep_machine *m, const eep_context *context)
{
    uint32_t *pc = m->in_syscall ? &m->next_pc : &m->pc;
    if (*pc != context->pc || m->r.low[EEP_REG_SP] != context->gpr[EEP_REG_SP].u64[0]) {
        /* Another thread, whose calls are not on record. */
        m->depth = 0;
        m->branch.flow = FLOW_NONE;
        *pc = context->pc;
    }
    for (unsigned i = 0; i < 32; i++) {
        set_quad(m, i, context->gpr[i]);
        set_fpr(m, i, context->fpr[i]);
    }
    for (unsigned pipeline = 0; pipeline < 2; pipeline++) {
        *hi_of(m, pipeline) = context->hi.u64[pipeline];
        *lo_of(m, pipeline) = context->lo.u64[pipeline];
    }
    m->r.sa = context->sa % 16;
    eep_set_fcr31(m, context->fcr31);
    set_acc(m, (eep_fpu_accumulator){context->acc, context->acc_overflowed});
}
