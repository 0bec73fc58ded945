/* Times a scene's steps, one a call and on one thread, in the same way with any release.
 *
 * Arguments: SCENE WARMUP STEPS. It prints JSON, with the CPU time of all the timed steps. */
#include "common.h"

int main(int argc, char **argv) {
    if (argc != 4) {
        (void)fputs("Arguments: SCENE WARMUP STEPS\n", stderr);
        return EXIT_FAILURE;
    }
    motes_world_def host;
    motes_world_def_init(&host, sizeof host);
    host.threads = 1;
    motes_scene *scene = NULL;
    motes_world *world = NULL;
    require(motes_scene_load(argv[1], NULL, 0, &scene));
    require(motes_scene_create_world(scene, &host, &world));
    motes_scene_destroy(scene);
    require(motes_world_step(world, strtoull(argv[2], NULL, 10)));
    const double started = cpu_seconds();
    for (uint64_t left = strtoull(argv[3], NULL, 10); left > 0; left--) {
        require(motes_world_step(world, 1));
    }
    const double seconds = cpu_seconds() - started;
    motes_world_destroy(world);
    return printf("{\"seconds\": %.9f}\n", seconds) < 0;
}
