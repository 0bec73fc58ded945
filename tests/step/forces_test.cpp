#include "support/sim.hpp"

#include <cfenv>
#include <random>
#include <string>

namespace {

using Points = std::vector<motes_vec3>;

Points scattered(size_t count, float reach) {
    std::minstd_rand random(5);
    auto next = [&] { return reach * (static_cast<float>(random() % 65536) / 32768 - 1); };
    Points points(count);
    for (motes_vec3 &point : points) {
        point = {next(), next(), next()};
    }
    return points;
}

// The forces now: from rest, a step of one second leaves a velocity equal to the acceleration.
Points sample(Sim &sim, Points points) {
    motes_emitter_def def = emitter_def();
    def.capacity = points.size();
    motes_query query = query_of(points.size());
    query.emitter = sim.add(def);
    motes_column column = {MOTES_POSITION, 0, points.data()};
    ok(motes_particles_add(sim, query.emitter, points.size(), &column, 1, nullptr));
    sim.change_time([](motes_time_def &time) { time.step_rate = {1, 1}; });
    sim.step();
    Points found = sim.read<motes_vec3>(MOTES_VELOCITY, query);
    REQUIRE(found.size() == points.size());
    ok(motes_emitter_remove(sim, query.emitter));
    return found;
}

motes_world_def locked(motes_lock lock) {
    motes_world_def def = world_def();
    def.lock = lock;
    return def;
}

Points sample(const motes_force_def &force, const Points &points,
              motes_lock lock = MOTES_LOCK_NONE) {
    Sim sim(locked(lock));
    sim.add(force);
    return sample(sim, points);
}

motes_vec3 at(const motes_force_def &force, motes_vec3 point) {
    return sample(force, {point})[0];
}

double mean_dot(const Points &a, const Points &b) {
    double sum = 0;
    for (size_t i = 0; i < a.size(); i++) {
        sum += double{a[i].x} * b[i].x + double{a[i].y} * b[i].y + double{a[i].z} * b[i].z;
    }
    return sum / static_cast<double>(a.size());
}

Points shifted(Points points, motes_vec3 by) {
    for (motes_vec3 &point : points) {
        point = {point.x + by.x, point.y + by.y, point.z + by.z};
    }
    return points;
}

motes_force_def quadratic_drag(float rate, motes_vec3 wind = {}) {
    motes_force_def def = force_def(MOTES_FORCE_QUADRATIC_DRAG);
    def.rate = rate;
    def.wind = wind;
    return def;
}

motes_force_def noise(uint32_t octaves = 1) {
    motes_force_def def = force_def(MOTES_FORCE_CURL_NOISE);
    def.strength = 3;
    def.scale = 2;
    def.octaves = octaves;
    return def;
}

motes_vec3 linear_field(motes_vec3 p) {
    return {1 + 2 * p.x - p.z, p.x + 3 * p.y, p.x * p.y * p.z - 2};
}

motes_geometry add_linear_grid(Sim &sim) {
    Points nodes;
    for (float z : {-3.0F, -1.0F, 1.0F, 3.0F}) {
        for (float y : {-2.0F, 2.0F}) {
            for (float x : {-1.0F, 0.0F, 1.0F}) {
                nodes.push_back(linear_field({x, y, z}));
            }
        }
    }
    motes_geometry_def def = {sizeof def, MOTES_GEOMETRY_VECTOR_GRID,
                              {3, 2, 4},  {2, 4, 6},
                              0,          0,
                              nullptr,    nodes.data(),
                              nullptr,    nullptr,
                              0};
    motes_geometry grid{};
    ok(motes_geometry_add(sim, &def, &grid));
    return grid;
}

void push_by_time(void *, const motes_force_tile *tile) {
    for (uint32_t i = 0; i < tile->count; i++) {
        for (float *axis : tile->acceleration) {
            axis[i] += static_cast<float>(tile->time);
        }
    }
}

} // namespace

