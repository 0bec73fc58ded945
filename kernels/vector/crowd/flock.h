/* Separation, alignment and cohesion, after Reynolds, "Flocks, herds, and schools" (1987). */
#ifndef MOTES_KERNELS_VECTOR_CROWD_FLOCK_H
#define MOTES_KERNELS_VECTOR_CROWD_FLOCK_H

#include "kernels/vector/crowd/agent_batch.h"
#include "kernels/vector/vec3.h"

VECTOR v3 v3_within(v3 a, vf most) {
    return v3_scale(a, share_within(v3_dot(a, a), most));
}

VECTOR v3 flock_urge(const motes_agent_batch *batch, uint32_t i, vi self, v3 v) {
    v3 x = row_sphere(batch, batch->self + i).part;
    v3 crowding = v3_zero(), offsets = v3_zero(), drifts = v3_zero();
    vf mates = v_zero(), per_spacing = v_div(v_set(1), v_load(batch->spacing + i));
    for (uint32_t n = 0; n < batch->neighbor_count; n++) {
        /* A lane with no such neighbour names itself, and so adds zeros. */
        const uint32_t *others = batch->neighbors[n] + i;
        vi other = vi_load(others);
        vf absent = vi_equal(other, self);
        v3 offset = v3_sub(row_sphere(batch, others).part, x);
        vf together = v_unless(absent, v_less(v3_dot(offset, offset), v_set(MOTES_NO_LENGTH)));
        if (v_bits(together)) {
            v3 apart = {scattered_offset(self, other, 0), scattered_offset(self, other, 1),
                        scattered_offset(self, other, 2)};
            offset = v3_select(together, apart, offset);
        }
        vf nearness = v_sub(v_div(v_set(1), safe_length(v3_dot(offset, offset))), per_spacing);
        crowding = v3_along(crowding, offset, v_max(nearness, v_zero()));
        offsets = v3_add(offsets, offset);
        drifts = v3_add(drifts, v3_sub(row_velocity(batch, others), v));
        mates = v_add(mates, v_unless(absent, v_set(1)));
    }
    mates = v_max(mates, v_set(1));
    v3 urge = v3_scale(v3_sub(V3_AT(batch->preferred_velocity, i), v), v_load(batch->response + i));
    urge = v3_along(urge, crowding, v_neg(v_load(batch->separation + i)));
    urge = v3_along(urge, drifts, v_div(v_load(batch->alignment + i), mates));
    return v3_along(urge, offsets, v_div(v_load(batch->cohesion + i), mates));
}

static void kernel_flock(motes_agent_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i += LANES) {
        vi self = vi_load(batch->self + i);
        vf max_speed = v_load(batch->max_speed + i);
        v3 now = row_velocity(batch, batch->self + i);
        v3 v = v3_within(v3_add(now, flock_urge(batch, i, self, now)), max_speed);
        /* The nearest wall has the last word. */
        for (uint32_t w = batch->walls.count; w-- > 0;) {
            v3 normal = V3_AT(batch->walls.normal[w], i);
            vf lack = v_sub(v_load(batch->walls.least[w] + i), v3_dot(normal, v));
            v = v3_select(v_less(v_zero(), lack), v3_along(v, normal, lack), v);
        }
        v3 change = v3_within(v3_sub(v3_within(v, max_speed), now), v_load(batch->max_change + i));
        v3_store(batch->chosen[0] + i, batch->chosen[1] + i, batch->chosen[2] + i,
                 v3_add(now, change));
    }
}

#endif
