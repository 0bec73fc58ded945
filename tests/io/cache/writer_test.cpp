// NumPy reads the .npy and .ply frames in tests/cli.
#include "io/scratch.hpp"

#include <motes/io/mesh.h>
#include <motes/io/writer.h>

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace {

namespace fs = std::filesystem;

motes_writer_def def_for(const std::string &pattern) {
    motes_writer_def def;
    motes_writer_def_init(&def, sizeof def);
    def.pattern = pattern.c_str();
    return def;
}

motes_status write(const motes_writer_def &def, const World &world, int32_t frame = 0) {
    motes_writer *writer = nullptr;
    motes_status status = motes_writer_create(&def, &writer);
    if (status == MOTES_OK) {
        status = motes_writer_write(writer, world.get(), frame, 1);
    }
    motes_writer_destroy(writer);
    return status;
}

Scene scene_with(const std::string &emitters, const std::string &more = "") {
    return load("motes: 1\npreview: {width: 160, height: 90}\nemitters: [" + emitters + "]\n" +
                more);
}

// The box around a picture's bright pixels, as shares of its size.
struct Lit {
    double left = 1, right = 0, top = 1, bottom = 0;
};

Lit photograph(const Scene &scene, bool gives_camera = true) {
    const Scratch scratch;
    const std::string path = scratch / "p.png";
    motes_writer_def def = def_for(path);
    def.scene = gives_camera ? scene.get() : nullptr;
    REQUIRE(write(def, world_of(scene)) == MOTES_OK);

    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    REQUIRE(png_image_begin_read_from_file(&image, path.c_str()));
    CHECK(image.width == (gives_camera ? 160 : 1280));
    image.format = PNG_FORMAT_RGB;
    std::vector<std::array<uint8_t, 3>> pixels(size_t{image.width} * image.height);
    REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
    Lit lit;
    for (size_t y = 0; y < image.height; y++) {
        for (size_t x = 0; x < image.width; x++) {
            if (pixels[y * image.width + x][2] > 100) {
                const double across = (static_cast<double>(x) + 0.5) / image.width;
                const double down = (static_cast<double>(y) + 0.5) / image.height;
                lit = {std::min(lit.left, across), std::max(lit.right, across),
                       std::min(lit.top, down), std::max(lit.bottom, down)};
            }
        }
    }
    return lit;
}

} // namespace

TEST_CASE("patterns put the frame number in the path") {
    const World world = world_of(scene_with("{count: 1}"));
    const std::array<const char *, 2> cases[] = {{"a.####.npy", "a.0012.npy"},
                                                 {"b.#.NPY", "b.12.NPY"},
                                                 {"c.%04d.ply", "c.0012.ply"},
                                                 {"d%d%s%n.ply", "d12%s%n.ply"},
                                                 {"e.$F3.npy", "e.012.npy"},
                                                 {"f.$F.npy", "f.12.npy"},
                                                 {"$FX.npy", "$FX.npy"},
                                                 {"new/###/g.npy", "new/012/g.npy"},
                                                 {"take#2/h.##.npy", "take#2/h.12.npy"}};
    const Scratch scratch;
    for (const auto &[pattern, path] : cases) {
        CAPTURE(pattern);
        CHECK(write(def_for(scratch / pattern), world, 12) == MOTES_OK);
        CHECK(fs::exists(scratch / path));
    }
    CHECK(write(def_for(scratch / "####.npy"), world, -5) == MOTES_OK);
    CHECK(fs::exists(scratch / "-005.npy"));
}

