#include "world/events.h"

#include "platform/error.h"
#include "platform/memory.h"
#include "world/news.h"
#include "world/path.h"
#include "world/selection.h"
#include "world/state.h"

motes_status motes_events_provide(motes_world *world) {
    motes_event_ring *ring = &world->events;
    if (!ring->events) {
        ring->events =
            motes_allocate(&world->allocator, ring->capacity, sizeof(motes_event), "events");
    }
    return ring->events ? MOTES_OK : MOTES_ERROR_MEMORY;
}

void motes_events_release(motes_world *world) {
    motes_release(&world->allocator, world->events.events, world->events.capacity,
                  sizeof(motes_event));
}

typedef struct report {
    motes_world *world;
    const motes_source *source;
    double time, duration;
} report;

static void add_event(void *context, const motes_news *news) {
    const report *r = context;
    motes_event_ring *ring = &r->world->events;
    if (ring->count == ring->capacity) {
        ring->lost++;
        return;
    }
    ring->events[(ring->first + ring->count++) % ring->capacity] =
        (motes_event){motes_pool_id(&r->source->pool, news->slot),
                      r->time + r->duration * news->origin.moment,
                      {r->source->object.id},
                      {news->collider},
                      news->origin.position,
                      news->origin.normal,
                      news->velocity,
                      news->kind};
}

void motes_events_report(motes_world *world, const motes_source *source) {
    report r = {world, source, motes_world_time(world), motes_clock_length(&world->clock)};
    motes_read_news(world, source, source->def.events, add_event, &r);
}

static void add_births(void *context, const motes_block *block) {
    for (size_t slot = block->slot; slot < block->slot + block->count; slot++) {
        motes_origin origin = motes_origin_at(block->source, slot);
        add_event(context, &(motes_news){slot, MOTES_EVENT_BIRTH, origin, origin.velocity, 0});
    }
}

void motes_events_report_opening(motes_world *world, motes_source *source) {
    if (source->def.events & MOTES_EVENT_BIRTH) {
        motes_visit(&(motes_selection){.world = world, .only = source}, 0, source->pool.live,
                    add_births, &(report){world, source, motes_world_time(world), 0});
    }
}

void motes_events_forget(motes_world *world, const motes_source *source) {
    motes_event_ring *ring = &world->events;
    if (!(source->def.events & MOTES_EVENT_BIRTH)) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ring->count; i++) {
        const motes_event *event = &ring->events[(ring->first + i) % ring->capacity];
        if (event->emitter.id != source->object.id) {
            ring->events[(ring->first + kept++) % ring->capacity] = *event;
        }
    }
    uint64_t lost = source->pool.live - (uint64_t)(ring->count - kept);
    ring->lost -= lost < ring->lost ? lost : ring->lost;
    ring->count = kept;
}

motes_status motes_events_take(motes_world *world, motes_event *events, size_t event_size,
                               uint64_t capacity, uint64_t *count, uint64_t *lost) {
    MOTES_REQUIRE(world);
    MOTES_REQUIRE(count);
    if (capacity > 0) {
        MOTES_REQUIRE(events);
    }
    if (event_size != sizeof(motes_event)) {
        return motes_refuse("events", "event_size", "is %zu, but motes %s knows only %zu",
                            event_size, motes_version(), sizeof(motes_event));
    }
    motes_event_ring *ring = &world->events;
    for (*count = 0; *count < capacity && ring->count > 0; ++*count) {
        events[*count] = ring->events[ring->first];
        ring->first = (ring->first + 1) % ring->capacity;
        ring->count--;
    }
    if (lost) {
        *lost = ring->lost;
    }
    ring->lost = 0;
    return MOTES_OK;
}
