/* The six kinds of case. Each file gives its kinds' keys and fields, and turns params into the inputs of both
 * sides; target.c puts them into the table. */
#ifndef EEP_TARGETS_HACK_KINDS_H
#define EEP_TARGETS_HACK_KINDS_H

#include "targets/hack/context.h"

typedef bool eep_hack_validator(const void *context, const eep_case *c, eep_error *err);
typedef bool eep_hack_resolver(const void *context, eep_worker *worker, const eep_case *c, eep_case *params,
                               eep_error *err);
typedef void eep_hack_original(const void *context, eep_machine *m, const eep_case *params,
                               eep_snapshot *out);
typedef void eep_hack_port(const void *context, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                           eep_snapshot *out);

/* area.c */
extern const eep_key eep_hack_area_keys[], eep_hack_types_keys[];
extern const eep_field_def eep_hack_area_fields[], eep_hack_types_fields[];
eep_hack_validator eep_hack_types_validate;
eep_hack_original eep_hack_area_original, eep_hack_types_original;
eep_hack_port eep_hack_area_port, eep_hack_types_port;

/* field.c */
extern const eep_key eep_hack_field_keys[], eep_hack_field_address_keys[], eep_hack_init_keys[];
extern const eep_field_def eep_hack_field_fields[], eep_hack_init_fields[];
eep_hack_validator eep_hack_field_validate;
eep_hack_resolver eep_hack_field_resolve;
eep_hack_original eep_hack_field_original, eep_hack_init_original;
eep_hack_port eep_hack_field_port, eep_hack_init_port;

/* dungeon.c */
extern const eep_key eep_hack_dungeon_keys[], eep_hack_dungeon_address_keys[], eep_hack_story_keys[];
extern const eep_field_def eep_hack_dungeon_fields[], eep_hack_story_fields[];
eep_hack_validator eep_hack_story_validate;
eep_hack_resolver eep_hack_dungeon_resolve;
eep_hack_original eep_hack_dungeon_original, eep_hack_story_original;
eep_hack_port eep_hack_dungeon_port, eep_hack_story_port;

/* field_rules.c, dungeon_rules.c */
extern const eep_invariant eep_hack_area_invariants[], eep_hack_field_invariants[],
    eep_hack_dungeon_invariants[];

/* ---- What the kinds share: shared.c ---- */

bool eep_hack_parse_words(const void *context, const char *text, char value[EEP_CASE_VALUE], eep_error *err);
bool eep_hack_parse_server(const void *context, const char *text, char value[EEP_CASE_VALUE], eep_error *err);
int64_t eep_hack_default_server(const void *context);
int64_t eep_hack_default_volume(const void *context);

#define EEP_HACK_WORDS_KEY                                                                                   \
    .name = "words", .max = INT32_MAX, .length = EEP_HACK_SLOTS, .parse = eep_hack_parse_words
#define EEP_HACK_SERVER_KEY                                                                                  \
    .name = "server", .max = EEP_HACK_SERVERS - 1, .flags = EEP_KEY_SHOWN,                                   \
    .fallback_of = eep_hack_default_server, .parse = eep_hack_parse_server

/* The original's area at the `words` and `server` of `c`, as eep_worker_ask gives it. */
const eep_snapshot *eep_hack_ask_area(eep_worker *worker, const eep_case *c, eep_error *err);

/* One element of a field, or 0. */
static inline int64_t eep_hack_value(const eep_snapshot *snapshot, const char *name, size_t index)
{
    return eep_field_int(eep_snapshot_find(snapshot, name), index);
}

/* An address gives a field type the weathers from 0 up to this one. */
int64_t eep_hack_last_weather(int64_t field_type);

static inline bool eep_hack_has_field(int64_t field_type)
{
    return field_type >= 0 && field_type < EEP_HACK_FIELD_TYPES && field_type != EEP_HACK_FIELDLESS_TYPE;
}

/* Whether dungeon `index` of an area is generated, rather than laid out by hand. */
static inline bool eep_hack_is_generated(int64_t event, int64_t field_type, int64_t index)
{
    return event == 0 || (field_type == EEP_HACK_FIELDLESS_TYPE && index == 0);
}

/* Fills in *storage to pass the port's draws on to `trace`, and returns it; NULL if there is no trace. */
const eep_hack_observer *eep_hack_observe(eep_trace *trace, eep_hack_observer *storage);

/* True if the port has a result; otherwise gives the snapshot its outcome. */
bool eep_hack_port_succeeded(eep_hack_status status, eep_snapshot *out);

void eep_hack_add_rng(eep_snapshot *out, const eep_hack_rng *rng);

/* Appends one member of each of `count` structs. */
#define EEP_HACK_ADD_COLUMN(out, name, type, rows, count, member)                                            \
    eep_snapshot_add(out, name, type, &(rows)[0].member, count, sizeof(rows)[0])

#endif
