/* Measures the part of a step's cost that stays however few particles there are.
 *
 * The prices cannot tell it. Work that is the same in every step, such as a callback, fits the
 * timings of a steady population as well as the particles do, and a callback may itself visit every
 * particle. So a cost counts as fixed only once it has been seen to outlast a change of
 * population. */
#ifndef MOTES_TIME_FIXED_COST_H
#define MOTES_TIME_FIXED_COST_H

#include "time/work.h"

#include <stdint.h>

enum {
    MOTES_COST_SAMPLES = 32
};

/* The mean step of a window of frames. */
typedef struct motes_cost_sample {
    double particles, seconds;
    double callback_seconds; /* a part of `seconds` */
} motes_cost_sample;

/* All zeros has seen nothing. */
typedef struct motes_fixed_cost {
    double seconds;        /* of a step */
    motes_cost_sample sum; /* over the frames of the current window */
    motes_work work_sum;   /* likewise */
    motes_work past_work;  /* the mean of the latest window */
    uint32_t frames, past_frames, windows;
    motes_cost_sample past[MOTES_COST_SAMPLES]; /* the latest window first */
} motes_fixed_cost;

/* The arguments are for one step of the frame. */
void motes_fixed_cost_count_frame(motes_fixed_cost *fixed, const motes_work *work, double seconds,
                                  double callback_seconds);

void motes_fixed_cost_end_window(motes_fixed_cost *fixed);

/* The mean step since the latest whole window began, and its work. */
motes_cost_sample motes_fixed_cost_recent(const motes_fixed_cost *fixed, motes_work *work);

#endif
