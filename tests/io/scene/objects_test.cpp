// What a scene says of shapes, geometry, keys, links and pictures.
#include "io/scratch.hpp"

#include <motes/io/writer.h>
#include <motes/motes.h>

#include <png.h>

#include <array>
#include <cmath>

namespace {

using Vector = std::array<float, 3>;

const std::string head = "motes: 1\n";

template <typename Value = Vector>
std::vector<Value> read(const World &world, uint32_t attribute) {
    std::vector<Value> values(1000);
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = values.size();
    const motes_column column = {attribute, 0, values.data()};
    uint64_t count = 0;
    REQUIRE(motes_particles_read(world.get(), &query, &column, 1, &count) == MOTES_OK);
    values.resize(count);
    return values;
}

void check_near(const std::vector<Vector> &found, const std::vector<Vector> &expected,
                double margin = 1e-5) {
    REQUIRE(found.size() == expected.size());
    for (size_t i = 0; i < 3 * found.size(); i++) {
        CAPTURE(i);
        CHECK(found[i / 3][i % 3] == Approx(expected[i / 3][i % 3]).margin(margin));
    }
}

std::vector<Vector> positions(const std::string &text, uint64_t steps = 0) {
    return read(world_of(load(head + text), steps), MOTES_POSITION);
}

uint64_t handle_of(const Scene &scene, const char *list, const char *name) {
    uint64_t handle = 0;
    REQUIRE(motes_scene_find(scene.get(), list, name, &handle) == MOTES_OK);
    CHECK(std::string(motes_scene_name(scene.get(), handle)) == name);
    return handle;
}

motes_collider_def collider_of(const Scene &scene, const World &world, const char *name) {
    motes_collider_def def = {};
    def.size = sizeof def;
    REQUIRE(motes_collider_get(world.get(), {handle_of(scene, "colliders", name)}, &def) ==
            MOTES_OK);
    return def;
}

// A scene beside the files that it names.
struct Folder : Scratch {
    void put(const std::string &name, const std::string &bytes) const {
        std::ofstream(*this / name, std::ios::binary) << bytes;
    }
    Scene scene(const std::string &text, motes_status expected = MOTES_OK) const {
        put("s.yaml", head + text);
        motes_scene *made = nullptr;
        const motes_status status = motes_scene_load((*this / "s.yaml").c_str(), nullptr, 0, &made);
        INFO(motes_error_message());
        REQUIRE(status == expected);
        return {made, motes_scene_destroy};
    }
};

constexpr size_t side = 64;

struct Picture {
    std::vector<std::array<uint8_t, 3>> pixels{side * side};

    explicit Picture(const std::string &text, const std::string &preview = "", uint64_t steps = 0) {
        const Scene scene = load(head + text + "\npreview: {width: 64, height: 64, bloom: 0, " +
                                 "background: [0, 0, 0], " + preview + "}");
        const Scratch scratch;
        const std::string path = scratch / "p.png";
        motes_writer_def def;
        motes_writer_def_init(&def, sizeof def);
        def.pattern = path.c_str();
        def.scene = scene.get();
        motes_writer *writer = nullptr;
        REQUIRE(motes_writer_create(&def, &writer) == MOTES_OK);
        CHECK(motes_writer_write(writer, world_of(scene, steps).get(), 0, 1) == MOTES_OK);
        motes_writer_destroy(writer);
        png_image image{};
        image.version = PNG_IMAGE_VERSION;
        REQUIRE(png_image_begin_read_from_file(&image, path.c_str()));
        REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
    }
    std::array<uint8_t, 3> at(size_t x, size_t y) const {
        return pixels[y * side + x];
    }
    double lit() const {
        double count = 0;
        for (const auto &pixel : pixels) {
            count += pixel[0] + pixel[1] + pixel[2] > 150 ? 1 : 0;
        }
        return count;
    }
};

// From afar, 10 pixels to the metre.
const std::string telephoto =
    "camera: {position: [0, 0, 1000], target: [0, 0, 0], focal_length: 5625}\n";

} // namespace

