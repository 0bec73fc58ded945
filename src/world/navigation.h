/* Turning navigation on and off. */
#ifndef MOTES_WORLD_NAVIGATION_H
#define MOTES_WORLD_NAVIGATION_H

#include "step/agents/navigation.h"
#include "step/context.h"

/* Checks that the world can have navigation with this def, and finds its surface. */
motes_status motes_check_navigation(const motes_context *ctx, const motes_navigation_def *def,
                                    const motes_navmesh **mesh);

/* With no route known, and a def of zeros. Null if there is no memory. */
motes_navigation *motes_navigation_new(const motes_allocator *allocator, const motes_navmesh *mesh);

/* `navigation` may be null. */
void motes_navigation_release(motes_navigation *navigation, const motes_allocator *allocator);

#endif
