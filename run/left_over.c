#include "run/left_over.h"

#include <string.h>

#include "base/memory.h"

enum {
    CONFIRMATIONS = 4,
    MOST_NAMED = 8, /* earlier cases */
};

typedef struct {
    eep_worker *worker;
    const eep_resolved_case *resolved;
    eep_snapshot *fresh, *answer;
    const char **earlier; /* the oldest first */
    size_t count;
} replay;

bool eep_answers_agree(const eep_sides *sides, const eep_snapshot *a, const eep_snapshot *b)
{
    eep_differences found = {0};
    for (size_t i = 0; i < a->count + b->count; i++) {
        const eep_field *field = i < a->count ? a->fields[i] : b->fields[i - a->count];
        if (eep_filter_admits(&sides->filter, field->name)) {
            eep_compare_field(&(eep_field_def){.name = field->name, .type = field->type},
                              eep_snapshot_find(a, field->name), eep_snapshot_find(b, field->name), &found);
        }
    }
    bool agree = a->outcome == b->outcome && found.count == 0;
    eep_differences_free(&found);
    return agree;
}

bool eep_worker_feed_port(eep_worker *worker, const char *line, eep_error *err)
{
    eep_resolved_case resolved;
    if (!eep_worker_prepare(worker, line, &resolved, err)) {
        return false;
    }
    eep_snapshot *ignored = eep_snapshot_create();
    eep_worker_run_port(worker, &resolved, NULL, ignored);
    eep_snapshot_destroy(ignored);
    return true;
}

static void ask_after(const replay *r, size_t first, size_t count, eep_snapshot *out)
{
    eep_error unused;
    eep_process_restart(r->worker->process);
    for (size_t i = first; i < first + count; i++) {
        eep_worker_feed_port(r->worker, r->earlier[i], &unused);
    }
    eep_worker_run_port(r->worker, r->resolved, NULL, out);
}

static bool changes_after(const replay *r, size_t first, size_t count)
{
    ask_after(r, first, count, r->answer);
    return !eep_answers_agree(r->worker->sides, r->fresh, r->answer);
}

/* How many of the last cases it takes to change the answer; 0 if not even all of them do. */
static size_t fewest_needed(const replay *r)
{
    size_t too_few = 0;
    size_t enough = 1;
    while (!changes_after(r, r->count - enough, enough)) {
        if (enough == r->count) {
            return 0;
        }
        too_few = enough;
        enough = EEP_MIN(2 * enough, r->count);
    }
    while (enough - too_few > 1) {
        size_t middle = (too_few + enough) / 2;
        *(changes_after(r, r->count - middle, middle) ? &enough : &too_few) = middle;
    }
    return enough;
}

/* A port that answers at random would otherwise often seem to depend on the last case. */
static bool is_repeatable(const replay *r, size_t first, size_t count)
{
    for (int i = 0; i < CONFIRMATIONS; i++) {
        if (changes_after(r, 0, 0) || !changes_after(r, first, count)) {
            return false;
        }
    }
    return true;
}

static bool blame(const replay *r, bool search, eep_result *result)
{
    size_t needed = search ? fewest_needed(r) : 0;
    size_t first = r->count - needed;
    needed = needed > 1 && changes_after(r, first, 1) ? 1 : needed;
    if (search && !(needed && is_repeatable(r, first, needed))) {
        result->summary =
            eep_format("%s; asked again, the port answered otherwise", eep_result_summary(result));
        return false;
    }
    eep_buffer summary = {0};
    if (!search) {
        eep_buffer_puts(&summary, "a freshly started port answers otherwise");
    } else if (needed > MOST_NAMED) {
        eep_buffer_printf(
            &summary,
            "a freshly started port answers otherwise; this answer takes the %zu cases before it, from %s",
            needed, r->earlier[first]);
    }
    for (size_t i = 0; needed <= MOST_NAMED && i < needed; i++) {
        eep_buffer_printf(&summary, "%s%s", i ? "; " : EEP_LEFT_OVER_BY, r->earlier[first + i]);
    }
    result->summary = summary.data;
    result->cost = search ? needed - 1 : result->cost; /* the fewest make its group's example */
    free(result->cause);
    result->cause = eep_strdup(EEP_LEFT_OVER);
    return true;
}

bool eep_blame_left_over(eep_worker *worker, const eep_resolved_case *resolved, bool search,
                         eep_result *result)
{
    eep_buffer history = {0};
    eep_buffer_add(&history, worker->history.data, worker->history.size);
    replay r = {worker, resolved, eep_snapshot_create(), eep_snapshot_create(), NULL, 0};
    size_t capacity = 0;
    for (size_t at = 0; at < history.size; at += strlen(history.data + at) + 1) {
        r.earlier = eep_grow(r.earlier, &capacity, r.count + 1, sizeof *r.earlier);
        r.earlier[r.count++] = history.data + at;
    }
    while (r.count && strcmp(r.earlier[r.count - 1], resolved->text) == 0) {
        r.count--;
    }
    bool blamed = false;
    if (r.count) {
        ask_after(&r, 0, 0, r.fresh);
        blamed = !r.fresh->halted && !eep_answers_agree(worker->sides, r.fresh, worker->port) &&
                 blame(&r, search, result);
    }
    eep_snapshot_destroy(r.fresh);
    eep_snapshot_destroy(r.answer);
    free(r.earlier);
    eep_buffer_free(&history);
    return blamed;
}
