/* The births of an effect's emitters that have no parent, for each of its instances. */
#ifndef MOTES_STEP_EFFECTS_INSTANCE_BIRTHS_H
#define MOTES_STEP_EFFECTS_INSTANCE_BIRTHS_H

#include "step/context.h"

/* For the step that has just been taken, as motes_spawn_children. */
void motes_spawn_for_instances(motes_context *ctx, motes_emitter_state *emitter,
                               uint64_t *world_room);

/* Once all the effect's emitters have had their births: adds the step to the odometers. */
void motes_count_instance_travel(motes_context *ctx, const motes_effect_record *effect,
                                 uint64_t step);

/* Gives a new instance the particles of its time 0, and the children that their births set off. */
void motes_open_instance(motes_context *ctx, const motes_instance_state *instance);

#endif
