// Saving and restoring a world, from its own bytes and from damaged ones.
#include "support/bytes.hpp"
#include "support/heap.hpp"
#include "support/scenes.hpp"

#include <fstream>
#include <memory>
#include <random>
#include <string>

namespace {

// From an odd address, with nothing readable after the last byte.
motes_status restore(motes_world *world, const std::string &bytes) {
    std::vector<char> copy(bytes.size() + 1);
    std::copy(bytes.begin(), bytes.end(), copy.begin() + 1);
    return motes_snapshot_restore(world, copy.data() + 1, bytes.size());
}

// What a host can see of the particles, by another way than a snapshot.
std::string visible(const Sim &sim) {
    motes_world_stats stats = sim.stats();
    std::string bytes = std::to_string(sim.hash()) + " " + std::to_string(stats.born) + " " +
                        std::to_string(stats.refused) + " " + std::to_string(stats.time);
    motes_query query = query_of(stats.particles, 0.3);
    for (uint32_t attribute : {MOTES_ID, MOTES_DRAW_POSITION, MOTES_AGE, MOTES_LIFE,
                               MOTES_ORIENTATION, MOTES_DRAW_RADIUS, MOTES_DRAW_RGBA8}) {
        std::string values(16 * query.count, 0);
        motes_column column = {attribute, 16, values.data()};
        ok(motes_particles_read(sim, &query, &column, 1, nullptr));
        bytes += values;
    }
    return bytes;
}

// The checksum, as src/persist/README.md gives it.
std::string sealed(std::string bytes) {
    std::string padded = bytes.substr(0, bytes.size() - 8);
    padded.resize((padded.size() + 31) / 32 * 32);
    uint64_t sums[4] = {}, checksum = 0;
    for (size_t at = 0; at < padded.size(); at += 8) {
        uint64_t word = 0, &sum = sums[at / 8 % 4];
        std::memcpy(&word, &padded[at], sizeof word);
        sum = (sum + word + 1) * 0x9e3779b97f4a7c15;
        sum ^= sum >> 32;
    }
    for (uint64_t sum : sums) {
        checksum += sum;
        checksum = (checksum ^ checksum >> 30) * 0xbf58476d1ce4e5b9;
        checksum = (checksum ^ checksum >> 27) * 0x94d049bb133111eb;
        checksum ^= checksum >> 31;
    }
    std::memcpy(&bytes[bytes.size() - 8], &checksum, sizeof checksum);
    return bytes;
}

// The place of the last tagged field with this number and this one word.
size_t find_field(const std::string &bytes, uint32_t number, uint32_t value) {
    const uint32_t field[] = {number | 4U << 16, value};
    const size_t at =
        bytes.rfind(reinterpret_cast<const char *>(field), std::string::npos, sizeof field);
    REQUIRE(at != std::string::npos);
    return at;
}

struct Workshop {
    motes_geometry roof{};
    motes_emitter sparks{}, embers{};
    motes_force wind{};
    motes_collider glue{};
};

// A little of everything that a snapshot holds.
Workshop build_workshop(Sim &sim) {
    Workshop w;
    uint32_t heat = 0;
    ok(motes_world_channel(sim, "heat", &heat));
    const motes_vec3 corners[] = {{-1, 0.5F, -1}, {-1, 0.7F, 1}, {0, 0.5F, 0}};
    const uint32_t triangle[] = {0, 1, 2};
    motes_geometry_def mesh = made_by(motes_geometry_def_init);
    mesh.type = MOTES_GEOMETRY_MESH;
    mesh.points = corners;
    mesh.point_count = 3;
    mesh.triangles = triangle;
    mesh.triangle_count = 1;
    ok(motes_geometry_add(sim, &mesh, &w.roof));
    motes_collider_def collider = collider_def(MOTES_COLLIDER_GEOMETRY);
    collider.geometry = w.roof;
    sim.add(collider);
    collider = collider_def(MOTES_COLLIDER_PLANE);
    collider.response = MOTES_RESPONSE_STICK;
    collider.velocity = {0.3F, 0.1F, 0};
    w.glue = sim.add(collider);
    sim.gravity();
    w.wind = sim.drag(0.2F);
    const motes_key gust[] = {{0, {0, 0, 0}, MOTES_BLEND_EASE}, {2, {3, 0, 0}, 0}};
    ok(motes_animate(sim, w.wind.id, "wind", gust, 2));

    motes_emitter_def def = fountain_def(17);
    def.count = 9;
    def.life = {0.5F, 3};
    def.density = 3;
    def.spin = {{-3, 0, 0}, {3, 1, 0}};
    def.channels[heat] = {0, 5};
    def.opacity_over_life = {2, {0, 1}, {1, 0}};
    def.bursts[0] = {0.2, 0.7, 3, 0};
    def.events = MOTES_EVENT_BIRTH;
    w.sparks = sim.add(def);
    ok(motes_move(sim, w.sparks.id, {1, 1, 0}, nullptr, 2));
    sim.write(2, MOTES_TIME_SCALE, 0.37F);
    def = fountain_def(0.5);
    def.parent = w.sparks;
    def.triggers = MOTES_EVENT_COLLISION;
    def.count = 1;
    w.embers = sim.add(def);
    return w;
}

void play(Sim &sim, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        sim.advance(1 / 47.0);
    }
}

} // namespace

