#include "time/catch_up.h"

#include <math.h>

int64_t motes_catch_up_settle(motes_clock *clock, uint64_t unrun, double limit) {
    if (unrun == 0) {
        return 0;
    }
    /* Half a nanosecond more, so that a limit of 1.0 / 60 holds one step at 60 Hz. */
    uint64_t room = (uint64_t)floor((limit * MOTES_NS_PER_SECOND + 0.5) / clock->step);
    return unrun > room ? motes_clock_withdraw(clock, unrun - room) : 0;
}
