/* Float arithmetic that reaches the processor as it is written, and the vector library. */
#ifndef STANDIN_MATHS_H
#define STANDIN_MATHS_H

#include "game.h"

/* The console's multiplier is not commutative, and the compiler would swap, fold or strength-reduce a
 * plain product or quotient. Sums are safe: it may only commute them, which changes nothing. */
INLINE float mul(float a, float b)
{
    float product;
    __asm__("mul.s %0, %1, %2" : "=f"(product) : "f"(a), "f"(b));
    return product;
}

INLINE float quotient(float a, float b)
{
    float result;
    __asm__("div.s %0, %1, %2" : "=f"(result) : "f"(a), "f"(b));
    return result;
}

INLINE float hardware_root(float value)
{
    register float operand __asm__("$f12") = value;
    register float result __asm__("$f0");
#ifdef _MIPS_ARCH_R5900
    /* sqrt.s $f0, $f12 with the operand in ft, where the EE reads it; binutils 2.40 would put it in fs. */
    __asm__(".word 0x460c0004" : "=f"(result) : "f"(operand));
#else
    __asm__("sqrt.s %0, %1" : "=f"(result) : "f"(operand));
#endif
    return result;
}

typedef union {
    float value;
    uint32_t bits;
} FloatBits;

INLINE uint32_t bits_of(float value)
{
    return (FloatBits){.value = value}.bits;
}

INLINE float float_of(uint32_t bits)
{
    return (FloatBits){.bits = bits}.value;
}

void sceVu0AddVector(Vector *sum, const Vector *a, const Vector *b);
void sceVu0SubVector(Vector *difference, const Vector *a, const Vector *b);
void sceVu0OuterProduct(Vector *cross, const Vector *a, const Vector *b);
float sceVu0InnerProduct(const Vector *a, const Vector *b);
void sceVu0Normalize(Vector *unit, const Vector *a);

float GetDistance(const Vector *a, const Vector *b) NAMED("GetDistance__FPfPf");

#endif
