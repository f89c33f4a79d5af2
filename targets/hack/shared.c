#include "targets/hack/kinds.h"

#include <stdio.h>

bool eep_hack_parse_words(const void *context, const char *text, char value[EEP_CASE_VALUE], eep_error *err)
{
    const eep_hack_context *hack = context;
    eep_address address;
    if (!eep_keywords_address(hack->keywords, text, false, &address, err)) {
        return false;
    }
    snprintf(value, EEP_CASE_VALUE, "%d,%d,%d", address.ids[0], address.ids[1], address.ids[2]);
    return true;
}

bool eep_hack_parse_server(const void *context, const char *text, char value[EEP_CASE_VALUE], eep_error *err)
{
    const eep_hack_context *hack = context;
    int32_t server = 0;
    if (!eep_keywords_server(hack->keywords, text, &server, err)) {
        return false;
    }
    snprintf(value, EEP_CASE_VALUE, "%d", server);
    return true;
}

int64_t eep_hack_default_server(const void *context)
{
    const eep_hack_context *hack = context;
    return hack->servers[0];
}

int64_t eep_hack_default_volume(const void *context)
{
    return eep_hack_tables_of(context)->volume;
}

const eep_snapshot *eep_hack_ask_area(eep_worker *worker, const eep_case *c, eep_error *err)
{
    eep_case area = {.kind = "area"};
    eep_case_set(&area, "words", "%s", eep_case_get(c, "words"));
    eep_case_set(&area, "server", "%s", eep_case_get(c, "server"));
    return eep_worker_ask(worker, &area, err);
}

int64_t eep_hack_last_weather(int64_t field_type)
{
    return field_type <= 4 ? 3 : field_type <= 6 ? 5 : 7;
}

static void record_draw(void *trace, uint32_t bound, uint32_t state, const char *function)
{
    eep_trace_draw(trace, bound, function);
    eep_trace_state(trace, state);
}

const eep_hack_observer *eep_hack_observe(eep_trace *trace, eep_hack_observer *storage)
{
    *storage = (eep_hack_observer){record_draw, trace};
    return trace ? storage : NULL;
}

bool eep_hack_port_succeeded(eep_hack_status status, eep_snapshot *out)
{
    if (status.outcome != EEP_HACK_OK) {
        eep_snapshot_fail(out, status.outcome == EEP_HACK_HANG ? EEP_HANG : EEP_FAULT, "%s", status.reason);
    }
    return status.outcome == EEP_HACK_OK;
}

void eep_hack_add_rng(eep_snapshot *out, const eep_hack_rng *rng)
{
    eep_snapshot_add(out, "rng.seed", EEP_U32, &rng->seed, 1, 0);
    eep_snapshot_add(out, "rng.count", EEP_U32, &rng->count, 1, 0);
}
