/* Scalar code finds the shape's frame, which neighbouring births mostly share. Kernels then pick
 * the sites and directions, and put them in their frames. */
#include "step/emit/placement.h"

#include "step/emit/shape.h"

typedef struct placing {
    motes_spawn_batch *spawn;
    const motes_track *path, *turning;
    bool is_keyed;     /* a field that is not a range changes during the step */
    motes_basis basis; /* of the def's rotation */
    motes_vec3 direction;
    motes_placement placement;
    uint32_t frame_of[MOTES_BATCH];
    float speed[MOTES_BATCH], spread[MOTES_BATCH], random[2][MOTES_BATCH];
    double spread_cosine[MOTES_BATCH];
    motes_sites sites;
    motes_shape_frame frames[MOTES_BATCH];
} placing;

/* Ranges are read apart, as their random values are picked. */
static bool is_range(const motes_property *field) {
    return field->type == MOTES_P_RANGE || field->offset == offsetof(motes_emitter_def, color);
}

static bool is_pose(const motes_property *field) {
    return field->offset == offsetof(motes_emitter_def, position) ||
           field->offset == offsetof(motes_emitter_def, rotation);
}

/* Most rotations are none, and a small batch would spend much of its time on them. */
static motes_basis basis_of(motes_quat rotation) {
    static const motes_basis unturned = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const float parts[3] = {rotation.x, rotation.y, rotation.z};
    const uint32_t bits =
        motes_word_at(parts, 0) | motes_word_at(parts, 1) | motes_word_at(parts, 2);
    return bits == 0 && rotation.w == 1 ? unturned : quat_basis(rotation);
}

static void sample_shape_keyframes(placing *p, uint32_t i) {
    motes_spawn_batch *spawn = p->spawn;
    for (uint32_t t = 0; t < spawn->changing_count; t++) {
        const motes_property *field = spawn->changing[t]->property;
        if (is_range(field)) {
            continue;
        }
        motes_spawn_batch_sample(spawn, spawn->changing[t], i);
        if (field->offset == offsetof(motes_emitter_def, rotation)) {
            p->basis = basis_of(spawn->def->rotation);
        } else if (field->offset == offsetof(motes_emitter_def, direction)) {
            p->direction = vec3_unit(spawn->def->direction);
        }
    }
}

static void turn(motes_shape_frame *frame, motes_quat rotation) {
    const motes_basis by = basis_of(rotation);
    frame->basis.x = basis_apply(&by, frame->basis.x);
    frame->basis.y = basis_apply(&by, frame->basis.y);
    frame->basis.z = basis_apply(&by, frame->basis.z);
    frame->position = basis_apply(&by, frame->position);
    frame->velocity = basis_apply(&by, frame->velocity);
    frame->spin = basis_apply(&by, frame->spin);
}

/* A sub-emitter only turns with the instance, since its parent's particle places it. */
static void put_in_instance(motes_spawn_batch *spawn, uint32_t i, motes_shape_frame *frame) {
    const motes_instance_state *instance = motes_instance_of_birth(spawn, i);
    const motes_instance_pose pose = motes_instance_pose_of_birth(spawn, i);
    turn(frame, pose.rotation);
    if (spawn->def->parent.id != 0) {
        return;
    }
    for (const motes_track *track = spawn->def->inherit_velocity != 0 ? instance->object.tracks
                                                                      : NULL;
         track; track = track->next) {
        /* A move's speed is in the world's time, and a particle's in the instance's. */
        const float slowness = 1 / motes_max(instance->def.time_scale, 1);
        const double time = motes_world_time_of_birth(spawn, i);
        if (track->property->offset == offsetof(motes_instance_def, position)) {
            frame->velocity =
                vec3_along(frame->velocity, motes_track_velocity(track, time), slowness);
        } else {
            const motes_vec3 spin =
                vec3_scale(motes_track_spin_with(track, time, &spawn->instance_turn), slowness);
            frame->velocity = vec3_add(frame->velocity, vec3_cross(spin, frame->position));
            frame->spin = vec3_add(frame->spin, spin);
        }
    }
    frame->position = vec3_add(frame->position, pose.position);
}

