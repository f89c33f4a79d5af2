/* A symbol file of any form. A refused one adds nothing, and line endings change nothing. */
#include "tests/fuzz/support.h"

/* Appends the symbols that the text gives a stripped executable. */
static bool list_symbols(const char *text, size_t size, eep_buffer *list)
{
    eep_program *program = fuzz_executable(true);
    eep_error err = {0};
    bool ok = fuzz_accepted(eep_program_add_symbols(program, "input", text, size, &err), &err);
    fuzz_check_program(program);
    size_t count = 0;
    const eep_symbol *symbols = eep_program_symbols(program, &count);
    REQUIRE(ok || count == 0);
    for (const eep_symbol *s = symbols; s < symbols + count; s++) {
        eep_buffer_printf(list, "%x %u %d %s\n", s->address, s->size, s->type, s->name);
    }
    eep_program_destroy(program);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    eep_buffer list = {0};
    eep_buffer saved = {0};
    eep_buffer again = {0};
    bool ok = list_symbols((const char *)data, size, &list);
    if (fuzz_as_windows_saves(data, size, &saved)) {
        REQUIRE(list_symbols(saved.data, saved.size, &again) == ok);
        REQUIRE(strcmp(eep_buffer_text(&list), eep_buffer_text(&again)) == 0);
    }
    eep_buffer_free(&list);
    eep_buffer_free(&saved);
    eep_buffer_free(&again);
    return 0;
}
