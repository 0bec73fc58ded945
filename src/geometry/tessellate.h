/* Cuts collider shapes into triangles for drawing, in the collider's own frame. These are the
 * `tessellate` column of the table of shapes. */
#ifndef MOTES_GEOMETRY_TESSELLATE_H
#define MOTES_GEOMETRY_TESSELLATE_H

#include "geometry/mesh.h"

#include <motes/collider.h>

void motes_tessellate_box(const motes_solid *solid, motes_triangle_callback *callback, void *user);

/* A sphere is a capsule of no height. */
void motes_tessellate_capsule(const motes_solid *solid, motes_triangle_callback *callback,
                              void *user);

/* The triangles that particles collide with. Only a heightfield's are smooth. */
void motes_tessellate_mesh(const motes_solid *solid, motes_triangle_callback *callback, void *user);

#endif
