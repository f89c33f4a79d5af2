/* Trials run in child processes. An edited original leaves nonsense in memory, which a target's own code
 * reads and may crash on. */
#include "bisect/trials.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "emu/system.h"
#include "run/timeline.h"

enum {
    /* After an edit that explains everything, as many again are tried as came before it, to list its equals;
     * and at least so many, or so many instructions' worth. */
    FEWEST_AFTER = 600,
    INSTRUCTIONS_AFTER = 200000000,
    SPARE_INSTRUCTIONS = 50000,
};

typedef struct {
    atomic_size_t next, end;
    eep_trial trials[];
} board;

typedef struct {
    eep_lab *lab;
    const eep_edit_set *base;
    const eep_edits *edits;
    eep_nearness before; /* under `base` alone */
    board *board;        /* shared with the children */
} batch;

bool eep_is_whole(eep_nearness nearness)
{
    return nearness.draws == SIZE_MAX && nearness.differing == 0;
}

bool eep_is_nearer(eep_nearness a, eep_nearness b)
{
    return a.differing != SIZE_MAX && (a.draws != b.draws ? a.draws > b.draws : a.differing < b.differing);
}

static size_t count_differing(const eep_sides *sides, const eep_witness *w, const eep_snapshot *edited)
{
    eep_differences found = {0};
    eep_compare(w->resolved.kind->fields, &sides->filter, !eep_sides_has_outside_port(sides), edited, w->port,
                &found);
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        count += EEP_MAX(found.items[i].differing, 1);
    }
    eep_differences_free(&found);
    return count;
}

eep_nearness eep_lab_run(const eep_lab *lab, const eep_witness *witness, const eep_edit_set *set, size_t firm)
{
    eep_error unused;
    eep_machine *m = witness->trace ? eep_observer_machine(lab->observer)
                                    : eep_worker_machine(lab->worker, witness->resolved.kind, &unused);
    eep_snapshot *out = lab->worker->original;
    eep_nearness nearness = {SIZE_MAX, SIZE_MAX};
    eep_edited *edited = eep_edits_make(m, set, eep_observer_rng(lab->observer));
    eep_machine_limit_budget(m, 3 * witness->cost + SPARE_INSTRUCTIONS);
    if (witness->trace) {
        eep_observer_expect(lab->observer, witness->trace, firm);
        eep_recording run = eep_observer_run(lab->observer, &witness->resolved, out);
        eep_observer_expect(lab->observer, NULL, 0);
        size_t agreed = eep_draws_agreeing(run.trace, witness->trace, 0);
        nearness.draws = agreed == EEP_MAX(run.trace->count, witness->trace->count) ? SIZE_MAX : agreed;
        eep_recording_free(&run);
    } else {
        eep_worker_run_original(lab->worker, &witness->resolved, out);
    }
    eep_machine_limit_budget(m, 0);
    eep_edits_undo(edited);
    if (out->outcome == EEP_OK) {
        nearness.differing = count_differing(lab->worker->sides, witness, out);
    }
    return nearness;
}

/* A witness that has refuted one edit is likely to refute the next, so it moves to the front. */
static bool is_refuted(const eep_lab *lab, const eep_edit_set *set)
{
    for (eep_witness *w = lab->witnesses + 1; w < lab->witnesses + lab->count; w++) {
        if (!w->fails && !eep_is_whole(eep_lab_run(lab, w, set, SIZE_MAX))) {
            eep_witness first = lab->witnesses[1];
            lab->witnesses[1] = *w;
            *w = first;
            return true;
        }
    }
    return false;
}

static void hear_witnesses(const eep_lab *lab, const eep_edit_set *set, eep_trial *trial)
{
    trial->is_refuted = is_refuted(lab, set);
    if (trial->is_refuted || !eep_is_whole(trial->nearness)) {
        return;
    }
    trial->explained = 1;
    for (const eep_witness *w = lab->witnesses + 1; w < lab->witnesses + lab->count; w++) {
        bool explains = w->fails && eep_is_whole(eep_lab_run(lab, w, set, SIZE_MAX));
        trial->explained += explains;
        trial->unexplained = w->is_alike && !explains ? w->number : trial->unexplained;
    }
}

