#include "step/emit/spawn_batch.h"

#include "base/mix.h"
#include "step/emit/shape.h"

/* What rounding can take from a moment. Keys are read this much later, so that a burst at the time
 * of a jump has the new value. */
#define MOMENT_ERROR 0x1p-22

void motes_spawn_batch_random(const motes_spawn_batch *l, int stream, float min, float max,
                              float *values) {
    if (min == max) {
        motes_fill(values, min, l->count);
        return;
    }
    uint64_t key = motes_mix64(l->emitter->key + (l->first_counter >> 32 << 8) + (uint64_t)stream);
    motes_random_range request = {{(uint32_t)key, (uint32_t)(key >> 32)},
                                  (uint32_t)l->first_counter,
                                  l->plan->shard_count,
                                  min,
                                  max - min};
    l->plan->kernels->random(&request, motes_padded(l->count), values);
}

static double time_of(const motes_spawn_batch *l, uint32_t lane) {
    return l->time + l->duration * l->moment[lane];
}

void motes_spawn_batch_read_keys(motes_spawn_batch *l, bool sudden) {
    const motes_object *object = &l->emitter->object;
    l->def = &l->emitter->def;
    l->changing_count = 0;
    if (!object->tracks) {
        return;
    }
    l->time = motes_clock_time(&l->plan->clock, l->step);
    l->duration = sudden ? 0 : motes_clock_dt(&l->plan->clock);
    if (sudden) {
        return;
    }
    l->keyed = l->emitter->def;
    l->def = &l->keyed;
    for (const motes_track *track = object->tracks; track; track = track->next) {
        const size_t offset = track->property->offset;
        motes_track_write(track, l->time + l->duration / 2, &l->keyed);
        const bool only_times_births = offset == offsetof(motes_emitter_def, rate) ||
                                       offset == offsetof(motes_emitter_def, density) ||
                                       offset == offsetof(motes_emitter_def, time_scale);
        if (!only_times_births &&
            motes_track_changes(track, l->time, l->time + l->duration * (1 + 2 * MOMENT_ERROR))) {
            l->changing[l->changing_count++] = track;
        }
    }
}

const motes_track *motes_spawn_batch_changing(const motes_spawn_batch *l, const void *field) {
    const size_t offset = (size_t)((const char *)field - (const char *)l->def);
    for (uint32_t t = 0; t < l->changing_count; t++) {
        if (offset - l->changing[t]->property->offset < l->changing[t]->property->size) {
            return l->changing[t];
        }
    }
    return NULL;
}

void motes_spawn_batch_key(motes_spawn_batch *l, const motes_track *track, uint32_t lane) {
    if (track) {
        motes_track_write(track, time_of(l, lane) + l->duration * MOMENT_ERROR, &l->keyed);
    }
}

void motes_spawn_batch_range(motes_spawn_batch *l, int stream, const float *min, const float *max,
                             float *values) {
    const motes_track *track = motes_spawn_batch_changing(l, min);
    motes_spawn_batch_random(l, stream, track ? 0 : *min, track ? 1 : *max, values);
    for (uint32_t i = 0; track && i < l->count; i++) {
        motes_spawn_batch_key(l, track, i);
        values[i] = *min + values[i] * (*max - *min);
    }
}

/* Where the shape is at one birth, and how it moves. */
typedef struct mount {
    motes_pose pose;
    motes_vec3 velocity, spin;
} mount;

typedef struct placing {
    const motes_track *path, *turning;
    motes_basis basis; /* of the def's rotation */
    motes_vec3 direction;
    float random[8][MOTES_BATCH];
} placing;

/* Everything but the ranges, which have been drawn already. */
static void read_shape_keys(motes_spawn_batch *l, placing *p, uint32_t i) {
    for (uint32_t t = 0; t < l->changing_count; t++) {
        const motes_property *field = l->changing[t]->property;
        if (field->type == MOTES_P_RANGE || field->offset == offsetof(motes_emitter_def, color)) {
            continue;
        }
        motes_spawn_batch_key(l, l->changing[t], i);
        if (field->offset == offsetof(motes_emitter_def, rotation)) {
            p->basis = quat_basis(l->def->rotation);
        } else if (field->offset == offsetof(motes_emitter_def, direction)) {
            p->direction = vec3_unit(l->def->direction);
        }
    }
}

static mount mount_at(const motes_spawn_batch *l, const placing *p, uint32_t i) {
    mount m = {.pose = {l->def->position, p->basis}};
    if (l->def->inherit_velocity != 0) {
        m.velocity = p->path ? motes_track_velocity(p->path, time_of(l, i)) : m.velocity;
        m.spin = p->turning ? motes_track_spin(p->turning, time_of(l, i)) : m.spin;
    }
    if (!l->origins) {
        return m;
    }
    const motes_parent_sample *origin = &l->origins[i];
    if (vec3_largest(origin->normal) > 0) {
        const motes_basis surface = quat_basis(quat_from_up(origin->normal));
        m = (mount){{basis_apply(&surface, m.pose.position),
                     {basis_apply(&surface, m.pose.basis.x), basis_apply(&surface, m.pose.basis.y),
                      basis_apply(&surface, m.pose.basis.z)}},
                    basis_apply(&surface, m.velocity),
                    basis_apply(&surface, m.spin)};
    }
    m.pose.position = vec3_add(m.pose.position, origin->position);
    m.velocity = vec3_add(m.velocity, origin->velocity);
    return m;
}

