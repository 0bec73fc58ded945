/* What each body does by itself in a substep. */
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

/* The same for a run's last `count` bodies. The lanes past them repeat the last, since the bodies
 * that follow may be another thread's. */
VECTOR const uint32_t *last_bodies(uint32_t count, uint32_t index[LANES]) {
    vi_store(index, vi_min(vi_lane_numbers(), vi_set(count - 1)));
    return index;
}

/* A vector holds whole records here, so nothing is transposed. */
WIDE_KERNEL void kernel_move_bodies(const motes_body_arrays *given, motes_run run, float time) {
    static const uint32_t body_of_lane[MOTES_GROUP] = {0, 0, 0, 0, 1, 1, 1, 1,
                                                       2, 2, 2, 2, 3, 3, 3, 3};
    const motes_body_arrays all = *given;
    const vf is_last = v_mask(0x8888u & ALL_LANES);
    uint32_t b = run.first;
    for (; b + LANES / 4 <= run.end; b += LANES / 4) {
        float *const travel = (float *)(all.travel + b);
        const vf velocity = load_quad_row((const float *)(all.bodies + b), 8, body_of_lane);
        const vf old = v_load(travel), start = v_load((const float *)(all.spheres + b));
        const vf way = v_add(old, v_mul(velocity, v_set(time)));
        v_store(travel, v_select(is_last, old, way));
        v_store((float *)(all.places + b), v_select(is_last, start, v_add(start, way)));
    }
    for (; b < run.end; b++) {
        all.travel[b].way = vec3_along(all.travel[b].way, all.bodies[b].velocity, time);
        all.places[b] = (motes_sphere){vec3_add(all.spheres[b].centre, all.travel[b].way),
                                       all.spheres[b].radius};
    }
}

WIDE_KERNEL void kernel_repeat_deltas(const motes_body_arrays *all, motes_run run, bool measures,
                                      bool warm_starts) {
    float *const bodies = (float *)(all->bodies + run.first), *const deltas =
                                                                  (float *)(all->deltas +
                                                                            run.first);
    const size_t words = 8 * (size_t)(run.end - run.first);
    size_t i = 0;
    for (; i + LANES <= words; i += LANES) {
        const vf now = v_load(bodies + i),
                 change = measures ? v_sub(now, v_load(deltas + i)) : v_load(deltas + i);
        v_store(deltas + i, warm_starts ? now : change);
        if (warm_starts) {
            v_store(bodies + i, v_add(now, change));
        }
    }
    if (i < words) {
        motes_repeat_delta(&all->bodies[run.end - 1], &all->deltas[run.end - 1], measures,
                           warm_starts);
    }
}

VECTOR void brake(const motes_body_arrays *all, uint32_t first, const uint32_t *index, vf most) {
    float *const rolls = (float *)(all->bodies + first) + 4, *const deltas =
                                                                 (float *)(all->deltas + first) + 4;
    const quad roll = load_quad(rolls, 8, index), delta = load_quad(deltas, 8, index);
    const vf share = v_div(most, v_max(v3_length(roll.part), v_set(MOTES_LEAST_FLOAT)));
    const v3 lost = v3_scale(roll.part, v_min(share, v_set(1)));
    store_quad(rolls, 8, index, v3_sub(roll.part, lost), roll.last);
    store_quad(deltas, 8, index, v3_sub(delta.part, lost), delta.last);
}

WIDE_KERNEL void kernel_brake_bodies(const motes_body_arrays *given, motes_run run) {
    const motes_body_arrays all = *given;
    uint32_t first = run.first, index[LANES];
    for (; first + LANES <= run.end; first += LANES) {
        brake(&all, first, lanes_in_order, v_load(all.brakes + first));
    }
    if (first < run.end) {
        last_bodies(run.end - first, index);
        brake(&all, first, index, v_gather(all.brakes + first, vi_load(index)));
    }
}

VECTOR uint32_t append_bodies(uint32_t *found, uint32_t count, uint32_t first, uint32_t bits) {
    vi_store(found + count, vi_of(v_pack(v_of(vi_add(vi_set(first), vi_lane_numbers())), bits)));
    return count + v_count(bits);
}

