/* A small font of fixed width, and the boxes that it is written on. Both are clipped. */
#ifndef MOTES_VIEW_FONT_H
#define MOTES_VIEW_FONT_H

#include "view/window.h"

enum {
    VIEW_ADVANCE = 9,
    VIEW_GLYPH_HEIGHT = 15,
    VIEW_GLYPHS = 95 /* printable ASCII */
};

typedef struct view_font {
    uint8_t cover[VIEW_GLYPHS][VIEW_GLYPH_HEIGHT][VIEW_ADVANCE];
} view_font;

void view_font_init(view_font *font);

/* Colours are 0xAARRGGBB. */
void view_fill(view_picture picture, int left, int top, int width, int height, uint32_t color);

/* Writes up to `length` bytes of UTF-8, with '?' for each character beyond ASCII. */
void view_write(view_picture picture, const view_font *font, int left, int top, uint32_t color,
                const char *text, size_t length);

#endif
