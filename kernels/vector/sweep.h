/* Finding the first surface on each particle's way. */
#include "kernels/kernels.h"
#include "kernels/vector/impact.h"

#include <math.h>

VECTOR void record_hits(const motes_surface *surface, motes_contacts *c, uint32_t i, vf hit,
                        vf fraction, vf gap, v3 normal, v3 shift) {
    mask_add(c->hit, i, v_bits(hit));
    v_store_where(hit, c->fraction + i, fraction);
    v_store_where(hit, c->gap + i, gap);
    V3_PUT_WHERE(hit, c->normal, i, normal);
    v_store_where(hit, c->restitution + i, v_set(surface->restitution));
    v_store_where(hit, c->friction + i, v_set(surface->friction));
    v_store_where(hit, c->surface + i, v_of(vi_set(c->surface_index)));
    if (c->moving) {
        V3_PUT_WHERE(hit, c->shift, i, shift);
        v_store_where(hit, c->velocity_scale + i, v_set(surface->velocity_scale));
    }
}

static void kernel_bound_paths(const motes_contacts *c, motes_box *bounds) {
    *bounds = (motes_box){vec3_all(INFINITY), vec3_all(-INFINITY)};
    v3 low = v3_set(bounds->min), high = v3_set(bounds->max);
    for (uint32_t i = 0; i < c->count; i += LANES) {
        vf active = v_at_most(v_zero(), v_load(c->fraction + i));
        v3 from = V3_AT(c->from, i), to = V3_AT(c->state.x, i);
        low = v3_select(active, v3_min(v3_min(from, to), low), low);
        high = v3_select(active, v3_max(v3_max(from, to), high), high);
    }
    float lows[3][LANES], highs[3][LANES];
    V3_PUT(lows, 0, low);
    V3_PUT(highs, 0, high);
    for (uint32_t lane = 0; lane < LANES; lane++) {
        bounds->min = vec3_min(VEC3_AT(lows, lane), bounds->min);
        bounds->max = vec3_max(VEC3_AT(highs, lane), bounds->max);
    }
}

static void kernel_sweep_plane(const motes_surface *surface, motes_contacts *c) {
    const v3 normal = v3_set(surface->plane.normal);
    for (uint32_t i = 0; i < c->count; i += LANES) {
        vf level = v_add(v_set(surface->plane.level), v_lanes(c->radius, i));
        v3 to = V3_AT(c->state.x, i);
        vf end_gap = v_sub(v3_dot(normal, to), level);
        if (!c->pressing_hits && !v_bits(end_gap)) {
            continue;
        }
        v3 from = V3_AT(c->from, i);
        vf touch = plane_touch(normal, level, from, to);
        vf hit = v_less(end_gap, v_mul(v_set(c->slack), touch));
        if (c->pressing_hits) {
            v3 v = V3_AT(c->state.v, i);
            vf presses = v_less(v3_dot(normal, v), v_mul(v_set(-MOTES_PRESSING), v3_length(v)));
            hit = v_or(hit, v_and(v_less(end_gap, touch), presses));
        }
        if (!v_bits(hit)) {
            continue;
        }
        vf gap = plane_gap(normal, level, from, touch), fraction = plane_fraction(gap, end_gap);
        hit = v_and(hit, v_less(fraction, v_load(c->fraction + i)));
        record_hits(surface, c, i, hit, fraction, gap, normal, v3_zero());
    }
}

VECTOR v3 into_basis(const motes_basis *basis, v3 a) {
    return (v3){v3_dot(v3_set(basis->x), a), v3_dot(v3_set(basis->y), a),
                v3_dot(v3_set(basis->z), a)};
}

VECTOR v3 out_of_basis(const motes_basis *basis, v3 a) {
    return v3_along(v3_along(v3_scale(v3_set(basis->x), a.x), v3_set(basis->y), a.y),
                    v3_set(basis->z), a.z);
}

VECTOR v3 into_pose(const motes_pose *pose, v3 point) {
    return into_basis(&pose->basis, v3_sub(point, v3_set(pose->position)));
}

VECTOR vf all_at_most(v3 a, v3 b) {
    return v_and(v_and(v_at_most(a.x, b.x), v_at_most(a.y, b.y)), v_at_most(a.z, b.z));
}

VECTOR v3 surface_shift(const motes_surface *surface, const motes_contacts *c, uint32_t i,
                        v3 from) {
    v3 local = into_pose(&surface->start_pose, from);
    v3 carried = v3_add(out_of_basis(&surface->pose.basis, local), v3_set(surface->pose.position));
    v3 shift = v3_scale(v3_sub(carried, from),
                        v_div(v_load(c->remaining + i), v_lanes(c->whole_length, i)));
    return v3_select(vi_equal(vi_load(c->ridden + i), vi_set(c->surface_index)), V3_AT(c->ride, i),
                     shift);
}

static bool kernel_enter_frame(const motes_surface *surface, const motes_contacts *c,
                               motes_paths *paths) {
    bool any = false;
    for (uint32_t i = 0; i < motes_padded(c->count); i += LANES) {
        if (i >= c->count) {
            v_store(paths->fraction + i, v_set(-1));
            continue;
        }
        v3 from = V3_AT(c->from, i), to = V3_AT(c->state.x, i);
        vf radius = v_lanes(c->radius, i), best = v_load(c->fraction + i);
        v3 margin = {radius, radius, radius};
        vf near = v_and(all_at_most(v3_min(from, to), v3_add(v3_set(surface->bounds.max), margin)),
                        all_at_most(v3_sub(v3_set(surface->bounds.min), margin), v3_max(from, to)));
        near = v_and(near, v_at_most(v_zero(), best));
        v_store(paths->fraction + i, v_select(near, best, v_set(-1)));
        if (!v_bits(near)) {
            continue;
        }
        any = true;
        vf reach = v_add(v_add(v3_largest(from), v3_largest(to)),
                         v_add(v_set(vec3_largest(surface->pose.position)), radius));
        v_store(paths->touch + i,
                v_add(v_mul(reach, v_set(MOTES_TOUCH)), v_set(MOTES_LEAST_TOUCH)));
        v3 v = V3_AT(c->state.v, i);
        if (surface->moving) {
            v3 shift = surface_shift(surface, c, i, from);
            V3_PUT(paths->shift, i, shift);
            from = v3_add(from, shift);
            if (c->pressing_hits) {
                vf handover = handover_of(c, i, v_set(surface->velocity_scale));
                v = v3_sub(v, v3_scale(shift, v_div(handover, v_load(c->remaining + i))));
            }
        }
        V3_PUT(paths->from, i, into_pose(&surface->pose, from));
        V3_PUT(paths->to, i, into_pose(&surface->pose, to));
        if (c->pressing_hits) {
            V3_PUT(paths->velocity, i, into_basis(&surface->pose.basis, v));
        }
    }
    return any;
}

static void kernel_leave_frame(const motes_surface *surface, const motes_paths *paths,
                               motes_contacts *c) {
    for (uint32_t i = 0; i < c->count; i += LANES) {
        uint32_t bits = mask_get(paths->hit, i);
        if (bits) {
            record_hits(surface, c, i, v_mask(bits), v_load(paths->fraction + i),
                        v_load(paths->gap + i),
                        out_of_basis(&surface->pose.basis, V3_AT(paths->normal, i)),
                        surface->moving ? V3_AT(paths->shift, i) : v3_zero());
        }
    }
}
