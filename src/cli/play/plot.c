#include "cli/play/plot.h"

#include <math.h>
#include <stdbool.h>

enum {
    LEFT = 60,
    PLOT_WIDTH = 810,
    WIDTH = LEFT + PLOT_WIDTH + 30,
    HEADING = 36,
    FOOT = 46,
    LEGEND_WIDTH = 96,
    MAX_SERIES = 3
};

typedef enum quantity {
    FRAME_TIME,
    MEASURED,
    PREDICTED,
    BUDGET,
    STEPS_RUN,
    STEPS_DUE,
    DROPPED
} quantity;

typedef struct series {
    const char *name;
    quantity shown;
    const char *color;
    const char *style;
} series;

#define AREA "fill-opacity='0.25'"
#define LINE "fill-opacity='0'"
#define DASHES "fill-opacity='0' stroke-dasharray='6 4'"

typedef struct panel {
    const char *title;
    int height;
    series lines[MAX_SERIES];
} panel;

static const panel panels[] = {
    {"Frame time, ms", 80, {{"frame", FRAME_TIME, "#57606a", AREA}}},
    {"Cost of the steps, ms",
     130,
     {{"measured", MEASURED, "#0072b2", AREA},
      {"predicted", PREDICTED, "#e69f00", LINE},
      {"budget", BUDGET, "#24292f", DASHES}}},
    {"Steps", 100, {{"run", STEPS_RUN, "#009e73", AREA}, {"due", STEPS_DUE, "#57606a", LINE}}},
    {"Dropped time, ms", 80, {{"dropped", DROPPED, "#d55e00", AREA}}},
};

typedef struct plot {
    FILE *svg;
    const motes_played_frame *frames;
    size_t count;
} plot;

/* The automatic budget shows only in the frames that it held. */
static double budget_of(const motes_played_frame *played) {
    if (played->budget != MOTES_BUDGET_AUTO) {
        return played->budget;
    }
    return played->frame.guards & MOTES_GUARD_BUDGET ? MOTES_MAX_AUTO_BUDGET : 0;
}

static double value_of(const motes_played_frame *played, quantity shown) {
    const motes_frame *frame = &played->frame;
    const double values[] = {
        [FRAME_TIME] = 1e3 * played->frame_time,   [MEASURED] = 1e3 * frame->measured_cost,
        [PREDICTED] = 1e3 * frame->predicted_cost, [BUDGET] = 1e3 * budget_of(played),
        [STEPS_RUN] = (double)frame->steps_run,    [STEPS_DUE] = (double)frame->steps_due,
        [DROPPED] = 1e3 * frame->dropped_time};
    return fmin(values[shown], 1e18); /* keeps the axes finite */
}

static double largest(const plot *p, quantity shown, size_t first, size_t end) {
    double most = 0;
    for (size_t i = first; i < end; i++) {
        most = fmax(most, value_of(&p->frames[i], shown));
    }
    return most;
}

/* The least of 1, 2, 5, 10, 20... times `unit` that is at least `wanted`. */
static double round_tick(double wanted, double unit) {
    while (5 * unit < wanted) {
        unit *= 10;
    }
    if (unit >= wanted) {
        return unit;
    }
    return 2 * unit >= wanted ? 2 * unit : 5 * unit;
}

static void draw_series(const plot *p, const series *line, int base, double pixels_per_unit) {
    size_t columns = p->count < PLOT_WIDTH ? p->count : PLOT_WIDTH;
    (void)fprintf(p->svg, "<path stroke='%s' fill='%s' %s d='M%d %d", line->color, line->color,
                  line->style, LEFT, base);
    for (size_t column = 0; column < columns; column++) {
        size_t end = (column + 1) * p->count / columns;
        double value = largest(p, line->shown, column * p->count / columns, end);
        (void)fprintf(p->svg, "V%.1fH%.1f", base - value * pixels_per_unit,
                      LEFT + PLOT_WIDTH * (double)end / (double)p->count);
    }
    (void)fprintf(p->svg, "V%d'/>\n", base);
}

static void draw_panel(const plot *p, const panel *shown, int top) {
    int base = top + shown->height;
    double most = 0;
    bool used[MAX_SERIES];
    int legend = LEFT + PLOT_WIDTH;
    for (int i = 0; i < MAX_SERIES; i++) {
        double peak = shown->lines[i].name ? largest(p, shown->lines[i].shown, 0, p->count) : 0;
        most = fmax(most, peak);
        used[i] = peak > 0;
        legend -= used[i] ? LEGEND_WIDTH : 0;
    }
    bool whole = shown->lines[0].shown == STEPS_RUN || most == 0;
    double tick = round_tick(most / 4, whole ? 1 : 0.001);
    int ticks = (int)(most / tick) + 1;

    (void)fprintf(p->svg, "<text x='%d' y='%d' font-weight='bold'>%s</text>\n", LEFT, top - 10,
                  shown->title);
    for (int i = 0; i <= ticks; i++) {
        int y = base - i * shown->height / ticks;
        (void)fprintf(p->svg,
                      "<path stroke='#e1e4e8' d='M%d %dh%d'/>"
                      "<text x='%d' y='%d' text-anchor='end'>%g</text>\n",
                      LEFT, y, PLOT_WIDTH, LEFT - 8, y + 4, i * tick);
    }
    for (int i = 0; i < MAX_SERIES; i++) {
        const series *line = &shown->lines[i];
        if (!used[i]) {
            continue;
        }
        draw_series(p, line, base, shown->height / (ticks * tick));
        (void)fprintf(
            p->svg,
            "<path stroke='%s' stroke-width='2' %s d='M%d %dh16'/><text x='%d' y='%d'>%s</text>\n",
            line->color, line->style, legend + 12, top - 14, legend + 34, top - 10, line->name);
        legend += LEGEND_WIDTH;
    }
}

static void draw_frame_axis(const plot *p, int base) {
    size_t tick = (size_t)round_tick((double)p->count / 10, 1);
    for (size_t frame = 0; frame < p->count; frame += tick) {
        (void)fprintf(p->svg, "<text x='%.1f' y='%d' text-anchor='middle'>%zu</text>\n",
                      LEFT + PLOT_WIDTH * ((double)frame + 0.5) / (double)p->count, base + 18,
                      frame);
    }
    (void)fprintf(p->svg, "<text x='%d' y='%d' text-anchor='middle'>Frame</text>\n",
                  LEFT + PLOT_WIDTH / 2, base + 36);
}

void motes_plot_write(FILE *svg, const motes_played_frame *frames, size_t count) {
    const plot p = {svg, frames, count};
    const size_t panel_count = sizeof panels / sizeof *panels;
    int height = FOOT;
    for (size_t i = 0; i < panel_count; i++) {
        height += HEADING + panels[i].height;
    }
    (void)fprintf(svg,
                  "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
                  "viewBox='0 0 %d %d' font-family='sans-serif' font-size='12' fill='#24292f'>\n"
                  "<rect width='100%%' height='100%%' fill='white'/>\n",
                  WIDTH, height, WIDTH, height);
    int y = 0;
    for (size_t i = 0; i < panel_count; i++) {
        draw_panel(&p, &panels[i], y + HEADING);
        y += HEADING + panels[i].height;
    }
    draw_frame_axis(&p, y);
    (void)fputs("</svg>\n", svg);
}
