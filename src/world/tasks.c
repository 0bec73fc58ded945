#include "world/tasks.h"

#include "world/state.h"

motes_runner motes_runner_of(const motes_world *world) {
    return (motes_runner){world->kernels, world->parallel_for, world->threads};
}

uint32_t motes_share_out(const motes_world *world, uint64_t items, uint64_t effort,
                         motes_range_task *task, void *context) {
    motes_runner runner = motes_runner_of(world);
    return motes_run_ranges(&runner, items, effort, task, context);
}
