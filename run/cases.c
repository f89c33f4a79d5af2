#include "run/cases.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "corpus/keys.h"
#include "corpus/list.h"
#include "corpus/sample.h"

void eep_cases_clear(eep_cases *cases)
{
    cases->offered = cases->count = 0;
    eep_buffer_clear(&cases->texts);
}

void eep_cases_free(eep_cases *cases)
{
    eep_buffer_free(&cases->texts);
}

bool eep_cases_asked_for(const eep_cases *cases, const char *kind)
{
    for (const char *const *name = cases->kinds; name && *name; name++) {
        if (strcasecmp(*name, kind) == 0) {
            return true;
        }
    }
    return false;
}

bool eep_cases_want(const eep_cases *cases, const eep_kind *kind)
{
    return !cases->kinds || !*cases->kinds || eep_cases_asked_for(cases, kind->name);
}

const char *eep_cases_next(const eep_cases *cases, const char *text)
{
    size_t offset = text ? (size_t)(text - cases->texts.data) + strlen(text) + 1 : 0;
    return offset < cases->texts.size ? cases->texts.data + offset : NULL;
}

bool eep_cases_add(eep_cases *cases, eep_error *err, const char *format, ...)
{
    char line[EEP_LIST_LINE + 1];
    va_list args;
    va_start(args, format);
    int length = vsnprintf(line, sizeof line, format, args);
    va_end(args);
    if (length < 0 || length > EEP_LIST_LINE) {
        return eep_fail(err, EEP_TOO_LARGE, "the case is longer than the limit of %d bytes", EEP_LIST_LINE);
    }
    const eep_sides *sides = cases->sides;
    eep_case full;
    char text[EEP_CASE_TEXT];
    const eep_kind *kind = eep_sides_read_case(sides, line, &full, text, err);
    if (!kind) {
        return false;
    }
    cases->offered++;
    if (eep_cases_want(cases, kind) &&
        (!sides->has_disc || !sides->target->selects || sides->target->selects(sides->opened.game, &full))) {
        eep_buffer_add(&cases->texts, text, strlen(text) + 1);
        cases->count++;
    }
    return true;
}

/* A kind's name may also be the first word of a line for `expand`, but only a case has "=" after another
 * word. */
static bool is_case(const eep_sides *sides, const char *line)
{
    line += strspn(line, " \t");
    size_t first = strcspn(line, " \t=");
    const char *rest = line + first + strspn(line + first, " \t");
    return *rest ? *rest != '=' && strchr(rest, '=') : eep_sides_kind(sides, line, NULL) != NULL;
}

/* A target asks the original which cases there are. Where the original gave no answer, cases may be missing,
 * so the case that failed takes their place whatever kinds are wanted, and the run has an error. */
static bool add_failed_asks(eep_cases *cases, eep_worker *worker, bool listed, eep_error *err)
{
    eep_cases failed = {.texts = worker->failed_asks};
    for (const char *text = NULL; (text = eep_cases_next(&failed, text));) {
        const char *known = NULL;
        while ((known = eep_cases_next(cases, known)) && strcmp(known, text) != 0) {
        }
        if (!known) {
            eep_buffer_add(&cases->texts, text, strlen(text) + 1);
            cases->count++;
            cases->offered++;
        }
    }
    return eep_worker_ok(worker, err) && listed;
}

/* With --server given more than once, a case that leaves that key out runs once for each value. */
static bool add_typed_case(eep_cases *cases, const char *line, eep_error *err)
{
    const char *const *servers = cases->sides->setup.servers;
    eep_case typed;
    eep_case full;
    char text[EEP_CASE_TEXT];
    if (!servers || !servers[0] || !servers[1] || !eep_case_parse(line, &typed, err) ||
        eep_case_get(&typed, "server") || !eep_sides_read_case(cases->sides, line, &full, text, err) ||
        !eep_case_get(&full, "server")) {
        return eep_cases_add(cases, err, "%s", line);
    }
    bool ok = true;
    for (; ok && *servers; servers++) {
        eep_case_set(&typed, "server", "%s", *servers);
        ok = eep_cases_add(cases, err, "%s", eep_case_print(&typed, text));
    }
    return ok;
}

bool eep_cases_add_line(eep_cases *cases, eep_worker *worker, const char *line, eep_error *err)
{
    const eep_sides *sides = cases->sides;
    if (is_case(sides, line) || !sides->target->expand) {
        return add_typed_case(cases, line, err);
    }
    if (!sides->has_disc) {
        return eep_fail(err, EEP_BAD_INPUT, "with no disc, a case must be written as %s has it",
                        sides->expect);
    }
    eep_buffer_clear(&worker->failed_asks);
    return add_failed_asks(cases, worker, sides->target->expand(sides->opened.game, worker, line, cases, err),
                           err);
}

/* How many combinations a kind's swept keys have; UINT64_MAX if there is no counting them. */
static uint64_t kind_size(const eep_kind *kind)
{
    uint64_t size = 1;
    for (const eep_key *key = kind->keys; key->name; key++) {
        if (eep_key_swept(key) && (__builtin_mul_overflow(size, eep_key_values(key), &size) || !size)) {
            return UINT64_MAX;
        }
    }
    return size;
}

