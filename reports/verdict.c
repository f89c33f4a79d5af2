/* A run's verdict: its exit status, in words, and as JSON. */
#include "reports/run.h"

#include <eeparity/case.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "reports/coverage.h"

bool eep_run_complete(const eep_run *run)
{
    return run->counts.batches_done >= run->is.batches && !*run->missing_shards;
}

int eep_run_status(const eep_run *run)
{
    if (run->counts.mismatched || run->rates_missed || run->failing_skips) {
        return 1;
    }
    return run->counts.errors || run->counts.matched + run->counts.held == 0 ? 2 : 0;
}

static const char *verdict_word(const eep_run *run)
{
    if (run->failing_skips && !run->counts.mismatched && !run->rates_missed) {
        return "skipped";
    }
    if (eep_run_status(run)) {
        return eep_run_status(run) == 1 ? "mismatch" : run->counts.errors ? "error" : "nothing checked";
    }
    return !eep_run_complete(run) ? "unfinished" : run->counts.matched ? "match" : "held";
}

void eep_bisect_command(const char *sides, const char *case_text, const char *summary, eep_buffer *out)
{
    eep_buffer_puts(out, "eeparity bisect ");
    eep_buffer_quote(out, case_text);
    eep_buffer_puts(out, sides);
    bool follows = strncmp(summary, EEP_LEFT_OVER_BY, strlen(EEP_LEFT_OVER_BY)) == 0;
    for (const char *at = follows ? summary + strlen(EEP_LEFT_OVER_BY) : ""; *at; at += strspn(at, "; ")) {
        char earlier[EEP_CASE_TEXT];
        snprintf(earlier, sizeof earlier, "%.*s", (int)strcspn(at, ";"), at);
        eep_buffer_puts(out, " --after ");
        eep_buffer_quote(out, earlier);
        at += strcspn(at, ";");
    }
}

static void add_setting(eep_buffer *out, const char *label, const char *value)
{
    if (*value) {
        eep_buffer_printf(out, "%-12s ", label);
        eep_buffer_printable(out, value, strlen(value));
        eep_buffer_puts(out, "\n");
    }
}

static void add_branches(const eep_run *run, eep_buffer *out)
{
    if (run->branches.directions) {
        eep_buffer_printf(
            out, "branches:    %.1f%% reached (%" PRId64 " of the original's %" PRId64 " directions)\n",
            eep_coverage_percent(run->branches.reached, run->branches.directions), run->branches.reached,
            run->branches.directions);
    } else if (strcmp(run->is.reference, "original") == 0) {
        add_setting(out, "branches:", run->branches.functions ? "none in the code that ran" : "not measured");
    }
}

static void add_settings(const eep_run *run, eep_buffer *out)
{
    const eep_run_identity *is = &run->is;
    add_setting(out, "disc:", is->disc);
    add_setting(out, "float model:", is->fpu);
    if (run->counts.native_instructions) {
        eep_buffer_printf(out, "engine:      native, for %.0f%% of the instructions\n",
                          100.0 * (double)run->counts.native_instructions / (double)run->counts.instructions);
    }
    add_setting(out, "port:", is->port);
    add_setting(out, "port build:", is->port_id);
    add_setting(out, "port version:", is->port_version);
    add_setting(out, "adjusted by:", is->adjustments + (*is->adjustments == ' '));
    add_setting(out, "cases:", is->selection);
    if (is->shard && is->shards > 1) {
        eep_buffer_printf(out, "shard:       %" PRId64 " of %" PRId64 "\n", is->shard, is->shards);
    }
    add_branches(run, out);
    if (run->counts.warnings) {
        eep_buffer_printf(
            out, "warnings:    %" PRId64 " misaligned accesses or overflowing adds in the original\n",
            run->counts.warnings);
    }
}

static void add_rates(const eep_run *run, eep_buffer *out)
{
    for (size_t i = 0; i < run->rate_count; i++) {
        const eep_run_rate *rate = &run->rates[i];
        eep_buffer_printf(
            out, "%-13s%s, %s: %" PRId64 " of %" PRId64 " = %.2f%% (%.2f%% to %.2f%%), expected %.2f%%\n",
            rate->missed ? "RATE MISSED:" : "rate:", rate->kind, rate->name, rate->hits, rate->trials,
            100 * rate->observed, 100 * rate->low, 100 * rate->high, 100 * rate->expected);
    }
}

static void add_counts(const eep_run *run, eep_buffer *out)
{
    const eep_run_counts *n = &run->counts;
    eep_buffer_printf(out, "run %" PRId64 ": %" PRId64 " case%s, %" PRId64 " matched, ", run->id, n->cases,
                      eep_plural(n->cases), n->matched);
    if (n->held) {
        eep_buffer_printf(out, "%" PRId64 " held, ", n->held);
    }
    eep_buffer_printf(out, "%" PRId64 " mismatched, %" PRId64 " error%s, %" PRId64 " skipped (%.1f s)\n",
                      n->mismatched, n->errors, eep_plural(n->errors), n->skipped, n->seconds);
    if (n->batches_done < run->is.batches) {
        eep_buffer_printf(
            out, "unfinished: %" PRId64 " of %" PRId64 " batches done; %s with --resume goes on\n",
            n->batches_done, run->is.batches, run->is.shard ? "the same command" : "a shard's command");
    }
    if (*run->missing_shards) {
        eep_buffer_printf(out, "missing shards: %s of %" PRId64 "\n", run->missing_shards, run->is.shards);
    }
}

