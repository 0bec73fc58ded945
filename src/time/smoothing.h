/* Keeps the step count even when frames are a whole number of steps apart, give or take jitter.
 *
 * A step that the bank just fails to cover runs early, on credit. No step is ever held back and no
 * time is altered, so nothing drifts. */
#ifndef MOTES_TIME_SMOOTHING_H
#define MOTES_TIME_SMOOTHING_H

#include "time/clock.h"

typedef struct motes_smoothing {
    int64_t waited; /* ns deposited since the latest frame that had a step due */
} motes_smoothing;

/* The steps due now that `deposit` ns have been banked. `tolerance` is in simulated seconds. */
uint64_t motes_smoothing_steps_due(motes_smoothing *smoothing, const motes_clock *clock,
                                   int64_t deposit, double tolerance);

#endif
