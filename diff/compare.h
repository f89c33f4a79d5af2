/* Compares two snapshots bit for bit, and words what differs. */
#ifndef EEP_DIFF_COMPARE_H
#define EEP_DIFF_COMPARE_H

#include "diff/snapshot.h"

/* --only and --ignore: names that end with NULL, or NULL for none. A name is a field, the part of fields'
 * names before a dot ("objects"), or a shell pattern ("rng.*"). */
typedef struct {
    const char *const *only;
    const char *const *ignore;
} eep_filter;

bool eep_filter_names(const char *pattern, const char *field);
bool eep_filter_is_set(const eep_filter *filter);
bool eep_filter_admits(const eep_filter *filter, const char *field);

#define EEP_NO_INDEX SIZE_MAX

/* How one field differs. An outcome that differs is the field "outcome", and a breach "invariant NAME". */
typedef struct {
    char field[96];
    size_t index;                /* the first that differs, flat; EEP_NO_INDEX if there is none to name */
    char original[96], port[96]; /* the values there; "" where a side has none */
    size_t differing;            /* elements, counting those that only one side has; 0 if not known */
    size_t original_length, port_length;
    char text[512]; /* heights[12][40]: original 0x4312aaab (146.66667), port 0x4312aaaa, 1 ulp; 862 of ... */
} eep_difference;

/* A zeroed list is empty and ready. */
typedef struct {
    eep_difference *items;
    size_t count, capacity;
} eep_differences;

/* Appends a difference that has only its field's name and its text, which begins with that name. */
eep_difference *eep_differences_add(eep_differences *list, const char *field, const char *format, ...)
    EEP_PRINTF(3);
void eep_differences_free(eep_differences *list);

/* Appends the name of a field's element, by its flat index: "heights[12][40]". */
void eep_element_name(const eep_field_def *def, size_t i, eep_buffer *text);

/* An element that only one side has differs. */
bool eep_elements_differ(const eep_field *a, const eep_field *b, size_t index);

/* Whether a float element differs, by no more than rounding does. */
bool eep_elements_are_near(const eep_field *original, const eep_field *port, size_t index);

/* False if one side has floats and the other integers, and both say which they have. */
bool eep_compare_sorts(const eep_field_def *def, bool states_floats, const eep_field *port,
                       eep_differences *out);

/* Adds a difference for each field of the port that the filter admits and `defs` lacks. */
void eep_compare_extras(const eep_field_def *defs, const eep_filter *filter, const eep_snapshot *port,
                        eep_differences *out);

/* Compares one field; either may be NULL, for a side that left it out. Returns whether they are equal. */
bool eep_compare_field(const eep_field_def *def, const eep_field *original, const eep_field *port,
                       eep_differences *out);

/* Compares the listed fields that the filter admits, in their order, and returns how many that was. With
 * `unlisted`, whatever else the original has is compared too. If none is declared, every field of either side
 * is. Outcomes are the caller's to compare. */
size_t eep_compare(const eep_field_def *declared, const eep_filter *filter, bool unlisted,
                   const eep_snapshot *original, const eep_snapshot *port, eep_differences *out);

#endif
