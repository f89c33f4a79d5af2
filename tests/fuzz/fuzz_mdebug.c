/* A .mdebug section, as that of the stand-in's stripped executable. */
#include "emu/loader/program_private.h"
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    eep_error err = {0};
    eep_program *program = fuzz_executable(true);
    fuzz_accepted(eep_program_read_mdebug(program, data, size, &err), &err);
    eep_program_index(program);
    fuzz_check_program(program);
    eep_program_destroy(program);
    return 0;
}
