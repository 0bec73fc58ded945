/* Simulated time as a function of the step number, so that no error builds up step by step. */
#ifndef MOTES_TIME_STEP_CLOCK_H
#define MOTES_TIME_STEP_CLOCK_H

#include "kernels/kernels.h"

#include <math.h>

typedef struct motes_step_clock {
    uint64_t epoch_step; /* when the step length last changed */
    double epoch_time;
    double seconds, steps; /* the step length is their ratio; apart, whole rates stay exact */
} motes_step_clock;

static inline double motes_clock_time(const motes_step_clock *clock, uint64_t step) {
    return clock->epoch_time +
           (double)(int64_t)(step - clock->epoch_step) * clock->seconds / clock->steps;
}

static inline uint64_t motes_clock_ticks(const motes_step_clock *clock, uint64_t step) {
    return (uint64_t)(int64_t)(motes_clock_time(clock, step) * MOTES_TICKS_PER_SECOND + 0.5);
}

static inline double motes_clock_dt(const motes_step_clock *clock) {
    return clock->seconds / clock->steps;
}

/* Seconds. The scheduler counts in nanoseconds, and a host may in floats. */
static inline bool motes_same_time(double a, double b) {
    return fabs(a - b) <= 1e-6 + 0x1p-48 * fabs(a);
}

/* A clock that reads `time` at `step`. No step is longer than a pass may be. */
static inline motes_step_clock motes_clock_from(uint64_t step, double time, motes_ratio rate,
                                                double scale) {
    double seconds = rate.denominator * scale;
    double most = (double)MOTES_MAX_PASS_TICKS / MOTES_TICKS_PER_SECOND * rate.numerator;
    return (motes_step_clock){step, time, seconds < most ? seconds : most, rate.numerator};
}

/* The expiry of a particle that lives for `life` seconds from the tick `birth`. */
static inline uint32_t motes_expiry(uint32_t birth, float life) {
    int32_t ticks = (int32_t)((double)life * MOTES_TICKS_PER_SECOND + 0.5);
    uint32_t expiry = birth + (uint32_t)(ticks > 1 ? ticks : 1);
    return expiry == MOTES_NEVER ? expiry + 1 : expiry;
}

#endif
