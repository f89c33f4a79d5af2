/* The awkward cases that a kind's keys alone suggest. */
#ifndef EEP_CORPUS_EDGES_H
#define EEP_CORPUS_EDGES_H

#include <eeparity/case.h>

/* A key, or one element of a list. Its values are numbered from 0, as eep_key_nth has them. */
typedef struct {
    const eep_key *key;
    uint64_t last, usual;
} eep_axis;

/* The cases of a kind, as points: the number of a value for each axis. */
typedef struct {
    eep_case base;
    eep_axis *axes;
    size_t count;
} eep_key_space;

/* `example` gives the usual values, and those of the required keys that cannot be counted. It may have no
 * pairs. The caller frees `axes`. */
eep_key_space eep_key_space_of(const eep_key *keys, const eep_case *example);

/* False if a list is too long for a case. */
bool eep_key_space_print(const eep_key_space *space, const uint64_t *point, char text[EEP_CASE_TEXT]);

/* Offers the ends of each axis, and points that have each pair of values of the short axes. Where `offer`
 * refuses a point, a few others are tried in its place. */
typedef bool eep_point_taker(const uint64_t *point, void *data);
void eep_key_space_edges(const eep_key_space *space, uint64_t seed, eep_point_taker *offer, void *data);

#endif
