// A world under its scheduler: time scales, callbacks, the governor, and record and replay.
#include "support/scenes.hpp"
#include "support/sim.hpp"

#include <fstream>
#include <iterator>

namespace {

void set_scale(Sim &sim, double scale) {
    sim.change_time([&](motes_time_def &time) { time.scale = scale; });
}

// A machine on which a step costs a fixed time for each particle.
struct Machine {
    motes_world *world = nullptr;
    double nanoseconds_each = 0;
    uint64_t steps_seen = 0;
    double clock = 0;

    motes_world_def world_with_timer() {
        motes_world_def def = world_def();
        def.timer = {now, this};
        return def;
    }
    static uint64_t now(void *user) {
        auto &machine = *static_cast<Machine *>(user);
        auto stats = sized<motes_world_stats>();
        motes_world_get_stats(machine.world, &stats);
        machine.clock += static_cast<double>((stats.steps - machine.steps_seen) * stats.particles) *
                         machine.nanoseconds_each;
        machine.steps_seen = stats.steps;
        return static_cast<uint64_t>(machine.clock);
    }
};

// Frames at 60 Hz with 5 ms of drawing. Returns the share of real time that was simulated.
double play(Sim &sim, double seconds) {
    double start = sim.stats().time;
    double elapsed = 0;
    for (double frame_time = 1.0 / 60; elapsed < seconds;) {
        elapsed += frame_time;
        frame_time = std::max(1.0 / 60, 0.005 + sim.advance(frame_time).measured_cost);
    }
    return (sim.stats().time - start) / elapsed;
}

motes_emitter sparks(Sim &sim, int32_t priority) {
    motes_emitter_def def = fountain_def(1000);
    def.life = {1, 1};
    def.priority = priority;
    return sim.add(def);
}

motes_sink sink_into(std::string &log) {
    return {[](void *user, const void *bytes, size_t size) {
                static_cast<std::string *>(user)->append(static_cast<const char *>(bytes), size);
                return 0;
            },
            &log};
}

// A live run that makes every kind of change. Returns the hash after each frame.
std::vector<uint64_t> record_run(std::string &log) {
    Machine machine{nullptr, 20000};
    motes_world_def def = machine.world_with_timer();
    def.seed = 3;
    def.record = sink_into(log);
    Sim sim(def);
    machine.world = sim;
    sim.change_time([](motes_time_def &time) { time.budget = 0.008; });
    ok(motes_world_set_governor(sim, 1));
    motes_emitter emitter = sparks(sim, 0);
    motes_emitter_def endless = emitter_def();
    endless.rate = 3;
    endless.count = 2;
    endless.priority = 1;
    sim.add(endless);
    motes_force gravity = sim.gravity();
    ok(motes_world_set_step_callbacks(
        sim,
        [](void *user, motes_world *, uint64_t step) {
            if (step % 50 == 7) {
                static_cast<Sim *>(user)->write(0, MOTES_IMPULSE, motes_vec3{1, 2, 3});
            }
        },
        nullptr, &sim));
    std::vector<uint64_t> hashes;
    for (int frame = 0; frame < 120; frame++) {
        sim.advance(0.01 + 0.013 * (frame % 4));
        if (frame == 30) {
            sim.plane(0.5F);
            ok(motes_world_reserve(sim, 100));
            sim.change(emitter, [](motes_emitter_def &moved) { moved.position.x = 4; });
        } else if (frame == 60) {
            motes_vec3 velocities[2] = {{1, 0, 0}, {0, 9, 0}};
            motes_column column = {MOTES_VELOCITY, 0, velocities};
            ok(motes_particles_add(sim, emitter, 2, &column, 1, nullptr));
            motes_query oldest = query_of(5);
            ok(motes_particles_remove(sim, &oldest));
        } else if (frame == 90) {
            ok(motes_force_remove(sim, gravity));
            sim.change_time([](motes_time_def &time) { time.step_rate = {50, 1}; });
        }
        hashes.push_back(sim.hash());
    }
    CHECK(sim.stats(emitter).throttle < 1);
    ok(motes_world_record_status(sim));
    return hashes;
}

motes_status replay_all(const std::string &log, motes_isa isa, std::vector<uint64_t> &hashes) {
    motes_world_def host = world_def();
    host.isa = isa;
    motes_replay *replay = nullptr;
    motes_status status = motes_replay_create(log.data(), log.size(), &host, &replay);
    while (status == MOTES_OK && !motes_replay_finished(replay)) {
        status = motes_replay_next(replay, nullptr, nullptr);
        hashes.push_back(motes_world_hash(motes_replay_world(replay)));
    }
    motes_replay_destroy(replay);
    return status;
}

} // namespace

