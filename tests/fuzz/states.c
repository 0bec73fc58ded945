/* The readers of what motes itself wrote. */
#include "fuzz/exercise.h"
#include "fuzz/readers.h"
#include "fuzz/sandbox.h"
#include "fuzz/seals.h"
#include "io/cache/formats/registry.h"
#include "io/cache/shards.h"

#include <motes/io/checkpoint.h>
#include <motes/motes.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FRAMES = 8
};

void fuzz_snapshot(const char *name, char *bytes, size_t size) {
    (void)name;
    seal_snapshot(bytes, size);
    const motes_world_def host = sandbox_host();
    motes_world *world;
    if (succeeded(motes_snapshot_create_world(bytes, size, &host, &world))) {
        exercise(world);
    }
}

void fuzz_checkpoint(const char *name, char *bytes, size_t size) {
    static motes_scene *scene;
    if (!scene) {
        const char *text = "motes: 1\nemitters: [{count: 1}]\n";
        const char *path = sandbox_write("owner.yaml", text, strlen(text));
        EXPECT(motes_scene_load(path, NULL, 0, &scene) == MOTES_OK);
    }
    seal_checkpoint(bytes, size, motes_scene_fingerprint(scene));
    const motes_world_def host = sandbox_host();
    motes_world *world;
    if (succeeded(motes_checkpoint_load(sandbox_write(name, bytes, size), scene, &host, &world))) {
        exercise(world);
    }
}

void fuzz_replay(const char *name, char *bytes, size_t size) {
    (void)name;
    seal_replay(bytes, size);
    const motes_world_def host = sandbox_host();
    motes_replay *replay;
    if (!succeeded(motes_replay_create(bytes, size, &host, &replay))) {
        return;
    }
    for (int frame = 0; frame < MOST_FRAMES && succeeded(motes_replay_next(replay, NULL, NULL));
         frame++) {
        motes_vec3 positions[64];
        EXPECT(motes_particles_draw(motes_replay_world(replay), positions, 0, 64, NULL) ==
               MOTES_OK);
    }
    motes_replay_destroy(replay);
}

/* The input is the two shards of frame 1, which have the same size, and begins as its format does.
 */
void fuzz_shard(const char *name, char *bytes, size_t size) {
    (void)name;
    static const char *const formats[] = {"pply", "\x93npy", "Bbgeo", "<vtu", "Pusdc"};
    const char *extension = "ply";
    for (size_t i = 0; size > 0 && i < MOTES_COUNT_OF(formats); i++) {
        extension = formats[i][0] == bytes[0] ? formats[i] + 1 : extension;
    }
    char file[64], pattern[MOTES_PATH_SIZE];
    for (size_t shard = 0; shard < 2; shard++) {
        (void)snprintf(file, sizeof file, "input.shard%zuof2.1.%s", shard, extension);
        seal_shard(bytes + shard * (size / 2), size / 2);
        (void)sandbox_write(file, bytes + shard * (size / 2), size / 2);
    }
    (void)snprintf(pattern, sizeof pattern, "%s%s", sandbox_path("input.#."), extension);
    const motes_writer_def def = {.shard_count = 2};
    motes_frame_job job = {.def = &def};
    EXPECT(motes_format_of(pattern, &job.format) == MOTES_OK);
    (void)succeeded(motes_shards_merge(&job, pattern, 1, sandbox_path("merged")));
}
