/* What a world is made of. */
#ifndef MOTES_WORLD_STATE_H
#define MOTES_WORLD_STATE_H

#include "time/governor.h"
#include "world/demand.h"
#include "world/dynamics.h"
#include "world/emission.h"
#include "world/events.h"
#include "world/force.h"
#include "world/objects.h"
#include "world/owners.h"
#include "world/pieces.h"
#include "world/pool.h"
#include "world/profiler.h"

#include <motes/collider.h>
#include <motes/contacts.h>
#include <motes/emitter.h>
#include <motes/force.h>

typedef struct motes_geometry_record motes_geometry_record;

/* An emitter and its particles. */
struct motes_source {
    motes_object object;
    motes_emitter_def def;
    const motes_geometry_record *geometry;    /* of its shape, or null */
    motes_source *parent;                     /* null once that has been removed */
    motes_source *first_child, *next_sibling; /* in no particular order */
    motes_source **sibling_link;              /* the pointer to it among those, or null */
    motes_source *next_marked;
    uint64_t key;          /* of its random draws */
    uint64_t capacity;     /* the room reserved so far; a limit only if its def has one */
    uint64_t fresh_until;  /* the world's step count once it has taken a step; see motes_is_fresh */
    uint64_t first_id;     /* that it gave out, or would have, when it was added */
    uint64_t sudden_count; /* the most alive after births between steps; for planning room */
    uint64_t former_capacity; /* to go back to, if the call under way fails */
    const motes_emitter_def
        *planned; /* the peak def that the call under way will give it, or null */
    uint64_t born, refused;
    uint64_t swept_ticks;  /* when ages were last kept from wrapping */
    float max_radius;      /* no particle of it has ever been larger */
    float last_length;     /* of the latest step */
    uint32_t last_ticks;   /* the same on its clock, if its particles' ages or lives differ */
    uint32_t first_tile;   /* of the pass under way, counting through all emitters */
    uint32_t watched;      /* in that pass: the event kinds that it or its children want */
    uint32_t newborn;      /* by the call under way, at the end of its pool; 0 between calls */
    uint64_t warm_steps;   /* that the call under way prewarms it for; 0 between calls */
    bool idle;             /* it stands still while others are prewarmed */
    bool marked;           /* by the call under way; false between calls */
    bool linked;           /* some of its particles have links, so all are bodies */
    bool solved;           /* in the pass under way, the solver has moved its particles */
    uint32_t first_member; /* of them, in the solver */
    motes_emission emission;
    motes_pool pool;
    motes_dynamics dynamics;
    motes_births births;
    motes_demand demand;
};

struct motes_collider_record {
    motes_object object;
    motes_collider_def def;
    double pose_time; /* when steady motion had it at the def's pose */

    /* Worked out from those. */
    const motes_mesh *mesh;
    bool bounded;
    bool sheet;          /* a mesh, which has no inside */
    bool changing;       /* it moves steadily, or has keys to come */
    motes_placed placed; /* for the next step */
};

struct motes_geometry_record {
    motes_object object;
    motes_geometry_def
        def; /* its arrays lie in `block`; those that its type does not read are null */
    void *block;
    size_t block_size;
    struct motes_mesh *mesh; /* null for points and vector grids */
};

typedef union motes_any_def {
    motes_geometry_def geometry;
    motes_emitter_def emitter;
    motes_force_def force;
    motes_collider_def collider;
} motes_any_def;

/* The governor's decision, for emitters still to come: those of `priority` lose the share `cut` of
 * their births, and those below it all. With a cut of 0, none lose any. */
typedef struct motes_thinning {
    int32_t priority;
    float cut;
} motes_thinning;

#define MOTES_UNTIMED (-1.0)

/* Of the links' anchors on their way. */
typedef struct motes_anchor_timing {
    /* 0 for the end of the next step, and MOTES_UNTIMED for that too unless a frame begins first.
     */
    double arrival;
    double
        dropped; /* seconds that the host took over the rest of the way, and the world will not */
} motes_anchor_timing;

struct motes_world {
    const motes_kernels *kernels;
    motes_allocator allocator;
    motes_timer timer;
    motes_parallel_for parallel_for;
    uint32_t threads;

    motes_integrator integrator;
    uint64_t seed;
    uint64_t capacity; /* UINT64_MAX for none */
    double origin[3];
    int locked_axis; /* 0 to 2, or -1 */
    char channel_names[MOTES_MAX_CHANNELS][32];