static uint64_t part_size(const eep_cases *cases, const eep_kind *kind, eep_set set)
{
    return !eep_cases_want(cases, kind) ? 0 : set == EEP_SET_STORY ? kind->example != NULL : kind_size(kind);
}

uint64_t eep_set_size(const eep_cases *cases, eep_set set)
{
    const eep_target *target = cases->sides->target;
    if (target->count) {
        return target->count(cases->sides->opened.game, set);
    }
    uint64_t size = 0;
    for (const eep_kind *kind = target->kinds; kind->name; kind++) {
        if (__builtin_add_overflow(size, part_size(cases, kind, set), &size)) {
            return UINT64_MAX;
        }
    }
    return size;
}

/* Combination `number`, with the last key counting fastest; or, if `at_random`, values seeded by it. */
static bool add_combination(eep_cases *cases, const eep_kind *kind, uint64_t number, bool at_random,
                            eep_error *err)
{
    eep_buffer line = {0};
    eep_buffer_puts(&line, kind->name);
    uint64_t weight = kind_size(kind);
    uint64_t picks = 0;
    for (const eep_key *key = kind->keys; key->name; key++) {
        eep_key element = *key;
        element.length = 0;
        uint64_t values = eep_key_values(&element);
        for (unsigned i = 0; eep_key_swept(key) && (i == 0 || i < key->length); i++) {
            uint64_t pick = at_random || !values ? eep_mix(number, picks++) : number / (weight /= values);
            char value[EEP_CASE_VALUE];
            eep_key_nth(key, values ? pick % values : pick, value);
            eep_buffer_printf(&line, "%s%s%s%s", i ? "" : " ", i ? "" : key->name, i ? "," : "=", value);
        }
    }
    /* A combination that the kind's `validate` refuses is no case, and is passed over. */
    bool ok = eep_cases_add(cases, err, "%s", line.data) || kind->validate;
    eep_buffer_free(&line);
    return ok;
}

bool eep_cases_add_batch(eep_cases *cases, eep_worker *worker, eep_set set, uint64_t batch, eep_error *err)
{
    const eep_target *target = cases->sides->target;
    if (target->count) {
        eep_buffer_clear(&worker->failed_asks);
        return add_failed_asks(cases, worker,
                               target->list(cases->sides->opened.game, worker, set, batch, cases, err), err);
    }
    bool at_random = eep_set_size(cases, set) == UINT64_MAX;
    uint64_t wanted = 0;
    for (const eep_kind *kind = target->kinds; kind->name; kind++) {
        wanted += eep_cases_want(cases, kind);
    }
    uint64_t rest = at_random && wanted ? batch % wanted : batch;
    for (const eep_kind *kind = target->kinds; kind->name; kind++) {
        uint64_t size = at_random ? eep_cases_want(cases, kind) : part_size(cases, kind, set);
        if (rest < size) {
            return set == EEP_SET_STORY
                       ? eep_cases_add(cases, err, "%s", kind->example)
                       : add_combination(cases, kind, at_random ? batch : rest, at_random, err);
        }
        rest -= size;
    }
    return true;
}

/* The kinds take turns, so that a small one is not lost beside a large one; a kind drops out once all its
 * cases are picked. */
static bool add_in_turn(eep_cases *cases, uint64_t seed, uint64_t number, eep_error *err)
{
    const eep_kind *kinds = cases->sides->target->kinds;
    uint64_t rounds = 0; /* that have gone by */
    uint64_t left = 0;   /* kinds */
    for (;;) {
        uint64_t smallest = UINT64_MAX;
        left = 0;
        for (const eep_kind *kind = kinds; kind->name; kind++) {
            uint64_t size = part_size(cases, kind, EEP_SET_RANDOM);
            left += size > rounds;
            smallest = size > rounds ? EEP_MIN(smallest, size) : smallest;
        }
        if (!left || number / left < smallest - rounds) {
            break;
        }
        number -= (smallest - rounds) * left;
        rounds = smallest;
    }
    uint64_t turn = 0;
    for (const eep_kind *kind = kinds; left && kind->name; kind++) {
        uint64_t size = part_size(cases, kind, EEP_SET_RANDOM);
        if (size > rounds && turn++ == number % left) {
            return add_combination(cases, kind, eep_shuffled(seed, rounds + number / left, size),
                                   size == UINT64_MAX, err);
        }
    }
    return true;
}

bool eep_cases_add_pick(eep_cases *cases, eep_worker *worker, uint64_t seed, uint64_t number, eep_error *err)
{
    if (cases->sides->supplied && !cases->sides->target->count) {
        return add_in_turn(cases, seed, number, err);
    }
    uint64_t batch = eep_shuffled(seed, number, eep_set_size(cases, EEP_SET_RANDOM));
    return eep_cases_add_batch(cases, worker, EEP_SET_RANDOM, batch, err);
}