TEST_CASE("every scene saves the same bytes everywhere, and goes on from them unbroken") {
    std::vector<motes_isa> isas = available_isas();
    Sim reused;
    for (const Scene &scene : golden_scenes()) {
        INFO(scene.name);
        uint64_t stop = scene.last_step * 2 / 5;
        motes_world_def def = scene.world();
        Sim unbroken(def);
        scene.build(unbroken);
        unbroken.step(stop);
        std::string bytes = saved(unbroken);

        def.isa = isas[scene.hashes[0] % (isas.size() > 1 ? isas.size() - 1 : 1)];
        def.threads = 3;
        Sim stepwise(def);
        scene.build(stepwise);
        for (uint64_t step = 0; step < stop; step++) {
            stepwise.step();
        }
        CHECK((saved(stepwise) == bytes));

        ok(restore(reused, bytes));
        CHECK((saved(reused) == bytes));
        CHECK((visible(reused) == visible(unbroken)));
        unbroken.step(scene.last_step - stop);
        stepwise.step(7);
        ok(restore(stepwise, bytes));
        stepwise.step(scene.last_step - stop);
        CHECK(stepwise.hash() == scene.hashes[1]);
        CHECK((visible(stepwise) == visible(unbroken)));

        reused.step(scene.last_step - stop);
        CHECK((saved(reused) == saved(unbroken)));
    }
}

TEST_CASE("rollback allocates nothing, and repeats the frames that followed") {
    Heap heap;
    {
        Sim sim(heap.world());
        Workshop w = build_workshop(sim);
        play(sim, 50);
        std::string bytes = saved(sim), before = visible(sim);
        play(sim, 40);
        std::string later = saved(sim), after = visible(sim);

        sim.write(sim.read<uint64_t>(MOTES_ID).back(), MOTES_FORCE, motes_vec3{1, 0, 0});
        motes_emitter newer = sim.add(fountain_def(100));
        ok(motes_move(sim, w.glue.id, {0, -1, 0}, nullptr, 1));
        sim.change_time([](motes_time_def &time) { time.step_rate = {100, 1}; });
        play(sim, 3);

        long allocations = heap.calls;
        for (int repeat = 0; repeat < 2; repeat++) {
            ok(restore(sim, bytes));
            uint64_t events = 1;
            motes_event event;
            ok(motes_events_take(sim, &event, sizeof event, 1, &events, nullptr));
            CHECK(events == 0);
            CHECK((visible(sim) == before));
            play(sim, 40);
            CHECK((visible(sim) == after));
            CHECK((saved(sim) == later));
        }
        CHECK(heap.calls == allocations);
        CHECK(sim.stats(w.embers).born > 10);
        CHECK(motes_emitter_remove(sim, newer) == MOTES_ERROR_NOT_FOUND);
    }
    CHECK(heap.held == 0);
}

