/* Recorded sessions: JSON in which each step has an array of entries, "rng". */
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"
#include "diff/rnglog.h"

typedef struct {
    eep_rnglog *log;
    size_t counted_only; /* steps that say how many calls they made, but not which */
    eep_error *err;
} flattener;

static bool add_entries(flattener *f, const json_t *entries)
{
    eep_rnglog *log = f->log;
    size_t step = log->step_count++;
    log->step_offsets = eep_grow(log->step_offsets, &log->step_capacity, step + 1, sizeof(size_t));
    log->step_offsets[step] = log->text.size;
    if (entries && !json_is_array(entries) && !json_is_null(entries)) {
        return eep_fail(f->err, EEP_BAD_INPUT, "step %zu: \"rng\" should be an array of strings", step);
    }
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *entry = json_string_value(json_array_get(entries, i));
        if (!entry) {
            return eep_fail(f->err, EEP_BAD_INPUT, "step %zu: entry %zu of \"rng\" is not a string", step, i);
        }
        eep_buffer_add(&log->text, entry, strcspn(entry, "\r\n"));
        eep_buffer_puts(&log->text, "\n");
    }
    return true;
}

static bool add_step(flattener *f, const json_t *step)
{
    const json_t *entries = json_object_get(step, "rng");
    double calls = json_number_value(json_object_get(step, "rngCalls"));
    if (!json_array_size(entries) && calls > 0) {
        f->counted_only++;
        eep_rnglog_pass_over(f->log, &calls, sizeof calls);
    }
    return add_entries(f, entries);
}

static bool add_steps(flattener *f, const json_t *steps)
{
    for (size_t i = 0; i < json_array_size(steps); i++) {
        if (!add_step(f, json_array_get(steps, i))) {
            return false;
        }
    }
    return true;
}

/* The versions differ only in where their steps are, so each place is read whatever the version says. */
static bool add_session(flattener *f, const json_t *session)
{
    if (json_is_array(session)) {
        return add_entries(f, session);
    }
    const json_t *startup = json_object_get(session, "startup");
    const json_t *segments = json_object_get(session, "segments");
    bool ok = (!startup || add_step(f, startup)) && add_steps(f, json_object_get(session, "levels")) &&
              add_steps(f, json_object_get(session, "steps"));
    for (size_t i = 0; ok && i < json_array_size(segments); i++) {
        ok = add_steps(f, json_object_get(json_array_get(segments, i), "steps"));
    }
    return ok && (f->log->step_count > 0 || add_step(f, session));
}

bool eep_rnglog_flatten(eep_rnglog *log, eep_error *err)
{
    eep_lines text = eep_lines_of(log->text.data, log->text.size);
    json_error_t problem;
    json_t *session = json_loadb(text.rest, (size_t)(text.end - text.rest),
                                 JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &problem);
    if (!session) {
        return eep_fail(err, EEP_BAD_INPUT, "line %d: not valid JSON: %s", problem.line, problem.text);
    }
    eep_buffer_clear(&log->text);
    flattener f = {.log = log, .err = err};
    bool ok = add_session(&f, session);
    json_decref(session);
    if (f.counted_only) {
        eep_buffer_printf(&log->warnings, "%zu of its steps count calls without listing them\n",
                          f.counted_only);
    }
    return ok;
}
