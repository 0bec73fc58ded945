// A temporary folder, and scenes loaded from text.
#ifndef MOTES_TESTS_IO_SCRATCH_HPP
#define MOTES_TESTS_IO_SCRATCH_HPP

#include "support/catch.hpp"

#include <motes/io/scene.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

inline std::string read_file(const std::string &path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

struct Scratch {
    std::string folder = std::filesystem::temp_directory_path() / "motes-XXXXXX";

    Scratch() {
        REQUIRE(mkdtemp(folder.data()) != nullptr);
    }
    Scratch(const Scratch &) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }
    std::string operator/(const std::string &name) const {
        return folder + "/" + name;
    }
};

using Scene = std::unique_ptr<motes_scene, decltype(&motes_scene_destroy)>;
using World = std::unique_ptr<motes_world, decltype(&motes_world_destroy)>;
using Overrides = std::vector<const char *>;

inline motes_status try_load(const std::string &text, const Overrides &sets, motes_scene **scene) {
    const Scratch scratch;
    std::ofstream(scratch / "s.yaml", std::ios::binary) << text;
    return motes_scene_load((scratch / "s.yaml").c_str(), sets.data(), sets.size(), scene);
}

inline Scene load(const std::string &text, const Overrides &sets = {}) {
    motes_scene *scene = nullptr;
    const motes_status status = try_load(text, sets, &scene);
    INFO(motes_error_message());
    REQUIRE(status == MOTES_OK);
    return {scene, motes_scene_destroy};
}

inline World world_of(const Scene &scene, uint64_t steps = 0) {
    motes_world *world = nullptr;
    REQUIRE(motes_scene_create_world(scene.get(), nullptr, &world) == MOTES_OK);
    World owner(world, motes_world_destroy);
    REQUIRE(motes_world_step(world, steps) == MOTES_OK);
    return owner;
}

#endif
