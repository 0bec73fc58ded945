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
    uint64_t key = motes_mix64(spawn->emitter->random_key + (spawn->first_counter >> 32 << 8) +
                               (uint64_t)stream);
    motes_random_range request = {{(uint32_t)key, (uint32_t)(key >> 32)},
                                  (uint32_t)spawn->first_counter,
                                  spawn->plan->shard_count,
                                  min,
                                  max - min};
    spawn->plan->kernels->random(&request, motes_padded(spawn->count), values);
}

static double time_of(const motes_spawn_batch *spawn, uint32_t lane) {
    return spawn->time + spawn->duration * spawn->moment[lane];
}

void motes_spawn_batch_read_keyframes(motes_spawn_batch *spawn, bool immediate) {
    const motes_object *object = &spawn->emitter->object;
    spawn->def = &spawn->emitter->def;
    spawn->changing_count = 0;
    if (!object->tracks) {
        return;
    }
    spawn->time = motes_clock_time(&spawn->plan->clock, spawn->step);
    spawn->duration = immediate ? 0 : motes_clock_dt(&spawn->plan->clock);
    if (immediate) {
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
            motes_track_changes(track, spawn->time,
                                spawn->time + spawn->duration * (1 + 2 * MOMENT_ERROR))) {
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

static shape_frame shape_frame_at(const motes_spawn_batch *spawn, const placing *p, uint32_t i) {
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
        frame = (shape_frame){
            {basis_apply(&surface, frame.pose.position),
             {basis_apply(&surface, frame.pose.basis.x), basis_apply(&surface, frame.pose.basis.y),
              basis_apply(&surface, frame.pose.basis.z)}},
            basis_apply(&surface, frame.velocity),
            basis_apply(&surface, frame.spin)};
    }
    frame.pose.position = vec3_add(frame.pose.position, sample->position);
    frame.velocity = vec3_add(frame.velocity, sample->velocity);
    return frame;
}

static void place_one(motes_spawn_batch *spawn, const placing *p, uint32_t i) {
    const motes_emitter_def *def = spawn->def;
    int lock = spawn->plan->locked_axis;
    const float random[5] = {p->random[0][i], p->random[1][i], p->random[2][i], p->random[3][i],
                             p->random[4][i]};
    uint64_t point_number = spawn->first_counter + (uint64_t)i * spawn->plan->shard_count;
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
    if (p->turning) {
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
