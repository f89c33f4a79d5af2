#include "diff/align_logs.h"

#include <string.h>

#include "base/memory.h"

/* Fewer calls than this can agree by chance, and do not show that two logs are back in line. */
enum {
    CONVINCING_LENGTH = 4
};

size_t eep_logs_diverge(const eep_rnglog *a, const eep_rnglog *b)
{
    size_t shorter = EEP_MIN(a->count, b->count);
    for (size_t i = 0; i < shorter; i++) {
        if (!eep_tokens_agree(a->tokens[i], b->tokens[i])) {
            return i;
        }
    }
    return a->count == b->count ? EEP_NOWHERE : shorter;
}

static bool has_state(const eep_rnglog *log, size_t index, uint64_t wanted)
{
    uint64_t state = 0;
    return index < log->count && eep_rnglog_state(log, index, &state) && state == wanted;
}

/* A state that is merely a call early or late is allowed: it may have been noted before its step, or where
 * the RNG is inlined, put down to the neighbouring one. */
size_t eep_logs_states_part(const eep_rnglog *a, const eep_rnglog *b, size_t end)
{
    for (size_t i = 0; i < end && i < a->count && i < b->count; i++) {
        uint64_t of_a = 0;
        uint64_t of_b = 0;
        if (eep_rnglog_state(b, i, &of_b) && eep_rnglog_state(a, i, &of_a) && of_a != of_b &&
            !has_state(b, i + 1, of_a) && !has_state(a, i + 1, of_b) && !has_state(b, i - 1, of_a) &&
            !has_state(a, i - 1, of_b)) {
            return i;
        }
    }
    return EEP_NOWHERE;
}

static void align_from(eep_log_diff *diff, size_t skip_a, size_t skip_b)
{
    const eep_rnglog *a = diff->a;
    const eep_rnglog *b = diff->b;
    eep_alignment_add(&diff->alignment, 0, 0, EEP_MIN(diff->first, a->count));
    if (diff->first != EEP_NOWHERE) {
        eep_span rest = {diff->first + skip_a, diff->first + skip_b, a->count, b->count};
        eep_align(a->tokens, b->tokens, rest, &diff->alignment);
    }
    for (size_t i = 0; i < diff->alignment.count; i++) {
        eep_stretch s = diff->alignment.stretches[i];
        bool convincing =
            s.length >= CONVINCING_LENGTH || s.a + s.length == a->count || s.b + s.length == b->count;
        diff->aligned += s.length;
        if (!diff->rejoin.length && s.a >= diff->first && convincing) {
            diff->rejoin = s;
        }
    }
}

/* The table */

/* For each of a log's functions, and for none, its row. */
static size_t *rows_of(eep_log_diff *diff, const eep_rnglog *log)
{
    size_t *rows = eep_alloc(log->functions.count + 1, sizeof *rows);
    rows[0] = eep_names_add(&diff->names, "(unnamed)");
    for (size_t i = 0; i < log->functions.count; i++) {
        rows[i + 1] = eep_names_add(&diff->names, eep_names_at(&log->functions, i));
    }
    return rows;
}

/* For each call of a port's trace, the function of the original's under which it counts, or 0 to keep its
 * own. That is its partner's while they agree, then its namesake, and for other names the nearest partner's.
 */
static uint32_t *credits_of(const eep_log_diff *diff)
{
    const eep_rnglog *b = diff->b;
    eep_callers callers = eep_callers_of(diff->a, b);
    uint32_t *credits = eep_alloc(b->count, sizeof *credits);
    uint32_t *nearest = eep_alloc(b->functions.count + 1, sizeof *nearest);
    for (size_t i = 0; i < diff->alignment.count; i++) {
        eep_stretch s = diff->alignment.stretches[i];
        for (size_t n = 0; n < s.length && (s.length >= CONVINCING_LENGTH || s.a < diff->first); n++) {
            uint32_t own = b->calls[s.b + n].function;
            credits[s.b + n] = diff->a->calls[s.a + n].function;
            nearest[own] = nearest[own] ? nearest[own] : credits[s.b + n];
        }
    }
    for (size_t j = 0; j < b->count; j++) {
        uint32_t own = b->calls[j].function;
        if (j >= diff->first && callers.namesake[own]) {
            credits[j] = callers.namesake[own];
        } else if (j >= diff->first && !credits[j]) {
            credits[j] = nearest[own];
        }
        nearest[own] = credits[j];
    }
    free(nearest);
    eep_callers_free(&callers);
    return credits;
}

