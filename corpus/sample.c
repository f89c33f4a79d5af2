#include "corpus/sample.h"

/* The finaliser of SplitMix64 (Steele, Lea and Flood). */
static uint64_t scramble(uint64_t x)
{
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

uint64_t eep_mix(uint64_t seed, uint64_t index)
{
    return scramble(scramble(seed + 0x9E3779B97F4A7C15) + index);
}

/* A Feistel network permutes the next power of four; walking its cycle until a value is in range permutes
 * the range, with no table. */
uint64_t eep_shuffled(uint64_t seed, uint64_t index, uint64_t count)
{
    unsigned half = 1;
    while (half < 32 && (count - 1) >> 2 * half) {
        half++;
    }
    uint64_t mask = (UINT64_C(1) << half) - 1;
    do {
        uint64_t left = index >> half;
        uint64_t right = index & mask;
        for (uint64_t round = 0; round < 6; round++) {
            uint64_t mixed = left ^ (eep_mix(seed, round << 32 | right) & mask);
            left = right;
            right = mixed;
        }
        index = left << half | right;
    } while (index >= count);
    return index;
}
