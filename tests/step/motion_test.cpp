// Motion against closed forms, and against numbers recorded from Bullet and Matter.js.
#include "support/recorded.hpp"
#include "support/sim.hpp"

#include <memory>

namespace {

double peak_of_throw(motes_integrator integrator, uint32_t hertz) {
    Sim sim(integrator, hertz);
    sim.particle({}, {0, 7, 0});
    sim.gravity();
    double peak = 0;
    for (uint32_t step = 0; step < hertz; step++) {
        sim.step();
        peak = std::max<double>(peak, sim.x().y);
    }
    return peak;
}

// After 1 s on a damped spring: x'' = -16 x - x', from x = 1 at rest.
double spring_error(motes_integrator integrator, uint32_t hertz) {
    Sim sim(integrator, hertz);
    sim.particle({1, 0, 0});
    sim.spring(16);
    sim.drag(1);
    double omega = std::sqrt(15.75);
    double worst = 0;
    for (uint32_t step = 1; step <= hertz; step++) {
        sim.step();
        double t = static_cast<double>(step) / hertz;
        double exact = std::exp(-t / 2) * (std::cos(omega * t) + std::sin(omega * t) / (2 * omega));
        worst = std::max(worst, std::abs(sim.x().x - exact));
    }
    return worst;
}

// Steps until the particle has risen and begun to fall again, or for 10,000 steps.
float next_apex(Sim &sim) {
    float last = sim.x().y;
    bool rose = false;
    for (int step = 0; step < 10000; step++) {
        sim.step();
        float height = sim.x().y;
        if (rose && height < last) {
            break;
        }
        rose = height > last;
        last = height;
    }
    return last;
}

motes_vec3 vector_in(const Row &row, const std::string &prefix) {
    return {static_cast<float>(row.at(prefix + "x")), static_cast<float>(row.at(prefix + "y")),
            static_cast<float>(row.at(prefix + "z"))};
}

} // namespace

TEST_CASE("the reference follows the closed form of its recurrence") {
    motes_world_def def = world_def();
    def.isa = MOTES_ISA_SCALAR;
    Sim sim(def);
    sim.particle({0, 10, 0}, {4, 7, 0});
    sim.gravity();
    sim.drag(0.5F, {-3, 0, 0});
    sim.step(120);
    double h = 1.0 / 60;
    double d = std::exp(-0.5 * h);
    double travel = h * d * (1 - std::pow(d, 120)) / (1 - d); // for each m/s above the limit
    double terminal = -9.8 * h / (1 - d);
    CHECK(sim.v().x == Approx(-3 + 7 * std::exp(-1)).margin(2e-5));
    CHECK(sim.x().x == Approx(-3 * 2 + 7 * travel).margin(5e-5));
    CHECK(sim.x().y == Approx(10 + terminal * 2 + (7 - terminal) * travel).margin(5e-5));
}

TEST_CASE("drag is stable at any rate, and drags add up") {
    for (motes_integrator integrator : all_integrators()) {
        Sim sim(integrator);
        sim.particle({}, {100, 0, 0});
        sim.drag(1e9F, {0, 0, 3});
        sim.drag(3e9F, {0, 0, 7});
        sim.step(2);
        CHECK(distance(sim.v(), {0, 0, 6}) < 1e-6);
    }
}

TEST_CASE("a damped velocity becomes exactly zero, and never subnormal") {
    Sim sim;
    sim.particle({}, {1, 0, 0});
    sim.drag(0.6F);
    for (int second = 0; second < 60; second++) {
        sim.step(60);
        CHECK(std::fpclassify(sim.v().x) != FP_SUBNORMAL);
    }
    CHECK(sim.v().x == 0);
}

TEST_CASE("a ball thrown up at 7 m/s peaks where each method says") {
    CHECK(peak_of_throw(MOTES_SEMI_IMPLICIT, 30) == Approx(2.385).margin(6e-4));
    CHECK(peak_of_throw(MOTES_SEMI_IMPLICIT, 144) == Approx(2.476).margin(6e-4));
    CHECK(peak_of_throw(MOTES_EXPLICIT_EULER, 30) == Approx(2.618).margin(6e-4));
    // At 35 Hz the top falls on a step.
    CHECK(peak_of_throw(MOTES_VELOCITY_VERLET, 35) == Approx(2.5).margin(1e-5));
    CHECK(peak_of_throw(MOTES_POSITION_VERLET, 35) == Approx(2.5).margin(1e-5));
}

