#include "reports/recorder.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/names.h"

/* A row of `batches` is rewritten until it is this long, so that a slow run's lines pack as well as a fast
 * one's. */
enum {
    FULL_BATCH = 64 << 10
};

typedef struct {
    const char *verdict;
    char *kind, *cause;
    int64_t id;     /* 0 until it is written */
    int64_t kept;   /* rows of `failures`, written or pending */
    int64_t cases;  /* pending, as is what follows */
    char *simplest; /* NULL when `cases` is 0 */
    char *simplest_summary, *simplest_title;
    uint64_t simplest_cost;
} group;

typedef struct {
    size_t group;
    bool sample;
    eep_result result;
} failure;

/* Sums under keys of words that are separated by spaces. */
typedef struct {
    eep_names keys;
    struct eep_tally *sums;
    size_t capacity;
} totals;

struct eep_recorder {
    eep_store *store;
    int64_t run, batches_written;
    eep_run_counts pending;
    eep_names group_keys;
    group *groups;
    size_t group_capacity;
    failure *failures;
    size_t failure_count, failure_capacity;
    totals inputs; /* "group kind key=value ...", where the group is its number plus 1, or 0; only trials
                      count */
    totals rates;  /* "kind name" */
    eep_buffer lines;
    int64_t row; /* the row that holds the first of `lines`, or 0 */
    eep_buffer scratch;
};

static struct eep_tally *total_of(totals *t, const char *key)
{
    size_t number = eep_names_add(&t->keys, key);
    t->sums = eep_grow(t->sums, &t->capacity, number + 1, sizeof *t->sums);
    return &t->sums[number];
}

static void totals_free(totals *t)
{
    eep_names_free(&t->keys);
    free(t->sums);
    *t = (totals){0};
}

static group *find_group(eep_recorder *r, const char *verdict, const char *kind, const char *cause)
{
    char key[512];
    snprintf(key, sizeof key, "%s %s %s", verdict, kind, cause);
    size_t count = r->group_keys.count;
    if (count >= EEP_KEPT_GROUPS && eep_names_find(&r->group_keys, key) == EEP_NO_NAME) {
        cause = "other causes";
        snprintf(key, sizeof key, "%s %s %s", verdict, kind, cause);
    }
    size_t number = eep_names_add(&r->group_keys, key);
    if (number == count) {
        r->groups = eep_grow(r->groups, &r->group_capacity, count + 1, sizeof *r->groups);
        r->groups[number] = (group){.kind = eep_strdup(kind), .cause = eep_strdup(cause)};
    }
    return &r->groups[number];
}

eep_recorder *eep_recorder_create(eep_store *store, const eep_run *run)
{
    eep_recorder *r = eep_alloc(1, sizeof *r);
    *r = (eep_recorder){.store = store, .run = run->id, .batches_written = run->counts.batches_done};
    sqlite3_stmt *row = eep_store_query(store,
                                        "SELECT verdict, kind, cause, (SELECT count(*) FROM failures "
                                        "WHERE group_id = g.id) FROM groups g WHERE run = ? ORDER BY id",
                                        "i", run->id);
    while (eep_store_next(store, row)) {
        find_group(r, eep_column_text(row, 0), eep_column_text(row, 1), eep_column_text(row, 2))->kept =
            sqlite3_column_int64(row, 3);
    }
    return r;
}

static void forget_pending(eep_recorder *r)
{
    for (size_t i = 0; i < r->group_keys.count; i++) {
        group *g = &r->groups[i];
        free(g->simplest);
        free(g->simplest_summary);
        free(g->simplest_title);
        g->simplest = g->simplest_summary = g->simplest_title = NULL;
        g->cases = 0;
    }
    for (size_t i = 0; i < r->failure_count; i++) {
        eep_result_free(&r->failures[i].result);
    }
    r->failure_count = 0;
    totals_free(&r->inputs);
    totals_free(&r->rates);
    r->pending = (eep_run_counts){0};
}

void eep_recorder_destroy(eep_recorder *r)
{
    forget_pending(r);
    for (size_t i = 0; i < r->group_keys.count; i++) {
        free(r->groups[i].kind);
        free(r->groups[i].cause);
    }
    eep_names_free(&r->group_keys);
    eep_buffer_free(&r->lines);
    eep_buffer_free(&r->scratch);
    free(r->groups);
    free(r->failures);
    free(r);
}

eep_run_counts *eep_recorder_pending(eep_recorder *r)
{
    return &r->pending;
}

static void count_inputs(eep_recorder *r, size_t group_number, const eep_result *result)
{
    if (result->inputs) {
        eep_buffer_clear(&r->scratch);
        eep_buffer_int(&r->scratch, (int64_t)group_number);
        eep_buffer_puts(&r->scratch, " ");
        eep_buffer_puts(&r->scratch, result->inputs);
        total_of(&r->inputs, r->scratch.data)->trials++;
    }
}

