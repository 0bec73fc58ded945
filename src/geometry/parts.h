/* What a mesh is made of, and the steps that build it. A step that fails leaves its blocks in the
 * mesh, for motes_mesh_destroy. */
#ifndef MOTES_GEOMETRY_PARTS_H
#define MOTES_GEOMETRY_PARTS_H

#include "geometry/triangle.h"
#include "kernels/kernels.h"

#include <motes/geometry.h>

enum {
    MOTES_MAX_DEPTH = 32 /* of the tree */
};

typedef struct motes_node {
    motes_boxes boxes;
    uint32_t children[MOTES_BRANCHES]; /* a node, or a triangle with MOTES_LEAF */
    uint32_t first, count, depth;      /* the triangles below it, and the nodes above */
    uint32_t padding[5];               /* to whole cache lines */
} motes_node;

typedef struct motes_mesh {
    motes_geometry_def def;
    motes_aabb bounds; /* of the triangles */

    motes_triangle *triangles; /* each has an area */
    uint32_t triangle_count, triangle_capacity;
    double *areas;         /* running sums */
    dvec normal_spread[3]; /* the mean of each normal's outer product with itself, by area */

    motes_node *nodes; /* the root is first */
    uint32_t node_count, node_capacity;

    motes_clearance clearance;
    float *columns;
    size_t column_count;

    /* For the kernels. The arrays are null in a mesh too large for their pairs. */
    motes_tree tree;
    motes_packed_node *packed_nodes;
    size_t packed_capacity;
    motes_prism *prisms;
    float *shortcuts;
    size_t shortcut_count;
    motes_heights heights; /* of a heightfield */
    float *cell_corners;

    /* Hulls only. */
    motes_half_space *walls;
    uint32_t wall_count;
    dvec centre;
} motes_mesh;

/* Sets the triangles, walls and centre. */
motes_status motes_hull_build(motes_mesh *mesh, const motes_allocator *allocator);

/* `neighbours` has the three triangles that adjoin each one. */
motes_status motes_walls_build(motes_mesh *mesh, const uint32_t *neighbours, double tolerance,
                               const motes_allocator *allocator);

/* Sets `normal_spread`, from the triangles and their areas. */
void motes_spread_normals(motes_mesh *mesh);

motes_status motes_bvh_build(motes_mesh *mesh, const motes_allocator *allocator);
/* Sets `tree`'s nodes and grid. */
motes_status motes_shortcuts_build(motes_mesh *mesh, const motes_allocator *allocator);
motes_status motes_clearance_build(motes_mesh *mesh, const motes_allocator *allocator);

/* Whether `point` is strictly in front of the triangle's plane. Exact. */
bool motes_in_front(const motes_triangle *triangle, motes_vec3 point);

static inline bool motes_in_footprint(const motes_geometry_def *heightfield, dvec point) {
    return 2 * fabs(point.x) <= heightfield->extent.x && 2 * fabs(point.z) <= heightfield->extent.z;
}

/* Half of the cell at x and z, which is cut from its lowest corner to its highest. The second half
 * is the one toward +x. */
motes_triangle motes_heightfield_triangle(const motes_geometry_def *def, uint32_t x, uint32_t z,
                                          bool second);

/* Sets `heights`. */
motes_status motes_heights_build(motes_mesh *mesh, const motes_allocator *allocator);

/* How far a point is above the surface, or outside the footprint, above the rim next to it. */
double motes_height_above(const motes_geometry_def *heightfield, dvec point);

#endif
