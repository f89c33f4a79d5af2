/* The current input, what its run shows, and the inputs that are kept. */
#include "explore/state.h"

#include <string.h>

#include "base/memory.h"

enum {
    MOST_CONSTANTS = 512,
    MOST_KEPT = 4000,
    COMPARISONS_A_SITE = 4,
};

eep_search *eep_search_create(uint64_t seed)
{
    eep_search *s = eep_alloc(1, sizeof *s);
    s->random = seed;
    s->run = 1;
    return s;
}

void eep_search_destroy(eep_search *s)
{
    if (!s) {
        return;
    }
    for (size_t i = 0; i < s->kept_count; i++) {
        free(s->kept[i].cells);
        free(s->kept[i].used);
        free(s->kept[i].comparisons);
    }
    void *blocks[] = {s->variables, s->used_in,   s->constants, s->cells, s->listed,
                      s->used,      s->sites_now, s->sites,     s->kept};
    for (size_t i = 0; i < EEP_COUNT(blocks); i++) {
        free(blocks[i]);
    }
    eep_index_free(&s->site_numbers);
    free(s);
}

unsigned eep_search_add_variable(eep_search *s, eep_variable variable)
{
    if (s->variable_count == EEP_MOST_VARIABLES) {
        return 0;
    }
    size_t number = ++s->variable_count;
    s->variables = eep_grow(s->variables, &s->variable_capacity, number + 1, sizeof variable);
    s->used_in = eep_grow(s->used_in, &s->used_in_capacity, number + 1, sizeof *s->used_in);
    s->cells = eep_grow(s->cells, &s->cell_capacity, (size_t)variable.cell + 1, sizeof *s->cells);
    s->variables[number] = variable;
    return (unsigned)number;
}

eep_variable *eep_search_variable(const eep_search *s, unsigned number)
{
    return &s->variables[number];
}

void eep_search_add_constant(eep_search *s, uint64_t value)
{
    for (size_t i = 0; i < s->constant_count; i++) {
        if (s->constants[i] == value) {
            return;
        }
    }
    if (s->constant_count < MOST_CONSTANTS) {
        s->constants = eep_grow(s->constants, &s->constant_capacity, s->constant_count + 1, sizeof value);
        s->constants[s->constant_count++] = value;
    }
}

void eep_search_be_plain(eep_search *s, bool plain)
{
    s->plain = plain;
}

/* ---- The current input ---- */

static uint8_t bytes_of(const eep_variable *v)
{
    return v->fills_cell ? 0xFF : (uint8_t)(((1U << v->size) - 1) << v->offset);
}

static void write_bytes(eep_search *s, uint32_t number, uint8_t bytes, uint64_t value)
{
    eep_cell *cell = &s->cells[number];
    if (!cell->known) {
        s->listed = eep_grow(s->listed, &s->listed_capacity, s->listed_count + 1, sizeof number);
        s->listed[s->listed_count++] = number;
        *cell = (eep_cell){.number = number};
    }
    uint64_t mask = bytes == 0xFF ? UINT64_MAX : 0;
    for (unsigned i = 0; i < 8 && bytes != 0xFF; i++) {
        mask |= (uint64_t)(bytes >> i & 1 ? 0xFF : 0) << 8 * i;
    }
    cell->value = (cell->value & ~mask) | (value & mask);
    cell->known |= bytes;
}

static uint64_t in_cell(const eep_variable *v, uint64_t value)
{
    return v->fills_cell ? (uint64_t)eep_signed_value(v, value) : value << 8 * v->offset;
}

void eep_search_set(eep_search *s, unsigned variable, uint64_t value)
{
    const eep_variable *v = &s->variables[variable];
    write_bytes(s, v->cell, bytes_of(v), in_cell(v, value));
}

