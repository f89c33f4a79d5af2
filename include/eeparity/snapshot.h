/* A snapshot: how one side's run of a case ended, and what it made, as named fields.
 *
 * A field is a list of integers or of texts; a scalar is a list of one, a grid is flat, and a float is its
 * 32 bits. Integers are compared by value, whatever type stores them. Every writer appends. */
#ifndef EEPARITY_SNAPSHOT_H
#define EEPARITY_SNAPSHOT_H

#include <eeparity/api.h>

typedef enum {
    EEP_OK,
    EEP_HANG,        /* it would never return */
    EEP_FAULT,       /* a crash, a time-out, a bad reply */
    EEP_UNSUPPORTED, /* a port lacks this kind of case */
} eep_outcome;

typedef enum {
    EEP_U8,
    EEP_I8,
    EEP_U16,
    EEP_I16,
    EEP_U32,
    EEP_I32,
    EEP_I64,
    EEP_F32,  /* the bits of a float, in 32 unsigned bits */
    EEP_TEXT, /* in memory that is appended from: a const char *, where NULL stands for "" */
    EEP_U64,  /* eep_field_add_int and eep_field_int pass its bits: cast them */
} eep_type;

/* What a kind of case promises about one of its fields. Lists of these end with a zeroed row. */
typedef struct {
    const char *name;
    eep_type type;
    bool scalar;       /* a bare value in JSON, not an array */
    uint32_t inner[2]; /* for a grid, the sizes of all dimensions but the first: {80} shows as [x][y] */
} eep_field_def;

typedef struct eep_snapshot eep_snapshot;
typedef struct eep_field eep_field;

/* A new snapshot is EEP_OK and has no fields, as is one that has been cleared. */
EEP_API eep_snapshot *eep_snapshot_create(void);
EEP_API void eep_snapshot_destroy(eep_snapshot *snapshot);
EEP_API void eep_snapshot_clear(eep_snapshot *snapshot);

/* Sets an outcome other than EEP_OK, and why. The first line of the message should not vary from case to
 * case, as reports group by it. The first failure stays. */
EEP_API void eep_snapshot_fail(eep_snapshot *snapshot, eep_outcome outcome, const char *format, ...)
    EEP_PRINTF(3);

/* Says that the case could not be run for a reason that is neither side's, such as a host that is out of
 * memory or descriptors. The run stops with this message, and the case gets no verdict. */
EEP_API void eep_snapshot_halt(eep_snapshot *snapshot, const char *reason);

EEP_API eep_outcome eep_snapshot_outcome(const eep_snapshot *snapshot);
EEP_API const char *eep_snapshot_message(const eep_snapshot *snapshot);

/* "ok", "hang", "fault" or "unsupported". */
EEP_API const char *eep_outcome_name(eep_outcome outcome);

/* Writing */

/* Returns the named field, adding it empty if it is new. It is valid until the snapshot is cleared. Mixing
 * texts and integers in one field makes the snapshot a fault. */
EEP_API eep_field *eep_snapshot_field(eep_snapshot *snapshot, const char *name, eep_type type);

/* Appends one element. A value that the field's type cannot hold widens the field; it is never cut. */
EEP_API void eep_field_add_int(eep_field *field, int64_t value);
EEP_API void eep_field_add_text(eep_field *field, const char *text);

/* Appends `count` elements of `type` that lie `stride` bytes apart (0: packed), such as one member of an
 * array of structs, and returns their field. */
EEP_API eep_field *eep_snapshot_add(eep_snapshot *snapshot, const char *name, eep_type type,
                                    const void *first, size_t count, size_t stride);

/* Appends one integer. */
EEP_API void eep_snapshot_add_int(eep_snapshot *snapshot, const char *name, int64_t value);

/* For a kind that declares no fields: shows a field of one element as a bare value, not as a list. */
EEP_API void eep_field_set_scalar(eep_field *field);

/* Records that the last `count` elements were read from the guest's memory, as eep_capture does: the first at
 * `address`, each of `size` bytes. */
EEP_API void eep_field_note_source(eep_field *field, size_t count, uint32_t address, uint32_t stride,
                                   uint32_t size);

/* Reading. A NULL field is empty, and an element that is not there is 0 or "". */

EEP_API const eep_field *eep_snapshot_find(const eep_snapshot *snapshot, const char *name);

/* The fields, in the order first written. Past the last is NULL. */
EEP_API size_t eep_snapshot_count(const eep_snapshot *snapshot);
EEP_API const eep_field *eep_snapshot_at(const eep_snapshot *snapshot, size_t index);

EEP_API const char *eep_field_name(const eep_field *field);
EEP_API eep_type eep_field_type(const eep_field *field);
EEP_API bool eep_field_is_scalar(const eep_field *field);
EEP_API size_t eep_field_count(const eep_field *field);
EEP_API int64_t eep_field_int(const eep_field *field, size_t index);
EEP_API const char *eep_field_text(const eep_field *field, size_t index);

#endif
