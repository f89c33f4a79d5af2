/* What two lists of draws show by themselves: that they differ in one stretch, and in nothing else. */
#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "bisect/diagnose.h"
#include "corpus/sample.h"

enum {
    TELLING_CHANGES = 8 /* of bound, after which agreement is no accident */
};

static const char *function_at(const eep_rnglog *log, size_t index)
{
    return index < log->count ? eep_rnglog_function(log, index) : NULL;
}

typedef struct {
    char text[EEP_TRACE_NAME_LIMIT + 40];
} phrase;

static phrase draw_phrase(const eep_rnglog *log, size_t index)
{
    phrase said = {"nothing more"};
    if (index < log->count) {
        const char *function = eep_rnglog_function(log, index);
        int length = log->tokens[index]
                         ? snprintf(said.text, sizeof said.text, "draw(%" PRIu64 ")", log->tokens[index])
                         : snprintf(said.text, sizeof said.text, "a step");
        if (function) {
            snprintf(said.text + length, sizeof said.text - (size_t)length, " in %s", function);
        }
    }
    return said;
}

static bool is_reordered(const eep_rnglog *a, const eep_rnglog *b, eep_draw_gap gap)
{
    uint64_t sum = 0;
    for (size_t i = gap.at; gap.original == gap.port && i < gap.at + gap.port; i++) {
        sum += eep_mix(0, a->tokens[i]) - eep_mix(0, b->tokens[i]);
    }
    return gap.original == gap.port && sum == 0;
}

/* Whether the function of the gap's first draw makes several, and none outside the gap. */
static bool is_stage(const eep_rnglog *a, eep_draw_gap gap)
{
    for (size_t i = 0; i < a->count; i++) {
        if (i - gap.at >= gap.original && a->calls[i].function == a->calls[gap.at].function) {
            return false;
        }
    }
    return gap.original > 1;
}

static void explain_gap(const eep_rnglog *a, const eep_rnglog *b, eep_draw_gap *gap, eep_diagnosis *d)
{
    eep_callers callers = eep_callers_of(a, b);
    gap->at = eep_callers_place_gap(&callers, gap->at, gap->original, gap->port);
    eep_callers_free(&callers);
    bool missing = gap->original > 0;
    eep_blame(d, function_at(a, gap->at < a->count ? gap->at : gap->at - 1));
    if (is_stage(a, *gap)) {
        eep_diagnose(d, EEP_CAUSE_MISSING_STAGE,
                     "The port never runs %s: it passes over %zu of the original's draws, to %s.",
                     d->function, gap->original, draw_phrase(b, gap->at).text);
        return;
    }
    char more[48] = "";
    if (gap->original + gap->port > 1) {
        snprintf(more, sizeof more, ", and %zu more after it,", gap->original + gap->port - 1);
    }
    eep_diagnose(d, missing ? EEP_CAUSE_MISSING_DRAW : EEP_CAUSE_EXTRA_DRAW,
                 "The %s makes %s%s that the %s does not.", missing ? "original" : "port",
                 draw_phrase(missing ? a : b, gap->at).text, more, missing ? "port" : "original");
}

eep_draw_gap eep_diagnose_draws(const eep_rnglog *a, const eep_rnglog *b, size_t at, bool same_values,
                                eep_diagnosis *diagnosis)
{
    eep_draw_gap gap = {at, a->count - at, b->count - at};
    size_t changes = 0;
    while (gap.original && gap.port &&
           eep_tokens_agree(a->tokens[at + gap.original - 1], b->tokens[at + gap.port - 1])) {
        gap.original--;
        gap.port--;
        changes += at + gap.original + 1 < a->count &&
                   a->tokens[at + gap.original] != a->tokens[at + gap.original + 1];
    }
    /* After a wrong turn, the sides would drift apart. */
    bool is_all = same_values || changes >= TELLING_CHANGES || gap.original + gap.port == 1;
    phrase of_a = draw_phrase(a, at);
    phrase of_b = draw_phrase(b, at);
    eep_blame(diagnosis, function_at(a, at < a->count ? at : at - 1));
    if (is_all && (!gap.original || !gap.port)) {
        explain_gap(a, b, &gap, diagnosis);
    } else if (is_all && gap.original == 1 && gap.port == 1) {
        eep_diagnose(diagnosis, EEP_CAUSE_CHANGED_DRAW, "Where the original makes %s, the port makes %s.",
                     of_a.text, of_b.text);
    } else if (is_all && is_reordered(a, b, gap)) {
        eep_diagnose(diagnosis, EEP_CAUSE_REORDERED_DRAWS,
                     "Both make the same draws here, but the original begins with %s and the port with %s.",
                     of_a.text, of_b.text);
    } else {
        eep_diagnose(diagnosis, EEP_CAUSE_UNKNOWN,
                     "The first difference is a draw: the original makes %s, and the port %s.", of_a.text,
                     of_b.text);
        gap = (eep_draw_gap){.at = at};
    }
    return gap;
}

void eep_diagnose_state(const eep_rnglog *original, const eep_trace *port, size_t at,
                        eep_diagnosis *diagnosis)
{
    eep_blame(diagnosis, function_at(original, at));
    for (size_t i = 0; i < at; i++) {
        if (port->draws[i].has_state && port->draws[i].state == port->draws[at].state) {
            eep_diagnose(diagnosis, EEP_CAUSE_REWOUND_RNG,
                         "The port's RNG goes back: its state is that of draw %zu again.", i);
            return;
        }
    }
    eep_diagnose(diagnosis, EEP_CAUSE_WRONG_STATE,
                 "The bounds agree, but the port's RNG is in another state: check %s.",
                 at ? "what sets it, and any step that is not traced" : "its seed and its formula");
}
