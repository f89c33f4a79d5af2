#include "cli/selection.h"

#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/side_options.h"
#include "corpus/list.h"
#include "reports/run.h"
#include "run/field_names.h"

const cli_option cli_selection_options[] = {
    {"cases", "FILE", "cases, one a line; - is standard input", 0},
    {"story", NULL, "the target's fixed list of cases", 0},
    {"edges", NULL, "awkward cases: the ends and pairs of the keys, and what a search of the original finds",
     0},
    {"random", "N", "N different batches of cases, picked by the seed", 0},
    {"seed", "S", "the seed of --random and --edges (0)", 0},
    {"all", NULL, "every case that the target can list", 0},
    {"kind", "KIND,...", "only cases of these kinds", 0},
    {"shard", "I/N", "only the Ith of N equal parts, counting from 1", 0},
    {"jobs", "N", "threads (one for each processor)", 'j'},
    {0},
};

enum {
    DEFAULT_RANDOM = 100,
    MOST_THREADS = 1024,
    MOST_SHARDS = 1000000,
};

bool cli_threads(const cli_args *args, unsigned *threads, eep_error *err)
{
    cpu_set_t allowed;
    uint64_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint64_t)CPU_COUNT(&allowed) : 1;
    bool ok = cli_number(args, "jobs", 1, MOST_THREADS, &count, err);
    *threads = (unsigned)count;
    return ok;
}

/* The length of "key=" at the start of an operand, or 0. */
static size_t key_length(const char *operand)
{
    size_t length = strcspn(operand, "= \t");
    return length && operand[length] == '=' ? length + 1 : 0;
}

size_t cli_operand_lines(const cli_args *args, eep_buffer *lines)
{
    bool bare_words = true;
    for (size_t i = 0; i < args->operand_count; i++) {
        bare_words &= !strpbrk(args->operands[i], " \t=,;");
    }
    size_t count = 0;
    for (size_t i = 0; i < args->operand_count; i++) {
        const char *operand = args->operands[i];
        size_t key = key_length(operand);
        bool continues = i > 0 && (bare_words || key);
        eep_buffer_add(lines, continues ? " " : "", i > 0);
        count += !continues;
        if (key && !strpbrk(operand + key, "=\"")) { /* the shell has taken the quotes off its value */
            eep_buffer_add(lines, operand, key);
            eep_buffer_printf(lines, strpbrk(operand, " \t'") ? "\"%s\"" : "%s", operand + key);
        } else {
            eep_buffer_puts(lines, operand);
        }
    }
    eep_buffer_add(lines, "", count > 0);
    return count;
}

bool cli_check_kinds(const eep_sides *sides, const char *const *kinds, eep_error *err)
{
    for (; *kinds; kinds++) {
        if (!eep_sides_kind(sides, *kinds, err)) {
            return eep_fail_within(err, "--kind");
        }
    }
    return true;
}

static bool read_shard(const cli_args *args, eep_plan *plan, eep_error *err)
{
    const char *text = cli_value(args, "shard");
    char *copy = eep_strdup(text ? text : "1/1");
    char *count = copy;
    const char *index = strsep(&count, "/");
    bool ok = count && eep_parse_uint(index, &plan->shard) && eep_parse_uint(count, &plan->shards) &&
              plan->shard >= 1 && plan->shard <= plan->shards && plan->shards <= MOST_SHARDS;
    free(copy);
    return ok || eep_fail(err, EEP_BAD_INPUT,
                          "--shard is \"%s\"; expected I/N, with I from 1 to N and N at most %d", text,
                          MOST_SHARDS);
}

static bool add_operands(const cli_args *args, eep_worker *worker, eep_plan *plan, eep_buffer *words,
                         eep_error *err)
{
    eep_buffer lines = {0};
    size_t count = cli_operand_lines(args, &lines);
    bool ok = true;
    for (size_t at = 0; ok && at < lines.size; at += strlen(lines.data + at) + 1) {
        ok = eep_plan_add_line(plan, worker, lines.data + at, err);
        if (!ok && access(lines.data + at, F_OK) == 0) {
            eep_fail(err, EEP_BAD_INPUT,
                     "\"%.200s\" is a file, not a case; a list of cases goes after --cases, "
                     "and a disc after --disc",
                     lines.data + at);
        }
    }
    if (count) {
        eep_buffer_puts(words, " ");
        eep_buffer_quote(words, lines.data);
    }
    if (count > 1) {
        eep_buffer_printf(words, " and %zu more", count - 1);
    }
    eep_buffer_free(&lines);
    return ok;
}

