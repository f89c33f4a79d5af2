/* A report as one page, which has no script and loads nothing. */
#include "reports/report.h"

#include <inttypes.h>
#include <nettle/base64.h>

#include "base/memory.h"
#include "reports/coverage.h"

static const char style[] =
    ":root{color-scheme:light dark;--paper:#fff;--ink:#1f2328;--soft:#59636e;--line:#d1d9e0;--well:#f6f8fa;"
    "--good:#1a7f37;--bad:#cf222e;--doubt:#9a6700}\n"
    "@media(prefers-color-scheme:dark){:root{--paper:#0d1117;--ink:#e6edf3;--soft:#9198a1;--line:#3d444d;"
    "--well:#151b23;--good:#3fb950;--bad:#f85149;--doubt:#d29922}}\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--paper);max-width:78rem;"
    "margin:0 auto;padding:1.5rem;overflow-wrap:anywhere}\n"
    "h1{font-size:1.5rem;margin:0}h2{font-size:1.2rem;margin:2.2rem 0 .6rem}h3{font-size:1.05rem;margin:0}\n"
    "small,dt,th{color:var(--soft);font-weight:400}small{font-size:.9rem}\n"
    "pre,code{font:13px/1.5 ui-monospace,monospace;white-space:pre-wrap}\n"
    "pre{background:var(--well);padding:.7rem 1rem;border-radius:6px;margin:.5rem 0}\n"
    ".verdict{font-size:1.15rem;font-weight:600;border-left:6px solid;background:var(--well);padding:.8rem "
    "1rem}\n"
    ".good,.matched,.held{color:var(--good)}.bad,.mismatched{color:var(--bad)}"
    ".doubt,.error,.skipped{color:var(--doubt)}\n"
    ".counts{display:flex;flex-wrap:wrap;gap:.7rem;margin:1rem 0}.counts b{display:block;font-size:1.6rem}\n"
    ".counts div,article{border:1px solid var(--line);border-radius:6px;padding:.6rem 1rem}\n"
    ".counts div{flex:1 1 6rem}article{margin:.8rem 0;padding:1rem}\n"
    "dl{display:grid;grid-template-columns:6.5rem 1fr;gap:.2rem .6rem;margin:.6rem 0}dd{margin:0}\n"
    ".command{user-select:all;background:var(--well);padding:.15rem .4rem;border-radius:4px}\n"
    "figure{margin:.6rem 0}img{max-width:100%;border:1px solid var(--line);box-sizing:border-box}\n"
    "summary{cursor:pointer}article>details{margin-top:.4rem}details details{margin-left:1.2rem}\n"
    "table{border-collapse:collapse;width:100%}td+td{white-space:nowrap;width:1%;font-size:.9rem}\n"
    "td,th{text-align:left;vertical-align:top;padding:.2rem .6rem;border-bottom:1px solid var(--line)}\n"
    ".bar{display:inline-block;width:5rem;height:.55rem;background:var(--line);margin-right:.5rem}\n"
    ".bar i{display:block;height:100%;background:currentColor}\n"
    "@media(max-width:40rem){body{padding:.7rem}dl{display:block}.bar{display:none}td+td{white-space:normal;"
    "overflow-wrap:normal}}\n";

void eep_html_head(eep_report *report, int64_t run, const char *headline)
{
    eep_report_markup(report,
                      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                      "<meta http-equiv=\"Content-Security-Policy\""
                      " content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
                      "<title>eeparity run %d: %s</title>\n<style>\n",
                      run, headline);
    eep_buffer_puts(&report->out, style);
    eep_report_markup(report, "</style>\n</head>\n<body>\n");
}

static void add_counts(eep_report *report)
{
    static const eep_verdict tiles[] = {EEP_MATCHED, EEP_HELD, EEP_MISMATCHED, EEP_ERROR, EEP_SKIPPED};
    eep_report_markup(report, "<div class=\"counts\">\n<div><b>%d</b> cases</div>\n",
                      report->run->counts.cases);
    for (size_t i = 0; i < EEP_COUNT(tiles); i++) {
        int64_t count = eep_run_count_of(report->run, tiles[i]);
        if (count || tiles[i] != EEP_HELD) {
            const char *name = eep_verdict_name(tiles[i]);
            eep_report_markup(report, "<div><b class=\"%s\">%d</b> %s%s</div>\n", count ? name : "", count,
                              name, tiles[i] == EEP_ERROR && count != 1 ? "s" : "");
        }
    }
    eep_coverage_counts total;
    if (eep_coverage_total(report->store, report->run->id, &total)) {
        eep_report_markup(report, "<div><b>%p</b> <a href=\"#coverage\">coverage</a></div>\n",
                          eep_coverage_percent(total.instructions_run, total.instructions));
    }
    eep_report_markup(report, "</div>\n");
}

