#include "support/scenes.hpp"
#include "support/sim.hpp"

namespace {

motes_throw_def looking_ahead(uint32_t steps) {
    auto def = made_by(motes_throw_def_init);
    def.steps = steps;
    return def;
}

motes_aim aim_at(const Sim &sim, motes_vec3 target, float speed) {
    motes_throw_def def = looking_ahead(600);
    auto aim = sized<motes_aim>();
    ok(motes_trajectory_aim(sim, &def, {}, target, speed, &aim));
    return aim;
}

// How far from the target a real particle is drawn, `time` after it is thrown.
double miss(Sim &sim, uint32_t hertz, motes_vec3 velocity, double time, motes_vec3 target) {
    motes_emitter emitter = sim.particle({}, velocity);
    double steps = std::ceil(time * hertz);
    sim.step(static_cast<uint64_t>(steps));
    double off = distance(sim.drawn(1 - (steps - time * hertz)), target);
    ok(motes_emitter_remove(sim, emitter));
    return off;
}

} // namespace

TEST_CASE("a preview has the bits of the real particles, and leaves the world alone") {
    bool keyed = GENERATE(false, true);
    motes_lock lock = GENERATE(MOTES_LOCK_NONE, MOTES_LOCK_Z);
    for (motes_integrator integrator : all_integrators()) {
        motes_world_def world = world_def();
        world.integrator = integrator;
        world.lock = lock;
        Sim sim(world);
        build_funnel(sim);
        auto animate = [&](uint64_t handle, const char *field, float from, float to) {
            const motes_key keys[] = {
                {0.5, {from}, 0}, {0.9, {to}, 0}, {1, {to}, 0}, {1.5, {from}, 0}};
            ok(motes_animate(sim, handle, field, keys, keyed ? 4 : 0));
        };
        animate(sim.drag(0.4F, {0, 0, 1}).id, "rate", 0.4F, 2);
        if (keyed) {
            animate(sim.spring(1).id, "strength", 1, 5);
            animate(sim.add(force_def(MOTES_FORCE_QUADRATIC_DRAG)).id, "rate", 0, 0.1F);
            animate(sim.gravity(1).id, "outer_radius", 0, 9);
        }
        sim.step(37);
        motes_emitter_def slow = emitter_def();
        slow.time_scale = 0.75F;
        slow.radius = {0.125F, 0.125F};
        motes_throw_def def = looking_ahead(70);
        def.emitter = sim.add(slow);
        animate(def.emitter.id, "time_scale", 0.75F, 0);
        def.radius = 0.125;
        const size_t count = 300;
        std::vector<motes_vec3> positions(count, {0, 2, 0});
        std::vector<motes_vec3> velocities;
        std::vector<motes_vec3> points(count * def.steps);
        for (size_t i = 0; i < count; i++) {
            velocities.push_back({static_cast<float>(i % 17) - 8, static_cast<float>(i % 5),
                                  static_cast<float>(i % 3)});
        }
        uint64_t hash = sim.hash();
        ok(motes_trajectory_preview(sim, &def, count, positions.data(), velocities.data(),
                                    points.data(), nullptr));
        CHECK(sim.hash() == hash);

        const motes_column columns[] = {{MOTES_POSITION, 0, positions.data()},
                                        {MOTES_VELOCITY, 0, velocities.data()}};
        ok(motes_particles_add(sim, def.emitter, count, columns, 2, nullptr));
        motes_query thrown = query_of(count);
        thrown.emitter = def.emitter;
        size_t same = 0;
        for (size_t step = 0; step < def.steps; step++) {
            sim.step();
            std::vector<motes_vec3> real = sim.read<motes_vec3>(MOTES_POSITION, thrown);
            for (size_t i = 0; i < count; i++) {
                same += real[i] == points[i * def.steps + step];
            }
        }
        CHECK(same == points.size());
    }
}

