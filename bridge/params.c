/* A case's params as JSON: numbers, lists of numbers, and text for whatever else. */
#include "bridge/params.h"

#include <stdio.h>

#include "base/text.h"

static json_t *value_json(const eep_key *key, const eep_case *params, const char *name, const char *text)
{
    int64_t numbers[EEP_CASE_VALUE / 2];
    if (key && ((key->choices && !(key->flags & EEP_KEY_NUMBERS)) || key->flags & EEP_KEY_WIDE)) {
        return eep_json_text(text);
    }
    if (!(key && key->length) && eep_parse_int(text, &numbers[0])) {
        return json_integer(numbers[0]);
    }
    size_t items = 1;
    for (const char *c = text; *c; c++) {
        items += *c == ',';
    }
    if (eep_case_ints(params, name, numbers, EEP_COUNT(numbers)) != items) {
        return eep_json_text(text);
    }
    json_t *list = json_array();
    for (size_t i = 0; i < items; i++) {
        json_array_append_new(list, json_integer(numbers[i]));
    }
    return list;
}

json_t *eep_params_json(const eep_resolved_case *resolved)
{
    json_t *object = json_object();
    for (size_t i = 0; i < resolved->params.count; i++) {
        const char *name = resolved->params.pairs[i].key;
        const eep_key *key = eep_key_find(resolved->kind->keys, name);
        json_object_set_new(object, name,
                            value_json(key, &resolved->params, name, resolved->params.pairs[i].value));
    }
    return object;
}

static bool value_text(const json_t *value, eep_buffer *text)
{
    if (json_is_string(value)) {
        eep_buffer_puts(text, json_string_value(value));
        return true;
    }
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (!json_is_integer(item)) {
            return false;
        }
        eep_buffer_puts(text, i ? "," : "");
        eep_buffer_int(text, json_integer_value(item));
    }
    return true;
}

bool eep_params_from_json(const eep_kind *kind, const json_t *object, eep_case *params, eep_error *err)
{
    if (!json_is_object(object)) {
        return eep_fail(err, EEP_BAD_INPUT, "\"params\" is not an object");
    }
    snprintf(params->kind, sizeof params->kind, "%s", kind->name);
    params->count = 0;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)object, name, value)
    {
        eep_buffer text = {0};
        bool ok = value_text(value, &text) && eep_case_set(params, name, "%s", eep_buffer_text(&text));
        eep_buffer_free(&text);
        if (!ok) {
            return eep_fail(err, EEP_BAD_INPUT, "param \"%s\" is no whole number, short list or short text",
                            name);
        }
    }
    for (const eep_key *key = kind->keys; key->name; key++) {
        if (eep_key_required(key) && !eep_case_get(params, key->name)) {
            return eep_fail(err, EEP_BAD_INPUT, "\"params\" lacks \"%s\"", key->name);
        }
    }
    return true;
}
