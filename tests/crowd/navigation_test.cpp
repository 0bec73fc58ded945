// Routes over surfaces that the host gives.
#include "crowd/town.hpp"

#include <numeric>
#include <random>

using namespace crowds;

namespace {

// Rectangles that share no points, so that they are joined only by where they lie.
struct Plan {
    std::vector<motes_vec3> points;

    // It rises from `y` to `last_y` along x.
    Plan &add(float x, float z, float last_x, float last_z, float y = 0, float last_y = NAN) {
        last_y = std::isnan(last_y) ? y : last_y;
        points.insert(points.end(),
                      {{x, y, z}, {last_x, last_y, z}, {last_x, last_y, last_z}, {x, y, last_z}});
        return *this;
    }
    motes_status make(const Town &town, motes_geometry &surface) const {
        std::vector<uint32_t> indices(points.size());
        std::iota(indices.begin(), indices.end(), 0U);
        const std::vector<uint32_t> sizes(points.size() / 4, 4);
        motes_geometry_def def = made_by(motes_geometry_def_init);
        def.type = MOTES_GEOMETRY_WALKABLE;
        def.points = points.data();
        def.point_count = points.size();
        def.triangles = indices.data();
        return motes_geometry_add_polygons(town, &def, sizes.data(), sizes.size(), &surface);
    }
    motes_geometry lay(const Town &town, uint32_t work = 16384) const {
        motes_navigation_def def = made_by(motes_navigation_def_init);
        def.work = work;
        ok(make(town, def.surface));
        ok(motes_world_set_navigation(town, &def));
        return def.surface;
    }
};

// Two rooms, with a passage at z = 1 and another at z = 9.
Plan two_ways() {
    return Plan()
        .add(0, 0, 4, 10)
        .add(6, 0, 10, 10)
        .add(4, 0.5F, 5, 1.5F)
        .add(5, 0.5F, 6, 1.5F)
        .add(4, 8.5F, 5, 9.5F)
        .add(5, 8.5F, 6, 9.5F);
}

// Square rooms of 2 m, 3 m apart. A passage leads from each to the east or the south, at random.
Plan maze(int side, uint32_t seed) {
    std::mt19937 random(seed);
    Plan plan;
    for (int room = 0; room < side * side; room++) {
        const int column = room % side, row = room / side;
        const float x = 3 * static_cast<float>(column), z = 3 * static_cast<float>(row);
        plan.add(x, z, x + 2, z + 2);
        if (column + 1 < side && (row + 1 == side || random() % 2 == 0)) {
            plan.add(x + 2, z + 0.5F, x + 3, z + 1.5F);
        } else if (row + 1 < side) {
            plan.add(x + 0.5F, z + 2, x + 1.5F, z + 3);
        }
    }
    return plan;
}

motes_collider_def door_at(float z) {
    motes_collider_def def = box({5, 1, z}, {0.1F, 2, 1.5F});
    def.movable = 1;
    return def;
}

motes_emitter_def traveller(motes_vec3 from, motes_vec3 to) {
    motes_emitter_def def = walker({from.x, from.y + radius, from.z}, MOTES_GOAL_POINT, to);
    def.events = MOTES_EVENT_ARRIVAL | MOTES_EVENT_UNREACHABLE;
    return def;
}

motes_navigation_stats routing(const Town &town) {
    auto stats = sized<motes_navigation_stats>();
    ok(motes_world_get_navigation_stats(town, &stats));
    return stats;
}

std::vector<char> snapshot_of(const Town &town) {
    std::vector<char> bytes(motes_snapshot_size(town));
    ok(motes_snapshot_save(town, bytes.data(), bytes.size(), nullptr));
    return bytes;
}

void fill_maze(Town &town, int side, size_t count, size_t goals) {
    std::mt19937 random(5); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const auto somewhere = [&] {
        const auto along = [&] {
            return 3 * static_cast<float>(random() % static_cast<uint32_t>(side)) + 0.2F +
                   static_cast<float>(random() % 160) / 100;
        };
        const float x = along();
        return motes_vec3{x, radius, along()};
    };
    std::vector<motes_vec3> starts, ends;
    for (size_t i = 0; i < count; i++) {
        starts.push_back(somewhere());
        ends.push_back(i < goals ? somewhere() : ends[i % goals]);
    }
    const motes_column columns[] = {{MOTES_POSITION, 0, starts.data()},
                                    {MOTES_GOAL, 0, ends.data()}};
    ok(motes_particles_add(town, town.add(walker({}, MOTES_GOAL_POINT, {}, 0)), count, columns, 2,
                           nullptr));
}

} // namespace

