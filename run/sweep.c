#include "run/sweep.h"

#include <pthread.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "reports/recorder.h"
#include "run/batch.h"
#include "run/coverage.h"
#include "run/resume.h"

static const double WRITE_SECONDS = 1;
static const double GATHER_SECONDS = 2;
/* A scheduler signals a job's processes one by one, so a port may end a moment before this process is told.
 */
static const double SIGNAL_SECONDS = 0.25;

enum {
    WINDOW = 128,
    WINDOW_A_THREAD = 16,
    MOST_PENDING_CASES = 50000,
    HOPELESS_FAULTS = 20,
    ANSWERED = -1,
};

typedef struct {
    const eep_sweep *sweep;
    eep_recorder *recorder;
    eep_progress progress;
    uint64_t mismatched_now;
    int *faults;     /* by kind: how many cases the port has faulted on, until it has ANSWERED one */
    double patience; /* how long to wait for the first batch, past the time limit */
    bool timed_out;
    char *port_version;
    double began, written, cpu_written; /* clock readings */
    _Atomic bool abandon;
    eep_coverage *coverage;
    pthread_mutex_t coverage_lock;
    bool failed;
    eep_error *err;
} sweeping;

static void gather_coverage(sweeping *s, eep_worker *worker)
{
    pthread_mutex_lock(&s->coverage_lock);
    for (size_t i = 0; i < worker->kind_count; i++) {
        if (worker->machines[i]) {
            eep_coverage_gather(s->coverage, worker->machines[i]);
        }
    }
    pthread_mutex_unlock(&s->coverage_lock);
    worker->gathered_at = eep_seconds(CLOCK_MONOTONIC);
}

static void *begin_thread(void *data)
{
    const sweeping *s = data;
    eep_worker *worker = eep_worker_create(s->sweep->plan->sides);
    worker->covering = s->coverage != NULL;
    return worker;
}

static void *check_batch(void *data, void *state, uint64_t number)
{
    sweeping *s = data;
    eep_worker *worker = state;
    eep_batch *batch = eep_batch_check(worker, s->sweep->plan, number, &s->abandon);
    if (s->coverage && eep_seconds(CLOCK_MONOTONIC) - worker->gathered_at >= GATHER_SECONDS) {
        gather_coverage(s, worker);
    }
    return batch;
}

static void finish_thread(void *data, void *worker)
{
    sweeping *s = data;
    if (s->coverage) {
        gather_coverage(s, worker);
    }
    eep_worker_destroy(worker);
}

static void release_batch(void *batch)
{
    eep_batch_destroy(batch);
}

/* Keeps the first failure, and returns false. */
static bool fail(sweeping *s, const eep_error *why)
{
    if (!s->failed) {
        *s->err = *why;
    }
    s->failed = true;
    return false;
}

static bool write_pending(sweeping *s)
{
    const eep_sweep *sweep = s->sweep;
    double now = eep_seconds(CLOCK_MONOTONIC);
    double cpu_now = eep_seconds(CLOCK_PROCESS_CPUTIME_ID);
    eep_run_counts *pending = eep_recorder_pending(s->recorder);
    pending->seconds = now - s->written;
    pending->cpu_seconds = cpu_now - s->cpu_written;
    s->written = now;
    s->cpu_written = cpu_now;

    eep_store_begin(sweep->store, true);
    eep_recorder_write(s->recorder, s->port_version);
    if (s->timed_out && !s->progress.batches_now) {
        eep_store_do(sweep->store, "INSERT OR REPLACE INTO stalls VALUES (?, ?)", "id", sweep->run->id,
                     s->progress.seconds);
    }
    if (s->coverage) {
        pthread_mutex_lock(&s->coverage_lock);
        eep_coverage_store(s->coverage, sweep->store, sweep->run->id, sweep->coverage);
        pthread_mutex_unlock(&s->coverage_lock);
    }
    eep_error why;
    return eep_store_end(sweep->store, &why) || fail(s, &why);
}

static bool accept_versions(sweeping *s, const eep_batch *batch)
{
    for (size_t at = 0; at < batch->versions.size; at += strlen(batch->versions.data + at) + 1) {
        const char *version = batch->versions.data + at;
        if (!*s->port_version) {
            free(s->port_version);
            s->port_version = eep_strdup(version);
        } else if (strcmp(s->port_version, version) != 0) {
            eep_error why;
            eep_resume_other_version(s->sweep->run, s->port_version, version, &why);
            return fail(s, &why);
        }
    }
    return true;
}

/* Whether the batch's faults stand: not if the whole job is being stopped. */
static bool outlasts_signals(sweeping *s, const eep_batch *batch)
{
    double left = batch->port_faulted_at + SIGNAL_SECONDS - eep_seconds(CLOCK_MONOTONIC);
    if (left > 0) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(left * 1e9)}, NULL);
    }
    return s->sweep->on_tick(&s->progress, s->sweep->data);
}

/* Returns whether it is worth going on. A port that was not written for a kind would otherwise be started
 * again for each of its cases. */
static bool count_faults(sweeping *s, const eep_result *result)
{
    const eep_kind *kinds = s->sweep->plan->sides->target->kinds;
    size_t length = strcspn(result->text, " ");
    for (size_t i = 0; s->faults && result->verdict != EEP_ERROR && kinds[i].name; i++) {
        if (s->faults[i] != ANSWERED && !strncmp(kinds[i].name, result->text, length) &&
            !kinds[i].name[length]) {
            s->faults[i] = result->port_faulted ? s->faults[i] + 1 : ANSWERED;
            return s->faults[i] < HOPELESS_FAULTS;
        }
    }
    return true;
}

