#include "emu/instructions/disasm.h"

#include "emu/core.h"
#include "fpu/unit.h"

#include <capstone/capstone.h>
#include <inttypes.h>

/* As Capstone names them. */
static const char lane_names[] = "xyzw";

static void print_signed(eep_buffer *out, int32_t value)
{
    uint32_t magnitude = value < 0 ? -(uint32_t)value : (uint32_t)value;
    eep_buffer_printf(out, magnitude > 9 ? "%s0x%" PRIx32 : "%s%" PRIu32, value < 0 ? "-" : "", magnitude);
}

static void print_target(eep_buffer *out, const eep_program *program, uint32_t target)
{
    const eep_symbol *symbol = program ? eep_program_symbol_at(program, target) : NULL;
    eep_buffer_printf(out, "0x%08" PRIx32, target);
    if (symbol && symbol->address == target) {
        eep_buffer_printf(out, " <%s>", symbol->readable);
    } else if (symbol) {
        eep_buffer_printf(out, " <%s+0x%" PRIx32 ">", symbol->readable, target - symbol->address);
    }
}

/* Every operand but a target. */
static void print_operand(eep_buffer *out, eep_operand operand, uint32_t w)
{
    switch (operand) {
    case RS:
        eep_buffer_printf(out, "$%s", eep_gpr_names[field_rs(w)]);
        break;
    case RT:
    case SET_RT:
    case MERGE_RT:
        eep_buffer_printf(out, "$%s", eep_gpr_names[field_rt(w)]);
        break;
    case SET_RD:
        eep_buffer_printf(out, "$%s", eep_gpr_names[field_rd(w)]);
        break;
    case SHIFT:
    case SHIFT32:
        print_signed(out, field_shift(w));
        break;
    case SIGNED:
        print_signed(out, field_signed(w));
        break;
    case UNSIGNED:
    case UPPER:
        print_signed(out, field_unsigned(w));
        break;
    case MEMORY:
        print_signed(out, field_signed(w));
        eep_buffer_printf(out, "($%s)", eep_gpr_names[field_rs(w)]);
        break;
    case FS:
    case SET_FS:
        eep_buffer_printf(out, "$f%u", field_fs(w));
        break;
    case FT:
    case SET_FT:
        eep_buffer_printf(out, "$f%u", field_ft(w));
        break;
    case SET_FD:
        eep_buffer_printf(out, "$f%u", field_fd(w));
        break;
    case NUMBERED:
        eep_buffer_printf(out, "$%u", field_rd(w));
        break;
    case HINT:
        print_signed(out, field_rt(w));
        break;
    case COUNTER:
        print_signed(out, w >> 1 & 31);
        break;
    case VS:
    case SET_VS:
        eep_buffer_printf(out, "$vf%u", field_fs(w));
        break;
    case VT:
    case SET_VT:
        eep_buffer_printf(out, "$vf%u", field_ft(w));
        break;
    case SET_VD:
        eep_buffer_printf(out, "$vf%u", field_fd(w));
        break;
    case VT_LANE:
        eep_buffer_printf(out, "$vf%u%c", field_ft(w), lane_names[w % 4]);
        break;
    case VS_SCALAR:
        eep_buffer_printf(out, "$vf%u%c", field_fs(w), lane_names[field_fs_lane(w)]);
        break;
    case VT_SCALAR:
        eep_buffer_printf(out, "$vf%u%c", field_ft(w), lane_names[field_ft_lane(w)]);
        break;
    case VIS:
    case SET_VIS:
        eep_buffer_printf(out, "$vi%u", field_fs(w));
        break;
    case VIT:
    case SET_VIT:
        eep_buffer_printf(out, "$vi%u", field_ft(w));
        break;
    case SET_VID:
        eep_buffer_printf(out, "$vi%u", field_fd(w));
        break;
    case AT_VIS:
        eep_buffer_printf(out, "($vi%u)", field_fs(w));
        break;
    case AT_VIS_UP:
        eep_buffer_printf(out, "($vi%u++)", field_fs(w));
        break;
    case AT_VIS_DOWN:
        eep_buffer_printf(out, "(--$vi%u)", field_fs(w));
        break;
    case AT_VIT_UP:
        eep_buffer_printf(out, "($vi%u++)", field_ft(w));
        break;
    case AT_VIT_DOWN:
        eep_buffer_printf(out, "(--$vi%u)", field_ft(w));
        break;
    case SIGNED5:
        print_signed(out, (int32_t)(field_fd(w) ^ 16) - 16);
        break;
    case MICRO:
        print_signed(out, (w >> 6 & 0x7FFF) * 8);
        break;
    case VU_I:
        eep_buffer_puts(out, "$I");
        break;
    case VU_Q:
    case SET_VU_Q:
        eep_buffer_puts(out, "$Q");
        break;
    case VU_R:
    case SET_VU_R:
        eep_buffer_puts(out, "$R");
        break;
    case SET_VU_ACC:
        eep_buffer_puts(out, "$ACC");
        break;
    default:
        break;
    }
}

