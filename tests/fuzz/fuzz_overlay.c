/* An overlay, added to the stand-in's executable with and without its sections. */
#include "tests/fuzz/support.h"

static void add_to(eep_program *program, const uint8_t *data, size_t size)
{
    size_t before = 0;
    size_t after = 0;
    eep_error err = {0};
    eep_program_segments(program, &before);
    bool ok = fuzz_accepted(eep_program_add_overlay(program, "GCMN.PRG", data, size, &err), &err);
    const eep_segment *segments = eep_program_segments(program, &after);
    REQUIRE(after == before + ok && ok == (eep_program_overlay(program) != NULL));
    if (ok) {
        const eep_segment *added = &segments[before];
        REQUIRE(added->size <= size && memcmp(added->bytes, data, added->size) == 0);
        fuzz_check_program(program);
    }
    eep_program_destroy(program);
}

/* The first four bytes are the address. */
static void add_raw(const uint8_t *data, size_t size)
{
    uint32_t address = 0;
    if (size < sizeof address) {
        return;
    }
    memcpy(&address, data, sizeof address);
    eep_error err = {0};
    eep_program *program = fuzz_executable(true);
    bool ok = eep_program_add_raw_overlay(program, "A.BIN", address, data + sizeof address,
                                          size - sizeof address, &err);
    REQUIRE(fuzz_accepted(ok, &err) == (eep_program_overlay(program) != NULL));
    fuzz_check_program(program);
    eep_program_destroy(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    add_to(fuzz_executable(false), data, size);
    add_to(fuzz_executable(true), data, size);
    add_raw(data, size);
    return 0;
}
