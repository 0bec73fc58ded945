/* The bank of simulated time, in whole nanoseconds, and the grid of steps laid over it.
 *
 * Step n ends at floor(n / rate), so step lengths differ by up to a nanosecond and never drift.
 * Deposits round to the nearest nanosecond and carry the rest. Rounding one down and the other to
 * nearest is what lets 1.0 / 60, a hair under a sixtieth, always pay for a step. */
#ifndef MOTES_TIME_CLOCK_H
#define MOTES_TIME_CLOCK_H

#include "base/rounding.h"

#include <motes/base.h>

#define MOTES_NS_PER_SECOND 1e9
/* The most seconds in one deposit (31 years). A few of them still fit an int64_t. */
#define MOTES_LONGEST_DEPOSIT 1e9

typedef struct motes_clock {
    int64_t bank;   /* ns; negative after a step that ran early */
    double carry;   /* ns put in but not yet banked, within +-0.5 */
    uint64_t whole; /* a step lasts whole + part / parts ns */
    uint64_t part;
    uint64_t parts;
    uint64_t phase; /* the parts of a ns by which the latest step's end was rounded down */
    double step;    /* ns, for estimates only */
} motes_clock;

/* Keeps the bank. All zeros is an empty clock that still needs a rate. */
void motes_clock_set_rate(motes_clock *clock, motes_ratio rate);

/* Returns the nanoseconds banked. */
int64_t motes_clock_deposit(motes_clock *clock, double seconds);

/* Takes the next `steps` steps out of the bank, and returns their length in nanoseconds. */
int64_t motes_clock_withdraw(motes_clock *clock, uint64_t steps);

/* The length in nanoseconds of the next `steps` steps. */
int64_t motes_clock_span(const motes_clock *clock, uint64_t steps);

/* How many of the next steps fit in `nanoseconds`. */
uint64_t motes_clock_steps_in(const motes_clock *clock, int64_t nanoseconds);

/* The fraction of a step in the bank beyond its whole steps, in [0, 1). */
double motes_clock_alpha(const motes_clock *clock);

#endif
