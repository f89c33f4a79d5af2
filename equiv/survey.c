/* Two passes. The first opens each unit to list its functions, and keeps only the list. The second opens
 * again the units that have something to run, so no more of them are in memory than there are threads. */
#include "equiv/survey.h"

#include <fnmatch.h>
#include <pthread.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "emu/loader/demangle.h"
#include "equiv/result_key.h"

/* Results are small, and one slow function must not hold up the other threads. */
enum {
    WAITING_RESULTS = 4096
};

typedef struct source source;

/* A row to be. It owns the row's texts, unless they are those of `earlier`. */
typedef struct {
    source *from;
    eep_equiv_row row;
    char *name;
    bool must_run, abandoned;
    size_t pair;
    char hash[65], key[65];
    eep_hints hints;
    eep_equiv_result result;
    eep_equiv_row *earlier;
} entry;

typedef struct {
    entry *items;
    size_t count, capacity;
} entries;

/* A unit, which is open while it has users. */
struct source {
    const eep_unit *unit;
    pthread_mutex_t lock;
    eep_candidate *candidate;
    unsigned users;
    entries listed;
};

struct eep_survey {
    eep_survey_request request;
    char run_key[65];
    source *sources;
    size_t source_count;
    atomic_bool *matched; /* for each pattern of functions */
    entries rows;
    eep_survey_progress progress;
    atomic_size_t done;
};

typedef struct {
    source *source;
    eep_equiv_worker *worker;
} thread_state;

static eep_candidate *acquire(const eep_survey *s, source *from, eep_error *err)
{
    const eep_unit *unit = from->unit;
    pthread_mutex_lock(&from->lock);
    if (!from->candidate) {
        from->candidate = eep_candidate_open(s->request.original, s->request.original_path, unit->path,
                                             unit->renamings, err);
    }
    eep_candidate *candidate = from->candidate;
    from->users += candidate != NULL;
    pthread_mutex_unlock(&from->lock);
    return candidate;
}

/* A lone unit, which may be a whole executable, stays open. */
static void release(const eep_survey *s, source *from)
{
    pthread_mutex_lock(&from->lock);
    if (--from->users == 0 && s->source_count > 1) {
        eep_candidate_close(from->candidate);
        from->candidate = NULL;
    }
    pthread_mutex_unlock(&from->lock);
}

static void *begin_thread(void *data)
{
    (void)data;
    return eep_alloc(1, sizeof(thread_state));
}

static void leave_unit(const eep_survey *s, thread_state *thread)
{
    if (thread->worker) {
        eep_equiv_worker_destroy(thread->worker);
    }
    if (thread->source) {
        release(s, thread->source);
    }
    *thread = (thread_state){0};
}

static void finish_thread(void *data, void *state)
{
    leave_unit(data, state);
    free(state);
}

static bool tick(void *data)
{
    eep_survey *s = data;
    s->progress.done = s->done;
    return s->request.on_tick(&s->progress, s->request.data) && !*s->request.options.abandon;
}

/* Results belong to the survey. */
static void keep(void *result)
{
    (void)result;
}

static bool in_parallel(eep_survey *s, size_t count, void *(*work)(void *, void *, uint64_t),
                        bool (*deliver)(void *, void *), eep_error *err)
{
    s->done = 0;
    return eep_in_parallel(&(eep_parallel_work){.end = count,
                                                .threads = s->request.threads,
                                                .window = WAITING_RESULTS,
                                                .data = s,
                                                .begin = begin_thread,
                                                .work = work,
                                                .finish = finish_thread,
                                                .deliver = deliver,
                                                .tick = tick,
                                                .release = keep},
                           err);
}

static entry *append(entries *list)
{
    list->items = eep_grow(list->items, &list->capacity, list->count + 1, sizeof(entry));
    return &list->items[list->count++];
}

static entry *add_entry(source *from, eep_row_kind kind, const char *name, eep_row_verdict verdict,
                        const char *reason)
{
    entry *e = append(&from->listed);
    *e = (entry){.from = from, .name = eep_strdup(name), .row = {.kind = kind, .verdict = verdict}};
    eep_buffer_puts(&e->result.reason, reason);
    return e;
}

static bool is_chosen(const eep_survey *s, const eep_pair *pair)
{
    const char *const *patterns = s->request.functions;
    bool chosen = !patterns[0];
    eep_buffer in_source = {0};
    eep_demangle(pair->linker_name, &in_source);
    /* An input is for one function, and not for the others that have its name in the source. */
    bool exact = s->request.options.input;
    eep_function_names names = {pair->name, pair->linker_name,
                                exact ? pair->name : eep_buffer_text(&in_source)};
    for (size_t i = 0; patterns[i]; i++) {
        if (eep_function_matches(patterns[i], &names)) {
            s->matched[i] = chosen = true;
        }
    }
    eep_buffer_free(&in_source);
    return chosen;
}

