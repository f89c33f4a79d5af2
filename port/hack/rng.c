#include "port/hack/rng.h"

/* The steps from one state to another, were there no folding. 2^k steps flip bit k and keep the bits below
 * it, so the distance can be read off from the lowest bit up. */
static uint32_t steps_between(uint32_t state, uint32_t goal)
{
    uint32_t multiplier = HACK_RNG_MULTIPLIER, increment = HACK_RNG_INCREMENT, steps = 0;
    for (uint32_t bit = 1; state != goal; bit <<= 1) {
        if ((state ^ goal) & bit) {
            state = multiplier * state + increment;
            steps |= bit;
        }
        increment *= multiplier + 1;
        multiplier *= multiplier;
    }
    return steps;
}

bool eep_hack_rng_folds_in_time(const hack_rng *rng)
{
    return steps_between(rng->state.seed, HACK_RNG_MODULUS) <= HACK_DRAW_LIMIT ||
           steps_between(rng->state.seed, HACK_RNG_MODULUS + 1) <= HACK_DRAW_LIMIT;
}
