/* A picture as SVG. Colours are laid down one after another, the commonest first, each as rectangles that may
 * spill over whatever a later colour will cover. */
#include "reports/picture.h"

#include <string.h>

#include "base/memory.h"

typedef struct {
    uint32_t colour;
    size_t first, count; /* its pixels, in the list sorted by colour */
} layer;

typedef struct {
    int x, y, width, height;
} rectangle;

typedef enum {
    BARE,    /* anything may be painted here */
    WANTED,  /* the present colour belongs here */
    PAINTED, /* and has been laid */
    FINAL,   /* an earlier colour must stay */
} pixel_state;

typedef struct {
    const eep_picture *picture;
    uint8_t *states;
    rectangle *rectangles;
    size_t count, capacity;
} painter;

static int by_value(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static int commonest_first(const void *a, const void *b)
{
    const layer *x = a, *y = b;
    return x->count != y->count ? (x->count < y->count) - (x->count > y->count)
                                : (int)x->colour - (int)y->colour;
}

static int by_height_then_place(const void *a, const void *b)
{
    const rectangle *p = a, *q = b;
    return p->height != q->height ? p->height - q->height : p->y != q->y ? p->y - q->y : p->x - q->x;
}

static uint8_t *row_at(const painter *p, int x, int y)
{
    return p->states + (size_t)y * (size_t)p->picture->width + x;
}

/* Grows a rectangle from a wanted pixel to the right and then down, each as far as the last wanted pixel that
 * it can reach. */
static rectangle grow(const painter *p, int x, int y)
{
    rectangle r = {x, y, 1, 1};
    const uint8_t *top = row_at(p, x, y);
    for (int i = 1; x + i < p->picture->width && top[i] != FINAL; i++) {
        r.width = top[i] == WANTED ? i + 1 : r.width;
    }
    for (int i = 1; y + i < p->picture->height && !memchr(row_at(p, x, y + i), FINAL, (size_t)r.width); i++) {
        r.height = memchr(row_at(p, x, y + i), WANTED, (size_t)r.width) ? i + 1 : r.height;
    }
    return r;
}

static void lay(painter *p, rectangle r)
{
    for (int y = r.y; y < r.y + r.height; y++) {
        uint8_t *row = row_at(p, r.x, y);
        for (int x = 0; x < r.width; x++) {
            row[x] = row[x] == WANTED ? PAINTED : row[x];
        }
    }
    p->rectangles = eep_grow(p->rectangles, &p->capacity, p->count + 1, sizeof r);
    p->rectangles[p->count++] = r;
}

/* The shortest way to write a rectangle is as a thick line, so those of one height share a path. */
static void write_layer(painter *p, uint32_t colour, eep_buffer *out)
{
    qsort(p->rectangles, p->count, sizeof(rectangle), by_height_then_place);
    eep_buffer_printf(out, "<g stroke=\"#%06x\">", colour);
    for (size_t i = 0; i < p->count; i++) {
        const rectangle *r = &p->rectangles[i];
        if (i == 0 || r[-1].height != r->height) {
            eep_buffer_printf(out, "<path stroke-width=\"%d\" d=\"M%d %g", r->height, r->x,
                              r->y + r->height / 2.0);
        } else {
            eep_buffer_printf(out, "m%d %d", r->x - r[-1].x - r[-1].width, r->y - r[-1].y);
        }
        eep_buffer_printf(out, "h%d%s", r->width,
                          i + 1 == p->count || r[1].height != r->height ? "\"/>" : "");
    }
    eep_buffer_puts(out, "</g>\n");
}

/* The low half of each of `pixels` is an index into the picture. */
static void paint_layer(painter *p, const uint64_t *pixels, size_t count)
{
    uint32_t width = (uint32_t)p->picture->width;
    p->count = 0;
    for (size_t i = 0; i < count; i++) {
        p->states[(uint32_t)pixels[i]] = WANTED;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t at = (uint32_t)pixels[i];
        if (p->states[at] == WANTED) {
            lay(p, grow(p, (int)(at % width), (int)(at / width)));
        }
    }
    for (size_t i = 0; i < count; i++) {
        p->states[(uint32_t)pixels[i]] = FINAL;
    }
}

static layer *find_layers(const uint64_t *pixels, size_t total, size_t *count)
{
    size_t capacity = 0;
    layer *layers = eep_grow(NULL, &capacity, 1, sizeof(layer));
    for (size_t i = 0; i < total; i++) {
        if (i == 0 || pixels[i] >> 32 != pixels[i - 1] >> 32) {
            layers = eep_grow(layers, &capacity, *count + 1, sizeof(layer));
            layers[(*count)++] = (layer){.colour = (uint32_t)(pixels[i] >> 32), .first = i};
        }
        layers[*count - 1].count++;
    }
    qsort(layers, *count, sizeof(layer), commonest_first);
    return layers;
}

void eep_picture_svg(const eep_picture *picture, eep_buffer *out)
{
    size_t total = (size_t)picture->width * (size_t)picture->height;
    uint64_t *pixels = eep_alloc(total, sizeof(uint64_t));
    for (size_t i = 0; i < total; i++) {
        pixels[i] = (uint64_t)picture->pixels[i] << 32 | i;
    }
    qsort(pixels, total, sizeof(uint64_t), by_value);
    size_t layer_count = 0;
    layer *layers = find_layers(pixels, total, &layer_count);

    eep_buffer_printf(out,
                      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                      "viewBox=\"0 0 %d %d\" fill=\"none\">\n",
                      picture->width, picture->height, picture->width, picture->height);
    painter p = {.picture = picture, .states = eep_alloc(total, 1)};
    p.rectangles = eep_grow(NULL, &p.capacity, 1, sizeof(rectangle));
    for (size_t i = 0; i < layer_count; i++) {
        paint_layer(&p, pixels + layers[i].first, layers[i].count);
        write_layer(&p, layers[i].colour, out);
    }
    eep_buffer_puts(out, "</svg>\n");
    free(p.states);
    free(p.rectangles);
    free(layers);
    free(pixels);
}
