/* The plan: a read-only view of the world for the stages that run on many threads. Beside the pool
 * that they are stepping, it is all that they may read. */
#ifndef MOTES_STEP_PLAN_PLAN_H
#define MOTES_STEP_PLAN_PLAN_H

#include "objects/pieces.h"
#include "step/effects/instance.h"
#include "step/plan/tables.h"

typedef struct motes_plan {
    const motes_kernels *kernels;
    motes_step_clock clock; /* the world's */
    uint64_t step;          /* the number of the first step to take */
    motes_integrator integrator;
    int locked_axis; /* 0 to 2, or -1 */
    uint32_t shard_count;
    double prewarming;                    /* the seconds of the prewarm under way, or 0 */
    uint64_t revision, collider_revision; /* constants that were made for others are out of date */
    const motes_force_row *forces;
    const motes_collider_row *colliders;
    uint32_t force_count, collider_count;
    const motes_instance_state *instances; /* by slot */
    const struct motes_solver
        *solver; /* with this step's solution; null in a world with no bodies */
    const struct motes_navigation *navigation; /* may be null */
    const double *origin;
} motes_plan;

/* The force at `place` during any step from the plan's first on. The result may lie in
 * `scratch`. */
static inline const motes_force_row *motes_force_in_step(const motes_plan *plan, uint32_t place,
                                                         uint64_t step, motes_force_row *scratch) {
    const motes_force_row *row = &plan->forces[place];
    if (!row->changing || step == plan->step) {
        return row;
    }
    motes_force_row_of(row->force, &plan->clock, step, plan->locked_axis, scratch);
    return scratch;
}

/* The same for a collider. */
static inline const motes_placed *motes_placed_at(const motes_plan *plan,
                                                  const motes_collider_row *row, uint64_t step,
                                                  motes_placed *scratch) {
    if (!row->changing || step == plan->step) {
        return &row->placed;
    }
    motes_collider_place(&plan->clock, row->collider, step, scratch);
    return scratch;
}

#endif
