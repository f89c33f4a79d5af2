/* A run of `equiv` in each of the four formats. */
#include "reports/report.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

typedef struct {
    const char *title;
    eep_row_kind kind;
    eep_row_verdict verdict; /* matters only for functions */
    const char *mood;        /* the page's class */
    bool is_problem;
} section;

static const section sections[] = {
    {"Functions that differ", EEP_ROW_FUNCTION, EEP_ROW_DIFFERS, "bad", true},
    {"Variables whose initial value differs", EEP_ROW_DATA, EEP_ROW_DIFFERS, "bad", true},
    {"Units that were not loaded", EEP_ROW_UNIT, EEP_ROW_ERROR, "doubt", true},
    {"Functions that could not be run", EEP_ROW_FUNCTION, EEP_ROW_ERROR, "doubt", true},
    {"Inconclusive functions", EEP_ROW_FUNCTION, EEP_ROW_INCONCLUSIVE, "doubt", true},
    {"Functions that agree", EEP_ROW_FUNCTION, EEP_ROW_AGREES, "good", false},
    {"Identical functions", EEP_ROW_FUNCTION, EEP_ROW_IDENTICAL, "good", false},
    {"Functions still in assembly", EEP_ROW_ASSEMBLY, EEP_ROW_IDENTICAL, "", false},
};

static int64_t size_of(const eep_equiv_run *run, const section *s)
{
    return s->kind == EEP_ROW_FUNCTION ? run->verdicts[s->verdict]
           : s->kind == EEP_ROW_DATA   ? run->data_differences
           : s->kind == EEP_ROW_UNIT   ? run->unit_errors
                                       : run->assembly;
}

/* A row with its texts, which last as long as the visit. */
typedef struct {
    const eep_equiv_row *row;
    const section *in;
    const char *title, *details;
} shown_row;

typedef void row_writer(eep_report *report, const shown_row *shown);

typedef struct {
    eep_report *report;
    const section *wanted;
    row_writer *write;
} filter;

static void write_if_wanted(const eep_equiv_row *row, void *data)
{
    const filter *f = data;
    if (row->kind == f->wanted->kind &&
        (row->kind != EEP_ROW_FUNCTION || row->verdict == f->wanted->verdict)) {
        eep_buffer title = {0}, details = {0};
        eep_equiv_title(row->unit, row->name, &title);
        eep_equiv_row_details(row, &details);
        eep_report_drain(f->report);
        f->write(f->report, &(shown_row){row, f->wanted, eep_buffer_text(&title), eep_buffer_text(&details)});
        eep_buffer_free(&title);
        eep_buffer_free(&details);
    }
}

static void write_section(eep_report *report, const section *s, row_writer *write)
{
    filter f = {report, s, write};
    eep_equiv_rows_visit(report->store, report->equiv->id, write_if_wanted, &f);
}

static void add_facts(const eep_equiv_run *run, eep_buffer *out)
{
    eep_equiv_settings_text(run, out);
    eep_buffer_printf(out, "\nrun %" PRId64 ", %.1f s", run->id, run->seconds);
    if (run->cached) {
        eep_buffer_printf(out, "; %" PRId64 " unchanged since an earlier run", run->cached);
    }
    eep_buffer_puts(out, "\n");
    eep_equiv_counts_text(run, out);
}

static void add_closing_lines(const eep_equiv_run *run, eep_buffer *out)
{
    add_facts(run, out);
    eep_buffer_puts(out, "\n");
    eep_equiv_headline(run, out);
}

static void add_text_row(eep_report *report, const shown_row *shown)
{
    eep_labelled_text(&report->out, "  ", shown->title);
    eep_labelled_text(&report->out, "    ", shown->row->reason);
    eep_labelled_text(&report->out, "    ", shown->details);
}

