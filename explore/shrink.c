/* Makes an input plainer while it still shows the same thing. */
#include "explore/state.h"

#include <math.h>

#include "base/memory.h"

enum {
    MOST_TRIES = 1500
};

typedef struct {
    eep_search *s;
    bool (*holds)(void *data);
    void *data;
    unsigned tries;
} shrinking;

static bool try_value(shrinking *h, unsigned variable, uint64_t value)
{
    eep_search *s = h->s;
    uint64_t old = eep_peek_variable(s, variable);
    if (h->tries >= MOST_TRIES || !eep_is_within_bounds(&s->variables[variable], value)) {
        return false;
    }
    size_t count = s->listed_count;
    eep_cell *before = eep_copy_cells(s);
    eep_search_set(s, variable, value);
    bool holds = eep_peek_variable(s, variable) == old || (++h->tries && h->holds(h->data));
    if (!holds) {
        eep_load_cells(s, before, count);
    }
    free(before);
    return holds;
}

static void shrink_variable(shrinking *h, unsigned variable)
{
    eep_variable v = h->s->variables[variable];
    uint64_t bits = eep_peek_variable(h->s, variable);
    if ((!v.is_shrunk_to_zero && try_value(h, variable, eep_plain_value(&v))) ||
        try_value(h, variable, v.target) || v.type == EEP_VARIABLE_POINTER) {
        return;
    }
    if (v.type == EEP_VARIABLE_FLOAT) {
        double number = eep_number_of(v.size, bits);
        const double rounder[] = {1, -1, round(number), round(number * 16) / 16};
        for (size_t i = 0; i < EEP_COUNT(rounder) && !try_value(h, variable, eep_bits_of(v.size, rounder[i]));
             i++) {
        }
        return;
    }
    /* The nearest to zero, supposing that all beyond it show the same. */
    int64_t good = eep_signed_value(&v, bits);
    for (int64_t bad = 0, middle = good < 0 ? -1 : 1; middle != bad && middle != good;
         middle = bad + (good - bad) / 2) {
        *(try_value(h, variable, (uint64_t)middle) ? &good : &bad) = middle;
    }
}

void eep_search_shrink(eep_search *s, bool (*holds)(void *data), void *data)
{
    shrinking h = {s, holds, data, 0};
    bool was_plain = s->plain;
    s->plain = true;
    for (unsigned round = 0; round < 2 && holds(data); round++) {
        size_t count = s->used_count;
        uint16_t *used = eep_alloc(count, sizeof *used);
        for (size_t i = 0; i < count; i++) {
            used[i] = s->used[i];
        }
        for (size_t i = 0; i < count; i++) {
            shrink_variable(&h, used[i]);
        }
        free(used);
    }
    holds(data);
    s->plain = was_plain;
}
