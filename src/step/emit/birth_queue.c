#include "step/emit/birth_queue.h"

#include "step/deaths.h"
#include "step/effects/population.h"
#include "step/emit/capacity.h"
#include "step/emit/flow.h"
#include "step/emit/schedule.h"
#include "step/emit/spawn.h"
#include "step/plan/route.h"

void motes_queue_begin(motes_birth_queue *queue, motes_context *ctx, motes_emitter_state *emitter,
                       uint64_t *world_room) {
    queue->ctx = ctx;
    queue->plan = motes_plan_of(ctx);
    queue->emitter = emitter;
    queue->world_room = world_room;
    queue->in_order = true;
    queue->immediate = false;
    queue->count = queue->lost = 0;
}

void motes_queue_begin_now(motes_birth_queue *queue, motes_context *ctx,
                           motes_emitter_state *emitter) {
    queue->room_now = ctx->capacity - (ctx->capacity == UINT64_MAX ? 0 : motes_particle_count(ctx));
    motes_queue_begin(queue, ctx, emitter, &queue->room_now);
    queue->immediate = true;
    emitter->births.count = 0;
    emitter->pool.has_recent_deaths = false;
    motes_pool_make_room(&emitter->pool, ctx->kernels, (uint32_t)motes_spare_room(emitter));
    if (emitter->parent) {
        motes_route_emitter(&queue->plan, emitter);
    }
}

static void count_for_instances(const motes_birth_queue *queue, const motes_birth_run *run) {
    const motes_parent_sample *samples = queue->parent_samples;
    for (uint32_t first = 0, end = 0; first < run->count; first = end) {
        while (end < run->count && samples[end].instance == samples[first].instance) {
            end++;
        }
        motes_instance_gains(&queue->ctx->instances.at[samples[first].instance],
                             run->first_id + first, end - first);
    }
}

void motes_queue_flush(motes_birth_queue *queue) {
    if (queue->count == 0) {
        return;
    }
    motes_pool *pool = &queue->emitter->pool;
    motes_births *births = &queue->emitter->births;
    bool is_first = births->count == 0;
    motes_birth_run run = {.group = queue->in_order, .count = queue->count};
    motes_admit_in_pass(queue->ctx, queue->emitter, &run, queue->world_room);
    queue->count = 0;
    if (run.count == 0) {
        return;
    }
    if (queue->emitter->effect) {
        count_for_instances(queue, &run);
    }
    uint32_t place = motes_pool_open(pool, queue->ctx->kernels, (uint32_t)run.count);
    births->first_place = is_first ? place : births->first_place;
    motes_spawning spawning = {&queue->plan,          queue->emitter,   &run,
                               queue->parent_samples, queue->immediate, .drawn = true};
    for (uint32_t done = 0; done < run.count;) {
        done += motes_spawn(&spawning,
                            motes_pool_tile_index(pool, (place + done) / pool->tile_slots), done);
    }
    queue->ctx->non_finite += spawning.non_finite;
    queue->lost += (uint32_t)spawning.non_finite;
}

uint32_t motes_queue_end(motes_birth_queue *queue) {
    motes_queue_flush(queue);
    motes_emitter_state *emitter = queue->emitter;
    motes_pool *pool = &emitter->pool;
    if (queue->immediate) {
        if (queue->lost > 0 && emitter->effect) {
            motes_count_instance_deaths(&queue->ctx->instances, pool);
        }
        motes_pool_settle(pool);
        motes_take_up_radii(emitter);
        return emitter->births.count - queue->lost;
    }
    /* A life can be over within the step that it began in. */
    for (uint32_t ordinal = emitter->births.first_place / pool->tile_slots;
         emitter->births.count > 0 && ordinal < pool->span; ordinal++) {
        motes_expire_tile(&queue->plan, emitter, motes_pool_tile_index(pool, ordinal), 1);
    }
    return emitter->births.count;
}

uint64_t motes_queue_afford_more(motes_birth_queue *queue, uint64_t count) {
    motes_emitter_state *emitter = queue->emitter;
    uint64_t taken = (uint64_t)emitter->pool.live + emitter->births.count;
    uint64_t wanted =
        queue->count + count < *queue->world_room ? queue->count + count : *queue->world_room;
    if (taken + wanted > emitter->capacity) {
        motes_grow_for(queue->ctx, emitter, taken + wanted);
    }
    uint64_t most = taken >= emitter->capacity || *queue->world_room == 0 ? 0 : emitter->capacity;
    if (count <= most) {
        return count;
    }
    motes_queue_flush(queue);
    motes_birth_run excess = {.count = count - most};
    motes_admit_births(queue->ctx, emitter, &excess, 0);
    return most;
}

void motes_queue_add_many(motes_birth_queue *queue, const motes_parent_sample *sample,
                          uint64_t count, uint64_t salt) {
    for (uint64_t left = motes_queue_afford(queue, motes_thinned(queue->emitter, count, salt));
         left > 0; left--) {
        motes_queue_add(queue, sample);
    }
}