    motes_object_list objects[MOTES_KINDS];
    uint64_t last_handle;
    uint64_t emitters_made;
    bool animated; /* something has had keys or steady motion; a shortcut for worlds where nothing
                      has */
    uint64_t revision; /* rises whenever the emitters' dynamics go out of date */

    motes_scheduler *scheduler;
    motes_ratio step_rate;
    motes_step_clock clock;
    uint64_t steps;
    double alpha;
    uint64_t born, refused, non_finite;
    uint32_t shard_index, shard_count;
    uint64_t born_elsewhere; /* of `born`, in other shards */

    bool governed;
    motes_governor governor;
    motes_thinning thinning;
    motes_status shortage; /* why births have been refused in the call under way, or MOTES_OK */

    struct motes_links *links; /* null until there has been one */
    motes_anchor_timing anchors;
    bool has_contacts;
    motes_contacts_def contacts;

    motes_owners owners;
    motes_event_ring events;
    struct motes_steering *steering; /* null until there have been agents */
    struct motes_solver *solver;     /* null until some pool can have bodies */
    /* Slots that those two were last known to have to spare, so that growing a pool seldom takes a
     * walk over all the others. 0 is always safe. */
    uint64_t spare_agents, spare_bodies;

    double prewarming; /* the seconds of the prewarm under way, or 0 */
    bool walks_back;   /* the way of the latest pass, which has no effect on results */
    bool stepping;
    motes_step_callback *before_step, *after_step;
    void *callback_user;

    motes_sink journal;
    bool journal_failed;

    motes_profiler profiler;
};

/* Fails, naming the feature, if the world is one of several shards. */
motes_status motes_refuse_shard(const motes_world *world, const char *feature);

/* Takes a sub-emitter out of its family. */
void motes_leave_parent(motes_source *source);

/* Makes room for whatever the emitter's keys may bring. */
motes_status motes_emitter_fit_keys(motes_world *world, motes_source *source);

static inline uint32_t motes_count_of(const motes_world *world, motes_kind_number kind) {
    return world->objects[kind].count;
}

static inline motes_source *motes_source_at(const motes_world *world, uint32_t place) {
    return (motes_source *)world->objects[MOTES_EMITTERS].items[place];
}

static inline motes_force_record *motes_force_at(const motes_world *world, uint32_t place) {
    return (motes_force_record *)world->objects[MOTES_FORCES].items[place];
}

static inline motes_collider_record *motes_collider_at(const motes_world *world, uint32_t place) {
    return (motes_collider_record *)world->objects[MOTES_COLLIDERS].items[place];
}

static inline motes_source *motes_source_find(const motes_world *world, motes_emitter emitter) {
    return (motes_source *)motes_object_find(world, MOTES_EMITTERS, emitter.id);
}

/* A list of the emitters that a call has touched, so that it need not visit the others. */
static inline void motes_mark(motes_source *source, motes_source **list) {
    if (!source->marked) {
        source->marked = true;
        source->next_marked = *list;
        *list = source;
    }
}

/* Takes one off the list; null if it is empty. */
static inline motes_source *motes_unmark(motes_source **list) {
    motes_source *source = *list;
    if (source) {
        source->marked = false;
        *list = source->next_marked;
    }
    return source;
}

/* Whether the step under way records impacts, for the events and sub-emitters that follow paths. */
static inline bool motes_watches_paths(const motes_source *source) {
    return source->watched && source->pool.impacts;
}

/* Whether nothing has happened to the emitter's particles since it was added. */
static inline bool motes_is_fresh(const motes_world *world, const motes_source *source) {
    return world->steps < source->fresh_until;
}

static inline double motes_world_time(const motes_world *world) {
    return motes_clock_time(&world->clock, world->steps);
}

static inline const motes_placed *motes_placed_at(const motes_world *world,
                                                  const motes_collider_record *collider,
                                                  uint64_t step, motes_placed *scratch) {
    if (!collider->changing || step == world->steps) {
        return &collider->placed;
    }
    motes_collider_place(world, collider, step, scratch);
    return scratch;
}

static inline uint64_t motes_particle_count(const motes_world *world) {
    uint64_t count = 0;
    for (uint32_t e = 0; e < motes_count_of(world, MOTES_EMITTERS); e++) {
        count += motes_source_at(world, e)->pool.live;
    }
    return count;
}

#endif
