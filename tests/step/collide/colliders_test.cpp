// Swept shapes, containers, moving colliders and the responses.
#include "support/recorded.hpp"
#include "support/sim.hpp"

#include <algorithm>

namespace {

const float pi = 3.14159265F;

motes_quat about_z(float angle) {
    return {0, 0, std::sin(angle / 2), std::cos(angle / 2)};
}

motes_collider_def box_def(motes_vec3 position, motes_vec3 extent, float restitution = 0) {
    motes_collider_def def = collider_def(MOTES_COLLIDER_BOX);
    def.position = position;
    def.extent = extent;
    def.restitution = restitution;
    return def;
}

motes_emitter cloud(Sim &sim, uint64_t count, motes_vec3 center, motes_vec3 extent,
                    motes_vec3_range velocity, float radius = 0) {
    motes_emitter_def def = emitter_def();
    def.shape = MOTES_SHAPE_BOX;
    def.count = count;
    def.position = center;
    def.extent = extent;
    def.velocity = velocity;
    def.radius = {radius, radius};
    return sim.add(def);
}

// The signed distance to a shape that is not turned, in doubles.
double outside_by(const motes_collider_def &def, motes_vec3 p) {
    double x = std::abs(double{p.x} - def.position.x);
    double y = std::abs(double{p.y} - def.position.y);
    double z = std::abs(double{p.z} - def.position.z);
    if (def.type != MOTES_COLLIDER_BOX) {
        return std::hypot(
                   x,
                   std::max(y - (def.type == MOTES_COLLIDER_CAPSULE ? def.height / 2.0 : 0), 0.0),
                   z) -
               def.radius;
    }
    x -= def.extent.x / 2.0;
    y -= def.extent.y / 2.0;
    z -= def.extent.z / 2.0;
    return std::hypot(std::max(x, 0.0), std::max(y, 0.0), std::max(z, 0.0)) +
           std::min(std::max({x, y, z}), 0.0);
}

int steps_still(Sim &sim) {
    uint64_t hash = sim.hash();
    int still = 0;
    for (; still < 200 && sim.hash() == hash; still++) {
        sim.step();
    }
    return still;
}

const motes_collider_type shapes[] = {MOTES_COLLIDER_SPHERE, MOTES_COLLIDER_BOX,
                                      MOTES_COLLIDER_CAPSULE};

} // namespace

TEST_CASE("nothing crosses a 2 cm wall at 900 m/s, nor the seam between two") {
    for (float radius : {0.0F, 0.005F}) {
        Sim sim;
        cloud(sim, 1000, {-20, 0, 0}, {30, 2, 2}, {{300, -5, -5}, {900, 5, 5}}, radius);
        cloud(sim, 200, {-20, 0, 0}, {30, 0, 2}, {{900, 0, 0}, {900, 0, 0}}, radius);
        sim.add(box_def({0, 50, 0}, {0.02F, 100, 200}, 0.5F));
        sim.add(box_def({0, -50, 0}, {0.02F, 100, 200}, 0.5F));
        sim.step(12);
        std::vector<motes_vec3> v = sim.read(MOTES_VELOCITY);
        CHECK(std::count_if(v.begin(), v.end(), [](motes_vec3 a) { return a.x < -149; }) == 1200);
    }
}

TEST_CASE("a path meets each shape exactly where its distance is the particle's radius") {
    for (motes_collider_type type : shapes) {
        Sim sim;
        motes_collider_def def = collider_def(type);
        def.position = {3, 1, -2};
        def.extent = {2, 1, 3};
        def.response = MOTES_RESPONSE_STICK;
        sim.add(def);
        cloud(sim, 400, {-4, 1, -2}, {0, 4, 4}, {{900, 0, 0}, {900, 0, 0}}, 0.25F);
        std::vector<motes_vec3> starts = sim.read(MOTES_POSITION);
        sim.step();
        std::vector<motes_vec3> ends = sim.read(MOTES_POSITION);
        int hits = 0;
        for (size_t i = 0; i < ends.size(); i++) {
            double nearest = outside_by(def, {3, starts[i].y, starts[i].z}) - 0.25;
            INFO("shape " << type << ", nearest " << nearest);
            if (nearest < -1e-4) {
                REQUIRE(outside_by(def, ends[i]) == Approx(0.25).margin(2e-5));
                REQUIRE(ends[i].x < 3);
                hits++;
            } else if (nearest > 1e-4) {
                REQUIRE(ends[i].x == Approx(11));
            }
        }
        CHECK(hits > 80);
    }
}