void eep_report_equiv_text(eep_report *report)
{
    for (const section *s = sections; s < sections + EEP_COUNT(sections); s++) {
        if (size_of(report->equiv, s) && (s->is_problem || report->every_case)) {
            eep_buffer_printf(&report->out, "%s:\n", s->title);
            write_section(report, s, add_text_row);
            eep_buffer_puts(&report->out, "\n");
        }
    }
    if (report->since) {
        eep_text_since(report);
    }
    eep_buffer text = {0};
    add_closing_lines(report->equiv, &text);
    eep_labelled_text(&report->out, "", text.data);
    eep_buffer_free(&text);
}

static void add_json_row(const eep_equiv_row *row, void *data)
{
    const filter *f = data;
    if (row->kind == f->wanted->kind) {
        eep_json_element(f->report, eep_equiv_row_json(row));
    }
}

void eep_report_equiv_json(eep_report *report)
{
    static const struct {
        const char *key;
        eep_row_kind kind;
    } lists[] = {
        {"functions", EEP_ROW_FUNCTION},
        {"assembly", EEP_ROW_ASSEMBLY},
        {"data_differences", EEP_ROW_DATA},
        {"unit_errors", EEP_ROW_UNIT},
    };
    eep_json_append(&report->out, eep_equiv_run_json(report->equiv));
    eep_json_reopen(report, "");
    for (size_t i = 0; i < EEP_COUNT(lists); i++) {
        eep_buffer_printf(&report->out, ",\"%s\":[", lists[i].key);
        eep_equiv_rows_visit(report->store, report->equiv->id, add_json_row,
                             &(filter){.report = report, .wanted = &(section){.kind = lists[i].kind}});
        eep_buffer_puts(&report->out, "]");
    }
    if (report->since) {
        eep_json_since(report);
    }
    eep_buffer_puts(&report->out, "}\n");
}

/* What --allow-inconclusive accepts is skipped, so that CI sees what the exit status said, and still no pass.
 */
static const char *element_of(const eep_equiv_run *run, const section *s)
{
    return s->kind == EEP_ROW_ASSEMBLY     ? "skipped"
           : !s->is_problem                ? NULL
           : s->verdict == EEP_ROW_DIFFERS ? "failure"
           : run->is.allow_inconclusive    ? "skipped"
                                           : "error";
}

static void add_test(eep_report *report, const shown_row *shown)
{
    const eep_equiv_row *row = shown->row;
    char *message = row->kind == EEP_ROW_ASSEMBLY
                        ? eep_strdup("still in assembly")
                        : eep_format("%s: %s", eep_row_verdict_name(row->verdict), row->reason);
    char *body = eep_format("%s\n%s", message, shown->details);
    eep_junit_test(report, row->unit, *row->name ? row->name : "the unit loads",
                   element_of(report->equiv, shown->in), message, body);
    free(message);
    free(body);
}

static eep_junit_counts count_tests(const eep_equiv_run *run)
{
    eep_junit_counts n = {0};
    for (const section *s = sections; s < sections + EEP_COUNT(sections); s++) {
        const char *element = element_of(run, s);
        n.tests += size_of(run, s);
        if (element) {
            *(strcmp(element, "failure") == 0 ? &n.failures
              : strcmp(element, "error") == 0 ? &n.errors
                                              : &n.skipped) += size_of(run, s);
        }
    }
    return n;
}

