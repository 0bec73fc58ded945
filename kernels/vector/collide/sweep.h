/* Finding the first surface on each particle's way. */
#include "kernels/kernels.h"
#include "kernels/vector/collide/impact.h"
#include "kernels/vector/collide/octets.h"

#include <float.h>
#include <math.h>

VECTOR void record_hits(const motes_surface *surface, motes_hits *c, uint32_t i, vf hit,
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

static void kernel_bound_paths(const motes_hits *c, motes_box *bounds) {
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

static void kernel_sweep_plane(const motes_surface *surface, motes_hits *c) {
    const v3 normal = v3_set(surface->plane.normal);
    /* Which vectors end behind it is hard to predict, so a loop with no branch finds out first. */
    uint32_t behind = c->pressing_hits ? UINT32_MAX : 0;
    for (uint32_t i = 0; i < c->count; i += LANES) {
        vf level = v_add(v_set(surface->plane.level), v_lanes(c->radius, i));
        vf end_gap = v_sub(v3_dot(normal, V3_AT(c->state.x, i)), level);
        behind |= (uint32_t)(v_bits(v_unless(v_load(c->fraction + i), end_gap)) != 0)
                  << i / MOTES_OCTET;
    }
    FOR_VECTORS(i, behind, c->count) {
        vf level = v_add(v_set(surface->plane.level), v_lanes(c->radius, i));
        v3 to = V3_AT(c->state.x, i);
        vf end_gap = v_sub(v3_dot(normal, to), level);
        v3 from = V3_AT(c->from, i);
        vf tolerance = plane_tolerance(normal, level, from, to);
        vf hit = v_less(end_gap, v_mul(v_set(c->slack), tolerance));
        if (c->pressing_hits) {
            v3 v = V3_AT(c->state.v, i);
            vf presses = v_less(v3_dot(normal, v), v_mul(v_set(-MOTES_PRESSING), v3_length(v)));
            hit = v_or(hit, v_and(v_less(end_gap, tolerance), presses));
        }
        if (!v_bits(hit)) {
            continue;
        }
        vf gap = plane_gap(normal, level, from, tolerance), fraction = plane_fraction(gap, end_gap);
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

VECTOR vf comes_near(const motes_box *box, v3 from, v3 to, vf radius) {
    v3 margin = {radius, radius, radius};
    return v_and(v3_all_at_most(v3_min(from, to), v3_add(v3_set(box->max), margin)),
                 v3_all_at_most(v3_sub(v3_set(box->min), margin), v3_max(from, to)));
}

VECTOR v3 shift_under(const motes_surface *surface, v3 from, vf share) {
    v3 local = into_pose(&surface->start_pose, from);
    v3 carried = v3_add(out_of_basis(&surface->pose.basis, local), v3_set(surface->pose.position));
    return v3_scale(v3_sub(carried, from), share);
}

VECTOR vf lanes_ridden(const motes_hits *c, uint32_t i) {
    return vi_equal(vi_load(c->ridden + i), vi_set(c->surface_index));
}

VECTOR void put_in_frame(const motes_surface *surface, const motes_hits *c, motes_paths *paths,
                         uint32_t i, v3 from, v3 to, vf seconds) {
    vf reach = v_add(v_add(v3_largest(from), v3_largest(to)),
                     v_add(v_set(vec3_largest(surface->pose.position)), v_lanes(c->radius, i)));
    v_store(paths->tolerance + i,
            v_add(v_mul(reach, v_set(MOTES_TOLERANCE)), v_set(MOTES_LEAST_TOLERANCE)));
    v3 v = V3_AT(c->state.v, i);
    if (surface->moving) {
        v3 shift = V3_AT(paths->shift, i);
        from = v3_add(from, shift);
        if (c->pressing_hits) {
            vf handover = handover_of(c, i, v_set(surface->velocity_scale));
            v = v3_sub(v, v3_scale(shift, v_div(handover, seconds)));
        }
    }
    V3_PUT(paths->from, i, into_pose(&surface->pose, from));
    V3_PUT(paths->to, i, into_pose(&surface->pose, to));
    if (c->pressing_hits) {
        V3_PUT(paths->velocity, i, into_basis(&surface->pose.basis, v));
    }
}

/* Tries every pair, since in a batch of scattered particles, branches cost more than they save. */
static void kernel_find_colliders(const motes_hits *c, motes_nearby *nearby) {
    const uint32_t count = c->count, collider_count = nearby->count;
    memset(nearby->octets, 0, collider_count * sizeof *nearby->octets);
    uint32_t met[MOTES_BATCH / LANES], any = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        const vf open = v_at_most(v_zero(), v_load(c->fraction + i));
        vi bits = vi_set(0);
        if (v_bits(open)) {
            const v3 from = V3_AT(c->from, i), to = V3_AT(c->state.x, i);
            const vf radius = v_lanes(c->radius, i);
            const v3 margin = {radius, radius, radius};
            const v3 low = v3_sub(v3_min(from, to), margin),
                     high = v3_add(v3_max(from, to), margin);
            for (size_t k = collider_count; k-- > 0;) {
                const vf near = v_and(v3_all_at_most(low, v3_set(VEC3_AT(nearby->planes + 3, k))),
                                      v3_all_at_most(v3_set(VEC3_AT(nearby->planes, k)), high));
                bits = vi_sub(vi_add(bits, bits), vi_of(near));
            }
        }
        met[i / LANES] = vi_union(vi_and(bits, vi_of(open)));
        any |= (uint32_t)(met[i / LANES] != 0) << i / MOTES_OCTET;
    }
    FOR_VECTORS(i, any, count) {
        for (uint64_t bits = met[i / LANES]; bits;) {
            nearby->octets[motes_take_bit(&bits)] |= 1u << i / MOTES_OCTET;
        }
    }
}

static bool kernel_enter_frame(const motes_surface *surface, const motes_hits *c, uint32_t octets,
                               motes_paths *paths) {
    uint32_t busy = 0;
    for (uint32_t i = 0; i < motes_padded(c->count); i += LANES) {
        v_store(paths->fraction + i, v_set(-1));
    }
    FOR_VECTORS(i, octets, c->count) {
        vf best = v_load(c->fraction + i), near = v_at_most(v_zero(), best);
        if (!v_bits(near)) {
            continue;
        }
        v3 from = V3_AT(c->from, i), to = V3_AT(c->state.x, i);
        near = v_and(near, comes_near(&surface->bounds, from, to, v_lanes(c->radius, i)));
        if (!v_bits(near)) {
            continue;
        }
        v_store(paths->fraction + i, v_select(near, best, v_set(-1)));
        busy |= 1u << i / MOTES_OCTET;
        vf remaining = v_load(c->remaining + i);
        if (surface->moving) {
            v3 shift = shift_under(surface, from, v_div(remaining, v_lanes(c->whole_dt, i)));
            V3_PUT(paths->shift, i, v3_select(lanes_ridden(c, i), V3_AT(c->ride, i), shift));
        }
        put_in_frame(surface, c, paths, i, from, to, remaining);
    }
    paths->idle_octets = ~busy;
    return busy != 0;
}

/* Returns the lanes that come near. */
VECTOR vf enter_lanes_in_piece(const motes_surface *surface, const motes_hits *c,
                               motes_piece *piece, motes_paths *paths, uint32_t i, vf near) {
    const vf zero = v_zero(), one = v_set(1), remaining = v_load(c->remaining + i);
    const vf before = v_set(piece->left_before), after = v_set(piece->left_after);
    const vf left = v_max(v_div(remaining, v_lanes(c->whole_dt, i)), v_set(FLT_MIN));
    const vf ridden = lanes_ridden(c, i), ridden_piece = v_load(piece->ridden + i);
    const vf rides = v_and(ridden, v_equal(ridden_piece, after));
    const vf first = v_unless(rides, v_max(v_sub(one, v_div(before, left)), zero));
    const vf last = v_sub(one, v_div(after, left));
    near = v_and(near, v_and(v_less(first, last), v_less(first, v_load(c->fraction + i))));
    near = v_unless(v_and(ridden, v_less(ridden_piece, after)), near);
    near = piece->instant ? v_unless(v_less(zero, first), near) : near;
    if (!v_bits(near)) {
        return near;
    }
    const v3 start = V3_AT(c->from, i), end = V3_AT(c->state.x, i), travel = v3_sub(end, start);
    const v3 from = v3_along(start, travel, first);
    const v3 to = piece->instant || piece->left_after == 0 ? end : v3_along(start, travel, last);
    near = v_and(near, comes_near(&surface->bounds, from, to, v_lanes(c->radius, i)));
    if (!v_bits(near)) {
        return near;
    }
    const vf share = v_sub(last, first);
    const vf time = v_min(v_div(v_mul(left, share), v_sub(before, after)), one);
    v_store(piece->first + i, first);
    v_store(piece->share + i, share);
    v_store(piece->time + i, time);
    if (surface->moving) {
        V3_PUT(paths->shift, i,
               v3_select(piece->rigid ? rides : zero, v3_scale(V3_AT(c->ride, i), share),
                         shift_under(surface, from, time)));
    }
    put_in_frame(surface, c, paths, i, from, to, v_max(v_mul(remaining, share), v_set(FLT_MIN)));
    v_store(paths->tolerance + i,
            v_mul(v_load(paths->tolerance + i), v_set(MOTES_PIECE_TOLERANCES)));
    return near;
}

static bool kernel_enter_piece(const motes_surface *surface, const motes_hits *c,
                               motes_piece *piece, motes_paths *paths) {
    uint32_t busy = 0;
    for (uint32_t i = 0; i < motes_padded(c->count); i += LANES) {
        uint32_t bits = mask_get(piece->lanes, i);
        vf near = bits ? enter_lanes_in_piece(surface, c, piece, paths, i, v_mask(bits)) : v_zero();
        v_store(paths->fraction + i, v_select(near, v_set(INFINITY), v_set(-1)));
        busy |= (uint32_t)(v_bits(near) != 0) << i / MOTES_OCTET;
    }
    paths->idle_octets = ~busy;
    return busy != 0;
}

static void kernel_leave_frame(const motes_surface *surface, const motes_paths *paths,
                               motes_hits *c) {
    FOR_VECTORS(i, octets_of(paths->hit), c->count) {
        uint32_t bits = mask_get(paths->hit, i);
        if (bits) {
            record_hits(surface, c, i, v_mask(bits), v_load(paths->fraction + i),
                        v_load(paths->gap + i),
                        out_of_basis(&surface->pose.basis, V3_AT(paths->normal, i)),
                        surface->moving ? V3_AT(paths->shift, i) : v3_zero());
        }
    }
}
