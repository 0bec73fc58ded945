#include "step/emit/owners.h"

#include "base/memory.h"
#include "particles/search.h"

#include <stdlib.h>

enum {
    FEW_EMITTERS = 16, /* it is quick enough to ask them all */
    RUNS_EACH = 256    /* with as many to spare: one for each step of a life of several seconds */
};

/* The place of the last run that starts at or before the id, plus one. */
static size_t runs_up_to(const motes_owners *owners, uint64_t id) {
    size_t low = 0, high = owners->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (owners->runs[middle].first_id <= id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void append(motes_owners *owners, motes_id_run run) {
    if (owners->count == 0 || owners->runs[owners->count - 1].emitter != run.emitter) {
        owners->runs[owners->count++] = run;
    }
}

/* Whether all the emitter's particles below `end_id` are dead, going by its oldest alone. An
 * emitter whose births are under way may have no oldest yet. */
static bool is_over(const motes_emitter_state *emitter, uint64_t end_id) {
    const motes_pool *pool = &emitter->pool;
    if (pool->span == 0 || pool->tiles[pool->head].used == 0) {
        return pool->live == 0 && emitter->births.count == 0;
    }
    return end_id <= motes_pool_id(pool, (size_t)pool->head * pool->tile_slots);
}

/* Drops the runs whose particles are all dead, and the oldest runs if the list is still too
 * full. */
static void sweep(motes_context *ctx) {
    motes_owners *owners = &ctx->owners;
    const size_t count = owners->count;
    const uint32_t emitters = motes_count_of(ctx, MOTES_EMITTERS);
    uint32_t place = 0;
    owners->count = 0;
    for (size_t r = 0; r < count; r++) {
        const motes_id_run run = owners->runs[r];
        if (++place >= emitters || motes_emitter_at(ctx, place)->object.id != run.emitter) {
            place = motes_object_place(ctx, MOTES_EMITTERS, run.emitter);
        }
        if (place < emitters && motes_emitter_at(ctx, place)->object.id == run.emitter &&
            !is_over(motes_emitter_at(ctx, place),
                     r + 1 < count ? owners->runs[r + 1].first_id : UINT64_MAX)) {
            append(owners, run);
        }
    }
    const size_t most = owners->capacity / 4 * 3;
    if (owners->count > most) {
        memmove(owners->runs, owners->runs + (owners->count - most), most * sizeof *owners->runs);
        owners->count = most;
    }
    owners->next_sweep = 2 * owners->count + emitters;
}

void motes_owners_add(motes_context *ctx, const motes_emitter_state *emitter, uint64_t first_id) {
    motes_owners *owners = &ctx->owners;
    /* A restore, or an emitter that is opened again, gives ids out anew. */
    if (owners->count > 0 && owners->runs[owners->count - 1].first_id >= first_id) {
        owners->count = first_id > 0 ? runs_up_to(owners, first_id - 1) : 0;
    }
    /* A prewarm lists only some of the emitters. */
    if (ctx->prewarming == 0 &&
        (owners->count >= owners->next_sweep || owners->count == owners->capacity)) {
        sweep(ctx);
    }
    if (owners->count < owners->capacity) {
        append(owners, (motes_id_run){first_id, emitter->object.id});
    }
}

static bool reserve(motes_context *ctx, size_t capacity) {
    motes_owners *owners = &ctx->owners;
    if (capacity <= owners->capacity) {
        return true;
    }
    motes_id_run *runs = motes_allocate(&ctx->allocator, 2 * capacity, sizeof *runs, "runs of ids");
    if (runs && owners->count > 0) {
        memcpy(runs, owners->runs, owners->count * sizeof *runs);
    }
    if (runs) {
        motes_owners_release(ctx);
        owners->runs = runs;
        owners->capacity = 2 * capacity;
    }
    return runs != NULL;
}

typedef struct listing {
    motes_context *ctx;
    uint64_t next_id; /* that would continue the latest run */
} listing;

static void list_runs(void *context, const motes_block *block) {
    listing *l = context;
    motes_owners *owners = &l->ctx->owners;
    for (uint32_t i = 0; i < block->count; i++) {
        const uint64_t id = motes_pool_id(block->pool, block->slot + i);
        if (id != l->next_id && reserve(l->ctx, owners->count + 1)) {
            owners->runs[owners->count++] = (motes_id_run){id, motes_emitter_of(block)->object.id};
        }
        l->next_id = id + l->ctx->shard_count;
    }
}

static int by_first_id(const void *a, const void *b) {
    const uint64_t first = ((const motes_id_run *)a)->first_id,
                   second = ((const motes_id_run *)b)->first_id;
    return (first > second) - (first < second);
}

void motes_owners_provide(motes_context *ctx, bool afresh) {
    motes_owners *owners = &ctx->owners;
    const uint32_t emitters = motes_count_of(ctx, MOTES_EMITTERS);
    afresh = afresh || !owners->runs;
    const size_t for_steps = emitters * (size_t)RUNS_EACH;
    if (emitters <= FEW_EMITTERS ||
        !reserve(ctx, for_steps > 2 * owners->count ? for_steps : 2 * owners->count) || !afresh) {
        return;
    }
    owners->count = 0;
    for (uint32_t e = 0; e < emitters; e++) {
        motes_pool *pool = &motes_emitter_at(ctx, e)->pool;
        motes_pool_visit(pool, 0, pool->live, list_runs, &(listing){ctx, UINT64_MAX});
    }
    qsort(owners->runs, owners->count, sizeof *owners->runs, by_first_id);
    sweep(ctx);
}

void motes_owners_release(motes_context *ctx) {
    motes_release(&ctx->allocator, ctx->owners.runs, ctx->owners.capacity, sizeof(motes_id_run));
}

bool motes_find_particle(const motes_context *ctx, uint64_t id, uint32_t *place, size_t *slot) {
    const uint32_t count = motes_count_of(ctx, MOTES_EMITTERS);
    if (*place < count && motes_pool_find(&motes_emitter_at(ctx, *place)->pool, id, slot)) {
        return true;
    }
    const size_t runs = runs_up_to(&ctx->owners, id);
    *place = runs > 0 ? motes_object_place(ctx, MOTES_EMITTERS, ctx->owners.runs[runs - 1].emitter)
                      : *place;
    for (uint32_t tried = 0; tried < count; tried++, ++*place) {
        *place = *place < count ? *place : 0;
        if (motes_pool_find(&motes_emitter_at(ctx, *place)->pool, id, slot)) {
            return true;
        }
    }
    return false;
}
