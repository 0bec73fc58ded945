// The peer: a level as one Detour mesh, built with the settings of Recast's own sample but for the
// size of the walker, and DetourCrowd on it.
#ifndef MOTES_BENCH_NAVIGATION_DETOUR_HPP
#define MOTES_BENCH_NAVIGATION_DETOUR_HPP

#include "level.hpp"

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <algorithm>

namespace bench {

inline void expect(bool is_done) {
    if (!is_done) {
        throw std::runtime_error("Recast or Detour failed");
    }
}

struct Detour {
    static constexpr float height = 1.8F, step = 0.4F, layer = 0.1F;
    float radius;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;

    Detour(const Level &level, float walker_radius) : radius(walker_radius) {
        rcContext context(false);
        const float cell = radius / 2;
        const std::unique_ptr<rcCompactHeightfield, void (*)(rcCompactHeightfield *)> open(
            rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
        const std::unique_ptr<rcContourSet, void (*)(rcContourSet *)> contours(rcAllocContourSet(),
                                                                               rcFreeContourSet);
        const std::unique_ptr<rcPolyMesh, void (*)(rcPolyMesh *)> polygons(rcAllocPolyMesh(),
                                                                           rcFreePolyMesh);
        const std::unique_ptr<rcPolyMeshDetail, void (*)(rcPolyMeshDetail *)> detail(
            rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        find_open_space(context, level, cell, *open);
        expect(rcErodeWalkableArea(&context, 2, *open) && rcBuildDistanceField(&context, *open) &&
               rcBuildRegions(&context, *open, 0, 64, 400) &&
               rcBuildContours(&context, *open, 1.3F, static_cast<int>(12 / cell), *contours) &&
               rcBuildPolyMesh(&context, *contours, 6, *polygons) &&
               rcBuildPolyMeshDetail(&context, *polygons, *open, 6 * cell, layer, *detail));
        take(*polygons, *detail);
    }

    static void find_open_space(rcContext &context, const Level &level, float cell,
                                rcCompactHeightfield &open) {
        const std::vector<int> indices(level.triangles.begin(), level.triangles.end());
        const float *points = &level.points.front().x;
        const int point_count = static_cast<int>(level.points.size()),
                  count = static_cast<int>(indices.size() / 3);
        const int headroom = static_cast<int>(std::lround(height / layer)),
                  climb = static_cast<int>(std::lround(step / layer));
        float min[3], max[3];
        int width = 0, depth = 0;
        rcCalcBounds(points, point_count, min, max);
        rcCalcGridSize(min, max, cell, &width, &depth);
        std::vector<unsigned char> areas(indices.size() / 3);
        rcMarkWalkableTriangles(&context, 45, points, point_count, indices.data(), count,
                                areas.data());
        rcHeightfield field;
        expect(rcCreateHeightfield(&context, field, width, depth, min, max, cell, layer) &&
               rcRasterizeTriangles(&context, points, point_count, indices.data(), areas.data(),
                                    count, field, climb));
        rcFilterLowHangingWalkableObstacles(&context, climb, field);
        rcFilterLedgeSpans(&context, headroom, climb, field);
        rcFilterWalkableLowHeightSpans(&context, headroom, field);
        expect(rcBuildCompactHeightfield(&context, headroom, climb, field, open));
    }

    void take(const rcPolyMesh &polygons, const rcPolyMeshDetail &detail) {
        std::fill_n(polygons.flags, polygons.npolys, 1);
        dtNavMeshCreateParams made{};
        made.verts = polygons.verts;
        made.vertCount = polygons.nverts;
        made.polys = polygons.polys;
        made.polyAreas = polygons.areas;
        made.polyFlags = polygons.flags;
        made.polyCount = polygons.npolys;
        made.nvp = polygons.nvp;
        made.detailMeshes = detail.meshes;
        made.detailVerts = detail.verts;
        made.detailVertsCount = detail.nverts;
        made.detailTris = detail.tris;
        made.detailTriCount = detail.ntris;
        made.walkableHeight = height;
        made.walkableRadius = radius;
        made.walkableClimb = step;
        rcVcopy(made.bmin, polygons.bmin);
        rcVcopy(made.bmax, polygons.bmax);
        made.cs = polygons.cs;
        made.ch = polygons.ch;
        made.buildBvTree = true;
        unsigned char *data = nullptr;
        int size = 0;
        expect(dtCreateNavMeshData(&made, &data, &size) &&
               dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)) &&
               dtStatusSucceed(query.init(&mesh, 65535)));
    }

    motes_vec3 random_point() const {
        static std::mt19937 random(2); // NOLINT(cert-msc32-c,cert-msc51-cpp)
        motes_vec3 point{};
        dtPolyRef polygon = 0;
        expect(dtStatusSucceed(query.findRandomPoint(
            &filter, [] { return random_share(random); }, &polygon, &point.x)));
        return point;
    }

    dtPolyRef polygon_at(motes_vec3 point) const {
        const float reach[3] = {2 * radius, height / 2, 2 * radius};
        dtPolyRef polygon = 0;
        query.findNearestPoly(&point.x, reach, &filter, &polygon, nullptr);
        return polygon;
    }

    // Infinite if there is no route.
    float route_length(motes_vec3 from, motes_vec3 to) const {
        constexpr int most = 4096;
        std::vector<dtPolyRef> path(most);
        std::vector<motes_vec3> corners(most);
        const dtPolyRef last = polygon_at(to);
        int count = 0;
        query.findPath(polygon_at(from), last, &from.x, &to.x, &filter, path.data(), &count, most);
        if (count == 0 || path[count - 1] != last) {
            return INFINITY;
        }
        query.findStraightPath(&from.x, &to.x, path.data(), count, &corners[0].x, nullptr, nullptr,
                               &count, most);
        float length = 0;
        for (int k = 1; k < count; k++) {
            length += distance(corners[k - 1], corners[k]);
        }
        return length;
    }
};

// With the flags that Recast's sample turns on, and the library's own quality of avoidance.
struct DetourWalkers {
    Detour detour;
    dtCrowd crowd;

    DetourWalkers(const Level &level, float radius) : detour(level, radius) {}

    void send(const Journeys &journeys) {
        expect(crowd.init(static_cast<int>(journeys.starts.size()), detour.radius, &detour.mesh));
        dtCrowdAgentParams agent{};
        agent.radius = detour.radius;
        agent.height = Detour::height;
        agent.maxAcceleration = 8;
        agent.maxSpeed = speed;
        agent.collisionQueryRange = 12 * detour.radius;
        agent.pathOptimizationRange = 30 * detour.radius;
        agent.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS |
                            DT_CROWD_OPTIMIZE_TOPO | DT_CROWD_OBSTACLE_AVOIDANCE;
        for (size_t i = 0; i < journeys.starts.size(); i++) {
            const motes_vec3 goal = journeys.goals[i];
            expect(crowd.requestMoveTarget(crowd.addAgent(&journeys.starts[i].x, &agent),
                                           detour.polygon_at(goal), &goal.x));
        }
    }
    void step() {
        crowd.update(1.0F / 60, nullptr);
    }
    std::vector<motes_vec3> places() {
        std::vector<motes_vec3> all;
        for (int i = 0; i < crowd.getAgentCount(); i++) {
            const float *at = crowd.getAgent(i)->npos;
            all.push_back({at[0], at[1], at[2]});
        }
        return all;
    }
};

} // namespace bench

#endif
