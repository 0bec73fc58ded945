#include "time/fixed_cost.h"

#include "base/rounding.h"
#include "time/bounds.h"

#include <math.h>
#include <string.h>

/* As shares of the larger population. Over a smaller change, noise would swamp the slope. */
static const double LEAST_CHANGE = 0.18;
static const double STEADY = 0.01;
/* Costs drift, so a later window is preferred while it has this share of the largest change. */
static const double NEARLY_AS_FAR = 0.8;

void motes_fixed_cost_count_frame(motes_fixed_cost *fixed, const motes_work *work, double seconds,
                                  double callback_seconds) {
    fixed->sum.particles += work->of[MOTES_WORK_FREE];
    fixed->sum.seconds += seconds;
    fixed->sum.callback_seconds += callback_seconds;
    for (int k = 0; k < MOTES_WORK_KINDS; k++) {
        fixed->work_sum.of[k] += work->of[k];
    }
    fixed->frames++;
}

static double change_since(const motes_fixed_cost *fixed, uint32_t window) {
    const double now = fixed->past[0].particles, then = fixed->past[window].particles;
    return fabs(now - then) / motes_greater(motes_greater(now, then), 1);
}

/* Follows the line through the latest window and an earlier one down to no particles. */
static void extrapolate(motes_fixed_cost *fixed) {
    double largest = 0;
    for (uint32_t w = 1; w < fixed->windows; w++) {
        largest = motes_greater(largest, change_since(fixed, w));
    }
    if (largest < LEAST_CHANGE) {
        return;
    }
    uint32_t earlier = 1;
    while (change_since(fixed, earlier) < NEARLY_AS_FAR * largest) {
        earlier++;
    }
    const motes_cost_sample now = fixed->past[0], then = fixed->past[earlier];
    const double each = (now.seconds - then.seconds) / (now.particles - then.particles);
    fixed->seconds = motes_lesser(motes_greater(now.seconds - each * now.particles, 0),
                                  motes_lesser(now.seconds, then.seconds));
}

void motes_fixed_cost_end_window(motes_fixed_cost *fixed) {
    const motes_cost_sample sum = fixed->sum;
    const double frames = fixed->frames;
    if (fixed->frames == 0) {
        return;
    }
    memmove(fixed->past + 1, fixed->past, sizeof fixed->past - sizeof *fixed->past);
    fixed->past[0] = (motes_cost_sample){sum.particles / frames, sum.seconds / frames,
                                         sum.callback_seconds / frames};
    fixed->windows += fixed->windows < MOTES_COST_SAMPLES;
    for (int k = 0; k < MOTES_WORK_KINDS; k++) {
        fixed->past_work.of[k] = fixed->work_sum.of[k] / frames;
    }
    fixed->sum = (motes_cost_sample){0};
    fixed->work_sum = (motes_work){0};
    fixed->past_frames = fixed->frames;
    fixed->frames = 0;
    if (fixed->past[0].particles == 0) {
        fixed->seconds = fixed->past[0].seconds;
    } else if (fixed->windows > 1 && change_since(fixed, 1) > STEADY) {
        extrapolate(fixed);
    }
}

static double recent_mean(const motes_fixed_cost *fixed, double past, double sum) {
    return (past * fixed->past_frames + sum) / motes_greater(fixed->past_frames + fixed->frames, 1);
}

motes_cost_sample motes_fixed_cost_recent(const motes_fixed_cost *fixed, motes_work *work) {
    for (int k = 0; k < MOTES_WORK_KINDS; k++) {
        work->of[k] = recent_mean(fixed, fixed->past_work.of[k], fixed->work_sum.of[k]);
    }
    return (motes_cost_sample){
        work->of[MOTES_WORK_FREE], recent_mean(fixed, fixed->past[0].seconds, fixed->sum.seconds),
        recent_mean(fixed, fixed->past[0].callback_seconds, fixed->sum.callback_seconds)};
}
