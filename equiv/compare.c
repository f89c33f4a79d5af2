#include "equiv/compare.h"

#include <string.h>

#include "base/memory.h"

enum {
    LONGEST_LITERAL = 4096
};

typedef struct {
    eep_comparer *c;
    const eep_outcome *outcomes[2];
    bool is_of_one_side;
} pairing;

/* A text is compared up to its end, since compilers pad and merge texts in their own ways. */
static bool is_same_literal(const eep_comparer *c, uint32_t original, uint32_t address, const eep_part *part)
{
    size_t size = EEP_MIN(part->address + part->size - address, LONGEST_LITERAL);
    if (!eep_origin_of_constant(original) || original + size > EEP_RAM_SIZE ||
        eep_is_in_pool(c->sides[0]->inputs, original) ||
        eep_candidate_may_vary(c->sides[0]->candidate, original)) {
        return false;
    }
    const uint8_t *own = eep_machine_view(c->sides[EEP_CANDIDATE]->machine, address, size);
    const uint8_t *other = eep_machine_view(c->sides[EEP_ORIGINAL]->machine, original, size);
    if (!own || !other) {
        return false;
    }
    size_t length = 0;
    while (length < size && (own[length] >= ' ' || (own[length] >= '\a' && own[length] <= '\033'))) {
        length++;
    }
    bool is_number = size <= 16 && size % 4 == 0 && length < size && own[size - 1];
    return memcmp(own, other, length < size && !own[length] && !is_number ? length + 1 : EEP_MIN(size, 64)) ==
           0;
}

static bool is_same_address(const eep_comparer *c, uint32_t original, uint32_t address)
{
    const eep_side *s = c->sides[EEP_CANDIDATE];
    if (eep_is_in_stack(s, original) && eep_is_in_stack(s, address)) {
        return true;
    }
    if (original >> 28 != address >> 28 || address % 0x10000000 >= EEP_RAM_SIZE) {
        return false;
    }
    original %= 0x10000000;
    address %= 0x10000000;
    for (unsigned past_end = 0; past_end < 2; past_end++) {
        const eep_part *part = eep_candidate_part_at(s->candidate, address - past_end);
        if (part &&
            ((part->original && address - part->address + part->original == original) ||
             (part->kind == EEP_PART_CONSTANT && !past_end && is_same_literal(c, original, address, part)))) {
            return true;
        }
    }
    return false;
}

static void note(pairing *p, eep_behaviour_difference d)
{
    eep_comparer *c = p->c;
    c->found = eep_grow(c->found, &c->capacity, c->count + 1, sizeof d);
    c->found[c->count++] = d;
}

/* The FPU makes no denormals and reads them as zero, but compilers drop an `x - 0` or an `x * 1` that would
 * have turned an input of that kind into zero. */
static bool is_flushed(const eep_behaviour_difference *d, unsigned copied)
{
    uint32_t copy = (uint32_t)d->values[copied], computed = (uint32_t)d->values[!copied];
    return d->bytes == 0xF && (d->flags[copied] & (EEP_IS_EXACT | EEP_IS_PENDING)) &&
           (d->flags[!copied] & EEP_IS_COMPUTED) && computed << 1 == 0 && copy << 1 != 0 &&
           (copy & 0xFF800000) == computed;
}

/* `d.bytes` says which to compare. A register may hold two addresses, as a small structure. */
static void compare_values(pairing *p, eep_behaviour_difference d)
{
    uint8_t differing = 0;
    for (unsigned i = 0; i < 8; i++) {
        differing |= (d.values[0] ^ d.values[1]) >> 8 * i & 0xFF ? 1U << i : 0;
    }
    for (unsigned half = 0; half < 8 && !p->is_of_one_side; half += 4) {
        if ((differing >> half & 0xF) && (d.bytes >> half & 0xF) == 0xF &&
            is_same_address(p->c, (uint32_t)(d.values[0] >> 8 * half), (uint32_t)(d.values[1] >> 8 * half))) {
            differing &= ~(0xFU << half);
        }
    }
    d.bytes &= is_flushed(&d, 0) || is_flushed(&d, 1) ? 0 : differing;
    if (d.bytes) {
        note(p, d);
    }
}

