/* Takes the place of recast.cpp in a build that lacks the library. */
#include "io/walkable/recast.h"

#include "base/rounding.h"

#include <motes/io/navigation.h>

int motes_can_build_walkable(void) {
    return 0;
}

bool motes_recast(const motes_recast_tile *tile, motes_triangle_callback *callback, void *user) {
    (void)tile, (void)callback, (void)user;
    return false;
}
