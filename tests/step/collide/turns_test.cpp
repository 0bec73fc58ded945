// What is drawn between two steps: bounces, speed ramps, and slowed particles that are pushed.
#include "support/bytes.hpp"
#include "support/sim.hpp"

#include <algorithm>

namespace {

constexpr double step_seconds = 1.0 / 60;

motes_vec3 seen(const Sim &sim, double alpha) {
    return sim.read(MOTES_DRAW_VELOCITY, alpha).at(0);
}

motes_world_def on_any_isa() {
    motes_world_def def = world_def();
    def.isa = GENERATE(from_range(available_isas()));
    return def;
}

void set_scale(Sim &sim, motes_emitter emitter, float scale) {
    sim.change(emitter, [=](motes_emitter_def &def) { def.time_scale = scale; });
}

void key_scale(Sim &sim, motes_emitter emitter, uint32_t blend,
               const std::vector<std::pair<double, float>> &values) {
    std::vector<motes_key> keys(values.size());
    for (size_t k = 0; k < keys.size(); k++) {
        keys[k].time = values[k].first;
        keys[k].value[0] = values[k].second;
        keys[k].blend = static_cast<decltype(keys[k].blend)>(blend);
    }
    ok(motes_animate(sim, emitter.id, "time_scale", keys.data(), keys.size()));
}

// A spray that lands on a floor and on a ball, and dies of age.
void add_spray(Sim &sim) {
    motes_emitter_def def = fountain_def(9000);
    def.position = {0, 0.03F, 0};
    def.velocity = {{-2, -4, -2}, {2, 4, 2}};
    def.life = {0.05F, 1};
    sim.add(def);
    sim.gravity();
    sim.plane(0.6F, 0.2F);
    motes_collider_def ball = collider_def(MOTES_COLLIDER_SPHERE);
    ball.position = {1.8F, 0, 0};
    ball.radius = 0.3F;
    ball.restitution = 0.5F;
    sim.add(ball);
}

std::vector<motes_vec3> frame_of(const Sim &sim, double alpha) {
    motes_query query = query_of(0, alpha);
    query.alive = MOTES_ALIVE_AT_ALPHA;
    ok(motes_particles_count(sim, &query, &query.count));
    auto frame = sim.read<motes_vec3>(MOTES_DRAW_POSITION, query);
    std::vector<motes_vec3> exported(frame.size());
    const motes_export_def layout = made_by(motes_export_def_init);
    ok(motes_particles_export(sim, &query, &layout, exported.data(), nullptr, nullptr));
    CHECK((exported == frame));
    const auto velocities = sim.read<motes_vec3>(MOTES_DRAW_VELOCITY, query);
    frame.insert(frame.end(), velocities.begin(), velocities.end());
    return frame;
}

} // namespace

TEST_CASE("the drawn velocity has the keyed time scale of the frame's own moment") {
    const bool holds = GENERATE(true, false);
    Sim sim;
    key_scale(sim, sim.particle({}, {10, 0, 0}), holds ? MOTES_BLEND_HOLD : MOTES_BLEND_LINEAR,
              {{0, 1}, {0.5, 0}, {1.01, 1}});
    for (int step = 0; step < 63; step++) {
        sim.step();
        for (double alpha : {0.0, 0.25, 0.75, 1.0}) {
            const double time = (step + alpha) / 60;
            const double ramp = time < 0.5 ? 1 - 2 * time : std::min((time - 0.5) / 0.51, 1.0);
            const double held = time < 0.5 || time >= 1.01 ? 1 : 0;
            INFO("at " << time);
            CHECK(seen(sim, alpha).x == Approx(10 * (holds ? held : ramp)).margin(1e-4));
        }
    }
}

TEST_CASE("a time scale that the host sets does not reach back into the latest step") {
    Sim sim;
    const motes_emitter emitter = sim.particle({}, {10, 0, 0});
    sim.step(3);
    if (GENERATE(true, false)) {
        set_scale(sim, emitter, 0.25F);
    } else {
        key_scale(sim, emitter, MOTES_BLEND_HOLD, {{0, 0.25F}});
    }
    CHECK(seen(sim, 0.5).x == Approx(10));
    CHECK(seen(sim, 1).x == Approx(2.5));
    sim.step();
    CHECK(seen(sim, 0.5).x == Approx(2.5));
}

