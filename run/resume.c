#include "run/resume.h"

#include <inttypes.h>
#include <string.h>

#include "run/cases.h"

enum {
    MOST_PROBES = 16
};

/* The first case that passed; if none did, the first few that mismatched. */
typedef struct {
    eep_cases cases;
    bool passed;
} probes;

static bool is_pass(eep_verdict verdict)
{
    return verdict == EEP_MATCHED || verdict == EEP_HELD;
}

static bool choose_probe(eep_verdict verdict, const char *text, void *data)
{
    probes *p = data;
    p->passed = is_pass(verdict);
    if (p->passed) {
        eep_cases_clear(&p->cases);
    }
    if (p->passed || (verdict == EEP_MISMATCHED && p->cases.count < MOST_PROBES)) {
        eep_buffer_add(&p->cases.texts, text, strlen(text) + 1);
        p->cases.count++;
    }
    return !p->passed;
}

bool eep_resume_other_version(const eep_run *run, const char *before, const char *now, eep_error *err)
{
    return eep_fail(err, EEP_BAD_INPUT,
                    "the port's version has changed from \"%.200s\" to \"%.200s\", and run %" PRId64
                    " does not mix the two; start a new run",
                    before, now, run->id);
}

static bool no_longer_passes(const eep_run *run, const eep_result *result, eep_error *err)
{
    const char *why = result->differences.count ? result->differences.items[0].text : result->message;
    return eep_fail(err, EEP_BAD_INPUT,
                    "cannot resume run %" PRId64 ": the port has changed, or cannot run. It passed \"%s\" "
                    "before, and now: %.300s. Leave out --resume to start a new run",
                    run->id, result->text, why ? why : eep_verdict_name(result->verdict));
}

/* Sets *answered if the port gave a version or a proper reply. */
static bool probe(eep_worker *worker, const eep_run *run, const char *text, bool passed, bool *answered,
                  eep_error *err)
{
    eep_job job;
    if (!eep_worker_prepare(worker, text, &job, err)) {
        return false;
    }
    eep_snapshot *original = eep_snapshot_create();
    eep_snapshot *port = eep_snapshot_create();
    eep_result result = {0};
    eep_judge(worker, &job, original, port, &result);
    const char *version = eep_worker_port_version(worker);
    *answered = *version || (port->outcome == EEP_OK && port->count);
    bool ok = (!*answered || strcmp(version, run->is.port_version) == 0 ||
               eep_resume_other_version(run, run->is.port_version, version, err)) &&
              (!passed || is_pass(result.verdict) || no_longer_passes(run, &result, err));
    eep_result_free(&result);
    eep_snapshot_destroy(original);
    eep_snapshot_destroy(port);
    return ok;
}

bool eep_resume_probe(const eep_rig *rig, eep_store *store, const eep_run *run, eep_error *err)
{
    probes p = {0};
    eep_worker *worker = eep_worker_create(rig);
    bool ok = eep_run_visit(store, run->id, choose_probe, &p, err);
    bool answered = false;
    for (const char *text = NULL; ok && !answered && (text = eep_cases_next(&p.cases, text));) {
        ok = probe(worker, run, text, p.passed, &answered, err);
    }
    eep_worker_destroy(worker);
    eep_cases_free(&p.cases);
    return ok;
}
