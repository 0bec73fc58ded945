#include "base/vec3.h"
#include "kernels/kernels.h"

#include <float.h>

static void record_hit(const motes_surface *surface, motes_hits *c, uint32_t i, float fraction,
                       float gap, motes_vec3 normal, motes_vec3 shift) {
    motes_set_bit(c->hit, i);
    c->fraction[i] = fraction;
    c->gap[i] = gap;
    VEC3_PUT(c->normal, i, normal);
    c->restitution[i] = surface->restitution;
    c->friction[i] = surface->friction;
    motes_set_word(c->surface, i, c->surface_index);
    if (c->moving) {
        VEC3_PUT(c->shift, i, shift);
        c->velocity_scale[i] = surface->velocity_scale;
    }
}

static void kernel_bound_paths(const motes_hits *c, motes_box *bounds) {
    *bounds = (motes_box){vec3_all(INFINITY), vec3_all(-INFINITY)};
    for (uint32_t i = 0; i < c->count; i++) {
        if (c->fraction[i] >= 0) {
            motes_vec3 from = VEC3_AT(c->from, i), to = VEC3_AT(c->state.x, i);
            bounds->min = vec3_min(vec3_min(from, to), bounds->min);
            bounds->max = vec3_max(vec3_max(from, to), bounds->max);
        }
    }
}

static void kernel_sweep_plane(const motes_surface *surface, motes_hits *c) {
    motes_vec3 normal = surface->plane.normal;
    for (uint32_t i = 0; i < c->count; i++) {
        motes_vec3 from = VEC3_AT(c->from, i), to = VEC3_AT(c->state.x, i);
        float level = surface->plane.level + motes_lane(c->radius, i);
        float gap = vec3_dot(normal, from) - level, end_gap = vec3_dot(normal, to) - level;
        motes_vec3 reach = vec3_add(vec3_abs(from), vec3_abs(to)), v = VEC3_AT(c->state.v, i);
        float tolerance = (vec3_dot(vec3_abs(normal), reach) + fabsf(level)) * MOTES_TOLERANCE +
                          MOTES_LEAST_TOLERANCE;
        bool presses = c->pressing_hits && end_gap < tolerance &&
                       vec3_dot(normal, v) < -MOTES_PRESSING * vec3_length(v);
        if (!(end_gap < c->slack * tolerance) && !presses) {
            continue;
        }
        gap = gap >= MOTES_SUNK * tolerance && gap <= tolerance ? 0 : gap;
        float fraction = gap > 0 ? gap / motes_max(gap - motes_min(end_gap, 0), FLT_MIN) : 0;
        if (fraction < c->fraction[i]) {
            record_hit(surface, c, i, fraction, gap, normal, vec3_all(0));
        }
    }
}

static bool comes_near(const motes_box *box, motes_vec3 from, motes_vec3 to, float radius) {
    motes_vec3 low = vec3_min(from, to), high = vec3_max(from, to);
    for (int axis = 0; axis < 3; axis++) {
        if (!(vec3_axis(low, axis) <= vec3_axis(box->max, axis) + radius &&
              vec3_axis(box->min, axis) - radius <= vec3_axis(high, axis))) {
            return false;
        }
    }
    return true;
}

static motes_vec3 shift_under(const motes_surface *surface, motes_vec3 from, float share) {
    motes_vec3 carried = pose_apply(&surface->pose, pose_undo(&surface->start_pose, from));
    return vec3_scale(vec3_sub(carried, from), share);
}

/* The path takes `seconds`. If the surface moves, `paths->shift` is set already. */
static void put_in_frame(const motes_surface *surface, const motes_hits *c, motes_paths *paths,
                         uint32_t i, motes_vec3 from, motes_vec3 to, float seconds) {
    motes_vec3 v = VEC3_AT(c->state.v, i);
    float reach = (vec3_largest(from) + vec3_largest(to)) +
                  (vec3_largest(surface->pose.position) + motes_lane(c->radius, i));
    paths->tolerance[i] = reach * MOTES_TOLERANCE + MOTES_LEAST_TOLERANCE;
    if (surface->moving) {
        motes_vec3 shift = VEC3_AT(paths->shift, i);
        from = vec3_add(from, shift);
        float handover =
            motes_handover(motes_lane(c->whole_dt, i), c->world_dt, surface->velocity_scale);
        v = vec3_sub(v, vec3_scale(shift, handover / seconds));
    }
    VEC3_PUT(paths->from, i, pose_undo(&surface->pose, from));
    VEC3_PUT(paths->to, i, pose_undo(&surface->pose, to));
    if (c->pressing_hits) {
        VEC3_PUT(paths->velocity, i, basis_undo(&surface->pose.basis, v));
    }
}

