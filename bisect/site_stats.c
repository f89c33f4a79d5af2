#include "bisect/site_stats.h"

#include "base/memory.h"

enum {
    BOUNDS_KEPT = 64, /* a site with more is taken to draw with any */
    SPARE_DRAWS = 20000,
};

struct eep_site_bounds {
    uint64_t bounds[BOUNDS_KEPT];
    size_t count;
};

bool eep_site_draws(const eep_site_stats *stats, uint32_t site, uint64_t bound)
{
    const struct eep_site_bounds *seen = &stats->bounds[site];
    for (size_t i = 0; i < seen->count; i++) {
        if (seen->bounds[i] == bound || !seen->bounds[i] || !bound) {
            return true;
        }
    }
    return seen->count == BOUNDS_KEPT;
}

static size_t next_at_site(const eep_recording *run, uint32_t site, size_t from)
{
    while (from < run->trace->count && run->places[from].site != site) {
        from++;
    }
    return from;
}

bool eep_site_varies(const eep_site_stats *stats, uint32_t site)
{
    const eep_recording *own = stats->runs;
    for (const eep_recording *run = own + 1; run < own + EEP_SITE_STATS_RUNS; run++) {
        for (size_t i = next_at_site(own, site, 0), j = next_at_site(run, site, 0);
             i < own->trace->count && j < run->trace->count;
             i = next_at_site(own, site, i + 1), j = next_at_site(run, site, j + 1)) {
            if (own->trace->draws[i].bound != run->trace->draws[j].bound) {
                return true;
            }
        }
    }
    return false;
}

eep_site_stats eep_site_stats_learn(eep_observer *observer, const eep_recording *own)
{
    eep_site_stats stats = {.runs = {*own}};
    for (uint32_t i = 1; i < EEP_SITE_STATS_RUNS; i++) {
        stats.runs[i] = eep_observer_run(observer, i * 0x9E3779B9, 4 * own->trace->count + SPARE_DRAWS);
    }
    stats.site_count = eep_observer_site_count(observer);
    stats.bounds = eep_alloc(stats.site_count, sizeof *stats.bounds);
    for (const eep_recording *run = stats.runs; run < stats.runs + EEP_SITE_STATS_RUNS; run++) {
        for (size_t i = 0; i < run->trace->count; i++) {
            struct eep_site_bounds *seen = &stats.bounds[run->places[i].site];
            if (!eep_site_draws(&stats, run->places[i].site, run->trace->draws[i].bound) || !seen->count) {
                seen->bounds[seen->count++] = run->trace->draws[i].bound;
            }
        }
    }
    return stats;
}

void eep_site_stats_free(eep_site_stats *stats)
{
    for (size_t i = 1; i < EEP_SITE_STATS_RUNS; i++) {
        eep_recording_free(&stats->runs[i]);
    }
    free(stats->bounds);
}

/* A visit is a run of draws by one function. */
static size_t visit_length(const eep_recording *run, size_t start)
{
    size_t end = start;
    while (end < run->trace->count && run->places[end].function == run->places[start].function) {
        end++;
    }
    return end - start;
}

/* Whether every visit of the function is `length` draws long, as those of a counted loop are. */
static bool visits_are_fixed(const eep_site_stats *stats, uint32_t function, size_t length)
{
    for (const eep_recording *run = stats->runs; run < stats->runs + EEP_SITE_STATS_RUNS; run++) {
        for (size_t at = 0, visit = 0; run->finished && at < run->trace->count; at += visit) {
            visit = visit_length(run, at);
            if (run->places[at].function == function && visit != length) {
                return false;
            }
        }
    }
    return true;
}

/* The draw before the one in question. */
typedef struct {
    struct eep_draw_place place;
    uint64_t bound;
    size_t offset; /* within its visit */
    bool fixed;    /* so that the offset says which draw it is */
} landmark;

static landmark landmark_at(const eep_site_stats *stats, size_t index)
{
    const eep_recording *own = stats->runs;
    landmark mark = {.place = own->places[index], .bound = own->trace->draws[index].bound};
    while (mark.offset < index && own->places[index - mark.offset - 1].function == mark.place.function) {
        mark.offset++;
    }
    mark.fixed = visits_are_fixed(stats, mark.place.function, visit_length(own, index - mark.offset));
    return mark;
}

/* `successors` has a row for each site, then one for the end. */
static void count_successor(const eep_site_stats *stats, const eep_recording *run, size_t index,
                            eep_successor *successors)
{
    if (index < run->trace->count) {
        eep_successor *successor = &successors[run->places[index].site];
        *successor = (eep_successor){.site = run->places[index].site,
                                     .function = eep_trace_function(run->trace, index),
                                     .times = successor->times + 1};
    } else if (run->finished) {
        successors[stats->site_count].ends = true;
        successors[stats->site_count].times++;
    }
}

static void count_successors(const eep_site_stats *stats, const eep_recording *run, const landmark *mark,
                             eep_successor *successors)
{
    for (size_t i = 0, offset = 0; i < run->trace->count; i++) {
        const struct eep_draw_place *place = &run->places[i];
        offset = i > 0 && place[-1].function == place->function ? offset + 1 : 0;
        /* A compiler may copy a call, so a like bound counts as much as the same site. */
        bool alike = mark->fixed
                         ? offset == mark->offset
                         : place->site == mark->place.site || run->trace->draws[i].bound == mark->bound;
        if (place->function == mark->place.function && alike) {
            count_successor(stats, run, i + 1, successors);
        }
    }
}

eep_successor *eep_site_successors(const eep_site_stats *stats, size_t index, size_t *count)
{
    eep_successor *successors = eep_alloc(stats->site_count + 1, sizeof *successors);
    landmark mark = index ? landmark_at(stats, index - 1) : (landmark){0};
    for (const eep_recording *run = stats->runs; run < stats->runs + EEP_SITE_STATS_RUNS; run++) {
        if (index) {
            count_successors(stats, run, &mark, successors);
        } else {
            count_successor(stats, run, 0, successors);
        }
    }
    *count = 0;
    for (size_t i = 0; i <= stats->site_count; i++) {
        if (successors[i].times) {
            successors[(*count)++] = successors[i];
        }
    }
    return successors;
}
