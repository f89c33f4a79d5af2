/* Long agreements are found first, since chance cannot fake them, then shorter ones in the gaps between.
 * Each search costs as much as the distance that it skips, so a pass is linear. What is left goes to Myers'
 * difference algorithm (Algorithmica 1, 1986), a bounded number of edits at a time. */
#include "diff/align.h"

#include "base/memory.h"

static const size_t anchor_lengths[] = {1024, 64, 12};

enum {
    WINDOW_EDITS = 32,
    SHORTEST_ANCHOR = 4,
    THOROUGH_DISTANCE = 1 << 15,
};

/* Where a run of tokens with this hash first began on each side, plus 1; 0 for nowhere yet. */
typedef struct {
    uint64_t hash;
    uint32_t first[2];
} sighting;

typedef struct {
    const uint64_t *a, *b;
    sighting *table;
    size_t table_size, table_used;
} aligner;

void eep_alignment_add(eep_alignment *alignment, size_t a, size_t b, size_t length)
{
    eep_stretch *last = alignment->count ? &alignment->stretches[alignment->count - 1] : NULL;
    if (last && last->a + last->length == a && last->b + last->length == b) {
        last->length += length;
    } else if (length) {
        alignment->stretches =
            eep_grow(alignment->stretches, &alignment->capacity, alignment->count + 1, sizeof(eep_stretch));
        alignment->stretches[alignment->count++] = (eep_stretch){a, b, length};
    }
}

static size_t shorter_side(eep_span span)
{
    return EEP_MIN(span.a_end - span.a, span.b_end - span.b);
}

static size_t common_start(const aligner *al, eep_span span)
{
    size_t most = shorter_side(span);
    size_t length = 0;
    while (length < most && eep_tokens_agree(al->a[span.a + length], al->b[span.b + length])) {
        length++;
    }
    return length;
}

static size_t common_end(const aligner *al, eep_span span)
{
    size_t most = shorter_side(span);
    size_t length = 0;
    while (length < most &&
           eep_tokens_agree(al->a[span.a_end - 1 - length], al->b[span.b_end - 1 - length])) {
        length++;
    }
    return length;
}

static void take_common_start(const aligner *al, eep_span *span, eep_alignment *out)
{
    size_t length = common_start(al, *span);
    eep_alignment_add(out, span->a, span->b, length);
    span->a += length;
    span->b += length;
}

/* Anchors */

static uint64_t scramble(uint64_t value)
{
    value = (value ^ value >> 32) * 0x9E3779B97F4A7C15;
    return value ^ value >> 29;
}

static sighting *slot_of(const aligner *al, uint64_t hash)
{
    for (size_t at = scramble(hash);; at++) {
        sighting *slot = &al->table[at & (al->table_size - 1)];
        if (slot->hash == hash || !(slot->first[0] | slot->first[1])) {
            return slot;
        }
    }
}

static void resize_table(aligner *al, size_t size)
{
    sighting *old = al->table;
    size_t old_size = al->table_size;
    al->table = eep_alloc(size, sizeof *al->table);
    al->table_size = size;
    for (size_t i = 0; i < old_size; i++) {
        if (old[i].first[0] | old[i].first[1]) {
            *slot_of(al, old[i].hash) = old[i];
        }
    }
    free(old);
}

/* Notes a run on one side, and returns where the other side first had it, plus 1. */
static uint32_t sight(aligner *al, uint64_t hash, int side, size_t at)
{
    if (4 * al->table_used >= 3 * al->table_size) {
        resize_table(al, EEP_MAX(2 * al->table_size, 64));
    }
    sighting *slot = slot_of(al, hash);
    al->table_used += !(slot->first[0] | slot->first[1]);
    slot->hash = hash;
    if (!slot->first[side]) {
        slot->first[side] = (uint32_t)at + 1;
    }
    return slot->first[!side];
}

/* A polynomial hash of `length` tokens, which slides along one side. */
typedef struct {
    const uint64_t *tokens;
    size_t at, end, length;
    uint64_t hash, oldest_weight;
} window;