TEST_CASE("attractors and vortices follow their power laws, and are finite at the centre") {
    for (uint32_t decay : {0U, 1U, 2U}) {
        motes_force_def def = force_def(MOTES_FORCE_ATTRACTOR);
        def.position = {1, 2, 3};
        def.strength = 50;
        def.decay = decay;
        def.softening = 0;
        auto size = static_cast<float>(50 / std::pow(5, decay));
        CHECK(distance(at(def, {4, 6, 3}), {-0.6F * size, -0.8F * size, 0}) < 1e-5);
        def.type = MOTES_FORCE_VORTEX;
        def.axis = {0, 0, 7};
        CHECK(distance(at(def, {4, 6, 40}), {-0.8F * size, 0.6F * size, 0}) < 1e-5);
        def.strength = 1e18F;
        CHECK(at(def, {1, 2, 9}) == motes_vec3{});
        def.type = MOTES_FORCE_ATTRACTOR;
        CHECK(at(def, def.position) == motes_vec3{});
        def.strength = 1;
        def.softening = 4;
        CHECK(at(def, {-2, 2, 3}).x == Approx(0.6 / std::pow(5, decay)));
    }
}

TEST_CASE("an orbit stays circular, with Kepler's period") {
    Sim sim(MOTES_VELOCITY_VERLET, 600);
    motes_force_def def = force_def(MOTES_FORCE_ATTRACTOR);
    def.decay = 2;
    def.strength = static_cast<float>(8 * M_PI * M_PI); // 2 m in 2 s
    sim.add(def);
    sim.particle({2, 0, 0}, {0, static_cast<float>(2 * M_PI), 0});
    for (int quarter = 0; quarter < 20; quarter++) {
        sim.step(300);
        CHECK(distance(sim.x()) == Approx(2).epsilon(2e-4));
    }
    CHECK(distance(sim.x(), {2, 0, 0}) < 0.01);
}

TEST_CASE("quadratic drag alone is exact at any rate, on each particle's own clock") {
    for (motes_integrator integrator :
         {MOTES_SEMI_IMPLICIT, MOTES_EXPLICIT_EULER, MOTES_VELOCITY_VERLET}) {
        for (float rate : {0.05F, 1e6F}) {
            Sim sim(integrator);
            sim.add(quadratic_drag(rate, {0, 0, 2}));
            for (float scale : {1.0F, 0.5F, 0.0F}) {
                sim.particle({}, {30, 40, 2});
                sim.write(sim.read<uint64_t>(MOTES_ID).back(), MOTES_TIME_SCALE, scale);
            }
            sim.step(60);
            Points v = sim.read(MOTES_VELOCITY);
            CHECK(distance(v[0], {0, 0, 2}) == Approx(50 / (1 + 50.0 * rate)).epsilon(1e-4));
            CHECK(distance(v[1], {0, 0, 2}) == Approx(50 / (1 + 25.0 * rate)).epsilon(1e-4));
            CHECK(v[2] == motes_vec3{30, 40, 2});
        }
    }
}

TEST_CASE("a fall through quadratic drag follows tanh to terminal velocity") {
    Sim sim(MOTES_VELOCITY_VERLET);
    sim.gravity(10);
    sim.add(quadratic_drag(0.1F));
    sim.particle({});
    sim.step(60);
    CHECK(sim.v().y == Approx(-10 * std::tanh(1)).epsilon(1e-4));
    CHECK(sim.x().y == Approx(-10 * std::log(std::cosh(1))).epsilon(2e-4));
    sim.step(600);
    CHECK(sim.v().y == Approx(-10).epsilon(1e-4));
}

TEST_CASE("both Verlet methods stay second order under several drags") {
    for (motes_integrator integrator : {MOTES_VELOCITY_VERLET, MOTES_POSITION_VERLET}) {
        auto end_at = [&](uint32_t hertz) {
            Sim sim(integrator, hertz);
            sim.gravity();
            sim.drag(0.5F, {0, 0, -3});
            sim.add(quadratic_drag(0.1F, {-4, 0, 0}));
            motes_force_def pool = force_def(MOTES_FORCE_DRAG);
            pool.rate = 2;
            pool.wind = {0, 9, 0};
            pool.outer_radius = 8;
            sim.add(pool);
            sim.particle({}, {10, 5, 0});
            sim.step(hertz);
            return sim.x();
        };
        CHECK(distance(end_at(20), end_at(40)) / distance(end_at(40), end_at(80)) ==
              Approx(4).margin(0.3));
    }
}

