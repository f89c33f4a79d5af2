/* A wrong element says that the sides had diverged when the original wrote it, unless the port, gone astray
 * later, wrote over it. That is likely where the original too writes over what that instruction stores, as
 * when it clears a grid. Such an element dates only from the last store to its field. */
#include "run/timeline.h"

#include <eeparity/debug.h>
#include <string.h>

#include "base/index.h"
#include "base/memory.h"

typedef struct {
    uint32_t address;
    uint32_t size;  /* 0 if it was not read from RAM */
    uint32_t field; /* its place in the list */
    uint32_t author,
        last; /* the numbers plus 1 of the stores that gave it its value, and that last changed it */
    uint64_t value, held; /* what the target read, and what it now holds */
    uint64_t moment;      /* of the author's store, or else when the target added it */
} element;

typedef struct {
    bool overwritten;
    size_t left, wrong; /* of the elements that it is the author of */
} store;

typedef struct {
    const eep_field *original, *port; /* both NULL unless both sides have it */
    element *elements;
    uint64_t last_store;
} field;

typedef struct {
    eep_observer *observer;
    field *fields;
    size_t field_count;
    element *elements;
    size_t element_count;
    uint32_t start, end; /* of the RAM that they lie in */
    uint32_t *owners;    /* for each byte of that, its element's number plus 1 */
    eep_index store_pcs;
    store *stores;
    size_t store_capacity;
} watch;

/* Values */

static void place_elements(watch *w, uint32_t number)
{
    const eep_field *original = w->fields[number].original;
    for (const eep_source *s = original->sources; s < original->sources + original->source_count; s++) {
        uint32_t first = s->address & 0x1FFFFFFF;
        uint64_t end = first + (uint64_t)(s->count - 1) * s->stride + s->size;
        if (!s->count || end > EEP_RAM_SIZE || s->size > 8 || s->first + s->count > original->count) {
            continue;
        }
        w->start = EEP_MIN(w->start, first);
        w->end = EEP_MAX(w->end, (uint32_t)end);
        for (size_t i = 0; i < s->count; i++) {
            w->fields[number].elements[s->first + i] = (element){
                first + (uint32_t)i * s->stride, s->size, number,
                .value = (uint64_t)eep_field_int(original, s->first + i) & UINT64_MAX >> (64 - 8 * s->size)};
        }
    }
}

static void lay_out(watch *w, const eep_snapshot *original, const eep_snapshot *port,
                    const eep_differences *differences)
{
    w->field_count = differences->count;
    w->fields = eep_alloc(w->field_count, sizeof *w->fields);
    for (size_t i = 0; i < w->field_count; i++) {
        field both = {.original = eep_snapshot_find(original, differences->items[i].field),
                      .port = eep_snapshot_find(port, differences->items[i].field)};
        if (both.original && both.port) {
            w->fields[i] = both;
            w->element_count += both.original->count;
        }
    }
    element *next = w->elements = eep_alloc(w->element_count, sizeof *w->elements);
    w->start = EEP_RAM_SIZE;
    for (uint32_t i = 0; i < w->field_count; i++) {
        if (w->fields[i].original) {
            w->fields[i].elements = next;
            next += w->fields[i].original->count;
            place_elements(w, i);
        }
    }
    w->start = EEP_MIN(w->start, w->end);
    w->owners = eep_alloc(w->end - w->start, sizeof *w->owners);
    for (uint32_t i = 0; i < w->element_count; i++) {
        for (uint32_t byte = 0; byte < w->elements[i].size; byte++) {
            w->owners[w->elements[i].address + byte - w->start] = i + 1;
        }
    }
}

static void note_store(watch *w, eep_machine *m, element *e, uint32_t by)
{
    uint64_t held = 0;
    memcpy(&held, eep_machine_view(m, e->address, e->size), e->size);
    field *f = &w->fields[e->field];
    f->last_store = eep_observer_moment(w->observer);
    if (e->last && held != e->held) {
        w->stores[e->last - 1].overwritten = true;
    }
    e->last = e->last && held == e->held ? e->last : by;
    e->held = held;
    /* The memory of a text holds only a pointer. */
    if (held == e->value || f->original->type == EEP_TEXT) {
        e->author = by;
        e->moment = f->last_store;
    }
}

