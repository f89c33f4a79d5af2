#include "run/where_private.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    SAMPLED_BATCHES = 32,
    SUGGESTIONS = 4,
};

static const char input_prefix[] = "input.";

static eep_where_name *spelled(const eep_where_kind *kind, const char *spelling)
{
    for (size_t i = 0; i < kind->count; i++) {
        if (strcmp(kind->names[i].spelling, spelling) == 0) {
            return &kind->names[i];
        }
    }
    return NULL;
}

/* A field hides a key of the same name, which then needs its prefix. */
static void add_name(eep_where_kind *kind, const char *prefix, const char *name, eep_where_name row)
{
    row.spelling = eep_format("%s%s", prefix, name);
    row.name = eep_strdup(name);
    eep_where_name *place = spelled(kind, row.spelling);
    if (!place) {
        kind->names = eep_grow(kind->names, &kind->capacity, kind->count + 1, sizeof row);
        place = &kind->names[kind->count++];
    } else if (place->source != EEP_NAME_INPUT) {
        place->may_be_single &= row.may_be_single || row.source != place->source;
        place = &row;
    }
    free(place->spelling);
    free(place->name);
    *place = row;
}

static void add_keys(eep_where_kind *kind, const eep_key *keys)
{
    for (const eep_key *key = keys; key && key->name; key++) {
        eep_where_name row = {.source = EEP_NAME_INPUT,
                              .is_array = key->length > 0,
                              .is_number = key->choices ? key->flags & EEP_KEY_NUMBERS
                                                        : !key->parse || key->max > key->min};
        add_name(kind, "", key->name, row);
        add_name(kind, input_prefix, key->name, row);
    }
}

void eep_where_list_declared(eep_where *where)
{
    for (size_t i = 0; i < where->kind_count; i++) {
        const eep_kind *kind = &where->sides->target->kinds[i];
        add_keys(&where->kinds[i], kind->keys);
        add_keys(&where->kinds[i], kind->other_keys);
        for (const eep_field_def *def = kind->fields; def->name; def++) {
            add_name(&where->kinds[i], "", def->name,
                     (eep_where_name){.source = EEP_NAME_FIELD,
                                      .is_array = !def->scalar,
                                      .is_number = def->type != EEP_TEXT,
                                      .inner = {def->inner[0], def->inner[1]}});
        }
    }
}

static void add_fields(eep_where_kind *kind, const eep_snapshot *snapshot, eep_name_source source)
{
    for (size_t i = 0; i < snapshot->count; i++) {
        const eep_field *field = snapshot->fields[i];
        add_name(kind, "", field->name,
                 (eep_where_name){.source = source,
                                  .is_array = !field->scalar,
                                  .is_number = field->count && field->type != EEP_TEXT,
                                  .may_be_single = field->count == 1});
    }
}

bool eep_where_derive(const eep_sides *sides, const eep_resolved_case *resolved, const eep_snapshot *result,
                      eep_snapshot *out, eep_error *err)
{
    eep_snapshot_clear(out);
    if (sides->target->version >= 2 && sides->target->derive) {
        sides->target->derive(sides->opened.game, &resolved->params, result, out);
    }
    return out->outcome == EEP_OK || eep_fail(err, EEP_BAD_INPUT, "the derived values of %s: %s",
                                              resolved->text, eep_snapshot_message(out));
}

/* A case that fails shows no names, and is the search's to report. */
static bool sample(eep_where *where, eep_worker *worker, const char *text, eep_error *err)
{
    eep_resolved_case resolved;
    eep_error unused;
    if (!eep_worker_prepare(worker, text, &resolved, &unused)) {
        return eep_worker_ok(worker, err);
    }
    if (eep_sides_has_original(where->sides, resolved.kind)) {
        eep_worker_run_original(worker, &resolved, worker->original);
    } else {
        eep_worker_run_port(worker, &resolved, NULL, worker->original);
    }
    if (worker->original->outcome != EEP_OK) {
        return eep_worker_ok(worker, err);
    }
    eep_where_kind *kind = &where->kinds[resolved.kind - where->sides->target->kinds];
    if (!resolved.kind->fields->name) {
        add_fields(kind, worker->original, EEP_NAME_FIELD);
    }
    bool ok = eep_where_derive(where->sides, &resolved, worker->original, worker->port, err);
    add_fields(kind, worker->port, EEP_NAME_DERIVED);
    return ok;
}

bool eep_where_list_sampled(eep_where *where, const eep_plan *plan, eep_worker *worker, eep_error *err)
{
    eep_cases cases = {.kinds = plan->kinds};
    bool ok = true;
    for (const eep_kind *kind = where->sides->target->kinds; ok && kind->name; kind++) {
        ok = !kind->example || !eep_cases_want(&cases, kind) || sample(where, worker, kind->example, err);
    }
    uint64_t batches = eep_plan_batches(plan);
    uint64_t count = EEP_MIN(batches, SAMPLED_BATCHES);
    for (uint64_t i = 0; ok && i < count; i++) {
        ok = eep_plan_batch(plan, worker, batches / count * i, &cases, err);
        for (const char *text = NULL; ok && (text = eep_cases_next(&cases, text));) {
            ok = sample(where, worker, text, err);
        }
    }
    eep_cases_free(&cases);
    return ok;
}