static void count_rates(eep_recorder *r, const char *kind, const eep_result *result)
{
    for (size_t i = 0; i < result->rate_count; i++) {
        const struct eep_tally *part = &result->rates[i].tally;
        eep_buffer_clear(&r->scratch);
        eep_buffer_puts(&r->scratch, kind);
        eep_buffer_puts(&r->scratch, " ");
        eep_buffer_puts(&r->scratch, result->rates[i].name);
        struct eep_tally *sum = total_of(&r->rates, r->scratch.data);
        sum->trials += part->trials;
        sum->hits += part->hits;
        sum->expected += part->expected;
        sum->variance += part->variance;
    }
}

static void add_to_group(eep_recorder *r, const char *kind, eep_result *result)
{
    const char *verdict = eep_verdict_name(result->verdict);
    group *g = find_group(r, verdict, kind, result->cause);
    size_t number = (size_t)(g - r->groups);
    g->verdict = verdict;
    count_inputs(r, number + 1, result);
    if (!g->cases++ || result->cost < g->simplest_cost ||
        (result->cost == g->simplest_cost && strcmp(result->text, g->simplest) < 0)) {
        free(g->simplest);
        free(g->simplest_summary);
        free(g->simplest_title);
        g->simplest = eep_strdup(result->text);
        g->simplest_title = result->title ? eep_strdup(result->title) : NULL;
        g->simplest_summary = eep_strdup(eep_result_summary(result));
        g->simplest_cost = result->cost;
    }
    if (result->verdict != EEP_SKIPPED && g->kept < EEP_KEPT_FAILURES) {
        r->failures = eep_grow(r->failures, &r->failure_capacity, r->failure_count + 1, sizeof *r->failures);
        r->failures[r->failure_count++] = (failure){number, g->kept++ < EEP_KEPT_SAMPLES, *result};
        *result = (eep_result){0};
    }
}

void eep_recorder_add(eep_recorder *r, eep_result *result)
{
    eep_run_counts *n = &r->pending;
    n->cases++;
    n->matched += result->verdict == EEP_MATCHED;
    n->held += result->verdict == EEP_HELD;
    n->mismatched += result->verdict == EEP_MISMATCHED;
    n->errors += result->verdict == EEP_ERROR;
    n->skipped += result->verdict == EEP_SKIPPED;

    eep_buffer_add(&r->lines, (char[]){(char)result->verdict, ' '}, 2);
    eep_buffer_puts(&r->lines, result->text);
    eep_buffer_puts(&r->lines, "\n");

    char kind[64];
    snprintf(kind, sizeof kind, "%.*s", (int)strcspn(result->text, " "), result->text);
    count_inputs(r, 0, result);
    count_rates(r, kind, result);
    if (result->verdict != EEP_MATCHED && result->verdict != EEP_HELD) {
        add_to_group(r, kind, result);
    }
}

static void write_title(eep_recorder *r, const char *text, const char *title)
{
    if (title) {
        eep_store_do(r->store, "INSERT OR IGNORE INTO titles VALUES (?, ?, ?)", "iss", r->run, text, title);
    }
}

static void write_group(eep_recorder *r, group *g)
{
    g->id = eep_store_do(r->store,
                         "INSERT INTO groups (run, verdict, kind, cause, cases, simplest, simplest_cost, "
                         "simplest_summary) VALUES (?, ?, ?, ?, ?, ?, ?, ?) "
                         "ON CONFLICT DO UPDATE SET cases = cases + excluded.cases RETURNING id",
                         "isssisis", r->run, g->verdict, g->kind, g->cause, g->cases, g->simplest,
                         (int64_t)g->simplest_cost, g->simplest_summary);
    if (eep_store_do(r->store,
                     "UPDATE groups SET simplest_cost = ?2, simplest = ?3, simplest_summary = ?4 "
                     "WHERE id = ?1 AND (?2, ?3) <= (simplest_cost, simplest) RETURNING 1",
                     "iiss", g->id, (int64_t)g->simplest_cost, g->simplest, g->simplest_summary)) {
        write_title(r, g->simplest, g->simplest_title);
    }
}

static void write_sample(eep_recorder *r, int64_t id, const eep_result *result)
{
    eep_buffer original = {0};
    eep_buffer port = {0};
    eep_store_pack(&result->original_json, &original);
    eep_store_pack(&result->port_json, &port);
    eep_store_do(r->store, "INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?)", "ibbibi", id,
                 result->picture.size ? &result->picture : NULL, &original,
                 (int64_t)result->original_json.size, &port, (int64_t)result->port_json.size);
    eep_buffer_free(&original);
    eep_buffer_free(&port);
}

