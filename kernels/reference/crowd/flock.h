#ifndef MOTES_KERNELS_REFERENCE_CROWD_FLOCK_H
#define MOTES_KERNELS_REFERENCE_CROWD_FLOCK_H

#include "kernels/reference/crowd/agent_batch.h"

static motes_vec3 no_longer_than(motes_vec3 a, float most) {
    return vec3_scale(a, motes_min(most / nonzero_root(vec3_dot(a, a)), 1));
}

static motes_vec3 urge_of_flock(const motes_agent_batch *batch, uint32_t i) {
    seen_agent self = agent_in_row(batch, batch->self[i]);
    motes_vec3 crowding = vec3_all(0), offsets = vec3_all(0), drifts = vec3_all(0);
    float mates = 0;
    for (uint32_t n = 0; n < batch->neighbor_count; n++) {
        uint32_t row = batch->neighbors[n][i];
        if (row == batch->self[i]) {
            continue;
        }
        seen_agent mate = agent_in_row(batch, row);
        motes_vec3 offset = vec3_sub(mate.x, self.x);
        if (vec3_dot(offset, offset) < MOTES_NO_LENGTH) {
            offset = pretended_offset(batch->self[i], row);
        }
        float nearness = 1 / nonzero_root(vec3_dot(offset, offset)) - 1 / batch->spacing[i];
        crowding = vec3_along(crowding, offset, motes_max(nearness, 0));
        offsets = vec3_add(offsets, offset);
        drifts = vec3_add(drifts, vec3_sub(mate.v, self.v));
        mates += 1;
    }
    mates = motes_max(mates, 1);
    motes_vec3 urge =
        vec3_scale(vec3_sub(VEC3_AT(batch->preferred_velocity, i), self.v), batch->response[i]);
    urge = vec3_along(urge, crowding, -batch->separation[i]);
    urge = vec3_along(urge, drifts, batch->alignment[i] / mates);
    return vec3_along(urge, offsets, batch->cohesion[i] / mates);
}

static void kernel_flock(motes_agent_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        motes_vec3 now = agent_in_row(batch, batch->self[i]).v;
        motes_vec3 v = no_longer_than(vec3_add(now, urge_of_flock(batch, i)), batch->max_speed[i]);
        for (uint32_t w = batch->walls.count; w-- > 0;) {
            motes_vec3 normal = VEC3_AT(batch->walls.normal[w], i);
            float lack = batch->walls.least[w][i] - vec3_dot(normal, v);
            v = lack > 0 ? vec3_along(v, normal, lack) : v;
        }
        v = no_longer_than(v, batch->max_speed[i]);
        VEC3_PUT(batch->chosen, i,
                 vec3_add(now, no_longer_than(vec3_sub(v, now), batch->max_change[i])));
    }
}

#endif
