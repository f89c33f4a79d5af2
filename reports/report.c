/* What the formats of a report share. */
#include "reports/report.h"

#include <stdarg.h>
#include <string.h>

enum {
    DRAIN_SIZE = 1 << 16,
    CHANGES_LISTED = 100,
};

static void flush(eep_report *report)
{
    fwrite(eep_buffer_text(&report->out), 1, report->out.size, report->file);
    eep_buffer_clear(&report->out);
}

void eep_report_drain(eep_report *report)
{
    if (report->out.size >= DRAIN_SIZE) {
        flush(report);
    }
}

void eep_report_write(eep_report *report, eep_report_format *format)
{
    format(report);
    flush(report);
    eep_buffer_free(&report->out);
}

static void add_escaped(eep_buffer *out, const char *text)
{
    /* An XML parser would turn a bare newline or tab in an attribute into a space. */
    static const char special[] = "&<>\"'\n\t";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;", "&#10;", "&#9;"};
    while (*text) {
        size_t plain = strcspn(text, special);
        eep_buffer_printable(out, text, plain);
        text += plain;
        if (*text) {
            eep_buffer_puts(out, entities[strchr(special, *text++) - special]);
        }
    }
}

void eep_report_markup(eep_report *report, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    for (const char *mark; (mark = strchr(format, '%')); format = mark + 2) {
        eep_buffer_add(&report->out, format, (size_t)(mark - format));
        if (mark[1] == 's') {
            add_escaped(&report->out, va_arg(args, const char *));
        } else if (mark[1] == 'd') {
            eep_buffer_int(&report->out, va_arg(args, int64_t));
        } else {
            eep_buffer_printf(&report->out, "%.1f%%", va_arg(args, double));
        }
    }
    va_end(args);
    eep_buffer_puts(&report->out, format);
    eep_report_drain(report);
}

int64_t eep_report_list_limit(const eep_report *report)
{
    return report->every_case ? -1 : CHANGES_LISTED;
}

void eep_report_visit_cases(eep_report *report, eep_case_visitor *visit)
{
    eep_error unused; /* it sticks in the store */
    eep_run_visit(report->store, report->run->id, visit, report, &unused);
}

int64_t eep_report_visit_failures(eep_report *report, const eep_group *group, int64_t limit,
                                  eep_failure_visitor *visit)
{
    int64_t count = 0;
    sqlite3_stmt *row =
        eep_store_query(report->store,
                        "SELECT id, f.case_text, params, message, port_errors, title FROM failures f"
                        " LEFT JOIN titles t ON t.run = ? AND t.case_text = f.case_text"
                        " WHERE group_id = ? ORDER BY id LIMIT ?",
                        "iii", report->run->id, group->id, limit);
    for (; eep_store_next(report->store, row); count++) {
        visit(report, &(eep_kept_failure){group, sqlite3_column_int64(row, 0), eep_column_text(row, 1),
                                          eep_column_text(row, 2), eep_column_text(row, 3),
                                          eep_column_text(row, 4), eep_column_text(row, 5)});
        eep_report_drain(report);
    }
    return count;
}

static void add_line(eep_buffer *out, const char *label, const char *text)
{
    size_t length = strlen(text);
    while (length && text[length - 1] == '\n') {
        length--;
    }
    if (length) {
        eep_buffer_printf(out, "%s%s%.*s", out->size ? "\n" : "", label, (int)length, text);
    }
}

void eep_failure_details(eep_store *store, int64_t failure, eep_buffer *out)
{
    sqlite3_stmt *row = eep_store_query(
        store, "SELECT summary FROM differences WHERE failure = ? ORDER BY position", "i", failure);
    while (eep_store_next(store, row)) {
        add_line(out, "", eep_column_text(row, 0));
    }
    row = eep_store_query(store,
                          "SELECT message, port_errors, nullif(params, case_text) FROM failures WHERE id = ?",
                          "i", failure);
    while (eep_store_next(store, row)) {
        /* The difference of a port that failed quotes the first line of its message. */
        if (!strstr(eep_buffer_text(out), eep_column_text(row, 0))) {
            add_line(out, "", eep_column_text(row, 0));
        }
        add_line(out, "the port's standard error:\n", eep_column_text(row, 1));
        add_line(out, "raw inputs: ", eep_column_text(row, 2));
    }
}

void eep_report_verdict(const eep_run *run, eep_buffer *facts, eep_buffer *headline)
{
    eep_buffer text = {0};
    eep_run_verdict_text(run, &text);
    const char *end = text.data + text.size - 1;
    const char *split = memrchr(text.data, '\n', text.size - 1);
    eep_buffer_add(facts, text.data, (size_t)(split - text.data));
    eep_buffer_add(headline, split + 1, (size_t)(end - split - 1));
    eep_buffer_free(&text);
}
