/* An ISO image from its first volume descriptor on. A file that is found can be read to its last byte. */
#include <sys/mman.h>
#include <unistd.h>

#include "ref/disc_state.h"
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"SYSTEM.CNF", "DATA/GCMN.PRG", "STANDIN.ELF.SYMS"};
    const size_t start = (size_t)16 * EEP_SECTOR;
    eep_image image = {.fd = memfd_create("image", MFD_CLOEXEC), .size = start + size};
    REQUIRE(pwrite(image.fd, data, size, (off_t)start) == (ssize_t)size);
    bool is_image = eep_image_detect(&image);
    for (size_t i = 0; is_image && i < EEP_COUNT(names); i++) {
        eep_error err = {0};
        eep_extent file;
        char last = 0;
        if (fuzz_accepted(eep_image_find(&image, names[i], &file, &err), &err) && file.size) {
            REQUIRE(eep_image_read(&image, file.offset + file.size - 1, &last, 1, &err));
        }
    }
    close(image.fd);
    return 0;
}
