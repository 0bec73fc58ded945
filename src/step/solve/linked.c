#include "step/solve/linked.h"

#include "base/float_mode.h"
#include "step/solve/members.h"

typedef struct matching {
    motes_links *links;
    uint32_t link_body; /* the next to be met */
} matching;

static void visit_linked(const motes_context *ctx, motes_block_visitor *visitor, matching *m) {
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (emitter->linked) {
            motes_pool_visit(&emitter->pool, 0, emitter->pool.live, visitor, m);
        }
    }
}

static void offer_block(void *context, const motes_block *block) {
    for (uint32_t i = 0; i < block->count; i++) {
        if (!motes_bit(block->skipped, i) &&
            motes_plan_offer(context, motes_pool_id(block->pool, block->slot + i))) {
            motes_emitter_of(block)->linked = true;
        }
    }
}

/* The link bodies are in the order of their particles. */
static void match_block(void *context, const motes_block *block) {
    matching *m = context;
    motes_links *links = m->links;
    const motes_pool *pool = block->pool;
    uint32_t member = motes_emitter_of(block)->first_member + (uint32_t)block->row,
             link_body = m->link_body;
    for (uint32_t i = 0; i < block->count && link_body < links->first_anchor; i++) {
        if (!motes_bit(block->skipped, i)) {
            if (motes_pool_id(pool, block->slot + i) == links->ids[link_body]) {
                links->owners[link_body++] = member;
            }
            member++;
        }
    }
    m->link_body = link_body;
}

static bool match_all(const motes_context *ctx) {
    matching m = {ctx->links, 1};
    visit_linked(ctx, match_block, &m);
    return m.link_body == ctx->links->first_anchor;
}

static uint64_t deaths_in(const motes_context *ctx) {
    return ctx->born - motes_particle_count(ctx);
}

void motes_links_plan(motes_context *ctx) {
    motes_links *links = ctx->links;
    while (links && links->stale) {
        motes_plan_begin(links);
        for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
            motes_emitter_state *emitter = motes_emitter_at(ctx, e);
            emitter->linked = false;
            if (links->count > 0 && motes_can_have_bodies(emitter)) {
                motes_pool_visit(&emitter->pool, 0, emitter->pool.live, offer_block, links);
            }
        }
        links->stale = !motes_plan_finish(links);
        links->deaths = deaths_in(ctx);
    }
}

bool motes_may_be_linked(const motes_context *ctx, const motes_emitter_state *emitter) {
    return emitter->linked || (ctx->links && ctx->links->stale);
}

void motes_links_drop_dead(motes_context *ctx) {
    motes_links *links = ctx->links;
    if (!links || links->count == 0 || links->deaths == deaths_in(ctx)) {
        return;
    }
    links->deaths = deaths_in(ctx);
    motes_float_mode host_mode = motes_float_mode_enter();
    links->stale = links->stale || !match_all(ctx);
    motes_links_plan(ctx);
    motes_float_mode_leave(host_mode);
}

bool motes_links_begin_step(motes_context *ctx, const motes_runner *runner, float anchor_share,
                            motes_link_step *step) {
    bool ready = ctx->links && ctx->links->count > 0;
    for (uint32_t e = 0; ready && e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        ready = motes_emitter_at(ctx, e)->solved || !motes_emitter_at(ctx, e)->linked;
    }
    *step = (motes_link_step){ctx->links,       runner,
                              ctx->locked_axis, motes_clock_time(&ctx->clock, ctx->steps + 1),
                              anchor_share,     0};
    return ready && match_all(ctx);
}
