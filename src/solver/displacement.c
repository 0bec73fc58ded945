/* The displacement pass, a split impulse. A collider keeps the world's time, so it covers more
 * ground in a step than a body in slow motion would at the same velocity. After the step is solved,
 * the substeps run again for the rest of the way, without forces or friction. This moves what is in
 * front of the collider, and the velocities that it makes are thrown away. */
#include "solver/stages.h"

#include "kernels/solver/contact_lane.h"

static void reset_lane(const motes_visit_job *job, motes_bundles bundles, uint32_t n, uint32_t i,
                       uint32_t k) {
    const motes_solver *solver = job->solver;
    motes_bundle *c = &bundles.at[n];
    const uint32_t body = c->a[i];
    const motes_contact_lane t = motes_contact_at(bundles, n, i, job->params);
    /* Overlap within the skin bears a load, and stays. The step has already undone a share of the
     * rest, equal to the time scale. */
    const float gap =
        t.gap > 0 ? t.gap : motes_min(t.gap + MOTES_SKIN * t.size, 0) * (1 - t.time_scale);
    VEC3_PUT(c->impulse, i, vec3_all(0));
    if (!bundles.colliders) {
        c->gap_offset[i] = gap - t.gap;
        return;
    }
    const motes_collider_contact contact = motes_collider_contact_of(solver, body, k);
    bundles.colliders[n].gap[i] = gap - vec3_dot(t.normal, solver->travel[body].way);
    VEC3_PUT(bundles.colliders[n].velocity, i,
             vec3_scale(t.normal, contact.displacement / solver->dt));
}

/* For colliders, these are the kth contacts of their bodies. */
static void reset_bundles(const motes_visit_job *job, motes_bundles bundles, uint32_t k) {
    for (uint32_t n = 0; n < bundles.count; n++) {
        memset(bundles.at[n].twist, 0, sizeof bundles.at[n].twist);
        for (uint32_t i = 0; i < MOTES_BUNDLE && bundles.at[n].a[i] < job->solver->count; i++) {
            reset_lane(job, bundles, n, i, k);
        }
    }
}

static void reset_partition(const motes_visit_job *job, motes_partition *partition) {
    reset_bundles(job, partition->pairs, 0);
    reset_bundles(job, partition->overflow, 0);
    motes_bundles some = partition->colliders;
    for (uint32_t k = 0; k < MOTES_MAX_COLLIDER_CONTACTS; k++) {
        some.count = motes_bundles_for(partition->colour_sizes[MOTES_COLOURS + k]);
        reset_bundles(job, some, k);
        some.at += some.count;
        some.colliders += some.count;
    }
}

/* The bundles' impulses are the next step's warm starts. */
static void *saved_impulses(const motes_solver *solver, uint32_t bundle) {
    return solver->spare + (size_t)bundle * 3 * MOTES_BUNDLE;
}

/* Sums an island's displacements at its root, in columns that the broadphase no longer needs. */
void motes_note_displacement(motes_solver *solver, uint32_t body, motes_vec3 velocity) {
    const uint32_t root = solver->scratch[body + 1];
    if (vec3_largest(velocity) > 0) {
        VEC3_PUT(solver->reaches.centre, root,
                 vec3_add(VEC3_AT(solver->reaches.centre, root), velocity));
        solver->reaches.reach[root]++;
    }
}

motes_displacement motes_displacement_of(const motes_solver *solver, uint32_t body) {
    const uint32_t root = solver->scratch[body + 1];
    const float count = motes_max(solver->reaches.reach[root], 1);
    return (motes_displacement){vec3_scale(VEC3_AT(solver->reaches.centre, root), 1 / count),
                                solver->reach[root]};
}

static void note_displacements(motes_solver *solver, const motes_constraints *constraints) {
    const uint32_t *parents = motes_find_islands(solver, constraints);
    float *const *velocities = solver->reaches.centre, *loads = solver->reach;
    float *const sums[] = {velocities[0], velocities[1], velocities[2], solver->reaches.reach,
                           loads};
    for (size_t column = 0; column < sizeof sums / sizeof *sums; column++) {
        motes_fill(sums[column], 0, solver->count + 1);
    }
    for (uint32_t body = 0; body < solver->count; body++) {
        const motes_member *member = &solver->members[solver->member_of[body]];
        if (member->body.inverse_mass > 0) {
            loads[parents[body + 1]] +=
                vec3_length(vec3_scale(member->kick, 1 / member->body.inverse_mass)) / solver->dt;
        }
        for (uint32_t k = 0; k < solver->collider_counts[body]; k++) {
            const motes_collider_contact contact = motes_collider_contact_of(solver, body, k);
            motes_note_displacement(solver, body,
                                    vec3_scale(contact.normal, contact.displacement / solver->dt));
        }
    }
    if (constraints) {
        constraints->note_displacements(constraints->context, solver);
    }
}

/* A few substeps could not set a whole heap or cloth going from rest. So a body that already goes
 * the way of its island's mean displacement starts with that much of it. */
static motes_vec3 warm_start(const motes_solver *solver, uint32_t body, motes_vec3 missed) {
    motes_vec3 mean = motes_displacement_of(solver, body).velocity;
    float share = vec3_dot(missed, mean) / motes_max(vec3_dot(mean, mean), MOTES_LEAST_FLOAT);
    return vec3_scale(mean, motes_min(motes_max(share, 0), 1));
}

static void set_aside(const motes_visit_job *job, motes_run run) {
    const motes_solver *solver = job->solver;
    for (uint32_t b = run.first; b < run.end; b++) {
        motes_body *body = &solver->bodies[b];
        float time_scale = solver->time_scaled ? solver->body_time_scales[b] : 1;
        time_scale *= body->inverse_mass > 0 ? solver->host_time_scale : 1;
        motes_vec3 missed = vec3_scale(body->velocity, time_scale > 0 ? 1 / time_scale - 1 : 0);
        solver->solved[b] = *body;
        body->velocity = body->inverse_mass > 0 ? warm_start(solver, b, missed) : missed;
        body->roll = vec3_all(0);
        solver->deltas[b] = (motes_body){0};
    }
}

void motes_begin_displacement(motes_solver *solver, const motes_runner *runner,
                              const motes_constraints *constraints,
                              const motes_solve_params *params) {
    solver->displacing = true;
    note_displacements(solver, constraints);
    for (uint32_t n = 0; n < solver->cache.bundle_count; n++) {
        memcpy(saved_impulses(solver, n), solver->cache.bundles[n].impulse,
               sizeof solver->bundles->impulse);
    }
    motes_visit_partitions(
        &(motes_visit_job){solver, runner, set_aside, reset_partition, .params = params});
}

void motes_end_displacement(motes_solver *solver) {
    memcpy(solver->bodies, solver->solved, solver->count * sizeof *solver->bodies);
    for (uint32_t n = 0; n < solver->cache.bundle_count; n++) {
        memcpy(solver->cache.bundles[n].impulse, saved_impulses(solver, n),
               sizeof solver->bundles->impulse);
    }
    solver->displacing = false;
}
