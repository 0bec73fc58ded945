/* Turning uniform random numbers into points and directions. */
#ifndef MOTES_STEP_EMIT_SHAPE_H
#define MOTES_STEP_EMIT_SHAPE_H

#include "base/quat.h"
#include "objects/geometry.h"
#include "step/emit/site.h"

/* A site on the emitter's shape, from five random numbers in [0, 1). A shape made of points gives
 * the one at `*point_number`, or a random one if that is null. With a locked axis, sites are
 * uniform once they are turned by `basis` and flattened. */
motes_site motes_shape_site(const motes_emitter_def *def, const motes_geometry_record *geometry,
                            const float random[5], const uint64_t *point_number,
                            const motes_basis *basis, int locked_axis);

/* A direction that is uniform over those within `spread` of the unit vector `direction`; with a
 * locked axis, over those in its plane. */
motes_vec3 motes_spread_direction(motes_vec3 direction, float spread, int locked_axis, float u,
                                  float v);

/* A random rotation of at most `tumble`; at pi, uniform over all orientations. */
motes_quat motes_tumbled(float tumble, float u, float v, float w);

#endif
