/* Optimal reciprocal collision avoidance, with an agent in each lane. After van den Berg, Guy, Lin
 * and Manocha, "Reciprocal n-body collision avoidance" (2011). */
#ifndef MOTES_KERNELS_VECTOR_CROWD_AVOID_H
#define MOTES_KERNELS_VECTOR_CROWD_AVOID_H

#include "kernels/vector/crowd/agent_batch.h"

typedef struct vflat {
    vf x, z;
} vflat;

/* The velocities v with v . normal >= least. */
typedef struct vbound {
    vflat normal;
    vf least;
} vbound;

typedef struct vwalker {
    vi row;
    vflat x, v;
    vf y, radius, max_speed;
    vf inverse_horizon; /* 1 / horizon */
} vwalker;

/* clang-format off */
VECTOR vf flat_dot(vflat a, vflat b) { return v_add(v_mul(a.x, b.x), v_mul(a.z, b.z)); }
VECTOR vflat flat_add(vflat a, vflat b) { return (vflat){v_add(a.x, b.x), v_add(a.z, b.z)}; }
VECTOR vflat flat_sub(vflat a, vflat b) { return (vflat){v_sub(a.x, b.x), v_sub(a.z, b.z)}; }
VECTOR vflat flat_scale(vflat a, vf by) { return (vflat){v_mul(a.x, by), v_mul(a.z, by)}; }
VECTOR vflat flat_right(vflat a) { return (vflat){v_neg(a.z), a.x}; }
/* clang-format on */

VECTOR vflat flat_select(vf mask, vflat yes, vflat no) {
    return (vflat){v_select(mask, yes.x, no.x), v_select(mask, yes.z, no.z)};
}

VECTOR vflat flat_of(v3 a) {
    return (vflat){a.x, a.z};
}

VECTOR vbound bound_unless(vf absent, vbound bound) {
    return (vbound){{v_unless(absent, bound.normal.x), v_unless(absent, bound.normal.z)},
                    v_select(absent, v_set(-1), bound.least)};
}

/* The tangent to the velocity obstacle nearest the relative velocity, moved halfway to it. */
VECTOR vbound reciprocal_bound(const vwalker *self, vflat offset, vf squared, vflat closing,
                               vf reach, vf parting) {
    vf reach_squared = v_mul(reach, reach);
    vf too_close = v_at_most(squared, reach_squared);
    vf inverse_horizon = v_select(too_close, parting, self->inverse_horizon);
    vflat from_cap = flat_sub(closing, flat_scale(offset, inverse_horizon));
    vf cap_squared = flat_dot(from_cap, from_cap), ahead = flat_dot(from_cap, offset);
    vf on_cap =
        v_or(too_close, v_and(v_less(ahead, v_zero()),
                              v_less(v_mul(reach_squared, cap_squared), v_mul(ahead, ahead))));

    /* One root and one division serve whichever of the cap and the leg applies. */
    vf root = safe_length(v_select(on_cap, cap_squared, v_sub(squared, reach_squared)));
    vflat right = flat_right(offset);
    vf leg = v_select(v_less(flat_dot(right, from_cap), v_zero()), v_neg(root), root);
    vflat outward =
        flat_select(on_cap, from_cap, flat_sub(flat_scale(right, leg), flat_scale(offset, reach)));
    vflat normal = flat_scale(outward, v_div(v_set(1), v_select(on_cap, root, squared)));
    vf depth = v_select(on_cap, v_sub(v_mul(reach, inverse_horizon), root),
                        v_neg(flat_dot(closing, normal)));
    vf least = v_add(flat_dot(normal, self->v), v_mul(depth, v_set(0.5f)));
    return (vbound){normal, v_min(least, v_mul(self->max_speed, v_set(MOTES_MOST_ASKED)))};
}

