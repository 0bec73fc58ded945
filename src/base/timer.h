/* Reading the wall clock, for budgets and the profiler. */
#ifndef MOTES_BASE_TIMER_H
#define MOTES_BASE_TIMER_H

#include <motes/base.h>

/* Nanoseconds from the host's timer, or from the system's monotonic clock if it has none. */
uint64_t motes_timer_now(const motes_timer *timer);

#endif
