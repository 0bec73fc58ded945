#include "step/solve/liquid/exchange.h"

#include "base/mix.h"
#include "solver/solver.h"
#include "step/integrate.h"
#include "step/solve/liquid/walls.h"
#include "step/solve/members.h"

enum {
    EFFORT_EACH = 16,
    ORIGIN_SAMPLES = 3
};

/* Beyond these, the solver's products would overflow. */
#define LEAST_SIZE 1e-4f
#define MOST_SIZE 1e4f
#define LEAST_DENSITY 1e-9f
#define MOST_DENSITY 1e12f

/* Each particle acts from a point of its own, up to this many sizes from its centre on each axis.
 * Otherwise those born at one point would never part, and those in one line would stack. */
#define JITTER 0.002f

/* MOTES_C_LOAD has the modulus in its high half, and the strain in its low. */
#define STRAIN_BITS 0xffffu
#define STRAIN_UNIT (MOTES_YIELD_STRAIN / STRAIN_BITS)

static float size_of(const motes_liquid *liquid, float radius) {
    return motes_min(motes_max(2 * radius, LEAST_SIZE), MOST_SIZE) * liquid->shape.size;
}

static motes_vec3 start_of(const motes_liquid *liquid, const motes_pool *pool, size_t slot,
                           float size, int locked_axis) {
    const uint64_t bits = motes_mix64(motes_word_at(pool->column[MOTES_C_ID], slot));
    const motes_vec3 jitter =
        vec3((float)(int16_t)bits, (float)(int16_t)(bits >> 16), (float)(int16_t)(bits >> 32));
    return vec3_without(
        vec3_along(vec3_sub(VEC3_AT(pool->column + MOTES_C_X, slot), liquid->origin), jitter,
                   size * (JITTER / 32768)),
        locked_axis);
}

static float time_scale_of(const motes_batch *batch, uint32_t i, float dt) {
    const float own = motes_lane(batch->dt, i);
    const bool stuck = batch->stuck_to && motes_word_at(batch->stuck_to, i) != 0;
    return own > 0 && !stuck ? motes_max(own / dt, MOTES_LEAST_BODY_TIME_SCALE) : 0;
}

typedef struct gather_job {
    const motes_plan *plan;
    const motes_solver *solver;
    const motes_emitter_state *emitter;
} gather_job;

/* The batch's velocities have had their kicks. */
static void describe(const gather_job *job, const motes_batch *batch, size_t slot, uint32_t m) {
    const motes_liquid *liquid = job->solver->liquid;
    const motes_liquid_particles *p = &liquid->particles;
    const motes_pool *pool = &job->emitter->pool;
    const motes_emitter_def *def = &job->emitter->def;
    const int locked = job->plan->locked_axis;
    for (uint32_t i = 0; i < batch->count; i++, m++, slot++) {
        const float size = size_of(liquid, motes_lane(batch->radius, i));
        const float scale = time_scale_of(batch, i, job->solver->dt);
        float density = motes_lane(batch->mass, i) / (size * size * (locked < 0 ? size : 1));
        density = motes_min(motes_max(density, LEAST_DENSITY), MOST_DENSITY);
        const motes_vec3 velocity = VEC3_AT(pool->column + MOTES_C_V, slot);
        const motes_vec3 kicked = VEC3_AT(batch->state.v, i);
        const uint32_t load = motes_word_at(pool->column[MOTES_C_LOAD], slot);
        VEC3_PUT(p->position, m, start_of(liquid, pool, slot, size, locked));
        VEC3_PUT(p->velocity, m, vec3_scale(velocity, scale));
        VEC3_PUT(p->kick, m, vec3_scale(vec3_sub(kicked, velocity), scale));
        p->size[m] = size;
        p->lightness[m] = scale * scale / density;
        p->viscosity[m] = def->material.viscosity;
        p->strain[m] = (float)(load & STRAIN_BITS) * STRAIN_UNIT;
        motes_set_word(liquid->moduli, m, load & MOTES_MODULUS_BITS);
        liquid->moduli[m] = motes_min(liquid->moduli[m], MOTES_MOST_MODULUS);
        liquid->densities[m] = density;
        liquid->time_scales[m] = scale;
        liquid->speeds[m] = vec3_length(kicked) * scale;
        liquid->filters[m] = (motes_liquid_filter){def->contact_group, def->contact_mask};
        motes_set_word(liquid->wall_counts, m, 0);
    }
}

static void gather_batch(const gather_job *job, size_t slot, uint32_t count) {
    const motes_step_constants *constants = &job->emitter->constants;
    const uint32_t member = motes_member_in(job->emitter, slot);
    motes_batch batch;
    float dt[MOTES_BATCH], kicked[3][MOTES_BATCH];
    motes_batch_in_pool(&batch, &job->emitter->pool, constants, slot, count, dt);
    const motes_state home = batch.state;
    batch.step = job->plan->step;
    batch.last_dt = batch.dt;
    for (int axis = 0; axis < 3; axis++) {
        batch.state.v[axis] =
            memcpy(kicked[axis], batch.state.v[axis], motes_padded(count) * sizeof(float));
    }
    motes_batch_kick(&batch, job->plan, constants);
    describe(job, &batch, slot, member);
    if (constants->collides) {
        motes_find_liquid_walls(job->plan, job->emitter, &batch, home.v, member);
    }
}

