#include "equiv/ranges.h"

#include "base/memory.h"

enum {
    ROUNDS = 6
};

static void limit(eep_terms *t, eep_term *x, int64_t least, int64_t most)
{
    t->is_impossible |= least > x->most || most < x->least || least > most;
    if (!t->is_impossible) {
        x->least = EEP_MAX(x->least, least);
        x->most = EEP_MIN(x->most, most);
    }
}

void eep_limit_term(eep_terms *t, unsigned term, int64_t least, int64_t most)
{
    limit(t, &t->terms[term], least, most);
}

unsigned eep_term_of(eep_terms *t, eep_term_kind kind, unsigned a, unsigned b, int64_t number)
{
    for (unsigned i = 0; i < t->count && kind != EEP_TERM_UNKNOWN; i++) {
        const eep_term *x = &t->terms[i];
        if (x->kind == kind && x->a == a && x->b == b && x->number == number) {
            return i;
        }
    }
    eep_term *x = &t->terms[t->count];
    *x = (eep_term){kind, a, b, number, INT64_MIN, INT64_MAX};
    if (kind == EEP_TERM_CONSTANT) {
        limit(t, x, number, number);
    } else if (kind >= EEP_TERM_EQUAL) {
        limit(t, x, 0, 1);
    } else if (kind >= EEP_TERM_ADD && kind <= EEP_TERM_SHIFT_UNSIGNED) {
        limit(t, x, INT32_MIN, INT32_MAX);
    }
    return t->count++;
}

static bool is_fixed(const eep_term *x)
{
    return x->least == x->most;
}

static bool is_word(const eep_term *x)
{
    return x->least >= INT32_MIN && x->most <= INT32_MAX;
}

static void make_equal(eep_terms *t, eep_term *a, eep_term *b)
{
    limit(t, a, b->least, b->most);
    limit(t, b, a->least, a->most);
}

static void make_unequal(eep_terms *t, eep_term *a, eep_term *b)
{
    t->is_impossible |= a == b || (is_fixed(a) && is_fixed(b) && a->least == b->least);
    for (unsigned i = 0; i < 2 && !t->is_impossible; i++) {
        eep_term *x = i ? a : b;
        const eep_term *other = i ? b : a;
        if (is_fixed(other) && !is_fixed(x)) {
            limit(t, x, x->least + (x->least == other->least), x->most - (x->most == other->least));
        }
    }
}

/* Makes `a` less than `b`, or with no `gap` at most equal. */
static void put_in_order(eep_terms *t, eep_term *a, eep_term *b, int gap)
{
    t->is_impossible |= gap && (a == b || b->most == INT64_MIN || a->least == INT64_MAX);
    if (!t->is_impossible) {
        limit(t, a, INT64_MIN, b->most - gap);
        limit(t, b, a->least + gap, INT64_MAX);
    }
}

/* Unsigned, every negative number is above every other, and those of one sign keep their order. */
static void settle_order(eep_terms *t, eep_term *x, eep_term *a, eep_term *b)
{
    bool is_unsigned = x->kind == EEP_TERM_BELOW;
    eep_term *lower = x->least ? a : b, *upper = x->least ? b : a;
    if (is_unsigned && is_fixed(x)) {
        limit(t, lower, upper->least >= 0 ? 0 : INT64_MIN, INT64_MAX);
        limit(t, upper, INT64_MIN, lower->most < 0 ? -1 : INT64_MAX);
    }
    if (!is_unsigned || (a->least >= 0 && b->least >= 0) || (a->most < 0 && b->most < 0)) {
        limit(t, x, a->most < b->least, a->least < b->most);
        if (is_fixed(x)) {
            put_in_order(t, x->least ? a : b, x->least ? b : a, (int)x->least);
        }
    } else if ((a->least >= 0 && b->most < 0) || (a->most < 0 && b->least >= 0)) {
        limit(t, x, b->most < 0, b->most < 0);
    }
}

/* The range wraps round as a whole, or it says nothing. */
static void limit_wrapped(eep_terms *t, eep_term *x, int64_t least, int64_t most)
{
    int64_t first = (int32_t)(uint32_t)least;
    if (first + (most - least) <= INT32_MAX) {
        limit(t, x, first, first + (most - least));
    }
}

