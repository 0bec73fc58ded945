/* Making a mesh from its def, and freeing it. */
#include "base/error.h"
#include "base/memory.h"
#include "geometry/mesh.h"
#include "geometry/parts.h"

static motes_triangle given_triangle(const motes_geometry_def *def, uint32_t i) {
    if (def->type == MOTES_GEOMETRY_HEIGHTFIELD) {
        uint32_t row = def->counts[0] - 1;
        return motes_heightfield_triangle(def, i / 2 % row, i / 2 / row, i % 2 != 0);
    }
    const uint32_t *corners = def->triangles + (size_t)i * 3;
    return (motes_triangle){
        {def->points[corners[0]], def->points[corners[1]], def->points[corners[2]]}};
}

static motes_status copy_triangles(motes_mesh *mesh, const motes_allocator *allocator) {
    const motes_geometry_def *def = &mesh->def;
    uint32_t count = def->type == MOTES_GEOMETRY_HEIGHTFIELD
                         ? 2 * (def->counts[0] - 1) * (def->counts[2] - 1)
                         : (uint32_t)def->triangle_count;
    mesh->triangles = motes_allocate(allocator, count, sizeof(motes_triangle), "triangles");
    if (!mesh->triangles) {
        return MOTES_ERROR_MEMORY;
    }
    mesh->triangle_count = mesh->triangle_capacity = count;
    for (uint32_t i = 0; i < count; i++) {
        mesh->triangles[i] = given_triangle(def, i);
    }
    return MOTES_OK;
}

/* A triangle so thin that rounding decides its normal is only its neighbours' edge. */
static void drop_degenerate(motes_mesh *mesh) {
    uint32_t kept = 0;
    mesh->bounds = bounds_empty();
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        motes_triangle triangle = mesh->triangles[i];
        motes_aabb bounds = triangle_bounds(&triangle);
        dvec size = dvec_between(bounds.min, bounds.max);
        if (dvec_taxicab(triangle_cross(&triangle)) > 0x1p-48 * dvec_dot(size, size)) {
            mesh->triangles[kept++] = triangle;
            mesh->bounds = bounds_joined(mesh->bounds, bounds);
        }
    }
    mesh->triangle_count = kept;
}

static motes_status sum_areas(motes_mesh *mesh, const motes_allocator *allocator) {
    mesh->areas = motes_allocate(allocator, mesh->triangle_count, sizeof(double), "triangles");
    if (!mesh->areas) {
        return MOTES_ERROR_MEMORY;
    }
    double sum = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        sum += dvec_length(triangle_cross(&mesh->triangles[i])) / 2;
        mesh->areas[i] = sum;
    }
    return MOTES_OK;
}

static void set_plane(float plane[4], dvec normal, motes_vec3 point) {
    plane[0] = (float)normal.x;
    plane[1] = (float)normal.y;
    plane[2] = (float)normal.z;
    plane[3] = (float)dvec_dot(normal, dvec_of(point));
}

static motes_prism prism_of(const motes_triangle *triangle, double tolerance) {
    motes_prism prism;
    const dvec front = triangle_normal(triangle);
    set_plane(prism.planes[0], front, triangle->corners[0]);
    for (int k = 0; k < 3; k++) {
        const dvec edge = dvec_between(triangle->corners[k], triangle->corners[(k + 1) % 3]);
        if (!(fabs(dvec_dot(front, edge)) <= tolerance / 2)) {
            return (motes_prism){{{0}}};
        }
        set_plane(prism.planes[k + 1], dvec_unit(dvec_cross(edge, front)), triangle->corners[k]);
    }
    return prism;
}

static motes_status prepare_for_kernels(motes_mesh *mesh, const motes_allocator *allocator) {
    /* A pair must have room for any triangle, and any node, of which shortcuts are at most half. */
    if (mesh->triangle_capacity > MOTES_PAIR_INDEX || mesh->node_count > MOTES_PAIR_INDEX / 2) {
        return MOTES_OK;
    }
    mesh->prisms =
        motes_allocate(allocator, mesh->triangle_count, sizeof(motes_prism), "triangles");
    if (!mesh->prisms) {
        return MOTES_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        mesh->prisms[i] = prism_of(&mesh->triangles[i], mesh->clearance.least_tolerance);
    }
    mesh->tree.prisms = mesh->prisms;
    mesh->tree.corners = (const float *)(const void *)mesh->triangles;
    mesh->tree.least_tolerance = mesh->clearance.least_tolerance;
    if (motes_mesh_is_heightfield(mesh)) {
        MOTES_TRY(motes_heights_build(mesh, allocator));
    }
    return motes_shortcuts_build(mesh, allocator);
}

static motes_status build(motes_mesh *mesh, const motes_allocator *allocator) {
    MOTES_TRY(mesh->def.type == MOTES_GEOMETRY_HULL ? motes_hull_build(mesh, allocator)
                                                    : copy_triangles(mesh, allocator));
    drop_degenerate(mesh);
    if (mesh->triangle_count == 0) {
        return motes_refuse("geometry", "triangles", "must include one that has an area");
    }
    MOTES_TRY(sum_areas(mesh, allocator));
    motes_spread_normals(mesh);
    MOTES_TRY(motes_bvh_build(mesh, allocator));
    MOTES_TRY(motes_clearance_build(mesh, allocator));
    return prepare_for_kernels(mesh, allocator);
}

motes_status motes_mesh_create(const motes_geometry_def *def, const motes_allocator *allocator,
                               motes_mesh **mesh) {
    motes_mesh *made = motes_allocate(allocator, 1, sizeof *made, "a mesh");
    if (!made) {
        return MOTES_ERROR_MEMORY;
    }
    *made = (motes_mesh){.def = *def};
    motes_status status = build(made, allocator);
    if (status != MOTES_OK) {
        motes_mesh_destroy(made, allocator);
        return status;
    }
    *mesh = made;
    return MOTES_OK;
}

void motes_mesh_destroy(motes_mesh *mesh, const motes_allocator *allocator) {
    motes_release(allocator, mesh->triangles, mesh->triangle_capacity, sizeof *mesh->triangles);
    motes_release(allocator, mesh->areas, mesh->triangle_count, sizeof *mesh->areas);
    motes_release(allocator, mesh->nodes, mesh->node_capacity, sizeof *mesh->nodes);
    motes_release(allocator, mesh->columns, mesh->column_count, sizeof *mesh->columns);
    motes_release(allocator, mesh->cell_corners, mesh->triangle_capacity / 2, 4 * sizeof(float));
    motes_release(allocator, mesh->packed_nodes, mesh->packed_capacity, sizeof *mesh->packed_nodes);
    motes_release(allocator, mesh->prisms, mesh->triangle_count, sizeof *mesh->prisms);
    motes_release(allocator, mesh->shortcuts, mesh->shortcut_count, sizeof *mesh->shortcuts);
    motes_release(allocator, mesh->walls, mesh->triangle_capacity, sizeof *mesh->walls);
    motes_release(allocator, mesh, 1, sizeof *mesh);
}
