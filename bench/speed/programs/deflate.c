/* stb's zlib compressor and decompressor, on text. */
#include "program.h"

static _Alignas(16) char heap[8 << 20];
static size_t used;

static void *grow(const void *old, size_t old_size, size_t size)
{
    void *block = heap + used;
    used += (size + 15) & ~15U;
    return memcpy(block, old, old_size);
}

#define STBIW_MALLOC(size) grow(heap, 0, size)
#define STBIW_REALLOC_SIZED grow
#define STBIW_FREE(block) (void)(block)
#define STBI_MALLOC STBIW_MALLOC
#define STBI_REALLOC_SIZED grow
#define STBI_FREE STBIW_FREE
#define STBI_WRITE_NO_STDIO
#define STBI_NO_STDIO
#define STBI_NO_HDR
#define STBI_NO_LINEAR
#define STBI_NO_THREAD_LOCALS
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

uint32_t run(uint32_t rounds)
{
    static char text[20000];
    static char back[sizeof text];
    uint32_t sum = 0;
    for (uint32_t i = 0; i < rounds; i++) {
        int size = 0;
        used = 0;
        make_text(text, sizeof text, i);
        const char *packed = (const char *)stbi_zlib_compress((unsigned char *)text, sizeof text, &size, 8);
        sum = sum * 31 + (uint32_t)(size + stbi_zlib_decode_buffer(back, sizeof back, packed, size) +
                                    back[i % sizeof back]);
    }
    return sum;
}
