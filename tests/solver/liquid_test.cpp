#include "support/sim.hpp"

#include <algorithm>

namespace {

constexpr double pi = 3.14159265358979, earth = 9.81;

// A world with contacts. Lengths are in diameters of a liquid particle, and times in those in which
// gravity gives it a speed of one diameter for each.
struct Lab {
    explicit Lab(float diameter, bool is_flat = false) : size(diameter), flat(is_flat), sim(def()) {
        const motes_contacts_def contacts = made_by(motes_contacts_def_init);
        ok(motes_world_set_contacts(sim, &contacts));
    }
    motes_world_def def() const {
        motes_world_def made = world_def();
        made.lock = flat ? MOTES_LOCK_Z : MOTES_LOCK_NONE;
        return made;
    }
    motes_vec3 at(float x, float y, float z) const {
        return {x * size, y * size, flat ? 0 : z * size};
    }
    double unit_time() const {
        return std::sqrt(size / earth);
    }

    motes_force tank(float length, float width) {
        for (motes_vec3 normal : {motes_vec3{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}) {
            sim.plane(0, 0, {}, normal);
        }
        sim.plane(0, 0, at(length, 0, 0), {-1, 0, 0});
        sim.plane(0, 0, {0, 0, width * size}, {0, 0, -1});
        return sim.gravity(static_cast<float>(earth));
    }
    motes_emitter_def liquid(const char *name = "water") const {
        motes_emitter_def made = emitter_def();
        ok(motes_material_preset(name, &made.material));
        made.radius = {size / 2, size / 2};
        return made;
    }
    // In the tank's corner.
    motes_emitter_def block(uint32_t x, uint32_t y, uint32_t z, const char *name = "water") const {
        motes_emitter_def made = liquid(name);
        made.shape = MOTES_SHAPE_GRID;
        made.counts[0] = x;
        made.counts[1] = y;
        made.counts[2] = flat ? 1 : z;
        made.count = uint64_t{x} * y * made.counts[2];
        made.spacing = {size, size, size};
        made.position =
            at(static_cast<float>(x) / 2, static_cast<float>(y) / 2, static_cast<float>(z) / 2);
        return made;
    }
    // `density` is over the liquid's.
    motes_emitter_def ball(float radius, double density, motes_vec3 position) const {
        motes_emitter_def made = emitter_def();
        const auto mass =
            static_cast<float>(density * pi * radius * radius * (flat ? 1 : 4.0 * radius / 3));
        made.count = 1;
        made.position = position;
        made.radius = {radius * size, radius * size};
        made.mass = {mass, mass};
        return made;
    }

    void run(double time) {
        sim.step(static_cast<uint64_t>(std::llround(time * unit_time() * 60)));
    }
    std::vector<motes_vec3> read(uint32_t attribute, motes_emitter emitter) const {
        motes_query query = query_of(sim.stats().particles);
        query.emitter = emitter;
        return sim.read<motes_vec3>(attribute, query);
    }
    double mean_height(motes_emitter emitter = {}) const {
        const std::vector<motes_vec3> all = read(MOTES_POSITION, emitter);
        double sum = 0;
        for (motes_vec3 position : all) {
            sum += position.y;
        }
        return sum / static_cast<double>(all.size()) / size;
    }
    // The farthest surface of a particle.
    double extent(float motes_vec3::*axis, motes_emitter emitter = {}) const {
        double most = -HUGE_VAL;
        for (motes_vec3 position : read(MOTES_POSITION, emitter)) {
            most = std::max<double>(most, position.*axis);
        }
        return most / size + 0.5;
    }
    double top_speed() const {
        double most = 0;
        for (motes_vec3 velocity : sim.read(MOTES_VELOCITY)) {
            most = std::max(most, distance(velocity));
        }
        return most * unit_time() / size;
    }
    // For each particle, if they all have one mass.
    double energy() const {
        const std::vector<motes_vec3> all = sim.read(MOTES_VELOCITY);
        double sum = 0;
        for (motes_vec3 velocity : all) {
            sum += std::pow(distance(velocity), 2) / 2;
        }
        return sum / static_cast<double>(all.size()) / (earth * size) + mean_height();
    }

    const float size;
    const bool flat;
    Sim sim;
};

motes_vec3 momentum_of(const Sim &sim) {
    const std::vector<motes_vec3> velocities = sim.read(MOTES_VELOCITY);
    const std::vector<float> masses = sim.read<float>(MOTES_MASS);
    double sum[3] = {};
    for (size_t i = 0; i < masses.size(); i++) {
        sum[0] += double{masses[i]} * velocities[i].x;
        sum[1] += double{masses[i]} * velocities[i].y;
        sum[2] += double{masses[i]} * velocities[i].z;
    }
    return {static_cast<float>(sum[0]), static_cast<float>(sum[1]), static_cast<float>(sum[2])};
}

} // namespace

TEST_CASE("a collapsing column of water never gains energy, and rests at its own volume") {
    const auto [size, flat] =
        GENERATE(table<float, bool>({{0.005F, true}, {1.0F, true}, {0.05F, false}}));
    CAPTURE(size, flat);
    Lab lab(size, flat);
    lab.tank(8, 4);
    lab.sim.add(lab.block(4, 16, 4));
    const double energy = lab.energy();
    for (int k = 0; k < 10; k++) {
        lab.run(2);
        CHECK(lab.energy() < energy);
    }
    lab.run(50);
    CHECK(std::abs(2 * lab.mean_height() / 8 - 1) < 0.02);
    CHECK(std::abs(lab.extent(&motes_vec3::y) - 8) < 0.3); // none stands on the surface
    CHECK(lab.top_speed() < 0.1);
}

TEST_CASE("deep water is as dense as shallow") {
    Lab lab(0.05F, true);
    lab.tank(8, 1);
    lab.sim.add(lab.block(8, 60, 1));
    for (int k = 0; k < 4; k++) {
        lab.run(15);
        CHECK(std::abs(2 * lab.mean_height() / 60 - 1) < 0.02);
    }
}

TEST_CASE("a grid with a spacing of one diameter is at rest density") {
    const bool flat = GENERATE(false, true);
    const float spacing = GENERATE(1.0F, 0.98F);
    Lab lab(0.1F, flat);
    motes_emitter_def def = lab.block(6, 6, 6);
    def.spacing = {0.1F * spacing, 0.1F * spacing, 0.1F * spacing};
    lab.sim.add(def);
    lab.run(3);
    CHECK((lab.top_speed() < 0.005) == (spacing == 1));
}

// Martin and Moyce, "An experimental study of the collapse of liquid columns on a rigid horizontal
// plane", Phil. Trans. R. Soc. A 244 (1952), figure 3: a column a = 2.25 in wide and twice as high,
// as read off in PySPH's examples/db_exp_data.py. Each pair is t sqrt(2 g / a) and the front over
// a.
TEST_CASE("a dam break's front follows Martin and Moyce's measurements", "[bulk]") {
    const std::pair<double, double> measured[] = {
        {0.832, 1.217}, {1.219, 1.474},  {1.997, 2.292},  {2.547, 2.995},  {3.345, 4.134},
        {4.034, 4.944}, {4.418, 5.881},  {5.091, 6.980},  {5.685, 7.945},  {6.306, 8.966},
        {6.822, 9.986}, {7.439, 10.963}, {8.031, 11.977}, {8.633, 13.005}, {9.237, 13.970}};
    const uint32_t across = 12;
    Lab lab(0.05715F / across, GENERATE(false, true));
    lab.sim.change_time([](motes_time_def &def) { def.step_rate = {240, 1}; });
    lab.tank(20 * across, 6);
    lab.sim.add(lab.block(across, 2 * across, 6));
    const double step = std::sqrt(2 * earth / 0.05715) / 240;
    double now = 0, front = 1, last_front = 1;
    for (const auto &[time, expected] : measured) {
        while (now < time) {
            lab.sim.step();
            now += step;
            last_front = front;
            front = lab.extent(&motes_vec3::x) / across;
        }
        CAPTURE(lab.flat, time);
        CHECK(std::abs((front + (last_front - front) * (now - time) / step) / expected - 1) < 0.15);
    }
}

TEST_CASE("honey spreads far more slowly than water, at any size") {
    const float size = GENERATE(0.005F, 0.5F);
    const auto spread = [&](const char *name) {
        Lab lab(size, true);
        lab.tank(200, 1);
        lab.sim.add(lab.block(8, 16, 1, name));
        lab.run(10);
        CHECK(lab.energy() < 8);
        return lab.extent(&motes_vec3::x) - 8;
    };
    const double honey = spread("honey");
    CHECK(honey > 4);
    CHECK(honey < 0.5 * spread("water"));
}

// A film of depth h on a slope has the mean speed g sin(angle) h^2 / (3 viscosity), by Nusselt.
TEST_CASE("a viscous film runs down a slope at Nusselt's speed") {
    Lab lab(0.1F, true);
    motes_emitter_def def = lab.block(150, 8, 1);
    def.material.viscosity = 0.3F;
    lab.sim.add(def);
    lab.sim.plane();
    motes_force_def gravity = force_def(MOTES_FORCE_GRAVITY);
    gravity.acceleration = {1, -2, 0};
    lab.sim.add(gravity);
    lab.sim.step(200);
    const std::vector<motes_vec3> x = lab.sim.read(MOTES_POSITION),
                                  v = lab.sim.read(MOTES_VELOCITY);
    double sum = 0, count = 0;
    for (size_t i = 0; i < x.size(); i++) {
        if (x[i].x > 9 && x[i].x < 12) {
            sum += v[i].x;
            count++;
        }
    }
    const double depth = count * 0.01 / 3;
    CHECK(std::abs(sum / count / (depth * depth / (3 * 0.3)) - 1) < 0.2);
}

TEST_CASE("a ball floats as deep as Archimedes' law says", "[bulk]") {
    // A cap of height c radii holds c^2 (3 - c) / 4 of a ball.
    const auto [radius, cap] =
        GENERATE(table<float, double>({{0.5F, 1}, {2.5F, 0.05}, {2.5F, 0.6}, {2.5F, 1.3}}));
    const double density = cap * cap * (3 - cap) / 4;
    CAPTURE(radius, density);
    Lab lab(0.05F);
    lab.tank(9, 9);
    lab.sim.add(lab.block(9, 6, 9));
    const motes_emitter ball =
        lab.sim.add(lab.ball(radius, density, lab.at(4.4F, 6 + radius, 4.7F)));
    lab.run(40);
    const double level = 6 + density * 4 / 3 * pi * std::pow(radius, 3) / 81;
    CHECK(std::abs(lab.mean_height(ball) - (level + (1 - cap) * radius)) < 0.35);
    const motes_vec3 velocity = lab.read(MOTES_VELOCITY, ball)[0];
    CHECK(std::abs(velocity.y) < 0.01);
    CHECK(distance(velocity) < 0.02);
}

TEST_CASE("from under water, a light solid rises and a heavy one sinks", "[bulk]") {
    const float radius = GENERATE(0.5F, 1.5F, 5.0F);
    const double density = GENERATE(0.01, 0.5, 2.0);
    CAPTURE(radius, density);
    Lab lab(0.05F, true);
    lab.tank(20, 1);
    const motes_emitter water = lab.sim.add(lab.block(20, 14, 1));
    const motes_emitter disc =
        lab.sim.add(lab.ball(radius, density, lab.at(10.2F, density < 1 ? radius + 2 : 9, 0)));
    lab.run(90);
    if (density < 1) {
        CHECK(lab.mean_height(disc) > 13.5);
        CHECK(lab.mean_height(disc) < 15.5 + radius);
    } else {
        CHECK(lab.mean_height(disc) < radius + 2);
    }
    const motes_vec3 centre = lab.read(MOTES_POSITION, disc)[0];
    for (motes_vec3 position : lab.read(MOTES_POSITION, water)) {
        REQUIRE(distance(position, centre) > (radius - 0.5) * lab.size);
    }
}

TEST_CASE("liquids that crash into each other and into solids keep their momentum") {
    Lab lab(0.1F);
    motes_emitter_def def = lab.block(5, 5, 5);
    def.velocity = {{3, 0.5F, 0}, {3, 0.5F, 0}};
    lab.sim.add(def);
    def = lab.liquid("honey"); // from one point, so with more neighbours than there is room for
    def.count = 250;
    def.position = lab.at(12, 3, 3);
    def.radius = {0.04F, 0.07F};
    def.mass = {0.5F, 2};
    lab.sim.add(def);
    const motes_emitter ball = lab.sim.add(lab.ball(1.5F, 0.3, lab.at(7, 2, 2)));
    lab.sim.add(lab.ball(0.5F, 0.001, lab.at(6, 4, 4)));
    const motes_vec3 before = momentum_of(lab.sim);
    lab.sim.step(24);
    CHECK(distance(momentum_of(lab.sim), before) < 1e-4 * distance(before));
    CHECK(lab.read(MOTES_POSITION, ball)[0].x > 0.8);
}

TEST_CASE("liquid that is born overlapping swells gently to its own volume") {
    Lab lab(0.05F);
    lab.tank(6, 6);
    motes_emitter_def def = lab.liquid();
    def.count = 216;
    def.position = lab.at(3, 0.5F, 3);
    if (GENERATE(false, true)) {
        def = lab.block(6, 3, 6);
        lab.sim.add(def);
    }
    lab.sim.add(def);
    for (int k = 0; k < 50; k++) {
        lab.run(1);
        REQUIRE(lab.extent(&motes_vec3::y) < 12);
    }
    CHECK(std::abs(2 * lab.mean_height() / 6 - 1) < 0.02);
}

TEST_CASE("a stream from a point neither stacks nor leaks from a mesh") {
    Lab lab(0.02F);
    // A pyramid on its tip, which holds 4 h^3 / 3 up to the height h.
    const motes_vec3 corners[] = {{0, 0, 0}, {1, 1, 1}, {1, 1, -1}, {-1, 1, -1}, {-1, 1, 1}};
    const uint32_t triangles[] = {0, 2, 1, 0, 3, 2, 0, 4, 3, 0, 1, 4};
    motes_geometry_def mesh = made_by(motes_geometry_def_init);
    mesh.type = MOTES_GEOMETRY_MESH;
    mesh.points = corners;
    mesh.point_count = 5;
    mesh.triangles = triangles;
    mesh.triangle_count = 4;
    motes_collider_def bowl = collider_def(MOTES_COLLIDER_GEOMETRY);
    ok(motes_geometry_add(lab.sim, &mesh, &bowl.geometry));
    lab.sim.add(bowl);
    lab.sim.gravity();
    motes_emitter_def def = lab.liquid(GENERATE("water", "honey"));
    def.position = lab.at(0, 15, 0);
    def.rate = 400;
    def.stop = 1;
    lab.sim.add(def);
    lab.run(70);
    for (motes_vec3 at : lab.sim.read(MOTES_POSITION)) {
        REQUIRE(at.y > std::max(std::abs(at.x), std::abs(at.z)));
    }
    CHECK(std::abs(lab.mean_height() / (0.75 * std::cbrt(300)) - 1) < 0.03);
    CHECK(lab.top_speed() < 0.1);
}

TEST_CASE("a heavy liquid ends below a light one", "[bulk]") {
    Lab lab(0.05F, true);
    lab.tank(24, 1);
    const motes_emitter light = lab.sim.add(lab.block(12, 16, 1));
    motes_emitter_def def = lab.block(12, 16, 1);
    def.position.x += 12 * lab.size;
    const float mass = GENERATE(1.3F, 13.0F);
    def.mass = {mass, mass};
    const motes_emitter heavy = lab.sim.add(def);
    lab.run(120);
    CHECK(lab.mean_height(heavy) < 5);
    CHECK(lab.mean_height(light) > 11);
}

TEST_CASE("liquid in slow motion does the same, only more slowly") {
    const auto front_at = [](float time_scale) {
        Lab lab(0.1F, true);
        lab.tank(100, 1);
        motes_emitter_def def = lab.block(8, 12, 1);
        def.time_scale = time_scale;
        lab.sim.add(def);
        lab.sim.step(time_scale > 0 ? static_cast<uint64_t>(std::lround(40 / time_scale)) : 40);
        return lab.extent(&motes_vec3::x);
    };
    CHECK(std::abs(front_at(0.25F) / front_at(1) - 1) < 0.05);
    CHECK(std::abs(front_at(0) - 8) < 1e-4);
}

TEST_CASE("liquids and solids meet only if their groups and masks allow") {
    Lab lab(0.1F, true);
    lab.tank(8, 1);
    motes_emitter_def def = lab.block(8, 6, 1);
    def.contact_mask = def.contact_group = 1;
    lab.sim.add(def);
    def.contact_mask = def.contact_group = 2;
    lab.sim.add(def);
    def = lab.ball(1, 0.1, lab.at(4, 8, 0));
    def.contact_group = 4;
    const motes_emitter ball = lab.sim.add(def);
    lab.run(20);
    CHECK(lab.extent(&motes_vec3::y) < 6.2);
    CHECK(lab.mean_height(ball) < 1.1);
}

TEST_CASE("a drop that lands reports one collision") {
    Lab lab(0.1F);
    lab.tank(10, 10);
    motes_emitter_def def = lab.liquid();
    def.count = 1;
    def.position = lab.at(5, 10.5F, 5);
    const motes_emitter drop = lab.sim.add(def);
    def = emitter_def();
    def.parent = drop;
    def.triggers = MOTES_EVENT_COLLISION;
    def.count = 1;
    def.contact_group = 0;
    lab.sim.add(def);
    lab.sim.step(26); // it lands after 0.452 s
    CHECK(lab.sim.stats().born == 1);
    lab.sim.step(2);
    CHECK(lab.sim.stats().born == 2);
    lab.sim.step(30);
    CHECK(lab.sim.stats().born == 2);
}

TEST_CASE("water in a round tank does not spin itself up") {
    Lab lab(0.05F);
    motes_collider_def tank = collider_def(GENERATE(MOTES_COLLIDER_SPHERE, MOTES_COLLIDER_CAPSULE));
    tank.container = 1;
    tank.radius = 0.25F;
    lab.sim.add(tank);
    lab.sim.gravity();
    motes_emitter_def def = lab.block(5, 6, 5);
    def.position = {};
    const motes_emitter water = lab.sim.add(def);
    lab.run(20);
    const std::vector<motes_vec3> at = lab.read(MOTES_POSITION, water);
    const std::vector<uint64_t> ids = lab.sim.read<uint64_t>(MOTES_ID);
    for (size_t i = 0; i < at.size(); i++) {
        lab.sim.write(ids[i], MOTES_VELOCITY, motes_vec3{3 * at[i].z, 0, -3 * at[i].x});
    }
    lab.run(10);
    const double stirred = lab.top_speed();
    lab.run(80);
    CHECK(lab.top_speed() < stirred / 2);
}
