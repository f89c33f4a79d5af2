/* stb_perlin's ridges, over a landscape. */
#include "program.h"

#include <math.h>

#define fabs __builtin_fabsf
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

uint32_t run(uint32_t rounds)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < rounds * 200; i++) {
        sum = mix_float(sum, stb_perlin_ridge_noise3((float)(int)(i % 256) * 0.037F,
                                                     (float)(int)(i / 256) * 0.041F, 0.3F, 2, 0.5F, 1, 4));
    }
    return sum;
}
