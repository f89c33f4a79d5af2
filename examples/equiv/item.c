/* A second unit, with one change for each macro. */
#ifndef POTION
#define POTION 50
#endif

int prices[4] = {10, POTION, 200, 999};
int last_sound;

void PlaySound(int sound);
int Discount(unsigned char percent);
int Parity(int n);

__attribute__((noinline)) void PlaySound(int sound)
{
    last_sound = sound;
}

int Discount(unsigned char percent)
{
#ifdef MASKED
    __asm__("andi %0, %0, 255" : "+r"(percent));
#endif
    return 100 - percent;
}

/* No search finds the input for the second branch, because there is none. */
int Parity(int n)
{
    int twice = n + n;
    __asm__("" : "+r"(twice));
    if (twice & 1) {
        PlaySound(1);
    }
    return n & 1;
}

int main(void)
{
    return Discount(1);
}