TEST_CASE("a restore brings back what was removed, and changes nothing if memory runs out") {
    Heap heap;
    {
        Sim sim(heap.world());
        Workshop w = build_workshop(sim);
        play(sim, 50);
        std::string bytes = saved(sim);
        play(sim, 20);
        std::string later = saved(sim);
        ok(motes_emitter_remove(sim, w.sparks));
        ok(motes_collider_remove(sim, w.glue));
        ok(motes_animate(sim, w.wind.id, "wind", nullptr, 0));
        play(sim, 2);
        Sim empty(heap.world());
        for (Sim *world : {&sim, &empty}) {
            std::string present = saved(*world);
            size_t held = heap.held;
            long failures = 0;
            for (heap.allowed = heap.calls; restore(*world, bytes) == MOTES_ERROR_MEMORY;
                 heap.allowed = heap.calls + ++failures) {
                REQUIRE((saved(*world) == present));
                REQUIRE(heap.held == held);
            }
            heap.allowed = -1;
            CHECK(failures > 5);
            play(*world, 20);
            CHECK((saved(*world) == later));
        }
    }
    CHECK(heap.held == 0);
}

TEST_CASE("a restored shard is still that shard") {
    motes_world_def def = world_def();
    def.shard_index = 1;
    def.shard_count = 3;
    Sim shard(def);
    build_fountain(shard);
    shard.step(20);
    Sim copy;
    ok(restore(copy, saved(shard)));
    shard.step(20);
    copy.step(20);
    CHECK((visible(copy) == visible(shard)));
}

TEST_CASE("a def that only keys could have made is restored") {
    Sim sim;
    sim.add(fountain_def(100));
    const motes_key flip[] = {{0, {0, 1, 0}, 0}, {1, {0, -1, 0}, 0}};
    ok(motes_animate(sim, sim.plane().id, "normal", flip, 2));
    sim.step(30);
    Sim copy;
    ok(restore(copy, saved(sim)));
    CHECK((saved(copy) == saved(sim)));
}

TEST_CASE("ages past the limit save the same bytes however the steps were grouped") {
    auto after = [](uint64_t group) {
        Sim sim(MOTES_SEMI_IMPLICIT, 1);
        sim.particle({});
        for (uint64_t step = 0; step < 44100; step += group) {
            sim.step(group);
        }
        return saved(sim);
    };
    CHECK((after(7) == after(44100)));
}

TEST_CASE("a custom force keeps its callback through a rollback") {
    Sim sim;
    sim.particle({});
    motes_force force = sim.add(force_def(MOTES_FORCE_CUSTOM));
    std::string bytes = saved(sim);
    auto lift = [](void *, const motes_force_tile *tile) {
        std::fill_n(tile->acceleration[1], tile->count, 2.0F);
    };
    ok(motes_force_set_callback(sim, force, lift, nullptr));
    ok(restore(sim, bytes));
    sim.step(60);
    CHECK(sim.v().y == Approx(2));
}

TEST_CASE("a sink gets the same bytes, and a new world can be made from them") {
    Sim sim;
    build_fountain(sim);
    play(sim, 30);
    std::string bytes;
    ok(motes_snapshot_write(sim, {append, &bytes}));
    CHECK(bytes.size() > 100000);
    CHECK((bytes == saved(sim)));
    CHECK((bytes == sealed(bytes)));
    auto full = [](void *, const void *, size_t) { return 1; };
    CHECK(motes_snapshot_write(sim, {full, nullptr}) == MOTES_ERROR_IO);
    size_t size = 0;
    CHECK(motes_snapshot_save(sim, bytes.data(), bytes.size() - 1, &size) == MOTES_ERROR_CAPACITY);
    CHECK(size == bytes.size());

    motes_world *world = nullptr;
    ok(motes_snapshot_create_world(bytes.data(), bytes.size(), nullptr, &world));
    ok(motes_world_advance(world, 0.03, nullptr));
    sim.advance(0.03);
    CHECK((saved(world) == saved(sim)));
    motes_world_destroy(world);
}

TEST_CASE("a step callback may save its world, but not restore it") {
    Sim sim;
    motes_status status = MOTES_OK;
    auto callback = [](void *user, motes_world *world, uint64_t) {
        *static_cast<motes_status *>(user) = restore(world, saved(world));
    };
    ok(motes_world_set_step_callbacks(sim, callback, nullptr, &status));
    sim.step();
    CHECK(status == MOTES_ERROR_STATE);
}

