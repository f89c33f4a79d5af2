#include "corpus/keys.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

const eep_key *eep_key_find(const eep_key *keys, const char *name)
{
    for (; keys && keys->name; keys++) {
        if (strcmp(keys->name, name) == 0) {
            return keys;
        }
    }
    return NULL;
}

bool eep_key_required(const eep_key *key)
{
    return !(key->flags & (EEP_KEY_OPTIONAL | EEP_KEY_SHOWN | EEP_KEY_DERIVED));
}

bool eep_key_swept(const eep_key *key)
{
    return eep_key_required(key) || key->flags & EEP_KEY_SWEPT;
}

uint64_t eep_key_step(const eep_key *key)
{
    return key->flags < EEP_KEY_STEP(1) ? 1 : key->flags / EEP_KEY_STEP(1);
}

static void write_number(const eep_key *key, int64_t number, char value[EEP_CASE_VALUE])
{
    if (key->choices) {
        snprintf(value, EEP_CASE_VALUE, "%s", key->choices[number]);
    } else if (key->flags & EEP_KEY_WIDE) {
        snprintf(value, EEP_CASE_VALUE, "0x%" PRIx64, (uint64_t)number);
    } else {
        snprintf(value, EEP_CASE_VALUE, "%" PRId64, number);
    }
}

void eep_key_nth(const eep_key *key, uint64_t number, char value[EEP_CASE_VALUE])
{
    write_number(key, (int64_t)(key->choices ? number : number * eep_key_step(key) + (uint64_t)key->min),
                 value);
}

uint64_t eep_key_values(const eep_key *key)
{
    uint64_t count = 0;
    if (key->parse || key->length || key->flags & EEP_KEY_WIDE) {
        return 0;
    }
    while (key->choices && key->choices[count]) {
        count++;
    }
    return key->choices ? count : ((uint64_t)key->max - (uint64_t)key->min) / eep_key_step(key) + 1;
}

static bool read_choice(const eep_key *key, const char *text, int64_t *number, eep_error *err)
{
    char decimal[24];
    bool is_number = key->flags & EEP_KEY_NUMBERS && eep_parse_int(text, number);
    snprintf(decimal, sizeof decimal, "%" PRId64, is_number ? *number : 0);
    for (*number = 0; key->choices[*number]; ++*number) {
        if (strcasecmp(is_number ? decimal : text, key->choices[*number]) == 0) {
            return true;
        }
    }
    eep_fail(err, EEP_BAD_INPUT, "%s is \"%s\"; expected %s", key->name, text, key->choices[0]);
    for (int64_t i = 1; i < *number; i++) {
        eep_fail(err, EEP_BAD_INPUT, "%s%s%s", err->message, i + 1 < *number ? ", " : " or ",
                 key->choices[i]);
    }
    return false;
}

static bool read_number(const eep_key *key, const char *text, int64_t *number, eep_error *err)
{
    if (key->choices) {
        return read_choice(key, text, number, err);
    }
    if (key->flags & EEP_KEY_WIDE) {
        uint64_t wide = 0;
        bool ok = eep_parse_uint(text, &wide);
        *number = (int64_t)wide;
        return ok || eep_fail(err, EEP_BAD_INPUT, "%s is \"%s\"; expected a whole number of at most 64 bits",
                              key->name, text);
    }
    if (!eep_parse_int(text, number)) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "%s is \"%s\"; expected a whole number from %" PRId64 " to %" PRId64, key->name, text,
                        key->min, key->max);
    }
    if (((uint64_t)*number - (uint64_t)key->min) % eep_key_step(key)) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "%s is %s; expected %" PRId64 " to %" PRId64 " in steps of %" PRIu64, key->name, text,
                        key->min, key->max, eep_key_step(key));
    }
    return (*number >= key->min && *number <= key->max) ||
           eep_fail(err, EEP_BAD_INPUT, "%s=%s is out of range; expected %" PRId64 " to %" PRId64, key->name,
                    text, key->min, key->max);
}

