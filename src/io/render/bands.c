#include "io/render/bands.h"

typedef struct job {
    motes_band_task *task;
    void *context;
    uint32_t count;
} job;

static void run_band(void *context, uint32_t index) {
    const job *bands = context;
    bands->task(bands->context, (motes_band){index, bands->count});
}

void motes_for_bands(const motes_world *world, uint32_t per_thread, motes_band_task *task,
                     void *context) {
    const uint32_t threads = motes_world_threads(world);
    job bands = {task, context, threads > 1 ? threads * per_thread : 1};
    motes_world_run_tasks(world, run_band, &bands, bands.count);
}
