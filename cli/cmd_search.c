/* eeparity search: the cases that have a property. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/emulator.h"
#include "cli/progress.h"
#include "cli/selection.h"
#include "cli/side_options.h"
#include "run/finder.h"

enum {
    WINDOW_A_THREAD = 256,
    TROUBLES_SHOWN = 5,
    NOTHING_FOUND = 1, /* as grep has it */
};

typedef enum {
    TEXT,
    CSV,
    JSON,
} format;

typedef struct {
    eep_sides sides;
    eep_plan plan;
    eep_buffer selection;
    eep_where *where;
    uint32_t *places;
    eep_property property;
    format format;
    uint64_t limit, batches, searched, counts[EEP_CASE_FAILED + 1];
    double started;
    cli_progress progress;
    bool broken;
} searching;

static uint64_t hits(const searching *s)
{
    return s->counts[EEP_CASE_FOUND] + s->counts[EEP_CASE_UNCONFIRMED];
}

/* Output */

static void print_cell(const char *text, char end)
{
    putchar('"');
    for (; *text; text++) {
        printf(*text == '"' ? "\"%c" : "%c", *text);
    }
    printf("\"%c", end);
}

static void print_hit(const searching *s, const eep_found_case *hit)
{
    if (s->format == JSON) {
        cli_print_json(json_pack("{so so sO sb so}", "case", eep_json_text(hit->text), "title",
                                 eep_json_text(hit->note), "values", hit->values, "confirmed",
                                 hit->finding == EEP_CASE_FOUND, "disc",
                                 eep_json_text(s->sides.opened.name)));
    } else if (s->format == CSV) {
        print_cell(hit->text, ',');
        print_cell(hit->note ? hit->note : "", '\n');
    } else {
        printf("%s%s%s\n", hit->text, hit->note ? "  # " : "", hit->note ? hit->note : "");
    }
}

static bool deliver(void *data, void *result)
{
    searching *s = data;
    const eep_found_batch *batch = result;
    for (const eep_found_case *c = batch->cases; c < batch->cases + batch->count; c++) {
        cli_progress_hide(&s->progress);
        uint64_t earlier = s->counts[c->finding]++;
        if (c->finding <= EEP_CASE_UNCONFIRMED) {
            print_hit(s, c);
            fflush(stdout);
        } else if (earlier < TROUBLES_SHOWN) {
            const char *why = c->note ? c->note : "the port has the property, but the original does not";
            cli_warn("%s: %.*s", c->text, (int)strcspn(why, "\n"), why);
        }
        if (hits(s) == s->limit) {
            s->searched += c->searched;
            return false;
        }
    }
    s->batches++;
    s->searched += batch->searched;
    if (batch->failure) {
        cli_progress_hide(&s->progress);
        s->broken = cli_fail(batch->failure);
    }
    return !s->broken && !ferror(stdout);
}

static bool show_progress(void *data)
{
    searching *s = data;
    double seconds = eep_seconds(CLOCK_MONOTONIC) - s->started;
    if (s->batches && cli_progress_due(&s->progress, seconds)) {
        double share = (double)s->batches / (double)eep_plan_batches(&s->plan);
        char *text = eep_format("%.1f%%, %" PRIu64 " found in %" PRIu64 " cases, %.0f s left", 100 * share,
                                hits(s), s->searched, seconds * (1 - share) / share);
        cli_progress_put(&s->progress, s->batches, eep_plan_batches(&s->plan), text);
        free(text);
    }
    return true;
}

static int conclude(const searching *s)
{
    uint64_t disputed = s->counts[EEP_CASE_DISPUTED], failed = s->counts[EEP_CASE_FAILED];
    eep_buffer line = {0};
    eep_buffer_printf(
        &line, "found %" PRIu64 " of %" PRIu64 " case%s (%.1f s) in%s%s; disc: %s%s", hits(s), s->searched,
        eep_plural(s->searched), eep_seconds(CLOCK_MONOTONIC) - s->started, eep_buffer_text(&s->selection),
        hits(s) == s->limit ? ", up to --limit" : "", s->sides.opened.name,
        s->counts[EEP_CASE_UNCONFIRMED] ? "; by the port, with no original to confirm them" : "");
    cli_put_line(&line, stderr);
    eep_buffer_free(&line);
    if (disputed) {
        cli_warn("the port was wrong about %" PRIu64
                 " case%s, so it may have passed over others. Add --side ref",
                 disputed, eep_plural(disputed));
    }
    if (failed) {
        cli_warn("%" PRIu64 " case%s gave no result", failed, eep_plural(failed));
    }
    if (!s->searched) {
        cli_warn("none of the chosen cases is of a kind that can have this property");
    }
    return disputed || failed || !s->searched ? CLI_EXIT_ERROR : hits(s) ? CLI_EXIT_OK : NOTHING_FOUND;
}

/* Setting up */

static bool read_places(const cli_args *args, searching *s, eep_error *err)
{
    const eep_program *program = s->sides.opened.program;
    const char **texts = cli_values(args, "reaches");
    s->property.place_count = cli_word_count(texts);
    s->property.places = s->places = eep_alloc(s->property.place_count, sizeof *s->places);
    bool ok = true;
    for (size_t i = 0; ok && texts[i]; i++) {
        ok = program ? cli_code_address(program, texts[i], &s->places[i], err) &&
                           cli_code_segment(program, s->places[i], err)
                     : eep_fail(err, EEP_BAD_INPUT, "target %s has no original", s->sides.target->name);
        const eep_symbol *symbol = ok ? eep_program_symbol_at(program, s->places[i]) : NULL;
        if (symbol && symbol->type == EEP_SYMBOL_OBJECT) {
            ok = eep_fail(err, EEP_BAD_INPUT, "%s is data, not code", symbol->readable);
        }
        ok = ok || eep_fail_within(err, "--reaches %s", texts[i]);
    }
    free(texts);
    return ok;
}

