/* The one function that differs between the second volume and the last two. */
#include "libc.h"
#include "maths.h"

#ifdef HARDWARE_ROOT

static float root(float value)
{
    /* sqrt.s $f0, $f12 with the operand in ft, where the EE reads it; binutils 2.40 would put it in fs. */
    register float operand __asm__("$f12") = value;
    register float result __asm__("$f0");
    __asm__(".word 0x460c0004" : "=f"(result) : "f"(operand));
    return result;
}

#else

/* A double has over twice the bits of a float, so rounding twice does no harm to a root. */
static float root(float value)
{
    return dptofp(double_root(fptodp(value)));
}

#endif

float GetDistance(const Vector *a, const Vector *b)
{
    Vector gap;
    sceVu0SubVector(&gap, a, b);
    return root(sceVu0InnerProduct(&gap, &gap));
}
