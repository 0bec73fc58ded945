#include "view/hud.h"

#include "view/loader.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MARGIN = 12,
    PADDING = 10,
    LINE = 19,
    BAR = 2, /* pixels a frame */
    GRAPH_HEIGHT = 96,
    RECENT = 30 /* frames that the figures are means of */
};

static const uint32_t panel_color = 0xB80A0E16, error_color = 0xF08C1D1D;
static const uint32_t bright = 0xFFEEF2F8, dim = 0xFF93A0B4, faint = 0xFF3A4456;
static const uint32_t blue = 0xFF4FB0FF, amber = 0xFFFFB23E, green = 0xFF5FE0A0;

/* Where the next words go. */
typedef struct cursor {
    const view_hud *hud;
    view_picture picture;
    int left, x, y;
} cursor;

static cursor open_panel(const view_hud *hud, view_picture picture, int left, int top, int width,
                         int height, uint32_t color) {
    view_fill(picture, left, top, width + 2 * PADDING, height + 2 * PADDING - 4, color);
    return (cursor){hud, picture, left + PADDING, left + PADDING, top + PADDING};
}

/* A '\n' may end the text. */
static void say(cursor *c, uint32_t color, const char *format, ...) MOTES_PRINTF(3, 4);
static void say(cursor *c, uint32_t color, const char *format, ...) {
    char text[VIEW_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const size_t length = strcspn(text, "\n");
    view_write(c->picture, &c->hud->font, c->x, c->y, color, text, length);
    c->x = text[length] ? c->left : c->x + VIEW_ADVANCE * (int)length;
    c->y += text[length] ? LINE : 0;
}

static void say_count(cursor *c, uint64_t count) {
    if (count >= 1000) {
        say_count(c, count / 1000);
    }
    say(c, bright, "%s%0*u", count >= 1000 ? "," : "", count >= 1000 ? 3 : 1,
        (unsigned)(count % 1000));
}

/* Null if there has been no frame that long ago. */
static const view_sample *sample_at(const view_hud *hud, uint64_t age) {
    return age < hud->samples ? &hud->history[(hud->samples - 1 - age) % VIEW_HISTORY] : NULL;
}

static void draw_counts(const view_hud *hud, view_picture picture, const view_status *s) {
    double real = 0;
    double simulated = 0;
    double stepping = 0;
    const double frames = fmin((double)hud->samples, RECENT);
    for (uint64_t age = 0; age < RECENT && sample_at(hud, age); age++) {
        real += sample_at(hud, age)->frame_time;
        simulated += sample_at(hud, age)->simulated;
        stepping += sample_at(hud, age)->frame.measured_cost;
    }
    const int lines = 5 + (s->drawn_share < 1) + (s->stats.refused > 0);
    cursor c =
        open_panel(hud, picture, MARGIN, MARGIN, 27 * VIEW_ADVANCE, lines * LINE, panel_color);
    say(&c, blue, "%.27s\n", s->name);
    say_count(&c, s->stats.particles);
    say(&c, dim, " particles\n");
    say(&c, bright, "%.2f s", s->stats.time);
    say(&c, dim, "  step %" PRIu64 "\n", s->stats.steps);
    if (s->controls.paused || real <= 0) {
        say(&c, amber, "paused\n");
    } else {
        say(&c, bright, "%.0f fps", frames / real);
        say(&c, simulated < 0.98 * real * s->time.scale ? amber : dim, "  %.2gx real time\n",
            simulated / real);
    }
    say(&c, bright, "%.1f ms", 1e3 * stepping / fmax(frames, 1));
    say(&c, dim, " of steps a frame\n");
    if (s->drawn_share < 1) {
        say(&c, dim, "drawing a %.2g%% sample\n", 100.0 * s->drawn_share);
    }
    if (s->stats.refused > 0) {
        say(&c, amber, "%" PRIu64 " births refused\n", s->stats.refused);
    }
}

static cursor *key(cursor *c, const char *keys, const char *meaning) {
    say(c, bright, "%-11s", keys);
    say(c, dim, "%-14s", meaning);
    return c;
}

static void draw_keys(const view_hud *hud, view_picture picture, const view_status *s) {
    const view_controls *set = &s->controls;
    const int width = 32 * VIEW_ADVANCE;
    cursor c = open_panel(hud, picture, picture.width - MARGIN - 2 * PADDING - width, MARGIN, width,
                          11 * LINE, panel_color);
    say(key(&c, "space, S", "pause, step"), dim, "\n");
    say(key(&c, "- +", "time scale"), set->time_scale == 1 ? blue : amber, "%.3g\n", s->time.scale);
    say(key(&c, "I", "interpolate"), set->interpolates ? blue : amber, "%s\n",
        set->interpolates ? "on" : "off");
    if (s->time.budget == MOTES_BUDGET_AUTO) {
        say(key(&c, "B", "budget"), green, "auto\n");
    } else if (s->time.budget > 0) {
        say(key(&c, "B", "budget"), green, "%.3g ms\n", 1e3 * s->time.budget);
    } else {
        say(key(&c, "B", "budget"), amber, "off\n");
    }
    say(key(&c, "down up", "load a step"), set->step_load_ms > 0 ? amber : blue, "%.3g ms\n",
        set->step_load_ms);
    say(key(&c, "left right", "load a frame"), set->draw_load_ms > 0 ? amber : blue, "%.3g ms\n",
        set->draw_load_ms);
    key(&c, "drag", "orbit; right: pan\n");
    key(&c, "wheel, F", "zoom, frame again\n");
    key(&c, "R", "restart\n");
    key(&c, "H", "hide the panels\n");
    key(&c, "Q", "quit\n");
}

static int height_of(double seconds, double top) {
    return (int)ceil(fmin(seconds / top, 1) * GRAPH_HEIGHT);
}

static void draw_graph(const view_hud *hud, view_picture picture, const view_status *s) {
    double slowest = 1.5 * s->time.budget;
    for (uint64_t age = 0; age < VIEW_HISTORY && sample_at(hud, age); age++) {
        slowest = fmax(slowest, sample_at(hud, age)->frame.measured_cost);
    }
    const double top = 0.02 * exp2(ceil(log2(fmax(slowest, 0.02) / 0.02)));
    /* The automatic budget shows once the bars come near it. */
    const bool nears_auto = s->time.budget == MOTES_BUDGET_AUTO && top > MOTES_MAX_AUTO_BUDGET;
    const double budget = nears_auto ? MOTES_MAX_AUTO_BUDGET : s->time.budget;
    const int width = BAR * VIEW_HISTORY;
    const int height = GRAPH_HEIGHT + LINE + 6;
    cursor c = open_panel(hud, picture, MARGIN, picture.height - MARGIN - 2 * PADDING + 4 - height,
                          width + 7 * VIEW_ADVANCE, height, panel_color);
    say(&c, blue, "steps  ");
    say(&c, amber, "steps, some dropped  ");
    say(&c, dim, "frame  ");
    say(&c, green, "%s\n", budget > 0 ? "budget" : "");
    const int floor_y = c.y + 2 + GRAPH_HEIGHT;
    for (int age = 0; age < VIEW_HISTORY && sample_at(hud, (uint64_t)age); age++) {
        const view_sample *sample = sample_at(hud, (uint64_t)age);
        const int x = c.left + width - BAR * (age + 1);
        const int whole = height_of(sample->frame_time, top);
        const int steps = height_of(sample->frame.measured_cost, top);
        view_fill(picture, x, floor_y - whole, BAR, whole, faint);
        view_fill(picture, x, floor_y - steps, BAR, steps, sample->frame.guards ? amber : blue);
    }
    view_fill(picture, c.left, floor_y, width, 1, dim);
    c.left = c.x = c.left + width + 6;
    say(&c, dim, "%.0f ms", 1e3 * top);
    if (budget > 0) {
        const int y = floor_y - height_of(budget, top);
        view_fill(picture, c.left - 6 - width, y, width, 1, green);
        c.x = c.left;
        c.y = y - 7;
        say(&c, green, "%.3g", 1e3 * budget);
    }
}

/* The bytes of `text` that go on one line, which ends at a space if it can. */
static int fitting(const char *text, int columns) {
    int length = (int)strcspn(text, "\n");
    if (length <= columns) {
        return length;
    }
    for (length = columns + 1; length > 0 && text[length - 1] != ' ';) {
        length--;
    }
    return length > 0 ? length : columns;
}

/* Moves on by `count` characters of UTF-8, or to the end of the line. */
static const char *skip_characters(const char *text, int count) {
    for (; count > 0 && *text && *text != '\n'; count--) {
        for (text++; (*text & 0xC0) == 0x80;) {
            text++;
        }
    }
    return text;
}

/* The two lines of motes_error_quote. Wrapping would part the caret from its letter, so they are
 * cut to the panel, and scrolled together if the caret would be near its right edge. */
static void say_quote(cursor *c, const char *line, const char *caret, int columns) {
    const int column = (int)strspn(caret, " ");
    const int hidden = *skip_characters(line, columns - 1) == '\n'
                           ? 0
                           : (int)fmax(column - floor(0.66 * columns), 0);
    const char *const first = skip_characters(line, hidden);
    say(c, bright, "%.*s\n", (int)(skip_characters(first, columns) - first), first);
    say(c, green, "%s\n", caret + hidden);
}

static void draw_error(const view_hud *hud, view_picture picture, const view_status *s) {
    const int columns = (int)fmax(fmin(0.8 * picture.width / VIEW_ADVANCE, 90), 1);
    const char *const end = s->error + strcspn(s->error, "\n");
    const char *const caret = *end ? strchr(end + 1, '\n') : NULL;
    int lines = caret ? 3 : 1;
    for (const char *at = s->error; at < end; at += fitting(at, columns)) {
        lines++;
    }
    const int width = columns * VIEW_ADVANCE;
    cursor c = open_panel(hud, picture, (picture.width - width) / 2 - PADDING,
                          (picture.height - lines * LINE) / 2, width, lines * LINE, error_color);
    for (const char *at = s->error; at < end; at += fitting(at, columns)) {
        say(&c, bright, "%.*s\n", fitting(at, columns), at);
    }
    if (caret) {
        say_quote(&c, end + 1, caret + 1, columns);
    }
    say(&c, amber, "%s", s->remedy);
}

void view_hud_draw(const view_hud *hud, view_picture picture, const view_status *status) {
    if (status->controls.shows_panels) {
        draw_counts(hud, picture, status);
        draw_keys(hud, picture, status);
        draw_graph(hud, picture, status);
    }
    if (status->error[0]) {
        draw_error(hud, picture, status);
    }
}
