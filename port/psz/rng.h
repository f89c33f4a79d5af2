/* The game's random number generator. */
#ifndef EEP_PORT_PSZ_RNG_H
#define EEP_PORT_PSZ_RNG_H

#include <eeparity/psz.h>

typedef struct {
    uint64_t state;
    const eep_psz_observer *observer; /* or NULL */
    const char *stage;                /* on whose behalf it draws */
} psz_rng;

/* A number below `bound`. A bound of 1 takes a step like any other. */
static inline uint32_t roll(psz_rng *rng, uint32_t bound)
{
    rng->state = rng->state * UINT64_C(0x5D588B656C078965) + 0x269EC3;
    if (rng->observer && rng->observer->on_draw) {
        rng->observer->on_draw(rng->observer->data, bound, rng->state, rng->stage);
    }
    return (uint32_t)((rng->state >> 32) * bound >> 32);
}

static inline int roll_below(psz_rng *rng, int bound)
{
    return (int)roll(rng, (uint32_t)bound);
}

static inline bool roll_percent(psz_rng *rng, int percent)
{
    return roll_below(rng, 100) < percent;
}

/* The index of the weight on which one draw falls, or `count` if it falls past them all. */
static inline int roll_weighted(psz_rng *rng, int bound, const uint16_t *weights, int count)
{
    int rest = roll_below(rng, bound);
    int index = 0;
    while (index < count && rest >= weights[index]) {
        rest -= weights[index++];
    }
    return index;
}

/* Each item is swapped with any item, not only a later one, so the orders are not equally likely. */
static inline void shuffle(psz_rng *rng, int8_t *items, int count)
{
    for (int i = 0; count > 1 && i < count; i++) {
        int other = roll_below(rng, count);
        int8_t item = items[i];
        items[i] = items[other];
        items[other] = item;
    }
}

#endif
