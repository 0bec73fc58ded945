#include "step/tiles.h"

#include "step/leading_tile.h"
#include "step/prefetch.h"
#include "step/tile.h"

typedef struct tile_job {
    const motes_context *ctx;
    const motes_pass *pass;
    uint32_t tiles;
    uint32_t stride; /* from a tile to the next: 1, or -1 by wrapping round */
    uint64_t non_finite[MOTES_MAX_TASKS];
} tile_job;

static uint32_t emitter_with_tile(const motes_context *ctx, uint64_t tile) {
    uint32_t low = 0, high = motes_count_of(ctx, MOTES_EMITTERS);
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (motes_emitter_at(ctx, middle)->first_tile <= tile) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static const float *first_x(const motes_emitter_state *emitter, uint32_t ordinal) {
    const motes_pool *pool = &emitter->pool;
    return pool->column[MOTES_C_X] +
           (size_t)motes_pool_tile_index(pool, ordinal) * pool->tile_slots;
}

/* The emitter that the pass reaches `places` after `e`, or `e` itself if there is none. */
static const motes_emitter_state *emitter_after(const tile_job *job, uint32_t e, uint32_t places) {
    uint32_t later = e + places * job->stride;
    return motes_emitter_at(job->ctx, later < motes_count_of(job->ctx, MOTES_EMITTERS) ? later : e);
}

static uint32_t tiles_due(const motes_emitter_state *emitter) {
    return emitter->pool.span - emitter->tiles_ahead;
}

/* A task's way through its tiles. */
typedef struct walk {
    const tile_job *job;
    uint32_t tile;
    uint64_t left, non_finite;
    motes_emitter_state *emitter;
    const motes_emitter_state *following;
} walk;

static bool is_within_emitter(const walk *w) {
    return w->left > 0 && w->tile - w->emitter->first_tile < tiles_due(w->emitter);
}

static uint32_t ordinal_of(const walk *w) {
    return w->tile - w->emitter->first_tile + w->emitter->tiles_ahead;
}

/* Returns the first x of the tile that it goes on to. */
static const float *go_on(walk *w) {
    const uint32_t stride = w->job->stride, ordinal = ordinal_of(w) + stride;
    const uint32_t span = w->following->pool.span;
    w->left--;
    w->tile += stride;
    return ordinal < w->emitter->pool.span
               ? first_x(w->emitter, ordinal)
               : first_x(w->following, stride == 1 || span == 0 ? 0 : span - 1);
}

/* Leading tiles take no births, so the itinerary never lies under those on the stack. */
MOTES_OWN_FRAME static void lead_tiles(walk *w) {
    motes_itinerary itinerary;
    motes_plan_itinerary(&itinerary, w->job->ctx, w->job->pass, w->emitter);
    do {
        const uint32_t ordinal = ordinal_of(w);
        w->non_finite += motes_lead_tile(&itinerary, ordinal, go_on(w));
    } while (is_within_emitter(w) && motes_tile_leads(w->emitter, ordinal_of(w)));
}

static void step_tiles(void *context, uint64_t first, uint64_t end, uint32_t task) {
    tile_job *job = context;
    walk w = {
        .job = job, .tile = (uint32_t)(job->stride == 1 ? first : end - 1), .left = end - first};
    for (uint32_t e = emitter_with_tile(job->ctx, w.tile); w.left > 0; e += job->stride) {
        w.emitter = motes_emitter_at(job->ctx, e);
        w.following = emitter_after(job, e, 1);
        motes_prefetch_emitter(emitter_after(job, e, 3));
        motes_prefetch_records(emitter_after(job, e, 2));
        motes_prefetch_particles(w.following);
        while (is_within_emitter(&w)) {
            const uint32_t ordinal = ordinal_of(&w);
            if (motes_tile_leads(w.emitter, ordinal)) {
                lead_tiles(&w);
                continue;
            }
            const motes_leg leg = {.plan = &job->pass->plan,
                                   .constants = &w.emitter->constants,
                                   .steps = job->pass->steps,
                                   .next = go_on(&w)};
            w.non_finite += motes_step_tile(&leg, w.emitter, ordinal);
        }
    }
    job->non_finite[task] = w.non_finite;
}

/* In particle-steps of fused flight. */
static uint64_t effort_of(const motes_emitter_state *emitter, const motes_pass *pass) {
    const uint64_t steps =
        emitter->lead == MOTES_LEAD_NONE ? pass->steps : pass->length - pass->taken;
    const motes_program *programs = emitter->rules ? emitter->rules->programs : NULL;
    const uint64_t ruled =
        programs ? programs[MOTES_RULE_FORCE].cost + programs[MOTES_RULE_STEP].cost : 0;
    const uint64_t thirds = (emitter->constants.flies ? 2 + steps : 8 * steps) + ruled * steps / 6;
    const uint64_t particles =
        emitter->tiles_ahead == 0 ? emitter->pool.live : (uint64_t)tiles_due(emitter) * MOTES_TILE;
    return particles * thirds / 3 + (uint64_t)emitter->births.count * 16;
}

void motes_step_tiles(motes_context *ctx, const motes_pass *pass) {
    tile_job job;
    job.ctx = ctx;
    job.pass = pass;
    job.tiles = 0;
    uint64_t effort = 0;
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (emitter->births.count > 0) {
            motes_prefetch(motes_emitter_ahead(ctx, e)->pool.tiles);
            motes_close_tail_gaps(&pass->plan, emitter);
            emitter->births.first_place =
                motes_pool_open(&emitter->pool, ctx->kernels, emitter->births.count);
        }
        emitter->first_tile = job.tiles;
        job.tiles += tiles_due(emitter);
        effort += effort_of(emitter, pass);
    }
    /* Each thread starts where it ended in the last pass, with tiles that are still in the cache.
     */
    ctx->walks_back = !ctx->walks_back;
    job.stride = ctx->walks_back ? UINT32_MAX : 1;
    const uint32_t tasks =
        motes_parallel_sweep(&ctx->runner, job.tiles, effort, ctx->walks_back, step_tiles, &job);
    for (uint32_t task = 0; task < tasks; task++) {
        ctx->non_finite += job.non_finite[task];
    }
}