static void add_good_news(const eep_run *run, eep_buffer *out)
{
    const eep_run_counts *n = &run->counts;
    if (!eep_run_complete(run)) {
        eep_buffer_puts(out, "UNFINISHED: no mismatch so far");
    } else if (!n->matched) {
        eep_buffer_puts(out, "HELD: no invariant broke, but nothing was compared with an original");
    } else {
        eep_buffer_printf(out, "MATCH: the port equals %s in %" PRId64 " case%s",
                          strcmp(run->is.reference, "digests") == 0 ? "the recorded results" : "the original",
                          n->matched, eep_plural(n->matched));
    }
    if (n->skipped) {
        eep_buffer_printf(out, ", with %" PRId64 " skipped", n->skipped);
    }
    if (strstr(run->is.adjustments, " --only ") || strstr(run->is.adjustments, " --ignore ")) {
        eep_buffer_puts(out, ", with some fields ignored");
    }
}

void eep_run_verdict_text(const eep_run *run, eep_buffer *out)
{
    const eep_run_counts *n = &run->counts;
    add_settings(run, out);
    add_rates(run, out);
    add_counts(run, out);
    if (n->mismatched) {
        eep_buffer_printf(out, "MISMATCH in %" PRId64 " of %" PRId64 " case%s", n->mismatched, n->cases,
                          eep_plural(n->cases));
    } else if (run->rates_missed) {
        eep_buffer_printf(out, "MISMATCH: %zu of %zu rates clearly missed", run->rates_missed,
                          run->rate_count);
    } else if (run->failing_skips) {
        eep_buffer_printf(out, "FAILED: the port skipped %" PRId64 " case%s", run->failing_skips,
                          eep_plural(run->failing_skips));
    } else if (n->errors) {
        eep_buffer_printf(out, "ERROR: the original gave no result in %" PRId64 " case%s", n->errors,
                          eep_plural(n->errors));
    } else if (eep_run_status(run)) {
        eep_buffer_puts(out, "NOTHING CHECKED");
    } else {
        add_good_news(run, out);
    }
    if (eep_run_status(run) == 1 && strcmp(run->is.reference, "none") == 0) {
        eep_buffer_puts(out, "; nothing was compared with an original");
    }
    eep_buffer_puts(out, "; disc: ");
    eep_buffer_printable(out, run->is.disc, strlen(run->is.disc));
    eep_buffer_printf(out, "; floats: %s\n", run->is.fpu);
}

static json_t *rates_json(const eep_run *run)
{
    json_t *list = json_array();
    for (size_t i = 0; i < run->rate_count; i++) {
        const eep_run_rate *rate = &run->rates[i];
        json_array_append_new(
            list, json_pack("{so so sI sI sf sf sf sf sb}", "kind", eep_json_text(rate->kind), "name",
                            eep_json_text(rate->name), "trials", (json_int_t)rate->trials, "hits",
                            (json_int_t)rate->hits, "observed", rate->observed, "expected", rate->expected,
                            "low", rate->low, "high", rate->high, "missed", rate->missed));
    }
    return list;
}

json_t *eep_run_json(const eep_run *run)
{
    const eep_run_identity *is = &run->is;
    const eep_run_counts *n = &run->counts;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"run", json_integer(run->id)},
        {"verdict", json_string(verdict_word(run))},
        {"disc", eep_json_text(is->disc)},
        {"fpu", eep_json_text(is->fpu)},
        {"cases", json_integer(n->cases)},
        {"matched", json_integer(n->matched)},
        {"mismatched", json_integer(n->mismatched)},
        {"errors", json_integer(n->errors)},
        {"skipped", json_integer(n->skipped)},
        {"held", json_integer(n->held)},
        {"complete", json_boolean(eep_run_complete(run))},
        {"is_game", json_boolean(is->is_game)},
        {"disc_hash", eep_json_text(is->disc_hash)},
        {"target", eep_json_text(is->target)},
        {"reference", eep_json_text(is->reference)},
        {"port", eep_json_text(is->port)},
        {"port_id", eep_json_text(is->port_id)},
        {"port_version", eep_json_text(is->port_version)},
        {"adjustments", eep_json_text(is->adjustments + (*is->adjustments == ' '))},
        {"selection", eep_json_text(is->selection)},
        {"shard", json_integer(is->shard)},
        {"shards", json_integer(is->shards)},
        {"items", json_integer(is->batches)},
        {"items_done", json_integer(n->batches_done)},
        {"rates", rates_json(run)},
        {"branch_directions", run->branches.functions ? json_integer(run->branches.directions) : json_null()},
        {"branch_directions_taken",
         run->branches.functions ? json_integer(run->branches.reached) : json_null()},
        {"warnings", json_integer(n->warnings)},
        {"instructions", json_integer(n->instructions)},
        {"seconds", json_real(n->seconds)},
        {"cpu_seconds", json_real(n->cpu_seconds)},
        {"engine", json_string(n->native_instructions ? "native" : "interpreter")},
        {"native_instructions", json_integer(n->native_instructions)},
        {"interpreter_seconds", json_real(n->interpreter_seconds)},
        {"started", eep_json_text(run->started)},
        {"version", eep_json_text(is->version)},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < EEP_COUNT(members); i++) {
        json_object_set_new(object, members[i].key, members[i].value);
    }
    return object;
}
