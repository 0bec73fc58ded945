// An instance's delay and duration.
#include "step/effects/effects.hpp"

TEST_CASE("a delayed instance begins at its own moment within a step") {
    Sim sim;
    const motes_effect effect = effect_of(sim);
    motes_emitter_def shot = part_of(effect, 2, 1);
    shot.bursts[0] = {0, 0.25, 1, 2};
    shot.velocity = {{3, 0, 0}, {3, 0, 0}};
    sim.add(shot);
    motes_instance_def def = at({}, 0, 2);
    def.delay = 0.41;
    const motes_instance instance = spawn(sim, effect, def);
    sim.step(12);
    CHECK(sim.stats().born == 0);
    CHECK(motes_instance_alive(sim, instance));
    sim.step(9); // to 0.7 of its own seconds
    const auto x = sim.read<motes_vec3>(MOTES_POSITION);
    REQUIRE(x.size() == 4);
    CHECK(x[0].x == Approx(3 * 0.29).margin(1e-4));
    CHECK(x[2].x == Approx(3 * 0.29).margin(1e-4));
    CHECK(x[3].x == Approx(3 * 0.04).margin(1e-4));
    sim.step(60);
    CHECK_FALSE(motes_instance_alive(sim, instance));
}

TEST_CASE("a delay changes nothing but when an instance plays") {
    Sim prompt;
    Sim late;
    motes_instance_def def = at({0, 20, 0}, 5);
    spawn(prompt, explosion(prompt), def);
    def.delay = 0.5;
    spawn(late, explosion(late), def);
    prompt.step(20);
    late.step(50);
    const auto expected = prompt.read<motes_vec3>(MOTES_POSITION);
    const auto found = late.read<motes_vec3>(MOTES_POSITION);
    REQUIRE(expected.size() > 30);
    REQUIRE(found.size() == expected.size());
    for (size_t i = 0; i < found.size(); i++) {
        CHECK(distance(found[i], expected[i]) < 1e-3);
    }
}

TEST_CASE("a duration ends an instance's own births, and not its trails") {
    Sim sim;
    const motes_effect effect = effect_of(sim);
    motes_emitter_def rocket = part_of(effect, 0, 1);
    rocket.rate = 1000;
    rocket.bursts[0] = {0.001, 0.002, 1, 0};
    motes_emitter_def tail = part_of(effect, 0, 0.1F);
    tail.parent = sim.add(rocket);
    tail.rate = 10;
    sim.add(tail);
    motes_instance_def def = at({});
    def.delay = 0.1;
    def.duration = 0.0045;
    const motes_instance instance = spawn(sim, effect, def);
    sim.step(30);
    auto stats = sized<motes_emitter_stats>();
    ok(motes_emitter_get_stats(sim, tail.parent, &stats));
    CHECK(stats.born == 4 + 2);
    sim.step(60);
    CHECK(sim.stats().born == 6 + 6 * 10);
    CHECK_FALSE(motes_instance_alive(sim, instance));
}

TEST_CASE("an instance that is stopped during its delay never plays") {
    Sim sim;
    motes_instance_def def = at({});
    def.delay = 0.1;
    const motes_instance instance = spawn(sim, explosion(sim), def);
    def.delay = 0.2;
    CHECK(motes_instance_set(sim, instance, &def) == MOTES_ERROR_ARGUMENT);
    ok(motes_instance_stop(sim, instance));
    sim.step(30);
    CHECK(sim.stats().born == 0);
    CHECK(sim.stats().instances == 0);
}
