/* Makes digests, and compares with them. */
#include "bridge/digest_line.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "bridge/params.h"
#include "diff/snapshot_json.h"

static uint64_t crc_of(eep_buffer *text)
{
    uint64_t crc = crc32_z(0, (const Bytef *)eep_buffer_text(text), text->size);
    eep_buffer_free(text);
    return crc;
}

eep_summary eep_summarise(const eep_field *field)
{
    eep_summary summary = {.present = true, .has_length = true, .length = field->count};
    eep_buffer joined = {0};
    eep_buffer lengths = {0};
    for (size_t i = 0; i < field->count; i++) {
        eep_buffer_add(&joined, ",", i > 0);
        if (field->type != EEP_TEXT) {
            eep_field_print_int(field, i, &joined);
            continue;
        }
        const char *text = eep_field_text(field, i);
        size_t before = joined.size;
        eep_buffer_printable(&joined, text, strlen(text));
        eep_buffer_add(&lengths, ",", i > 0);
        eep_buffer_int(&lengths, (int64_t)(joined.size - before));
        summary.has_splits |= strchr(text, ',') != NULL;
    }
    summary.crc = crc_of(&joined);
    summary.splits = crc_of(&lengths);
    return summary;
}

bool eep_summaries_agree(const eep_summary *a, const eep_summary *b)
{
    return a->crc == b->crc && (!a->has_length || !b->has_length || a->length == b->length) &&
           a->has_splits == b->has_splits && (!a->has_splits || a->splits == b->splits);
}

static void add_member(eep_buffer *object, const char *name)
{
    eep_buffer_puts(object, object->size ? "," : "");
    eep_json_append(object, eep_json_text(name));
    eep_buffer_puts(object, ":");
}

static void add_number(eep_buffer *object, const char *name, uint64_t number)
{
    add_member(object, name);
    eep_buffer_int(object, (int64_t)number);
}

static void add_fields(const eep_field_def *declared, const eep_filter *filter, const eep_snapshot *snapshot,
                       eep_buffer *line)
{
    enum {
        VALUES,
        CRCS,
        LENGTHS,
        SPLITS,
        OBJECTS
    };
    static const char *const names[OBJECTS] = {"values", "crc32", "lengths", "splits"};
    eep_buffer objects[OBJECTS] = {0};
    for (const eep_field_def *def = eep_field_defs(declared, snapshot);
         def->name && snapshot->outcome == EEP_OK; def++) {
        const eep_field *field = eep_snapshot_find(snapshot, def->name);
        if (!field || !eep_filter_admits(filter, def->name)) {
            continue;
        }
        if (field->count <= EEP_DIGEST_SHORT) {
            add_member(&objects[VALUES], def->name);
            eep_field_json(field, def->scalar, &objects[VALUES]);
            continue;
        }
        eep_summary summary = eep_summarise(field);
        add_number(&objects[CRCS], def->name, summary.crc);
        add_number(&objects[LENGTHS], def->name, summary.length);
        if (summary.has_splits) {
            add_number(&objects[SPLITS], def->name, summary.splits);
        }
    }
    for (size_t i = 0; i < OBJECTS; i++) {
        if (i <= CRCS || objects[i].size) {
            eep_buffer_printf(line, ",\"%s\":{%s}", names[i], eep_buffer_text(&objects[i]));
        }
        eep_buffer_free(&objects[i]);
    }
}

bool eep_digest_adjustments(const eep_digest_source *source, eep_buffer *out)
{
    bool any = *source->adjustments;
    if (any) {
        eep_buffer_puts(out, ",\"adjustments\":");
        eep_json_append(out, eep_json_text(source->adjustments + 1));
        eep_buffer_printf(out, ",\"format\":%d", EEP_DIGEST_FORMAT);
    }
    return any;
}

