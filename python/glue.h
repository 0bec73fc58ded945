/* What the Python package calls besides the public API. Each does in one call what would take
 * several from Python, every one of which would wait for the GIL again. */
#ifndef MOTES_PYTHON_GLUE_H
#define MOTES_PYTHON_GLUE_H

#include <motes/io/checkpoint.h>
#include <motes/io/writer.h>
#include <motes/motes.h>

/* An array too large for a scene's text, which holds `word` in its place. */
typedef struct motes_python_array {
    const char *word;
    const char *numbers; /* between spaces, the last axis running fastest */
    const size_t *shape;
    size_t axes;
} motes_python_array;

/* As motes_scene_parse, and gives the scene that the arrays would as nested lists. Nobody sees the
 * text that was made from a dict, so with `is_dict` a fault in a rule is placed within the rule. */
MOTES_API motes_status motes_python_parse(const char *path, const void *bytes, size_t size,
                                          const char *const *overrides, size_t override_count,
                                          const motes_python_array *arrays, size_t array_count,
                                          int is_dict, motes_scene **scene);

/* A world from a snapshot, with what the scene says of the settings that snapshots leave out. */
MOTES_API motes_status motes_python_revive(const motes_scene *scene, const motes_world_def *host,
                                           const void *bytes, size_t size, motes_world **world);

/* Checkpoints with a note, or null for none. Give the one that is loaded to motes_python_free. */
MOTES_API motes_status motes_python_save(const char *path, const motes_scene *scene,
                                         const motes_world_def *host, const motes_world *world,
                                         const char *note);
MOTES_API motes_status motes_python_load(const char *path, const motes_scene *scene,
                                         const motes_world_def *host, motes_world **world,
                                         char **note);
MOTES_API void motes_python_free(char *note);

/* Whether an event of that emitter, which may have been removed, is waiting to be taken. */
MOTES_API int motes_python_has_event(const motes_world *world, uint64_t emitter);

/* The scene's first parameter, or null if it has none. */
MOTES_API const motes_parameter_def *motes_python_parameter_def(const motes_scene *scene);

/* Makes `handle` that parameter, with its keyframes and its grid. For a `handle` of 0, adds it to
 * `effect`, which is 0 for the world's own. */
MOTES_API motes_status motes_python_put_parameter(motes_world *world, uint64_t effect,
                                                  uint64_t handle, const motes_scene *scene);

typedef struct motes_python_run {
    uint64_t steps_left;
    double step_cost; /* wall seconds, as last measured; 0 if it never was */
} motes_python_run;

/* Runs some of the steps left, and returns soon enough for Python to answer a signal. */
MOTES_API motes_status motes_python_step(motes_world *world, motes_python_run *run);

/* Of one emitter, or of all for 0. `alive` and `alpha` are as in a motes_query. */
MOTES_API uint64_t motes_python_count(const motes_world *world, uint64_t emitter, uint32_t alive,
                                      double alpha);

MOTES_API motes_status motes_python_read(const motes_world *world, uint64_t emitter,
                                         const void *ids, uint64_t count, uint32_t attribute,
                                         uint32_t stride, void *data, uint32_t draw_mode,
                                         uint32_t alive, double alpha);
MOTES_API motes_status motes_python_write(motes_world *world, uint64_t emitter, const void *ids,
                                          uint64_t count, uint32_t attribute, uint32_t stride,
                                          void *data);
MOTES_API motes_status motes_python_remove(motes_world *world, const void *ids, uint64_t count);

#endif
