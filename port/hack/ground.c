/* WORLD::GetHeight: a vertical ray is cast at the two triangles of a cell. The answer is close to the obvious
 * interpolation but carries the rounding of every step, so all of them are kept. */
#include "port/hack/field.h"

#include <math.h>

#define RAY_TOP 2500.0F
#define RAY_BOTTOM (-1200.0F)
#define OVER_HIDDEN_CHIP (-500.0F)
#define MISSED (-1.0F)

typedef struct {
    vector top, bottom, direction;
} ray;

/* a b - c d */
static eep_f32 determinant(eep_fpu_model m, eep_f32 a, eep_f32 b, eep_f32 c, eep_f32 d)
{
    return sub(m, mul(m, a, b), mul(m, c, d));
}

/* As the vector unit does it. */
static vector cross(eep_fpu_model m, vector p, vector q)
{
    return (vector){determinant(m, p.y, q.z, q.y, p.z), determinant(m, p.z, q.x, q.z, p.x),
                    determinant(m, p.x, q.y, q.x, p.y)};
}

/* The same product as the game writes it out by hand, with the second terms' factors exchanged. */
static vector cross_by_hand(eep_fpu_model m, vector p, vector q)
{
    return (vector){determinant(m, p.y, q.z, p.z, q.y), determinant(m, p.z, q.x, p.x, q.z),
                    determinant(m, p.x, q.y, p.y, q.x)};
}

static vector unit(eep_fpu_model m, vector p)
{
    eep_f32 scale = over(m, f32(1), add(m, f32(0), eep_f32_sqrt(m, dot(m, p, p))));
    return (vector){mul(m, p.x, scale), mul(m, p.y, scale), mul(m, p.z, scale)};
}

static bool passes_outside_edge(eep_fpu_model m, const ray *r, vector from, vector to)
{
    vector inward = cross(m, difference(m, to, from), r->direction);
    return below(m, dot(m, inward, unit(m, difference(m, r->top, from))), f32(-0.001F));
}

static bool hits_triangle(eep_fpu_model m, const ray *r, vector a, vector b, vector c, eep_f32 *height)
{
    vector normal = unit(m, cross_by_hand(m, difference(m, b, a), difference(m, c, b)));
    eep_f32 offset = mul(m, f32(-1), dot(m, normal, a));
    eep_f32 top_above_plane = add(m, offset, dot(m, normal, r->top));
    eep_f32 bottom_above_plane = add(m, offset, dot(m, normal, r->bottom));
    eep_f32 approach = dot(m, normal, r->direction);
    if (below(m, top_above_plane, f32(0)) || below(m, f32(0), bottom_above_plane) ||
        eep_f32_eq(m, approach, f32(0))) {
        return false;
    }
    if (passes_outside_edge(m, r, a, b) || passes_outside_edge(m, r, b, c) ||
        passes_outside_edge(m, r, c, a)) {
        return false;
    }
    eep_f32 drop = mul(m, r->direction.z, mul(m, f32(-1), top_above_plane));
    *height = add(m, f32(RAY_TOP), mul(m, drop, over(m, f32(1), approach)));
    return true;
}

static bool is_on_field(eep_fpu_model m, eep_f32 coordinate)
{
    return eep_f32_le(m, f32(0), coordinate) && below(m, coordinate, whole(CELLS * CELL_UNITS));
}

/* A remainder is exact, so the host's will do. */
static eep_f32 within_cell(eep_f32 coordinate)
{
    return f32(fmodf(eep_f32_to_float(coordinate), CELL_UNITS));
}

static vector cell_corner(const eep_hack_field *field, int cell_x, int cell_y, int i, int j)
{
    return (vector){whole(CELL_UNITS * i), whole(CELL_UNITS * j),
                    field->heights[(cell_x + i) % CELLS][(cell_y + j) % CELLS]};
}

eep_f32 eep_hack_ground_height(const eep_hack_field *field, eep_fpu_model model, eep_f32 x, eep_f32 y)
{
    if (!is_on_field(model, x) || !is_on_field(model, y)) {
        return f32(MISSED);
    }
    /* A quotient that rounds up can reach 80. */
    int cell_x = truncated(over(model, x, whole(CELL_UNITS))) % CELLS;
    int cell_y = truncated(over(model, y, whole(CELL_UNITS))) % CELLS;
    if (field->check3[cell_x / 2][cell_y / 2]) {
        return f32(OVER_HIDDEN_CHIP);
    }

    eep_f32 u = within_cell(x), v = within_cell(y);
    ray r = {.top = {u, v, f32(RAY_TOP)}, .bottom = {u, v, f32(RAY_BOTTOM)}};
    r.direction = unit(model, difference(model, r.bottom, r.top));

    vector near = cell_corner(field, cell_x, cell_y, 0, 0), far = cell_corner(field, cell_x, cell_y, 1, 1);
    eep_f32 height;
    if (hits_triangle(model, &r, cell_corner(field, cell_x, cell_y, 0, 1), near, far, &height) ||
        hits_triangle(model, &r, cell_corner(field, cell_x, cell_y, 1, 0), far, near, &height)) {
        return height;
    }
    return f32(MISSED);
}
