/* The buffer in which events wait for the host. */
#ifndef MOTES_WORLD_EVENTS_H
#define MOTES_WORLD_EVENTS_H

#include "world/emission.h"

#include <motes/events.h>

typedef struct motes_event_ring {
    motes_event *events; /* null until an emitter asks for some */
    uint32_t capacity, first, count;
    uint64_t lost;
} motes_event_ring;

motes_status motes_events_provide(motes_world *world);
void motes_events_release(motes_world *world);

/* Adds the emitter's events of the step that has just been taken; see motes_read_news. */
void motes_events_report(motes_world *world, const motes_source *source);

/* Adds the births of a new emitter's first particles, and takes them back. */
void motes_events_report_opening(motes_world *world, motes_source *source);
void motes_events_forget(motes_world *world, const motes_source *source);

#endif
