// Colliders that move out of the plane of a world with a locked axis.
#include "support/shapes.hpp"
#include "support/sim.hpp"

#include <algorithm>

namespace {

// Axes are given as for a lock on z, and then rotated so that z becomes the locked one.
motes_vec3 turned(motes_vec3 a, motes_lock lock) {
    if (lock == MOTES_LOCK_X) {
        return {a.z, a.x, a.y};
    }
    return lock == MOTES_LOCK_Y ? motes_vec3{a.y, a.z, a.x} : a;
}

motes_world_def flat_world(motes_lock lock) {
    motes_world_def def = world_def();
    def.lock = lock;
    return def;
}

void add_gravity(Sim &sim, motes_lock lock) {
    motes_force_def def = force_def(MOTES_FORCE_GRAVITY);
    def.acceleration = turned({0, -9.8F, 0}, lock);
    sim.add(def);
}

// A hollow cube, 2 m wide.
motes_collider_def room(Sim &sim, bool is_mesh) {
    motes_collider_def def = collider_def(is_mesh ? MOTES_COLLIDER_GEOMETRY : MOTES_COLLIDER_BOX);
    def.extent = {2, 2, 2};
    def.container = is_mesh ? 0 : 1;
    if (is_mesh) {
        const Shape shape = cube(2);
        const motes_geometry_def geometry = shape.def();
        ok(motes_geometry_add(sim, &geometry, &def.geometry));
    }
    return def;
}

// The largest of a point's coordinates in a collider's frame.
double reach_in(const motes_collider_def &def, motes_vec3 point) {
    const double q[] = {-def.rotation.x, -def.rotation.y, -def.rotation.z},
                 p[] = {point.x - def.position.x, point.y - def.position.y,
                        point.z - def.position.z};
    auto cross = [&](const double *a, int k) {
        return q[(k + 1) % 3] * a[(k + 2) % 3] - q[(k + 2) % 3] * a[(k + 1) % 3];
    };
    const double t[] = {2 * cross(p, 0), 2 * cross(p, 1), 2 * cross(p, 2)};
    double reach = 0;
    for (int k = 0; k < 3; k++) {
        reach = std::max(reach, std::abs(p[k] + def.rotation.w * t[k] + cross(t, k)));
    }
    return reach;
}

} // namespace

TEST_CASE("in 2D a slanted floor that slides along the locked axis lifts what lies on it") {
    const motes_lock lock = GENERATE(MOTES_LOCK_X, MOTES_LOCK_Y, MOTES_LOCK_Z);
    const bool is_mesh = GENERATE(true, false);
    const float radius = GENERATE(0.0F, 0.005F);
    const motes_response response = GENERATE(MOTES_RESPONSE_BOUNCE, MOTES_RESPONSE_STICK);
    CAPTURE(lock, is_mesh, radius, response);
    Sim sim(flat_world(lock));
    motes_collider_def def = room(sim, is_mesh);
    const motes_vec3 tilt = turned({0.38268343F, 0, 0}, lock); // 45 degrees
    def.rotation = {tilt.x, tilt.y, tilt.z, 0.92387953F};
    def.velocity = turned({0, 0, 0.5F}, lock);
    def.response = response;
    sim.add(def);
    add_gravity(sim, lock);
    sim.particle({}, {}, radius);
    sim.step(120);
    CHECK(distance(sim.x(), turned({0, 1 - (1 - radius) * std::sqrt(2.0F), 0}, lock)) < 1e-4);
    CHECK(distance(sim.v(), turned({0, 0.5F, 0}, lock)) < 1e-3);
}

