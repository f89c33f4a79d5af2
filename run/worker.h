/* A worker is all that one thread owns: its machines, its port's process and its room for results. */
#ifndef EEP_RUN_WORKER_H
#define EEP_RUN_WORKER_H

#include "base/names.h"
#include "diff/result.h"
#include "run/sides.h"

typedef struct eep_observer eep_observer;

struct eep_worker {
    const eep_sides *sides;
    size_t kind_count;
    eep_machine **machines;   /* by kind; NULL until first used */
    eep_observer **observers; /* the same */
    bool covering;            /* machines that are made from now on record their coverage */
    double gathered_at;       /* when that was last collected */
    eep_port_process *process;
    eep_buffer history; /* the latest cases that the process has had, each followed by a NUL */
    eep_snapshot *original, *port;

    char asked[EEP_CASE_TEXT]; /* the case that `answer` is of */
    eep_snapshot *answer;
    eep_buffer *asks;       /* if set, gets each case that eep_worker_ask runs, and a NUL */
    eep_buffer failed_asks; /* the cases on which eep_worker_ask has failed, each followed by a NUL */
    eep_error halt;

    eep_names groups; /* of the mismatches that it has met */
    struct eep_group_notes {
        uint64_t samples, rechecks_due, left_over;
    } * notes; /* for each of those */
    size_t notes_capacity;
};

/* The sides must outlive the worker. A shallow copy of open ones with another setup.fpu will do. */
eep_worker *eep_worker_create(const eep_sides *sides);
void eep_worker_destroy(eep_worker *worker);

/* What the worker's machines have done so far. */
typedef struct {
    uint64_t instructions, warnings, nanoseconds, native_instructions;
} eep_effort;
eep_effort eep_worker_effort(const eep_worker *worker);

/* False once a case could not be run for a reason that is neither side's. Nothing that the worker has given
 * since it was last asked can then be trusted. */
bool eep_worker_ok(const eep_worker *worker, eep_error *err);

/* Drops the answer that eep_worker_ask has kept. */
void eep_worker_forget(eep_worker *worker);

/* Once *abandon is set, an outside port is no longer waited for. Such a case's result is of no use. */
void eep_worker_heed(eep_worker *worker, const _Atomic bool *abandon);

/* The kind's machine if it has been made, else NULL. */
eep_machine *eep_worker_peek(const eep_worker *worker, const eep_kind *kind);

/* The kind's machine, made on first use. Hooks and watches put on it stay. */
eep_machine *eep_worker_machine(eep_worker *worker, const eep_kind *kind, eep_error *err);

/* The kind's observer, made on first use; NULL where the original cannot be run. */
eep_observer *eep_worker_observer(eep_worker *worker, const eep_kind *kind);

/* Makes a line that is one case canonical, and resolves it. If only the resolving fails, resolved->kind is
 * set. */
bool eep_worker_prepare(eep_worker *worker, const char *line, eep_resolved_case *resolved, eep_error *err);

/* Each clears `out`, then runs one side into it; whatever goes wrong is the snapshot's outcome. */
void eep_worker_run_original(eep_worker *worker, const eep_resolved_case *resolved, eep_snapshot *out);
void eep_worker_run_port(eep_worker *worker, const eep_resolved_case *resolved, eep_trace *trace,
                         eep_snapshot *out);

/* The end of what an outside port wrote to standard error during its last case, and the version that it
 * last gave. Both are "" when there is none. */
const char *eep_worker_port_errors(const eep_worker *worker);
const char *eep_worker_port_version(const eep_worker *worker);

/* Runs both sides (the original unless digests take its place) into the two snapshots, and fills in *result,
 * all but its picture and JSON. */
void eep_check_case(eep_worker *worker, const eep_resolved_case *resolved, eep_snapshot *original,
                    eep_snapshot *port, eep_result *result);

/* The same without looking for what differs first, and with the port's draws in `trace`, which may be NULL.
 */
void eep_check_case_traced(eep_worker *worker, const eep_resolved_case *resolved, eep_trace *trace,
                           eep_snapshot *original, eep_snapshot *port, eep_result *result);

/* Fills in *result for a case that could not be resolved: an error, as when the original faults. */
void eep_unresolved_result(const char *text, const eep_error *why, eep_result *result);

#endif
