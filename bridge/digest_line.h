/* One line of a file of digests, written and read back. */
#ifndef EEP_BRIDGE_DIGEST_LINE_H
#define EEP_BRIDGE_DIGEST_LINE_H

#include "bridge/digests.h"

enum {
    EEP_DIGEST_FORMAT = 2, /* adds "adjustments"; a line without them is still written as format 1 */
    EEP_DIGEST_SHORT = 3,  /* an array of up to this many elements is kept as it is */
};

/* A field in brief. */
typedef struct {
    bool present, has_length, has_splits;
    uint64_t crc;    /* of the elements, joined by commas */
    uint64_t length; /* the vector files have none */
    uint64_t splits; /* only if a text has a comma of its own: the same CRC of the texts' lengths */
} eep_summary;

eep_summary eep_summarise(const eep_field *field);

/* Whether the two can be of the same elements. */
bool eep_summaries_agree(const eep_summary *a, const eep_summary *b);

typedef struct {
    char text[EEP_CASE_TEXT];
    const eep_kind *kind;
    eep_snapshot *values;      /* the outcome, and the fields that are there in full */
    const eep_field_def *defs; /* the kind's fields or, if it declares none, the line's */
    eep_snapshot *named;       /* the line's in that case, each empty */
    eep_summary *summaries;    /* the fields that are not there in full: one for each of `defs` */
    eep_buffer adjustments;    /* the options that changed the recorded side */
    eep_case params;           /* if origin.has_params */
    eep_digests_origin origin; /* all but file_hash */
} eep_digest;

/* Free the digest even on failure. */
bool eep_digest_parse(const eep_target *target, const char *line, size_t size, eep_digest *digest,
                      eep_error *err);
void eep_digest_free(eep_digest *digest);

/* Compares each field that the digest has and the filter admits, and returns how many that was. */
size_t eep_digest_compare(const eep_digest *digest, const eep_filter *filter, const eep_snapshot *port,
                          eep_differences *out);

/* What two digests of one case disagree on, or NULL. */
const char *eep_digest_conflict(const eep_digest *a, const eep_digest *b);

#endif
