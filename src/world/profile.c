/* Reading the profiler. */
#include "base/sized.h"
#include "world/state.h"

#include <motes/profile.h>

motes_status motes_world_set_profiling(motes_world *world, int enabled) {
    MOTES_REQUIRE(world);
    if (enabled) {
        world->context.profiler = (motes_profiler){.timer = world->timer};
    }
    world->context.profiler.enabled = enabled != 0;
    return MOTES_OK;
}

static double seconds_in(const motes_profiler *profiler, motes_lap lap) {
    return (double)profiler->nanoseconds[lap] / 1e9;
}

motes_status motes_world_get_profile(const motes_world *world, motes_profile *profile) {
    MOTES_REQUIRE(world);
    const motes_profiler *profiler = &world->context.profiler;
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
