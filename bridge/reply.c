/* A command's reply. No value is ever converted: what is not exactly of its field's type is a bad reply. */
#include "bridge/process_state.h"

#include <string.h>

#include "bridge/json_reader.h"
#include "diff/trace.h"

enum {
    CASE,
    OUTCOME,
    MESSAGE,
    VERSION,
    FIELDS,
    FLOATS,
    DRAWS,
    MEMBERS
};

static const char *const member_names[MEMBERS] = {"case",   "outcome", "message", "version",
                                                  "fields", "floats",  "draws"};

static bool read_fields(eep_json_span fields, eep_json_span floats, const eep_field_def *defs,
                        const eep_filter *filter, eep_snapshot *out, eep_error *err)
{
    if (!fields.at || !eep_json_accept(&fields, '{')) {
        return eep_fail(err, EEP_BAD_INPUT, "a reply that is \"ok\" needs \"fields\", an object");
    }
    bool ok = true;
    eep_buffer name = {0};
    out->states_floats = floats.at != NULL;
    for (eep_json_span value; ok && eep_json_next_member(&fields, &name, &value);) {
        const char *text = eep_buffer_text(&name);
        eep_field_def own = defs->name ? (eep_field_def){0} : eep_json_infer_field(text, value, floats);
        const eep_field_def *def = defs->name ? eep_field_def_find(defs, text) : &own;
        /* A half-written port may put anything in a field that is not compared. */
        ok = !def || eep_json_read_field(value, def, out, err) || !eep_filter_admits(filter, def->name);
    }
    eep_buffer_free(&name);
    return ok;
}

/* [bound], [bound, function] or a bare bound; either may be null. */
static bool read_draw(eep_json_span draw, eep_buffer *name, eep_trace *trace)
{
    eep_json_span bound = draw;
    eep_json_span function = {0};
    eep_buffer_clear(name);
    if (eep_json_accept(&draw, '[') &&
        (!eep_json_next_element(&draw, &bound) ||
         (eep_json_next_element(&draw, &function) && !eep_json_is_literal(function, "null") &&
          !eep_json_read_text(function, name)))) {
        return false;
    }
    uint64_t number = 0;
    if (!eep_json_is_literal(bound, "null") && !eep_json_read_uint(bound, &number)) {
        return false;
    }
    eep_trace_draw(trace, number, eep_buffer_text(name));
    return true;
}

static bool read_draws(eep_json_span draws, eep_trace *trace, eep_error *err)
{
    if (!eep_json_accept(&draws, '[')) {
        return eep_fail(err, EEP_BAD_INPUT, "\"draws\" is not an array");
    }
    trace->given = true;
    bool ok = true;
    char shown[128];
    eep_buffer name = {0};
    for (eep_json_span draw; ok && eep_json_next_element(&draws, &draw);) {
        ok = read_draw(draw, &name, trace) ||
             eep_fail(err, EEP_BAD_INPUT,
                      "draws[%zu] is %s; expected a bound or null, then a name: [64, \"f\"]", trace->count,
                      eep_json_excerpt(draw, shown));
    }
    eep_buffer_free(&name);
    return ok;
}

static bool read_version(eep_json_span value, eep_buffer *text, eep_buffer *version, eep_error *err)
{
    if (!eep_json_read_text(value, text) || text->size > EEP_VERSION_LIMIT) {
        return eep_fail(err, EEP_BAD_INPUT, "\"version\" is not a text of at most %d bytes",
                        EEP_VERSION_LIMIT);
    }
    eep_buffer_clear(version);
    eep_buffer_printable(version, text->data, text->size);
    return true;
}

static bool read_outcome(eep_json_span value, eep_buffer *text, eep_outcome *outcome, eep_error *err)
{
    char shown[128];
    return (eep_json_read_text(value, text) && eep_outcome_parse(text->data, outcome)) ||
           eep_fail(err, EEP_BAD_INPUT,
                    "\"outcome\" is %s; expected \"ok\", \"hang\", \"fault\" or \"unsupported\"",
                    value.at ? eep_json_excerpt(value, shown) : "missing");
}

static bool check_case(eep_json_span value, eep_buffer *text, const eep_resolved_case *resolved,
                       eep_error *err)
{
    char shown[128];
    return (eep_json_read_text(value, text) && strcmp(text->data, resolved->text) == 0) ||
           eep_fail(err, EEP_BAD_INPUT, "it answers another case: %s", eep_json_excerpt(value, shown));
}

bool eep_reply_parse(const eep_resolved_case *resolved, const eep_filter *filter, const char *line,
                     size_t size, eep_trace *trace, eep_buffer *version, eep_snapshot *out)
{
    size_t mark = size >= 3 && memcmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    eep_json_span members[MEMBERS];
    eep_error err;
    eep_buffer text = {0};
    eep_outcome outcome = EEP_OK;
    bool ok = eep_json_read_object((eep_json_span){line + mark, line + size}, member_names, MEMBERS, members,
                                   &err) &&
              (!members[CASE].at || check_case(members[CASE], &text, resolved, &err)) &&
              (!members[VERSION].at || read_version(members[VERSION], &text, version, &err)) &&
              read_outcome(members[OUTCOME], &text, &outcome, &err) &&
              (!trace || !members[DRAWS].at || read_draws(members[DRAWS], trace, &err)) &&
              (outcome != EEP_OK ||
               read_fields(members[FIELDS], members[FLOATS], resolved->kind->fields, filter, out, &err));
    if (ok && outcome != EEP_OK) {
        eep_json_read_text(members[MESSAGE], &text);
        eep_process_outcome(out, outcome, eep_buffer_text(&text));
    }
    eep_buffer_free(&text);
    return ok || eep_process_fail(out, "the port sent a bad reply", "%s", err.message);
}
