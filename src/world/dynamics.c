#include "world/dynamics.h"

#include "kernels/vec3.h"
#include "world/fence.h"
#include "world/state.h"

const motes_method *motes_method_of(motes_integrator integrator) {
    static const motes_method methods[] = {
        [MOTES_SEMI_IMPLICIT] = {MOTES_KICK_DRIFT, {1, 0}, {0, 0}, -0.5f, false},
        [MOTES_EXPLICIT_EULER] = {MOTES_DRIFT_KICK, {0, 1}, {0, 0}, 0.5f, false},
        [MOTES_VELOCITY_VERLET] = {MOTES_KICK_DRIFT_KICK, {0.5f, 0}, {0, 0.5f}, 0, false},
        /* Time-corrected Stormer-Verlet, keeping (x - previous x) / h in place of previous x. */
        [MOTES_POSITION_VERLET] = {MOTES_KICK_DRIFT, {0.5f, 0}, {0.5f, 0}, -0.5f, true}};
    return &methods[integrator];
}

/* Several drags act as one, toward the mean of their winds weighted by rate. */
static void sum_forces(motes_dynamics *dynamics, const motes_world *world, uint64_t step) {
    double pull[3] = {0, 0, 0}, drag = 0;
    memset(dynamics->gravity, 0, sizeof dynamics->gravity);
    dynamics->drag = 0;
    dynamics->wind = vec3_all(0);
    dynamics->has_fields = dynamics->has_brakes = false;
    for (uint32_t f = 0; f < motes_count_of(world, MOTES_FORCES); f++) {
        motes_force_record scratch;
        const motes_force_record *force = motes_force_in_step(world, f, step, &scratch);
        motes_force_role role = motes_force_role_on(force, dynamics->layers);
        dynamics->has_fields |= role == MOTES_ROLE_FIELD;
        dynamics->has_brakes |= role == MOTES_ROLE_DRAG || role == MOTES_ROLE_LIMIT;
        if (role == MOTES_ROLE_EVEN && force->def.type == MOTES_FORCE_GRAVITY) {
            for (int axis = 0; axis < 3; axis++) {
                dynamics->gravity[axis] += vec3_axis(force->field.direction, axis);
            }
        } else if (role == MOTES_ROLE_EVEN) {
            drag += force->brake.rate;
            for (int axis = 0; axis < 3; axis++) {
                pull[axis] += (double)force->brake.rate * vec3_axis(force->brake.wind, axis);
            }
        }
    }
    if (drag > 0) {
        dynamics->drag = (float)drag;
        dynamics->wind =
            vec3((float)(pull[0] / drag), (float)(pull[1] / drag), (float)(pull[2] / drag));
    }
}

/* Through the kernels, on a particle at rest, so that gliding rounds exactly as they do. */
static motes_even_kick derive_kick(motes_dynamics *dynamics, const motes_kernels *kernels,
                                   int which) {
    float decay[MOTES_GROUP], gain[MOTES_GROUP], v[3][MOTES_GROUP] = {{0}};
    motes_lanes length = {&dynamics->length, false};
    motes_kick_span span = {length, length, dynamics->method->earlier[which],
                            dynamics->method->later[which], dynamics->drag};
    kernels->kick_factors(&span, 1, decay, gain);
    dynamics->decay[which] = decay[0];
    dynamics->gain[which] = gain[0];

    motes_kick kick = {.decay = {decay, false}, .gain = {gain, false}, .wind = dynamics->wind};
    for (int axis = 0; axis < 3; axis++) {
        kick.acceleration[axis] = (motes_lanes){&dynamics->gravity[axis], false};
        v[axis][0] = -0.0f; /* the one value that leaves whatever is added to it unchanged */
    }
    kernels->kick(&kick, (float *[3]){v[0], v[1], v[2]}, 1);
    return (motes_even_kick){decay[0], VEC3_AT(v, 0)};
}

void motes_dynamics_derive_forces(motes_dynamics *dynamics, const motes_world *world,
                                  uint64_t step) {
    sum_forces(dynamics, world, step);
    dynamics->glide = (motes_glide){.scheme = dynamics->method->scheme, .length = dynamics->length};
    dynamics->glide.before = derive_kick(dynamics, world->kernels, 0);
    dynamics->glide.after = derive_kick(dynamics, world->kernels, 1);

    motes_skim *skim = &dynamics->skim;
    skim->kick = dynamics->glide.before;
    skim->length = dynamics->length;
    skim->lead = dynamics->method->lead;
    skim->acceleration = vec3(dynamics->gravity[0], dynamics->gravity[1], dynamics->gravity[2]);
    skim->wind_push = motes_wind_push(dynamics);
}

void motes_dynamics_derive(motes_dynamics *dynamics, const motes_world *world,
                           motes_emitter emitter, uint64_t layers, float length, float max_radius) {
    *dynamics = (motes_dynamics){.revision = world->revision,
                                 .method = motes_method_of(world->integrator),
                                 .emitter = emitter,
                                 .layers = layers,
                                 .length = length};
    motes_dynamics_derive_forces(dynamics, world, world->steps);

    motes_fence_derive(dynamics, world, max_radius);
    dynamics->glides = dynamics->fenced && !dynamics->has_fields && !dynamics->has_brakes;
    dynamics->skims &= dynamics->fenced && world->kernels->skim &&
                       dynamics->method->scheme == MOTES_KICK_DRIFT &&
                       !dynamics->colliders_change && world->locked_axis < 0 &&
                       length >= (float)motes_clock_length(&world->clock) * MOTES_CRAWL;
}

void motes_source_derive(const motes_world *world, motes_source *source) {
    if (source->dynamics.revision != world->revision) {
        float length = source->idle ? 0 : (float)motes_clock_length(&source->emission.clock);
        motes_dynamics_derive(&source->dynamics, world, (motes_emitter){source->object.id},
                              source->def.layers, length, source->max_radius);
    }
}