TEST_CASE("a walker takes the shortest way, and never leaves the surface") {
    Town town(MOTES_SEMI_IMPLICIT, hertz);
    town.gravity();
    two_ways().lay(town);
    town.add(traveller({1, 0, 4}, {9, 0, 4}));
    town.run(12, [&] {
        const motes_vec3 at = town.x();
        REQUIRE((at.x < 4.001 || at.x > 5.999 || std::abs(at.z - 1) < 0.501));
        REQUIRE(at.y == Approx(radius));
    });
    const double taut = 2 * std::hypot(3, 2.5) + 2;
    CHECK(town.read<float>(MOTES_DISTANCE_WALKED).at(0) == Approx(1.03 * taut).epsilon(0.03));
    CHECK(town.state() == MOTES_ARRIVED);
}

TEST_CASE("a walker finds the floor above it, by a ramp, even when the origin moves") {
    Town town;
    Plan()
        .add(0, 0, 8, 2)
        .add(0, 2, 2, 4)
        .add(2, 2.5F, 6, 4, 0, 3)
        .add(6, 2, 8, 4, 3)
        .add(0, 0, 8, 2, 3)
        .lay(town);
    town.add(traveller({3, 0, 1}, {3, 3, 1}));
    town.run(4);
    ok(motes_world_shift_origin(town, {100, 10, -50}));
    town.run(12);
    CHECK(distance(town.x(), {-97, radius - 7, 51}) < 0.02);
    CHECK(town.events().size() == 1);
}

TEST_CASE("an unreachable goal leads to the nearest point, and is reported") {
    Town town;
    two_ways().add(12, 0, 14, 10).lay(town);
    const motes_vec3 goal = GENERATE(motes_vec3{13, 0, 3}, motes_vec3{1000, 0, 3});
    town.add(traveller({1, 0, 3}, goal));
    town.run(14);
    CHECK(distance(town.x(), {10, radius, 3}) < 0.02);
    CHECK(town.state() == MOTES_UNREACHABLE);
    const std::vector<motes_event> events = town.events();
    REQUIRE(events.size() == 1);
    CHECK(events[0].kind == MOTES_EVENT_UNREACHABLE);
    town.write(0, MOTES_GOAL, motes_vec3{8, 0, 3});
    town.run(3);
    CHECK(town.state() == MOTES_ARRIVED);
}

TEST_CASE("routes go round a closed door, and through it once it opens") {
    Town town;
    two_ways().lay(town);
    const motes_collider near = town.add(door_at(1));
    town.add(traveller({1, 0, 2}, {9, 0, 2}));
    town.run(3);
    CHECK(routing(town).closed_edges == 1);
    CHECK(town.x().z > 5);
    town.add(door_at(9));
    town.run(6);
    CHECK(town.state() == MOTES_UNREACHABLE);
    CHECK(town.x().x < 5);
    ok(motes_move(town, near.id, {5, 4, 1}, nullptr, 0.5));
    town.run(12);
    CHECK(town.state() == MOTES_ARRIVED);
    CHECK(town.farthest_from_goal() < radius + 0.01);
}