static void find_frame(const placing *p, uint32_t i, motes_shape_frame *frame) {
    motes_spawn_batch *spawn = p->spawn;
    const motes_emitter_def *def = spawn->def;
    *frame = (motes_shape_frame){p->basis,     def->position,         vec3_all(0), vec3_all(0),
                                 p->direction, def->inherit_velocity, {0, 0}};
    if (def->inherit_velocity != 0 && p->path) {
        frame->velocity = motes_track_velocity(p->path, motes_key_time_of_birth(spawn, i));
    }
    if (def->inherit_velocity != 0 && p->turning) {
        frame->spin =
            motes_track_spin_with(p->turning, motes_key_time_of_birth(spawn, i), &spawn->own_turn);
    }
    if (spawn->parent_samples && vec3_largest(spawn->parent_samples[i].normal) > 0) {
        turn(frame, quat_from_up(spawn->parent_samples[i].normal));
    } else if (spawn->parent_samples && spawn->emitter->effect) {
        put_in_instance(spawn, i, frame);
    }
}

/* Compares bits, since the sign of a zero can show in a frame. */
static bool has_same_normal(const motes_parent_sample *a, const motes_parent_sample *b) {
    uint32_t first[3], second[3];
    memcpy(first, &a->normal, sizeof first);
    memcpy(second, &b->normal, sizeof second);
    return memcmp(first, second, sizeof first) == 0;
}

/* The end of the births from `first` on that are sure to share its frame. */
static uint32_t end_of_frame(const placing *p, uint32_t first) {
    const motes_spawn_batch *spawn = p->spawn;
    const motes_parent_sample *samples = spawn->parent_samples;
    const bool moves =
        p->is_keyed || (spawn->def->inherit_velocity != 0 && (p->path || p->turning)) ||
        (samples && spawn->emitter->effect && motes_instance_of_birth(spawn, first)->object.tracks);
    if (!moves && !samples) {
        return spawn->count;
    }
    uint32_t end = first + 1;
    while (end < spawn->count && (!moves || spawn->moment[end] == spawn->moment[first]) &&
           (!samples || (samples[end].instance == samples[first].instance &&
                         has_same_normal(&samples[end], &samples[first])))) {
        end++;
    }
    return end;
}

static double cosine_of(float angle) {
    double sine, cosine;
    motes_sin_cos(angle / (2 * MOTES_PI), &sine, &cosine);
    return cosine;
}

static void note_spread(placing *p, uint32_t first, uint32_t end) {
    const float spread = p->spawn->def->spread;
    const double cosine = spread > 0 && p->placement.speed ? cosine_of(spread) : 1;
    for (uint32_t i = first; i < end; i++) {
        p->spread[i] = spread;
        p->spread_cosine[i] = cosine;
    }
}

static void find_frames(placing *p) {
    const motes_spawn_batch *spawn = p->spawn;
    for (uint32_t first = 0, frame = 0; first < spawn->count; frame++) {
        const uint32_t end = end_of_frame(p, first);
        const uint32_t padded_end = end < spawn->count ? end : motes_padded(end);
        sample_shape_keyframes(p, first);
        find_frame(p, first, &p->frames[frame]);
        motes_sites_note(&p->sites, first, padded_end, &p->frames[frame].basis);
        if (p->placement.spread.varies || first == 0) {
            note_spread(p, first, p->placement.spread.varies ? padded_end : 1);
        }
        for (uint32_t i = first; i < padded_end; i++) {
            p->frame_of[i] = frame;
        }
        first = end;
    }
}

static void pick_sites(placing *p) {
    if (!motes_sites_pick(&p->sites, &p->placement)) {
        return;
    }
    for (uint32_t first = 0, end = 0; first < p->spawn->count; first = end) {
        while (end < p->spawn->count && p->frame_of[end] == p->frame_of[first]) {
            end++;
        }
        if (p->sites.is_keyed) {
            sample_shape_keyframes(p, first);
        }
        motes_sites_finish(&p->sites, first, end, &p->frames[p->frame_of[first]].basis);
    }
}