TEST_CASE("rotations are degrees about x, then y, then z") {
    check_near(positions("emitters: [{shape: {type: points, points: [[1, 2, 3]], "
                         "rotation: [90, 90, 180], position: [10, 0, 0]}}]"),
               {{8, 3, -1}});
    for (const Vector &v :
         read(world_of(load(head + "emitters: [{count: 200, speed: 1, spread: 60}]")),
              MOTES_VELOCITY)) {
        REQUIRE(v[1] >= 0.4999);
    }
    check_near(
        read(world_of(load(
                 head + "emitters: [{count: 1, spread: 180, tumble: 180, spin: [180, 0, -90]}]")),
             MOTES_SPIN),
        {{3.14159265F, 0, -1.57079633F}});
}

TEST_CASE("grids and lines lie where they are put") {
    check_near(positions("emitters: [{shape: {type: grid, counts: [2, 1, 1], spacing: 3}}, "
                         "{shape: {type: grid, counts: [1, 1, 2], spacing: [1, 1, 4]}}]"),
               {{-1.5, 0, 0}, {1.5, 0, 0}, {0, 0, -2}, {0, 0, 2}});
    for (const Vector &p :
         positions("emitters: [{count: 50, shape: {type: line, from: [1, 2, 0], to: [3, 2, 0], "
                   "rotation: [0, 0, 90], position: {keys: [[1, [0, 0, 7]]]}}}]")) {
        check_near({p}, {{-2, std::fmin(std::fmax(p[1], 1.0F), 3.0F), 7}});
    }
}

TEST_CASE("colours, curves and channels arrive") {
    const World world = world_of(load(head + R"(emitters:
- {count: 1, life: 2, color: "#ff8000", radius: 2, channels: {heat: 5},
   radius_over_life: [[0, 1], [1, 0]], color_over_life: [[0, "#ffffff"], [1, [0, 1, 1]]]}
- {count: 1, color: [4, 2, 1], channels: {wet: 1, heat: 7}})"),
                                 30);
    check_near(read(world, MOTES_DRAW_COLOR), {{0.75F, 0.2158605F, 0}, {4, 2, 1}});
    CHECK(read<float>(world, MOTES_DRAW_RADIUS)[0] == Approx(1.5));
    CHECK(std::string(motes_world_channel_name(world.get(), 0)) == "heat");
    CHECK(read<float>(world, MOTES_CHANNEL) == std::vector<float>{5, 7});
}

TEST_CASE("keys blend, and a turn goes all the way round") {
    const Scene scene = load(head + R"(emitters: []
colliders:
- {name: a, type: sphere, position: {keys: [[0, [0, 0, 0]], [1, [8, 0, 0]]]},
   radius: {keys: [[0, 1], [1, 9]], blend: ease}, friction: {keys: [[0, 1, hold], [1, 2]]},
   rotation: {keys: [[0, [0, 0, 0]], [1, [0, 480, 0]]]}}
- {name: b, type: box, rotation: {keys: [[0, [0, 0, 0], ease], [1, [0, 720, 0]]]}})");
    const World world = world_of(scene, 15);
    const motes_collider_def a = collider_of(scene, world, "a");
    CHECK(a.position.x == Approx(2));
    CHECK(a.radius == Approx(2));
    CHECK(a.friction == 1);
    CHECK(a.rotation.y == Approx(std::sqrt(0.75)).margin(1e-4));
    CHECK(collider_of(scene, world, "b").rotation.y == Approx(std::sqrt(0.5)).margin(1e-3));

    check_near(positions("emitters: [{count: 1, shape: {position: {keys: [[0, [1, 0, 0]], "
                         "[0, [2, 0, 0]], [1, [3, 0, 0]]]}}}]"),
               {{2, 0, 0}});
    CHECK(positions("emitters: [{shape: {type: grid}, rate: {keys: [[0, 0], [1, 9]]}}]").empty());
}

TEST_CASE("sub-emitters may be listed before their parents") {
    check_near(positions(R"(emitters:
- {name: c, parent: b, triggers: death, count: 2, shape: {position: [0, 0, 1]}}
- {name: b, parent: a, triggers: [death], count: 1, life: 0.1, shape: {position: [0, 1, 0]}}
- {name: a, bursts: [{time: 0.1, count: 1}], life: 0.1, shape: {position: [1, 0, 0]}})",
                         30),
               {{1, 1, 1}, {1, 1, 1}});
}

