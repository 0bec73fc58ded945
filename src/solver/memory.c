/* The solver's memory, which is one block. */
#include "solver/partitions.h"

#include "base/error.h"
#include "base/memory.h"

enum {
    MOST_BODIES = SIZE_MAX > UINT32_MAX ? 1 << 27 : 1 << 21 /* so that the size cannot overflow */
};

#define CARVE(array, count) ((array) = motes_carve(block, used, (size_t)(count) * sizeof *(array)))

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* The rows, bundles and entries. Beside a shelf, a few more partitions may be needed. */
static void lay_out_contacts(motes_solver *solver, char *block, size_t *used, uint64_t partitions) {
    const uint64_t rows = solver->capacity + solver->capacity / MOTES_SHELVED_EACH + 1,
                   room = motes_room_of(solver->capacity) +
                          (partitions + motes_most_partitions(0)) * MOTES_PARTITION_ROOM,
                   bundles = room / sizeof(motes_bundle) + 1,
                   entries = motes_entries_before(solver->capacity, (uint32_t)partitions);
    CARVE(solver->rows, rows);
    CARVE(solver->successors, larger(rows, solver->no_body + (uint64_t)1));
    CARVE(solver->shelf.map.words, motes_occupancy_words(solver->capacity));
    CARVE(solver->bundles, bundles);
    CARVE(solver->spare, 3 * larger(entries, bundles * MOTES_BUNDLE));
    if (block) {
        solver->end_of_bundles = (motes_bundle_colliders *)(void *)(solver->bundles + bundles);
        solver->entries.owners = solver->spare;
        solver->entries.partners = solver->spare + entries;
        solver->entries.lanes = solver->spare + 2 * entries;
    }
}

/* Arrays that are needed in different stages of a step lie in one place. */
static void share_arrays(motes_solver *solver, size_t capacity) {
    /* The sort and the broadphase; then the movers and sleep; then displacing. */
    float *const column = (float *)(void *)solver->solved;
    solver->keys = (uint32_t *)(void *)column;
    solver->movers.corridors =
        (motes_corridors){{column, column + capacity, column + 2 * capacity},
                          {column + 3 * capacity, column + 4 * capacity, column + 5 * capacity},
                          column + 6 * capacity};
    solver->disturbed = (uint32_t *)(void *)(column + 7 * capacity);
    /* Before the sort; then until the warm starts; then in the substeps. */
    solver->entrants = solver->movers.late_partners = solver->successors;
    /* Until sleep; then in the substeps; then displacing. */
    solver->brakes = solver->reach;
}

static size_t lay_out(motes_solver *solver, char *block) {
    size_t size = 0, *const used = &size;
    uint64_t partitions = motes_most_partitions(solver->capacity);
    uint64_t capacity = solver->capacity + MOTES_GROUP + partitions * MOTES_DUMMY_BODIES;
    solver->no_body = (uint32_t)capacity - 1;
    CARVE(solver->members, capacity);
    CARVE(solver->reach, capacity);
    CARVE(solver->time_scales, capacity);
    CARVE(solver->body_of, capacity);
    CARVE(solver->member_of, capacity);
    CARVE(solver->bodies, capacity);
    CARVE(solver->travel, capacity);
    CARVE(solver->deltas, capacity);
    CARVE(solver->body_time_scales, capacity);
    CARVE(solver->spheres, capacity);
    CARVE(solver->places, capacity);
    CARVE(solver->grips, capacity);
    CARVE(solver->solved, capacity);
    CARVE(solver->movers.strays, capacity);
    CARVE(solver->movers.pairs, capacity + MOTES_SPARE_FAST_PAIRS);
    CARVE(solver->reaches.reach, capacity);
    CARVE(solver->entries.of, capacity);
    CARVE(solver->collider_counts, capacity);
    for (int axis = 0; axis < 3; axis++) {
        CARVE(solver->position[axis], capacity);
        CARVE(solver->reaches.centre[axis], capacity);
    }
    for (int k = 0; k < MOTES_MAX_COLLIDER_CONTACTS; k++) {
        CARVE(solver->collider_planes[k], capacity);
    }
    CARVE(solver->scratch, capacity);
    CARVE(solver->starts, 4 * capacity + MOTES_MOST_LEVELS * motes_grid_table_words(0));
    CARVE(solver->partitions, partitions);
    lay_out_contacts(solver, block, used, partitions);
    if (block) {
        share_arrays(solver, capacity);
    }
    return size;
}

static void copy_part(motes_contact_cache *to, const motes_contact_cache *from) {
    to->count = from->count;
    to->asleep = from->asleep;
    to->substep = from->substep;
    to->bundle_count = from->bundle_count;
    if (from->count > 0) {
        memcpy(to->bodies, from->bodies, from->count * sizeof *from->bodies);
        memcpy(to->bundles, from->bundles, from->bundle_count * sizeof *from->bundles);
    }
}

static void copy_cache(motes_solver *to, const motes_solver *from) {
    motes_open_cache(to);
    copy_part(&to->shelf.cache, &from->shelf.cache);
    motes_open_cache(to);
    copy_part(&to->cache, &from->cache);
}

motes_status motes_solver_grow(motes_solver *solver, const motes_allocator *allocator,
                               uint64_t capacity) {
    if (solver->block && capacity <= solver->capacity) {
        return MOTES_OK;
    }
    if (capacity > MOST_BODIES) {
        return motes_error_set(MOTES_ERROR_CAPACITY, "at most %d particles can touch or be linked",
                               MOST_BODIES);
    }
    /* With some to spare, or adding many small emitters would take quadratic time. */
    uint32_t ample = solver->capacity + solver->capacity / 4;
    motes_solver grown = {.capacity = capacity > ample ? (uint32_t)capacity : ample,
                          .stats = solver->stats,
                          .impacts = solver->impacts,
                          .liquid = solver->liquid};
    grown.block_size = lay_out(&grown, NULL);
    grown.block = motes_allocate(allocator, grown.block_size, 1, "the solver");
    if (!grown.block) {
        return MOTES_ERROR_MEMORY;
    }
    lay_out(&grown, grown.block);
    grown.bodies[grown.no_body] = (motes_body){0};
    grown.travel[grown.no_body] = (motes_travel){0};
    copy_cache(&grown, solver);
    motes_solver_release(solver, allocator);
    *solver = grown;
    return MOTES_OK;
}

void motes_solver_release(motes_solver *solver, const motes_allocator *allocator) {
    motes_release(allocator, solver->block, solver->block_size, 1);
}
