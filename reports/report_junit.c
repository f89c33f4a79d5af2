/* A report as JUnit XML. The first suite has the run's cases and its exact counts. A second appears only for
 * what fails a run without being a case: a missed rate, or a run that would look green while it proves
 * nothing. */
#include "reports/report.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    MOST_LISTED = 100000,   /* CI servers choke on millions of tests */
    MOST_BYTES = 30000000,  /* GitLab reads only smaller files */
    MOST_SUMMARY = 1 << 20, /* these are before escaping, which makes a byte six at most */
    MOST_PROPERTY = 1 << 16,
    MOST_RATE_TEXTS = 1 << 20,
};

/* What one test stands for. */
typedef enum {
    A_CASE,
    A_GROUP,
    A_VERDICT,
} detail;

static const char *element_of(eep_verdict verdict)
{
    return verdict == EEP_MISMATCHED ? "failure"
           : verdict == EEP_ERROR    ? "error"
           : verdict == EEP_SKIPPED  ? "skipped"
                                     : NULL;
}

/* Keeps the end, where the verdict is. */
static const char *last_bytes(const char *text, size_t most)
{
    size_t length = strlen(text);
    return length > most ? text + eep_cut_length(text, length - most) : text;
}

void eep_junit_test(eep_report *report, const char *class, const char *name, const char *element,
                    const char *message, const char *body)
{
    eep_report_markup(report, "    <testcase classname=\"%s\" name=\"%s\"", class, name);
    if (element) {
        eep_report_markup(report, "><%s message=\"%s\">%s</%s></testcase>\n", element, message, body,
                          element);
    } else {
        eep_report_markup(report, "/>\n");
    }
}

static void add_test(eep_report *report, const char *kind, const char *name, eep_verdict verdict,
                     const char *message, const char *body)
{
    char *class = eep_format("%s.%s", report->run->is.target, kind);
    eep_junit_test(report, class, name, element_of(verdict), message, body);
    free(class);
}

static void describe_failure(eep_report *report, eep_verdict verdict, const char *text, eep_buffer *out)
{
    int64_t failure = eep_store_do(report->store, "SELECT id FROM kept WHERE case_text = ?", "s", text);
    if (failure) {
        eep_failure_details(report->store, failure, out);
    } else {
        eep_buffer_printf(out, "%s; details are kept for the first cases of each group",
                          eep_verdict_name(verdict));
    }
    sqlite3_stmt *title =
        eep_store_query(report->store, "SELECT title FROM titles WHERE run = ? AND case_text = ?", "is",
                        report->run->id, text);
    while (eep_store_next(report->store, title)) {
        eep_buffer_printf(out, "\nknown as: %s", eep_column_text(title, 0));
    }
    if (verdict == EEP_MISMATCHED && eep_run_can_bisect(report->run)) {
        eep_buffer_puts(out, "\n");
        eep_bisect_command(report->run->is.sides, text, "", out);
    }
}

static bool add_case(eep_verdict verdict, const char *text, void *data)
{
    eep_buffer body = {0};
    if (verdict == EEP_MISMATCHED || verdict == EEP_ERROR) {
        describe_failure(data, verdict, text, &body);
    }
    const char *details = eep_buffer_text(&body);
    char *kind = eep_format("%.*s", (int)strcspn(text, " "), text);
    char *message = eep_format("%.*s", (int)strcspn(details, "\n"), details);
    add_test(data, kind, text, verdict, *message ? message : "not checked", details);
    free(kind);
    free(message);
    eep_buffer_free(&body);
    return true;
}

static void add_every_case(eep_report *report)
{
    eep_store_do(
        report->store,
        "CREATE TEMP TABLE IF NOT EXISTS kept (case_text TEXT PRIMARY KEY, id INTEGER) WITHOUT ROWID", "");
    eep_store_do(report->store, "DELETE FROM kept", "");
    eep_store_do(report->store,
                 "INSERT OR IGNORE INTO kept SELECT case_text, f.id FROM groups g JOIN failures f"
                 " ON f.group_id = g.id WHERE g.run = ?",
                 "i", report->run->id);
    eep_report_visit_cases(report, add_case);
}

static void add_group(const eep_group *group, void *report)
{
    eep_buffer body = {0};
    eep_group_text(group, &body);
    char *name = eep_format("%s (%" PRId64 " cases)", group->cause, group->cases);
    add_test(report, group->kind, name, group->verdict, group->summary, body.data);
    free(name);
    eep_buffer_free(&body);
}

static void add_total(eep_report *report, eep_verdict verdict)
{
    int64_t count = eep_run_count_of(report->run, verdict);
    if (count) {
        char *name = eep_format("%s (%" PRId64 " cases)", eep_verdict_name(verdict), count);
        add_test(report, "run", name, verdict, name, "too many to list here; see `eeparity report`");
        free(name);
    }
}

static void add_groups(eep_report *report, detail level)
{
    for (const eep_group_section *section = eep_group_sections; section->title; section++) {
        if (level == A_GROUP) {
            eep_groups_visit(report->store, report->run, section->verdict, -1, add_group, report);
        } else {
            add_total(report, section->verdict);
        }
    }
    add_total(report, EEP_MATCHED);
    add_total(report, EEP_HELD);
}

