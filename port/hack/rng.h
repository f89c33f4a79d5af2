/* The one random number generator that areas, fields and dungeons share. */
#ifndef EEP_PORT_HACK_RNG_H
#define EEP_PORT_HACK_RNG_H

#include <eeparity/hack.h>

typedef struct {
    eep_hack_rng state;
    const eep_hack_observer *observer; /* or NULL */
} hack_rng;

/* Where the game retries without limit and nothing proves it stuck, the port gives up after this many draws.
 * A draw costs the original more than 8 instructions, so by then it has run over a billion: twice the largest
 * budget that a case gets, and ten thousand times the draws of an ordinary field. */
#define HACK_DRAW_LIMIT (UINT32_C(1) << 27)

#define HACK_RNG_MULTIPLIER UINT32_C(109)
#define HACK_RNG_INCREMENT UINT32_C(1021)
#define HACK_RNG_MODULUS UINT32_C(0xFFFFFFFE)

static inline hack_rng rng_start(uint32_t seed, const eep_hack_observer *observer)
{
    return (hack_rng){{seed, 0}, observer && observer->on_draw ? observer : NULL};
}

/* The sum wraps at 2^32 first, so the modulus only folds the two highest states onto 0 and 1. */
static inline uint32_t rng_next_state(uint32_t state)
{
    return (HACK_RNG_MULTIPLIER * state + HACK_RNG_INCREMENT) % HACK_RNG_MODULUS;
}

/* Takes one step on behalf of the game's `function`. The observer alone sees `bound`. */
static inline uint32_t rng_step(hack_rng *rng, uint32_t bound, const char *function)
{
    uint32_t state = rng_next_state(rng->state.seed);
    rng->state = (eep_hack_rng){state, rng->state.count + 1};
    if (rng->observer) {
        rng->observer->on_draw(rng->observer->data, bound, state, function);
    }
    return state;
}

/* The game's `fieldrand`: a number below `bound`, which must be positive. */
static inline int draw(hack_rng *rng, int bound, const char *function)
{
    return (int)(rng_step(rng, (uint32_t)bound, function) % (uint32_t)bound);
}

static inline bool rng_is_spent(const hack_rng *rng)
{
    return rng->state.count >= HACK_DRAW_LIMIT;
}

/* The state whose successor is folded onto `folded`, 0 or 1. */
static inline uint32_t rng_state_before_fold(uint32_t folded)
{
    const uint32_t inverse_multiplier = 0xDA6C0965; /* modulo 2^32 */
    return (HACK_RNG_MODULUS + folded - HACK_RNG_INCREMENT) * inverse_multiplier;
}

#endif
