/* The way from the parent's centre to the birthplace is swept. What would go through a surface is
 * mirrored in it, so that half a ball of births stays uniform, and is then swept again. */
#include "step/emit/birthplace.h"

#include "step/collide/sweep.h"

/* The gap that is left, relative to the coordinates: many times their rounding error. */
#define SKIN 0x1p-17f

enum {
    MAX_ROUNDS = 8 /* after these, it is born at its parent's centre */
};

static float skin_at(motes_vec3 point) {
    return SKIN * (vec3_largest(point) + 1);
}

/* A child at its parent's very centre is on the right side already, and its first step pushes it
 * out. */
static bool needs_sweep(const motes_spawn_batch *spawn, uint32_t i, float radius) {
    const motes_parent_sample *sample = &spawn->parent_samples[i];
    return spawn->emitter->constants.sticks_or_kills ||
           (vec3_largest(sample->normal) > 0 && radius > sample->radius) ||
           vec3_largest(vec3_sub(VEC3_AT(spawn->store.x, i), VEC3_AT(spawn->store.start, i))) > 0;
}

/* False if the parent is inside the collider, which then has no say in where its children start. */
static bool move_out(const motes_sweeping *sweeping, uint32_t i, bool gives_up) {
    const motes_hits *hits = &sweeping->hits;
    const motes_collider_row *collider =
        &sweeping->plan->colliders[motes_word_at(hits->surface, i)];
    const motes_vec3 from = VEC3_AT(hits->from, i), to = VEC3_AT(hits->state.x, i),
                     normal = VEC3_AT(hits->normal, i);
    const float skin = skin_at(from) + skin_at(collider->placed.surface.pose.position);
    if (hits->gap[i] < -(motes_lane(hits->radius, i) + skin)) {
        return false;
    }
    const float depth = motes_max(-(hits->gap[i] + vec3_dot(normal, vec3_sub(to, from))), 0);
    const float mirrored = motes_max(depth + motes_min(hits->gap[i], 0), 0);
    /* A child that is larger than its parent has to start from farther out. */
    const motes_vec3 start = vec3_along(from, normal, motes_max(-hits->gap[i], 0) + skin);
    VEC3_PUT(hits->state.start, i, start);
    VEC3_PUT(hits->state.x, i, gives_up ? start : vec3_along(to, normal, depth + mirrored + skin));
    return true;
}

static void begin_sweep(motes_sweeping *sweeping, motes_batch *batch,
                        const motes_spawn_batch *spawn) {
    motes_sweep_begin(sweeping, batch, spawn->plan, &spawn->emitter->constants,
                      motes_no_acceleration);
    sweeping->hits.pressing_hits = false;
}

/* The rest of the step tells a moving collider where it is. */
static float rest_of_step(const motes_spawn_batch *spawn, uint32_t i) {
    return motes_max(1 - spawn->moment[i], SKIN) * spawn->emitter->constants.dt;
}

static bool may_fall_behind(const motes_spawn_batch *spawn) {
    const motes_step_constants *constants = &spawn->emitter->constants;
    const uint32_t count = constants->colliders_change ? spawn->plan->collider_count : 0;
    for (uint32_t place = 0; place < count; place++) {
        const motes_collider_row *collider = &spawn->plan->colliders[place];
        if ((collider->layers & constants->audience.layers) &&
            motes_sweeps_backwards(collider, &collider->placed)) {
            return true;
        }
    }
    return false;
}

/* Within a step a collider's motion is taken as straight, which can leave a point just behind it.
 * The parent is surely in front as the step ends, so the way from there to each of the store's
 * `start` points is swept. This moves those points, and the births with them. */
