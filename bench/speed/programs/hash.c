/* xxHash's 32-bit hash, of pieces of every length. */
#include "program.h"

#define XXH_NO_LONG_LONG
#define XXH_STATIC_LINKING_ONLY
#define XXH_IMPLEMENTATION
#define XXH_FORCE_MEMORY_ACCESS 1
#include <xxhash.h>

uint32_t run(uint32_t rounds)
{
    static char text[2048];
    uint32_t sum = 0;
    make_text(text, sizeof text, 1);
    for (uint32_t i = 0; i < rounds * 1000; i++) {
        sum = XXH32(text + i % 64, i % 1024, sum);
    }
    return sum;
}