TEST_CASE("a speed limit holds after every step, and keeps the direction") {
    for (motes_integrator integrator : all_integrators()) {
        Sim sim(integrator);
        motes_force_def limit = force_def(MOTES_FORCE_SPEED_LIMIT);
        limit.max_speed = 5;
        sim.add(limit);
        sim.particle({}, {30, 0, 40});
        sim.particle({}, {1, 2, 3});
        sim.step();
        CHECK(distance(sim.v(), {3, 0, 4}) < 1e-6);
        CHECK(sim.read(MOTES_VELOCITY)[1] == motes_vec3{1, 2, 3});
        sim.gravity(1000);
        sim.step(7);
        CHECK(distance(sim.v()) == Approx(5));
    }
}

TEST_CASE("a vector grid reproduces a trilinear field, and is 0 outside") {
    Sim sim;
    motes_force_def def = force_def(MOTES_FORCE_VECTOR_GRID);
    def.geometry = add_linear_grid(sim);
    def.position = {8, 0, 0};
    def.strength = -1;
    sim.add(def);
    Points points = scattered(300, 3.5F);
    points.insert(points.end(), {{1, 2, 3}, {-1, -2, -3}, {1e18F, 0, 0}});
    Points found = sample(sim, shifted(points, def.position));
    for (size_t i = 0; i < points.size(); i++) {
        motes_vec3 p = points[i], back = {-found[i].x, -found[i].y, -found[i].z};
        bool inside = std::abs(p.x) <= 1 && std::abs(p.y) <= 2 && std::abs(p.z) <= 3;
        REQUIRE(distance(back, inside ? linear_field(p) : motes_vec3{}) < 1e-5);
    }
    CHECK(motes_geometry_remove(sim, def.geometry) == MOTES_ERROR_STATE);
}

TEST_CASE("falloff is a smoothstep between the radii") {
    motes_force_def def = force_def(MOTES_FORCE_GRAVITY);
    def.acceleration = {32, 0, 0};
    def.position = {0, 10, 0};
    def.inner_radius = 2;
    def.outer_radius = 6;
    CHECK(
        sample(def, {{0, 10, 0}, {0, 12, 0}, {3, 10, 0}, {0, 10, -4}, {0, 5, 0}, {0, 4, 0}, {}}) ==
        Points{{32, 0, 0}, {32, 0, 0}, {27, 0, 0}, {16, 0, 0}, {5, 0, 0}, {}, {}});
    def.inner_radius = 6;
    CHECK(sample(def, {{0, 4.001F, 0}, {0, 3.999F, 0}}) == Points{{32, 0, 0}, {}});

    def.inner_radius = 2;
    def.type = MOTES_FORCE_DRAG;
    def.rate = 3;
    def.wind = {1, 0, 0};
    CHECK(at(def, {0, 6, 0}).x == Approx(1 - std::exp(-1.5)));
    def.type = MOTES_FORCE_SPEED_LIMIT;
    Sim sim;
    sim.add(def);
    sim.particle({0, 6, 0}, {9, 0, 0});
    sim.step();
    CHECK(sim.v().x == Approx(2));
}

TEST_CASE("curl noise has no divergence: with octaves, under falloff, and in 2D") {
    const float h = 0x1p-8F;
    Points points = scattered(400, 3);
    for (motes_lock lock : {MOTES_LOCK_NONE, MOTES_LOCK_Z}) {
        for (float outer_radius : {0.0F, 4.0F}) {
            motes_force_def def = noise(2);
            def.outer_radius = outer_radius;
            def.inner_radius = outer_radius / 2;
            Points slopes(points.size());
            for (float motes_vec3::*axis : {&motes_vec3::x, &motes_vec3::y, &motes_vec3::z}) {
                for (float side : {-h, h}) {
                    motes_vec3 by{};
                    by.*axis = side;
                    Points found = sample(def, shifted(points, by), lock);
                    for (size_t i = 0; i < points.size(); i++) {
                        slopes[i].*axis += found[i].*axis / (2 * side);
                    }
                }
            }
            double squares = 0;
            for (motes_vec3 slope : slopes) {
                squares +=
                    std::pow(slope.x + slope.y + slope.z, 2) / static_cast<double>(slopes.size());
            }
            CHECK(std::sqrt(squares / mean_dot(slopes, slopes)) < 0.002);
        }
    }
}

