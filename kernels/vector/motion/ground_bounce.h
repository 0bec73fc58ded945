/* A step that may bounce off the ground, with the particles held in registers. */
#include "kernels/kernels.h"
#include "kernels/vector/collide/impact.h"
#include "kernels/vector/motion/fused.h"

typedef struct ground_lanes {
    v3 x, v;
    vf level, end_gap;
    vf hit;
    vf turned, share_left; /* as in motes_turns */
    vf simple;             /* the stages would have done no more than this */
} ground_lanes;

VECTOR vf within_free_region(v3 from, v3 to, const motes_free_region *free_region) {
    return v_at_most(v_zero(), free_region_clearance(from, to, free_region, true));
}

VECTOR ground_lanes ground_fly(v3 from, v3 v, vf radius, const motes_ground_bounce *ground_bounce) {
    ground_lanes s = {.v = uniform_kick(v, &ground_bounce->kick), .simple = v_of(vi_set(~0u))};
    s.x = v3_along(from, s.v, v_set(ground_bounce->dt));
    if (ground_bounce->free_region.kind != MOTES_FREE_REGION_NONE) {
        s.simple = within_free_region(from, s.x, &ground_bounce->free_region);
    }
    s.level = v_add(v_set(ground_bounce->ground.level), radius);
    s.end_gap = v_sub(v3_dot(v3_set(ground_bounce->ground.normal), s.x), s.level);
    s.hit = v_less(s.end_gap, v_zero());
    return s;
}

/* As src/step/collide/turning.c does after the stages. */
VECTOR ground_lanes ground_turn(ground_lanes s, const outcome *out, v3 end, vf fraction,
                                const motes_ground_bounce *ground_bounce) {
    v3 normal = v3_set(ground_bounce->ground.normal);
    vf dt = v_set(ground_bounce->dt);
    vf left = v_max(v_mul(dt, v_sub(v_set(1), fraction)), v_set(FLT_MIN));
    vf height = v3_dot(normal, v3_sub(end, out->contact)), speed = v3_dot(normal, out->velocity);
    vf leaves = v_unless(out->rests, v_less(v_zero(), speed));
    s.share_left = v_div(v_select(leaves, v_min(v_div(height, speed), left), left), dt);
    s.turned =
        v_and(v_and(s.hit, out->impacted), v_and(v_less(v_zero(), s.share_left),
                                                 v_less(s.share_left, v_set(MOTES_EARLIEST_TURN))));
    return s;
}

VECTOR ground_lanes ground_respond(ground_lanes s, v3 from,
                                   const motes_ground_bounce *ground_bounce, bool turns) {
    v3 normal = v3_set(ground_bounce->ground.normal);
    vf level = s.level;
    vf gap = plane_gap(normal, level, from, plane_tolerance(normal, level, from, s.x));
    vf fraction = plane_fraction(gap, s.end_gap);
    outcome out = outcome_of(&(impact){.normal = normal,
                                       .from = from,
                                       .travel = v3_sub(s.x, from),
                                       .velocity = s.v,
                                       .acceleration = v3_set(ground_bounce->acceleration),
                                       .wind_push = v3_set(ground_bounce->wind_push),
                                       .gap = gap,
                                       .fraction = fraction,
                                       .remaining = v_set(ground_bounce->dt),
                                       .dt = v_set(ground_bounce->dt),
                                       .restitution = v_set(ground_bounce->restitution),
                                       .friction = v_set(ground_bounce->friction),
                                       .lead = v_set(ground_bounce->lead)});
    v3 end = v3_add(out.contact, out.onward);
    if (turns && v_bits(out.impacted)) {
        s = ground_turn(s, &out, end, fraction, ground_bounce);
    }
    vf stays_out = v_at_most(v_neg(plane_tolerance(normal, level, out.contact, end)),
                             v_sub(v3_dot(normal, end), level));
    vf simple = v_and(stays_out, v_at_most(v_zero(), gap));
    if (ground_bounce->free_region.kind != MOTES_FREE_REGION_NONE) {
        simple = v_and(simple, within_free_region(out.contact, end, &ground_bounce->free_region));
    }
    s.x = v3_select(s.hit, end, s.x);
    s.v = v3_select(s.hit, out.velocity, s.v);
    s.simple = v_unless(v_unless(simple, s.hit), s.simple);
    return s;
}

/* The bits of the lanes that need the stages after all. */
VECTOR uint32_t ground_fallbacks(ground_lanes s) {
    v3 both = v3_add(s.x, s.v);
    vf sum = v_add(v_add(both.x, both.y), both.z);
    /* sum - sum is 0, or NaN if the sum is not finite. */
    return ALL_LANES & ~v_bits(v_and(s.simple, v_equal(v_sub(sum, sum), v_zero())));
}

