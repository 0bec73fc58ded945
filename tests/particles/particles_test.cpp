// Births, deaths, and reading and changing particles.
#include "support/sim.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <random>

namespace {

motes_emitter_def at_rate(double rate) {
    motes_emitter_def def = emitter_def();
    def.rate = rate;
    return def;
}

motes_status add_at(Sim &sim, motes_emitter emitter, std::vector<motes_vec3> positions,
                    uint64_t *first_id = nullptr) {
    motes_column column = {MOTES_POSITION, 0, positions.data()};
    return motes_particles_add(sim, emitter, positions.size(), &column, 1, first_id);
}

void remove_ids(Sim &sim, const std::vector<uint64_t> &ids) {
    motes_query query = query_of(ids.size());
    query.ids = ids.data();
    ok(motes_particles_remove(sim, &query));
}

} // namespace

TEST_CASE("floor(rate t) particles have been born by time t") {
    for (auto [tenths, hertz] :
         {std::pair{5, 60}, {100, 60}, {660, 60}, {7, 60}, {29, 144}, {33333, 50}}) {
        Sim sim(MOTES_SEMI_IMPLICIT, static_cast<uint32_t>(hertz));
        sim.add(at_rate(tenths / 10.0));
        for (int step = 1; step <= 10 * hertz; step++) {
            sim.step();
            REQUIRE(sim.stats().born == static_cast<uint64_t>(tenths * step / (10 * hertz)));
        }
    }
}

TEST_CASE("a change of rate keeps the part of a birth already accrued") {
    Sim sim;
    motes_emitter emitter = sim.add(at_rate(0.5));
    for (int second = 0; second < 12; second++) {
        sim.step(60);
        sim.change(emitter, [&](motes_emitter_def &def) { def.rate = second % 2 ? 0.5 : 0.25; });
    }
    CHECK(sim.stats().born == 4);
}

TEST_CASE("births are spread within the step") {
    Sim sim(MOTES_VELOCITY_VERLET);
    motes_emitter_def def = at_rate(1000);
    def.velocity = {{100, 0, 0}, {100, 0, 0}};
    sim.add(def);
    sim.gravity();
    sim.step(6);
    std::vector<motes_vec3> positions = sim.read(MOTES_POSITION);
    std::vector<float> ages = sim.read<float>(MOTES_AGE);
    REQUIRE(positions.size() == 100);
    for (size_t i = 0; i < 100; i++) {
        double age = 0.1 - static_cast<double>(i + 1) / 1000;
        CHECK(distance(positions[i],
                       motes_trajectory_parabola({}, {100, 0, 0}, {0, -9.8F, 0}, age)) < 1e-5);
        CHECK(ages[i] == Approx(age).margin(1e-5));
    }
}

TEST_CASE("a box and the ranges are filled evenly, and independently") {
    Sim sim;
    motes_emitter_def def = emitter_def();
    def.shape = MOTES_SHAPE_BOX;
    def.position = {10, 0, 0};
    def.extent = {4, 2, 0};
    def.count = 32000;
    def.velocity = {{-1, 5, 0}, {1, 5, 0}};
    def.life = {2, 4};
    sim.add(def);
    std::vector<motes_vec3> x = sim.read(MOTES_POSITION);
    std::vector<motes_vec3> v = sim.read(MOTES_VELOCITY);
    std::vector<float> life = sim.read<float>(MOTES_LIFE);
    std::map<int, int> cells;
    for (size_t i = 0; i < x.size(); i++) {
        cells[static_cast<int>(std::floor(x[i].x - 8)) * 1000 +
              static_cast<int>(std::floor(x[i].y + 1)) * 100 + (v[i].x < 0) * 10 + (life[i] < 3)]++;
    }
    double chi_squared = 0;
    for (auto [cell, count] : cells) {
        chi_squared += std::pow(count - 1000, 2) / 1000;
    }
    CHECK(cells.size() == 32);
    CHECK(chi_squared < 61); // the 99.9th percentile at 31 degrees of freedom
    CHECK((v[7].y == 5 && x[7].z == 0));
}

TEST_CASE("a particle dies on the step that its life ends") {
    for (auto [life, steps] : {std::pair{2.0F, 120U}, {0.1F, 6U}, {0.11F, 7U}, {1e-9F, 1U}}) {
        Sim sim;
        motes_emitter_def def = emitter_def();
        def.count = 100;
        def.life = {life, life};
        sim.add(def);
        sim.step(steps - 1);
        CHECK(sim.stats().particles == 100);
        sim.step();
        CHECK(sim.stats().particles == 0);
    }
}

