#include "world/profiler.h"

#include "platform/error.h"
#include "platform/sized.h"
#include "platform/timer.h"
#include "world/state.h"

#include <motes/profile.h>

void motes_profiler_charge(motes_world *world, motes_lap lap) {
    motes_profiler *profiler = &world->profiler;
    uint64_t now = motes_timer_now(&world->timer);
    profiler->nanoseconds[lap] += now > profiler->latest ? now - profiler->latest : 0;
    profiler->latest = now;
}

motes_status motes_world_set_profiling(motes_world *world, int enabled) {
    MOTES_REQUIRE(world);
    if (enabled) {
        world->profiler = (motes_profiler){0};
    }
    world->profiler.enabled = enabled != 0;
    return MOTES_OK;
}

static double seconds_in(const motes_profiler *profiler, motes_lap lap) {
    return (double)profiler->nanoseconds[lap] / 1e9;
}

motes_status motes_world_get_profile(const motes_world *world, motes_profile *profile) {
    MOTES_REQUIRE(world);
    const motes_profiler *profiler = &world->profiler;
    motes_profile ours = {.enabled = profiler->enabled,
                          .steps = profiler->steps,
                          .passes = profiler->passes,
                          .planning = seconds_in(profiler, MOTES_LAP_PLANNING),
                          .solver = seconds_in(profiler, MOTES_LAP_SOLVER),
                          .steering = seconds_in(profiler, MOTES_LAP_STEERING),
                          .particles = seconds_in(profiler, MOTES_LAP_PARTICLES),
                          .events = seconds_in(profiler, MOTES_LAP_EVENTS),
                          .upkeep = seconds_in(profiler, MOTES_LAP_UPKEEP)};
    ours.total =
        ours.planning + ours.solver + ours.steering + ours.particles + ours.events + ours.upkeep;
    return motes_sized_write("motes_profile", profile, &ours, sizeof ours);
}
