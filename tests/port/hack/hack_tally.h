/* An observer that counts the draws of each of the game's functions. */
#ifndef EEP_TESTS_PORT_HACK_HACK_TALLY_H
#define EEP_TESTS_PORT_HACK_HACK_TALLY_H

#include <eeparity/hack.h>

/* Zero it first. Functions are listed in the order of their first draw. */
typedef struct {
    struct {
        const char *name;
        uint32_t draws, first_bound;
    } functions[16];
    size_t function_count;
    uint32_t draws;
} hack_tally;

void hack_tally_draw(void *tally, uint32_t bound, uint32_t state, const char *function);

/* Asserts that exactly these functions drew, each first with its bound. */
typedef struct {
    const char *name;
    uint32_t first_bound;
} hack_drawer;
void hack_tally_expect(const hack_tally *tally, const hack_drawer *want, size_t count);

#endif
