/* Differences on a large scale: a stage that the port passes over, and a stretch that it lives through twice.
 * A stage is a function that the original has not run before. */
#include "base/memory.h"
#include "bisect/diagnose.h"

enum {
    OPENING = 3, /* draws by which a stage is recognised without its name */
    NEARBY = 64, /* draws within which one fewer will do */

    REPEATED_CHANGES = 24, /* of bound, which only the same numbers bring about twice */
    REPEAT_SEARCH = 4096,
    SHORTEST_REPEAT = 16, /* anything shorter is a loop */
    LONGEST_REPEAT = 1 << 16,
};

static uint32_t namesake_at(const eep_divergence *p, size_t j)
{
    return j < p->b->count ? p->callers.namesake[p->b->calls[j].function] : 0;
}

static bool begins_visit(const eep_rnglog *log, size_t index)
{
    return index == 0 || index == log->count || log->calls[index].function != log->calls[index - 1].function;
}

/* Whether the port's draws from j could be the original's from i. */
static bool opens_alike(const eep_divergence *p, size_t i, size_t j, size_t length)
{
    if (namesake_at(p, j) && i < p->a->count) {
        return namesake_at(p, j) == p->a->calls[i].function && eep_could_be(p, i, j);
    }
    for (size_t n = 0; n < length && j + n <= p->b->count; n++) {
        /* With other numbers, the function may well go on for longer. */
        if (n > 0 && (i + n == p->a->count || (n > 1 && begins_visit(p->a, i + n)))) {
            break;
        }
        if (!eep_could_be(p, i + n, j + n)) {
            return false;
        }
    }
    return true;
}

static bool port_runs(const eep_divergence *p, size_t draw)
{
    if (p->callers.in_b[p->a->calls[draw].function]) {
        return true;
    }
    for (size_t j = p->at; j < p->b->count; j++) {
        if (opens_alike(p, draw, j, j < p->at + NEARBY ? OPENING - 1 : OPENING)) {
            return true;
        }
    }
    return false;
}

/* A log numbers its functions as they first appear, so a new one has the highest number yet. */
static uint32_t newest_function(const eep_rnglog *log, size_t end)
{
    uint32_t newest = 0;
    for (size_t i = 0; i < end; i++) {
        newest = EEP_MAX(newest, log->calls[i].function);
    }
    return newest;
}

eep_skip eep_skip_of(const eep_divergence *divergence, size_t at, size_t end)
{
    const eep_rnglog *a = divergence->a;
    eep_skip skip = {.at = at, .end = end, .absent = EEP_NOWHERE};
    uint32_t newest = newest_function(a, at);
    skip.is_stages = end > at + 1 && begins_visit(a, end);
    for (size_t i = at; skip.is_stages && i < end; i++) {
        skip.is_stages = a->calls[i].function > newest;
    }
    for (size_t i = at; skip.is_stages && i < end && skip.absent == EEP_NOWHERE; i++) {
        if (a->calls[i].function > newest && !port_runs(divergence, i)) {
            skip.absent = i;
        }
        newest = EEP_MAX(newest, a->calls[i].function);
    }
    return skip;
}

/* By its name, the port may be seen to be elsewhere before its bounds show it. */
static size_t start_of_skip(const eep_divergence *p)
{
    size_t start = p->at;
    while (!begins_visit(p->a, start)) {
        start--;
    }
    return namesake_at(p, start) && start < p->a->count && !opens_alike(p, start, start, OPENING) ? start
                                                                                                  : p->at;
}

eep_skip eep_find_skip(const eep_divergence *divergence)
{
    size_t at = start_of_skip(divergence);
    bool astray = at < divergence->a->count && !opens_alike(divergence, at, at, OPENING);
    for (size_t end = at + 1; astray && end <= divergence->a->count; end++) {
        if (begins_visit(divergence->a, end) && opens_alike(divergence, end, at, OPENING)) {
            eep_skip skip = eep_skip_of(divergence, at, end);
            skip.is_named = namesake_at(divergence, at) != 0;
            return skip;
        }
    }
    return (eep_skip){0};
}

static bool repeats_after(const eep_rnglog *log, size_t at, size_t period)
{
    size_t changes = 0;
    for (size_t i = at; i < log->count && i < at + REPEAT_SEARCH && changes < REPEATED_CHANGES; i++) {
        if (log->tokens[i] != log->tokens[i - period]) {
            return false;
        }
        changes += log->tokens[i] != log->tokens[i - 1];
    }
    return changes == REPEATED_CHANGES;
}

size_t eep_find_repeat(const eep_divergence *divergence, size_t *start)
{
    const eep_rnglog *b = divergence->b;
    for (size_t period = 1; period <= EEP_MIN(divergence->at, LONGEST_REPEAT); period++) {
        if (repeats_after(b, divergence->at, period)) {
            *start = divergence->at;
            while (*start > period && b->tokens[*start - 1] == b->tokens[*start - 1 - period]) {
                (*start)--;
            }
            return period < SHORTEST_REPEAT ? 0 : period;
        }
    }
    return 0;
}
