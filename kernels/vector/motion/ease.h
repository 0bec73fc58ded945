/* Easing along two parabolas. */
#ifndef MOTES_KERNELS_VECTOR_MOTION_EASE_H
#define MOTES_KERNELS_VECTOR_MOTION_EASE_H

#include "kernels/kernels.h"
#include "kernels/vector.h"

VECTOR vf shorter_way(vf distance, vf period) {
    vf turns = v_div(distance, period);
    turns = v_max(v_min(turns, v_set(MOTES_EASE_MOST_TURNS)), v_set(-MOTES_EASE_MOST_TURNS));
    vf signed_half = v_or(v_and(turns, v_set(-0.0f)), v_set(0.5f));
    return v_sub(distance, v_mul(v_from_int(vi_truncate(v_add(turns, signed_half))), period));
}

VECTOR vf weigh(motes_ease_weights weights, vf distance, vf velocity) {
    return v_add(v_mul(v_set(weights.distance), distance),
                 v_mul(v_set(weights.velocity), velocity));
}

VECTOR void ease_vector(const motes_ease_batch *batch, size_t i, float *values, float *velocities) {
    vf from = v_load(batch->from + i), to = v_load(batch->to + i);
    vf velocity = batch->velocity ? v_load(batch->velocity + i) : v_zero();
    vf distance = v_sub(to, from);
    if (batch->period > 0) {
        distance = shorter_way(distance, v_set(batch->period));
    }
    v_store(values + i,
            v_add(batch->from_end ? to : from, weigh(batch->value, distance, velocity)));
    if (velocities) {
        v_store(velocities + i, weigh(batch->rate, distance, velocity));
    }
}

static void kernel_ease(const motes_ease_batch *batch, size_t count, float *values,
                        float *velocities) {
    motes_ease_batch local = *batch; /* which the stores cannot alias */
    size_t whole = count - count % LANES;
    for (size_t i = 0; i < whole; i += LANES) {
        ease_vector(&local, i, values, velocities);
    }
    if (whole == count) {
        return;
    }
    /* The arrays are the caller's and have no padding, so the tail goes through a copy. */
    size_t bytes = (count - whole) * sizeof(float);
    float from[LANES] = {0}, to[LANES] = {0}, velocity[LANES] = {0};
    local.from = memcpy(from, batch->from + whole, bytes);
    local.to = memcpy(to, batch->to + whole, bytes);
    local.velocity = batch->velocity ? memcpy(velocity, batch->velocity + whole, bytes) : NULL;
    ease_vector(&local, 0, from, velocity);
    memcpy(values + whole, from, bytes);
    if (velocities) {
        memcpy(velocities + whole, velocity, bytes);
    }
}

#endif
