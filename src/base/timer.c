#include "base/timer.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <time.h>
#endif

enum {
    NANOSECONDS_A_SECOND = 1000000000
};

static uint64_t system_now(void) {
#ifdef _WIN32
    LARGE_INTEGER counter;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)counter.QuadPart;
    uint64_t rate = (uint64_t)frequency.QuadPart;
    /* Whole seconds first: ticks times 10^9 overflows within an hour. */
    return ticks / rate * NANOSECONDS_A_SECOND + ticks % rate * NANOSECONDS_A_SECOND / rate;
#else
    struct timespec now = {0, 0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_A_SECOND + (uint64_t)now.tv_nsec;
#endif
}

uint64_t motes_timer_now(const motes_timer *timer) {
    return timer && timer->now ? timer->now(timer->user) : system_now();
}
