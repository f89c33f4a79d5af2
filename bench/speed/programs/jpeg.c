/* stb's JPEG encoder: a float transform, and integer coding. */
#include "program.h"

#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

static void add_bytes(void *sum, void *bytes, int size)
{
    for (int i = 0; i < size; i++) {
        *(uint32_t *)sum = *(uint32_t *)sum * 31 + ((const uint8_t *)bytes)[i];
    }
}

uint32_t run(uint32_t rounds)
{
    static uint8_t picture[96 * 96 * 3];
    uint32_t seed = 1;
    uint32_t sum = 0;
    for (uint32_t i = 0; rounds && i < sizeof picture; i++) {
        picture[i] = (uint8_t)(i / 3 % 96 + i / 288 + next_random(&seed) % 16);
    }
    for (uint32_t round = 0; round < rounds; round++) {
        stbi_write_jpg_to_func(add_bytes, &sum, 96, 96, 3, picture, (int)(50 + round % 45));
    }
    return sum;
}
