#include <eeparity/fpu.h>

#include <stdio.h>

int main(void)
{
    eep_f32 one = {0x3F800000};
    eep_f32 five = {0x40A00000};
    printf("%08x %08x\n", (unsigned)eep_f32_div(EEP_FPU_MANUAL, one, five).bits,
           (unsigned)eep_f32_div(EEP_FPU_CONSOLE, one, five).bits);
    return 0;
}
