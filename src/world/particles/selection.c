#include "world/particles/selection.h"

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/sized.h"
#include "particles/search.h"
#include "step/emit/owners.h"
#include "world/state.h"

static const motes_query defaults = {.size = sizeof defaults, .alpha = -1};

static const motes_property properties[] = {
    MOTES_PROPERTY(motes_query, draw_mode, MOTES_P_CHOICE, 0, MOTES_DRAW_NONE),
    MOTES_PROPERTY(motes_query, alpha, MOTES_P_DOUBLE, -MOTES_HUGE, 1),
    MOTES_PROPERTY(motes_query, alive, MOTES_P_CHOICE, 0, MOTES_ALIVE_AT_ALPHA),
    {0}};

void motes_query_init(motes_query *query, size_t size) {
    motes_sized_init(query, size, &defaults, sizeof defaults);
}

static uint32_t emitter_count(const motes_selection *selection) {
    return selection->only ? 1 : motes_count_of(&selection->world->context, MOTES_EMITTERS);
}

static motes_emitter_state *emitter_at(const motes_selection *selection, uint32_t place) {
    return selection->only ? selection->only : motes_emitter_at(&selection->world->context, place);
}

/* Ids come in runs from one emitter, so the search starts at the `hint` left by the last. */
static motes_emitter_state *find_id(const motes_selection *selection, uint64_t id, uint32_t *hint,
                                    size_t *slot) {
    if (selection->only) {
        return motes_pool_find(&selection->only->pool, id, slot) ? selection->only : NULL;
    }
    return motes_find_particle(&selection->world->context, id, hint, slot)
               ? emitter_at(selection, *hint)
               : NULL;
}

static motes_status check_ids(const motes_selection *selection) {
    uint32_t hint = 0;
    for (uint64_t i = 0; i < selection->query.count; i++) {
        size_t slot;
        if (!find_id(selection, selection->query.ids[i], &hint, &slot)) {
            return motes_error_set(MOTES_ERROR_NOT_FOUND, "no particle with id %llu is alive%s",
                                   (unsigned long long)selection->query.ids[i],
                                   selection->only ? " in that emitter" : "");
        }
    }
    return MOTES_OK;
}

static motes_presence presence_in(const motes_selection *selection,
                                  const motes_emitter_state *emitter) {
    return motes_presence_at(emitter, selection->world->context.steps,
                             (float)selection->query.alpha, selection->whole_step);
}

/* Cuts the count to those that were alive at the alpha, and finds the tile of the first. */
static void count_present(motes_selection *selection) {
    motes_query *query = &selection->query;
    const uint64_t end =
        query->count < UINT64_MAX - query->first ? query->first + query->count : UINT64_MAX;
    const bool is_behind = query->bookmark && query->bookmark->place <= query->first;
    motes_bookmark at = selection->start = is_behind ? *query->bookmark : (motes_bookmark){0};
    for (; at.emitter < emitter_count(selection) && at.place < end; at.emitter++, at.tile = 0) {
        const motes_emitter_state *emitter = emitter_at(selection, at.emitter);
        const motes_presence presence = presence_in(selection, emitter);
        for (; at.tile < emitter->pool.span && at.place < end; at.tile++) {
            selection->start = at.place <= query->first ? at : selection->start;
            at.place +=
                motes_present_count(&presence, motes_pool_tile_index(&emitter->pool, at.tile));
        }
    }
    query->count = at.place > query->first ? (at.place < end ? at.place : end) - query->first : 0;
    if (query->bookmark) {
        *query->bookmark = selection->start;
    }
}

motes_selection motes_select_whole_step(const motes_world *world, motes_emitter_state *emitter) {
    motes_selection selection = {
        world, {.count = UINT64_MAX, .alive = MOTES_ALIVE_AT_ALPHA}, emitter, .whole_step = true};
    count_present(&selection);
    return selection;
}

motes_status motes_select_living(const motes_world *world, const motes_query *query,
                                 motes_selection *selection) {
    MOTES_TRY(motes_select(world, query, selection));
    return selection->query.alive == MOTES_ALIVE_AT_STEP
               ? MOTES_OK
               : motes_refuse("query", "alive", "must be MOTES_ALIVE_AT_STEP to change particles");
}