static void compare_registers(pairing *p, eep_behaviour_difference d, const eep_seen_register *a,
                              const eep_seen_register *b)
{
    if (a->pending.bits && a->pending.bits == b->pending.bits) {
        return;
    }
    for (unsigned i = 0; i < 2; i++) {
        const eep_seen_register *seen = i ? b : a;
        eep_side *s = p->c->sides[p->is_of_one_side ? 0 : i];
        eep_shadow shadow;
        d.values[i] = seen->pending.bits
                          ? eep_side_input(s, eep_register_input(s->inputs, seen->pending), &shadow)
                          : seen->value;
        d.flags[i] = seen->flags;
        d.pcs[i] = seen->pc;
    }
    compare_values(p, d);
}

/* The extent of what is pointed to is not known, so beyond its first word it may be a neighbour. */
static void compare_captures(pairing *p, uint32_t event, unsigned argument)
{
    const eep_seen_word *words[2];
    for (unsigned i = 0; i < 2; i++) {
        uint32_t place = p->outcomes[i]->events[event].captures[argument];
        if (!place) {
            return;
        }
        words[i] = &p->outcomes[i]->captured[place - 1];
    }
    for (unsigned k = 0; k < EEP_CAPTURED_WORDS; k++) {
        const eep_seen_word *a = &words[0][k], *b = &words[1][k];
        eep_behaviour_difference d = {.kind = EEP_DIFFERENCE_POINTED,
                                      .event = event,
                                      .place = 256 * argument + (argument == 8 ? 8 : 4) * k,
                                      .bytes = a->bytes & b->bytes,
                                      .is_weak = k > 0 || argument == 8 || a->bytes != b->bytes,
                                      .flags = {a->flags, b->flags},
                                      .pcs = {a->pc, b->pc},
                                      .values = {a->value, b->value}};
        compare_values(p, d);
        if (!k && !a->bytes != !b->bytes && argument < 8) {
            d.bytes = a->bytes | b->bytes;
            note(p, d);
        }
        if ((a->bytes & b->bytes) != 0xF) {
            return;
        }
    }
}

static bool is_intended(const eep_seen_register *x, const eep_seen_register *y)
{
    return (x->flags & y->flags & EEP_IS_INTENDED) || ((x->flags & EEP_IS_INTENDED) && !x->is_early) ||
           ((y->flags & EEP_IS_INTENDED) && !y->is_early);
}

/* Of the arguments that a callee only may read, those count that a side set for no other purpose, and those
 * before them. */
static void compare_arguments(pairing *p, uint32_t event)
{
    const eep_event *a = &p->outcomes[0]->events[event], *b = &p->outcomes[1]->events[event];
    bool by_position = eep_program_abi(p->c->sides[0]->code.original) == EEP_ABI_N32;
    eep_register_set may_read = a->callee                   ? a->callee->may_read
                                : a->kind == EEP_EVENT_CALL ? ARGUMENTS
                                                            : INTEGER_ARGUMENTS;
    unsigned intended[2] = {0, 0}; /* how many integers, and how many floats */
    for (unsigned i = 0; i < EEP_ARGUMENT_COUNT; i++) {
        if (is_intended(&a->arguments[i], &b->arguments[i])) {
            intended[i / 8] = i % 8 + 1;
        }
    }
    for (unsigned i = 0; i < EEP_ARGUMENT_COUNT; i++) {
        eep_register_set bit = REG_BIT(eep_argument_register(i));
        const eep_seen_register *x = &a->arguments[i], *y = &b->arguments[i];
        uint16_t either = x->flags | y->flags;
        /* Through a pointer, a function may be called with fewer arguments than it has. */
        bool is_read = a->callee && (a->callee->reads & bit) &&
                       !(a->is_indirect && i > 0 && ((either & EEP_IS_PENDING) || x->value == a->target));
        bool is_certain = a->kind == EEP_EVENT_HARDWARE || is_read;
        bool is_other_kind = by_position && is_intended(&a->arguments[i ^ 8], &b->arguments[i ^ 8]);
        bool is_meant =
            is_intended(x, y) || (i % 8 < intended[i / 8] && !is_other_kind && (i < 8 || !by_position));
        /* The next may be an argument that both sides also had a use for, as `this` is, or one set early. */
        bool is_next =
            i % 8 == intended[i / 8] && !a->from_unoptimized && !b->from_unoptimized &&
            !(either & EEP_IS_RUBBISH) &&
            (i == 0 ? x->flags & y->flags & (EEP_IS_EXACT | EEP_IS_PENDING) : either & EEP_IS_INTENDED);
        if (p->is_of_one_side || is_certain || ((may_read & bit) && (is_meant || is_next))) {
            eep_behaviour_difference d = {.kind = EEP_DIFFERENCE_ARGUMENT,
                                          .event = event,
                                          .place = i,
                                          .bytes = i < 8 ? 0xFF : 0xF,
                                          .is_weak = !is_certain && !is_meant};
            compare_registers(p, d, x, y);
            if (i < 8) {
                compare_captures(p, event, i);
            }
        }
    }
    compare_captures(p, event, 8);
}

