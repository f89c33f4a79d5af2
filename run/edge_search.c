#include "run/edge_search.h"

#include "base/index.h"
#include "base/memory.h"
#include "corpus/keys.h"
#include "corpus/sample.h"
#include "explore/observe.h"

enum {
    MOST_RUNS = 4000,
    FRUITLESS_RUNS = 400, /* after the last find, on top of as many as it took to get there */
    MOST_PATHS = 200,
    TRACED_A_RUN = 50000,  /* instructions; the rest of a run is not observed */
    MOST_EFFORT = 2000000, /* in traced instructions */
    UNTRACED_SPEED = 20,
};

typedef struct {
    eep_search *search;
    uint64_t traced; /* in this run, as are those below */
    uint32_t branch; /* the address of one whose direction is not yet known, or 0 */
    uint64_t path;   /* a hash of its branches, and of which comparisons were of equals */
} observer;

static bool is_branch(uint32_t word)
{
    unsigned opcode = word >> 26;
    return opcode == 1 || (opcode & ~0x13U) == 4 || word >> 21 == 0x228 /* bc1 */;
}

static void observe(eep_machine *m, uint32_t pc, uint32_t word, void *data)
{
    observer *o = data;
    if (o->branch && pc != o->branch + 4) {
        eep_search_branch(o->search, o->branch, pc != o->branch + 8);
        o->path = eep_mix(o->path, pc);
        o->branch = 0;
    }
    o->branch = is_branch(word) ? pc : o->branch;
    eep_comparison comparison = {.site = pc};
    unsigned registers[2];
    if (eep_read_comparison(m, word, &comparison, registers)) {
        eep_search_compare(o->search, &comparison);
        o->path += comparison.operands[0] == comparison.operands[1] ? pc : 0;
    }
    if (++o->traced == TRACED_A_RUN) {
        eep_machine_trace(m, NULL, NULL);
    }
}

/* A variable holds a key's own value, which is what the code compares; or the number of a choice. */
static uint64_t least_of(const eep_axis *axis)
{
    return axis->key->choices || axis->key->flags & EEP_KEY_WIDE ? 0 : (uint64_t)axis->key->min;
}

static eep_variable variable_of(const eep_axis *axis, size_t cell)
{
    uint64_t step = eep_key_step(axis->key);
    int64_t least = (int64_t)least_of(axis), most = (int64_t)(least_of(axis) + axis->last * step);
    bool is_word =
        least <= most && least >= INT32_MIN && most <= (least < 0 ? INT32_MAX : (int64_t)UINT32_MAX);
    return (eep_variable){.cell = (uint32_t)cell,
                          .size = is_word ? 4 : 8,
                          .bounded = true,
                          .least = least,
                          .most = most,
                          .has_usual = !eep_key_swept(axis->key),
                          .usual = least_of(axis) + axis->usual * step};
}

static void read_point(eep_search *search, const eep_key_space *space, uint64_t *point)
{
    for (unsigned i = 0; i < space->count; i++) {
        const eep_axis *axis = &space->axes[i];
        uint64_t above = eep_search_value(search, i + 1) - least_of(axis), step = eep_key_step(axis->key);
        point[i] = (eep_search_variable(search, i + 1)->size == 4 ? (uint32_t)above : above) / step;
        eep_search_set(search, i + 1, least_of(axis) + point[i] * step);
    }
}

void eep_search_edges(const eep_edge_search *task)
{
    const eep_key_space *space = task->space;
    eep_machine *m = task->machine;
    eep_search *search = eep_search_create(task->seed);
    for (size_t i = 0; i < space->count; i++) {
        eep_search_add_variable(search, variable_of(&space->axes[i], i));
    }
    uint64_t *point = eep_alloc(space->count, sizeof *point);
    eep_index points = {0}, paths = {0};
    uint64_t effort = 0;
    for (unsigned run = 0, end = FRUITLESS_RUNS; run < end && effort < MOST_EFFORT; run++) {
        eep_search_next(search);
        read_point(search, space, point);
        uint64_t hash = 0;
        for (size_t i = 0; i < space->count; i++) {
            hash = eep_mix(hash, point[i]);
        }
        size_t known = points.count;
        if (eep_index_add(&points, hash) < known) {
            continue;
        }
        observer o = {.search = search};
        uint64_t before = eep_machine_instructions(m);
        eep_machine_trace(m, observe, &o);
        bool valid = task->run(point, task->data);
        eep_machine_trace(m, NULL, NULL);
        effort += o.traced + (eep_machine_instructions(m) - before) / UNTRACED_SPEED;

        /* A wrong comparison may show on only one of the paths through it, so new paths are kept too. */
        known = paths.count;
        bool new_path = valid && known < MOST_PATHS && eep_index_add(&paths, o.path) == known;
        if (eep_search_done(search, valid) || new_path) {
            end = EEP_MIN(2 * run + FRUITLESS_RUNS, MOST_RUNS);
            if (valid) {
                task->keep(task->data);
            }
        }
    }
    eep_index_free(&points);
    eep_index_free(&paths);
    free(point);
    eep_search_destroy(search);
}
