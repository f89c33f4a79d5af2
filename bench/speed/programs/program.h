/* Each file here drives a library that others wrote, from a Debian package. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <stdint.h>
#include <string.h>

/* Does the work so many times, and returns a checksum. */
uint32_t run(uint32_t rounds);

static inline uint32_t next_random(uint32_t *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state >> 8;
}

static inline uint32_t mix_float(uint32_t sum, float value)
{
    union {
        float value;
        uint32_t bits;
    } both = {value};
    return sum * 31 + both.bits;
}

/* Words of a few letters, with spaces between, and a NUL at the end. */
static inline void make_text(char *text, uint32_t size, uint32_t seed)
{
    for (uint32_t i = 0; i < size; i++) {
        uint32_t roll = next_random(&seed) % 64;
        text[i] = (char)(roll < 11 ? ' ' : roll < 16 ? '0' + roll % 10 : 'a' + roll * roll / 400);
    }
    text[size - 1] = '\0';
}

#endif
