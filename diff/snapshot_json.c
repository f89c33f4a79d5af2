/* Snapshots as JSON. The numbers are written directly: a dungeon has 100,000, and a tree of them is slow. */
#include "diff/snapshot.h"

#include "base/json.h"

void eep_field_json(const eep_field *field, bool scalar, eep_buffer *out)
{
    bool bare = scalar && field->count == 1;
    eep_buffer_puts(out, bare ? "" : "[");
    for (size_t i = 0; i < field->count; i++) {
        if (i) {
            eep_buffer_add(out, ",", 1);
        }
        if (field->type == EEP_TEXT) {
            eep_json_append(out, eep_json_text(eep_field_text(field, i)));
        } else {
            eep_buffer_int(out, eep_field_int(field, i));
        }
    }
    eep_buffer_puts(out, bare ? "" : "]");
}

void eep_snapshot_json(const eep_snapshot *snapshot, const eep_field_def *defs, eep_buffer *out)
{
    const char *separator = "";
    eep_buffer_puts(out, "{");
    for (const eep_field_def *def = defs; def->name; def++) {
        const eep_field *field = eep_snapshot_find(snapshot, def->name);
        if (field) {
            eep_buffer_puts(out, separator);
            eep_json_append(out, eep_json_text(def->name));
            eep_buffer_puts(out, ":");
            eep_field_json(field, def->scalar, out);
            separator = ",";
        }
    }
    eep_buffer_puts(out, "}");
}
