#include "world/bodies.h"

#include "platform/error.h"
#include "platform/memory.h"
#include "world/links.h"
#include "world/state.h"
#include "world/tasks.h"

enum {
    GATHER_EFFORT = 16
};

typedef struct gathering {
    const motes_world *world;
    const motes_source *source;
} gathering;

static bool can_have_bodies(const motes_source *source) {
    return (source->pool.components & MOTES_BODY_COMPONENTS) == MOTES_BODY_COMPONENTS;
}

bool motes_wants_bodies(const motes_world *world, const motes_source *source) {
    (void)world;
    return source->linked;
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
    return can_have_bodies(source) ? (uint64_t)source->pool.tile_slots * source->pool.tile_count
                                   : 0;
}

motes_status motes_bodies_provide(motes_world *world, const motes_source *source) {
    uint64_t slots = body_slots(source);
    if (slots == 0) {
        return MOTES_OK;
    }
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        slots += motes_source_at(world, e) == source ? 0 : body_slots(motes_source_at(world, e));
    }
    return motes_bodies_reserve(world, slots);
}

void motes_bodies_release(motes_world *world) {
    if (world->solver) {
        motes_solver_release(world->solver, &world->allocator);
        motes_release(&world->allocator, world->solver, 1, sizeof *world->solver);
    }
}

uint32_t motes_member_in(const motes_source *source, size_t slot) {
    const motes_pool *pool = &source->pool;
    return source->first_member + pool->tiles[slot / pool->tile_slots].before +
           (uint32_t)(slot % pool->tile_slots);
}

/* The solver has one clock. A particle on a slower one is to it a slower particle. */
static void describe(const gathering *g, const motes_batch *batch, size_t first) {
    const motes_pool *pool = &g->source->pool;
    motes_solver *solver = g->world->solver;
    const motes_state state = motes_pool_state(pool, first);
    motes_member *members = solver->members + motes_member_in(g->source, first);
    for (uint32_t i = 0; i < batch->count; i++) {
        float pace = motes_lane(batch->length, i) / solver->length;
        float radius = motes_lane(batch->radius, i);
        bool loose = pace > 0 && !(batch->anchor && motes_word_at(batch->anchor, i) != 0);
        float inverse_mass = loose ? 1 / motes_lane(batch->mass, i) : 0;
        motes_vec3 velocity = VEC3_AT(state.v, i);
        motes_vec3 kick = vec3_sub(VEC3_AT(batch->state.v, i), velocity);
        members[i] = (motes_member){
            .body = {.velocity = vec3_scale(velocity, pace), .inverse_mass = inverse_mass},
            .kick = vec3_scale(kick, loose ? pace : 0),
            .radius = radius,
            .memo = motes_word_at(pool->column[MOTES_C_MEMO], first + i)};
    }
}

static void gather_batch(const gathering *g, size_t first, uint32_t count) {
    const motes_pool *pool = &g->source->pool;
    const motes_dynamics *dynamics = &g->source->dynamics;
    float kicked[3][MOTES_BATCH], length[MOTES_BATCH];
    motes_batch batch;
    motes_batch_in_pool(&batch, pool, dynamics, first, count, length);
    batch.step = g->world->steps;
    batch.last_length = batch.length;
    for (int axis = 0; axis < 3; axis++) {
        memcpy(g->world->solver->position[axis] + motes_member_in(g->source, first),
               batch.state.x[axis], count * sizeof(float));
        batch.state.v[axis] =
            memcpy(kicked[axis], batch.state.v[axis], motes_padded(count) * sizeof(float));
    }
    motes_batch_kick(&batch, g->world, dynamics);
    describe(g, &batch, first);
}

static void gather_tiles(void *context, uint64_t ordinal, uint64_t end, uint32_t task) {
    const gathering *g = context;
    const motes_pool *pool = &g->source->pool;
    (void)task;
    for (; ordinal < end; ordinal++) {
        size_t tile_index = motes_pool_tile_index(pool, (uint32_t)ordinal);
        uint32_t used = pool->tiles[tile_index].used;
        for (uint32_t done = 0; done < used; done += MOTES_BATCH) {
            gather_batch(g, tile_index * pool->tile_slots + done,
                         used - done < MOTES_BATCH ? used - done : MOTES_BATCH);
        }
    }
}

static void gather(motes_world *world, motes_source *source) {
    motes_pool *pool = &source->pool;
    /* With no gaps, a particle's member number follows from its slot. */
    for (uint32_t ordinal = 0; ordinal < pool->span; ordinal++) {
        motes_pool_close_gaps(pool, world->kernels, motes_pool_tile_index(pool, ordinal));
    }
    source->first_member = world->solver->count;
    world->solver->count += pool->live;
    motes_share_out(world, pool->span, (uint64_t)pool->live * GATHER_EFFORT, gather_tiles,
                    &(gathering){world, source});
}

bool motes_solve_bodies(motes_world *world) {
    motes_solver *solver = world->solver;
    if (!solver || world->rehearsing) {
        return false;
    }
    motes_links_plan(world);
    bool any = false;
    solver->count = 0;
    solver->length = (float)motes_clock_length(&world->clock);
    solver->substeps = 4;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        motes_source *source = motes_source_at(world, e);
        source->solved = motes_wants_bodies(world, source) && can_have_bodies(source) &&
                         source->pool.live <= solver->room - solver->count;
        if (source->solved) {
            gather(world, source);
            any = true;
        }
    }
    motes_runner runner = motes_runner_of(world);
    motes_link_step link_step;
    motes_constraints links = motes_link_constraints(&link_step);
    motes_solver_step(solver, &runner,
                      motes_links_seat(world, &runner, &link_step) ? &links : NULL);
    return any;
}