TEST_CASE("nothing leaves a container at 900 m/s, and one born outside is brought in") {
    for (motes_collider_type type : shapes) {
        for (motes_integrator integrator : {MOTES_SEMI_IMPLICIT, MOTES_EXPLICIT_EULER}) {
            Sim sim(integrator);
            motes_collider_def def = collider_def(type);
            def.position = {100, 0, 0};
            def.container = 1;
            def.restitution = 0.9F;
            sim.add(def);
            sim.gravity();
            cloud(sim, 200, def.position, {3, 3, 3}, {{-900, -900, -900}, {900, 900, 900}}, 0.05F);
            double worst = -1;
            for (int step = 0; step < 40; step++) {
                sim.step();
                for (motes_vec3 x : sim.read(MOTES_POSITION)) {
                    worst = std::max(worst, outside_by(def, x));
                }
            }
            INFO("shape " << type << ", integrator " << integrator);
            CHECK(worst == Approx(-0.05).margin(2e-4));
        }
    }
}

TEST_CASE("an elastic ball keeps its height on every shape") {
    for (motes_collider_type type : shapes) {
        for (uint32_t container : {0U, 1U}) {
            Sim sim;
            motes_collider_def def = collider_def(type);
            def.radius = 4;
            def.height = 0;
            def.extent = {8, 8, 8};
            def.position.y = container ? 4 : -4;
            def.container = container;
            def.restitution = 1;
            sim.add(def);
            sim.gravity();
            sim.particle({0, 2.25F, 0}, {}, 0.25F);
            sim.step(99 * 77);
            float apex = 0;
            for (int step = 0; step < 77; step++) {
                sim.step();
                apex = std::max(apex, sim.x().y - 0.25F);
            }
            CHECK(apex == Approx(2).epsilon(0.01));
        }
    }
}

TEST_CASE("particles come to rest on a tilted box, on a ball, and in every container") {
    for (int ground = 0; ground < 5; ground++) {
        for (motes_integrator integrator : all_integrators()) {
            Sim sim(integrator);
            motes_collider_def def =
                collider_def(ground < 2 ? shapes[1 - ground] : shapes[ground - 2]);
            def.container = ground >= 2;
            def.radius = def.container ? 1 : 20;
            def.extent = def.container ? motes_vec3{2, 2, 2} : motes_vec3{40, 40, 40};
            def.position = {7, def.container ? 0.5F : -21.0F, 0};
            def.rotation = about_z(0.2F);
            def.restitution = 0.4F;
            def.friction = 0.7F;
            sim.add(def);
            sim.gravity();
            cloud(sim, 30, {7, 0.5F, 0}, {0.5F, 0.5F, 0.5F}, {{-1, -1, -1}, {1, 1, 1}},
                  ground % 2 ? 0.1F : 0);
            sim.step(600);
            INFO("ground " << ground << ", integrator " << integrator);
            CHECK(steps_still(sim) == 200);
        }
    }
}

TEST_CASE("a slide over a floor of boxes ends where Bullet's does") {
    for (const Row &row : recorded("bullet_slide_stop.csv")) {
        for (float radius : {0.0F, 0.5F}) {
            Sim sim(MOTES_SEMI_IMPLICIT, static_cast<uint32_t>(row.at("hz")));
            for (int tile = 0; tile < 9; tile++) {
                motes_collider_def def =
                    box_def({static_cast<float>(3 * tile - 1), -0.5F, 0}, {3, 1, 3}, 0.9F);
                def.response = MOTES_RESPONSE_SLIDE;
                def.friction = static_cast<float>(row.at("friction"));
                def.extent.x += tile == 8 ? 9 : 0;
                sim.add(def);
            }
            sim.particle({0, radius, 0}, {static_cast<float>(row.at("v0")), 0, 0}, radius);
            sim.gravity();
            sim.step(static_cast<uint64_t>(row.at("stop_step")) + 5);
            INFO(row.at("hz") << " Hz, radius " << radius);
            CHECK(sim.x().x ==
                  Approx(row.at("stop_distance")).margin(row.at("v0") / row.at("hz") / 4));
        }
    }
}

