/* Handing events to the host. */
#include "world/state.h"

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
    motes_event_ring *ring = &world->context.events;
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
