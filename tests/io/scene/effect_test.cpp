// Scenes that a host adds to its world as effects.
#include "io/scratch.hpp"

#include <motes/motes.h>

namespace {

const std::string head = "motes: 1\n";

template <typename Value>
std::vector<Value> read(const World &world, uint32_t attribute) {
    std::vector<Value> values(100);
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = values.size();
    const motes_column column = {attribute, 0, values.data()};
    uint64_t count = 0;
    REQUIRE(motes_particles_read(world.get(), &query, &column, 1, &count) == MOTES_OK);
    values.resize(count);
    return values;
}

motes_effect play(const Scene &scene, const World &world, uint64_t steps) {
    motes_effect effect = {};
    const motes_status status = motes_scene_add_effect(scene.get(), world.get(), &effect);
    INFO(motes_error_message());
    REQUIRE(status == MOTES_OK);
    REQUIRE(motes_effect_spawn(world.get(), effect, nullptr, nullptr) == MOTES_OK);
    REQUIRE(motes_world_step(world.get(), steps) == MOTES_OK);
    return effect;
}

std::vector<char> saved(const World &world) {
    std::vector<char> bytes(motes_snapshot_size(world.get()));
    REQUIRE(motes_snapshot_save(world.get(), bytes.data(), bytes.size(), nullptr) == MOTES_OK);
    return bytes;
}

} // namespace