static void kernel_find_colliders(const motes_hits *c, motes_nearby *nearby) {
    for (uint32_t k = 0; k < nearby->count; k++) {
        nearby->octets[k] = 0;
        for (uint32_t i = 0; i < c->count; i++) {
            bool near = c->fraction[i] >= 0;
            for (int axis = 0; near && axis < 3; axis++) {
                const float from = c->from[axis][i], to = c->state.x[axis][i];
                const float low = motes_min(from, to) - motes_lane(c->radius, i);
                const float high = motes_max(from, to) + motes_lane(c->radius, i);
                near = low <= nearby->planes[axis + 3][k] && nearby->planes[axis][k] <= high;
            }
            nearby->octets[k] |= (uint32_t)near << i / MOTES_OCTET;
        }
    }
}

static bool kernel_enter_frame(const motes_surface *surface, const motes_hits *c, uint32_t octets,
                               motes_paths *paths) {
    bool any = false;
    paths->idle_octets = 0;
    for (uint32_t i = 0; i < motes_padded(c->count); i++) {
        paths->fraction[i] = -1;
        if (i >= c->count || !(octets >> i / MOTES_OCTET & 1) || !(c->fraction[i] >= 0)) {
            continue;
        }
        motes_vec3 from = VEC3_AT(c->from, i), to = VEC3_AT(c->state.x, i);
        if (!comes_near(&surface->bounds, from, to, motes_lane(c->radius, i))) {
            continue;
        }
        any = true;
        paths->fraction[i] = c->fraction[i];
        if (surface->moving) {
            float share = c->remaining[i] / motes_lane(c->whole_dt, i);
            VEC3_PUT(paths->shift, i,
                     motes_word_at(c->ridden, i) == c->surface_index
                         ? VEC3_AT(c->ride, i)
                         : shift_under(surface, from, share));
        }
        put_in_frame(surface, c, paths, i, from, to, c->remaining[i]);
    }
    return any;
}

static bool enter_lane_in_piece(const motes_surface *surface, const motes_hits *c,
                                motes_piece *piece, motes_paths *paths, uint32_t i) {
    const float before = piece->left_before, after = piece->left_after;
    const float left = motes_max(c->remaining[i] / motes_lane(c->whole_dt, i), FLT_MIN);
    /* One that has just hit goes on from that piece, whatever rounding makes of its time. */
    const bool ridden = motes_word_at(c->ridden, i) == c->surface_index;
    const bool rides = ridden && piece->ridden[i] == after;
    const float first = rides ? 0 : motes_max(1 - before / left, 0), last = 1 - after / left;
    if (!(first < last && first < c->fraction[i]) || (ridden && piece->ridden[i] < after) ||
        (piece->instant && first > 0)) {
        return false;
    }
    const motes_vec3 start = VEC3_AT(c->from, i), end = VEC3_AT(c->state.x, i),
                     travel = vec3_sub(end, start), from = vec3_along(start, travel, first),
                     to = piece->instant || after == 0 ? end : vec3_along(start, travel, last);
    if (!comes_near(&surface->bounds, from, to, motes_lane(c->radius, i))) {
        return false;
    }
    const float share = last - first, time = motes_min(left * share / (before - after), 1);
    piece->first[i] = first;
    piece->share[i] = share;
    piece->time[i] = time;
    if (surface->moving) {
        VEC3_PUT(paths->shift, i,
                 rides && piece->rigid ? vec3_scale(VEC3_AT(c->ride, i), share)
                                       : shift_under(surface, from, time));
    }
    put_in_frame(surface, c, paths, i, from, to, motes_max(c->remaining[i] * share, FLT_MIN));
    paths->tolerance[i] *= MOTES_PIECE_TOLERANCES;
    return true;
}

static bool kernel_enter_piece(const motes_surface *surface, const motes_hits *c,
                               motes_piece *piece, motes_paths *paths) {
    bool any = false;
    paths->idle_octets = 0;
    for (uint32_t i = 0; i < motes_padded(c->count); i++) {
        bool near = motes_bit(piece->lanes, i) && enter_lane_in_piece(surface, c, piece, paths, i);
        paths->fraction[i] = near ? INFINITY : -1;
        any |= near;
    }
    return any;
}

static void kernel_leave_frame(const motes_surface *surface, const motes_paths *paths,
                               motes_hits *c) {
    for (uint32_t i = 0; i < c->count; i++) {
        if (motes_bit(paths->hit, i)) {
            record_hit(surface, c, i, paths->fraction[i], paths->gap[i],
                       basis_apply(&surface->pose.basis, VEC3_AT(paths->normal, i)),
                       surface->moving ? VEC3_AT(paths->shift, i) : vec3_all(0));
        }
    }
}
