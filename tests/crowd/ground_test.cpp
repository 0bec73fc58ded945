// Walkers that follow the ground, with no navigation.
#include "crowd/town.hpp"

using namespace crowds;

namespace {

motes_vec3 normal_of_slope(float degrees) {
    const float angle = degrees * 3.14159265F / 180;
    return {-std::sin(angle), std::cos(angle), 0};
}

// Its top is at `height`, from x on.
motes_collider_def terrace(float x, float height) {
    return box({x + 10, height - 2, 0}, {20, 4, 40});
}

motes_emitter_def eastward(float from = -2) {
    return walker({from, radius, 0}, MOTES_GOAL_POINT, {6, 0, 0});
}

} // namespace

TEST_CASE("a walker takes a step up or down, unless it is higher than its step_height") {
    Town town;
    town.gravity(GENERATE(0.0F, 9.8F));
    const float height = GENERATE(0.1F, 0.4F, 0.45F, -0.4F, -0.45F, -1.9F);
    motes_emitter_def def = eastward();
    def.agent.step_height = GENERATE(MOTES_AGENT_DEFAULT, 0.5F);
    town.add(terrace(-20, 0));
    town.add(terrace(0, height));
    town.add(def);
    town.run(10);
    const bool passes = std::abs(height) <= std::max(def.agent.step_height, 0.4F);
    CAPTURE(height, town.x());
    CHECK((town.x().x > 5.9) == passes);
    CHECK(town.x().y == Approx(radius + (passes ? height : 0)).margin(passes ? 1e-3 : radius));
}

TEST_CASE("a sideways force moves only a walker whose acceleration is less") {
    Town town;
    town.plane(0, 0);
    motes_force_def push = made_by(motes_force_def_init);
    push.acceleration = {4, -9.8F, 0};
    town.add(push);
    motes_emitter_def def = walker({0, radius, 0}, MOTES_GOAL_NONE);
    def.agent.max_acceleration = GENERATE(INFINITY, 1.0F);
    def.agent.max_speed = 100;
    town.add(def);
    town.run(2);
    const double expected = std::max(4.0 - def.agent.max_acceleration, 0.0) * 2 * 2 / 2;
    CHECK(town.x().x == Approx(expected).epsilon(0.06).margin(0.011));
}

TEST_CASE("a walker that falls walks no distance") {
    Town town;
    town.gravity();
    town.add(eastward());
    town.run(1);
    CHECK(town.read<float>(MOTES_DISTANCE_WALKED).at(0) == 0);
}

TEST_CASE("a walker climbs stairs at its speed without sinking into them") {
    Town town;
    town.gravity();
    town.plane(0, 0.6F);
    for (int step = 0; step < 12; step++) {
        town.add(terrace(0.28F * static_cast<float>(step), 0.18F * static_cast<float>(step + 1)));
    }
    town.add(eastward());
    town.run(5, [&] {
        REQUIRE(town.x().y >
                0.18F * std::clamp(std::ceil(town.x().x / 0.28F), 0.0F, 12.0F) + radius - 1e-3);
    });
    CHECK(distance(town.x(), {5 * 1.34F - 2, 12 * 0.18F + radius, 0}) < 1e-3);
}

TEST_CASE("neither friction nor a slope holds back a walker with little acceleration") {
    Town town(GENERATE(from_range(all_integrators())), hertz);
    town.gravity();
    town.plane(0, 0.6F);
    town.plane(0, 0.6F, {}, normal_of_slope(30));
    town.add(terrace(3, 1.6F)); // its side is hidden under the ramp
    motes_emitter_def def = eastward();
    def.agent.max_acceleration = 5;
    town.add(def);
    town.run(9);
    CHECK(town.x().x == Approx(6).margin(0.05));
    const motes_vec3 normal = normal_of_slope(30);
    CHECK(normal.x * town.x().x + normal.y * town.x().y == Approx(radius).margin(0.01));
}

TEST_CASE("a slope beyond max_slope is a wall") {
    Town town;
    town.gravity();
    town.plane();
    town.plane(0, 0, {}, normal_of_slope(50));
    motes_emitter_def def = eastward();
    const bool is_nimble = GENERATE(false, true);
    def.agent.max_slope = is_nimble ? 1 : def.agent.max_slope;
    town.add(def);
    town.run(9);
    CHECK((town.x().x > 5.9) == is_nimble);
    CHECK((town.x().y < 2 * radius) == !is_nimble);
}

TEST_CASE("an idle walker stays where it is on a slope") {
    Town town;
    town.gravity();
    town.plane(0, 0, {}, normal_of_slope(20));
    town.add(walker({0, 1, 0}, MOTES_GOAL_NONE));
    town.run(5);
    CHECK(distance(town.x(), {0, radius / normal_of_slope(20).y, 0}) < 0.01);
}

TEST_CASE("a walker passes under only what is higher than it") {
    Town town;
    town.gravity();
    town.plane();
    const float headroom = GENERATE(1.5F, 1.9F);
    town.add(box({2, headroom + 0.1F, 0}, {1, 0.2F, 60}));
    town.add(eastward());
    town.run(9);
    CHECK((town.x().x > 5.9) == (headroom > 1.8));
    CHECK(town.x().y == Approx(radius).margin(1e-3));
}

TEST_CASE("a platform carries a walker, who falls once it is gone") {
    Town town;
    town.gravity();
    town.plane(0, 0, {0, -3, 0});
    motes_collider_def platform = box({0, -0.5F, 0}, {2, 1, 2});
    platform.velocity = {1, 0.5F, 0};
    const motes_collider handle = town.add(platform);
    town.add(walker({0, radius, 0}, MOTES_GOAL_NONE));
    town.run(4);
    CHECK(distance(town.x(), {4, 2 + radius, 0}) < 0.06);
    CHECK(town.read<float>(MOTES_DISTANCE_WALKED).at(0) < 0.06);
    ok(motes_collider_remove(town, handle));
    town.run(2);
    CHECK(town.x().y == Approx(radius - 3).margin(1e-3));
}

TEST_CASE("a walker that is thrown up flies as any particle does, and lands") {
    Town town(MOTES_VELOCITY_VERLET, hertz);
    town.gravity(10);
    town.plane();
    town.add(walker({0, radius, 0}, MOTES_GOAL_NONE));
    town.run(1);
    town.write(0, MOTES_IMPULSE, motes_vec3{0, 5, 0});
    town.run(0.5);
    CHECK(town.x().y == Approx(radius + 1.25).margin(1e-3));
    town.run(1);
    CHECK(town.x().y == Approx(radius).margin(1e-3));
}

TEST_CASE("a walker with contacts climbs a step too, and a low collider that kills takes it") {
    Town town;
    const motes_contacts_def contacts = made_by(motes_contacts_def_init);
    ok(motes_world_set_contacts(town, GENERATE(true, false) ? &contacts : nullptr));
    town.gravity();
    town.plane(0, 0.6F);
    town.add(terrace(0, 0.3F));
    motes_collider_def pad = box({5, 0.3F, 0}, {1, 0.1F, 1});
    pad.response = MOTES_RESPONSE_KILL;
    town.add(pad);
    town.add(eastward());
    town.run(4);
    CHECK(distance(town.x(), {4 * 1.34F - 2, 0.3F + radius, 0}) < 0.1);
    town.run(1.5);
    CHECK(town.stats().particles == 0);
}
