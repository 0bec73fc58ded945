/* What a particle does at a surface. reference/respond.h tells the same story with branches. */
#include "kernels/kernels.h"
#include "kernels/vector/impact.h"

#include <float.h>
#include <math.h>

static void kernel_begin_contacts(motes_contacts *c, const uint64_t *skipped) {
    for (uint32_t i = 0; i < c->count; i += LANES) {
        vf length = v_lanes(c->length, i);
        vf moving = v_and(v_mask(~mask_get(skipped, i) & lanes_below(c->count, i)),
                          v_less(v_zero(), length));
        V3_PUT(c->from, i, V3_AT(c->state.start, i));
        V3_PUT(c->support, i, v3_zero());
        v_store(c->remaining + i, length);
        if (c->moving) {
            vi_store(c->ridden + i, vi_set(UINT32_MAX));
        }
        v_store(c->fraction + i, v_select(moving, v_set(INFINITY), v_set(-1)));
    }
}

VECTOR void follow_crease(motes_contacts *c, uint32_t i, vf rests, v3 approach, v3 *velocity,
                          v3 *onward) {
    vf zero = v_zero();
    v3 normal = V3_AT(c->normal, i), support = V3_AT(c->support, i);
    vf supported = v_less(zero, v3_dot(support, support));
    vf friction = v_load(c->friction + i);
    if (!v_bits(supported)) {
        V3_PUT(c->intent, i, approach);
        v_store(c->least_friction + i, friction);
        return;
    }
    v3 intent = v3_select(supported, V3_AT(c->intent, i), approach);
    V3_PUT(c->intent, i, intent);
    friction = v_select(supported, v_min(v_load(c->least_friction + i), friction), friction);
    v_store(c->least_friction + i, friction);
    rests = v_and(rests, supported);

    v3 crease = v3_cross(normal, support);
    v3 slide = v3_sub(intent, v3_scale(normal, v3_dot(normal, intent)));
    vf sine_squared = v3_dot(crease, crease);
    vf pushed_in =
        v_or(v_less(v3_dot(slide, support), zero), v_less(v3_dot(*velocity, support), zero));
    vf wedged = v_and(v_and(rests, pushed_in), v_less(v_set(MOTES_CREASE), sine_squared));
    *velocity = v3_select(wedged, v3_scale(crease, v_div(v3_dot(*velocity, crease), sine_squared)),
                          *velocity);
    *onward =
        v3_select(wedged, v3_scale(crease, v_div(v3_dot(*onward, crease), sine_squared)), *onward);

    vf grip = v_mul(v_add(friction, v_set(MOTES_PRESSING)), v3_length(v3_cross(intent, crease)));
    vf held = v_and(wedged, v_at_most(v_abs(v3_dot(intent, crease)), grip));
    vf stops = v_or(held, v_and(rests, v_less(v3_dot(*velocity, intent), zero)));
    *velocity = v3_select(stops, v3_zero(), *velocity);
    *onward = v3_select(stops, v3_zero(), *onward);
}

VECTOR void respond_to_hits(motes_contacts *c, uint32_t i, vf hit) {
    vf one = v_set(1), fraction = v_load(c->fraction + i), gap = v_load(c->gap + i);
    v3 normal = V3_AT(c->normal, i), from = V3_AT(c->from, i), velocity = V3_AT(c->state.v, i);
    v3 travel = v3_sub(V3_AT(c->state.x, i), from);
    v3 shift = v3_zero(), carry = v3_zero();
    if (c->moving) {
        shift = V3_AT(c->shift, i);
        carry = v3_scale(shift, v_div(one, v_load(c->remaining + i)));
        travel = v3_sub(travel, shift);
        velocity = v3_sub(velocity, carry);
    }
    const outcome out = outcome_of(&(impact){.normal = normal,
                                             .from = from,
                                             .travel = travel,
                                             .velocity = velocity,
                                             .acceleration = v3_lanes(c->acceleration, i),
                                             .wind_push = v3_set(c->wind_push),
                                             .gap = gap,
                                             .fraction = fraction,
                                             .remaining = v_load(c->remaining + i),
                                             .length = v_lanes(c->length, i),
                                             .restitution = v_load(c->restitution + i),
                                             .friction = v_load(c->friction + i),
                                             .lead = v_set(c->lead)});
    v3 approach = velocity, contact = out.contact, onward = out.onward;
    vf rest_of_way = v_sub(one, fraction);
    velocity = out.velocity;
    follow_crease(c, i, out.rests, approach, &velocity, &onward);
    if (c->last_round) {
        onward = v3_zero();
        velocity = v3_select(out.rests, v3_zero(), velocity);
    }

    uint32_t halted = mask_get(c->halted, i);
    if (halted) {
        onward = v3_select(v_mask(halted), v3_zero(), onward);
        velocity = v3_select(v_mask(halted), v3_zero(), velocity);
    }
    if (c->moving) {
        v3 ride = v3_scale(shift, rest_of_way);
        contact = v3_along(contact, shift, fraction);
        vf same = vi_equal(vi_load(c->ridden + i), vi_load(c->surface + i));
        onward = v3_add(onward, c->last_round ? v3_where(same, ride) : ride);
        velocity = v3_add(velocity, carry);
        V3_PUT_WHERE(hit, c->ride, i, ride);
        v_store_where(hit, c->ridden + i, v_load(c->surface + i));
    }

    vf inside = v_and(hit, v_less(gap, v_zero()));
    if (v_bits(inside)) {
        V3_PUT_WHERE(inside, c->state.start, i,
                     v3_sub(V3_AT(c->state.start, i), v3_scale(normal, gap)));
    }
    V3_PUT_WHERE(hit, c->state.x, i, v3_add(contact, onward));
    V3_PUT_WHERE(hit, c->state.v, i, velocity);
    V3_PUT_WHERE(hit, c->from, i, contact);
    V3_PUT_WHERE(hit, c->support, i, v3_where(out.rests, normal));
    v_store_where(hit, c->remaining + i,
                  v_max(v_mul(v_load(c->remaining + i), rest_of_way), v_set(FLT_MIN)));
    mask_add(c->struck, i, v_bits(v_and(hit, out.struck)));
}

static void kernel_respond(motes_contacts *c) {
    for (uint32_t i = 0; i < c->count; i += LANES) {
        uint32_t bits = mask_get(c->hit, i);
        if (bits) {
            respond_to_hits(c, i, v_mask(bits));
        }
        vf goes_on = v_mask(bits & ~mask_get(c->halted, i));
        v_store(c->fraction + i, v_select(goes_on, v_set(INFINITY), v_set(-1)));
    }
}