uint64_t eep_peek_variable(const eep_search *s, unsigned variable)
{
    const eep_variable *v = &s->variables[variable];
    const eep_cell *cell = &s->cells[v->cell];
    return cell->known ? cell->value >> 8 * v->offset & UINT64_MAX >> (64 - 8 * v->size) : 0;
}

uint64_t eep_search_value(eep_search *s, unsigned variable)
{
    const eep_variable *v = &s->variables[variable];
    uint8_t lacking = bytes_of(v) & ~s->cells[v->cell].known;
    if (lacking) {
        write_bytes(s, v->cell, lacking, in_cell(v, s->plain ? eep_plain_value(v) : eep_new_value(s, v)));
    }
    if (s->used_in[variable] != s->run) {
        s->used_in[variable] = s->run;
        s->used = eep_grow(s->used, &s->used_capacity, s->used_count + 1, sizeof *s->used);
        s->used[s->used_count++] = (uint16_t)variable;
    }
    return eep_peek_variable(s, variable);
}

uint64_t eep_search_cell(const eep_search *s, uint32_t cell, uint8_t *known)
{
    *known = cell < s->cell_capacity ? s->cells[cell].known : 0;
    return *known ? s->cells[cell].value : 0;
}

const uint16_t *eep_search_used(const eep_search *s, size_t *count)
{
    *count = s->used_count;
    return s->used;
}

bool eep_search_within_bounds(const eep_search *s)
{
    for (size_t i = 0; i < s->used_count; i++) {
        if (!eep_is_within_bounds(&s->variables[s->used[i]], eep_peek_variable(s, s->used[i]))) {
            return false;
        }
    }
    return true;
}

void eep_load_cells(eep_search *s, const eep_cell *cells, size_t count)
{
    while (s->listed_count) {
        s->cells[s->listed[--s->listed_count]].known = 0;
    }
    for (size_t i = 0; i < count; i++) {
        write_bytes(s, cells[i].number, cells[i].known, cells[i].value);
    }
}

eep_cell *eep_copy_cells(const eep_search *s)
{
    eep_cell *cells = eep_alloc(s->listed_count, sizeof *cells);
    for (size_t i = 0; i < s->listed_count; i++) {
        cells[i] = s->cells[s->listed[i]];
    }
    return cells;
}

/* ---- What a run shows ---- */

void eep_search_restart(eep_search *s)
{
    s->run++;
    s->used_count = s->comparison_count = s->sites_now_count = 0;
}

static eep_site *site_now(eep_search *s, uint32_t id)
{
    uint32_t number = eep_index_add(&s->site_numbers, id);
    if (number >= s->site_capacity) {
        s->sites = eep_grow(s->sites, &s->site_capacity, (size_t)number + 1, sizeof *s->sites);
    }
    eep_site *site = &s->sites[number];
    if (site->run != s->run) {
        site->id = id;
        site->run = s->run;
        site->seen_now = site->counts[0] = site->counts[1] = site->comparisons_now = site->nearest_now = 0;
        s->sites_now = eep_grow(s->sites_now, &s->sites_now_capacity, s->sites_now_count + 1, sizeof number);
        s->sites_now[s->sites_now_count++] = number;
    }
    return site;
}

void eep_search_branch(eep_search *s, uint32_t site, bool taken)
{
    eep_site *at = site_now(s, site);
    unsigned count = at->counts[taken] += at->counts[taken] < UINT16_MAX;
    unsigned class = (count >= 2) + (count >= 4) + (count >= 12);
    at->seen_now |= 1U << (EEP_DIRECTION_SHIFT + 4 * taken + class);
}

/* Floats in the order of their values, so that neighbours are one apart. */
static int64_t rank(uint64_t bits, unsigned sign)
{
    int64_t magnitude = (int64_t)(bits & ((UINT64_C(1) << sign) - 1));
    return bits >> sign & 1 ? -magnitude : magnitude;
}

