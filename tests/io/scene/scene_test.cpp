#include "io/scratch.hpp"

#include <motes/motes.h>

extern "C" {
#include "io/scene/scene.h"
#include "io/util/number.h"
}

#include <array>
#include <cmath>
#include <cstdio>
#include <random>

namespace {

const char *const full_scene = R"(motes: 1
seed: 0xFFFFFFFFFFFFFFFF
integrator: velocity_verlet
capacity: 1e4
time: {step_rate: 60000/1001, max_substeps: 3, max_frame: 0.5, budget_ms: 8, scale: 2,
       smoothing_ms: 0.5, catch_up: 0.125, governor: true, draw: extrapolate, start_frame: -3}
emitters:
  - name: water
    shape: {type: box, position: [0, 1, 0], size: [1, 2, 3]}
    count: 1_000
    rate: 500
    capacity: 1200
    velocity: {min: [-2, -8, -2], max: [2, 12, 2]}
    life: {min: 0.5, max: 4}
    radius: 0.01
    mass: {min: 1, max: 2}
    time_scale: 0.75
    priority: -2
forces:
  - {type: gravity, name: g, acceleration: [0, -5, 1]}
  - {type: drag, rate: 0.1, wind: [3, 0, 0]}
  - {type: spring, position: [0, 5, 0], strength: 2}
colliders:
  - {type: plane, position: [0, -1, 0], normal: [0.1, 1, 0], restitution: 0.5, friction: 0.2}
)";

uint64_t hash_of(const std::string &text, const Overrides &sets = {}) {
    return motes_world_hash(world_of(load(text, sets), 60).get());
}

std::string fault_in(const std::string &text, const Overrides &sets = {}) {
    motes_scene *scene = nullptr;
    CHECK(try_load(text, sets, &scene) == MOTES_ERROR_FORMAT);
    CHECK(scene == nullptr);
    return motes_error_message();
}

const motes_emitter_def &emitter_of(const Scene &scene, size_t index) {
    REQUIRE(index < scene->emitters.count);
    return static_cast<const motes_scene_emitter *>(scene->emitters.items)[index].def;
}

std::string repeat(const std::string &text, size_t times) {
    std::string all;
    for (size_t i = 0; i < times; i++) {
        all += text;
    }
    return all;
}

std::string as_utf16(const std::u16string &text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(big_endian ? unit >> 8 : unit & 0xFF);
        bytes += static_cast<char>(big_endian ? unit & 0xFF : unit >> 8);
    }
    return bytes;
}

World full_scene_by_hand() {
    motes_time_def time;
    motes_time_def_init(&time, sizeof time);
    time.step_rate = {60000, 1001};
    motes_world_def def;
    motes_world_def_init(&def, sizeof def);
    def.seed = UINT64_MAX;
    def.integrator = MOTES_VELOCITY_VERLET;
    def.time = &time;
    motes_world *world = nullptr;
    REQUIRE(motes_world_create(&def, &world) == MOTES_OK);

    motes_emitter_def emitter;
    motes_emitter_def_init(&emitter, sizeof emitter);
    emitter.shape = MOTES_SHAPE_BOX;
    emitter.position = {0, 1, 0};
    emitter.extent = {1, 2, 3};
    emitter.count = 1000;
    emitter.rate = 500;
    emitter.capacity = 1200;
    emitter.velocity = {{-2, -8, -2}, {2, 12, 2}};
    emitter.life = {0.5F, 4};
    emitter.radius = {0.01F, 0.01F};
    emitter.time_scale = 0.75F;
    motes_emitter_add(world, &emitter, nullptr);

    motes_force_def force;
    motes_force_def_init(&force, sizeof force);
    force.acceleration = {0, -5, 1};
    force.rate = 0.1F;
    force.wind = {3, 0, 0};
    force.position = {0, 5, 0};
    force.strength = 2;
    for (const auto type : {MOTES_FORCE_GRAVITY, MOTES_FORCE_DRAG, MOTES_FORCE_SPRING}) {
        force.type = type;
        motes_force_add(world, &force, nullptr);
    }
    motes_collider_def floor;
    motes_collider_def_init(&floor, sizeof floor);
    floor.position = {0, -1, 0};
    floor.normal = {0.1F, 1, 0};
    floor.restitution = 0.5F;
    floor.friction = 0.2F;
    motes_collider_add(world, &floor, nullptr);
    return {world, motes_world_destroy};
}

} // namespace