void eep_report_equiv_junit(eep_report *report)
{
    const eep_equiv_run *run = report->equiv;
    eep_junit_counts n = count_tests(run);
    bool looks_green = eep_equiv_run_status(run) && !n.failures && !n.errors;
    n.tests += looks_green;
    n.errors += looks_green;
    eep_report_markup(report, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"eeparity\"");
    eep_junit_end_tag(report, n, run->seconds);
    eep_report_markup(report, "  <testsuite name=\"original: %s; floats: %s\" timestamp=\"%s\"",
                      run->is.original, run->is.fpu, run->started);
    eep_junit_end_tag(report, n, run->seconds);
    eep_junit_properties(report, eep_equiv_run_json(run));
    for (const section *s = sections; s < sections + EEP_COUNT(sections); s++) {
        write_section(report, s, add_test);
    }
    eep_buffer headline = {0}, text = {0};
    eep_equiv_headline(run, &headline);
    if (report->since) {
        eep_buffer_printf(&text, "%s\n", report->since->summary.data);
    }
    add_closing_lines(run, &text);
    if (looks_green) {
        eep_junit_test(report, "run", "the run is finished and checked something", "error", headline.data,
                       text.data);
    }
    eep_report_markup(report, "    <system-out>%s</system-out>\n  </testsuite>\n</testsuites>\n", text.data);
    eep_buffer_free(&headline);
    eep_buffer_free(&text);
}

static void add_html_top(eep_report *report)
{
    const eep_equiv_run *run = report->equiv;
    eep_buffer headline = {0}, facts = {0};
    eep_equiv_headline(run, &headline);
    add_facts(run, &facts);
    eep_html_head(report, run->id, headline.data);
    const char *mood = eep_equiv_run_status(run) == 1 ? "bad" : eep_equiv_run_agrees(run) ? "good" : "doubt";
    eep_report_markup(report,
                      "<h1>eeparity run %d <small>equiv, started %s, version %s</small></h1>\n"
                      "<p class=\"verdict %s\">%s</p>\n<div class=\"counts\">\n",
                      run->id, run->started, run->is.version, mood, headline.data);
    for (const section *s = sections; s < sections + EEP_COUNT(sections); s++) {
        if (s->kind == EEP_ROW_FUNCTION) {
            eep_report_markup(report, "<div><b class=\"%s\">%d</b> %s</div>\n",
                              size_of(run, s) ? s->mood : "", size_of(run, s),
                              eep_row_verdict_name(s->verdict));
        }
    }
    eep_report_markup(report, "</div>\n<pre>%s</pre>\n", facts.data);
    eep_buffer_free(&headline);
    eep_buffer_free(&facts);
}

static void add_article(eep_report *report, const shown_row *shown)
{
    eep_report_markup(report, "<article>\n<h3>%s</h3>\n<p><code>%s</code></p>\n", shown->title,
                      shown->row->reason);
    if (*shown->details) {
        eep_report_markup(report, "<pre>%s</pre>\n", shown->details);
    }
    eep_report_markup(report, "</article>\n");
}

static void add_table_row(eep_report *report, const shown_row *shown)
{
    const eep_equiv_row *row = shown->row;
    eep_report_markup(report, "<tr><td><code>%s</code></td>", shown->title);
    if (row->runs) {
        eep_report_markup(report, "<td>%d inputs</td>", (int64_t)row->runs);
        eep_html_share(report, row->reached[0], row->directions[0]);
        eep_html_share(report, row->reached[1], row->directions[1]);
    }
    eep_report_markup(report, "</tr>\n");
}

void eep_report_equiv_html(eep_report *report)
{
    add_html_top(report);
    if (report->since) {
        eep_html_since(report);
    }
    for (const section *s = sections; s < sections + EEP_COUNT(sections); s++) {
        int64_t size = size_of(report->equiv, s);
        if (size && s->is_problem) {
            eep_report_markup(report, "<h2 class=\"%s\">%s</h2>\n", s->mood, s->title);
            write_section(report, s, add_article);
        } else if (size) {
            eep_report_markup(report, "<h2>%s</h2>\n<details><summary>%d in all</summary><table>\n", s->title,
                              size);
            if (s->verdict == EEP_ROW_AGREES) {
                eep_report_markup(report, "<tr><th>function</th><th>compared on</th><th>original's branch "
                                          "directions</th><th>candidate's</th></tr>\n");
            }
            write_section(report, s, add_table_row);
            eep_report_markup(report, "</table></details>\n");
        }
    }
    eep_report_markup(report, "</body>\n</html>\n");
}
