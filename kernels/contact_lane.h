/* One contact of a bundle, in scalar code. */
#ifndef MOTES_KERNELS_CONTACT_LANE_H
#define MOTES_KERNELS_CONTACT_LANE_H

#include "kernels/body.h"

typedef struct motes_contact_lane {
    motes_body a, b; /* for a collider, b is a body that nothing can move */
    motes_vec3 normal;
    float gap, rate; /* `rate` is the speed at which the gap opens */
    float friction, restitution;
    float time_scale;
} motes_contact_lane;

static inline motes_contact_lane motes_contact_at(motes_bundles bundles, uint32_t n, uint32_t i,
                                                  const motes_solve_params *s) {
    const motes_bundle *c = &bundles.at[n];
    motes_contact_lane t;
    motes_vec3 other_way;
    t.a = s->bodies[c->a[i]];
    t.normal = VEC3_AT(c->normal, i);
    if (bundles.colliders) {
        memset(&t.b, 0, sizeof t.b);
        t.b.velocity = VEC3_AT(bundles.colliders[n].velocity, i);
        t.friction = bundles.colliders[n].friction[i];
        t.restitution = bundles.colliders[n].restitution[i];
        other_way = vec3_scale(t.b.velocity, s->elapsed);
    } else {
        t.b = s->bodies[c->b[i]];
        t.friction = s->friction;
        t.restitution = s->restitution;
        other_way = s->travel[c->b[i]].way;
    }
    t.time_scale = s->time_scales ? motes_max(s->time_scales[c->a[i]],
                                              bundles.colliders ? 0 : s->time_scales[c->b[i]])
                                  : 1;
    t.gap = c->gap[i] + vec3_dot(t.normal, vec3_sub(s->travel[c->a[i]].way, other_way));
    t.rate = vec3_dot(t.normal, vec3_sub(t.a.velocity, t.b.velocity));
    return t;
}

static inline bool motes_contact_bounces(const motes_contact_lane *t, const motes_solve_params *s) {
    return t->rate < -s->bounce_speed * t->time_scale && t->gap + t->rate * s->substep < 0;
}

/* The impulse across the normal that stops the surfaces slipping, as far as Coulomb's law allows. A
 * `give` below 0 lets them slip a little short of that.
 */
static inline motes_vec3 motes_contact_friction(const motes_contact_lane *t, motes_vec3 so_far,
                                                float sliding_mass, float normal_impulse,
                                                float give) {
    motes_vec3 slide =
        vec3_sub(vec3_sub(t->a.velocity, t->b.velocity), vec3_scale(t->normal, t->rate));
    motes_vec3 slip = vec3_sub(slide, vec3_cross(vec3_add(t->a.roll, t->b.roll), t->normal));
    motes_vec3 friction_impulse = vec3_sub(so_far, vec3_scale(slip, sliding_mass));
    float limit = normal_impulse * t->friction;
    return vec3_scale(friction_impulse,
                      limit / motes_max(vec3_length(friction_impulse),
                                        motes_max(limit - give, MOTES_LEAST_FLOAT)));
}

/* Adds what the impulses do to `a`, and to `b` unless it is null. */
static inline void motes_contact_apply(const motes_contact_lane *t, float normal_impulse,
                                       motes_vec3 friction_impulse, motes_body *a, motes_body *b) {
    motes_vec3 impulse = vec3_along(friction_impulse, t->normal, normal_impulse),
               twist = vec3_cross(t->normal, friction_impulse);
    a->velocity = vec3_along(a->velocity, impulse, t->a.inverse_mass);
    a->roll = vec3_sub(a->roll, vec3_scale(twist, t->a.inverse_roll_mass));
    if (b) {
        b->velocity = vec3_sub(b->velocity, vec3_scale(impulse, t->b.inverse_mass));
        b->roll = vec3_sub(b->roll, vec3_scale(twist, t->b.inverse_roll_mass));
    }
}

#endif
