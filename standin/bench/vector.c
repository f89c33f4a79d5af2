/* The vector library of main/vu0.S in C, operation for operation. */
#include "maths.h"

void sceVu0AddVector(Vector *sum, const Vector *a, const Vector *b)
{
    *sum = (Vector){a->x + b->x, a->y + b->y, a->z + b->z, a->w + b->w};
}

void sceVu0SubVector(Vector *difference, const Vector *a, const Vector *b)
{
    *difference = (Vector){a->x - b->x, a->y - b->y, a->z - b->z, a->w - b->w};
}

void sceVu0OuterProduct(Vector *cross, const Vector *a, const Vector *b)
{
    *cross = (Vector){mul(a->y, b->z) - mul(b->y, a->z), mul(a->z, b->x) - mul(b->z, a->x),
                      mul(a->x, b->y) - mul(b->x, a->y), 1};
}

float sceVu0InnerProduct(const Vector *a, const Vector *b)
{
    return (mul(a->x, b->x) + mul(a->y, b->y)) + mul(a->z, b->z);
}

void sceVu0Normalize(Vector *unit, const Vector *a)
{
    float scale = quotient(1, 0 + hardware_root(sceVu0InnerProduct(a, a)));
    *unit = (Vector){mul(a->x, scale), mul(a->y, scale), mul(a->z, scale), a->w};
}