MOTES_OWN_FRAME static void bring_to_the_front(motes_spawn_batch *spawn) {
    static const float zero = 0;
    float dt[MOTES_BATCH], ends[3][MOTES_BATCH];
    motes_batch batch = {.count = spawn->count,
                         .step = spawn->step,
                         .state = motes_batch_state(&spawn->store),
                         .dt = {dt, true},
                         .radius = {&zero, false},
                         .newborn = true};
    for (int axis = 0; axis < 3; axis++) {
        batch.state.x[axis] = ends[axis];
    }
    for (uint32_t i = 0; i < motes_padded(spawn->count); i++) {
        VEC3_PUT(ends, i, i < spawn->count ? spawn->parent_samples[i].end : vec3_all(0));
        dt[i] = i < spawn->count ? rest_of_step(spawn, i) : 0;
    }
    bool any = true;
    for (int round = 0; any && round < MAX_ROUNDS; round++) {
        motes_sweeping sweeping;
        begin_sweep(&sweeping, &batch, spawn);
        sweeping.backwards = true;
        any = motes_sweep(&sweeping);
        MOTES_FOR_LANES(i, sweeping.hits.hit[word]) {
            const motes_vec3 point = VEC3_AT(spawn->store.start, i),
                             normal = VEC3_AT(sweeping.hits.normal, i);
            if (sweeping.hits.gap[i] < -2 * skin_at(point)) {
                dt[i] = 0; /* the parent is inside it */
                continue;
            }
            const motes_vec3 way =
                vec3_sub(vec3_add(point, VEC3_AT(sweeping.hits.shift, i)), VEC3_AT(ends, i));
            const float depth = -(sweeping.hits.gap[i] + vec3_dot(normal, way));
            if (depth > 0) {
                const float lift = depth + skin_at(point);
                VEC3_PUT(spawn->store.start, i, vec3_along(point, normal, lift));
                VEC3_PUT(spawn->store.x, i, vec3_along(VEC3_AT(spawn->store.x, i), normal, lift));
            }
            /* In a corner, the side that the parent rests on must not hide the others. */
            const float clearance = motes_max(-sweeping.hits.gap[i], 0) + skin_at(point);
            VEC3_PUT(ends, i, vec3_along(VEC3_AT(ends, i), normal, clearance));
        }
    }
}

MOTES_OWN_FRAME static void sweep_from_parents(motes_spawn_batch *spawn, const float *radius,
                                               float *beneath) {
    float dt[MOTES_BATCH], reach[MOTES_BATCH], largest = 0;
    motes_batch batch = {.count = spawn->count,
                         .step = spawn->step,
                         .state = motes_batch_state(&spawn->store),
                         .dt = {dt, true},
                         .radius = {reach, true},
                         .newborn = true};
    batch.beneath = beneath;
    bool any = false;
    for (uint32_t i = 0; i < motes_padded(spawn->count); i++) {
        const bool swept = i < spawn->count && needs_sweep(spawn, i, radius[i]);
        dt[i] = swept ? rest_of_step(spawn, i) : 0;
        reach[i] = swept ? radius[i] + skin_at(VEC3_AT(spawn->store.start, i)) : 0;
        largest = motes_max(reach[i], largest);
        any = any || swept;
    }
    for (int round = 0; any && round < MAX_ROUNDS; round++) {
        motes_sweeping sweeping;
        begin_sweep(&sweeping, &batch, spawn);
        sweeping.margin = largest;
        sweeping.instant = true;
        any = motes_sweep(&sweeping);
        memset(batch.dead, 0xff, sizeof batch.dead);
        MOTES_FOR_LANES(i, sweeping.hits.hit[word]) {
            batch.dead[word] ^= (uint64_t)move_out(&sweeping, i, round == MAX_ROUNDS - 1) << i % 64;
        }
    }
}

void motes_clear_birthplaces(motes_spawn_batch *spawn, bool immediate, const float *radius,
                             float *beneath) {
    for (uint32_t i = 0; i < motes_padded(spawn->count); i++) {
        VEC3_PUT(spawn->store.start, i,
                 i < spawn->count ? spawn->parent_samples[i].position : vec3_all(0));
    }
    const bool is_unsure = !immediate && may_fall_behind(spawn);
    if (is_unsure) {
        bring_to_the_front(spawn);
    }
    sweep_from_parents(spawn, radius, beneath);
    if (is_unsure) {
        memcpy(spawn->store.start, spawn->store.x, sizeof spawn->store.start);
        bring_to_the_front(spawn);
    }
}

void motes_beneath_at_birth(const motes_plan *plan, uint64_t step,
                            const motes_parent_sample *parent_samples, uint32_t count,
                            float *beneath) {
    motes_fill(beneath, 0, count);
    if (!parent_samples) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        motes_set_word(beneath, i, parent_samples[i].beneath);
    }
    for (uint32_t place = 0; place < plan->collider_count; place++) {
        const motes_collider_row *collider = &plan->colliders[place];
        uint32_t bit = collider->beneath_bit;
        if (bit == 0) {
            continue;
        }
        motes_placed scratch;
        const motes_pose *pose = &motes_placed_at(plan, collider, step, &scratch)->surface.pose;
        for (uint32_t i = 0; i < count; i++) {
            if (motes_mesh_is_below_rim(collider->placed.solid.mesh,
                                        pose_undo(pose, parent_samples[i].position))) {
                motes_set_word(beneath, i, motes_word_at(beneath, i) | bit);
            }
        }
    }
}
