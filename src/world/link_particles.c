/* Matching the links' knots with the particles in the pools. */
#include "world/links.h"

#include "platform/float_mode.h"
#include "world/bodies.h"
#include "world/selection.h"
#include "world/state.h"

typedef struct matching {
    motes_links *links;
    uint32_t knot; /* the next to be met */
} matching;

static void visit_linked(const motes_world *world, motes_block_visitor *visitor, matching *m) {
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_selection all = {.world = world, .only = motes_source_at(world, e)};
        if (all.only->linked && all.only->pool.live > 0) {
            motes_visit(&all, 0, all.only->pool.live, visitor, m);
        }
    }
}

static void offer_block(void *context, const motes_block *block) {
    for (uint32_t i = 0; i < block->count; i++) {
        if (!motes_bit(block->skipped, i) &&
            motes_plan_offer(context, motes_pool_id(&block->source->pool, block->slot + i))) {
            block->source->linked = true;
        }
    }
}

/* The knots are in the order of their particles. */
static void match_block(void *context, const motes_block *block) {
    matching *m = context;
    motes_links *links = m->links;
    const motes_pool *pool = &block->source->pool;
    uint32_t member = block->source->first_member + (uint32_t)block->row, knot = m->knot;
    for (uint32_t i = 0; i < block->count && knot < links->first_anchor; i++) {
        if (!motes_bit(block->skipped, i)) {
            if (motes_pool_id(pool, block->slot + i) == links->ids[knot]) {
                links->owners[knot++] = member;
            }
            member++;
        }
    }
    m->knot = knot;
}

static bool match_all(const motes_world *world) {
    matching m = {world->links, 1};
    visit_linked(world, match_block, &m);
    return m.knot == world->links->first_anchor;
}

static uint64_t deaths_in(const motes_world *world) {
    return world->born - motes_particle_count(world);
}

void motes_links_plan(motes_world *world) {
    motes_links *links = world->links;
    while (links && links->stale) {
        motes_plan_begin(links);
        for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
            motes_selection all = {.world = world, .only = motes_source_at(world, e)};
            const motes_pool *pool = &all.only->pool;
            all.only->linked = false;
            if (links->count > 0 && pool->live > 0 &&
                (pool->components & MOTES_BODY_COMPONENTS) == MOTES_BODY_COMPONENTS) {
                motes_visit(&all, 0, pool->live, offer_block, links);
            }
        }
        links->stale = !motes_plan_finish(links);
        links->deaths = deaths_in(world);
    }
}

bool motes_may_be_linked(const motes_world *world, const motes_source *source) {
    return source->linked || (world->links && world->links->stale);
}

void motes_links_mourn(motes_world *world) {
    motes_links *links = world->links;
    if (!links || links->count == 0 || links->deaths == deaths_in(world)) {
        return;
    }
    links->deaths = deaths_in(world);
    motes_float_mode host_mode = motes_float_mode_enter();
    links->stale = links->stale || !match_all(world);
    motes_links_plan(world);
    motes_float_mode_leave(host_mode);
}

bool motes_links_seat(motes_world *world, const motes_runner *runner, float anchor_share,
                      motes_link_step *step) {
    bool ready = world->links && world->links->count > 0;
    for (uint32_t e = 0; ready && e < motes_count_of(world, MOTES_EMITTERS); e++) {
        ready = motes_source_at(world, e)->solved || !motes_source_at(world, e)->linked;
    }
    *step = (motes_link_step){world->links,       runner,
                              world->locked_axis, motes_clock_time(&world->clock, world->steps + 1),
                              anchor_share,       0};
    return ready && match_all(world);
}
