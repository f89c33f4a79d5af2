/* Checks a case against its kind's keys, and gives it its one canonical form. */
#ifndef EEP_CORPUS_KEYS_H
#define EEP_CORPUS_KEYS_H

#include <eeparity/case.h>

/* Whether --all and --random go through its values. */
bool eep_key_swept(const eep_key *key);

/* Writes `typed` in the keys' order with canonical values: *full with every default filled in, *canonical
 * without the optional keys that are at their default. A derived key is refused unless `resolved`. */
bool eep_keys_apply(const eep_key *keys, const void *game, const eep_case *typed, bool resolved,
                    eep_case *full, eep_case *canonical, eep_error *err);

/* Writes the canonical text of a key's `number`th value, counting from its least. */
void eep_key_nth(const eep_key *key, uint64_t number, char value[EEP_CASE_VALUE]);

/* The distance between a key's values. */
uint64_t eep_key_step(const eep_key *key);

/* How many values a key has; 0 for a list, a parsed key, or more than 64 bits can count. */
uint64_t eep_key_values(const eep_key *key);

#endif
