#include "kernels/kernels.h"
#include "kernels/vec3.h"

#include <float.h>

static void record_hit(const motes_surface *surface, motes_contacts *c, uint32_t i, float fraction,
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

static void kernel_bound_paths(const motes_contacts *c, motes_box *bounds) {
    *bounds = (motes_box){vec3_all(INFINITY), vec3_all(-INFINITY)};
    for (uint32_t i = 0; i < c->count; i++) {
        if (c->fraction[i] >= 0) {
            motes_vec3 from = VEC3_AT(c->from, i), to = VEC3_AT(c->state.x, i);
            bounds->min = vec3_min(vec3_min(from, to), bounds->min);
            bounds->max = vec3_max(vec3_max(from, to), bounds->max);
        }
    }
}

static void kernel_sweep_plane(const motes_surface *surface, motes_contacts *c) {
    motes_vec3 normal = surface->plane.normal;
    for (uint32_t i = 0; i < c->count; i++) {
        motes_vec3 from = VEC3_AT(c->from, i), to = VEC3_AT(c->state.x, i);
        float level = surface->plane.level + motes_lane(c->radius, i);
        float gap = vec3_dot(normal, from) - level, end_gap = vec3_dot(normal, to) - level;
        motes_vec3 reach = vec3_add(vec3_abs(from), vec3_abs(to)), v = VEC3_AT(c->state.v, i);
        float touch =
            (vec3_dot(vec3_abs(normal), reach) + fabsf(level)) * MOTES_TOUCH + MOTES_LEAST_TOUCH;
        bool presses = c->pressing_hits && end_gap < touch &&
                       vec3_dot(normal, v) < -MOTES_PRESSING * vec3_length(v);
        if (!(end_gap < c->slack * touch) && !presses) {
            continue;
        }
        gap = gap >= MOTES_SUNK * touch && gap <= touch ? 0 : gap;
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

static motes_vec3 surface_shift(const motes_surface *surface, const motes_contacts *c, uint32_t i) {
    if (motes_word_at(c->ridden, i) == c->surface_index) {
        return VEC3_AT(c->ride, i);
    }
    motes_vec3 from = VEC3_AT(c->from, i);
    motes_vec3 carried = pose_apply(&surface->pose, pose_undo(&surface->start_pose, from));
    return vec3_scale(vec3_sub(carried, from), c->remaining[i] / motes_lane(c->whole_length, i));
}

static bool kernel_enter_frame(const motes_surface *surface, const motes_contacts *c,
                               motes_paths *paths) {
    bool any = false;
    for (uint32_t i = 0; i < motes_padded(c->count); i++) {
        paths->fraction[i] = -1;
        if (i >= c->count || !(c->fraction[i] >= 0)) {
            continue;
        }
        motes_vec3 from = VEC3_AT(c->from, i), to = VEC3_AT(c->state.x, i),
                   v = VEC3_AT(c->state.v, i);
        float radius = motes_lane(c->radius, i);
        if (!comes_near(&surface->bounds, from, to, radius)) {
            continue;
        }
        any = true;
        paths->fraction[i] = c->fraction[i];
        float reach = (vec3_largest(from) + vec3_largest(to)) +
                      (vec3_largest(surface->pose.position) + radius);
        paths->touch[i] = reach * MOTES_TOUCH + MOTES_LEAST_TOUCH;
        if (surface->moving) {
            motes_vec3 shift = surface_shift(surface, c, i);
            VEC3_PUT(paths->shift, i, shift);
            from = vec3_add(from, shift);
            float handover = motes_handover(motes_lane(c->whole_length, i), c->world_length,
                                            surface->velocity_scale);
            v = vec3_sub(v, vec3_scale(shift, handover / c->remaining[i]));
        }
        VEC3_PUT(paths->from, i, pose_undo(&surface->pose, from));
        VEC3_PUT(paths->to, i, pose_undo(&surface->pose, to));
        if (c->pressing_hits) {
            VEC3_PUT(paths->velocity, i, basis_undo(&surface->pose.basis, v));
        }
    }
    return any;
}

static void kernel_leave_frame(const motes_surface *surface, const motes_paths *paths,
                               motes_contacts *c) {
    for (uint32_t i = 0; i < c->count; i++) {
        if (motes_bit(paths->hit, i)) {
            record_hit(surface, c, i, paths->fraction[i], paths->gap[i],
                       basis_apply(&surface->pose.basis, VEC3_AT(paths->normal, i)),
                       surface->moving ? VEC3_AT(paths->shift, i) : vec3_all(0));
        }
    }
}