static void place_one(motes_spawn_batch *l, const placing *p, uint32_t i) {
    const motes_emitter_def *def = l->def;
    int lock = l->plan->locked_axis;
    const float random[5] = {p->random[0][i], p->random[1][i], p->random[2][i], p->random[3][i],
                             p->random[4][i]};
    uint64_t turn = l->first_counter + (uint64_t)i * l->plan->shard_count;
    mount m = mount_at(l, p, i);
    motes_site site = motes_shape_site(def, l->emitter->geometry, random, l->in_turn ? &turn : NULL,
                                       &m.pose.basis, lock);

    motes_vec3 v = basis_apply(&m.pose.basis, vec3_add(VEC3_AT(l->store.v, i), site.velocity));
    if (p->random[5][i] != 0) {
        motes_vec3 heading =
            basis_apply(&m.pose.basis, vec3_largest(p->direction) > 0 ? p->direction : site.normal);
        v = vec3_along(
            v, motes_spread_direction(heading, def->spread, lock, p->random[6][i], p->random[7][i]),
            p->random[5][i]);
    }
    motes_vec3 offset = basis_apply(&m.pose.basis, site.point);
    if (p->turning) {
        m.velocity = vec3_add(m.velocity, vec3_cross(m.spin, offset));
    }
    VEC3_PUT(l->store.v, i, vec3_without(vec3_along(v, m.velocity, def->inherit_velocity), lock));
    VEC3_PUT(l->store.x, i, vec3_add(m.pose.position, vec3_without(offset, lock)));
}

static void place_each(motes_spawn_batch *l) {
    const motes_emitter_def *def = l->def;
    placing p;
    p.path = motes_track_of(&l->emitter->object, offsetof(motes_emitter_def, position));
    p.turning = motes_track_of(&l->emitter->object, offsetof(motes_emitter_def, rotation));
    p.basis = quat_basis(def->rotation);
    p.direction = vec3_unit(def->direction);
    for (int r = 0; r < 5; r++) {
        bool wanted = def->shape >= (r < 3 ? MOTES_SHAPE_BOX : MOTES_SHAPE_GRID);
        motes_spawn_batch_random(l, r < 3 ? MOTES_RANDOM_POSITION + r : MOTES_RANDOM_CHOICE + r - 3,
                                 0, wanted, p.random[r]);
    }
    const float spreads =
        def->spread > 0 || motes_spawn_batch_changing(l, &def->spread) ? 1.0f : 0.0f;
    motes_spawn_batch_range(l, MOTES_RANDOM_SPEED, &def->speed.min, &def->speed.max, p.random[5]);
    motes_spawn_batch_random(l, MOTES_RANDOM_SPREAD, 0, spreads, p.random[6]);
    motes_spawn_batch_random(l, MOTES_RANDOM_SPREAD + 1, 0, spreads, p.random[7]);
    for (int axis = 0; axis < 3; axis++) {
        motes_fill(l->store.x[axis], 0, l->count);
    }
    for (uint32_t i = 0; i < l->count; i++) {
        read_shape_keys(l, &p, i);
        place_one(l, &p, i);
    }
}

/* A point or box that stands still and square is just three more ranges. */
static bool is_plain(const motes_spawn_batch *l) {
    const motes_emitter_def *def = l->def;
    return def->shape <= MOTES_SHAPE_BOX && def->speed.min == 0 && def->speed.max == 0 &&
           !l->origins && def->rotation.x == 0 && def->rotation.y == 0 && def->rotation.z == 0 &&
           !l->emitter->object.tracks && l->plan->locked_axis < 0;
}

void motes_spawn_batch_place(motes_spawn_batch *l) {
    const motes_emitter_def *def = l->def;
    for (int axis = 0; axis < 3; axis++) {
        motes_spawn_batch_range(l, MOTES_RANDOM_VELOCITY + axis,
                                motes_part_of(&def->velocity.min, axis),
                                motes_part_of(&def->velocity.max, axis), l->store.v[axis]);
    }
    if (!is_plain(l)) {
        place_each(l);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        float center = vec3_axis(def->position, axis);
        float half = def->shape == MOTES_SHAPE_BOX ? vec3_axis(def->extent, axis) / 2 : 0;
        motes_spawn_batch_random(l, MOTES_RANDOM_POSITION + axis, center - half, center + half,
                                 l->store.x[axis]);
    }
}