static void list_function(const eep_survey *s, source *from, const eep_pair *pair, size_t number)
{
    if (pair->is_assembly) {
        add_entry(from, EEP_ROW_ASSEMBLY, pair->name, EEP_ROW_INCONCLUSIVE, "");
    } else if (pair->problem) {
        add_entry(from, EEP_ROW_FUNCTION, pair->name, EEP_ROW_ERROR, pair->problem);
    } else if (pair->identical) {
        add_entry(from, EEP_ROW_FUNCTION, pair->name, EEP_ROW_IDENTICAL, "");
    } else {
        entry *e = add_entry(from, EEP_ROW_FUNCTION, pair->name, EEP_ROW_ERROR, "");
        e->must_run = true;
        e->pair = number;
        memcpy(e->hash, pair->hash, sizeof e->hash);
        eep_hints_for(s->request.hints, pair, &e->hints);
        eep_result_key(s->run_key, pair, &e->hints, e->key);
    }
}

static void *list_unit(void *data, void *state, uint64_t item)
{
    (void)state;
    eep_survey *s = data;
    source *from = &s->sources[item];
    const char *problem = from->unit->problem;
    eep_error err;
    const eep_candidate *candidate = problem ? NULL : acquire(s, from, &err);
    s->done++;
    if (!candidate) {
        add_entry(from, EEP_ROW_UNIT, "", EEP_ROW_ERROR, problem ? problem : err.message);
        return from;
    }
    size_t count = 0;
    const eep_pair *pairs = eep_candidate_pairs(candidate, &count);
    for (size_t i = 0; i < count; i++) {
        if (is_chosen(s, &pairs[i])) {
            list_function(s, from, &pairs[i], i);
        }
    }
    const eep_data_difference *variables = eep_candidate_data_differences(candidate, &count);
    for (size_t i = 0; i < count && !s->request.functions[0]; i++) {
        add_entry(from, EEP_ROW_DATA, variables[i].name, EEP_ROW_DIFFERS, variables[i].text);
    }
    release(s, from);
    return from;
}

static bool go_on(void *data, void *result)
{
    (void)data;
    return result;
}

static void gather(eep_survey *s, bool variables)
{
    for (size_t i = 0; i < s->source_count; i++) {
        const entries *listed = &s->sources[i].listed;
        for (size_t k = 0; k < listed->count; k++) {
            if ((listed->items[k].row.kind == EEP_ROW_DATA) == variables) {
                *append(&s->rows) = listed->items[k];
            }
        }
    }
}

static bool unit_matches(const char *pattern, const eep_unit *unit)
{
    return strcmp(pattern, unit->name) == 0 || fnmatch(pattern, unit->name, 0) == 0;
}

static bool choose_units(eep_survey *s, eep_error *err)
{
    const eep_project *project = s->request.project;
    const char *const *patterns = s->request.units;
    s->sources = eep_alloc(project->count, sizeof(source));
    for (size_t i = 0; i < project->count; i++) {
        bool chosen = !patterns[0];
        for (size_t k = 0; !chosen && patterns[k]; k++) {
            chosen = unit_matches(patterns[k], &project->units[i]);
        }
        if (chosen) {
            s->sources[s->source_count++] = (source){&project->units[i], .lock = PTHREAD_MUTEX_INITIALIZER};
        }
    }
    for (; *patterns; patterns++) {
        bool found = false;
        for (size_t i = 0; !found && i < s->source_count; i++) {
            found = unit_matches(*patterns, s->sources[i].unit);
        }
        if (!found) {
            return eep_fail(err, EEP_NOT_FOUND, "--unit %s matches no unit that has a base_path", *patterns);
        }
    }
    return true;
}

static bool refuse_pattern(const eep_survey *s, const char *pattern, eep_error *err)
{
    eep_fail(err, EEP_NOT_FOUND, "--function %s matches no function that both sides have", pattern);
    for (size_t i = 0; i < s->rows.count; i++) {
        if (s->rows.items[i].row.kind == EEP_ROW_UNIT) {
            return eep_fail(err, EEP_NOT_FOUND, "%s; a unit could not be read: %s", err->message,
                            eep_buffer_text(&s->rows.items[i].result.reason));
        }
    }
    return false;
}

static bool list_functions(eep_survey *s, eep_error *err)
{
    const char *const *patterns = s->request.functions;
    size_t count = 0;
    while (patterns[count]) {
        count++;
    }
    s->matched = eep_alloc(count, sizeof *s->matched);
    s->progress = (eep_survey_progress){.listing = true, .total = s->source_count};
    bool ok = in_parallel(s, s->source_count, list_unit, go_on, err);
    gather(s, false);
    gather(s, true);
    if (ok && s->done < s->source_count) {
        return eep_fail(err, EEP_SYSTEM, "interrupted");
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = s->matched[i] || refuse_pattern(s, patterns[i], err);
    }
    return ok;
}

eep_survey *eep_survey_create(const eep_survey_request *request, eep_error *err)
{
    eep_survey *s = eep_alloc(1, sizeof *s);
    s->request = *request;
    eep_run_key(request->original, &request->options, s->run_key);
    if (!choose_units(s, err) || !list_functions(s, err)) {
        eep_survey_destroy(s);
        return NULL;
    }
    return s;
}

