/* The readers of scenes and the command's other text files. */
#include "cli/play/frame_times.h"
#include "fuzz/exercise.h"
#include "fuzz/readers.h"
#include "fuzz/sandbox.h"
#include "io/cache/manifest.h"
#include "io/import/bench_results.h"
#include "io/scene/scene.h"

#include <motes/io/checkpoint.h>

#include <math.h>

/* A scene may ask for an hour of steps before its first frame. */
static void shorten_prewarms(motes_scene *scene) {
    const motes_ratio rate = scene->time.step_rate;
    for (motes_scene_emitter *e = scene->first_emitter; e; e = e->next) {
        e->def.prewarm = fmin(e->def.prewarm, 2.5 * rate.denominator / rate.numerator);
    }
}

void fuzz_scene(const char *name, char *bytes, size_t size) {
    motes_scene *scene;
    if (!succeeded(motes_scene_load(sandbox_write(name, bytes, size), NULL, 0, &scene))) {
        return;
    }
    (void)motes_scene_fingerprint(scene);
    shorten_prewarms(scene);
    const motes_world_def host = sandbox_host();
    motes_world *world;
    if (succeeded(motes_scene_create_world(scene, &host, &world))) {
        exercise(world);
    }
    motes_scene_destroy(scene);
}

void fuzz_bench_results(const char *name, char *bytes, size_t size) {
    motes_bench_results results = {0};
    if (succeeded(motes_bench_results_read(&results, sandbox_write(name, bytes, size)))) {
        const motes_bench_row *rows = results.rows.items;
        for (size_t i = 0; i < results.rows.count; i++) {
            EXPECT(strlen(rows[i].name) <= 3 * size && strlen(rows[i].message) <= 3 * size);
            EXPECT(!isinf(rows[i].values[MOTES_REAL_TIME]));
        }
    }
    motes_bench_results_release(&results);
}

void fuzz_frame_times(const char *name, char *bytes, size_t size) {
    motes_frame_times times = {0};
    if (succeeded(motes_frame_times_read(sandbox_write(name, bytes, size), &times))) {
        for (size_t i = 0; i < times.count; i++) {
            EXPECT(times.seconds[i] >= 0 && isfinite(times.seconds[i]));
        }
    }
    free(times.seconds);
}

/* With no shot of its own, it takes the file's. */
void fuzz_manifest(const char *name, char *bytes, size_t size) {
    motes_manifest manifest;
    motes_manifest_init(&manifest, sandbox_path("input.####.ply"));
    EXPECT(strcmp(sandbox_write(name, bytes, size), manifest.path) == 0);
    if (succeeded(motes_manifest_read(&manifest))) {
        (void)motes_manifest_verify(&manifest, sandbox_path("input.0001.ply"), 1);
    }
    motes_manifest_release(&manifest);
}
