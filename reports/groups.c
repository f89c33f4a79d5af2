#include "reports/groups.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "reports/coverage.h"

enum {
    GROUPS_IN_BRIEF = 20
};

const eep_group_section eep_group_sections[] = {
    {EEP_MISMATCHED, "Mismatches, by what differs first"},
    {EEP_ERROR,
     "The original gave no result: findings about the disc's code or the target, not about the port"},
    {EEP_SKIPPED, "Skipped, and so not checked"},
    {0},
};

int64_t eep_run_count_of(const eep_run *run, eep_verdict verdict)
{
    switch (verdict) {
    case EEP_MATCHED:
        return run->counts.matched;
    case EEP_HELD:
        return run->counts.held;
    case EEP_MISMATCHED:
        return run->counts.mismatched;
    case EEP_ERROR:
        return run->counts.errors;
    default:
        return run->counts.skipped;
    }
}

bool eep_run_can_bisect(const eep_run *run)
{
    return strcmp(run->is.reference, "none") != 0;
}

void eep_groups_visit(eep_store *store, const eep_run *run, eep_verdict verdict, int64_t limit,
                      eep_group_visitor *visit, void *data)
{
    eep_buffer common = {0}, bisect = {0};
    sqlite3_stmt *row =
        eep_store_query(store,
                        "SELECT id, cases, kind, cause, simplest, simplest_summary, title FROM groups g"
                        " LEFT JOIN titles t ON t.run = g.run AND case_text = simplest"
                        " WHERE g.run = ? AND verdict = ? ORDER BY cases DESC, kind, cause LIMIT ?",
                        "isi", run->id, eep_verdict_name(verdict), limit);
    while (eep_store_next(store, row)) {
        eep_group group = {.id = sqlite3_column_int64(row, 0),
                           .cases = sqlite3_column_int64(row, 1),
                           .verdict = verdict,
                           .kind = eep_column_text(row, 2),
                           .cause = eep_column_text(row, 3),
                           .simplest = eep_column_text(row, 4),
                           .summary = eep_column_text(row, 5),
                           .title = eep_column_text(row, 6)};
        eep_buffer_clear(&common);
        eep_buffer_clear(&bisect);
        eep_group_common(store, run->id, &group, &common);
        if (verdict == EEP_MISMATCHED && eep_run_can_bisect(run)) {
            eep_bisect_command(run->is.sides, group.simplest, group.summary, &bisect);
        }
        group.common = eep_buffer_text(&common);
        group.bisect = eep_buffer_text(&bisect);
        visit(&group, data);
    }
    eep_buffer_free(&common);
    eep_buffer_free(&bisect);
}

void eep_labelled_text(eep_buffer *out, const char *label, const char *text)
{
    for (eep_lines lines = eep_lines_of(text, strlen(text)); eep_lines_next(&lines);) {
        eep_buffer_printf(out, "%*s", (int)strlen(label), lines.number == 1 ? label : "");
        eep_buffer_printable(out, lines.line, lines.length);
        eep_buffer_puts(out, "\n");
    }
}

void eep_group_text(const eep_group *group, eep_buffer *out)
{
    eep_buffer head = {0};
    eep_buffer_printf(&head, "%s: %s (%" PRId64 " case%s)", group->kind, group->cause, group->cases,
                      group->cases == 1 ? "" : "s");
    eep_labelled_text(out, "  ", head.data);
    eep_buffer_free(&head);
    eep_labelled_text(out, "    in common: ", group->common);
    if (group->verdict != EEP_SKIPPED) {
        eep_labelled_text(out, "    simplest:  ", group->simplest);
        eep_labelled_text(out, "               ", group->summary);
        eep_labelled_text(out, "    known as:  ", group->title);
    }
    if (*group->bisect) {
        /* Not indented line by line, which would change a quoted command of several lines. */
        eep_buffer_puts(out, "    bisect:    ");
        eep_buffer_printable(out, group->bisect, strlen(group->bisect));
        eep_buffer_puts(out, "\n");
    }
}

typedef struct {
    eep_buffer *out;
    int64_t cases;
} brief;

static void add_to_brief(const eep_group *group, void *data)
{
    brief *shown = data;
    shown->cases += group->cases;
    eep_group_text(group, shown->out);
}

bool eep_report_groups_text(eep_store *store, const eep_run *run, eep_buffer *out, eep_error *err)
{
    for (const eep_group_section *section = eep_group_sections; section->title; section++) {
        int64_t cases = eep_run_count_of(run, section->verdict);
        if (cases == 0) {
            continue;
        }
        brief shown = {.out = out};
        eep_buffer_printf(out, "%s:\n", section->title);
        eep_groups_visit(store, run, section->verdict, GROUPS_IN_BRIEF, add_to_brief, &shown);
        if (shown.cases < cases) {
            eep_buffer_printf(out,
                              "  and %" PRId64 " more in smaller groups, which `eeparity report` lists\n",
                              cases - shown.cases);
        }
        eep_buffer_puts(out, "\n");
    }
    eep_coverage_total_text(store, run, out);
    return eep_store_ok(store, err);
}
