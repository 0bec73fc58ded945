#include "step/collide/response.h"

#include "geometry/shapes.h"

static motes_vec3 along_surface(motes_vec3 velocity, motes_vec3 normal) {
    return vec3_along(velocity, normal, -vec3_dot(velocity, normal));
}

static void note_kill(const motes_batch *batch, const motes_hits *hits, uint32_t i) {
    const motes_vec3 velocity = VEC3_AT(hits->state.v, i);
    if (batch->kills.moment) {
        const uint32_t place = motes_batch_place(batch, i);
        const float left = hits->remaining[i] * (1 - hits->fraction[i]);
        batch->kills.moment[place] = motes_max(1 - left / motes_lane(hits->whole_dt, i), 0);
        VEC3_PUT(batch->kills.velocity, place, velocity);
    }
    if (batch->impacts) {
        motes_batch_impact(batch, i)->last_rebound =
            along_surface(velocity, VEC3_AT(hits->normal, i));
    }
}

static void stick_or_kill(motes_sweeping *sweeping) {
    motes_batch *batch = sweeping->batch;
    MOTES_FOR_LANES(i, sweeping->hits.hit[word]) {
        const motes_collider_row *collider =
            &sweeping->plan->colliders[motes_word_at(sweeping->hits.surface, i)];
        if (collider->response < MOTES_RESPONSE_STICK) {
            continue;
        }
        bool kills = collider->response == MOTES_RESPONSE_KILL;
        motes_set_bit(sweeping->hits.halted, i);
        if (kills) {
            motes_set_bit(batch->killed, i);
            note_kill(batch, &sweeping->hits, i);
        }
        if (batch->stuck_to) {
            motes_set_word(batch->stuck_to, i, kills ? MOTES_STUCK_KILLED : (uint32_t)collider->id);
        }
    }
}

/* The gap that rounding alone can open. A particle at rest on a surface loses it by this much now
 * and then, and falling back must not count as an impact. */
static float rounding_of(const motes_hits *hits, uint32_t i) {
    const motes_vec3 from = VEC3_AT(hits->from, i), normal = VEC3_AT(hits->normal, i);
    const float size = hits->moving ? vec3_largest(from) + 1
                                    : fabsf(from.x * normal.x) + fabsf(from.y * normal.y) +
                                          fabsf(from.z * normal.z);
    return MOTES_RESTING_TOLERANCE * size;
}

/* A particle that slides round the inside of a sphere or a capsule goes by chords, two steps long.
 * This is the most speed that it loses where they meet, which is no impact. */
static float chord_loss(const motes_sweeping *sweeping, uint32_t i) {
    const motes_hits *hits = &sweeping->hits;
    const motes_collider_row *row = &sweeping->plan->colliders[motes_word_at(hits->surface, i)];
    const motes_collider_def *def = &row->collider->def; /* for what keyframes cannot change */
    const motes_symmetry symmetry = motes_collider_shapes[def->type].symmetry;
    if (!def->container || symmetry == MOTES_SYMMETRY_NONE ||
        vec3_largest(VEC3_AT(hits->support, i)) == 0) {
        return 0;
    }
    const motes_vec3 normal = VEC3_AT(hits->normal, i);
    motes_vec3 slide = VEC3_AT(hits->state.v, i);
    if (hits->moving) {
        slide = vec3_along(slide, VEC3_AT(hits->shift, i), -1 / hits->world_dt);
    }
    const motes_vec3 axis = basis_apply(&row->placed.surface.start_pose.basis, vec3(0, 1, 0));
    if (symmetry == MOTES_SYMMETRY_AXIAL && fabsf(vec3_dot(axis, normal)) < 0.01f) {
        slide = along_surface(slide, axis);
    }
    const float speed = vec3_length(along_surface(slide, normal));
    const float room = motes_max(
        row->placed.start_solid.radius - motes_lane(sweeping->batch->radius, i), MOTES_LEAST_FLOAT);
    return speed * motes_min(1.5f * speed * motes_lane(hits->whole_dt, i) / room, 0.5f);
}

/* Tells a real impact, which makes an event, from resting or sliding contact. */
static bool is_impact(const motes_sweeping *sweeping, uint32_t i, motes_vec3 velocity_in) {
    const motes_hits *hits = &sweeping->hits;
    if (!motes_bit(hits->impacted, i)) {
        return false;
    }
    const motes_vec3 normal = VEC3_AT(hits->normal, i);
    const float change = vec3_dot(normal, vec3_sub(VEC3_AT(hits->state.v, i), velocity_in));
    const float pull = -vec3_dot(normal, vec3_lanes(hits->acceleration, i));
    const float loss = chord_loss(sweeping, i);
    const float press = loss > 0 ? 2 * motes_max(pull, 0) * motes_lane(hits->whole_dt, i) : 0;
    return (change - loss - press) * hits->world_dt > rounding_of(hits, i);
}

/* Responds, and records each lane's first impact of the step. */
static void respond_and_note(motes_sweeping *sweeping) {
    motes_batch *batch = sweeping->batch;
    motes_hits *hits = &sweeping->hits;
    motes_vec3 velocity_in[MOTES_BATCH];
    MOTES_FOR_LANES(i, hits->hit[word] & ~batch->impacted[word]) {
        velocity_in[i] = VEC3_AT(hits->state.v, i);
    }
    sweeping->plan->kernels->respond(hits);
    MOTES_FOR_LANES(i, hits->hit[word] & ~batch->impacted[word]) {
        if (batch->reports_resting || is_impact(sweeping, i, velocity_in[i]) ||
            motes_bit(hits->halted, i)) {
            motes_impact *impact = motes_batch_impact(batch, i);
            impact->velocity = velocity_in[i];
            impact->position = VEC3_AT(hits->from, i);
            impact->normal = VEC3_AT(hits->normal, i);
            impact->rebound = VEC3_AT(hits->state.v, i);
            if (motes_bit(hits->halted, i)) {
                /* It now moves with the surface, which its children must keep ahead of. */
                impact->rebound =
                    vec3_along(along_surface(impact->velocity, impact->normal), impact->normal,
                               vec3_dot(impact->rebound, impact->normal));
            }
            impact->acceleration = vec3_lanes(hits->acceleration, i);
            impact->share_left = hits->remaining[i] / motes_lane(hits->whole_dt, i);
            impact->collider = motes_word_at(hits->surface, i);
            motes_set_bit(batch->impacted, i);
        }
    }
}

void motes_respond(motes_sweeping *sweeping) {
    if (sweeping->constants->sticks_or_kills) {
        stick_or_kill(sweeping);
    }
    memset(sweeping->hits.impacted, 0, sizeof sweeping->hits.impacted);
    if (sweeping->batch->impacts) {
        respond_and_note(sweeping);
    } else {
        sweeping->plan->kernels->respond(&sweeping->hits);
    }
    MOTES_FOR_LANES(i, sweeping->batch->impacts
                           ? sweeping->hits.hit[word] & sweeping->batch->killed[word]
                           : 0) {
        motes_batch_impact(sweeping->batch, i)->carried = VEC3_AT(sweeping->hits.state.x, i);
    }
    /* A moving collider does not take along what it has killed. */
    MOTES_FOR_LANES(
        i, sweeping->hits.moving ? sweeping->hits.hit[word] & sweeping->batch->killed[word] : 0) {
        VEC3_PUT(sweeping->hits.state.x, i, VEC3_AT(sweeping->hits.from, i));
    }
}
