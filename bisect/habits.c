#include "bisect/habits.h"

#include "base/memory.h"

enum {
    BOUNDS_KEPT = 64, /* a site with more is taken to draw with any */
    SPARE_DRAWS = 20000,
};

struct eep_site_bounds {
    uint64_t bounds[BOUNDS_KEPT];
    size_t count;
};

bool eep_habits_site_draws(const eep_habits *habits, uint32_t site, uint64_t bound)
{
    const struct eep_site_bounds *seen = &habits->bounds[site];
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

bool eep_habits_site_varies(const eep_habits *habits, uint32_t site)
{
    const eep_recording *own = habits->runs;
    for (const eep_recording *run = own + 1; run < own + EEP_HABIT_RUNS; run++) {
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

eep_habits eep_habits_learn(eep_observer *observer, const eep_recording *own)
{
    eep_habits habits = {.runs = {*own}};
    for (uint32_t i = 1; i < EEP_HABIT_RUNS; i++) {
        habits.runs[i] = eep_observer_run(observer, i * 0x9E3779B9, 4 * own->trace->count + SPARE_DRAWS);
    }
    habits.site_count = eep_observer_site_count(observer);
    habits.bounds = eep_alloc(habits.site_count, sizeof *habits.bounds);
    for (const eep_recording *run = habits.runs; run < habits.runs + EEP_HABIT_RUNS; run++) {
        for (size_t i = 0; i < run->trace->count; i++) {
            struct eep_site_bounds *seen = &habits.bounds[run->places[i].site];
            if (!eep_habits_site_draws(&habits, run->places[i].site, run->trace->draws[i].bound) ||
                !seen->count) {
                seen->bounds[seen->count++] = run->trace->draws[i].bound;
            }
        }
    }
    return habits;
}

void eep_habits_free(eep_habits *habits)
{
    for (size_t i = 1; i < EEP_HABIT_RUNS; i++) {
        eep_recording_free(&habits->runs[i]);
    }
    free(habits->bounds);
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
static bool visits_are_fixed(const eep_habits *habits, uint32_t function, size_t length)
{
    for (const eep_recording *run = habits->runs; run < habits->runs + EEP_HABIT_RUNS; run++) {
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

static landmark landmark_at(const eep_habits *habits, size_t index)
{
    const eep_recording *own = habits->runs;
    landmark mark = {.place = own->places[index], .bound = own->trace->draws[index].bound};
    while (mark.offset < index && own->places[index - mark.offset - 1].function == mark.place.function) {
        mark.offset++;
    }
    mark.fixed = visits_are_fixed(habits, mark.place.function, visit_length(own, index - mark.offset));
    return mark;
}

/* `sequels` has a row for each site, then one for the end. */
static void count_sequel(const eep_habits *habits, const eep_recording *run, size_t index,
                         eep_sequel *sequels)
{
    if (index < run->trace->count) {
        eep_sequel *sequel = &sequels[run->places[index].site];
        *sequel = (eep_sequel){.site = run->places[index].site,
                               .function = eep_trace_function(run->trace, index),
                               .times = sequel->times + 1};
    } else if (run->finished) {
        sequels[habits->site_count].ends = true;
        sequels[habits->site_count].times++;
    }
}

static void count_sequels(const eep_habits *habits, const eep_recording *run, const landmark *mark,
                          eep_sequel *sequels)
{
    for (size_t i = 0, offset = 0; i < run->trace->count; i++) {
        const struct eep_draw_place *place = &run->places[i];
        offset = i > 0 && place[-1].function == place->function ? offset + 1 : 0;
        /* A compiler may copy a call, so a like bound counts as much as the same site. */
        bool alike = mark->fixed
                         ? offset == mark->offset
                         : place->site == mark->place.site || run->trace->draws[i].bound == mark->bound;
        if (place->function == mark->place.function && alike) {
            count_sequel(habits, run, i + 1, sequels);
        }
    }
}

eep_sequel *eep_habits_sequels(const eep_habits *habits, size_t index, size_t *count)
{
    eep_sequel *sequels = eep_alloc(habits->site_count + 1, sizeof *sequels);
    landmark mark = index ? landmark_at(habits, index - 1) : (landmark){0};
    for (const eep_recording *run = habits->runs; run < habits->runs + EEP_HABIT_RUNS; run++) {
        if (index) {
            count_sequels(habits, run, &mark, sequels);
        } else {
            count_sequel(habits, run, 0, sequels);
        }
    }
    *count = 0;
    for (size_t i = 0; i <= habits->site_count; i++) {
        if (sequels[i].times) {
            sequels[(*count)++] = sequels[i];
        }
    }
    return sequels;
}
