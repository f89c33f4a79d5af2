/* The inside of a snapshot, for the code that compares, prints and traces one. */
#ifndef EEP_DIFF_SNAPSHOT_H
#define EEP_DIFF_SNAPSHOT_H

#include <eeparity/snapshot.h>

#include "base/buffer.h"

/* Elements `first` to `first + count - 1` of a field were read from the guest's memory here. */
typedef struct {
    size_t first, count;
    uint32_t address, stride, size;
} eep_source;

struct eep_field {
    eep_snapshot *owner;
    char *name;
    uint32_t name_tag; /* differs between most names, which spares a search their comparison */
    eep_type type;
    bool scalar;
    size_t count;
    uint8_t *data; /* packed elements; for texts, 32-bit offsets into `texts` */
    size_t capacity;
    eep_buffer texts;
    eep_source *sources;
    size_t source_count, source_capacity;
};

struct eep_snapshot {
    eep_outcome outcome;
    bool halted; /* see eep_snapshot_halt; the outcome is then EEP_FAULT */
    eep_buffer message;
    eep_field **fields; /* in the order first written; those past `count` wait to be used again */
    size_t count, capacity;
    bool states_floats;  /* floats are EEP_F32, so an integer field is not the bits of one */
    eep_field_def *defs; /* the room for eep_field_defs */
    size_t def_capacity;
    /* If set, is called before elements are added to a field. */
    void (*on_growth)(void *data, const eep_field *field);
    void *on_growth_data;
};

/* The bytes that one element takes in a field. */
size_t eep_type_size(eep_type type);

bool eep_outcome_parse(const char *name, eep_outcome *outcome);

/* Makes `to` hold what `from` does. */
void eep_snapshot_copy(eep_snapshot *to, const eep_snapshot *from);

/* Where in the guest's memory one element was read; false if it was computed. */
bool eep_field_source(const eep_field *field, size_t index, uint32_t *address, uint32_t *size);

/* A kind's `declared` fields or, if it declares none, those that the snapshot has, until that changes. */
const eep_field_def *eep_field_defs(const eep_field_def *declared, const eep_snapshot *snapshot);

/* Appends an integer element in decimal. */
void eep_field_print_int(const eep_field *field, size_t index, eep_buffer *out);

/* The row of `defs` with this name, or NULL. */
const eep_field_def *eep_field_def_find(const eep_field_def *defs, const char *name);

#endif
