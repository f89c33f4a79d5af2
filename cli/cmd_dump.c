/* eeparity dump: one side's snapshots, as lines of JSON. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "bridge/digests.h"
#include "cli/debugging.h"
#include "cli/selection.h"
#include "cli/side_options.h"
#include "diff/snapshot_json.h"

enum {
    WINDOW_A_THREAD = 16
};

typedef struct {
    eep_sides sides;
    eep_plan plan;
    eep_buffer adjustments;
    eep_digest_source source;
    bool port, digest;
    cli_debugging debugging;
    size_t cases, failed;
    bool broken;
} dumping;

typedef struct {
    eep_buffer lines;
    size_t cases, failed;
    bool broken;
    eep_error why;
} dumped;

static void *begin_thread(void *data)
{
    const dumping *d = data;
    return eep_worker_create(&d->sides);
}

static void finish_thread(void *data, void *worker)
{
    (void)data;
    eep_worker_destroy(worker);
}

static void add_member(eep_buffer *out, const char *before, const char *text)
{
    eep_buffer_puts(out, before);
    eep_json_append(out, eep_json_text(text));
}

static void add_snapshot(const eep_digest_source *source, const eep_resolved_case *resolved,
                         const eep_snapshot *snapshot, eep_buffer *out)
{
    bool ok = snapshot->outcome == EEP_OK;
    add_member(out, "{\"case\":", resolved->text);
    add_member(out, ",\"outcome\":", eep_outcome_name(snapshot->outcome));
    if (ok) {
        eep_buffer_puts(out, ",\"fields\":");
        eep_snapshot_json(snapshot, resolved->kind->fields, source->filter, out);
        eep_types_json(snapshot, resolved->kind->fields, source->filter, out);
    } else {
        add_member(out, ",\"fields\":{},\"message\":", eep_snapshot_message(snapshot));
    }
    add_member(out, ",\"disc\":", source->disc->name);
    add_member(out, ",\"fpu\":", eep_fpu_name(source->fpu));
    eep_digest_adjustments(source, out);
    eep_buffer_puts(out, "}");
}

static void dump_case(const dumping *d, eep_worker *worker, const eep_resolved_case *resolved, dumped *out)
{
    eep_snapshot *snapshot = d->port ? worker->port : worker->original;
    if (d->port) {
        eep_worker_run_port(worker, resolved, NULL, snapshot);
    } else {
        eep_worker_run_original(worker, resolved, snapshot);
    }
    if ((out->broken = !eep_worker_ok(worker, &out->why))) {
        return;
    }
    (d->digest ? eep_digest_line : add_snapshot)(&d->source, resolved, snapshot, &out->lines);
    eep_buffer_puts(&out->lines, "\n");
    out->cases++;
    out->failed += snapshot->outcome == EEP_HANG || snapshot->outcome == EEP_FAULT;
}

static void *dump_batch(void *data, void *state, uint64_t number)
{
    const dumping *d = data;
    eep_worker *worker = state;
    eep_cases cases = {0};
    dumped *out = eep_alloc(1, sizeof *out);
    out->broken = !eep_plan_batch(&d->plan, worker, number, &cases, &out->why);
    for (const char *text = NULL; !out->broken && (text = eep_cases_next(&cases, text));) {
        eep_resolved_case resolved;
        if (eep_worker_prepare(worker, text, &resolved, &out->why)) {
            dump_case(d, worker, &resolved, out);
        } else {
            out->broken = !eep_fail_within(&out->why, "%s", text);
        }
    }
    eep_cases_free(&cases);
    return out;
}

static bool print_batch(void *data, void *result)
{
    dumping *d = data;
    const dumped *batch = result;
    fputs(eep_buffer_text(&batch->lines), stdout);
    d->cases += batch->cases;
    d->failed += batch->failed;
    d->broken = batch->broken && cli_fail(&batch->why);
    return !d->broken && !ferror(stdout);
}

static void release_batch(void *result)
{
    eep_buffer_free(&((dumped *)result)->lines);
    free(result);
}

/* `check --expect` believes a line, so what a port made must not pass for a recording of the game. */
static void disown_game(eep_opened *disc)
{
    char *name = eep_format("a port's results (not the game), with the tables of %s", disc->name);
    snprintf(disc->name, sizeof disc->name, "%s", name);
    disc->is_game = false;
    free(name);
}