void eep_digest_line(const eep_digest_source *source, const eep_resolved_case *resolved,
                     const eep_snapshot *snapshot, eep_buffer *out)
{
    eep_buffer_puts(out, "{\"case\":");
    eep_json_append(out, eep_json_text(resolved->text));
    eep_buffer_printf(out, ",\"outcome\":\"%s\"", eep_outcome_name(snapshot->outcome));
    add_fields(resolved->kind->fields, source->filter, snapshot, out);
    eep_types_json(snapshot, resolved->kind->fields, source->filter, out);
    if (resolved->params.count || !resolved->kind->keys->name) {
        eep_buffer_puts(out, ",\"params\":");
        eep_json_append(out, eep_params_json(resolved));
    }
    eep_buffer_puts(out, ",\"disc\":");
    eep_json_append(out, eep_json_text(source->disc->name));
    eep_buffer_puts(out, ",\"disc_hash\":");
    eep_json_append(out, eep_json_text(source->disc->hash));
    eep_buffer_printf(out, ",\"is_game\":%s,\"fpu\":\"%s\"", source->disc->is_game ? "true" : "false",
                      eep_fpu_name(source->fpu));
    eep_buffer_puts(out, eep_digest_adjustments(source, out) ? "}" : ",\"format\":1}");
}

static void compare_summary(const eep_field_def *def, const eep_summary *original, const eep_field *field,
                            eep_differences *out)
{
    eep_summary port = field ? eep_summarise(field) : (eep_summary){0};
    eep_difference *d = NULL;
    if (!field) {
        d = eep_differences_add(out, def->name, "%s: missing from the port", def->name);
    } else if (original->has_length ? original->length != port.length : port.length <= EEP_DIGEST_SHORT) {
        d = eep_differences_add(out, def->name, "%s: length: original %s%" PRIu64 ", port %" PRIu64,
                                def->name, original->has_length ? "" : "more than ",
                                original->has_length ? original->length : EEP_DIGEST_SHORT, port.length);
    } else if ((def->type == EEP_TEXT) != (field->type == EEP_TEXT)) {
        d = eep_differences_add(out, def->name, "%s: one side has text, the other numbers", def->name);
    } else if (original->crc != port.crc) {
        d = eep_differences_add(
            out, def->name, "%s: CRC-32: original %" PRIu64 ", port %" PRIu64 "; a digest cannot say where",
            def->name, original->crc, port.crc);
        snprintf(d->original, sizeof d->original, "crc32 %" PRIu64, original->crc);
        snprintf(d->port, sizeof d->port, "crc32 %" PRIu64, port.crc);
    } else if (!eep_summaries_agree(original, &port)) {
        d = eep_differences_add(out, def->name, "%s: the same characters, divided into other texts",
                                def->name);
    } else {
        return;
    }
    d->original_length = original->length;
    d->port_length = port.length;
}

size_t eep_digest_compare(const eep_digest *digest, const eep_filter *filter, const eep_snapshot *port,
                          eep_differences *out)
{
    size_t compared = 0;
    const eep_field_def *defs = digest->defs;
    for (size_t i = 0; defs[i].name; i++) {
        const eep_field *whole = eep_snapshot_find(digest->values, defs[i].name);
        if (!(whole || digest->summaries[i].present) || !eep_filter_admits(filter, defs[i].name)) {
            continue;
        }
        const eep_field *field = eep_snapshot_find(port, defs[i].name);
        if (whole) {
            eep_compare_field(&defs[i], whole, field, out);
        } else if (eep_compare_sorts(&defs[i], digest->values->states_floats, field, out)) {
            compare_summary(&defs[i], &digest->summaries[i], field, out);
        }
        compared++;
    }
    if (!digest->kind->fields->name) {
        eep_compare_extras(defs, filter, port, out);
    }
    return compared;
}

static eep_summary summary_of(const eep_digest *digest, const char *name)
{
    const eep_field *whole = eep_snapshot_find(digest->values, name);
    const eep_field_def *def = eep_field_def_find(digest->defs, name);
    return whole ? eep_summarise(whole) : def ? digest->summaries[def - digest->defs] : (eep_summary){0};
}

static bool same_params(const eep_case *a, const eep_case *b)
{
    for (size_t i = 0; i < a->count; i++) {
        const char *value = eep_case_get(b, a->pairs[i].key);
        if (!value || strcmp(value, a->pairs[i].value) != 0) {
            return false;
        }
    }
    return a->count == b->count;
}

const char *eep_digest_conflict(const eep_digest *a, const eep_digest *b)
{
    if (a->values->outcome != b->values->outcome) {
        return "outcome";
    }
    if (a->origin.has_params && b->origin.has_params && !same_params(&a->params, &b->params)) {
        return "params";
    }
    for (const eep_field_def *def = a->defs; def->name; def++) {
        eep_summary first = summary_of(a, def->name);
        eep_summary second = summary_of(b, def->name);
        if (first.present && second.present && !eep_summaries_agree(&first, &second)) {
            return def->name;
        }
    }
    return NULL;
}