TEST_CASE("lives and ages hold over days, across the wrap of the tick counter") {
    Sim sim;
    sim.change_time([](motes_time_def &time) { time.step_rate = {1, 10}; });
    sim.particle({});
    motes_emitter_def def = at_rate(0.1);
    def.life = {MOTES_MAX_LIFE, MOTES_MAX_LIFE};
    motes_emitter stream = sim.add(def);
    sim.step(2880);
    for (int hour = 0; hour < 48; hour++) {
        sim.step(360);
        REQUIRE(sim.stats(stream).particles == 2880);
        std::vector<float> ages = sim.read<float>(MOTES_AGE);
        REQUIRE(ages[0] == MOTES_MAX_LIFE);
        REQUIRE(ages[1] == Approx(28790));
    }
}

TEST_CASE("a full pool refuses births, counts them, and fills again") {
    Sim sim;
    motes_emitter_def def = at_rate(6000);
    def.life = {1, 1};
    def.capacity = 1000;
    motes_emitter emitter = sim.add(def);
    sim.step(60);
    CHECK(sim.stats().particles == 1000);
    CHECK(sim.stats(emitter).refused == 5000);
    sim.step(540);
    CHECK(sim.stats().born == 10000);
    CHECK(sim.stats().refused == 50000);
}

TEST_CASE("a derived capacity refuses nothing") {
    Sim sim;
    motes_emitter_def def = at_rate(7001);
    def.life = {0.5F, 0.5F};
    def.count = 10;
    motes_emitter mortal = sim.add(def);
    sim.add(at_rate(50));
    for (int second = 0; second < 30; second++) {
        ok(motes_world_reserve(sim, 1));
        sim.step(second < 20 ? 60 : 2);
        if (second == 9) {
            sim.change(mortal, [](motes_emitter_def &faster) { faster.time_scale = 30; });
        } else if (second == 19) {
            sim.change_time([](motes_time_def &time) { time.step_rate = {2, 1}; });
            sim.change(mortal, [](motes_emitter_def &slower) { slower.time_scale = 1; });
        }
    }
    CHECK(sim.stats().refused == 0);
    CHECK(sim.stats().particles == Approx(1500 + 3500).margin(1));
}

TEST_CASE("a particle that overflows is removed and counted, and the others keep their bits") {
    Sim calm;
    Sim troubled;
    for (Sim *sim : {&calm, &troubled}) {
        motes_emitter_def def = fountain_def(0);
        def.count = 17;
        def.life = {INFINITY, INFINITY};
        sim->add(def);
        sim->gravity();
        sim->plane(0.5F);
    }
    remove_ids(calm, {5});
    troubled.write(5, MOTES_MASS, 1e-18F);
    for (int push = 0; push < 400; push++) {
        troubled.write(5, MOTES_IMPULSE, motes_vec3{1e18F, 0, 0});
    }
    calm.step(100);
    troubled.step(100);
    CHECK(troubled.stats().non_finite == 1);
    CHECK(troubled.stats().particles == 16);
    CHECK(troubled.hash() == calm.hash());
}

// The model is a map from id to position, for particles that never move.
TEST_CASE("any mix of adding, removing and stepping agrees with a simple model") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    Sim sim;
    motes_emitter_def def = emitter_def();
    def.capacity = random() % 2 ? 0 : 9000;
    motes_emitter emitter = sim.add(def);
    std::map<uint64_t, float> model;
    for (int round = 0; round < 40; round++) {
        std::vector<motes_vec3> born(std::min<size_t>(random() % 3000, 9000 - model.size()));
        for (motes_vec3 &position : born) {
            position.x = static_cast<float>(random() % 1000);
        }
        uint64_t id = 0;
        ok(add_at(sim, emitter, born, &id));
        for (motes_vec3 position : born) {
            model[id++] = position.x;
        }
        if (round == 20) {
            sim.write(model.begin()->first, MOTES_RADIUS, 2.0F);
        }
        std::vector<uint64_t> doomed;
        for (auto entry = model.begin(); entry != model.end();) {
            bool dies = random() % 8 < static_cast<uint32_t>(round % 5) && entry != model.begin();
            if (dies) {
                doomed.push_back(entry->first);
            }
            entry = dies ? model.erase(entry) : std::next(entry);
        }
        std::shuffle(doomed.begin(), doomed.end(), random);
        remove_ids(sim, doomed);
        sim.step(random() % 2);

        motes_query query = query_of(random() % 6000, 0.5);
        query.first = random() % (model.size() + 1);
        std::vector<uint64_t> ids = sim.read<uint64_t>(MOTES_ID, query);
        std::vector<motes_vec3> drawn = sim.read<motes_vec3>(MOTES_DRAW_POSITION, query);
        REQUIRE(sim.stats().particles == model.size());
        REQUIRE(ids.size() == std::min<uint64_t>(query.count, model.size() - query.first));
        auto entry = std::next(model.begin(), static_cast<long>(query.first));
        size_t agreed = 0;
        for (;
             agreed < ids.size() && entry->first == ids[agreed] && entry->second == drawn[agreed].x;
             ++entry) {
            agreed++;
        }
        REQUIRE(agreed == ids.size());
    }
}

