#include "run/plan.h"

#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "bridge/digests.h"
#include "corpus/list.h"
#include "run/edges.h"

static const uint64_t MOST_BATCHES = UINT64_C(1) << 40;
static const uint64_t SAMPLE_STEP = 251;

void eep_plan_free(eep_plan *plan)
{
    eep_names_free(&plan->listed);
    free(plan->order);
}

static eep_cases no_cases(const eep_plan *plan)
{
    return (eep_cases){.sides = plan->sides, .kinds = plan->kinds};
}

static bool check_case(const eep_plan *plan, eep_worker *worker, const char *text, eep_error *err)
{
    const eep_sides *sides = plan->sides;
    if (sides->digests && eep_digests_find(sides->digests, text) == SIZE_MAX) {
        return eep_fail(err, EEP_NOT_FOUND, "%s has no case \"%s\"", sides->expect, text);
    }
    eep_resolved_case resolved;
    return eep_worker_prepare(worker, text, &resolved, err);
}

static bool refuse_count(eep_error *err)
{
    return eep_fail(err, EEP_TOO_LARGE, "more than the limit of %d listed cases; --kind narrows them",
                    EEP_PLAN_MOST_LISTED);
}

/* Lists the cases if `made`, and frees them. */
static bool take(eep_plan *plan, eep_worker *worker, eep_cases *cases, bool made, eep_error *err)
{
    for (const char *text = NULL; made && (text = eep_cases_next(cases, text));) {
        bool repeat = eep_names_find(&plan->listed, text) != EEP_NO_NAME;
        if (repeat && !plan->keep_repeats) {
            continue;
        }
        if (plan->order_count == EEP_PLAN_MOST_LISTED) {
            made = refuse_count(err);
        } else if ((made = repeat || check_case(plan, worker, text, err))) {
            plan->order =
                eep_grow(plan->order, &plan->order_capacity, plan->order_count + 1, sizeof(uint32_t));
            plan->order[plan->order_count++] = (uint32_t)eep_names_add(&plan->listed, text);
        }
    }
    eep_cases_free(cases);
    return made;
}

typedef struct {
    eep_plan *plan;
    eep_worker *worker;
} line_context;

static bool read_line(const char *line, bool *header, void *data, eep_error *err)
{
    line_context *context = data;
    eep_cases cases = no_cases(context->plan);
    bool made = eep_cases_add_line(&cases, context->worker, line, err);
    *header = made && !cases.offered;
    return take(context->plan, context->worker, &cases, made, err);
}

bool eep_plan_add_line(eep_plan *plan, eep_worker *worker, const char *line, eep_error *err)
{
    bool header = false;
    return (read_line(line, &header, &(line_context){plan, worker}, err) &&
            (!header || eep_fail(err, EEP_BAD_INPUT, "this is neither a case nor an address"))) ||
           eep_fail_within(err, "\"%.200s\"", line);
}

/* Resolving millions of rows takes minutes, so a list is first sized up from a sample of its rows. */
typedef struct {
    line_context context;
    eep_names seen;
    uint64_t rows, estimate;
    uint64_t latest, fewest; /* cases for one row of the sample */
} list_size;

static bool count_line(const char *line, bool *header, void *data, eep_error *err)
{
    list_size *size = data;
    const eep_plan *plan = size->context.plan;
    if (!plan->keep_repeats && eep_names_find(&size->seen, line) != EEP_NO_NAME) {
        return true;
    }
    if (size->rows % SAMPLE_STEP == 0) {
        eep_cases cases = no_cases(plan);
        bool made = eep_cases_add_line(&cases, size->context.worker, line, err);
        *header = made && !cases.offered;
        size->latest = cases.count;
        eep_cases_free(&cases);
        if (!made || *header) {
            return made;
        }
        size->fewest = size->rows ? EEP_MIN(size->fewest, size->latest) : size->latest;
    }
    eep_names_add(&size->seen, line);
    size->rows++;
    size->estimate += size->latest;
    /* The margin leaves a list that is near the limit to the exact count. */
    bool too_many = (size->rows > EEP_PLAN_MOST_LISTED && size->fewest) ||
                    size->estimate > EEP_PLAN_MOST_LISTED + EEP_PLAN_MOST_LISTED / 50;
    return !too_many || refuse_count(err);
}

