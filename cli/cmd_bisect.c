#include <inttypes.h>
#include <stdio.h>

#include "base/file.h"
#include "base/memory.h"
#include "bisect/bisect.h"
#include "cli/progress.h"
#include "cli/selection.h"
#include "cli/side_options.h"
#include "run/left_over.h"

static bool save_trace(const cli_args *args, const char *option, bool traced, const eep_rnglog *log,
                       eep_error *err)
{
    const char *path = cli_value(args, option);
    if (path && !traced) {
        cli_warn("--%s: that side has no trace, so %s was not written", option, path);
    }
    return !path || !traced || eep_file_write(path, log->text.data, log->text.size, err);
}

static void print(const cli_args *args, const eep_bisection *bisection, const eep_sides *sides,
                  size_t context)
{
    eep_buffer options = {0};
    eep_buffer text = {0};
    cli_original_text(args, sides, &options);
    if (cli_has(args, "json")) {
        cli_print_json(eep_bisection_json(bisection, sides, eep_buffer_text(&options), context));
    } else {
        eep_bisection_print(bisection, sides, eep_buffer_text(&options), context, &text);
        fputs(eep_buffer_text(&text), stdout);
    }
    eep_buffer_free(&options);
    eep_buffer_free(&text);
}

typedef struct {
    cli_progress bar;
    double limit;
} progress;

static void show_progress(void *data, uint64_t tried, double seconds)
{
    progress *p = data;
    if (cli_progress_due(&p->bar, seconds)) {
        char text[96];
        snprintf(text, sizeof text, "%" PRIu64 " edits tried, %.0f of at most %.0f s", tried, seconds,
                 p->limit);
        cli_progress_put(&p->bar, (uint64_t)(1000 * EEP_MIN(seconds / p->limit, 1)), 1000, text);
    }
}

static int bisect(const cli_args *args, eep_worker *worker, const eep_resolved_case *resolved,
                  eep_bisect_options how, size_t context)
{
    eep_bisection bisection = {0};
    progress shown = {.limit = how.seconds};
    how.progress = show_progress;
    how.data = &shown;
    eep_bisect(worker, resolved, &how, &bisection);
    cli_progress_hide(&shown.bar);
    print(args, &bisection, worker->sides, context);
    eep_verdict verdict = bisection.result.verdict;
    int status = bisection.diagnosis.cause                        ? CLI_EXIT_MISMATCH
                 : verdict == EEP_ERROR || verdict == EEP_SKIPPED ? CLI_EXIT_ERROR
                                                                  : CLI_EXIT_OK;
    eep_error err;
    if (!save_trace(args, "save-ref", bisection.original_traced, &bisection.original_log, &err) ||
        !save_trace(args, "save-port", bisection.port_traced, &bisection.port_log, &err)) {
        status = cli_fail(&err);
    }
    eep_bisection_free(&bisection);
    return status;
}

static bool feed_earlier_cases(const cli_args *args, eep_worker *worker, eep_error *err)
{
    const char **lines = cli_values(args, "after");
    bool fed = true;
    for (size_t i = 0; fed && lines[i]; i++) {
        fed = eep_worker_feed_port(worker, lines[i], err) || eep_fail_within(err, "--after");
    }
    free(lines);
    return fed;
}

static int run(const cli_args *args)
{
    if (args->operand_count == 0) {
        return cli_usage(args, "name the case to bisect");
    }
    uint64_t context = 3;
    eep_error err;
    eep_sides sides = {0};
    eep_resolved_case resolved;
    eep_bisect_options how = {.seconds = 20, .shrink = !cli_has(args, "no-shrink")};
    bool opened =
        cli_seconds(args, "time-limit", &how.seconds, &err) && cli_threads(args, &how.processes, &err) &&
        cli_number(args, "context", 0, UINT32_MAX, &context, &err) && cli_sides_open(args, &sides, &err);
    how.seconds = cli_has(args, "no-experiments") ? 0 : how.seconds;
    eep_worker *worker = opened ? eep_worker_create(&sides) : NULL;
    int status =
        worker && cli_one_case(args, worker, &resolved, &err) && feed_earlier_cases(args, worker, &err)
            ? bisect(args, worker, &resolved, how, context)
            : cli_fail(&err);
    eep_worker_destroy(worker);
    cli_sides_close(&sides);
    return status;
}

static const cli_option options[] = {
    {"kind", "KIND", "which case to bisect, if CASE stands for several", 0},
    {"time-limit", "TIME", "stop experimenting after this long, such as 90 or 5m (default 20 seconds)", 0},
    {"no-experiments", NULL, "only say what differs first", 0},
    {"no-shrink", NULL, "experiment on CASE itself, and not on a simpler one", 0},
    {"jobs", "N", "experiments to run at a time (default: one for each processor)", 'j'},
    {"after", "CASE", "give the port this case first; may be repeated", 0},
    {"expect", "DIGESTS", "compare with the output of `dump`, in place of the original", 0},
    {"context", "N", "draws to show before and after the first that differs (default 3)", 0},
    {"save-ref", "FILE", "write the original's draws as a log that `align` reads", 0},
    {"save-port", "FILE", "and the port's", 0},
    {"json", NULL, "print the result as JSON", 0},
    {0},
};

const cli_command cli_command_bisect = {
    .name = "bisect",
    .operands = "CASE",
    .summary = "say where and why the port and the original diverge",
    .details =
        "Says what differs first, shrinks the case, and tries small edits of the original until one gives\n"
        "the port's result. Exits with 0 if the sides match, 1 if their values or draws differ, and 2 if\n"
        "it could not tell.",
    .examples = "eeparity bisect 'level seed=7' --target game.py --port-cmd 'python3 my_port.py'\n"
                "eeparity bisect 'level seed=7' --target game.py --save-ref original.log\n",
    .options = {options, cli_disc_options, cli_port_options},
    .run = run,
};
