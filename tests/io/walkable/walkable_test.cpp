// Walkable surfaces that are made from a scene's colliders.
#include "io/scratch.hpp"

#include <motes/io/navigation.h>
#include <motes/motes.h>

#include <cmath>

namespace walkable {
namespace {

const std::string opening =
    "motes: 1\ntime: {step_rate: 20}\nnavigation: {}\nforces: [{type: gravity}]\n";

std::string one_walker(const std::string &from, const std::string &to,
                       const std::string &more = "") {
    return opening + "emitters: [{count: 1, radius: 0.25, shape: {position: " + from +
           "}, agent: {goal: {point: " + to + "}" + more + "}}]\n";
}

template <typename Value>
Value first(const World &world, uint32_t attribute) {
    Value value{};
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = 1;
    const motes_column column = {attribute, 0, &value};
    REQUIRE(motes_particles_read(world.get(), &query, &column, 1, nullptr) == MOTES_OK);
    return value;
}

float state_after(const std::string &text, uint64_t seconds) {
    return first<float>(world_of(load(text), 20 * seconds), MOTES_GOAL_STATE);
}

std::string refusal(const std::string &text) {
    motes_scene *scene = nullptr;
    CHECK(try_load(text, {}, &scene) != MOTES_OK);
    return motes_error_message();
}

bool lacks_recast() {
    if (!motes_can_build_walkable()) {
        CHECK_THAT(refusal(one_walker("[0, 0, 0]", "[1, 0, 0]")), Catch::Contains("librecast-dev"));
    }
    return !motes_can_build_walkable();
}

} // namespace

TEST_CASE("a walker finds the door in a wall, at any angle to the cells") {
    if (lacks_recast()) {
        return;
    }
    const int degrees = GENERATE(0, 20, 45);
    const double sine = std::sin(degrees * M_PI / 180), cosine = std::cos(degrees * M_PI / 180);
    std::string text = one_walker("[-3, 0.25, 0]", "[3, 0, 0]") +
                       "colliders:\n  - {type: box, position: [0, -1, 0], size: [10, 2, 10]}\n";
    for (const double along : {-3.4, 7.4}) { // which leaves 0.8 m at 2 m
        text += "  - {type: box, size: [0.2, 3, 10], rotation: [0, " + std::to_string(degrees) +
                ", 0], position: [" + std::to_string(along * sine) + ", 1.5, " +
                std::to_string(along * cosine) + "]}\n";
    }
    const World world = world_of(load(text), 200);
    CHECK(first<float>(world, MOTES_GOAL_STATE) == MOTES_ARRIVED);
    CHECK(first<motes_vec3>(world, MOTES_POSITION).y == Approx(0.25).margin(1e-4));
}

TEST_CASE("the surface heeds step_height, height and max_slope") {
    if (lacks_recast()) {
        return;
    }
    using Case = std::pair<std::string, std::string>;
    const Case barrier =
        GENERATE(Case{"{type: box, size: [2, 1.1, 9]}", "step_height: 0.6"},
                 Case{"{type: box, size: [2, 2, 9], position: [0, 2.5, 0]}", "height: 1.4"},
                 Case{"{type: hull, points: [[-1, 0, -4], [1, 0, -4], [0, 1.3, -4], [-1, 0, 4], "
                      "[1, 0, 4], [0, 1.3, 4]]}",
                      "max_slope: 60"});
    const std::string level =
        "colliders: [{type: box, position: [0, -1, 0], size: [8, 2, 3]}, " + barrier.first + "]";
    INFO(level);
    CHECK(state_after(one_walker("[-3, 0.25, 0]", "[3, 0, 0]") + level, 8) == MOTES_UNREACHABLE);
    CHECK(state_after(one_walker("[-3, 0.25, 0]", "[3, 0, 0]", ", " + barrier.second) + level, 8) ==
          MOTES_ARRIVED);
}

TEST_CASE("planes and containers are floors and walls, and a bare plane costs no cells") {
    if (lacks_recast()) {
        return;
    }
    CHECK(state_after(one_walker("[0, 1, 0]", "[900, 0, 900]") + "colliders: [{type: plane}]", 2) ==
          MOTES_UNDER_WAY);
    const std::string walls =
        GENERATE("[{type: plane}, {type: plane, position: [2, 0, 0], normal: [-1, 0, 0]}]",
                 "[{type: box, container: true, position: [0, 2, 0], size: [4, 4, 4]}]",
                 "[{type: plane}, {type: box, position: [4, 1.4, 0], size: [4, 3, 9]}]");
    const World world =
        world_of(load(one_walker("[0, 1, 0]", "[3.5, 0, 0]") + "colliders: " + walls), 100);
    INFO(walls);
    CHECK(first<float>(world, MOTES_GOAL_STATE) == MOTES_UNREACHABLE);
    CHECK(first<motes_vec3>(world, MOTES_POSITION).x == Approx(1.75).margin(0.05));
}

TEST_CASE("a walker follows a heightfield across tiles") {
    if (lacks_recast()) {
        return;
    }
    const World world = world_of(
        load(one_walker("[-19, 3, 0]", "[19, 0, 0]") +
             "colliders: [{type: heightfield, size: [40, 4, 3], heights: [[0, 1, 0], [0, 1, 0]]}]"),
        20);
    for (int second = 0; second < 30; second++) {
        const auto at = first<motes_vec3>(world, MOTES_POSITION);
        REQUIRE(at.y == Approx(0.25 + 4 - std::abs(at.x) / 5).margin(0.1));
        REQUIRE(motes_world_step(world.get(), 20) == MOTES_OK);
    }
    CHECK(first<float>(world, MOTES_GOAL_STATE) == MOTES_ARRIVED);
}

TEST_CASE("a door with keys closes a corridor wherever it comes to rest") {
    if (lacks_recast()) {
        return;
    }
    const std::string text = one_walker("[-9, 0.25, 0]", "[9, 0, 0]") + R"(colliders:
  - {type: box, position: [0, -1, 0], size: [20, 2, 3]}
  - {type: box, size: [0.1, 2, 3], position: {keys: [[1, [0, 5, 0]], [2, [0, 1, 0]], [9, [0, 1, 0]], [10, [0, 5, 0]]]}}
)";
    const World world = world_of(load(text), 170);
    CHECK(first<float>(world, MOTES_GOAL_STATE) == MOTES_UNREACHABLE);
    CHECK(first<motes_vec3>(world, MOTES_POSITION).x == Approx(-0.4).margin(0.15));
    REQUIRE(motes_world_step(world.get(), 200) == MOTES_OK);
    CHECK(first<float>(world, MOTES_GOAL_STATE) == MOTES_ARRIVED);
}

