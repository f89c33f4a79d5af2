/* Snapshots as JSON. The numbers are written directly: one may have 100,000, and a tree of them is slow. */
#include "diff/snapshot_json.h"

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
            eep_field_print_int(field, i, out);
        }
    }
    eep_buffer_puts(out, bare ? "" : "]");
}

void eep_snapshot_json(const eep_snapshot *snapshot, const eep_field_def *defs, const eep_filter *filter,
                       eep_buffer *out)
{
    const char *separator = "";
    eep_buffer_puts(out, "{");
    for (const eep_field_def *def = eep_field_defs(defs, snapshot); def->name; def++) {
        const eep_field *field = eep_snapshot_find(snapshot, def->name);
        if (field && eep_filter_admits(filter, def->name)) {
            eep_buffer_puts(out, separator);
            eep_json_append(out, eep_json_text(def->name));
            eep_buffer_puts(out, ":");
            eep_field_json(field, def->scalar, out);
            separator = ",";
        }
    }
    eep_buffer_puts(out, "}");
}

static void add_names(const eep_snapshot *snapshot, const eep_filter *filter, eep_type type,
                      const char *member, eep_buffer *out)
{
    json_t *names = json_array();
    for (size_t i = 0; i < snapshot->count; i++) {
        if (snapshot->fields[i]->type == type && eep_filter_admits(filter, snapshot->fields[i]->name)) {
            json_array_append_new(names, eep_json_text(snapshot->fields[i]->name));
        }
    }
    if (type == EEP_TEXT && !json_array_size(names)) { /* no floats is a statement, and no texts is not */
        json_decref(names);
        return;
    }
    eep_buffer_printf(out, ",\"%s\":", member);
    eep_json_append(out, names);
}

void eep_types_json(const eep_snapshot *snapshot, const eep_field_def *declared, const eep_filter *filter,
                    eep_buffer *out)
{
    if (!declared->name && snapshot->states_floats) {
        add_names(snapshot, filter, EEP_F32, "floats", out);
    }
    if (!declared->name) {
        add_names(snapshot, filter, EEP_TEXT, "texts", out);
    }
}
