/* eeparity check: runs both sides, compares, stores. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "cli/progress.h"
#include "cli/selection.h"
#include "cli/side_options.h"
#include "reports/groups.h"
#include "run/resume.h"

enum {
    SHOWN_FAILURES = 10,
    SHOWN_DIFFERENCES = 4,
};

typedef struct {
    const cli_args *args;
    eep_sides sides;
    eep_plan plan;
    eep_buffer selection, replay_options;
    eep_identity identity;
    eep_sweep sweep;
    eep_run run;
    cli_progress progress;
    FILE *out; /* for the text; NULL if only JSON is wanted */
    sigset_t stop_signals, callers_mask;
    int interrupted; /* by this signal */
    size_t failures;
    bool port_has_run;
} checking;

static void add_indented(eep_buffer *out, const char *prefix, const char *text)
{
    for (eep_lines lines = eep_lines_of(text, strlen(text)); eep_lines_next(&lines);) {
        eep_buffer_printf(out, "  %s", prefix);
        eep_buffer_printable(out, lines.line, lines.length);
        eep_buffer_puts(out, "\n");
    }
}

static void describe_failure(const checking *c, const eep_result *result, eep_buffer *out)
{
    const eep_differences *differences = &result->differences;
    eep_buffer_printf(out, "%s: %s\n", result->verdict == EEP_ERROR ? "error" : "mismatch", result->text);
    add_indented(out, "known as: ", result->title ? result->title : "");
    for (size_t i = 0; i < EEP_MIN(differences->count, SHOWN_DIFFERENCES); i++) {
        add_indented(out, "", differences->items[i].text);
    }
    for (size_t i = SHOWN_DIFFERENCES; i < differences->count; i++) {
        eep_buffer_printf(out, "%s%s%s", i == SHOWN_DIFFERENCES ? "  also: " : ", ",
                          differences->items[i].field, i + 1 == differences->count ? "\n" : "");
    }
    if (result->message) { /* a mismatch's first difference has the message's first line */
        const char *rest = strchrnul(result->message, '\n');
        add_indented(out, "", differences->count ? rest + (*rest != '\0') : result->message);
    }
    if (result->port_errors && c->failures == 1) {
        add_indented(out, "port: ", result->port_errors);
    }
    if (result->verdict == EEP_MISMATCHED) {
        eep_buffer_puts(out, "  ");
        eep_bisect_command(eep_buffer_text(&c->replay_options), result->text, eep_result_summary(result),
                           out);
        eep_buffer_puts(out, "\n");
    }
}

static void note_port_has_run(checking *c)
{
    if (!c->port_has_run && !c->run.counts.batches_done) {
        eep_identity_forget_outputs(&c->sides, c->sweep.store, &c->run);
    }
    c->port_has_run = true;
}

static void show_result(const eep_result *result, void *data)
{
    checking *c = data;
    note_port_has_run(c);
    bool failed = result->verdict == EEP_MISMATCHED || result->verdict == EEP_ERROR;
    if (!failed || !c->out || ++c->failures > SHOWN_FAILURES) {
        return;
    }
    eep_buffer text = {0};
    describe_failure(c, result, &text);
    cli_progress_hide(&c->progress);
    fprintf(c->out, "%s\n", text.data);
    fflush(c->out);
    eep_buffer_free(&text);
}

/* Takes all that are pending: timeout(1) sends its signal twice. */
static bool take_signals(checking *c)
{
    for (int number; (number = sigtimedwait(&c->stop_signals, NULL, &(struct timespec){0})) > 0;) {
        c->interrupted = number;
    }
    return c->interrupted;
}

static void restore_signals(checking *c)
{
    take_signals(c);
    pthread_sigmask(SIG_SETMASK, &c->callers_mask, NULL);
}

/* From here on, another Ctrl-C ends even a case that never would. */
static void stop_cases(void *data)
{
    checking *c = data;
    sigset_t mask = c->callers_mask;
    sigaddset(&mask, SIGTERM);
    take_signals(c);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (c->args->supplied && c->args->supplied->abandon) {
        c->args->supplied->abandon();
    }
}

static bool keep_going(const eep_progress *progress, void *data)
{
    checking *c = data;
    if (!c->args->quiet) {
        cli_progress_show(&c->progress, progress);
    }
    if (take_signals(c)) {
        cli_progress_hide(&c->progress);
        if (!c->args->quiet) {
            cli_warn("interrupted; storing what is done");
        }
    }
    return !c->interrupted && !(c->out && ferror(c->out));
}

