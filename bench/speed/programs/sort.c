/* newlib's qsort and bsearch, through a comparing function. */
#include "program.h"

#include <stdlib.h>

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

uint32_t run(uint32_t rounds)
{
    static int numbers[5000];
    const size_t count = sizeof numbers / sizeof *numbers;
    uint32_t seed = 1;
    uint32_t sum = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            numbers[i] = (int)(next_random(&seed) % 10000);
        }
        qsort(numbers, count, sizeof *numbers, compare);
        for (int wanted = 0; wanted < 2000; wanted++) {
            sum = sum * 3 + !bsearch(&wanted, numbers, count, sizeof *numbers, compare);
        }
    }
    return sum;
}