/* A move to or from VU0 that waits for a micro program. */
static bool is_interlocked(uint32_t word)
{
    return (word & 0xFF000001) == 0x48000001;
}

static void print_from_table(eep_buffer *out, const eep_program *program, const eep_instruction *instruction,
                             uint32_t pc, uint32_t word)
{
    eep_buffer_puts(out, instruction->mnemonic);
    if (is_interlocked(word)) {
        eep_buffer_puts(out, ".i");
    }
    if ((instruction->traits & LANES) && field_lanes(word)) {
        eep_buffer_puts(out, ".");
        for (unsigned lane = 0; lane < 4; lane++) {
            eep_buffer_add(out, &lane_names[lane], has_lane(word, lane));
        }
    }
    for (size_t i = 0; i < EEP_MAX_OPERANDS; i++) {
        eep_operand operand = instruction->operands[i];
        if (operand == NO_OPERAND || operand >= (eep_operand)EEP_FIRST_IMPLIED) {
            break;
        }
        eep_buffer_puts(out, i == 0 ? " " : ", ");
        if (operand == NEAR || operand == FAR) {
            print_target(out, program, operand == NEAR ? near_target(pc, word) : far_target(pc, word));
        } else {
            print_operand(out, operand, word);
        }
    }
}

static bool has_operand(const eep_instruction *instruction, eep_operand operand)
{
    return memchr(instruction->operands, (int)operand, EEP_MAX_OPERANDS);
}

/* Capstone prints a target last, as a bare number; ours replaces it. */
static void print_capstone_result(eep_buffer *out, const eep_program *program,
                                  const eep_instruction *instruction, const cs_insn *result, uint32_t word)
{
    uint32_t pc = (uint32_t)result->address;
    eep_buffer_printf(out, "%s%s", result->mnemonic, result->op_str[0] ? " " : "");
    if (has_operand(instruction, NEAR) || has_operand(instruction, FAR)) {
        const char *space = strrchr(result->op_str, ' ');
        eep_buffer_add(out, result->op_str, space ? (size_t)(space + 1 - result->op_str) : 0);
        print_target(out, program,
                     has_operand(instruction, NEAR) ? near_target(pc, word) : far_target(pc, word));
    } else {
        eep_buffer_puts(out, result->op_str);
    }
}

static bool print_with_capstone(eep_buffer *out, const eep_program *program,
                                const eep_instruction *instruction, uint32_t pc, uint32_t word)
{
    csh capstone;
    cs_insn *result;
    if (cs_open(CS_ARCH_MIPS, CS_MODE_MIPS64 | CS_MODE_LITTLE_ENDIAN, &capstone) != CS_ERR_OK) {
        return false;
    }
    size_t count = cs_disasm(capstone, (const uint8_t *)&word, sizeof word, pc, 1, &result);
    if (count > 0) {
        print_capstone_result(out, program, instruction, result, word);
        cs_free(result, count);
    }
    cs_close(&capstone);
    return count > 0;
}

void eep_disassemble(eep_buffer *out, const eep_program *program, uint32_t pc, uint32_t word)
{
    const eep_instruction *instruction = eep_decode(word);
    if (!instruction) {
        eep_buffer_printf(out, ".word 0x%08" PRIx32, word);
    } else if (!(instruction->traits & MIPS) || !print_with_capstone(out, program, instruction, pc, word)) {
        print_from_table(out, program, instruction, pc, word);
    }
}

size_t eep_instruction_text(const eep_program *program, uint32_t pc, uint32_t word, char *text, size_t size)
{
    eep_buffer out = {0};
    eep_disassemble(&out, program, pc, word);
    size_t length = (size_t)snprintf(text, size, "%s", eep_buffer_text(&out));
    eep_buffer_free(&out);
    return length;
}

static void describe_float(eep_buffer *out, uint32_t bits)
{
    eep_buffer_printf(out, "0x%08" PRIx32, bits);
    if (eep_fpu_exponent(bits) != 255) {
        eep_buffer_printf(out, " (%.9g)", eep_fpu_exponent(bits) ? eep_fpu_to_host(bits) : 0.0);
    }
}

static void describe_gpr(eep_buffer *out, const eep_machine *m, unsigned index, bool wide)
{
    eep_quad value = get_quad(m, index);
    if (index != 0 && wide && value.u64[1] != 0) {
        eep_buffer_printf(out, "$%s = 0x%" PRIx64 "%016" PRIx64, eep_gpr_names[index], value.u64[1],
                          value.u64[0]);
    } else if (index != 0) {
        eep_buffer_printf(out, "$%s = 0x%" PRIx64, eep_gpr_names[index], value.u64[0]);
    }
}

static void describe_vector(eep_buffer *out, eep_quad value)
{
    for (unsigned lane = 0; lane < 4; lane++) {
        eep_buffer_puts(out, lane == 0 ? " = [" : " ");
        describe_float(out, value.u32[lane]);
    }
    eep_buffer_puts(out, "]");
}