/* Everything that can be refused is refused here, before the database is touched. */
static bool prepare(checking *c, eep_error *err)
{
    const cli_args *args = c->args;
    c->sweep = (eep_sweep){.plan = &c->plan,
                           .run = &c->run,
                           .coverage = cli_has(args, "coverage"),
                           .on_result = show_result,
                           .on_tick = keep_going,
                           .on_stop = stop_cases,
                           .data = c};
    if (!cli_threads(args, &c->sweep.threads, err) ||
        !cli_seconds(args, "time-limit", &c->sweep.time_limit, err) ||
        !cli_number(args, "max-mismatches", 1, INT64_MAX, &c->sweep.max_mismatches, err) ||
        !cli_sides_open(args, &c->sides, err)) {
        return false;
    }
    if (c->sweep.coverage && (c->sides.digests || !c->sides.opened.program)) {
        return eep_fail(err, EEP_BAD_INPUT, "--coverage is of the original, which this check does not run");
    }
    eep_worker *worker = eep_worker_create(&c->sides);
    bool ok = cli_plan_make(args, worker, false, &c->plan, &c->selection, err) &&
              (c->sides.digests || eep_plan_check_machines(&c->plan, worker, err));
    eep_worker_destroy(worker);
    if (!ok ||
        !eep_identity_make(&c->plan, cli_value(args, "port-id"), cli_database(args), &c->identity, err)) {
        return false;
    }
    cli_sides_text(args, &c->sides, &c->replay_options);
    c->identity.is.sides = eep_buffer_text(&c->replay_options);
    c->identity.is.selection = eep_buffer_text(&c->selection) + 1;
    return true;
}

static bool find_resumed(checking *c, int64_t *id, eep_error *err)
{
    bool restart = cli_has(c->args, "resume-or-restart");
    if (!restart && !cli_has(c->args, "resume")) {
        return true;
    }
    eep_buffer note = {0};
    bool ok = eep_resume_find(&c->sides, c->sweep.store, &c->identity, restart, id, &note, err);
    if (!note.size && !*id) {
        eep_buffer_printf(&note, "%s has no run of these cases to resume, so this is a new one",
                          eep_store_path(c->sweep.store));
    }
    if (ok && note.size && !c->args->quiet) {
        cli_warn("%s", note.data);
    }
    eep_buffer_free(&note);
    return ok;
}

static bool begin_run(checking *c, eep_error *err)
{
    eep_store *store = c->sweep.store = eep_store_open(cli_database(c->args), true, err);
    int64_t id = 0;
    if (!store || !find_resumed(c, &id, err)) {
        return false;
    }
    if (!id) {
        eep_store_begin(store, true);
        id = eep_run_create(store, &c->identity.is);
        if (!eep_store_end(store, err)) {
            return false;
        }
    }
    return eep_run_load(store, id, &c->run, err);
}

/* The signals are blocked in every thread and polled between batches, so that none lands inside a write. */
static bool sweep(checking *c, eep_error *err)
{
    sigemptyset(&c->stop_signals);
    sigaddset(&c->stop_signals, SIGINT);
    sigaddset(&c->stop_signals, SIGTERM);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_DFL) { /* not under nohup */
        sigaddset(&c->stop_signals, SIGHUP);
    }
    pthread_sigmask(SIG_BLOCK, &c->stop_signals, &c->callers_mask);
    bool was_complete = c->run.counts.batches_done && eep_run_complete(&c->run);
    bool ok = eep_sweep_cases(&c->sweep, err);
    note_port_has_run(c);
    restore_signals(c);
    cli_progress_hide(&c->progress);
    if (ok && was_complete && !c->args->quiet) {
        cli_warn("run %lld was already finished; this is its stored verdict", (long long)c->run.id);
    }
    if (!ok && err->status == EEP_SYSTEM) {
        eep_fail(err, EEP_SYSTEM, "%.900s\nWhat was stored is whole; --resume goes on from there",
                 err->message);
    }
    if (ok && c->sweep.hopeless_kind && !c->args->quiet) {
        cli_warn("the port failed on every %s case so far. If it lacks that kind, it should answer "
                 "\"unsupported\", "
                 "or choose the kinds that it has with --kind",
                 c->sweep.hopeless_kind->name);
    }
    return ok;
}

static bool print_verdict(checking *c, eep_error *err)
{
    int64_t id = c->run.id;
    eep_run_free(&c->run);
    if (!eep_run_load(c->sweep.store, id, &c->run, err)) {
        return false;
    }
    if (!c->out) {
        return true;
    }
    eep_buffer text = {0};
    if (c->failures > SHOWN_FAILURES) {
        eep_buffer_printf(&text, "%zu more are not shown; see: eeparity report %lld",
                          c->failures - SHOWN_FAILURES, (long long)id);
        cli_echo(c->args, "db", &text);
        eep_buffer_puts(&text, "\n\n");
    }
    bool ok = eep_report_groups_text(c->sweep.store, &c->run, &text, err);
    eep_run_verdict_text(&c->run, &text);
    const char *last = memrchr(text.data, '\n', text.size - 1) + 1;
    bool colour = c->out == stdout && isatty(STDOUT_FILENO) && !getenv("NO_COLOR");
    const char *tint = eep_run_status(&c->run) || !eep_run_complete(&c->run) ? "\033[1;31m" : "\033[1;32m";
    fprintf(c->out, "%.*s%s%s%s", (int)(last - text.data), text.data, colour ? tint : "", last,
            colour ? "\033[0m" : "");
    eep_buffer_free(&text);
    return ok;
}

