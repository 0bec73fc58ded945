/* One contact of a bundle, in scalar code. */
#ifndef MOTES_KERNELS_CONTACT_LANE_H
#define MOTES_KERNELS_CONTACT_LANE_H

#include "kernels/body.h"

typedef struct motes_touch {
    motes_body a, b; /* a wall is a body that nothing can move */
    motes_vec3 normal;
    float gap, rate; /* now */
    float friction, restitution;
    float pace;
} motes_touch;

static inline motes_touch motes_touch_at(motes_bundles bundles, uint32_t n, uint32_t i,
                                         const motes_solving *s) {
    const motes_bundle *c = &bundles.at[n];
    motes_touch t;
    motes_vec3 other_way;
    t.a = s->bodies[c->a[i]];
    t.normal = VEC3_AT(c->normal, i);
    if (bundles.walls) {
        memset(&t.b, 0, sizeof t.b);
        t.b.velocity = VEC3_AT(bundles.walls[n].velocity, i);
        t.friction = bundles.walls[n].friction[i];
        t.restitution = bundles.walls[n].restitution[i];
        other_way = vec3_scale(t.b.velocity, s->elapsed);
    } else {
        t.b = s->bodies[c->b[i]];
        t.friction = s->friction;
        t.restitution = s->restitution;
        other_way = s->travel[c->b[i]].way;
    }
    t.pace = s->paces ? motes_max(s->paces[c->a[i]], bundles.walls ? 0 : s->paces[c->b[i]]) : 1;
    t.gap = c->gap[i] + vec3_dot(t.normal, vec3_sub(s->travel[c->a[i]].way, other_way));
    t.rate = vec3_dot(t.normal, vec3_sub(t.a.velocity, t.b.velocity));
    return t;
}

static inline bool motes_touch_strikes(const motes_touch *t, const motes_solving *s) {
    return t->rate < -s->bounce_speed * t->pace && t->gap + t->rate * s->substep < 0;
}

/* The impulse across the normal that stops the surfaces slipping, as far as Coulomb's law allows. A
 * `give` below 0 lets them slip a little short of that.
 */
static inline motes_vec3 motes_touch_grip(const motes_touch *t, motes_vec3 so_far,
                                          float sliding_mass, float press, float give) {
    motes_vec3 slide =
        vec3_sub(vec3_sub(t->a.velocity, t->b.velocity), vec3_scale(t->normal, t->rate));
    motes_vec3 slip = vec3_sub(slide, vec3_cross(vec3_add(t->a.roll, t->b.roll), t->normal));
    motes_vec3 grip = vec3_sub(so_far, vec3_scale(slip, sliding_mass));
    float limit = press * t->friction;
    return vec3_scale(
        grip, limit / motes_max(vec3_length(grip), motes_max(limit - give, MOTES_LEAST_FLOAT)));
}

/* Adds what the impulses do to `a`, and to `b` unless it is null. */
static inline void motes_touch_apply(const motes_touch *t, float press, motes_vec3 grip,
                                     motes_body *a, motes_body *b) {
    motes_vec3 impulse = vec3_along(grip, t->normal, press), twist = vec3_cross(t->normal, grip);
    a->velocity = vec3_along(a->velocity, impulse, t->a.inverse_mass);
    a->roll = vec3_sub(a->roll, vec3_scale(twist, t->a.inverse_roll_mass));
    if (b) {
        b->velocity = vec3_sub(b->velocity, vec3_scale(impulse, t->b.inverse_mass));
        b->roll = vec3_sub(b->roll, vec3_scale(twist, t->b.inverse_roll_mass));
    }
}

#endif
