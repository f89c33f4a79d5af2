/* A report for the terminal. The verdict comes last, where the eye lands. */
#include "reports/report.h"

#include <inttypes.h>
#include <string.h>

#include "reports/coverage.h"

enum {
    FAILURES_LISTED = 5
};

static void add_printable(eep_report *report, const char *text)
{
    eep_buffer_printable(&report->out, text, strlen(text));
}

static bool add_case(eep_verdict verdict, const char *text, void *data)
{
    eep_report *report = data;
    eep_buffer_printf(&report->out, "%-11s", eep_verdict_name(verdict));
    add_printable(report, text);
    eep_buffer_puts(&report->out, "\n");
    eep_report_drain(report);
    return true;
}

static void add_titled(eep_report *report, const char *label, const eep_kept_failure *failure)
{
    eep_buffer line = {0};
    eep_buffer_printf(&line, "%s%s%s", failure->text, *failure->title ? "  # " : "", failure->title);
    eep_labelled_text(&report->out, label, line.data);
    eep_buffer_free(&line);
}

static void add_failure_in_full(eep_report *report, const eep_kept_failure *failure)
{
    eep_buffer details = {0};
    eep_failure_details(report->store, failure->id, &details);
    const char *text = eep_buffer_text(&details);
    size_t shown = strlen(failure->group->summary);
    if (strcmp(failure->text, failure->group->simplest) == 0 &&
        strncmp(text, failure->group->summary, shown) == 0) {
        eep_labelled_text(&report->out, "    also:      ", text + shown + (text[shown] == '\n'));
    } else {
        add_titled(report, "    first:     ", failure);
        eep_labelled_text(&report->out, "               ", text);
    }
    eep_buffer_free(&details);
}

static void add_failure_name(eep_report *report, const eep_kept_failure *failure)
{
    add_titled(report, "      ", failure);
}

static void add_group(const eep_group *group, void *data)
{
    eep_report *report = data;
    eep_group_text(group, &report->out);
    if (eep_report_visit_failures(report, group, 1, add_failure_in_full) && group->cases > 1) {
        eep_buffer_puts(&report->out, "    cases:\n");
        int64_t listed = eep_report_visit_failures(report, group, report->every_case ? -1 : FAILURES_LISTED,
                                                   add_failure_name);
        if (listed < group->cases) {
            eep_buffer_printf(&report->out, "      and %" PRId64 " more\n", group->cases - listed);
        }
    }
    eep_buffer_puts(&report->out, "\n");
    eep_report_drain(report);
}

static void add_change(const eep_changed_case *c, void *data)
{
    eep_report *report = data;
    eep_buffer_puts(&report->out, "    ");
    add_printable(report, c->text);
    eep_buffer_printf(&report->out, "  # %s, now %s\n", c->before, c->after);
    eep_report_drain(report);
}

void eep_text_since(eep_report *report)
{
    eep_labelled_text(&report->out, "", report->since->summary.data);
    int64_t limit = eep_report_list_limit(report);
    for (int change = 0; change < EEP_CHANGES; change++) {
        int64_t count = report->since->counts[change];
        if (count) {
            eep_buffer_printf(&report->out, "  %s:\n", report->since->labels[change].name);
            report->since->visit(report->store, change, limit, add_change, report);
        }
        if (limit >= 0 && count > limit) {
            eep_buffer_printf(&report->out, "    and %" PRId64 " more, which --list shows\n", count - limit);
        }
    }
    eep_buffer_puts(&report->out, "\n");
}

static void add_share(eep_buffer *out, int64_t part, int64_t whole)
{
    if (whole) {
        eep_buffer_printf(out, "  %5.1f%% %5" PRId64 "/%-5" PRId64, eep_coverage_percent(part, whole), part,
                          whole);
    } else {
        eep_buffer_printf(out, "  %6s %11s", "-", "");
    }
}

static void add_gap(const eep_coverage_gap *gap, void *data)
{
    eep_report *report = data;
    eep_buffer_printf(&report->out, "%s      %08" PRIx32 "  %-13s ", gap->follows ? "" : "\n", gap->address,
                      gap->lack);
    add_printable(report, gap->text);
    eep_buffer_puts(&report->out, "\n");
}

static void add_function(const eep_covered_function *function, void *data)
{
    eep_report *report = data;
    add_share(&report->out, function->counts.instructions_run, function->counts.instructions);
    add_share(&report->out, function->counts.directions_taken, function->counts.directions);
    eep_labelled_text(&report->out, "  ", function->name);
    if (report->disassembly && eep_coverage_has_gaps(&function->counts)) {
        eep_coverage_visit_gaps(function, add_gap, report);
        eep_buffer_puts(&report->out, "\n");
    }
    eep_report_drain(report);
}

static void add_coverage(eep_report *report)
{
    eep_coverage_counts total;
    if (!eep_coverage_total(report->store, report->run->id, &total)) {
        eep_buffer_puts(&report->out,
                        report->disassembly
                            ? "coverage: this run has none; `eeparity check --coverage` records it\n"
                            : "");
        return;
    }
    eep_buffer_printf(&report->out, "Coverage of the original%s:\n  %-18s  %-18s  function\n",
                      report->disassembly ? "" : " (--coverage adds the disassembly of what never ran)",
                      "instructions", "branch directions");
    eep_coverage_visit(report->store, report->run->id, add_function, report);
    eep_buffer_puts(&report->out, "\n");
    eep_coverage_total_text(report->store, report->run, &report->out);
}

void eep_report_text(eep_report *report)
{
    if (report->every_case) {
        eep_report_visit_cases(report, add_case);
        eep_buffer_puts(&report->out, "\n");
    }
    for (const eep_group_section *section = eep_group_sections; section->title; section++) {
        if (eep_run_count_of(report->run, section->verdict)) {
            eep_buffer_printf(&report->out, "%s:\n", section->title);
            eep_groups_visit(report->store, report->run, section->verdict, -1, add_group, report);
        }
    }
    if (report->since) {
        eep_text_since(report);
    }
    add_coverage(report);
    eep_run_verdict_text(report->run, &report->out);
}
