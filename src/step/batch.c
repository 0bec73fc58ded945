#include "step/batch.h"

static const float zero = 0;
const motes_lanes motes_no_acceleration[3] = {{&zero, false}, {&zero, false}, {&zero, false}};

void motes_batch_in_pool(motes_batch *batch, const motes_pool *pool,
                         const motes_step_constants *constants, size_t first, uint32_t count,
                         float *dt) {
    *batch = (motes_batch){
        .count = count,
        .first_slot = first,
        .state = motes_pool_state(pool, first),
        .dt = {&constants->dt, false},
        .last_dt = motes_pool_lanes(pool, MOTES_C_LAST_DT, first),
        .radius = motes_pool_lanes(pool, MOTES_C_RADIUS, first),
        .mass = motes_pool_lanes(pool, MOTES_C_MASS, first),
        .stuck_to = pool->column[MOTES_C_STUCK_TO] ? pool->column[MOTES_C_STUCK_TO] + first : NULL};
    batch->beneath = pool->column[MOTES_C_BENEATH] ? pool->column[MOTES_C_BENEATH] + first : NULL;
    batch->instance =
        pool->column[MOTES_C_INSTANCE] ? pool->column[MOTES_C_INSTANCE] + first : NULL;
    memcpy(batch->dead, pool->dead + first / 64, motes_mask_words(count) * sizeof(uint64_t));
    for (int axis = 0; pool->column[MOTES_C_FORCE] && axis < 3; axis++) {
        batch->force[axis] = motes_pool_lanes(pool, MOTES_C_FORCE + axis, first);
    }
    const float *scale = pool->column[MOTES_C_TIME_SCALE];
    if (scale) {
        for (uint32_t i = 0; i < motes_padded(count); i++) {
            dt[i] = constants->dt * scale[first + i];
        }
        batch->dt = (motes_lanes){dt, true};
    }
}
