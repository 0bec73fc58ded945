#include "step/events/queue.h"

#include "base/memory.h"

motes_status motes_events_provide(motes_event_ring *ring, const motes_allocator *allocator) {
    if (!ring->events) {
        ring->events = motes_allocate(allocator, ring->capacity, sizeof(motes_event), "events");
    }
    return ring->events ? MOTES_OK : MOTES_ERROR_MEMORY;
}

void motes_events_release(motes_event_ring *ring, const motes_allocator *allocator) {
    motes_release(allocator, ring->events, ring->capacity, sizeof(motes_event));
}
