/* Shapes in a world with a locked axis, where births are flattened into one plane. */
#ifndef MOTES_STEP_EMIT_SHAPE_2D_H
#define MOTES_STEP_EMIT_SHAPE_2D_H

#include "objects/geometry.h"
#include "step/emit/site.h"

/* Picks `site` again if flattening it along the unit vector `axis`, which is in the shape's frame,
 * would bunch births up. `random` is what the site was made from. */
void motes_uniform_in_plane(const motes_emitter_def *def, const motes_geometry_record *geometry,
                            const float random[5], motes_vec3 axis, motes_site *site);

#endif
