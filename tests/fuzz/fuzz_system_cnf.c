/* The SYSTEM.CNF of a disc's folder. The executable that it names is looked for, and need not be there. */
#include <eeparity/disc.h>

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/fuzz/support.h"

#define FOLDER EEP_BUILD_DIR "/tests/fuzz-disc"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    eep_error err = {0};
    mkdir(FOLDER, 0777);
    unlink(FOLDER "/SYSTEM.CNF"); /* writing over a file makes some file systems wait for the disk */
    REQUIRE(eep_file_write(FOLDER "/SYSTEM.CNF", data, size, &err));
    eep_disc *disc = eep_disc_open(FOLDER, &err);
    if (fuzz_accepted(disc, &err)) {
        const char *name = eep_disc_executable(disc);
        REQUIRE(!strpbrk(name, "\\\r\nabcdefghijklmnopqrstuvwxyz"));
        uint64_t length = 0;
        fuzz_accepted(eep_disc_size(disc, name, &length, &err), &err);
    }
    eep_disc_close(disc);
    return 0;
}
