/* eeparity equiv: whether recompiled functions behave as the original's do. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "cli/emulator.h"
#include "cli/equiv_output.h"
#include "cli/progress.h"
#include "cli/selection.h"
#include "emu/loader/saved_state.h"
#include "equiv/result_key.h"
#include "equiv/survey.h"
#include "reports/report.h"

enum {
    MOST_EFFORT = 10000
};

typedef struct {
    const cli_args *args;
    eep_program *original;
    eep_project project;
    eep_hint_list hints;
    eep_survey_request request;
    eep_survey *survey;
    eep_store *store;
    int64_t id;
    eep_equiv_row *waiting; /* not yet stored; they own their `replay` */
    size_t waiting_count, waiting_capacity;
    size_t delivered, differing;
    double started, stored_at;
    cli_progress progress;
    cli_debugging debugging;
    bool printed, after_block;
    bool failed;
    eep_error *err;
} comparing;

static atomic_bool abandon;

static void on_signal(int number)
{
    (void)number;
    abandon = true;
}

static double elapsed(const comparing *c)
{
    return eep_seconds(CLOCK_MONOTONIC) - c->started;
}

static bool store_rows(comparing *c)
{
    c->failed = c->failed || (c->waiting_count &&
                              !eep_equiv_run_add(c->store, c->id, c->waiting, c->waiting_count, c->err));
    while (c->waiting_count) {
        free((void *)c->waiting[--c->waiting_count].replay);
    }
    c->stored_at = elapsed(c);
    return !c->failed;
}

/* An empty line goes around each result of several lines. */
static void print_row(comparing *c, const eep_equiv_row *row)
{
    eep_buffer text = {0};
    cli_equiv_row_text(c->args, row, &text);
    if (text.size) {
        bool is_block = strchr(text.data, '\n')[1];
        cli_progress_hide(&c->progress);
        printf("%s%s", c->printed && (is_block || c->after_block) ? "\n" : "", text.data);
        fflush(stdout);
        c->printed = true;
        c->after_block = is_block;
    }
    eep_buffer_free(&text);
}

static bool on_row(const eep_unit *unit, const eep_equiv_row *row, void *data)
{
    comparing *c = data;
    c->waiting = eep_grow(c->waiting, &c->waiting_capacity, c->waiting_count + 1, sizeof *row);
    eep_equiv_row *copy = &c->waiting[c->waiting_count++];
    *copy = *row;
    copy->replay = cli_equiv_replay(c->args, unit, row);
    c->delivered++;
    c->differing += row->verdict == EEP_ROW_DIFFERS;
    if (!cli_has(c->args, "json")) {
        print_row(c, copy);
    }
    return true;
}

static bool on_tick(const eep_survey_progress *progress, void *data)
{
    comparing *c = data;
    if (progress->total && cli_progress_due(&c->progress, elapsed(c))) {
        char *text = progress->listing ? eep_format("%zu of %zu units read", progress->done, progress->total)
                                       : eep_format("%zu of %zu functions run, %zu different", progress->done,
                                                    progress->total, c->differing);
        cli_progress_put(&c->progress, progress->done, progress->total, text);
        free(text);
    }
    if ((elapsed(c) - c->stored_at > 1 && !store_rows(c)) || ferror(stdout)) {
        abandon = true;
    }
    return !abandon;
}

static bool read_coverage(const cli_args *args, double *share, eep_error *err)
{
    const char *text = cli_value(args, "min-coverage");
    if (!text) {
        return true;
    }
    char *end = NULL;
    double percent = strtod(text, &end);
    *share = percent / 100;
    if (end == text || (*end && strcmp(end, "%") != 0) || !(percent >= 0 && percent <= 100)) {
        return eep_fail(err, EEP_BAD_INPUT, "--min-coverage is \"%s\"; expected a percentage from 0 to 100",
                        text);
    }
    return *end || percent == 0 || percent >= 1 ||
           eep_fail(err, EEP_BAD_INPUT, "--min-coverage is a percentage; write %g, or %s%% if you mean that",
                    percent * 100, text);
}

