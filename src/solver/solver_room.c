/* The solver's memory, which is one block. */
#include "solver/stages.h"

#include "base/error.h"
#include "base/memory.h"

enum {
    MOST_BODIES = 1 << 27,
    GRID_BYTES_EACH = 44
};

typedef struct carving {
    char *block; /* null to measure */
    uint64_t used;
} carving;

static void *carve(carving *c, uint64_t count, size_t size) {
    void *part = c->block ? c->block + c->used : NULL;
    c->used += (count * size / MOTES_CACHE_LINE + 1) * MOTES_CACHE_LINE;
    return part;
}

#define CARVE(array, count) ((array) = carve(&c, count, sizeof *(array)))

static uint64_t entries_for(uint32_t room) {
    return motes_entries_before(room, motes_most_districts(room)) + MOTES_GROUP;
}

static uint64_t lay_out(motes_solver *solver, void *block) {
    carving c = {block, 0};
    uint64_t districts = motes_most_districts(solver->room), entries = entries_for(solver->room);
    uint64_t room = solver->room + MOTES_GROUP + districts * MOTES_BLANKS;
    CARVE(solver->members, room);
    CARVE(solver->reach, room);
    CARVE(solver->time_scales, room);
    CARVE(solver->body_of, room);
    CARVE(solver->member_of, room);
    CARVE(solver->bodies, room);
    CARVE(solver->travel, room);
    CARVE(solver->pushes, room);
    CARVE(solver->solved, room);
    CARVE(solver->paces, room);
    CARVE(solver->spheres, room);
    CARVE(solver->reaches.reach, room);
    CARVE(solver->memo_of, room);
    CARVE(solver->wall_counts, room);
    for (int axis = 0; axis < 3; axis++) {
        CARVE(solver->position[axis], room);
        CARVE(solver->reaches.centre[axis], room);
    }
    for (int k = 0; k < MOTES_MOST_WALLS; k++) {
        CARVE(solver->walls[k], room);
    }
    for (int k = 0; k < 2; k++) {
        motes_contact_cache *ledger = k ? &solver->past : &solver->ledger;
        CARVE(solver->scratch[k], room);
        CARVE(ledger->memos, room);
        CARVE(ledger->partners, entries);
        CARVE(ledger->impulses, entries);
    }
    CARVE(solver->grids,
          room * GRID_BYTES_EACH + MOTES_MOST_LEVELS * (uint64_t)motes_grid_workspace(256));
    CARVE(solver->districts, districts);
    CARVE(solver->owners, entries);
    CARVE(solver->colours, entries);
    CARVE(solver->bundles, entries / MOTES_BUNDLE + districts * (MOTES_COLOURS + MOTES_MOST_WALLS));
    CARVE(solver->bundle_walls, (room / MOTES_BUNDLE + districts) * MOTES_MOST_WALLS);
    return c.used;
}

static void copy_ledger(motes_contact_cache *to, const motes_contact_cache *from) {
    to->count = from->count;
    to->asleep = from->asleep;
    for (uint32_t body = 0; body < from->count; body++) {
        motes_body_cache memo = to->memos[body] = from->memos[body];
        memcpy(to->partners + memo.first, from->partners + memo.first,
               memo.count * sizeof(uint32_t));
        memcpy(to->impulses + memo.first, from->impulses + memo.first,
               memo.count * sizeof(motes_vec3));
    }
}

motes_status motes_solver_grow(motes_solver *solver, const motes_allocator *allocator,
                               uint64_t room) {
    if (solver->block && room <= solver->room) {
        return MOTES_OK;
    }
    if (room > MOST_BODIES) {
        return motes_error_set(MOTES_ERROR_CAPACITY, "at most %d particles can touch or be linked",
                               MOST_BODIES);
    }
    /* With some to spare, or adding many small emitters would take quadratic time. */
    uint32_t ample = solver->room + solver->room / 4;
    motes_solver grown = {.room = room > ample ? (uint32_t)room : ample, .stats = solver->stats};
    uint64_t size = lay_out(&grown, NULL);
    grown.block_size = size < SIZE_MAX ? (size_t)size : SIZE_MAX;
    grown.block = motes_allocate(allocator, grown.block_size, 1, "the solver");
    if (!grown.block) {
        return MOTES_ERROR_MEMORY;
    }
    lay_out(&grown, grown.block);
    copy_ledger(&grown.past, &solver->past);
    motes_solver_release(solver, allocator);
    *solver = grown;
    return MOTES_OK;
}

void motes_solver_release(motes_solver *solver, const motes_allocator *allocator) {
    motes_release(allocator, solver->block, solver->block_size, 1);
}