static void pick_speeds(placing *p) {
    motes_spawn_batch *spawn = p->spawn;
    const motes_emitter_def *def = spawn->def;
    const bool spread_changes = motes_spawn_batch_changing(spawn, &def->spread) != NULL;
    const bool has_speed = def->speed.min != 0 || def->speed.max != 0 ||
                           motes_spawn_batch_changing(spawn, &def->speed);
    p->placement.speed = has_speed ? p->speed : NULL;
    p->placement.spread = (motes_lanes){p->spread, spread_changes};
    p->placement.spread_cosine = p->spread_cosine;
    if (!has_speed) {
        return;
    }
    motes_spawn_batch_range(spawn, MOTES_RANDOM_SPEED, &def->speed.min, &def->speed.max, p->speed);
    for (int r = 0; r < 2; r++) {
        motes_spawn_batch_random(spawn, MOTES_RANDOM_SPREAD + r, 0,
                                 def->spread > 0 || spread_changes ? 1.0f : 0.0f, p->random[r]);
        p->placement.random[r] = p->random[r];
    }
}

static_assert(offsetof(motes_parent_sample, position) == 0 &&
                  offsetof(motes_parent_sample, velocity) == sizeof(motes_vec3),
              "the place kernel reads a sample as a row");

static void place_in_frames(motes_spawn_batch *spawn) {
    const motes_emitter_state *emitter = spawn->emitter;
    placing p;
    p.spawn = spawn;
    p.path = motes_track_of(&emitter->object, offsetof(motes_emitter_def, position));
    p.turning = motes_track_of(&emitter->object, offsetof(motes_emitter_def, rotation));
    p.basis = basis_of(spawn->def->rotation);
    p.direction = vec3_unit(spawn->def->direction);
    p.is_keyed = false;
    bool may_reshape = false;
    for (uint32_t t = 0; t < spawn->changing_count; t++) {
        const motes_property *field = spawn->changing[t]->property;
        p.is_keyed = p.is_keyed || !is_range(field);
        may_reshape = may_reshape || !(is_range(field) || is_pose(field));
    }
    p.placement.frames = p.frames;
    p.placement.frame_of = p.frame_of;
    p.placement.spins = p.turning || emitter->effect;
    p.placement.locked_axis = spawn->plan->locked_axis;
    p.placement.parents = (const float *)(const void *)spawn->parent_samples;
    p.placement.parent_words = sizeof(motes_parent_sample) / sizeof(float);
    pick_speeds(&p);
    motes_sites_begin(&p.sites, spawn, may_reshape);
    find_frames(&p);
    pick_sites(&p);

    const uint32_t last_group = motes_padded(spawn->count) - MOTES_GROUP;
    for (int axis = 0; axis < 3; axis++) {
        motes_fill(spawn->store.x[axis] + last_group, 0, MOTES_GROUP);
    }
    const motes_state state = motes_batch_state(&spawn->store);
    spawn->plan->kernels->place(&p.placement, spawn->count, &state);
}

/* A point or box that stands still and square is just three more ranges. */
static bool is_plain(const motes_spawn_batch *spawn) {
    const motes_emitter_def *def = spawn->def;
    return def->shape <= MOTES_SHAPE_BOX && def->speed.min == 0 && def->speed.max == 0 &&
           !spawn->parent_samples && def->rotation.x == 0 && def->rotation.y == 0 &&
           def->rotation.z == 0 && !spawn->emitter->object.tracks && spawn->plan->locked_axis < 0;
}

void motes_place_births(motes_spawn_batch *spawn) {
    const motes_emitter_def *def = spawn->def;
    for (int axis = 0; axis < 3; axis++) {
        motes_spawn_batch_range(spawn, MOTES_RANDOM_VELOCITY + axis,
                                motes_part_of(&def->velocity.min, axis),
                                motes_part_of(&def->velocity.max, axis), spawn->store.v[axis]);
    }
    if (!is_plain(spawn)) {
        place_in_frames(spawn);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        float center = vec3_axis(def->position, axis);
        float half = def->shape == MOTES_SHAPE_BOX ? vec3_axis(def->extent, axis) / 2 : 0;
        motes_spawn_batch_random(spawn, MOTES_RANDOM_POSITION + axis, center - half, center + half,
                                 spawn->store.x[axis]);
    }
}
