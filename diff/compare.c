#include "diff/compare.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

bool eep_filter_names(const char *pattern, const char *field)
{
    size_t length = strlen(pattern);
    return fnmatch(pattern, field, 0) == 0 || (strncmp(pattern, field, length) == 0 && field[length] == '.');
}

static bool any_names(const char *const *patterns, const char *field)
{
    for (; patterns && *patterns; patterns++) {
        if (eep_filter_names(*patterns, field)) {
            return true;
        }
    }
    return false;
}

bool eep_filter_is_set(const eep_filter *filter)
{
    return (filter->only && *filter->only) || (filter->ignore && *filter->ignore);
}

bool eep_filter_admits(const eep_filter *filter, const char *field)
{
    return !filter || ((!filter->only || !*filter->only || any_names(filter->only, field)) &&
                       !any_names(filter->ignore, field));
}

/* A difference is stored and shown, so whatever a side gave goes into it as valid, printable UTF-8. */
static void keep_text(char *kept, size_t size, const char *text)
{
    eep_buffer printable = {0};
    eep_buffer_printable(&printable, text, strnlen(text, 2 * size));
    const char *whole = eep_buffer_text(&printable);
    snprintf(kept, size, "%.*s", (int)eep_cut_length(whole, size - 1), whole);
    eep_buffer_free(&printable);
}

eep_difference *eep_differences_add(eep_differences *list, const char *field, const char *format, ...)
{
    list->items = eep_grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    eep_difference *added = &list->items[list->count++];
    *added = (eep_difference){.index = EEP_NO_INDEX};
    char text[2 * sizeof added->text];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    keep_text(added->field, sizeof added->field, field);
    keep_text(added->text, sizeof added->text, text);
    return added;
}

void eep_differences_free(eep_differences *list)
{
    free(list->items);
    *list = (eep_differences){0};
}

static bool is_text(const eep_field *field)
{
    return field->type == EEP_TEXT;
}

/* Text that is not printable reaches an outside port, and comes back, as eep_buffer_printable writes it. */
static bool texts_equal(const char *original, const char *port)
{
    if (strcmp(original, port) == 0) {
        return true;
    }
    eep_buffer printable = {0};
    eep_buffer_printable(&printable, original, strlen(original));
    bool equal = strcmp(eep_buffer_text(&printable), port) == 0;
    eep_buffer_free(&printable);
    return equal;
}

static bool elements_equal(const eep_field *a, const eep_field *b, size_t i)
{
    if (is_text(a) || is_text(b)) {
        return is_text(a) && is_text(b) && texts_equal(eep_field_text(a, i), eep_field_text(b, i));
    }
    int64_t value = eep_field_int(a, i);
    return value == eep_field_int(b, i) && (value >= 0 || (a->type == EEP_U64) == (b->type == EEP_U64));
}

bool eep_elements_differ(const eep_field *a, const eep_field *b, size_t index)
{
    return index >= a->count || index >= b->count || !elements_equal(a, b, index);
}

bool eep_elements_are_near(const eep_field *original, const eep_field *port, size_t index)
{
    const uint64_t near_ulps = 256;
    uint64_t ulps = (uint64_t)eep_field_int(original, index) - (uint64_t)eep_field_int(port, index);
    return original->type == EEP_F32 && index < EEP_MIN(original->count, port->count) && ulps != 0 &&
           ulps + near_ulps <= 2 * near_ulps;
}

static bool stored_alike(const eep_field *a, const eep_field *b)
{
    return a->type == b->type && a->count == b->count && a->count &&
           memcmp(a->data, b->data, a->count * eep_type_size(a->type)) == 0 &&
           a->texts.size == b->texts.size &&
           memcmp(eep_buffer_text(&a->texts), eep_buffer_text(&b->texts), a->texts.size) == 0;
}

static bool is_float(const eep_field_def *def, const eep_field *field, size_t i)
{
    return def->type == EEP_F32 && i < field->count && !is_text(field) &&
           (uint64_t)eep_field_int(field, i) <= UINT32_MAX;
}

/* As the EE reads the bits: no denormals, infinities or NaNs. */
static double float_value(uint32_t bits)
{
    int exponent = (int)(bits >> 23 & 0xFF);
    double magnitude = exponent ? ldexp((bits & 0x7FFFFF) | 0x800000, exponent - 150) : 0;
    return bits >> 31 ? -magnitude : magnitude;
}

/* Floats in order of value, one step apart. */
static int64_t float_rank(int64_t bits)
{
    return bits >> 31 ? -(bits & INT32_MAX) : bits;
}

/* Writes the element as the database keeps it, and appends it as a person reads it. */
static void describe(const eep_field_def *def, const eep_field *field, size_t i, char value[96],
                     eep_buffer *text)
{
    int64_t number = eep_field_int(field, i);
    if (i >= field->count) {
        eep_buffer_puts(text, "has none");
    } else if (is_text(field)) {
        keep_text(value, 96, eep_field_text(field, i));
        eep_buffer_printf(text, "\"%s\"", value);
    } else if (is_float(def, field, i)) {
        snprintf(value, 96, "0x%08" PRIx64, number);
        eep_buffer_puts(text, value);
    } else {
        snprintf(value, 96, field->type == EEP_U64 ? "%" PRIu64 : "%" PRId64, number);
        eep_buffer_puts(text, value);
    }
}

