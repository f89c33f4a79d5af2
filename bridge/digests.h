/* Digests: the original's results in a small file, to check a port where there is no disc. */
#ifndef EEP_BRIDGE_DIGESTS_H
#define EEP_BRIDGE_DIGESTS_H

#include "base/names.h"
#include "run/worker.h"

/* Appends the line of `dump --digest`, without its newline. */
void eep_digest_line(const eep_rig *rig, const eep_job *job, const eep_snapshot *snapshot, eep_buffer *out);

/* Appends the members that say which options changed this rig's results, if any did. They raise the line's
 * format, so that a release that would overlook them refuses it. */
bool eep_digest_adjustments(const eep_rig *rig, eep_buffer *out);

/* Reads lines of `dump --digest`, of `dump`, or captures that the target imports. `name` is for messages. */
eep_expectations *eep_expectations_parse(const eep_target *target, const char *name, const char *text,
                                         size_t size, eep_error *err);
/* The files add up. `paths` ends with NULL. */
eep_expectations *eep_expectations_read(const eep_target *target, const char *const *paths, eep_error *err);
void eep_expectations_free(eep_expectations *expectations);

/* For messages: all the files, and the first that has a case. */
const char *eep_expectations_name(const eep_expectations *expectations);
const char *eep_expectations_file(const eep_expectations *expectations, size_t index);

/* Appends " (recorded with OPTIONS)" for each set of options that a line names. */
void eep_expectations_adjustments(const eep_expectations *expectations, eep_buffer *out);

/* What the files say of their origin. */
typedef struct {
    char disc[128];     /* "" if it does not say */
    char disc_hash[65]; /* likewise */
    char file_hash[65]; /* of the file itself, or of the hashes of several */
    bool is_game;
    bool has_fpu;
    eep_fpu_model fpu;
    bool has_params; /* every line has, so that no disc is needed to resolve a case */
} eep_expectations_origin;

const eep_expectations_origin *eep_expectations_origin_of(const eep_expectations *expectations);

/* The cases, in the file's order and as it writes them. */
size_t eep_expectations_count(const eep_expectations *expectations);
const char *eep_expectations_case(const eep_expectations *expectations, size_t index);

/* Makes a case findable under a second text too: its canonical form, where the file has another. */
void eep_expectations_alias(eep_expectations *expectations, size_t index, const char *text);

/* The index of a case, or SIZE_MAX. */
size_t eep_expectations_find(const eep_expectations *expectations, const char *text);

/* The params recorded with a case; false if its line has none. */
bool eep_expectations_params(const eep_expectations *expectations, size_t index, eep_case *params);

/* Clears `out` and gives it the recorded outcome and those fields that the line holds in full. */
void eep_expectations_snapshot(const eep_expectations *expectations, size_t index, eep_snapshot *out);

/* Compares each field that the line names and the filter admits, and returns how many that was. */
size_t eep_expectations_compare(const eep_expectations *expectations, size_t index, const eep_filter *filter,
                                const eep_snapshot *port, eep_differences *out);

/* Every field that a line has, of the kinds that declare none. */
const eep_names *eep_expectations_fields(const eep_expectations *expectations);

#endif