static unsigned relation(const eep_comparison *c, uint64_t *gap)
{
    int64_t a = (int64_t)c->operands[0];
    int64_t b = (int64_t)c->operands[1];
    if (c->kind == EEP_COMPARE_BITS) {
        *gap = 0;
        return !(a & b) ? EEP_SEEN_BELOW | EEP_SEEN_JUST_BELOW | EEP_SEEN_EQUAL
                        : EEP_SEEN_JUST_ABOVE | EEP_SEEN_ABOVE;
    }
    if (c->kind != EEP_COMPARE_INTEGERS) {
        a = rank(c->operands[0], c->kind == EEP_COMPARE_FLOATS ? 31 : 63);
        b = rank(c->operands[1], c->kind == EEP_COMPARE_FLOATS ? 31 : 63);
    }
    *gap = a < b ? (uint64_t)b - (uint64_t)a : (uint64_t)a - (uint64_t)b;
    return a == b      ? EEP_SEEN_EQUAL
           : a < b     ? (*gap == 1 ? EEP_SEEN_JUST_BELOW : EEP_SEEN_BELOW)
           : *gap == 1 ? EEP_SEEN_JUST_ABOVE
                       : EEP_SEEN_ABOVE;
}

/* Of a loop's comparisons the first few are kept, and the last. */
void eep_search_compare(eep_search *s, const eep_comparison *c)
{
    eep_site *site = site_now(s, c->site);
    uint64_t gap = 0;
    site->seen_now |= relation(c, &gap);
    uint8_t nearness = (uint8_t)(gap ? 65 - __builtin_clzll(gap) : 1);
    site->nearest_now = site->nearest_now ? EEP_MIN(site->nearest_now, nearness) : nearness;
    if (site->comparisons_now < COMPARISONS_A_SITE && s->comparison_count < EEP_MOST_COMPARISONS) {
        site->comparisons_now++;
        site->last_comparison = (uint16_t)s->comparison_count++;
    }
    if (site->comparisons_now) {
        s->comparisons[site->last_comparison] = *c;
    }
}

static void *copy_of(const void *items, size_t count, size_t size)
{
    void *copy = eep_alloc(count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

/* Only what the run asked for is kept, or inputs would grow with each generation. */
static void keep(eep_search *s, bool valid)
{
    eep_cell *cells = eep_alloc(s->used_count, sizeof *cells);
    for (size_t i = 0; i < s->used_count; i++) {
        const eep_variable *v = &s->variables[s->used[i]];
        cells[i] = s->cells[v->cell];
        cells[i].known &= bytes_of(v);
    }
    s->kept = eep_grow(s->kept, &s->kept_capacity, s->kept_count + 1, sizeof *s->kept);
    s->kept[s->kept_count++] = (eep_kept_input){
        .cells = cells,
        .used = copy_of(s->used, s->used_count, sizeof *s->used),
        .comparisons = copy_of(s->comparisons, s->comparison_count, sizeof *s->comparisons),
        .cell_count = s->used_count,
        .used_count = s->used_count,
        .comparison_count = s->comparison_count,
        .valid = valid,
    };
}

bool eep_search_done(eep_search *s, bool valid)
{
    bool new = false;
    for (size_t i = 0; i < s->sites_now_count && s->kept_count < MOST_KEPT; i++) {
        eep_site *site = &s->sites[s->sites_now[i]];
        bool unseen = site->seen_now & ~(site->seen[1] | (valid ? 0 : site->seen[0]));
        bool nearer = site->nearest_now && (!site->nearest || (valid && site->nearest_now < site->nearest));
        if (nearer || (unseen && site->comparisons_now)) {
            site->nearest = nearer ? site->nearest_now : site->nearest;
            site->input = (uint32_t)s->kept_count + 1;
            site->attempts = 0;
        }
        site->seen[valid] |= site->seen_now;
        new |= unseen || nearer;
    }
    if (new) {
        keep(s, valid);
    }
    return new;
}
