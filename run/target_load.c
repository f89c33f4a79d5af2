#include "run/target_load.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/names.h"
#include "bridge/loader.h"
#include "diff/compare.h"

enum {
    FIELD_NAME_SIZE = 64,
    RULE_NAME_SIZE = 80,
    LIST_LIMIT = 4096, /* rows of any list */
};

/* What the names in one list must be like. */
typedef struct {
    const char *noun;
    size_t size;        /* with the NUL */
    const char *others; /* the characters allowed besides a-z and 0-9; NULL for any */
} name_rule;

static bool check_name(const name_rule *rule, const char *name, eep_names *seen, eep_error *err)
{
    if (!*name || strlen(name) >= rule->size) {
        return eep_fail(err, EEP_BAD_INPUT, "%s \"%.100s\": a name has 1 to %zu bytes", rule->noun, name,
                        rule->size - 1);
    }
    for (const char *c = name; rule->others && *c; c++) {
        if (!(*c >= 'a' && *c <= 'z') && !(*c >= '0' && *c <= '9') && !strchr(rule->others, *c)) {
            return eep_fail(err, EEP_BAD_INPUT, "%s \"%s\": a name has only a-z, 0-9 and \"%s\"", rule->noun,
                            name, rule->others);
        }
    }
    if (seen->count == LIST_LIMIT) {
        return eep_fail(err, EEP_TOO_LARGE, "more than %d of %s", LIST_LIMIT, rule->noun);
    }
    size_t count = seen->count;
    return eep_names_add(seen, name) == count ||
           eep_fail(err, EEP_BAD_INPUT, "%s \"%s\" is listed twice", rule->noun, name);
}

/* Every list's rows begin with their name. */
static bool check_names(const name_rule *rule, const void *rows, size_t row_size, eep_error *err)
{
    eep_names seen = {0};
    bool ok = true;
    for (const char *row = rows; ok && row && *(const char *const *)row; row += row_size) {
        ok = check_name(rule, *(const char *const *)row, &seen, err);
    }
    eep_names_free(&seen);
    return ok;
}

static bool check_key(const eep_key *key, eep_error *err)
{
    bool has_default = key->flags & (EEP_KEY_OPTIONAL | EEP_KEY_SHOWN) && !key->fallback_of && !key->length;
    if (key->parse || key->flags & EEP_KEY_WIDE) {
        return true;
    }
    int64_t min = key->choices ? 0 : key->min;
    int64_t max = key->choices ? -1 : key->max;
    while (key->choices && key->choices[max + 1]) {
        max++;
    }
    if (min > max) {
        return key->choices ? eep_fail(err, EEP_BAD_INPUT, "it has no choices")
                            : eep_fail(err, EEP_BAD_INPUT, "min %" PRId64 " is above max %" PRId64, min, max);
    }
    if (key->length > EEP_CASE_VALUE / 2) {
        return eep_fail(err, EEP_BAD_INPUT, "a list has at most %d numbers", EEP_CASE_VALUE / 2);
    }
    return !has_default || (key->fallback >= min && key->fallback <= max) ||
           eep_fail(err, EEP_BAD_INPUT, "its fallback %" PRId64 " is outside %" PRId64 " to %" PRId64,
                    key->fallback, min, max);
}

static bool check_keys(const eep_key *keys, eep_error *err)
{
    if (!keys) {
        return eep_fail(err, EEP_BAD_INPUT, "it has no keys");
    }
    if (!check_names(&(name_rule){"key", EEP_CASE_NAME, "_-."}, keys, sizeof *keys, err)) {
        return false;
    }
    for (const eep_key *key = keys; key->name; key++) {
        if (key - keys == EEP_CASE_PAIRS) {
            return eep_fail(err, EEP_BAD_INPUT, "it has more than %d keys", EEP_CASE_PAIRS);
        }
        if (!check_key(key, err)) {
            return eep_fail_within(err, "key \"%s\"", key->name);
        }
    }
    return true;
}

static bool check_fields(const eep_field_def *fields, eep_error *err)
{
    if (!fields) {
        return eep_fail(err, EEP_BAD_INPUT, "it has no fields");
    }
    if (!check_names(&(name_rule){"field", FIELD_NAME_SIZE, NULL}, fields, sizeof *fields, err)) {
        return false;
    }
    for (const eep_field_def *def = fields; def->name; def++) {
        if ((unsigned)def->type > EEP_U64) {
            return eep_fail(err, EEP_BAD_INPUT, "field \"%s\" has the unknown type %d", def->name,
                            (int)def->type);
        }
    }
    return true;
}

/* Of any kind, since kinds may share a list of rules. */
static bool names_a_field(const eep_target *target, const char *pattern)
{
    for (const eep_kind *kind = target->kinds; kind->name; kind++) {
        if (kind->fields && !kind->fields->name) {
            return true;
        }
        for (const eep_field_def *def = kind->fields; def && def->name; def++) {
            if (eep_filter_names(pattern, def->name)) {
                return true;
            }
        }
    }
    return false;
}

