/* A candidate for equiv, as an object file or an executable, against the stand-in. */
#include "tests/fuzz/support.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "equiv/candidate.h"

static void check(const eep_candidate *candidate)
{
    uint32_t free_address = 0;
    uint32_t free_size = 0;
    eep_candidate_free_memory(candidate, &free_address, &free_size);
    REQUIRE(free_size >= 512 << 10 && free_address + free_size <= EEP_RAM_SIZE);
    size_t count = 0;
    const eep_pair *pairs = eep_candidate_pairs(candidate, &count);
    for (size_t i = 0; i < count; i++) {
        const eep_pair *pair = &pairs[i];
        REQUIRE(strlen(pair->hash) == 64 && pair->name && !(pair->identical && pair->problem));
        REQUIRE(i == 0 || pairs[i - 1].address <= pair->address);
        if (!pair->problem && !eep_candidate_is_linked(candidate)) {
            const eep_part *part = eep_candidate_part_at(candidate, pair->address);
            REQUIRE(part && part->original == pair->original &&
                    eep_candidate_part_for(candidate, pair->original));
            REQUIRE(pair->address - free_address >= free_size);
        }
    }
    const eep_data_difference *differences = eep_candidate_data_differences(candidate, &count);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(strstr(differences[i].text, ", candidate "));
    }
    eep_error err = {0};
    eep_machine *m = eep_candidate_machine(candidate, &err);
    fuzz_accepted(m, &err);
    eep_machine_destroy(m);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static eep_program *original;
    original = original ? original : fuzz_executable(false);
    int file = memfd_create("candidate", 0);
    REQUIRE(file >= 0 && write(file, data, size) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", file);
    eep_error err = {0};
    eep_candidate *candidate =
        eep_candidate_open(original, EEP_BUILD_DIR "/share/eeparity/standin/STANDIN.ELF", path, NULL, &err);
    if (fuzz_accepted(candidate, &err)) {
        check(candidate);
    }
    eep_candidate_close(candidate);
    close(file);
    return 0;
}
