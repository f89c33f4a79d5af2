/* newlib's single-precision maths functions. */
#include "program.h"

#include <math.h>

uint32_t run(uint32_t rounds)
{
    uint32_t seed = 1;
    uint32_t sum = 0;
    for (uint32_t i = 0; i < rounds * 300; i++) {
        float x = (float)(int)(next_random(&seed) % 10000 + 1) * 0.001F;
        sum = mix_float(sum, sinf(x) + cosf(2 * x) + expf(-x) + logf(x) + atan2f(x, 3) + powf(x, 1.3F));
    }
    return sum;
}