TEST_CASE("a particle swings in a bowl with a pendulum's period") {
    Sim sim(MOTES_SEMI_IMPLICIT, 240);
    motes_collider_def def = collider_def(MOTES_COLLIDER_SPHERE);
    def.container = 1;
    sim.add(def);
    sim.gravity();
    sim.particle({std::sin(0.1F), -std::cos(0.1F), 0});
    sim.step(static_cast<uint64_t>(std::lround(240 * 2.25 * 2 * pi / std::sqrt(9.8))));
    CHECK(sim.x().x == Approx(0).margin(0.003));
    CHECK(sim.v().x == Approx(-0.1 * std::sqrt(9.8)).epsilon(0.03));
}

TEST_CASE("a fast thin bat sends a resting ball off at twice its speed") {
    for (bool keyed : {false, true}) {
        Sim sim;
        motes_collider_def def = box_def({-10, 0, 0}, {0.02F, 4, 4}, 1);
        def.velocity.x = keyed ? 0 : 300;
        motes_collider bat = sim.add(def);
        if (keyed) {
            ok(motes_move(sim, bat.id, {20, 0, 0}, nullptr, 0.1));
        }
        cloud(sim, 100, {}, {9, 1, 1}, {});
        std::vector<motes_vec3> before = sim.read(MOTES_POSITION);
        sim.step(6);
        std::vector<motes_vec3> after = sim.read(MOTES_POSITION);
        for (size_t i = 0; i < after.size(); i++) {
            REQUIRE(after[i].x == Approx(2 * 20.01 - before[i].x).margin(2e-3));
        }
        CHECK(sim.v().x == Approx(600).epsilon(1e-4));
        ok(motes_collider_get(sim, bat, &def));
        CHECK(def.position.x == Approx(20));
    }
}

TEST_CASE("setting a collider's position teleports it past particles") {
    Sim sim;
    motes_collider_def def = box_def({-10, 0, 0}, {1, 4, 4});
    motes_collider wall = sim.add(def);
    sim.particle({});
    sim.step();
    def.position.x = 10;
    ok(motes_collider_set(sim, wall, &def));
    sim.step();
    const motes_key keys[] = {{0, {10, 0, 0}, MOTES_BLEND_HOLD}, {0.06, {-10, 0, 0}, 0}};
    ok(motes_animate(sim, wall.id, "position", keys, 2));
    sim.step(4);
    CHECK(sim.x() == motes_vec3{});
}

TEST_CASE("in 2D, a particle inside a solid that lies off its plane is put out beside it") {
    for (const motes_collider_type type : {MOTES_COLLIDER_SPHERE, MOTES_COLLIDER_BOX}) {
        motes_world_def flat = world_def();
        flat.lock = MOTES_LOCK_Z;
        Sim sim(flat);
        motes_collider_def def = collider_def(type);
        def.extent = {2, 2, 2};
        def.position = {0, 0, 0.5F};
        def.rotation = {0, 0.005F, 0, 1};
        sim.add(def);
        sim.particle({0.01F, 0, 0});
        sim.step();
        CHECK(distance(sim.x()) > 0.86);
        CHECK(distance(sim.x()) < 1.05);
    }
}

TEST_CASE("friction carries a particle round on a turntable, and up in a lift") {
    Sim sim;
    motes_collider_def def = collider_def(MOTES_COLLIDER_PLANE);
    def.angular_velocity = {0, 0.5F, 0};
    def.velocity = {0, 1, 0};
    def.friction = 1;
    sim.add(def);
    sim.gravity();
    sim.particle({2, 0, 0}, {0, 1, -1});
    sim.step(60);
    CHECK(distance(sim.x(), {2 * std::cos(0.5F), 1, -2 * std::sin(0.5F)}) < 1e-3);
}

