/* A step that may bounce off the ground, with the particles held in registers. */
#include "kernels/kernels.h"
#include "kernels/vector/flight.h"
#include "kernels/vector/impact.h"

typedef struct skimmer {
    v3 x, v;
    vf hit;
    vf simple; /* the stages would have done no more than this */
} skimmer;

VECTOR vf within_fence(v3 from, v3 to, const motes_fence *fence) {
    return v_at_most(v_zero(), fence_clearance(from, to, fence, true));
}

VECTOR skimmer skimmer_bounce(skimmer s, v3 from, vf level, vf end_gap, const motes_skim *skim) {
    v3 normal = v3_set(skim->ground.normal);
    vf gap = plane_gap(normal, level, from, plane_touch(normal, level, from, s.x));
    outcome out = outcome_of(&(impact){.normal = normal,
                                       .from = from,
                                       .travel = v3_sub(s.x, from),
                                       .velocity = s.v,
                                       .acceleration = v3_set(skim->acceleration),
                                       .wind_push = v3_set(skim->wind_push),
                                       .gap = gap,
                                       .fraction = plane_fraction(gap, end_gap),
                                       .remaining = v_set(skim->length),
                                       .length = v_set(skim->length),
                                       .restitution = v_set(skim->restitution),
                                       .friction = v_set(skim->friction),
                                       .lead = v_set(skim->lead)});
    v3 end = v3_add(out.contact, out.onward);
    vf stays_out = v_at_most(v_neg(plane_touch(normal, level, out.contact, end)),
                             v_sub(v3_dot(normal, end), level));
    vf simple = v_and(stays_out, v_at_most(v_zero(), gap));
    if (skim->fence.kind != MOTES_FENCE_NONE) {
        simple = v_and(simple, within_fence(out.contact, end, &skim->fence));
    }
    return (skimmer){v3_select(s.hit, end, s.x), v3_select(s.hit, out.velocity, s.v), s.hit,
                     v_unless(v_unless(simple, s.hit), s.simple)};
}

static bool kernel_skim(const motes_skim *skim, const motes_state *columns, motes_lanes radius,
                        uint32_t count, const uint64_t *dead, uint64_t *hit, float *speed_in) {
    const motes_state state = *columns;
    float old_v[3][MOTES_BATCH];
    for (uint32_t i = 0; i < count; i += LANES) {
        uint32_t live = ~mask_get(dead, i) & lanes_below(count, i);
        v3 from = V3_AT(state.x, i), v = V3_AT(state.v, i);
        V3_PUT(state.start, i, from);
        V3_PUT(old_v, i, v);
        skimmer s = {.v = even_kick(v, &skim->kick), .simple = v_of(vi_set(~0u))};
        s.x = v3_along(from, s.v, v_set(skim->length));
        if (skim->fence.kind != MOTES_FENCE_NONE) {
            s.simple = within_fence(from, s.x, &skim->fence);
        }
        vf level = v_add(v_set(skim->ground.level), v_lanes(radius, i));
        vf end_gap = v_sub(v3_dot(v3_set(skim->ground.normal), s.x), level);
        s.hit = v_less(end_gap, v_zero());
        uint32_t hits = v_bits(s.hit) & live;
        if (hits) {
            if (speed_in) {
                v_store(speed_in + i, v3_length(s.v));
            }
            mask_add(hit, i, hits);
            s = skimmer_bounce(s, from, level, end_gap, skim);
        }
        v3 both = v3_add(s.x, s.v);
        vf sum = v_add(v_add(both.x, both.y), both.z);
        /* sum - sum is 0, or NaN if the sum is not finite. */
        if (live & ~v_bits(v_and(s.simple, v_equal(v_sub(sum, sum), v_zero())))) {
            for (uint32_t done = 0; done < i; done += LANES) {
                V3_PUT(state.x, done, V3_AT(state.start, done));
                V3_PUT(state.v, done, V3_AT(old_v, done));
            }
            return false;
        }
        V3_PUT(state.x, i, s.x);
        V3_PUT(state.v, i, s.v);
    }
    return true;
}
