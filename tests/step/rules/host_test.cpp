// Rules and their parameters, as a host changes, times and stores them.
#include "support/heap.hpp"
#include "support/rules.hpp"
#include "support/timed_game.hpp"

#include <set>

namespace rule_host {

motes_emitter_def resting(uint64_t count, motes_effect effect = {}) {
    motes_emitter_def def = emitter_def();
    def.count = count;
    def.effect = effect;
    return def;
}

motes_effect new_effect(Sim &sim) {
    motes_effect effect{};
    ok(motes_effect_add(sim, nullptr, &effect));
    return effect;
}

motes_instance spawn_with(Sim &sim, motes_effect effect,
                          const std::vector<motes_parameter_value> &values, uint64_t seed = 0) {
    motes_instance_def def = made_by(motes_instance_def_init);
    def.parameters = values.data();
    def.parameter_count = values.size();
    def.seed = seed;
    motes_instance instance{};
    ok(motes_effect_spawn(sim, effect, &def, &instance));
    return instance;
}

using Floats = std::vector<float>;

} // namespace rule_host

using namespace rule_host;

TEST_CASE("rules can be given to a running emitter, and taken from it") {
    Sim sim;
    const motes_emitter emitter = sim.add(resting(50));
    sim.step(10);
    const motes_rules rules = add_rules(
        sim, {{MOTES_RULE_FORCE, "acceleration.x = 6;"}, {MOTES_RULE_STEP, "opacity = rand(0);"}});
    sim.change(emitter, [&](motes_emitter_def &def) { def.rules = rules; });
    CHECK(motes_world_uses(sim, MOTES_OPACITY));
    CHECK(!motes_world_uses(sim, MOTES_COLOR));
    sim.step(10);
    const Floats drawn = sim.read<float>(MOTES_OPACITY);
    CHECK(std::set<float>(drawn.begin(), drawn.end()).size() == 50);
    CHECK(motes_rules_remove(sim, rules) == MOTES_ERROR_STATE);

    sim.change(emitter, [](motes_emitter_def &def) { def.rules = {}; });
    ok(motes_rules_remove(sim, rules));
    sim.step(10);
    CHECK(distance(sim.v(), {1, 0, 0}) < 1e-5);
    CHECK(sim.read<float>(MOTES_OPACITY) == drawn);
}

TEST_CASE("rules that could not be given for lack of memory change no later random number") {
    const auto play = [](long allowed) {
        Heap heap;
        Sim sim(heap.world());
        const motes_contacts_def contacts = made_by(motes_contacts_def_init);
        ok(motes_world_set_contacts(sim, &contacts));
        motes_emitter_def def = fountain_def(100);
        const motes_emitter emitter = sim.add(def);
        def.rules = add_rules(sim, {{MOTES_RULE_STEP, "opacity = rand(0);"}});
        def.radius = {0.1F, 0.1F};
        def.rate = 1000; // the solver's room comes after the pool's arrays
        sim.step(5);
        if (allowed >= 0) {
            heap.allowed = heap.calls + allowed;
            REQUIRE(motes_emitter_set(sim, emitter, &def) == MOTES_ERROR_MEMORY);
        }
        sim.step(5);
        ok(motes_emitter_set(sim, emitter, &def));
        sim.step();
        return sim.read<float>(MOTES_OPACITY);
    };
    const long allowed = GENERATE(0, 1);
    CHECK(play(allowed) == play(-1));
}

TEST_CASE("a rule wakes a sleeping body") {
    const motes_rule_block block = GENERATE(MOTES_RULE_FORCE, MOTES_RULE_STEP);
    CAPTURE(block);
    Sim sim;
    const motes_contacts_def contacts = made_by(motes_contacts_def_init);
    ok(motes_world_set_contacts(sim, &contacts));
    sim.gravity();
    sim.plane();
    motes_parameter_def lift = parameter_def("lift", 0);
    const motes_parameter handle = add_parameter(sim, lift);
    motes_emitter_def def = resting(1);
    def.position.y = 0.1F;
    def.radius = {0.1F, 0.1F};
    add_ruled(sim, def,
              {{block, block == MOTES_RULE_FORCE ? "acceleration.y = lift;"
                                                 : "velocity.y += lift * dt;"}});
    sim.step(120);
    REQUIRE(sim.v() == motes_vec3{});
    lift.value.x = 19.8F;
    ok(motes_parameter_set(sim, handle, &lift));
    sim.step(30);
    CHECK(std::abs(sim.v().y - 5) < 0.2);
}

