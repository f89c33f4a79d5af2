#include "equiv/project.h"

#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"

static eep_unit *add_unit(eep_project *project, const char *name)
{
    project->units = eep_grow(project->units, &project->capacity, project->count + 1, sizeof(eep_unit));
    eep_unit *unit = &project->units[project->count++];
    unit->name = eep_strdup(name);
    return unit;
}

void eep_project_add(eep_project *project, const char *path)
{
    add_unit(project, path)->path = eep_strdup(path);
}

static bool is_absent(const json_t *value)
{
    return !value || json_is_null(value);
}

/* NULL for null too. */
static json_t *member(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return is_absent(value) ? NULL : value;
}

/* `folder` may be NULL. A project that was configured on Windows has backslashes. */
static char *resolve(const char *file, const char *folder, const char *path)
{
    char *own = folder && *path != '/' ? eep_format("%s/%s", folder, path) : eep_strdup(path);
    for (char *at = own; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    const char *slash = *own == '/' ? NULL : strrchr(file, '/');
    char *whole = eep_format("%.*s%s", slash ? (int)(slash + 1 - file) : 0, file, own);
    free(own);
    return whole;
}

static bool read_renamings(json_t *mappings, eep_unit *unit)
{
    unit->renamings = eep_alloc(json_object_size(mappings) + 1, sizeof(eep_renaming));
    eep_renaming *next = unit->renamings;
    const char *original = NULL;
    json_t *candidate = NULL;
    json_object_foreach(mappings, original, candidate)
    {
        if (!json_is_string(candidate)) {
            return false;
        }
        *next++ = (eep_renaming){eep_strdup(original), eep_strdup(json_string_value(candidate))};
    }
    return json_is_object(mappings);
}

static void read_unit(eep_project *project, const char *file, const json_t *root, const json_t *entry,
                      size_t number)
{
    /* In place of base_path, a unit may have `path`, under the project's base_dir. */
    const char *base_dir = member(entry, "base_path") ? NULL : json_string_value(member(root, "base_dir"));
    const json_t *base = member(entry, base_dir ? "path" : "base_path");
    if (json_is_object(entry) && !base) {
        project->without_source++;
        return;
    }
    const char *path = json_string_length(base) ? json_string_value(base) : NULL;
    const char *name = json_string_value(member(entry, "name"));
    char *numbered = eep_format("unit %zu", number);
    eep_unit *unit = add_unit(project, name && *name ? name : path ? path : numbered);
    unit->path = resolve(file, base_dir, path ? path : "");
    json_t *mappings = member(entry, "symbol_mappings");
    const char *problem = !json_is_object(entry) ? "it is not a JSON object"
                          : !path                ? "base_path is not a file's name"
                          : mappings && !read_renamings(mappings, unit)
                              ? "symbol_mappings is not an object of names"
                              : NULL;
    unit->problem = problem ? eep_format("%s: %s: %s", file, numbered, problem) : NULL;
    free(numbered);
}

bool eep_project_load(eep_project *project, const char *path, const char *text, size_t size, eep_error *err)
{
    const char *start = eep_lines_of(text, size).rest;
    json_error_t why;
    json_t *root = json_loadb(start, size - (size_t)(start - text), 0, &why);
    if (!root) {
        return eep_fail(err, EEP_BAD_INPUT, "%s:%d: this is not JSON: %s", path, why.line, why.text);
    }
    const json_t *units = member(root, member(root, "units") ? "units" : "objects");
    size_t count = json_array_size(units);
    bool ok = json_is_array(units) ||
              eep_fail(err, EEP_BAD_INPUT, "%s has no list of \"units\"; is it an objdiff.json?", path);
    ok = ok &&
         (count <= EEP_PROJECT_UNIT_LIMIT || eep_fail(err, EEP_TOO_LARGE, "%s has %zu units; the limit is %d",
                                                      path, count, EEP_PROJECT_UNIT_LIMIT));
    for (size_t i = 0; ok && i < count; i++) {
        read_unit(project, path, root, json_array_get(units, i), i + 1);
    }
    json_decref(root);
    return ok;
}

bool eep_project_open(eep_project *project, const char *path, eep_error *err)
{
    eep_buffer text = {0};
    bool ok = eep_file_read(path, EEP_PROJECT_FILE_LIMIT, &text, err) &&
              eep_project_load(project, path, eep_buffer_text(&text), text.size, err);
    eep_buffer_free(&text);
    return ok;
}

void eep_project_free(eep_project *project)
{
    for (size_t i = 0; i < project->count; i++) {
        eep_unit *unit = &project->units[i];
        for (eep_renaming *row = unit->renamings; row && row->original; row++) {
            free((char *)row->original);
            free((char *)row->candidate);
        }
        free(unit->renamings);
        free(unit->name);
        free(unit->path);
        free(unit->problem);
    }
    free(project->units);
    *project = (eep_project){0};
}
