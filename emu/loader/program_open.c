/* Reads a program's files from the host. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <eeparity/program.h>

#include "base/file.h"
#include "base/memory.h"

/* Most of a large executable is debugging information, which a mapping never reads. */
eep_program *eep_program_open(const char *path, eep_error *err)
{
    eep_buffer content = {0};
    eep_program *program = NULL;
    size_t size = 0;
    void *mapped = eep_file_map(path, &size);
    if (mapped) {
        program = eep_program_load(path, mapped, size, err);
        munmap(mapped, size);
    } else if (eep_file_read(path, EEP_PROGRAM_FILE_LIMIT, &content, err)) {
        program = eep_program_load(eep_file_name(path), content.data, content.size, err);
    }
    eep_buffer_free(&content);
    return program;
}

bool eep_program_open_overlay(eep_program *program, const char *spec, eep_error *err)
{
    const char *at = access(spec, F_OK) == 0 ? NULL : strrchr(spec, '@');
    at = at && !strchr(at, '/') ? at : NULL; /* a folder's name may hold an @ */
    uint32_t address = 0;
    if (at && !eep_program_address(NULL, at + 1, &address, err)) {
        return eep_fail_within(err, "%s", spec);
    }
    char *path = eep_format("%.*s", (int)(at ? (size_t)(at - spec) : strlen(spec)), spec);
    const char *name = eep_file_name(path);
    eep_buffer file = {0};
    bool ok = eep_file_read(path, EEP_PROGRAM_FILE_LIMIT, &file, err) &&
              (at ? eep_program_add_raw_overlay(program, name, address, file.data, file.size, err)
                  : eep_program_add_overlay(program, name, file.data, file.size, err));
    eep_buffer_free(&file);
    free(path);
    return ok;
}

bool eep_program_open_symbols(eep_program *program, const char *path, eep_error *err)
{
    eep_buffer text = {0};
    bool ok = eep_file_read(path, EEP_PROGRAM_FILE_LIMIT, &text, err) &&
              eep_program_add_symbols(program, eep_file_name(path), text.data, text.size, err);
    eep_buffer_free(&text);
    return ok;
}

bool eep_program_open_state(eep_program *program, const char *path, eep_error *err)
{
    eep_buffer file = {0};
    bool ok = eep_file_read(path, EEP_PROGRAM_FILE_LIMIT, &file, err) &&
              eep_program_add_state(program, eep_file_name(path), file.data, file.size, err);
    eep_buffer_free(&file);
    return ok;
}

eep_program *eep_program_open_with(const char *path, const char *const *overlays,
                                   const char *const *symbol_files, eep_error *err)
{
    eep_program *program = eep_program_open(path, err);
    bool ok = program != NULL;
    for (; ok && overlays && *overlays; overlays++) {
        ok = eep_program_open_overlay(program, *overlays, err);
    }
    char *beside = eep_format("%s.syms", path);
    if (ok && !(symbol_files && *symbol_files) && access(beside, F_OK) == 0) {
        ok = eep_program_open_symbols(program, beside, err);
    }
    free(beside);
    for (; ok && symbol_files && *symbol_files; symbol_files++) {
        ok = eep_program_open_symbols(program, *symbol_files, err);
    }
    if (!ok) {
        eep_program_destroy(program);
        return NULL;
    }
    return program;
}
