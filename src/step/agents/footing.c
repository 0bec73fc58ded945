/* A walker on the ground takes its height from the ground, and its velocity in y is only a result.
 * It meets the colliders as a sphere that is lifted clear of steps and slopes, so that neither they
 * nor friction hold it back. */
#include "step/agents/footing.h"

#include "step/agents/platforms.h"
#include "step/collide/collide.h"

/* One that rises faster than this leaves the ground. The solver's bodies jostle each other a
 * little. */
static float take_off_speed(const motes_batch *batch) {
    return batch->solved ? batch->walkers->stature.gait.speed / 2 : 0;
}

static void stay_on_surface(const motes_batch *batch, const motes_plan *plan, uint64_t *done) {
    float *const *column = batch->walkers->pool.column;
    const motes_navmesh *mesh = plan->navigation->navigator.mesh;
    const motes_surface_strides strides = {batch->count,
                                           batch->state,
                                           batch->radius,
                                           batch->dt,
                                           column[MOTES_C_PROGRESS] + batch->first_slot,
                                           column[MOTES_C_TRIANGLE] + batch->first_slot,
                                           column[MOTES_C_CLEARANCE] + batch->first_slot,
                                           mesh->triangles,
                                           mesh->count,
                                           plan->navigation->def.position,
                                           take_off_speed(batch)};
    plan->kernels->stay_on_surface(&strides, done);
}

/* Those that may stand on something. With nothing to stand on, some may have until now. */
static void find_walkers(const motes_batch *batch, bool has_ground, uint64_t *lanes) {
    const float *progress = batch->walkers->pool.column[MOTES_C_PROGRESS] + batch->first_slot;
    uint32_t footing = 0;
    for (size_t i = 0; !has_ground && i < batch->count; i++) {
        footing |= motes_word_at(progress, i) & MOTES_FOOTING;
    }
    for (uint32_t word = 0; word < motes_mask_words(batch->count) && (has_ground || footing);
         word++) {
        lanes[word] = motes_bits_below(batch->count, word) & ~batch->dead[word];
    }
}

/* Sweeps just these lanes, and leaves their hits in `hit`. */
static void collide_lanes(motes_batch *batch, const motes_plan *plan,
                          const motes_step_constants *constants, const uint64_t *lanes,
                          uint32_t ignored_traits, uint64_t *hit) {
    if (!motes_any_lane(lanes)) {
        return;
    }
    motes_step_constants heeded = *constants;
    heeded.ignored_traits = ignored_traits;
    motes_batch some = *batch;
    some.turns = NULL;
    some.speed_in = NULL;
    for (int word = 0; word < MOTES_BATCH_WORDS; word++) {
        some.dead[word] = ~lanes[word];
    }
    motes_collide(&some, plan, &heeded, motes_no_acceleration);
    for (int word = 0; word < MOTES_BATCH_WORDS; word++) {
        hit[word] |= some.hit[word];
        batch->killed[word] = some.killed[word];
        batch->impacted[word] = some.impacted[word];
    }
}

static void meet_walls(const motes_striding *s, const motes_step_constants *constants,
                       const uint64_t *on_colliders, const uint64_t *on_surface) {
    motes_batch *batch = s->batch;
    const float lift = s->stature->lift;
    motes_vec3 ends[MOTES_BATCH];
    float heights[MOTES_BATCH];
    uint64_t hit[MOTES_BATCH_WORDS] = {0};
    MOTES_FOR_LANES(i, on_colliders[word] | on_surface[word]) {
        heights[i] = batch->state.start[1][i];
        ends[i] = VEC3_AT(batch->state.x, i);
        batch->state.start[1][i] += lift;
        batch->state.x[1][i] += lift;
    }
    const uint32_t killers = 1 << MOTES_RESPONSE_KILL;
    collide_lanes(batch, s->plan, constants, on_colliders, killers, hit);
    collide_lanes(batch, s->plan, constants, on_surface, killers | MOTES_IS_BAKED, hit);
    MOTES_FOR_LANES(i, on_colliders[word] | on_surface[word]) {
        batch->state.start[1][i] = heights[i];
        batch->state.x[1][i] = ends[i].y;
    }
    MOTES_FOR_LANES(i, hit[word]) {
        if (motes_bit(batch->impacted, i)) {
            motes_batch_impact(batch, i)->position.y -= lift;
        }
        motes_correct_stride(s, i, ends[i]);
    }
}

