/* Easing along two parabolas. */
#ifndef MOTES_KERNELS_REFERENCE_MOTION_EASE_H
#define MOTES_KERNELS_REFERENCE_MOTION_EASE_H

#include "kernels/kernels.h"

#include <math.h>

static void kernel_ease(const motes_ease_batch *batch, size_t count, float *values,
                        float *velocities) {
    for (size_t i = 0; i < count; i++) {
        float anchor = batch->from_end ? batch->to[i] : batch->from[i];
        float velocity = batch->velocity ? batch->velocity[i] : 0;
        float distance = batch->to[i] - batch->from[i];
        if (batch->period > 0) {
            float turns = fminf(fabsf(distance / batch->period), MOTES_EASE_MOST_TURNS);
            int32_t rounded = (int32_t)(turns + 0.5f);
            distance -= (float)(distance < 0 ? -rounded : rounded) * batch->period;
        }
        values[i] = anchor + (batch->value.distance * distance + batch->value.velocity * velocity);
        if (velocities) {
            velocities[i] = batch->rate.distance * distance + batch->rate.velocity * velocity;
        }
    }
}

#endif