TEST_CASE("a scene makes the world that the same calls to the API make") {
    const World by_hand = full_scene_by_hand();
    REQUIRE(motes_world_step(by_hand.get(), 60) == MOTES_OK);
    CHECK(motes_world_hash(by_hand.get()) != 0);
    CHECK(hash_of(full_scene) == motes_world_hash(by_hand.get()));
}

TEST_CASE("keys that leave the hash alone arrive too") {
    const Scene scene = load(full_scene);
    motes_time_def time;
    motes_time_def_init(&time, sizeof time);
    REQUIRE(motes_world_get_time(world_of(scene).get(), &time) == MOTES_OK);
    CHECK(time.max_substeps == 3);
    CHECK(time.max_frame == 0.5);
    CHECK(time.budget == 0.008);
    CHECK(time.scale == 2);
    CHECK(time.smoothing == 0.0005);
    CHECK(time.catch_up == 0.125);
    CHECK(motes_scene_start_frame(scene.get()) == -3);
    CHECK(motes_scene_draw_mode(scene.get()) == MOTES_DRAW_EXTRAPOLATE);
    CHECK(scene->world.capacity == 10000);
    CHECK(emitter_of(scene, 0).priority == -2);
    CHECK(emitter_of(scene, 0).mass.max == 2);
}

TEST_CASE("what follows an emitter with keys is checked without its allowance") {
    const std::string animated =
        "motes: 1\nemitters: [{name: c, time_scale: {keys: [[0, 1], [1, 2]]}}]\n";
    const World world = world_of(load(animated + "links: [{type: chain, emitter: c, count: 3}]"));
    CHECK(motes_links_count(world.get()) == 2);
}

TEST_CASE("a scene reads the same however it was saved") {
    const std::u16string wide = u"motes: 1\r\nemitters:\r\n- {name: é\U0001F4A7, count: 3}\r\n";
    const std::string body = "motes: 1\nemitters:\n- {name: é\U0001F4A7, count: 3}\n";
    for (const std::string &text :
         {body, "\xEF\xBB\xBF" + body, "# 20°\r" + body, "---\n" + body + "...\n",
          as_utf16(u"\uFEFF" + wide, false), as_utf16(u"\uFEFF" + wide, true),
          std::string("{\n\t\"motes\":1,\"emitters\":[{\"name\":\"\\u00e9\\ud83d\\udca7\"}]}")}) {
        CAPTURE(text);
        CHECK(emitter_of(load(text, {"emitters.é\U0001F4A7.count=7"}), 0).count == 7);
    }
}