void eep_survey_destroy(eep_survey *survey)
{
    if (!survey) {
        return;
    }
    for (size_t i = 0; i < survey->rows.count; i++) {
        entry *e = &survey->rows.items[i];
        free(e->name);
        free((void *)e->hints.assumptions);
        free(e->earlier);
        eep_equiv_result_free(&e->result);
    }
    for (size_t i = 0; i < survey->source_count; i++) {
        if (survey->sources[i].candidate) {
            eep_candidate_close(survey->sources[i].candidate);
        }
        free(survey->sources[i].listed.items);
    }
    free(survey->rows.items);
    free(survey->sources);
    free(survey->matched);
    free(survey);
}

size_t eep_survey_size(const eep_survey *survey)
{
    return survey->rows.count;
}

void eep_survey_reuse(eep_survey *survey, eep_store *store)
{
    for (size_t i = 0; i < survey->rows.count; i++) {
        entry *e = &survey->rows.items[i];
        e->earlier = e->must_run ? eep_equiv_lookup(store, e->key) : NULL;
        e->must_run &= !e->earlier;
    }
}

/* The function of `e`, with the thread's worker ready for it. */
static const eep_pair *enter_unit(const eep_survey *s, thread_state *thread, const entry *e, eep_error *err)
{
    if (thread->source != e->from || !thread->worker) {
        leave_unit(s, thread);
        if (!acquire(s, e->from, err)) {
            return NULL;
        }
        thread->source = e->from;
        thread->worker = eep_equiv_worker_create(s->request.original, e->from->candidate, err);
        if (!thread->worker) {
            return NULL;
        }
    }
    size_t count = 0;
    const eep_pair *pairs = eep_candidate_pairs(e->from->candidate, &count);
    if (e->pair >= count || strcmp(pairs[e->pair].hash, e->hash) != 0) {
        eep_fail(err, EEP_BAD_INPUT, "%s changed during the run", e->from->unit->path);
        return NULL;
    }
    return &pairs[e->pair];
}

static void run_function(const eep_survey *s, thread_state *thread, entry *e)
{
    static const eep_row_verdict verdicts[] = {
        [EEP_EQUIV_IDENTICAL] = EEP_ROW_IDENTICAL, [EEP_EQUIV_AGREES] = EEP_ROW_AGREES,
        [EEP_EQUIV_DIFFERS] = EEP_ROW_DIFFERS,     [EEP_EQUIV_INCONCLUSIVE] = EEP_ROW_INCONCLUSIVE,
        [EEP_EQUIV_ERROR] = EEP_ROW_ERROR,
    };
    eep_error err;
    const eep_pair *pair = enter_unit(s, thread, e, &err);
    if (!pair) {
        eep_buffer_puts(&e->result.reason, err.message);
        return;
    }
    double start = eep_seconds(CLOCK_MONOTONIC);
    eep_equiv_result_free(&e->result);
    e->result = (eep_equiv_result){0};
    eep_equiv_check(thread->worker, pair, &e->hints, &s->request.options, &e->result);
    e->abandoned = *s->request.options.abandon;
    e->row.seconds = eep_seconds(CLOCK_MONOTONIC) - start;
    e->row.verdict = verdicts[e->result.verdict];
    e->row.runs = e->result.runs;
    memcpy(e->row.reached, e->result.reached, sizeof e->row.reached);
    memcpy(e->row.directions, e->result.directions, sizeof e->row.directions);
}

static void *run_entry(void *data, void *state, uint64_t item)
{
    eep_survey *s = data;
    entry *e = &s->rows.items[item];
    e->abandoned = *s->request.options.abandon;
    if (e->must_run && !e->abandoned) {
        run_function(s, state, e);
        s->done++;
    }
    return e;
}

static bool deliver_entry(void *data, void *result)
{
    eep_survey *s = data;
    entry *e = result;
    if (e->abandoned) {
        return false;
    }
    if (e->earlier) {
        e->row = *e->earlier;
    } else {
        e->row.reason = eep_buffer_text(&e->result.reason);
        e->row.details = eep_buffer_text(&e->result.details);
        e->row.input = eep_buffer_text(&e->result.input);
    }
    e->row.unit = e->from->unit->name;
    e->row.name = e->name;
    e->row.replay = NULL;
    e->row.key = e->row.verdict == EEP_ROW_ERROR ? "" : e->key;
    eep_hints_note(&e->hints, e->earlier);
    return s->request.on_row(e->from->unit, &e->row, s->request.data);
}

bool eep_survey_run(eep_survey *survey, eep_error *err)
{
    survey->progress = (eep_survey_progress){0};
    for (size_t i = 0; i < survey->rows.count; i++) {
        survey->progress.total += survey->rows.items[i].must_run;
    }
    return in_parallel(survey, survey->rows.count, run_entry, deliver_entry, err);
}
