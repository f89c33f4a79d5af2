#include "run/field_names.h"

#include <string.h>

#include "base/memory.h"
#include "base/names.h"
#include "bridge/digests.h"

enum {
    MOST_CASES = 256,  /* of those given, and of the sample */
    MOST_FAILURES = 3, /* of one side, as each may take long */
};

typedef struct {
    const eep_sides *sides;
    eep_names seen;
    size_t failures[2]; /* of the original and the port */
    eep_buffer failure; /* the original's last */
} search;

static bool has_open_kind(const eep_target *target)
{
    const eep_kind *kind = target->kinds;
    while (kind->name && kind->fields->name) {
        kind++;
    }
    return kind->name;
}

static void see(search *s, const eep_field_def *defs)
{
    for (; defs->name; defs++) {
        eep_names_add(&s->seen, defs->name);
    }
}

static search begin(const eep_sides *sides)
{
    search s = {.sides = sides};
    for (const eep_kind *kind = sides->target->kinds; kind->name; kind++) {
        see(&s, kind->fields);
    }
    return s;
}

static bool names_any(const char *pattern, const eep_names *fields)
{
    for (size_t i = 0; fields && i < fields->count; i++) {
        if (eep_filter_names(pattern, eep_names_at(fields, i))) {
            return true;
        }
    }
    return false;
}

static bool all_seen(const search *s, eep_error *err)
{
    const eep_sides *sides = s->sides;
    const char *const *lists[] = {sides->filter.only, sides->filter.ignore};
    const eep_names *recorded = sides->digests ? eep_digests_fields(sides->digests) : NULL;
    for (size_t i = 0; i < EEP_COUNT(lists); i++) {
        for (const char *const *pattern = lists[i]; pattern && *pattern; pattern++) {
            if (!names_any(*pattern, &s->seen) && !names_any(*pattern, recorded)) {
                return eep_fail(err, EEP_BAD_INPUT,
                                "%s %s: no %s has such a field (`eeparity dump` shows them)",
                                i ? "--ignore" : "--only", *pattern,
                                has_open_kind(sides->target) ? "case that was tried" : "kind of case");
            }
        }
    }
    return true;
}

bool eep_check_declared_names(const eep_sides *sides, eep_error *err)
{
    search s = begin(sides);
    bool ok = has_open_kind(sides->target) || all_seen(&s, err);
    eep_names_free(&s.seen);
    return ok;
}

/* False if the side failed. */
static bool see_side(search *s, size_t side, const eep_resolved_case *resolved, const eep_snapshot *snapshot)
{
    bool failed = snapshot->outcome == EEP_FAULT || snapshot->outcome == EEP_HANG;
    s->failures[side] += failed;
    see(s, eep_field_defs(resolved->kind->fields, snapshot));
    return !failed;
}

static void try_case(search *s, eep_worker *worker, const char *text)
{
    eep_resolved_case resolved;
    eep_error ignored;
    if (!eep_worker_prepare(worker, text, &resolved, &ignored)) {
        return;
    }
    eep_snapshot *snapshot = eep_snapshot_create();
    if (!s->sides->digests && s->failures[0] < MOST_FAILURES) {
        eep_worker_run_original(worker, &resolved, snapshot);
        if (!see_side(s, 0, &resolved, snapshot)) {
            eep_buffer_clear(&s->failure);
            eep_buffer_printf(&s->failure, "\n%s: %s", text, eep_snapshot_message(snapshot));
        }
    }
    if (!all_seen(s, &ignored) && s->failures[1] < MOST_FAILURES) {
        eep_worker_run_port(worker, &resolved, NULL, snapshot);
        see_side(s, 1, &resolved, snapshot);
    }
    eep_snapshot_destroy(snapshot);
}

bool eep_check_returned_names(eep_worker *worker, const char *texts, size_t size, eep_error *err)
{
    search s = begin(worker->sides);
    for (size_t n = 0, at = 0; n < MOST_CASES && at < size && !all_seen(&s, err); n++) {
        try_case(&s, worker, texts + at);
        at += strlen(texts + at) + 1;
    }
    eep_cases cases = {.sides = s.sides};
    uint64_t picks = s.sides->has_disc ? eep_set_size(&cases, EEP_SET_RANDOM) : 0;
    for (uint64_t n = 0; n < EEP_MIN(picks, MOST_CASES) && !all_seen(&s, err); n++) {
        eep_cases_clear(&cases);
        if (eep_cases_add_pick(&cases, worker, 0, n, err) && cases.count) {
            try_case(&s, worker, cases.texts.data);
        }
    }
    bool ok =
        all_seen(&s, err) || eep_fail(err, EEP_BAD_INPUT, "%s%s", err->message, eep_buffer_text(&s.failure));
    eep_cases_free(&cases);
    eep_buffer_free(&s.failure);
    eep_names_free(&s.seen);
    return ok;
}
