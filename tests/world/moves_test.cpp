// A host that moves things once a frame, at any frame rate.
#include "support/bytes.hpp"
#include "support/heap.hpp"

#include <algorithm>

namespace {

struct Loop {
    const char *name;
    std::function<double(int)> frame_time;
    double smoothing = 0, scale = 1;
    bool drops = false;
};

double jitter(int frame) {
    return 1.0 / 60 + 1e-3 * std::sin(frame * 2.4);
}

const std::vector<Loop> &loops() {
    static const std::vector<Loop> all = {
        {"24", [](int) { return 1.0 / 24; }},
        {"60", [](int) { return 1.0 / 60; }},
        {"144", [](int) { return 1.0 / 144; }},
        {"144 in floats", [](int) { return double{1.0F / 144}; }},
        {"3000", [](int) { return 1.0 / 3000; }},
        {"jitter", jitter},
        {"smoothed jitter", jitter, 1e-3},
        {"slow motion", jitter, 0, 0.3},
        {"fast motion", jitter, 0, 2.5},
        {"hitches", [](int frame) { return frame % 40 == 20 ? 0.4 : 1.0 / 144; }, 0, 1, true},
        {"overload", [](int) { return 0.21; }, 0, 1, true}};
    return all;
}

void set_up(Sim &sim, const Loop &loop) {
    sim.change_time([&](motes_time_def &time) {
        time.budget = 0;
        time.smoothing = loop.smoothing;
        time.scale = loop.scale;
    });
}

// A hand goes along x at 10 m for each simulated second. Returns how far it got.
double play(Sim &sim, const Loop &loop, uint64_t handle, double seconds) {
    double time = 0;
    for (int frame = 0; time < seconds; frame++) {
        const double frame_time = loop.frame_time(frame);
        time += frame_time * loop.scale;
        ok(motes_move(sim, handle, {static_cast<float>(10 * time), 0, 0}, nullptr, frame_time));
        sim.advance(frame_time);
    }
    return 10 * time;
}

std::vector<double> gaps(const Sim &sim) {
    std::vector<double> found;
    const std::vector<motes_vec3> x = sim.read(MOTES_POSITION);
    for (size_t i = 40; i < x.size(); i++) { // the first frame also covers the smoothing's delay
        found.push_back(x[i].x - x[i - 1].x);
    }
    std::sort(found.begin(), found.end());
    return found;
}

uint64_t hash_of_replay(const std::string &log) {
    motes_replay *replay = nullptr;
    ok(motes_replay_create(log.data(), log.size(), nullptr, &replay));
    while (!motes_replay_finished(replay)) {
        ok(motes_replay_next(replay, nullptr, nullptr));
    }
    const uint64_t hash = motes_world_hash(motes_replay_world(replay));
    motes_replay_destroy(replay);
    return hash;
}

} // namespace

TEST_CASE("a moved emitter hands on the host's velocity in any frame loop") {
    for (const Loop &loop : loops()) {
        CAPTURE(loop.name);
        Sim sim;
        set_up(sim, loop);
        motes_emitter_def def = emitter_def();
        def.rate = 600;
        def.inherit_velocity = 1;
        play(sim, loop, sim.add(def).id, 2);
        double worst = 0;
        for (motes_vec3 v : sim.read(MOTES_VELOCITY)) {
            worst = std::max(worst, distance(v, {10, 0, 0}));
        }
        CHECK(sim.stats().particles > 600);
        CHECK(worst < 0.05);
    }
}

TEST_CASE("a moved emitter leaves an even trail, and keeps up with the host") {
    for (const Loop &loop : loops()) {
        for (const bool by_distance : {false, true}) {
            CAPTURE(loop.name, by_distance);
            Sim sim;
            set_up(sim, loop);
            motes_emitter_def def = emitter_def();
            def.rate = by_distance ? 0 : 600;
            def.density = by_distance ? 60 : 0;
            const double hand = play(sim, loop, sim.add(def).id, 2);
            const std::vector<double> spaces = gaps(sim);
            CHECK(spaces.front() > 0.99 / 60);
            // Dropped time has no births by rate, so those that remain are spread over its stretch.
            CHECK(spaces.back() < (loop.drops && !by_distance ? 3.2 : 1.01) / 60);
            CHECK(sim.read(MOTES_POSITION).back().x > hand - (loop.drops ? 0.55 : 0.2));
        }
    }
}

