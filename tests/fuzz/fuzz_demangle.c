/* A symbol's name. One that is not mangled is kept, and one that is made into a method's comes back. */
#include "emu/loader/demangle.h"
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *name = fuzz_text(data, size);
    eep_buffer readable = {0};
    if (eep_demangle(name, &readable) == EEP_NOT_MANGLED) {
        REQUIRE(strcmp(eep_buffer_text(&readable), name) == 0);
    }
    REQUIRE(readable.size == strlen(eep_buffer_text(&readable)));
    if (*name > '9') {
        char *method = eep_format("Run__%zu%sFv", strlen(name), name);
        char *expected = eep_format("%s::Run", name);
        REQUIRE(eep_demangle(method, &readable) == EEP_MANGLED_FUNCTION);
        REQUIRE(strcmp(readable.data, expected) == 0);
        free(method);
        free(expected);
    }
    eep_buffer_free(&readable);
    free(name);
    return 0;
}