TEST_CASE("at 20 m/s and 45 degrees the parabola lands at 40.8 m, and 30 Hz steps 47 cm short") {
    const float part = 20 / std::sqrt(2.0F);
    const motes_vec3 origins[2] = {{}, {0, 1e4F, 0}};
    const motes_vec3 velocities[2] = {{part, part, 0}, {}};
    motes_vec3 landing =
        motes_trajectory_parabola({}, velocities[0], {0, -9.8F, 0}, 2 * part / 9.8);
    CHECK(distance(landing, {40.8163F, 0, 0}) < 1e-4);

    Sim sim(MOTES_SEMI_IMPLICIT, 30);
    sim.gravity();
    sim.plane(0, 0, {-5, 0, 0}, {1, 0, 0});
    motes_collider ground = sim.plane();
    motes_throw_def def = looking_ahead(100);
    motes_hit hits[2];
    ok(motes_trajectory_preview(sim, &def, 2, origins, velocities, nullptr, hits));
    CHECK(hits[0].collider.id == ground.id);
    CHECK(landing.x - hits[0].position.x == Approx(0.47).margin(0.005));
    CHECK((hits[0].position.y == 0 && hits[0].normal == motes_vec3{0, 1, 0}));
    CHECK(hits[0].time == Approx(hits[0].position.x / part));
    CHECK(hits[0].step == static_cast<uint32_t>(hits[0].time * 30));
    CHECK(hits[0].velocity.y == Approx(-part).margin(0.33));
    CHECK(hits[1].collider.id == 0);
}

TEST_CASE("under gravity alone, aiming gives the textbook angles") {
    Sim sim(MOTES_VELOCITY_VERLET, 120);
    sim.gravity();
    motes_aim aim = aim_at(sim, {30, 0, 0}, 20);
    double flat = std::asin(9.8 * 30 / 400) / 2;
    REQUIRE(aim.shots == 2);
    CHECK(std::atan2(aim.flat.y, aim.flat.x) == Approx(flat).margin(2e-5));
    CHECK(std::atan2(aim.lob.x, aim.lob.y) == Approx(flat).margin(2e-5));
}

TEST_CASE("both shots pass through the target, by the world's own steps") {
    for (motes_integrator integrator : all_integrators()) {
        for (int forces = 0; forces < 3; forces++) {
            INFO("integrator " << integrator << ", " << forces << " more forces");
            Sim sim(integrator, 30);
            sim.gravity();
            if (forces > 0) {
                sim.drag(0.2F, {1, 0, -4});
            }
            if (forces > 1) {
                sim.spring(0.1F);
            }
            const motes_vec3 target = {14, 3, 9};
            motes_aim aim = aim_at(sim, target, 20);
            REQUIRE(aim.shots == 2);
            CHECK(aim.flat_time < aim.lob_time);
            CHECK((distance(aim.flat) == Approx(20) && distance(aim.lob) == Approx(20)));
            CHECK(miss(sim, 30, aim.flat, aim.flat_time, target) < 2e-4);
            CHECK(miss(sim, 30, aim.lob, aim.lob_time, target) < 2e-4);
        }
    }
}

TEST_CASE("out of range is where the steps fall short, not the parabola") {
    Sim sim(MOTES_SEMI_IMPLICIT, 30);
    CHECK(aim_at(sim, {40, 0, 0}, 20).shots == 1); // no gravity, so no lob
    sim.gravity();
    CHECK(aim_at(sim, {40.3F, 0, 0}, 20).shots == 2);
    CHECK(aim_at(sim, {40.4F, 0, 0}, 20).shots == 0);
    motes_throw_def def = looking_ahead(10);
    auto aim = sized<motes_aim>();
    CHECK(motes_trajectory_aim(sim, &def, {}, {NAN, 0, 0}, 20, &aim) == MOTES_ERROR_ARGUMENT);
    CHECK(motes_trajectory_aim(sim, &def, {}, {1, 0, 0}, 0, &aim) == MOTES_ERROR_ARGUMENT);
}