TEST_CASE("in 2D nothing leaves a room that moves or turns out of the plane") {
    auto [lock, spin, drift] =
        GENERATE(table<motes_lock, motes_vec3, float>({{MOTES_LOCK_Z, {0, 0.8F, 0}, 0},
                                                       {MOTES_LOCK_X, {3.5F, 0, 0}, 0},
                                                       {MOTES_LOCK_Y, {3.5F, 0, 8.7F}, 0},
                                                       {MOTES_LOCK_Z, {1, 2, 0.5F}, 0.4F},
                                                       {MOTES_LOCK_Z, {20, -9, 4}, 0}}));
    const bool is_mesh = GENERATE(true, false);
    const float radius = GENERATE(0.0F, 0.05F);
    auto [response, restitution, friction] =
        GENERATE(table<motes_response, float, float>({{MOTES_RESPONSE_BOUNCE, 0, 0},
                                                      {MOTES_RESPONSE_BOUNCE, 0, 0.5F},
                                                      {MOTES_RESPONSE_BOUNCE, 0.6F, 0},
                                                      {MOTES_RESPONSE_BOUNCE, 0.6F, 0.5F},
                                                      {MOTES_RESPONSE_STICK, 0, 0}}));
    CAPTURE(lock, spin, is_mesh, radius, response, restitution, friction);
    Sim sim(flat_world(lock));
    motes_collider_def def = room(sim, is_mesh);
    def.angular_velocity = turned(spin, lock);
    def.velocity = turned({0, 0, drift}, lock);
    def.restitution = restitution;
    def.friction = friction;
    def.response = response;
    const motes_collider collider = sim.add(def);
    add_gravity(sim, lock);
    motes_emitter_def cloud = emitter_def();
    cloud.count = 60;
    cloud.velocity = {{-6, -6, -6}, {6, 6, 6}};
    cloud.radius = {radius, radius};
    sim.add(cloud);
    sim.step(120);
    ok(motes_collider_get(sim, collider, &def));
    int outside = 0, adrift = 0;
    for (motes_vec3 x : sim.read(MOTES_POSITION)) {
        outside += reach_in(def, x) > 1.001 ? 1 : 0;
        adrift += response == MOTES_RESPONSE_STICK && reach_in(def, x) < 0.999 - radius ? 1 : 0;
    }
    CHECK(outside == 0);
    CHECK(adrift == 0);
}

TEST_CASE("in 2D a hillside that slides along the locked axis lifts what lies on it") {
    Sim sim(flat_world(MOTES_LOCK_Z));
    const Shape hill = terrain(8, 8, [](float, float z) { return -z / 2; });
    const motes_geometry_def geometry = hill.def();
    motes_collider_def def = collider_def(MOTES_COLLIDER_GEOMETRY);
    ok(motes_geometry_add(sim, &geometry, &def.geometry));
    def.velocity = {0, 0, 1};
    def.response = GENERATE(MOTES_RESPONSE_BOUNCE, MOTES_RESPONSE_STICK);
    sim.add(def);
    sim.gravity();
    sim.particle({0.3F, 0.1F, 0});
    sim.step(120);
    CHECK(distance(sim.x(), {0.3F, 1, 0}) < 1e-4);
    CHECK(distance(sim.v(), {0, 0.5F, 0}) < 2e-3);
}

TEST_CASE("in 2D what sticks inside a tumbling ball of facets stays on it") {
    Sim sim(flat_world(MOTES_LOCK_Z));
    const Shape shape = ball(6);
    const motes_geometry_def geometry = shape.def();
    motes_collider_def def = collider_def(MOTES_COLLIDER_GEOMETRY);
    ok(motes_geometry_add(sim, &geometry, &def.geometry));
    def.velocity = {0, 0, 0.3F};
    def.angular_velocity = {3, -4, 2};
    def.response = MOTES_RESPONSE_STICK;
    sim.add(def);
    sim.gravity();
    motes_emitter_def cloud = emitter_def();
    cloud.count = 100;
    cloud.velocity = {{-6, -6, 0}, {6, 6, 0}};
    cloud.radius = {0, 0};
    sim.add(cloud);
    sim.step(120);
    for (motes_vec3 x : sim.read(MOTES_POSITION)) {
        const double reach = distance(x, {0, 0, 0.6F});
        REQUIRE((reach > 0.95 && reach < 1));
    }
}
