#include "emu/instructions/table.h"

#include "emu/instructions/disasm.h"

static const eep_instruction_group *const groups[] = {
    &eep_integer_instructions,      &eep_memory_instructions,    &eep_branch_instructions,
    &eep_cop1_instructions,         &eep_system_instructions,    &eep_mmi_instructions,
    &eep_mmi_multiply_instructions, &eep_vu0_float_instructions, &eep_vu0_transfer_instructions,
};

const eep_instruction_group *const *eep_instruction_groups(size_t *count)
{
    *count = EEP_COUNT(groups);
    return groups;
}

const eep_instruction *eep_decode(uint32_t word)
{
    for (size_t g = 0; g < EEP_COUNT(groups); g++) {
        for (size_t i = 0; i < groups[g]->count; i++) {
            const eep_instruction *row = &groups[g]->rows[i];
            if ((word & row->mask) == row->match) {
                return row;
            }
        }
    }
    return NULL;
}

bool eep_always_taken(const eep_instruction *instruction, uint32_t word)
{
    switch (instruction->kind) {
    case OP_JUMP:
    case OP_CALL:
    case OP_JUMP_REGISTER:
    case OP_CALL_REGISTER:
        return true;
    case OP_BEQ:
        return instruction->operands[0] == RS && field_rs(word) == field_rt(word);
    case OP_BGEZ:
    case OP_BLEZ:
        return field_rs(word) == 0;
    default:
        return false;
    }
}

const char *eep_mnemonic(uint32_t word)
{
    const eep_instruction *instruction = eep_decode(word);
    return instruction ? instruction->mnemonic : NULL;
}

bool eep_is_conditional_branch(uint32_t word)
{
    const eep_instruction *instruction = eep_decode(word);
    return instruction && (instruction->traits & BRANCH) && !eep_always_taken(instruction, word);
}
