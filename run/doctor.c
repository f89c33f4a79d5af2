#include "run/doctor.h"

#include <inttypes.h>

#include "run/stubs.h"
#include "run/worker.h"

/* Names every symbol and stub that a kind lacks, where setting up its machine would stop at the first. */
static bool check_symbols(const eep_rig *rig, const eep_kind *kind, eep_findings *findings)
{
    const eep_program *program = rig->opened.program;
    size_t problems_before = findings->problems;
    eep_error err;
    for (const char *const *name = kind->symbols; name && *name; name++) {
        if (!eep_program_require(program, *name, &err)) {
            eep_findings_add(findings, EEP_FINDING_PROBLEM, "%s cases: %s", kind->name, err.message);
        }
    }
    for (const eep_stub *stub = kind->stubs; stub && stub->function; stub++) {
        if (!eep_stub_dropped(rig->target, kind, &rig->setup, program, stub->function) &&
            !eep_program_require(program, stub->function, &err)) {
            eep_findings_add(findings, EEP_FINDING_PROBLEM,
                             "%s cases: %s; --no-stub %s does without its stub", kind->name, err.message,
                             stub->function);
        }
    }
    return findings->problems == problems_before;
}

static void check_rng(const eep_rig *rig, eep_findings *findings)
{
    const eep_rng *rng = &rig->target->rng;
    const char *const names[] = {rng->state, rng->counter, rng->function};
    for (size_t i = 0; i < EEP_COUNT(names); i++) {
        eep_error err;
        if (names[i] && !eep_program_require(rig->opened.program, names[i], &err)) {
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
                         "%s: %s (%" PRIu64 " instructions; %" PRIu64 " misaligned or overflowing, let pass)",
                         result->text, eep_verdict_name(result->verdict), result->cost, warnings);
    } else {
        eep_findings_add(findings, EEP_FINDING_FINE, "%s: %s (%" PRIu64 " instructions)", result->text,
                         eep_verdict_name(result->verdict), result->cost);
    }
}

static void run_example(eep_worker *worker, const eep_kind *kind, eep_findings *findings)
{
    bool has_original = eep_rig_has_original(eep_worker_rig(worker), kind);
    eep_error err;
    eep_job job;
    const eep_machine *m = has_original ? eep_worker_machine(worker, kind, &err) : NULL;
    if ((has_original && !m) || !eep_worker_prepare(worker, kind->example, &job, &err)) {
        eep_findings_add(findings, EEP_FINDING_PROBLEM, "%s: %s", kind->example, err.message);
        return;
    }
    eep_snapshot *original = eep_snapshot_create();
    eep_snapshot *port = eep_snapshot_create();
    eep_result result;
    if (kind->port || eep_rig_has_supplied_port(eep_worker_rig(worker))) {
        eep_judge(worker, &job, original, port, &result);
        report_example(&result, m ? eep_machine_warnings(m) : 0, findings);
        eep_result_free(&result);
    } else if (has_original) {
        eep_worker_run_original(worker, &job, original);
        bool ran = eep_snapshot_outcome(original) == EEP_OK;
        eep_findings_add(findings, ran ? EEP_FINDING_FINE : EEP_FINDING_PROBLEM, "%s: %s", job.text,
                         ran ? "the original ran; there is no built-in port"
                             : eep_snapshot_message(original));
    }
    eep_snapshot_destroy(original);
    eep_snapshot_destroy(port);
}

static void check_kinds(const eep_rig *rig, eep_findings *findings)
{
    eep_worker *worker = eep_worker_create(rig);
    for (const eep_kind *kind = rig->target->kinds; kind->name; kind++) {
        if (eep_rig_has_original(rig, kind) && !check_symbols(rig, kind, findings)) {
            continue;
        }
        if (kind->example) {
            run_example(worker, kind, findings);
        } else {
            eep_findings_add(findings, EEP_FINDING_NOTE, "%s cases: the target gives no example to run",
                             kind->name);
        }
    }
    if (rig->target->confirm) {
        rig->target->confirm(rig->opened.game, worker, findings);
    }
    eep_worker_destroy(worker);
}

void eep_doctor(eep_rig *rig, eep_findings *findings)
{
    if (rig->target->examine) {
        rig->target->examine(&rig->setup, findings);
    }
    eep_error err;
    /* Why a disc does not open is among what `examine` has listed. */
    if (!eep_rig_open(rig, &err) && (rig->has_disc || findings->problems == 0)) {
        eep_findings_add(findings, EEP_FINDING_PROBLEM, "%s", err.message);
    }
    if (!rig->has_disc) {
        return;
    }
    if (rig->opened.program) {
        size_t count = 0;
        eep_program_symbols(rig->opened.program, &count);
        eep_findings_add(findings, EEP_FINDING_FINE, "symbols: %zu", count);
        check_rng(rig, findings);
    }
    check_kinds(rig, findings);
}
