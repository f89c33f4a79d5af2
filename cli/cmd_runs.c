#include <inttypes.h>
#include <string.h>

#include "cli/cli.h"
#include "reports/report.h"

static void add_row(const eep_run *run, const char *verdict, eep_buffer *out)
{
    const eep_run_counts *n = &run->counts;
    const eep_run_identity *is = &run->is;
    eep_buffer_printf(
        out, "%4" PRId64 "  %.19sZ  %-15s %9" PRId64 " %10" PRId64 " %7" PRId64 " %8" PRId64 "  %s", run->id,
        run->started, verdict, n->cases, n->mismatched, n->errors, n->skipped, is->selection);
    if (is->shard == 0) {
        eep_buffer_printf(out, ", merged from %" PRId64 " shards", is->shards);
    } else if (is->shards > 1) {
        eep_buffer_printf(out, ", shard %" PRId64 "/%" PRId64, is->shard, is->shards);
    }
    if (*run->missing_shards) {
        eep_buffer_printf(out, " (missing: %s)", run->missing_shards);
    }
    if (n->batches_done < is->batches) {
        eep_buffer_printf(out, " (unfinished: %" PRId64 " of %" PRId64 " batches)", n->batches_done,
                          is->batches);
    }
    eep_buffer_printf(out, "\n      disc: %s; floats: %s; port: %s%s%s\n", is->disc, is->fpu, is->port,
                      *is->adjustments ? "; adjusted by" : "", is->adjustments);
}

static json_t *describe_check(eep_store *store, int64_t id, eep_buffer *row, eep_error *err)
{
    eep_run run;
    json_t *facts = eep_run_load(store, id, &run, err) ? eep_report_run_json(store, &run) : NULL;
    if (facts) {
        add_row(&run, json_string_value(json_object_get(facts, "verdict")), row);
    }
    eep_run_free(&run);
    return facts;
}

/* Its counts have other names, so they do not go in the table's columns. */
static json_t *describe_equiv(eep_store *store, int64_t id, eep_buffer *row, eep_error *err)
{
    eep_equiv_run run;
    json_t *facts = eep_equiv_run_load(store, id, &run, err) ? eep_equiv_run_json(&run) : NULL;
    if (facts) {
        eep_buffer_printf(row, "%4" PRId64 "  %.19sZ  %-15s equiv of ", id, run.started,
                          json_string_value(json_object_get(facts, "verdict")));
        eep_equiv_counts_text(&run, row);
        eep_buffer_puts(row, "\n      ");
        eep_equiv_settings_text(&run, row);
        eep_buffer_puts(row, "\n");
    }
    eep_equiv_run_free(&run);
    return facts;
}

static bool list_runs(eep_store *store, bool as_json, eep_error *err)
{
    json_t *list = json_array();
    bool ok = true;
    if (!as_json) {
        printf("%4s  %-20s  %-15s %9s %10s %7s %8s  %s\n", "run", "started", "verdict", "cases", "mismatched",
               "errors", "skipped", "selection");
    }
    eep_store_begin(store, false);
    sqlite3_stmt *row = eep_store_query(
        store, "SELECT id, 0 FROM runs UNION ALL SELECT id, 1 FROM equiv_runs ORDER BY id", "");
    while (ok && eep_store_next(store, row)) {
        eep_buffer text = {0}, printable = {0};
        int64_t id = sqlite3_column_int64(row, 0);
        json_t *facts = sqlite3_column_int(row, 1) ? describe_equiv(store, id, &text, err)
                                                   : describe_check(store, id, &text, err);
        ok = facts != NULL;
        json_array_append_new(list, facts);
        if (ok && !as_json) {
            eep_buffer_printable(&printable, text.data, text.size);
            fputs(printable.data, stdout);
        }
        eep_buffer_free(&text);
        eep_buffer_free(&printable);
    }
    ok = ok && eep_store_end(store, err);
    if (ok && as_json) {
        cli_print_json(json_incref(list));
    }
    json_decref(list);
    return ok;
}

static int run_runs(const cli_args *args)
{
    if (args->operand_count) {
        return cli_usage(args, "runs takes no argument, but got \"%s\"; --db names a database",
                         args->operands[0]);
    }
    eep_error err;
    eep_store *store = eep_store_open(cli_database(args), false, &err);
    bool ok = store && list_runs(store, cli_has(args, "json"), &err);
    eep_store_close(store);
    return ok ? CLI_EXIT_OK : cli_fail(&err);
}

static const cli_option options[] = {
    {"json", NULL, "print an array, with an object for each run", 0},
    {"db", "FILE", "the database (eeparity.db)", 0},
    {0},
};

const cli_command cli_command_runs = {
    .name = "runs",
    .operands = "",
    .summary = "list the runs in a database, oldest first",
    .examples = "eeparity runs\n"
                "eeparity runs --db nightly.db --json",
    .options = {options},
    .run = run_runs,
};
