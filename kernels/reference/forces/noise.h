#ifndef MOTES_KERNELS_REFERENCE_FORCES_NOISE_H
#define MOTES_KERNELS_REFERENCE_FORCES_NOISE_H

#include "kernels/kernels.h"
#include "kernels/reference/columns/hash.h"
#include "kernels/reference/forces/falloff.h"

typedef struct noise_sum {
    motes_vec3 curl, potential;
} noise_sum;

static void noise_add_corner(noise_sum *sum, int locked_axis, uint32_t number, motes_vec3 d) {
    uint32_t hash = mix(number);
    motes_vec3 g[3];
    for (int row = 0; row < 3; row++) {
        uint32_t bits = locked_axis < 0 || locked_axis == row ? hash << 9 * row : 0;
        g[row] =
            vec3((float)(int32_t)bits, (float)(int32_t)(bits << 3), (float)(int32_t)(bits << 6));
    }
    float t = motes_max(0.5f - vec3_dot(d, d), 0);
    motes_vec3 ramp = vec3(vec3_dot(g[0], d), vec3_dot(g[1], d), vec3_dot(g[2], d));
    motes_vec3 spin = vec3(g[2].y - g[1].z, g[0].z - g[2].x, g[1].x - g[0].y);
    sum->curl = vec3_add(sum->curl,
                         vec3_along(vec3_scale(spin, t * t * t), vec3_cross(ramp, d), t * t * 6));
    sum->potential = vec3_along(sum->potential, ramp, t * t * t);
}

static noise_sum noise_at(motes_vec3 position, int locked_axis, const motes_noise_layer *layer,
                          motes_vec3 x) {
    static const uint32_t strides[3] = {MOTES_NOISE_STRIDE_X, MOTES_NOISE_STRIDE_Y,
                                        MOTES_NOISE_STRIDE_Z};
    motes_vec3 p = vec3_along(layer->offset, vec3_sub(x, position), layer->frequency);
    p = vec3_min(vec3_max(p, vec3_all(-MOTES_NOISE_REACH)), vec3_all(MOTES_NOISE_REACH));
    float skew = (p.x + p.y + p.z) * (1.0f / 3), share[3];
    uint32_t first = layer->seed;
    for (int axis = 0; axis < 3; axis++) {
        float skewed = vec3_axis(p, axis) + skew;
        int32_t cell = (int32_t)floorf(skewed);
        share[axis] = skewed - (float)cell;
        first += (uint32_t)cell * strides[axis];
    }
    float unskew = (share[0] + share[1] + share[2]) * (1.0f / 6);
    /* How many axes have a larger share; the earlier axis wins a tie. */
    const int ranks[3] = {(share[1] > share[0]) + (share[2] > share[0]),
                          (share[0] >= share[1]) + (share[2] > share[1]),
                          (share[0] >= share[2]) + (share[1] >= share[2])};
    noise_sum sum = {{0, 0, 0}, {0, 0, 0}};
    for (int corner = 0; corner < 4; corner++) {
        uint32_t number = first;
        float d[3];
        for (int axis = 0; axis < 3; axis++) {
            int moved = ranks[axis] < corner;
            number += (uint32_t)moved * strides[axis];
            d[axis] = (share[axis] - unskew) + ((float)corner / 6 - (float)moved);
        }
        noise_add_corner(&sum, locked_axis, number, vec3(d[0], d[1], d[2]));
    }
    return sum;
}

static void add_noise_layer(const motes_noise_field *field, const motes_noise_layer *layer,
                            const motes_state *state, uint32_t count,
                            float *const acceleration[3]) {
    const motes_falloff *falloff = &field->falloff;
    for (uint32_t i = 0; i < count; i++) {
        motes_vec3 x = VEC3_AT(state->x, i);
        float depth = falloff_depth(falloff, x);
        if (depth == 0) {
            continue;
        }
        noise_sum noise = noise_at(field->position, field->locked_axis, layer, x);
        if (falloff->radius != 0) {
            motes_vec3 outward = vec3_sub(x, falloff->center);
            outward =
                vec3_scale(outward, 1 / motes_max(vec3_length(outward), MOTES_LEAST_DISTANCE));
            float slope = depth * (1 - depth) * (6 * falloff->steepness / layer->frequency);
            noise.curl = vec3_along(vec3_scale(noise.curl, falloff_weight(falloff, x)),
                                    vec3_cross(noise.potential, outward), slope);
        }
        VEC3_PUT(acceleration, i,
                 vec3_along(VEC3_AT(acceleration, i), noise.curl, layer->amplitude));
    }
}

FORCE_KERNEL(noise, curl_noise, const motes_noise_field *field, const motes_state *state,
             uint32_t count, float *const acceleration[3]) {
    for (uint32_t n = 0; n < field->layer_count; n++) {
        add_noise_layer(field, &field->layers[n], state, count, acceleration);
    }
}

#endif
