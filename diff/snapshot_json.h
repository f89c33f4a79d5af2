#ifndef EEP_DIFF_SNAPSHOT_JSON_H
#define EEP_DIFF_SNAPSHOT_JSON_H

#include "diff/compare.h"

/* Appends the listed fields that the snapshot has and the filter admits, as one JSON object: the "fields" of
 * `eeparity dump`. */
void eep_snapshot_json(const eep_snapshot *snapshot, const eep_field_def *defs, const eep_filter *filter,
                       eep_buffer *out);

/* For a kind that declares no fields, appends the members of a line that name its "floats" and its "texts".
 */
void eep_types_json(const eep_snapshot *snapshot, const eep_field_def *declared, const eep_filter *filter,
                    eep_buffer *out);

/* Appends one field's value in that form. */
void eep_field_json(const eep_field *field, bool scalar, eep_buffer *out);

#endif
