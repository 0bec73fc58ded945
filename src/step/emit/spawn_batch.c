#include "step/emit/spawn_batch.h"

#include "base/mix.h"
#include "step/emit/shape.h"

/* What rounding can take from a moment. Keyframes are read this much later, so that a burst at the
 * time of a jump has the new value. */
#define MOMENT_ERROR 0x1p-22

void motes_spawn_batch_random(const motes_spawn_batch *spawn, int stream, float min, float max,
                              float *values) {
    if (min == max) {
        motes_fill(values, min, spawn->count);
        return;
    }
    const bool has_seeds = spawn->emitter->effect != NULL;
    const uint64_t lap = has_seeds ? 0 : spawn->first_counter >> 32;
    uint64_t key = motes_mix64(spawn->emitter->random_key + (lap << 8) + (uint64_t)stream);
    motes_random_range request = {{(uint32_t)key, (uint32_t)(key >> 32)},
                                  (uint32_t)spawn->first_counter,
                                  spawn->plan->shard_count,
                                  min,
                                  max - min,
                                  has_seeds ? spawn->seeds : NULL};
    spawn->plan->kernels->random(&request, motes_padded(spawn->count), values);
}

static double world_time_of(const motes_spawn_batch *spawn, uint32_t lane) {
    return spawn->time + spawn->duration * spawn->moment[lane];
}

/* The time at which the emitter's keyframes are read for one birth. */
static double time_of(const motes_spawn_batch *spawn, uint32_t lane) {
    if (!spawn->emitter->effect) {
        return world_time_of(spawn, lane);
    }
    const motes_step_clock *clock = &motes_instance_of_birth(spawn, lane)->clock;
    return motes_clock_time(clock, spawn->step) + motes_clock_dt(clock) * spawn->moment[lane];
}

motes_instance_pose motes_instance_pose_of_birth(const motes_spawn_batch *spawn, uint32_t lane) {
    return motes_instance_pose_at(motes_instance_of_birth(spawn, lane), world_time_of(spawn, lane));
}

void motes_spawn_batch_read_keyframes(motes_spawn_batch *spawn, bool immediate) {
    const motes_object *object = &spawn->emitter->object;
    spawn->def = &spawn->emitter->def;
    spawn->changing_count = 0;
    const bool in_effect = spawn->emitter->effect != NULL;
    if (!object->tracks && !in_effect) {
        return;
    }
    spawn->time = motes_clock_time(&spawn->plan->clock, spawn->step);
    spawn->duration = immediate ? 0 : motes_clock_dt(&spawn->plan->clock);
    if (!object->tracks || (immediate && !in_effect)) {
        return;
    }
    spawn->animated = spawn->emitter->def;
    spawn->def = &spawn->animated;
    for (const motes_track *track = object->tracks; track; track = track->next) {
        const size_t offset = track->property->offset;
        motes_track_write(track, spawn->time + spawn->duration / 2, &spawn->animated);
        const bool only_times_births = offset == offsetof(motes_emitter_def, rate) ||
                                       offset == offsetof(motes_emitter_def, density) ||
                                       offset == offsetof(motes_emitter_def, time_scale);
        if (!only_times_births &&
            (in_effect ||
             motes_track_changes(track, spawn->time,
                                 spawn->time + spawn->duration * (1 + 2 * MOMENT_ERROR)))) {
            spawn->changing[spawn->changing_count++] = track;
        }
    }
}

const motes_track *motes_spawn_batch_changing(const motes_spawn_batch *spawn, const void *field) {
    const size_t offset = (size_t)((const char *)field - (const char *)spawn->def);
    for (uint32_t t = 0; t < spawn->changing_count; t++) {
        if (offset - spawn->changing[t]->property->offset < spawn->changing[t]->property->size) {
            return spawn->changing[t];
        }
    }
    return NULL;
}

void motes_spawn_batch_sample(motes_spawn_batch *spawn, const motes_track *track, uint32_t lane) {
    if (track) {
        motes_track_write(track, time_of(spawn, lane) + spawn->duration * MOMENT_ERROR,
                          &spawn->animated);
    }
}

void motes_spawn_batch_range(motes_spawn_batch *spawn, int stream, const float *min,
                             const float *max, float *values) {
    const motes_track *track = motes_spawn_batch_changing(spawn, min);
    motes_spawn_batch_random(spawn, stream, track ? 0 : *min, track ? 1 : *max, values);
    for (uint32_t i = 0; track && i < spawn->count; i++) {
        motes_spawn_batch_sample(spawn, track, i);
        values[i] = *min + values[i] * (*max - *min);
    }
}

