// Agents: goals, avoidance, walls and flocks.
#include "crowd/town.hpp"

using namespace crowds;

namespace {

// It walks at 1 m/s, which makes for round numbers.
motes_emitter_def stroller(motes_vec3 from, motes_goal_type goal_type, motes_vec3 goal = {},
                           uint64_t count = 1) {
    motes_emitter_def def = walker(from, goal_type, goal, count);
    def.agent.speed = {1, 1};
    return def;
}

motes_emitter_def birds(uint64_t count) {
    motes_emitter_def def = walker({}, MOTES_GOAL_NONE, {}, count);
    def.agent.type = MOTES_AGENT_FLOCK;
    return def;
}

} // namespace

TEST_CASE("a walker goes straight at its speed, slows to arrive, and keeps its heading") {
    Town town;
    town.add(stroller({1, 2, 0}, MOTES_GOAL_OFFSET, {3, 9, 4}));
    town.run(4);
    CHECK(distance(town.x(), {3.4F, 2, 3.2F}) < 1e-4);
    // From 0.5 m on, each step covers a tenth of what is left.
    town.run(1.5);
    CHECK(distance(town.x(), {4, 2, 4}) == Approx(0.5 * std::pow(0.9, 20)).epsilon(1e-3));
    town.run(10);
    CHECK(distance(town.v()) < 1e-4);
    CHECK(distance(town.read(MOTES_HEADING).at(0), {0.6F, 0, 0.8F}) < 1e-3);
}

TEST_CASE("a walker keeps to its limits of speed and acceleration") {
    Town town;
    motes_emitter_def def = stroller({}, MOTES_GOAL_NONE);
    def.agent.max_speed = 3;
    def.agent.max_acceleration = 2;
    town.add(def);
    town.write(0, MOTES_PREFERRED_VELOCITY, motes_vec3{0, 5, -10});
    town.run(1);
    CHECK(distance(town.v(), {0, 0, -2}) < 1e-4);
    town.run(1);
    CHECK(distance(town.v(), {0, 0, -3}) < 1e-4);
}

TEST_CASE("a walker's time scale slows it, and forces still move it in y") {
    Town town;
    motes_emitter_def def = stroller({}, MOTES_GOAL_POINT, {100, 0, 0});
    def.time_scale = 0.5F;
    town.add(def);
    town.gravity(2);
    town.run(2);
    CHECK(town.x().x == Approx(1));
    CHECK(distance(town.v(), {1, -2, 0}) < 1e-4);
}

TEST_CASE("two that meet head on each pass on the right") {
    Town town;
    town.place(town.add(stroller({}, MOTES_GOAL_MIRROR, {}, 0)), {{0, 0, 4}, {0, 0, -4}});
    town.run(4);
    // The first faces -z, so its right is +x. Each has made half the room, and a small gap.
    CHECK(town.x().x >= radius);
    CHECK(town.x().x < 1.2 * radius);
    CHECK(town.read(MOTES_POSITION).at(1).x == Approx(-town.x().x));
    town.run(6);
    CHECK(town.farthest_from_goal() < 0.05);
}

TEST_CASE("a ring of walkers crosses itself with no overlap") {
    Town town;
    motes_emitter_def def = stroller({}, MOTES_GOAL_MIRROR, {}, 0);
    def.agent.max_acceleration = GENERATE(INFINITY, 1.5F);
    town.place(town.add(def), ring(24, 4));
    double closest = INFINITY;
    town.run(25, [&] { closest = std::min(closest, town.closest_pair()); });
    CHECK(closest > 2 * radius - 1e-4);
    CHECK(town.farthest_from_goal() < radius);
}

TEST_CASE("a walker goes round one that is frozen, and ignores one on another floor") {
    Town town;
    town.add(stroller({-3, 0, 0}, MOTES_GOAL_POINT, {3, 0, 0}));
    float height = GENERATE(0.0F, 3.0F), widest = 0;
    town.add(stroller({0, height, 0}, MOTES_GOAL_POINT, {9, 0, 9}));
    town.write(1, MOTES_TIME_SCALE, 0.0F);
    town.run(10, [&] { widest = std::max(widest, std::abs(town.x().z)); });
    CHECK(widest == Approx(height == 0 ? 2 * radius : 0).epsilon(0.15));
    CHECK(distance(town.x(), {3, 0, 0}) < 0.05);
    CHECK(town.read(MOTES_POSITION).at(1) == motes_vec3{0, height, 0});
}

