/* Keeping the objects in step with the world's time. Between steps, each def holds the values
 * that its keys give for the present. */
#ifndef MOTES_STEP_PLAN_KEYFRAMES_H
#define MOTES_STEP_PLAN_KEYFRAMES_H

#include "step/context.h"

/* Takes up a change to the def or keys of an object that is in the world's list. */
void motes_refresh(motes_context *ctx, motes_kind_number kind, motes_object *object);

/* Call it before the object's keys change: it keeps what the old ones have brought about so far. */
void motes_animation_rebase(motes_context *ctx, motes_kind_number kind, motes_object *object);

/* Writes the present values into the object's def, and takes them up. */
void motes_animation_apply(motes_context *ctx, motes_kind_number kind, motes_object *object);

/* Writes the present values into the defs, after a pass that began at `since`. */
void motes_animation_catch_up(motes_context *ctx, double since);

/* Whether the step after the next may need other constants. */
bool motes_animation_under_way(const motes_context *ctx);

#endif
