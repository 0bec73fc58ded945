// Particles that pass close to the centre of an attractor or vortex.
#include "support/sim.hpp"

#include <algorithm>

namespace {

motes_force_def power_law(motes_force_type type, float strength, uint32_t decay) {
    motes_force_def def = force_def(type);
    def.strength = strength;
    def.decay = decay;
    return def;
}

// At rest, between 1 and 2 m from the origin.
motes_emitter_def shell(uint64_t count) {
    motes_emitter_def def = emitter_def();
    def.shape = MOTES_SHAPE_SPHERE;
    def.inner_radius = 1;
    def.outer_radius = 2;
    def.count = count;
    return def;
}

// The most that any particle's distance from the origin grows by, as a ratio.
double greatest_climb(Sim &sim, int steps) {
    const std::vector<motes_vec3> start = sim.read(MOTES_POSITION);
    double most = 0;
    for (int step = 0; step < steps; step += 3) {
        sim.step(3);
        std::vector<motes_vec3> x = sim.read(MOTES_POSITION);
        for (size_t i = 0; i < start.size(); i++) {
            most = std::max(most, distance(x.at(i)) / distance(start[i]));
        }
    }
    return most;
}

} // namespace

TEST_CASE("what falls through an attractor climbs no higher than it began") {
    uint32_t decay = GENERATE(0, 1, 2), hertz = GENERATE(24, 60, 240);
    float strength = GENERATE(10.0F, 100.0F, 1e5F);
    for (motes_integrator integrator : all_integrators()) {
        CAPTURE(decay, hertz, strength, integrator);
        Sim sim(integrator, hertz);
        sim.add(power_law(MOTES_FORCE_ATTRACTOR, strength, decay));
        sim.add(shell(40));
        CHECK(greatest_climb(sim, 450) < 1.06);
    }
}

TEST_CASE("an attractor creates no energy under a time scale") {
    float scale = GENERATE(0.5F, 8.0F);
    bool each_its_own = GENERATE(false, true);
    Sim sim;
    sim.add(power_law(MOTES_FORCE_ATTRACTOR, 10, 2));
    motes_emitter_def def = shell(40);
    def.time_scale = each_its_own ? 1 : scale;
    sim.add(def);
    for (uint64_t id = 0; each_its_own && id < def.count; id += 2) {
        sim.write(id, MOTES_TIME_SCALE, scale);
    }
    CHECK(greatest_climb(sim, 600) < 1.03);
}

TEST_CASE("a shot at an attractor or a repeller leaves as fast as it came") {
    uint32_t decay = GENERATE(1, 2);
    float strength = GENERATE(-10.0F, 10.0F), speed = GENERATE(8.0F, 30.0F, 100.0F);
    CAPTURE(decay, strength, speed);
    Sim sim(MOTES_VELOCITY_VERLET);
    sim.add(power_law(MOTES_FORCE_ATTRACTOR, strength, decay));
    motes_emitter_def def = emitter_def();
    def.shape = MOTES_SHAPE_BOX;
    def.position = {-10, 0, 0};
    def.extent = {2, 0.2F, 0.2F};
    def.velocity = {{speed, 0, 0}, {speed, 0, 0}};
    def.count = 200;
    sim.add(def);
    auto potential = [&](motes_vec3 x) {
        return strength * (decay == 1 ? std::log(distance(x)) : -1 / distance(x));
    };
    const std::vector<motes_vec3> start = sim.read(MOTES_POSITION);
    sim.step(static_cast<uint64_t>(60 * 25 / speed));
    const std::vector<motes_vec3> x = sim.read(MOTES_POSITION), v = sim.read(MOTES_VELOCITY);
    double worst = 0;
    for (size_t i = 0; i < def.count; i++) {
        double expected = std::sqrt(speed * speed + 2 * (potential(start[i]) - potential(x[i])));
        worst = std::max(worst, std::abs(distance(v[i]) / expected - 1));
    }
    CHECK(worst < 0.02);
}

TEST_CASE("outside the core, the default is the power law softened by a centimetre") {
    auto type = GENERATE(MOTES_FORCE_ATTRACTOR, MOTES_FORCE_VORTEX);
    uint32_t decay = GENERATE(0, 1, 2);
    Sim sim;
    sim.add(power_law(type, 10, decay));
    for (float r : {0.55F, 2.0F, 100.0F}) {
        sim.particle({r, 0, 0});
    }
    const std::vector<motes_vec3> x = sim.read(MOTES_POSITION);
    sim.step();
    for (size_t i = 0; i < x.size(); i++) {
        double r = x[i].x, size = 10 * r / std::pow(r * r + 1e-4, (decay + 1) / 2.0);
        CHECK(distance(sim.read(MOTES_VELOCITY)[i]) * 60 == Approx(size).epsilon(1e-6));
    }
}

TEST_CASE(
    "a vortex does not fling what is next to its axis, and a softening of one's own has no core") {
    Sim sim;
    motes_force_def def = power_law(MOTES_FORCE_VORTEX, 10, 2);
    motes_force force = sim.add(def);
    sim.particle({0.01F, 0, 0});
    sim.step();
    CHECK(distance(sim.v()) < 0.1);

    def.softening = 0.01F;
    ok(motes_force_set(sim, force, &def));
    sim.particle({0.01F, 0, 0});
    sim.step();
    CHECK(distance(sim.read(MOTES_VELOCITY)[1]) * 60 == Approx(0.1 / std::pow(2e-4, 1.5)));

    def.softening = -0.5F;
    CHECK(motes_force_set(sim, force, &def) == MOTES_ERROR_ARGUMENT);
}
