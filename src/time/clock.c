#include "time/clock.h"

#include "time/bounds.h"

#include <math.h>

void motes_clock_set_rate(motes_clock *clock, motes_ratio rate) {
    uint64_t length = rate.denominator * (uint64_t)MOTES_NS_PER_SECOND;
    uint64_t whole = length / rate.numerator;
    uint64_t part = length % rate.numerator;
    if (whole == clock->whole && part * clock->parts == clock->part * rate.numerator) {
        return;
    }
    /* The new grid starts at the true end of the latest step, as nearly as it can say. */
    clock->phase = clock->parts ? clock->phase * rate.numerator / clock->parts : 0;
    clock->whole = whole;
    clock->part = part;
    clock->parts = rate.numerator;
    clock->step = (double)length / rate.numerator;
}

int64_t motes_clock_deposit(motes_clock *clock, double seconds) {
    double exact = seconds * MOTES_NS_PER_SECOND + clock->carry;
    double rounded = motes_greater(floor(exact + 0.5), 0);
    clock->carry = motes_greater(exact - rounded, -0.5);
    clock->bank += (int64_t)rounded;
    return (int64_t)rounded;
}

/* Also gives the phase after those steps. `steps` is split so that no product passes 2^64. */
static int64_t measure(const motes_clock *clock, uint64_t steps, uint64_t *phase) {
    uint64_t parts = steps % clock->parts * clock->part + clock->phase;
    *phase = parts % clock->parts;
    return (int64_t)(steps * clock->whole + steps / clock->parts * clock->part +
                     parts / clock->parts);
}

int64_t motes_clock_span(const motes_clock *clock, uint64_t steps) {
    uint64_t phase;
    return measure(clock, steps, &phase);
}

int64_t motes_clock_withdraw(motes_clock *clock, uint64_t steps) {
    int64_t span = measure(clock, steps, &clock->phase);
    clock->bank -= span;
    return span;
}

uint64_t motes_clock_steps_in(const motes_clock *clock, int64_t nanoseconds) {
    if (nanoseconds < (int64_t)clock->whole) {
        return 0;
    }
    /* The nearest count is right or one too many; the integers decide. */
    uint64_t steps = (uint64_t)((double)nanoseconds / clock->step + 0.5);
    return motes_clock_span(clock, steps) > nanoseconds ? steps - 1 : steps;
}

double motes_clock_alpha(const motes_clock *clock) {
    uint64_t phase;
    int64_t rest = clock->bank - measure(clock, motes_clock_steps_in(clock, clock->bank), &phase);
    double exact = (double)rest + clock->carry - (double)phase / (double)clock->parts;
    return exact < 0.5 ? 0 : exact / clock->step;
}