TEST_CASE("a parameter can be set or keyed, and stays while rules name it") {
    Sim sim;
    motes_parameter_def def = parameter_def("gain", 2);
    const motes_parameter gain = add_parameter(sim, def);
    const motes_parameter spare = add_parameter(sim, parameter_def("spare", 0));
    const motes_rules rules = add_rules(sim, {{MOTES_RULE_STEP, "mass += gain;"}});
    motes_emitter_def one = resting(1);
    one.rules = rules;
    const motes_emitter emitter = sim.add(one);
    sim.step(5);
    def.value.x = 10;
    ok(motes_parameter_set(sim, gain, &def));
    sim.step(5);
    CHECK(sim.read<float>(MOTES_MASS) == Floats{61});

    // It is the number of the step, so this adds 11 to 20.
    const motes_key keys[] = {{0, {0}, 0}, {1, {60}, 0}};
    ok(motes_animate(sim, gain.id, "value", keys, 2));
    sim.step(10);
    CHECK(std::abs(sim.read<float>(MOTES_MASS)[0] - 216) < 1e-3);
    ok(motes_parameter_get(sim, gain, &def));
    CHECK(std::abs(def.value.x - 20) < 1e-5);

    CHECK(motes_parameter_remove(sim, gain) == MOTES_ERROR_STATE);
    ok(motes_parameter_remove(sim, spare));
    ok(motes_emitter_remove(sim, emitter));
    ok(motes_rules_remove(sim, rules));
    ok(motes_parameter_remove(sim, gain));
    CHECK(motes_parameter_remove(sim, gain) == MOTES_ERROR_NOT_FOUND);
    CHECK(motes_rules_remove(sim, rules) == MOTES_ERROR_NOT_FOUND);
    CHECK(motes_emitter_add(sim, &one, nullptr) == MOTES_ERROR_ARGUMENT);
}

TEST_CASE("an instance has its own values of parameters, which its slot does not keep") {
    std::string log;
    motes_world_def host = world_def();
    host.record = {append, &log};
    uint64_t hash = 0;
    {
        Sim sim(host);
        const motes_effect effect = new_effect(sim);
        add_parameter(sim, parameter_def("gain", 99));
        const motes_parameter gain = add_parameter(sim, parameter_def("gain", 2, effect));
        add_ruled(sim, resting(1, effect),
                  {{MOTES_RULE_BIRTH, "radius = gain;"}, {MOTES_RULE_STEP, "mass = gain;"}});
        const motes_instance first = spawn_with(sim, effect, {{gain, {5, 0, 0}, 0}});
        const motes_instance second = spawn_with(sim, effect, {});
        sim.step();
        CHECK(sim.read<float>(MOTES_RADIUS) == Floats{5, 2});
        CHECK(sim.read<float>(MOTES_MASS) == Floats{5, 2});

        const motes_parameter_value later = {gain, {7, 0, 0}, 0};
        motes_instance_def def = made_by(motes_instance_def_init);
        ok(motes_instance_get(sim, second, &def));
        def.parameters = &later;
        def.parameter_count = 1;
        ok(motes_instance_set(sim, second, &def));
        ok(motes_instance_kill(sim, first));
        const motes_instance third = spawn_with(sim, effect, {});
        REQUIRE(third.id % MOTES_MAX_INSTANCES == first.id % MOTES_MAX_INSTANCES);
        sim.step();
        CHECK(sim.read<float>(MOTES_MASS) == Floats{7, 2});
        motes_vec3 value{};
        ok(motes_instance_get_parameter(sim, second, gain, &value));
        CHECK(value.x == 7);

        // Keys follow each instance's clock, and yield to a value of its own.
        const motes_key keys[] = {{0, {0}, 0}, {1, {60}, 0}};
        ok(motes_animate(sim, gain.id, "value", keys, 2));
        sim.step(2);
        CHECK(sim.read<float>(MOTES_MASS) == Floats{7, 3});
        hash = sim.hash();
    }
    motes_replay *replay = nullptr;
    ok(motes_replay_create(log.data(), log.size(), nullptr, &replay));
    while (!motes_replay_finished(replay)) {
        ok(motes_replay_next(replay, nullptr, nullptr));
    }
    CHECK(motes_world_hash(motes_replay_world(replay)) == hash);
    motes_replay_destroy(replay);
}