TEST_CASE("nothing leaks from a spinning, travelling box") {
    Sim sim;
    motes_collider_def def = box_def({}, {2, 2, 2}, 0.5F);
    def.container = 1;
    def.velocity = {30, 0, 0};
    def.angular_velocity = {0, 0, 2 * pi};
    def.friction = 0.3F;
    sim.add(def);
    sim.gravity();
    cloud(sim, 300, {}, {1, 1, 1}, {{-50, -50, -50}, {50, 50, 50}}, 0.01F);
    sim.step(60);
    def.position.x = 30;
    for (motes_vec3 x : sim.read(MOTES_POSITION)) {
        REQUIRE(outside_by(def, x) < -0.009);
    }
}

TEST_CASE("a stuck particle rides its collider, ages, and falls when that goes") {
    Sim sim;
    sim.particle({1, 0, 0}, {0, 60, 0});
    motes_collider_def def = box_def({0, 1, 0}, {9, 1, 9});
    def.response = MOTES_RESPONSE_STICK;
    motes_collider ceiling = sim.add(def);
    sim.gravity();
    sim.step(30);
    CHECK((sim.x() == motes_vec3{1, 0.5F, 0} && sim.v() == motes_vec3{}));
    CHECK(sim.read<float>(MOTES_AGE)[0] == 0.5F);

    motes_quat quarter = about_z(pi / 2);
    ok(motes_move(sim, ceiling.id, {0, 3, 0}, &quarter, 0.5));
    sim.step(29);
    motes_vec3 before = sim.x();
    sim.step();
    CHECK(distance(sim.drawn(0), before) < 1e-6);
    sim.step(2);
    CHECK(distance(sim.x(), {0.5F, 4, 0}) < 1e-5);
    CHECK(sim.v() == motes_vec3{});
    ok(motes_collider_remove(sim, ceiling));
    sim.step(6);
    CHECK(sim.v().y == Approx(-0.98));
}

TEST_CASE("a collider kills only the layers that it shares") {
    Sim sim;
    motes_emitter_def def = fountain_def(600);
    def.life = {INFINITY, INFINITY};
    def.stop = 0.5;
    motes_emitter doomed = sim.add(def);
    def.layers = 2;
    motes_emitter spared = sim.add(def);
    motes_collider_def floor = collider_def(MOTES_COLLIDER_PLANE);
    floor.response = MOTES_RESPONSE_KILL;
    floor.layers = 1;
    sim.add(floor);
    sim.gravity();
    sim.step(120);
    CHECK(sim.stats(doomed).particles == 0);
    CHECK(sim.stats(spared).particles == 300);
    CHECK(sim.stats().non_finite == 0);
}

TEST_CASE(
    "colliders that nothing reaches change no bit, and one that is reached late is not missed") {
    auto hash_with = [](int distant, bool reached) {
        Sim sim;
        sim.add(fountain_def(900));
        sim.gravity();
        for (int i = 0; i < distant; i++) {
            sim.add(box_def(
                {9 * std::cos(static_cast<float>(i)), 1, 9 * std::sin(static_cast<float>(i))},
                {1, 1, 1}));
        }
        sim.plane(0.5F, 0.2F);
        if (reached) {
            sim.add(box_def({1.5F, 0, 0}, {1, 1, 1}));
        }
        sim.step(100);
        return sim.hash();
    };
    CHECK(hash_with(100, false) == hash_with(0, false));
    CHECK(hash_with(100, true) == hash_with(0, true));
    CHECK(hash_with(0, true) != hash_with(0, false));
}

TEST_CASE("a preview follows moving colliders, and stops where the particle is killed") {
    Sim sim;
    motes_collider_def def = collider_def(MOTES_COLLIDER_SPHERE);
    def.position = {9, 0.3F, 0};
    def.velocity = {-12, 0, 0};
    def.restitution = 0.5F;
    motes_collider ball = sim.add(def);
    sim.step(3);
    auto ahead = made_by(motes_throw_def_init);
    ahead.steps = 60;
    motes_vec3 origin = {};
    motes_vec3 velocity = {1, 0, 0};
    std::vector<motes_vec3> points(60);
    motes_hit hit;
    ok(motes_trajectory_preview(sim, &ahead, 1, &origin, &velocity, points.data(), &hit));
    CHECK(hit.collider.id == ball.id);
    CHECK(hit.time == Approx((8.4 - std::sqrt(0.91)) / 13));
    sim.particle(origin, velocity);
    sim.step(60);
    CHECK(sim.x() == points.back());

    def = box_def({0.5F, 0, 0}, {0.5F, 1, 1});
    def.response = MOTES_RESPONSE_KILL;
    sim.add(def);
    sim.gravity(0.1F);
    ok(motes_trajectory_preview(sim, &ahead, 1, &origin, &velocity, points.data(), &hit));
    CHECK((points.back() == hit.position && hit.position.x == Approx(0.25)));
}

