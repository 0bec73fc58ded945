/* Scene files, in YAML or JSON. Link motes::io. */
#ifndef MOTES_IO_SCENE_H
#define MOTES_IO_SCENE_H

#include <motes/particles.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It never changes once loaded, so any number of threads may use it. */
typedef struct motes_scene motes_scene;

/* Reads a scene and checks every value, in little time and memory however many particles it has.
 * Each override is "KEY=VALUE", such as "emitters.0.count=1000". Messages give file and line.
 * Errors: ARGUMENT, MEMORY, NOT_FOUND for a missing file, IO, FORMAT for a fault in the scene. */
MOTES_API motes_status motes_scene_load(const char *path, const char *const *overrides,
                                        size_t override_count, motes_scene **scene);

/* The same for a file's bytes in memory. `path` need not exist: it names the scene in messages, and
 * the files that the scene names are looked for beside it. */
MOTES_API motes_status motes_scene_parse(const char *path, const void *bytes, size_t size,
                                         const char *const *overrides, size_t override_count,
                                         motes_scene **scene);
MOTES_API void motes_scene_destroy(motes_scene *scene);

/* Makes the scene's world at time 0. `host`, which may be null, gives only the ISA, threads, shard
 * and hooks. The world does not depend on the scene afterwards. Errors: as motes_world_create. */
MOTES_API motes_status motes_scene_create_world(const motes_scene *scene,
                                                const motes_world_def *host, motes_world **world);

/* Gives the `id` that the named item of `list` ("emitters", "forces", "colliders" or "effects") has
 * in every world made from the scene. An effect with no name goes by its file's, and its emitters
 * are named "effect/emitter", as in "impact/spark". Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_scene_find(const motes_scene *scene, const char *list,
                                        const char *name, uint64_t *handle);

/* The other way round, as for an event's emitter. Null for a null scene or an item with no name. */
MOTES_API const char *motes_scene_name(const motes_scene *scene, uint64_t handle);

/* Adds the scene's emitters and forces to a world as an effect (effect.h), with their keys,
 * channels and geometry. The world's forces and colliders act on its particles as on those of an
 * emitter with the default `layers`. The world does not depend on the scene afterwards.
 * motes_effect_remove takes the geometry away again.
 *
 * The file's `time`, `origin`, `capacity`, `event_capacity`, `camera` and `preview`,
 * and a level ground plane, serve to play it alone, and the world's own take their place. Whatever
 * else an effect cannot hold is refused, and the world is then left as it was.
 * Errors: ARGUMENT, MEMORY, FORMAT, CAPACITY for too many channels, UNSUPPORTED in a shard. */
MOTES_API motes_status motes_scene_add_effect(const motes_scene *scene, motes_world *world,
                                              motes_effect *effect);

/* As motes_scene_find and motes_scene_name, for the "emitters" and "forces" of an effect that was
 * made from the scene. */
MOTES_API motes_status motes_scene_find_in_effect(const motes_scene *scene, motes_effect effect,
                                                  const char *list, const char *name,
                                                  uint64_t *handle);
MOTES_API const char *motes_scene_name_in_effect(const motes_scene *scene, motes_effect effect,
                                                 uint64_t handle);

/* The number of the frame at time 0. 0 for a null scene. */
MOTES_API int32_t motes_scene_start_frame(const motes_scene *scene);

/* How the scene asks to be drawn between steps. MOTES_DRAW_INTERPOLATE for a null scene. */
MOTES_API motes_draw_mode motes_scene_draw_mode(const motes_scene *scene);

#ifdef __cplusplus
}
#endif
#endif