TEST_CASE("a fault is named with its line") {
    const std::array<const char *, 2> cases[] = {
        {"- velocty: [0, 1, 0]",
         ":3: unknown key 'velocty' in an emitter; did you mean 'velocity'"},
        {"- lifetime: 2", "did you mean 'life'"},
        {"- count: 1\n  count: 2", ":4: repeated key 'count', first given on line 3"},
        {"- count: many", ":3: count must be a whole number"},
        {"- count: 1.5", ":3: count must be a whole number"},
        {"- count: -1", ":3: count must be a whole number"},
        {"- count: 1e20", ":3: count must be a whole number"},
        {"- rate: 1\n  count: 1e15", ":4: count must be"},
        {"- count: 1,000", "numbers have no commas"},
        {"- {rate: 0,5}", "numbers have no commas"},
        {"- rate: .nan", ":3: rate must be a finite number, not '.nan'"},
        {"- rate: .inf", ":3: rate must be a finite number"},
        {"- rate:", ":3: rate must be a finite number, but it is empty"},
        {"- count: 1\n  rate: -1", ":4: rate must be"},
        {"- {rate: 1e9, life: 100}", "s.yaml:3: "},
        {"- radius: 1e39", ":3: radius must be within"},
        {"- count: 1\n  life: {min: 4, max: 2}", ":4: life"},
        {"- life: {min: 4, mxa: 5}", "unknown key 'mxa' in life; did you mean 'max'"},
        {"- life: {min: 4}", "life needs both min and max"},
        {"- life: [2, 4]", "life must be a number or {min"},
        {"- velocity: [0, -9,81, 0]", "three numbers, [x, y, z], not a list of 4"},
        {"- shape: {type: bxo}", "did you mean 'box'"},
        {"- shape: box", "a shape must be a map"},
        {"- shape: {type: point, size: [1, 1, 1]}", "'size' does not apply to a shape of type"},
        {"- shape:\n    type: box\n    size: [1, -1, 1]", ":5: size "},
        {"- name: a\n- name: a", ":4: two emitters are named 'a'"},
        {"  count: 1", ":2: emitters must be a list, not a map"},
        {"- {}\nforces:\n- {rate: 1}", ":5: a force needs the key 'type'"},
        {"- {}\nforces:\n- {tpye: drag}", "did you mean 'type'"},
        {"- {}\nforces:\n- {type: gravity, rate: 1}", ":5: 'rate' does not apply to a force"},
        {"- {}\nforces:\n- type: drag\n  rate: -1", ":6: rate must be"},
        {"- {}\ncolliders:\n- type: plane\n  normal: [0, 0, 0]", ":6: normal "},
        {"- {}\ntime:\n  step_rate: 0", ":5: step_rate "},
        {"- {}\ntime:\n  step_rate: 60/0", ":5: step_rate must be a rate"},
        {"- {}\ntime:\n  budget_ms: -5", ":5: budget_ms, taken in seconds, must be"},
        {"- {}\npreview: {width: 0}", ":4: width must be between 1 and 8192"},
        {"- {}\ncamera: {position: [1, 1, 1], target: [1, 1, 1]}", "must differ"},
        {"- count: 1\n\trate: 2", ":4: YAML is indented with spaces"},
        {"- {count: 1", "that starts on line 3"},
        {"- count: \x01", ":3: bad YAML"},
        {"- count:\u00A01\n  rate: 2", ":3: bad YAML: this line has a no-break space"},
        {"- *lost", ":3: the alias *lost has no anchor"},
        {"- &a {shape: *a}", "inside its own anchor"},
        {"- {<<: 1}", "<< takes a map"},
        {"- {}\n---\nmotes: 1", ":4: a second YAML document"},
    };
    for (const auto &[emitters, message] : cases) {
        CAPTURE(emitters);
        CHECK_THAT(fault_in(std::string("motes: 1\nemitters:\n") + emitters + "\n"),
                   ContainsSubstring(message));
    }
    CHECK_THAT(fault_in(""), ContainsSubstring("s.yaml:1: a scene must be a map"));
    CHECK_THAT(fault_in("```yaml\nmotes: 1\n```"), ContainsSubstring(":1: bad YAML: ``` belongs"));
    CHECK_THAT(fault_in("// mine\n{\"motes\": 1}"),
               ContainsSubstring(":1: a comment begins with #"));
    CHECK_THAT(fault_in("motes: 1"), ContainsSubstring("needs the key 'emitters'"));
    CHECK_THAT(fault_in("emitters: []"), ContainsSubstring("needs the key 'motes'"));
    CHECK_THAT(fault_in("new_key: 1\nmotes: 2"), ContainsSubstring(":2: motes must be 1"));
    CHECK_THAT(fault_in({"\x89PNG\0\0", 6}), ContainsSubstring("not a text file"));
}