TEST_CASE("agents born at one point come apart") {
    Town town;
    town.add(GENERATE(stroller({5, 0, 5}, MOTES_GOAL_NONE, {}, 20), birds(20)));
    town.run(10);
    CHECK(town.stats().particles == 20);
    CHECK(town.closest_pair() > 1.9 * radius);
}

TEST_CASE("a crush of thousands does not shorten the sight of a distant pair") {
    Town alone, beside;
    for (Town *town : {&alone, &beside}) {
        town->place(town->add(stroller({}, MOTES_GOAL_MIRROR, {}, 0)), {{0, 0, 2}, {0, 0, -2}});
    }
    beside.add(stroller({500, 0, 0}, MOTES_GOAL_NONE, {}, 1200));
    alone.step(4);
    beside.step(4);
    CHECK(alone.x().x > 0);
    CHECK(beside.x() == alone.x());
}

TEST_CASE("waypoints are passed in turn, and move with the origin") {
    Town town;
    const std::vector<motes_vec3> points = {{4, 0, 0}, {4, 0, 4}, {0, 0, 4}};
    motes_geometry_def path = made_by(motes_geometry_def_init);
    path.points = points.data();
    path.point_count = points.size();
    motes_emitter_def def = stroller({}, MOTES_GOAL_WAYPOINTS);
    def.agent.geometry = town.geometry(path);
    def.agent.loop = GENERATE(0U, 1U);
    town.add(def);
    CHECK(motes_geometry_remove(town, def.agent.geometry) == MOTES_ERROR_STATE);
    ok(motes_world_shift_origin(town, {0, 0, 4}));
    std::vector<motes_vec3> goals, expected = {{4, 0, -4}, {4, 0, 0}, {0, 0, 0}};
    town.run(12, [&] { goals.push_back(town.read(MOTES_GOAL).at(0)); });
    goals.erase(std::unique(goals.begin(), goals.end()), goals.end());
    if (def.agent.loop) {
        expected.push_back(expected[0]);
    } else {
        CHECK(distance(town.x()) < 0.05);
    }
    CHECK(goals == expected);
}

TEST_CASE("a flow gives the velocity as a share of the speed") {
    Town town;
    std::vector<motes_vec3> vectors(8, {1, 0, 0});
    for (size_t node = 1; node < 8; node += 2) {
        vectors[node] = {0, 0, 1};
    }
    motes_geometry_def grid = made_by(motes_geometry_def_init);
    grid.type = MOTES_GEOMETRY_VECTOR_GRID;
    std::fill_n(grid.counts, 3, 2);
    grid.extent = {8, 8, 8};
    grid.vectors = vectors.data();
    motes_emitter_def def = stroller({8, 0, 0}, MOTES_GOAL_FLOW, {10, 0, 0});
    def.agent.geometry = town.geometry(grid);
    def.agent.speed = {2, 2};
    town.add(def);
    town.step();
    CHECK(distance(town.v(), {1.5F, 0, 0.5F}) < 1e-5);
}

TEST_CASE("a walker goes round each kind of obstacle without striking it") {
    Town town;
    motes_collider_def obstacle = box({}, {1, 2, 1});
    obstacle.type = GENERATE(MOTES_COLLIDER_BOX, MOTES_COLLIDER_SPHERE, MOTES_COLLIDER_CAPSULE,
                             MOTES_COLLIDER_GEOMETRY);
    if (obstacle.type == MOTES_COLLIDER_GEOMETRY) {
        std::vector<motes_vec3> prism;
        for (motes_vec3 corner : ring(5, 1)) {
            prism.insert(prism.end(), {{corner.x, -1, corner.z}, {corner.x, 1, corner.z}});
        }
        motes_geometry_def hull = made_by(motes_geometry_def_init);
        hull.type = MOTES_GEOMETRY_HULL;
        hull.points = prism.data();
        hull.point_count = prism.size();
        obstacle.geometry = town.geometry(hull);
    }
    obstacle.response = MOTES_RESPONSE_STICK; // so that one touch would be the end
    town.add(obstacle);
    town.add(stroller({-4, 0, 0}, MOTES_GOAL_POINT, {4, 0, 0}));
    town.run(16);
    INFO(obstacle.type);
    CHECK(town.farthest_from_goal() < 0.05);
}

TEST_CASE("seams in a wall and in the floor do not slow a walker") {
    Town town;
    for (float x : {0.0F, 2.0F, 4.0F}) {
        town.add(box({x, 0, 0.76F}, {2, 2, 1}));
        town.add(box({x, -0.76F, 0}, {2, 1, 9}));
    }
    town.add(stroller({}, MOTES_GOAL_POINT, {100, 0, 0}));
    town.run(4);
    CHECK(distance(town.x(), {4, radius - 0.26F, 0}) < 1e-4);
}