static bool compare_events(pairing *p)
{
    const eep_outcome *a = p->outcomes[0], *b = p->outcomes[1];
    for (uint32_t i = 0; i < EEP_MAX(a->event_count, b->event_count); i++) {
        if (i >= a->event_count || i >= b->event_count || a->events[i].kind != b->events[i].kind ||
            a->events[i].target != b->events[i].target) {
            note(p, (eep_behaviour_difference){.kind = EEP_DIFFERENCE_CALLS,
                                               .event = i,
                                               .bytes = 1,
                                               .pcs = {i < a->event_count ? a->events[i].pc : a->pc,
                                                       i < b->event_count ? b->events[i].pc : b->pc}});
            return false;
        }
        compare_arguments(p, i);
    }
    return true;
}

static eep_stored_word *stored_at(eep_comparer *c, uint32_t address)
{
    for (uint32_t i = address * 0x9E3779B1U >> 16;; i = (i + 1) % EEP_COUNT(c->stored)) {
        eep_stored_word *w = &c->stored[i];
        if (w->stamp != c->stamp) {
            *w = (eep_stored_word){.stamp = c->stamp, .address = address};
        }
        if (w->address == address) {
            return w;
        }
    }
}

static uint32_t mask_of(uint8_t bytes)
{
    return (bytes & 1 ? 0xFFU : 0) | (bytes & 2 ? 0xFF00U : 0) | (bytes & 4 ? 0xFF0000U : 0) |
           (bytes & 8 ? 0xFF000000U : 0);
}

static void apply(eep_comparer *c, unsigned side, const eep_seen_word *store)
{
    eep_seen_word *w = &stored_at(c, store->address)->words[side];
    *w = (eep_seen_word){
        store->address, (w->value & ~mask_of(store->bytes)) | (store->value & mask_of(store->bytes)),
        store->pc, store->flags | (w->bytes & ~store->bytes ? w->flags : 0), w->bytes | store->bytes};
}

/* A byte that only one side wrote is compared with what it held before. */
static void compare_word(pairing *p, eep_difference_kind kind, uint32_t event, uint32_t address)
{
    eep_stored_word *stored = stored_at(p->c, address);
    const eep_seen_word *w = stored->words;
    if (stored->compared_at == event + 1 || (w[0].bytes == w[1].bytes && w[0].value == w[1].value)) {
        return;
    }
    stored->compared_at = event + 1;
    uint32_t initial = w[0].bytes == w[1].bytes ? 0
                                                : eep_side_initial_word(p->c->sides[EEP_ORIGINAL], address,
                                                                        p->outcomes[0]->changer &&
                                                                            event >= p->outcomes[0]->changer);
    compare_values(p, (eep_behaviour_difference){.kind = kind,
                                                 .event = event,
                                                 .place = address,
                                                 .bytes = w[0].bytes | w[1].bytes,
                                                 .flags = {w[0].flags, w[1].flags},
                                                 .pcs = {w[0].pc, w[1].pc},
                                                 .values = {w[0].value | (initial & ~mask_of(w[0].bytes)),
                                                            w[1].value | (initial & ~mask_of(w[1].bytes))}});
}

