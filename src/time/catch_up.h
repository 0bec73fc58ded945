/* What becomes of the steps that a guard held back: a bounded debt, and the rest dropped. */
#ifndef MOTES_TIME_CATCH_UP_H
#define MOTES_TIME_CATCH_UP_H

#include "time/clock.h"

/* Leaves up to `limit` seconds of the `unrun` steps in the bank, where they fall due again, and
 * withdraws the others. Returns the nanoseconds dropped. */
int64_t motes_catch_up_settle(motes_clock *clock, uint64_t unrun, double limit);

#endif
