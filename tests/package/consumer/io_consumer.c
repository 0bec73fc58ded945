#include <motes/io/scene.h>

#include <stdio.h>

int main(int argc, char **argv) {
    motes_scene *scene = NULL;
    motes_world *world = NULL;
    motes_status status = motes_scene_load(argc > 1 ? argv[1] : "", NULL, 0, &scene);
    status = status ? status : motes_scene_create_world(scene, NULL, &world);
    status = status ? status : motes_world_step(world, 10);
    puts(status == MOTES_OK ? "stepped the scene" : motes_error_message());
    motes_world_destroy(world);
    motes_scene_destroy(scene);
    return status == MOTES_OK ? 0 : 1;
}
