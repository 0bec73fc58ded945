/* The public calls for effects and their instances. */
#ifndef MOTES_WORLD_EFFECTS_H
#define MOTES_WORLD_EFFECTS_H

#include "step/context.h"

/* Errors: ARGUMENT for a null world, NOT_FOUND. */
motes_status motes_find_instance(const motes_world *world, uint64_t id,
                                 motes_instance_state **instance);

/* Gives all the effect's pools these components. */
motes_status motes_effect_provide(motes_context *ctx, const motes_effect_record *effect,
                                  uint64_t components);

#endif