TEST_CASE("a snapshot keeps what a draw rule shows of an instance that has just ended") {
    Sim sim;
    const motes_effect effect = new_effect(sim);
    const motes_parameter gain = add_parameter(sim, parameter_def("gain", 2, effect));
    motes_emitter_def def = resting(1, effect);
    def.life = {0.095F, 0.095F};
    add_ruled(sim, def, {{MOTES_RULE_DRAW, "color = vec3(gain, time, instance_position.x);"}});
    sim.step(3);
    const motes_instance instance = spawn_with(sim, effect, {{gain, {5, 0, 0}, 0}});
    ok(motes_move(sim, instance.id, {4, 0, 0}, nullptr, 0));
    sim.step(6);
    motes_query query = query_of(1, 0.5);
    query.alive = MOTES_ALIVE_AT_ALPHA;
    const motes_vec3 shown = {5, 5.5F / 60, 4};
    CHECK(distance(sim.read<motes_vec3>(MOTES_DRAW_COLOR, query).at(0), shown) < 1e-5);

    Sim other;
    const std::string bytes = saved(sim);
    ok(motes_snapshot_restore(other, bytes.data(), bytes.size()));
    CHECK(distance(other.read<motes_vec3>(MOTES_DRAW_COLOR, query).at(0), shown) < 1e-5);

    other.step();
    CHECK(other.stats().instances == 0);
    ok(motes_instance_kill(sim, instance));
    CHECK(sim.read<motes_vec3>(MOTES_DRAW_COLOR, query).empty());
}

TEST_CASE("instances with one seed follow their rules alike, whatever else plays") {
    const auto play = [](bool is_crowded) {
        Sim sim;
        const motes_effect effect = new_effect(sim);
        motes_emitter_def def = resting(5, effect);
        def.rate = 90;
        add_ruled(sim, def,
                  {{MOTES_RULE_BIRTH, "velocity = rand3(0);"},
                   {MOTES_RULE_FORCE, "acceleration = rand3(time) + noise(position, time);"},
                   {MOTES_RULE_STEP, "if (rand(age) < 0.02) { kill(); }"}});
        for (int other = 0; is_crowded && other < 3; other++) {
            spawn_with(sim, effect, {});
            sim.step(3);
        }
        const motes_instance instance = spawn_with(sim, effect, {}, 42);
        sim.step(20);
        const auto owners = sim.read<uint64_t>(MOTES_INSTANCE);
        const auto positions = sim.read(MOTES_POSITION);
        std::vector<motes_vec3> own;
        for (size_t i = 0; i < owners.size(); i++) {
            own.insert(own.end(), owners[i] == instance.id ? 1 : 0, positions[i]);
        }
        return own;
    };
    const auto alone = play(false);
    const auto crowded = play(true);
    REQUIRE(alone.size() > 15);
    REQUIRE(crowded.size() == alone.size());
    for (size_t i = 0; i < alone.size(); i++) {
        CHECK(distance(alone[i], crowded[i]) < 1e-5);
    }
}

TEST_CASE("a shift of origin moves a rule's grids and its world_origin") {
    Sim sim;
    std::vector<motes_vec3> vectors(8, motes_vec3{0, 6, 0});
    motes_geometry_def grid = made_by(motes_geometry_def_init);
    grid.type = MOTES_GEOMETRY_VECTOR_GRID;
    grid.counts[0] = grid.counts[1] = grid.counts[2] = 2;
    grid.extent = {4, 4, 4};
    grid.vectors = vectors.data();
    motes_parameter_def wind = parameter_def("wind", 0);
    wind.type = MOTES_PARAMETER_GRID;
    ok(motes_geometry_add(sim, &grid, &wind.geometry));
    add_parameter(sim, wind);
    add_ruled(sim, resting(1),
              {{MOTES_RULE_FORCE, "acceleration = wind(position);"},
               {MOTES_RULE_STEP, "mass = 3 + position.x + world_origin.x;"}});
    sim.step(5);
    ok(motes_world_shift_origin(sim, {100, 0, 0}));
    sim.step(5);
    CHECK(sim.x().x == -100);
    CHECK(distance(sim.v(), {0, 1, 0}) < 1e-5);
    CHECK(sim.read<float>(MOTES_MASS) == Floats{3});
    CHECK(motes_geometry_remove(sim, wind.geometry) == MOTES_ERROR_STATE);
}

TEST_CASE("a preview has the bits of a particle under a force rule") {
    for (motes_integrator integrator : all_integrators()) {
        CAPTURE(integrator);
        Sim sim(integrator);
        sim.gravity();
        sim.plane(0.5F);
        motes_throw_def def = made_by(motes_throw_def_init);
        def.steps = 90;
        def.emitter = add_ruled(
            sim, resting(0),
            {{MOTES_RULE_FORCE, "acceleration += sin(time) - position * age - velocity / life;"},
             {MOTES_RULE_STEP, "opacity = age;"}});
        const motes_key keys[] = {{0.5, {1}, 0}, {1, {0.3F}, 0}};
        ok(motes_animate(sim, def.emitter.id, "time_scale", keys, 2));
        sim.step(7);
        motes_vec3 start[] = {{1, 2, 0}, {3, 1, 2}};
        std::vector<motes_vec3> points(def.steps);
        std::vector<motes_vec3> path;
        ok(motes_trajectory_preview(sim, &def, 1, start, start + 1, points.data(), nullptr));
        const motes_column columns[] = {{MOTES_POSITION, 0, start}, {MOTES_VELOCITY, 0, start + 1}};
        ok(motes_particles_add(sim, def.emitter, 1, columns, 2, nullptr));
        while (path.size() < def.steps) {
            sim.step();
            path.push_back(sim.x());
        }
        CHECK((path == points));
    }
}

