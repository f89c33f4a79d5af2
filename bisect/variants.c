#include "bisect/variants.h"

#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "corpus/keys.h"
#include "corpus/sample.h"
#include "run/cases.h"

enum {
    LEAST_VALUES = 6, /* of a key, which are all tried; after them, its value is halved */
    PASSES = 2,
};

/* Its params, as they would be typed. */
static eep_case raw_form(const eep_resolved_case *resolved)
{
    eep_case raw = resolved->params;
    raw.count = 0;
    for (size_t i = 0; i < resolved->params.count; i++) {
        const eep_key *key = eep_key_find(resolved->kind->keys, resolved->params.pairs[i].key);
        if (key && !(key->flags & EEP_KEY_DERIVED)) {
            raw.pairs[raw.count++] = resolved->params.pairs[i];
        }
    }
    return raw;
}

static bool prepare(eep_worker *worker, const eep_case *c, eep_resolved_case *out)
{
    char text[EEP_CASE_TEXT];
    eep_error unused;
    return eep_worker_prepare(worker, eep_case_print(c, text), out, &unused);
}

static bool has_numbered_values(const eep_key *key)
{
    return !key->length && !key->parse;
}

/* Shrinking */

typedef struct {
    eep_worker *worker;
    double deadline;
    eep_case smallest;
    eep_result result; /* of that */
    eep_resolved_case *out;
    bool found;
} shrinker;

static bool try_case(shrinker *s, const eep_case *c)
{
    eep_resolved_case resolved;
    if (eep_seconds(CLOCK_MONOTONIC) > s->deadline || !prepare(s->worker, c, &resolved)) {
        return false;
    }
    eep_result result;
    eep_check_case(s->worker, &resolved, s->worker->original, s->worker->port, &result);
    bool is_smaller = result.verdict == EEP_MISMATCHED && strcmp(result.cause, s->result.cause) == 0 &&
                      result.cost <= s->result.cost;
    if (is_smaller) {
        s->result.cost = result.cost;
        s->smallest = *c;
        *s->out = resolved;
        s->found = true;
    }
    eep_result_free(&result);
    return is_smaller;
}

/* True if the key now has this value. */
static bool try_value(shrinker *s, const eep_key *key, uint64_t number)
{
    char value[EEP_CASE_VALUE];
    eep_key_nth(key, number, value);
    eep_case c = s->smallest;
    return strcmp(eep_case_get(&c, key->name), value) == 0 ||
           (eep_case_set(&c, key->name, "%s", value) && try_case(s, &c));
}

static void shrink_key(shrinker *s, const eep_key *key)
{
    uint64_t count = eep_key_values(key) ? eep_key_values(key) : UINT64_MAX;
    uint64_t step = eep_key_step(key);
    bool has_default = !eep_key_required(key) && !key->fallback_of;
    if (has_default &&
        try_value(s, key,
                  key->choices ? (uint64_t)key->fallback : (uint64_t)(key->fallback - key->min) / step)) {
        return;
    }
    uint64_t zero = !key->choices && key->min < 0 && key->max >= 0 ? -(uint64_t)key->min / step : 0;
    for (uint64_t n = zero; n < count && n - zero < LEAST_VALUES; n++) {
        if (try_value(s, key, n)) {
            return;
        }
    }
    uint64_t n =
        key->choices ? 0 : ((uint64_t)eep_case_int(&s->smallest, key->name) - (uint64_t)key->min) / step;
    while (n > zero && n - zero > LEAST_VALUES && try_value(s, key, zero + (n - zero) / 2)) {
        n = zero + (n - zero) / 2;
    }
}

bool eep_shrink(eep_worker *worker, const eep_resolved_case *resolved, double deadline,
                eep_resolved_case *out)
{
    shrinker s = {.worker = worker, .deadline = deadline, .smallest = raw_form(resolved), .out = out};
    eep_check_case(worker, resolved, worker->original, worker->port, &s.result);
    for (int pass = 0; pass < PASSES && s.result.verdict == EEP_MISMATCHED && (!pass || s.found); pass++) {
        for (size_t i = s.smallest.count; i-- > 0;) {
            const eep_key *key = eep_key_find(resolved->kind->keys, s.smallest.pairs[i].key);
            if (has_numbered_values(key)) {
                shrink_key(&s, key);
            }
        }
    }
    eep_result_free(&s.result);
    return s.found;
}

/* Neighbours */

/* A case of the same kind that --random might pick, or else the same case. */
static eep_case pick(eep_worker *worker, const eep_resolved_case *resolved, uint64_t number)
{
    eep_cases cases = {.sides = worker->sides, .kinds = (const char *const[]){resolved->kind->name, NULL}};
    eep_resolved_case picked;
    eep_error unused;
    bool found = eep_cases_add_pick(&cases, worker, 1, number, &unused) && cases.count &&
                 eep_worker_prepare(worker, eep_cases_next(&cases, NULL), &picked, &unused);
    eep_cases_free(&cases);
    return raw_form(found ? &picked : resolved);
}

bool eep_neighbour(eep_worker *worker, const eep_resolved_case *resolved, uint64_t number,
                   eep_resolved_case *out)
{
    eep_case c = raw_form(resolved);
    eep_case other = pick(worker, resolved, number);
    for (size_t i = 0; number % 3 != 2 && i < c.count; i++) {
        uint64_t chance = eep_mix(number, i);
        const eep_key *key = eep_key_find(resolved->kind->keys, c.pairs[i].key);
        const char *others = eep_case_get(&other, key->name);
        if (number % 3 == 0 ? i != number / 3 % c.count : chance >> 63) {
            continue;
        }
        if (others && strcmp(others, c.pairs[i].value) != 0) {
            memcpy(c.pairs[i].value, others, strlen(others) + 1);
        } else if (has_numbered_values(key)) {
            eep_key_nth(key, eep_key_values(key) ? chance % eep_key_values(key) : chance, c.pairs[i].value);
        }
    }
    return prepare(worker, number % 3 == 2 ? &other : &c, out);
}