bool eep_plan_add_list(eep_plan *plan, eep_worker *worker, const char *name, const char *text, size_t size,
                       eep_error *err)
{
    const eep_target *target = plan->sides->target;
    const eep_headings *headings =
        target->version >= 2 && target->headings ? target->headings : plan->sides->built_in[0]->headings;
    list_size sized = {.context = {plan, worker}};
    bool too_large =
        !eep_list_read(name, text, size, headings, count_line, &sized, err) && err->status == EEP_TOO_LARGE;
    eep_names_free(&sized.seen);
    return !too_large && eep_list_read(name, text, size, headings, read_line, &sized.context, err);
}

static bool can_list(const eep_plan *plan, eep_error *err)
{
    return plan->sides->has_disc ||
           eep_fail(err, EEP_BAD_INPUT,
                    "--story, --edges, --random and --all need the disc; without them, every case of %s runs",
                    plan->sides->expect);
}

bool eep_plan_add_story(eep_plan *plan, eep_worker *worker, eep_error *err)
{
    eep_cases cases = no_cases(plan);
    bool made = can_list(plan, err);
    for (uint64_t batch = 0, size = made ? eep_set_size(&cases, EEP_SET_STORY) : 0; made && batch < size;
         batch++) {
        made = eep_cases_add_batch(&cases, worker, EEP_SET_STORY, batch, err);
    }
    return take(plan, worker, &cases, made, err);
}

bool eep_plan_add_edges(eep_plan *plan, eep_worker *worker, uint64_t seed, eep_error *err)
{
    eep_cases cases = no_cases(plan);
    size_t before = plan->order_count;
    bool keep_repeats = plan->keep_repeats;
    plan->keep_repeats = false;
    bool ok = take(plan, worker, &cases,
                   can_list(plan, err) && eep_cases_add_edges(&cases, worker, seed, err), err);
    plan->keep_repeats = keep_repeats;
    plan->edge_count = plan->order_count - before;
    return ok;
}

bool eep_plan_add_expected(eep_plan *plan, eep_worker *worker, eep_error *err)
{
    const eep_digests *digests = plan->sides->digests;
    for (size_t i = 0; i < eep_digests_count(digests); i++) {
        if (!eep_plan_add_line(plan, worker, eep_digests_case(digests, i), err)) {
            return eep_fail_within(err, "%s", plan->sides->expect);
        }
    }
    return true;
}

static bool choose_set(eep_plan *plan, eep_set set, eep_error *err)
{
    if (!can_list(plan, err)) {
        return false;
    }
    eep_cases cases = no_cases(plan);
    plan->set = set;
    plan->set_batches = plan->set_size = eep_set_size(&cases, set);
    return true;
}

bool eep_plan_add_random(eep_plan *plan, uint64_t count, bool or_fewer, uint64_t seed, eep_error *err)
{
    if (!choose_set(plan, EEP_SET_RANDOM, err)) {
        return false;
    }
    uint64_t most = EEP_MIN(plan->set_size, MOST_BATCHES);
    plan->set_batches = EEP_MIN(count, most);
    plan->seed = seed;
    return or_fewer || count <= most ||
           eep_fail(err, EEP_TOO_LARGE,
                    "--random %" PRIu64 ": there are only %" PRIu64 " to pick from; see --all", count, most);
}

bool eep_plan_add_all(eep_plan *plan, eep_error *err)
{
    return choose_set(plan, EEP_SET_ALL, err) &&
           (plan->set_size <= MOST_BATCHES ||
            eep_fail(err, EEP_TOO_LARGE,
                     "--all: this target has more than the limit of 2^40 cases; use --random"));
}

