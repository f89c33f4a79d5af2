/* The inside of the canvas, and the files that it becomes. */
#ifndef EEP_REPORTS_PICTURE_H
#define EEP_REPORTS_PICTURE_H

#include <eeparity/picture.h>

#include "base/buffer.h"

enum {
    EEP_PICTURE_SIDE = 4096, /* the most that eep_picture_begin gives */
    EEP_LETTER_WIDTH = 6,
    EEP_LETTER_HEIGHT = 8,
};

/* A zeroed picture is empty and ready. */
struct eep_picture {
    int width, height;
    uint32_t *pixels; /* row by row */
};

/* eep_picture_begin without its limit, for a sheet of several pictures. */
void eep_picture_reset(eep_picture *picture, int width, int height, uint32_t background);
void eep_picture_free(eep_picture *picture);

void eep_picture_paste(eep_picture *picture, int x, int y, const eep_picture *part);

/* eep_picture_text with each pixel `scale` wide. */
void eep_picture_heading(eep_picture *picture, int x, int y, int scale, const char *text, uint32_t colour);

bool eep_letter_has_ink(char letter, int x, int y);

/* Each appends a whole file. The SVG has the very pixels of the PNG, as lines of text. */
bool eep_picture_png(const eep_picture *picture, eep_buffer *out);
void eep_picture_svg(const eep_picture *picture, eep_buffer *out);

#endif
