// Births, deaths and keys happen at their own moments, wherever the steps fall.
#include "support/bytes.hpp"
#include "support/heap.hpp"

#include <algorithm>

namespace {

constexpr double pi = 3.14159265358979323846;
const std::initializer_list<uint32_t> step_rates = {17, 60, 250};

motes_key key(double time, float x, float y = 0, float z = 0, float w = 0) {
    return {time, {x, y, z, w}, MOTES_BLEND_LINEAR};
}

motes_key held(double time, float value) {
    return {time, {value}, MOTES_BLEND_HOLD};
}

void animate(Sim &sim, uint64_t handle, const char *field, const std::vector<motes_key> &keys) {
    ok(motes_animate(sim, handle, field, keys.data(), keys.size()));
}

std::vector<double> birth_times(const Sim &sim) {
    std::vector<double> times;
    for (float age : sim.read<float>(MOTES_AGE)) {
        times.push_back(sim.stats().time - age);
    }
    return times;
}

motes_query at_alpha(double alpha) {
    motes_query query = query_of(100000, alpha);
    query.alive = MOTES_ALIVE_AT_ALPHA;
    return query;
}

} // namespace

TEST_CASE("births equal the integral of a keyed rate, and fall where it is") {
    for (uint32_t hertz : step_rates) {
        CAPTURE(hertz);
        Sim pulse(MOTES_SEMI_IMPLICIT, hertz), ramp(MOTES_SEMI_IMPLICIT, hertz);
        animate(pulse, pulse.add(emitter_def()).id, "rate",
                {held(0, 0), held(0.503, 6000), held(0.513, 0)});
        pulse.step(hertz);
        const std::vector<double> times = birth_times(pulse);
        REQUIRE(times.size() + 1 >= 60);
        CHECK(times.size() <= 60);
        for (size_t n = 0; n < times.size(); n++) {
            CHECK(times[n] == Approx(0.503 + static_cast<double>(n + 1) / 6000).margin(2e-5));
        }

        // Birth n of a rate of 2000 t comes at sqrt(n / 1000).
        animate(ramp, ramp.add(emitter_def()).id, "rate", {key(0, 0), key(2, 4000)});
        ramp.step(hertz);
        CHECK(ramp.stats().born + 1 >= 1000);
        CHECK(birth_times(ramp)[249] == Approx(0.5).margin(1e-4));
        CHECK(birth_times(ramp)[9] == Approx(0.1).margin(5e-4));
    }
}

TEST_CASE("each birth takes its keyed values from its own moment") {
    Sim sim(MOTES_SEMI_IMPLICIT, 10);
    motes_emitter_def def = emitter_def();
    def.rate = 1000;
    def.shape = MOTES_SHAPE_SPHERE;
    const uint64_t emitter = sim.add(def).id;
    animate(sim, emitter, "radius", {key(0, 0, 0), key(1, 2, 2)});
    animate(sim, emitter, "inner_radius", {key(0, 0), key(1, 5)});
    animate(sim, emitter, "outer_radius", {key(0, 0), key(1, 5)});
    sim.step(10);
    const std::vector<double> times = birth_times(sim);
    const auto radii = sim.read<float>(MOTES_RADIUS);
    const auto places = sim.read(MOTES_POSITION);
    for (size_t n = 0; n < times.size(); n += 7) {
        CHECK(radii[n] == Approx(2 * times[n]).margin(1e-4));
        CHECK(distance(places[n]) == Approx(5 * times[n]).margin(2e-4));
    }
}

TEST_CASE("a keyed force, drag or time scale gives its integral") {
    for (uint32_t hertz : step_rates) {
        CAPTURE(hertz);
        Sim pushed(MOTES_SEMI_IMPLICIT, hertz), dragged(MOTES_SEMI_IMPLICIT, hertz),
            slowed(MOTES_SEMI_IMPLICIT, hertz);
        pushed.particle({});
        animate(pushed, pushed.gravity().id, "acceleration",
                {held(0, 0), held(0.503, 500), held(0.513, 0)});
        pushed.step(hertz);
        CHECK(pushed.v().x == Approx(5).epsilon(1e-4));

        dragged.particle({}, {1, 0, 0});
        animate(dragged, dragged.drag(0).id, "rate", {key(0.1, 0), key(0.33, 10), key(0.4, 0)});
        dragged.step(hertz);
        CHECK(dragged.v().x == Approx(std::exp(-1.5)).epsilon(1e-4));

        animate(slowed, slowed.particle({}, {1, 0, 0}).id, "time_scale",
                {{0, {1}, MOTES_BLEND_EASE}, held(0.41, 0), held(0.777, 2)});
        slowed.step(hertz);
        CHECK(slowed.x().x == Approx(0.205 + 2 * 0.223).epsilon(1e-4));
        CHECK(slowed.read<float>(MOTES_AGE)[0] == Approx(0.651).epsilon(1e-4));
    }
}

