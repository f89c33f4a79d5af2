/* A search for inputs that take new branch directions, and that make comparisons equal or one apart.
 *
 *     do {
 *         eep_search_next(search);
 *         ... run the code on eep_search_value of each variable, reporting its branches and comparisons ...
 *         eep_search_done(search, it_returned);
 *     } while (there is time);
 *
 * An input is a set of 8-byte cells, which the caller numbers from 0. A variable is some bytes of a cell, and
 * gets its value when a run first asks for it. The same seed and the same reports give the same inputs. */
#ifndef EEP_EXPLORE_SEARCH_H
#define EEP_EXPLORE_SEARCH_H

#include <eeparity/api.h>

typedef struct eep_search eep_search;

typedef enum {
    EEP_VARIABLE_INTEGER,
    EEP_VARIABLE_FLOAT, /* of 4 or 8 bytes */
    EEP_VARIABLE_POINTER,
} eep_variable_type;

/* The caller may change one as it learns more. */
typedef struct {
    uint32_t cell;
    uint8_t offset, size; /* in bytes */
    bool fills_cell;      /* as a register: the value is sign-extended to all 8 bytes */
    eep_variable_type type;
    bool bounded; /* by `least` and `most`, or for a float by `min` and `max` */
    int64_t least, most;
    double min, max;
    bool has_usual, is_shrunk_to_zero; /* the second: and not to the usual value */
    uint64_t usual;                    /* what it holds unless the search changes it */
    uint32_t target;                   /* of a pointer: the memory that is its own, or 0 */
    bool stays;                        /* of a pointer: it is null or its target, and nothing else */
    unsigned depth;                    /* of a pointer: through how many others it is reached */
} eep_variable;

static inline bool eep_is_usual(const eep_variable *v, uint64_t value)
{
    return v->has_usual && (value ^ v->usual) << (64 - 8 * v->size) == 0;
}

/* An operand's dependence on a variable: it is roughly the variable shifted right by `shift`. */
typedef struct {
    uint16_t variable; /* from 1; 0 for none */
    int8_t shift;
} eep_source_hint;

typedef enum {
    EEP_COMPARE_INTEGERS,
    EEP_COMPARE_FLOATS,
    EEP_COMPARE_DOUBLES,
    EEP_COMPARE_BITS, /* the second operand is a mask */
} eep_comparison_kind;

typedef struct {
    uint32_t site; /* any number that tells places in the code apart */
    eep_comparison_kind kind;
    uint64_t operands[2];
    eep_source_hint sources[2][2]; /* of each operand; if none is known, the search guesses */
} eep_comparison;

enum {
    EEP_MOST_VARIABLES = 60000
};

eep_search *eep_search_create(uint64_t seed);
void eep_search_destroy(eep_search *search);

/* Returns its number, from 1; or 0 if there are too many. The pointer lasts until the next is added. */
unsigned eep_search_add_variable(eep_search *search, eep_variable variable);
eep_variable *eep_search_variable(const eep_search *search, unsigned number);

/* A number from the code under test, which values are then also drawn from. */
void eep_search_add_constant(eep_search *search, uint64_t value);

/* Makes the next input the current one. */
void eep_search_next(eep_search *search);

/* The variable's bits in the current input. */
uint64_t eep_search_value(eep_search *search, unsigned variable);
void eep_search_set(eep_search *search, unsigned variable, uint64_t value);

/* A cell of the current input, and a bit for each of its bytes that has a value. */
uint64_t eep_search_cell(const eep_search *search, uint32_t cell, uint8_t *known);

/* The variables that were asked for since the input began or was restarted, in that order. */
const uint16_t *eep_search_used(const eep_search *search, size_t *count);

/* Whether each of those is within its bounds, which a write through another variable may have broken. */
bool eep_search_within_bounds(const eep_search *search);

void eep_search_branch(eep_search *search, uint32_t site, bool taken);
void eep_search_compare(eep_search *search, const eep_comparison *comparison);

/* Forgets what the run has reported, to run the current input again. */
void eep_search_restart(eep_search *search);

/* Returns whether the input showed something new, and so was kept. One that is not `valid` only serves as a
 * way to others. */
bool eep_search_done(eep_search *search, bool valid);

/* From now on a variable with no value gets its plainest: the usual one, its own memory, or zero. */
void eep_search_be_plain(eep_search *search, bool plain);

/* Makes the current input as plain as it can while `holds`, which runs it, stays true. It was true before,
 * and is called last on the result. */
void eep_search_shrink(eep_search *search, bool (*holds)(void *data), void *data);

#endif