TEST_CASE("an effect's forces keep their emitters, and the world's act on all of them") {
    const World world = world_of(load(head + R"(
emitters: [{name: own, count: 1}]
forces:
  - {type: gravity, acceleration: [0, 0, 1]}
  - {type: gravity, acceleration: [0, 0, 2], emitters: own}
)"));
    const Scene scene = load(head + R"(
emitters:
  - {name: child, parent: b, triggers: [birth], count: 1}
  - {name: a, count: 1}
  - {name: b, count: 1}
forces:
  - {type: gravity, acceleration: [1, 0, 0], emitters: [a]}
  - {type: gravity, acceleration: {keys: [[0, [0, 4, 0]]]}, emitters: [child, a], name: lift}
  - {type: gravity, emitters: []}
)");
    const motes_effect effect = play(scene, world, 60);
    const motes_vec3 expected[] = {{0, 0, 3}, {0, 0, 1}, {0, 4, 1}, {1, 4, 1}};
    const auto found = read<motes_vec3>(world, MOTES_VELOCITY);
    REQUIRE(found.size() == 4);
    for (size_t i = 0; i < found.size(); i++) {
        CAPTURE(i);
        CHECK(found[i].x == Approx(expected[i].x).margin(1e-4));
        CHECK(found[i].y == Approx(expected[i].y).margin(1e-4));
        CHECK(found[i].z == Approx(expected[i].z).margin(1e-4));
    }

    uint32_t place = 1;
    uint64_t handle = 0;
    for (const char *name : {"b", "child", "a"}) {
        REQUIRE(motes_scene_find_in_effect(scene.get(), effect, "emitters", name, &handle) ==
                MOTES_OK);
        CHECK(handle == motes_world_emitter(world.get(), place++).id);
        CHECK(motes_scene_name_in_effect(scene.get(), effect, handle) == std::string(name));
    }
    CHECK(motes_scene_name_in_effect(scene.get(), effect, motes_world_emitter(world.get(), 0).id) ==
          nullptr);
    CHECK(motes_scene_find_in_effect(scene.get(), effect, "forces", "a", &handle) ==
          MOTES_ERROR_NOT_FOUND);
    REQUIRE(motes_scene_find_in_effect(scene.get(), effect, "forces", "lift", &handle) == MOTES_OK);
    motes_force_def lift = {};
    lift.size = sizeof lift;
    REQUIRE(motes_force_get(world.get(), {handle}, &lift) == MOTES_OK);
    CHECK(lift.acceleration.y == 4);
}

TEST_CASE("an effect brings its geometry and channels, and leaves its preview behind") {
    const World world = world_of(
        load(head + "contacts: {}\nemitters: [{channels: {wet: 1, zest: 1}, shape: {type: points, "
                    "points: [[9, 9, 9]]}, count: 0}]"));
    play(load(head + R"(
time: {step_rate: 7}
camera: {position: [1, 2, 3]}
colliders: [{type: plane, restitution: 1}]
emitters:
  - {shape: {type: points, points: [[0, 0.5, 0], [0.1, 0.5, 0]]}, velocity: [0, -1, 0], radius: 0.2,
     channels: {heat: 5, zest: 7}}
)"),
         world, 60);
    const auto places = read<motes_vec3>(world, MOTES_POSITION);
    REQUIRE(places.size() == 2);
    CHECK(places[1].x == Approx(0.1)); // contacts would have parted them
    CHECK(places[1].y == Approx(-0.5));
    CHECK(motes_world_channel_name(world.get(), 2) == std::string("heat"));
    CHECK(read<float>(world, MOTES_CHANNEL + 0)[0] == 0);
    CHECK(read<float>(world, MOTES_CHANNEL + 1)[0] == 7);
    CHECK(read<float>(world, MOTES_CHANNEL + 2)[0] == 5);
}

TEST_CASE("an effect's geometry goes with it, unless the host has come to use it") {
    const World world = world_of(load(head + "emitters: []"));
    const Scene scene = load(head + "emitters: [{shape: {type: points, points: [[0, 1, 0]]}}]");
    /* A snapshot leaves out counters that are still 0. */
    REQUIRE(motes_effect_remove(world.get(),
                                play(load(head + "emitters: [{count: 1}]"), world, 1)) == MOTES_OK);
    const size_t empty = saved(world).size();
    motes_effect effect = play(scene, world, 1);
    const std::vector<char> bytes = saved(world);
    REQUIRE(motes_snapshot_restore(world.get(), bytes.data(), bytes.size()) == MOTES_OK);
    REQUIRE(motes_effect_remove(world.get(), effect) == MOTES_OK);
    CHECK(saved(world).size() == empty);

    effect = play(scene, world, 1);
    motes_emitter_def def = {};
    def.size = sizeof def;
    REQUIRE(motes_emitter_get(world.get(), motes_world_emitter(world.get(), 0), &def) == MOTES_OK);
    def.effect = {};
    REQUIRE(motes_emitter_add(world.get(), &def, nullptr) == MOTES_OK);
    REQUIRE(motes_effect_remove(world.get(), effect) == MOTES_OK);
    CHECK(motes_geometry_remove(world.get(), def.geometry) == MOTES_ERROR_STATE);
}

TEST_CASE("a replay removes an effect's geometry too") {
    std::string log;
    motes_world_def def;
    motes_world_def_init(&def, sizeof def);
    def.record = {[](void *user, const void *bytes, size_t size) {
                      static_cast<std::string *>(user)->append(static_cast<const char *>(bytes),
                                                               size);
                      return 0;
                  },
                  &log};
    motes_world *made = nullptr;
    REQUIRE(motes_world_create(&def, &made) == MOTES_OK);
    World world(made, motes_world_destroy);
    const Scene scene = load(head + "emitters: [{shape: {type: points, points: [[0, 1, 0]]}}]");
    REQUIRE(motes_effect_remove(made, play(scene, world, 1)) == MOTES_OK);
    REQUIRE(motes_world_step(made, 1) == MOTES_OK);
    const size_t size = saved(world).size();
    world.reset();

    motes_replay *replay = nullptr;
    REQUIRE(motes_replay_create(log.data(), log.size(), nullptr, &replay) == MOTES_OK);
    while (!motes_replay_finished(replay)) {
        const motes_status status = motes_replay_next(replay, nullptr, nullptr);
        INFO(motes_error_message());
        REQUIRE(status == MOTES_OK);
    }
    CHECK(motes_snapshot_size(motes_replay_world(replay)) == size);
    motes_replay_destroy(replay);
}

TEST_CASE("what an effect cannot hold is refused by its line and key, and changes nothing") {
    const World world =
        world_of(load(head + "emitters: [{channels: {a: 0, b: 0, c: 0, d: 0, e: 0, f: 0, g: 0}}]"));
    const std::vector<char> before = saved(world);
    const std::pair<const char *, std::string> cases[] = {
        {"capacity", "emitters: [{capacity: 5}]"},
        {"prewarm", "emitters: [{prewarm: 1}]"},
        {"agent", "emitters: [{agent: {}}]"},
        {"time_scale", "emitters: [{time_scale: {keys: [[0, 1], [1, 2]]}}]"},
        {"channels", "emitters: [{channels: {a: 1, x: 1, y: 1}}]"},
        {"contacts", "contacts: {}\nemitters: [{}]"},
        {"integrator", "integrator: explicit_euler\nemitters: [{}]"},
        {"lock", "lock: z\nemitters: [{}]"},
        {"links", "links: [{type: chain, emitter: e, count: 3}]\nemitters: [{name: e}]"},
        {"colliders", "colliders: [{type: sphere}]\nemitters: [{}]"},
        {"colliders", "colliders: [{type: plane, response: kill}]\nemitters: [{}]"},
        {"colliders", "colliders: [{type: plane, normal: [1, 0, 0]}]\nemitters: [{}]"}};
    for (const auto &[key, text] : cases) {
        CAPTURE(text);
        const Scene scene = load(head + text);
        motes_effect effect = {};
        CHECK(motes_scene_add_effect(scene.get(), world.get(), &effect) != MOTES_OK);
        CHECK_THAT(motes_error_message(), ContainsSubstring("s.yaml:2: ") &&
                                              ContainsSubstring(std::string("`") + key + "`"));
        CHECK((saved(world) == before));
    }
}

TEST_CASE("an effect that runs out of memory is taken out again") {
    const Scene scene = load(head + R"(
emitters:
  - {name: a, shape: {type: points, points: [[0, 0, 0]]}, channels: {heat: 1}}
  - {parent: a, rate: {keys: [[0, 1], [1, 2]]}}
forces: [{type: drag}]
)");
    long allowed = -1;
    motes_world_def def;
    motes_world_def_init(&def, sizeof def);
    def.allocator = {[](void *user, size_t size, size_t alignment) {
                         void *memory = nullptr;
                         const bool refused =
                             (*static_cast<long *>(user))-- == 0 ||
                             posix_memalign(&memory, std::max(alignment, sizeof memory), size) != 0;
                         return refused ? nullptr : memory;
                     },
                     [](void *, void *memory, size_t) { std::free(memory); }, &allowed};
    long failures = 0;
    for (;; failures++) {
        allowed = -1;
        motes_world *made = nullptr;
        REQUIRE(motes_world_create(&def, &made) == MOTES_OK);
        const World world(made, motes_world_destroy);
        allowed = failures;
        motes_effect effect = {};
        const motes_status status = motes_scene_add_effect(scene.get(), made, &effect);
        if (status == MOTES_OK) {
            break;
        }
        REQUIRE(status == MOTES_ERROR_MEMORY);
        CHECK_THAT(motes_error_message(), ContainsSubstring("memory"));
        CHECK(motes_world_emitter(made, 0).id == 0);
        CHECK(motes_world_channel_name(made, 0) == nullptr);
        for (uint64_t id = 1; id < 8; id++) {
            CHECK(motes_geometry_remove(made, {id}) == MOTES_ERROR_NOT_FOUND);
            CHECK(motes_effect_remove(made, {id}) == MOTES_ERROR_NOT_FOUND);
            CHECK(motes_force_remove(made, {id}) == MOTES_ERROR_NOT_FOUND);
        }
    }
    CHECK(failures > 4);
}
