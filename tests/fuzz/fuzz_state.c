/* A savestate. A whole one takes 32 MB to unpack, so the input also becomes the registers of one that has no
 * RAM. Each memory of one that is accepted has a console's size. */
#include "tests/fuzz/support.h"

#include <zip.h>

#include "emu/loader/saved_state.h"

static void read_state(const void *bytes, size_t size)
{
    eep_error err = {0};
    eep_saved_state *state = eep_saved_state_read(bytes, size, &err);
    if (fuzz_accepted(state != NULL, &err) && state) {
        REQUIRE(state->memories[0].size == EEP_RAM_SIZE && state->memories[1].size % 0x4000 == 0);
    }
    eep_saved_state_destroy(state);
}

static void read_as_registers(const uint8_t *data, size_t size)
{
    zip_source_t *file = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *zip = zip_open_from_source(file, ZIP_TRUNCATE, NULL);
    zip_source_keep(file);
    zip_file_add(zip, "PCSX2 Internal Structures.dat", zip_source_buffer(zip, data, size, 0), 0);
    zip_set_file_compression(zip, 0, ZIP_CM_STORE, 0);
    REQUIRE(zip_close(zip) == 0 && zip_source_open(file) == 0);
    size_t room = size + 1024;
    char *bytes = eep_alloc(room, 1);
    read_state(bytes, (size_t)zip_source_read(file, bytes, room));
    zip_source_close(file);
    zip_source_free(file);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_state(data, size);
    read_as_registers(data, size);
    return 0;
}