static void on_store(eep_machine *m, uint32_t address, uint32_t size, void *data)
{
    watch *w = data;
    address &= 0x1FFFFFFF;
    uint32_t by = 0;
    uint32_t noted = 0;
    for (uint32_t at = EEP_MAX(address, w->start); at < address + size && at < w->end; at++) {
        uint32_t owner = w->owners[at - w->start];
        if (!owner || owner == noted) {
            continue;
        }
        if (!by) {
            uint32_t pc = 0;
            eep_machine_stack(m, &pc, 1);
            by = eep_index_add(&w->store_pcs, pc) + 1;
            w->stores = eep_grow(w->stores, &w->store_capacity, by, sizeof *w->stores);
        }
        noted = owner;
        note_store(w, m, &w->elements[owner - 1], by);
    }
}

/* A target may also collect values in hooks, or between calls. */
static void on_growth(void *data, const eep_field *grown)
{
    watch *w = data;
    for (field *f = w->fields; f < w->fields + w->field_count; f++) {
        if (f->original && grown->count < f->original->count && !f->elements[grown->count].size &&
            strcmp(f->original->name, grown->name) == 0) {
            f->last_store = f->elements[grown->count].moment = eep_observer_moment(w->observer);
        }
    }
}

static void count_authors(watch *w)
{
    for (const field *f = w->fields; f < w->fields + w->field_count; f++) {
        for (size_t i = 0; f->original && i < f->original->count; i++) {
            if (f->elements[i].author) {
                w->stores[f->elements[i].author - 1].left++;
                w->stores[f->elements[i].author - 1].wrong += eep_elements_differ(f->original, f->port, i);
            }
        }
    }
}

static uint64_t moment_of(const watch *w, const field *f, size_t index)
{
    const element *e = index < f->original->count ? &f->elements[index] : NULL;
    const store *author = e && e->author ? &w->stores[e->author - 1] : NULL;
    bool is_firm = author ? !author->overwritten || 2 * author->wrong >= author->left ||
                                eep_elements_are_near(f->original, f->port, index)
                          : e && !e->size && e->moment;
    if (is_firm) {
        return e->moment;
    }
    /* One more, so that an element that this very store wrote comes first. */
    return f->last_store ? f->last_store + 1 : UINT64_MAX - 1;
}

static void find_earliest_value(watch *w, eep_timeline *t)
{
    count_authors(w);
    for (size_t n = 0; n < w->field_count; n++) {
        const field *f = &w->fields[n];
        for (size_t i = 0; f->original && i < EEP_MAX(f->original->count, f->port->count); i++) {
            if (!eep_elements_differ(f->original, f->port, i)) {
                continue;
            }
            const element *e = i < f->original->count ? &f->elements[i] : &(element){0};
            /* The RNG's own words only echo the draws. */
            bool is_rng = eep_observer_is_rng(w->observer, e->address);
            uint64_t moment = is_rng ? UINT64_MAX - 1 : moment_of(w, f, i);
            uint64_t stored = e->author && !is_rng ? e->moment : 0;
            /* Among equals, what filled an element says more than what cleared one. */
            if (moment < t->moment || (moment == t->moment && stored > t->stored)) {
                t->difference = n;
                t->element = i;
                t->moment = moment;
                t->stored = stored;
            }
        }
    }
}

/* Draws */

size_t eep_draws_agreeing(const eep_trace *a, const eep_trace *b, size_t skipped)
{
    size_t i = 0;
    while (i < a->count && i + skipped < b->count &&
           eep_tokens_agree(a->draws[i].bound, b->draws[i + skipped].bound)) {
        i++;
    }
    return i;
}

