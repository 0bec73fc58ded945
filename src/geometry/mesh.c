#include "base/error.h"
#include "base/memory.h"
#include "geometry/parts.h"

static float grid_line(uint32_t line, uint32_t count, float extent) {
    return (float)(((double)line / (count - 1) - 0.5) * extent);
}

static motes_vec3 grid_node(const motes_geometry_def *def, uint32_t x, uint32_t z) {
    return vec3(grid_line(x, def->counts[0], def->extent.x),
                def->heights[(size_t)z * def->counts[0] + x],
                grid_line(z, def->counts[2], def->extent.z));
}

/* A cell is cut from its lowest x and z to its highest. The second half is the one toward +x. */
static motes_triangle grid_triangle(const motes_geometry_def *def, uint32_t x, uint32_t z,
                                    bool second) {
    motes_vec3 low = grid_node(def, x, z), high = grid_node(def, x + 1, z + 1);
    return second ? (motes_triangle){{low, high, grid_node(def, x + 1, z)}}
                  : (motes_triangle){{low, grid_node(def, x, z + 1), high}};
}

/* Goes by the rounded lines, as the triangles do. `at` is within the extent. */
static uint32_t grid_cell(double at, uint32_t count, float extent) {
    uint32_t cell = (uint32_t)fmin((at / extent + 0.5) * (count - 1), count - 2);
    while (cell > 0 && at < grid_line(cell, count, extent)) {
        cell--;
    }
    while (cell < count - 2 && at >= grid_line(cell + 1, count, extent)) {
        cell++;
    }
    return cell;
}

static double within_extent(double at, float extent) {
    double half = extent / 2.0;
    return at > half ? half : at > -half ? at : -half;
}

double motes_height_above(const motes_geometry_def *heightfield, dvec point) {
    const motes_geometry_def *def = heightfield;
    point.x = within_extent(point.x, def->extent.x);
    point.z = within_extent(point.z, def->extent.z);
    uint32_t x = grid_cell(point.x, def->counts[0], def->extent.x);
    uint32_t z = grid_cell(point.z, def->counts[2], def->extent.z);
    motes_vec3 low = grid_node(def, x, z);
    dvec diagonal = dvec_between(low, grid_node(def, x + 1, z + 1));
    bool second = (point.x - low.x) * diagonal.z > (point.z - low.z) * diagonal.x;
    motes_triangle triangle = grid_triangle(def, x, z, second);
    dvec cross = triangle_cross(&triangle);
    return cross.y > 0 ? dvec_dot(cross, dvec_sub(point, dvec_of(triangle.corners[0]))) / cross.y
                       : 0;
}

bool motes_mesh_is_heightfield(const motes_mesh *mesh) {
    return mesh && mesh->def.type == MOTES_GEOMETRY_HEIGHTFIELD;
}

bool motes_mesh_is_below_rim(const motes_mesh *heightfield, motes_vec3 point) {
    return !motes_in_footprint(&heightfield->def, dvec_of(point)) &&
           motes_height_above(&heightfield->def, dvec_of(point)) < 0;
}

static motes_triangle given_triangle(const motes_geometry_def *def, uint32_t i) {
    if (def->type == MOTES_GEOMETRY_HEIGHTFIELD) {
        uint32_t row = def->counts[0] - 1;
        return grid_triangle(def, i / 2 % row, i / 2 / row, i % 2 != 0);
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
        motes_bounds bounds = triangle_bounds(&triangle);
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
    return motes_clearance_build(mesh, allocator);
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
    motes_release(allocator, mesh->cells, mesh->cell_count, 1);
    motes_release(allocator, mesh->walls, mesh->triangle_capacity, sizeof *mesh->walls);
    motes_release(allocator, mesh, 1, sizeof *mesh);
}

void motes_mesh_bounds(const motes_mesh *mesh, motes_vec3 *min, motes_vec3 *max) {
    /* Room for the skin that particles rest on. */
    motes_vec3 margin = vec3_all(0x1p-16f * bounds_magnitude(mesh->bounds));
    *min = vec3_sub(mesh->bounds.min, margin);
    *max = vec3_add(mesh->bounds.max, margin);
    if (mesh->def.type == MOTES_GEOMETRY_HEIGHTFIELD) {
        min->y = -(float)MOTES_HUGE;
    }
}

void motes_mesh_sample(const motes_mesh *mesh, double which, float u, float v, motes_vec3 *point,
                       motes_vec3 *normal) {
    double area = which * mesh->areas[mesh->triangle_count - 1];
    uint32_t first = 0;
    for (uint32_t left = mesh->triangle_count; left > 1; left -= left / 2) {
        first += mesh->areas[first + left / 2 - 1] <= area ? left / 2 : 0;
    }
    const motes_triangle *triangle = &mesh->triangles[first];
    const motes_vec3 *corners = triangle->corners;
    /* The far half of the parallelogram is turned back onto the triangle. */
    bool beyond = (double)u + v > 1;
    dvec at = dvec_of(corners[0]);
    at = dvec_along(at, dvec_between(corners[0], corners[1]), beyond ? 1.0 - u : u);
    at = dvec_along(at, dvec_between(corners[0], corners[2]), beyond ? 1.0 - v : v);
    *point = dvec_rounded(at);
    *normal = dvec_rounded(triangle_normal(triangle));
}

uint32_t motes_mesh_walls(const motes_mesh *mesh, const motes_half_space **walls) {
    *walls = mesh->walls;
    return mesh->wall_count;
}
