/* Hills. Each is a 5 x 5 grid of random heights, low at the rim, smoothed by cubic curves: first along the
 * grid's rows, then across the results. */
#include "port/hack/field.h"

enum {
    KNOTS = 5,
    MAX_HILL_CELLS = 29,
    PLACING_TRIES = 100,
};

/* What all the curves of one hill have in common: where the knots and the samples lie. */
typedef struct {
    int length;
    eep_f32 spans[KNOTS]; /* from each knot to the next */
    struct {
        int knot;          /* the last one at or before the sample */
        eep_f32 t, t2, t3; /* how far the sample is through that knot's span, and the powers of that */
    } samples[MAX_HILL_CELLS];
} curve_layout;

/* value + (a t^3 + b t^2 + slope t), from one knot to the next. */
typedef struct {
    eep_f32 a, b, slope, value;
} cubic;

static void lay_out_curves(eep_fpu_model m, int length, curve_layout *layout)
{
    int gap = length / 4;
    const int positions[KNOTS + 1] = {0, gap, 2 * gap, 3 * gap, length, length + 10};
    layout->length = length;
    for (int k = 0; k < KNOTS; k++) {
        layout->spans[k] = whole(positions[k + 1] - positions[k]);
        /* Sampling starts at position 1, so the first knot itself is never sampled. */
        for (int p = k ? positions[k] : 1; p < positions[k + 1] && p <= length; p++) {
            eep_f32 t = over(m, whole(p - positions[k]), layout->spans[k]), t2 = mul(m, t, t);
            layout->samples[p - 1].knot = k;
            layout->samples[p - 1].t = t;
            layout->samples[p - 1].t2 = t2;
            layout->samples[p - 1].t3 = mul(m, t2, t);
        }
    }
}

/* (w0 x0 + w1 x1) / (w0 + w1). Sums are the same in either order. */
static eep_f32 weighted_mean(eep_fpu_model m, eep_f32 w0, eep_f32 x0, eep_f32 w1, eep_f32 x1)
{
    return over(m, add(m, mul(m, w0, x0), mul(m, w1, x1)), add(m, w0, w1));
}

static void fit_cubics(eep_fpu_model m, const eep_f32 span[KNOTS], const eep_f32 values[KNOTS],
                       cubic cubics[KNOTS])
{
    /* Past the last knot the curve is taken to stay flat. */
    eep_f32 v[KNOTS + 2], rise[KNOTS + 1];
    for (int k = 0; k < KNOTS + 2; k++) {
        v[k] = values[k < KNOTS ? k : KNOTS - 1];
    }
    for (int k = 0; k < KNOTS + 1; k++) {
        rise[k] = sub(m, v[k + 1], v[k]);
    }
    for (int k = 0; k < KNOTS; k++) {
        /* The slopes at both ends. A textbook spline would make `out` the next knot's `in`; the game weighs
         * the two rises the other way round. */
        eep_f32 in = k == 0 ? rise[0] : weighted_mean(m, span[k], rise[k - 1], span[k - 1], rise[k]);
        eep_f32 out =
            k == KNOTS - 1 ? rise[KNOTS] : weighted_mean(m, span[k], rise[k + 1], span[k + 1], rise[k]);
        eep_f32 fall_twice = sub(m, mul(m, f32(2), v[k]), mul(m, f32(2), v[k + 1]));
        eep_f32 rise_thrice = add(m, mul(m, f32(-3), v[k]), mul(m, f32(3), v[k + 1]));
        cubics[k] = (cubic){.a = add(m, out, add(m, in, fall_twice)),
                            .b = sub(m, sub(m, rise_thrice, mul(m, f32(2), in)), out),
                            .slope = in,
                            .value = v[k]};
    }
}

static void sample_curve(eep_fpu_model m, const curve_layout *layout, const eep_f32 values[KNOTS],
                         eep_f32 samples[MAX_HILL_CELLS])
{
    cubic cubics[KNOTS];
    fit_cubics(m, layout->spans, values, cubics);
    for (int i = 0; i < layout->length; i++) {
        const cubic *c = &cubics[layout->samples[i].knot];
        eep_f32 bend = add(m, mul(m, layout->samples[i].t3, c->a), mul(m, layout->samples[i].t2, c->b));
        samples[i] = add(m, c->value, add(m, bend, mul(m, layout->samples[i].t, c->slope)));
    }
}

typedef struct {
    int size; /* in cells */
    eep_f32 knots[KNOTS][KNOTS];
} hill_shape;

static void draw_shape(hack_rng *rng, hill_shape *hill)
{
    for (int row = 0; row < KNOTS; row++) {
        for (int column = 0; column < KNOTS; column++) {
            bool on_rim = row == 0 || row == KNOTS - 1 || column == 0 || column == KNOTS - 1;
            hill->knots[row][column] = whole(draw(rng, on_rim ? 128 : 768, "FRACTAL2::Generate"));
        }
    }
}

/* The shape's rows run along the field's y axis. */
static void build_hill(eep_hack_field *field, eep_fpu_model m, const hill_shape *hill, int chip_x, int chip_y)
{
    curve_layout layout;
    lay_out_curves(m, hill->size, &layout);
    eep_f32 rows[KNOTS][MAX_HILL_CELLS];
    for (int row = 0; row < KNOTS; row++) {
        sample_curve(m, &layout, hill->knots[row], rows[row]);
    }
    for (int j = 0; j < layout.length; j++) {
        const eep_f32 across[KNOTS] = {rows[0][j], rows[1][j], rows[2][j], rows[3][j], rows[4][j]};
        eep_f32 heights[MAX_HILL_CELLS];
        sample_curve(m, &layout, across, heights);
        for (int i = 0; i < layout.length; i++) {
            field->heights[2 * chip_x + i][2 * chip_y + j] =
                below(m, heights[i], f32(0)) ? f32(0) : heights[i];
            field->mnt[chip_x + i / 2][chip_y + j / 2] = 1;
        }
    }
}

/* The game smooths a hill before it looks for a place. Smoothing draws nothing, so here it waits until the
 * hill has one. The test rounds an odd size down, which lets such a hill overlap another by a chip. */
static bool try_hill(field_builder *b, int smallest_size)
{
    hill_shape hill = {.size = draw(&b->rng, 10, "WORLD::Generate") + smallest_size};
    draw_shape(&b->rng, &hill);
    for (int tries = 0; tries < PLACING_TRIES; tries++) {
        int chip_x = draw(&b->rng, CELLS - hill.size, "WORLD::MakeHill") / 2;
        int chip_y = draw(&b->rng, CELLS - hill.size, "WORLD::MakeHill") / 2;
        if (!is_hilly(b->field, (site){chip_x, chip_y, hill.size / 2, hill.size / 2})) {
            build_hill(b->field, b->model, &hill, chip_x, chip_y);
            return true;
        }
    }
    return false;
}

bool eep_hack_raise_hills(field_builder *b)
{
    static const int small_hills_by_ground[] = {3, 5, 8};
    int hills = 1 + small_hills_by_ground[b->input->ground];
    for (int placed = 0; placed < hills;) {
        if (rng_is_spent(&b->rng)) {
            return hangs(&b->status, "no place is found for a hill");
        }
        placed += try_hill(b, placed == 0 ? 20 : 10);
    }
    return true;
}
