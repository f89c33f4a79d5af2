/* The canvas on which a target draws a snapshot. Colours are 0xRRGGBB; whatever falls outside is clipped. */
#ifndef EEPARITY_PICTURE_H
#define EEPARITY_PICTURE_H

#include <eeparity/api.h>

typedef struct eep_picture eep_picture;

/* Call this first. A side is cut to 4,096 pixels. */
EEP_API void eep_picture_begin(eep_picture *picture, int width, int height, uint32_t background);

EEP_API void eep_picture_box(eep_picture *picture, int x, int y, int width, int height, uint32_t colour);
EEP_API void eep_picture_dot(eep_picture *picture, int x, int y, int radius, uint32_t colour);

/* One line of ASCII from its top left corner, in letters 6 pixels apart and 8 high. */
EEP_API void eep_picture_text(eep_picture *picture, int x, int y, const char *text, uint32_t colour);

#endif
