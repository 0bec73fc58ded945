/* Everything that a pass reads or changes. A world (world/state.h) adds the scheduler, the log and
 * whatever else serves its host. */
#ifndef MOTES_STEP_CONTEXT_H
#define MOTES_STEP_CONTEXT_H

#include "base/parallel.h"
#include "step/emitter_state.h"
#include "step/events/queue.h"
#include "step/profiler.h"

#include <motes/contacts.h>

#define MOTES_UNTIMED (-1.0)

/* When the links' anchors that the host has moved reach their new positions. */
typedef struct motes_anchor_timing {
    /* The world's time of arrival, or 0 for the end of the next step. MOTES_UNTIMED means that too,
     * unless a frame begins first. */
    double arrival;
    double dropped; /* the host's seconds on the rest of the way, which the world skips */
} motes_anchor_timing;

/* The ids from `first_id` up to the next run belong to this emitter; see emit/owners.h. */
typedef struct motes_id_run {
    uint64_t first_id, emitter;
} motes_id_run;

typedef struct motes_owners {
    motes_id_run *runs; /* by rising id; null while the world has few emitters */
    size_t count, capacity;
    size_t next_sweep; /* the count at which the runs of dead particles are dropped */
} motes_owners;

typedef struct motes_context {
    const motes_kernels *kernels;
    motes_runner runner;
    motes_allocator allocator;

    motes_integrator integrator;
    uint64_t capacity; /* UINT64_MAX for none */
    int locked_axis;   /* 0 to 2, or -1 */
    double origin[3];
    uint32_t shard_index, shard_count;
    bool has_contacts;
    motes_contacts_def contacts;

    motes_ratio step_rate;
    motes_step_clock clock;
    uint64_t steps;    /* taken so far */
    double prewarming; /* the seconds of the prewarm under way, or 0 */

    motes_object_list objects[MOTES_KINDS];
    motes_tables tables;
    motes_instances instances;
    /* The second rises when a collider's row is rewritten, and the first with any other change. */
    uint64_t revision, collider_revision;
    bool animated; /* some object has had keyframes or a velocity */

    uint64_t born, refused, non_finite;
    uint64_t born_elsewhere; /* of `born`, in other shards */
    motes_status shortage;   /* why births have been refused in the call under way, or MOTES_OK */
    motes_owners owners;
    motes_event_ring events;

    struct motes_links *links; /* null until there has been one */
    motes_anchor_timing anchors;
    struct motes_steering *steering;     /* null until there have been agents */
    struct motes_navigation *navigation; /* null while it is off */
    struct motes_solver *solver;         /* null until some pool can have bodies */
    bool hears_contacts; /* some emitter has asked for contact events, so the solver has room for
                            them */
    /* Slots that the steering and the solver were last known to have spare, so that growing a pool
     * seldom takes a walk over all the others. 0 is always safe. */
    uint64_t spare_agents, spare_bodies, spare_liquid;

    bool walks_back; /* the direction of the latest pass, which has no effect on results */
    motes_profiler profiler;
} motes_context;

/* The read-only view that the stages take. It is valid until the tables or the clock change. */
static inline motes_plan motes_plan_of(const motes_context *ctx) {
    return (motes_plan){ctx->kernels,
                        ctx->clock,
                        ctx->steps,
                        ctx->integrator,
                        ctx->locked_axis,
                        ctx->shard_count,
                        ctx->prewarming,
                        ctx->revision,
                        ctx->collider_revision,
                        motes_force_rows(&ctx->tables),
                        motes_collider_rows(&ctx->tables),
                        ctx->tables.forces.count,
                        ctx->tables.colliders.count,
                        ctx->instances.at,
                        ctx->solver,
                        ctx->navigation,
                        ctx->origin};
}

/* The place in its list of the object with this handle, or else of the next. */
static inline uint32_t motes_object_place(const motes_context *ctx, motes_kind_number kind,
                                          uint64_t id) {
    return motes_list_place(&ctx->objects[kind], id);
}

/* The object with this handle, or null. It sets no error message. */
static inline motes_object *motes_object_lookup(const motes_context *ctx, motes_kind_number kind,
                                                uint64_t id) {
    return motes_list_lookup(&ctx->objects[kind], id);
}

static inline uint32_t motes_count_of(const motes_context *ctx, motes_kind_number kind) {
    return ctx->objects[kind].count;
}

static inline motes_emitter_state *motes_emitter_at(const motes_context *ctx, uint32_t place) {
    return (motes_emitter_state *)ctx->objects[MOTES_EMITTERS].items[place];
}

static inline motes_force_record *motes_force_at(const motes_context *ctx, uint32_t place) {
    return (motes_force_record *)ctx->objects[MOTES_FORCES].items[place];
}

static inline motes_collider_record *motes_collider_at(const motes_context *ctx, uint32_t place) {
    return (motes_collider_record *)ctx->objects[MOTES_COLLIDERS].items[place];
}

static inline motes_effect_record *motes_effect_at(const motes_context *ctx, uint32_t place) {
    return (motes_effect_record *)ctx->objects[MOTES_EFFECTS].items[place];
}

static inline motes_parameter_record *motes_parameter_record_at(const motes_context *ctx,
                                                                uint32_t place) {
    return (motes_parameter_record *)ctx->objects[MOTES_PARAMETERS].items[place];
}

static inline motes_rules_record *motes_rules_at(const motes_context *ctx, uint32_t place) {
    return (motes_rules_record *)ctx->objects[MOTES_RULES].items[place];
}

/* Whether nothing has happened to the emitter's particles since it was added. */
static inline bool motes_is_fresh(const motes_context *ctx, const motes_emitter_state *emitter) {
    return ctx->steps < emitter->fresh_until;
}

static inline double motes_world_time(const motes_context *ctx) {
    return motes_clock_time(&ctx->clock, ctx->steps);
}

static inline uint64_t motes_particle_count(const motes_context *ctx) {
    uint64_t count = 0;
    for (uint32_t e = 0; e < motes_count_of(ctx, MOTES_EMITTERS); e++) {
        count += motes_emitter_at(ctx, e)->pool.live;
    }
    return count;
}

/* As motes_object_lookup, but a null result sets the message for MOTES_ERROR_NOT_FOUND. */
motes_object *motes_object_find(const motes_context *ctx, motes_kind_number kind, uint64_t id);

/* As motes_object_find. */
motes_emitter_state *motes_emitter_find(const motes_context *ctx, motes_emitter handle);

/* Fails, naming the feature, if the world is one of several shards. */
motes_status motes_refuse_shard(const motes_context *ctx, const char *feature);

#endif