static void describe_scalar(eep_buffer *out, eep_operand operand, uint32_t w, uint32_t bits)
{
    print_operand(out, operand, w);
    eep_buffer_puts(out, " = ");
    describe_float(out, bits);
}

static void describe_vi(eep_buffer *out, const eep_vu0 *vu, unsigned index)
{
    if (index < 16) {
        eep_buffer_printf(out, "$vi%u = 0x%x", index, vu->vi[index]);
    }
}

static void describe_operand(eep_buffer *out, const eep_machine *m, eep_operand operand, uint32_t w,
                             bool wide)
{
    const eep_vu0 *vu = &m->r.vu0;
    switch (operand) {
    case RS:
        describe_gpr(out, m, field_rs(w), wide);
        break;
    case MEMORY:
        describe_gpr(out, m, field_rs(w), false);
        break;
    case RT:
    case MERGE_RT:
        describe_gpr(out, m, field_rt(w), wide);
        break;
    case FS:
        describe_scalar(out, operand, w, get_fpr(m, field_fs(w)));
        break;
    case FT:
        describe_scalar(out, operand, w, get_fpr(m, field_ft(w)));
        break;
    case VS:
    case VT:
        print_operand(out, operand, w);
        describe_vector(out, vu->vf[operand == VS ? field_fs(w) : field_ft(w)]);
        break;
    case VT_LANE:
        describe_scalar(out, operand, w, vu->vf[field_ft(w)].u32[w % 4]);
        break;
    case VS_SCALAR:
        describe_scalar(out, operand, w, vu->vf[field_fs(w)].u32[field_fs_lane(w)]);
        break;
    case VT_SCALAR:
        describe_scalar(out, operand, w, vu->vf[field_ft(w)].u32[field_ft_lane(w)]);
        break;
    case VU_I:
        describe_scalar(out, operand, w, vu->vf[VF_SCALARS].u32[LANE_I]);
        break;
    case VU_Q:
        describe_scalar(out, operand, w, vu->vf[VF_SCALARS].u32[LANE_Q]);
        break;
    case VU_R:
        eep_buffer_printf(out, "$R = 0x%" PRIx32, vu->r);
        break;
    case VIS:
    case AT_VIS:
    case AT_VIS_UP:
    case AT_VIS_DOWN:
        describe_vi(out, vu, field_fs(w));
        break;
    case VIT:
    case AT_VIT_UP:
    case AT_VIT_DOWN:
        describe_vi(out, vu, field_ft(w));
        break;
    case HI:
        eep_buffer_printf(out, "hi = 0x%" PRIx64, m->r.low[SLOT_HI]);
        break;
    case LO:
        eep_buffer_printf(out, "lo = 0x%" PRIx64, m->r.low[SLOT_LO]);
        break;
    case HI1:
        eep_buffer_printf(out, "hi1 = 0x%" PRIx64, m->r.low[SLOT_HI1]);
        break;
    case LO1:
        eep_buffer_printf(out, "lo1 = 0x%" PRIx64, m->r.low[SLOT_LO1]);
        break;
    case SA:
        eep_buffer_printf(out, "sa = %" PRIu32, m->r.sa);
        break;
    case CC:
        eep_buffer_printf(out, "condition = %s", m->r.low[SLOT_CC] ? "true" : "false");
        break;
    case ACC:
        eep_buffer_puts(out, "acc = ");
        describe_float(out, (uint32_t)m->r.low[SLOT_ACC]);
        break;
    case VU_ACC:
        eep_buffer_puts(out, "$ACC");
        describe_vector(out, vu->vf[VF_ACC]);
        break;
    default:
        break;
    }
}

/* The multimedia instructions and the quadword moves read all 128 bits of a general register. */
static bool reads_quadwords(const eep_instruction *instruction)
{
    return strchr("pq", instruction->mnemonic[0]) || instruction->kind == OP_SQ;
}

void eep_describe_inputs(eep_buffer *out, const eep_machine *m, uint32_t word)
{
    const eep_instruction *instruction = eep_decode(word);
    eep_buffer texts[EEP_MAX_OPERANDS] = {0};
    const char *separator = "";
    for (size_t i = 0; instruction && i < EEP_MAX_OPERANDS; i++) {
        describe_operand(&texts[i], m, instruction->operands[i], word, reads_quadwords(instruction));
        bool repeated = i > 0 && strcmp(eep_buffer_text(&texts[i]), eep_buffer_text(&texts[i - 1])) == 0;
        if (texts[i].size > 0 && !repeated) {
            eep_buffer_printf(out, "%s%s", separator, eep_buffer_text(&texts[i]));
            separator = ", ";
        }
    }
    for (size_t i = 0; i < EEP_MAX_OPERANDS; i++) {
        eep_buffer_free(&texts[i]);
    }
}