TEST_CASE("a writer refuses what it cannot do, and touches nothing") {
    const World world = world_of(scene_with("{count: 1}"));
    const Scratch scratch;
    CHECK(write(def_for(scratch / "a.abc"), world) == MOTES_ERROR_ARGUMENT);
    CHECK_THAT(motes_error_message(), ContainsSubstring(".npy, .ply, .png"));
    CHECK(write(def_for(scratch / "$F99999.npy"), world) == MOTES_ERROR_ARGUMENT);

    const std::string path = scratch / "a.npy";
    motes_writer_def def = def_for(path);
    CHECK(write(def, World(nullptr, motes_world_destroy)) == MOTES_ERROR_ARGUMENT);
    def.attributes = "id,veloctiy";
    CHECK(write(def, world) == MOTES_ERROR_ARGUMENT);
    CHECK_THAT(motes_error_message(), ContainsSubstring("did you mean 'velocity'"));
    def.attributes = nullptr;
    def.sequence = 1;
    CHECK(write(def, world) == MOTES_ERROR_ARGUMENT);
    CHECK(fs::is_empty(scratch.folder));
}

TEST_CASE("a frame that is cancelled half way leaves the old file as it was") {
    const Scratch scratch;
    const std::string path =
        scratch / GENERATE("a.usdc", "a.bgeo.gz", "a.vtu", "a.npy", "a.ply", "a.png");
    std::ofstream(path) << "old";
    motes_writer_def def = def_for(path);
    int asked = 0;
    def.user = &asked;
    def.cancelled = [](void *count) { return ++*static_cast<int *>(count) > 1 ? 1 : 0; };
    CHECK(write(def, world_of(scene_with("{count: 20000}"))) == MOTES_ERROR_STATE);
    CHECK(read_file(path) == "old");
    CHECK(std::distance(fs::directory_iterator(scratch.folder), {}) == 1);
}

TEST_CASE("writing through a link keeps the link") {
    const Scratch scratch;
    std::ofstream(scratch / "real.ply") << "old";
    fs::create_symlink("real.ply", scratch / "link.ply");
    CHECK(write(def_for(scratch / "link.ply"), world_of(scene_with(""))) == MOTES_OK);
    CHECK(fs::is_symlink(scratch / "link.ply"));
    CHECK_THAT(read_file(scratch / "real.ply"), ContainsSubstring("element vertex 0\n"));
}

TEST_CASE("the camera frames a cloud of any size and place, whatever the outliers") {
    const std::string cloud = GENERATE("size: [1, 1, 1]", "size: [0.001, 0.001, 0]",
                                       "size: [500, 0, 500], position: [9000, 0, 0]");
    CAPTURE(cloud);
    const Scene scene = scene_with("{count: 1, shape: {position: [-1e6, 1e6, 0]}}, "
                                   "{count: 50000, shape: {type: box, " +
                                   cloud + "}}");
    const Lit lit = photograph(scene, GENERATE(true, false));
    CHECK(lit.bottom - lit.top > 0.75);
    CHECK(lit.left > 0.05);
    CHECK(std::abs(lit.left + lit.right - 1) < 0.1);
}

TEST_CASE("a given camera projects as a pinhole does") {
    // A 36 mm lens sees 10 m across at 10 m, and 5.625 m from top to bottom.
    const Lit lit = photograph(
        scene_with("{count: 1, shape: {position: [2.5, 1.40625, 0]}}",
                   "camera: {position: [0, 0, 10], target: [0, 0, 0], focal_length: 36}"));
    CHECK((lit.left + lit.right) / 2 == Approx(0.75).margin(0.004));
    CHECK((lit.top + lit.bottom) / 2 == Approx(0.25).margin(0.007));
}

TEST_CASE("a lone particle shows, and an empty or runaway scene is still drawn") {
    const Lit lone = photograph(scene_with("{count: 1}"));
    CHECK((lone.left + lone.right) / 2 == Approx(0.5).margin(0.01));
    CHECK(lone.right > lone.left);
    CHECK(photograph(scene_with("")).right == 0);
    photograph(
        scene_with("{count: 9, shape: {type: box}}", "forces: [{type: spring, strength: 1e6}]"));
}