motes_status motes_select(const motes_world *world, const motes_query *query,
                          motes_selection *selection) {
    MOTES_REQUIRE(world);
    *selection = (motes_selection){.world = world, .query = defaults};
    motes_query *ours = &selection->query;
    MOTES_TRY(motes_sized_read("motes_query", ours, sizeof *ours, query));
    MOTES_TRY(motes_check_properties("query", properties, ours));
    ours->alpha = ours->alpha < 0 ? world->alpha : ours->alpha;
    if (ours->emitter.id != 0) {
        selection->only = motes_emitter_find(&world->context, ours->emitter);
        if (!selection->only) {
            return MOTES_ERROR_NOT_FOUND;
        }
    }
    if (ours->alive == MOTES_ALIVE_AT_ALPHA) {
        if (ours->ids || ours->draw_mode != MOTES_DRAW_INTERPOLATE) {
            return motes_refuse("query", "alive", "at an alpha needs a range, and interpolation");
        }
        motes_float_mode host_mode = motes_float_mode_enter();
        count_present(selection);
        motes_float_mode_leave(host_mode);
        return MOTES_OK;
    }
    if (ours->ids) {
        return check_ids(selection);
    }
    uint64_t alive = 0, left = 0;
    for (uint32_t e = 0; e < emitter_count(selection) && left < ours->count; e++) {
        alive += emitter_at(selection, e)->pool.live;
        left = ours->first < alive ? alive - ours->first : 0;
    }
    ours->count = ours->count < left ? ours->count : left;
    return MOTES_OK;
}

static void prefetch_bytes(const void *first, const void *end) {
    for (const char *at = first; at < (const char *)end; at += MOTES_CACHE_LINE) {
        motes_prefetch(at);
    }
    motes_prefetch((const char *)end - 1);
}

/* What a read takes from the emitter itself. */
static void prefetch_emitter(const motes_emitter_state *emitter) {
    const motes_pool *pool = &emitter->pool;
    prefetch_bytes(&emitter->def.radius_over_life, &emitter->def.color_over_life[3]);
    motes_prefetch(&emitter->last_dt);
    motes_prefetch(&emitter->emission.clock);
    prefetch_bytes(pool, &pool->column[MOTES_C_OPACITY + 1]);
    prefetch_bytes(&pool->uniform[MOTES_C_BIRTH], &pool->uniform[MOTES_C_OPACITY + 1]);
}

/* The start of what it takes to draw the pool's particles. */
static void prefetch_particles(const motes_pool *pool) {
    static const uint8_t drawn[] = {MOTES_C_X,     MOTES_C_X + 1, MOTES_C_X + 2, MOTES_C_V,
                                    MOTES_C_V + 1, MOTES_C_V + 2, MOTES_C_BIRTH, MOTES_C_EXPIRY};
    if (pool->live == 0) {
        return;
    }
    const size_t first = motes_pool_first_slot(pool, pool->head);
    const uint32_t count = pool->live < 3 * MOTES_GROUP ? pool->live : 3 * MOTES_GROUP;
    motes_prefetch(pool->tiles + pool->head);
    motes_prefetch(pool->dead + first / 64);
    for (size_t c = 0; c < sizeof drawn; c++) {
        for (size_t i = 0; pool->column[drawn[c]] && i < count; i += MOTES_GROUP) {
            motes_prefetch(pool->column[drawn[c]] + first + i);
        }
    }
}

/* With many small emitters, a walk would spend most of its time waiting for each in turn. */
static void look_ahead(const motes_selection *selection, uint32_t place) {
    if (place + 2 < emitter_count(selection)) {
        prefetch_emitter(emitter_at(selection, place + 2));
        prefetch_particles(&emitter_at(selection, place + 1)->pool);
    }
}

static void visit_range(const motes_selection *selection, motes_walk *w) {
    for (uint32_t e = 0; e < emitter_count(selection) && w->row < w->end; e++) {
        if (w->to_pass == 0) {
            look_ahead(selection, e);
        }
        motes_walk_pool(w, &emitter_at(selection, e)->pool);
    }
}

static void visit_present(const motes_selection *selection, motes_walk *w) {
    motes_bookmark at = selection->start;
    w->to_pass -= at.place;
    for (; at.emitter < emitter_count(selection) && w->row < w->end; at.emitter++, at.tile = 0) {
        motes_emitter_state *emitter = emitter_at(selection, at.emitter);
        const motes_presence presence = presence_in(selection, emitter);
        w->presence = &presence;
        for (; at.tile < emitter->pool.span && w->row < w->end; at.tile++) {
            motes_walk_tile(w, &emitter->pool, motes_pool_tile_index(&emitter->pool, at.tile));
        }
        w->presence = NULL;
    }
}

void motes_visit(const motes_selection *selection, uint64_t first, uint64_t end,
                 motes_block_visitor *visitor, void *context) {
    if (!selection->query.ids) {
        motes_walk w = {selection->query.first + first, first, end, visitor, context, NULL};
        (selection->query.alive == MOTES_ALIVE_AT_ALPHA ? visit_present : visit_range)(selection,
                                                                                       &w);
        return;
    }
    uint32_t hint = 0;
    for (uint64_t row = first; row < end; row++) {
        motes_block block = {.count = 1, .kept = 1, .row = row};
        motes_emitter_state *emitter =
            find_id(selection, selection->query.ids[row], &hint, &block.slot);
        if (emitter) {
            block.pool = &emitter->pool;
            visitor(context, &block);
        }
    }
}
