// What a scene tells other renderers, and scenes from memory.
#include "io/scratch.hpp"

#include <motes/io/display.h>
#include <motes/motes.h>

#include <cmath>

namespace {

// By the divergence theorem, so it is right only for a closed surface that is wound outwards.
void add_volume(void *sum, const motes_vec3 corners[3], const motes_vec3 * /*normals*/) {
    const motes_vec3 a = corners[0];
    const motes_vec3 b = corners[1];
    const motes_vec3 c = corners[2];
    *static_cast<double *>(sum) += (a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) +
                                    a.z * (b.x * c.y - b.y * c.x)) /
                                   6.0;
}

} // namespace

TEST_CASE("A collider's triangles enclose its volume") {
    const Scene scene = load(R"(motes: 1
emitters: [{count: 1}]
colliders:
  - {type: box, size: [1, 2, 3], position: [4, 0, 0], rotation: [10, 20, 30]}
  - {type: sphere, radius: 2}
  - {type: capsule, radius: 1, height: 3}
  - {type: hull, points: [[0, 0, 0], [3, 0, 0], [0, 2, 0], [0, 0, 1], [0.1, 0.1, 0.1]]}
  - type: hull
    points: [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 2], [1, 0, 2], [0, 1, 2], [1, 1, 2]]
  - {type: plane}
)");
    const World world = world_of(scene);
    uint32_t place = 0;
    for (const double expected : {6.0, 32 * M_PI / 3, 13 * M_PI / 3, 1.0, 2.0, 0.0}) {
        double volume = 0;
        const motes_collider collider = motes_scene_collider_at(scene.get(), place++);
        REQUIRE(motes_scene_tessellate(scene.get(), world.get(), collider, add_volume, &volume) ==
                MOTES_OK);
        CHECK(std::abs(volume - expected) <= 0.01 * expected);
    }
    const motes_collider none = motes_scene_collider_at(scene.get(), place);
    CHECK(none.id == 0);
    CHECK(motes_scene_tessellate(scene.get(), world.get(), none, add_volume, nullptr) ==
          MOTES_ERROR_NOT_FOUND);
}

TEST_CASE("A scene tells of its camera and styles") {
    const Scene scene = load(R"(motes: 1
camera: {position: [1, 2, 9], target: [1, 2, 0], focal_length: 50}
emitters: [{count: 1, radius: 1, velocity: [3, 0, 4], preview: {brightness: 2}}]
colliders: [{type: plane, position: [0, -5, 0], preview: {visible: false}}]
)");
    motes_display display = {};
    CHECK(motes_scene_get_display(scene.get(), &display) == MOTES_ERROR_ARGUMENT);
    display.size = sizeof display;
    REQUIRE(motes_scene_get_display(scene.get(), &display) == MOTES_OK);
    CHECK((display.eye.z == 9 && display.target.z == 0 && display.target.y == 2));
    CHECK((display.focal_length == 50 && display.top_speed == 5));

    motes_appearance looks = {};
    looks.size = sizeof looks;
    const uint64_t emitter = motes_world_emitter(world_of(scene).get(), 0).id;
    REQUIRE(motes_scene_get_appearance(scene.get(), emitter, &looks) == MOTES_OK);
    CHECK((looks.style == MOTES_STYLE_SPHERE && looks.color.x == 2));
    const uint64_t collider = motes_scene_collider_at(scene.get(), 0).id;
    REQUIRE(motes_scene_get_appearance(scene.get(), collider, &looks) == MOTES_OK);
    CHECK(looks.style == MOTES_STYLE_HIDDEN);
    CHECK(motes_scene_get_appearance(scene.get(), 999, &looks) == MOTES_ERROR_NOT_FOUND);
}

TEST_CASE("A scene in memory ends at its size, and is named in messages") {
    const std::string good = "motes: 1\nemitters: [{count: 3}]\n";
    const std::string text = good + "sead: 1\n";
    motes_scene *scene = nullptr;
    REQUIRE(motes_scene_parse("a", text.data(), text.size(), nullptr, 0, &scene) ==
            MOTES_ERROR_FORMAT);
    CHECK(std::string(motes_error_message()).rfind("a:3: unknown key 'sead'", 0) == 0);
    REQUIRE(motes_scene_parse("a", text.data(), good.size(), nullptr, 0, &scene) == MOTES_OK);
    motes_scene_destroy(scene);
}
