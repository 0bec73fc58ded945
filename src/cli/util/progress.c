#include "cli/util/progress.h"
#include "cli/util/process.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30
};

motes_progress motes_progress_start(void) {
    const char *terminal = getenv("TERM");
    bool is_dumb = terminal && strcmp(terminal, "dumb") == 0;
    double now = motes_wall_clock();
    return (motes_progress){isatty(STDERR_FILENO) && !is_dumb, -1, now, now};
}

static void draw_bar(int percent, double seconds_left) {
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', (size_t)(percent * BAR_WIDTH / 100));
    char left[48] = "";
    if (seconds_left < 1e9) {
        long seconds = (long)ceil(seconds_left);
        (void)snprintf(left, sizeof left, "  %ld:%02ld:%02ld left", seconds / 3600,
                       seconds / 60 % 60, seconds % 60);
    }
    (void)fprintf(stderr, "\r[%s] %3d%%%s\033[K", bar, percent, left);
}

void motes_progress_show(motes_progress *progress, double share_done) {
    int percent = (int)(100 * fmin(share_done, 1));
    double now = motes_wall_clock();
    double waited = now - progress->shown;
    if (progress->on_terminal && (waited >= 0.1 || progress->percent < 0)) {
        double spent = now - progress->started;
        draw_bar(percent, share_done > 0 ? spent * fmax(1 - share_done, 0) / share_done : INFINITY);
    } else if (!progress->on_terminal && percent > progress->percent &&
               (waited >= 1 || percent / 10 > progress->percent / 10)) {
        (void)fprintf(stderr, "Progress: %d%%\n", percent);
    } else {
        return;
    }
    (void)fflush(stderr);
    progress->percent = percent;
    progress->shown = now;
}

void motes_progress_end(const motes_progress *progress) {
    if (progress->on_terminal && progress->percent >= 0) {
        (void)fputs("\r\033[K", stderr);
    }
}