TEST_CASE("a walker backs away from a wall that comes toward it") {
    Town town;
    motes_collider_def wall = collider_def(MOTES_COLLIDER_PLANE);
    wall.normal = {1, 0, 0};
    wall.velocity = {1, 0, 0};
    town.add(wall);
    town.add(stroller({2, 0, 0}, MOTES_GOAL_NONE));
    // The gap is 0.5 m after 1.25 s, and from then on loses a tenth at each step.
    town.run(2.25);
    CHECK(town.x().x - 2.25 - radius == Approx(0.5 * std::pow(0.9, 20)).epsilon(1e-3));
}

TEST_CASE("a crowd gets through a doorway") {
    Town town;
    town.add(box({0, 0, 5.75F}, {0.2F, 2, 10}));
    town.add(box({0, 0, -5.75F}, {0.2F, 2, 10}));
    motes_emitter_def def = stroller({-3, 0, 0}, MOTES_GOAL_POINT, {1, 0, 0}, 0);
    def.shape = MOTES_SHAPE_GRID;
    def.counts[0] = def.counts[2] = 5;
    town.add(def);
    motes_collider_def way_out = collider_def(MOTES_COLLIDER_PLANE);
    way_out.position = {1, 0, 0};
    way_out.normal = {-1, 0, 0};
    way_out.response = MOTES_RESPONSE_KILL;
    town.add(way_out);
    town.run(20, [&] { REQUIRE(town.closest_pair() > 2 * radius - 1e-4); });
    CHECK(town.stats().particles == 0);
}

TEST_CASE("two birds settle where separation balances cohesion") {
    Town town;
    motes_emitter_def def = birds(0);
    def.agent.spacing = 2;
    town.place(town.add(def), {{0, 0, 0}, {0, 3, 0}});
    town.run(12);
    // 10 (1 - d / 2) = d
    CHECK(town.closest_pair() == Approx(10.0 / 6).epsilon(1e-3));
    CHECK(distance(town.v()) == Approx(1).epsilon(1e-3));
}

TEST_CASE("a flock lines up, and stays off the walls of its cage") {
    Town town;
    motes_collider_def cage = box({}, {16, 16, 16});
    cage.container = 1;
    cage.response = MOTES_RESPONSE_STICK;
    town.add(cage);
    motes_emitter_def def = birds(30);
    def.shape = MOTES_SHAPE_SPHERE;
    def.outer_radius = 2;
    def.velocity = {{-1, -1, -1}, {1, 1, 1}};
    town.add(def);
    double most_order = 0, farthest = 0;
    town.run(20, [&] {
        motes_vec3 sum = {};
        for (motes_vec3 heading : town.read(MOTES_HEADING)) {
            sum = {sum.x + heading.x, sum.y + heading.y, sum.z + heading.z};
        }
        most_order = std::max(most_order, distance(sum) / 30);
        for (motes_vec3 x : town.read(MOTES_POSITION)) {
            farthest = std::max<double>({farthest, std::abs(x.x), std::abs(x.y), std::abs(x.z)});
        }
    });
    CHECK(most_order > 0.95);
    CHECK(farthest > 7);
    CHECK(farthest <= 8 - radius);
}

TEST_CASE("agents come and go between steps, with the goals that the host gives") {
    Town town;
    motes_emitter emitter = town.add(stroller({}, MOTES_GOAL_OFFSET, {0, 0, 1}, 0));
    town.place(emitter, ring(40, 9));
    town.step();
    motes_vec3 given[2] = {{30, 0, 0}, {28, 0, 0}};
    const motes_column columns[] = {{MOTES_POSITION, 0, given}, {MOTES_GOAL, 0, given + 1}};
    ok(motes_particles_add(town, emitter, 1, columns, 2, nullptr));
    CHECK(town.read(MOTES_GOAL).front() == motes_vec3{9, 0, 1});
    CHECK(town.read(MOTES_HEADING).back() == motes_vec3{-1, 0, 0});
    motes_query first_few = query_of(7);
    ok(motes_particles_remove(town, &first_few));
    town.run(5);
    CHECK(town.read(MOTES_GOAL).back() == given[1]);
    CHECK(town.farthest_from_goal() < 0.01);
}