#define HASH_BASE UINT64_C(0xD6E8FEB86659FD93)

static window window_at(const uint64_t *tokens, size_t at, size_t end, size_t length)
{
    window w = {.tokens = tokens, .at = at, .end = end, .length = length, .oldest_weight = 1};
    for (size_t i = 0; i < length; i++) {
        w.hash = w.hash * HASH_BASE + scramble(tokens[at + i]);
        w.oldest_weight *= HASH_BASE;
    }
    return w;
}

static bool window_fits(const window *w)
{
    return w->at + w->length <= w->end;
}

static void window_slide(window *w)
{
    if (w->at + w->length < w->end) {
        w->hash = w->hash * HASH_BASE + scramble(w->tokens[w->at + w->length]) -
                  w->oldest_weight * scramble(w->tokens[w->at]);
    }
    w->at++;
}

/* Far into a gap, a sample of the runs keeps the table small. Sampling by hash picks the same runs on both
 * sides; sampling by place covers tokens that repeat, and so have few hashes. */
static bool worth_sighting(const window *w, size_t start)
{
    return window_fits(w) &&
           (w->at - start < THOROUGH_DISTANCE || scramble(w->hash) >> 60 == 0 || w->at % 61 == 0);
}

/* Moves the span's start to the nearest place from which `length` tokens hash alike; false if there is none.
 * The hash only proposes: whatever is then counted as aligned is compared token by token. */
static bool seek_anchor(aligner *al, eep_span *span, size_t length)
{
    if (shorter_side(*span) < length) {
        return false;
    }
    free(al->table);
    *al = (aligner){.a = al->a, .b = al->b};
    window sides[2] = {window_at(al->a, span->a, span->a_end, length),
                       window_at(al->b, span->b, span->b_end, length)};
    /* Where tokens repeat, either side could be the one to skip. The longer has tokens to spare. */
    int longer = span->b_end - span->b > span->a_end - span->a;
    while (window_fits(&sides[0]) || window_fits(&sides[1])) {
        for (int turn = 0; turn < 2; turn++) {
            int side = turn ^ longer;
            window *w = &sides[side];
            uint32_t other =
                worth_sighting(w, side ? span->b : span->a) ? sight(al, w->hash, side, w->at) : 0;
            if (other) {
                span->a = side ? other - 1 : w->at;
                span->b = side ? w->at : other - 1;
                return true;
            }
            window_slide(w);
        }
    }
    return false;
}

/* Seeks an anchor at which the tokens really agree. */
static bool find_anchor(aligner *al, eep_span *span, size_t length)
{
    eep_span found = *span;
    while (seek_anchor(al, &found, length)) {
        if (eep_tokens_agree(al->a[found.a], al->b[found.b])) {
            *span = found;
            return true;
        }
        found.a++;
        found.b++;
    }
    return false;
}

/* Close work */

/* reach[d][WINDOW_EDITS + k]: how far into `a` one gets with d edits, on the diagonal a - b = k; -1 if not.
 */
typedef int64_t reach_table[WINDOW_EDITS + 1][2 * WINDOW_EDITS + 1];

/* Where on diagonal k the d-th edit lands, or -1. *from is the diagonal that it came from. */
static int64_t edit_onto(reach_table reach, eep_span span, int d, int k, int *from)
{
    int64_t skip_a = k > -d ? reach[d - 1][WINDOW_EDITS + k - 1] : -1;
    int64_t skip_b = k < d ? reach[d - 1][WINDOW_EDITS + k + 1] : -1;
    skip_a = skip_a >= 0 && skip_a < (int64_t)(span.a_end - span.a) ? skip_a + 1 : -1;
    skip_b = skip_b - k <= (int64_t)(span.b_end - span.b) ? skip_b : -1;
    *from = skip_a > skip_b ? k - 1 : k + 1;
    return EEP_MAX(skip_a, skip_b);
}