void eep_junit_properties(eep_report *report, json_t *facts)
{
    const char *key = NULL;
    json_t *value = NULL;
    eep_buffer text = {0};
    eep_report_markup(report, "    <properties>\n");
    json_object_foreach(facts, key, value)
    {
        eep_buffer_clear(&text);
        eep_json_append(&text, json_incref(value));
        eep_report_markup(
            report, "      <property name=\"%s\" value=\"%s\"/>\n", key,
            last_bytes(json_is_string(value) ? json_string_value(value) : text.data, MOST_PROPERTY));
    }
    eep_report_markup(report, "    </properties>\n");
    eep_buffer_free(&text);
    json_decref(facts);
}

static void add_summary(eep_report *report)
{
    eep_buffer text = {0};
    eep_error unused; /* it sticks in the store */
    eep_report_groups_text(report->store, report->run, &text, &unused);
    if (report->since) {
        eep_buffer_printf(&text, "%s\n", report->since->summary.data);
    }
    eep_run_verdict_text(report->run, &text);
    eep_report_markup(report, "    <system-out>%s</system-out>\n", last_bytes(text.data, MOST_SUMMARY));
    eep_buffer_free(&text);
}

void eep_junit_end_tag(eep_report *report, eep_junit_counts n, double seconds)
{
    eep_report_markup(report, " tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\"", n.tests,
                      n.failures, n.errors, n.skipped);
    eep_buffer_printf(&report->out, " time=\"%.3f\">\n", seconds);
}

static eep_junit_counts count_beyond_cases(const eep_run *run)
{
    bool looks_green = !run->counts.mismatched && !run->counts.errors && !run->rates_missed;
    int64_t errors = looks_green && (eep_run_status(run) || !eep_run_complete(run));
    return (eep_junit_counts){(int64_t)run->rates_missed + errors, (int64_t)run->rates_missed, errors, 0};
}

static void add_verdict_suite(eep_report *report, eep_junit_counts counts)
{
    const eep_run *run = report->run;
    eep_buffer facts = {0}, headline = {0};
    eep_report_verdict(run, &facts, &headline);
    eep_report_markup(report, "  <testsuite name=\"the run as a whole\"");
    eep_junit_end_tag(report, counts, 0);
    for (const eep_run_rate *rate = run->rates; rate && rate < run->rates + run->rate_count; rate++) {
        if (rate->missed) {
            char *message = eep_format("rate missed: observed %.2f%%, expected %.2f%%", 100 * rate->observed,
                                       100 * rate->expected);
            add_test(report, rate->kind, rate->name, EEP_MISMATCHED, message,
                     last_bytes(facts.data, MOST_RATE_TEXTS / run->rates_missed));
            free(message);
        }
    }
    if (counts.errors) {
        add_test(report, "run", "the run is finished and checked something", EEP_ERROR,
                 last_bytes(headline.data, MOST_PROPERTY), last_bytes(facts.data, MOST_PROPERTY));
    }
    eep_report_markup(report, "  </testsuite>\n");
    eep_buffer_free(&facts);
    eep_buffer_free(&headline);
}

static void add_document(eep_report *report, detail level)
{
    const eep_run *run = report->run;
    eep_junit_counts cases = {run->counts.cases, run->counts.mismatched, run->counts.errors,
                              run->counts.skipped};
    eep_junit_counts more = count_beyond_cases(run);
    eep_report_markup(report, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"eeparity\"");
    eep_junit_end_tag(report,
                      (eep_junit_counts){cases.tests + more.tests, cases.failures + more.failures,
                                         cases.errors + more.errors, cases.skipped},
                      run->counts.seconds);
    eep_report_markup(report, "  <testsuite name=\"disc: %s; floats: %s\" timestamp=\"%s\"", run->is.disc,
                      run->is.fpu, run->started);
    eep_junit_end_tag(report, cases, run->counts.seconds);
    eep_junit_properties(report, eep_report_run_json(report->store, run));
    if (level == A_CASE) {
        add_every_case(report);
    } else {
        add_groups(report, level);
    }
    add_summary(report);
    eep_report_markup(report, "  </testsuite>\n");
    if (more.tests) {
        add_verdict_suite(report, more);
    }
    eep_report_markup(report, "</testsuites>\n");
}

static ssize_t count_bytes(void *total, const char *bytes, size_t size)
{
    (void)bytes;
    *(size_t *)total += size;
    return (ssize_t)size;
}

static bool fits(const eep_report *report, detail level)
{
    size_t size = 0;
    eep_report trial = *report;
    trial.out = (eep_buffer){0};
    trial.file = fopencookie(&size, "w", (cookie_io_functions_t){.write = count_bytes});
    if (!trial.file) {
        return false;
    }
    add_document(&trial, level);
    fclose(trial.file);
    size += trial.out.size;
    eep_buffer_free(&trial.out);
    return size < MOST_BYTES;
}

void eep_report_junit(eep_report *report)
{
    bool each = report->every_case || (report->run->counts.cases <= MOST_LISTED && fits(report, A_CASE));
    add_document(report, each ? A_CASE : fits(report, A_GROUP) ? A_GROUP : A_VERDICT);
}
