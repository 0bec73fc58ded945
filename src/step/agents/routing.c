#include "step/agents/routing.h"

#include "crowd/routes/destination.h"
#include "crowd/routes/funnel.h"
#include "objects/agent.h"
#include "step/agents/doors.h"
#include "step/agents/navigation.h"

_Static_assert((int)MOTES_MOST_CORNERS == MOTES_ROUTE_CORNERS,
               "a pool holds what the funnel finds");

typedef struct routing {
    motes_navigation *navigation;
    uint32_t budget;
    uint32_t routed; /* the bits of the progress of one that has a route of this epoch */
    const motes_emitter_state *emitter;
    uint32_t first_row;
    bool is_spent;
    /* The latest destination, which an emitter's walkers often share. */
    uint32_t region;
    motes_vec3 goal;
    motes_destination destination;
} routing;

static void store_route(const routing *r, size_t slot, const motes_corners *corners) {
    const motes_pool *pool = &r->emitter->pool;
    /* The last corner fills the places that are left, so that it is always found in the last. */
    for (size_t c = 0; c < MOTES_ROUTE_CORNERS; c++) {
        const motes_vec3 corner = corners->points[c < corners->count ? c : corners->count - 1];
        VEC3_PUT(pool->column + MOTES_C_CORNERS + 3 * c, slot, corner);
    }
    motes_change_progress(pool, slot, MOTES_ROUTE | UINT32_MAX << MOTES_EPOCH_SHIFT,
                          r->routed | corners->count * MOTES_ONE_CORNER |
                              (corners->ends ? MOTES_ROUTE_ENDS : 0));
    if (!r->destination.is_goal) {
        motes_set_goal_state(pool, slot, MOTES_UNREACHABLE);
    } else if (pool->column[MOTES_C_GOAL_STATE][slot] == MOTES_UNREACHABLE) {
        motes_set_goal_state(pool, slot, MOTES_UNDER_WAY);
        motes_change_progress(pool, slot, MOTES_SETTLED, 0);
    }
}

/* False if the budget has run out. */
static bool route(routing *r, size_t slot) {
    motes_navigator *nav = &r->navigation->navigator;
    const motes_pool *pool = &r->emitter->pool;
    const motes_nav_spot spot =
        motes_spot_of(r->navigation, pool, slot, VEC3_AT(pool->column + MOTES_C_X, slot));
    if (nav->work >= r->budget || spot.triangle == MOTES_NAV_NONE) {
        return nav->work < r->budget;
    }
    const motes_vec3 goal =
        vec3_sub(VEC3_AT(pool->column + MOTES_C_GOAL, slot), r->navigation->def.position);
    if (r->region != nav->regions[spot.triangle] || !vec3_equal(r->goal, goal)) {
        r->region = nav->regions[spot.triangle];
        r->goal = goal;
        r->destination = motes_find_destination(nav, &r->emitter->stature, r->region, goal);
    }
    const uint8_t *exits = motes_navigator_exits(nav, spot, r->destination.spot, r->budget);
    if (exits) {
        const motes_corners corners =
            motes_find_corners(nav, exits, spot, r->destination.spot, r->emitter->stature.radius);
        store_route(r, slot, &corners);
        r->navigation->routes++;
    }
    return exits != NULL;
}

static void route_block(void *context, const motes_block *block) {
    routing *r = context;
    const uint32_t heeded = MOTES_ON_SURFACE | MOTES_IS_ROUTED | UINT32_MAX << MOTES_EPOCH_SHIFT;
    const float *progress = block->pool->column[MOTES_C_PROGRESS] + block->slot;
    for (uint32_t i = 0; i < block->count && !r->is_spent; i++) {
        const uint32_t bits = motes_word_at(progress, i) & heeded;
        if (bits == (r->routed | MOTES_ON_SURFACE) || !(bits & MOTES_ON_SURFACE) ||
            motes_bit(block->skipped, i) || route(r, block->slot + i)) {
            continue;
        }
        r->is_spent = true;
        r->navigation->next_row = r->first_row + (uint32_t)block->row;
        for (uint32_t k = 0; k < i; k++) {
            r->navigation->next_row += !motes_bit(block->skipped, k);
        }
    }
}

static void route_rows(const motes_context *ctx, routing *r, uint32_t first, uint32_t end) {
    r->first_row = 0;
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS) && !r->is_spent; e++) {
        motes_emitter_state *emitter = motes_emitter_at(ctx, e);
        if (emitter->def.agent.type != MOTES_AGENT_WALKER) {
            continue;
        }
        const uint32_t after = r->first_row + emitter->pool.live;
        if (motes_has_goal_point(&emitter->def.agent) && first < after && end > r->first_row) {
            r->emitter = emitter;
            r->region = MOTES_NAV_NONE;
            motes_pool_visit(&emitter->pool, first > r->first_row ? first - r->first_row : 0,
                             (end < after ? end : after) - r->first_row, route_block, r);
        }
        r->first_row = after;
    }
}

void motes_find_routes(const motes_context *ctx, uint32_t walkers) {
    motes_navigation *navigation = ctx->navigation;
    motes_navigator *nav = &navigation->navigator;
    motes_close_doors(ctx);
    nav->work = navigation->routes = 0;
    routing r = {.navigation = navigation,
                 .budget = navigation->def.work + walkers,
                 .routed = MOTES_IS_ROUTED | nav->state.epoch << MOTES_EPOCH_SHIFT};
    if (motes_navigator_catch_up(nav, r.budget)) {
        const uint32_t first = navigation->next_row;
        route_rows(ctx, &r, first, walkers);
        route_rows(ctx, &r, 0, first);
    }
}
