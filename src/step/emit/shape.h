/* Turning uniform random numbers into points and directions. */
#ifndef MOTES_STEP_EMIT_SHAPE_H
#define MOTES_STEP_EMIT_SHAPE_H

#include "base/quat.h"
#include "objects/geometry.h"
#include "step/emit/site.h"

/* From five numbers in [0, 1). A shape of points gives number `*point_number`, or a random one if
 * that is null. With a locked axis, sites are even once they are turned by `basis` and flattened.
 */
motes_site motes_shape_site(const motes_emitter_def *def, const motes_geometry_record *geometry,
                            const float random[5], const uint64_t *point_number,
                            const motes_basis *basis, int locked_axis);

/* Even over the directions within `spread` of the unit vector `direction`; with a locked axis, over
 * those in its plane. */
motes_vec3 motes_spread_direction(motes_vec3 direction, float spread, int locked_axis, float u,
                                  float v);

/* A turn of at most `tumble`; at pi, even over all orientations. */
motes_quat motes_tumbled(float tumble, float u, float v, float w);

#endif
