/* The input is taken for an index, for a gzip member and, as few mutations keep a member's CRC, for the
 * content of one. */
#define ZLIB_CONST
#include <zlib.h>

#include "ref/hack/archive.h"
#include "tests/fuzz/support.h"

enum {
    ROOM = 1 << 16
};

static bool inflates(const uint8_t *packed, size_t packed_size, size_t room, eep_buffer *content)
{
    uint8_t *out = eep_alloc(room, 1);
    size_t used = packed_size;
    size_t size = room;
    eep_error err = {0};
    bool ok = fuzz_accepted(eep_hack_archive_inflate("sd1", packed, &used, out, &size, &err), &err);
    REQUIRE(used <= packed_size && size <= room);
    eep_buffer_clear(content);
    eep_buffer_add(content, out, ok ? size : 0);
    free(out);
    return ok;
}

static void pack_and_inflate(const uint8_t *data, size_t size, eep_buffer *content)
{
    z_stream z = {.next_in = data, .avail_in = size};
    REQUIRE(deflateInit2(&z, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS, 1, Z_DEFAULT_STRATEGY) == Z_OK);
    z.avail_out = deflateBound(&z, size);
    uint8_t *packed = z.next_out = eep_alloc(z.avail_out, 1);
    REQUIRE(deflate(&z, Z_FINISH) == Z_STREAM_END);
    REQUIRE(inflates(packed, z.total_out, size, content));
    REQUIRE(content->size == size && memcmp(content->data, data, size) == 0);
    REQUIRE(!inflates(packed, z.total_out - 1, size, content));
    REQUIRE(!size || !inflates(packed, z.total_out, size - 1, content));
    deflateEnd(&z);
    free(packed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    eep_hack_member member;
    eep_error err = {0};
    if (fuzz_accepted(eep_hack_archive_find(data, size, "sd1", &member, &err), &err)) {
        REQUIRE(member.size <= EEP_HACK_SCENE_LIMIT && member.packed_size <= EEP_HACK_SCENE_LIMIT);
        REQUIRE(memmem(data, size, &member, sizeof member));
    }
    eep_buffer content = {0};
    inflates(data, size, ROOM, &content);
    pack_and_inflate(data, size, &content);
    eep_buffer_free(&content);
    return 0;
}