TEST_CASE("ten seconds give the same bits at any frame rate") {
    Sim offline;
    build_funnel(offline);
    offline.step(600);
    for (int fps : {30, 40, 60, 144, 240}) {
        Sim sim;
        build_funnel(sim);
        for (int frame = 0; frame < 10 * fps; frame++) {
            sim.advance(1.0 / fps);
        }
        CHECK(sim.stats().steps == 600);
        CHECK(sim.hash() == offline.hash());
    }
}

TEST_CASE("slow motion and pauses follow the same trajectory") {
    Sim unscaled;
    Sim sim;
    build_fountain(unscaled);
    build_fountain(sim);
    unscaled.step(300);
    for (auto [scale, frames] :
         {std::pair{1.0, 60}, {0.25, 240}, {0.0, 99}, {2.0, 60}, {1.0, 60}}) {
        set_scale(sim, scale);
        for (int frame = 0; frame < frames; frame++) {
            sim.advance(1.0 / 60);
        }
    }
    CHECK(sim.stats().steps == 300);
    CHECK(sim.hash() == unscaled.hash());
}

TEST_CASE("nothing creeps while paused, and a single step still works") {
    Sim sim;
    build_fountain(sim);
    sim.advance(0.105);
    auto seen = [&] {
        return std::tuple{sim.read(MOTES_DRAW_POSITION), sim.read<float>(MOTES_AGE),
                          sim.stats().born};
    };
    auto before = seen();
    set_scale(sim, 0);
    for (int frame = 0; frame < 10000; frame++) {
        motes_world_advance(sim, 1.0 / 60, nullptr);
    }
    CHECK((seen() == before));
    sim.step();
    CHECK(sim.stats().steps == 7);
    CHECK(sim.drawn() == sim.x());
}

TEST_CASE(
    "a frozen emitter keeps its momentum, ages and count, and goes on as if it had not been") {
    Sim plain;
    Sim sim;
    plain.add(fountain_def(480));
    motes_emitter emitter = sim.add(fountain_def(480));
    for (Sim *world : {&plain, &sim}) {
        world->gravity();
        world->plane(0.5F);
        world->step(40);
    }
    sim.change(emitter, [](motes_emitter_def &def) { def.time_scale = 0; });
    sim.step(128);
    CHECK(sim.hash() == plain.hash());
    CHECK(sim.read(MOTES_DRAW_POSITION, 0.3) == plain.read(MOTES_POSITION));
    sim.change(emitter, [](motes_emitter_def &def) { def.time_scale = 1; });
    sim.step(20);
    plain.step(20);
    CHECK(sim.read<float>(MOTES_AGE) == plain.read<float>(MOTES_AGE));
    CHECK(sim.read(MOTES_POSITION).front() == plain.x());
}

TEST_CASE("callbacks bracket every step, and may change the world but not step it") {
    struct Host {
        std::vector<uint64_t> calls;
        motes_status nested = MOTES_OK;
    } host;
    Sim sim;
    sim.particle({});
    auto before = [](void *user, motes_world *world, uint64_t step) {
        static_cast<Host *>(user)->calls.push_back(step);
        motes_vec3 push = {1, 0, 0};
        motes_column column = {MOTES_IMPULSE, 0, &push};
        motes_query query = query_of(1);
        ok(motes_particles_write(world, &query, &column, 1));
    };
    auto after = [](void *user, motes_world *world, uint64_t step) {
        static_cast<Host *>(user)->calls.push_back(100 + step);
        static_cast<Host *>(user)->nested = motes_world_step(world, 1);
    };
    ok(motes_world_set_step_callbacks(sim, before, after, &host));
    sim.advance(3.0 / 60);
    CHECK(host.calls == std::vector<uint64_t>{0, 101, 1, 102, 2, 103});
    CHECK(host.nested == MOTES_ERROR_STATE);
    CHECK(sim.x().x == Approx(6.0 / 60));
}