static bool debug(const cli_args *args, dumping *d, eep_worker *worker, eep_error *err)
{
    eep_resolved_case resolved;
    eep_machine *m =
        cli_one_case(args, worker, &resolved, err) ? eep_worker_machine(worker, resolved.kind, err) : NULL;
    if (!m || !cli_debugging_open(args, NULL, &d->debugging, err)) {
        return false;
    }
    dumped *out = eep_alloc(1, sizeof *out);
    eep_debugger_attach(d->debugging.debugger, m, d->debugging.first_stop);
    dump_case(d, worker, &resolved, out);
    bool ran = eep_debugger_leave(d->debugging.debugger);
    if (ran) {
        print_batch(d, out);
    }
    release_batch(out);
    return ran || eep_fail(err, EEP_BAD_INPUT, "ended by the debugger");
}

static bool dump(const cli_args *args, dumping *d, eep_error *err)
{
    unsigned threads = 0;
    if (!cli_threads(args, &threads, err) || !cli_sides_open(args, &d->sides, err)) {
        return false;
    }
    if (!d->port && !d->sides.opened.program) {
        return eep_fail(err, EEP_BAD_INPUT, "target %s has no original to run; try --side port",
                        d->sides.target->name);
    }
    if (d->port && d->sides.opened.is_game) {
        disown_game(&d->sides.opened);
    }
    eep_sides_adjustments(&d->sides, &d->adjustments);
    for (const char *const *file = d->sides.setup.symbol_files; *file; file++) {
        eep_buffer_puts(&d->adjustments, " --symbols ");
        eep_buffer_quote(&d->adjustments, basename(*file));
    }
    d->source = (eep_digest_source){&d->sides.opened, d->sides.setup.fpu, &d->sides.filter,
                                    eep_buffer_text(&d->adjustments)};
    eep_worker *worker = eep_worker_create(&d->sides);
    eep_buffer words = {0};
    bool debugs = cli_has(args, "gdb") || cli_has(args, "gdb-at");
    bool ok = debugs ? debug(args, d, worker, err)
                     : cli_plan_make(args, worker, true, &d->plan, &words, err) &&
                           (d->port || eep_plan_check_machines(&d->plan, worker, err));
    eep_buffer_free(&words);
    eep_worker_destroy(worker);
    if (!ok || debugs) {
        return ok;
    }
    return eep_in_parallel(&(eep_parallel_work){.end = eep_plan_batches(&d->plan),
                                                .threads = threads,
                                                .window = WINDOW_A_THREAD * (size_t)threads,
                                                .data = d,
                                                .begin = begin_thread,
                                                .work = dump_batch,
                                                .finish = finish_thread,
                                                .deliver = print_batch,
                                                .release = release_batch},
                           err);
}

static int run_dump(const cli_args *args)
{
    eep_error err;
    cli_side side = CLI_SIDE_REF;
    if (!cli_read_side(args, &side, &err)) {
        return cli_fail(&err);
    }
    dumping d = {.port = side == CLI_SIDE_PORT, .digest = cli_has(args, "digest")};
    if (!d.port && !cli_has(args, "side") && (cli_has(args, "port") || cli_has(args, "port-cmd"))) {
        return cli_usage(args, "a port is given, but no side; add --side port");
    }
    if (cli_has(args, "with") && (!d.port || d.digest)) {
        return cli_usage(args, "--with changes what the port gets; it needs --side port, and no --digest");
    }
    for (const cli_option *option = cli_selection_options; cli_has(args, "gdb") && option->name; option++) {
        if (d.port || (cli_has(args, option->name) && strcmp(option->name, "kind") != 0)) {
            return cli_usage(args, "--gdb is for the original's side of one case, given as an argument");
        }
    }
    int status = dump(args, &d, &err) ? CLI_EXIT_OK : cli_fail(&err);
    if (d.failed) {
        cli_warn("%zu of %zu cases hung or faulted; their lines say so", d.failed, d.cases);
    } else if (!status && !d.broken && !d.cases) {
        cli_warn("no case was chosen");
    }
    eep_buffer_free(&d.adjustments);
    cli_plan_free(&d.plan);
    cli_sides_close(&d.sides);
    return cli_debugging_close(&d.debugging, d.broken || d.failed || !d.cases ? CLI_EXIT_ERROR : status);
}

static const cli_option options[] = {
    {"side", "ref|port", "the original (the default) or the port", 0},
    {"digest", NULL, "CRCs in place of the long fields, for `check --expect`", 0},
    {"json", NULL, "changes nothing: the output is always JSON", 0},
    {0},
};

const cli_command cli_command_dump = {
    .name = "dump",
    .operands = "[CASE...]",
    .summary = "print one side's result for each case, as a line of JSON",
    .details = "Arrays are flat, and a float is its 32 bits. The exit status is 2 if a case hung or faulted.",
    .examples = "eeparity dump --side ref --target game.py 'level seed=7'\n"
                "eeparity dump --digest --disc game.iso --story --random 500 > digests.jsonl\n",
    .options = {options, cli_selection_options, cli_disc_options, cli_port_options, cli_debugger_options},
    .run = run_dump,
};
