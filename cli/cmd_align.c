#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/cli.h"
#include "diff/align_logs.h"

enum {
    ORIGINAL,
    PORT,
    EARLIER,
    LOGS,
};

static void warn_of(const eep_rnglog *log, const char *path)
{
    eep_lines lines = eep_lines_of(eep_buffer_text(&log->warnings), log->warnings.size);
    while (eep_lines_next(&lines)) {
        cli_warn("%s: %.*s", eep_file_name(path), (int)lines.length, lines.line);
    }
}

static bool read_logs(const char *const paths[LOGS], bool composites, eep_rnglog logs[LOGS], eep_error *err)
{
    for (size_t i = 0; i < LOGS && paths[i]; i++) {
        if (!eep_rnglog_read(&logs[i], paths[i], composites, err)) {
            return false;
        }
        if (logs[i].is_trace != logs[ORIGINAL].is_trace) {
            return eep_fail(err, EEP_BAD_INPUT,
                            "%s is an eeparity trace and %s is not: a trace has no results to compare",
                            eep_file_name(paths[logs[i].is_trace ? i : ORIGINAL]),
                            eep_file_name(paths[logs[i].is_trace ? ORIGINAL : i]));
        }
    }
    eep_rnglog_complete(&logs[ORIGINAL], &logs[PORT]);
    eep_rnglog_complete(&logs[PORT], &logs[ORIGINAL]);
    for (size_t i = 0; i < LOGS && paths[i]; i++) {
        warn_of(&logs[i], paths[i]);
    }
    const eep_rnglog *a = &logs[ORIGINAL];
    const eep_rnglog *b = &logs[PORT];
    return a->unread == b->unread || eep_logs_diverge(a, b) != EEP_NOWHERE ||
           eep_fail(err, EEP_BAD_INPUT,
                    "cannot tell: the calls that could be read agree, but the logs differ in those that were "
                    "skipped");
}

static void print_text(const eep_log_diff *diff, const eep_log_wording *wording, bool composites)
{
    eep_buffer text = {0};
    eep_log_diff_print(diff, wording, &text);
    if (composites && !diff->a->composites != !diff->b->composites) {
        eep_buffer_printf(&text, "Only %s logs composite calls; --no-composites leaves them out.\n",
                          diff->a->composites ? wording->a : wording->b);
    }
    if (eep_log_diff_wrong_path(diff, wording, &text)) {
        eep_buffer_puts(&text, "\n");
    }
    if (diff->first != EEP_NOWHERE || diff->before) {
        eep_buffer_puts(&text, "\n");
        eep_log_diff_print_table(diff, wording, &text);
    }
    fputs(eep_buffer_text(&text), stdout);
    eep_buffer_free(&text);
}

static int run(const cli_args *args)
{
    if (args->operand_count != 2) {
        return cli_usage(args, "align takes two logs: the original's, then the port's");
    }
    const char *const paths[LOGS] = {args->operands[0], args->operands[1], cli_value(args, "before")};
    bool composites = !cli_has(args, "no-composites");
    uint64_t context = 4;
    uint64_t rows = 20;
    eep_rnglog logs[LOGS] = {0};
    eep_error err;
    int status = CLI_EXIT_ERROR;
    if (cli_number(args, "context", 0, UINT32_MAX, &context, &err) &&
        cli_number(args, "rows", 1, UINT32_MAX, &rows, &err) && read_logs(paths, composites, logs, &err)) {
        eep_log_wording wording = {.a = "A",
                                   .b = "B",
                                   .call = "call",
                                   .context = context,
                                   .rows = rows,
                                   .raw = cli_has(args, "raw"),
                                   .places = true};
        eep_log_diff diff =
            eep_logs_compare(&logs[ORIGINAL], &logs[PORT], paths[EARLIER] ? &logs[EARLIER] : NULL);
        if (cli_has(args, "json")) {
            json_t *object = json_pack("{s:o}", "first_divergence", eep_index_json(diff.first));
            eep_log_diff_json(&diff, &wording, object);
            cli_print_json(object);
        } else {
            print_text(&diff, &wording, composites);
        }
        status = diff.first == EEP_NOWHERE ? CLI_EXIT_OK : CLI_EXIT_MISMATCH;
        eep_log_diff_free(&diff);
    } else {
        cli_fail(&err);
    }
    for (size_t i = 0; i < LOGS; i++) {
        eep_rnglog_free(&logs[i]);
    }
    return status;
}

static const cli_option options[] = {
    {"before", "LOG", "an earlier log of the port: the table then shows how each gap changed", 0},
    {"no-composites", NULL, "leave out calls that are made of other calls (rne, rnz, rnl, d)", 0},
    {"raw", NULL, "show every line around the divergence, markers and left-out calls too", 0},
    {"context", "N", "calls to show before and after the divergence (default 4)", 0},
    {"rows", "N", "functions to show in the table (default 20)", 0},
    {"json", NULL, "print the result as JSON", 0},
    {0},
};

const cli_command cli_command_align = {
    .name = "align",
    .operands = "A B",
    .summary = "find where two RNG logs diverge, and where they line up again",
    .details =
        "A is the original's log and B the port's: text with a call on each line, a recorded session in\n"
        "JSON, or a trace saved by bisect. Exits with 0 if they are equal and 1 if they differ.",
    .examples = "eeparity align game.log port.log\n"
                "eeparity align game.session.json port.log --before yesterday.log --no-composites",
    .options = {options},
    .run = run,
};
