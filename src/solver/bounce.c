/* Restitution. Solving all contacts at once would spread a blow over a row of balls; taken in turn,
 * it passes along the row, as in a Newton's cradle. */
#include "solver/stages.h"

#include "kernels/contact_lane.h"

enum {
    /* A blow passes at least one ball in each. What is left after them does not bounce. */
    MOST_SWEEPS = 16
};

/* The impact comes `delay` into the substep, so the body goes on as it was until then. */
static void hold_back(motes_solver *solver, uint32_t body, motes_vec3 before, float delay) {
    motes_vec3 change = vec3_sub(solver->bodies[body].velocity, before);
    solver->travel[body].way = vec3_along(solver->travel[body].way, change, -delay);
}

static bool bounce_lane(const motes_visit_job *job, motes_bundles bundles, uint32_t n, uint32_t i) {
    const motes_bundle *c = &bundles.at[n];
    motes_body *bodies = job->solver->bodies;
    motes_contact_lane t = motes_contact_at(bundles, n, i, job->params);
    if (!motes_contact_bounces(&t, job->params) || t.restitution == 0 || c->mass[i] == 0) {
        return false;
    }
    float normal_impulse = -(1 + t.restitution) * t.rate * c->mass[i],
          delay = motes_max(t.gap, 0) / -t.rate;
    motes_contact_apply(
        &t, normal_impulse,
        motes_contact_friction(&t, vec3_all(0), c->sliding_mass[i], normal_impulse, 0),
        &bodies[c->a[i]], bundles.colliders ? NULL : &bodies[c->b[i]]);
    hold_back(job->solver, c->a[i], t.a.velocity, delay);
    if (!bundles.colliders) {
        hold_back(job->solver, c->b[i], t.b.velocity, delay);
    }
    return true;
}

static bool sweep(const motes_visit_job *job, motes_bundles bundles) {
    bool any = false;
    for (uint32_t n = 0;
         (n = job->runner->kernels->find_bounce(bundles, n, job->params)) < bundles.count; n++) {
        for (uint32_t i = 0; i < MOTES_BUNDLE; i++) {
            any |= bounce_lane(job, bundles, n, i);
        }
    }
    return any;
}

void motes_bounce(const motes_visit_job *job, motes_partition *partition) {
    motes_bundles pairs = partition->pairs, colliders = partition->colliders;
    pairs.count = job->params->restitution > 0 ? pairs.count + partition->overflow.count : 0;
    colliders.count = partition->colliders_bounce ? colliders.count : 0;
    bool any = true;
    for (int done = 0; any && done < MOST_SWEEPS; done++) {
        any = sweep(job, pairs);
        any |= sweep(job, colliders);
    }
}