static bool read_condition(const cli_args *args, searching *s, eep_worker *worker, eep_error *err)
{
    const char **texts = cli_values(args, "where");
    eep_buffer all = {0};
    for (size_t i = 0; texts[i]; i++) {
        eep_buffer_printf(&all, "%s(%s)", i ? " AND " : "", texts[i]);
    }
    s->property.where = s->where = all.size ? eep_where_create(all.data, &s->plan, worker, err) : NULL;
    bool ok = !all.size || s->where;
    eep_buffer_free(&all);
    free(texts);
    return ok;
}

static bool prepare(const cli_args *args, searching *s, eep_error *err)
{
    if (!cli_number(args, "limit", 1, UINT64_MAX, &s->limit, err) || !cli_sides_open(args, &s->sides, err) ||
        !read_places(args, s, err)) {
        return false;
    }
    eep_worker *worker = eep_worker_create(&s->sides);
    s->property.plan = &s->plan;
    bool ok = cli_plan_make(args, worker, false, &s->plan, &s->selection, err) &&
              eep_plan_check_machines(&s->plan, worker, err) && read_condition(args, s, worker, err);
    eep_worker_destroy(worker);
    return ok;
}

static void *begin_thread(void *data)
{
    return eep_finder_create(&((const searching *)data)->property);
}

static void *search_batch(void *data, void *finder, uint64_t number)
{
    (void)data;
    return eep_find_in_batch(finder, number);
}

static void finish_thread(void *data, void *finder)
{
    (void)data;
    eep_finder_destroy(finder);
}

static void release_batch(void *batch)
{
    eep_found_batch_destroy(batch);
}

static bool search(const cli_args *args, searching *s, eep_error *err)
{
    unsigned threads = 0;
    if (!cli_threads(args, &threads, err) || !prepare(args, s, err)) {
        return false;
    }
    fputs(s->format == CSV ? "case,title\n" : "", stdout);
    bool ok = eep_in_parallel(&(eep_parallel_work){.end = eep_plan_batches(&s->plan),
                                                   .threads = threads,
                                                   .window = WINDOW_A_THREAD * (size_t)threads,
                                                   .data = s,
                                                   .begin = begin_thread,
                                                   .work = search_batch,
                                                   .finish = finish_thread,
                                                   .deliver = deliver,
                                                   .tick = show_progress,
                                                   .release = release_batch},
                              err);
    cli_progress_hide(&s->progress);
    return ok;
}

static int run(const cli_args *args)
{
    eep_error err;
    cli_side side = CLI_SIDE_BOTH;
    if (!cli_has(args, "where") && !cli_has(args, "reaches")) {
        return cli_usage(args, "say what to search for, with --where or --reaches");
    }
    if (!cli_read_side(args, &side, &err) || side == CLI_SIDE_PORT) {
        return cli_usage(args, "--side is \"%s\"; expected ref", cli_value(args, "side"));
    }
    if (cli_has(args, "csv") && cli_has(args, "json")) {
        return cli_usage(args, "give one of --csv and --json");
    }
    searching s = {.property.skips_port = side == CLI_SIDE_REF,
                   .format = cli_has(args, "json")  ? JSON
                             : cli_has(args, "csv") ? CSV
                                                    : TEXT,
                   .limit = UINT64_MAX,
                   .started = eep_seconds(CLOCK_MONOTONIC)};
    int status = !search(args, &s, &err) ? cli_fail(&err) : s.broken ? CLI_EXIT_ERROR : conclude(&s);
    eep_where_destroy(s.where);
    free(s.places);
    eep_buffer_free(&s.selection);
    cli_plan_free(&s.plan);
    cli_sides_close(&s.sides);
    return status;
}

static const cli_option options[] = {
    {"where", "SQL", "a condition on a case's inputs and fields; may be repeated", 0},
    {"reaches", "PLACE", "the original runs this instruction: FUNCTION+0x1c, or an address; may be repeated",
     0},
    {"limit", "N", "stop after N hits", 0},
    {"side", "ref", "run the original on every case, and not only on the built-in port's hits", 0},
    {"csv", NULL, "print the hits as CSV", 0},
    {"json", NULL, "print each hit as a line of JSON", 0},
    {0},
};

const cli_command cli_command_search = {
    .name = "search",
    .operands = "[CASE...]",
    .summary = "list the cases that have a property, or that reach an instruction",
    .details =
        "Cases are chosen as for `check`: add --all to search them all. SQLite evaluates --where. Inside\n"
        "count(), any(), all(), sum(), min(), max() and avg(), an array stands for each of its elements.\n"
        "--cases reads the hits. The exit status is 0 if there are any, 1 if none, and 2 after an error.",
    .examples = "eeparity search --target game.py --all --where 'level > 2 AND count(prices > 100) >= 3'\n"
                "eeparity search --target game.py --random 1000 --reaches open_chest+0x40 --limit 5\n",
    .options = {options, cli_selection_options, cli_disc_options},
    .run = run,
};
