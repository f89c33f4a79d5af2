/* Lines up two long sequences of tokens, in time and memory that grow with their length alone. */
#ifndef EEP_DIFF_ALIGN_H
#define EEP_DIFF_ALIGN_H

#include <eeparity/api.h>

/* A token that equals every other. */
#define EEP_ANY_TOKEN UINT64_C(0)

static inline bool eep_tokens_agree(uint64_t a, uint64_t b)
{
    return a == b || a == EEP_ANY_TOKEN || b == EEP_ANY_TOKEN;
}

/* `length` tokens agree, from index `a` of one sequence and `b` of the other. */
typedef struct {
    size_t a, b, length;
} eep_stretch;

/* Stretches in rising order on both sides. A zeroed alignment is empty; free `stretches`. */
typedef struct {
    eep_stretch *stretches;
    size_t count, capacity;
} eep_alignment;

/* Appends a stretch, which joins the last one if it continues it. */
void eep_alignment_add(eep_alignment *alignment, size_t a, size_t b, size_t length);

/* The part of both sequences that is to be aligned. The ends are excluded, and below 2^32. */
typedef struct {
    size_t a, b, a_end, b_end;
} eep_span;

/* Appends what agrees within `span`, beginning with all of its common start. A few tokens that agree amid
 * many that do not are taken for chance, and left out. */
void eep_align(const uint64_t *a, const uint64_t *b, eep_span span, eep_alignment *out);

#endif