TEST_CASE("both Verlet methods stay on the parabola when the step length changes") {
    for (motes_integrator integrator : {MOTES_VELOCITY_VERLET, MOTES_POSITION_VERLET}) {
        Sim sim(integrator);
        motes_emitter emitter = sim.particle({}, {1, 7, 0});
        sim.gravity();
        sim.step(10);
        sim.change_time([](motes_time_def &time) { time.step_rate = {10, 1}; });
        sim.step(3);
        sim.change(emitter, [](motes_emitter_def &def) { def.time_scale = 0; });
        sim.step(5);
        sim.change(emitter, [](motes_emitter_def &def) { def.time_scale = 0.5F; });
        sim.step(2);
        sim.write(0, MOTES_TIME_SCALE, 3.0F);
        sim.step(2);
        double t = 10.0 / 60 + 0.3 + 0.1 + 0.3;
        CHECK(distance(sim.x(), motes_trajectory_parabola({}, {1, 7, 0}, {0, -9.8F, 0}, t)) < 1e-5);
        CHECK(sim.read<float>(MOTES_AGE)[0] == Approx(t).margin(3e-5));
    }
}

TEST_CASE("each method converges at its order") {
    for (motes_integrator integrator : all_integrators()) {
        INFO(integrator);
        double order = std::log2(spring_error(integrator, 60) / spring_error(integrator, 120));
        CHECK(order == Approx(integrator >= MOTES_VELOCITY_VERLET ? 2 : 1).margin(0.1));
    }
}

TEST_CASE("explicit Euler gains energy on a spring, and the others stay bounded") {
    for (motes_integrator integrator : all_integrators()) {
        Sim sim(integrator);
        sim.particle({1, 0, 0});
        sim.spring(16);
        sim.step(1200);
        double energy = std::pow(sim.x().x, 2) + std::pow(sim.v().x, 2) / 16;
        if (integrator == MOTES_EXPLICIT_EULER) {
            CHECK(energy == Approx(std::pow(1 + 16.0 / 3600, 1200)).epsilon(1e-3));
        } else {
            CHECK(energy == Approx(1).margin(0.04));
        }
    }
}

TEST_CASE("steps, bodies and drawn positions match Bullet's") {
    for (double damping : {0.0, 0.3}) {
        std::unique_ptr<Sim> sim;
        for (const Row &row :
             recorded(damping > 0 ? "bullet_free_damp_f64.csv" : "bullet_free_nodamp_f64.csv")) {
            if (row.at("max_substeps") == 0) {
                continue;
            }
            if (row.at("frame") == 1) {
                sim = std::make_unique<Sim>();
                sim->change_time([&](motes_time_def &time) {
                    time.max_substeps = static_cast<uint32_t>(row.at("max_substeps"));
                    time.max_frame = 0;
                });
                sim->particle({0, 10, 0}, {4, 7, -2});
                sim->gravity();
                sim->drag(static_cast<float>(-std::log(1 - damping)));
            }
            INFO("cap " << row.at("max_substeps") << ", frame " << row.at("frame"));
            motes_frame frame = sim->advance(row.at("frame_us") / 1e6);
            REQUIRE(static_cast<double>(frame.steps_due) == row.at("steps_returned"));
            REQUIRE(static_cast<double>(frame.steps_run) == row.at("steps_run"));
            REQUIRE(distance(sim->x(), vector_in(row, "")) < 1e-4);
            REQUIRE(distance(sim->v(), vector_in(row, "v")) < 1e-4);
            REQUIRE(distance(sim->drawn(), vector_in(row, "ms_")) < 1e-4);
        }
    }
}

