/* Runs of `equiv` in the database. They are numbered with the runs of `check`, but have tables of their own.
 *
 * Only one thread may use a store at a time. Errors stick in the store. equiv_run.h gives a stored run's exit
 * status, and report.h shows it. */
#ifndef EEP_REPORTS_EQUIV_STORE_H
#define EEP_REPORTS_EQUIV_STORE_H

#include "reports/store.h"

typedef enum {
    EEP_ROW_IDENTICAL,
    EEP_ROW_AGREES,
    EEP_ROW_DIFFERS,
    EEP_ROW_INCONCLUSIVE,
    EEP_ROW_ERROR,
    EEP_ROW_VERDICTS,
} eep_row_verdict;

typedef enum {
    EEP_ROW_FUNCTION,
    EEP_ROW_ASSEMBLY, /* the original's own, included: counted apart, and has no part in the status */
    EEP_ROW_DATA,     /* a variable whose initial value differs, with EEP_ROW_DIFFERS */
    EEP_ROW_UNIT,     /* a whole unit that could not be loaded, with EEP_ROW_ERROR and no name */
} eep_row_kind;

/* One result. A NULL text is stored as "", and no text that is read back is NULL. */
typedef struct {
    eep_row_kind kind;
    eep_row_verdict verdict;
    const char *unit, *name;
    const char *reason;  /* one line */
    const char *details; /* lines */
    uint64_t runs;
    unsigned reached[2], directions[2]; /* branch directions of the original and of the candidate */
    const char *input;                  /* the word that replays a difference */
    const char *const *replay;          /* eeparity's arguments that do so, then NULL; or NULL for none */
    double seconds;
    const char *key; /* stands for all that the result depends on; "" keeps it out of the cache */
    bool cached;     /* taken from an earlier run */
} eep_equiv_row;

/* What a run compared. */
typedef struct {
    const char *version;       /* of eeparity */
    const char *original;      /* its path */
    const char *original_hash; /* --since needs equal ones */
    const char *candidate;     /* in words: the files or the project, and any choice among them */
    const char *fpu;
    const char *adjustments; /* other options that change a verdict, as typed; or "" */
    bool allow_inconclusive;
} eep_equiv_identity;

/* The writing functions each make their own transaction. */

/* Returns the new run's number, or 0. The run counts as interrupted until eep_equiv_run_finish says not. */
int64_t eep_equiv_run_begin(eep_store *store, const eep_equiv_identity *is, eep_error *err);

/* Adds rows, which reports show in the order added. Give many at once: each call is a commit. Never add the
 * result of a check that was abandoned. */
bool eep_equiv_run_add(eep_store *store, int64_t run, const eep_equiv_row *rows, size_t count,
                       eep_error *err);

bool eep_equiv_run_finish(eep_store *store, int64_t run, double seconds, bool interrupted, eep_error *err);

/* The latest row that any run stored under `key`, with `cached` set and no `seconds`; or NULL. The row and
 * its texts are one block, which the caller frees. */
eep_equiv_row *eep_equiv_lookup(eep_store *store, const char *key);

/* Visits a run's rows in order. A row lasts as long as the visit, and has no `key`. */
typedef void eep_equiv_row_visitor(const eep_equiv_row *row, void *data);
void eep_equiv_rows_visit(eep_store *store, int64_t run, eep_equiv_row_visitor *visit, void *data);

/* "function", "assembly", "data" or "unit". */
const char *eep_row_kind_name(eep_row_kind kind);

/* "identical", "agrees", "differs", "inconclusive" or "error". */
const char *eep_row_verdict_name(eep_row_verdict verdict);

#endif
