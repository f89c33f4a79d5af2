/* The adder from which the console's multiplier and divider are built. */
#ifndef EEP_FPU_CARRY_SAVE_H
#define EEP_FPU_CARRY_SAVE_H

#include <stdint.h>

/* A number held as two words that have yet to be added. */
typedef struct {
    uint32_t sum, carry;
} carry_save;

/* Three words to two with the same total, each column on its own. */
static inline carry_save carry_save_add(uint32_t x, uint32_t y, uint32_t z)
{
    return (carry_save){x ^ y ^ z, ((x & y) | ((x ^ y) & z)) << 1};
}

#endif