typedef struct ground_batch {
    motes_state state;
    motes_turns *turns; /* may be null */
    float old_v[3][MOTES_BATCH];
    /* A bounce costs as much for one lane as for all, so sparse hits wait to fill a vector. */
    uint32_t waiting[MOTES_BATCH + LANES];
} ground_batch;

VECTOR v3 v3_gather(const float *x, const float *y, const float *z, vi index) {
    return (v3){v_gather(x, index), v_gather(y, index), v_gather(z, index)};
}

static bool bounce_waiting(ground_batch *all, uint32_t count, const motes_ground_bounce *given,
                           motes_lanes radius) {
    /* A copy, which the stores below cannot be taken to alias. */
    const motes_ground_bounce copy = *given, *ground_bounce = &copy;
    const motes_state state = all->state;
    vi_store(all->waiting + count, vi_set(all->waiting[0]));
    for (uint32_t i = 0; i < count; i += LANES) {
        vi index = vi_load(all->waiting + i);
        v3 from = v3_gather(state.start[0], state.start[1], state.start[2], index);
        v3 v = v3_gather(all->old_v[0], all->old_v[1], all->old_v[2], index);
        ground_lanes s = ground_fly(
            from, v, radius.varies ? v_gather(radius.at, index) : v_set(*radius.at), ground_bounce);
        s = ground_respond(s, from, ground_bounce, all->turns);
        if (ground_fallbacks(s)) {
            return false;
        }
        float new_x[3][LANES], new_v[3][LANES];
        V3_PUT(new_x, 0, s.x);
        V3_PUT(new_v, 0, s.v);
        for (uint32_t k = 0; k < LANES; k++) {
            const uint32_t lane = all->waiting[i + k];
            VEC3_PUT(state.x, lane, VEC3_AT(new_x, k));
            VEC3_PUT(state.v, lane, VEC3_AT(new_v, k));
        }
        float share_left[LANES];
        v_store(share_left, s.share_left);
        for (uint64_t turned = v_bits(s.turned) & lanes_below(count, i); turned;) {
            const uint32_t k = motes_take_bit(&turned), lane = all->waiting[i + k];
            motes_set_bit(all->turns->lanes, lane);
            all->turns->share_left[lane] = share_left[k];
        }
    }
    return true;
}

static void undo_ground_step(const ground_batch *all, uint32_t count) {
    for (uint32_t i = 0; i < count; i += LANES) {
        V3_PUT(all->state.x, i, V3_AT(all->state.start, i));
        V3_PUT(all->state.v, i, V3_AT(all->old_v, i));
    }
}

static bool kernel_bounce_on_ground(const motes_ground_bounce *ground_bounce,
                                    const motes_state *columns, motes_lanes radius, uint32_t count,
                                    const uint64_t *dead, uint64_t *hit, float *speed_in,
                                    motes_turns *turns) {
    const motes_state state = *columns;
    ground_batch all;
    all.state = state;
    all.turns = turns;
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        uint32_t live = ~mask_get(dead, i) & lanes_below(count, i);
        v3 from = V3_AT(state.x, i), v = V3_AT(state.v, i);
        V3_PUT(state.start, i, from);
        V3_PUT(all.old_v, i, v);
        ground_lanes s = ground_fly(from, v, v_lanes(radius, i), ground_bounce);
        uint32_t hits = v_bits(s.hit) & live;
        mask_add(hit, i, hits);
        if (speed_in && hits) {
            v_store(speed_in + i, v3_length(s.v));
        }
        if (motes_count_bits(live & ~hits) <= LANES / 4 && hits) {
            s = ground_respond(s, from, ground_bounce, turns);
            if (turns && v_bits(s.turned)) {
                mask_add(turns->lanes, i, v_bits(s.turned) & live);
                v_store(turns->share_left + i, s.share_left);
            }
        } else {
            vi_store(all.waiting + waiting, vi_add(vi_set(i), vi_of_bytes(pack_order(hits))));
            waiting += motes_count_bits(hits);
            live &= ~hits;
        }
        if (live & ground_fallbacks(s)) {
            undo_ground_step(&all, i);
            return false;
        }
        V3_PUT(state.x, i, s.x);
        V3_PUT(state.v, i, s.v);
    }
    if (waiting > 0 && !bounce_waiting(&all, waiting, ground_bounce, radius)) {
        undo_ground_step(&all, count);
        return false;
    }
    return true;
}
