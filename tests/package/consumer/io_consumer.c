#include <motes/io/scene.h>

#include <stdio.h>

int main(int argc, char **argv) {
    motes_scene *scene = NULL;
    motes_status status = motes_scene_load(argc > 1 ? argv[1] : "", NULL, 0, &scene);
    puts(status == MOTES_OK ? "read the scene" : motes_error_message());
    motes_scene_destroy(scene);
    return status == MOTES_OK ? 0 : 1;
}