VECTOR vf find_brakes_of(const motes_body_arrays *all, uint32_t first, const uint32_t *index,
                         bool rolls, float substeps) {
    float *const deltas = (float *)(all->deltas + first), *const bodies =
                                                              (float *)(all->bodies + first);
    const quad turn = load_quad(bodies + 4, 8, index), pushed = load_quad(deltas, 8, index);
    const vf load = pushed.last, friction = load_quad(deltas + 4, 8, index).last,
             inverse_mass = load_quad(bodies, 8, index).last;
    const v3 support = v3_sub(pushed.part, load_quad(all->places + first, 4, index).part);
    const vf net = v3_length(support),
             share = v_min(v_div(net, v_max(v_mul(load, inverse_mass), v_set(MOTES_LEAST_FLOAT))),
                           v_set(1));
    const vf pivot = rolls ? v_mul(friction, v_set(MOTES_PIVOT_LEVER)) : v_zero();
    vf torque =
        rolls ? v_mul(v_mul(pivot, v_set(MOTES_WEDGED_SHARE)), v_sub(v_set(1), share)) : friction;
    if (all->grips) {
        torque = v_add(torque, v_mul(load_quad(all->grips + first, 4, index).last, load));
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        motes_body *delta = &all->deltas[first + index[lane]];
        delta->inverse_mass = delta->inverse_roll_mass = 0;
    }
    const v3 up = v3_scale(support, v_div(v_set(1), v_max(net, v_set(MOTES_LEAST_PARTING))));
    const vf most = v_mul(v_mul(pivot, share), v_mul(turn.last, v_set(substeps))),
             lost = v_min(v_max(v3_dot(up, turn.part), v_neg(most)), most);
    store_quad(bodies + 4, 8, index, v3_sub(turn.part, v3_scale(up, lost)), turn.last);
    return v_mul(torque, turn.last);
}

WIDE_KERNEL void kernel_find_brakes(const motes_body_arrays *given, motes_run run, bool rolls,
                                    float substeps) {
    const motes_body_arrays all = *given;
    uint32_t first = run.first, index[LANES];
    for (; first + LANES <= run.end; first += LANES) {
        v_store(all.brakes + first, find_brakes_of(&all, first, lanes_in_order, rolls, substeps));
    }
    if (first < run.end) {
        float brakes[LANES];
        v_store(brakes,
                find_brakes_of(&all, first, last_bodies(run.end - first, index), rolls, substeps));
        memcpy(all.brakes + first, brakes, (run.end - first) * sizeof *brakes);
    }
}

typedef struct straying {
    motes_body_arrays all;
    motes_corridors corridors;
    float ahead, time, allowance;
} straying;

VECTOR uint32_t strays_among(const straying *s, uint32_t first, const uint32_t *index) {
    const quad place = load_quad(s->all.places + first, 4, index);
    v3 off = v3_along(v3_sub(place.part, V3_AT(s->corridors.origin, first)),
                      load_quad(s->all.bodies + first, 8, index).part, v_set(s->ahead));
    if (s->corridors.velocity[0]) {
        off = v3_along(off, V3_AT(s->corridors.velocity, first), v_set(-s->time));
    }
    const vf room =
        v_sub(v_load(s->corridors.radius + first), v_mul(place.last, v_set(1 - s->allowance)));
    return v_bits(v_less(v_mul(room, room), v3_dot(off, off)));
}

WIDE_KERNEL uint32_t kernel_find_strays(const motes_body_arrays *given,
                                        const motes_corridors *shared, motes_run run, float ahead,
                                        float time, float allowance, uint32_t *found) {
    const straying s = {*given, *shared, ahead, time, allowance};
    uint32_t count = 0, first = run.first, index[LANES];
    for (; first + LANES <= run.end; first += LANES) {
        const uint32_t lanes = strays_among(&s, first, lanes_in_order);
        count = lanes ? append_bodies(found, count, first, lanes) : count;
    }
    if (first < run.end) {
        const uint32_t lanes = strays_among(&s, first, last_bodies(run.end - first, index));
        count = append_bodies(found, count, first, lanes & lanes_below(run.end, first));
    }
    return count;
}

WIDE_KERNEL uint32_t kernel_meet_corridors(const motes_corridors *shared, const motes_corridor *own,
                                           motes_range times, const motes_run *runs,
                                           uint32_t run_count, uint32_t *found) {
    const motes_corridors corridors = *shared;
    const v3 origin = v3_set(own->origin), velocity = v3_set(own->velocity);
    const vf radius = v_set(own->radius);
    uint32_t count = 0;
    for (uint32_t r = 0; r < run_count; r++) {
        const motes_run run = runs[r];
        for (uint32_t first = run.first; first < run.end; first += LANES) {
            const v3 offset = v3_sub(origin, V3_AT(corridors.origin, first));
            const v3 closing = v3_sub(V3_AT(corridors.velocity, first), velocity);
            const vf closest = v_div(v3_dot(offset, closing),
                                     v_max(v3_dot(closing, closing), v_set(MOTES_LEAST_FLOAT)));
            const v3 between =
                v3_sub(offset, v3_scale(closing,
                                        v_min(v_max(closest, v_set(times.min)), v_set(times.max))));
            const vf size = v_add(radius, v_load(corridors.radius + first));
            const uint32_t met = v_bits(v_less(v3_dot(between, between), v_mul(size, size)));
            count = append_bodies(found, count, first, met & lanes_below(run.end, first));
        }
    }
    return count;
}
