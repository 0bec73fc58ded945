#include "io/walkable/recast.h"

#include <motes/io/navigation.h>

#include <Recast.h>

#include <memory>

namespace {

constexpr unsigned char door_area = 1;
constexpr int longest_edge = 96;    // cells
constexpr float edge_error = 0.9F;  // cells; the steps of a diagonal wall are within 0.71
constexpr int least_region = 16;    // cells
constexpr int merged_region = 1600; // cells
constexpr float sample_spacing = 6; // cells
constexpr float height_error = 3;   // layers

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T *)>;

bool rasterize(rcContext &context, const motes_recast_tile &tile, rcHeightfield &field) {
    if (!rcCreateHeightfield(&context, field, tile.width, tile.depth, &tile.min.x, &tile.max.x,
                             tile.cell, tile.layer)) {
        return false;
    }
    for (size_t t = 0; t < tile.count; t++) {
        const motes_vec3 *corners = tile.corners + 3 * t;
        if (!rcRasterizeTriangle(&context, &corners[0].x, &corners[1].x, &corners[2].x,
                                 tile.is_floor[t] ? RC_WALKABLE_AREA : RC_NULL_AREA, field,
                                 tile.climb)) {
            return false;
        }
    }
    rcFilterLowHangingWalkableObstacles(&context, tile.climb, field);
    rcFilterLedgeSpans(&context, tile.height, tile.climb, field);
    rcFilterWalkableLowHeightSpans(&context, tile.height, field);
    return true;
}

bool find_regions(rcContext &context, const motes_recast_tile &tile, rcCompactHeightfield &open) {
    const Owned<rcHeightfield> field(rcAllocHeightfield(), rcFreeHeightField);
    if (!field || !rasterize(context, tile, *field) ||
        !rcBuildCompactHeightfield(&context, tile.height, tile.climb, *field, open) ||
        !rcErodeWalkableArea(&context, tile.radius, open)) {
        return false;
    }
    for (size_t f = 0; f < tile.footprint_count; f++) {
        const motes_footprint &print = tile.footprints[f];
        rcMarkConvexPolyArea(&context, &print.corners[0].x, 4, print.bottom, print.top, door_area,
                             open);
    }
    return rcBuildDistanceField(&context, open) &&
           rcBuildRegions(&context, open, tile.border, least_region, merged_region);
}

void give_triangles(const rcPolyMeshDetail &detail, motes_triangle_callback *callback, void *user) {
    for (const unsigned *mesh = detail.meshes; mesh < detail.meshes + size_t{4} * detail.nmeshes;
         mesh += 4) {
        for (size_t t = mesh[2]; t < mesh[2] + mesh[3]; t++) {
            motes_vec3 corners[3];
            for (size_t k = 0; k < 3; k++) {
                const float *point = detail.verts + size_t{3} * (mesh[0] + detail.tris[4 * t + k]);
                corners[k] = {point[0], point[1], point[2]};
            }
            callback(user, corners, nullptr);
        }
    }
}

} // namespace

int motes_can_build_walkable() {
    return 1;
}

bool motes_recast(const motes_recast_tile *tile, motes_triangle_callback *callback, void *user) {
    rcContext context(false);
    const Owned<rcCompactHeightfield> open(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    const Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    const Owned<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
    const Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    if (!open || !contours || !polygons || !detail || !find_regions(context, *tile, *open) ||
        !rcBuildContours(&context, *open, edge_error, longest_edge, *contours)) {
        return false;
    }
    if (contours->nconts == 0) {
        return true;
    }
    if (!rcBuildPolyMesh(&context, *contours, 6, *polygons) ||
        !rcBuildPolyMeshDetail(&context, *polygons, *open, sample_spacing * tile->cell,
                               height_error * tile->layer, *detail)) {
        return false;
    }
    give_triangles(*detail, callback, user);
    return true;
}