TEST_CASE("input past a limit is refused") {
    std::string laughs = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]\n";
    std::string keys;
    for (int i = 1; i < 200; i++) {
        const std::string name = "a" + std::to_string(i);
        laughs.append(name).append(": &").append(name).append(" [");
        laughs.append(repeat("*a" + std::to_string(i - 1) + ", ", 10)).append("]\n");
        keys.append(name).append(": 1\n");
    }
    CHECK_THAT(fault_in(laughs), ContainsSubstring("limit of 1000000 values"));
    CHECK_THAT(fault_in(keys), ContainsSubstring("limit of 100 keys"));
    CHECK_THAT(fault_in(repeat("[", 100000)), ContainsSubstring("limit of 32 levels"));
    CHECK_THAT(fault_in(repeat("- &a 1\n", 10001)), ContainsSubstring("limit of 10000 anchors"));
    CHECK_THAT(fault_in("- &a " + repeat("1", 4000) + repeat("\n- *a", 20000)),
               ContainsSubstring("aliases is over the limit of 64 MiB"));
    CHECK_THAT(fault_in(repeat("%TAG ! a\n", 101)), ContainsSubstring("limit of 100 %TAG"));
    CHECK_THAT(fault_in("motes: 1\nemitters: [&a {shape: {rotation: {keys: [[0, [0, 0, 0]], "
                        "[1, [3e4, 0, 0]]]}}}" +
                        repeat(", *a", 100) + "]"),
               ContainsSubstring("limit of 3000000 degrees in all"));
    CHECK_THAT(fault_in("motes: 1\nemitters: [{name: e}]\nlinks: [&a {type: cloth, emitter: e, "
                        "columns: 999, rows: 999}" +
                        repeat(", *a", 100) + "]"),
               ContainsSubstring("up to 100000000 links"));
    std::string family = "motes: 1\nemitters:\n- {name: e0}";
    for (int i = 0; i < 100; i++) {
        family += "\n- {name: e" + std::to_string(i + 1) + ", parent: e" + std::to_string(i) + "}";
    }
    CHECK_THAT(fault_in(family),
               ContainsSubstring(":103: parent makes more than the limit of 100"));
    CHECK_THAT(fault_in(repeat("x", 5000)), ContainsSubstring("limit of 4096 bytes"));
    CHECK_THAT(fault_in(std::string((16 << 20) + 1, ' ')), ContainsSubstring("limit of 16 MiB"));
}

TEST_CASE("merge keys yield to a map's own keys, and aliases are separate copies") {
    const Scene scene = load(R"(motes: 1
emitters:
  - &a {count: 1, rate: 10}
  - &b {count: 2, priority: 5, <<: *a}
  - <<: [&c {count: 3, rate: 30}, *b]
  - *a
  - *c
)",
                             {"emitters.0.rate=99"});
    const double expected[][3] = {{1, 99, 0}, {2, 10, 5}, {3, 30, 5}, {1, 10, 0}, {3, 30, 0}};
    for (size_t i = 0; i < std::size(expected); i++) {
        CAPTURE(i);
        CHECK(emitter_of(scene, i).count == expected[i][0]);
        CHECK(emitter_of(scene, i).rate == expected[i][1]);
        CHECK(emitter_of(scene, i).priority == expected[i][2]);
    }
}

TEST_CASE("an override does what editing the file does") {
    CHECK(hash_of("motes: 1\nemitters: [{name: a, count: 1, velocity: [1, 0, 0]}]",
                  {"emitters.a.count=1e1", "emitters.0.velocity.1=5", "time.step_rate=30",
                   "emitters.a.shape.type=box", "forces=[{type: drag, name: air}]",
                   "forces.air.rate=2"}) ==
          hash_of("motes: 1\ntime: {step_rate: 30}\nforces: [{type: drag, rate: 2}]\n"
                  "emitters: [{count: 10, velocity: [1, 5, 0], shape: {type: box}}]"));

    const std::array<const char *, 2> cases[] = {
        {"seed", "write KEY=VALUE"},
        {"sead=1", "did you mean 'seed'"},
        {"tiem.scale=1", "did you mean 'time'"},
        {"time..scale=1", "empty"},
        {"seed.x=1", "inside the single value"},
        {"emitters.1.count=1", "emitters has no item '1': it has 1"},
        {"emitters.watr.count=1", "did you mean 'water'"},
        {"emitters.0.rate=-1", "rate must be"},
        {"emitters.0.life.min=9", "life"},
        {"emitters.0.velocity=[1,", "bad YAML"},
    };
    for (const auto &[set, message] : cases) {
        CHECK_THAT(fault_in(full_scene, {set}),
                   ContainsSubstring(std::string("--set ") + set + ": ") &&
                       ContainsSubstring(message));
    }
}

TEST_CASE("a damaged scene is refused with a place, or makes a world") {
    std::mt19937 random(5);
    const std::string marks = "[]{}:,-&*<\n \"e09.";
    for (int i = 0; i < 400; i++) {
        std::string text = full_scene;
        const char mark = marks[random() % marks.size()];
        text[random() % text.size()] = mark;
        CAPTURE(text);
        motes_scene *scene = nullptr;
        if (try_load(text, {}, &scene) == MOTES_OK) {
            world_of(Scene(scene, motes_scene_destroy));
        } else {
            CHECK_THAT(motes_error_message(), ContainsSubstring("s.yaml:"));
        }
    }
}