TEST_CASE("each shard has its own name for a frame") {
    const std::array<const char *, 2> cases[] = {{"f.####.ply", "f.shard2of4.0012.ply"},
                                                 {"f_$F.bgeo.gz", "f_shard2of4.12.bgeo.gz"},
                                                 {"v1.2/f#.npy", "v1.2/f.shard2of4.12.npy"},
                                                 {"##.vtu", "shard2of4.12.vtu"},
                                                 {"#/f.bgeo.gz", "12/f.shard2of4.bgeo.gz"}};
    char path[32];
    for (const auto &[pattern, expected] : cases) {
        REQUIRE(motes_frame_path(pattern, 12, 2, 4, path, sizeof path) == MOTES_OK);
        CHECK(std::string(path) == expected);
    }
    CHECK(motes_frame_path("f.#.ply", 12, 4, 4, path, sizeof path) == MOTES_ERROR_ARGUMENT);
    CHECK(motes_frame_path("f.#.ply", 12, 0, 1, path, 8) == MOTES_ERROR_ARGUMENT);
    CHECK(motes_frame_path("f.#.ply", 12, 0, 1, path, 9) == MOTES_OK);
}

TEST_CASE("a writer says how large an id its format holds") {
    for (const std::string name : {"a.ply", "a.bgeo", "a.bgeo.gz", "a.usdc", "a.vtu", "a.npy"}) {
        const motes_writer_def def = def_for(name);
        motes_writer *writer = nullptr;
        REQUIRE(motes_writer_create(&def, &writer) == MOTES_OK);
        const bool narrow = name == "a.ply" || name.find("bgeo") != std::string::npos;
        CHECK(motes_writer_max_id(writer) == (narrow ? uint64_t{INT32_MAX} : uint64_t{INT64_MAX}));
        motes_writer_destroy(writer);
    }
}

TEST_CASE("a damaged point file is refused or read, wherever the damage is") {
    const Scratch scratch;
    const std::string path = scratch / GENERATE("a.npy", "a.bgeo", "a.bgeo.gz");
    REQUIRE(write(def_for(path), world_of(scene_with("{count: 3, radius: 1}"))) == MOTES_OK);
    const std::string whole = read_file(path);
    const auto points_in = [&](const std::string &bytes) {
        fs::remove(path);
        std::ofstream(path, std::ios::binary) << bytes;
        motes_mesh_file *file = nullptr;
        const motes_status status = motes_mesh_file_load(path.c_str(), &file);
        REQUIRE((status == MOTES_OK || status == MOTES_ERROR_FORMAT));
        const uint64_t count = file ? file->point_count : 0;
        motes_mesh_file_destroy(file);
        return count;
    };
    CHECK(points_in(whole) == 3);
    for (size_t at = 0; at + 2 < whole.size(); at++) { // a bgeo's last two bytes are not read
        CHECK(points_in(whole.substr(0, at)) == 0);
        for (const char byte : {'\0', '\xFF', '9', '(', '\''}) {
            CHECK(points_in(std::string(whole).replace(at, 1, 1, byte)) <= 3);
        }
    }
}

TEST_CASE("a writer leaves alone the frames and index that another shot's manifest describes") {
    const Scratch scratch;
    const World world = world_of(scene_with("{count: 3}"));
    REQUIRE(write(def_for(scratch / "f.####.usdc"), world, 3) == MOTES_OK);
    std::ofstream(scratch / "f.usda").close();
    std::ofstream(scratch / "f.usdc.manifest.json")
        << R"({"version": "0.2.0", "fingerprint": "1", "fps": [24, 1], "up": "y", "unit": 1,
               "frames": [{"file": "f.0003.usdc", "frame": 3}]})";
    CHECK(write(def_for(scratch / GENERATE("f.0003.usdc", "f.00##.usdc")), world, 3) ==
          MOTES_ERROR_ARGUMENT);

    const std::string pattern = scratch / GENERATE("f.####.usdc", "f_####.usdc");
    const motes_writer_def def = def_for(pattern);
    motes_writer *writer = nullptr;
    REQUIRE(motes_writer_create(&def, &writer) == MOTES_OK);
    CHECK(motes_writer_write(writer, world.get(), 7, 1) == MOTES_OK);
    CHECK(motes_writer_write_index(writer) == MOTES_ERROR_ARGUMENT);
    CHECK(fs::is_empty(scratch / "f.usda"));
    motes_writer_destroy(writer);
}