/* Gives the neighbour's two bounds, and whether the hard one matters to any lane. */
VECTOR bool bounds_of_neighbor(const motes_agent_batch *batch, const vwalker *self,
                               const uint32_t *others, vbound *hard, vbound *soft) {
    vi other = vi_load(others);
    quad sphere = row_sphere(batch, others);
    vf touching = v_add(self->radius, sphere.last), rise = v_abs(v_sub(sphere.part.y, self->y));
    vf absent = v_or(vi_equal(other, self->row), v_less(touching, rise));
    vflat offset = flat_sub(flat_of(sphere.part), self->x);
    vf squared = flat_dot(offset, offset);
    vf together = v_unless(absent, v_less(squared, v_set(MOTES_NO_LENGTH)));
    if (v_bits(together)) {
        vflat apart = {scattered_offset(self->row, other, 0),
                       scattered_offset(self->row, other, 2)};
        offset = flat_select(together, apart, offset);
        squared = flat_dot(offset, offset);
    }
    squared = v_max(squared, v_set(MOTES_NO_LENGTH));
    vflat closing = flat_sub(self->v, flat_of(row_velocity(batch, others)));
    float parting = 1 / (batch->dt > MOTES_PARTING ? batch->dt : MOTES_PARTING);
    *soft = bound_unless(absent, reciprocal_bound(self, offset, squared, closing,
                                                  v_mul(touching, v_set(MOTES_PASSING_MARGIN)),
                                                  v_set(parting)));

    vf distance = v_sqrt(squared);
    vf allowed = v_mul(v_max(v_sub(distance, touching), v_zero()), v_set(0.5f / batch->dt));
    vf tangled = v_less(distance, v_mul(touching, v_set(MOTES_TANGLED)));
    vf needless = v_or(v_or(absent, tangled), v_at_most(self->max_speed, allowed));
    if (v_bits(needless) == ALL_LANES) {
        return false;
    }
    *hard = bound_unless(needless,
                         (vbound){flat_scale(offset, v_div(v_set(-1), distance)), v_neg(allowed)});
    return true;
}

/* The point nearest the preferred velocity on the edge of bounds[last], within those before it and
 * the top speed. Returns the lanes that have one. */
VECTOR vf best_on_edge(const vbound *bounds, uint32_t last, vf max_speed, vflat preferred_velocity,
                       vflat *best) {
    vbound edge = bounds[last];
    vflat along = flat_right(edge.normal), foot = flat_scale(edge.normal, edge.least);
    vf chord_squared = v_sub(v_mul(max_speed, max_speed), v_mul(edge.least, edge.least));
    vf high = v_sqrt(v_max(chord_squared, v_zero())), low = v_neg(high);
    vf shut = v_less(chord_squared, v_zero()), slack = v_mul(max_speed, v_set(MOTES_PARALLEL));
    for (uint32_t b = 0; b < last; b++) {
        vf rate = flat_dot(bounds[b].normal, along);
        vf lack = v_sub(bounds[b].least, flat_dot(bounds[b].normal, foot));
        vf rises = v_less(v_set(MOTES_PARALLEL), rate),
           falls = v_less(rate, v_set(-MOTES_PARALLEL));
        vf crosses = v_or(rises, falls);
        vf at = v_div(lack, v_select(crosses, rate, v_set(1)));
        low = v_select(rises, v_max(at, low), low);
        high = v_select(falls, v_min(at, high), high);
        shut = v_or(shut, v_unless(crosses, v_less(slack, lack)));
    }
    *best = flat_add(
        foot, flat_scale(along, v_min(v_max(flat_dot(preferred_velocity, along), low), high)));
    return v_unless(shut, v_at_most(low, high));
}

/* Meets the bounds in order of importance. One that conflicts with earlier ones is loosened in
 * stages, at worst until the velocity found so far meets it. Standing still meets all hard
 * bounds. */
VECTOR vflat best_velocity(vbound *bounds, uint32_t hard_count, uint32_t count, vf max_speed,
                           vflat preferred_velocity) {
    vflat best = preferred_velocity;
    for (uint32_t b = 0; b < count; b++) {
        vf reached = flat_dot(bounds[b].normal, best);
        vf outside = v_less(reached, bounds[b].least);
        for (int tries = 1; v_bits(outside); tries++) {
            vflat on_edge;
            vf found = best_on_edge(bounds, b, max_speed, preferred_velocity, &on_edge);
            best = flat_select(v_and(outside, found), on_edge, best);
            outside = v_unless(found, outside);
            if (b < hard_count) {
                best = (vflat){v_unless(outside, best.x), v_unless(outside, best.z)};
                break;
            }
            vf kept = v_set(tries < MOTES_TRIES ? MOTES_CONCESSION : 0);
            vf eased = v_add(reached, v_mul(v_sub(bounds[b].least, reached), kept));
            bounds[b].least = v_select(outside, eased, bounds[b].least);
            if (tries == MOTES_TRIES) {
                break;
            }
        }
    }
    return best;
}

