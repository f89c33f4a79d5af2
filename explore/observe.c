#include "explore/observe.h"

#include "emu/instructions/table.h"

enum {
    FIRST_FLOAT = 32
};

bool eep_read_comparison(const eep_machine *m, uint32_t word, eep_comparison *comparison,
                         unsigned registers[2])
{
    /* Compilers test for equality with an exclusive or, and for bits with an and. */
    enum {
        NONE,
        TWO,
        WITH_ZERO,
        T_WITH_ZERO,
        SIGNED_CONSTANT,
        UNSIGNED_CONSTANT,
        MASK,
        CONSTANT_MASK
    };
    static const uint8_t by_opcode[64] = {[0x01] = WITH_ZERO,
                                          [0x04] = TWO,
                                          [0x05] = TWO,
                                          [0x06] = WITH_ZERO,
                                          [0x07] = WITH_ZERO,
                                          [0x0A] = SIGNED_CONSTANT,
                                          [0x0B] = SIGNED_CONSTANT,
                                          [0x0C] = CONSTANT_MASK,
                                          [0x0E] = UNSIGNED_CONSTANT,
                                          [0x14] = TWO,
                                          [0x15] = TWO,
                                          [0x16] = WITH_ZERO,
                                          [0x17] = WITH_ZERO};
    static const uint8_t by_function[64] = {
        [0x0A] = T_WITH_ZERO, [0x0B] = T_WITH_ZERO, [0x24] = MASK, [0x26] = TWO, [0x2A] = TWO, [0x2B] = TWO};
    if ((word & 0xFFE007F0) == 0x46000030) { /* c.eq.s, c.lt.s, c.le.s */
        comparison->kind = EEP_COMPARE_FLOATS;
        for (unsigned i = 0; i < 2; i++) {
            unsigned index = i ? field_ft(word) : field_fs(word);
            registers[i] = FIRST_FLOAT + index;
            comparison->operands[i] = eep_machine_freg(m, index).bits;
        }
        return true;
    }
    unsigned form = word >> 26 ? by_opcode[word >> 26] : by_function[word % 64];
    form = (word & 0xFFE007FE) == 0x7C2 ? T_WITH_ZERO : form; /* srl or sra by 31 takes the sign */
    if (form == NONE) {
        return false;
    }
    comparison->kind = form == MASK || form == CONSTANT_MASK ? EEP_COMPARE_BITS : EEP_COMPARE_INTEGERS;
    registers[0] = form == T_WITH_ZERO ? field_rt(word) : field_rs(word);
    registers[1] = form == TWO || form == MASK ? field_rt(word) : 0;
    comparison->operands[0] = eep_machine_reg(m, registers[0]);
    comparison->operands[1] = form == SIGNED_CONSTANT ? (uint64_t)(int64_t)field_signed(word)
                              : form == UNSIGNED_CONSTANT || form == CONSTANT_MASK
                                  ? field_unsigned(word)
                                  : eep_machine_reg(m, registers[1]);
    return registers[0] || registers[1];
}