TEST_CASE("a level with no ground, or too much, is refused with the cause") {
    if (lacks_recast()) {
        return;
    }
    const std::string walker = one_walker("[0, 0, 0]", "[1, 0, 0]");
    CHECK_THAT(refusal(walker),
               Catch::Contains("s.yaml:3") && Catch::Contains("no still collider"));
    CHECK_THAT(refusal(walker + "colliders: [{type: plane, normal: [0, 0, 1]}]"),
               Catch::Contains("y is up"));
    CHECK_THAT(refusal(walker + "colliders: [{type: box, size: [5000, 1, 5000]}]"),
               Catch::Contains("too large"));
    CHECK_THAT(refusal(walker + "colliders: [{type: box, size: [1e15, 1, 1e15]}]"),
               Catch::Contains("too large"));
    CHECK_THAT(refusal(walker + "lock: y"), Catch::Contains("lock"));
}

TEST_CASE("a scene may give its own surface") {
    const Scratch scratch;
    std::ofstream(scratch / "l.obj")
        << "v 0 0 0\nv 5 0 0\nv 5 0 1\nv 0 0 1\nv 4 0 1\nv 5 0 5\nv 4 0 5\nf 1 2 3 4\nf 5 3 6 7\n";
    const std::string file = "navigation.file=" + scratch / "l.obj";
    const World world =
        world_of(load(one_walker("[0.5, 0.25, 0.5]", "[4.5, 0, 4.5]"), {file.c_str()}), 160);
    CHECK(first<float>(world, MOTES_GOAL_STATE) == MOTES_ARRIVED);
    CHECK(first<float>(world, MOTES_DISTANCE_WALKED) == Approx(7.2).margin(0.3));
}

} // namespace walkable
