#include "time/smoothing.h"

#include <math.h>

uint64_t motes_smoothing_steps_due(motes_smoothing *smoothing, const motes_clock *clock,
                                   int64_t deposit, double tolerance) {
    uint64_t due = motes_clock_steps_in(clock, clock->bank);
    /* A frame about a step long sets the beat by itself, even after one that had no step. */
    smoothing->waited =
        (double)deposit > 0.75 * clock->step ? deposit : smoothing->waited + deposit;
    if (tolerance > 0) {
        /* Two more nanoseconds cover the rounding of the deposit and of the step's end. */
        double credit = fmin(tolerance * MOTES_NS_PER_SECOND + 2, clock->step / 2);
        double shortfall = (double)(motes_clock_span(clock, due + 1) - clock->bank);
        /* Lending to every frame would only move the edge that jitter straddles. */
        double offbeat = fabs((double)smoothing->waited - (double)(due + 1) * clock->step);
        if (shortfall <= credit && offbeat <= credit) {
            due++;
        }
    }
    if (due > 0) {
        smoothing->waited = 0;
    }
    return due;
}
