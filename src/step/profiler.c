#include "step/profiler.h"

#include "base/timer.h"

void motes_profiler_charge(motes_profiler *profiler, motes_lap lap) {
    uint64_t now = motes_timer_now(&profiler->timer);
    profiler->nanoseconds[lap] += now > profiler->latest ? now - profiler->latest : 0;
    profiler->latest = now;
}