static bool add_files(const cli_args *args, eep_worker *worker, eep_plan *plan, eep_error *err)
{
    const char **paths = cli_values(args, "cases");
    bool ok = true;
    for (const char **path = paths; ok && *path; path++) {
        eep_buffer text = {0};
        ok = eep_file_read(*path, EEP_LIST_BYTES, &text, err) &&
             eep_plan_add_list(plan, worker, eep_file_name(*path), eep_buffer_text(&text), text.size, err);
        eep_buffer_free(&text);
    }
    free(paths);
    return ok;
}

typedef struct {
    eep_plan *plan;
    eep_worker *worker;
    eep_error *err;
    bool ok;
} rerun;

static bool add_if_failed(eep_verdict verdict, const char *text, void *data)
{
    rerun *r = data;
    if (verdict == EEP_MISMATCHED || verdict == EEP_ERROR) {
        r->ok = eep_plan_add_line(r->plan, r->worker, text, r->err);
    }
    return r->ok;
}

/* With --port-cmd forgotten, the built-in port would seem to have fixed them all. */
static void warn_of_other_sides(const cli_args *args, const eep_sides *sides, const eep_run *run)
{
    eep_buffer options = {0};
    cli_sides_text(args, sides, &options);
    if (strcmp(eep_buffer_text(&options), run->is.sides) != 0) {
        cli_warn("run %" PRId64 " was made with%s, and this check is with%s", run->id,
                 *run->is.sides ? run->is.sides : " the defaults",
                 options.size ? options.data : " the defaults");
    }
    eep_buffer_free(&options);
}

static bool add_failures_of(const cli_args *args, const char *text, eep_worker *worker, eep_plan *plan,
                            eep_error *err)
{
    uint64_t id = 0;
    if (!cli_parse_number("failures", text, 1, INT64_MAX, &id, err)) {
        return false;
    }
    eep_store *store = eep_store_open(cli_database(args), false, err);
    eep_run run = {0};
    rerun r = {plan, worker, err, true};
    bool ok =
        store && eep_run_load(store, (int64_t)id, &run, err) &&
        (run.counts.mismatched + run.counts.errors > 0 ||
         eep_fail(err, EEP_BAD_INPUT, "--failures: run %" PRIu64 " has no failed case to check again", id)) &&
        eep_run_visit(store, run.id, add_if_failed, &r, err) && r.ok;
    if (ok && !args->quiet) {
        warn_of_other_sides(args, plan->sides, &run);
    }
    eep_run_free(&run);
    eep_store_close(store);
    return ok;
}

static bool add_failures(const cli_args *args, eep_worker *worker, eep_plan *plan, eep_error *err)
{
    const char **runs = cli_values(args, "failures");
    bool ok = true;
    for (const char **run = runs; ok && *run; run++) {
        ok = add_failures_of(args, *run, worker, plan, err);
    }
    free(runs);
    return ok;
}

/* A larger --random extends a smaller one, so the largest has them all. */
static bool count_random(const cli_args *args, uint64_t *largest, eep_error *err)
{
    const char **texts = cli_values(args, "random");
    bool ok = true;
    *largest = *texts ? 0 : DEFAULT_RANDOM;
    for (const char **text = texts; ok && *text; text++) {
        uint64_t count = 0;
        ok = cli_parse_number("random", *text, 0, UINT64_MAX, &count, err);
        *largest = EEP_MAX(*largest, count);
    }
    free(texts);
    return ok;
}

static bool given_once(const cli_args *args, const char *name, eep_error *err)
{
    return !cli_replaced(args, name) ||
           eep_fail(err, EEP_BAD_INPUT, "--%s is both %s and %s; a run has one, so make a run for each", name,
                    cli_replaced(args, name), cli_value(args, name));
}

