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
    vf haste; /* 1 / horizon */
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
    vf haste = v_select(too_close, parting, self->haste);
    vflat from_cap = flat_sub(closing, flat_scale(offset, haste));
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
    vf depth = v_select(on_cap, v_sub(v_mul(reach, haste), root), v_neg(flat_dot(closing, normal)));
    vf least = v_add(flat_dot(normal, self->v), v_mul(depth, v_set(0.5f)));
    return (vbound){normal, v_min(least, v_mul(self->max_speed, v_set(MOTES_MOST_ASKED)))};
}

/* Gives the neighbour's two bounds, and whether the firm one matters to any lane. */
VECTOR bool bounds_of_neighbor(const motes_squad *squad, const vwalker *self,
                               const uint32_t *others, vbound *firm, vbound *soft) {
    vi other = vi_load(others);
    quad sphere = row_sphere(squad, others);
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
    vflat closing = flat_sub(self->v, flat_of(row_velocity(squad, others)));
    float parting = 1 / (squad->step > MOTES_PARTING ? squad->step : MOTES_PARTING);
    *soft =
        bound_unless(absent, reciprocal_bound(self, offset, squared, closing,
                                              v_mul(touching, v_set(MOTES_BERTH)), v_set(parting)));

    vf distance = v_sqrt(squared);
    vf allowed = v_mul(v_max(v_sub(distance, touching), v_zero()), v_set(0.5f / squad->step));
    vf tangled = v_less(distance, v_mul(touching, v_set(MOTES_TANGLED)));
    vf needless = v_or(v_or(absent, tangled), v_at_most(self->max_speed, allowed));
    if (v_bits(needless) == ALL_LANES) {
        return false;
    }
    *firm = bound_unless(needless,
                         (vbound){flat_scale(offset, v_div(v_set(-1), distance)), v_neg(allowed)});
    return true;
}

/* The point nearest the wish on the edge of bounds[last], within those before it and the top speed.
 * Returns the lanes that have one. */
VECTOR vf best_on_edge(const vbound *bounds, uint32_t last, vf max_speed, vflat wish, vflat *best) {
    vbound edge = bounds[last];
    vflat along = flat_right(edge.normal), foot = flat_scale(edge.normal, edge.least);
    vf room = v_sub(v_mul(max_speed, max_speed), v_mul(edge.least, edge.least));
    vf high = v_sqrt(v_max(room, v_zero())), low = v_neg(high);
    vf shut = v_less(room, v_zero()), slack = v_mul(max_speed, v_set(MOTES_PARALLEL));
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
    *best = flat_add(foot, flat_scale(along, v_min(v_max(flat_dot(wish, along), low), high)));
    return v_unless(shut, v_at_most(low, high));
}

/* Takes the bounds in order of importance. One that cannot be met gives way by stages, at worst to
 * the velocity found so far, and later ones may not worsen it. Standing still meets the firm ones.
 */
VECTOR vflat best_velocity(vbound *bounds, uint32_t firm_count, uint32_t count, vf max_speed,
                           vflat wish) {
    vflat best = wish;
    for (uint32_t b = 0; b < count; b++) {
        vf reached = flat_dot(bounds[b].normal, best);
        vf outside = v_less(reached, bounds[b].least);
        for (int tries = 1; v_bits(outside); tries++) {
            vflat on_edge;
            vf found = best_on_edge(bounds, b, max_speed, wish, &on_edge);
            best = flat_select(v_and(outside, found), on_edge, best);
            outside = v_unless(found, outside);
            if (b < firm_count) {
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
VECTOR vflat turned_wish(const vbound *bounds, uint32_t count, vflat wish, vf turn) {
    vf excess = v_zero();
    for (uint32_t b = 0; b < count; b++) {
        excess = v_max(v_sub(bounds[b].least, flat_dot(bounds[b].normal, wish)), excess);
    }
    vf whole = v_mul(safe_length(flat_dot(wish, wish)), v_set(MOTES_HINDERED));
    turn = v_mul(turn, v_min(v_div(excess, whole), v_set(1)));
    return flat_scale(flat_add(wish, flat_scale(flat_right(wish), turn)),
                      v_div(v_set(1), v_sqrt(v_add(v_set(1), v_mul(turn, turn)))));
}

/* Goes toward `best` as far as the acceleration allows, or the firm bounds demand. */
VECTOR vflat eased_velocity(const vbound *firm, uint32_t count, vflat now, vflat best, vf most) {
    vflat change = flat_sub(best, now);
    vf share = share_within(flat_dot(change, change), most);
    for (uint32_t b = 0; b < count; b++) {
        vf lack = v_sub(firm[b].least, flat_dot(firm[b].normal, now));
        vf gain = v_max(flat_dot(firm[b].normal, change), v_set(MOTES_NO_LENGTH));
        share = v_max(v_div(lack, gain), share);
    }
    return flat_select(v_less(share, v_set(1)), flat_add(now, flat_scale(change, share)), best);
}

static void kernel_avoid(motes_squad *squad) {
    for (uint32_t i = 0; i < squad->count; i += LANES) {
        vwalker self;
        self.row = vi_load(squad->self + i);
        quad sphere = row_sphere(squad, squad->self + i);
        self.x = flat_of(sphere.part);
        self.v = flat_of(row_velocity(squad, squad->self + i));
        self.y = sphere.part.y;
        self.radius = sphere.last;
        self.max_speed = v_load(squad->max_speed + i);
        vflat wish = {v_load(squad->wish[0] + i), v_load(squad->wish[2] + i)};
        wish = flat_scale(wish, share_within(flat_dot(wish, wish), self.max_speed));
        vf pace =
            v_div(flat_dot(self.v, wish), v_max(flat_dot(wish, wish), v_set(MOTES_NO_LENGTH)));
        vf slowed = v_min(v_max(v_sub(v_set(1), pace), v_zero()), v_set(1));
        self.haste = v_min(
            v_div(v_add(v_set(1), v_mul(slowed, v_set(MOTES_CRUSH))), v_load(squad->horizon + i)),
            v_set(1 / squad->step));

        /* The firm bounds end where the others begin. They lie farthest first. */
        vbound all[MOTES_MAX_BOUNDS];
        vbound *soft = all + MOTES_MAX_AGENT_NEIGHBORS;
        uint32_t firm_count = 0, count = 0;
        for (; count < squad->wall_count; count++) {
            soft[count] = (vbound){{v_load(squad->wall_normal[count][0] + i),
                                    v_load(squad->wall_normal[count][2] + i)},
                                   v_load(squad->wall_least[count] + i)};
        }
        for (uint32_t n = 0; n < squad->neighbor_count; n++) {
            firm_count += bounds_of_neighbor(squad, &self, squad->neighbors[n] + i,
                                             soft - firm_count - 1, &soft[count++]);
        }
        vbound *bounds = soft - firm_count;
        count += firm_count;

        vf turn = v_mul(v_add(slowed, v_set(MOTES_LEAST_TURN)), v_load(squad->sidestep + i));
        wish = turned_wish(bounds, count, wish, turn);
        vflat best = best_velocity(bounds, firm_count, count, self.max_speed, wish);
        best = eased_velocity(bounds, firm_count, self.v, best, v_load(squad->max_change + i));
        v_store(squad->chosen[0] + i, best.x);
        v_store(squad->chosen[2] + i, best.z);
    }
}

#endif
