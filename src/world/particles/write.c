/* Adding, changing and removing particles between steps. */
#include "base/float_mode.h"
#include "step/effects/population.h"
#include "step/emit/agents.h"
#include "step/emit/capacity.h"
#include "step/emit/immediate.h"
#include "step/emit/owners.h"
#include "step/solve/linked.h"
#include "world/log/writer.h"
#include "world/particles/columns.h"
#include "world/particles/selection.h"
#include "world/particles/store.h"
#include "world/state.h"

typedef struct writing {
    motes_world *world;
    motes_column columns[MOTES_MAX_COLUMNS];
    size_t column_count;
    uint64_t needs;               /* components */
    motes_emitter_state *lacking; /* a list of those without them */
} writing;

static motes_status begin_writing(writing *w, motes_world *world, const motes_column *columns,
                                  size_t column_count, uint64_t rows) {
    MOTES_TRY(motes_check_columns(columns, column_count, rows, MOTES_WRITABLE, w->columns));
    w->world = world;
    w->column_count = column_count;
    w->needs = 0;
    w->lacking = NULL;
    for (size_t c = 0; c < column_count; c++) {
        motes_float_mode host_mode = motes_float_mode_enter();
        MOTES_TRY(motes_float_mode_end(
            host_mode, motes_check_values(world->context.kernels, &w->columns[c], rows)));
        w->needs |= motes_attribute_components(motes_attribute_info_of(columns[c].attribute)) &
                    ~MOTES_BASE_COMPONENTS;
    }
    return MOTES_OK;
}

static void write_block(void *context, const motes_block *block) {
    const writing *w = context;
    motes_emitter_of(block)->fresh_until = 0;
    for (size_t c = 0; c < w->column_count; c++) {
        motes_store_block(w->world, block, &w->columns[c]);
    }
}

static void mark_block(void *context, const motes_block *block) {
    writing *w = context;
    if (w->needs & ~block->pool->components) {
        motes_mark(motes_emitter_of(block), &w->lacking);
    }
}

/* Growing a pool moves its particles, so the walk only marks the ones to grow. */
static motes_status provide_components(writing *w, const motes_selection *selection) {
    motes_status status = MOTES_OK;
    if (w->needs == 0) {
        return status;
    }
    motes_visit(selection, 0, selection->query.count, mark_block, w);
    for (motes_emitter_state *emitter; (emitter = motes_unmark(&w->lacking));) {
        if (status == MOTES_OK) {
            status = motes_provide(&w->world->context, emitter, &emitter->def, emitter->capacity,
                                   w->needs);
        }
    }
    return status;
}

static void write_all(writing *w, const motes_selection *selection) {
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_visit(selection, 0, selection->query.count, write_block, w);
    motes_float_mode_leave(host_mode);
}

/* A bounce is drawn from the velocity and time scale, so changing those needs arrays that pin it
 * (particles/turns.h). */
static uint64_t needs_for_turns(const writing *w) {
    for (size_t c = 0;
         motes_count_of(&w->world->context, MOTES_COLLIDERS) > 0 && c < w->column_count; c++) {
        const motes_component part = motes_attribute_info_of(w->columns[c].attribute)->component;
        if (part == MOTES_C_V || part == MOTES_C_TIME_SCALE) {
            return MOTES_COMPONENT_BITS(MOTES_C_LAST_LEG, 3);
        }
    }
    return 0;
}

motes_status motes_particles_write(motes_world *world, const motes_query *query,
                                   const motes_column *columns, size_t column_count) {
    motes_selection selection;
    writing w;
    MOTES_TRY(motes_select_living(world, query, &selection));
    MOTES_TRY(begin_writing(&w, world, columns, column_count, selection.query.count));
    w.needs |= needs_for_turns(&w);
    MOTES_TRY(provide_components(&w, &selection));
    write_all(&w, &selection);
    motes_log_particles(world, MOTES_LOG_WRITE, &selection.query, w.columns, column_count);
    return MOTES_OK;
}

