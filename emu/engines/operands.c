/* From a row of the table and a word to the op that runs it. */
#include "emu/engines/host_float.h"

static uint8_t written_gpr(unsigned index)
{
    return index ? index : SLOT_DISCARD;
}
static uint8_t written_vector(unsigned index)
{
    return vector_slot(index ? index : VF_DISCARD);
}

enum {
    NONE = -1
};

static int slot_written(eep_operand operand, uint32_t word)
{
    switch (operand) {
    case SET_RD:
        return written_gpr(field_rd(word));
    case SET_RT:
    case MERGE_RT:
        return written_gpr(field_rt(word));
    case SET_RA:
        return EEP_REG_RA;
    case SET_HI:
        return SLOT_HI;
    case SET_LO:
        return SLOT_LO;
    case SET_CC:
        return SLOT_CC;
    case SET_ACC:
        return SLOT_ACC;
    case SET_FD:
        return SLOT_FPR + field_fd(word);
    case SET_FS:
        return SLOT_FPR + field_fs(word);
    case SET_FT:
        return SLOT_FPR + field_ft(word);
    case SET_VD:
        return written_vector(field_fd(word));
    case SET_VT:
        return written_vector(field_ft(word));
    case SET_VU_ACC:
        return vector_slot(VF_ACC);
    default:
        return NONE;
    }
}

static int slot_read(eep_operand operand, uint32_t word)
{
    switch (operand) {
    case RS:
    case MEMORY:
        return field_rs(word);
    case RT:
        return field_rt(word);
    case VS:
        return vector_slot(field_fs(word));
    case VT:
        return vector_slot(field_ft(word));
    case VT_LANE:
        return lane_slot(field_ft(word), word % 4);
    case VS_SCALAR:
        return lane_slot(field_fs(word), field_fs_lane(word));
    case VT_SCALAR:
        return lane_slot(field_ft(word), field_ft_lane(word));
    case VU_I:
        return lane_slot(VF_SCALARS, LANE_I);
    case VU_Q:
        return lane_slot(VF_SCALARS, LANE_Q);
    case FS:
        return SLOT_FPR + field_fs(word);
    case FT:
        return SLOT_FPR + field_ft(word);
    case HI:
        return SLOT_HI;
    case LO:
        return SLOT_LO;
    case HI1:
        return SLOT_HI1;
    case LO1:
        return SLOT_LO1;
    case CC:
        return SLOT_CC;
    default:
        return NONE;
    }
}

static void take_constant(eep_op *op, eep_operand operand, uint32_t word)
{
    switch (operand) {
    case SHIFT:
        op->imm = field_shift(word);
        break;
    case SHIFT32:
        op->imm = field_shift(word) + 32;
        break;
    case SIGNED:
    case MEMORY:
        op->imm = field_signed(word);
        break;
    case UNSIGNED:
        op->imm = field_unsigned(word);
        break;
    case UPPER:
        op->imm = field_signed(word) * 0x10000;
        break;
    case NEAR:
        op->imm = near_target(op->pc, word);
        break;
    case FAR:
        op->imm = far_target(op->pc, word);
        break;
    default:
        break;
    }
}

static bool broadcasts(const eep_instruction *instruction)
{
    eep_operand second = instruction->operands[2];
    return second == VT_LANE || second == VU_I || second == VU_Q;
}

/* The ops that compute with the host's floats, each with its form for the manual and the console model: first
 * as it is, then broadcasting one lane. The ieee model does without them all. */
static eep_op_kind kind_under(eep_fpu_model model, const eep_instruction *instruction)
{
#define EITHER_MODEL(name) [OP_##name] = { {OP_##name, OP_##name} }
#define MANUAL_ONLY(name) [OP_##name] = {{OP_##name, OP_GENERAL}}
#define BY_MODEL(name) [OP_##name] = {{OP_##name, OP_##name##_CONSOLE}}
#define BY_LANE_TOO(name)                                                                                    \
    [OP_##name] = {{OP_##name, OP_##name##_CONSOLE}, {OP_##name##_LANE, OP_##name##_LANE_CONSOLE}}
    /* clang-format off */
    static const eep_op_kind forms[OP_COUNT][2][2] = {
        EITHER_MODEL(FABS), EITHER_MODEL(FNEG), EITHER_MODEL(FEQ), EITHER_MODEL(FLT), EITHER_MODEL(FLE),
        EITHER_MODEL(FROM_INT), EITHER_MODEL(TO_INT), EITHER_MODEL(VMOVE),
        MANUAL_ONLY(FDIV), MANUAL_ONLY(FSQRT), MANUAL_ONLY(VDIV), MANUAL_ONLY(VSQRT),
        BY_MODEL(FADD), BY_MODEL(FMUL), BY_MODEL(FMADD), BY_MODEL(VOPMULA), BY_MODEL(VOPMSUB),
        BY_LANE_TOO(VADD), BY_LANE_TOO(VSUB), BY_LANE_TOO(VMUL), BY_LANE_TOO(VMADD), BY_LANE_TOO(VMSUB),
    };
    /* clang-format on */
    eep_op_kind kind = instruction->kind;
    if (forms[kind][0][0] != kind || kind == OP_STEP) {
        return kind;
    }
    if (!HOST_FLOATS || model == EEP_FPU_IEEE) {
        return OP_GENERAL;
    }
    return forms[kind][broadcasts(instruction)][model == EEP_FPU_CONSOLE];
}

/* Compilers spell moves and constants in several ways. */
static eep_op_kind simplify(eep_op *op, eep_op_kind kind)
{
    if (op->word == 0) {
        return OP_NOTHING;
    }
    if (kind != OP_OR && kind != OP_DADDU) {
        return kind;
    }
    if (op->s == 0 && op->t == 0) {
        return OP_ADDIU;
    }
    if (op->imm == 0 && (op->s == 0 || op->t == 0)) {
        op->s |= op->t;
        return OP_MOVE;
    }
    return kind;
}

eep_op_kind eep_prepare_op(eep_op *op, const eep_instruction *instruction, uint32_t word, eep_fpu_model model)
{
    /* What is read goes to s and then t, except that a store has its base in s. */
    uint8_t *sources[] = {&op->s, &op->t};
    size_t reads = 0;
    if (instruction->traits & STORE) {
        sources[0] = &op->t;
        sources[1] = &op->s;
    }
    op->instruction = instruction;
    op->word = word;
    op->d = SLOT_DISCARD;
    for (size_t i = 0; i < EEP_MAX_OPERANDS; i++) {
        int written = slot_written(instruction->operands[i], word);
        int read = slot_read(instruction->operands[i], word);
        if (written != NONE) {
            op->d = written;
        }
        if (read != NONE && reads < EEP_COUNT(sources)) {
            *sources[reads++] = read;
        }
        take_constant(op, instruction->operands[i], word);
    }
    for (unsigned lane = 0; lane < 4 && (instruction->traits & LANES); lane++) {
        op->imm |= LANES_PRESENT | has_lane(word, lane) << lane;
    }

    if (instruction->traits & NEGATE) {
        op->imm = INT32_MIN;
    }
    return simplify(op, kind_under(model, instruction));
}