/* Where the shape is at one birth, and how it moves. */
typedef struct shape_frame {
    motes_pose pose;
    motes_vec3 velocity, spin;
} shape_frame;

typedef struct placing {
    const motes_track *path, *turning;
    motes_basis basis; /* of the def's rotation */
    motes_vec3 direction;
    uint32_t still_instance;  /* the slot of an instance that is not moved, or MOTES_NO_SLOT */
    motes_pose instance_pose; /* of the latest birth's instance */
    float random[8][MOTES_BATCH];
} placing;

/* Reads the animated fields for one birth, but for the ranges, whose random values are picked
 * apart. */
static void sample_shape_keyframes(motes_spawn_batch *spawn, placing *p, uint32_t i) {
    for (uint32_t t = 0; t < spawn->changing_count; t++) {
        const motes_property *field = spawn->changing[t]->property;
        if (field->type == MOTES_P_RANGE || field->offset == offsetof(motes_emitter_def, color)) {
            continue;
        }
        motes_spawn_batch_sample(spawn, spawn->changing[t], i);
        if (field->offset == offsetof(motes_emitter_def, rotation)) {
            p->basis = quat_basis(spawn->def->rotation);
        } else if (field->offset == offsetof(motes_emitter_def, direction)) {
            p->direction = vec3_unit(spawn->def->direction);
        }
    }
}

static shape_frame turned_by(const motes_basis *basis, const shape_frame *frame) {
    const motes_pose *pose = &frame->pose;
    return (shape_frame){{basis_apply(basis, pose->position),
                          {basis_apply(basis, pose->basis.x), basis_apply(basis, pose->basis.y),
                           basis_apply(basis, pose->basis.z)}},
                         basis_apply(basis, frame->velocity),
                         basis_apply(basis, frame->spin)};
}

/* A sub-emitter only turns with the instance, since its parent's particle places it. */
static shape_frame in_instance(const motes_spawn_batch *spawn, placing *p, uint32_t i,
                               const shape_frame *local) {
    const motes_instance_state *instance = motes_instance_of_birth(spawn, i);
    if (p->still_instance != spawn->parent_samples[i].instance) {
        const motes_instance_pose pose = motes_instance_pose_of_birth(spawn, i);
        p->instance_pose = (motes_pose){pose.position, quat_basis(pose.rotation)};
        p->still_instance =
            instance->object.tracks ? MOTES_NO_SLOT : spawn->parent_samples[i].instance;
    }
    shape_frame frame = turned_by(&p->instance_pose.basis, local);
    if (spawn->def->parent.id != 0) {
        return frame;
    }
    /* A move's speed is in the world's time, and a particle's in the instance's. */
    const float slowness = 1 / motes_max(instance->def.time_scale, 1);
    for (const motes_track *track = spawn->def->inherit_velocity != 0 ? instance->object.tracks
                                                                      : NULL;
         track; track = track->next) {
        if (track->property->offset == offsetof(motes_instance_def, position)) {
            frame.velocity = vec3_along(
                frame.velocity, motes_track_velocity(track, world_time_of(spawn, i)), slowness);
        } else {
            const motes_vec3 spin =
                vec3_scale(motes_track_spin(track, world_time_of(spawn, i)), slowness);
            frame.velocity = vec3_add(frame.velocity, vec3_cross(spin, frame.pose.position));
            frame.spin = vec3_add(frame.spin, spin);
        }
    }
    frame.pose.position = vec3_add(frame.pose.position, p->instance_pose.position);
    return frame;
}

static shape_frame shape_frame_at(const motes_spawn_batch *spawn, placing *p, uint32_t i) {
    shape_frame frame = {.pose = {spawn->def->position, p->basis}};
    if (spawn->def->inherit_velocity != 0) {
        frame.velocity =
            p->path ? motes_track_velocity(p->path, time_of(spawn, i)) : frame.velocity;
        frame.spin = p->turning ? motes_track_spin(p->turning, time_of(spawn, i)) : frame.spin;
    }
    if (!spawn->parent_samples) {
        return frame;
    }
    const motes_parent_sample *sample = &spawn->parent_samples[i];
    if (vec3_largest(sample->normal) > 0) {
        const motes_basis surface = quat_basis(quat_from_up(sample->normal));
        frame = turned_by(&surface, &frame);
    } else if (spawn->emitter->effect) {
        frame = in_instance(spawn, p, i, &frame);
    }
    frame.pose.position = vec3_add(frame.pose.position, sample->position);
    frame.velocity = vec3_add(frame.velocity, sample->velocity);
    return frame;
}