static bool read_list(const eep_key *key, const char *text, char value[EEP_CASE_VALUE], eep_error *err)
{
    char list[EEP_CASE_VALUE];
    snprintf(list, sizeof list, "%s", text);
    size_t count = 0;
    size_t length = 0;
    char *rest = NULL;
    for (char *item = strtok_r(list, ", ", &rest); item; item = strtok_r(NULL, ", ", &rest), count++) {
        int64_t number = 0;
        if (!read_number(key, item, &number, err)) {
            return false;
        }
        length +=
            (size_t)snprintf(value + length, EEP_CASE_VALUE - length, "%s%" PRId64, count ? "," : "", number);
        if (length >= EEP_CASE_VALUE) {
            return eep_fail(err, EEP_TOO_LARGE, "%s is longer than %d bytes", key->name, EEP_CASE_VALUE - 1);
        }
    }
    return count == key->length ||
           eep_fail(err, EEP_BAD_INPUT, "%s has %zu values; expected %u, with commas between", key->name,
                    count, key->length);
}

static bool read_value(const eep_key *key, const void *game, const char *text, char value[EEP_CASE_VALUE],
                       eep_error *err)
{
    if (key->parse) {
        return key->parse(game, text, value, err);
    }
    if (key->length) {
        return read_list(key, text, value, err);
    }
    int64_t number = 0;
    if (!read_number(key, text, &number, err)) {
        return false;
    }
    write_number(key, number, value);
    return true;
}

static bool write_default(const eep_key *key, const void *game, char value[EEP_CASE_VALUE])
{
    if (!(key->flags & (EEP_KEY_OPTIONAL | EEP_KEY_SHOWN)) ||
        (!key->fallback_of && (key->length || key->parse))) {
        return false;
    }
    write_number(key, key->fallback_of ? key->fallback_of(game) : key->fallback, value);
    return true;
}

static bool refuse_key(const eep_key *keys, const eep_case *typed, const char *name, eep_error *err)
{
    eep_buffer known = {0};
    for (const eep_key *key = keys; key->name; key++) {
        if (!(key->flags & EEP_KEY_DERIVED)) {
            eep_buffer_printf(&known, "%s%s", known.size ? ", " : "", key->name);
        }
    }
    eep_fail(err, EEP_BAD_INPUT, "this form of %s has no key \"%s\"; it has %s", typed->kind, name,
             eep_buffer_text(&known));
    eep_buffer_free(&known);
    return false;
}

static void append(eep_case *c, const char *key, const char *value)
{
    memcpy(c->pairs[c->count].key, key, strlen(key) + 1);
    memcpy(c->pairs[c->count++].value, value, strlen(value) + 1);
}

bool eep_keys_apply(const eep_key *keys, const void *game, const eep_case *typed, bool resolved,
                    eep_case *full, eep_case *canonical, eep_error *err)
{
    for (size_t i = 0; i < typed->count; i++) {
        const eep_key *key = eep_key_find(keys, typed->pairs[i].key);
        if (!key || (key->flags & EEP_KEY_DERIVED && !resolved)) {
            return refuse_key(keys, typed, typed->pairs[i].key, err);
        }
    }
    memcpy(full->kind, typed->kind, sizeof full->kind);
    memcpy(canonical->kind, typed->kind, sizeof canonical->kind);
    full->count = canonical->count = 0;
    for (const eep_key *key = keys; key->name; key++) {
        char fallback[EEP_CASE_VALUE];
        char value[EEP_CASE_VALUE];
        bool has_default = write_default(key, game, fallback);
        const char *text = eep_case_get(typed, key->name);
        if (!text && eep_key_required(key)) {
            return eep_fail(err, EEP_BAD_INPUT, "%s needs %s=", typed->kind, key->name);
        }
        if (!text && !has_default) {
            continue;
        }
        if (text && key->flags & EEP_KEY_DERIVED) {
            append(full, key->name, text);
            continue;
        }
        if (text && !read_value(key, game, text, value, err)) {
            return false;
        }
        const char *chosen = text ? value : fallback;
        append(full, key->name, chosen);
        if (key->flags & EEP_KEY_SHOWN || !has_default || strcmp(chosen, fallback) != 0) {
            append(canonical, key->name, chosen);
        }
    }
    return true;
}
