/* The one function that differs between the second volume and the last two. */
#include "libc.h"
#include "maths.h"

static float root(float value)
{
#ifdef HARDWARE_ROOT
    return hardware_root(value);
#else
    /* A double has over twice the bits of a float, so rounding twice does no harm to a root. */
    return dptofp(double_root(fptodp(value)));
#endif
}

float GetDistance(const Vector *a, const Vector *b)
{
    Vector gap;
    sceVu0SubVector(&gap, a, b);
    return root(sceVu0InnerProduct(&gap, &gap));
}