TEST_CASE("a walker passes waypoints by its routes, and steps round a crate") {
    Town town;
    two_ways().lay(town);
    const std::vector<motes_vec3> points = {{7, 0, 7}, {7, 0, 2}, {3, 0, 2}};
    motes_geometry_def path = made_by(motes_geometry_def_init);
    path.points = points.data();
    path.point_count = points.size();
    motes_emitter_def def = traveller({3, 0, 7}, {});
    def.agent.goal_type = MOTES_GOAL_WAYPOINTS;
    def.agent.geometry = town.geometry(path);
    town.add(def);
    motes_collider_def crate = box({7, 0.5F, 4.5F}, {0.6F, 1, 0.6F});
    crate.response = MOTES_RESPONSE_STICK; // so that one touch would be the end
    town.add(crate);
    double most_z = 0;
    town.run(22, [&] { most_z = std::max<double>(most_z, town.x().z); });
    CHECK(most_z > 8.5);
    CHECK(distance(town.x(), {3, radius, 2}) < 0.05);
    CHECK(town.events().size() == 1);
}

TEST_CASE("a waypoint behind a wall is not passed by one who is born beside it") {
    Town town;
    two_ways().lay(town);
    const std::vector<motes_vec3> points = {{6.1F, 0, 5}, {1, 0, 5}};
    motes_geometry_def path = made_by(motes_geometry_def_init);
    path.points = points.data();
    path.point_count = points.size();
    motes_emitter_def def = traveller({3.9F, 0, 5}, {});
    def.agent.goal_type = MOTES_GOAL_WAYPOINTS;
    def.agent.geometry = town.geometry(path);
    def.agent.reach = 2.5F;
    town.add(def);
    double most_x = 0;
    town.run(15, [&] { most_x = std::max<double>(most_x, town.x().x); });
    CHECK(most_x > 5.9);
    CHECK(town.state() == MOTES_ARRIVED);
}

TEST_CASE("a lift takes a walker off the surface, and brings it back") {
    Town town;
    town.gravity(GENERATE(0.0F, 9.8F));
    two_ways().lay(town);
    const float top = GENERATE(0.0F, 0.2F);
    motes_collider_def def = box({2, top - 0.1F, 5}, {2, 0.2F, 2});
    def.movable = 1;
    const motes_collider lift = town.add(def);
    town.add(traveller({2, 0, 2}, {2, 0, 5}));
    town.run(5);
    for (const float rise : {0.0F, 3.0F, 0.0F, 3.0F}) {
        ok(motes_move(town, lift.id, {2, top - 0.1F + rise, 5}, nullptr, 3));
        town.run(4);
        CHECK(distance(town.x(), {2, top + radius + rise, 5}) < 0.02);
    }
}

TEST_CASE("a walker that is born inside a solid moves to the surface") {
    Town town;
    town.gravity(GENERATE(0.0F, 9.8F));
    town.plane(0, 0);
    town.add(box({-3, 1.5F, 5}, {5.5F, 3, 6}));
    two_ways().lay(town);
    town.add(traveller({-3, 0, 5}, {2, 0, 5}));
    town.run(5);
    CHECK(town.state() == MOTES_ARRIVED);
}

TEST_CASE("a crowd fills the room that its goal is in, and stops where it cannot") {
    Town town;
    const float width = GENERATE(9.0F, 1.0F);
    Plan().add(-12, -6, 0, 6).add(0, -0.5F, 1, 0.5F).add(1, -width / 2, 10, width / 2).lay(town);
    town.add(block({-5, 0, 0}, 8, 8, 0.8F, MOTES_GOAL_POINT, {5.5F, 0, 0}));
    town.run(80);
    CHECK(town.read<float>(MOTES_GOAL_STATE) == std::vector<float>(64, MOTES_ARRIVED));
    for (const motes_vec3 &velocity : town.read(MOTES_VELOCITY)) {
        CHECK(distance(velocity, {}) < 0.05);
    }
    CHECK((width == 1 || town.farthest_from_goal() < 4));
}

TEST_CASE("a walker gets past those who stand wedged in a passage") {
    Town town;
    Plan().add(0, -0.01F, 9, 0.01F).lay(town);
    motes_emitter_def stander = walker({4, radius, 0}, MOTES_GOAL_OFFSET, {}, 0);
    town.add(traveller({1, 0, 0}, {8, 0, 0}));
    town.place(town.add(stander), {{4, radius, 0}, {4.5F, radius, 0}});
    town.run(60);
    CHECK(town.farthest_from_goal() < 2 * radius);
}

