/* Tells other renderers what the pictures go by. */
#include "io/render/canvas.h"
#include "io/scene/scene.h"

#include <string.h>

/* Both structs begin with their size, and the caller's may be from an earlier release. */
static motes_status hand_over(void *theirs, const void *ours, size_t our_size) {
    uint32_t size;
    memcpy(&size, theirs, sizeof size);
    if (size < sizeof size || size > our_size) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "set the output's `size` to sizeof its struct");
    }
    memcpy(theirs, ours, size);
    memcpy(theirs, &size, sizeof size);
    return MOTES_OK;
}

motes_status motes_scene_get_display(const motes_scene *scene, motes_display *display) {
    MOTES_REQUIRE(scene);
    MOTES_REQUIRE(display);
    motes_camera camera;
    MOTES_TRY(motes_camera_for_scene(scene, &camera));
    const motes_preview *preview = &scene->preview;
    const double zoom =
        motes_lens_zoom(&camera.lens, motes_lens_view(&camera.lens, camera.middle).z);
    const motes_display ours = {
        .eye = motes_narrow(camera.lens.eye),
        .target = motes_narrow(camera.middle),
        .focal_length = preview->focal_length,
        .exposure = preview->exposure,
        .shutter = preview->shutter,
        .bloom = preview->bloom,
        .background = preview->background,
        .horizon = preview->horizon,
        .sun = preview->sun,
        .sunlight = preview->sunlight,
        .ambient = preview->ambient,
        .has_ground = preview->ground.visible,
        .ground_height = preview->ground_height,
        .ground_color = preview->ground.color,
        .top_speed = (float)camera.top_speed,
        .point_radius = zoom > 0 ? (float)(sqrt(motes_point_area(&camera) / MOTES_PI) / zoom) : 0};
    return hand_over(display, &ours, sizeof ours);
}

static const motes_scene_collider *find_collider(const motes_scene *scene, uint64_t handle) {
    const motes_scene_collider *colliders = scene->colliders.items;
    /* They are added one after another, so their handles rise. */
    size_t low = 0;
    for (size_t high = scene->colliders.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (colliders[middle].object.handle < handle) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const bool found = low < scene->colliders.count && colliders[low].object.handle == handle;
    return found ? &colliders[low] : NULL;
}

motes_status motes_scene_get_appearance(const motes_scene *scene, uint64_t handle,
                                        motes_appearance *appearance) {
    MOTES_REQUIRE(scene);
    MOTES_REQUIRE(appearance);
    const motes_scene_collider *collider = find_collider(scene, handle);
    if (collider) {
        const motes_appearance ours = {
            0, collider->finish.visible ? MOTES_STYLE_SPHERE : MOTES_STYLE_HIDDEN,
            collider->finish.color};
        return hand_over(appearance, &ours, sizeof ours);
    }
    for (const motes_scene_emitter *e = scene->first_emitter; e; e = e->next) {
        if (e->object.handle == handle) {
            const float level = e->look.brightness;
            const motes_appearance ours = {0, e->look.style, {level, level, level}};
            return hand_over(appearance, &ours, sizeof ours);
        }
    }
    return MOTES_FAIL(MOTES_ERROR_NOT_FOUND, "%s has no such emitter or collider", scene->path);
}

motes_collider motes_scene_collider_at(const motes_scene *scene, uint32_t place) {
    if (!scene || place >= scene->colliders.count) {
        return (motes_collider){0};
    }
    const motes_scene_collider *colliders = scene->colliders.items;
    return (motes_collider){colliders[place].object.handle};
}

typedef struct relay {
    motes_triangle_callback *callback;
    void *user;
} relay;

static void pass_on(void *context, const motes_triangle *triangle) {
    const relay *to = context;
    motes_vec3 corners[3];
    motes_vec3 normals[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = motes_narrow(triangle->corners[i]);
        normals[i] = motes_narrow(triangle->normals[i]);
    }
    to->callback(to->user, corners, normals);
}

motes_status motes_scene_tessellate(const motes_scene *scene, const motes_world *world,
                                    motes_collider collider, motes_triangle_callback *callback,
                                    void *user) {
    MOTES_REQUIRE(scene);
    MOTES_REQUIRE(callback);
    const motes_scene_collider *found = find_collider(scene, collider.id);
    if (!found) {
        return MOTES_FAIL(MOTES_ERROR_NOT_FOUND, "%s has no such collider", scene->path);
    }
    motes_collider_def def = {.size = sizeof def};
    MOTES_TRY(motes_collider_get(world, collider, &def));
    motes_cut_collider(found, &def, pass_on, &(relay){callback, user});
    return MOTES_OK;
}
