/* Digests: the original's results in a small file, to check a port where there is no disc. */
#ifndef EEP_BRIDGE_DIGESTS_H
#define EEP_BRIDGE_DIGESTS_H

#include "base/names.h"
#include "diff/compare.h"
#include "diff/resolved_case.h"

typedef struct eep_digests eep_digests;

/* What a line says of how it was made. */
typedef struct {
    const eep_opened *disc;
    eep_fpu_model fpu;
    const eep_filter *filter;
    const char *adjustments; /* the options that changed the results, each after a space */
} eep_digest_source;

/* Appends the line of `dump --digest`, without its newline. */
void eep_digest_line(const eep_digest_source *source, const eep_resolved_case *resolved,
                     const eep_snapshot *snapshot, eep_buffer *out);

/* Appends the members that say which options changed the results, if any did. They raise the line's
 * format, so that a release that would overlook them refuses it. */
bool eep_digest_adjustments(const eep_digest_source *source, eep_buffer *out);

/* Reads lines of `dump --digest`, of `dump`, or captures that the target imports. `name` is for messages. */
eep_digests *eep_digests_parse(const eep_target *target, const char *name, const char *text, size_t size,
                               eep_error *err);
/* The files add up. `paths` ends with NULL. */
eep_digests *eep_digests_read(const eep_target *target, const char *const *paths, eep_error *err);
void eep_digests_free(eep_digests *digests);

/* For messages: all the files, and the first that has a case. */
const char *eep_digests_name(const eep_digests *digests);
const char *eep_digests_file(const eep_digests *digests, size_t index);

/* Appends " (recorded with OPTIONS)" for each set of options that a line names. */
void eep_digests_adjustments(const eep_digests *digests, eep_buffer *out);

/* What the files say of their origin. */
typedef struct {
    char disc[128];     /* "" if it does not say */
    char disc_hash[65]; /* likewise */
    char file_hash[65]; /* of the file itself, or of the hashes of several */
    bool is_game;
    bool has_fpu;
    eep_fpu_model fpu;
    bool has_params; /* every line has, so that no disc is needed to resolve a case */
} eep_digests_origin;

const eep_digests_origin *eep_digests_origin_of(const eep_digests *digests);

/* The cases, in the file's order and as it writes them. */
size_t eep_digests_count(const eep_digests *digests);
const char *eep_digests_case(const eep_digests *digests, size_t index);

/* Makes a case findable under a second text too: its canonical form, where the file has another. */
void eep_digests_alias(eep_digests *digests, size_t index, const char *text);

/* The index of a case, or SIZE_MAX. */
size_t eep_digests_find(const eep_digests *digests, const char *text);

/* The params recorded with a case; false if its line has none. */
bool eep_digests_params(const eep_digests *digests, size_t index, eep_case *params);

/* Clears `out` and gives it the recorded outcome and those fields that the line holds in full. */
void eep_digests_snapshot(const eep_digests *digests, size_t index, eep_snapshot *out);

/* Compares each field that the line names and the filter admits, and returns how many that was. */
size_t eep_digests_compare(const eep_digests *digests, size_t index, const eep_filter *filter,
                           const eep_snapshot *port, eep_differences *out);

/* Every field that a line has, of the kinds that declare none. */
const eep_names *eep_digests_fields(const eep_digests *digests);

#endif