static void add_top(eep_report *report)
{
    const eep_run *run = report->run;
    eep_buffer facts = {0}, headline = {0};
    eep_report_verdict(run, &facts, &headline);
    eep_html_head(report, run->id, headline.data);
    int status = eep_run_status(run);
    const char *mood = status == 1 ? "bad" : status || !eep_run_complete(run) ? "doubt" : "good";
    eep_report_markup(report,
                      "<h1>eeparity run %d <small>target %s, started %s, version %s</small></h1>\n"
                      "<p class=\"verdict %s\">%s</p>\n",
                      run->id, run->is.target, run->started, run->is.version, mood, headline.data);
    add_counts(report);
    eep_report_markup(report, "<pre>%s</pre>\n", facts.data);
    eep_buffer_free(&facts);
    eep_buffer_free(&headline);
}

static void add_base64(eep_report *report, const uint8_t *bytes, size_t size)
{
    char *text = eep_alloc(BASE64_ENCODE_RAW_LENGTH(size) + 1, 1);
    base64_encode_raw(text, size, bytes);
    eep_buffer_puts(&report->out, text);
    free(text);
}

/* The first picture shows; the others wait behind a fold. */
static void add_pictures(eep_report *report, int64_t group)
{
    int count = 0;
    sqlite3_stmt *row = eep_store_query(report->store,
                                        "SELECT case_text, picture FROM failures JOIN samples ON failure = id"
                                        " WHERE group_id = ? AND length(picture) > 0 ORDER BY id",
                                        "i", group);
    for (; eep_store_next(report->store, row); count++) {
        eep_buffer_puts(&report->out, count == 1 ? "<details><summary>More pictures</summary>\n" : "");
        eep_report_markup(report, "<figure><img alt=\"Picture of %s\" src=\"data:image/png;base64,",
                          eep_column_text(row, 0));
        const uint8_t *png = sqlite3_column_blob(row, 1);
        add_base64(report, png, (size_t)sqlite3_column_bytes(row, 1));
        eep_report_markup(report, "\"></figure>\n");
    }
    eep_buffer_puts(&report->out, count > 1 ? "</details>\n" : "");
}

static void add_failure(eep_report *report, const eep_kept_failure *failure)
{
    eep_buffer details = {0};
    eep_failure_details(report->store, failure->id, &details);
    eep_report_markup(report, "<details><summary><code>%s</code>%s%s</summary><pre>%s</pre></details>\n",
                      failure->text, *failure->title ? " " : "", failure->title, eep_buffer_text(&details));
    eep_buffer_free(&details);
}

static void add_group(const eep_group *group, void *data)
{
    eep_report *report = data;
    eep_report_markup(report, "<article id=\"group-%d\">\n<h3>%s: %s <small>%d case%s</small></h3>\n<dl>\n",
                      group->id, group->kind, group->cause, group->cases, group->cases == 1 ? "" : "s");
    if (*group->common) {
        eep_report_markup(report, "<dt>in common</dt><dd>%s</dd>\n", group->common);
    }
    eep_report_markup(report, "<dt>simplest</dt><dd><code><b>%s</b></code><br><code>%s</code></dd>\n",
                      group->simplest, group->summary);
    if (*group->title) {
        eep_report_markup(report, "<dt>known as</dt><dd>%s</dd>\n", group->title);
    }
    if (*group->bisect) {
        eep_report_markup(report, "<dt>bisect</dt><dd><code class=\"command\">%s</code></dd>\n",
                          group->bisect);
    }
    eep_report_markup(report, "</dl>\n");
    add_pictures(report, group->id);
    int64_t kept =
        eep_store_do(report->store, "SELECT count(*) FROM failures WHERE group_id = ?", "i", group->id);
    if (kept) {
        eep_report_markup(report, "<details><summary>Details of %d of %d</summary>\n", kept, group->cases);
        eep_report_visit_failures(report, group, -1, add_failure);
        eep_report_markup(report, "</details>\n");
    }
    eep_report_markup(report, "</article>\n");
}

static void add_index_row(const eep_group *group, void *report)
{
    const char *name = eep_verdict_name(group->verdict);
    eep_report_markup(report,
                      "<tr><td><a href=\"#group-%d\">%s: %s</a> <small>%s</small></td>"
                      "<td class=\"%s\">%d %s</td></tr>\n",
                      group->id, group->kind, group->cause, group->common, name, group->cases, name);
}

