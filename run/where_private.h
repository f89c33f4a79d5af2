#ifndef EEP_RUN_WHERE_PRIVATE_H
#define EEP_RUN_WHERE_PRIVATE_H

#include "run/where.h"

typedef enum {
    EEP_NAME_INPUT,
    EEP_NAME_FIELD,
    EEP_NAME_DERIVED,
} eep_name_source;

typedef struct {
    char *spelling; /* in an expression */
    char *name;     /* of the key or the field */
    eep_name_source source;
    bool is_array, is_number;
    bool may_be_single; /* nothing declares it, and it was seen with one element */
    uint32_t inner[2];  /* as in eep_field_def */
    bool is_used;
} eep_where_name;

/* The condition for one kind. */
typedef struct {
    eep_where_name *names;
    size_t count, capacity;
    eep_buffer sql; /* empty if it does not apply */
} eep_where_kind;

struct eep_where {
    const eep_sides *sides;
    eep_where_kind *kinds;
    size_t kind_count;
};

/* where_names.c */

/* The keys and the declared fields. */
void eep_where_list_declared(eep_where *where);

/* Runs a few cases, for the fields and derived values that nothing declares. */
bool eep_where_list_sampled(eep_where *where, const eep_plan *plan, eep_worker *worker, eep_error *err);

/* Letter case matters only between names that differ in nothing else. */
eep_where_name *eep_where_find(const eep_where_kind *kind, const char *spelling);

/* The first column of a table, or NULL. */
eep_where_name *eep_where_find_table(const eep_where_kind *kind, const char *spelling);

/* Says which kinds have the name, or else which names are nearest. */
bool eep_where_explain_missing(const eep_where *where, const char *spelling, eep_error *err);

/* Into `out`, which is cleared first. The inputs are under their spellings. */
void eep_where_inputs(const eep_sides *sides, const eep_where_kind *kind, const eep_resolved_case *resolved,
                      eep_snapshot *out);
bool eep_where_derive(const eep_sides *sides, const eep_resolved_case *resolved, const eep_snapshot *result,
                      eep_snapshot *out, eep_error *err);

/* where_sql.c */

/* Fills in kind->sql, and marks the names that it uses. If it fails for lack of a name, *missing gets that.
 * The statement uses eep_value(NAME [, INDEX...]) and eep_length(NAME...), where a NAME is its number in
 * kind->names, or within signed() the complement of that; and a table `numbers` that counts from 0. */
bool eep_where_translate(const char *text, eep_where_kind *kind, eep_buffer *missing, eep_error *err);

#endif