TEST_CASE("noise that changes its speed goes on from the pattern that it has reached") {
    auto push_at = [](const std::function<void(Sim &, motes_force)> &run) {
        Sim sim;
        motes_force_def noise = force_def(MOTES_FORCE_CURL_NOISE);
        noise.evolution = 1;
        run(sim, sim.add(noise));
        sim.particle({0.3F, 0.2F, 0.1F});
        sim.step();
        return sim.v();
    };
    // Each has gone through 13.5 patterns.
    const motes_vec3 steady = push_at([](Sim &sim, motes_force) { sim.step(810); });
    const motes_vec3 keyed = push_at([](Sim &sim, motes_force force) {
        animate(sim, force.id, "evolution", {key(0, 1), key(10, 1), key(11, 2)});
        sim.step(720);
    });
    const motes_vec3 set = push_at([](Sim &sim, motes_force force) {
        sim.step(630);
        motes_force_def noise = force_def(MOTES_FORCE_CURL_NOISE);
        noise.evolution = 3;
        ok(motes_force_set(sim, force, &noise));
        sim.step(30);
        const std::string bytes = saved(sim);
        ok(motes_snapshot_restore(sim, bytes.data(), bytes.size()));
        sim.step(30);
    });
    CHECK(distance(steady) > 1e-3);
    CHECK(distance(keyed, steady) < 1e-7);
    CHECK(distance(set, steady) < 1e-7);
}

TEST_CASE("a turning emitter hands on the velocity of the point of birth, from its first births") {
    Sim sim;
    motes_emitter_def def = emitter_def();
    def.shape = MOTES_SHAPE_DISC;
    def.inner_radius = def.outer_radius = 2;
    def.count = 10;
    def.rate = 300;
    def.inherit_velocity = 0.5F;
    const uint64_t emitter = sim.add(def).id;
    animate(sim, emitter, "rotation", {key(0, 0, 0, 0, 1), key(0.5, 0, 1, 0, 1)});
    animate(sim, emitter, "position", {key(0, 0), key(1, 0, 4)});
    sim.step(20);
    const auto x = sim.read(MOTES_POSITION), v = sim.read(MOTES_VELOCITY);
    const auto ages = sim.read<float>(MOTES_AGE);
    REQUIRE(x.size() == 110);
    CHECK(sim.read<uint64_t>(MOTES_ID)[0] == 0);
    for (size_t n = 0; n < x.size(); n++) {
        const double born_x = x[n].x - v[n].x * ages[n], born_z = x[n].z - v[n].z * ages[n];
        CHECK(distance(v[n], {static_cast<float>(pi / 2 * born_z), 2,
                              static_cast<float>(-pi / 2 * born_x)}) < 1e-3);
    }
}