TEST_CASE("a slowed particle is seen at the speed of the collider that pushes or carries it") {
    const bool pushes = GENERATE(true, false), by_particle = GENERATE(true, false);
    Sim sim(on_any_isa());
    if (GENERATE(true, false)) {
        const motes_contacts_def contacts = made_by(motes_contacts_def_init);
        ok(motes_world_set_contacts(sim, &contacts));
    }
    const motes_emitter emitter = sim.particle({0, 0.05F, 0}, {}, 0.05F);
    motes_collider_def def = collider_def(MOTES_COLLIDER_PLANE);
    def.velocity = {2, 0, 0};
    def.friction = 1;
    if (pushes) {
        def.position = {-3, 0, 0};
        def.normal = {1, 0, 0};
    } else {
        sim.gravity();
    }
    sim.add(def);
    sim.step(60);
    if (by_particle) {
        sim.write(0, MOTES_TIME_SCALE, 0.1F);
    } else {
        set_scale(sim, emitter, 0.1F);
    }
    sim.step(60);
    const double moved = (sim.drawn(1).x - sim.drawn(0).x) / step_seconds;
    CHECK(moved > 0.05); // a body rolls, at 2/7 of the speed, in its own time
    if (pushes) {
        CHECK(moved == Approx(2).epsilon(0.01));
    }
    for (double alpha : {0.0, 0.5, 1.0}) {
        CHECK(seen(sim, alpha).x == Approx(moved).epsilon(1e-3));
    }
}

TEST_CASE("a bounce is drawn on its two legs") {
    const float restitution = GENERATE(1.0F, 0.5F, 0.0F), scale = GENERATE(1.0F, 0.25F);
    Sim sim(on_any_isa());
    const motes_vec3 velocity = {6 / scale, -30 / scale, 0};
    set_scale(sim, sim.particle({0, 0.7F, 0}, velocity), scale);
    motes_collider_def def = collider_def(GENERATE(MOTES_COLLIDER_PLANE, MOTES_COLLIDER_BOX));
    def.restitution = restitution;
    def.friction = 0;
    if (def.type == MOTES_COLLIDER_BOX) {
        def.extent = {2, 2, 2};
        def.position = {0, -1, 0};
    }
    sim.add(def);
    sim.step(2);
    for (double alpha : {0.0, 0.2, 0.39, 0.41, 0.7, 1.0}) {
        const double time = (1 + alpha) * step_seconds, since = time - 0.7 / 30;
        const double rise = since < 0 ? -30 : 30 * restitution;
        INFO("alpha " << alpha);
        CHECK(sim.drawn(alpha).x == Approx(6 * time).margin(1e-5));
        CHECK(sim.drawn(alpha).y == Approx(rise * since).margin(1e-5));
        CHECK(distance(seen(sim, alpha), {6, static_cast<float>(rise), 0}) < 1e-3);
    }
}

TEST_CASE("one that sticks is drawn at full speed up to its impact, and still after it") {
    Sim sim;
    sim.particle({0, 0.2F, 0}, {0, -30, 0});
    motes_collider_def def = collider_def(MOTES_COLLIDER_PLANE);
    def.response = MOTES_RESPONSE_STICK;
    sim.add(def);
    sim.step();
    CHECK(sim.drawn(0.2).y == Approx(0.1).margin(1e-5));
    CHECK(seen(sim, 0.2).y == Approx(-30));
    CHECK(sim.drawn(0.6).y == Approx(0).margin(1e-5));
    CHECK(seen(sim, 0.6).y == 0);
}

TEST_CASE("a ball waits for the bat that strikes it") {
    Sim sim;
    sim.particle({0, 0.1F, 0});
    motes_collider_def def = collider_def(MOTES_COLLIDER_PLANE);
    def.velocity = {0, 12, 0};
    def.restitution = 1;
    sim.add(def);
    sim.step();
    CHECK(sim.drawn(0.4).y == Approx(0.1).margin(1e-5));
    CHECK(seen(sim, 0.4).y == Approx(0).margin(1e-3));
    CHECK(sim.drawn(0.75).y == Approx(0.2).margin(1e-5));
    CHECK(seen(sim, 0.75).y == Approx(24));
}