static void gather_tiles(void *context, uint64_t ordinal, uint64_t end, uint32_t task) {
    const gather_job *job = context;
    const motes_pool *pool = &job->emitter->pool;
    (void)task;
    for (; ordinal < end; ordinal++) {
        const size_t tile_index = motes_pool_tile_index(pool, (uint32_t)ordinal);
        const uint32_t used = pool->tiles[tile_index].used;
        for (uint32_t done = 0; done < used; done += MOTES_BATCH) {
            gather_batch(job, tile_index * pool->tile_slots + done,
                         used - done < MOTES_BATCH ? used - done : MOTES_BATCH);
        }
    }
}

/* The median of a few particles, so that one stray does not take it far from the rest. */
static motes_vec3 origin_for(const motes_pool *pool) {
    motes_vec3 at[ORIGIN_SAMPLES];
    for (uint32_t k = 0, ordinal = 0; k < ORIGIN_SAMPLES; k++) {
        const uint32_t row = (uint32_t)((uint64_t)pool->live * (k + 1) / (ORIGIN_SAMPLES + 1));
        size_t tile = motes_pool_tile_index(pool, ordinal);
        while (row >= pool->before[tile] + pool->tiles[tile].used) {
            tile = motes_pool_tile_index(pool, ++ordinal);
        }
        at[k] =
            VEC3_AT(pool->column + MOTES_C_X, tile * pool->tile_slots + row - pool->before[tile]);
    }
    return vec3_max(vec3_min(at[0], at[1]), vec3_min(vec3_max(at[0], at[1]), at[2]));
}

/* Numbers the members, and returns the pool that has the most of them, or null. */
static const motes_pool *number_members(motes_context *ctx) {
    motes_liquid *liquid = ctx->solver->liquid;
    const motes_pool *largest = NULL;
    uint32_t common = UINT32_MAX; /* in every group and every mask */
    liquid->count = 0;
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        motes_pool *pool = &emitter->pool;
        emitter->flows = motes_is_liquid(ctx->has_contacts, emitter) && pool->live > 0 &&
                         pool->column[MOTES_C_LOAD] &&
                         pool->live <= liquid->capacity - liquid->count;
        if (emitter->flows) {
            motes_line_up_members(&ctx->runner, pool);
            emitter->first_member = liquid->count;
            liquid->count += pool->live;
            largest = largest && largest->live >= pool->live ? largest : pool;
        }
        if (motes_solver_has_moved(emitter)) {
            common &= emitter->def.contact_group & emitter->def.contact_mask;
        }
    }
    liquid->filtered = common == 0;
    return largest;
}

bool motes_gather_liquid(motes_context *ctx, const motes_plan *plan) {
    const motes_pool *largest = ctx->solver->liquid ? number_members(ctx) : NULL;
    if (!largest) {
        return false;
    }
    ctx->solver->liquid->shape = motes_liquid_shape_in(ctx->locked_axis >= 0);
    ctx->solver->liquid->origin = vec3_without(origin_for(largest), ctx->locked_axis);
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        const motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (emitter->flows) {
            motes_parallel_loop(&ctx->runner, emitter->pool.span,
                                (uint64_t)emitter->pool.live * EFFORT_EACH, gather_tiles,
                                &(gather_job){plan, ctx->solver, emitter});
        }
    }
    return true;
}

void motes_scatter_liquid(const motes_plan *plan, const motes_emitter_state *emitter,
                          motes_batch *batch, size_t first) {
    const motes_liquid *liquid = plan->solver->liquid;
    const motes_liquid_particles *p = &liquid->particles;
    const motes_pool *pool = &emitter->pool;
    const uint32_t *place_of = liquid->place_of + motes_member_in(emitter, first);
    const uint32_t modulus = motes_word_at(&liquid->next_modulus, 0);
    const motes_state state = batch->state;
    for (int axis = 0; axis < 3; axis++) {
        memcpy(state.start[axis], state.x[axis], motes_padded(batch->count) * sizeof(float));
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        const uint32_t at = place_of[i];
        const float scale = time_scale_of(batch, i, plan->solver->dt);
        if (scale > 0) {
            const motes_vec3 start =
                start_of(liquid, pool, first + i, p->size[at], plan->locked_axis);
            const float strain = motes_min(p->strain[at], MOTES_YIELD_STRAIN);
            VEC3_PUT(state.x, i,
                     vec3_add(VEC3_AT(state.x, i), vec3_sub(VEC3_AT(p->position, at), start)));
            VEC3_PUT(state.v, i, vec3_scale(VEC3_AT(p->velocity, at), 1 / scale));
            motes_set_word(pool->column[MOTES_C_LOAD], first + i,
                           modulus | (uint32_t)(strain / STRAIN_UNIT + 0.49f));
        }
    }
}
