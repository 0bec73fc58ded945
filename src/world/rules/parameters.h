/* The parameters of rules, and the values that instances have of their own. */
#ifndef MOTES_WORLD_RULES_PARAMETERS_H
#define MOTES_WORLD_RULES_PARAMETERS_H

#include "step/effects/instance.h"

/* Its `apply` and `release`, as the table of lifecycles in objects.c describes them. */
motes_status motes_parameter_apply(motes_world *world, motes_object *object, const void *given);
void motes_parameter_drop(motes_world *world, motes_object *object);

/* Checks the def's `parameters`, and makes room for them in any slot of the table of instances. */
motes_status motes_provide_own_values(motes_world *world, const motes_effect_record *effect,
                                      const motes_instance_def *def);

/* Gives those to the instance. */
void motes_give_own_values(motes_world *world, const motes_instance_state *instance,
                           const motes_instance_def *def);

#endif
