#include "world/bodies.h"

#include "platform/error.h"
#include "platform/memory.h"
#include "world/contacts.h"
#include "world/links.h"
#include "world/moves.h"
#include "world/state.h"
#include "world/tasks.h"

static bool can_have_bodies(const motes_source *source) {
    return (source->pool.components & MOTES_BODY_COMPONENTS) == MOTES_BODY_COMPONENTS;
}

bool motes_wants_bodies(const motes_world *world, const motes_source *source) {
    return source->linked || motes_touches(world, &source->def);
}

motes_status motes_bodies_reserve(motes_world *world, uint64_t slots) {
    if (!world->solver) {
        world->solver = motes_allocate(&world->allocator, 1, sizeof *world->solver, "the solver");
        if (!world->solver) {
            return MOTES_ERROR_MEMORY;
        }
        memset(world->solver, 0, sizeof *world->solver);
    }
    return motes_solver_grow(world->solver, &world->allocator, slots);
}

static uint64_t body_slots(const motes_source *source) {
    return can_have_bodies(source) ? motes_pool_slots(&source->pool) : 0;
}

motes_status motes_bodies_provide(motes_world *world, const motes_source *source) {
    uint64_t slots = body_slots(source);
    if (slots == 0) {
        return MOTES_OK;
    }
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        slots += motes_source_at(world, e) == source ? 0 : body_slots(motes_source_at(world, e));
    }
    MOTES_TRY(motes_bodies_reserve(world, slots));
    world->spare_bodies = world->solver->room - slots + 1;
    return MOTES_OK;
}

void motes_bodies_release(motes_world *world) {
    if (world->solver) {
        motes_solver_release(world->solver, &world->allocator);
        motes_release(&world->allocator, world->solver, 1, sizeof *world->solver);
    }
}

uint32_t motes_member_in(const motes_source *source, size_t slot) {
    const motes_pool *pool = &source->pool;
    return source->first_member + pool->before[slot / pool->tile_slots] +
           (uint32_t)(slot % pool->tile_slots);
}

static void gather(motes_world *world, motes_source *source) {
    motes_pool *pool = &source->pool;
    /* With no gaps, a particle's member number follows from its slot. */
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        motes_pool_close_gaps(pool, world->kernels, motes_pool_tile_index(pool, ordinal));
    }
    source->first_member = world->solver->count;
    world->solver->count += pool->live;
    motes_gather_bodies(world, source);
}

/* A frozen emitter's tiles are not stepped, which is when the others learn their bodies. */
static void remember_frozen(const motes_solver *solver, const motes_source *source) {
    const motes_pool *pool = &source->pool;
    const uint32_t *body = solver->body_of + source->first_member;
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, ordinal);
        for (uint32_t i = 0; i < pool->tiles[tile_index].used; i++) {
            motes_set_word(pool->column[MOTES_C_MEMO], tile_index * pool->tile_slots + i,
                           *body++ + 1);
        }
    }
}

static uint32_t substeps_for(const motes_world *world, const motes_solver *solver) {
    if (solver->settings.substeps > 0) {
        return solver->settings.substeps;
    }
    float smallest = INFINITY;
    bool linked = false;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        const motes_source *source = motes_source_at(world, e);
        if (motes_touches(world, &source->def) && source->max_radius > 0) {
            smallest = motes_min(smallest, source->max_radius);
        }
        linked |= source->linked;
    }
    return motes_enough_substeps(solver->length, smallest, linked);
}

static bool any_paced(const motes_world *world, float length) {
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        const motes_source *source = motes_source_at(world, e);
        if (motes_wants_bodies(world, source) &&
            (source->dynamics.length != length || source->pool.column[MOTES_C_TIME_SCALE])) {
            return true;
        }
    }
    return false;
}

bool motes_solve_bodies(motes_world *world) {
    motes_solver *solver = world->solver;
    if (!solver || !solver->block) { /* its first block may have failed */
        return false;
    }
    motes_links_plan(world);
    bool any = false;
    solver->count = 0;
    solver->step = world->steps;
    solver->length = (float)motes_clock_length(&world->clock);
    solver->touching = world->has_contacts;
    solver->settings = world->has_contacts ? world->contacts : motes_default_contacts;
    solver->substeps = substeps_for(world, solver);
    solver->paced = any_paced(world, solver->length);
    solver->locked_axis = world->locked_axis;
    uint32_t common = UINT32_MAX; /* in every group and every mask */
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        source->solved = motes_wants_bodies(world, source) && can_have_bodies(source) &&
                         source->pool.live <= solver->room - solver->count;
        if (source->solved) {
            gather(world, source);
            common &= source->def.contact_group & source->def.contact_mask;
            any = true;
        }
    }
    solver->filtered = common == 0;
    motes_runner runner = motes_runner_of(world);
    motes_link_step link_step;
    const motes_anchor_leg leg = motes_next_anchor_leg(world);
    solver->host_pace = leg.pace;
    motes_constraints links = motes_link_constraints(&link_step);
    motes_solver_step(solver, &runner,
                      motes_links_seat(world, &runner, leg.share, &link_step) ? &links : NULL);
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        const motes_source *source = motes_source_at(world, e);
        if (source->solved && source->dynamics.length == 0) {
            remember_frozen(solver, source);
        }
    }
    return any;
}