TEST_CASE("forces and colliders act on the emitters that they name, also in a prewarm") {
    const World world = world_of(load(head + R"(emitters:
- {name: a, count: 1, prewarm: 1}
- {name: b, count: 1, prewarm: 1}
- {name: c, count: 1, prewarm: 1}
forces:
- {type: gravity, acceleration: [1, 0, 0], emitters: [a, b]}
- {type: gravity, acceleration: [0, 2, 0], emitters: b}
- {type: gravity, acceleration: [0, 0, 3], emitters: [b, a]}
- {type: gravity, emitters: []}
- {type: gravity, position: [99, 0, 0], falloff: {radius: 5}}
colliders: [{type: plane, position: [0.1, 0, 0], normal: [-1, 0, 0], emitters: [a, c]}])"));
    check_near(read(world, MOTES_VELOCITY), {{0, 0, 3}, {1, 2, 3}, {0, 0, 0}}, 1e-3);
}

TEST_CASE("what is born before a prewarm inherits no motion that begins after it") {
    const std::string emitter =
        "emitters:\n"
        "  - {name: a, count: 1, prewarm: 1, inherit_velocity: 1,\n"
        "     shape: {position: {keys: [[0, [0, 0, 0]], [1, [0, 0, 9]]]}}}\n"
        "  - {}\n";
    check_near(positions(emitter), {{0, 0, 0}});
    check_near(positions(emitter + "links: [{type: chain, emitter: a, count: 2}]"),
               {{0, 0, 0}, {0, 0, 0}, {1, 0, 0}});
}

TEST_CASE("a point file keeps its millimetres far from zero, and its attributes") {
    const Folder folder;
    std::string ply = "ply\nformat ascii 1.0\nelement vertex 1\n";
    for (const char *property :
         {"double x", "double y", "double z", "float vx", "uchar green", "float radius"}) {
        ply.append("property ").append(property).append("\n");
    }
    folder.put("é.PLY", ply + "end_header\n500000012.5 200 0 300 128 50\n");
    const World world =
        world_of(folder.scene("origin: [5e6, 0, 0]\nemitters: [{shape: "
                              "{type: points, file: é.PLY, scale: 0.01, world_space: true}}]"));
    check_near(read(world, MOTES_POSITION), {{0.125, 2, 0}});
    check_near(read(world, MOTES_VELOCITY), {{3, 0, 0}});
    check_near(read(world, MOTES_COLOR), {{0, 0.2158605F, 0}});
    CHECK(read<float>(world, MOTES_RADIUS)[0] == Approx(0.5));
}

TEST_CASE("a mesh is shared, and faces outward when mirrored") {
    const Folder folder;
    folder.put("floor.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n");
    const Scene scene = folder.scene(
        R"(emitters: [{count: 1, speed: 1, shape: {type: mesh, file: floor.obj, scale: [-1, 1, 1]}}]
colliders: [{name: a, type: mesh, file: floor.obj}, {name: b, type: mesh, file: floor.obj},
            {name: c, type: mesh, file: floor.obj, scale: 2}])");
    const World world = world_of(scene);
    check_near(read(world, MOTES_VELOCITY), {{0, 1, 0}});
    CHECK(collider_of(scene, world, "a").geometry.id == collider_of(scene, world, "b").geometry.id);
    CHECK(collider_of(scene, world, "a").geometry.id != collider_of(scene, world, "c").geometry.id);
    folder.scene("emitters: []\ncolliders: [{type: mesh, file: lost.obj}]", MOTES_ERROR_NOT_FOUND);
    CHECK_THAT(motes_error_message(), ContainsSubstring("s.yaml:3: cannot read"));
}

TEST_CASE("a heightfield is the same from rows and from pictures of either depth") {
    const Folder folder;
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = image.height = 2;
    const uint8_t narrow[] = {0, 51, 102, 153};
    REQUIRE(png_image_write_to_file(&image, (folder / "8.png").c_str(), 0, narrow, 0, nullptr));
    const uint16_t wide[] = {0, 13107, 26214, 39321};
    image.format = PNG_FORMAT_LINEAR_Y;
    REQUIRE(png_image_write_to_file(&image, (folder / "16.png").c_str(), 0, wide, 0, nullptr));
    const std::string start =
        "emitters: [{count: 1, velocity: [0, -9, 0], shape: {position: [1, 9, -1]}}]\n"
        "colliders: [{type: heightfield, response: stick, size: [4, 10, 4], ";
    for (const char *source : {"heights: [[0, 0.2], [0.4, 0.6]]", "file: 8.png", "file: 16.png"}) {
        check_near(read(world_of(folder.scene(start + source + "}]"), 60), MOTES_POSITION),
                   {{1, 2.5, -1}}, 0.01);
    }
    folder.put("cut.png", read_file(folder / "8.png").substr(0, 60));
    folder.scene(start + "file: cut.png}]", MOTES_ERROR_FORMAT);
    CHECK_THAT(motes_error_message(), ContainsSubstring("cut short"));
}

TEST_CASE("a vector grid is the same from a list and from an FGA file") {
    const Folder folder;
    const std::string fga = "\xEF\xBB\xBF"
                            "2.0,2,2,\r\n-2,-2,-2,\r\n6,6,6,\r\n" /* centres at 0 and 4 */
                            "0,0,0,\n4,0,0,\n0,4,0,\n4,4,0,\n0,0,4,\n4,0,4,\n0,4,4,\n4,4,4,\n";
    folder.put("a.fga", fga);
    const std::string start = "emitters: [{count: 1, shape: {position: [1, 2, 3]}}]\n"
                              "forces: [{type: vector_grid, strength: 60, ";
    for (const char *source :
         {"file: a.fga",
          "position: [2, 2, 2], size: [2, 2, 2], scale: 2, counts: [2, 2, 2], vectors: "
          "[[0,0,0], [4,0,0], [0,4,0], [4,4,0], [0,0,4], [4,0,4], [0,4,4], [4,4,4]]"}) {
        check_near(read(world_of(folder.scene(start + source + "}]"), 1), MOTES_VELOCITY),
                   {{1, 2, 3}});
    }
    for (const std::string &bad :
         {fga + "1,1,1", fga.substr(0, fga.size() - 4), "999,999,999," + fga}) {
        folder.put("a.fga", bad);
        folder.scene(start + "file: a.fga}]", MOTES_ERROR_FORMAT);
    }
}

TEST_CASE("checking finds the faults of links, keys and geometry") {
    const std::array<const char *, 2> cases[] = {
        {"- color: #ff8800", ":3: color must be [r, g, b] or \"#rrggbb\" in quotes"},
        {"- spread: 200", ":3: spread must be between 0 and 180"},
        {"- rate: {keys: [[1, 1], [0, 2]]}", "must rise from 0"},
        {"- count: 1\n  rate: {keys: [[0, 1], [1, -2]]}", ":4: rate must be"},
        {"- rate: {keys: [[0, 1]], blnd: ease}", "did you mean 'blend'"},
        {"- count: {keys: [[0, 1]]}", "count cannot have keys"},
        {"- count: 1\n  radius_over_life: [[1, 1], [0, 1]]", ":4: radius_over_life"},
        {"- count: 1\n  prewarm: 1e5", ":4: prewarm must be"},
        {"- bursts: [{count: 1, times: 2}]", "needs an `interval`"},
        {"- channels: {2fast: 1}", "s.yaml:3: "},
        {"- {name: rocket}\n- {parent: roket}", ":4: no emitter is named 'roket'; did you mean"},
        {"- {name: a, parent: b}\n- {name: b, parent: a}", "is its own ancestor"},
        {"- {name: a}\n- {parent: a, count: 1}", "needs `triggers`"},
        {"- {name: a, count: 1e6}\n- {parent: a, rate: 1e4, life: 1}", "an emitter holds at most"},
        {"- {name: a, count: 1e6}\n- {parent: a, count: 1e4, triggers: death}",
         "an emitter holds at most"},
        {"- shape: {type: mesh}", "a mesh needs the key `file`"},
        {"- shape: {type: sphere, radius: -1}", ":3: radius must be"},
        {"- {}\ncolliders: [{type: hull, points: [[0,0,0], [1,0,0], [0,1,0], [1,1,0]]}]",
         "s.yaml:4: "},
        {"- {}\ncolliders: [{type: heightfield, heights: [[0, 0], [0]]}]", "as long as the first"},
        {"- {}\nforces: [{type: vector_grid, vectors: [[0, 0, 0]]}]", "`counts` must multiply"},
    };
    for (const auto &[text, message] : cases) {
        CAPTURE(text);
        Folder().scene(std::string("emitters:\n") + text + "\n", MOTES_ERROR_FORMAT);
        CHECK_THAT(motes_error_message(), ContainsSubstring(message));
    }
}

TEST_CASE("solids cover the area of their outlines") {
    const std::string white = ", preview: {color: [1, 1, 1]}}]";
    const std::pair<std::string, double> cases[] = {
        {"[{count: 1, radius: 2}]", 400 * 3.1416},
        {"[]\ncolliders: [{type: sphere, radius: 2" + white, 400 * 3.1416},
        {"[]\ncolliders: [{type: capsule, height: 3" + white, 100 * 3.1416 + 600},
        {"[]\ncolliders: [{type: box, size: [2, 3, 1], container: true" + white, 600},
        {"[]\ncolliders: [{type: hull, points: [[-2,-2,0], [2,-2,0], [0,2,0], [0,0,1]]" + white,
         800},
        {"[]\ncolliders: [{type: heightfield, heights: [[0, 0], [0, 0]], size: [4, 1, 2], "
         "rotation: [90, 0, 0]" +
             white,
         800},
    };
    for (const auto &[text, area] : cases) {
        CAPTURE(text);
        CHECK(Picture(std::string(telephoto).append("emitters: ").append(text),
                      "sunlight: [0, 0, 0], ambient: [0.15, 0.15, 0.15]")
                  .lit() == Approx(area).epsilon(0.06));
    }
}

TEST_CASE("nearer things hide farther ones, and cast shadows") {
    const std::string red =
        "{count: 1, radius: 1, color: [1, 0, 0], opacity: 0.99, shape: {position: [0, 0, 5]}}";
    const std::string green = "{count: 1, radius: 1, color: [0, 1, 0], opacity: 0.99}";
    const std::string glow = "{count: 1, radius: 1, color: [0, 1, 0], preview: {style: glow}}";
    const std::string pairs[] = {red + ", " + green, green + ", " + red, red + ", " + glow};
    for (const std::string &pair : pairs) {
        const auto middle =
            Picture(std::string(telephoto).append("emitters: [").append(pair).append("]"))
                .at(32, 32);
        CHECK(middle[0] > 3 * middle[1]);
    }
    const Picture hidden(telephoto + "emitters: [" + glow +
                         "]\ncolliders: [{type: box, position: [1, 0, 5], size: [2, 2, 2]}]");
    CHECK(hidden.at(30, 32)[1] > 150);
    CHECK(hidden.at(34, 32)[1] < 100);

    const Picture shadow(
        telephoto + "emitters: [{count: 1, radius: 0.5, shape: {position: [-1, 0, 2]}}]\n"
                    "colliders: [{type: plane, normal: [0, 0, 1], preview: {color: [1, 1, 1]}}]",
        "sun: [-1, 0, 1], ambient: [0, 0, 0]");
    CHECK(shadow.at(42, 32)[0] == 0);
    CHECK(shadow.at(42, 12)[0] > 150);
}

TEST_CASE("a streak is as long as the shutter is open") {
    const Picture streak(telephoto + "emitters: [{count: 1, velocity: [2, 0, 0], radius: 0.05, "
                                     "preview: {style: glow, brightness: 99}}]",
                         "shutter: 0.5", 60);
    CHECK(streak.at(40, 32)[0] == 0);
    CHECK(streak.at(43, 32)[0] > 150);
    CHECK(streak.at(50, 32)[0] > 150);
    CHECK(streak.at(54, 32)[0] == 0);
}

TEST_CASE("the automatic camera finds every kind of emitter") {
    const std::string far = "shape: {type: sphere, position: [300, 0, 0]}";
    const std::string emitters = GENERATE_COPY(
        "{life: 0.05, bursts: [{time: 0.98, count: 50000}], " + far + "}",
        "{start: 0.9, rate: 1e5, life: 0.1, " + far + "}",
        "{rate: {keys: [[0.9, 0], [1, 1e5]]}, life: 0.1, " + far + "}",
        "{name: a, count: 1, life: 0.9, shape: {position: [300, 0, 0]}}, {parent: a, triggers: "
        "death, count: 50000, shape: {type: sphere}}",
        std::string("{shape: {type: grid, counts: [200, 200, 1], position: [300, 0, 0]}}"),
        std::string("{count: 1, radius: 50}"));
    CAPTURE(emitters);
    const Picture picture("emitters: [" + emitters + "]", "", 60);
    CHECK(picture.lit() > 0.15 * side * side);
    CHECK(picture.at(0, 32)[2] == 0);
    CHECK(picture.at(32, 0)[2] == 0);
}
