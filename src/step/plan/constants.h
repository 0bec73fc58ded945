/* The world's forces and colliders, boiled down to the constants of one emitter's step. */
#ifndef MOTES_STEP_PLAN_CONSTANTS_H
#define MOTES_STEP_PLAN_CONSTANTS_H

#include "step/plan/plan.h"

enum {
    MOTES_LISTED_FORCES = 12,
    MOTES_SNAP_PERIOD = 64 /* tiny velocities are snapped after each step that is a multiple */
};

/* How an integrator is made of kicks and a drift. */
typedef struct motes_method {
    motes_scheme scheme;
    float earlier[2], later[2]; /* of the kicks before and after the drift, as in motes_kick_span */
    float lead;                 /* as in motes_hits */
    bool needs_last_dt;         /* as position Verlet does */
} motes_method;

/* Which forces and colliders act on a pool. */
typedef struct motes_audience {
    motes_emitter emitter;
    uint64_t layers;
    uint64_t effect, effect_bit; /* the handle of its effect, and its bit in `effect_emitters` */
    const struct motes_emitter_state *ruled; /* the emitter, if it has rules; else null */
} motes_audience;

static inline bool motes_force_acts_on(const motes_force_row *row, const motes_audience *audience) {
    return (row->layers & audience->layers) &&
           (row->effect == 0 ||
            (row->effect == audience->effect && (row->effect_emitters & audience->effect_bit)));
}

typedef struct motes_step_constants {
    uint64_t revision, collider_revision; /* the plan's; 0 in the first for out of date */
    const motes_method *method;
    motes_audience audience;
    float dt;
    float gravity[3];
    float drag;
    motes_vec3 wind;
    float decay[2], gain[2]; /* of the two kicks, in a step of `dt` after another */
    /* The rows of the forces on it that may not be uniform. With too many, only the count holds. */
    uint32_t varying_count, varying[MOTES_LISTED_FORCES];
    bool has_fields;
    bool has_rule_force; /* which is not among those */
    bool resizes;        /* a rule may make a radius larger than `max_radius` */
    bool has_drags;      /* speed limits, or drags that are not summed in `drag` */
    bool collides;
    bool sticks_or_kills; /* some collider does */
    bool kills;
    bool has_obstacles;
    uint32_t ignored_traits; /* sweeps leave out the colliders that have any of these */
    bool colliders_change;   /* some collider moves or has keyframes to come */
    bool has_bounded, has_two_sided, has_hollows;
    uint32_t first_unbounded, end_unbounded; /* every plane and container is between these places */
    float max_radius;
    /* Up to 2: the steps since these were made, or since the host wrote to the particles, in which
     * the solver has kept its shelf. */
    uint32_t calm_steps;
    motes_box clear; /* around the emitter; no path inside it comes near a bounded collider */
    bool is_hasty;   /* `clear` is left empty, since it would cost more to find than it saves */
    bool has_free_region;   /* nor does one inside `free_region` come near any collider */
    bool flies;             /* fused flight can take the particles that hit nothing */
    bool bounces_on_ground; /* a fused bounce can take those that hit the first still plane */
    motes_flight flight;
    motes_free_region free_region;
    motes_ground_bounce ground_bounce;
} motes_step_constants;

/* What the wind adds to a resting particle's velocity in a step. */
static inline motes_vec3 motes_wind_push(const motes_step_constants *constants) {
    return vec3_scale(constants->wind, 1 - constants->decay[0] * constants->decay[1]);
}

const motes_method *motes_method_of(motes_integrator integrator);

/* Fills in only what depends on the forces and `dt`, for the present step or one to come. */
void motes_derive_force_constants(motes_step_constants *constants, const motes_plan *plan,
                                  uint64_t step);

#endif