/* Pictures are tall, so several groups get a table that shows them all at a glance. */
static void add_index(eep_report *report)
{
    if (eep_store_do(report->store, "SELECT count(*) FROM groups WHERE run = ?", "i", report->run->id) > 1) {
        eep_report_markup(report, "<table>\n");
        for (const eep_group_section *section = eep_group_sections; section->title; section++) {
            eep_groups_visit(report->store, report->run, section->verdict, -1, add_index_row, report);
        }
        eep_report_markup(report, "</table>\n");
    }
}

static void add_change(const eep_changed_case *c, void *report)
{
    eep_report_markup(report, "<tr><td><code>%s</code></td><td>%s, now %s</td></tr>\n", c->text, c->before,
                      c->after);
}

void eep_html_since(eep_report *report)
{
    eep_report_markup(report, "<h2>Changes</h2>\n<pre>%s</pre>\n", report->since->summary.data);
    int64_t limit = eep_report_list_limit(report);
    for (int change = 0; change < EEP_CHANGES; change++) {
        int64_t count = report->since->counts[change];
        if (count == 0) {
            continue;
        }
        eep_report_markup(report, "<details><summary>%d %s</summary><table>\n", count,
                          report->since->labels[change].name);
        report->since->visit(report->store, change, limit, add_change, report);
        if (limit >= 0 && count > limit) {
            eep_report_markup(report, "<tr><td colspan=\"2\">and %d more, which --list shows</td></tr>\n",
                              count - limit);
        }
        eep_report_markup(report, "</table></details>\n");
    }
}

void eep_html_share(eep_report *report, int64_t part, int64_t whole)
{
    if (whole == 0) {
        eep_report_markup(report, "<td></td>");
        return;
    }
    double percent = eep_coverage_percent(part, whole);
    const char *mood = part == whole ? "good" : part ? "doubt" : "bad";
    eep_report_markup(
        report, "<td><span class=\"bar %s\"><i style=\"width:%p\"></i></span>%p <small>%d/%d</small></td>",
        mood, percent, percent, part, whole);
}

static void add_gap(const eep_coverage_gap *gap, void *data)
{
    eep_report *report = data;
    /* A parser drops the newline that comes first in a <pre>, so the first gap needs no care. */
    eep_buffer_printf(&report->out, "%s%08" PRIx32 "  %-13s ", gap->follows ? "" : "\n", gap->address,
                      gap->lack);
    eep_report_markup(report, "%s\n", gap->text);
}

static void add_function(const eep_covered_function *function, void *report)
{
    if (eep_coverage_has_gaps(&function->counts)) {
        eep_report_markup(report, "<tr><td><details><summary><code>%s</code></summary><pre>", function->name);
        eep_coverage_visit_gaps(function, add_gap, report);
        eep_report_markup(report, "</pre></details></td>");
    } else {
        eep_report_markup(report, "<tr><td><code>%s</code></td>", function->name);
    }
    eep_html_share(report, function->counts.instructions_run, function->counts.instructions);
    eep_html_share(report, function->counts.directions_taken, function->counts.directions);
    eep_report_markup(report, "</tr>\n");
}

static void add_coverage(eep_report *report)
{
    eep_buffer total = {0};
    eep_coverage_total_text(report->store, report->run, &total);
    if (!total.size) {
        return;
    }
    eep_report_markup(report,
                      "<h2 id=\"coverage\">Coverage of the original <small>open a function for the code"
                      " that never ran, and its one-way branches</small></h2>\n<p>%s</p>\n<table>\n"
                      "<tr><th>function</th><th>instructions</th><th>branch directions</th></tr>\n",
                      total.data);
    eep_buffer_free(&total);
    eep_coverage_visit(report->store, report->run->id, add_function, report);
    eep_report_markup(report, "</table>\n");
}

static bool add_case(eep_verdict verdict, const char *text, void *report)
{
    const char *name = eep_verdict_name(verdict);
    eep_report_markup(report, "<tr><td><code>%s</code></td><td class=\"%s\">%s</td></tr>\n", text, name,
                      name);
    return true;
}

void eep_report_html(eep_report *report)
{
    add_top(report);
    add_index(report);
    if (report->since) {
        eep_html_since(report);
    }
    for (const eep_group_section *section = eep_group_sections; section->title; section++) {
        if (eep_run_count_of(report->run, section->verdict)) {
            eep_report_markup(report, "<h2>%s</h2>\n", section->title);
            eep_groups_visit(report->store, report->run, section->verdict, -1, add_group, report);
        }
    }
    add_coverage(report);
    if (report->every_case) {
        eep_report_markup(report, "<h2>Every case</h2>\n<table>\n");
        eep_report_visit_cases(report, add_case);
        eep_report_markup(report, "</table>\n");
    }
    eep_report_markup(report, "</body>\n</html>\n");
}
