/* An executable, with its segments and symbols. */
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    eep_error err = {0};
    eep_program *program = eep_program_load("input", data, size, &err);
    if (fuzz_accepted(program, &err)) {
        fuzz_check_program(program);
    }
    eep_program_destroy(program);
    return 0;
}