static _Noreturn void work(const batch *b)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    const eep_witness *first = b->lab->witnesses;
    eep_witness untraced = *first;
    untraced.trace = NULL;
    eep_nearness nearest = b->before;
    for (size_t i; (i = b->board->next++) < b->board->end;) {
        eep_edit_set set = *b->base;
        set.edits[set.count++] = b->edits->items[i];
        /* Watching the draws is slow. It pays only where it cuts most runs short. */
        eep_trial trial = {.nearness = b->before.draws < SIZE_MAX
                                           ? eep_lab_run(b->lab, first, &set, b->before.draws + 1)
                                           : eep_lab_run(b->lab, &untraced, &set, 0)};
        if (b->before.draws == SIZE_MAX && first->trace &&
            (!trial.nearness.differing || eep_is_nearer(trial.nearness, nearest))) {
            trial.nearness = eep_lab_run(b->lab, first, &set, SIZE_MAX);
        }
        trial.is_refuted = true;
        if (eep_is_whole(trial.nearness) || eep_is_nearer(trial.nearness, nearest)) {
            hear_witnesses(b->lab, &set, &trial);
            nearest = trial.is_refuted ? nearest : trial.nearness;
        }
        b->board->trials[i] = trial;
        atomic_thread_fence(memory_order_release);
        b->board->trials[i].is_done = true;
        size_t enough =
            2 * i + EEP_MAX(FEWEST_AFTER, INSTRUCTIONS_AFTER / (first->cost + SPARE_INSTRUCTIONS));
        for (size_t end = b->board->end;
             trial.explained &&
             (!trial.unexplained || (trial.explained >= EEP_TELLING_CASES && !b->edits->items[i].only_if)) &&
             enough < end;) {
            if (atomic_compare_exchange_weak(&b->board->end, &end, enough)) {
                break;
            }
        }
    }
    _exit(0);
}

/* Replaces the children that have crashed, and returns how many are running. */
static unsigned tend(const batch *b, pid_t *children, unsigned count)
{
    unsigned running = 0;
    for (unsigned i = 0; i < count; i++) {
        if (children[i] > 0 && waitpid(children[i], NULL, WNOHANG) != 0) {
            children[i] = 0;
        }
        if (children[i] <= 0 && b->board->next < b->board->end && (children[i] = fork()) == 0) {
            work(b);
        }
        running += children[i] > 0;
    }
    return running;
}

eep_trial *eep_lab_try(eep_lab *lab, const eep_edit_set *base, const eep_edits *edits, double deadline)
{
    size_t size = sizeof(board) + edits->count * sizeof(eep_trial);
    batch b = {lab, base, edits, eep_lab_run(lab, lab->witnesses, base, 0),
               mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    if (b.board == MAP_FAILED) {
        eep_out_of_memory();
    }
    b.board->end = edits->count;
    const eep_bisect_options *options = lab->options;
    pid_t *children = eep_alloc(options->processes, sizeof *children);
    while (eep_seconds(CLOCK_MONOTONIC) < deadline && tend(&b, children, options->processes)) {
        if (options->progress) {
            options->progress(options->data, lab->tried + b.board->next,
                              eep_seconds(CLOCK_MONOTONIC) - lab->start);
        }
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
    for (unsigned i = 0; i < options->processes; i++) {
        if (children[i] > 0) {
            kill(children[i], SIGKILL);
            waitpid(children[i], NULL, 0);
        }
    }
    eep_trial *trials = eep_alloc(edits->count, sizeof *trials);
    memcpy(trials, b.board->trials, b.board->end * sizeof *trials);
    lab->tried += EEP_MIN(b.board->next, b.board->end);
    free(children);
    munmap(b.board, size);
    return trials;
}
