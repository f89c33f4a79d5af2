/* Reads a line of JSON straight into a snapshot. No library fits, as measured on a reply of 97,000 numbers,
 * which takes 2.9 ms and 1.5 MB here:
 *
 * - Jansson 2.14 takes 10 ms and 5.4 MB, and refuses a 64-bit value from 2^63 up.
 * - YAJL 2.1 takes 1.7 ms and 1.4 MB, but would replace only the syntax check, a third of this file. Members
 *   may come in any order, so the spans must stay. It also accepts a repeated name, any depth, and a form
 * feed as white space. */
#ifndef EEP_BRIDGE_JSON_READER_H
#define EEP_BRIDGE_JSON_READER_H

#include <eeparity/error.h>

#include "diff/snapshot.h"

/* The text that is still to be read. `at` is NULL for a member that is absent. */
typedef struct {
    const char *at, *end;
} eep_json_span;

/* Checks that `line` is one JSON object, and finds the values of the members named, none of which may come
 * twice. A null counts as absent. The functions below take only what this one found. */
bool eep_json_read_object(eep_json_span line, const char *const *names, size_t count, eep_json_span *values,
                          eep_error *err);

/* Skips white space, and then the character `c` if that is next. */
bool eep_json_accept(eep_json_span *rest, char c);

/* After an opening bracket: gives the next element, or returns false at the closing one. */
bool eep_json_next_element(eep_json_span *array, eep_json_span *value);

/* The same after an opening brace. A name that is no proper text is given as "". */
bool eep_json_next_member(eep_json_span *object, eep_buffer *name, eep_json_span *value);

/* Each is false unless the value is exactly that: 1.0 is no whole number, and a text has no NUL. */
bool eep_json_is_literal(eep_json_span value, const char *word);
bool eep_json_read_uint(eep_json_span value, uint64_t *number);
bool eep_json_read_text(eep_json_span value, eep_buffer *text);

/* Adds a field to `out`, or leaves it out and says how the value is not of the field's shape and type. */
bool eep_json_read_field(eep_json_span value, const eep_field_def *def, eep_snapshot *out, eep_error *err);

/* Whether `names`, which may be absent, is an array that has this text. */
bool eep_json_array_has(eep_json_span names, const char *name);

/* For a kind that declares no fields: the type and shape that a value has. `floats` is a line's list of the
 * fields that are floats, which may be absent. */
eep_field_def eep_json_infer_field(const char *name, eep_json_span value, eep_json_span floats);

/* The beginning of some text, fit for a message. Returns `shown`. */
const char *eep_json_excerpt(eep_json_span value, char shown[128]);

#endif