static bool read_options(comparing *c, eep_error *err)
{
    const cli_args *args = c->args;
    eep_equiv_options *options = &c->request.options;
    *options = (eep_equiv_options){
        .fpu = EEP_FPU_MANUAL, .min_coverage = 1, .input = cli_value(args, "input"), .abandon = &abandon};
    uint64_t effort = 1;
    bool ok = cli_fpu(args, &options->fpu, err) &&
              cli_number(args, "seed", 0, UINT64_MAX, &options->seed, err) &&
              cli_number(args, "effort", 1, MOST_EFFORT, &effort, err) &&
              read_coverage(args, &options->min_coverage, err) && cli_threads(args, &c->request.threads, err);
    options->effort = (unsigned)effort;
    return ok;
}

static bool read_hints(comparing *c, eep_error *err)
{
    c->hints.program = c->original;
    bool ok = true;
    for (size_t i = 0; ok && i < c->args->given_count; i++) {
        const cli_given *given = &c->args->given[i];
        bool is_signature = strcmp(given->option->name, "signature") == 0;
        if (!is_signature && strcmp(given->option->name, "assume") != 0) {
            continue;
        }
        if (given->value[0] == '@') {
            ok = eep_hints_open(&c->hints, given->value + 1, err);
            continue;
        }
        const char *option = is_signature ? "--signature" : "--assume";
        ok = eep_hints_add(&c->hints, option, given->value, is_signature, err);
        if (!ok && !strpbrk(given->value, "=(")) {
            eep_fail(err, EEP_BAD_INPUT, "%s. To read a file, write %s @FILE", err->message, option);
        }
    }
    return ok;
}

static bool open_debugger(comparing *c, eep_error *err)
{
    const cli_args *args = c->args;
    const char *side = cli_has(args, "side") ? cli_value(args, "side") : "candidate";
    bool of_candidate = strcasecmp(side, "candidate") == 0;
    if (!of_candidate && strcasecmp(side, "original") != 0 && strcasecmp(side, "ref") != 0) {
        return eep_fail(err, EEP_BAD_INPUT, "--side is \"%s\"; expected original or candidate", side);
    }
    if (cli_has(args, "gdb") ? !cli_has(args, "input") : cli_has(args, "side")) {
        return eep_fail(err, EEP_BAD_INPUT, "--gdb is for a replay, with --input; --side goes with both");
    }
    bool ok = cli_debugging_open(args, "difference", &c->debugging, err);
    c->request.options.debugging =
        (eep_equiv_debugging){c->debugging.debugger, of_candidate, c->debugging.first_stop};
    return ok;
}

/* Everything that can be refused is refused here, before the database is touched. */
static bool prepare(comparing *c, eep_error *err)
{
    const cli_args *args = c->args;
    c->request = (eep_survey_request){.original_path = args->operands[0],
                                      .project = &c->project,
                                      .units = cli_values(args, "unit"),
                                      .functions = cli_values(args, "function"),
                                      .hints = &c->hints,
                                      .on_row = on_row,
                                      .on_tick = on_tick,
                                      .data = c};
    for (size_t i = 1; i < args->operand_count; i++) {
        eep_project_add(&c->project, args->operands[i]);
    }
    const char *project = cli_value(args, "project");
    if (!read_options(c, err) || (project && !eep_project_open(&c->project, project, err))) {
        return false;
    }
    c->request.original = c->original = cli_open_program(args, err);
    if (!c->original || !read_hints(c, err) || !open_debugger(c, err)) {
        return false;
    }
    c->survey = eep_survey_create(&c->request, err);
    return c->survey &&
           (!cli_has(args, "input") || eep_survey_size(c->survey) == 1 ||
            eep_fail(err, EEP_BAD_INPUT,
                     "--input is for one function; choose it with --function, and if need be --unit"));
}