TEST_CASE("printed numbers read back exactly") {
    std::mt19937_64 random(1);
    for (int i = 0; i < 2000; i++) {
        const uint64_t bits = random();
        const double real =
            std::ldexp(static_cast<double>(static_cast<int64_t>(bits)), i / 4 - 300);
        char text[64];
        std::snprintf(text, sizeof text, "%.17g", real);
        double real_again = 0;
        uint64_t bits_again = 0;
        REQUIRE(motes_parse_real(text, &real_again));
        REQUIRE(motes_parse_count(std::to_string(bits).c_str(), &bits_again));
        REQUIRE(real_again == real);
        REQUIRE(bits_again == bits);
    }
    double real = 0;
    for (const char *text : {"", ".", "-", "1e", "1.2.3", "_1", "1_", "nan", "1e999", "1 2"}) {
        CHECK_FALSE(motes_parse_real(text, &real));
    }
    uint64_t count = 0;
    CHECK_FALSE(motes_parse_count("18446744073709551616", &count));
}

TEST_CASE("a scan stops where its number does") {
    double real = 0;
    CHECK(std::string(motes_scan_real("1_000,5,2", ',', &real)) == ",2");
    CHECK(real == 1000.5);
    CHECK(std::string(motes_scan_real("-1e-2-3", '.', &real)) == "-3");
    CHECK(real == -0.01);
    CHECK(std::string(motes_scan_real("0x10", '.', &real)) == "x10");
    CHECK(motes_scan_real(repeat("1", 200).c_str(), '.', &real) == nullptr);
}

TEST_CASE("rates are exact fractions") {
    const std::pair<const char *, motes_ratio> cases[] = {{"60", {60, 1}},
                                                          {"59.94", {2997, 50}},
                                                          {"60000/1001", {60000, 1001}},
                                                          {"1e-3", {1, 1000}},
                                                          {"120 / 2.0", {60, 1}}};
    motes_ratio rate{};
    for (const auto &[text, expected] : cases) {
        REQUIRE(motes_parse_ratio(text, &rate));
        CHECK(rate.numerator == expected.numerator);
        CHECK(rate.denominator == expected.denominator);
    }
    for (const char *text : {"-60", "60/", "60/0", "1/2/3", "1e10", "23.976023976023"}) {
        CHECK_FALSE(motes_parse_ratio(text, &rate));
    }
}

TEST_CASE("a scene's links join the particles that it names") {
    const std::string text = R"(motes: 1
emitters: [{name: beads}, {name: bob, count: 1, shape: {type: point, position: [2, -1, 0]}}]
links:
  - {type: chain, emitter: beads, count: 3, across: [2, 0, 0], pins: [first, last]}
  - {type: hinge, name: arm, emitter: bob, b_emitter: beads, b: 2, axis: [0, 0, 1], max: 90}
  - {type: cloth, emitter: beads, columns: 30, rows: 2, pins: [left], shear: 5, break_impulse: 9}
)";
    const auto world = world_of(load(text, {}), 0);
    CHECK(motes_links_count(world.get()) == (2 + 2) + 1 + (2 + 58 + 30 + 58));
    motes_link_def defs[5];
    motes_link_def_init(defs, sizeof *defs);
    uint64_t count = 0;
    REQUIRE(motes_links_read(world.get(), nullptr, defs, 5, &count) == MOTES_OK);
    CHECK((defs[1].type == MOTES_LINK_PIN && defs[1].anchor.x == 2));
    CHECK((defs[4].type == MOTES_LINK_HINGE && defs[4].a == 0 && defs[4].b == 3));
    CHECK(defs[4].limits.max == Approx(1.5707963));

    const std::pair<const char *, const char *> faults[] = {
        {"links.arm.b=3", "'beads' has 3 particles"},
        {"links.arm.emitter=bop", "did you mean 'bob'"},
        {"links.arm.axis=[0, 0, 0]", "axis must not be zero"},
        {"links.arm.min=100", "above its max"},
        {"links.arm.anchor=[0, 0, 0]", "not both"},
        {"links.2.shear=-1", "shear must be"},
        {"links.2.rows=1e7", "up to 100000000 links"},
        {"emitters.beads.capacity=9", "exceed the `capacity`"}};
    for (const auto &[change, words] : faults) {
        CHECK_THAT(fault_in(text, {change}), ContainsSubstring(words));
    }
}