/* With a misspelt name, a rule would be held against a field that the user has ignored. */
static bool check_reads(const eep_target *target, const char *rule, const char *reads, eep_error *err)
{
    char *words = eep_strdup(reads ? reads : "");
    char *rest = NULL;
    char *word = strtok_r(words, " ", &rest);
    while (word && names_a_field(target, word)) {
        word = strtok_r(NULL, " ", &rest);
    }
    bool ok = !word || eep_fail(err, EEP_BAD_INPUT, "\"%s\" reads \"%.100s\", which is no field", rule, word);
    free(words);
    return ok;
}

static bool check_rules(const eep_target *target, const eep_kind *kind, eep_error *err)
{
    if (!check_names(&(name_rule){"invariant", RULE_NAME_SIZE, NULL}, kind->invariants, sizeof(eep_invariant),
                     err) ||
        !check_names(&(name_rule){"rate", RULE_NAME_SIZE, NULL}, kind->rates, sizeof(eep_rate), err)) {
        return false;
    }
    for (const eep_invariant *invariant = kind->invariants; invariant && invariant->name; invariant++) {
        if (!invariant->holds) {
            return eep_fail(err, EEP_BAD_INPUT, "invariant \"%s\" has no `holds`", invariant->name);
        }
        if (!check_reads(target, invariant->name, invariant->reads, err)) {
            return false;
        }
    }
    for (const eep_rate *rate = kind->rates; rate && rate->name; rate++) {
        if (!rate->count) {
            return eep_fail(err, EEP_BAD_INPUT, "rate \"%s\" has no `count`", rate->name);
        }
        if (!check_reads(target, rate->name, rate->reads, err)) {
            return false;
        }
    }
    return true;
}

static bool check_kind(const eep_target *target, const eep_kind *kind, eep_error *err)
{
    if (kind->other_keys && !kind->resolve) {
        return eep_fail(err, EEP_BAD_INPUT, "it has `other_keys`, but no `resolve`");
    }
    /* A kind with no keys has one case, which is its example. */
    if ((kind->keys && !kind->keys->name && !(kind->example && strcmp(kind->example, kind->name) == 0)) ||
        (kind->other_keys && !kind->other_keys->name)) {
        return eep_fail(err, EEP_BAD_INPUT, "it has no keys");
    }
    return check_keys(kind->keys, err) && (!kind->other_keys || check_keys(kind->other_keys, err)) &&
           check_fields(kind->fields, err) && check_rules(target, kind, err);
}

static bool check_members(const eep_target *target, eep_error *err)
{
    if (!target->name || !*target->name) {
        return eep_fail(err, EEP_BAD_INPUT, "it has no name");
    }
    if (!target->kinds || !target->kinds->name) {
        return eep_fail(err, EEP_BAD_INPUT, "it has no kinds of case");
    }
    if ((unsigned)target->fpu > EEP_FPU_IEEE) {
        return eep_fail(err, EEP_BAD_INPUT, "`fpu` is %d, which is no float model", (int)target->fpu);
    }
    if (target->rng.state_size > 8 || target->rng.state_size & (target->rng.state_size - 1)) {
        return eep_fail(err, EEP_BAD_INPUT, "`rng.state_size` is %u; expected 1, 2, 4 or 8",
                        target->rng.state_size);
    }
    if (target->rng.bound_register > 31 && target->rng.bound_register != EEP_RNG_NO_BOUND) {
        return eep_fail(err, EEP_BAD_INPUT, "`rng.bound_register` is %u; expected 0 to 31",
                        target->rng.bound_register);
    }
    if (!target->count != !target->list) {
        return eep_fail(err, EEP_BAD_INPUT, "it has only one of `count` and `list`");
    }
    if (!check_names(&(name_rule){"kind", EEP_CASE_NAME, "_-."}, target->kinds, sizeof(eep_kind), err)) {
        return false;
    }
    for (const eep_kind *kind = target->kinds; kind->name; kind++) {
        if (!check_kind(target, kind, err)) {
            return eep_fail_within(err, "kind \"%s\"", kind->name);
        }
    }
    return true;
}

bool eep_target_check(const eep_target *target, eep_error *err)
{
    if (!target) {
        return eep_fail(err, EEP_BAD_INPUT, "malformed target: eeparity_target returned NULL");
    }
    if (target->version < 1 || target->version > EEP_TARGET_VERSION) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "the target has interface version %u, and this eeparity has version %d; build it "
                        "against this eeparity's headers",
                        target->version, EEP_TARGET_VERSION);
    }
    return check_members(target, err) || eep_fail_within(err, "malformed target");
}

bool eep_target_load(const char *path, const eep_target **target, void **library, eep_error *err)
{
    const eep_target *(*entry)(void) = NULL;
    if (eep_library_open(path, "eeparity_target", library, (void *)&entry, err)) {
        *target = entry();
        if (eep_target_check(*target, err)) {
            return true;
        }
        dlclose(*library);
    }
    *target = NULL;
    *library = NULL;
    return eep_fail_within(err, "%s", path);
}