// Matter scales the step length, so its engine's scale is our emitter's and its body's our
// particle's. Its drag factor is 1 - friction * scale, which fixes our rate.
TEST_CASE("time scales match Matter.js") {
    for (const char *name :
         {"matter_engine_scale.csv", "matter_body_scale.csv", "matter_scale_change.csv"}) {
        std::unique_ptr<Sim> sim;
        motes_emitter emitter{};
        motes_force drag{};
        for (const Row &row : recorded(name)) {
            if (row.at("update") == 1) {
                sim = std::make_unique<Sim>();
                emitter = sim->particle({100, 200, 0}, {300, -480, 0});
                sim->gravity(-1000);
                drag = sim->drag(0);
            }
            double scale = row.at("engine_scale") * row.at("body_scale");
            motes_force_def air = force_def(MOTES_FORCE_DRAG);
            air.rate =
                scale > 0
                    ? static_cast<float>(-60 * std::log(1 - row.at("friction_air") * scale) / scale)
                    : 0;
            ok(motes_force_set(*sim, drag, &air));
            sim->change(emitter, [&](motes_emitter_def &def) {
                def.time_scale = static_cast<float>(row.at("engine_scale"));
            });
            sim->write(0, MOTES_TIME_SCALE, static_cast<float>(row.at("body_scale")));
            sim->step();
            INFO(name << ", run " << row.at("run") << ", update " << row.at("update"));
            // A few float roundings for each step, of coordinates up to 2,000 pixels.
            REQUIRE(sim->x().x == Approx(row.at("x")).epsilon(3e-6));
            REQUIRE(sim->x().y == Approx(row.at("y")).epsilon(3e-6).margin(6e-4));
            REQUIRE(sim->v().y == Approx(60 * row.at("vy")).epsilon(3e-6).margin(1.5e-3));
        }
    }
}

TEST_CASE("sliding stops on Bullet's step, at Bullet's distance") {
    for (const Row &row : recorded("bullet_slide_stop.csv")) {
        Sim sim(MOTES_SEMI_IMPLICIT, static_cast<uint32_t>(row.at("hz")));
        sim.particle({0, 0.5F, 0}, {static_cast<float>(row.at("v0")), 0, 0}, 0.5F);
        sim.gravity();
        sim.plane(0, static_cast<float>(row.at("friction")));
        sim.step(static_cast<uint64_t>(row.at("stop_step")) - 1);
        CHECK(sim.v().x > 0);
        sim.step();
        CHECK(sim.v() == motes_vec3{});
        CHECK(sim.x().x == Approx(row.at("stop_distance")).epsilon(1e-4));
    }
}

TEST_CASE("bounces reach the ideal height as nearly as Bullet's do") {
    for (const Row &row : recorded("bullet_bounce_apex_plain.csv")) {
        double hertz = row.at("hz");
        Sim sim(MOTES_SEMI_IMPLICIT, static_cast<uint32_t>(hertz));
        sim.particle({0, 2.5F, 0}, {}, 0.5F);
        sim.gravity();
        sim.plane(static_cast<float>(row.at("restitution")));
        double apex = 0;
        for (int bounce = 0; bounce < row.at("bounce"); bounce++) {
            apex = next_apex(sim) - 0.5;
        }
        INFO(hertz << " Hz, restitution " << row.at("restitution") << ", bounce "
                   << row.at("bounce"));
        CHECK(apex == Approx(row.at("ideal_apex_height")).margin(hertz > 60 ? 0.002 : 0.01));
    }
}

TEST_CASE("an elastic ball keeps its height for 100 bounces") {
    for (motes_integrator integrator : all_integrators()) {
        Sim sim(integrator);
        sim.particle({0, 2, 0}, {1, 0, 0});
        sim.gravity();
        sim.plane(1);
        for (int bounce = 0; bounce < 100; bounce++) {
            REQUIRE(next_apex(sim) == Approx(2).epsilon(0.01));
        }
        CHECK(sim.x().x == Approx(sim.stats().time).epsilon(1e-3));
    }
}

