/* eeparity dump: one side's snapshots, as lines of JSON. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "bridge/digests.h"
#include "cli/selection.h"
#include "cli/side_options.h"

enum {
    WINDOW_A_THREAD = 16
};

typedef struct {
    eep_rig rig;
    eep_plan plan;
    bool port, digest;
    size_t cases, failed;
    bool broken;
} dumping;

typedef struct {
    const dumping *d;
    eep_worker *worker;
    eep_cases cases;
    eep_snapshot *snapshot;
} dumper;

typedef struct {
    eep_buffer lines;
    size_t cases, failed;
    bool broken;
    eep_error why;
} dumped;

static void *begin_dumper(void *data)
{
    const dumping *d = data;
    dumper *t = eep_alloc(1, sizeof *t);
    *t = (dumper){.d = d, .worker = eep_worker_create(&d->rig), .snapshot = eep_snapshot_create()};
    return t;
}

static void finish_dumper(void *state)
{
    dumper *t = state;
    eep_worker_destroy(t->worker);
    eep_cases_free(&t->cases);
    eep_snapshot_destroy(t->snapshot);
    free(t);
}

static void add_member(eep_buffer *out, const char *before, const char *text)
{
    eep_buffer_puts(out, before);
    eep_json_append(out, eep_json_text(text));
}

static void add_snapshot(const eep_rig *rig, const eep_job *job, const eep_snapshot *snapshot,
                         eep_buffer *out)
{
    bool ok = snapshot->outcome == EEP_OK;
    add_member(out, "{\"case\":", job->text);
    add_member(out, ",\"outcome\":", eep_outcome_name(snapshot->outcome));
    if (ok) {
        eep_buffer_puts(out, ",\"fields\":");
        eep_snapshot_json(snapshot, job->kind->fields, out);
        eep_types_json(snapshot, job->kind->fields, out);
    } else {
        add_member(out, ",\"fields\":{},\"message\":", eep_snapshot_message(snapshot));
    }
    add_member(out, ",\"disc\":", rig->opened.name);
    add_member(out, ",\"fpu\":", eep_fpu_name(rig->setup.fpu));
    eep_digest_adjustments(rig, out);
    eep_buffer_puts(out, "}");
}

static void *dump_item(void *state, uint64_t number)
{
    dumper *t = state;
    const dumping *d = t->d;
    dumped *out = eep_alloc(1, sizeof *out);
    out->broken = !eep_plan_item(&d->plan, t->worker, number, &t->cases, &out->why);
    for (const char *text = NULL; !out->broken && (text = eep_cases_next(&t->cases, text));) {
        eep_job job;
        if (!eep_worker_prepare(t->worker, text, &job, &out->why)) {
            out->broken = !eep_fail_within(&out->why, "%s", text);
            break;
        }
        if (d->port) {
            eep_worker_run_port(t->worker, &job, NULL, t->snapshot);
        } else {
            eep_worker_run_original(t->worker, &job, t->snapshot);
        }
        if ((out->broken = !eep_worker_ok(t->worker, &out->why))) {
            break;
        }
        (d->digest ? eep_digest_line : add_snapshot)(&d->rig, &job, t->snapshot, &out->lines);
        eep_buffer_puts(&out->lines, "\n");
        out->cases++;
        out->failed += t->snapshot->outcome == EEP_HANG || t->snapshot->outcome == EEP_FAULT;
    }
    return out;
}

static bool print_item(void *data, void *result)
{
    dumping *d = data;
    const dumped *item = result;
    fputs(eep_buffer_text(&item->lines), stdout);
    d->cases += item->cases;
    d->failed += item->failed;
    d->broken = item->broken && cli_fail(&item->why);
    return !d->broken && !ferror(stdout);
}

static void release_item(void *result)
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

static bool dump(const cli_args *args, dumping *d, eep_error *err)
{
    unsigned threads = 0;
    if (!cli_threads(args, &threads, err) || !cli_rig_open(args, &d->rig, err)) {
        return false;
    }
    if (!d->port && !d->rig.opened.program) {
        return eep_fail(err, EEP_BAD_INPUT, "target %s has no original to run; try --side port",
                        d->rig.target->name);
    }
    if (d->port && d->rig.opened.is_game) {
        disown_game(&d->rig.opened);
    }
    eep_worker *worker = eep_worker_create(&d->rig);
    eep_buffer words = {0};
    bool ok = cli_plan_make(args, worker, true, &d->plan, &words, err) &&
              (d->port || eep_plan_check_machines(&d->plan, worker, err));
    eep_buffer_free(&words);
    eep_worker_destroy(worker);
    return ok && eep_pool_run(&(eep_pool){.end = eep_plan_items(&d->plan),
                                          .threads = threads,
                                          .window = WINDOW_A_THREAD * (size_t)threads,
                                          .data = d,
                                          .begin = begin_dumper,
                                          .work = dump_item,
                                          .finish = finish_dumper,
                                          .deliver = print_item,
                                          .release = release_item},
                              err);
}

static int run_dump(const cli_args *args)
{
    const char *side = cli_has(args, "side") ? cli_value(args, "side") : "ref";
    dumping d = {.port = strcasecmp(side, "port") == 0, .digest = cli_has(args, "digest")};
    if (!d.port && strcasecmp(side, "ref") != 0) {
        return cli_usage(args, "--side is \"%s\"; expected ref or port", side);
    }
    if (!d.port && !cli_has(args, "side") && (cli_has(args, "port") || cli_has(args, "port-cmd"))) {
        return cli_usage(args, "a port is given, but no side; add --side port");
    }
    if (cli_has(args, "with") && (!d.port || d.digest)) {
        return cli_usage(args, "--with changes what the port gets; it needs --side port, and no --digest");
    }
    eep_error err;
    int status = dump(args, &d, &err) ? CLI_EXIT_OK : cli_fail(&err);
    if (d.failed) {
        cli_warn("%zu of %zu cases hung or faulted; their lines say so", d.failed, d.cases);
    } else if (!status && !d.broken && !d.cases) {
        cli_warn("no case was chosen");
    }
    cli_plan_free(&d.plan);
    cli_rig_close(&d.rig);
    return d.broken || d.failed || !d.cases ? CLI_EXIT_ERROR : status;
}

static const cli_option options[] = {
    {"side", "ref|port", "the original (the default) or the port", 0},
    {"digest", NULL, "CRCs in place of the long fields, for `check --expect`", 0},
    {"json", NULL, "changes nothing: the output is always JSON", 0},
    {0},
};

const cli_command cli_command_dump = {
    .name = "dump",
    .operands = "[CASE|ADDRESS...]",
    .summary = "print one side's result for each case, as a line of JSON",
    .details = "Arrays are flat, and a float is its 32 bits. The exit status is 2 if a case hung or faulted.",
    .examples = "eeparity dump --side ref \"area words=0,13,26\"\n"
                "eeparity dump --side port --kind field \"bursting passed over aqua field\"\n"
                "eeparity dump --digest --disc infection.iso --story --random 500 > digests.jsonl\n",
    .options = {options, cli_selection_options, cli_disc_options, cli_port_options + CLI_COMPARING_OPTIONS},
    .run = run_dump,
};
