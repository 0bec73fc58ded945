/* The public neighbour searches. They work on a copy of the particles, in a grid of their own. */
#include "base/float_mode.h"
#include "base/memory.h"
#include "spatial/search.h"
#include "world/particles/selection.h"
#include "world/state.h"

enum {
    REACH = 4,
    EFFORT_PER_SEARCH = 256
};

struct motes_neighbors {
    const motes_world *world;
    motes_grid grid;
    float cell;
    uint32_t capacity; /* whole groups of particles */
    uint64_t *ids; /* the start of the one block, which goes on with positions and the workspace */
};

static size_t block_size(uint32_t capacity) {
    return capacity * (sizeof(uint64_t) + sizeof(motes_vec3)) + motes_grid_workspace(capacity);
}

static float *column(const motes_neighbors *neighbors, size_t number) {
    return (float *)(void *)(neighbors->ids + neighbors->capacity) + number * neighbors->capacity;
}

motes_status motes_neighbors_create(const motes_world *world, motes_neighbors **neighbors) {
    MOTES_REQUIRE(world);
    MOTES_REQUIRE(neighbors);
    motes_neighbors *made =
        motes_allocate(&world->context.allocator, 1, sizeof *made, "neighbours");
    if (!made) {
        return MOTES_ERROR_MEMORY;
    }
    *made = (motes_neighbors){.world = world};
    *neighbors = made;
    return MOTES_OK;
}

void motes_neighbors_destroy(motes_neighbors *neighbors) {
    if (neighbors) {
        const motes_allocator *allocator = &neighbors->world->context.allocator;
        motes_release(allocator, neighbors->ids, 1, block_size(neighbors->capacity));
        motes_release(allocator, neighbors, 1, sizeof *neighbors);
    }
}

static motes_status make_room(motes_neighbors *neighbors, uint64_t count) {
    if (count > MOTES_GRID_MOST_POINTS / 2) {
        return motes_error_set(MOTES_ERROR_CAPACITY, "neighbours hold up to %d particles, not %llu",
                               MOTES_GRID_MOST_POINTS / 2, (unsigned long long)count);
    }
    if (neighbors->ids && count <= neighbors->capacity) {
        return MOTES_OK;
    }
    const motes_allocator *allocator = &neighbors->world->context.allocator;
    uint32_t capacity = motes_padded((uint32_t)(count + count / 8));
    uint64_t *block = motes_allocate(allocator, 1, block_size(capacity), "neighbours");
    if (!block) {
        return MOTES_ERROR_MEMORY;
    }
    motes_release(allocator, neighbors->ids, 1, block_size(neighbors->capacity));
    neighbors->ids = block;
    neighbors->capacity = capacity;
    memset(column(neighbors, 0), 0, capacity * sizeof(motes_vec3));
    return MOTES_OK;
}

typedef struct copying {
    motes_selection selection;
    const motes_neighbors *neighbors;
} copying;

static void copy_block(void *context, const motes_block *block) {
    const motes_neighbors *neighbors = ((const copying *)context)->neighbors;
    const motes_pool *pool = block->pool;
    float packed[5][MOTES_BATCH];
    const float *from[5];
    float *to[5];
    for (int c = 0; c < 5; c++) {
        from[c] = pool->column[c < 3 ? MOTES_C_X + c : MOTES_C_ID + c - 3] + block->slot;
        to[c] = packed[c];
    }
    const motes_kernels *kernels = neighbors->world->context.kernels;
    kernels->pack(to, from, 5, block->count, block->skipped);
    for (size_t axis = 0; axis < 3; axis++) {
        memcpy(column(neighbors, axis) + block->row, packed[axis], block->kept * sizeof(float));
    }
    kernels->interleave((const float *const *)to + 3, 2, block->kept,
                        (char *)(neighbors->ids + block->row), sizeof(uint64_t));
}

static void copy_rows(void *context, uint64_t first, uint64_t end, uint32_t task) {
    (void)task;
    motes_visit(&((copying *)context)->selection, first, end, copy_block, context);
}

