#include <inttypes.h>

#include "base/text.h"
#include "cli/cli.h"
#include "reports/merge.h"
#include "reports/report.h"

static void warn_of_gaps(eep_store *store, const eep_run *run)
{
    if (*run->missing_shards) {
        cli_warn("missing shards: %s of %" PRId64, run->missing_shards, run->is.shards);
    }
    sqlite3_stmt *row = eep_store_query(
        store,
        "SELECT shard, items_done, items FROM parts WHERE run = ? AND items_done < items ORDER BY shard", "i",
        run->id);
    while (eep_store_next(store, row)) {
        cli_warn("shard %s is unfinished, with %s of %s items done; resume it, then merge again",
                 eep_column_text(row, 0), eep_column_text(row, 1), eep_column_text(row, 2));
    }
}

static int show(eep_store *store, int64_t id, bool as_json)
{
    eep_run run;
    eep_error err;
    eep_buffer text = {0};
    eep_store_begin(store, false);
    bool ok =
        eep_run_load(store, id, &run, &err) && (as_json || eep_report_groups_text(store, &run, &text, &err));
    if (ok) {
        warn_of_gaps(store, &run);
        if (as_json) {
            cli_print_json(eep_report_run_json(store, &run));
        } else {
            eep_run_verdict_text(&run, &text);
            fputs(text.data, stdout);
        }
    }
    int status = !ok || !eep_store_end(store, &err) ? cli_fail(&err)
                 : eep_run_complete(&run)           ? eep_run_status(&run)
                                                    : CLI_EXIT_ERROR;
    eep_buffer_free(&text);
    eep_run_free(&run);
    return status;
}

static int run_merge(const cli_args *args)
{
    if (args->operand_count == 0) {
        return cli_usage(args, "name the databases that hold the shards");
    }
    eep_error err;
    eep_merge_plan plan = {0};
    bool planned = eep_merge_plan_make(args->operands, args->operand_count, &plan, &err);
    eep_store *out = planned ? eep_store_open(cli_database(args), true, &err) : NULL;
    int64_t merged = out ? eep_merge(&plan, out, &err) : 0;
    eep_lines lines = eep_lines_of(eep_buffer_text(&plan.warnings), plan.warnings.size);
    while (merged && eep_lines_next(&lines)) {
        cli_warn("%.*s", (int)lines.length, lines.line);
    }
    int status = merged ? show(out, merged, cli_has(args, "json")) : cli_fail(&err);
    eep_store_close(out);
    eep_merge_plan_free(&plan);
    return status;
}

static const cli_option options[] = {
    {"json", NULL, "print the merged run as JSON", 0},
    {"db", "FILE", "where the merged run goes (eeparity.db)", 0},
    {0},
};

const cli_command cli_command_merge = {
    .name = "merge",
    .operands = "DB...",
    .summary = "join the shards of one sweep into one run",
    .details =
        "The run goes into the database that --db names, which may be one of the inputs. Merging again is\n"
        "harmless, and adds whatever shards were missing or have been resumed since. The exit status is 2\n"
        "while a shard is missing or unfinished, and otherwise that of `check` for the whole sweep.",
    .examples = "eeparity merge shard-*.db --db night.db\n"
                "eeparity merge late-shard.db --db night.db",
    .options = {options},
    .run = run_merge,
};