/* A port reports all of those draws, or none. A draw with no bound agrees with any, so that proves little. */
static bool reports_resolving(const eep_trace *port, const eep_trace *resolving, const eep_trace *original)
{
    size_t count = resolving->count;
    if (!count || eep_draws_agreeing(resolving, port, 0) < count) {
        return false;
    }
    size_t with = eep_draws_agreeing(original, port, count);
    size_t without = eep_draws_agreeing(original, port, 0);
    if (without == original->count && port->count == without) {
        return false;
    }
    bool moves_on = port->count > count && port->draws[count - 1].function != port->draws[count].function;
    bool starts_otherwise = !original->count || port->draws->bound != original->draws->bound;
    return (with == original->count && port->count == count + with) ||
           (moves_on && (with > without || (starts_otherwise && with + count >= without)));
}

static bool needs_resolving(const eep_resolved_case *resolved)
{
    eep_case typed;
    eep_error unused;
    const eep_key *other = resolved->kind->other_keys;
    return other && eep_case_parse(resolved->text, &typed, &unused) && eep_case_get(&typed, other->name);
}

static void find_first_draw(eep_observer *observer, const eep_resolved_case *resolved, eep_trace *port,
                            eep_timeline *t)
{
    const eep_trace *original = t->recording.trace;
    if (needs_resolving(resolved) && port->count) {
        eep_trace *resolving = eep_observer_resolve(observer, resolved->text);
        t->resolving_draws = reports_resolving(port, resolving, original) ? resolving->count : 0;
        eep_trace_destroy(resolving);
        port->count -= t->resolving_draws;
        memmove(port->draws, port->draws + t->resolving_draws, port->count * sizeof *port->draws);
    }
    size_t at = eep_draws_agreeing(original, port, 0);
    if (at < original->count || at < port->count) {
        t->draw = at;
        t->draw_moment = at < original->count ? t->recording.places[at].moment : UINT64_MAX - 2;
        t->draws_first = t->draw_moment < t->moment;
    }
}

eep_timeline eep_timeline_of(eep_observer *observer, const eep_resolved_case *resolved,
                             const eep_snapshot *original, const eep_snapshot *port,
                             const eep_differences *differences, eep_trace *trace)
{
    watch w = {.observer = observer};
    lay_out(&w, original, port, differences);
    eep_machine *m = eep_observer_machine(observer);
    eep_snapshot *again = eep_snapshot_create();
    again->on_growth = on_growth;
    again->on_growth_data = &w;
    eep_handle handle = eep_machine_add_watch(m, w.start, w.end - w.start, EEP_ACCESS_WRITE, on_store, &w);
    eep_timeline t = {.recording = eep_observer_run(observer, resolved, again),
                      .draw = EEP_NOWHERE,
                      .draw_moment = UINT64_MAX,
                      .element = EEP_NOWHERE,
                      .moment = UINT64_MAX};
    eep_machine_remove(m, handle);
    eep_snapshot_destroy(again);
    find_earliest_value(&w, &t);
    t.traced =
        trace->given && !trace->overflowed && t.recording.finished && !eep_observer_blindness(observer);
    if (t.traced) {
        find_first_draw(observer, resolved, trace, &t);
    }
    eep_index_free(&w.store_pcs);
    free(w.stores);
    free(w.owners);
    free(w.elements);
    free(w.fields);
    return t;
}

const char *eep_timeline_function(const eep_timeline *timeline)
{
    const eep_trace *trace = timeline->recording.trace;
    return trace->count ? eep_trace_function(trace, EEP_MIN(timeline->draw, trace->count - 1)) : NULL;
}

char *eep_timeline_name(const eep_timeline *timeline, const eep_differences *differences)
{
    if (!timeline->draws_first && differences->count) {
        return eep_strdup(differences->items[timeline->difference].field);
    }
    const char *function = eep_timeline_function(timeline);
    return eep_format("draws in %s", function ? function : "the port alone");
}
