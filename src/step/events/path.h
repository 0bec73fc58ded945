/* Where a particle was at each moment of the step that has just been taken, for its events and
 * trails. Moments are shares of the step. */
#ifndef MOTES_STEP_EVENTS_PATH_H
#define MOTES_STEP_EVENTS_PATH_H

#include "step/emitter_state.h"
#include "step/events/lifetime.h"

/* What a sub-emitter's particle takes from its parent. */
typedef struct motes_parent_sample {
    motes_vec3 position, velocity;
    motes_vec3 end;    /* where the parent ends the step, or would have if it is killed */
    motes_vec3 normal; /* 0 but at a collision */
    motes_vec3 color;  /* before its curve over life */
    float life_share;  /* its age over its life */
    float radius, moment;
    uint32_t beneath; /* the parent's MOTES_C_BENEATH */
    /* In an effect: the instance's slot, the parent's MOTES_C_SEED, and which of the shape's points
     * is next. The birth queue replaces the seed with the child's own. */
    uint32_t instance, seed, point;
} motes_parent_sample;

/* Two straight legs, which meet at its first impact. With none, the second has no length. */
typedef struct motes_path {
    float moments[3]; /* the first is its birth, or 0 */
    motes_vec3 points[3];
    motes_vec3 velocities[2];
    float death;                    /* INFINITY if it lives on */
    bool killed;                    /* by a collider, and not by age */
    float age, ageing, life;        /* ticks: at moment 0, in the step, and in all */
    motes_parent_sample at_the_end; /* of the step */
} motes_path;

motes_step_ticks motes_step_ticks_of(const motes_plan *plan, const motes_emitter_state *emitter);

/* Call it after the tiles have been stepped, and before the step is counted. */
motes_path motes_path_of(const motes_plan *plan, const motes_emitter_state *emitter, size_t slot);

/* What a child that is born at `moment` takes from the particle. */
motes_parent_sample motes_path_at(const motes_path *path, float moment);

/* The length of the path up to a moment, and the moment at which it has that length. */
float motes_path_length(const motes_path *path, float moment);
float motes_path_moment(const motes_path *path, float length);

/* A particle as it is when `step` begins, but for its share of life. */
motes_parent_sample motes_parent_sample_at(const motes_plan *plan,
                                           const motes_emitter_state *emitter, size_t slot,
                                           uint64_t step);

/* Whether a rule decides the colour that its particles show. A sample then has that colour, with
 * the curve over life applied. */
static inline bool motes_draws_color(const motes_emitter_state *emitter) {
    return motes_rule_writes(emitter->rules, MOTES_RULE_DRAW, MOTES_C_COLOR, 3);
}

#endif
