/* A scene's world in a file, to go on from later on any machine. Link motes::io.
 *
 * A checkpoint is a snapshot (snapshot.h) that knows which scene and shard it belongs to. */
#ifndef MOTES_IO_CHECKPOINT_H
#define MOTES_IO_CHECKPOINT_H

#include <motes/io/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A hash of the scene's keys, after overrides, and of what it read from other files. It ignores
 * where the files are, comments, layout, the order of keys and the spelling of numbers.
 * 0 for a null scene. */
MOTES_API uint64_t motes_scene_fingerprint(const motes_scene *scene);

/* Saves a world that was made from `scene` and `host`, which may be null. The file streams through
 * a small buffer, and gets its name only once it is on the disk: after a failure or a power cut,
 * any earlier one is as it was.
 * Errors: ARGUMENT, also if `path` holds another shard of this scene, or is no checkpoint; IO. */
MOTES_API motes_status motes_checkpoint_save(const char *path, const motes_scene *scene,
                                             const motes_world_def *host, const motes_world *world);

/* Stands in for motes_scene_create_world, and gives the world as it was saved.
 * Errors: ARGUMENT, also for a checkpoint of another scene or shard; MEMORY, NOT_FOUND, IO,
 * FORMAT for a damaged file, UNSUPPORTED for a later release's. */
MOTES_API motes_status motes_checkpoint_load(const char *path, const motes_scene *scene,
                                             const motes_world_def *host, motes_world **world);

#ifdef __cplusplus
}
#endif
#endif
