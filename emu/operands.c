/* From a row of the table and a word to the op that runs it. */
#include "emu/host_float.h"

static uint8_t written_gpr(unsigned index)
{
    return index ? index : SLOT_DISCARD;
}
static uint8_t written_vector(unsigned index)
{
    return index ? index : VF_DISCARD;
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
        return VF_ACC;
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
    case VT:
    case VT_LANE:
    case VT_SCALAR:
        return field_rt(word);
    case VS:
    case VS_SCALAR:
        return field_fs(word);
    case VU_I:
    case VU_Q:
        return VF_SCALARS;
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

static void broadcast(eep_op *op, unsigned lane)
{
    op->vector.form = FORM_BROADCAST;
    op->vector.lane = lane;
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
    case VT_LANE:
        broadcast(op, word % 4);
        break;
    case VU_I:
        broadcast(op, LANE_I);
        break;
    case VU_Q:
        broadcast(op, LANE_Q);
        break;
    default:
        break;
    }
}

static eep_op_kind console_kind(eep_op_kind kind)
{
    switch (kind) {
    case OP_FADD:
        return OP_FADD_CONSOLE;

    case OP_FMUL:
        return OP_FMUL_CONSOLE;
    case OP_FMADD:
        return OP_FMADD_CONSOLE;

    case OP_VADD:
        return OP_VADD_CONSOLE;
    case OP_VSUB:
        return OP_VSUB_CONSOLE;
    case OP_VMUL:
        return OP_VMUL_CONSOLE;
    case OP_VMADD:
        return OP_VMADD_CONSOLE;
    case OP_VMSUB:
        return OP_VMSUB_CONSOLE;
    case OP_FDIV:
    case OP_FSQRT:
    case OP_VDIV:
    case OP_VSQRT:
        return OP_GENERAL;
    default:
        return kind;
    }
}

static eep_op_kind kind_under(eep_fpu_model model, eep_op_kind kind)
{
    if (kind < OP_FADD) {
        return kind;
    }
    if (!HOST_FLOATS || model == EEP_FPU_IEEE) {
        return OP_GENERAL;
    }
    return model == EEP_FPU_CONSOLE ? console_kind(kind) : kind;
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
        op->vector.lanes |= has_lane(word, lane) << lane;
    }
    if (instruction->traits & CROSS) {
        op->vector.form = FORM_CROSS;
    }
    if (instruction->traits & NEGATE) {
        op->imm = INT32_MIN;
    }
    return simplify(op, kind_under(model, instruction->kind));
}