TEST_CASE("a log replays geometry, channels, shifts and rollbacks, in a far and flat world") {
    std::string log, last;
    {
        motes_world_def def = world_def();
        def.record = {append, &log};
        def.origin[0] = 1e9;
        def.lock = MOTES_LOCK_Z;
        Sim sim(def);
        build_workshop(sim);
        sim.step(30);
        ok(motes_world_shift_origin(sim, {3, 0, 0}));
        std::string bytes = saved(sim);
        sim.step(30);
        ok(restore(sim, bytes));
        ok(motes_world_shift_origin(sim, {0, 0.5F, 0}));
        sim.step(45);
        last = saved(sim);
    }
    log.insert(0, " ");
    motes_replay *replay = nullptr;
    ok(motes_replay_create(&log[1], log.size() - 1, nullptr, &replay));
    auto stats = sized<motes_world_stats>();
    ok(motes_world_get_stats(motes_replay_world(replay), &stats));
    CHECK(stats.origin[0] == 1e9);
    CHECK(motes_world_channel_name(motes_replay_world(replay), 0) == std::string("heat"));
    while (!motes_replay_finished(replay)) {
        ok(motes_replay_next(replay, nullptr, nullptr));
    }
    CHECK((saved(motes_replay_world(replay)) == last));
    motes_replay_destroy(replay);
}

TEST_CASE("a damaged, cut or later snapshot is refused, and changes nothing") {
    Sim sim;
    build_workshop(sim);
    play(sim, 50);
    std::string bytes = saved(sim);
    play(sim, 1);
    std::string present = saved(sim);
    for (size_t at = 0; at < bytes.size(); at += at < 40 ? 1 : 13) {
        std::string damaged = bytes;
        damaged[at] = static_cast<char>(damaged[at] ^ 1 << at % 8);
        REQUIRE(restore(sim, damaged) == MOTES_ERROR_FORMAT);
        REQUIRE(restore(sim, bytes.substr(0, at)) == MOTES_ERROR_FORMAT);
    }
    CHECK_THAT(motes_error_message(), ContainsSubstring("cut short"));
    bytes[8]++; // the next version
    CHECK(restore(sim, sealed(bytes)) == MOTES_ERROR_UNSUPPORTED);
    CHECK((saved(sim) == present));
}

TEST_CASE("with a good checksum over wrong values, a snapshot is refused or is safe to run") {
    const uint32_t odd[] = {0,          1,          2,          9,          0x7fffffff,
                            0xffffffff, 0x7f800000, 0x7ff00000, 0xbf800000, 0x5d000000};
    const char *wanted = std::getenv("MOTES_MUTATIONS");
    Heap heap;
    heap.largest = 4 << 20;
    Sim sim(heap.world());
    build_workshop(sim);
    play(sim, 40);
    // Version 1 goes through the migration first.
    const std::string original = GENERATE(false, true) ? data_file("snapshot_v1.bin") : saved(sim);
    ok(restore(sim, original));
    const std::string bytes = saved(sim);
    std::mt19937 random(11);
    long refused = 0, trials = wanted ? std::strtol(wanted, nullptr, 10) : 3000;
    for (long trial = 0; trial < trials; trial++) {
        std::string changed = original;
        size_t at = 24 + random() % (changed.size() / 4 - 8) * 4;
        uint32_t word = 0;
        std::memcpy(&word, &changed[at], sizeof word);
        word = trial % 2 ? word ^ 1U << random() % 32 : odd[random() % std::size(odd)];
        std::memcpy(&changed[at], &word, sizeof word);
        INFO("byte " << at << " set to " << word);
        motes_status status = restore(sim, sealed(changed));
        if (status == MOTES_OK) {
            status = motes_world_step(sim, 2); // its births may now outgrow the heap
            REQUIRE((status == MOTES_OK || status == MOTES_ERROR_MEMORY ||
                     status == MOTES_ERROR_CAPACITY));
            visible(sim);
            ok(restore(sim, bytes));
        } else {
            refused++;
            // A changed number of a field or section may be one that a later release could use.
            REQUIRE((status == MOTES_ERROR_FORMAT || status == MOTES_ERROR_MEMORY ||
                     status == MOTES_ERROR_UNSUPPORTED));
            REQUIRE((saved(sim) == bytes));
        }
    }
    CHECK(refused > trials / 10);
}

TEST_CASE("a snapshot cannot give particles an expiry, anchor or the like without an array") {
    Sim sim;
    sim.particle({});
    const std::string bytes = saved(sim);
    for (uint32_t component : {4U, 7U, 11U, 32U, 52U}) {
        const uint32_t section[] = {11, 0, 12, 0, component, 0}; // then the one shared word
        size_t at = bytes.find(reinterpret_cast<const char *>(section), 0, sizeof section);
        std::string changed = bytes;
        REQUIRE(at != std::string::npos);
        changed.at(at + sizeof section) = 1;
        CHECK(restore(sim, sealed(changed)) == MOTES_ERROR_FORMAT);
    }
}

