/* Hills: a surface of Hermite curves through 5 x 5 random values, and the search for a place to put it. */
#include "world.h"

enum {
    KNOTS = 5,
    PLACING_TRIES = 100,
};

/* The slope at the knot between two gaps: each rise is weighted by the span of the other gap. */
INLINE float slope(const float *values, const float *spans, int knot)
{
    float before = values[knot] - values[knot - 1], after = values[knot + 1] - values[knot];
    return quotient(mul(spans[knot], before) + mul(spans[knot - 1], after), spans[knot - 1] + spans[knot]);
}

/* Samples the curve through five values at positions 1 to size. */
static void sample_curve(float *samples, const float knots[KNOTS], int size)
{
    const float v[] = {knots[0], knots[1], knots[2], knots[3], knots[4], knots[4], knots[4]};
    int gap = size / 4;
    const int positions[] = {0, gap, 2 * gap, 3 * gap, size, size + 1};
    const float spans[KNOTS] = {gap, gap, gap, size - 3 * gap, 10};

    for (int k = 0, at = 1; k < KNOTS; k++) {
        float in = k == 0 ? v[1] - v[0] : slope(v, spans, k);
        float out = k == KNOTS - 1 ? v[6] - v[5] : slope(v, spans, k + 1);
        float cubic = out + (in + (mul(2, v[k]) - mul(2, v[k + 1])));
        float square = ((mul(-3, v[k]) + mul(3, v[k + 1])) - mul(2, in)) - out;
        for (; at < positions[k + 1]; at++) {
            float t = quotient(at - positions[k], spans[k]), t2 = mul(t, t);
            samples[at - 1] = v[k] + ((mul(mul(t2, t), cubic) + mul(t2, square)) + mul(t, in));
        }
    }
}

void Fractal_Generate(Fractal *fractal, int size)
{
    float ridges[KNOTS][LARGEST_HILL] = {{0}}, knots[KNOTS];
    for (int row = 0; row < KNOTS; row++) {
        for (int column = 0; column < KNOTS; column++) {
            bool rim = row == 0 || row == KNOTS - 1 || column == 0 || column == KNOTS - 1;
            knots[column] = fieldrand(rim ? 128 : 768);
        }
        sample_curve(ridges[row], knots, size);
    }
    for (int column = 0; column < size; column++) {
        for (int row = 0; row < KNOTS; row++) {
            knots[row] = ridges[row][column];
        }
        float *samples = fractal->heights[column];
        sample_curve(samples, knots, size);
        for (int i = 0; i < size; i++) {
            if (samples[i] < 0) {
                samples[i] = 0;
            }
        }
    }
}

static void raise_hill(Field *field, const Fractal *shape, int size, int chip_x, int chip_y)
{
    for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++) {
            field->heights[2 * chip_x + i][2 * chip_y + j] = shape->heights[j][i];
        }
    }
    SetChips(field->hilly, &(Site){chip_x, chip_y, (size + 1) / 2, (size + 1) / 2});
}

bool World_MakeHill(World *world, int size)
{
    /* Static so that the overlay has a bss in use. */
    static Fractal shape;
    Fractal_Generate(&shape, size);
    for (int tries = 0; tries < PLACING_TRIES; tries++) {
        Site site = {.width = size / 2, .height = size / 2};
        site.x = fieldrand(CELLS - size) / 2;
        site.y = fieldrand(CELLS - size) / 2;
        if (!AnyChipSet(world->field->hilly, &site)) {
            raise_hill(world->field, &shape, size, site.x, site.y);
            return true;
        }
    }
    return false;
}