/* The default of release 1.0.0 had no --edges. If the latest run of this shard is an unfinished one of the
 * plan as it stands, that is the run to resume. */
static bool resumes_without_edges(const cli_args *args, const eep_plan *plan)
{
    eep_error ignored;
    bool resumes = cli_has(args, "resume") || cli_has(args, "resume-or-restart");
    eep_store *store = resumes ? eep_store_open(cli_database(args), false, &ignored) : NULL;
    if (!store) {
        return false;
    }
    char hash[65];
    eep_plan_hash(plan, hash);
    resumes = eep_store_do(store,
                           "SELECT selection_hash = ? AND items_done < items FROM runs"
                           " WHERE shard = ? AND shards = ? ORDER BY id DESC LIMIT 1",
                           "sii", hash, (int64_t)plan->shard, (int64_t)plan->shards);
    eep_store_close(store);
    return resumes;
}

static bool add_sets(const cli_args *args, eep_worker *worker, eep_plan *plan, eep_buffer *words,
                     eep_error *err)
{
    bool chosen = args->operand_count || cli_has(args, "cases") || cli_has(args, "story") ||
                  cli_has(args, "edges") || cli_has(args, "random") || cli_has(args, "all") ||
                  cli_has(args, "failures");
    if (!chosen && plan->sides->digests) {
        eep_buffer_puts(words, " every recorded case");
        return eep_plan_add_expected(plan, worker, err);
    }
    bool random = !chosen || cli_has(args, "random");
    if (cli_has(args, "all") && random) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "--all has every case that --random could pick; give one of them");
    }
    if (cli_has(args, "seed") && !random && !cli_has(args, "edges")) {
        return eep_fail(err, EEP_BAD_INPUT, "--seed goes with --random or --edges");
    }
    uint64_t count = 0;
    uint64_t seed = 0;
    if (!count_random(args, &count, err) || !cli_number(args, "seed", 0, UINT64_MAX, &seed, err) ||
        ((!chosen || cli_has(args, "story")) && !eep_plan_add_story(plan, worker, err)) ||
        (random && !eep_plan_add_random(plan, count, !chosen, seed, err)) ||
        (cli_has(args, "all") && !eep_plan_add_all(plan, err))) {
        return false;
    }
    bool edges = chosen ? cli_has(args, "edges") : !resumes_without_edges(args, plan);
    if (!chosen) {
        eep_buffer_printf(words, " --story%s --random %d", edges ? " --edges" : "", DEFAULT_RANDOM);
    }
    return !edges || eep_plan_add_edges(plan, worker, seed, err);
}

bool cli_plan_make(const cli_args *args, eep_worker *worker, bool keep_repeats, eep_plan *plan,
                   eep_buffer *words, eep_error *err)
{
    const eep_sides *sides = worker->sides;
    *plan = (eep_plan){.sides = sides, .kinds = cli_list(args, "kind"), .keep_repeats = keep_repeats};
    if (sides->setup.server && !(sides->has_disc && sides->target->selects)) {
        return eep_fail(err, EEP_BAD_INPUT,
                        sides->has_disc ? "--server: this target has no servers"
                                        : "--server needs the disc that the digests are of");
    }
    if (!given_once(args, "seed", err) || !given_once(args, "shard", err) ||
        !cli_check_kinds(sides, plan->kinds, err) || !read_shard(args, plan, err) ||
        !add_operands(args, worker, plan, words, err) || !add_files(args, worker, plan, err) ||
        !add_failures(args, worker, plan, err) || !add_sets(args, worker, plan, words, err) ||
        !eep_check_returned_names(worker, plan->listed.text.data, plan->listed.text.size, err)) {
        return false;
    }
    static const char *const named[] = {"cases", "failures", "story", "edges", "random",
                                        "seed",  "all",      "kind",  "server"};
    for (size_t i = 0; i < EEP_COUNT(named); i++) {
        cli_echo(args, named[i], words);
    }
    return plan->order_count || plan->set_batches ||
           eep_fail(err, EEP_BAD_INPUT, "nothing to check: no case is chosen by%s", eep_buffer_text(words));
}

void cli_plan_free(eep_plan *plan)
{
    free((void *)plan->kinds);
    eep_plan_free(plan);
}
