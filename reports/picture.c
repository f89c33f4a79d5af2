/* The canvas. Coordinates come from anyone's snapshot, so all sums of them are made in 64 bits. */
#include "reports/picture.h"

#include <math.h>
#include <png.h>
#include <string.h>

#include "base/memory.h"

static void fill(eep_picture *picture, int64_t x, int64_t y, int64_t width, int64_t height, uint32_t colour)
{
    int64_t right = EEP_MIN(x + width, picture->width);
    int64_t bottom = EEP_MIN(y + height, picture->height);
    for (int64_t row = EEP_MAX(y, 0); row < bottom; row++) {
        for (int64_t column = EEP_MAX(x, 0); column < right; column++) {
            picture->pixels[row * picture->width + column] = colour & 0xFFFFFF;
        }
    }
}

void eep_picture_reset(eep_picture *picture, int width, int height, uint32_t background)
{
    free(picture->pixels);
    picture->width = EEP_MAX(width, 1);
    picture->height = EEP_MAX(height, 1);
    picture->pixels = eep_alloc((size_t)picture->width * (size_t)picture->height, sizeof(uint32_t));
    fill(picture, 0, 0, picture->width, picture->height, background);
}

void eep_picture_begin(eep_picture *picture, int width, int height, uint32_t background)
{
    eep_picture_reset(picture, EEP_MIN(width, EEP_PICTURE_SIDE), EEP_MIN(height, EEP_PICTURE_SIDE),
                      background);
}

void eep_picture_free(eep_picture *picture)
{
    free(picture->pixels);
    *picture = (eep_picture){0};
}

void eep_picture_box(eep_picture *picture, int x, int y, int width, int height, uint32_t colour)
{
    fill(picture, x, y, width, height, colour);
}

void eep_picture_dot(eep_picture *picture, int x, int y, int radius, uint32_t colour)
{
    int64_t r = radius;
    for (int64_t row = EEP_MAX(y - r, 0); row <= y + r && row < picture->height; row++) {
        /* Half a pixel more than the radius keeps a small dot round, not spiked. */
        int64_t reach = (int64_t)sqrt((double)(r * r + r - (row - y) * (row - y)));
        fill(picture, x - reach, row, 2 * reach + 1, 1, colour);
    }
}

void eep_picture_heading(eep_picture *picture, int x, int y, int scale, const char *text, uint32_t colour)
{
    for (int64_t left = x; *text && left < picture->width; text++, left += EEP_LETTER_WIDTH * scale) {
        for (int row = 0; row < EEP_LETTER_HEIGHT; row++) {
            for (int column = 0; column < EEP_LETTER_WIDTH; column++) {
                if (eep_letter_has_ink(*text, column, row)) {
                    fill(picture, left + column * scale, (int64_t)y + row * scale, scale, scale, colour);
                }
            }
        }
    }
}

void eep_picture_text(eep_picture *picture, int x, int y, const char *text, uint32_t colour)
{
    eep_picture_heading(picture, x, y, 1, text, colour);
}

void eep_picture_paste(eep_picture *picture, int x, int y, const eep_picture *part)
{
    int64_t left = EEP_MAX(x, 0), right = EEP_MIN((int64_t)x + part->width, picture->width);
    int64_t bottom = EEP_MIN((int64_t)y + part->height, picture->height);
    for (int64_t row = EEP_MAX(y, 0); row < bottom && left < right; row++) {
        memcpy(&picture->pixels[row * picture->width + left],
               &part->pixels[(row - y) * part->width + left - x], (size_t)(right - left) * sizeof(uint32_t));
    }
}

bool eep_picture_png(const eep_picture *picture, eep_buffer *out)
{
    size_t count = (size_t)picture->width * (size_t)picture->height;
    uint8_t *rgb = eep_alloc(count, 3);
    for (size_t i = 0; i < count; i++) {
        rgb[3 * i] = (uint8_t)(picture->pixels[i] >> 16);
        rgb[3 * i + 1] = (uint8_t)(picture->pixels[i] >> 8);
        rgb[3 * i + 2] = (uint8_t)picture->pixels[i];
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->width,
                       .height = (png_uint_32)picture->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST}; /* no filters, which flat colours do not need */
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *file = eep_alloc(size, 1);
    bool written = png_image_write_to_memory(&image, file, &size, 0, rgb, 0, NULL);
    if (written) {
        eep_buffer_add(out, file, size);
    }
    free(file);
    free(rgb);
    return written;
}
