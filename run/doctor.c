#include "run/doctor.h"

#include <inttypes.h>

#include "run/stubs.h"
#include "run/worker.h"

/* Names every symbol and stub that a kind lacks, where setting up its machine would stop at the first. */
static bool check_symbols(const eep_sides *sides, const eep_kind *kind, eep_findings *findings)
{
    const eep_program *program = sides->opened.program;
    size_t problems_before = findings->problems;
    eep_error err;
    for (const char *const *name = kind->symbols; name && *name; name++) {
        if (!eep_program_require(program, *name, &err)) {
            eep_findings_add(findings, EEP_FINDING_PROBLEM, "%s cases: %s", kind->name, err.message);
        }
    }
    for (const eep_stub *stub = kind->stubs; stub && stub->function; stub++) {
        if (!eep_stub_dropped(sides->target, kind, &sides->setup, program, stub->function) &&
            !eep_program_require(program, stub->function, &err)) {
            eep_findings_add(findings, EEP_FINDING_PROBLEM,
                             "%s cases: %s; --no-stub %s does without its stub", kind->name, err.message,
                             stub->function);
        }
    }
    return findings->problems == problems_before;
}

static void check_rng(const eep_sides *sides, eep_findings *findings)
{
    const eep_rng *rng = &sides->target->rng;
    const char *const names[] = {rng->state, rng->counter, rng->function};
    for (size_t i = 0; i < EEP_COUNT(names); i++) {
        eep_error err;
        if (names[i] && !eep_program_require(sides->opened.program, names[i], &err)) {
            eep_findings_add(findings, EEP_FINDING_PROBLEM, "tracing the RNG for bisect: %s", err.message);
        }
    }
}

/* A mismatch is given by the name of its field alone, as the values are the game's data. */
static void report_example(const eep_result *result, uint64_t warnings, eep_findings *findings)
{
    if (result->verdict == EEP_ERROR) {
        eep_findings_add(findings, EEP_FINDING_PROBLEM,
                         "%s: the original failed; --stub FUNCTION skips a function that it need not run\n%s",
                         result->text, result->message);
    } else if (result->verdict == EEP_MISMATCHED) {
        eep_findings_add(findings, EEP_FINDING_PROBLEM,
                         "%s: mismatched, first in %s; eeparity bisect says more", result->text,
                         result->cause);
    } else if (result->verdict == EEP_SKIPPED) {
        eep_findings_add(findings, EEP_FINDING_NOTE, "%s: skipped, as %s", result->text, result->cause);
    } else if (warnings > 0) {
        eep_findings_add(findings, EEP_FINDING_FINE,
                         "%s: %s (%" PRIu64 " instructions; %" PRIu64 " misaligned or overflowing, allowed)",
                         result->text, eep_verdict_name(result->verdict), result->cost, warnings);
    } else {
        eep_findings_add(findings, EEP_FINDING_FINE, "%s: %s (%" PRIu64 " instructions)", result->text,
                         eep_verdict_name(result->verdict), result->cost);
    }
}

static void run_example(eep_worker *worker, const eep_kind *kind, eep_findings *findings)
{
    bool has_original = eep_sides_has_original(worker->sides, kind);
    eep_error err;
    eep_resolved_case resolved;
    const eep_machine *m = has_original ? eep_worker_machine(worker, kind, &err) : NULL;
    if ((has_original && !m) || !eep_worker_prepare(worker, kind->example, &resolved, &err)) {
        eep_findings_add(findings, EEP_FINDING_PROBLEM, "%s: %s", kind->example, err.message);
        return;
    }
    eep_snapshot *original = eep_snapshot_create();
    eep_snapshot *port = eep_snapshot_create();
    eep_result result;
    if (kind->port || eep_sides_has_supplied_port(worker->sides)) {
        eep_check_case(worker, &resolved, original, port, &result);
        report_example(&result, m ? eep_machine_warnings(m) : 0, findings);
        eep_result_free(&result);
    } else if (has_original) {
        eep_worker_run_original(worker, &resolved, original);
        bool ran = eep_snapshot_outcome(original) == EEP_OK;
        eep_findings_add(findings, ran ? EEP_FINDING_FINE : EEP_FINDING_PROBLEM, "%s: %s", resolved.text,
                         ran ? "the original ran; there is no built-in port"
                             : eep_snapshot_message(original));
    }
    eep_snapshot_destroy(original);
    eep_snapshot_destroy(port);
}

static void check_kinds(const eep_sides *sides, eep_findings *findings)
{
    eep_worker *worker = eep_worker_create(sides);
    for (const eep_kind *kind = sides->target->kinds; kind->name; kind++) {
        if (eep_sides_has_original(sides, kind) && !check_symbols(sides, kind, findings)) {
            continue;
        }
        if (kind->example) {
            run_example(worker, kind, findings);
        } else {
            eep_findings_add(findings, EEP_FINDING_NOTE, "%s cases: the target gives no example to run",
                             kind->name);
        }
    }
    if (sides->target->confirm) {
        sides->target->confirm(sides->opened.game, worker, findings);
    }
    eep_worker_destroy(worker);
}

void eep_doctor(eep_sides *sides, eep_findings *findings)
{
    if (sides->target->examine) {
        sides->target->examine(&sides->setup, findings);
    }
    eep_error err;
    /* Why a disc does not open is among what `examine` has listed. */
    if (!eep_sides_open(sides, &err) && (sides->has_disc || findings->problems == 0)) {
        eep_findings_add(findings, EEP_FINDING_PROBLEM, "%s", err.message);
    }
    if (!sides->has_disc) {
        return;
    }
    if (sides->opened.program) {
        size_t count = 0;
        eep_program_symbols(sides->opened.program, &count);
        eep_findings_add(findings, EEP_FINDING_FINE, "symbols: %zu", count);
        check_rng(sides, findings);
    }
    check_kinds(sides, findings);
}
