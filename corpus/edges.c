#include "corpus/edges.h"

#include <string.h>

#include "base/memory.h"
#include "corpus/keys.h"
#include "corpus/sample.h"

enum {
    SHORT_VALUES = 16,
    MOST_PAIRED = 32, /* axes */
    PAIRED_VALUES = MOST_PAIRED * SHORT_VALUES,
};

static eep_axis axis_of(const eep_key *key, const char *text, int64_t number)
{
    eep_key element = *key;
    element.length = 0;
    eep_axis axis = {.key = key, .last = eep_key_values(&element) - 1};
    if (text && !key->choices) {
        axis.usual = ((uint64_t)number - (uint64_t)key->min) / eep_key_step(key);
    }
    while (text && key->choices && axis.usual < axis.last && strcmp(key->choices[axis.usual], text) != 0) {
        axis.usual++;
    }
    return axis;
}

eep_key_space eep_key_space_of(const eep_key *keys, const eep_case *example)
{
    eep_key_space space = {0};
    memcpy(space.base.kind, example->kind, sizeof example->kind);
    size_t capacity = 0;
    for (const eep_key *key = keys; key->name; key++) {
        const char *text = eep_case_get(example, key->name);
        if (key->parse && text && eep_key_required(key)) {
            eep_case_set(&space.base, key->name, "%s", text);
        }
        /* An optional list replaces a whole row of defaults, and nothing says which rows make sense. */
        if (key->parse || key->flags & EEP_KEY_DERIVED || (key->length && !text && !eep_key_required(key))) {
            continue;
        }
        int64_t numbers[EEP_CASE_VALUE / 2] = {0};
        eep_case_ints(example, key->name, numbers, EEP_COUNT(numbers));
        for (unsigned i = 0; i == 0 || i < key->length; i++) {
            space.axes = eep_grow(space.axes, &capacity, space.count + 1, sizeof *space.axes);
            space.axes[space.count++] = axis_of(key, text, numbers[i]);
        }
    }
    return space;
}

bool eep_key_space_print(const eep_key_space *space, const uint64_t *point, char text[EEP_CASE_TEXT])
{
    eep_case c = space->base;
    bool fits = true;
    for (size_t i = 0; fits && i < space->count; i++) {
        const eep_key *key = space->axes[i].key;
        const char *before = eep_case_get(&c, key->name);
        char value[EEP_CASE_VALUE];
        eep_key_nth(key, point[i], value);
        fits = eep_case_set(&c, key->name, "%s%s%s", before ? before : "", before ? "," : "", value);
    }
    eep_case_print(&c, text);
    return fits;
}

typedef struct {
    const eep_key_space *space;
    eep_point_taker *offer;
    void *data;
    uint64_t seed, draws;
    uint64_t *point;
    size_t paired[MOST_PAIRED], paired_count; /* the short axes */
    bool met[PAIRED_VALUES][PAIRED_VALUES];   /* by place in `paired` and value; symmetric */
} maker;

/* A value of one axis. */
typedef struct {
    size_t axis;
    uint64_t value;
} choice;

static bool is_short(const eep_axis *axis)
{
    return axis->last < SHORT_VALUES;
}

static uint64_t draw(maker *m, uint64_t last)
{
    uint64_t number = eep_mix(m->seed, m->draws++);
    return last == UINT64_MAX ? number : number % (last + 1);
}

static bool *met(maker *m, size_t first, size_t second)
{
    return &m->met[first * SHORT_VALUES + m->point[m->paired[first]]]
                  [second * SHORT_VALUES + m->point[m->paired[second]]];
}

static void note_pairs(maker *m)
{
    for (size_t first = 0; first < m->paired_count; first++) {
        for (size_t second = 0; second < m->paired_count; second++) {
            *met(m, first, second) = true;
        }
    }
}

/* Gives a paired axis the value that makes the most new pairs with the others. */
static void choose_greedily(maker *m, size_t place)
{
    size_t axis = m->paired[place];
    uint64_t values = m->space->axes[axis].last + 1, first = m->point[axis], best = first;
    size_t most = 0;
    for (uint64_t i = 0; i < values; i++) {
        m->point[axis] = (first + i) % values;
        size_t new_pairs = 0;
        for (size_t other = 0; other < m->paired_count; other++) {
            new_pairs += !*met(m, place, other);
        }
        if (new_pairs > most) {
            most = new_pairs;
            best = m->point[axis];
        }
    }
    m->point[axis] = best;
}

/* Offers points with these two choices until one is taken. The other axes vary less with each attempt. */
static void offer_with(maker *m, choice a, choice b)
{
    static const struct {
        bool long_axes, short_axes, greedy;
    } attempts[] = {{true, true, true}, {true, true, false}, {true, false, false}, {false, true, true}, {0}};
    for (size_t n = 0; n < EEP_COUNT(attempts); n++) {
        for (size_t i = 0; i < m->space->count; i++) {
            const eep_axis *axis = &m->space->axes[i];
            bool varies =
                is_short(axis) ? attempts[n].short_axes : attempts[n].long_axes && eep_key_swept(axis->key);
            m->point[i] = i == a.axis   ? a.value
                          : i == b.axis ? b.value
                          : varies      ? draw(m, axis->last)
                                        : axis->usual;
        }
        for (size_t place = 0; attempts[n].greedy && place < m->paired_count; place++) {
            if (m->paired[place] != a.axis && m->paired[place] != b.axis) {
                choose_greedily(m, place);
            }
        }
        if (m->offer(m->point, m->data)) {
            note_pairs(m);
            return;
        }
    }
}

static void offer_ends(maker *m)
{
    const eep_key_space *space = m->space;
    for (unsigned end = 0; end < 2; end++) {
        for (size_t i = 0; i < space->count; i++) {
            m->point[i] = end ? space->axes[i].last : 0;
        }
        m->offer(m->point, m->data);
    }
    for (size_t i = 0; i < space->count; i++) {
        uint64_t last = space->axes[i].last;
        const uint64_t ends[] = {0, last, 1, last - 1};
        for (size_t n = 0; n < (is_short(&space->axes[i]) ? 2 : EEP_COUNT(ends)); n++) {
            offer_with(m, (choice){i, ends[n]}, (choice){i, ends[n]});
        }
    }
}

/* An axis is also paired with itself, so that a lone one has each of its values. */
static void offer_pairs(maker *m)
{
    const eep_axis *axes = m->space->axes;
    for (size_t x = 0; x < m->paired_count * SHORT_VALUES; x++) {
        for (size_t y = m->paired_count * SHORT_VALUES; y-- > x;) {
            choice a = {m->paired[x / SHORT_VALUES], x % SHORT_VALUES};
            choice b = {m->paired[y / SHORT_VALUES], y % SHORT_VALUES};
            if (a.value <= axes[a.axis].last && b.value <= axes[b.axis].last &&
                (a.axis != b.axis || x == y) && !m->met[x][y]) {
                offer_with(m, a, b);
            }
        }
    }
}

void eep_key_space_edges(const eep_key_space *space, uint64_t seed, eep_point_taker *offer, void *data)
{
    maker *m = eep_alloc(1, sizeof *m);
    m->space = space;
    m->offer = offer;
    m->data = data;
    m->seed = seed;
    m->point = eep_alloc(space->count, sizeof *m->point);
    for (size_t i = 0; i < space->count && m->paired_count < MOST_PAIRED; i++) {
        if (is_short(&space->axes[i])) {
            m->paired[m->paired_count++] = i;
        }
    }
    offer_ends(m);
    offer_pairs(m);
    free(m->point);
    free(m);
}
