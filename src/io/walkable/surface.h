/* The walkable surface of a whole level. */
#ifndef MOTES_IO_WALKABLE_SURFACE_H
#define MOTES_IO_WALKABLE_SURFACE_H

#include <motes/io/navigation.h>

/* As motes_walkable_build, but it gives a def, whose `points` and `triangles` are to be freed. */
motes_status motes_walkable_make(const motes_world *world, const motes_walkable_def *def,
                                 motes_geometry_def *surface);

#endif
