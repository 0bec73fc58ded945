/* A window that shows pictures and takes input. All that touches SDL2 is behind this header. */
#ifndef MOTES_VIEW_WINDOW_H
#define MOTES_VIEW_WINDOW_H

#include "io/util/common.h"

enum {
    VIEW_MIN_WIDTH = 640,
    VIEW_MIN_HEIGHT = 400,
    VIEW_MAX_SIZE = 16384
};

/* Four bytes a pixel: blue, green, red and one that is unused. Rows run from the top. */
typedef struct view_picture {
    uint8_t *bytes;
    int width, height;
} view_picture;

typedef enum view_input_kind {
    VIEW_QUIT,
    VIEW_REDRAW,
    VIEW_KEY,
    VIEW_ORBIT, /* these two are drags, by x and y in widths of the window */
    VIEW_PAN,
    VIEW_ZOOM /* by y notches of the wheel */
} view_input_kind;

enum {
    VIEW_KEY_LEFT = 256,
    VIEW_KEY_RIGHT,
    VIEW_KEY_UP,
    VIEW_KEY_DOWN
};

typedef struct view_input {
    view_input_kind kind;
    int key;        /* in ASCII, with letters in lower case, or one of the above */
    bool is_repeat; /* the key is being held */
    float x, y;
} view_input;

typedef struct view_window view_window;

bool view_is_built_in(void);

/* Errors: UNSUPPORTED, MEMORY. */
motes_status view_window_open(int width, int height, view_window **window);
void view_window_close(view_window *window);

/* False if no input is waiting. */
bool view_window_poll(view_window *window, view_input *input);

void view_window_size(const view_window *window, int *width, int *height);
double view_window_refresh_rate(const view_window *window);

/* Stretches the picture to fill the window. Errors: UNSUPPORTED. */
motes_status view_window_show(view_window *window, view_picture picture, const char *title);

#endif