TEST_CASE("columns interleave in one buffer, across emitters, and leave other bytes alone") {
    struct Vertex {
        motes_vec3 position;
        float untouched, radius, age;
        uint64_t id;
    };
    Sim sim;
    sim.particle({1, 2, 3}, {6, 0, 0}, 0.25F);
    sim.particle({4, 5, 6}, {}, 0.5F);
    sim.advance(1.5 / 60);
    std::vector<Vertex> vertices(3, {{}, 9, 9, 9, 9});
    const motes_column columns[] = {{MOTES_DRAW_POSITION, sizeof(Vertex), &vertices[0].position},
                                    {MOTES_RADIUS, sizeof(Vertex), &vertices[0].radius},
                                    {MOTES_AGE, sizeof(Vertex), &vertices[0].age},
                                    {MOTES_ID, sizeof(Vertex), &vertices[0].id}};
    motes_query query = query_of(3);
    uint64_t count = 0;
    ok(motes_particles_read(sim, &query, columns, 4, &count));
    CHECK(count == 2);
    CHECK(distance(vertices[0].position, {1.05F, 2, 3}) < 1e-6);
    CHECK(vertices[0].age == Approx(0.5 / 60));
    CHECK((vertices[1].radius == 0.5F && vertices[1].id == 1));
    CHECK((vertices[0].untouched == 9 && vertices[2].id == 9));

    motes_vec3 first{};
    ok(motes_particles_draw(sim, &first, 0, 1, &count));
    CHECK((count == 1 && first == vertices[0].position));
}

TEST_CASE("drawing interpolates, extrapolates or does neither") {
    for (motes_integrator integrator : all_integrators()) {
        Sim sim(integrator);
        sim.particle({}, {6, 3, 0});
        sim.gravity();
        sim.step(4);
        motes_vec3 before = sim.x();
        sim.step();
        CHECK(distance(sim.drawn(0), before) < 1e-7);
        CHECK(sim.drawn(1) == sim.x());
        motes_query query = query_of(1, 0.25);
        query.draw_mode = MOTES_DRAW_EXTRAPOLATE;
        CHECK(sim.read<motes_vec3>(MOTES_DRAW_POSITION, query)[0].y ==
              Approx(sim.x().y + sim.v().y / 240));
        query.draw_mode = MOTES_DRAW_NONE;
        CHECK(sim.read<motes_vec3>(MOTES_DRAW_POSITION, query)[0] == sim.x());
    }
}

TEST_CASE("a newborn, teleported or pushed particle is not drawn from a stale place") {
    Sim sim;
    motes_emitter_def def = emitter_def();
    def.capacity = 1;
    motes_emitter emitter = sim.add(def);
    for (uint64_t id = 0; id < 200; id++) {
        float x = id % 2 ? 100 : -100;
        ok(add_at(sim, emitter, {{x, 0, 0}}));
        REQUIRE(sim.drawn(0.5).x == x);
        sim.step();
        REQUIRE(sim.drawn(0.5).x == x);
        remove_ids(sim, {id});
    }
    sim.particle({}, {60, 0, 0});
    sim.step(3);
    sim.write(200, MOTES_IMPULSE, motes_vec3{-600, 0, 0});
    CHECK(sim.drawn(0.5).x == Approx(2.5));
    sim.write(200, MOTES_POSITION, motes_vec3{50, 0, 0});
    CHECK(sim.drawn(0.5).x == 50);
}