TEST_CASE("a goal that creeps is reported once") {
    Town town;
    two_ways().lay(town);
    const bool is_reachable = GENERATE(true, false);
    motes_vec3 goal = {is_reachable ? 2.0F : -4.0F, 0, 5};
    town.add(traveller({1, 0, 5}, goal));
    town.run(6, [&] {
        goal.z += 0.002F;
        const motes_column column = {MOTES_GOAL, 0, &goal};
        const motes_query all = made_by(motes_query_init);
        ok(motes_particles_write(town, &all, &column, 1));
    });
    CHECK(town.events().size() == 1);
    CHECK(town.state() == (is_reachable ? MOTES_ARRIVED : MOTES_UNREACHABLE));
}

TEST_CASE("all arrive in a maze, on a small budget of work that is kept to") {
    Town town;
    const size_t goals = GENERATE(3U, 40U);
    maze(8, GENERATE(1U, 2U)).lay(town, 100);
    fill_maze(town, 8, 40, goals);
    uint32_t most_work = 0;
    town.run(110, [&] { most_work = std::max(most_work, routing(town).work); });
    CHECK(town.read<float>(MOTES_GOAL_STATE) == std::vector<float>(40, MOTES_ARRIVED));
    // The corners of the route that uses up the budget are still found. They are allowed two
    // passes over the maze's 254 triangles.
    CHECK(most_work < 100 + 40 + 2 * 254);
    CHECK((goals > 3 || routing(town).fields == 3));
}

TEST_CASE("a snapshot holds the surface, and a search that is under way") {
    Town town;
    maze(8, 3).lay(town, 20);
    fill_maze(town, 8, 30, 5);
    const motes_collider door = town.add(box({22, 1, 20}, {2, 2, 0.1F}));
    for (int round = 0; round < 12; round++) {
        town.step(5);
        const std::vector<char> before = snapshot_of(town);
        Town other;
        ok(motes_snapshot_restore(other, before.data(), before.size()));
        for (Town *world : {&town, &other}) {
            world->step(4);
            ok(motes_move(*world, door.id, {22, round % 4 == 3 ? 9.0F : 1, 20}, nullptr, 0.1));
            world->step(20);
        }
        const std::vector<char> after = snapshot_of(town);
        REQUIRE(snapshot_of(other) == after);
        ok(motes_snapshot_restore(town, before.data(), before.size()));
        town.step(4);
        ok(motes_move(town, door.id, {22, round % 4 == 3 ? 9.0F : 1, 20}, nullptr, 0.1));
        town.step(20);
        REQUIRE(snapshot_of(town) == after);
    }
}

TEST_CASE("with navigation off again, walkers stand on the colliders and go straight") {
    Town town;
    town.gravity();
    town.plane();
    const motes_geometry surface = two_ways().lay(town);
    town.add(traveller({1, 0, 4}, {9, 0, 4}));
    town.run(0.2);
    CHECK(motes_geometry_remove(town, surface) == MOTES_ERROR_STATE);
    ok(motes_world_set_navigation(town, nullptr));
    ok(motes_geometry_remove(town, surface));
    town.run(8);
    CHECK(town.read<float>(MOTES_DISTANCE_WALKED).at(0) == Approx(8).margin(0.1));
    CHECK(routing(town).triangles == 0);
}

TEST_CASE("a surface with no area, the wrong geometry and a 2D world are refused") {
    Town town;
    motes_navigation_def def = made_by(motes_navigation_def_init);
    CHECK(motes_world_set_navigation(town, &def) == MOTES_ERROR_ARGUMENT);
    CHECK_THAT(motes_error_message(), Catch::Contains("surface"));
    CHECK(Plan().add(0, 0, 0, 5, 0, 3).make(town, def.surface) == MOTES_ERROR_ARGUMENT);
    CHECK_THAT(motes_error_message(), Catch::Contains("no area"));
    motes_world_def flat = world_def();
    flat.lock = MOTES_LOCK_Y;
    const Town flatland(flat);
    ok(two_ways().make(flatland, def.surface));
    CHECK(motes_world_set_navigation(flatland, &def) == MOTES_ERROR_UNSUPPORTED);
}