static motes_status give_birth(const writing *w, motes_emitter_state *emitter, uint64_t count) {
    motes_world *world = w->world;
    motes_emitter_def peak = motes_peak_def(emitter, &emitter->def);
    uint64_t alive = emitter->pool.live + count;
    double needed = (double)alive + motes_initial_capacity(&world->context, emitter, &peak,
                                                           world->context.step_rate);
    uint64_t capacity = emitter->capacity;
    if (motes_choose_capacity(&world->context, emitter, &emitter->def, needed, &capacity) !=
            MOTES_OK ||
        motes_room(&world->context, emitter, capacity) < count) {
        return motes_error_set(MOTES_ERROR_CAPACITY,
                               "%llu particles do not fit: there is room for %llu",
                               (unsigned long long)count,
                               (unsigned long long)motes_room(&world->context, emitter, capacity));
    }
    MOTES_TRY(motes_provide(&world->context, emitter, &emitter->def, capacity,
                            w->needs | MOTES_COMPONENT_BIT(MOTES_C_BIRTH)));
    MOTES_TRY(motes_set_capacity(&world->context, emitter, &peak, capacity, alive));
    motes_spawn_now(&world->context, emitter, count, count, true);
    return MOTES_OK;
}

motes_status motes_particles_add(motes_world *world, motes_emitter emitter, uint64_t count,
                                 const motes_column *columns, size_t column_count,
                                 uint64_t *first_id) {
    MOTES_REQUIRE(world);
    motes_emitter_state *state = motes_emitter_find(&world->context, emitter);
    if (!state) {
        return MOTES_ERROR_NOT_FOUND;
    }
    if (state->effect) {
        return motes_refuse("particles", "emitter",
                            "is part of an effect, whose particles belong to instances");
    }
    MOTES_TRY(motes_refuse_shard(&world->context, "particles added by its host"));
    MOTES_TRY(motes_check_range("particles", "count", (double)count, 0, MOTES_MAX_CAPACITY));
    writing w;
    MOTES_TRY(begin_writing(&w, world, columns, column_count, count));
    motes_selection newborn = {
        .world = world,
        .query = {.emitter = emitter, .first = state->pool.live, .count = count},
        .only = state};
    motes_float_mode host_mode = motes_float_mode_enter();
    MOTES_TRY(motes_float_mode_end(host_mode, give_birth(&w, state, count)));
    write_all(&w, &newborn);
    host_mode = motes_float_mode_enter();
    motes_agents_restart(state, count, w.columns, column_count);
    const uint64_t id = world->context.born - count;
    motes_open_descendants(&world->context, state,
                           motes_rule_newest(&world->context, state, (uint32_t)count));
    motes_owners_provide(&world->context, false);
    motes_float_mode_leave(host_mode);
    motes_log_particles(world, MOTES_LOG_ADD, &newborn.query, w.columns, column_count);
    if (first_id) {
        *first_id = id;
    }
    return motes_take_shortage(&world->context);
}

typedef struct removing {
    motes_emitter_state *touched;
    uint32_t blocks, last_tile;
} removing;

/* The pool's totals wait until the walk is over, because it steers by them. */
static void remove_block(void *context, const motes_block *block) {
    removing *r = context;
    motes_pool *pool = block->pool;
    for (uint32_t i = 0; i < block->count; i++) {
        if (!motes_bit(block->skipped, i)) {
            motes_set_bit(pool->dead, block->slot + i);
            motes_set_bit(pool->dead_before, block->slot + i);
        }
    }
    r->blocks++;
    r->last_tile = (uint32_t)block->slot / pool->tile_slots;
    pool->tiles[r->last_tile].live -= block->kept;
    motes_emitter_of(block)->fresh_until = 0;
    motes_mark(motes_emitter_of(block), &r->touched);
}

motes_status motes_particles_remove(motes_world *world, const motes_query *query) {
    motes_selection selection;
    MOTES_TRY(motes_select_living(world, query, &selection));
    removing r = {0};
    bool linked = false;
    motes_visit(&selection, 0, selection.query.count, remove_block, &r);
    for (motes_emitter_state *emitter; (emitter = motes_unmark(&r.touched));) {
        if (emitter->effect) {
            motes_count_instance_deaths(&world->context.instances, &emitter->pool);
        }
        if (r.blocks == 1) {
            motes_pool_settle_tile(&emitter->pool, r.last_tile);
        } else {
            motes_pool_settle(&emitter->pool);
        }
        linked = linked || motes_may_be_linked(&world->context, emitter);
    }
    if (linked) {
        motes_links_drop_dead(&world->context);
    }
    motes_log_particles(world, MOTES_LOG_KILL, &selection.query, NULL, 0);
    return MOTES_OK;
}