/* Fills in `reach` until the span's end or the last edit. Returns the edits, and the best diagonal. */
static int explore(const aligner *al, eep_span span, reach_table reach, int *diagonal)
{
    int64_t whole = (int64_t)(span.a_end - span.a + span.b_end - span.b);
    int64_t farthest = 0;
    int d = 0;
    reach[0][WINDOW_EDITS] = 0;
    while (farthest < whole && d < WINDOW_EDITS) {
        d++;
        for (int k = -d; k <= d; k += 2) {
            int from = 0;
            int64_t x = edit_onto(reach, span, d, k, &from);
            if (x >= 0) {
                x +=
                    (int64_t)common_start(al, (eep_span){span.a + x, span.b + x - k, span.a_end, span.b_end});
                if (2 * x - k > farthest || (2 * x - k == farthest && abs(k) < abs(*diagonal))) {
                    farthest = 2 * x - k;
                    *diagonal = k;
                }
            }
            reach[d][WINDOW_EDITS + k] = x;
        }
    }
    return d;
}

/* The best path from the span's start, where the tokens differ. Its last stretch may be empty. */
typedef struct {
    eep_stretch stretches[WINDOW_EDITS];
    int edits;
    size_t agreed;
} path;

static path best_path(const aligner *al, eep_span span)
{
    reach_table reach;
    int k = 0;
    path p = {.edits = explore(al, span, reach, &k)};
    for (int d = p.edits; d > 0; d--) {
        int from = 0;
        int64_t x = edit_onto(reach, span, d, k, &from);
        size_t length = (size_t)(reach[d][WINDOW_EDITS + k] - x);
        p.stretches[d - 1] = (eep_stretch){span.a + x, span.b + x - k, length};
        p.agreed += length;
        k = from;
    }
    return p;
}

static void align_closely(aligner *al, eep_span span, eep_alignment *out)
{
    bool anchors_left = true;
    for (take_common_start(al, &span, out); shorter_side(span) > 0; take_common_start(al, &span, out)) {
        path p = best_path(al, span);
        bool dense = 2 * p.agreed >= (size_t)p.edits;
        if (!dense && anchors_left && (anchors_left = find_anchor(al, &span, SHORTEST_ANCHOR))) {
            continue;
        }
        for (int i = 0; i < p.edits; i++) {
            eep_stretch s = p.stretches[i];
            eep_alignment_add(out, s.a, s.b, dense ? s.length : 0);
            span.a = s.a + s.length;
            span.b = s.b + s.length;
        }
    }
}

/* Passes */

static void align_by_anchors(aligner *al, eep_span span, size_t length, eep_alignment *out)
{
    do {
        take_common_start(al, &span, out);
    } while (find_anchor(al, &span, length));
}

/* Copies `known` to `out` with its gaps aligned too: by anchors of this length, or closely if it is 0. */
static void fill_gaps(aligner *al, eep_span span, const eep_alignment *known, size_t anchor_length,
                      eep_alignment *out)
{
    for (size_t i = 0; i <= known->count; i++) {
        eep_stretch next = i < known->count ? known->stretches[i] : (eep_stretch){span.a_end, span.b_end, 0};
        eep_span gap = {span.a, span.b, next.a, next.b};
        take_common_start(al, &gap, out);
        size_t tail = common_end(al, gap);
        gap.a_end -= tail;
        gap.b_end -= tail;
        if (anchor_length) {
            align_by_anchors(al, gap, anchor_length, out);
        } else {
            align_closely(al, gap, out);
        }
        eep_alignment_add(out, gap.a_end, gap.b_end, tail + next.length);
        span.a = next.a + next.length;
        span.b = next.b + next.length;
    }
}

void eep_align(const uint64_t *a, const uint64_t *b, eep_span span, eep_alignment *out)
{
    aligner al = {.a = a, .b = b};
    eep_alignment known = {0};
    for (size_t i = 0; i < EEP_COUNT(anchor_lengths); i++) {
        eep_alignment finer = {0};
        fill_gaps(&al, span, &known, anchor_lengths[i], &finer);
        free(known.stretches);
        known = finer;
    }
    fill_gaps(&al, span, &known, 0, out);
    free(known.stretches);
    free(al.table);
}