TEST_CASE("a query at an alpha lists exactly those alive then, where they were") {
    for (const bool killed : {false, true}) {
        for (const uint64_t grouping : {1U, 7U}) {
            CAPTURE(killed, grouping);
            Sim sim(MOTES_SEMI_IMPLICIT, 20);
            motes_emitter_def def = emitter_def();
            def.rate = 50000;
            def.velocity = {{10, 0, 0}, {10, 0, 0}};
            def.life = killed ? def.life : motes_range{0.213F, 0.213F};
            sim.add(def);
            motes_collider_def wall = collider_def(MOTES_COLLIDER_PLANE);
            wall.position = {killed ? 2.13F : 9, 0, 0};
            wall.normal = {-1, 0, 0};
            wall.response = MOTES_RESPONSE_KILL;
            sim.add(wall);
            for (uint64_t step = 0; step < 14; step += grouping) {
                sim.step(grouping);
            }
            Sim copy;
            const std::string bytes = saved(sim);
            ok(motes_snapshot_restore(copy, bytes.data(), bytes.size()));
            CHECK((saved(copy) == bytes));
            for (const double alpha : {0.0, 0.3, 0.99, 1.0}) {
                CAPTURE(alpha);
                const double time = (13 + alpha) / 20;
                const auto ids = sim.read<uint64_t>(MOTES_ID, at_alpha(alpha));
                const auto x = sim.read<motes_vec3>(MOTES_DRAW_POSITION, at_alpha(alpha));
                CHECK(static_cast<double>(ids.front()) == Approx((time - 0.213) * 50000).margin(2));
                CHECK(static_cast<double>(ids.back()) == Approx(time * 50000).margin(2));
                REQUIRE(ids.size() == ids.back() - ids.front() + 1);
                double worst = 0;
                for (size_t n = 0; n < ids.size(); n++) {
                    const double age = time - static_cast<double>(ids[n] + 1) / 50000;
                    worst = std::max(worst, std::abs(x[n].x - 10 * age));
                }
                CHECK(worst < 3e-4);
                CHECK((copy.read<motes_vec3>(MOTES_DRAW_POSITION, at_alpha(alpha)) == x));

                motes_bookmark bookmark = {};
                motes_query part = at_alpha(alpha);
                part.count = 999;
                part.bookmark = &bookmark;
                std::vector<uint64_t> pieced;
                for (; part.first < ids.size() + 999; part.first += 999) {
                    const auto piece = sim.read<uint64_t>(MOTES_ID, part);
                    pieced.insert(pieced.end(), piece.begin(), piece.end());
                }
                CHECK((pieced == ids));
            }
            const motes_query query = at_alpha(0.5);
            CHECK(motes_particles_remove(sim, &query) == MOTES_ERROR_ARGUMENT);
        }
    }
}

TEST_CASE("a birth at the very start of a step does not let later ones into an earlier frame") {
    Sim sim;
    sim.plane();
    motes_emitter_def def = emitter_def();
    def.count = 2;
    def.velocity = {{0, -1, 0}, {0, -1, 0}};
    motes_emitter_def splash = emitter_def();
    splash.parent = sim.add(def);
    splash.triggers = MOTES_EVENT_COLLISION;
    splash.count = 1;
    motes_query query = query_of(10, 0.5);
    query.emitter = sim.add(splash);
    query.alive = MOTES_ALIVE_AT_ALPHA;
    sim.write(0, MOTES_POSITION, motes_vec3{0, 0.015F, 0});
    sim.step();
    REQUIRE(sim.stats(query.emitter).particles == 2);
    CHECK(sim.read<uint64_t>(MOTES_ID, query) == std::vector<uint64_t>{3});
}

TEST_CASE("a burst that dies in one step is still there for a frame inside it") {
    Sim sim;
    motes_emitter_def def = emitter_def();
    def.count = 5000;
    def.life = {0.11F, 0.11F};
    sim.add(def);
    sim.step(7);
    CHECK(sim.stats().particles == 0);
    CHECK(sim.read<uint64_t>(MOTES_ID, at_alpha(0.5)).size() == 5000);
    CHECK(sim.read<uint64_t>(MOTES_ID, at_alpha(0.7)).empty());
    sim.step();
    CHECK(sim.read<uint64_t>(MOTES_ID, at_alpha(0)).empty());
}

TEST_CASE("memory follows what can be alive, and no birth is lost for want of it") {
    Heap heap;
    SECTION("a long life") {
        Sim sim(heap.world());
        motes_emitter_def def = emitter_def();
        def.rate = 1e5;
        def.life = {1000, 1000};
        sim.add(def);
        CHECK(heap.held < 80e6);
    }
    SECTION("many emitters under the world's capacity") {
        motes_world_def world = heap.world();
        world.capacity = 1000000;
        Sim sim(world);
        motes_emitter_def def = emitter_def();
        def.rate = 10;
        for (int e = 0; e < 100; e++) {
            sim.add(def);
        }
        CHECK(heap.held < 4e6);
        sim.step(3600);
        CHECK(sim.stats().particles == 60000);
        CHECK(heap.held < 16e6);
    }
    SECTION("a pool that cannot grow says so") {
        heap.largest = 150000;
        Sim sim(heap.world());
        motes_emitter_def def = emitter_def();
        def.rate = 100;
        sim.add(def);
        CHECK(motes_world_step(sim, 3600) == MOTES_ERROR_MEMORY);
        CHECK(sim.stats().born + sim.stats().refused == 6000);
        heap.largest = SIZE_MAX;
        const uint64_t born = sim.stats().born;
        sim.step(60);
        CHECK(sim.stats().born == born + 100);
    }
}
