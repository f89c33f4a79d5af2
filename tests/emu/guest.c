#include "tests/emu/guest.h"

static void trace_nothing(eep_machine *m, uint32_t pc, uint32_t word, void *data)
{
    (void)m;
    (void)pc;
    (void)word;
    (void)data;
}

eep_machine *guest_machine(bool stepped)
{
    eep_error err;
    eep_machine *m = eep_machine_create(NULL, &err);
    assert_non_null(m);
    eep_machine_trace(m, stepped ? trace_nothing : NULL, NULL);
    return m;
}

const char *guest_failure(const eep_machine *m)
{
    return eep_machine_failure(m) ? eep_machine_failure(m)->cause : "";
}

uint64_t guest_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state ^ *state >> 32) * 0x9E3779B97F4A7C15U >> 32 ^ (*state & 0xFFFFFFFF00000000U);
}

uint32_t guest_random_float(uint64_t *state)
{
    static const uint8_t exponents[] = {0,   0,   1,   2,   24,  63,  64,  103, 127,
                                        127, 128, 157, 158, 191, 230, 253, 254, 255};
    uint32_t bits = (uint32_t)guest_random(state);
    uint32_t low_bits = (1U << guest_random(state) % 24) - 1;
    const uint32_t fractions[] = {
        0, 1, 0x7FFFFF, bits, bits, bits, bits & ~low_bits, bits | low_bits, bits & low_bits};
    uint32_t exponent = guest_random(state) % 2 ? exponents[guest_random(state) % EEP_COUNT(exponents)]
                                                : 113 + guest_random(state) % 28;
    return (bits & 0x80000000) | exponent << 23 |
           (fractions[guest_random(state) % EEP_COUNT(fractions)] & 0x7FFFFF);
}

uint64_t guest_random_integer(uint64_t *state)
{
    uint64_t bits = guest_random(state);
    uint64_t nudge = guest_random(state) % 3 - 1;
    const uint64_t values[] = {nudge,
                               bits % 70,
                               bits,
                               (uint64_t)(int32_t)bits,
                               (uint64_t)INT32_MIN + nudge,
                               INT32_MAX + nudge,
                               INT64_MAX + nudge};
    return values[guest_random(state) % EEP_COUNT(values)];
}

int guest_translating(void **state)
{
    *state = guest_machine(false);
    return 0;
}

int guest_stepping(void **state)
{
    *state = guest_machine(true);
    return 0;
}

int guest_destroy(void **state)
{
    eep_machine_destroy(*state);
    return 0;
}
