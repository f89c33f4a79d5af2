/* A worker: one thread's machines and outside port, and the steps from a line of text to a verdict. */
#ifndef EEP_RUN_WORKER_H
#define EEP_RUN_WORKER_H

#include "base/json.h"
#include "diff/result.h"
#include "run/sides.h"

/* A case that is ready to run. */
typedef struct {
    const eep_kind *kind;
    char text[EEP_CASE_TEXT]; /* canonical */
    eep_case params;
    eep_case altered; /* the params that the port gets instead, if the rig alters cases */
} eep_job;

/* The rig must outlive the worker. A shallow copy of an open rig with another setup.fpu is a rig too. */
eep_worker *eep_worker_create(const eep_rig *rig);
void eep_worker_destroy(eep_worker *worker);
const eep_rig *eep_worker_rig(const eep_worker *worker);

/* What the worker's machines have done since this was last asked. */
typedef struct {
    uint64_t instructions, warnings, nanoseconds;
} eep_effort;
eep_effort eep_worker_effort(eep_worker *worker);

/* False once a case could not be run for a reason that is neither side's. Nothing that the worker has given
 * since it was last asked can then be trusted. */
bool eep_worker_ok(const eep_worker *worker, eep_error *err);

/* The cases on which eep_worker_ask has failed, each followed by a NUL. The caller clears it. */
eep_buffer *eep_worker_failed_asks(eep_worker *worker);

/* Makes every machine that is made from now on record its coverage. */
void eep_worker_cover(eep_worker *worker);

/* Once *abandon is set, an outside port is no longer waited for. Such a case's result is of no use. */
void eep_worker_heed(eep_worker *worker, const _Atomic bool *abandon);

/* The kind's machine if it has been made, else NULL. */
eep_machine *eep_worker_peek(const eep_worker *worker, const eep_kind *kind);

/* The kind's machine, made on first use. Hooks and watches put on it stay. */
eep_machine *eep_worker_machine(eep_worker *worker, const eep_kind *kind, eep_error *err);

/* Makes a line that is one case canonical, and resolves it. If only the resolving fails, job->kind is set. */
bool eep_worker_prepare(eep_worker *worker, const char *line, eep_job *job, eep_error *err);

/* Each clears `out`, then runs one side into it; whatever goes wrong is the snapshot's outcome. */
void eep_worker_run_original(eep_worker *worker, const eep_job *job, eep_snapshot *out);
void eep_worker_run_port(eep_worker *worker, const eep_job *job, eep_trace *trace, eep_snapshot *out);

/* The end of what an outside port wrote to standard error during its last case, and the version that it
 * last gave. Both are "" when there is none. */
const char *eep_worker_port_errors(const eep_worker *worker);
const char *eep_worker_port_version(const eep_worker *worker);

/* Runs both sides (the original unless digests take its place) into the two snapshots, and fills in *result,
 * all but its picture and JSON. */
void eep_judge(eep_worker *worker, const eep_job *job, eep_snapshot *original, eep_snapshot *port,
               eep_result *result);

/* The same, with the port's draws recorded in `trace`. */
void eep_judge_traced(eep_worker *worker, const eep_job *job, eep_trace *trace, eep_snapshot *original,
                      eep_snapshot *port, eep_result *result);

/* Fills in *result for a case that could not be resolved: an error, as when the original faults. */
void eep_judge_unresolved(const char *text, const eep_error *why, eep_result *result);

/* A job's params as the JSON object that a port gets, and back. */
json_t *eep_params_json(const eep_job *job);
bool eep_params_from_json(const eep_kind *kind, const json_t *object, eep_case *params, eep_error *err);

#endif
