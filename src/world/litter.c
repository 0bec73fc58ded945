#include "world/litter.h"

#include "platform/mix.h"
#include "world/shape.h"
#include "world/track.h"

void motes_litter_draw(const motes_litter *l, int purpose, float min, float max, float *values) {
    if (min == max) {
        motes_fill(values, min, l->count);
        return;
    }
    uint64_t key = motes_mix64(l->source->key + (l->first_draw >> 32 << 8) + (uint64_t)purpose);
    motes_draw request = {{(uint32_t)key, (uint32_t)(key >> 32)},
                          (uint32_t)l->first_draw,
                          l->world->shard_count,
                          min,
                          max - min};
    l->world->kernels->draw(&request, motes_padded(l->count), values);
}

/* Where the shape is at one birth. */
typedef struct mount {
    motes_pose pose;
    motes_vec3 velocity;
} mount;

typedef struct placing {
    const motes_track *path, *turning;
    double time, duration; /* of the step, on the world's clock */
    mount fixed;
    motes_vec3 direction;
    float random[8][MOTES_BATCH];
} placing;

static mount mount_at(const motes_litter *l, const placing *p, uint32_t i) {
    mount m = p->fixed;
    double time = p->time + p->duration * l->moment[i];
    float value[7];
    if (p->path) {
        motes_track_value(p->path, time, value);
        m.pose.position = vec3(value[0], value[1], value[2]);
        m.velocity =
            l->def->inherit_velocity != 0 ? motes_track_velocity(p->path, time) : m.velocity;
    }
    if (p->turning) {
        motes_track_value(p->turning, time, value);
        m.pose.basis = quat_basis(quat(value[0], value[1], value[2], value[3]));
    }
    if (!l->origins) {
        return m;
    }
    const motes_origin *origin = &l->origins[i];
    if (vec3_largest(origin->normal) > 0) {
        motes_basis surface = quat_basis(quat_from_up(origin->normal));
        m.pose = (motes_pose){basis_apply(&surface, m.pose.position),
                              {basis_apply(&surface, m.pose.basis.x),
                               basis_apply(&surface, m.pose.basis.y),
                               basis_apply(&surface, m.pose.basis.z)}};
    }
    m.pose.position = vec3_add(m.pose.position, origin->position);
    m.velocity = origin->velocity;
    return m;
}

static void place_one(motes_litter *l, const placing *p, uint32_t i) {
    const motes_emitter_def *def = l->def;
    int lock = l->world->locked_axis;
    const float random[5] = {p->random[0][i], p->random[1][i], p->random[2][i], p->random[3][i],
                             p->random[4][i]};
    uint64_t turn = l->first_draw + (uint64_t)i * l->world->shard_count;
    mount m = mount_at(l, p, i);
    motes_site site = motes_shape_site(def, l->source->geometry, random, l->in_turn ? &turn : NULL,
                                       &m.pose.basis, lock);

    motes_vec3 v = basis_apply(&m.pose.basis, vec3_add(VEC3_AT(l->store.v, i), site.velocity));
    if (p->random[5][i] != 0) {
        motes_vec3 heading =
            basis_apply(&m.pose.basis, vec3_largest(p->direction) > 0 ? p->direction : site.normal);
        v = vec3_along(v,
                       motes_scatter(heading, def->spread, lock, p->random[6][i], p->random[7][i]),
                       p->random[5][i]);
    }
    VEC3_PUT(l->store.v, i, vec3_without(vec3_along(v, m.velocity, def->inherit_velocity), lock));
    VEC3_PUT(l->store.x, i,
             vec3_add(m.pose.position, vec3_without(basis_apply(&m.pose.basis, site.point), lock)));
}

static void place_each(motes_litter *l) {
    const motes_emitter_def *def = l->def;
    placing p;
    p.path = motes_track_of(&l->source->object, offsetof(motes_emitter_def, position));
    p.turning = motes_track_of(&l->source->object, offsetof(motes_emitter_def, rotation));
    p.time = motes_clock_time(&l->world->clock, l->step);
    p.duration = motes_clock_length(&l->world->clock);
    p.fixed = (mount){{def->position, quat_basis(def->rotation)}, {0, 0, 0}};
    p.direction = vec3_unit(def->direction);
    for (int r = 0; r < 5; r++) {
        bool wanted = def->shape >= (r < 3 ? MOTES_SHAPE_BOX : MOTES_SHAPE_GRID);
        motes_litter_draw(l, r < 3 ? MOTES_FOR_POSITION + r : MOTES_FOR_CHOICE + r - 3, 0, wanted,
                          p.random[r]);
    }
    motes_litter_draw(l, MOTES_FOR_SPEED, def->speed.min, def->speed.max, p.random[5]);
    motes_litter_draw(l, MOTES_FOR_SPREAD, 0, def->spread > 0 ? 1.0f : 0.0f, p.random[6]);
    motes_litter_draw(l, MOTES_FOR_SPREAD + 1, 0, def->spread > 0 ? 1.0f : 0.0f, p.random[7]);
    for (int axis = 0; axis < 3; axis++) {
        motes_fill(l->store.x[axis], 0, l->count);
    }
    for (uint32_t i = 0; i < l->count; i++) {
        place_one(l, &p, i);
    }
}

/* A point or box that stands still and square is just three more ranges. */
static bool is_plain(const motes_litter *l) {
    const motes_emitter_def *def = l->def;
    return def->shape <= MOTES_SHAPE_BOX && def->speed.min == 0 && def->speed.max == 0 &&
           !l->origins && def->rotation.x == 0 && def->rotation.y == 0 && def->rotation.z == 0 &&
           !l->source->object.tracks && l->world->locked_axis < 0;
}

void motes_litter_place(motes_litter *l) {
    const motes_emitter_def *def = l->def;
    for (int axis = 0; axis < 3; axis++) {
        motes_litter_draw(l, MOTES_FOR_VELOCITY + axis, vec3_axis(def->velocity.min, axis),
                          vec3_axis(def->velocity.max, axis), l->store.v[axis]);
    }
    if (!is_plain(l)) {
        place_each(l);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        float center = vec3_axis(def->position, axis);
        float half = def->shape == MOTES_SHAPE_BOX ? vec3_axis(def->extent, axis) / 2 : 0;
        motes_litter_draw(l, MOTES_FOR_POSITION + axis, center - half, center + half,
                          l->store.x[axis]);
    }
}
