/* Reads one line of `dump --digest`, of `dump`, or of the vector files. */
#include "bridge/digest_line.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "bridge/json_reader.h"
#include "bridge/params.h"

enum {
    FORMAT,
    CASE,
    OUTCOME,
    FIELDS,
    VALUES,
    CRCS,
    LENGTHS,
    SPLITS,
    FLOATS,
    TEXTS,
    PARAMS,
    DISC,
    DISC_HASH,
    IS_GAME,
    FPU,
    ADJUSTMENTS,
    MEMBERS
};

static const char *const member_names[MEMBERS] = {
    "format", "case",  "outcome", "fields", "values",    "crc32",   "lengths", "splits",
    "floats", "texts", "params",  "disc",   "disc_hash", "is_game", "fpu",     "adjustments",
};

enum {
    PARAMS_LIMIT = 16384 /* bytes */
};

static bool unexpected(const eep_json_span *members, int member, const char *expected, eep_error *err)
{
    char shown[128];
    return eep_fail(err, EEP_BAD_INPUT, "\"%s\" is %s; expected %s", member_names[member],
                    members[member].at ? eep_json_excerpt(members[member], shown) : "missing", expected);
}

/* Leaves `text` alone if the member is absent. */
static bool read_text(const eep_json_span *members, int member, char *text, size_t size, eep_error *err)
{
    eep_buffer read = {0};
    bool ok = !members[member].at || (eep_json_read_text(members[member], &read) && read.size < size) ||
              unexpected(members, member, "a short text", err);
    if (ok && members[member].at) {
        snprintf(text, size, "%s", eep_buffer_text(&read));
    }
    eep_buffer_free(&read);
    return ok;
}

static bool check_format(const eep_json_span *members, eep_error *err)
{
    uint64_t format = EEP_DIGEST_FORMAT;
    if (members[FORMAT].at && (!eep_json_read_uint(members[FORMAT], &format) || format == 0)) {
        return unexpected(members, FORMAT, "a number from 1", err);
    }
    return format <= EEP_DIGEST_FORMAT ||
           eep_fail(err, EEP_BAD_INPUT,
                    "format %" PRIu64 " is from a newer eeparity; this one reads format %d", format,
                    EEP_DIGEST_FORMAT);
}

static const eep_kind *read_case(const eep_target *target, const eep_json_span *members,
                                 char text[EEP_CASE_TEXT], eep_error *err)
{
    eep_case c;
    if (!members[CASE].at) {
        unexpected(members, CASE, "a line of `eeparity dump --digest`", err);
        return NULL;
    }
    if (!read_text(members, CASE, text, EEP_CASE_TEXT, err) || !eep_case_parse(text, &c, err)) {
        return NULL;
    }
    for (const eep_kind *kind = target->kinds; kind->name; kind++) {
        if (strcmp(kind->name, c.kind) == 0) {
            return kind;
        }
    }
    eep_fail(err, EEP_BAD_INPUT, "target %s has no kind of case \"%s\"; is --target missing?", target->name,
             c.kind);
    return NULL;
}

static bool read_outcome(const eep_json_span *members, eep_snapshot *values, eep_error *err)
{
    char name[32] = "ok";
    eep_outcome outcome = EEP_OK;
    if (!read_text(members, OUTCOME, name, sizeof name, err) || !eep_outcome_parse(name, &outcome)) {
        return unexpected(members, OUTCOME, "\"ok\", \"hang\" or \"fault\"", err);
    }
    if (outcome == EEP_UNSUPPORTED) {
        return eep_fail(err, EEP_BAD_INPUT, "nothing to compare: the outcome is \"unsupported\"");
    }
    if (outcome != EEP_OK) {
        eep_snapshot_fail(values, outcome, "the original's outcome was recorded as \"%s\"", name);
    }
    return true;
}

static bool read_origin(const eep_json_span *members, eep_digests_origin *origin, eep_error *err)
{
    char fpu[32] = "";
    origin->has_fpu = members[FPU].at != NULL;
    origin->is_game = eep_json_is_literal(members[IS_GAME], "true");
    if (members[IS_GAME].at && !origin->is_game && !eep_json_is_literal(members[IS_GAME], "false")) {
        return unexpected(members, IS_GAME, "true or false", err);
    }
    return read_text(members, DISC, origin->disc, sizeof origin->disc, err) &&
           read_text(members, DISC_HASH, origin->disc_hash, sizeof origin->disc_hash, err) &&
           read_text(members, FPU, fpu, sizeof fpu, err) &&
           (!origin->has_fpu || eep_fpu_parse(fpu, &origin->fpu) ||
            unexpected(members, FPU, "\"manual\", \"console\" or \"ieee\"", err));
}

static bool read_params(const eep_json_span *members, eep_digest *digest, eep_error *err)
{
    eep_json_span params = members[PARAMS];
    if (!params.at) {
        return true;
    }
    size_t size = (size_t)(params.end - params.at);
    json_t *object = size > PARAMS_LIMIT ? NULL : json_loadb(params.at, size, JSON_REJECT_DUPLICATES, NULL);
    digest->origin.has_params = object ? eep_params_from_json(digest->kind, object, &digest->params, err)
                                       : unexpected(members, PARAMS, "a small object", err);
    json_decref(object);
    return digest->origin.has_params;
}