TEST_CASE("a moved collider hits at the host's speed in any frame loop") {
    const bool contacts = GENERATE(false, true);
    const motes_response response = GENERATE(MOTES_RESPONSE_BOUNCE, MOTES_RESPONSE_STICK);
    for (const Loop &loop : loops()) {
        CAPTURE(loop.name, contacts, response);
        Sim sim;
        set_up(sim, loop);
        const motes_contacts_def solver = made_by(motes_contacts_def_init);
        ok(motes_world_set_contacts(sim, contacts ? &solver : nullptr));
        for (int i = 0; i < 40; i++) {
            sim.particle({2 + 0.41F * static_cast<float>(i), 0, 0});
        }
        motes_collider_def capsule = collider_def(MOTES_COLLIDER_CAPSULE);
        capsule.radius = 0.3F;
        capsule.response = response;
        play(sim, loop, sim.add(capsule).id, 2);
        for (motes_vec3 v : sim.read(MOTES_VELOCITY)) {
            CHECK(distance(v, {10, 0, 0}) < 0.1);
        }
    }
}

TEST_CASE("a moved anchor keeps pace with a moved collider in any frame loop, and in a replay") {
    for (const Loop &loop : loops()) {
        CAPTURE(loop.name);
        std::string log;
        uint64_t hash = 0;
        {
            motes_world_def world = world_def();
            world.record = {append, &log};
            Sim sim(world);
            set_up(sim, loop);
            sim.particle({0, 0, 0});
            motes_link_def pin = made_by(motes_link_def_init);
            pin.type = MOTES_LINK_PIN;
            motes_link link{};
            ok(motes_links_add(sim, &pin, 1, &link));
            motes_collider_def body = collider_def(MOTES_COLLIDER_SPHERE);
            body.position = {0, 9, 0};
            const motes_collider wearer = sim.add(body);
            double time = 0;
            const auto frame = [&](Sim &some, double frame_time) {
                const motes_vec3 hand = {static_cast<float>(10 * time), 0, 0};
                ok(motes_links_move(some, &link, &hand, 1));
                ok(motes_move(some, wearer.id, {hand.x, 9, 0}, nullptr, frame_time));
                some.advance(frame_time);
            };
            double gap = 0;
            double speed_error = 0;
            for (int count = 0; time < 1.005; count++) {
                time += loop.frame_time(count) * loop.scale;
                frame(sim, loop.frame_time(count));
                ok(motes_collider_get(sim, wearer, &body));
                if (time > 0.3) {
                    gap = std::max(gap, std::abs(double{sim.x().x - body.position.x}));
                    speed_error = std::max(speed_error, std::abs(sim.v().x - 10.0));
                }
            }
            CHECK(gap < (loop.drops ? 0.17 : 0.002)); // a step's way
            CHECK(speed_error < 0.1);

            Sim copy;
            const std::string bytes = saved(sim);
            ok(motes_snapshot_restore(copy, bytes.data(), bytes.size()));
            sim.advance(0.05);
            copy.advance(0.05);
            CHECK(copy.hash() == sim.hash());
            hash = sim.hash();
        }
        CHECK(hash_of_replay(log) == hash);
    }
}

TEST_CASE("a chain that travels with its anchor hangs still through hitches and a teleport") {
    const float stiffness = GENERATE(INFINITY, 8000.0F); // its bounce must not pump its swing
    for (const Loop &loop : loops()) {
        CAPTURE(loop.name, stiffness);
        Sim sim;
        set_up(sim, loop);
        sim.add(force_def(MOTES_FORCE_GRAVITY));
        std::vector<motes_link> links(4);
        for (uint64_t i = 0; i < links.size(); i++) {
            sim.particle({0, -0.25F * static_cast<float>(i + 1), 0}, {5, 0, 0});
            motes_link_def def = made_by(motes_link_def_init);
            def.type = std::isinf(stiffness) ? MOTES_LINK_DISTANCE : MOTES_LINK_SPRING;
            def.stiffness = std::isinf(stiffness) ? def.stiffness : stiffness;
            def.a = i;
            def.b = i == 0 ? MOTES_LINK_WORLD : i - 1;
            ok(motes_links_add(sim, &def, 1, &links[i]));
        }
        double time = 0;
        double swing = 0;
        float depth = 0;
        for (int count = 0; time < 3; count++) {
            if (time > 1.5 && depth == 0) {
                depth = 30;
                motes_link_def def = made_by(motes_link_def_init);
                const std::vector<motes_vec3> x = sim.read(MOTES_POSITION);
                for (uint64_t i = 0; i < x.size(); i++) {
                    sim.write(i, MOTES_POSITION, motes_vec3{x[i].x, x[i].y, depth});
                }
                def.anchor = {x[0].x, 0, depth};
                ok(motes_links_place(sim, links.data(), &def.anchor, 1));
            }
            time += loop.frame_time(count) * loop.scale;
            const motes_vec3 hand = {static_cast<float>(5 * time), 0, depth};
            ok(motes_links_move(sim, links.data(), &hand, 1));
            sim.advance(loop.frame_time(count));
            const std::vector<motes_vec3> x = sim.read(MOTES_POSITION);
            swing = std::max(swing, std::hypot(double{x[3].x - x[0].x}, double{x[3].z - depth}));
        }
        CHECK(swing < 0.03);
    }
}