/* Everyone who is hindered keeps to the right, so a standoff turns into a roundabout. */
VECTOR vflat turned_velocity(const vbound *bounds, uint32_t count, vflat preferred_velocity,
                             vf turn) {
    vf excess = v_zero();
    for (uint32_t b = 0; b < count; b++) {
        excess =
            v_max(v_sub(bounds[b].least, flat_dot(bounds[b].normal, preferred_velocity)), excess);
    }
    vf whole =
        v_mul(safe_length(flat_dot(preferred_velocity, preferred_velocity)), v_set(MOTES_HINDERED));
    turn = v_mul(turn, v_min(v_div(excess, whole), v_set(1)));
    return flat_scale(
        flat_add(preferred_velocity, flat_scale(flat_right(preferred_velocity), turn)),
        v_div(v_set(1), v_sqrt(v_add(v_set(1), v_mul(turn, turn)))));
}

/* Goes toward `best` as far as the acceleration allows, or the hard bounds demand. */
VECTOR vflat eased_velocity(const vbound *hard, uint32_t count, vflat now, vflat best, vf most) {
    vflat change = flat_sub(best, now);
    vf share = share_within(flat_dot(change, change), most);
    for (uint32_t b = 0; b < count; b++) {
        vf lack = v_sub(hard[b].least, flat_dot(hard[b].normal, now));
        vf gain = v_max(flat_dot(hard[b].normal, change), v_set(MOTES_NO_LENGTH));
        share = v_max(v_div(lack, gain), share);
    }
    return flat_select(v_less(share, v_set(1)), flat_add(now, flat_scale(change, share)), best);
}

static void kernel_avoid(motes_agent_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i += LANES) {
        vwalker self;
        self.row = vi_load(batch->self + i);
        quad sphere = row_sphere(batch, batch->self + i);
        self.x = flat_of(sphere.part);
        self.v = flat_of(row_velocity(batch, batch->self + i));
        self.y = sphere.part.y;
        self.radius = sphere.last;
        self.max_speed = v_load(batch->max_speed + i);
        vflat preferred_velocity = {v_load(batch->preferred_velocity[0] + i),
                                    v_load(batch->preferred_velocity[2] + i)};
        preferred_velocity = flat_scale(
            preferred_velocity,
            share_within(flat_dot(preferred_velocity, preferred_velocity), self.max_speed));
        vf speed_share =
            v_div(flat_dot(self.v, preferred_velocity),
                  v_max(flat_dot(preferred_velocity, preferred_velocity), v_set(MOTES_NO_LENGTH)));
        vf slowed = v_min(v_max(v_sub(v_set(1), speed_share), v_zero()), v_set(1));
        self.inverse_horizon =
            v_min(v_div(v_add(v_set(1), v_mul(slowed, v_set(MOTES_HORIZON_SHRINK))),
                        v_load(batch->horizon + i)),
                  v_set(1 / batch->dt));

        /* The hard bounds end where the others begin. They lie farthest first. */
        vbound all[MOTES_MAX_BOUNDS];
        vbound *soft = all + MOTES_MAX_AGENT_NEIGHBORS;
        uint32_t hard_count = 0, count = 0;
        for (; count < batch->wall_count; count++) {
            soft[count] = (vbound){{v_load(batch->wall_normal[count][0] + i),
                                    v_load(batch->wall_normal[count][2] + i)},
                                   v_load(batch->wall_least[count] + i)};
        }
        for (uint32_t n = 0; n < batch->neighbor_count; n++) {
            hard_count += bounds_of_neighbor(batch, &self, batch->neighbors[n] + i,
                                             soft - hard_count - 1, &soft[count++]);
        }
        vbound *bounds = soft - hard_count;
        count += hard_count;

        vf turn = v_mul(v_add(slowed, v_set(MOTES_LEAST_TURN)), v_load(batch->sidestep + i));
        preferred_velocity = turned_velocity(bounds, count, preferred_velocity, turn);
        vflat best = best_velocity(bounds, hard_count, count, self.max_speed, preferred_velocity);
        best = eased_velocity(bounds, hard_count, self.v, best, v_load(batch->max_change + i));
        v_store(batch->chosen[0] + i, best.x);
        v_store(batch->chosen[2] + i, best.z);
    }
}

#endif
