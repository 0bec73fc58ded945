/* The one table of force types: what each needs, the constants that it boils down to, and the
 * kernel that applies it.
 *
 * To add one, give it a type in <motes/force.h> and a row. Write its law in forces/field.h if it
 * gives an acceleration, or in forces/drag.h if it acts on velocity, under both kernels/vector and
 * kernels/reference. The tests compare the two for every row, so yours need only check the physics.
 */
#ifndef MOTES_STEP_PLAN_FORCE_TYPES_H
#define MOTES_STEP_PLAN_FORCE_TYPES_H

#include "kernels/kernels.h"
#include "objects/force.h"
#include "objects/noise.h"
#include "step/plan/force_law.h"
#include "time/step_clock.h"

/* A force during one step. */
typedef struct motes_force_row {
    uint64_t layers;                  /* 0 in a vacant row */
    uint64_t effect, effect_emitters; /* as in its def */
    /* In an effect: it has a place, which goes with each instance; its result turns with the
     * instance; it has keyframes, which follow each instance's clock. */
    bool is_placed, turns, is_timed;
    const motes_force_law *law;
    motes_force_role role;
    bool changing; /* it has keyframes to come */
    bool has_core; /* each batch then completes `field.core`, for its own step */
    motes_force_field field;
    motes_noise noise;
    motes_drag drag;
    motes_force_record *force; /* for its callback and keyframes; null in a vacant row */
} motes_force_row;

/* A batch at one moment, to whose accelerations the fields add. */
typedef struct motes_field_call {
    const motes_kernels *kernels;
    const motes_state *state;
    uint32_t count;
    float *const *acceleration;
    motes_emitter emitter;
    double time, prewarm; /* as for motes_force_phase */
    motes_core core;
} motes_field_call;

/* Checks what the table of properties cannot, and finds the def's grid, which may be null. */
motes_status motes_check_force_def(const motes_object_list *geometries, const motes_force_def *def,
                                   const motes_geometry_record **grid);

/* Fills the row for one of the world's steps. Keyframes may have left values that the check
 * refuses: a zero axis then turns nothing, and an inner radius past the outer makes a hard edge. */
void motes_force_row_of(motes_force_record *force, const motes_step_clock *clock, uint64_t step,
                        int locked_axis, motes_force_row *row);

/* The row's role must be that of a field. */
void motes_add_force_field(const motes_force_row *row, const motes_field_call *call);

#endif
