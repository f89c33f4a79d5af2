/* New values. Uniform random ones miss nearly every boundary, so most are small, at an edge, or the code's
 * own. */
#include "explore/state.h"

#include <math.h>
#include <string.h>

#include <eeparity/fpu.h>

#include "base/memory.h"

/* An input leans to one of these, so that a whole string or a whole structure is of one sort. */
enum {
    STYLE_SMALL,
    STYLE_TEXT,
    STYLE_NUMERAL,
    STYLE_FLOATS,
    STYLE_SPARSE,
    STYLE_MIXED,
    STYLES
};

/* SplitMix64 */
uint64_t eep_random(eep_search *s)
{
    uint64_t z = s->random += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

uint64_t eep_random_below(eep_search *s, uint64_t count)
{
    return count ? eep_random(s) % count : eep_random(s);
}

static bool one_in(eep_search *s, unsigned count)
{
    return eep_random_below(s, count) == 0;
}

int64_t eep_signed_value(const eep_variable *v, uint64_t bits)
{
    unsigned spare = 64 - 8 * v->size;
    return (int64_t)(bits << spare) >> spare;
}

double eep_number_of(unsigned size, uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    return size == 8 ? number : eep_f32_to_float((eep_f32){(uint32_t)bits});
}

uint64_t eep_bits_of(unsigned size, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return size == 8 ? bits : eep_f32_from_float((float)fmax(fmin(number, 3.4e38), -3.4e38)).bits;
}

double eep_distance(const eep_comparison *c)
{
    unsigned size = c->kind == EEP_COMPARE_FLOATS ? 4 : 8;
    return c->kind == EEP_COMPARE_INTEGERS
               ? (double)(int64_t)(c->operands[0] - c->operands[1])
               : eep_number_of(size, c->operands[0]) - eep_number_of(size, c->operands[1]);
}

/* A range may be written signed or unsigned. */
bool eep_is_within_bounds(const eep_variable *v, uint64_t bits)
{
    if (v->stays && (uint32_t)bits && (uint32_t)bits != v->target) {
        return false;
    }
    if (!v->bounded) {
        return true;
    }
    if (v->type == EEP_VARIABLE_FLOAT) {
        return eep_number_of(v->size, bits) >= v->min && eep_number_of(v->size, bits) <= v->max;
    }
    uint64_t above_least = (bits - (uint64_t)v->least) & UINT64_MAX >> (64 - 8 * v->size);
    return above_least <= (uint64_t)v->most - (uint64_t)v->least;
}

static uint64_t new_float(eep_search *s, unsigned size)
{
    static const double notable[] = {0, 1, 0.5, 2, M_PI, M_PI_2, M_PI_4, 10, 0.25, 1.5, 100, 0.1, 180, 360};
    unsigned fraction_bits = size == 8 ? 52 : 23;
    uint64_t exponents = size == 8 ? 2048 : 256;
    uint64_t sign = (uint64_t)one_in(s, 3) << (8 * size - 1);
    uint64_t fraction = eep_random(s) & ((UINT64_C(1) << fraction_bits) - 1);
    switch (eep_random_below(s, 12)) {
    case 0:
    case 1:
        return sign | eep_bits_of(size, notable[eep_random_below(s, EEP_COUNT(notable))]);
    case 2:
    case 3:
        return sign | eep_bits_of(size, (double)eep_random_below(s, 40) / (one_in(s, 2) ? 1 : 4));
    case 4: /* anywhere in the range, often with a short fraction */
        fraction = one_in(s, 2) ? fraction : fraction >> (fraction_bits - 3) << (fraction_bits - 3);
        return sign | eep_random_below(s, exponents) << fraction_bits | fraction;
    case 5: /* its ends */
        return sign | (one_in(s, 2) ? exponents - 1 : 0) << fraction_bits |
               (one_in(s, 2) ? 0 : fraction >> eep_random_below(s, fraction_bits));
    case 6: { /* a whole number or a half, of any size */
        unsigned power = (unsigned)eep_random_below(s, fraction_bits + 12);
        unsigned dropped = power + 1 < fraction_bits ? fraction_bits - power - 1 : 0;
        return sign | (exponents / 2 - 1 + power) << fraction_bits | fraction >> dropped << dropped;
    }
    case 7:
        return sign | (exponents / 2 - 40 + eep_random_below(s, 80)) << fraction_bits | fraction;
    default:
        return sign | (exponents / 2 - 5 + eep_random_below(s, 12)) << fraction_bits | fraction;
    }
}

static uint64_t new_character(eep_search *s, bool numeral)
{
    const char *choices = numeral ? "0123456789012345678900110+-. xXeE" : "aabbAzZ09 \t\n,./%-_xy";
    return one_in(s, 8)               ? 0
           : !numeral && one_in(s, 4) ? 32 + eep_random_below(s, 95)
                                      : (uint8_t)choices[eep_random_below(s, strlen(choices))];
}

static uint64_t new_text(eep_search *s, unsigned size, bool numeral)
{
    uint64_t text = 0;
    for (unsigned i = 0; i < size; i++) {
        text = text << 8 | new_character(s, numeral);
    }
    return text;
}

static uint64_t own_constant(eep_search *s, unsigned size)
{
    uint64_t value = s->constants[eep_random_below(s, s->constant_count)];
    bool is_word = (int64_t)value == (int32_t)value;
    value = size == 8 && is_word && one_in(s, 2) ? value << 32 : value; /* the upper word of a double */
    return one_in(s, 2) ? value : value + eep_random_below(s, 3) - 1;
}

static uint64_t new_integer(eep_search *s, unsigned size)
{
    unsigned style = one_in(s, 5) ? STYLE_MIXED : s->style % STYLES;
    if (style == STYLE_SPARSE && !one_in(s, 3)) {
        return 0;
    }
    if (style == STYLE_TEXT || style == STYLE_NUMERAL) {
        return size == 1 || one_in(s, 2) ? new_text(s, one_in(s, 2) ? size : 1, style == STYLE_NUMERAL)
                                         : eep_random_below(s, 40);
    }
    if (size >= 4 && (style == STYLE_FLOATS || (size == 8 && one_in(s, 3)))) {
        return new_float(s, size);
    }
    switch (eep_random_below(s, style == STYLE_MIXED ? 10 : 4)) {
    case 0:
        return eep_random_below(s, 3);
    case 1:
    case 2:
        return eep_random_below(s, 18);
    case 3:
        return eep_random_below(s, 80) - 8;
    case 4:
    case 5:
        return s->constant_count ? own_constant(s, size) : eep_random_below(s, 256);
    case 6: { /* next to the end of a width, or to any power of two */
        unsigned power = one_in(s, 2) ? (8U << eep_random_below(s, 4)) - (unsigned)eep_random_below(s, 2)
                                      : (unsigned)eep_random_below(s, 64);
        uint64_t edge = (UINT64_C(1) << power % (8 * size)) + eep_random_below(s, 3) - 1;
        return one_in(s, 3) ? -edge : edge;
    }
    case 7:
        return (uint64_t)((int64_t)eep_random(s) >> eep_random_below(s, 64));
    default:
        return eep_random(s);
    }
}

static uint64_t new_pointer(eep_search *s, const eep_variable *v)
{
    if (!v->target || eep_random_below(s, 16) <= EEP_MIN(2 * v->depth, 12)) {
        return 0;
    }
    uint32_t target = v->target;
    if (s->used_count && one_in(s, 8)) { /* the same memory as another's */
        const eep_variable *other = &s->variables[s->used[eep_random_below(s, s->used_count)]];
        target = other->target ? other->target + (one_in(s, 2) ? 0 : 4 * (uint32_t)eep_random_below(s, 8))
                               : target;
    }
    return target + (one_in(s, 10) ? eep_random_below(s, 16) : 0);
}

static uint64_t new_within_bounds(eep_search *s, const eep_variable *v)
{
    if (v->stays) {
        return v->target;
    }
    if (v->type == EEP_VARIABLE_FLOAT) {
        double share =
            one_in(s, 4) ? (double)eep_random_below(s, 2) : (double)eep_random_below(s, 1 << 30) / (1 << 30);
        return eep_bits_of(v->size, v->min * (1 - share) + v->max * share);
    }
    uint64_t count = (uint64_t)v->most - (uint64_t)v->least + 1;
    uint64_t step = eep_random_below(s, one_in(s, 3) && count > 2 ? 2 : count);
    return one_in(s, 2) ? (uint64_t)v->least + step : (uint64_t)v->most - step;
}

uint64_t eep_new_value(eep_search *s, const eep_variable *v)
{
    /* In some inputs nearly everything is as usual, so that tables that must be consistent are. */
    bool as_usual = v->has_usual && (s->style / STYLES % 2 ? !one_in(s, 20) : one_in(s, v->usual ? 2 : 4));
    uint64_t value =
        as_usual                          ? v->usual
        : v->type == EEP_VARIABLE_POINTER ? new_pointer(s, v)
        : v->type == EEP_VARIABLE_FLOAT
            ? (s->constant_count && one_in(s, 8) ? own_constant(s, v->size) : new_float(s, v->size))
            : new_integer(s, v->size);
    return eep_is_within_bounds(v, value) ? value : new_within_bounds(s, v);
}

uint64_t eep_plain_value(const eep_variable *v)
{
    uint64_t value = v->has_usual && !v->stays && (v->usual || !v->target) ? v->usual : v->target;
    return eep_is_within_bounds(v, value)  ? value
           : v->type == EEP_VARIABLE_FLOAT ? eep_bits_of(v->size, v->min)
                                           : (uint64_t)v->least;
}
