/* A file of assumptions and signatures, or a mangled name. No range is empty, and line endings change
 * nothing. */
#include "tests/fuzz/support.h"

#include "equiv/hints_list.h"

static bool list_hints(const char *text, size_t size, eep_buffer *out)
{
    static eep_program *program;
    program = program ? program : fuzz_executable(false);
    eep_hint_list list = {.program = program};
    eep_error err = {0};
    bool ok = fuzz_accepted(eep_hints_load(&list, "input", text, size, &err), &err);
    for (size_t i = 0; i < list.count; i++) {
        const eep_hint *hint = &list.items[i];
        const eep_assumption *a = &hint->assumption;
        REQUIRE(hint->is_signature ? hint->function && hint->signature.count <= EEP_MOST_PARAMETERS
                                   : *a->path && a->least <= a->most && a->min <= a->max);
        eep_buffer_printf(out, "%s\n", hint->origin);
    }
    char *name = fuzz_text((const uint8_t *)text, size);
    eep_hints hints;
    eep_hints_for(&list, &(eep_pair){.name = "f", .linker_name = name}, &hints);
    REQUIRE(hints.assumption_count <= list.count && hints.signature.count <= EEP_MOST_PARAMETERS);
    free((void *)hints.assumptions);
    free(name);
    eep_hints_free(&list);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    eep_buffer list = {0};
    eep_buffer saved = {0};
    eep_buffer again = {0};
    bool ok = list_hints((const char *)data, size, &list);
    if (fuzz_as_windows_saves(data, size, &saved)) {
        REQUIRE(list_hints(saved.data, saved.size, &again) == ok);
        REQUIRE(strcmp(eep_buffer_text(&list), eep_buffer_text(&again)) == 0);
    }
    eep_buffer_free(&list);
    eep_buffer_free(&saved);
    eep_buffer_free(&again);
    return 0;
}