static void write_failure(eep_recorder *r, const failure *f)
{
    const eep_result *result = &f->result;
    int64_t id = eep_store_do(r->store,
                              "INSERT INTO failures (group_id, case_text, params, message, port_errors) "
                              "VALUES (?, ?, ?, ?, ?) RETURNING id",
                              "issss", r->groups[f->group].id, result->text, result->params, result->message,
                              result->port_errors);
    for (size_t i = 0; i < result->differences.count; i++) {
        const eep_difference *d = &result->differences.items[i];
        eep_store_do(r->store, "INSERT INTO differences VALUES (?, ?, ?, ?, ?, ?, nullif(?, 0), ?, ?, ?)",
                     "iisnssiiis", id, (int64_t)i, d->field, (int64_t)d->index,
                     *d->original || d->index < d->original_length ? d->original : NULL,
                     *d->port || d->index < d->port_length ? d->port : NULL, (int64_t)d->differing,
                     (int64_t)d->original_length, (int64_t)d->port_length, d->text);
    }
    write_title(r, result->text, result->title);
    if (f->sample && result->port_json.size) {
        write_sample(r, id, result);
    }
}

static void write_inputs(eep_recorder *r)
{
    /* Whole combinations were counted, which costs one look-up a case. Here they are taken apart. */
    totals single = {0};
    for (size_t i = 0; i < r->inputs.keys.count; i++) {
        char *copy = eep_strdup(eep_names_at(&r->inputs.keys, i));
        char *rest = copy;
        const char *number = strsep(&rest, " ");
        const char *kind = strsep(&rest, " ");
        while (rest) {
            eep_buffer_clear(&r->scratch);
            eep_buffer_printf(&r->scratch, "%s %s %s", number, kind, strsep(&rest, " "));
            total_of(&single, r->scratch.data)->trials += r->inputs.sums[i].trials;
        }
        free(copy);
    }
    for (size_t i = 0; i < single.keys.count; i++) {
        char *copy = eep_strdup(eep_names_at(&single.keys, i));
        char *rest = copy;
        size_t number = strtoul(strsep(&rest, " "), NULL, 10);
        const char *kind = strsep(&rest, " ");
        const char *key = strsep(&rest, "=");
        eep_store_do(r->store,
                     "INSERT INTO inputs VALUES (?, ?, ?, ?, ?, ?) "
                     "ON CONFLICT DO UPDATE SET cases = cases + excluded.cases",
                     "iisssi", r->run, number ? r->groups[number - 1].id : INT64_C(0), kind, key,
                     rest ? rest : "", single.sums[i].trials);
        free(copy);
    }
    totals_free(&single);
}

static void write_rates(eep_recorder *r)
{
    for (size_t i = 0; i < r->rates.keys.count; i++) {
        char *copy = eep_strdup(eep_names_at(&r->rates.keys, i));
        char *name = copy;
        const char *kind = strsep(&name, " ");
        const struct eep_tally *sum = &r->rates.sums[i];
        eep_store_do(r->store,
                     "INSERT INTO rates VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
                     "trials = trials + excluded.trials, hits = hits + excluded.hits, "
                     "expected = expected + excluded.expected, variance = variance + excluded.variance",
                     "issiiii", r->run, kind, name, sum->trials, sum->hits, sum->expected, sum->variance);
        free(copy);
    }
}

static void write_lines(eep_recorder *r)
{
    eep_store_pack(&r->lines, &r->scratch);
    r->row =
        eep_store_do(r->store, "INSERT OR REPLACE INTO batches VALUES (nullif(?, 0), ?, ?, ?) RETURNING id",
                     "iibi", r->row, r->run, &r->scratch, (int64_t)r->lines.size);
    if (r->lines.size >= FULL_BATCH) {
        r->row = 0;
        eep_buffer_clear(&r->lines);
    }
}

void eep_recorder_write(eep_recorder *r, const char *port_version)
{
    if (!eep_store_do(r->store,
                      "UPDATE runs SET port_version = ? WHERE id = ? AND items_done = ? RETURNING 1", "sii",
                      port_version, r->run, r->batches_written)) {
        eep_store_fail(r->store, "another process is working on run %lld; this one stops", (long long)r->run);
    }
    eep_run_add_counts(r->store, r->run, &r->pending);
    r->batches_written += r->pending.batches_done;
    for (size_t i = 0; i < r->group_keys.count; i++) {
        if (r->groups[i].cases) {
            write_group(r, &r->groups[i]);
        }
    }
    for (size_t i = 0; i < r->failure_count; i++) {
        write_failure(r, &r->failures[i]);
    }
    write_inputs(r);
    write_rates(r);
    if (r->pending.cases) {
        write_lines(r);
    }
    forget_pending(r);
}
