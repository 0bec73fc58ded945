// Bad input gets an error that names the cause, and changes nothing.
#include "support/heap.hpp"
#include "support/scenes.hpp"

namespace {

void refused(motes_status status, const char *field, const char *text) {
    INFO(motes_error_message());
    CHECK(status == MOTES_ERROR_ARGUMENT);
    CHECK(motes_error_field() == std::string(field));
    CHECK_THAT(motes_error_message(), ContainsSubstring(text));
}

} // namespace

TEST_CASE("a bad emitter is refused by field") {
    struct Case {
        const char *field, *text;
        void (*spoil)(motes_emitter_def &);
    };
    const Case cases[] = {
        {"position", "nan", [](motes_emitter_def &def) { def.position.y = NAN; }},
        {"position", "1e+38", [](motes_emitter_def &def) { def.position.x = 1e38F; }},
        {"shape", "99", [](motes_emitter_def &def) { def.shape = 99; }},
        {"count", "2e+09", [](motes_emitter_def &def) { def.count = ~0ULL; }},
        {"rate", "-1", [](motes_emitter_def &def) { def.rate = -1; }},
        {"rate", "at most 2000000000", [](motes_emitter_def &def) { def.rate = 1e11; }},
        {"velocity", "above its max", [](motes_emitter_def &def) { def.velocity.min.z = 9; }},
        {"life", "above 0",
         [](motes_emitter_def &def) {
             def.life = {0, 0};
         }},
        {"life", "28800",
         [](motes_emitter_def &def) {
             def.life = {1, INFINITY};
         }},
        {"mass", "not 0", [](motes_emitter_def &def) { def.mass.min = 0; }},
        {"time_scale", "inf", [](motes_emitter_def &def) { def.time_scale = INFINITY; }},
        {"size", "sizeof", [](motes_emitter_def &def) { def.size = 0; }},
        {"size", "rebuild", [](motes_emitter_def &def) { def.size += 8; }}};
    Sim sim;
    Sim untouched;
    motes_emitter emitter = sim.add(fountain_def(100));
    untouched.add(fountain_def(100));
    for (const Case &bad : cases) {
        motes_emitter_def def = fountain_def(10);
        bad.spoil(def);
        refused(motes_emitter_add(sim, &def, nullptr), bad.field, bad.text);
        refused(motes_emitter_set(sim, emitter, &def), bad.field, bad.text);
    }
    for (Sim *world : {&sim, &untouched}) {
        world->add(fountain_def(50));
        world->step(30);
    }
    CHECK(sim.hash() == untouched.hash());
}

TEST_CASE("bad forces, colliders, worlds and times are refused") {
    Sim sim;
    motes_force_def force = force_def(MOTES_FORCE_DRAG);
    force.rate = -1;
    refused(motes_force_add(sim, &force, nullptr), "rate", "-1");
    motes_collider_def collider = collider_def(MOTES_COLLIDER_PLANE);
    collider.normal = {};
    refused(motes_collider_add(sim, &collider, nullptr), "normal", "zero");

    auto time = made_by(motes_time_def_init);
    time.step_rate = {0, 1};
    refused(motes_world_set_time(sim, &time), "step_rate", "not 0");
    motes_world_def def = world_def();
    def.time = &time;
    motes_world *world = nullptr;
    refused(motes_world_create(&def, &world), "step_rate", "not 0");
    def = world_def();
    def.isa = motes_isa_available(MOTES_ISA_NEON) ? MOTES_ISA_AVX2 : MOTES_ISA_NEON;
    CHECK(motes_world_create(&def, &world) == MOTES_ERROR_UNSUPPORTED);
    CHECK(world == nullptr);

    for (double seconds : {0.02, -1.0, double{NAN}, double{INFINITY}, 0.02}) {
        CHECK((motes_world_advance(sim, seconds, nullptr) == MOTES_OK) == (seconds == 0.02));
    }
    CHECK(sim.stats().steps == 2);
    CHECK(motes_world_step(nullptr, 1) == MOTES_ERROR_ARGUMENT);
    CHECK(motes_force_add(sim, nullptr, nullptr) == MOTES_ERROR_ARGUMENT);
}

