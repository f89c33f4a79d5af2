/* A report as one JSON object. Jansson makes each element; the lists around them are streamed. */
#include "reports/report.h"

#include <inttypes.h>

#include "reports/coverage.h"

/* Draining comes before, never after, so that the last character written is still at hand. */
void eep_json_element(eep_report *report, json_t *value)
{
    bool first = report->out.size && report->out.data[report->out.size - 1] == '[';
    eep_report_drain(report);
    eep_buffer_puts(&report->out, first ? "" : ",");
    eep_json_append(&report->out, value);
}

void eep_json_reopen(eep_report *report, const char *members)
{
    report->out.size--;
    eep_buffer_puts(&report->out, members);
}

static json_t *text_or_null(const char *text)
{
    return eep_json_text(*text ? text : NULL);
}

static json_t *column_json(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_INTEGER
               ? json_integer(sqlite3_column_int64(row, column))
               : eep_json_text((const char *)sqlite3_column_text(row, column));
}

static json_t *first_column_json(eep_store *store, sqlite3_stmt *row)
{
    json_t *list = json_array();
    while (eep_store_next(store, row)) {
        json_array_append_new(list, column_json(row, 0));
    }
    return list;
}

json_t *eep_report_run_json(eep_store *store, const eep_run *run)
{
    json_t *object = eep_run_json(run);
    sqlite3_stmt *missing = eep_store_query(
        store,
        "WITH RECURSIVE shards (shard) AS (SELECT 1 UNION ALL SELECT shard + 1 FROM shards LIMIT ?)"
        " SELECT shard FROM shards EXCEPT SELECT shard FROM parts WHERE run = ? ORDER BY 1",
        "ii", run->is.shard ? (int64_t)0 : run->is.shards, run->id);
    json_object_set_new(object, "missing_shards", first_column_json(store, missing));
    sqlite3_stmt *unfinished = eep_store_query(
        store, "SELECT shard FROM parts WHERE run = ? AND items_done < items ORDER BY shard", "i", run->id);
    json_object_set_new(object, "unfinished_shards", first_column_json(store, unfinished));
    return object;
}

static json_t *differences_json(eep_store *store, int64_t failure)
{
    json_t *list = json_array();
    sqlite3_stmt *row = eep_store_query(
        store,
        "SELECT field, first_index, original, port, differing, original_length, port_length, summary"
        " FROM differences WHERE failure = ? ORDER BY position",
        "i", failure);
    while (eep_store_next(store, row)) {
        json_t *difference = json_object();
        for (int column = 0; column < sqlite3_column_count(row); column++) {
            json_object_set_new(difference, sqlite3_column_name(row, column), column_json(row, column));
        }
        json_array_append_new(list, difference);
    }
    return list;
}

static void add_failure(eep_report *report, const eep_kept_failure *failure)
{
    eep_json_element(report, json_pack("{so so so so so so}", "case", eep_json_text(failure->text), "title",
                                       text_or_null(failure->title), "params", text_or_null(failure->params),
                                       "differences", differences_json(report->store, failure->id), "message",
                                       text_or_null(failure->message), "port_errors",
                                       text_or_null(failure->port_errors)));
}

static void add_group(const eep_group *group, void *data)
{
    eep_report *report = data;
    eep_json_element(
        report, json_pack("{ss so so sI so so so so so}", "verdict", eep_verdict_name(group->verdict), "kind",
                          eep_json_text(group->kind), "cause", eep_json_text(group->cause), "cases",
                          (json_int_t)group->cases, "in_common", text_or_null(group->common), "simplest",
                          eep_json_text(group->simplest), "title", text_or_null(group->title), "summary",
                          eep_json_text(group->summary), "bisect", text_or_null(group->bisect)));
    eep_json_reopen(report, ",\"failures\":[");
    eep_report_visit_failures(report, group, -1, add_failure);
    eep_buffer_puts(&report->out, "]}");
}