TEST_CASE("a preview is not finite from where a force rule is not") {
    Sim sim;
    motes_throw_def def = made_by(motes_throw_def_init);
    def.steps = 5;
    def.emitter =
        add_ruled(sim, resting(0), {{MOTES_RULE_FORCE, "acceleration.x = sqrt(0.04 - age);"}});
    const motes_vec3 start{};
    std::vector<motes_vec3> points(def.steps);
    ok(motes_trajectory_preview(sim, &def, 1, &start, &start, points.data(), nullptr));
    CHECK(points[2].x > 0);
    CHECK(std::isnan(points[3].x));
    CHECK(std::isnan(points[4].x));
}

TEST_CASE("a preview refuses motion that depends on other rules") {
    const RuleTexts refused[] = {
        {{MOTES_RULE_BIRTH, "velocity *= 2;"}},
        {{MOTES_RULE_BIRTH, "radius = 1;"}},
        {{MOTES_RULE_BIRTH, "force.x = 1;"}},
        {{MOTES_RULE_STEP, "velocity *= 0.9;"}},
        {{MOTES_RULE_STEP, "time_scale = 0.5;"}},
        {{MOTES_RULE_COLLISION, "position.y += 1;"}},
        {{MOTES_RULE_FORCE, "acceleration = rand3(0);"}},
        {{MOTES_RULE_FORCE, "acceleration.x = mass;"}, {MOTES_RULE_STEP, "mass += 1;"}}};
    for (const RuleTexts &texts : refused) {
        CAPTURE(texts[0].second);
        Sim sim;
        motes_throw_def def = made_by(motes_throw_def_init);
        def.emitter = add_ruled(sim, resting(0), texts);
        const motes_vec3 start{};
        CHECK(motes_trajectory_preview(sim, &def, 1, &start, &start, nullptr, nullptr) ==
              MOTES_ERROR_UNSUPPORTED);
    }
}

TEST_CASE("steps with rules are fused") {
    Sim sim;
    sim.plane();
    add_ruled(sim, fountain_def(600), busy_rules());
    sim.step(60);
    ok(motes_world_set_profiling(sim, 1));
    sim.step(8);
    auto profile = sized<motes_profile>();
    ok(motes_world_get_profile(sim, &profile));
    CHECK(profile.steps == 8);
    CHECK(profile.passes == 1);
}

TEST_CASE("the cost model sees a dear rule coming") {
    timed::Game game;
    game.each = 2e-9;
    const motes_emitter emitter = game.sim.add(resting(2000));
    game.play(1);
    const double plain = game.frame().predicted_cost;
    const motes_rules rules = add_rules(
        game.sim,
        {{MOTES_RULE_STEP, "for (int k = 0; k < 40; k++) { velocity += curl_noise(velocity); }"}});
    game.sim.change(emitter, [&](motes_emitter_def &def) { def.rules = rules; });
    game.each = 400e-9;
    const motes_frame first = game.frame();
    CHECK(first.predicted_cost > 10 * plain);
    CHECK(first.predicted_cost < 10 * first.measured_cost);
    game.play(0.3);
    const motes_frame learnt = game.frame();
    CHECK(std::abs(learnt.predicted_cost / learnt.measured_cost - 1) < 0.1);
}

TEST_CASE("stepping, drawing and rolling back with rules allocate nothing") {
    Heap heap;
    Sim sim(heap.world());
    sim.gravity();
    sim.plane(0.5F);
    add_ruled(sim, fountain_def(600), busy_rules());
    const motes_effect effect = new_effect(sim);
    const motes_parameter gain = add_parameter(sim, parameter_def("gain", 2, effect));
    add_ruled(sim, resting(9, effect), {{MOTES_RULE_STEP, "mass += gain;"}});
    spawn_with(sim, effect, {{gain, {5, 0, 0}, 0}});
    const long calls = heap.calls;
    sim.step(40);
    const std::string bytes = saved(sim);
    sim.step(80);
    const uint64_t hash = sim.hash();
    sim.read(MOTES_DRAW_COLOR, 0.5);
    ok(motes_snapshot_restore(sim, bytes.data(), bytes.size()));
    sim.step(80);
    CHECK(sim.hash() == hash);
    CHECK(heap.calls == calls);
}