TEST_CASE("an interpolated particle is never under the floor") {
    Sim sim(GENERATE(MOTES_SEMI_IMPLICIT, MOTES_VELOCITY_VERLET));
    motes_emitter_def def = fountain_def(900);
    def.shape = MOTES_SHAPE_BOX;
    def.position.y = 0.5F;
    def.velocity.min.y = -40;
    sim.add(def);
    sim.gravity();
    sim.plane(0.7F, 0.2F);
    float lowest = INFINITY;
    for (int frame = 0; frame < 150; frame++) {
        sim.advance(0.0237);
        for (motes_vec3 drawn : sim.read(MOTES_DRAW_POSITION)) {
            lowest = std::min(lowest, drawn.y);
        }
    }
    CHECK(lowest == 0);
}

TEST_CASE("an impulse is never lost to a frame that runs no step") {
    for (int fps : {30, 60, 144}) {
        Sim sim;
        sim.particle({});
        sim.write(0, MOTES_IMPULSE, motes_vec3{1, 0, 0});
        for (int frame = 0; frame < fps; frame++) {
            sim.advance(1.0 / fps);
        }
        CHECK(sim.v().x == 1);
        CHECK(sim.x().x == Approx(1));
    }
}

TEST_CASE("a held force acts on every substep, by mass, until it is changed") {
    std::vector<uint64_t> hashes;
    for (int grouped : {1, 4}) {
        Sim sim;
        motes_emitter_def def = emitter_def();
        def.count = 3;
        def.mass = {2, 2};
        sim.add(def);
        std::vector<motes_vec3> forces = {{2, 0, 0}, {0, 4, 0}};
        motes_query query = query_of(2);
        motes_column column = {MOTES_FORCE, 0, forces.data()};
        ok(motes_particles_write(sim, &query, &column, 1));
        for (int frame = 0; frame < 60 / grouped; frame++) {
            sim.advance(grouped / 60.0);
        }
        sim.write(0, MOTES_FORCE, motes_vec3{});
        sim.step(9);
        std::vector<motes_vec3> v = sim.read(MOTES_VELOCITY);
        CHECK((v[0].x == Approx(1) && v[1].y == Approx(2.3) && v[2] == motes_vec3{}));
        hashes.push_back(sim.hash());
    }
    CHECK(hashes[0] == hashes[1]);
}

TEST_CASE("a particle's time scale changes its own motion, drag and ageing, and nobody else's") {
    Sim plain;
    Sim sim;
    for (Sim *world : {&plain, &sim}) {
        motes_emitter_def def = emitter_def();
        def.count = 3;
        def.velocity = {{8, 0, 0}, {8, 0, 0}};
        def.life = {1, 1};
        world->add(def);
        world->drag(1);
        world->step(6);
    }
    motes_vec3 frozen_x = sim.x();
    motes_vec3 frozen_v = sim.v();
    sim.write(0, MOTES_TIME_SCALE, 0.0F);
    sim.write(1, MOTES_TIME_SCALE, 0.37F);
    plain.step(50);
    sim.step(50);
    CHECK((sim.x() == frozen_x && sim.v() == frozen_v && sim.drawn(0.2) == frozen_x));
    CHECK(sim.read(MOTES_DRAW_POSITION, 0.5)[2] == plain.drawn(0.5));
    double age = 0.1 + 0.37 * 50 / 60;
    CHECK(sim.read<float>(MOTES_AGE)[0] == 0.1F);
    CHECK(sim.read<float>(MOTES_AGE)[1] == Approx(age).margin(2e-5));
    CHECK(sim.read(MOTES_VELOCITY)[1].x == Approx(8 * std::exp(-age)));

    sim.step(95); // 0.1 + 0.37 * 145 / 60 is just under 1
    CHECK(sim.read<uint64_t>(MOTES_ID) == std::vector<uint64_t>{0, 1});
    sim.step();
    CHECK(sim.read<uint64_t>(MOTES_ID) == std::vector<uint64_t>{0});
}

TEST_CASE("a life can be given, extended, cut short or made endless") {
    Sim sim;
    motes_emitter_def def = emitter_def();
    def.count = 4;
    def.life = {1, 1};
    sim.add(def);
    sim.step(30);
    sim.write(0, MOTES_LIFE, 0.25F);
    sim.write(1, MOTES_LIFE, 2.0F);
    sim.write(2, MOTES_LIFE, INFINITY);
    sim.step();
    CHECK(sim.read<float>(MOTES_LIFE) == std::vector<float>{2, INFINITY, 1});
    sim.step(89);
    CHECK(sim.read<uint64_t>(MOTES_ID) == std::vector<uint64_t>{2});
}