static json_t *coverage_json(const eep_coverage_counts *n)
{
    return json_pack("{sI sI sI sI}", "instructions", (json_int_t)n->instructions, "instructions_run",
                     (json_int_t)n->instructions_run, "branch_directions", (json_int_t)n->directions,
                     "branch_directions_taken", (json_int_t)n->directions_taken);
}

static json_t *address_json(uint32_t address)
{
    return json_sprintf("0x%08" PRIx32, address);
}

static void add_gap(const eep_coverage_gap *gap, void *list)
{
    json_array_append_new(list, json_pack("{so ss so}", "address", address_json(gap->address), "lack",
                                          gap->lack, "instruction", eep_json_text(gap->text)));
}

static void add_function(const eep_covered_function *function, void *report)
{
    json_t *object = json_pack("{so so}", "name", eep_json_text(function->name), "address",
                               address_json(function->address));
    json_t *gaps = json_array();
    eep_coverage_visit_gaps(function, add_gap, gaps);
    json_object_update_new(object, coverage_json(&function->counts));
    json_object_set_new(object, "gaps", gaps);
    eep_json_element(report, object);
}

static void add_coverage(eep_report *report)
{
    eep_coverage_counts total;
    eep_buffer_puts(&report->out, ",\"coverage\":");
    if (!eep_coverage_total(report->store, report->run->id, &total)) {
        eep_buffer_puts(&report->out, "null");
        return;
    }
    json_t *object = coverage_json(&total);
    json_object_set_new(object, "cases", json_integer(report->run->counts.covered));
    eep_json_append(&report->out, object);
    eep_json_reopen(report, ",\"functions\":[");
    eep_coverage_visit(report->store, report->run->id, add_function, report);
    eep_buffer_puts(&report->out, "]}");
}

static void add_change(const eep_changed_case *c, void *report)
{
    json_t *object =
        c->unit ? json_pack("{so so}", "unit", eep_json_text(c->unit), "name", eep_json_text(c->name))
                : json_pack("{so}", "case", eep_json_text(c->text));
    json_object_update_new(object, json_pack("{ss ss}", "before", c->before, "after", c->after));
    eep_json_element(report, object);
}

void eep_json_since(eep_report *report)
{
    const eep_since *since = report->since;
    eep_buffer_puts(&report->out, ",\"since\":");
    eep_json_append(&report->out,
                    json_pack("{sI sO}", "run", (json_int_t)since->earlier, "earlier", since->earlier_json));
    eep_json_reopen(report, "");
    for (int change = 0; change < EEP_CHANGES; change++) {
        if (since->labels[change].key) {
            eep_buffer_printf(&report->out, ",\"%s\":[", since->labels[change].key);
            since->visit(report->store, change, -1, add_change, report);
            eep_buffer_puts(&report->out, "]");
        }
    }
    eep_buffer_puts(&report->out, "}");
}

static bool add_case(eep_verdict verdict, const char *text, void *report)
{
    eep_json_element(report,
                     json_pack("{so ss}", "case", eep_json_text(text), "verdict", eep_verdict_name(verdict)));
    return true;
}

void eep_report_json(eep_report *report)
{
    eep_json_append(&report->out, eep_report_run_json(report->store, report->run));
    eep_json_reopen(report, ",\"groups\":[");
    for (const eep_group_section *section = eep_group_sections; section->title; section++) {
        eep_groups_visit(report->store, report->run, section->verdict, -1, add_group, report);
    }
    eep_buffer_puts(&report->out, "]");
    add_coverage(report);
    if (report->since) {
        eep_json_since(report);
    }
    if (report->every_case) {
        eep_buffer_puts(&report->out, ",\"list\":[");
        eep_report_visit_cases(report, add_case);
        eep_buffer_puts(&report->out, "]");
    }
    eep_buffer_puts(&report->out, "}\n");
}
