/* Steps a scene for instructions.py, which counts what runs inside motes_counted_work. */
#include "../require.h"

#include <motes/io/scene.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIXED_ARGUMENTS = 6,
    MOST_VERTICES = 1 << 16
};

static void export_positions(const motes_world *world) {
    static _Alignas(64) motes_vec3 vertices[MOST_VERTICES];
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = MOST_VERTICES;
    query.alpha = 0.5;
    motes_export_def layout;
    motes_export_def_init(&layout, sizeof layout);
    require(motes_particles_export(world, &query, &layout, vertices, NULL, NULL));
}

/* No steps means an export. */
static void motes_counted_work(motes_world *world, uint64_t steps) {
    if (steps > 0) {
        require(motes_world_step(world, steps));
    } else {
        export_positions(world);
    }
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--build") == 0) {
        return puts(MOTES_BUILD) < 0;
    }
    if (argc < FIXED_ARGUMENTS) {
        (void)fputs("Arguments: SCENE ISA WARMUP CALLS SUBSTEPS [KEY=VALUE...]\n", stderr);
        return EXIT_FAILURE;
    }
    const uint64_t warmup = strtoull(argv[3], NULL, 10), calls = strtoull(argv[4], NULL, 10);
    const uint64_t substeps = strtoull(argv[5], NULL, 10);
    motes_world_def host;
    motes_world_def_init(&host, sizeof host);
    host.threads = 1;
    host.isa = strcmp(argv[2], "sse2") == 0 ? MOTES_ISA_SSE2 : MOTES_ISA_AVX2;
    motes_scene *scene = NULL;
    motes_world *world = NULL;
    require(motes_scene_load(argv[1], (const char *const *)argv + FIXED_ARGUMENTS,
                             (size_t)(argc - FIXED_ARGUMENTS), &scene));
    require(motes_scene_create_world(scene, &host, &world));
    require(motes_world_step(world, warmup));

    /* Through a volatile pointer, so that the compiler can neither inline it nor rename it. */
    void (*volatile work)(motes_world *, uint64_t) = motes_counted_work;
    uint64_t particle_steps = 0;
    for (uint64_t call = 0; call < calls; call++) {
        work(world, substeps);
        motes_world_stats stats = {.size = sizeof stats};
        require(motes_world_get_stats(world, &stats));
        particle_steps += stats.particles * (substeps > 0 ? substeps : 1);
    }
    motes_world_destroy(world);
    motes_scene_destroy(scene);
    return printf("{\"items\": %" PRIu64 "}\n", particle_steps) < 0;
}