void eep_element_name(const eep_field_def *def, size_t i, eep_buffer *text)
{
    eep_buffer_puts(text, def->name);
    if (def->scalar && i == 0) {
        return;
    }
    if (def->inner[0] && def->inner[1]) {
        eep_buffer_printf(text, "[%zu]", i / def->inner[0] / def->inner[1]);
        eep_buffer_printf(text, "[%zu][%zu]", i / def->inner[1] % def->inner[0], i % def->inner[1]);
    } else if (def->inner[0]) {
        eep_buffer_printf(text, "[%zu][%zu]", i / def->inner[0], i % def->inner[0]);
    } else {
        eep_buffer_printf(text, "[%zu]", i);
    }
}

/* A port's float that is this near the original's is shown as a distance; a farther one as its own value. */
enum {
    NEAR_ULPS = 1000
};

static void word_difference(const eep_field_def *def, const eep_field *original, const eep_field *port,
                            eep_difference *d)
{
    size_t i = d->index;
    eep_buffer text = {0};
    eep_element_name(def, i, &text);
    eep_buffer_puts(&text, ": original ");
    describe(def, original, i, d->original, &text);
    if (is_float(def, original, i)) {
        eep_buffer_printf(&text, " (%.8g)", float_value((uint32_t)eep_field_int(original, i)));
    }
    eep_buffer_puts(&text, ", port ");
    describe(def, port, i, d->port, &text);
    if (is_float(def, port, i)) {
        int64_t ulps = llabs(float_rank(eep_field_int(original, i)) - float_rank(eep_field_int(port, i)));
        if (is_float(def, original, i) && ulps > 0 && ulps <= NEAR_ULPS) {
            eep_buffer_printf(&text, ", %" PRId64 " ulp", ulps);
        } else {
            eep_buffer_printf(&text, " (%.8g)", float_value((uint32_t)eep_field_int(port, i)));
        }
    }
    if (original->count != port->count) {
        eep_buffer_printf(&text, "; length: original %zu, port %zu", original->count, port->count);
    }
    size_t longer = EEP_MAX(original->count, port->count);
    if (!def->scalar || longer > 1) {
        eep_buffer_printf(&text, "; %zu of %zu differ", d->differing, longer);
    }
    snprintf(d->text, sizeof d->text, "%s", eep_buffer_text(&text));
    eep_buffer_free(&text);
}

bool eep_compare_sorts(const eep_field_def *def, bool states_floats, const eep_field *port,
                       eep_differences *out)
{
    bool floats = def->type == EEP_F32;
    if (!states_floats || !eep_field_count(port) || !port->owner->states_floats || is_text(port) ||
        def->type == EEP_TEXT || floats == (port->type == EEP_F32)) {
        return true;
    }
    eep_differences_add(out, def->name, "%s: the original has %s, the port %s", def->name,
                        floats ? "floats" : "integers", floats ? "integers" : "floats");
    return false;
}

void eep_compare_extras(const eep_field_def *defs, const eep_filter *filter, const eep_snapshot *port,
                        eep_differences *out)
{
    for (size_t i = 0; i < port->count; i++) {
        const eep_field *field = port->fields[i];
        if (!eep_field_def_find(defs, field->name) && eep_filter_admits(filter, field->name)) {
            eep_compare_field(&(eep_field_def){.name = field->name}, NULL, field, out);
        }
    }
}

bool eep_compare_field(const eep_field_def *def, const eep_field *original, const eep_field *port,
                       eep_differences *out)
{
    eep_difference *d = NULL;
    size_t shorter = EEP_MIN(eep_field_count(original), eep_field_count(port));
    size_t differing = EEP_MAX(eep_field_count(original), eep_field_count(port)) - shorter;
    if (!original || !port) {
        d = eep_differences_add(out, def->name, "%s: missing from %s", def->name,
                                port       ? "the original"
                                : original ? "the port"
                                           : "both sides");
    } else if (original->count && !eep_compare_sorts(def, original->owner->states_floats, port, out)) {
        return false;
    } else if (stored_alike(original, port)) {
        return true;
    } else {
        size_t first = shorter;
        for (size_t i = shorter; i-- > 0;) {
            if (!elements_equal(original, port, i)) {
                first = i;
                differing++;
            }
        }
        if (!differing) {
            return true;
        }
        d = eep_differences_add(out, def->name, "%s", def->name);
        d->index = first;
    }
    d->differing = differing;
    d->original_length = eep_field_count(original);
    d->port_length = eep_field_count(port);
    if (original && port) {
        word_difference(def, original, port, d);
    }
    return false;
}

size_t eep_compare(const eep_field_def *declared, const eep_filter *filter, bool unlisted,
                   const eep_snapshot *original, const eep_snapshot *port, eep_differences *out)
{
    const eep_field_def *defs = eep_field_defs(declared, original);
    size_t compared = 0;
    size_t listed = 0;
    for (const eep_field_def *def = defs; def->name; def++) {
        const eep_field *field = eep_snapshot_find(original, def->name);
        listed += field != NULL;
        if (eep_filter_admits(filter, def->name)) {
            eep_compare_field(def, field, eep_snapshot_find(port, def->name), out);
            compared++;
        }
    }
    for (size_t i = 0; unlisted && listed < original->count && i < original->count; i++) {
        const eep_field *field = original->fields[i];
        if (!eep_field_def_find(defs, field->name) && eep_filter_admits(filter, field->name)) {
            eep_field_def def = {.name = field->name, .type = field->type};
            eep_compare_field(&def, field, eep_snapshot_find(port, field->name), out);
            compared++;
        }
    }
    if (!declared->name) {
        eep_compare_extras(defs, filter, port, out);
    }
    return compared;
}
