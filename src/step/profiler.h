/* A stopwatch with a total for each stage of a pass. */
#ifndef MOTES_STEP_PROFILER_H
#define MOTES_STEP_PROFILER_H

#include <motes/base.h>

#include <stdbool.h>

typedef enum motes_lap {
    MOTES_LAP_OUTSIDE, /* since the pass before; never reported */
    MOTES_LAP_PLANNING,
    MOTES_LAP_SOLVER,
    MOTES_LAP_STEERING,
    MOTES_LAP_PARTICLES,
    MOTES_LAP_EVENTS,
    MOTES_LAP_UPKEEP,
    MOTES_LAPS
} motes_lap;

typedef struct motes_profiler {
    bool enabled;
    motes_timer timer;
    uint64_t steps, passes;
    uint64_t latest; /* reading of the timer */
    uint64_t nanoseconds[MOTES_LAPS];
} motes_profiler;

/* The body of motes_end_lap, out of line so that a disabled profiler costs only a test. */
void motes_profiler_charge(motes_profiler *profiler, motes_lap lap);

/* Charges the time since the lap before to `lap`. */
static inline void motes_end_lap(motes_profiler *profiler, motes_lap lap) {
    if (profiler->enabled) {
        motes_profiler_charge(profiler, lap);
    }
}

static inline void motes_profiler_count_pass(motes_profiler *profiler, uint32_t steps) {
    if (profiler->enabled) {
        profiler->steps += steps;
        profiler->passes++;
    }
}

#endif
