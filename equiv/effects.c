#include "equiv/effects.h"

#include <string.h>

#include "base/memory.h"

enum {
    NONE = -1
};

/* What lwl and its kin merge into is nearly always about to be replaced whole, so it is not counted. */
static int register_read(eep_operand operand, uint32_t word)
{
    switch (operand) {
    case RS:
    case MEMORY:
        return (int)field_rs(word);
    case RT:
        return (int)field_rt(word);
    case FS:
        return REG_F0 + (int)field_fs(word);
    case FT:
        return REG_F0 + (int)field_ft(word);
    case HI:
    case LO:
    case HI1:
    case LO1:
        return REG_PRODUCT;
    case CC:
        return REG_FLAG;
    case ACC:
        return REG_ACCUMULATOR;
    default:
        return NONE;
    }
}

static int register_written(eep_operand operand, uint32_t word)
{
    switch (operand) {
    case SET_RD:
        return (int)field_rd(word);
    case SET_RT:
    case MERGE_RT:
        return (int)field_rt(word);
    case SET_RA:
        return REG_RA;
    case SET_FD:
        return REG_F0 + (int)field_fd(word);
    case SET_FS:
        return REG_F0 + (int)field_fs(word);
    case SET_FT:
        return REG_F0 + (int)field_ft(word);
    case SET_HI:
    case SET_LO:
        return REG_PRODUCT;
    case SET_CC:
        return REG_FLAG;
    case SET_ACC:
        return REG_ACCUMULATOR;
    default:
        return NONE;
    }
}

static void add(uint8_t *list, uint8_t *count, size_t capacity, eep_register_set *set, int index)
{
    if (index != NONE && *count < capacity) {
        list[(*count)++] = (uint8_t)index;
        *set |= index > 0 && index < REG_PRODUCT ? REG_BIT(index) : 0;
    }
}

static void describe(eep_effects *e, uint32_t word)
{
    const eep_instruction *row = eep_decode(word);
    *e = (eep_effects){.row = row, .word = word};
    if (!row) {
        return;
    }
    for (size_t i = 0; i < EEP_MAX_OPERANDS; i++) {
        int written = register_written(row->operands[i], word);
        add(e->reads, &e->read_count, EEP_COUNT(e->reads), &e->read_set,
            register_read(row->operands[i], word));
        add(e->writes, &e->write_count, EEP_COUNT(e->writes), &e->write_set, written ? written : NONE);
    }
    if (row->kind == OP_MOVZ || row->kind == OP_MOVN) {
        add(e->reads, &e->read_count, EEP_COUNT(e->reads), &e->read_set, (int)field_rd(word));
    }
    unsigned opcode = word >> 26;
    bool is_integer = opcode == 0 || opcode == 0x1C;
    if (is_integer &&
        (strstr(row->mnemonic, "mult") || strstr(row->mnemonic, "div") || strstr(row->mnemonic, "madd"))) {
        add(e->writes, &e->write_count, EEP_COUNT(e->writes), &e->write_set, REG_PRODUCT);
    }
    e->is_conditional = (row->traits & BRANCH) && !eep_always_taken(row, word);
    e->is_call = (row->traits & BRANCH) && e->write_set;
    e->is_vector = opcode == 0x12 || opcode == 0x36 || opcode == 0x3E;
    e->is_system = opcode == 0x10 || (opcode == 0 && word % 64 == 0xC);
}

const eep_effects *eep_effects_of(eep_effects_cache *cache, uint32_t word)
{
    eep_effects *e = &cache->recent[word * 0x9E3779B1U >> 20];
    if (e->word != word || !e->row) {
        describe(e, word);
    }
    return e;
}

eep_register_set eep_caller_saved(eep_abi abi)
{
    const eep_register_set at_to_t7 = 0xFFFE, t8_and_t9 = 0x03000000, f0_to_f19 = 0xFFFFF;
    const eep_register_set odd_from_f21 = 0xAAA00000;
    return at_to_t7 | t8_and_t9 | (f0_to_f19 | (abi == EEP_ABI_N32 ? odd_from_f21 : 0)) << REG_F0;
}