static bool lists_kind(const eep_plan *plan, const eep_kind *kind)
{
    size_t length = strlen(kind->name);
    for (size_t i = 0; i < plan->listed.count; i++) {
        const char *text = eep_names_at(&plan->listed, i);
        if (strcspn(text, " ") == length && strncmp(text, kind->name, length) == 0) {
            return true;
        }
    }
    return false;
}

bool eep_plan_check_machines(const eep_plan *plan, eep_worker *worker, eep_error *err)
{
    eep_cases cases = no_cases(plan);
    for (const eep_kind *kind = plan->sides->target->kinds; kind->name; kind++) {
        bool runs = (plan->set_batches && eep_cases_want(&cases, kind)) || lists_kind(plan, kind);
        if (runs && eep_sides_has_original(plan->sides, kind) && !eep_worker_machine(worker, kind, err)) {
            return false;
        }
    }
    return true;
}

uint64_t eep_plan_batches(const eep_plan *plan)
{
    return (plan->order_count + plan->set_batches + plan->shards - plan->shard) / plan->shards;
}

/* --story and --random may both come upon one address. */
static void drop_listed(const eep_plan *plan, eep_cases *cases)
{
    eep_buffer kept = {0};
    for (const char *text = NULL; (text = eep_cases_next(cases, text));) {
        if (eep_names_find(&plan->listed, text) == EEP_NO_NAME) {
            eep_buffer_add(&kept, text, strlen(text) + 1);
        } else {
            cases->count--;
        }
    }
    eep_buffer_free(&cases->texts);
    cases->texts = kept;
}

static uint64_t number_of(const eep_plan *plan, uint64_t batch)
{
    return batch * plan->shards + plan->shard - 1;
}

bool eep_plan_is_edge(const eep_plan *plan, uint64_t batch)
{
    uint64_t number = number_of(plan, batch);
    return number < plan->order_count && number >= plan->order_count - plan->edge_count;
}

bool eep_plan_batch(const eep_plan *plan, eep_worker *worker, uint64_t batch, eep_cases *out, eep_error *err)
{
    uint64_t number = number_of(plan, batch);
    out->sides = plan->sides;
    out->kinds = plan->kinds;
    eep_cases_clear(out);
    if (number < plan->order_count) {
        const char *text = eep_names_at(&plan->listed, plan->order[number]);
        eep_buffer_add(&out->texts, text, strlen(text) + 1);
        out->count = 1;
        return true;
    }
    number -= plan->order_count;
    if (plan->set == EEP_SET_RANDOM ? !eep_cases_add_pick(out, worker, plan->seed, number, err)
                                    : !eep_cases_add_batch(out, worker, plan->set, number, err)) {
        return false;
    }
    if (plan->order_count && !plan->keep_repeats) {
        drop_listed(plan, out);
    }
    return true;
}

void eep_plan_hash(const eep_plan *plan, char hex[65])
{
    eep_hash(plan->listed.text.data, plan->listed.text.size, hex);
    eep_buffer whole = {0};
    eep_buffer_printf(&whole, "%s %d %" PRIu64 " %" PRIu64 " %" PRIu64, hex, (int)plan->set, plan->set_size,
                      plan->set_batches, plan->seed);
    /* The first batch of a set shows what its size cannot, such as the effect of --server. */
    if (plan->set_batches) {
        eep_worker *worker = eep_worker_create(plan->sides);
        eep_cases first = no_cases(plan);
        eep_error ignored;
        eep_cases_add_batch(&first, worker, plan->set, 0, &ignored);
        eep_buffer_add(&whole, first.texts.data, first.texts.size);
        for (const eep_kind *kind = plan->sides->target->kinds; kind->name; kind++) {
            eep_buffer_puts(&whole, eep_cases_want(&first, kind) ? "+" : "-");
        }
        eep_cases_free(&first);
        const char *const *servers = plan->sides->setup.servers;
        for (size_t i = 0; servers && servers[0] && servers[1] && servers[i]; i++) {
            eep_buffer_printf(&whole, " %s", servers[i]);
        }
        eep_worker_destroy(worker);
    }
    eep_hash(whole.data, whole.size, hex);
    eep_buffer_free(&whole);
}