motes_status motes_neighbors_update(motes_neighbors *neighbors, motes_emitter emitter, float cell) {
    MOTES_REQUIRE(neighbors);
    MOTES_TRY(motes_check_range("neighbors", "cell", cell, 1 / MOTES_HUGE, MOTES_HUGE));
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.emitter = emitter;
    query.count = UINT64_MAX;
    copying c = {.neighbors = neighbors};
    MOTES_TRY(motes_select(neighbors->world, &query, &c.selection));
    uint64_t count = c.selection.query.count;
    MOTES_TRY(make_room(neighbors, count));

    const motes_runner *runner = &neighbors->world->context.runner;
    motes_parallel_loop(runner, count, 2 * count, copy_rows, &c);
    motes_grid_def def = {
        .position = {column(neighbors, 0), column(neighbors, 1), column(neighbors, 2)},
        .count = (uint32_t)count,
        .cell = cell,
        .reach = REACH};
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_grid_build(&neighbors->grid, &def, column(neighbors, 3), runner);
    motes_float_mode_leave(host_mode);
    neighbors->cell = cell;
    return MOTES_OK;
}

typedef struct searching {
    const motes_neighbors *neighbors;
    const motes_vec3 *points;
    size_t count;
    float radius;
    uint32_t k;
    uint32_t *counts;
    uint64_t *starts;
    motes_neighbor *found;
} searching;

static uint32_t find(const searching *s, uint64_t point, float guess, uint32_t most,
                     uint64_t first) {
    const motes_neighbors *n = s->neighbors;
    if (n->grid.count == 0 || most == 0) {
        return 0;
    }
    motes_neighbor *found = s->found + first;
    uint32_t count = motes_find_nearest(&n->grid, n->world->context.kernels, s->points[point],
                                        (motes_range){guess, s->radius}, most, found);
    for (uint32_t i = 0; i < count; i++) {
        found[i].id = n->ids[found[i].place];
    }
    return count;
}

static void count_within(void *context, uint64_t i, uint64_t end, uint32_t task) {
    const searching *s = context;
    const motes_neighbors *n = s->neighbors;
    (void)task;
    for (; i < end; i++) {
        s->starts[i + 1] = n->grid.count ? motes_count_within(&n->grid, n->world->context.kernels,
                                                              s->points[i], s->radius)
                                         : 0;
    }
}

static void list_within(void *context, uint64_t i, uint64_t end, uint32_t task) {
    const searching *s = context;
    (void)task;
    for (; i < end; i++) {
        find(s, i, s->radius, (uint32_t)(s->starts[i + 1] - s->starts[i]), s->starts[i]);
    }
}

static void list_nearest(void *context, uint64_t i, uint64_t end, uint32_t task) {
    const searching *s = context;
    (void)task;
    for (; i < end; i++) {
        s->counts[i] = find(s, i, s->neighbors->cell, s->k, i * s->k);
    }
}

static motes_status check(const searching *s) {
    MOTES_TRY(motes_check_range("neighbors", "radius", s->radius, 0, INFINITY));
    if (s->count > 0 &&
        !(s->points && s->neighbors->world->context.kernels->all_within(
                           (const char *)s->points, 3 * s->count, -FLT_MAX, FLT_MAX))) {
        return motes_refuse("neighbors", "points", "must be given, and finite");
    }
    return MOTES_OK;
}

static void run(searching *s, motes_range_task *task) {
    motes_parallel_loop(&s->neighbors->world->context.runner, s->count,
                        (uint64_t)s->count * EFFORT_PER_SEARCH, task, s);
}

motes_status motes_neighbors_within(const motes_neighbors *neighbors, const motes_vec3 *points,
                                    size_t count, float radius, uint64_t *starts,
                                    motes_neighbor *found, uint64_t capacity) {
    MOTES_REQUIRE(neighbors);
    MOTES_REQUIRE(starts);
    if (capacity > 0) {
        MOTES_REQUIRE(found);
    }
    searching s = {neighbors, points, count, radius, .starts = starts, .found = found};
    MOTES_TRY(check(&s));
    run(&s, count_within);
    starts[0] = 0;
    for (size_t i = 0; i < count; i++) {
        starts[i + 1] += starts[i];
    }
    if (starts[count] > capacity) {
        return motes_error_set(MOTES_ERROR_CAPACITY, "there are %llu neighbours, and room for %llu",
                               (unsigned long long)starts[count], (unsigned long long)capacity);
    }
    run(&s, list_within);
    return MOTES_OK;
}

motes_status motes_neighbors_nearest(const motes_neighbors *neighbors, const motes_vec3 *points,
                                     size_t count, float radius, uint32_t k, uint32_t *counts,
                                     motes_neighbor *found) {
    MOTES_REQUIRE(neighbors);
    if (count > 0) {
        MOTES_REQUIRE(counts);
        MOTES_REQUIRE(found);
    }
    searching s = {neighbors, points, count, radius, .k = k, .found = found};
    s.counts = counts;
    MOTES_TRY(check(&s));
    run(&s, list_nearest);
    return MOTES_OK;
}
