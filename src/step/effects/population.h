/* Keeping an effect's instances and its pools in step: counts, time scales, and the end of an
 * instance. */
#ifndef MOTES_STEP_EFFECTS_POPULATION_H
#define MOTES_STEP_EFFECTS_POPULATION_H

#include "particles/pool.h"
#include "step/effects/instance.h"

/* Takes the particles that have died since the last call off their instances' counts. Call it
 * before a pool's gaps are closed. It leaves out tiles that are ahead. */
void motes_count_instance_deaths(motes_instances *instances, motes_pool *pool);

/* Removes an instance's particles from one pool. It looks only among those that were born between
 * the instance's first and its last. */
void motes_remove_instance_particles(motes_instances *instances, motes_pool *pool,
                                     const motes_instance_state *instance);

/* Takes all the particles of a pool that is about to be released off their instances' counts. */
void motes_uncount_pool(motes_instances *instances, motes_pool *pool);

/* Gives the particles of an effect the time scales that their instances have been given since the
 * last pass. One walk serves them all. */
void motes_apply_time_scales(motes_instances *instances, motes_effect_record *effect);

/* A frame may show particles that died in the latest step, and a `draw` rule reads their instances.
 * This takes those of an instance that is being killed out of such frames. */
void motes_hide_drawn_dead(struct motes_emitter_state *emitter,
                           const motes_instance_state *instance);

/* Frees the instances that have no particles, and no births from the world's `step` on. One
 * whose dead a `draw` rule may still show waits for a step. */
void motes_retire_instances(motes_instances *instances, motes_effect_record *effect, uint64_t step);

#endif
