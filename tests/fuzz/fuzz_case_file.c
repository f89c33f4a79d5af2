/* A file of cases and addresses. Line endings change nothing, and the cases that it gives are such a file. */
#include "corpus/list.h"
#include "run/cases.h"
#include "targets/hack/target.h"
#include "tests/fuzz/support.h"

static bool add_line(const char *line, bool *header, void *list, eep_error *err)
{
    eep_cases cases = {.sides = fuzz_sides(FUZZ_HACK)};
    bool ok = eep_cases_add_line(&cases, fuzz_worker(FUZZ_HACK), line, err);
    *header = ok && !cases.offered;
    for (const char *text = NULL; ok && (text = eep_cases_next(&cases, text));) {
        eep_buffer_printf(list, "%s\n", text);
    }
    eep_cases_free(&cases);
    return ok;
}

static void require_list(const eep_buffer *file, bool accepted, const eep_buffer *expected)
{
    eep_buffer list = {0};
    eep_error err;
    REQUIRE(eep_list_read("input", eep_buffer_text(file), file->size, eep_hack_target.headings, add_line,
                          &list, &err) == accepted);
    REQUIRE(strcmp(eep_buffer_text(&list), eep_buffer_text(expected)) == 0);
    eep_buffer_free(&list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    eep_buffer list = {0};
    eep_buffer saved = {0};
    eep_error err = {0};
    bool ok = fuzz_accepted(
        eep_list_read("input", (const char *)data, size, eep_hack_target.headings, add_line, &list, &err),
        &err);
    if (fuzz_as_windows_saves(data, size, &saved)) {
        require_list(&saved, ok, &list);
    }
    require_list(&list, true, &list);
    eep_buffer_free(&list);
    eep_buffer_free(&saved);
    return 0;
}
