/* Writing the values of a spawn batch into its pool. */
#ifndef MOTES_STEP_EMIT_DESTINATION_H
#define MOTES_STEP_EMIT_DESTINATION_H

#include "step/emit/spawn_batch.h"

/* The slots that a spawn batch goes into. */
typedef struct motes_destination {
    motes_pool *pool;
    size_t slot;
    uint32_t count;
    bool fits_padding; /* whole groups fit: they are quicker to copy, and leave tidy padding */
} motes_destination;

static inline void motes_put_column(const motes_destination *dest, int component,
                                    const float *values) {
    float *to = dest->pool->column[component];
    if (!to) {
        return;
    }
    if (dest->fits_padding && dest->count <= MOTES_GROUP) {
        memcpy(to + dest->slot, values, MOTES_GROUP * sizeof(float));
    } else {
        memcpy(to + dest->slot, values,
               (dest->fits_padding ? motes_padded(dest->count) : dest->count) * sizeof(float));
    }
}

static inline void motes_put_range(motes_spawn_batch *spawn, const motes_destination *dest,
                                   int component, int stream, const float *min, const float *max) {
    if (dest->pool->column[component]) {
        float values[MOTES_BATCH];
        motes_spawn_batch_range(spawn, stream, min, max, values);
        motes_put_column(dest, component, values);
    }
}

static inline bool motes_has_own_time_scales(const motes_spawn_batch *spawn) {
    return spawn->emitter->effect && spawn->emitter->pool.column[MOTES_C_TIME_SCALE];
}

#endif