TEST_CASE("settings that make no agent are refused by name") {
    Town town;
    using Edit = std::pair<std::string, void (*)(motes_agent_def &)>;
    Edit edit =
        GENERATE(Edit{"neighbors", [](motes_agent_def &a) { a.neighbors = 33; }},
                 Edit{"range", [](motes_agent_def &a) { a.range = 0; }},
                 Edit{"horizon", [](motes_agent_def &a) { a.horizon = NAN; }},
                 Edit{"max_speed", [](motes_agent_def &a) { a.max_speed = 0.5F; }},
                 Edit{"type", [](motes_agent_def &a) { a.type = MOTES_AGENT_NONE; }},
                 Edit{"geometry", [](motes_agent_def &a) { a.goal_type = MOTES_GOAL_FLOW; }});
    motes_emitter_def def = stroller({}, MOTES_GOAL_POINT);
    edit.second(def.agent);
    CHECK(motes_emitter_add(town, &def, nullptr) == MOTES_ERROR_ARGUMENT);
    CHECK_THAT(motes_error_message(), Catch::Contains(edit.first));
}

TEST_CASE("an agent's type is fixed, and a shard has no agents") {
    Town town;
    motes_emitter_def def = birds(1);
    CHECK(motes_emitter_set(town, town.add(emitter_def()), &def) == MOTES_ERROR_ARGUMENT);
    motes_world_def half = world_def();
    half.shard_count = 2;
    CHECK(motes_emitter_add(Sim(half), &def, nullptr) != MOTES_OK);
    CHECK_THAT(motes_error_message(), Catch::Contains("agents"));
}

TEST_CASE("a walker's default speed is a person's, and a bird's is 1") {
    Town town;
    motes_emitter_def slow = walker({}, MOTES_GOAL_NONE), fast = slow;
    slow.agent.max_speed = 1.2F;
    fast.agent.speed.min = 2;
    for (const motes_emitter_def &def : {walker({}, MOTES_GOAL_NONE), birds(1), slow, fast}) {
        town.add(def);
    }
    CHECK(town.read<float>(MOTES_PREFERRED_SPEED) == std::vector<float>{1.34F, 1, 1.2F, 2});
}

TEST_CASE("a walker reports its arrival once for each goal, and counts its strides") {
    Town town;
    motes_emitter_def def = stroller({}, MOTES_GOAL_POINT, {3, 0, 4});
    def.events = MOTES_EVENT_ARRIVAL;
    motes_emitter_def flag = emitter_def();
    flag.parent = town.add(def);
    flag.triggers = MOTES_EVENT_ARRIVAL;
    flag.count = 2;
    town.add(flag);
    town.run(3);
    CHECK(town.read<float>(MOTES_GROUND_SPEED).at(0) == Approx(1));
    CHECK(town.read<float>(MOTES_DISTANCE_WALKED).at(0) == Approx(3));
    CHECK(town.state() == MOTES_UNDER_WAY);
    town.run(7);
    town.write(0, MOTES_GOAL, motes_vec3{3, 0, 4});
    town.run(1);
    const std::vector<motes_event> events = town.events();
    REQUIRE(events.size() == 1);
    // It brakes from 0.5 m, by a tenth at each step, and arrives within its radius.
    CHECK(events[0].time == Approx(4.5 + 7.0 / hertz).margin(0.051));
    CHECK(events[0].kind == MOTES_EVENT_ARRIVAL);
    CHECK(distance(events[0].position, {3, 0, 4}) == Approx(radius).margin(0.026));
    CHECK(town.state() == MOTES_ARRIVED);
    CHECK(town.stats().particles == 3);

    town.write(0, MOTES_GOAL, motes_vec3{3, 0, 6});
    CHECK(town.state() == MOTES_UNDER_WAY);
    town.run(9);
    CHECK(town.events().size() == 1);
    CHECK(town.read<float>(MOTES_DISTANCE_WALKED).at(0) == Approx(7).epsilon(1e-3));
}

TEST_CASE("a bird passes a waypoint that lies inside its tightest turn") {
    Town town;
    const std::vector<motes_vec3> points = {{20, 0, 0}, {20, 0, 6}, {0, 0, 6}, {0, 0, 60}};
    motes_geometry_def path = made_by(motes_geometry_def_init);
    path.points = points.data();
    path.point_count = points.size();
    motes_emitter_def def = birds(1);
    def.agent.goal_type = MOTES_GOAL_WAYPOINTS;
    def.agent.geometry = town.geometry(path);
    def.agent.speed = {5, 5};
    def.agent.max_acceleration = GENERATE(INFINITY, 3.0F);
    town.add(def);
    town.run(40);
    CHECK(town.state() == MOTES_ARRIVED);
}