TEST_CASE("anchors are checked against a snapshot's colliders, and not the world's") {
    Sim sim;
    sim.particle({});
    motes_collider_def def = collider_def(MOTES_COLLIDER_PLANE);
    def.response = MOTES_RESPONSE_SLIDE;
    const motes_collider floor = sim.add(def);
    std::string bytes = saved(sim);
    def.response = MOTES_RESPONSE_STICK;
    ok(motes_collider_set(sim, floor, &def));
    ok(restore(sim, bytes));

    bytes.at(find_field(bytes, 12, MOTES_RESPONSE_SLIDE) + 4) = MOTES_RESPONSE_STICK;
    CHECK(restore(Sim(), sealed(bytes)) == MOTES_ERROR_FORMAT);
}

TEST_CASE("a field that only a later release knows is refused as such") {
    Sim sim;
    motes_force_def def = force_def(MOTES_FORCE_CURL_NOISE);
    def.seed = 0xabcdef;
    sim.add(def);
    std::string bytes = saved(sim);
    bytes.at(find_field(bytes, 14, def.seed)) = 99;
    CHECK(restore(sim, sealed(bytes)) == MOTES_ERROR_UNSUPPORTED);
    CHECK_THAT(motes_error_message(), ContainsSubstring("later release"));
}

TEST_CASE("a world with contacts and no bodies yet is saved") {
    Sim sim;
    motes_contacts_def def = made_by(motes_contacts_def_init);
    ok(motes_world_set_contacts(sim, &def));
    Sim other;
    ok(restore(other, saved(sim)));
    CHECK(motes_world_get_contacts(other, &def) == MOTES_OK);
}

TEST_CASE("a snapshot of every version is still read", "[bits]") {
    if (const char *path = std::getenv("MOTES_WRITE_SNAPSHOT_FIXTURE")) {
        Sim sim;
        build_workshop(sim);
        sim.step(30);
        sim.write(2, MOTES_POSITION, motes_vec3{1, 2, 3});
        sim.write(2, MOTES_CHANNEL, 451.0F);
        std::ofstream(path, std::ios::binary) << saved(sim);
    }
    const std::string version = GENERATE("1", "2");
    CAPTURE(version);
    Sim sim;
    ok(restore(sim, data_file("snapshot_v" + version + ".bin")));
    const uint64_t id = 2;
    motes_query query = query_of(1);
    query.ids = &id;
    CHECK(sim.stats().time == 0.5);
    CHECK(sim.read<motes_vec3>(MOTES_POSITION, query)[0] == motes_vec3{1, 2, 3});
    CHECK(sim.read<float>(MOTES_CHANNEL, query)[0] == 451);
    CHECK(sim.read<float>(MOTES_AGE, query)[0] == Approx(0.5 * 0.37).epsilon(1e-3));
    CHECK(motes_world_channel_name(sim, 0) == std::string("heat"));
    sim.change_time([&](const motes_time_def &time) {
        CHECK(time.budget == (version == "1" ? 0 : MOTES_BUDGET_AUTO));
    });
}

TEST_CASE("a rollback repeats the steps in which the pool of an effect's bodies grew") {
    Sim sim;
    const motes_contacts_def contacts = made_by(motes_contacts_def_init);
    ok(motes_world_set_contacts(sim, &contacts));
    motes_emitter_def def = emitter_def();
    ok(motes_effect_add(sim, nullptr, &def.effect));
    def.rate = 250;
    def.velocity = {{-1, 3, -1}, {1, 9, 1}};
    def.radius = {0.1F, 0.1F};
    const motes_emitter emitter = sim.add(def);
    ok(motes_effect_spawn(sim, def.effect, nullptr, nullptr));
    const std::string bytes = saved(sim);
    const uint64_t room = sim.stats(emitter).capacity;
    sim.step(40);
    REQUIRE(sim.stats(emitter).capacity > room);
    const uint64_t hash = sim.hash();
    ok(motes_snapshot_restore(sim, bytes.data(), bytes.size()));
    sim.step(40);
    CHECK(sim.hash() == hash);
}
