#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "diff/align_logs.h"

/* Streams that go on agreeing through more changes of bound than this have not diverged. */
enum {
    CHANGES_BY_CHANCE = 6
};

/* "Actor::SetPos" and "actor.set_pos" both give "setpos". */
static void plain_name(const char *name, char plain[EEP_TRACE_NAME_LIMIT + 1])
{
    size_t length = 0;
    for (; *name && *name != '('; name++) {
        if (*name == ':' || *name == '.') {
            length = 0;
        } else if (*name != '_' && *name != '-' && *name != ' ' && length < EEP_TRACE_NAME_LIMIT) {
            plain[length++] = (char)tolower((unsigned char)*name);
        }
    }
    plain[length] = '\0';
}

eep_callers eep_callers_of(const eep_rnglog *a, const eep_rnglog *b)
{
    eep_callers callers = {.a = a,
                           .b = b,
                           .namesake = eep_alloc(b->functions.count + 1, sizeof(uint32_t)),
                           .in_b = eep_alloc(a->functions.count + 1, sizeof(bool))};
    char plain[EEP_TRACE_NAME_LIMIT + 1];
    eep_names plain_names = {0};
    uint32_t *owners = eep_alloc(a->functions.count, sizeof *owners); /* 0 where two share a plain name */
    for (size_t i = 0; i < a->functions.count; i++) {
        plain_name(eep_names_at(&a->functions, i), plain);
        size_t known = plain_names.count;
        size_t number = eep_names_add(&plain_names, plain);
        owners[number] = number == known ? (uint32_t)i + 1 : 0;
    }
    for (size_t i = 0; i < b->functions.count; i++) {
        const char *name = eep_names_at(&b->functions, i);
        plain_name(name, plain);
        size_t equal = eep_names_find(&a->functions, name);
        size_t alike = eep_names_find(&plain_names, plain);
        uint32_t namesake = equal != EEP_NO_NAME   ? (uint32_t)equal + 1
                            : alike != EEP_NO_NAME ? owners[alike]
                                                   : 0;
        callers.namesake[i + 1] = namesake;
        callers.in_b[namesake] = namesake != 0;
    }
    free(owners);
    eep_names_free(&plain_names);
    return callers;
}

void eep_callers_free(eep_callers *callers)
{
    free(callers->namesake);
    free(callers->in_b);
}

bool eep_callers_conflict(const eep_callers *callers, uint32_t a_function, uint32_t b_function)
{
    uint32_t namesake = callers->namesake[b_function];
    return namesake && callers->in_b[a_function] && namesake != a_function;
}

static bool paired_before(const eep_callers *callers, size_t index, size_t end)
{
    const eep_logged_call *a = callers->a->calls;
    const eep_logged_call *b = callers->b->calls;
    for (size_t i = 0; i < end; i++) {
        if (a[i].function == a[index].function && b[i].function == b[index].function) {
            return true;
        }
    }
    return false;
}

size_t eep_callers_diverge(const eep_callers *callers, size_t divergence)
{
    const eep_rnglog *a = callers->a;
    size_t start = divergence;
    for (size_t changes = 0; start > 0 && changes <= CHANGES_BY_CHANCE; start--) {
        changes += start < divergence && a->tokens[start - 1] != a->tokens[start];
    }
    for (size_t i = start; i < divergence; i++) {
        if (eep_callers_conflict(callers, a->calls[i].function, callers->b->calls[i].function)) {
            /* A pair that was harmless earlier is the port's way of naming things. */
            return paired_before(callers, i, start) ? divergence : i;
        }
    }
    return divergence;
}

static bool enters_function(const eep_rnglog *log, size_t index)
{
    return index > 0 && log->calls[index].function != log->calls[index - 1].function;
}

/* How much speaks for two calls being the same one. Any naming changes names at some of the same places.
 * `partners` has, for each of b's functions, the one of a's that it last went with. */
static int64_t likeness(const eep_callers *callers, const uint32_t *partners, size_t i, size_t j)
{
    const eep_rnglog *a = callers->a;
    const eep_rnglog *b = callers->b;
    uint32_t of_a = a->calls[i].function;
    uint32_t of_b = b->calls[j].function;
    bool named_alike = of_a && callers->namesake[of_b] == of_a;
    bool went_together = of_a && of_b && partners[of_b] == of_a;
    return 2 * named_alike + went_together + (enters_function(a, i) && enters_function(b, j)) +
           (a->tokens[i] == b->tokens[j]);
}

size_t eep_callers_place_gap(const eep_callers *callers, size_t divergence, size_t skip_a, size_t skip_b)
{
    const eep_rnglog *a = callers->a;
    const eep_rnglog *b = callers->b;
    size_t earliest = divergence;
    while (earliest > 0 &&
           eep_tokens_agree(a->tokens[earliest - 1 + skip_a], b->tokens[earliest - 1 + skip_b])) {
        earliest--;
    }
    uint32_t *partners = eep_alloc(b->functions.count + 1, sizeof *partners);
    for (size_t i = 0; i < earliest; i++) {
        partners[b->calls[i].function] = a->calls[i].function;
    }
    size_t best = divergence;
    int64_t gain = 0;
    int64_t best_gain = 0;
    for (size_t at = divergence; at-- > earliest;) {
        gain += likeness(callers, partners, at + skip_a, at + skip_b) - likeness(callers, partners, at, at);
        if (gain > best_gain) {
            best_gain = gain;
            best = at;
        }
    }
    free(partners);
    return best;
}
