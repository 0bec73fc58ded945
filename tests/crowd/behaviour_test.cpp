// Walkers with default settings, against what has been measured of people.
#include "crowd/town.hpp"

using namespace crowds;

namespace {

void add_corridor(Town &town, float width) {
    town.plane(0, 0, {0, 0, -width / 2}, {0, 0, 1});
    town.plane(0, 0, {0, 0, width / 2}, {0, 0, -1});
}

double mean_speed(const Town &town) {
    double sum = 0;
    for (const float speed : town.read<float>(MOTES_GROUND_SPEED)) {
        sum += speed;
    }
    return sum / static_cast<double>(town.stats().particles);
}

} // namespace

// U. Weidmann, Transporttechnik der Fussgaenger, Schriftenreihe des IVT 90, ETH Zurich, 1993.
TEST_CASE("speed falls with density as on Weidmann's curve") {
    Town town;
    const float spacing = 1 / std::sqrt(GENERATE(0.5F, 1.0F, 1.5F, 2.0F, 2.5F, 3.0F));
    const float columns = std::round(4 / spacing), window = 10;
    add_corridor(town, columns * spacing);
    town.add(block({}, static_cast<uint32_t>(36 / spacing), static_cast<uint32_t>(columns), spacing,
                   MOTES_GOAL_OFFSET, {1000, 0, 0}));
    town.run(4);
    double count = 0, speeds = 0;
    for (int second = 0; second < 4; second++) {
        town.run(1);
        const std::vector<motes_vec3> places = town.read(MOTES_POSITION),
                                      velocities = town.read(MOTES_VELOCITY);
        for (size_t i = 0; i < places.size(); i++) {
            count += std::abs(places[i].x) < window / 2 ? 1 : 0;
            speeds += std::abs(places[i].x) < window / 2 ? velocities[i].x : 0;
        }
    }
    const double density = count / 4 / (window * columns * spacing);
    CAPTURE(density);
    CHECK(density == Approx(1 / (spacing * spacing)).epsilon(0.1));
    CHECK(speeds / count ==
          Approx(1.34 * (1 - std::exp(-1.913 * (1 / density - 1 / 5.4)))).epsilon(0.2));
}

// Design handbooks give 1.2 to 1.6, and experiments up to about 2.1: A. Seyfried and others, New
// insights into pedestrian flow through bottlenecks, Transportation Science 43, 2009.
TEST_CASE(
    "a door lets through 1.2 to 2.1 walkers a second for each metre, and leaves none behind") {
    Town town;
    const float width = GENERATE(1.0F, 1.5F, 2.5F);
    town.add(box({0, 0, width / 2 + 10}, {0.2F, 4, 20}));
    town.add(box({0, 0, -width / 2 - 10}, {0.2F, 4, 20}));
    motes_collider_def way_out = collider_def(MOTES_COLLIDER_PLANE);
    way_out.position = {1, 0, 0};
    way_out.normal = {-1, 0, 0};
    way_out.response = MOTES_RESPONSE_KILL;
    town.add(way_out);
    town.add(block({-5, 0, 0}, 10, 10, 0.8F, MOTES_GOAL_POINT, {1.5F, 0, 0}));
    int steps = 0;
    town.run(90, [&] { steps += town.stats().particles <= 90 && town.stats().particles > 15; });
    const double flow = 75.0 * hertz / steps / width;
    CHECK(flow > 1.2);
    CHECK(flow < 2.1);
    CHECK(town.stats().particles == 0);
}

// The order parameter is that of M. Rex and H. Loewen, Physical Review E 75, 051402, 2007, in the
// form that is used for pedestrians: 1 if each strip of the corridor goes one way, and near 0 if
// the two ways are mixed.
TEST_CASE("opposing crowds form lanes, and pass each other with no overlap") {
    Town town;
    add_corridor(town, 4);
    for (const float side : {-1.0F, 1.0F}) {
        motes_emitter_def def =
            block({11 * side, 0, 0}, 25, 5, 0.8F, MOTES_GOAL_OFFSET, {-100 * side, 0, 0});
        def.agent.speed = {1.3F, 1.3F};
        town.add(def);
    }
    town.run(35);
    std::vector<motes_vec3> places = town.read(MOTES_POSITION);
    double counts[8][2] = {}, order = 0, present = 0;
    for (size_t i = 0; i < places.size(); i++) {
        counts[std::clamp(static_cast<int>(2 * places[i].z + 4), 0, 7)][i / 125] +=
            std::abs(places[i].x) < 3 ? 1 : 0;
    }
    for (const auto &strip : counts) {
        order += std::pow(strip[0] - strip[1], 2) / std::max(strip[0] + strip[1], 1.0);
        present += strip[0] + strip[1];
    }
    CHECK(present > 30);
    CHECK(order / present > 0.7);
    for (int second = 35; second < 120; second += 5) {
        town.run(5);
        REQUIRE(town.closest_pair() > 2 * radius - 1e-3);
    }
    places = town.read(MOTES_POSITION);
    const auto by_x = [](motes_vec3 a, motes_vec3 b) { return a.x < b.x; };
    CHECK(std::min_element(places.begin(), places.begin() + 125, by_x)->x >
          std::max_element(places.begin() + 125, places.end(), by_x)->x);
}

TEST_CASE("walkers with one goal come to rest around it, and all arrive") {
    Town town;
    motes_emitter_def def = block({-8, 0, 0}, 6, 5, 1, MOTES_GOAL_POINT, {});
    def.events = MOTES_EVENT_ARRIVAL;
    town.add(def);
    town.run(30);
    town.run(2, [&] { REQUIRE(mean_speed(town) < 0.01); });
    CHECK(town.farthest_from_goal() < 5);
    CHECK(town.events().size() == 30);
}

TEST_CASE("a queue gathers round its goal, and does not stop in a line") {
    Town town;
    motes_emitter_def def = walker({-9, radius, 0}, MOTES_GOAL_POINT, {}, 0);
    def.rate = 1;
    def.stop = 40;
    town.plane(0, 0);
    town.add(def);
    town.run(60);
    // 40 discs that touch in a hexagonal lattice fill a circle of 1.66 m.
    CHECK(town.farthest_from_goal() < 1.6 * 1.66);
    CHECK(mean_speed(town) < 0.01);
    CHECK(town.read<float>(MOTES_GOAL_STATE) == std::vector<float>(40, MOTES_ARRIVED));
}

TEST_CASE("a walker gets past a row of bystanders, who then go back") {
    Town town;
    motes_emitter_def row = block({}, 1, 12, 0.6F, MOTES_GOAL_OFFSET, {});
    row.jitter = 0;
    town.add(row);
    town.add(walker({-5, 0, 0.05F}, MOTES_GOAL_POINT, {6, 0, 0}));
    town.run(15);
    CHECK(town.farthest_from_goal() < 0.1);
}
