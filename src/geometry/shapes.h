/* The one table of collider shapes. Everything here is in a collider's own frame.
 *
 * To add one, give it a type in <motes/collider.h> and a row, which serves sweeps, the solver,
 * agents and pictures alike. */
#ifndef MOTES_GEOMETRY_SHAPES_H
#define MOTES_GEOMETRY_SHAPES_H

#include "geometry/mesh.h"

#include <motes/collider.h>

/* The turns that leave a shape where it is. */
typedef enum motes_symmetry {
    MOTES_SYMMETRY_NONE,
    MOTES_SYMMETRY_AXIAL, /* about y */
    MOTES_SYMMETRY_SPHERICAL
} motes_symmetry;

typedef struct motes_collider_shape {
    bool is_endless; /* it has a normal, and no bounds */
    bool has_mesh;
    motes_symmetry symmetry;
    /* Takes its sizes from a def. May be null. */
    void (*measure)(const motes_collider_def *def, motes_solid *solid);
    /* As motes_mesh_sweep. A container that has `walls` is swept as those planes instead. */
    void (*sweep)(const motes_solid *solid, const motes_kernels *kernels, motes_paths *paths);
    /* Visits the nearest point of each face, as motes_mesh_visit_near does. */
    void (*visit_near)(const motes_solid *solid, const motes_kernels *kernels, motes_vec3 point,
                       float reach, motes_triangle_visitor *visitor, void *context);
    /* Null for one that is endless. */
    motes_box (*bounds)(const motes_solid *solid);
    /* Gives its triangles, for drawing. Null for one that is endless. */
    void (*tessellate)(const motes_solid *solid, motes_triangle_callback *callback, void *user);
    /* Points `walls` at the flat walls of a container, which may be put in `box`, and returns how
     * many there are. May be null. */
    uint32_t (*walls)(const motes_solid *solid, motes_half_space box[6],
                      const motes_half_space **walls);
    /* Half the size of a box along the world's axes that lies `margin` inside a container, which
     * `is_aligned` with those axes or not. May be null. */
    motes_vec3 (*inner_half)(const motes_solid *solid, bool is_aligned, float margin);
    /* How far a change of size from `a` to `b` takes a point, if the share `earlier` of it has yet
     * to happen. One within `inset` of the surface, or outside, keeps its distance from it. Null
     * for a shape with no size. */
    motes_vec3 (*growth)(const motes_solid *a, const motes_solid *b, motes_vec3 point,
                         float earlier, float inset);
} motes_collider_shape;

extern const motes_collider_shape motes_collider_shapes[];
extern const uint32_t motes_collider_shape_count;

static inline const motes_collider_shape *motes_shape_of(const motes_solid *solid) {
    return &motes_collider_shapes[solid->type];
}

motes_solid motes_solid_of(const motes_collider_def *def, const motes_mesh *mesh);

#endif
