/* The height of the ground at a point, found by dropping a ray through the two triangles of its cell. */
#include "world.h"

#define RAY_TOP 2500.0f
#define RAY_BOTTOM (-1200.0f)
/* -0.001, in hexadecimal because the compiler truncates decimal constants for this processor. */
#define EDGE_TOLERANCE (-0x1.0624dep-10f)

typedef struct {
    Vector top, bottom, direction;
} Ray;

static bool passes_outside(const Ray *ray, const Vector *from, const Vector *to)
{
    Vector edge, across, to_top;
    sceVu0SubVector(&edge, to, from);
    sceVu0OuterProduct(&across, &edge, &ray->direction);
    sceVu0SubVector(&to_top, &ray->top, from);
    sceVu0Normalize(&to_top, &to_top);
    return sceVu0InnerProduct(&across, &to_top) < EDGE_TOLERANCE;
}

static bool hit_triangle(const Ray *ray, const Vector *a, const Vector *b, const Vector *c, float *height)
{
    Vector e, f;
    sceVu0SubVector(&e, b, a);
    sceVu0SubVector(&f, c, b);
    /* Not the vector unit's cross product, which takes the factors of each second term the other way. */
    Vector normal = {mul(e.y, f.z) - mul(e.z, f.y), mul(e.z, f.x) - mul(e.x, f.z),
                     mul(e.x, f.y) - mul(e.y, f.x), 0};
    sceVu0Normalize(&normal, &normal);

    float offset = mul(-1, sceVu0InnerProduct(&normal, a));
    float top_side = offset + sceVu0InnerProduct(&normal, &ray->top);
    float bottom_side = offset + sceVu0InnerProduct(&normal, &ray->bottom);
    float approach = sceVu0InnerProduct(&normal, &ray->direction);
    if (top_side < 0 || bottom_side > 0 || approach == 0 || passes_outside(ray, a, b) ||
        passes_outside(ray, b, c) || passes_outside(ray, c, a)) {
        return false;
    }
    *height = RAY_TOP + mul(mul(ray->direction.z, mul(-1, top_side)), quotient(1, approach));
    return true;
}

float World_GetHeight(const World *world, float x, float y)
{
    const Field *field = world->field;
    int cell_x = (int)quotient(x, CELL_SIZE), cell_y = (int)quotient(y, CELL_SIZE);
    if (field->hidden[CHIPS * (cell_x / 2) + cell_y / 2]) {
        return -500;
    }
    float u = float_remainder(x, CELL_SIZE), v = float_remainder(y, CELL_SIZE);
    Ray ray = {.top = {u, v, RAY_TOP, 1}, .bottom = {u, v, RAY_BOTTOM, 1}};
    sceVu0SubVector(&ray.direction, &ray.bottom, &ray.top);
    sceVu0Normalize(&ray.direction, &ray.direction);

    const float *west = field->heights[cell_x], *east = field->heights[next_cell(cell_x)];
    const Vector north_west = {0, 0, west[cell_y], 1};
    const Vector north_east = {CELL_SIZE, 0, east[cell_y], 1};
    const Vector south_west = {0, CELL_SIZE, west[next_cell(cell_y)], 1};
    const Vector south_east = {CELL_SIZE, CELL_SIZE, east[next_cell(cell_y)], 1};
    float height = -1;
    if (!hit_triangle(&ray, &south_west, &north_west, &south_east, &height)) {
        hit_triangle(&ray, &north_east, &south_east, &north_west, &height);
    }
    return height;
}