static void compare_memory(pairing *p)
{
    size_t done[2] = {0, 0};
    size_t events = p->outcomes[0]->event_count;
    p->c->stamp++;
    for (uint32_t event = 0; event <= events; event++) {
        size_t from[2] = {done[0], done[1]};
        p->c->stamp += event && event == p->outcomes[0]->changer; /* what was stored is gone */
        for (unsigned i = 0; i < 2; i++) {
            const eep_outcome *o = p->outcomes[i];
            for (size_t end = event < events ? o->events[event].store_count : o->store_count; done[i] < end;
                 done[i]++) {
                apply(p->c, i, &o->stores[done[i]]);
            }
        }
        for (unsigned i = 0; i < 2; i++) {
            for (size_t k = event < events ? from[i] : 0; k < done[i]; k++) {
                compare_word(p, event < events ? EEP_DIFFERENCE_MEMORY_AT_CALL : EEP_DIFFERENCE_MEMORY, event,
                             p->outcomes[i]->stores[k].address);
            }
        }
    }
}

static bool is_nan(uint64_t bits)
{
    return bits << 1 > UINT64_C(0xFFE) << 52;
}

static void compare_results(pairing *p)
{
    const eep_outcome *a = p->outcomes[0], *b = p->outcomes[1];
    const eep_result_registers *results = &p->c->results;
    /* Which NaN software doubles give depends on the order of operands, which is the compiler's to choose. */
    bool both_nan =
        (a->made_nan || b->made_nan) && is_nan(a->results[0].value) && is_nan(b->results[0].value);
    for (unsigned i = both_nan; i < EEP_COUNT(a->results); i++) {
        unsigned r = eep_result_register(i);
        eep_behaviour_difference d = {.kind = EEP_DIFFERENCE_RESULT,
                                      .place = r,
                                      .bytes = r >= REG_F0 ? 0xF
                                               : results->size && results->size < 8
                                                   ? (1U << results->size) - 1
                                                   : 0xFF,
                                      .is_weak = !(results->certain & REG_BIT(r))};
        if ((results->certain | results->possible) & REG_BIT(r)) {
            compare_registers(p, d, &a->results[i], &b->results[i]);
        }
        bool is_quad =
            r == REG_V0 && (results->certain & REG_BIT(r)) &&
            (results->size ? results->size == 16 : a->results[0].flags & b->results[0].flags & EEP_IS_QUAD);
        if (is_quad) {
            d.event = 1;
            compare_registers(p, d,
                              &(eep_seen_register){
                                  .value = a->v0_upper, .pc = a->results[0].pc, .flags = a->results[0].flags},
                              &(eep_seen_register){.value = b->v0_upper,
                                                   .pc = b->results[0].pc,
                                                   .flags = b->results[0].flags});
        }
    }
}

static void compare(pairing *p)
{
    const eep_outcome *a = p->outcomes[0], *b = p->outcomes[1];
    if (!compare_events(p)) {
        return;
    }
    if (a->ending != b->ending) {
        note(p, (eep_behaviour_difference){.kind = EEP_DIFFERENCE_ENDING, .bytes = 1, .pcs = {a->pc, b->pc}});
    }
    if (a->ending != b->ending || a->ending > EEP_ENDING_EXIT) {
        return;
    }
    compare_memory(p);
    if (a->ending == EEP_ENDING_RETURN) {
        compare_results(p);
    }
    for (EACH_REGISTER(r, a->not_preserved ^ b->not_preserved)) {
        note(p, (eep_behaviour_difference){.kind = EEP_DIFFERENCE_PRESERVED,
                                           .place = r,
                                           .bytes = 1,
                                           .values = {a->not_preserved >> r & 1, b->not_preserved >> r & 1}});
    }
    if (a->vectors != b->vectors) {
        note(p, (eep_behaviour_difference){.kind = EEP_DIFFERENCE_VECTORS, .bytes = 1, .is_weak = true});
    }
}

void eep_compare_sides(eep_comparer *c, const eep_outcome *original, const eep_outcome *candidate)
{
    compare(&(pairing){c, {original, candidate}, false});
}

void eep_compare_runs(eep_comparer *c, const eep_outcome *first, const eep_outcome *second)
{
    compare(&(pairing){c, {first, second}, true});
}
