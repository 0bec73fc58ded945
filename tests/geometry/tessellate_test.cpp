// A collider def's triangles, against the formulas for each shape.
#include "support/sim.hpp"

#include <motes/motes.h>

#include <array>
#include <cmath>
#include <vector>

namespace {

struct Vertex {
    motes_vec3 at, normal;
};
using Triangles = std::vector<std::array<Vertex, 3>>;

void collect(void *triangles, const motes_vec3 corners[3], const motes_vec3 normals[3]) {
    static_cast<Triangles *>(triangles)->push_back(
        {{{corners[0], normals[0]}, {corners[1], normals[1]}, {corners[2], normals[2]}}});
}

struct Tessellator {
    motes_world *world = nullptr;
    motes_collider_def def = {};
    Triangles triangles;

    Tessellator() {
        motes_world_def world_def;
        motes_world_def_init(&world_def, sizeof world_def);
        REQUIRE(motes_world_create(&world_def, &world) == MOTES_OK);
        motes_collider_def_init(&def, sizeof def);
    }
    Tessellator(const Tessellator &) = delete;
    Tessellator &operator=(const Tessellator &) = delete;
    ~Tessellator() {
        motes_world_destroy(world);
    }

    motes_status run() {
        return motes_collider_tessellate(world, &def, collect, &triangles);
    }
};

} // namespace

TEST_CASE_METHOD(Tessellator,
                 "A capsule's corners lie on it where it is placed, with its normals") {
    def.type = MOTES_COLLIDER_CAPSULE;
    def.radius = 2;
    def.height = 6;
    def.position = {10, 0, 0};
    def.rotation = {1, 0, 0, 1}; // its axis goes along z
    REQUIRE(run() == MOTES_OK);
    REQUIRE(triangles.size() > 100);
    double worst = 0;
    for (const auto &triangle : triangles) {
        for (const auto &[at, normal] : triangle) {
            const double x = at.x - 10;
            const double z = at.z - std::fmin(std::fmax(at.z, -3), 3);
            worst = std::fmax(worst, std::abs(std::hypot(x, double{at.y}, z) - 2));
            worst = std::fmax(
                worst, std::hypot(x / 2 - normal.x, at.y / 2.0 - normal.y, z / 2 - normal.z));
        }
    }
    CHECK(worst < 1e-5);
}

TEST_CASE_METHOD(Tessellator, "A sloping heightfield's triangles have the slope's normal") {
    const float heights[] = {-1, 0, 1, 2, 3, 4}; // y = x / 2 + 3 z + 1.5
    motes_geometry_def field;
    motes_geometry_def_init(&field, sizeof field);
    field.type = MOTES_GEOMETRY_HEIGHTFIELD;
    field.counts[0] = 3;
    field.counts[2] = 2;
    field.extent = {4, 1, 1};
    field.heights = heights;
    def.type = MOTES_COLLIDER_GEOMETRY;
    REQUIRE(motes_geometry_add(world, &field, &def.geometry) == MOTES_OK);
    REQUIRE(run() == MOTES_OK);
    REQUIRE(triangles.size() == 4);
    for (const auto &triangle : triangles) {
        for (const auto &[at, normal] : triangle) {
            CHECK(at.y == at.x / 2 + 3 * at.z + 1.5F);
            CHECK((normal.y > 0 && normal.x == -normal.y / 2 && normal.z == -3 * normal.y));
        }
    }
}

TEST_CASE_METHOD(Tessellator, "A plane and a bad def give no triangles") {
    CHECK(run() == MOTES_OK);
    def.type = 99;
    CHECK(run() == MOTES_ERROR_ARGUMENT);
    def.type = MOTES_COLLIDER_GEOMETRY;
    def.geometry = {12345};
    CHECK(run() == MOTES_ERROR_ARGUMENT);
    def.type = MOTES_COLLIDER_SPHERE;
    CHECK(motes_collider_tessellate(world, &def, nullptr, nullptr) == MOTES_ERROR_ARGUMENT);
    def.radius = NAN;
    CHECK(run() == MOTES_ERROR_ARGUMENT);
    CHECK(triangles.empty());
}