TEST_CASE("an emitter that jumps and goes on hands on its velocity from the first birth") {
    Sim sim;
    motes_emitter_def def = emitter_def();
    def.rate = 1000;
    def.inherit_velocity = 1;
    const uint64_t torch = sim.add(def).id;
    for (int frame = 0; frame < 100; frame++) {
        const auto x = static_cast<float>(frame) * 10 / 144;
        const auto z = static_cast<float>(frame - frame % 7);
        if (frame % 7 == 0) {
            ok(motes_move(sim, torch, {x, 0, z}, nullptr, 0));
        }
        ok(motes_move(sim, torch, {x + 10.0F / 144, 0, z}, nullptr, 1.0 / 144));
        sim.advance(1.0 / 144);
    }
    double worst = 0;
    for (motes_vec3 v : sim.read(MOTES_VELOCITY)) {
        worst = std::max(worst, distance(v, {10, 0, 0}));
    }
    CHECK(sim.stats().particles > 600);
    CHECK(worst < 0.05);
}

TEST_CASE("moves allocate nothing, and survive a snapshot and a replay") {
    for (const Loop &loop : loops()) {
        CAPTURE(loop.name);
        Heap heap;
        std::string log;
        uint64_t hash = 0;
        {
            motes_world_def world = heap.world();
            world.record = {append, &log};
            Sim sim(world);
            set_up(sim, loop);
            motes_emitter_def def = emitter_def();
            def.density = 30;
            def.life = {1, 1};
            def.inherit_velocity = 0.5F;
            const uint64_t torch = sim.add(def).id;
            const auto calls = heap.calls;
            play(sim, loop, torch, 1.01);
            CHECK(heap.calls == calls);

            Sim copy;
            const std::string bytes = saved(sim);
            ok(motes_snapshot_restore(copy, bytes.data(), bytes.size()));
            play(sim, loop, torch, 0.5);
            play(copy, loop, torch, 0.5);
            CHECK((saved(copy) == saved(sim)));
            hash = sim.hash();
        }
        CHECK(hash_of_replay(log) == hash);
    }
}

TEST_CASE("a long move is timed by the world, and a new one takes over from where it has got to") {
    Sim sim;
    sim.change_time([](motes_time_def &time) { time.budget = 0, time.scale = 0.5; });
    const motes_collider ball = sim.add(collider_def(MOTES_COLLIDER_SPHERE));
    auto place = [&] {
        motes_collider_def def = collider_def(MOTES_COLLIDER_SPHERE);
        ok(motes_collider_get(sim, ball, &def));
        return def.position;
    };
    ok(motes_move(sim, ball.id, {4, 0, 0}, nullptr, 2));
    sim.advance(3); // most of it is dropped
    CHECK(place().x == Approx(2 * sim.stats().time));
    while (sim.stats().steps < 60) {
        sim.advance(1.0 / 30);
    }
    ok(motes_move(sim, ball.id, {2, 6, 0}, nullptr, 1));
    sim.step(30);
    CHECK(distance(place(), {2, 3, 0}) < 1e-5);
    ok(motes_move(sim, ball.id, {-1, 0, 0}, nullptr, 0));
    CHECK(place() == motes_vec3{-1, 0, 0});
}

TEST_CASE("a collider's steady motion adds to its keys, and gives way to a move") {
    Sim sim;
    motes_collider_def def = collider_def(MOTES_COLLIDER_SPHERE);
    def.velocity = {2, 0, 0};
    def.angular_velocity = {0, 1, 0};
    const motes_collider ball = sim.add(def);
    const motes_key path[] = {{0, {0}, MOTES_BLEND_LINEAR}, {1, {0, 3}, MOTES_BLEND_LINEAR}};
    const motes_key facing = {0, {0, std::sin(0.25F), 0, std::cos(0.25F)}, MOTES_BLEND_LINEAR};
    ok(motes_animate(sim, ball.id, "position", path, 2));
    sim.step(30);
    ok(motes_animate(sim, ball.id, "rotation", &facing, 1));
    sim.step(90);
    ok(motes_collider_get(sim, ball, &def));
    CHECK(distance(def.position, {4, 3, 0}) < 1e-5);
    CHECK(def.rotation.y == Approx(std::sin((0.5 + 2) / 2)));

    ok(motes_move(sim, ball.id, {4, 5, 0}, nullptr, 1));
    sim.step(30);
    ok(motes_collider_get(sim, ball, &def));
    CHECK(distance(def.position, {4, 4, 0}) < 1e-5);
}