TEST_CASE("a resting particle is still") {
    struct Ground {
        const char *name;
        void (*build)(Sim &);
    };
    const Ground grounds[] = {{"floor",
                               [](Sim &sim) {
                                   sim.plane(0.5F, 0.3F, {0, 0.1F, 0});
                               }},
                              {"slope",
                               [](Sim &sim) {
                                   sim.plane(0.5F, 0.8F, {0, 0.1F, 0}, {0.3F, 1, 0.2F});
                               }},
                              {"groove",
                               [](Sim &sim) {
                                   sim.plane(0.5F, 0.1F, {}, {3, 1, 0});
                                   sim.plane(0.5F, 0.1F, {}, {-2, 1, 0});
                               }},
                              {"pit",
                               [](Sim &sim) {
                                   sim.plane(0.5F, 0, {}, {1, 1, 0.6F});
                                   sim.plane(0.5F, 0, {}, {-1, 1, 0.6F});
                                   sim.plane(0.5F, 0, {}, {0, 1, -1.1F});
                               }},
                              {"windy corner", [](Sim &sim) {
                                   sim.plane(0.5F, 0.2F);
                                   sim.plane(0.5F, 0.2F, {2, 0, 0}, {-1, 0, 0});
                                   sim.drag(2, {9, 0, 0});
                               }}};
    for (const Ground &ground : grounds) {
        for (motes_integrator integrator : all_integrators()) {
            INFO(ground.name << ", integrator " << integrator);
            Sim sim(integrator);
            motes_emitter_def def = emitter_def();
            def.count = 50;
            def.position = {0, 2, 0};
            def.velocity = {{-1, -1, -1}, {1, 1, 1}};
            sim.add(def);
            sim.gravity();
            ground.build(sim);
            sim.step(600);
            uint64_t hash = sim.hash();
            int still = 0;
            for (; still < 1000 && sim.hash() == hash; still++) {
                sim.step();
            }
            CHECK(still == 1000);
            CHECK(sim.v() == motes_vec3{});
        }
    }
}

TEST_CASE("a slope with too little friction gives g (sin - mu cos)") {
    Sim sim;
    sim.particle({});
    sim.gravity();
    sim.plane(0.5F, 0.25F, {}, {3, 4, 0});
    sim.step(60);
    CHECK(distance(sim.v()) == Approx(9.8 * (0.6 - 0.25 * 0.8)).epsilon(1e-4));
}

TEST_CASE("a long slide across a frictionless slope never snags") {
    Sim sim(MOTES_SEMI_IMPLICIT, 240);
    motes_emitter_def def = emitter_def();
    def.count = 200;
    def.velocity = {{0, 0, 0.01F}, {0, 0, 3}};
    sim.add(def);
    sim.gravity();
    sim.plane(0, 0, {}, {0.013F, 1, 0});
    std::vector<motes_vec3> before = sim.read(MOTES_VELOCITY);
    sim.step(2400);
    std::vector<motes_vec3> after = sim.read(MOTES_VELOCITY);
    for (size_t i = 0; i < after.size(); i++) {
        REQUIRE(after[i].z == before[i].z);
        REQUIRE(after[i].x == Approx(98 * 0.013).epsilon(1e-3));
    }
}

TEST_CASE("nothing leaves a small pen of planes at 900 m/s") {
    Sim sim;
    motes_emitter_def def = emitter_def();
    def.count = 500;
    def.velocity = {{-900, -900, -900}, {900, 900, 900}};
    def.radius = {0.1F, 0.1F};
    sim.add(def);
    sim.gravity();
    const motes_vec3 normals[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    for (motes_vec3 n : normals) {
        sim.plane(0.9F, 0.1F, {-n.x, -n.y, -n.z}, n);
    }
    double nearest = INFINITY;
    for (int step = 0; step < 100; step++) {
        sim.step();
        for (motes_vec3 x : sim.read(MOTES_DRAW_POSITION, step % 4 / 3.0)) {
            for (motes_vec3 n : normals) {
                nearest = std::min(nearest, (n.x * x.x + n.y * x.y + n.z * x.z + 3) / std::sqrt(3));
            }
        }
    }
    CHECK(nearest > 0.1 - 2e-5);
    CHECK(nearest < 0.101);
}