static void settle_shift(eep_terms *t, eep_term *x, eep_term *a)
{
    int64_t scale = INT64_C(1) << x->number;
    if (x->kind == EEP_TERM_SHIFT_LEFT) {
        if (a->least >= INT32_MIN / scale && a->most <= INT32_MAX / scale) {
            limit(t, x, a->least * scale, a->most * scale);
            limit(t, a, (x->least + scale - 1) >> x->number, x->most >> x->number);
        }
    } else if (is_word(a) && (x->kind == EEP_TERM_SHIFT_RIGHT || a->least >= 0)) {
        limit(t, x, a->least >> x->number, a->most >> x->number);
        limit(t, a, x->least * scale, x->most * scale + scale - 1);
    } else if (x->kind == EEP_TERM_SHIFT_UNSIGNED && x->number) {
        limit(t, x, 0, UINT32_MAX >> x->number);
        limit(t, a, is_word(a) && x->most <= INT32_MAX >> x->number ? 0 : INT64_MIN,
              is_word(a) && x->least > INT32_MAX >> x->number ? -1 : INT64_MAX);
    }
}

static int64_t all_ones_up_to(int64_t most)
{
    return most ? (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)most)) : 0;
}

static void settle_bits(eep_terms *t, eep_term *x, eep_term *a, eep_term *b)
{
    if (is_fixed(a) && is_fixed(b)) {
        int64_t value = x->kind == EEP_TERM_AND  ? a->least & b->least
                        : x->kind == EEP_TERM_OR ? a->least | b->least
                                                 : a->least ^ b->least;
        limit(t, x, value, value);
    }
    limit(t, x, is_word(a) && is_word(b) ? INT32_MIN : INT64_MIN,
          is_word(a) && is_word(b) ? INT32_MAX : INT64_MAX);
    for (unsigned i = 0; i < 2 && x->kind == EEP_TERM_AND; i++) {
        eep_term *value = i ? a : b;
        const eep_term *mask = i ? b : a;
        if (value->least >= 0) {
            limit(t, x, 0, value->most);
            limit(t, value, x->least, INT64_MAX);
        }
        if (is_fixed(mask) && mask->least == all_ones_up_to(mask->least) && value->least >= 0 &&
            value->most <= mask->least) {
            make_equal(t, x, value);
        }
    }
    if (x->kind != EEP_TERM_AND && a->least >= 0 && b->least >= 0) {
        limit(t, x, x->kind == EEP_TERM_OR ? EEP_MAX(a->least, b->least) : 0,
              all_ones_up_to(a->most | b->most));
    }
    if (x->kind != EEP_TERM_AND && is_fixed(x) && !x->least) {
        make_equal(t, a, b);
        make_equal(t, a, x->kind == EEP_TERM_OR ? x : a);
    } else if (x->kind == EEP_TERM_XOR && (x->least > 0 || x->most < 0)) {
        make_unequal(t, a, b);
    }
}

/* Narrows a term by its operands, and them by it. */
static void settle(eep_terms *t, eep_term *x)
{
    eep_term *a = &t->terms[x->a], *b = &t->terms[x->b];
    if (x->kind == EEP_TERM_ADD && is_word(a) && is_word(b)) {
        limit_wrapped(t, x, a->least + b->least, a->most + b->most);
        limit_wrapped(t, a, x->least - b->most, x->most - b->least);
        limit_wrapped(t, b, x->least - a->most, x->most - a->least);
    } else if (x->kind >= EEP_TERM_SHIFT_LEFT && x->kind <= EEP_TERM_SHIFT_UNSIGNED) {
        settle_shift(t, x, a);
    } else if (x->kind >= EEP_TERM_AND && x->kind <= EEP_TERM_XOR) {
        settle_bits(t, x, a, b);
    } else if (x->kind == EEP_TERM_EQUAL) {
        limit(t, x, a == b || (is_fixed(a) && is_fixed(b) && a->least == b->least),
              a->least <= b->most && b->least <= a->most);
        if (is_fixed(x)) {
            (x->least ? make_equal : make_unequal)(t, a, b);
        }
    } else if (x->kind >= EEP_TERM_LESS) {
        settle_order(t, x, a, b);
    }
}

bool eep_terms_contradict(eep_terms *t)
{
    for (unsigned round = 0; round < ROUNDS; round++) {
        for (unsigned i = 0; i < t->count && !t->is_impossible; i++) {
            settle(t, &t->terms[round % 2 ? t->count - 1 - i : i]);
        }
    }
    return t->is_impossible;
}
