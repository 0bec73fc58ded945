/* A heightfield's triangles, and heights above them. */
#include "base/memory.h"
#include "geometry/mesh.h"
#include "geometry/parts.h"

static float grid_line(uint32_t line, uint32_t count, float extent) {
    return (float)(((double)line / (count - 1) - 0.5) * extent);
}

static motes_vec3 grid_node(const motes_geometry_def *def, uint32_t x, uint32_t z) {
    return vec3(grid_line(x, def->counts[0], def->extent.x),
                def->heights[(size_t)z * def->counts[0] + x],
                grid_line(z, def->counts[2], def->extent.z));
}

motes_triangle motes_heightfield_triangle(const motes_geometry_def *def, uint32_t x, uint32_t z,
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
    motes_triangle triangle = motes_heightfield_triangle(def, x, z, second);
    dvec cross = triangle_cross(&triangle);
    return cross.y > 0 ? dvec_dot(cross, dvec_sub(point, dvec_of(triangle.corners[0]))) / cross.y
                       : 0;
}

static void describe_heights(motes_mesh *mesh) {
    const motes_geometry_def *def = &mesh->def;
    double slope = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const dvec cross = triangle_cross(&mesh->triangles[i]);
        const double steepness = sqrt(cross.x * cross.x + cross.z * cross.z) / cross.y;
        slope = steepness <= slope ? slope : steepness;
    }
    /* A triangle that was dropped may have been a cliff. */
    const bool is_whole = mesh->triangle_count == mesh->triangle_capacity && slope < 1e6;
    slope = is_whole ? slope * (1 + 0x1p-16) : 1e6;
    const double highest = motes_max(fabsf(mesh->bounds.min.y), fabsf(mesh->bounds.max.y));
    const double error = 0x1p-19 * (slope * ((double)def->extent.x + def->extent.z) + highest);
    const float cells[2] = {(float)(def->counts[0] - 1), (float)(def->counts[2] - 1)};
    mesh->heights =
        (motes_heights){.corners = mesh->cell_corners,
                        .half = {def->extent.x / 2, def->extent.z / 2},
                        .cells_per_metre = {motes_min(cells[0] / def->extent.x, FLT_MAX),
                                            motes_min(cells[1] / def->extent.z, FLT_MAX)},
                        .last = {cells[0] - 1, cells[1] - 1},
                        .slope = (float)slope,
                        .secant = (float)(sqrt(1 + slope * slope) * (1 + 0x1p-16)),
                        .error = is_whole ? (float)error : INFINITY,
                        .least_tolerance = mesh->clearance.least_tolerance};
}

motes_status motes_heights_build(motes_mesh *mesh, const motes_allocator *allocator) {
    const size_t cells = mesh->triangle_capacity / 2, row = mesh->def.counts[0];
    mesh->cell_corners = motes_allocate(allocator, cells, 4 * sizeof(float), "a heightfield");
    if (!mesh->cell_corners) {
        return MOTES_ERROR_MEMORY;
    }
    for (size_t cell = 0; cell < cells; cell++) {
        const float *first = mesh->def.heights + cell + cell / (row - 1);
        memcpy(mesh->cell_corners + 4 * cell, first, 2 * sizeof(float));
        memcpy(mesh->cell_corners + 4 * cell + 2, first + row, 2 * sizeof(float));
    }
    describe_heights(mesh);
    return MOTES_OK;
}

bool motes_mesh_is_heightfield(const motes_mesh *mesh) {
    return mesh && mesh->def.type == MOTES_GEOMETRY_HEIGHTFIELD;
}

bool motes_mesh_is_below_rim(const motes_mesh *heightfield, motes_vec3 point) {
    return !motes_in_footprint(&heightfield->def, dvec_of(point)) &&
           motes_height_above(&heightfield->def, dvec_of(point)) < 0;
}