TEST_CASE("one bad value or id spoils the whole write") {
    Sim sim;
    motes_emitter_def def = emitter_def();
    def.count = def.capacity = 3;
    motes_emitter emitter = sim.add(def);
    uint64_t hash = sim.hash();
    motes_vec3 values[3] = {{1, 1, 1}, {2, 2, 2}, {3, NAN, 3}};
    motes_column column = {MOTES_VELOCITY, 0, values};
    motes_query query = query_of(3);
    refused(motes_particles_write(sim, &query, &column, 1), "velocity", "row 2");
    const uint64_t ids[2] = {0, 7};
    query = query_of(2);
    query.ids = ids;
    CHECK(motes_particles_write(sim, &query, &column, 1) == MOTES_ERROR_NOT_FOUND);
    CHECK(motes_particles_remove(sim, &query) == MOTES_ERROR_NOT_FOUND);
    CHECK_THAT(motes_error_message(), ContainsSubstring("id 7"));
    CHECK(motes_particles_add(sim, emitter, 1, &column, 1, nullptr) == MOTES_ERROR_CAPACITY);

    query = query_of(1);
    column.stride = 8;
    refused(motes_particles_read(sim, &query, &column, 1, nullptr), "stride", "12 bytes");
    column = {MOTES_IMPULSE, 0, values};
    refused(motes_particles_read(sim, &query, &column, 1, nullptr), "attribute", "cannot be read");
    column.attribute = 4000;
    refused(motes_particles_write(sim, &query, &column, 1), "attribute", "unknown");
    CHECK(sim.hash() == hash);
}

TEST_CASE("a stale handle, or one of another kind, finds nothing") {
    Sim sim;
    motes_emitter emitter = sim.particle({});
    motes_force force = sim.gravity();
    ok(motes_emitter_remove(sim, emitter));
    sim.particle({});
    CHECK(motes_emitter_remove(sim, emitter) == MOTES_ERROR_NOT_FOUND);
    CHECK(motes_collider_remove(sim, {force.id}) == MOTES_ERROR_NOT_FOUND);
    ok(motes_force_remove(sim, force));
    sim.step(5);
    CHECK(sim.stats().particles == 1);
    CHECK(sim.v() == motes_vec3{});
}

TEST_CASE("a program built with a shorter def is told to rebuild") {
    Sim sim;
    motes_emitter_def def;
    std::memset(&def, 0x7f, sizeof def);
    motes_emitter_def_init(&def, offsetof(motes_emitter_def, velocity));
    CHECK(motes_emitter_add(sim, &def, nullptr) == MOTES_ERROR_ARGUMENT);
    CHECK_THAT(motes_error_message(), ContainsSubstring("rebuild"));
    CHECK(def.priority == 0x7f7f7f7f);
}

TEST_CASE("stepping and reading allocate nothing, and need no cleared memory") {
    for (const Scene &scene : golden_scenes()) {
        CAPTURE(scene.name);
        Heap heap;
        motes_world_def def = scene.world();
        def.allocator = heap.world().allocator;
        Sim sim(def);
        scene.build(sim);
        long calls = heap.calls;
        sim.advance(0.1);
        sim.step(scene.last_step - 6);
        sim.read(MOTES_DRAW_POSITION, 0.5);
        CHECK(sim.hash() == scene.hashes[1]);
        CHECK(heap.calls == calls);
    }
}

TEST_CASE("each allocation can fail: an error, no leak, and the same result on trying again") {
    auto story = [](Heap &heap) {
        auto retrying = [](const std::function<motes_status()> &call) {
            motes_status status = call();
            if (status != MOTES_OK) {
                CHECK(status == MOTES_ERROR_MEMORY);
                CHECK_THAT(motes_error_message(), ContainsSubstring("out of memory"));
                ok(call());
            }
        };
        motes_world_def def = heap.world();
        motes_world *world = nullptr;
        retrying([&] { return motes_world_create(&def, &world); });
        motes_emitter emitter{};
        motes_emitter_def fountain = fountain_def(300);
        motes_emitter_def endless = emitter_def();
        endless.rate = 100;
        motes_force_def gravity = force_def(MOTES_FORCE_GRAVITY);
        motes_collider_def floor = collider_def(MOTES_COLLIDER_PLANE);
        retrying([&] { return motes_emitter_add(world, &fountain, &emitter); });
        retrying([&] { return motes_emitter_add(world, &endless, nullptr); });
        retrying([&] { return motes_force_add(world, &gravity, nullptr); });
        retrying([&] { return motes_collider_add(world, &floor, nullptr); });
        ok(motes_world_step(world, 20));
        fountain.rate = 3000;
        retrying([&] { return motes_emitter_set(world, emitter, &fountain); });
        retrying([&] { return motes_particles_add(world, emitter, 20000, nullptr, 0, nullptr); });
        retrying([&] { return motes_world_reserve(world, 60); });
        float scale = 0.5F;
        motes_column column = {MOTES_TIME_SCALE, 0, &scale};
        motes_query query = query_of(1);
        retrying([&] { return motes_particles_write(world, &query, &column, 1); });
        ok(motes_world_step(world, 5));
        uint64_t hash = motes_world_hash(world);
        motes_world_destroy(world);
        CHECK(heap.held == 0);
        return hash;
    };
    Heap roomy;
    uint64_t expected = story(roomy);
    CHECK(roomy.calls > 12);
    for (long allowed = 0; allowed < roomy.calls; allowed++) {
        Heap heap{allowed};
        CHECK(story(heap) == expected);
    }
}