/* A replay is no run of its own, and is not kept. */
static bool begin_run(comparing *c, eep_error *err)
{
    const cli_args *args = c->args;
    c->store = eep_store_open(cli_has(args, "input") ? NULL : cli_database(args), true, err);
    if (!c->store) {
        return false;
    }
    eep_buffer candidate = {0};
    eep_buffer adjustments = {0};
    for (size_t i = 1; i < args->operand_count; i++) {
        eep_buffer_puts(&candidate, " ");
        eep_buffer_quote(&candidate, args->operands[i]);
    }
    cli_echo(args, "project", &candidate);
    cli_echo(args, "unit", &candidate);
    cli_echo(args, "function", &candidate);
    cli_equiv_adjustments(args, &adjustments);
    eep_state_adjustment(c->original, &adjustments);
    char hash[65];
    eep_original_hash(c->original, hash);
    c->id =
        eep_equiv_run_begin(c->store,
                            &(eep_equiv_identity){.version = EEP_VERSION,
                                                  .original = args->operands[0],
                                                  .original_hash = hash,
                                                  .candidate = candidate.data + 1,
                                                  .fpu = eep_fpu_name(c->request.options.fpu),
                                                  .adjustments = eep_buffer_text(&adjustments),
                                                  .allow_inconclusive = cli_has(args, "allow-inconclusive")},
                            err);
    eep_buffer_free(&candidate);
    eep_buffer_free(&adjustments);
    if (c->id && !cli_has(args, "recheck")) {
        eep_survey_reuse(c->survey, c->store);
    }
    return c->id;
}

static void warn(const comparing *c, const eep_equiv_run *run)
{
    if (!run->complete) {
        cli_warn("interrupted; what is done is stored, and the same command goes on from there");
        return;
    }
    for (size_t i = 0; i < c->hints.count && !cli_has(c->args, "input"); i++) {
        const char *why = eep_hint_unused(&c->hints, &c->hints.items[i]);
        if (why) {
            cli_warn("%s had no effect: %s", c->hints.items[i].origin, why);
        }
    }
    if (c->project.count && !c->delivered) {
        cli_warn("the two sides have no function's name in common. If %s is stripped, add --symbols",
                 c->args->operands[0]);
    }
}

static void add_replayed(const eep_equiv_row *row, void *list)
{
    json_array_append_new(list, eep_equiv_row_json(row));
}

static void print_result(const comparing *c, const eep_equiv_run *run)
{
    if (!cli_has(c->args, "json")) {
        fputs(c->printed ? "\n" : "", stdout);
        cli_equiv_print_summary(c->args, run, &c->project);
    } else if (cli_has(c->args, "input")) {
        json_t *result = eep_equiv_run_json(run);
        json_object_update_new(result, json_pack("{sn s[]}", "run", "functions"));
        eep_equiv_rows_visit(c->store, c->id, add_replayed, json_object_get(result, "functions"));
        cli_print_json(result);
    } else {
        eep_report_write(&(eep_report){.store = c->store, .equiv = run, .file = stdout},
                         eep_report_equiv_json);
    }
}

static bool compare(comparing *c, int *status, eep_error *err)
{
    bool ok = prepare(c, err) && begin_run(c, err) && eep_survey_run(c->survey, err);
    cli_progress_hide(&c->progress);
    eep_equiv_run run = {0};
    ok = store_rows(c) && ok &&
         eep_equiv_run_finish(c->store, c->id, elapsed(c), c->delivered < eep_survey_size(c->survey), err) &&
         eep_equiv_run_load(c->store, c->id, &run, err);
    if (ok) {
        warn(c, &run);
        print_result(c, &run);
        *status = eep_equiv_run_status(&run);
    }
    eep_equiv_run_free(&run);
    return ok && eep_store_ok(c->store, err);
}

static void release(comparing *c)
{
    eep_store_close(c->store);
    eep_survey_destroy(c->survey);
    free(c->waiting);
    free((void *)c->request.units);
    free((void *)c->request.functions);
    eep_hints_free(&c->hints);
    eep_project_free(&c->project);
    eep_program_destroy(c->original);
}