static bool read_field(int member, const eep_field_def *def, eep_json_span value, eep_digest *digest,
                       eep_error *err)
{
    if (member == FIELDS || member == VALUES) {
        return eep_json_read_field(value, def, digest->values, err);
    }
    eep_summary *summary = &digest->summaries[def - digest->defs];
    bool *given = member == CRCS      ? &summary->present
                  : member == LENGTHS ? &summary->has_length
                                      : &summary->has_splits;
    uint64_t *number = member == CRCS      ? &summary->crc
                       : member == LENGTHS ? &summary->length
                                           : &summary->splits;
    char shown[128];
    if (*given || (member == CRCS && eep_snapshot_find(digest->values, def->name))) {
        return eep_fail(err, EEP_BAD_INPUT, "field \"%s\" comes twice", def->name);
    }
    *given = true;
    return (eep_json_read_uint(value, number) && *number <= UINT32_MAX) ||
           eep_fail(err, EEP_BAD_INPUT, "\"%s\" has %s for %s; expected an unsigned 32-bit number",
                    member_names[member], eep_json_excerpt(value, shown), def->name);
}

static bool read_fields(const eep_json_span *members, int member, eep_digest *digest, eep_error *err)
{
    eep_json_span object = members[member];
    if (!object.at) {
        return true;
    }
    bool ok = eep_json_accept(&object, '{') || unexpected(members, member, "an object", err);
    eep_buffer name = {0};
    char shown[128];
    for (eep_json_span value; ok && eep_json_next_member(&object, &name, &value);) {
        const char *text = eep_buffer_text(&name);
        const eep_field_def *def = eep_field_def_find(digest->defs, text);
        ok = def ? read_field(member, def, value, digest, err)
                 : eep_fail(err, EEP_BAD_INPUT, "a case of kind \"%s\" has no field \"%s\"",
                            digest->kind->name,
                            eep_json_excerpt((eep_json_span){text, text + name.size}, shown));
    }
    eep_buffer_free(&name);
    return ok;
}

/* For a kind that declares no fields. Whatever is wrong with a member is left for read_fields to say. */
static void name_fields(const eep_json_span *members, eep_digest *digest)
{
    digest->named = eep_snapshot_create();
    eep_buffer name = {0};
    for (int member = FIELDS; member <= CRCS; member++) {
        eep_json_span object = members[member];
        bool is_object = object.at && eep_json_accept(&object, '{');
        for (eep_json_span value; is_object && eep_json_next_member(&object, &name, &value);) {
            eep_field_def def = eep_json_infer_field(eep_buffer_text(&name), value, members[FLOATS]);
            eep_type type = eep_json_array_has(members[TEXTS], def.name) ? EEP_TEXT : def.type;
            eep_snapshot_field(digest->named, def.name, type)->scalar = def.scalar && member != CRCS;
        }
    }
    eep_buffer_free(&name);
    digest->defs = eep_field_defs(digest->defs, digest->named);
    digest->values->states_floats = members[FLOATS].at != NULL;
}

static bool read_results(const eep_json_span *members, eep_digest *digest, eep_error *err)
{
    digest->defs = digest->kind->fields;
    if (!digest->defs->name) {
        name_fields(members, digest);
    }
    size_t count = 0;
    while (digest->defs[count].name) {
        count++;
    }
    digest->summaries = eep_alloc(count + 1, sizeof *digest->summaries);
    if (digest->values->outcome != EEP_OK) {
        return true;
    }
    for (int member = FIELDS; member <= SPLITS; member++) {
        if (!read_fields(members, member, digest, err)) {
            return false;
        }
    }
    bool any = digest->values->count > 0;
    for (size_t i = 0; i < count; i++) {
        any |= digest->summaries[i].present;
    }
    return any || eep_fail(err, EEP_BAD_INPUT,
                           "nothing to compare: no field in \"values\", \"crc32\" or \"fields\"");
}

bool eep_digest_parse(const eep_target *target, const char *line, size_t size, eep_digest *digest,
                      eep_error *err)
{
    *digest = (eep_digest){.values = eep_snapshot_create()};
    eep_json_span members[MEMBERS];
    if (!eep_json_read_object((eep_json_span){line, line + size}, member_names, MEMBERS, members, err) ||
        !check_format(members, err)) {
        return false;
    }
    digest->kind = read_case(target, members, digest->text, err);
    return digest->kind && read_outcome(members, digest->values, err) && read_results(members, digest, err) &&
           read_origin(members, &digest->origin, err) && read_params(members, digest, err) &&
           (!members[ADJUSTMENTS].at || eep_json_read_text(members[ADJUSTMENTS], &digest->adjustments) ||
            unexpected(members, ADJUSTMENTS, "a text", err));
}

void eep_digest_free(eep_digest *digest)
{
    eep_snapshot_destroy(digest->values);
    eep_snapshot_destroy(digest->named);
    free(digest->summaries);
    eep_buffer_free(&digest->adjustments);
}