void motes_follow_ground(motes_batch *batch, const motes_plan *plan,
                         const motes_step_constants *constants,
                         uint64_t grounded[MOTES_BATCH_WORDS]) {
    memset(grounded, 0, MOTES_BATCH_WORDS * sizeof *grounded);
    if (plan->locked_axis == 1) {
        return;
    }
    const motes_striding s = {batch, plan, &batch->walkers->pool, &batch->walkers->stature};
    uint64_t walkers[MOTES_BATCH_WORDS] = {0}, on_colliders[MOTES_BATCH_WORDS] = {0},
             on_surface[MOTES_BATCH_WORDS] = {0};
    find_walkers(batch, constants->collides || plan->navigation, walkers);
    if (plan->navigation) {
        stay_on_surface(batch, plan, on_surface);
    }
    MOTES_FOR_LANES(i, walkers[word] & ~on_surface[word]) {
        const uint32_t before = motes_progress(s.pool, batch->first_slot + i) & MOTES_FOOTING;
        if (!(motes_lane(batch->dt, i) > 0)) {
            continue;
        }
        const uint32_t footing =
            batch->state.v[1][i] > take_off_speed(batch) ? 0 : motes_stride(&s, i, before);
        if (footing != before) {
            motes_change_progress(s.pool, batch->first_slot + i, MOTES_FOOTING | MOTES_ROUTE,
                                  footing);
        }
        on_colliders[i / 64] |= (uint64_t)(footing == MOTES_ON_COLLIDER) << i % 64;
        on_surface[i / 64] |= (uint64_t)(footing == MOTES_ON_SURFACE) << i % 64;
    }
    for (int word = 0; word < MOTES_BATCH_WORDS; word++) {
        grounded[word] = (on_colliders[word] | on_surface[word]) & walkers[word];
        on_surface[word] &= constants->has_obstacles ? walkers[word] : 0;
    }
    meet_walls(&s, constants, on_colliders, on_surface);
    if (motes_any_lane(on_surface)) {
        motes_board_platforms(&s, on_surface);
    }
    if (constants->kills) {
        uint64_t hit[MOTES_BATCH_WORDS] = {0};
        collide_lanes(batch, plan, constants, grounded, MOTES_IS_BAKED | MOTES_IS_OBSTACLE, hit);
    }
    MOTES_FOR_LANES(i, batch->speed_in ? grounded[word] : 0) {
        batch->speed_in[i] = 0; /* so that it keeps its spin */
    }
}

void motes_keep_course(const motes_batch *batch, const float *const chosen[2]) {
    const float *progress = batch->walkers->pool.column[MOTES_C_PROGRESS] + batch->first_slot;
    float dt[MOTES_BATCH];
    motes_spread(batch->dt, batch->count, dt);
    for (size_t k = 0; k < 2; k++) {
        float *restrict x = batch->state.x[2 * k], *restrict v = batch->state.v[2 * k];
        const float *start = batch->state.start[2 * k], *own = chosen[k];
        for (size_t i = 0; i < batch->count; i++) {
            const bool stands = motes_word_at(progress, i) & MOTES_FOOTING;
            const float end = start[i] + own[i] * dt[i], old_x = x[i], old_v = v[i];
            x[i] = stands ? end : old_x;
            v[i] = stands ? own[i] : old_v;
        }
    }
}

void motes_count_strides(const motes_batch *batch) {
    float *const *column = batch->walkers->pool.column;
    float *restrict speed = column[MOTES_C_GROUND_SPEED] + batch->first_slot;
    float *restrict walked = column[MOTES_C_WALKED] + batch->first_slot;
    const float *x = batch->state.v[0], *y = batch->state.v[1], *z = batch->state.v[2],
                *progress = column[MOTES_C_PROGRESS] + batch->first_slot;
    float dt[MOTES_BATCH];
    motes_spread(batch->dt, batch->count, dt);
    for (size_t i = 0, count = motes_padded(batch->count); i < count; i++) {
        const bool flies = !(motes_word_at(progress, i) & MOTES_FOOTING) & (y[i] != 0);
        const float along = motes_min(xz_length(xz(x[i], z[i])), FLT_MAX);
        speed[i] = flies ? 0 : along;
        walked[i] += speed[i] * dt[i];
    }
}
