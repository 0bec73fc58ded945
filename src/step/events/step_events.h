/* The births, collisions and deaths of an emitter's particles in the step that has just been taken.
 * They are read from the pool's masks, so stepping keeps no list of them. */
#ifndef MOTES_STEP_EVENTS_STEP_EVENTS_H
#define MOTES_STEP_EVENTS_STEP_EVENTS_H

#include "step/events/path.h"

/* Beside the event kinds in `event_mask`: a sub-emitter trails from every particle. */
enum {
    MOTES_EVENT_TRAIL = 8
};

typedef struct motes_step_event {
    size_t slot;
    motes_event_kind kind;
    motes_parent_sample sample; /* with the velocity that it leaves to its children */
    motes_vec3 velocity;        /* with which it arrived */
    uint64_t collider;          /* its handle, or 0 */
} motes_step_event;

typedef void motes_step_event_reader(void *context, const motes_step_event *event);

/* Visits the events of the `kinds`, kind by kind and in order of id. Call it after the tiles have
 * been stepped, and before the pool is settled or the step counted. */
void motes_read_step_events(const motes_plan *plan, const motes_emitter_state *emitter,
                            uint32_t kinds, motes_step_event_reader *reader, void *context);

#endif
