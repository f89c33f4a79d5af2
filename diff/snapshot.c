#include "diff/snapshot.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

static const char *const outcome_names[] = {"ok", "hang", "fault", "unsupported"};

const char *eep_outcome_name(eep_outcome outcome)
{
    return outcome_names[outcome];
}

bool eep_outcome_parse(const char *name, eep_outcome *outcome)
{
    for (size_t i = 0; i < EEP_COUNT(outcome_names); i++) {
        if (strcmp(name, outcome_names[i]) == 0) {
            *outcome = (eep_outcome)i;
            return true;
        }
    }
    return false;
}

eep_snapshot *eep_snapshot_create(void)
{
    return eep_alloc(1, sizeof(eep_snapshot));
}

void eep_snapshot_destroy(eep_snapshot *snapshot)
{
    if (!snapshot) {
        return;
    }
    for (size_t i = 0; i < snapshot->capacity && snapshot->fields[i]; i++) {
        eep_field *field = snapshot->fields[i];
        free(field->name);
        free(field->data);
        free(field->sources);
        eep_buffer_free(&field->texts);
        free(field);
    }
    free(snapshot->fields);
    free(snapshot->defs);
    eep_buffer_free(&snapshot->message);
    free(snapshot);
}

void eep_snapshot_clear(eep_snapshot *snapshot)
{
    snapshot->halted = false;
    snapshot->outcome = EEP_OK;
    snapshot->count = 0;
    snapshot->states_floats = false;
    eep_buffer_clear(&snapshot->message);
}

void eep_snapshot_fail(eep_snapshot *snapshot, eep_outcome outcome, const char *format, ...)
{
    if (snapshot->outcome != EEP_OK) {
        return;
    }
    char message[2048];
    va_list args;
    va_start(args, format);
    int length = vsnprintf(message, sizeof message, format, args);
    va_end(args);
    snapshot->outcome = outcome == EEP_HANG || outcome == EEP_UNSUPPORTED ? outcome : EEP_FAULT;
    eep_buffer_printable(&snapshot->message, message, length < 0 ? 0 : strlen(message));
}

void eep_snapshot_halt(eep_snapshot *snapshot, const char *reason)
{
    eep_snapshot_clear(snapshot);
    eep_snapshot_fail(snapshot, EEP_FAULT, "%s", reason);
    snapshot->halted = true;
}

eep_outcome eep_snapshot_outcome(const eep_snapshot *snapshot)
{
    return snapshot->outcome;
}

const char *eep_snapshot_message(const eep_snapshot *snapshot)
{
    return eep_buffer_text(&snapshot->message);
}

static uint32_t tag_of(const char *name)
{
    size_t length = strlen(name);
    return length ? (uint32_t)length << 16 | (uint8_t)name[0] << 8 | (uint8_t)name[length - 1] : 0;
}

static eep_field *find(const eep_snapshot *snapshot, const char *name)
{
    uint32_t tag = tag_of(name);
    for (size_t i = 0; i < snapshot->count; i++) {
        if (snapshot->fields[i]->name_tag == tag && strcmp(snapshot->fields[i]->name, name) == 0) {
            return snapshot->fields[i];
        }
    }
    return NULL;
}

const eep_field *eep_snapshot_find(const eep_snapshot *snapshot, const char *name)
{
    return find(snapshot, name);
}

size_t eep_snapshot_count(const eep_snapshot *snapshot)
{
    return snapshot->count;
}

const eep_field *eep_snapshot_at(const eep_snapshot *snapshot, size_t index)
{
    return index < snapshot->count ? snapshot->fields[index] : NULL;
}

eep_field *eep_snapshot_field(eep_snapshot *snapshot, const char *name, eep_type type)
{
    eep_field *field = find(snapshot, name);
    if (field) {
        return field;
    }
    snapshot->fields = eep_grow(snapshot->fields, &snapshot->capacity, snapshot->count + 1, sizeof(void *));
    eep_field **slot = &snapshot->fields[snapshot->count++];
    field = *slot = *slot ? *slot : eep_alloc(1, sizeof(eep_field));
    if (!field->name || strcmp(field->name, name) != 0) {
        free(field->name);
        field->name = eep_strdup(name);
        field->name_tag = tag_of(name);
    }
    field->owner = snapshot;
    field->type = type;
    field->scalar = false;
    field->count = field->source_count = 0;
    eep_buffer_clear(&field->texts);
    return field;
}

void eep_snapshot_add_int(eep_snapshot *snapshot, const char *name, int64_t value)
{
    eep_field_add_int(eep_snapshot_field(snapshot, name, EEP_I64), value);
}

void eep_snapshot_copy(eep_snapshot *to, const eep_snapshot *from)
{
    eep_snapshot_clear(to);
    to->outcome = from->outcome;
    to->states_floats = from->states_floats;
    eep_buffer_puts(&to->message, eep_snapshot_message(from));
    for (size_t i = 0; i < from->count; i++) {
        const eep_field *field = from->fields[i];
        eep_field *copy = eep_snapshot_field(to, field->name, field->type);
        copy->scalar = field->scalar;
        if (field->type != EEP_TEXT) {
            eep_snapshot_add(to, field->name, field->type, field->data, field->count, 0);
        }
        for (size_t k = copy->count; k < field->count; k++) {
            eep_field_add_text(copy, eep_field_text(field, k));
        }
        copy->sources =
            eep_grow(copy->sources, &copy->source_capacity, field->source_count, sizeof(eep_source));
        for (; copy->source_count < field->source_count; copy->source_count++) {
            copy->sources[copy->source_count] = field->sources[copy->source_count];
        }
    }
}

const eep_field_def *eep_field_defs(const eep_field_def *declared, const eep_snapshot *snapshot)
{
    if (declared->name || !snapshot->count) {
        return declared;
    }
    eep_snapshot *room = snapshot->fields[0]->owner;
    room->defs = eep_grow(room->defs, &room->def_capacity, room->count + 1, sizeof *room->defs);
    for (size_t i = 0; i < room->count; i++) {
        const eep_field *field = room->fields[i];
        room->defs[i] = (eep_field_def){.name = field->name, .type = field->type, .scalar = field->scalar};
    }
    room->defs[room->count] = (eep_field_def){0};
    return room->defs;
}

const eep_field_def *eep_field_def_find(const eep_field_def *defs, const char *name)
{
    for (; defs->name; defs++) {
        if (strcmp(defs->name, name) == 0) {
            return defs;
        }
    }
    return NULL;
}
