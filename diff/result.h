/* What came of one case. */
#ifndef EEP_DIFF_RESULT_H
#define EEP_DIFF_RESULT_H

#include "diff/compare.h"

/* The values are the letters under which the database lists verdicts. */
typedef enum {
    EEP_MATCHED = 'm',
    EEP_HELD = 'h', /* nothing to compare with, and no invariant broke */
    EEP_MISMATCHED = 'x',
    EEP_ERROR = 'e', /* the original hung or faulted */
    EEP_SKIPPED = 's',
} eep_verdict;

const char *eep_verdict_name(eep_verdict verdict);

/* Sums over trials. The last two are in millionths, so that they add up alike in any order. */
struct eep_tally {
    int64_t trials, hits;
    int64_t expected; /* of p */
    int64_t variance; /* of p (1 - p) */
};

typedef struct {
    const char *name; /* the target's own string */
    struct eep_tally tally;
} eep_rate_count;

/* Owns its pointers. */
typedef struct {
    char *text;   /* the case, canonical */
    char *params; /* its raw form, as a case; NULL if it could not be resolved */
    char *inputs; /* the same with only those keys that have few values */
    eep_verdict verdict;
    bool port_faulted; /* it crashed, timed out, or gave no result for some other reason */
    /* Unless it matched or held: */
    char *title; /* what players call it, or NULL */
    char *cause; /* what it is grouped by: what differs first in time, or a failure's first line */
    eep_differences differences; /* in the order of the fields */
    size_t earliest;             /* the one that the original came to first */
    char *summary;               /* in place of that one's text, or NULL */
    char *message;               /* of the side that hung or faulted, or NULL */
    char *port_errors;           /* the end of an outside port's standard error, or NULL */
    uint64_t cost;               /* how much work the case is; a group's simplest case has the least */
    /* For the first few of a group: a PNG, and each side as `dump` prints its fields. Else empty. */
    eep_buffer picture, original_json, port_json;

    eep_rate_count *rates;
    size_t rate_count;
} eep_result;

/* The causes of the skips that are not the port's doing. */
/* Databases hold this text, and it is compared with theirs, so it cannot be reworded. */
#define EEP_SKIP_EXCUSED "every field that could be checked is excused"
#define EEP_SKIP_NO_RULE "there is no original, and no invariant applies"

/* The cause of mismatches that a freshly started port does not have, and the start of their summary, which
 * goes on with the earlier cases, between semicolons, if a few are enough. Databases hold these too. */
#define EEP_LEFT_OVER "state left over from an earlier case"
#define EEP_LEFT_OVER_BY "a freshly started port answers otherwise; this answer comes after: "

/* The line that stands for a result that is not a pass. */
const char *eep_result_summary(const eep_result *result);

void eep_result_free(eep_result *result);

#endif
