/* Keeping the objects in step with the world's time. Between steps, each def holds the values that
 * its keyframes give for the present. */
#ifndef MOTES_STEP_PLAN_KEYFRAMES_H
#define MOTES_STEP_PLAN_KEYFRAMES_H

#include "step/context.h"

/* Takes up a change to the def or keyframes of an object that is in the world's list. */
void motes_refresh(motes_context *ctx, motes_kind_number kind, motes_object *object);

/* Call it before the object's keyframes change: it keeps what the old ones have brought about so
 * far. */
void motes_animation_rebase(motes_context *ctx, motes_kind_number kind, motes_object *object);

/* Writes the present values into the object's def, and takes them up. */
void motes_animation_apply(motes_context *ctx, motes_kind_number kind, motes_object *object);

/* Does so for every object that has changed in a pass that began at the time `since`. */
void motes_animation_catch_up(motes_context *ctx, double since);

/* Whether the emitter's time scale has keyframes to come. */
bool motes_changes_pace(const motes_context *ctx, const motes_emitter_state *emitter);

/* Whether the step after the next may need other constants. */
bool motes_animation_under_way(const motes_context *ctx);

#endif
