/* One stored run: what it was, what it counted, and its verdict. */
#ifndef EEP_REPORTS_RUN_H
#define EEP_REPORTS_RUN_H

#include "base/json.h"
#include "diff/result.h"
#include "reports/store.h"

/* A row of `port_files`. `title` is how a message names it. */
typedef struct {
    char *path, *title;
    char hash[65];
} eep_port_file;

typedef struct {
    eep_port_file *items;
    size_t count, capacity;
} eep_port_files;

void eep_port_files_add(eep_port_files *files, const char *path, const char *hash);
const eep_port_file *eep_port_files_find(const eep_port_files *files, const char *path);
void eep_port_files_free(eep_port_files *files);

/* Records those that run `id` lacks, within the caller's transaction. */
void eep_port_files_store(const eep_port_files *files, eep_store *store, int64_t id);

/* The columns of `runs` that say what was compared, and on which cases. */
typedef struct {
    const char *version, *target, *disc, *disc_hash, *symbols_hash, *reference, *fpu;
    const char *port, *port_id, *port_version, *adjustments, *sides;
    const char *selection, *selection_hash;
    bool is_game;
    int64_t shard, shards, batches;
    eep_port_files files;
} eep_run_identity;

typedef struct {
    int64_t batches_done, cases, matched, held, mismatched, errors, skipped, covered, warnings, instructions;
    int64_t native_instructions;
    double seconds, cpu_seconds, interpreter_seconds;
} eep_run_counts;

/* Shares of the trials. `low` and `high` bound the observed share with the confidence that decides `missed`.
 */
typedef struct {
    const char *kind, *name;
    int64_t trials, hits;
    double observed, expected, low, high;
    bool missed;
} eep_run_rate;

typedef struct {
    int64_t id;
    const char *uid, *started;
    eep_run_identity is;
    eep_run_counts counts;
    eep_run_rate *rates;
    size_t rate_count, rates_missed;
    struct {
        int64_t functions, directions, reached;
    } branches;                 /* of the original; no functions if they were not measured */
    int64_t failing_skips;      /* under --fail-on-skip, the cases that the port skipped */
    const char *missing_shards; /* of a merged run: "2, 5", or "" */
    char **strings;             /* owns all the texts above */
    size_t string_count, string_capacity;
} eep_run;

/* Loads run `id`, or for 0 the latest of `check`. Free it even on failure. */
bool eep_run_load(eep_store *store, int64_t id, eep_run *run, eep_error *err);
void eep_run_free(eep_run *run);

/* Returns false, with the message for a database that has no run `id` of `check`, or for 0 none at all. */
bool eep_run_not_found(eep_store *store, int64_t id, eep_error *err);

/* Adds an empty run, within the caller's transaction, and returns its id. */
int64_t eep_run_create(eep_store *store, const eep_run_identity *is);

/* Adds to a run's counts, likewise. */
void eep_run_add_counts(eep_store *store, int64_t id, const eep_run_counts *n);

/* Names what keeps two runs from being parts of one ("disc", "port", ...), or returns NULL. Their cases are
 * not looked at, and a port's version or file only where both have it. */
const char *eep_run_conflict(const eep_run_identity *a, const eep_run_identity *b);

bool eep_run_complete(const eep_run *run);

/* 1 if a case mismatched, a rate was missed or a skip fails; else 2 after an error or if nothing was checked;
 * else 0. */
int eep_run_status(const eep_run *run);

/* The closing lines of `check`, each with its newline: disc, float model, port, rates, counts and verdict. */
void eep_run_verdict_text(const eep_run *run, eep_buffer *out);

/* The object that `check --json` prints. */
json_t *eep_run_json(const eep_run *run);

/* The command that bisects a case of this run. */
void eep_bisect_command(const char *sides, const char *case_text, const char *summary, eep_buffer *out);

/* Calls `visit` for every case of a run, in the order run, until it returns false. */
typedef bool eep_case_visitor(eep_verdict verdict, const char *case_text, void *data);
bool eep_run_visit(eep_store *store, int64_t id, eep_case_visitor *visit, void *data, eep_error *err);

#endif