static void place_one(motes_spawn_batch *spawn, placing *p, uint32_t i) {
    const motes_emitter_def *def = spawn->def;
    int lock = spawn->plan->locked_axis;
    const float random[5] = {p->random[0][i], p->random[1][i], p->random[2][i], p->random[3][i],
                             p->random[4][i]};
    uint64_t point_number = spawn->emitter->effect
                                ? spawn->parent_samples[i].point
                                : spawn->first_counter + (uint64_t)i * spawn->plan->shard_count;
    shape_frame frame = shape_frame_at(spawn, p, i);
    motes_site site =
        motes_shape_site(def, spawn->emitter->geometry, random,
                         spawn->in_order ? &point_number : NULL, &frame.pose.basis, lock);

    motes_vec3 v =
        basis_apply(&frame.pose.basis, vec3_add(VEC3_AT(spawn->store.v, i), site.velocity));
    if (p->random[5][i] != 0) {
        motes_vec3 heading = basis_apply(
            &frame.pose.basis, vec3_largest(p->direction) > 0 ? p->direction : site.normal);
        v = vec3_along(
            v, motes_spread_direction(heading, def->spread, lock, p->random[6][i], p->random[7][i]),
            p->random[5][i]);
    }
    motes_vec3 offset = basis_apply(&frame.pose.basis, site.point);
    if (p->turning || spawn->emitter->effect) {
        frame.velocity = vec3_add(frame.velocity, vec3_cross(frame.spin, offset));
    }
    VEC3_PUT(spawn->store.v, i,
             vec3_without(vec3_along(v, frame.velocity, def->inherit_velocity), lock));
    VEC3_PUT(spawn->store.x, i, vec3_add(frame.pose.position, vec3_without(offset, lock)));
}

static void place_each(motes_spawn_batch *spawn) {
    const motes_emitter_def *def = spawn->def;
    placing p;
    p.path = motes_track_of(&spawn->emitter->object, offsetof(motes_emitter_def, position));
    p.turning = motes_track_of(&spawn->emitter->object, offsetof(motes_emitter_def, rotation));
    p.basis = quat_basis(def->rotation);
    p.still_instance = MOTES_NO_SLOT;
    p.direction = vec3_unit(def->direction);
    for (int r = 0; r < 5; r++) {
        bool wanted = def->shape >= (r < 3 ? MOTES_SHAPE_BOX : MOTES_SHAPE_GRID);
        motes_spawn_batch_random(spawn,
                                 r < 3 ? MOTES_RANDOM_POSITION + r : MOTES_RANDOM_CHOICE + r - 3, 0,
                                 wanted, p.random[r]);
    }
    const float spreads =
        def->spread > 0 || motes_spawn_batch_changing(spawn, &def->spread) ? 1.0f : 0.0f;
    motes_spawn_batch_range(spawn, MOTES_RANDOM_SPEED, &def->speed.min, &def->speed.max,
                            p.random[5]);
    motes_spawn_batch_random(spawn, MOTES_RANDOM_SPREAD, 0, spreads, p.random[6]);
    motes_spawn_batch_random(spawn, MOTES_RANDOM_SPREAD + 1, 0, spreads, p.random[7]);
    for (int axis = 0; axis < 3; axis++) {
        motes_fill(spawn->store.x[axis], 0, spawn->count);
    }
    for (uint32_t i = 0; i < spawn->count; i++) {
        sample_shape_keyframes(spawn, &p, i);
        place_one(spawn, &p, i);
    }
}

/* A point or box that stands still and square is just three more ranges. */
static bool is_plain(const motes_spawn_batch *spawn) {
    const motes_emitter_def *def = spawn->def;
    return def->shape <= MOTES_SHAPE_BOX && def->speed.min == 0 && def->speed.max == 0 &&
           !spawn->parent_samples && def->rotation.x == 0 && def->rotation.y == 0 &&
           def->rotation.z == 0 && !spawn->emitter->object.tracks && spawn->plan->locked_axis < 0;
}

void motes_spawn_batch_place(motes_spawn_batch *spawn) {
    const motes_emitter_def *def = spawn->def;
    for (int axis = 0; axis < 3; axis++) {
        motes_spawn_batch_range(spawn, MOTES_RANDOM_VELOCITY + axis,
                                motes_part_of(&def->velocity.min, axis),
                                motes_part_of(&def->velocity.max, axis), spawn->store.v[axis]);
    }
    if (!is_plain(spawn)) {
        place_each(spawn);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        float center = vec3_axis(def->position, axis);
        float half = def->shape == MOTES_SHAPE_BOX ? vec3_axis(def->extent, axis) / 2 : 0;
        motes_spawn_batch_random(spawn, MOTES_RANDOM_POSITION + axis, center - half, center + half,
                                 spawn->store.x[axis]);
    }
}
