/* Terms over 64-bit numbers, and the range that each can have. It is enough to see that a few conditions
 * cannot all hold. It never says so of conditions that can, and often fails to say so of others. */
#ifndef EEP_EQUIV_RANGES_H
#define EEP_EQUIV_RANGES_H

#include <eeparity/api.h>

typedef enum {
    EEP_TERM_UNKNOWN, /* never the same as another */
    EEP_TERM_CONSTANT,
    EEP_TERM_OPAQUE,     /* some function of its operands and its number */
    EEP_TERM_ADD,        /* these four give 32 bits, sign-extended */
    EEP_TERM_SHIFT_LEFT, /* by its number */
    EEP_TERM_SHIFT_RIGHT,
    EEP_TERM_SHIFT_UNSIGNED,
    EEP_TERM_AND,
    EEP_TERM_OR,
    EEP_TERM_XOR,
    EEP_TERM_EQUAL, /* these give 0 or 1 */
    EEP_TERM_LESS,
    EEP_TERM_BELOW, /* unsigned */
} eep_term_kind;

typedef struct {
    eep_term_kind kind;
    unsigned a, b;
    int64_t number;
    int64_t least, most;
} eep_term;

/* Begin by setting `count` to 0 and `is_impossible` to false. */
typedef struct {
    eep_term terms[1024];
    unsigned count;
    bool is_impossible;
} eep_terms;

/* Returns the term's number, which is an earlier one's if they are the same. There must be room. */
unsigned eep_term_of(eep_terms *t, eep_term_kind kind, unsigned a, unsigned b, int64_t number);

/* States that the term lies within a range. */
void eep_limit_term(eep_terms *t, unsigned term, int64_t least, int64_t most);

/* Whether what has been stated is seen to contradict itself. */
bool eep_terms_contradict(eep_terms *t);

#endif
