/* Adding and removing rules, which are compiled against the world's channels and parameters. */
#ifndef MOTES_WORLD_RULES_RULES_H
#define MOTES_WORLD_RULES_RULES_H

#include "step/rules/record.h"

/* Their `apply` and `release`, as the table of lifecycles in objects.c describes them. */
motes_status motes_rules_apply(motes_world *world, motes_object *object, const void *given);
void motes_rules_release(motes_world *world, motes_object *object);

/* Fills a new record that has its `channel_count`, and a handle unless it is the world's latest. */
motes_status motes_rules_build(const motes_world *world, motes_rules_record *rules,
                               const motes_rules_def *def);

/* The rules that an emitter's def names, or null. */
const motes_rules_record *motes_rules_of(const motes_world *world, const motes_emitter_def *def);

/* Checks that they exist, and suit it. */
motes_status motes_check_rules_of(const motes_world *world, const motes_emitter_def *def);

#endif
