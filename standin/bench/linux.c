/* The benchmark as a Linux program for MIPS32, with no C library: PROGRAM fields|dungeons COUNT SEED. */
#include "bench.h"
#include "libc.h"

enum {
    SYSTEM_EXIT = 4001,
    SYSTEM_WRITE = 4004,
    /* With these the results equal those of the manual float model, and so does the checksum. */
    ROUND_TOWARD_ZERO = 1,
    FLUSH_DENORMALS = 1 << 24,
};

/* Linux leaves the argument count and then the arguments on the stack. */
__asm__(".globl _start; _start: lw $4, 0($29); addiu $5, $29, 4; li $8, -16; and $29, $8\n"
        "addiu $29, -16; jal bench_main");

void bench_main(int count, char **arguments);

static void system_call(int number, uintptr_t a, uintptr_t b, uintptr_t c)
{
    register uintptr_t v0 __asm__("$2") = number;
    register uintptr_t a0 __asm__("$4") = a;
    register uintptr_t a1 __asm__("$5") = b;
    register uintptr_t a2 __asm__("$6") = c;
    __asm__ volatile("syscall"
                     : "+r"(v0)
                     : "r"(a0), "r"(a1), "r"(a2)
                     : "$1", "$3", "$7", "$8", "$9", "$10", "$11", "$12", "$13", "$14", "$15", "$24", "$25",
                       "hi", "lo", "memory");
}

static void finish(int status, const char *text)
{
    system_call(SYSTEM_WRITE, status == 0 ? 1 : 2, (uintptr_t)text, strlen(text));
    system_call(SYSTEM_EXIT, status, 0, 0);
}

static bool parse_decimal(const char *text, uint32_t *value)
{
    *value = 0;
    for (const char *at = text; *at; at++) {
        if (*at < '0' || *at > '9') {
            return false;
        }
        *value = 10 * *value + (*at - '0');
    }
    return *text != '\0';
}

void bench_main(int count, char **arguments)
{
    uint32_t cases = 0, first_seed = 0;
    bool fields = count == 4 && strcmp(arguments[1], "fields") == 0;
    bool dungeons = count == 4 && strcmp(arguments[1], "dungeons") == 0;
    if (!(fields || dungeons) || !parse_decimal(arguments[2], &cases) ||
        !parse_decimal(arguments[3], &first_seed)) {
        finish(2, "expected: fields|dungeons COUNT SEED\n");
    }
    __asm__ volatile("ctc1 %0, $31" : : "r"(ROUND_TOWARD_ZERO | FLUSH_DENORMALS) : "memory");
    uint32_t sum = fields ? bench_fields(cases, first_seed) : bench_dungeons(cases, first_seed);

    char line[] = "0x00000000\n";
    for (char *digit = line + 9; sum != 0; digit--, sum >>= 4) {
        *digit = "0123456789abcdef"[sum % 16];
    }
    finish(0, line);
}