static size_t distance(size_t a, size_t b)
{
    return a > b ? a - b : b - a;
}

static int by_gap(const void *left, const void *right)
{
    const eep_function_calls *l = left;
    const eep_function_calls *r = right;
    size_t l_gap = distance(l->a, l->b);
    size_t r_gap = distance(r->a, r->b);
    if (l_gap != r_gap) {
        return l_gap > r_gap ? -1 : 1;
    }
    return l->a != r->a ? (l->a > r->a ? -1 : 1) : strcmp(l->name, r->name);
}

static void count_functions(eep_log_diff *diff)
{
    const eep_rnglog none = {0};
    const eep_rnglog *before = diff->before ? diff->before : &none;
    size_t *rows[] = {rows_of(diff, diff->a), rows_of(diff, diff->b), rows_of(diff, before)};
    uint32_t *credits = diff->a->is_trace && diff->b->is_trace && !diff->before ? credits_of(diff) : NULL;
    eep_function_calls *table = eep_alloc(diff->names.count, sizeof *table);
    for (size_t i = 0; i < diff->a->count; i++) {
        table[rows[0][diff->a->calls[i].function]].a++;
    }
    for (size_t i = 0; i < diff->b->count; i++) {
        table[credits && credits[i] ? rows[0][credits[i]] : rows[1][diff->b->calls[i].function]].b++;
    }
    for (size_t i = 0; i < before->count; i++) {
        table[rows[2][before->calls[i].function]].before++;
    }
    for (size_t i = 0; i < diff->names.count; i++) {
        table[i].name = eep_names_at(&diff->names, i);
        if (table[i].a || table[i].b || table[i].before) {
            table[diff->function_count++] = table[i];
        }
    }
    qsort(table, diff->function_count, sizeof *table, by_gap);
    diff->functions = table;
    free(credits);
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        free(rows[i]);
    }
}

eep_log_diff eep_logs_compare_from(const eep_rnglog *a, const eep_rnglog *b, size_t first, size_t skip_a,
                                   size_t skip_b)
{
    eep_log_diff diff = {.a = a, .b = b, .first = first};
    align_from(&diff, skip_a, skip_b);
    count_functions(&diff);
    return diff;
}

/* A trace's calls have no results to tell them apart, so its callers and states have a say. */
static void refine_for_traces(eep_log_diff *diff)
{
    size_t first = eep_logs_states_part(diff->a, diff->b, diff->first);
    size_t skip_a = 1;
    size_t skip_b = 1;
    diff->states_differ = first != EEP_NOWHERE;
    if (!diff->states_differ && diff->first != EEP_NOWHERE) {
        skip_a = (diff->rejoin.length ? diff->rejoin.a : diff->a->count) - diff->first;
        skip_b = (diff->rejoin.length ? diff->rejoin.b : diff->b->count) - diff->first;
        eep_callers callers = eep_callers_of(diff->a, diff->b);
        first = skip_a && skip_b ? diff->first : eep_callers_place_gap(&callers, diff->first, skip_a, skip_b);
        eep_callers_free(&callers);
    }
    if (first != diff->first) {
        diff->first = first;
        diff->alignment.count = diff->aligned = 0;
        diff->rejoin = (eep_stretch){0};
        align_from(diff, skip_a, skip_b);
    }
}

eep_log_diff eep_logs_compare(const eep_rnglog *a, const eep_rnglog *b, const eep_rnglog *before)
{
    eep_log_diff diff = {.a = a, .b = b, .before = before, .first = eep_logs_diverge(a, b)};
    align_from(&diff, 0, 0);
    if (a->is_trace && b->is_trace) {
        refine_for_traces(&diff);
    }
    count_functions(&diff);
    return diff;
}

void eep_log_diff_free(eep_log_diff *diff)
{
    free(diff->alignment.stretches);
    free(diff->functions);
    eep_names_free(&diff->names);
    *diff = (eep_log_diff){0};
}
