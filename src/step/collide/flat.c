#include "step/collide/flat.h"

bool motes_leaves_plane(const motes_placed *placed, int axis) {
    const motes_pose *a = &placed->surface.start_pose, *b = &placed->surface.pose;
    const motes_vec3 along = vec3_sub(vec3_all(1), vec3_without(vec3_all(1), axis));
    return placed->resizes ||
           (placed->surface.moving &&
            (vec3_axis(a->position, axis) != vec3_axis(b->position, axis) ||
             vec3_largest(vec3_sub(basis_undo(&a->basis, along), basis_undo(&b->basis, along))) >
                 2 * MOTES_TOLERANCE));
}

/* A slanted face that shifts along the locked axis moves its cut along the cut's own normal. */
static motes_vec3 shift_of_cut(motes_vec3 shift, motes_vec3 slant, int axis) {
    return vec3_along(vec3_without(shift, axis), vec3_without(slant, axis),
                      vec3_axis(slant, axis) * vec3_axis(shift, axis));
}

/* If the face that a lane hit last round closes in too, only their corner keeps clear of both. */
static motes_vec3 shift_between(const motes_sweeping *sweeping, uint32_t i, motes_vec3 slant) {
    const motes_hits *hits = &sweeping->hits;
    const int axis = sweeping->plan->locked_axis;
    const motes_vec3 shift = VEC3_AT(hits->shift, i), alone = shift_of_cut(shift, slant, axis);
    const float fraction = hits->fraction[i];
    if (motes_word_at(hits->ridden, i) != motes_word_at(hits->surface, i) || !(fraction < 1)) {
        return alone;
    }
    const motes_vec3 last = sweeping->slant[i], normal = vec3_without(slant, axis),
                     other = vec3_without(last, axis),
                     travel = vec3_sub(VEC3_AT(hits->state.x, i), VEC3_AT(hits->from, i));
    const float room = motes_max(vec3_dot(last, vec3_sub(travel, shift)), 0) * fraction;
    const float advance = vec3_axis(slant, axis) * vec3_axis(shift, axis),
                other_advance =
                    vec3_axis(last, axis) * vec3_axis(shift, axis) - room / (1 - fraction);
    const float cosine = vec3_dot(normal, other), sine_squared = 1 - cosine * cosine;
    const float lack = other_advance - advance * cosine;
    if (!(sine_squared > MOTES_CREASE && lack > 0 && advance > other_advance * cosine)) {
        return alone;
    }
    return vec3_along(alone, vec3_along(other, normal, -cosine), lack / sine_squared);
}

static bool is_true_hit(const motes_sweeping *sweeping, uint32_t i) {
    return sweeping->met_pieces &&
           sweeping->hit_piece[i].collider == motes_word_at(sweeping->hits.surface, i) &&
           sweeping->hit_piece[i].is_true;
}

void motes_flatten_hits(motes_sweeping *sweeping) {
    motes_hits *hits = &sweeping->hits;
    const int axis = sweeping->plan->locked_axis;
    MOTES_FOR_LANES(i, hits->hit[word]) {
        const motes_vec3 normal = VEC3_AT(hits->normal, i);
        const float length = vec3_length(vec3_without(normal, axis));
        const motes_vec3 slant = vec3_scale(normal, 1 / length);
        VEC3_PUT(hits->normal, i, vec3_without(slant, axis));
        hits->gap[i] /= length;
        if (hits->moving && !sweeping->only_killers && !is_true_hit(sweeping, i)) {
            sweeping->hit_piece[i].ride =
                vec3_scale(VEC3_AT(hits->shift, i), 1 - hits->fraction[i]);
        }
        if (hits->moving && hits->shift[axis][i] != 0) {
            const motes_vec3 shift = shift_between(sweeping, i, slant);
            VEC3_PUT(hits->shift, i, shift);
        }
        hits->shift[axis][i] = 0;
        sweeping->slant[i] = slant;
    }
}

void motes_unflatten_rides(motes_sweeping *sweeping) {
    motes_hits *hits = &sweeping->hits;
    const int axis = sweeping->plan->locked_axis;
    MOTES_FOR_LANES(i, hits->hit[word]) {
        const motes_vec3 ride = sweeping->hit_piece[i].ride;
        if (vec3_axis(ride, axis) != 0) {
            VEC3_PUT(hits->ride, i, ride);
        }
    }
}