TEST_CASE("one that bounces in the step of its birth is drawn on its two legs") {
    Sim sim;
    motes_emitter_def def = emitter_def();
    def.position = {0, 0.1F, 0};
    def.velocity = {{0, -30, 0}, {0, -30, 0}};
    def.rate = 600;
    sim.add(def);
    sim.plane(1);
    sim.step();
    for (double alpha : {0.25, 0.55, 0.85}) {
        motes_query query = query_of(10, alpha);
        query.alive = MOTES_ALIVE_AT_ALPHA;
        const auto ages = sim.read<float>(MOTES_AGE, query);
        const auto places = sim.read<motes_vec3>(MOTES_DRAW_POSITION, query),
                   velocities = sim.read<motes_vec3>(MOTES_DRAW_VELOCITY, query);
        REQUIRE(ages.size() > 1);
        for (size_t i = 0; i < ages.size(); i++) {
            const double fallen = 30 * ages[i] - 0.1;
            CHECK(places[i].y == Approx(std::abs(fallen)).margin(2e-3));
            CHECK(velocities[i].y == Approx(fallen < 0 ? -30 : 30).epsilon(0.02));
        }
    }
}

TEST_CASE("under gravity, a bounce is drawn down to the floor and not through it") {
    Sim sim(GENERATE(from_range(all_integrators())));
    sim.particle({0, 1, 0}, {1, -9, 0});
    sim.gravity();
    sim.plane(0.8F, 0.3F);
    do {
        sim.step();
    } while (sim.v().y < 0);
    float lowest = 1;
    for (int part = 0; part <= 1000; part++) {
        lowest = std::min(lowest, sim.drawn(part / 1000.0).y);
    }
    CHECK(lowest > -1e-6);
    CHECK(lowest < 1.5e-3); // a step's fall from rest
    CHECK(seen(sim, 0).y == Approx(-std::sqrt(81 + 2 * 9.8)).epsilon(0.03));
}

TEST_CASE("a bounce is still drawn after a kick or a freeze, but not after a teleport") {
    Sim sim;
    sim.particle({0, 0.2F, 0}, {0, -30, 0});
    sim.plane(1);
    sim.step();
    sim.write(0, MOTES_IMPULSE, motes_vec3{0, 1e4F, 0});
    CHECK(seen(sim, 0.2).y == Approx(-30));
    sim.write(0, MOTES_TIME_SCALE, 0.0F);
    const std::string bytes = saved(sim);
    Sim restored;
    ok(motes_snapshot_restore(restored, bytes.data(), bytes.size()));
    for (double alpha : {0.0, 0.2, 0.4, 0.7}) {
        CHECK(sim.drawn(alpha).y == Approx(std::abs(0.2 - alpha / 2)).margin(1e-5));
        CHECK(restored.drawn(alpha) == sim.drawn(alpha));
    }
    sim.write(0, MOTES_POSITION, motes_vec3{5, 5, 5});
    CHECK(sim.drawn(0.4) == motes_vec3{5, 5, 5});
}

TEST_CASE("drawn bounces are the same for every grouping and machine, and after a snapshot") {
    motes_world_def plain = world_def();
    plain.isa = MOTES_ISA_SCALAR;
    plain.threads = 1;
    Sim reference(plain);
    add_spray(reference);
    motes_world_def def = on_any_isa();
    def.threads = 2;
    Sim sim(def);
    add_spray(sim);
    for (uint64_t steps : {1U, 7U, 40U, 3U, 29U}) {
        for (uint64_t step = 0; step < steps; step++) {
            reference.step();
        }
        sim.step(steps);
        const std::string bytes = saved(sim);
        Sim restored;
        ok(motes_snapshot_restore(restored, bytes.data(), bytes.size()));
        for (double alpha : {0.1, 0.5, 0.9}) {
            const auto frame = frame_of(reference, alpha);
            CHECK((frame_of(sim, alpha) == frame));
            CHECK((frame_of(restored, alpha) == frame));
        }
    }
    // Births between steps close gaps and grow the pool.
    const auto before = sim.read(MOTES_DRAW_POSITION, 0.5);
    ok(motes_particles_add(sim, motes_world_emitter(sim, 0), 20000, nullptr, 0, nullptr));
    CHECK((sim.read<motes_vec3>(MOTES_DRAW_POSITION, query_of(before.size(), 0.5)) == before));
}