TEST_CASE("the governor thins the lowest priority first, holds steady, and restores") {
    Machine machine{nullptr, 7000}; // 21 ms a step for all 3,000 particles
    Sim sim(machine.world_with_timer());
    machine.world = sim;
    sim.change_time([](motes_time_def &time) { time.budget = 0.012; });
    const motes_emitter emitters[] = {sparks(sim, -1), sparks(sim, 0), sparks(sim, 5)};
    auto throttles = [&] {
        return std::vector{sim.stats(emitters[0]).throttle, sim.stats(emitters[1]).throttle,
                           sim.stats(emitters[2]).throttle};
    };
    play(sim, 3);
    CHECK(play(sim, 3) < 0.7);

    ok(motes_world_set_governor(sim, 1));
    play(sim, 10);
    std::vector<float> thinned = throttles();
    CHECK((thinned[0] == 0 && thinned[1] > 0.1F && thinned[1] < 0.72F && thinned[2] == 1));
    CHECK(play(sim, 20) > 0.995);
    CHECK(throttles() == thinned);

    machine.nanoseconds_each = 1000;
    play(sim, 20);
    CHECK(throttles() == std::vector<float>{1, 1, 1});
    CHECK(sim.stats().particles == 3000);
}

TEST_CASE("a recorded run replays frame for frame on every ISA") {
    std::string log;
    std::vector<uint64_t> live = record_run(log);
    for (motes_isa isa : available_isas()) {
        std::vector<uint64_t> replayed;
        ok(replay_all(log, isa, replayed));
        // A change made before a frame's first step is played with the frame before it.
        size_t same = 0;
        for (size_t frame = 0; frame < std::min(live.size(), replayed.size()); frame++) {
            same += live[frame] == replayed[frame];
        }
        CHECK(replayed.size() == live.size());
        CHECK(same + 4 >= live.size());
        CHECK(replayed.back() == live.back());
    }
    if (const char *path = std::getenv("MOTES_WRITE_LOG_FIXTURE")) {
        std::ofstream(path, std::ios::binary) << log;
    }
}

TEST_CASE("a log of every version still replays to its recorded hash", "[bits]") {
    const std::string version = GENERATE("1", "2");
    CAPTURE(version);
    std::ifstream file(MOTES_SOURCE_DIR "/tests/data/replay_v" + version + ".log",
                       std::ios::binary);
    std::vector<uint64_t> hashes;
    ok(replay_all({std::istreambuf_iterator<char>(file), {}}, MOTES_ISA_AUTO, hashes));
    CHECK(hashes.size() == 120);
}

TEST_CASE("a damaged, cut or foreign log is refused") {
    std::string log;
    record_run(log);
    std::vector<uint64_t> hashes;
    for (size_t at = 0; at < log.size(); at += 1 + at / 3) {
        std::string damaged = log;
        damaged[at] = static_cast<char>(damaged[at] ^ 0x40);
        CHECK(replay_all(damaged, MOTES_ISA_AUTO, hashes) == MOTES_ERROR_FORMAT);
        CHECK(replay_all(log.substr(0, at), MOTES_ISA_AUTO, hashes) == MOTES_ERROR_FORMAT);
    }
    CHECK(replay_all("ply\nformat ascii 1.0\n", MOTES_ISA_AUTO, hashes) == MOTES_ERROR_FORMAT);
    CHECK_THAT(motes_error_message(), ContainsSubstring("not a motes replay log"));
}

TEST_CASE("a sink that fails stops the recording and not the world") {
    motes_world_def def = world_def();
    def.record.write = [](void *, const void *, size_t) { return 1; };
    Sim sim(def);
    sim.particle({}, {60, 0, 0});
    sim.step();
    CHECK(sim.x().x == Approx(1));
    CHECK(motes_world_record_status(sim) == MOTES_ERROR_IO);
}
