/* The differences between two outcomes of one input. */
#ifndef EEP_EQUIV_COMPARE_H
#define EEP_EQUIV_COMPARE_H

#include "equiv/side.h"

/* In the order in which they count: after calls that differ, nothing else need be the same. */
typedef enum {
    EEP_DIFFERENCE_CALLS,    /* the sides' events at `event` are not of one target, or one has none */
    EEP_DIFFERENCE_ARGUMENT, /* `place` is its number */
    EEP_DIFFERENCE_ENDING,
    EEP_DIFFERENCE_RESULT,    /* `place` is its register */
    EEP_DIFFERENCE_MEMORY,    /* at the end; `place` is the word's address */
    EEP_DIFFERENCE_PRESERVED, /* `place` is the register */
    EEP_DIFFERENCE_POINTED,   /* `place` is 256 times the argument's number, plus the offset */
    EEP_DIFFERENCE_MEMORY_AT_CALL,
    EEP_DIFFERENCE_VECTORS,
} eep_difference_kind;

typedef struct {
    eep_difference_kind kind;
    uint32_t event, place;
    uint8_t bytes; /* a bit for each that differs */
    bool is_weak;  /* it may mean nothing */
    bool needs_overlap;
    uint32_t changer; /* the event that has to change memory for it, from 1; or 0 */
    uint16_t flags[2];
    uint32_t pcs[2];
    uint64_t values[2];
} eep_behaviour_difference;

/* Which registers hold the function's result. */
typedef struct {
    eep_register_set certain;
    eep_register_set possible;
    unsigned size; /* of an integer result in bytes, or 0 if it is not known */
} eep_result_registers;

typedef struct {
    uint32_t stamp, address;
    uint32_t compared_at; /* the event, plus 1 */
    eep_seen_word words[2];
} eep_stored_word;

/* Set the first group, and leave the rest zero. */
typedef struct {
    eep_side *sides[2];
    eep_result_registers results;

    eep_behaviour_difference *found;
    size_t count, capacity;
    uint32_t stamp;
    eep_stored_word stored[2 * EEP_WORD_SLOTS];
} eep_comparer;

/* Adds to what was found. The first outcome is the original's, and has come to an end. */
void eep_compare_sides(eep_comparer *c, const eep_outcome *original, const eep_outcome *candidate);

/* The same for two runs of one side, taking in all that could have been compared. */
void eep_compare_runs(eep_comparer *c, const eep_outcome *first, const eep_outcome *second);

/* Whether the side went from a constant address beyond the thing that is there, where that makes the two
 * sides see other memory. */
bool eep_has_strayed(const eep_side *s, const eep_outcome *o);

static inline bool eep_is_about_calls(const eep_behaviour_difference *d)
{
    return d->kind <= EEP_DIFFERENCE_ARGUMENT || d->kind == EEP_DIFFERENCE_POINTED ||
           d->kind == EEP_DIFFERENCE_MEMORY_AT_CALL;
}

#endif