/* Leaves *status alone unless the verdict stands. */
static bool check(checking *c, int *status, eep_error *err)
{
    if (!prepare(c, err) || !begin_run(c, err) || !sweep(c, err) || !print_verdict(c, err)) {
        return false;
    }
    bool must_finish = c->interrupted || cli_has(c->args, "git-bisect");
    if (eep_run_complete(&c->run) || !must_finish || eep_run_status(&c->run)) {
        *status = eep_run_status(&c->run);
    }
    return true;
}

static void release(checking *c)
{
    eep_store_close(c->sweep.store);
    eep_run_free(&c->run);
    eep_identity_free(&c->identity);
    eep_buffer_free(&c->selection);
    eep_buffer_free(&c->replay_options);
    cli_plan_free(&c->plan);
    cli_sides_close(&c->sides);
}

static int run_check(const cli_args *args)
{
    checking c = {.args = args, .out = cli_has(args, "json") ? NULL : stdout};
    eep_error err;
    int status = CLI_EXIT_ERROR;
    if (!check(&c, &status, &err)) {
        cli_fail(&err);
    } else if (!c.out) {
        cli_print_json(eep_run_json(&c.run));
    }
    release(&c);
    return status;
}

static const cli_option options[] = {
    {"failures", "RUN", "the cases that mismatched or had an error in an earlier run", 0},
    {"expect", "DIGESTS", "compare with the output of `dump --digest`, in place of the original", 0},
    {"port-id", "TEXT", "identifies the port's build; --resume and merge refuse another", 0},
    {"db", "FILE", "where results go (eeparity.db)", 0},
    {"resume", NULL, "finish the run that this same command began", 0},
    {"resume-or-restart", NULL, "the same, but start a new run if the port or anything else has changed", 0},
    {"fail-on-skip", NULL, "exit with 1 if the port skipped a case", 0},
    {"max-mismatches", "N", "stop after this many", 0},
    {"time-limit", "TIME", "stop after this long: 90, 90s, 15m or 8h", 0},
    {"coverage", NULL, "store the original's disassembly, so that `report` can show what never ran", 0},
    {"git-bisect", NULL, "exit with 125 when there is no telling, so that `git bisect run` skips the commit",
     0},
    {"json", NULL, "print the verdict as JSON", 0},
    {0},
};

const cli_command cli_command_check = {
    .name = "check",
    .operands = "[CASE...]",
    .summary = "run the original and the port, compare every field, and store what differs",
    .details =
        "With no cases, it checks --story, --edges and --random 100. A CASE is \"KIND KEY=VALUE...\", or a\n"
        "line in the target's own notation, which may stand for several cases. The exit status is 1 if\n"
        "anything mismatched; otherwise 2 if there was an error or nothing was checked; otherwise 0.",
    .examples = "eeparity check\n"
                "eeparity check --disc game.iso --require-game --port-cmd 'python3 my_port.py' --random 500\n"
                "eeparity check --target game.py 'level seed=7'\n"
                "eeparity check --all --shard 1/4 --resume\n",
    .options = {cli_selection_options, cli_disc_options, cli_port_options, options},
    .run = run_check,
};

bool eep_check(const eep_supplied_target *supplied, const char *const *words, eep_check_result *result,
               eep_error *err)
{
    *result = (eep_check_result){.status = CLI_EXIT_ERROR};
    cli_args args;
    size_t size = 0;
    checking c = {.args = &args, .out = open_memstream(&result->text, &size)};
    if (!c.out) {
        return eep_fail(err, EEP_SYSTEM, "out of memory");
    }
    bool ok = cli_parse(&cli_command_check, words, &args, err);
    eep_json_never_run_short();
    args.supplied = supplied;
    args.quiet = true;
    ok = ok && check(&c, &result->status, err);
    fclose(c.out);
    if (ok) {
        eep_buffer json = {0};
        eep_json_append(&json, eep_run_json(&c.run));
        result->json = json.data;
    } else {
        eep_check_result_free(result);
    }
    release(&c);
    cli_args_free(&args);
    if (c.interrupted) {
        raise(c.interrupted);
    }
    return ok;
}

void eep_check_result_free(eep_check_result *result)
{
    free(result->json);
    free(result->text);
    result->json = result->text = NULL;
}