static eep_where_name *find_start(const eep_where_kind *kind, const char *start, char next)
{
    for (eep_where_name *name = kind->names; name < kind->names + kind->count; name++) {
        if (strncasecmp(name->spelling, start, strlen(start)) == 0 && name->spelling[strlen(start)] == next &&
            (!next || (name->is_array && name->source != EEP_NAME_INPUT))) {
            return name;
        }
    }
    return NULL;
}

eep_where_name *eep_where_find(const eep_where_kind *kind, const char *spelling)
{
    return spelled(kind, spelling) ? spelled(kind, spelling) : find_start(kind, spelling, '\0');
}

eep_where_name *eep_where_find_table(const eep_where_kind *kind, const char *spelling)
{
    return find_start(kind, spelling, '.');
}

/* A part of a name, such as `flag` of `save.flag`, counts as a slip of one letter. */
static size_t distance(const char *typed, const char *name)
{
    size_t apart = eep_edit_distance(typed, strlen(typed), name, strlen(name));
    return strlen(typed) > 2 && strcasestr(name, typed) ? EEP_MIN(apart, 1) : apart;
}

static void list_nearest(const eep_where *where, const char *spelling, eep_names *nearest)
{
    for (size_t least = 0; nearest->count < SUGGESTIONS;) {
        const char *best = NULL;
        size_t best_distance = nearest->count ? least + 2 : SIZE_MAX;
        for (const eep_where_kind *kind = where->kinds; kind < where->kinds + where->kind_count; kind++) {
            for (size_t i = 0; i < kind->count; i++) {
                const char *name = kind->names[i].spelling;
                bool is_alias =
                    strncmp(name, input_prefix, strlen(input_prefix)) == 0 && !strchr(spelling, '.');
                if (!is_alias && eep_names_find(nearest, name) == EEP_NO_NAME &&
                    distance(spelling, name) < best_distance) {
                    best = name;
                    best_distance = distance(spelling, name);
                }
            }
        }
        if (!best) {
            return;
        }
        least = nearest->count ? least : best_distance;
        eep_names_add(nearest, best);
    }
}

bool eep_where_explain_missing(const eep_where *where, const char *spelling, eep_error *err)
{
    eep_names names = {0};
    for (size_t i = 0; i < where->kind_count; i++) {
        if (eep_where_find(&where->kinds[i], spelling) || eep_where_find_table(&where->kinds[i], spelling)) {
            eep_names_add(&names, where->sides->target->kinds[i].name);
        }
    }
    eep_fail(err, EEP_NOT_FOUND,
             names.count
                 ? "no chosen kind of case has all its names: \"%.80s\" belongs to"
                 : "there is no input or field \"%.80s\" (text goes in 'single quotes'); the nearest are",
             spelling);
    if (!names.count) {
        list_nearest(where, spelling, &names);
    }
    for (size_t i = 0; i < names.count; i++) {
        eep_fail(err, EEP_NOT_FOUND, "%s%s %s", err->message, i ? "," : "", eep_names_at(&names, i));
    }
    eep_names_free(&names);
    return false;
}

static void add_input(const eep_where_name *name, const eep_key *key, const char *value, eep_snapshot *out)
{
    char *copy = eep_strdup(value);
    char *rest = copy;
    bool is_word = key->choices && !(key->flags & EEP_KEY_NUMBERS);
    while (rest) {
        const char *part = strsep(&rest, key->length ? "," : "");
        int64_t number = 0;
        if (key->flags & EEP_KEY_WIDE ? eep_parse_uint(part, (uint64_t *)&number)
                                      : !is_word && eep_parse_int(part, &number)) {
            eep_field_add_int(
                eep_snapshot_field(out, name->spelling, key->flags & EEP_KEY_WIDE ? EEP_U64 : EEP_I64),
                number);
        } else {
            eep_field_add_text(eep_snapshot_field(out, name->spelling, EEP_TEXT), part);
        }
    }
    free(copy);
}

void eep_where_inputs(const eep_sides *sides, const eep_where_kind *kind, const eep_resolved_case *resolved,
                      eep_snapshot *out)
{
    eep_snapshot_clear(out);
    for (const eep_where_name *name = kind->names; name < kind->names + kind->count; name++) {
        if (!name->is_used || name->source != EEP_NAME_INPUT) {
            continue;
        }
        const eep_key *key = eep_key_find(resolved->kind->keys, name->name);
        const char *value = eep_case_get(&resolved->params, name->name);
        eep_case typed;
        char text[EEP_CASE_TEXT];
        eep_error unused;
        if (!key && eep_sides_read_case(sides, resolved->text, &typed, text, &unused)) {
            key = eep_key_find(resolved->kind->other_keys, name->name);
            value = eep_case_get(&typed, name->name);
        }
        if (key && value) {
            add_input(name, key, value, out);
        }
    }
}