static int run_equiv(const cli_args *args)
{
    if (!args->operand_count || (args->operand_count == 1 && !cli_has(args, "project"))) {
        return cli_usage(args, "equiv needs the original executable, and a candidate or --project");
    }
    if (cli_replaced(args, "project")) {
        return cli_usage(args, "--project may be given only once");
    }
    /* A second Ctrl-C ends the process. timeout(1) sends SIGTERM twice, so that must not. */
    struct sigaction callers[2];
    abandon = false;
    void (*handler)(int) = cli_has(args, "gdb") ? SIG_DFL : on_signal; /* a replay has nothing to store */
    sigaction(SIGINT, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART | SA_RESETHAND},
              &callers[0]);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, &callers[1]);
    eep_error err;
    comparing c = {.args = args, .started = eep_seconds(CLOCK_MONOTONIC), .err = &err};
    int status = CLI_EXIT_ERROR;
    if (!compare(&c, &status, &err)) {
        status = cli_fail(&err);
    }
    status = cli_debugging_close(&c.debugging, status);
    release(&c);
    sigaction(SIGINT, &callers[0], NULL);
    sigaction(SIGTERM, &callers[1], NULL);
    return status;
}

static const cli_option choice_options[] = {
    {"project", "FILE", "check the units of this objdiff.json", 0},
    {"unit", "PATTERN", "only these units; may be repeated", 0},
    {"function", "PATTERN", "only these functions, by readable or linker name; may be repeated", 0},
    {0},
};

static const cli_option options[] = {
    {"signature", "PROTOTYPE", "a function's types: 'void Move(Actor *a, s16 n)', or @FILE; may be repeated",
     0},
    {"assume", "RANGE", "an input's values: 'a1=0..7', 'Move: a0->0x10=1', or @FILE; may be repeated", 0},
    {"min-coverage", "PERCENT", "the share of each side's branch directions that `agrees` needs (100)", 0},
    {"allow-inconclusive", NULL, "exit with 0 even if a function is inconclusive or has an error", 0},
    {"fpu", "MODEL", "float arithmetic: manual (default), console or ieee", 0},
    {"seed", "N", "the same seed tries the same inputs (0)", 0},
    {"effort", "N", "search N times as long (1)", 0},
    {"input", "WORD", "run only this input, from a difference's replay command", 0},
    {"side", "SIDE", "with --gdb: original, or candidate (default)", 0},
    {"recheck", NULL, "also run the functions that have not changed since an earlier run", 0},
    {"engine", "ENGINE", "changes nothing: equiv always uses the interpreter", 0},
    {"jobs", "N", "threads (one for each processor)", 'j'},
    {"db", "FILE", "where results go (eeparity.db)", 0},
    {"json", NULL, "print the results as JSON", 0},
    {0},
};

const cli_command cli_command_equiv = {
    .name = "equiv",
    .operands = "ORIGINAL [CANDIDATE...]",
    .summary = "test whether recompiled R5900 functions behave as the original's do",
    .details =
        "A CANDIDATE is an object file or a linked executable. Each function that both sides have is run on\n"
        "inputs that are found by search, and is identical, agrees, differs, is inconclusive or has an "
        "error.\n"
        "`agrees` is evidence, not proof. The exit status is 1 if anything differs; otherwise 2 if anything\n"
        "is inconclusive or has an error, or nothing was checked; otherwise 0.",
    .examples =
        "eeparity equiv SLUS_123.45 build/src/player.o --symbols config/symbol_addrs.txt\n"
        "eeparity equiv SLUS_123.45 build/game.elf --function 'Player*'\n"
        "eeparity equiv SLUS_123.45 --project objdiff.json --assume @equiv.txt --allow-inconclusive\n",
    .options = {choice_options, cli_program_options, cli_state_options, options, cli_debugger_options},
    .run = run_equiv,
};