/* Batches are recorded in order, and only whole, so a run is complete only if every case has a verdict. */
static bool record_batch(void *data, void *delivered)
{
    sweeping *s = data;
    const eep_sweep *sweep = s->sweep;
    eep_batch *batch = delivered;
    if (batch->failure) {
        return fail(s, batch->failure);
    }
    if ((batch->port_faulted_at > 0 && s->faults && !outlasts_signals(s, batch)) ||
        !accept_versions(s, batch)) {
        return false;
    }
    eep_progress *progress = &s->progress;
    bool hopeful = true;
    for (size_t i = 0; i < batch->count; i++) {
        eep_result *result = &batch->results[i];
        s->mismatched_now += result->verdict == EEP_MISMATCHED;
        progress->mismatched += result->verdict == EEP_MISMATCHED;
        progress->errors += result->verdict == EEP_ERROR;
        hopeful &= count_faults(s, result);
        sweep->on_result(result, sweep->data);
        eep_recorder_add(s->recorder, result);
    }
    progress->batches_done++;
    progress->batches_now++;
    progress->cases += (int64_t)batch->count;
    progress->cases_now += (int64_t)batch->count;

    eep_run_counts *pending = eep_recorder_pending(s->recorder);
    pending->batches_done++;
    pending->covered += sweep->coverage ? (int64_t)batch->count : 0;
    pending->instructions += (int64_t)batch->effort.instructions;
    pending->native_instructions += (int64_t)batch->effort.native_instructions;
    pending->warnings += (int64_t)batch->effort.warnings;
    pending->interpreter_seconds += (double)batch->effort.nanoseconds / 1e9;
    bool resumed = sweep->run->counts.batches_done > 0;
    return (hopeful || resumed) && (!sweep->max_mismatches || s->mismatched_now < sweep->max_mismatches);
}

static bool tick(void *data)
{
    sweeping *s = data;
    const eep_sweep *sweep = s->sweep;
    double now = eep_seconds(CLOCK_MONOTONIC);
    s->progress.seconds = now - s->began;
    bool due =
        now - s->written >= WRITE_SECONDS || eep_recorder_pending(s->recorder)->cases >= MOST_PENDING_CASES;
    s->timed_out = sweep->time_limit > 0 && s->progress.seconds >= sweep->time_limit &&
                   (s->progress.batches_now || s->progress.seconds >= s->patience);
    return (!due || write_pending(s)) && sweep->on_tick(&s->progress, sweep->data) && !s->timed_out;
}

/* Only a port that has had its whole time-out can be said to hang, and no time limit waits for that. So after
 * a sweep that finished nothing, the next waits twice as long for its first batch. */
static double stored_patience(const eep_sweep *sweep)
{
    sqlite3_stmt *row =
        eep_store_query(sweep->store, "SELECT 2 * seconds FROM stalls WHERE run = ?", "i", sweep->run->id);
    double seconds = eep_store_next(sweep->store, row) ? sqlite3_column_double(row, 0) : 0;
    sqlite3_reset(row);
    return seconds;
}

/* A long case can hold its thread up for a while yet, so what is done is made safe first. */
static void stopping(void *data)
{
    sweeping *s = data;
    s->abandon = true;
    write_pending(s);
    if (s->sweep->on_stop) {
        s->sweep->on_stop(s->sweep->data);
    }
}

static void check_in_threads(sweeping *s)
{
    const eep_sweep *sweep = s->sweep;
    s->began = s->written = eep_seconds(CLOCK_MONOTONIC);
    s->cpu_written = eep_seconds(CLOCK_PROCESS_CPUTIME_ID);
    eep_parallel_work work = {.first = (uint64_t)s->progress.batches_done,
                              .end = (uint64_t)s->progress.batches,
                              .threads = sweep->threads,
                              .window = WINDOW + WINDOW_A_THREAD * (size_t)sweep->threads,
                              .data = s,
                              .begin = begin_thread,
                              .work = check_batch,
                              .finish = finish_thread,
                              .deliver = record_batch,
                              .tick = tick,
                              .stopping = stopping,
                              .release = release_batch};
    eep_error why;
    if (!eep_in_parallel(&work, &why)) {
        fail(s, &why);
    } else if (s->coverage) {
        write_pending(s);
    }
}

bool eep_sweep_cases(eep_sweep *sweep, eep_error *err)
{
    const eep_run *run = sweep->run;
    const eep_sides *sides = sweep->plan->sides;
    size_t kind_count = 0;
    while (sides->target->kinds[kind_count].name) {
        kind_count++;
    }
    sweeping s = {.sweep = sweep,
                  .faults = eep_sides_has_outside_port(sides) ? eep_alloc(kind_count, sizeof(int)) : NULL,
                  .patience = stored_patience(sweep),
                  .recorder = eep_recorder_create(sweep->store, run),
                  .progress = {.batches = run->is.batches,
                               .batches_done = run->counts.batches_done,
                               .cases = run->counts.cases,
                               .mismatched = run->counts.mismatched,
                               .errors = run->counts.errors},
                  .port_version = eep_strdup(run->is.port_version),
                  .coverage = sides->opened.program && !sides->digests ? eep_coverage_create(sides) : NULL,
                  .coverage_lock = PTHREAD_MUTEX_INITIALIZER,
                  .err = err};
    if (!eep_run_complete(run)) {
        check_in_threads(&s);
    }
    eep_coverage_destroy(s.coverage);
    for (size_t i = kind_count; s.faults && !run->counts.batches_done && i-- > 0;) {
        sweep->hopeless_kind = s.faults[i] >= EEP_MIN(HOPELESS_FAULTS, EEP_MAX(s.progress.cases, 2))
                                   ? &sides->target->kinds[i]
                                   : sweep->hopeless_kind;
    }
    free(s.faults);
    eep_recorder_destroy(s.recorder);
    free(s.port_version);
    return !s.failed;
}
