/* Makes a program of `run` for MIPS32 Linux: PROGRAM ROUNDS prints the checksum. */
#include <stdint.h>

uint32_t run(uint32_t rounds);

enum {
    SYSTEM_EXIT = 4001,
    SYSTEM_WRITE = 4004,
    LIKE_THE_MANUAL_MODEL = 1 | 1 << 24, /* round toward zero, and flush denormals */
};

__asm__(".globl _start; _start: lw $4, 8($29); li $8, -16; and $29, $8; addiu $29, -16; jal start");

static void system_call(int number, uintptr_t a, uintptr_t b, uintptr_t c)
{
    __asm__ volatile("move $2, %0; move $4, %1; move $5, %2; move $6, %3; syscall"
                     :
                     : "r"(number), "r"(a), "r"(b), "r"(c)
                     : "$1", "$2", "$3", "$4", "$5", "$6", "$7", "$8", "$9", "$10", "$11", "$12", "$13",
                       "$14", "$15", "$24", "$25", "hi", "lo", "memory");
}

void start(const char *digits);
void start(const char *digits)
{
    uint32_t rounds = 0;
    while (*digits) {
        rounds = 10 * rounds + (uint32_t)(*digits++ - '0');
    }
    __asm__ volatile("ctc1 %0, $31" : : "r"(LIKE_THE_MANUAL_MODEL) : "memory");
    uint32_t sum = run(rounds);
    static char line[8];
    for (int i = 8; i-- > 0; sum >>= 4) {
        line[i] = "0123456789abcdef"[sum % 16];
    }
    system_call(SYSTEM_WRITE, 1, (uintptr_t)line, sizeof line);
    system_call(SYSTEM_EXIT, 0, 0, 0);
}
