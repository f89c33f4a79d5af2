/* Seeded picks. The same seed gives the same cases in every release, so these never change. */
#ifndef EEP_CORPUS_SAMPLE_H
#define EEP_CORPUS_SAMPLE_H

#include <stdint.h>

/* A well-mixed word that depends on both arguments. */
uint64_t eep_mix(uint64_t seed, uint64_t index);

/* Element `index` of a shuffle of 0 to `count` - 1, so that no two indices give the same. */
uint64_t eep_shuffled(uint64_t seed, uint64_t index, uint64_t count);

#endif
