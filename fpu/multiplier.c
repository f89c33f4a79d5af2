/* The console's multiplier never finishes adding the columns below 15, so column 15 can miss a carry. This
 * replays the low 16 columns of its adder tree to learn whether it does. */
#include "fpu/carry_save.h"
#include "fpu/unit.h"

enum {
    LOW_ROWS = 8, /* the radix-4 Booth rows that reach below column 16 */
};

bool eep_fpu_product_loses_carry(uint32_t a_significand, uint32_t b_significand)
{
    uint32_t product = a_significand * b_significand;

    /* A negative row is only complemented, and rows 0 to 4 never get their missing 1. With zeros in all the
     * low columns of the true product, being short by anything costs the carry. */
    if ((product & 0x7FFF) == 0 && (b_significand & 0x2AA) != 0) {
        return true;
    }

    static const int booth_digits[8] = {0, 1, 1, 2, -2, -1, -1, 0};
    uint32_t row[LOW_ROWS], negative[LOW_ROWS];
    for (unsigned i = 0; i < LOW_ROWS; i++) {
        int digit = booth_digits[b_significand << 1 >> 2 * i & 7];
        negative[i] = digit < 0;
        row[i] = ((uint32_t)digit * a_significand - negative[i]) << 2 * i;
    }

    carry_save first = carry_save_add(row[1], row[2], row[3]);
    carry_save low = carry_save_add(row[0], first.sum, first.carry);
    carry_save second = carry_save_add(row[4] >> 11 << 11, row[5] >> 12 << 12, row[6]);
    carry_save high = carry_save_add(second.sum, second.carry + (row[5] & 0x800) + (negative[6] << 12),
                                     row[7] + (row[5] & 0x400) + (negative[5] << 10));
    carry_save joined = carry_save_add(low.carry, high.sum, high.carry);
    carry_save total = carry_save_add(low.sum, joined.sum, joined.carry);
    return (product ^ total.sum ^ (total.carry + (negative[7] << 14))) >> 15 & 1;
}
