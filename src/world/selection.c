#include "world/selection.h"

#include "platform/error.h"
#include "platform/float_mode.h"
#include "platform/sized.h"
#include "world/presence.h"
#include "world/state.h"

static const motes_query defaults = {.size = sizeof defaults, .alpha = -1};

static const motes_property properties[] = {
    MOTES_PROPERTY(motes_query, draw_mode, MOTES_P_CHOICE, 0, MOTES_DRAW_NONE),
    MOTES_PROPERTY(motes_query, alpha, MOTES_P_DOUBLE, -MOTES_HUGE, 1),
    MOTES_PROPERTY(motes_query, alive, MOTES_P_CHOICE, 0, MOTES_ALIVE_AT_ALPHA),
    MOTES_PROPERTY(motes_query, reserved, MOTES_P_CHOICE, 0, 0),
    {0}};

void motes_query_init(motes_query *query, size_t size) {
    motes_sized_init(query, size, &defaults, sizeof defaults);
}

static uint32_t source_count(const motes_selection *selection) {
    return selection->only ? 1 : motes_count_of(selection->world, MOTES_EMITTERS);
}

static motes_source *source_at(const motes_selection *selection, uint32_t place) {
    return selection->only ? selection->only : motes_source_at(selection->world, place);
}

/* Ids come in runs from one emitter, so the search starts at the `hint` left by the last. */
static motes_source *find_id(const motes_selection *selection, uint64_t id, uint32_t *hint,
                             size_t *slot) {
    if (selection->only) {
        return motes_pool_find(&selection->only->pool, id, slot) ? selection->only : NULL;
    }
    return motes_find_particle(selection->world, id, hint, slot) ? source_at(selection, *hint)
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

static motes_presence presence_in(const motes_selection *selection, const motes_source *source) {
    return motes_presence_at(selection->world, source, (float)selection->query.alpha,
                             selection->whole_step);
}

/* Cuts the count to those that were alive at the alpha, and finds the tile of the first. */
static void count_present(motes_selection *selection) {
    motes_query *query = &selection->query;
    const uint64_t end =
        query->count < UINT64_MAX - query->first ? query->first + query->count : UINT64_MAX;
    const bool is_behind = query->bookmark && query->bookmark->place <= query->first;
    motes_bookmark at = selection->start = is_behind ? *query->bookmark : (motes_bookmark){0};
    for (; at.emitter < source_count(selection) && at.place < end; at.emitter++, at.tile = 0) {
        const motes_source *source = source_at(selection, at.emitter);
        const motes_presence presence = presence_in(selection, source);
        for (; at.tile < source->pool.span && at.place < end; at.tile++) {
            selection->start = at.place <= query->first ? at : selection->start;
            at.place +=
                motes_present_count(&presence, motes_pool_tile_index(&source->pool, at.tile));
        }
    }
    query->count = at.place > query->first ? (at.place < end ? at.place : end) - query->first : 0;
    if (query->bookmark) {
        *query->bookmark = selection->start;
    }
}

motes_selection motes_select_whole_step(const motes_world *world, motes_source *source) {
    motes_selection selection = {
        world, {.count = UINT64_MAX, .alive = MOTES_ALIVE_AT_ALPHA}, source, .whole_step = true};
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
        selection->only = motes_source_find(world, ours->emitter);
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
    for (uint32_t e = 0; e < source_count(selection) && left < ours->count; e++) {
        alive += source_at(selection, e)->pool.live;
        left = ours->first < alive ? alive - ours->first : 0;
    }
    ours->count = ours->count < left ? ours->count : left;
    return MOTES_OK;
}

typedef struct walk {
    uint64_t to_pass; /* live particles before the first selected one */
    uint64_t row, end;
    motes_block_visitor *visitor;
    void *context;
    const motes_presence *presence; /* null for those that are alive after the latest step */
} walk;

static uint64_t listed_lanes(const walk *w, const motes_pool *pool, uint32_t tile_index,
                             uint32_t word) {
    return w->presence ? motes_present_lanes(w->presence, tile_index, word)
                       : ~pool->dead[(size_t)tile_index * pool->tile_slots / 64 + word] &
                             motes_bits_below(pool->tiles[tile_index].used, word);
}

/* Takes the selected ones out of the live lanes of one word. */
static uint64_t select_lanes(walk *w, uint64_t alive, uint32_t *kept) {
    for (; w->to_pass > 0 && alive; w->to_pass--) {
        alive &= alive - 1;
    }
    uint64_t wanted = w->end - w->row - *kept;
    if (motes_count_bits(alive) > wanted) {
        uint64_t excess = alive;
        for (uint64_t i = 0; i < wanted; i++) {
            excess &= excess - 1;
        }
        alive ^= excess;
    }
    *kept += motes_count_bits(alive);
    return alive;
}

/* Returns the first slot of the tile's first mask word that has a selected particle. */
static uint32_t pass_words(walk *w, const motes_pool *pool, uint32_t tile_index) {
    uint32_t used = pool->tiles[tile_index].used, word = 0;
    for (; w->to_pass > 0 && word < motes_mask_words(used); word++) {
        uint32_t alive = motes_count_bits(listed_lanes(w, pool, tile_index, word));
        if (alive > w->to_pass) {
            break;
        }
        w->to_pass -= alive;
    }
    return word * 64;
}

static void visit_tile(walk *w, motes_source *source, uint32_t tile_index) {
    const motes_pool *pool = &source->pool;
    const motes_tile *tile = &pool->tiles[tile_index];
    for (uint32_t done = pass_words(w, pool, tile_index); done < tile->used && w->row < w->end;
         done += MOTES_BATCH) {
        motes_block block = {.source = source,
                             .slot = (size_t)tile_index * pool->tile_slots + done,
                             .count =
                                 tile->used - done < MOTES_BATCH ? tile->used - done : MOTES_BATCH,
                             .row = w->row};
        if (!w->presence && tile->live == tile->used && w->to_pass == 0 &&
            w->end - w->row >= block.count) {
            block.kept = block.count;
        } else {
            for (uint32_t word = 0; word < motes_mask_words(block.count); word++) {
                uint64_t alive = listed_lanes(w, pool, tile_index, done / 64 + word);
                block.skipped[word] = ~select_lanes(w, alive, &block.kept);
            }
        }
        if (block.kept > 0) {
            w->visitor(w->context, &block);
        }
        w->row += block.kept;
    }
}

static void visit_range(const motes_selection *selection, walk *w) {
    for (uint32_t e = 0; e < source_count(selection) && w->row < w->end; e++) {
        motes_source *source = source_at(selection, e);
        const motes_pool *pool = &source->pool;
        if (w->to_pass >= pool->live) {
            w->to_pass -= pool->live;
            continue;
        }
        uint32_t ordinal = motes_pool_locate(pool, (uint32_t)w->to_pass);
        w->to_pass -= pool->before[motes_pool_tile_index(pool, ordinal)];
        for (; ordinal < pool->span && w->row < w->end; ordinal++) {
            visit_tile(w, source, motes_pool_tile_index(pool, ordinal));
        }
    }
}

static void visit_present(const motes_selection *selection, walk *w) {
    motes_bookmark at = selection->start;
    w->to_pass -= at.place;
    for (; at.emitter < source_count(selection) && w->row < w->end; at.emitter++, at.tile = 0) {
        motes_source *source = source_at(selection, at.emitter);
        const motes_presence presence = presence_in(selection, source);
        w->presence = &presence;
        for (; at.tile < source->pool.span && w->row < w->end; at.tile++) {
            visit_tile(w, source, motes_pool_tile_index(&source->pool, at.tile));
        }
        w->presence = NULL;
    }
}

void motes_visit(const motes_selection *selection, uint64_t first, uint64_t end,
                 motes_block_visitor *visitor, void *context) {
    if (!selection->query.ids) {
        walk w = {selection->query.first + first, first, end, visitor, context, NULL};
        (selection->query.alive == MOTES_ALIVE_AT_ALPHA ? visit_present : visit_range)(selection,
                                                                                       &w);
        return;
    }
    uint32_t hint = 0;
    for (uint64_t row = first; row < end; row++) {
        motes_block block = {.count = 1, .kept = 1, .row = row};
        block.source = find_id(selection, selection->query.ids[row], &hint, &block.slot);
        if (block.source) {
            visitor(context, &block);
        }
    }
}