TEST_CASE("curl noise has the strength and scale asked for, and no favourite direction") {
    Points points = scattered(6000, 50), still = sample(noise(), points);
    for (const Points &found :
         {still, sample(noise(8), points), sample(noise(), points, MOTES_LOCK_Y)}) {
        CHECK(std::sqrt(mean_dot(found, found)) == Approx(3).epsilon(0.03));
    }
    for (motes_vec3 way : {motes_vec3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
        CHECK(std::abs(mean_dot(still, Points(points.size(), way))) < 0.08);
    }
    auto likeness = [&](float apart) {
        return mean_dot(still, sample(noise(), shifted(points, {apart, 0, 0}))) / 9;
    };
    CHECK(likeness(0.1F) > 0.9);
    CHECK(likeness(1.4F) < -0.05); // the far side of a swirl
    CHECK(std::abs(likeness(4)) < 0.03);

    motes_force_def def = noise();
    def.position = {16, 0, -8};
    CHECK(sample(def, shifted(points, def.position)) == still);
    def.seed = 1;
    CHECK(std::abs(mean_dot(still, sample(def, shifted(points, def.position)))) < 0.3);
}

TEST_CASE("curl noise moves a free particle among stuck ones as it moves one alone") {
    auto last_of = [](uint64_t stuck) {
        Sim sim;
        sim.add(noise());
        motes_collider_def floor = collider_def(MOTES_COLLIDER_PLANE);
        floor.response = MOTES_RESPONSE_STICK;
        sim.add(floor);
        motes_emitter_def def = emitter_def();
        def.position = {0, 0.1F, 0};
        def.velocity = {{0, -60, 0}, {0, -60, 0}};
        def.count = stuck;
        const motes_emitter emitter = sim.add(def);
        sim.step(2);
        motes_vec3 start = {1, 50, 2};
        const motes_column column = {MOTES_POSITION, 0, &start};
        ok(motes_particles_add(sim, emitter, 1, &column, 1, nullptr));
        sim.step(10);
        return sim.read(MOTES_POSITION).back();
    };
    const motes_vec3 alone = last_of(0);
    CHECK(alone.x != 1);
    CHECK(last_of(300) == alone);
}

TEST_CASE("curl noise is bounded at any place and falloff") {
    motes_force_def def = noise(8);
    for (float scale : {1e-6F, 1.0F, 1e18F}) {
        def.scale = scale;
        for (float radius : {0.0F, 1e-20F, 1.0F, 1e18F}) {
            def.inner_radius = def.outer_radius = radius;
            for (motes_vec3 found : sample(def, {{}, {0.9999F, 0, 0}, {1e18F, -1e18F, 3e9F}})) {
                CHECK(distance(found) < 30);
            }
        }
    }
}

TEST_CASE("curl noise evolves smoothly, at an even strength, into something new") {
    motes_force_def def = noise();
    def.evolution = 1.0F / 16;
    Sim sim;
    sim.add(def);
    Points points = scattered(2000, 50), first = sample(sim, points), last = first;
    CHECK(first == sample(noise(), points));
    for (int second = 1; second <= 34; second++) {
        Points now = sample(sim, points);
        CHECK(std::sqrt(mean_dot(now, now)) == Approx(3).epsilon(0.05));
        CHECK(mean_dot(now, last) / std::sqrt(mean_dot(now, now) * mean_dot(last, last)) > 0.97);
        CHECK((second < 16 || std::abs(mean_dot(now, first)) < 0.5));
        last = now;
    }
}

TEST_CASE("every force keeps to its layers, and to the plane of a 2D world") {
    for (uint32_t type = 0; type <= MOTES_FORCE_CUSTOM; type++) {
        for (float outer_radius : {0.0F, 9.0F}) {
            INFO("type " << type << ", outer radius " << outer_radius);
            Sim sim(locked(MOTES_LOCK_Y));
            motes_force_def def = force_def(static_cast<motes_force_type>(type));
            def.acceleration = def.wind = def.axis = {1, 2, 3};
            def.position = {0.2F, 0.5F, 1};
            def.rate = 1;
            def.max_speed = 0.1F;
            def.geometry = add_linear_grid(sim);
            def.outer_radius = outer_radius;
            def.layers = 6;
            motes_force force = sim.add(def);
            CHECK((motes_force_set_callback(sim, force, push_by_time, nullptr) == MOTES_OK) ==
                  (type == MOTES_FORCE_CUSTOM));
            sim.particle({}, {1, 0, 0});
            motes_emitter chosen = sim.particle({}, {1, 0, 0});
            sim.step(3);
            sim.change(chosen, [](motes_emitter_def &emitter) { emitter.layers = 12; });
            sim.step(9);
            Points v = sim.read(MOTES_VELOCITY);
            CHECK(v[0] == motes_vec3{1, 0, 0});
            CHECK(distance(v[1], v[0]) > 1e-3);
            CHECK(v[1].y == 0);
        }
    }
    Sim sim(locked(MOTES_LOCK_X));
    sim.particle({});
    sim.write(0, MOTES_FORCE, motes_vec3{60, 60, 0});
    sim.step();
    CHECK(distance(sim.v(), {0, 1, 0}) < 1e-6);
}

TEST_CASE("a custom force sees its particles and the time, in the standard floating-point mode") {
    struct Seen {
        motes_force_tile tile;
        motes_vec3 x, v;
        float just_over_one;
    } seen{};
    auto look = [](void *user, const motes_force_tile *tile) {
        *static_cast<Seen *>(user) = {*tile,
                                      {*tile->position[0], *tile->position[1], *tile->position[2]},
                                      {*tile->velocity[0], *tile->velocity[1], *tile->velocity[2]},
                                      *tile->position[0] + 1e-10F};
    };
    Sim sim(MOTES_VELOCITY_VERLET);
    motes_emitter emitter = sim.particle({1, 2, 3}, {0, 0, 60});
    motes_force force = sim.add(force_def(MOTES_FORCE_CUSTOM));
    sim.step();
    ok(motes_force_set_callback(sim, force, look, &seen));
    std::fesetround(FE_UPWARD);
    sim.step();
    std::fesetround(FE_TONEAREST);
    CHECK(seen.just_over_one == 1);
    CHECK((seen.tile.count == 1 && seen.tile.emitter.id == emitter.id));
    CHECK(seen.tile.time == Approx(2.0 / 60));
    CHECK(distance(seen.x, {1, 2, 5}) < 1e-5);
    CHECK(seen.v == motes_vec3{0, 0, 60});

    ok(motes_force_set_callback(sim, force, push_by_time, nullptr));
    sim.gravity(1);
    sim.step(58);
    double gained = (1 - 1.0 / 900) / 2;
    CHECK(sim.v().x == Approx(gained));
    ok(motes_force_set_callback(sim, force, nullptr, nullptr));
    sim.step(60);
    CHECK(sim.v().y == Approx(gained - 118.0 / 60));
}

TEST_CASE("a newborn feels the forces of its own step") {
    Sim sim(MOTES_SEMI_IMPLICIT, 1);
    ok(motes_force_set_callback(sim, sim.add(force_def(MOTES_FORCE_CUSTOM)), push_by_time,
                                nullptr));
    motes_emitter_def def = emitter_def();
    def.rate = 0.4; // the first is born at 2.5 s
    sim.add(def);
    sim.step(3);
    CHECK(sim.v().x == Approx(2 * 0.5));
}

TEST_CASE("a replay refuses a log with a callback in it") {
    std::string log;
    {
        motes_world_def def = world_def();
        def.record = {[](void *user, const void *bytes, size_t size) {
                          static_cast<std::string *>(user)->append(static_cast<const char *>(bytes),
                                                                   size);
                          return 0;
                      },
                      &log};
        Sim sim(def);
        ok(motes_force_set_callback(sim, sim.add(force_def(MOTES_FORCE_CUSTOM)), push_by_time,
                                    nullptr));
        sim.step();
    }
    motes_replay *replay = nullptr;
    CHECK(motes_replay_create(log.data(), log.size(), nullptr, &replay) == MOTES_ERROR_UNSUPPORTED);
    CHECK(std::strstr(motes_error_message(), "callback") != nullptr);
}

TEST_CASE("a bad force is refused by the name of its field") {
    Sim sim;
    motes_geometry stale = add_linear_grid(sim);
    ok(motes_geometry_remove(sim, stale));
    auto refuses = [&](motes_force_type type, const char *field, auto member, auto value) {
        motes_force_def def = force_def(type);
        def.*member = value;
        CHECK(motes_force_add(sim, &def, nullptr) == MOTES_ERROR_ARGUMENT);
        CHECK(std::strstr(motes_error_message(), field) != nullptr);
    };
    refuses(MOTES_FORCE_VORTEX, "axis", &motes_force_def::axis, motes_vec3{});
    refuses(MOTES_FORCE_VORTEX, "decay", &motes_force_def::decay, 3U);
    refuses(MOTES_FORCE_CURL_NOISE, "scale", &motes_force_def::scale, 0.0F);
    refuses(MOTES_FORCE_CURL_NOISE, "octaves", &motes_force_def::octaves, 9U);
    refuses(MOTES_FORCE_CURL_NOISE, "evolution", &motes_force_def::evolution, NAN);
    refuses(MOTES_FORCE_GRAVITY, "inner_radius", &motes_force_def::inner_radius, 1.0F);
    refuses(MOTES_FORCE_VECTOR_GRID, "geometry", &motes_force_def::geometry, motes_geometry{});
    refuses(MOTES_FORCE_GRAVITY, "geometry", &motes_force_def::geometry, stale);
    CHECK(motes_force_set_callback(sim, {99}, push_by_time, nullptr) == MOTES_ERROR_NOT_FOUND);
}

TEST_CASE("aiming finds a known shot through quadratic drag") {
    for (float rate : {0.002F, 0.02F, 0.1F, 0.5F}) {
        Sim sim;
        sim.gravity();
        sim.add(quadratic_drag(rate, {0, 0, 1}));
        motes_throw_def def = made_by(motes_throw_def_init);
        Points path(def.steps);
        motes_vec3 origin{};
        auto fly = [&](motes_vec3 velocity, double time) {
            ok(motes_trajectory_preview(sim, &def, 1, &origin, &velocity, path.data(), nullptr));
            auto step = static_cast<size_t>(time * 60);
            auto share = static_cast<float>(time * 60 - static_cast<double>(step));
            motes_vec3 a = step > 0 ? path.at(step - 1) : origin, b = path.at(step);
            return motes_vec3{a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share,
                              a.z + (b.z - a.z) * share};
        };
        auto beyond = sized<motes_aim>();
        ok(motes_trajectory_aim(sim, &def, origin, {90, 0, 0}, 30, &beyond));
        CHECK(beyond.shots == 0);
        // Each target lies on a known path, so it is in range.
        for (float angle : {-0.3F, 0.1F, 0.5F, 0.9F, 1.3F}) {
            for (double time : {0.3, 1.0, 2.0, 4.0}) {
                INFO("rate " << rate << ", angle " << angle << ", time " << time);
                float level = 30 * std::cos(angle);
                motes_vec3 target = fly({-0.8F * level, 30 * std::sin(angle), 0.6F * level}, time);
                auto aim = sized<motes_aim>();
                ok(motes_trajectory_aim(sim, &def, origin, target, 30, &aim));
                CHECK(aim.shots > 0);
                CHECK(std::min(std::abs(aim.flat_time - time), std::abs(aim.lob_time - time)) <
                      0.02);
                CHECK((aim.shots < 1 || distance(fly(aim.flat, aim.flat_time), target) < 0.01));
                CHECK((aim.shots < 2 || distance(fly(aim.lob, aim.lob_time), target) < 0.01));
            }
        }
    }
}