TEST_CASE("in 2D a sphere is the circle where it cuts the plane") {
    motes_world_def world = world_def();
    world.lock = MOTES_LOCK_Z;
    Sim sim(world);
    motes_collider_def def = collider_def(MOTES_COLLIDER_SPHERE);
    def.position = {5, 0, 0.6F};
    def.restitution = 1;
    sim.add(def);
    sim.particle({}, {6, 0, 9});
    sim.step(60);
    CHECK(distance(sim.x(), {2.4F, 0, 0}) < 1e-4);
    CHECK((sim.x().z == 0 && sim.v().z == 0));
}

TEST_CASE("a contact slows a particle's spin until it lies still") {
    Sim sim;
    motes_emitter_def def = fountain_def(0);
    def.count = 9;
    def.life = {INFINITY, INFINITY};
    def.spin = {{3, 0, 0}, {3, 0, 0}};
    sim.add(def);
    sim.gravity();
    sim.plane(0.5F, 0.5F);
    sim.step(12);
    CHECK(sim.read<motes_quat>(MOTES_ORIENTATION)[0].x == Approx(std::sin(0.3)));
    sim.step(300);
    CHECK(sim.read(MOTES_SPIN) == std::vector<motes_vec3>(9));
}

TEST_CASE("in 2D a surface along the particles' plane does not hide the floor") {
    motes_world_def world = world_def();
    world.lock = MOTES_LOCK_Z;
    Sim sim(world);
    motes_collider_def backdrop = collider_def(GENERATE(MOTES_COLLIDER_PLANE, MOTES_COLLIDER_BOX));
    backdrop.normal = {0, 0, 1};
    backdrop.container = backdrop.type == MOTES_COLLIDER_BOX && GENERATE(false, true);
    backdrop.extent = {4, backdrop.container ? 2.0F : 40.0F, 0.1F};
    sim.add(backdrop);
    if (!backdrop.container) {
        sim.plane(0, 0, {0, -1, 0});
    }
    sim.gravity();
    sim.particle({}, {}, 0.25F);
    sim.step(60);
    CHECK(distance(sim.x(), {0, -0.75F, 0}) < 1e-5);
}

TEST_CASE("scattered particles each find their own among many colliders, in any round") {
    const int count = GENERATE(3, 31, 100), stride = GENERATE(1, 11);
    CAPTURE(count, stride);
    auto place = [&](int i) { return motes_vec3{3.0F * static_cast<float>(i * 7 % count), 0, 0}; };
    Sim sim;
    sim.plane(1, 0, {0, 4, 0}, {0, -1, 0});
    for (int i = 0; i < count; i++) {
        motes_collider_def def = collider_def(MOTES_COLLIDER_SPHERE);
        def.position = place(i);
        def.restitution = 1;
        sim.add(def);
    }
    motes_emitter_def def = emitter_def();
    def.count = 600;
    def.position = {0, 3, 0};
    def.radius = {0, 0};
    sim.add(def);
    // These go 1 m up to the ceiling, 3 m down to a sphere, and half a metre up again.
    const std::vector<uint64_t> ids = sim.read<uint64_t>(MOTES_ID);
    for (int i = 0; i < 600; i += stride) {
        sim.write(ids[i], MOTES_POSITION, motes_vec3{place(i).x, 3, 0});
        sim.write(ids[i], MOTES_VELOCITY, motes_vec3{0, 4.5F * 60, 0});
    }
    sim.step();
    const std::vector<motes_vec3> x = sim.read(MOTES_POSITION);
    for (int i = 0; i < 600; i++) {
        REQUIRE(x[i].y == Approx(i % stride == 0 ? 1.5 : 3).margin(1e-3));
    }
}
