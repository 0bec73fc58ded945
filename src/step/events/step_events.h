/* The births, impacts and deaths of an emitter's particles in the step that has just been taken.
 * They are read from the pool's masks, unless their tile has listed them so that it could go on
 * (plan/lead.h). */
#ifndef MOTES_STEP_EVENTS_STEP_EVENTS_H
#define MOTES_STEP_EVENTS_STEP_EVENTS_H

#include "step/events/path.h"

enum {
    /* Beside the event kinds in `event_mask`: a sub-emitter trails from every particle. */
    MOTES_EVENT_TRAIL = 64,
    /* A tile that leads has no births. */
    MOTES_LISTED_EVENTS = MOTES_EVENT_COLLISION | MOTES_EVENT_DEATH
};

/* What the host is told. */
typedef struct motes_step_event {
    uint64_t id, collider; /* the second is a handle, or 0 */
    motes_vec3 position, normal;
    motes_vec3 velocity; /* with which it arrived */
    float moment;
    uint32_t instance; /* a slot */
    motes_event_kind kind;
} motes_step_event;

/* Each event of an emitter that has children is the start of one of these. */
typedef struct motes_parent_event {
    motes_step_event event;
    uint32_t birth;             /* ticks */
    motes_parent_sample sample; /* with the velocity that it leaves to its children */
} motes_parent_event;

/* Each MOTES_EVENT_CONTACT is the start of one of these. */
typedef struct motes_contact_event {
    motes_parent_event parent;
    uint64_t other, other_emitter;
    float speed;
} motes_contact_event;

typedef void motes_step_event_reader(void *context, const motes_step_event *event);

/* Visits the events of the `kinds`, kind by kind and in order of id. Call it after the tiles have
 * been stepped, and before the pool is settled or the step counted. */
void motes_read_step_events(const motes_plan *plan, const motes_emitter_state *emitter,
                            uint32_t kinds, motes_step_event_reader *reader, void *context);

/* The same for the births, collisions or deaths of one tile, which any thread may read or count. */
void motes_read_tile_events(const motes_plan *plan, const motes_emitter_state *emitter,
                            motes_event_kind kind, uint32_t ordinal,
                            motes_step_event_reader *reader, void *context);
uint32_t motes_count_tile_events(const motes_plan *plan, const motes_emitter_state *emitter,
                                 motes_event_kind kind, uint32_t ordinal);

/* Lists the events of the step that a tile has just taken, as a page that `*last_link` is made to
 * name. Returns false, with nothing listed, if the pool's list is full. Any number of threads may
 * list at once. */
bool motes_list_tile_events(const motes_plan *plan, motes_emitter_state *emitter,
                            uint32_t tile_index, uint32_t **last_link);

/* Lets go of the tile's page for the world's `step`, if it has one. */
void motes_drop_listed_events(const motes_pool *pool, motes_tile *tile, uint64_t step);

#endif
